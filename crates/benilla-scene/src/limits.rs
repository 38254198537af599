//! The stated limits, each well above real use. A call that would pass one is refused.

use glam::{Affine3A, Mat3A, Vec3, Vec3A};

/// Pixels along the side of a frame or a texture. A device may allow fewer.
pub const IMAGE_SIDE: u32 = 16384;
/// Samples in a frame. With four to a pixel, that is 8192 × 8192 pixels.
pub const SAMPLES: u64 = 1 << 28;
/// Point lights in a scene.
pub const LIGHTS: usize = 1 << 20;
/// Objects of any other one kind in a scene.
pub const OBJECTS: usize = 1 << 22;
/// Vertices, and indices, in a model or a building's group.
pub const MESH_ELEMENTS: usize = 1 << 24;
/// Corners of the portals of one building, counted in each group that lists them.
pub const PORTAL_CORNERS: usize = 1 << 20;
/// Blended fogs in one group of a building.
pub const BLENDED_FOGS: usize = 16;
/// Corners of portals that the floods of a frame look at. Past this nothing is refused: the
/// buildings that are left are drawn whole.
pub const FLOOD_STEPS: usize = 1 << 18;
/// Windows on the outside world in a frame. Any more are merged.
pub const WINDOWS: usize = 32;
/// Bones in a model.
pub const BONES: usize = 4096;
/// Directional lights in a model.
pub const DIRECTIONAL_LIGHTS: usize = 256;
/// Particle emitters in a model. The game's main menu has 28.
pub const EMITTERS: usize = 256;
/// Points in the spline of an emitter.
pub const SPLINE_POINTS: usize = 1024;
/// The seconds for which a particle lives. A longer life is cut short.
pub const PARTICLE_SECONDS: f32 = 60.0;
/// Particles that the emitters in view have room for together. Past this, the farthest instances
/// show none. One emitter has no more than [`MAX_QUADS`](benilla_math::particle::MAX_QUADS).
pub const PARTICLES: usize = 1 << 18;
/// Ribbons in a model.
pub const RIBBONS: usize = 256;
/// Layers of a ribbon.
pub const RIBBON_LAYERS: usize = 8;
/// Edges of a ribbon at once. One that asks for more lays them less often. Each counts as one of
/// the [`PARTICLES`] for each layer.
pub const RIBBON_EDGES: usize = 1024;
/// Attachments in a chain. A mount with a rider who holds a sword has a depth of 2.
pub const ATTACHMENT_DEPTH: usize = 8;
/// Characters in the text of a [`Name`](crate::Name). Any more are cut off.
pub const NAME_LENGTH: usize = 256;
/// Sets in the [`Clutter`](crate::Clutter) of one chunk. The game's chunks have up to four.
pub const CLUTTER_SETS: usize = 16;
/// Tufts that a cell gets each time that it is picked. The game's tables go up to 99.
pub const TUFTS_PER_CELL: u32 = 256;
/// Tufts in the chunks that one frame draws clutter for.
pub const TUFTS: usize = 1 << 21;
/// Characters in a [`Font`](crate::Font).
pub const FONT_CHARACTERS: usize = 10_000;
/// Pixels along a side of a font's atlas.
pub const ATLAS_SIDE: u32 = 4096;
/// The width of a line, a wireframe or a grid, in pixels.
pub const LINE_WIDTH: f32 = 64.0;
/// The width of the outline around a [`Selection`](crate::Selection), in pixels.
pub const OUTLINE_WIDTH: f32 = 8.0;
/// Batches in view in one frame, counting those of every instance and every building.
pub const BATCHES: usize = 1 << 21;
/// Draws in one frame: in effect the batches of buildings, and of translucent models, in view.
pub const DRAWS: usize = 1 << 19;
/// Triangles in one frame, counting every instance.
pub const TRIANGLES: u64 = 1 << 28;
/// Bytes of the records that one frame makes for what is in view. A device may allow fewer.
pub const VIEW_BYTES: u64 = 256 << 20;
/// The speed of a view's [player](crate::PlayerMotion), or of a walker, in yards a second.
pub const PLAYER_SPEED: f32 = 1e4;
/// Each size of a walker's shape, in yards.
pub const WALKER_SIZE: f64 = 1000.0;
/// How far a position may be from the origin, in yards. The map ends at 17067.
pub const COORDINATE: f32 = 1e7;

/// Whether every coordinate is finite and within [`COORDINATE`].
#[inline]
pub fn is_position(position: Vec3) -> bool {
    position.abs().cmple(Vec3::splat(COORDINATE)).all()
}

pub(crate) fn is_transform(transform: &Affine3A) -> bool {
    let is_in_bounds = |column: Vec3A| column.abs().cmple(Vec3A::splat(COORDINATE));
    let Mat3A { x_axis, y_axis, z_axis } = transform.matrix3;
    let axes = is_in_bounds(x_axis) & is_in_bounds(y_axis) & is_in_bounds(z_axis);
    (axes & is_in_bounds(transform.translation)).all()
}
