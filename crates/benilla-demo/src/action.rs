//! The animations that the figure can be told to keep to.

use benilla_math::movement::Animation;

/// An animation of the demo's [`Figure`](crate::Figure). The discriminant is the animation's id.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[repr(u16)]
pub enum Action {
    /// Breathes and looks about.
    Stand = 0,
    /// Falls, and stays down.
    Death = 1,
    /// Walks, at about 2.5 yards a second.
    Walk = 4,
    /// Runs, at about 7 yards a second.
    Run = 5,
}

impl From<Option<Animation>> for Action {
    /// The nearest action to a [mover's animation](benilla_math::movement::Mover::animation).
    fn from(animation: Option<Animation>) -> Self {
        match animation {
            None => Self::Stand,
            Some(Animation::Run | Animation::Sprint) => Self::Run,
            Some(_) => Self::Walk,
        }
    }
}
