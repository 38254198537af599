//! The values of options. Each error says what was expected.

use std::{fmt::Display, ops::RangeInclusive, str::FromStr, time::Duration};

use benilla::{
    Samples, Size,
    glam::{UVec2, Vec3},
    limits::{COORDINATE, IMAGE_SIDE},
    math::{
        color::{Rgb8, to_byte},
        weather::{Kind, Weather},
    },
};

pub type Parsed<T> = Result<T, String>;

pub fn number<T: FromStr + PartialOrd + Display>(
    text: &str,
    range: RangeInclusive<T>,
) -> Parsed<T> {
    let value = text.trim().parse().ok().filter(|value| range.contains(value));
    value.ok_or_else(|| format!("expected a number from {} to {}", range.start(), range.end()))
}

/// A number from 0 to 1, as the byte that the game stores.
pub fn fraction(text: &str) -> Parsed<u8> {
    number(text, 0.0..=1.0).map(to_byte)
}

pub fn samples(text: &str) -> Parsed<Samples> {
    let samples = text.trim().parse().ok().and_then(Samples::from_count);
    samples.ok_or_else(|| "expected 1 or 4".into())
}

pub fn point(text: &str) -> Parsed<Vec3> {
    let parts: Vec<_> = if text.contains(',') {
        text.split(',').collect()
    } else {
        text.split_whitespace().collect()
    };
    let [x, y, z] = parts[..] else { return Err("expected three numbers as X,Y,Z".into()) };
    let coordinate = |text| number(text, -COORDINATE..=COORDINATE);
    Ok(Vec3::new(coordinate(x)?, coordinate(y)?, coordinate(z)?))
}

pub fn pixel(text: &str) -> Parsed<UVec2> {
    let whole = |text: &str| text.trim().parse().ok();
    let pixel = text.split_once(',').and_then(|(x, y)| Some(UVec2::new(whole(x)?, whole(y)?)));
    pixel.ok_or_else(|| "expected two whole numbers as X,Y".into())
}

pub fn size(text: &str) -> Parsed<Size> {
    let side = |text: &str| text.trim().parse().ok().filter(|side| (1..=IMAGE_SIDE).contains(side));
    let size = text.split_once(['x', 'X']).and_then(|(w, h)| Some(Size::new(side(w)?, side(h)?)));
    size.ok_or_else(|| format!("expected WIDTHxHEIGHT, each from 1 to {IMAGE_SIDE}"))
}

pub fn far_clip(text: &str) -> Parsed<f32> {
    match text {
        "off" => Ok(f32::INFINITY),
        _ => number(text, 1.0..=COORDINATE).map_err(|expected| expected + ", or off"),
    }
}

pub fn seconds(text: &str) -> Parsed<Duration> {
    number(text, 0.0..=1e9).map(Duration::from_secs_f64)
}

pub fn color(text: &str) -> Parsed<Rgb8> {
    let digits = text.strip_prefix('#').unwrap_or(text);
    let well_formed = digits.len() == 6 && digits.bytes().all(|digit| digit.is_ascii_hexdigit());
    let word = u32::from_str_radix(digits, 16).ok().filter(|_| well_formed);
    word.map(Rgb8::from_hex).ok_or_else(|| "expected six hex digits as RRGGBB".into())
}

pub fn weather(text: &str) -> Parsed<Weather> {
    let (kind, grade) = text.split_once(':').unwrap_or((text, "1"));
    let kind = match kind.trim().to_lowercase().as_str() {
        "fine" | "clear" => Kind::Fine,
        "rain" => Kind::Rain,
        "snow" => Kind::Snow,
        "sand" => Kind::Sand,
        _ => return Err("expected fine, rain, snow or sand, with an optional :GRADE".into()),
    };
    Ok(Weather::new(kind, number(grade, 0.0..=1.0)?))
}
