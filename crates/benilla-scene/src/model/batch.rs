//! The batches of a model: ranges of its triangles, with their textures and materials.

use std::num::NonZeroU32;
use std::ops::Range;

use benilla_frame::Wrap;
use benilla_frame::codes::Coordinates;
use benilla_math::animation::Playhead;
use benilla_math::model::{BlendMode, StageOperation};
use glam::Vec3;

use crate::animation::{Motion, Track};
use crate::texture::Texture;

/// Some of a model's triangles, and how they are drawn.
#[derive(Clone, Debug)]
pub struct Batch {
    /// The batch's range of [`ModelDesc::indices`](crate::ModelDesc::indices).
    pub indices: Range<u32>,
    /// The part of the model that the batch belongs to. An [`Appearance`](crate::Appearance) can
    /// hide it.
    pub part: PartId,
    /// The first texture stage.
    pub stage: Stage,
    /// A texture stage that is applied after the first.
    pub second: Option<Stage>,
    /// The blend mode and the render flags.
    pub material: Material,
    /// Multiplies the batch's colour.
    pub color: Track<Vec3>,
    /// Multiplies the batch's alpha. In an M2 it is the alpha of the colour record.
    pub alpha: Track<f32>,
    /// Multiplies the batch's alpha too. In an M2 it is the transparency track.
    pub transparency: Track<f32>,
    /// Whether the batch is drawn as a ground effect over its posed bounds. With no ground below
    /// it, its own triangles are drawn instead.
    pub projected: bool,
    /// What orders the batch among the model's translucent ones, besides its material and stages.
    pub sorting: BatchSorting,
}

impl Batch {
    /// An opaque, lit batch of part 0.
    pub fn new(indices: Range<u32>, texture: Texture) -> Self {
        Self {
            indices,
            part: PartId::default(),
            stage: Stage::new(texture),
            second: None,
            material: Material::default(),
            color: Track::default(),
            alpha: Track::default(),
            transparency: Track::default(),
            projected: false,
            sorting: BatchSorting::default(),
        }
    }

    /// Whether the batch's colour, alpha or texture coordinates depend on the playhead.
    pub fn changes(&self) -> bool {
        self.color.changes()
            || self.alpha.changes()
            || self.transparency.changes()
            || self.stage.motion.has_keys()
            || self.second.as_ref().is_some_and(|stage| stage.motion.has_keys())
    }

    /// The slots that the batch's stages take their textures from.
    pub fn slots(&self) -> impl Iterator<Item = TextureSlot> {
        std::iter::once(&self.stage).chain(&self.second).filter_map(|stage| stage.slot)
    }

    /// The product of the batch's two alpha tracks at `playhead`.
    pub fn alpha_at(&self, playhead: Playhead) -> f32 {
        self.alpha.sample(playhead, 1.0) * self.transparency.sample(playhead, 1.0)
    }
}

/// Names a part of a model, which the game calls a geoset.
///
/// On the game's characters the id is 100 × group + variant, so 401 is the first kind of glove.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct PartId(pub u16);

/// The facts about a batch that only decide its [place](benilla_math::order::BatchPlace) among the
/// translucent batches of its model. Of two numbers, the lower is drawn first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BatchSorting {
    /// The order that the model's author asked for. It outweighs everything else.
    pub priority_plane: i16,
    /// Whether the submesh has any bone influences. Those with none go first.
    pub skinned: bool,
    /// The centre of the submesh in model space. Batches that write no depth go far to near by it.
    pub center: Vec3,
    /// The bone that moves the centre. If the model lacks that bone, the centre stays at rest.
    pub center_bone: u16,
    /// The batch's layer on its submesh.
    pub layer: u16,
    /// The submesh's first index in the file's bone lookup.
    pub first_bone_lookup: u16,
    /// The index of the batch's first texture in the file.
    pub texture: u16,
}

/// A texture stage of a batch: a texture, and where it is sampled.
#[derive(Clone, Debug)]
pub struct Stage {
    /// The model's own texture, which shows unless an appearance fills the stage's `slot`.
    pub texture: Texture,
    /// The slot through which an [`Appearance`](crate::Appearance) can replace the texture.
    pub slot: Option<TextureSlot>,
    /// How the texture wraps along u and along v.
    pub wrap: [Wrap; 2],
    /// Where the texture coordinates come from.
    pub coordinates: Coordinates,
    /// Animates the coordinates, unless they are the sphere map's.
    pub motion: Motion,
    /// How the texel changes the colour. By default the blend mode decides.
    pub operation: Option<StageOperation>,
}

impl Stage {
    /// A stage that repeats a fixed texture over the first uv set.
    pub fn new(texture: Texture) -> Self {
        Self {
            texture,
            slot: None,
            wrap: Default::default(),
            coordinates: Coordinates::default(),
            motion: Motion::default(),
            operation: None,
        }
    }
}

/// Names a replaceable texture of a model. An M2 calls it the texture type.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub struct TextureSlot(NonZeroU32);

impl TextureSlot {
    /// A character's skin and clothes.
    pub const BODY: Self = Self::from_type(1).unwrap();
    /// An item's own texture, or a character's cloak.
    pub const ITEM: Self = Self::from_type(2).unwrap();
    /// A character's hair and beard.
    pub const HAIR: Self = Self::from_type(6).unwrap();
    /// A tauren's fur.
    pub const FUR: Self = Self::from_type(8).unwrap();
    /// The three skins of a creature.
    pub const CREATURE_SKINS: [Self; 3] =
        [Self::from_type(11).unwrap(), Self::from_type(12).unwrap(), Self::from_type(13).unwrap()];

    /// The slot of an M2's texture type. Type 0 is a fixed texture, and has no slot.
    pub const fn from_type(texture_type: u32) -> Option<Self> {
        match NonZeroU32::new(texture_type) {
            Some(number) => Some(Self(number)),
            None => None,
        }
    }

    /// The slot's texture type, as an M2 numbers it.
    pub const fn texture_type(self) -> u32 {
        self.0.get()
    }
}

/// The blend mode and the render flags of a model's batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Material {
    /// How the batch is blended into the frame.
    pub blend: BlendMode,
    /// The batch takes tint, but neither light nor highlight.
    pub unlit: bool,
    /// The batch takes no fog.
    pub unfogged: bool,
    /// Clockwise faces are drawn too.
    pub two_sided: bool,
    /// The batch shows through whatever is in front of it.
    pub no_depth_test: bool,
    /// The batch writes no depth, and gets no depth-only draw when it is translucent.
    pub no_depth_write: bool,
}

impl Material {
    /// The render flags as an M2 stores them.
    pub fn flags(&self) -> u16 {
        u16::from(self.unlit)
            | u16::from(self.unfogged) << 1
            | u16::from(self.two_sided) << 2
            | u16::from(self.no_depth_test) << 3
            | u16::from(self.no_depth_write) << 4
    }
}
