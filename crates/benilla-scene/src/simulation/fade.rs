//! The easing of what a building does to an eye inside it.

use benilla_math::daylight::interior_weight;

/// A value that applies in part, because it is fading in or out.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Weighted<T> {
    /// What is fading.
    pub value: T,
    /// How far the value applies: above 0, and at most 1.
    pub weight: f32,
}

/// A value that fades in while the eye is in its place, and is kept while it fades out.
#[derive(Debug)]
pub(super) struct Fade<T> {
    value: Option<T>,
    weight: f32,
}

impl<T> Default for Fade<T> {
    fn default() -> Self {
        Self { value: None, weight: 0.0 }
    }
}

impl<T: Clone> Fade<T> {
    /// What applies `elapsed` seconds later, given the value of the place that the eye is in now.
    /// With no `elapsed`, the fade is over at once.
    pub fn advance(&mut self, here: Option<&T>, elapsed: Option<f32>) -> Option<Weighted<&T>> {
        let seconds = elapsed.unwrap_or(f32::INFINITY);
        self.weight = interior_weight(self.weight, here.is_some(), seconds);
        if self.weight == 0.0 {
            self.value = None;
        } else if here.is_some() {
            self.value = here.cloned();
        }
        Some(Weighted { value: self.value.as_ref()?, weight: self.weight })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_fade_takes_four_seconds_to_come_or_go_and_none_in_a_still() {
        let mut fade = Fade::default();
        let steps =
            [(true, Some(2.0)), (true, Some(2.0)), (false, Some(1.0)), (false, None), (true, None)];
        let weights = steps.map(|(inside, elapsed)| {
            fade.advance(inside.then_some(&()), elapsed).map(|faded| faded.weight)
        });
        assert_eq!(weights, [Some(0.5), Some(1.0), Some(0.75), None, Some(1.0)]);
    }
}
