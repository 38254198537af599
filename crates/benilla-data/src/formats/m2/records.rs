//! The records of an M2, as the file stores them.

use bytemuck::{Pod, Zeroable};
use glam::{Vec2, Vec3};

/// How many items an array has, and where they are from the start of the file.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Array {
    pub count: u32,
    pub offset: u32,
}

/// The header of version 256. Version 257 has two more arrays after it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Header {
    pub magic: [u8; 4],
    pub version: u32,
    pub name: M2Array,
    pub flags: u32,
    pub global_sequences: M2Array,
    pub sequences: M2Array,
    pub sequence_lookup: M2Array,
    pub animation_fallbacks: M2Array,
    pub bones: M2Array,
    pub key_bone_lookup: M2Array,
    pub vertices: M2Array,
    pub views: M2Array,
    pub colors: M2Array,
    pub textures: M2Array,
    pub transparencies: M2Array,
    pub unused: M2Array,
    pub uv_animations: M2Array,
    pub replaceable_texture_lookup: M2Array,
    pub materials: M2Array,
    pub bone_lookup: M2Array,
    pub texture_lookup: M2Array,
    pub coordinate_lookup: M2Array,
    pub transparency_lookup: M2Array,
    pub uv_animation_lookup: M2Array,
    pub bounds: M2Bounds,
    pub collision_bounds: M2Bounds,
    pub collision_indices: M2Array,
    pub collision_vertices: M2Array,
    pub collision_normals: M2Array,
    pub attachments: M2Array,
    pub attachment_lookup: M2Array,
    pub events: M2Array,
    pub lights: M2Array,
    pub cameras: M2Array,
    pub camera_lookup: M2Array,
    pub ribbons: M2Array,
    pub particles: M2Array,
}

/// A box in model space, and the radius of a sphere around its centre.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Bounds {
    pub min: Vec3,
    pub max: Vec3,
    pub radius: f32,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Vertex {
    pub position: Vec3,
    pub weights: [u8; 4],
    pub bones: [u8; 4],
    pub normal: Vec3,
    pub uv: [Vec2; 2],
}

/// One way to draw the vertices, made for hardware that holds so many bones.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2View {
    /// `u16` indices of the model's vertices.
    pub vertex_list: M2Array,
    /// `u16` indices into the vertex list, three to a triangle.
    pub indices: M2Array,
    pub local_bones: M2Array,
    pub submeshes: M2Array,
    pub batches: M2Array,
    /// How many bones the view needs at once. Mods often leave it 0.
    pub palette_size: u32,
}

/// A run of a view's triangles.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Submesh {
    /// The geoset that it belongs to: 100 × group + variant.
    pub part_id: u16,
    pub padding: u16,
    pub first_vertex: u16,
    pub vertex_count: u16,
    pub first_index: u16,
    pub index_count: u16,
    pub bone_count: u16,
    pub first_bone_lookup: u16,
    /// The most bones that move one vertex.
    pub bone_influences: u16,
    pub center_bone: u16,
    pub center: Vec3,
}

/// One draw of a submesh. Texture stage s reads a lookup at the batch's `first_…` field plus s.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Batch {
    pub flags: u8,
    pub padding: u8,
    pub priority_plane: i16,
    pub submesh: u16,
    pub unused: u16,
    pub color: u16,
    pub material: u16,
    pub layer: u16,
    pub stage_count: u16,
    pub first_texture_lookup: u16,
    pub first_coordinate_lookup: u16,
    /// A batch has one transparency, whatever its number of stages.
    pub transparency_lookup: u16,
    pub first_uv_animation_lookup: u16,
}

