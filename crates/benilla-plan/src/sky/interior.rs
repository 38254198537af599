//! What a building does to an eye inside it: its fog, and its skybox.

use benilla_math::daylight::interior_weight;
use benilla_scene::{Bounds, GroupFog, Model};

use crate::context::FrameContext;

/// Something that eases in while the eye is in its place, and lingers after.
#[derive(Debug)]
pub struct Eased<T>(Option<(T, f32)>);

impl<T> Default for Eased<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: Clone> Eased<T> {
    /// What applies, with its weight, `elapsed` seconds on. With no time given it is settled.
    pub fn follow(&mut self, here: Option<&T>, elapsed: Option<f32>) -> Option<(T, f32)> {
        let (last, weight) = self.0.take().unzip();
        let weight = interior_weight(
            weight.unwrap_or(0.0),
            here.is_some(),
            elapsed.unwrap_or(f32::INFINITY),
        );
        self.0 = here.cloned().or(last).filter(|_| weight > 0.0).zip(Some(weight));
        self.0.clone()
    }
}

/// The fog of the room that the eye is in.
pub fn fog<'a>(context: &FrameContext<'a>) -> Option<&'a GroupFog> {
    let floor = context.floor.filter(|floor| floor.group.interior)?;
    let eye = floor.placed.inverse.transform_point3(context.origin);
    floor.group.fogs.iter().rfind(|fog| fog.center.distance(eye) <= fog.radius)
}

/// The skybox of the building that the eye is inside: over one of its floors, and under its top.
pub fn skybox<'a>(context: &FrameContext<'a>) -> Option<&'a Model> {
    let placed = context.floor?.placed;
    let desc = placed.building.desc();
    let shown = || {
        placed.bounds.touches(Bounds::of([context.origin]))
            && desc.groups.iter().any(|group| group.shows_skybox)
    };
    desc.skybox.as_ref().filter(|_| shown())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_skybox_takes_four_seconds_to_come_or_go_and_none_in_a_still() {
        let mut eased = Eased::default();
        let steps =
            [(true, Some(2.0)), (true, Some(2.0)), (false, Some(1.0)), (false, None), (true, None)];
        let weights = steps
            .map(|(inside, elapsed)| eased.follow(inside.then_some(&()), elapsed).map(|it| it.1));
        assert_eq!(weights, [Some(0.5), Some(1.0), Some(0.75), None, Some(1.0)]);
    }
}
