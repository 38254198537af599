//! The exact key of a draw. Each type here is ordered by its fields or variants, first to last.

use super::{FARTHEST_VIEW_Z, KEY_STEPS, Offset, Rung};
use crate::model::BlendMode;

/// The exact key of a draw. Draws go in ascending order of key.
///
/// All the draws of one instance share a depth and an id, so no other instance comes between them.
///
/// ```
/// use benilla_math::order::{Offset, Rung, SortKey};
///
/// let far = SortKey::new(Rung::World, -50.0, Offset::NONE, 1);
/// let near = SortKey::new(Rung::World, -5.0, Offset::NONE, 0);
/// assert!(far < near && near < SortKey::new(Rung::Nameplate, -900.0, Offset::NONE, 0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct SortKey {
    /// The stage of the frame.
    pub rung: Rung,
    /// The fixed order within the sky or the water. It is [`Offset::NONE`] on other rungs.
    pub fixed: Offset,
    /// Every batch of a rung precedes its effects, however far away they are.
    pub kind: DrawKind,
    /// A model's distance from the eye, or another draw's depth along the view axis.
    pub depth: KeyDepth,
    /// Breaks ties between instances. A model shares it with what is attached to it.
    pub id: u32,
    /// The draw's place among those of its instance.
    pub place: Place,
}

impl SortKey {
    /// The key of a draw that belongs to no model.
    ///
    /// The sky and the water go by `offset`. Other rungs go by `view_z`, which is negative in
    /// front of the eye.
    #[inline]
    pub fn new(rung: Rung, view_z: f32, offset: Offset, id: u32) -> Self {
        Self {
            rung,
            fixed: if rung.sorts_by_depth() { Offset::NONE } else { offset },
            kind: DrawKind::Effect,
            depth: KeyDepth::new(-rung.depth(view_z)),
            id,
            place: Place::Alone,
        }
    }

    /// The key of one of an instance's draws. `depth` is the distance from the eye to its origin.
    #[inline]
    pub fn of_instance(rung: Rung, depth: KeyDepth, id: u32, place: Place) -> Self {
        let kind = match place {
            Place::Batch(_) => DrawKind::Batch,
            _ => DrawKind::Effect,
        };
        Self { rung, fixed: Offset::NONE, kind, depth, id, place }
    }

    /// The stage of the frame that the draw belongs to.
    pub const fn rung(self) -> Rung {
        self.rung
    }
}

/// What a translucent draw is, in the order of drawing.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum DrawKind {
    /// A model's batch, or its depth-fill twin.
    Batch,
    /// A ribbon, an emitter or anything else.
    Effect,
    /// Rain and snow.
    Weather,
}

/// A distance from the eye in fixed point. The farther of two sorts first.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct KeyDepth(i32);

impl KeyDepth {
    /// The depth of a distance, which is clamped to 0 to 3000 yards. NaN counts as 0.
    #[inline]
    pub fn new(yards: f32) -> Self {
        Self(-((yards.clamp(0.0, -FARTHEST_VIEW_Z) * KEY_STEPS as f32) as i32))
    }

    /// An integer that sorts as the depth does: the distance in [`KEY_STEPS`], negated.
    pub const fn steps(self) -> i32 {
        self.0
    }
}

/// A draw's place among those of its instance.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Place {
    /// The draw belongs to no instance.
    Alone,
    /// A batch, or its depth-fill twin.
    Batch(BatchPlace),
    /// A ribbon, by its number in the file.
    Ribbon(u32),
    /// A particle emitter, by its number in the file.
    Emitter(u32),
    /// An effect that comes from no file, by its own depth.
    Effect(KeyDepth),
}

/// The order of one instance's translucent batches. The first field that differs decides, and
/// `false` comes before `true`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct BatchPlace {
    /// False for a depth-fill twin, so that all the twins go first.
    pub writes_color: bool,
    /// The order that the model's author asked for.
    pub priority_plane: i16,
    /// Whether the submesh has any bone influences.
    pub skinned: bool,
    /// False if the material is unlit, or [multiplies](BlendMode::multiplies) the frame.
    pub lit: bool,
    /// Whether the material takes fog.
    pub fogged: bool,
    /// The coordinates of the first stage, then of the second.
    pub mappings: [StageMapping; 2],
    /// `None` if the batch writes depth. Otherwise the depth of its submesh's posed centre.
    pub center_depth: Option<KeyDepth>,
    /// 0 for the instance's own model, and from 1 for those attached to it.
    pub attachment: u16,
    /// The batch's layer on its submesh.
    pub layer: u16,
    /// The submesh's first place in the bone lookup.
    pub first_bone_lookup: u16,
    /// The material's flags, as the file numbers them.
    pub material_flags: u16,
    /// The material's blend mode.
    pub blend: BlendMode,
    /// The number of the first stage's texture in the file.
    pub texture: u16,
    /// The batch's number in the file.
    pub index: u32,
}

/// How a stage finds its texture coordinates, in the order of drawing.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum StageMapping {
    /// From a uv set. A stage that is absent counts as this.
    #[default]
    Plain,
    /// From a uv set, moved by a UV animation.
    Animated,
    /// From the sphere map.
    Sphere,
}
