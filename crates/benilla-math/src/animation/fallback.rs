//! What a model plays in place of an animation that it lacks.

use super::AnimationId;

/// A chain of fallbacks that is longer than this is taken for a cycle.
const LONGEST_CHAIN: usize = 64;

/// The animation that a model plays when it is asked for some id.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct Fallback {
    /// The animation that plays.
    pub id: AnimationId,
    /// How it plays.
    pub mode: PlayMode,
}

/// How a [`Fallback`] plays its animation. The meanings are unconfirmed.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum PlayMode {
    /// From start to end.
    #[default]
    Forwards,
    /// From end to start, as when sitting down stands in for getting up.
    Backwards,
    /// Only its last frame, as when dying stands in for lying dead.
    LastFrame,
}

impl PlayMode {
    /// The mode that an M2 stores as `code`.
    pub const fn from_code(code: u16) -> Self {
        match code {
            1 => Self::Backwards,
            3 => Self::LastFrame,
            _ => Self::Forwards,
        }
    }
}

/// Finds what a model plays for `wanted`.
///
/// `listed` is the model's own table, by wanted id, and `has` says whether the model has an id.
/// Past the table's end, or where it names an id that the model lacks, `next` leads from one id to
/// another, as [`AnimationId::fallback`] does. A dead end or a cycle gives Stand.
///
/// ```
/// use benilla_math::animation::{AnimationId, resolve_animation};
///
/// let sprint = AnimationId(143);
/// let played = resolve_animation(sprint, &[], |id| id == AnimationId::RUN, AnimationId::fallback);
/// assert_eq!(played.id, AnimationId::RUN);
/// ```
pub fn resolve_animation(
    wanted: AnimationId,
    listed: &[Fallback],
    has: impl Fn(AnimationId) -> bool,
    next: impl Fn(AnimationId) -> AnimationId,
) -> Fallback {
    if let Some(&fallback) = listed.get(usize::from(wanted.0))
        && has(fallback.id)
    {
        return fallback;
    }
    let mut id = wanted;
    for _ in 0..LONGEST_CHAIN {
        if has(id) {
            return Fallback { id, mode: PlayMode::Forwards };
        }
        if id == AnimationId::STAND {
            break;
        }
        id = next(id);
    }
    Fallback::default()
}
