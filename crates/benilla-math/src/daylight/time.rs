//! The time of day, and the fixed curves that follow it.

use core::{fmt, str::FromStr};

use super::round::half_down;

const MINUTES: u32 = 24 * 60;

/// A time of the game day. The default is noon.
///
/// ```
/// use benilla_math::daylight::TimeOfDay;
///
/// let dawn: TimeOfDay = "06:00".parse()?;
/// assert_eq!(dawn, TimeOfDay::from_fraction(0.25));
/// assert_eq!(dawn.to_string(), "06:00");
/// # Ok::<(), benilla_math::daylight::ParseTimeError>(())
/// ```
#[derive(Clone, Copy, Debug, PartialEq, PartialOrd)]
pub struct TimeOfDay(f64);

impl TimeOfDay {
    /// 00:00.
    pub const MIDNIGHT: Self = Self(0.0);
    /// 12:00.
    pub const NOON: Self = Self(0.5);
    /// Half-minutes in a day: the unit of a band's key times.
    pub const HALF_MINUTES: u32 = 2 * MINUTES;

    /// The time on a 24-hour clock. Anything past 23:59 wraps.
    pub const fn from_hm(hours: u8, minutes: u8) -> Self {
        Self(((hours as u32 * 60 + minutes as u32) % MINUTES) as f64 / MINUTES as f64)
    }

    /// The time `days` after a midnight. Whole days are dropped; NaN and infinity give midnight.
    pub fn from_fraction(days: f64) -> Self {
        let fraction = days - libm::floor(days);
        Self(if fraction < 1.0 { fraction } else { 0.0 })
    }

    /// The part of the day that has passed, in [0, 1).
    pub const fn fraction(self) -> f64 {
        self.0
    }

    /// The half-minute at which bands are sampled.
    pub fn half_minute(self) -> u32 {
        half_down(f64::from(Self::HALF_MINUTES) * self.0) as u32 % Self::HALF_MINUTES
    }

    /// The start of [`TimeOfDay::half_minute`].
    pub fn to_half_minute(self) -> Self {
        Self(f64::from(self.half_minute()) / f64::from(Self::HALF_MINUTES))
    }
}

impl Default for TimeOfDay {
    fn default() -> Self {
        Self::NOON
    }
}

impl fmt::Display for TimeOfDay {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let minutes = self.half_minute() / 2;
        write!(f, "{:02}:{:02}", minutes / 60, minutes % 60)
    }
}

/// The text is not a time of day.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ParseTimeError;

impl fmt::Display for ParseTimeError {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("expected a time as HH:MM, from 00:00 to 24:00")
    }
}

impl core::error::Error for ParseTimeError {}

impl FromStr for TimeOfDay {
    type Err = ParseTimeError;

    fn from_str(text: &str) -> Result<Self, ParseTimeError> {
        let (hours, minutes) = text.split_once(':').ok_or(ParseTimeError)?;
        match (hours.parse(), minutes.parse(), minutes.len()) {
            (Ok(hours @ 0..24), Ok(minutes @ 0..60), 2) => Ok(Self::from_hm(hours, minutes)),
            (Ok(24), Ok(0), 2) => Ok(Self::MIDNIGHT),
            _ => Err(ParseTimeError),
        }
    }
}

/// A clock time as the key of a [`DayCurve`]: a fraction of the day, where 24:00 stays 1.
pub(crate) const fn at(hours: u32, minutes: u32) -> f64 {
    (hours * 60 + minutes) as f64 / MINUTES as f64
}

/// A cyclic curve through (time, value) keys.
///
/// Keys are searched as listed, which matters: one of the client's tracks is out of order.
#[derive(Clone, Copy)]
pub(crate) struct DayCurve(pub &'static [(f64, f64)]);

impl DayCurve {
    pub fn sample(self, t: f64) -> f64 {
        let keys = self.0;
        let next = keys.iter().position(|key| t <= key.0).unwrap_or(0);
        let (start, from) = keys[(next + keys.len() - 1) % keys.len()];
        let (end, to) = keys[next];
        if libm::fabs(end - start) < 0.001 {
            return from;
        }
        let wrapped = |span: f64| if span < 0.0 { span + 1.0 } else { span };
        super::round::mix(from, to, wrapped(t - start) / wrapped(end - start))
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn every_clock_time_is_its_own_half_minute() {
        for (hours, minutes) in (0..24).flat_map(|h| (0..60).map(move |m| (h, m))) {
            let expected = 2 * (60 * u32::from(hours) + u32::from(minutes));
            assert_eq!(TimeOfDay::from_hm(hours, minutes).half_minute(), expected);
        }
    }

    #[test]
    fn any_number_of_days_is_a_time_of_day() {
        assert_eq!(TimeOfDay::from_fraction(-0.25), TimeOfDay::from_hm(18, 0));
        for days in [f64::NAN, f64::INFINITY, -1e-30, 3.0] {
            assert_eq!(TimeOfDay::from_fraction(days), TimeOfDay::MIDNIGHT);
        }
        assert_eq!(TimeOfDay::from_fraction(1.0 - 1e-12).half_minute(), 0);
    }

    #[test]
    fn only_clock_times_parse() {
        assert_eq!("6:05".parse(), Ok(TimeOfDay::from_hm(6, 5)));
        assert_eq!("24:00".parse(), Ok(TimeOfDay::MIDNIGHT));
        for text in ["", "12", "12:5", "12:60", "24:01", "-1:00", "12:00:00", "noon"] {
            assert_eq!(text.parse::<TimeOfDay>(), Err(ParseTimeError), "{text}");
        }
    }
}