impl M2Batch {
    /// The flag of a batch that is projected onto the ground.
    pub const PROJECTED: u8 = 0x4;
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2TextureRecord {
    /// The texture type. Only type 0 has a name.
    pub kind: u32,
    pub flags: u32,
    /// The bytes of the name, counted with their NUL.
    pub name: M2Array,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Material {
    pub flags: u16,
    pub blend_mode: u16,
}

impl M2Material {
    pub const UNLIT: u16 = 0x01;
    pub const UNFOGGED: u16 = 0x02;
    pub const TWO_SIDED: u16 = 0x04;
    pub const NO_DEPTH_TEST: u16 = 0x08;
    pub const NO_DEPTH_WRITE: u16 = 0x10;

    pub fn has(self, flag: u16) -> bool {
        self.flags & flag != 0
    }
}

/// One variation of one animation: a span of the model's timeline, in milliseconds.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Sequence {
    pub animation_id: u16,
    pub variation: u16,
    pub start: u32,
    pub end: u32,
    pub speed: f32,
    pub flags: u32,
    /// How likely this variation is, out of 32767.
    pub chance: u16,
    pub padding: u16,
    pub min_repeats: u32,
    pub max_repeats: u32,
    pub blend_in_time: u32,
    pub bounds: M2Bounds,
    /// The index of the next variation, or -1.
    pub next_variation: i16,
    pub alias: u16,
}

impl M2Sequence {
    /// The flag of a sequence that holds its end, and does not loop.
    pub const PLAYS_ONCE: u32 = 0x1;
}

/// The keys of one animated value.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Track {
    /// 0 holds each key until the next. Anything else mixes them.
    pub interpolation: u16,
    /// The index of the global sequence that times it, or 0xFFFF.
    pub global_sequence: u16,
    /// The first and last key of each sequence, as two `u32`.
    pub ranges: M2Array,
    /// `u32` milliseconds.
    pub times: M2Array,
    pub values: M2Array,
}

/// The tracks that move a bone or a texture: a vector, a quaternion and a vector.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Motion {
    pub translation: M2Track,
    pub rotation: M2Track,
    pub scale: M2Track,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Bone {
    /// What the bone is to the game, such as the head, or -1.
    pub role: i32,
    pub flags: u32,
    /// The index of an earlier bone, or -1.
    pub parent: i16,
    pub padding: u16,
    pub motion: M2Motion,
    pub pivot: Vec3,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Color {
    pub rgb: M2Track,
    /// `i16` keys, out of 32767.
    pub alpha: M2Track,
}

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Light {
    /// 1 for a point light. Any other is directional.
    pub kind: u16,
    /// The bone that carries it, or 0xFFFF.
    pub bone: u16,
    pub position: Vec3,
    pub ambient_color: M2Track,
    pub ambient_intensity: M2Track,
    pub diffuse_color: M2Track,
    pub diffuse_intensity: M2Track,
    pub attenuation_start: M2Track,
    pub attenuation_end: M2Track,
    /// `u8` keys.
    pub visible: M2Track,
}

impl M2Light {
    pub fn is_point(&self) -> bool {
        self.kind == 1
    }
}

/// Each key of a camera's tracks is a value, an in tangent and an out tangent.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Camera {
    /// 0 for a portrait, 1 for the character pane, or -1.
    pub kind: i32,
    pub diagonal_fov: f32,
    pub far: f32,
    pub near: f32,
    pub eye_offset: M2Track,
    pub eye: Vec3,
    pub target_offset: M2Track,
    pub target: Vec3,
    pub roll: M2Track,
}

/// A point that another model can hang on. Ids can repeat, so find one by the attachment lookup.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Attachment {
    pub id: u32,
    pub bone: u32,
    /// The point in model space, before the bone moves it.
    pub position: Vec3,
    /// `u8` keys.
    pub visible: M2Track,
}

/// What a model plays for one wanted animation id.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Fallback {
    pub animation_id: u16,
    /// 1 plays it backwards, and 3 holds its last frame.
    pub mode: u16,
}

/// Something that happens at certain times, such as a footfall. It ends in a track with no values.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Event {
    pub name: [u8; 4],
    pub data: u32,
    pub bone: u32,
    pub position: Vec3,
    pub interpolation: u16,
    pub global_sequence: u16,
    pub ranges: M2Array,
    pub times: M2Array,
}

const _: () = {
    assert!(size_of::<M2Header>() == 324);
    assert!(size_of::<M2Vertex>() == 48);
    assert!(size_of::<M2View>() == 44);
    assert!(size_of::<M2Submesh>() == 32);
    assert!(size_of::<M2Batch>() == 24);
    assert!(size_of::<M2Sequence>() == 68);
    assert!(size_of::<M2Event>() == 44);
    assert!(size_of::<M2Bone>() == 108);
    assert!(size_of::<M2Light>() == 212);
    assert!(size_of::<M2Camera>() == 124);
    assert!(size_of::<M2Attachment>() == 48);
};
