//! The records that the draw programs read, each laid out as the WGSL struct of the same name.
//!
//! Positions are relative to [`CameraRecord::origin`] unless a field says otherwise. An index into
//! a binding counts that binding's elements. The bindings of
//! [`Program::WORLD`](crate::program::Program::WORLD) are:
//!
//! | Binding | Holds |
//! |---|---|
//! | 0 | [`CameraRecord`] |
//! | 1 | [`Environment`], the head of the light block |
//! | 2 | the whole light block: that head, then the table of [`LightRecord`]s |
//! | 3 | the tint table |
//! | 4 | resident vertices |
//! | 5, 6, 7 | the frame's stream, as up to three kinds of record |
//! | 8 | the frame's stream, as `Vec4`s |
//!
//! | Program | 4 | 5, by instance index | 6 | 7 |
//! |---|---|---|---|---|
//! | terrain, silhouette | [`TerrainVertex`] | [`ChunkRecord`] | | |
//! | model | [`ModelVertex`] | [`ItemRecord`] | [`InstanceRecord`] | [`BatchRecord`] |
//! | building | [`BuildingVertex`] | [`BuildingRecord`] | | |
//! | liquid | [`LiquidVertex`] | [`LiquidRecord`] | | |
//! | clutter | [`TuftRecord`], by instance index | | [`TuftVertex`] | |
//! | sky, sprite, decal | | [`SpriteRecord`] | [`SpriteVertex`] | |
//! | glyph | | [`SpriteRecord`] | | [`GlyphRecord`] |
//! | particle | | [`ParticleStyleRecord`] | [`ParticleRecord`] | [`StreakRecord`] |
//! | wireframe | [`WireVertex`] | [`WireRecord`] | | |
//! | ground grid | [`TerrainVertex`] | | [`GridRecord`], by instance index | |
//! | line | | [`LineStyleRecord`] | [`LineRecord`] | |
//! | outline | | [`OutlineRecord`] | | |

use benilla_math::fog::Fog;
use benilla_math::light::{MAX_LIGHTS, Nearest, PointLight, Sun};
use benilla_math::model::Rows;
use benilla_math::tint::Tint;
use bytemuck::{Pod, Zeroable};
use glam::{IVec2, Mat4, Vec2, Vec3, Vec4};

use crate::codes::NONE;

/// Indices into the light table, nearest first, then [`NONE`].
pub type Chosen = [u32; MAX_LIGHTS];

/// The indices of the lights that a search has found.
pub fn chosen(nearest: &Nearest) -> Chosen {
    std::array::from_fn(|i| nearest.indices().get(i).copied().unwrap_or(NONE))
}

/// A record's name, its size, and each field's name, type and offset.
type Shape = (&'static str, usize, &'static [(&'static str, &'static str, usize)]);

macro_rules! records {
    ($($(#[$doc:meta])* pub struct $name:ident {
        $($(#[$field_doc:meta])* $visibility:vis $field:ident: $type:ty,)*
    })*) => {
        $(
            $(#[$doc])*
            #[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
            #[repr(C)]
            pub struct $name { $($(#[$field_doc])* $visibility $field: $type,)* }
        )*

        /// Every record, for the test that compares them with the WGSL.
        #[doc(hidden)]
        pub const SHAPES: &[Shape] = &[$((
            stringify!($name),
            size_of::<$name>(),
            &[$((stringify!($field), stringify!($type), std::mem::offset_of!($name, $field))),*],
        )),*];
    };
}

records! {
    /// The camera, and the settings of the view that programs need.
    pub struct CameraRecord {
        /// To clip space, by [`Space`](crate::codes::Space).
        pub projections: [Mat4; 3],
        /// The world position that others are relative to: the eye, rounded.
        pub origin: Vec3,
        /// What a raster bias of 1 adds to clip z.
        pub bias_scale: f32,
        /// The view axis. A position's depth is its dot product with this.
        pub forward: Vec3,
        /// 1 if the direction to the eye is always against `forward`; 0 if it is towards the origin.
        pub parallel: u32,
        /// The camera's right.
        pub right: Vec3,
        /// Added to the mip level of terrain layers and buildings. Programs take any value but 0
        /// to mean that filtering is anisotropic.
        pub mip_bias: f32,
        /// The camera's up.
        pub up: Vec3,
        /// Repeats of a layer's texture across a chunk.
        pub tiling: f32,
        /// The (x, y) of the grid point that [`ChunkRecord::corner`] counts from.
        pub grid: Vec2,
        /// The least `lit` of terrain: 1 turns shadows off.
        pub least_lit: f32,
        /// The RGBA behind everything.
        pub backdrop: [u8; 4],
    }

    /// A [`Sun`], as a program reads it.
    pub struct SunRecord {
        direction: Vec3,
        _pad0: u32,
        ambient: Vec3,
        _pad1: u32,
        diffuse: Vec3,
        _pad2: u32,
        specular: Vec3,
        _pad3: u32,
    }

    /// A [`Fog`], as a program reads it.
    pub struct FogRecord {
        color: Vec3,
        start: f32,
        end: f32,
        _pad: [u32; 3],
    }

    /// A [`PointLight`], in world space.
    pub struct LightRecord {
        position: Vec3,
        _pad: u32,
        color: Vec3,
        range: f32,
    }

    /// The light that everything shares.
    pub struct Environment {
        /// The sun's direction and colours.
        pub sun: SunRecord,
        /// By [`FogKind`](crate::codes::FogKind).
        pub fogs: [FogRecord; 3],
        /// The RGBA of the river's ramp, shallow then deep.
        pub river: [[u8; 4]; 2],
        /// The RGBA of the ocean's ramp, shallow then deep.
        pub ocean: [[u8; 4]; 2],
        /// The emission of a highlighted instance.
        pub highlight: Vec3,
        /// Scales the emissive colour of buildings.
        pub night_glow: f32,
    }

    /// One of a chunk's 145 vertices. A chunk with vertex colours has 145 more, which hold those.
    pub struct TerrainVertex {
        /// The height, in world space.
        pub height: f32,
        /// The normal's world x, y and z, signed and times 127, or a colour's RGB. The last is 0.
        pub bytes: [u8; 4],
    }

    /// A chunk, or a patch of the horizon. The vertex index runs from 0 to 144.
    pub struct ChunkRecord {
        /// Its north-west corner in half-cells, (east, south) of [`CameraRecord::grid`].
        pub corner: IVec2,
        /// The index of its first vertex.
        pub vertices: u32,
        /// Its slot in the page. The general program's pages have the weights of layers 1 to 3 in
        /// RGB, and `lit` in alpha. The others' have nibbles, high then low: layer 1 and `lit` in
        /// red, and layers 2 and 3 in green.
        pub map: u32,
        /// The point lights that were chosen for it.
        pub lights: Chosen,
        /// A [`Space`](crate::codes::Space). In the horizon's, vertices are
        /// [`SCALE`](benilla_math::horizon::SCALE) times farther apart.
        pub space: u32,
        /// For terrain: the index of the vertex that holds its first colour, or [`NONE`].
        pub colors: u32,
        /// For the general program: the index of two `Vec4`s, which hold each layer's offset.
        pub scroll: u32,
        /// For the other programs, whose layers are squares: nibble i is log₂ of the side of layer i.
        pub sizes: u32,
        /// Bit i is set if layer i has no sheen mask, whatever the alpha of its image.
        /// For the general program, bit [`FIRST_UNLIT_BIT`](crate::codes::FIRST_UNLIT_BIT) + i is
        /// set if layer i is unlit.
        pub layer_flags: u32,
    }

    /// A model's vertex. The vertex index selects it.
    pub struct ModelVertex {
        /// The position, in model space.
        pub position: Vec3,
        /// The bones that move the vertex, as entries of the palette.
        pub bones: [u8; 4],
        /// The normal, of any length.
        pub normal: Vec3,
        /// Each bone's weight, in 255ths.
        pub weights: [u8; 4],
        /// Both sets of texture coordinates.
        pub uv: [Vec2; 2],
    }

    /// One batch of one instance.
    pub struct ItemRecord {
        /// The index of an [`InstanceRecord`].
        pub instance: u32,
        /// The index of a [`BatchRecord`].
        pub batch: u32,
        /// The instance's alpha times the batch's.
        pub alpha: f32,
        /// The threshold of the alpha test, in 255ths.
        pub threshold: f32,
    }

    /// What an instance's batches share.
    pub struct InstanceRecord {
        /// From posed model space, as the three rows of a [`Rows`].
        pub transform: [Vec4; 3],
        /// The point lights that were chosen for it.
        pub lights: Chosen,
        /// Its index in the tint table.
        pub rig: u32,
        /// The index of its palette, three `Vec4`s to a bone, or [`NONE`] if it is not skinned.
        pub palette: u32,
        /// Outdoors, the factor on the sun.
        pub intensity: f32,
        /// The index of a `Vec4` of ambient light, which is followed by a direction and a colour
        /// for each of `directionals`. It is [`NONE`] where the sun is the only such light.
        pub room: u32,
        /// How many directional lights follow `room`.
        pub directionals: u32,
        /// 1 if it is highlighted.
        pub highlighted: u32,
        /// The [`FogKind`](crate::codes::FogKind) of its fogged batches.
        pub fog: u32,
        /// A [`Space`](crate::codes::Space).
        pub space: u32,
        /// Padding.
        pub _pad: u32,
    }

    /// A texture stage's coordinates: `x × u + y × v + offset` of a uv set, or the sphere map.
    pub struct StageRecord {
        /// The axis that u scales.
        pub x: Vec2,
        /// The axis that v scales.
        pub y: Vec2,
        /// The translation, which is added last.
        pub offset: Vec2,
        /// A [`Coordinates`](crate::codes::Coordinates).
        pub source: u32,
        /// A [`StageOperation`](benilla_math::model::StageOperation).
        pub operation: u32,
    }

    /// A model's batch, with its tracks sampled.
    pub struct BatchRecord {
        /// The value of its colour track.
        pub color: Vec3,
        /// A [`model::BlendMode`](benilla_math::model::BlendMode).
        pub mode: u32,
        /// The stages of the group's first image and of its second.
        pub stages: [StageRecord; 2],
        /// How many stages it has: 1 or 2.
        pub textures: u32,
        /// 1 if it is unlit.
        pub unlit: u32,
        /// 1 if it is unfogged.
        pub unfogged: u32,
        /// Padding.
        pub _pad: u32,
    }

    /// A building's vertex, with what sets its batch apart from the others of the same draw. The
    /// vertex index selects it.
    pub struct BuildingVertex {
        /// The position, in model space.
        pub position: Vec3,
        /// The vertex's RGBA.
        pub color: [u8; 4],
        /// The normal, of any length.
        pub normal: Vec3,
        /// The RGB that the batch adds at night, and a byte of padding.
        pub night_glow: [u8; 4],
        /// Texture coordinates.
        pub uv: Vec2,
        /// The batch's [`Surface`](benilla_math::wmo::Surface), the layer of its texture, the layer
        /// of its environment map, and a byte of padding.
        pub material: [u8; 4],
        /// [`WINDOW_FLAG`](crate::codes::WINDOW_FLAG) and
        /// [`UNFOGGED_FLAG`](crate::codes::UNFOGGED_FLAG).
        pub flags: u32,
    }

    /// Neighbouring batches of a placed building's group, which are drawn as one.
    pub struct BuildingRecord {
        /// From model space, as the three rows of a [`Rows`].
        pub transform: [Vec4; 3],
        /// The group's [`FogKind`](crate::codes::FogKind).
        pub fog: u32,
        /// The threshold of the alpha test, in 255ths.
        pub threshold: f32,
        /// A [`wmo::BlendMode`](benilla_math::wmo::BlendMode). The first two write alpha 1.
        pub mode: u32,
        /// The building's tint.
        pub tint: Tint,
        /// 1 if the building is highlighted.
        pub highlighted: u32,
        /// Padding.
        pub _pad: [u32; 3],
    }

    /// A vertex of a liquid's grid.
    pub struct LiquidVertex {
        /// Texture coordinates.
        pub uv: Vec2,
        /// The z that [`LiquidRecord::transform`] takes.
        pub height: f32,
        /// Where the liquid's depth at this vertex lies on the ramp, from 0 to 1.
        pub ramp: f32,
        /// The depth byte.
        pub depth: u32,
        /// Padding.
        pub _pad: u32,
    }

    /// A liquid's surface. Vertex index v is in column v mod `stride` of row v over `stride`.
    pub struct LiquidRecord {
        /// Takes (column, row) + `corner`, and the height, to a position, as a [`Rows`] does.
        pub transform: [Vec4; 3],
        /// The point lights that were chosen for it.
        pub lights: Chosen,
        /// A [`LiquidLook`](crate::codes::LiquidLook).
        pub look: u32,
        /// The colour of a room's water.
        pub color: Vec3,
        /// The drift of the texture, which is added to v.
        pub flow: f32,
        /// Added to each (column, row), so that neighbours build the vertices that they share from
        /// equal integers.
        pub corner: IVec2,
        /// The index of its first vertex.
        pub vertices: u32,
        /// Vertices in a row.
        pub stride: u32,
        /// A [`FogKind`](crate::codes::FogKind).
        pub fog: u32,
        /// Padding.
        pub _pad: [u32; 3],
    }

    /// One tuft of ground clutter. It stays on the device for as long as its chunk is near.
    pub struct TuftRecord {
        /// The position of the tuft's foot, in world space.
        pub position: Vec3,
        /// The factor on the model's size.
        pub scale: f32,
        /// The unit normal of the ground's triangle under the tuft.
        pub normal: Vec3,
        /// 0 in the terrain's shadow, and else 1.
        pub lit: f32,
        /// The point lights that were chosen for the tuft's chunk.
        pub lights: Chosen,
        /// Padding.
        pub _pad0: u32,
        /// The cosine and the sine of the tuft's turn about z.
        pub facing: Vec2,
        /// Padding.
        pub _pad1: [u32; 2],
    }

    /// A vertex of a tuft's model. The vertex index selects it.
    pub struct TuftVertex {
        /// The position, in model space.
        pub position: Vec3,
        /// Padding.
        pub _pad0: u32,
        /// Texture coordinates.
        pub uv: Vec2,
        /// Padding.
        pub _pad1: [u32; 2],
    }

    /// A vertex of a sprite or a decal. The vertex index selects it.
    pub struct SpriteVertex {
        /// The position, relative to the camera's origin.
        pub position: Vec3,
        /// The vertex's RGBA.
        pub color: [u8; 4],
        /// Texture coordinates.
        pub uv: Vec2,
        /// For a decal, how far up its box, from 0 to 1.
        pub height: f32,
        /// Padding.
        pub _pad: u32,
    }

    /// One glyph of a name: a rectangle that faces the camera. Its index is the vertex index over 6.
    pub struct GlyphRecord {
        /// The middle of the name's lower edge.
        pub anchor: Vec3,
        /// The name's RGBA.
        pub color: [u8; 4],
        /// The top left corner, in yards from the anchor along the camera's right and up.
        pub first_corner: Vec2,
        /// The bottom right corner, likewise.
        pub last_corner: Vec2,
        /// The texture coordinates of the top left corner.
        pub first_uv: Vec2,
        /// The texture coordinates of the bottom right corner.
        pub last_uv: Vec2,
    }

    /// How a run of sprites, or a decal, is shaded.
    pub struct SpriteRecord {
        /// What a sprite fades to, and where. Decals are unfogged.
        pub fog: FogRecord,
        /// A [`model::BlendMode`](benilla_math::model::BlendMode), which gives the pixel and the
        /// threshold of its alpha test.
        pub mode: u32,
        /// A [`Space`](crate::codes::Space).
        pub space: u32,
        /// For a decal, a [`DecalLook`](crate::codes::DecalLook).
        pub look: u32,
        /// For a decal, its raster bias as a share of depth.
        pub bias: f32,
    }

    /// A particle that is a square. Its index is the vertex index over the vertices of its shape.
    pub struct ParticleRecord {
        /// The particle's centre.
        pub position: Vec3,
        /// Half the side of its head, and half the width of its tail.
        pub half_size: f32,
        /// Its RGBA.
        pub color: [u8; 4],
        /// How far its head has turned anticlockwise, in radians.
        pub angle: f32,
        /// Its head's cell of the atlas.
        pub cell: u32,
        /// Padding.
        pub _pad: u32,
    }

    /// A particle that has a tail.
    pub struct StreakRecord {
        /// The particle itself.
        pub head: ParticleRecord,
        /// The offset from the particle to the end of its tail.
        pub tail: Vec3,
        /// Its tail's cell of the atlas.
        pub tail_cell: u32,
    }

    /// How a run of particles is shaped and shaded.
    pub struct ParticleStyleRecord {
        /// What the particles fade to, and where.
        pub fog: FogRecord,
        /// A head's right, before its size and its angle.
        pub right: Vec3,
        /// The cells in a row of the [`Atlas`](benilla_math::particle::Atlas).
        pub columns: u32,
        /// A head's up.
        pub up: Vec3,
        /// The rows of the atlas.
        pub rows: u32,
        /// The ambient and directional light, which is 1 for unlit particles.
        pub light: Vec3,
        /// The threshold of the alpha test, in 255ths.
        pub threshold: f32,
        /// The point lights that were chosen for the particles' owner.
        pub lights: Chosen,
        /// A [`ParticleShape`](crate::codes::ParticleShape).
        pub shape: u32,
        /// 1 if the particles are opaque, and so write alpha 1.
        pub covers: u32,
        /// Padding.
        pub _pad: [u32; 3],
    }

    /// A corner of one triangle of a wireframe. The vertex index selects it, and each triangle's
    /// three are neighbours.
    pub struct WireVertex {
        /// The position, in model space.
        pub position: Vec3,
        /// The bones that move the vertex, as entries of the palette.
        pub bones: [u8; 4],
        /// Each bone's weight, in 255ths.
        pub weights: [u8; 4],
        /// Padding.
        pub _pad: [u32; 3],
    }

    /// The wireframe of an instance, or of a building's group.
    pub struct WireRecord {
        /// From posed model space, as the three rows of a [`Rows`].
        pub transform: [Vec4; 3],
        /// The index of the instance's palette, or [`NONE`] if the mesh is not skinned.
        pub palette: u32,
        /// The RGBA of the lines.
        pub color: [u8; 4],
        /// Half the width of the lines, in pixels.
        pub half_width: f32,
        /// Padding.
        pub _pad: u32,
    }

    /// A square grid on one chunk.
    pub struct GridRecord {
        /// The chunk, of which only the corner and the vertices are used.
        pub chunk: ChunkRecord,
        /// The cells (east, south) from a corner of the grid to the chunk's corner.
        pub offset: Vec2,
        /// The cells from one line to the next.
        pub spacing: f32,
        /// 1 if each square has its diagonals.
        pub diagonals: u32,
        /// The RGBA of the lines.
        pub color: [u8; 4],
        /// Half the width of the lines, in pixels.
        pub half_width: f32,
        /// Padding.
        pub _pad: [u32; 2],
    }

    /// A line whose ends are both in front of the eye. Its index is the vertex index over 6.
    pub struct LineRecord {
        /// One end.
        pub start: Vec3,
        /// Padding.
        pub _pad0: u32,
        /// The other end.
        pub end: Vec3,
        /// Padding.
        pub _pad1: u32,
    }

    /// How a run of lines is drawn.
    pub struct LineStyleRecord {
        /// Half the width of the lines, along each axis of normalised device coordinates.
        pub half_width: Vec2,
        /// The RGBA of the lines.
        pub color: [u8; 4],
        /// Padding.
        pub _pad: u32,
    }

    /// The outline of a selection, within a rectangle of the picture.
    pub struct OutlineRecord {
        /// The rectangle's least corner, in normalised device coordinates.
        pub low: Vec2,
        /// The rectangle's greatest corner.
        pub high: Vec2,
        /// The outline's RGBA.
        pub color: [u8; 4],
        /// The outline's width, in pixels.
        pub width: i32,
    }
}

/// A transform, as the `transform` field of a record holds it.
#[inline]
pub fn rows(transform: glam::Affine3A) -> [Vec4; 3] {
    bytemuck::cast(Rows::from(transform))
}

impl From<Sun> for SunRecord {
    fn from(Sun { direction, ambient, diffuse, specular }: Sun) -> Self {
        Self { direction, ambient, diffuse, specular, ..Self::default() }
    }
}

impl From<SunRecord> for Sun {
    fn from(SunRecord { direction, ambient, diffuse, specular, .. }: SunRecord) -> Self {
        Self { direction, ambient, diffuse, specular }
    }
}

impl From<Fog> for FogRecord {
    fn from(Fog { color, start, end }: Fog) -> Self {
        Self { color, start, end, ..Self::default() }
    }
}

impl From<FogRecord> for Fog {
    fn from(FogRecord { color, start, end, .. }: FogRecord) -> Self {
        Self { color, start, end }
    }
}

impl From<PointLight> for LightRecord {
    fn from(PointLight { position, color, range }: PointLight) -> Self {
        Self { position, color, range, _pad: 0 }
    }
}

impl From<LightRecord> for PointLight {
    fn from(LightRecord { position, color, range, .. }: LightRecord) -> Self {
        Self { position, color, range }
    }
}

impl ParticleRecord {
    /// An unturned particle that shows the first cell of its atlas.
    #[inline]
    pub fn new(position: Vec3, half_size: f32, color: [u8; 4]) -> Self {
        Self { position, half_size, color, angle: 0.0, cell: 0, _pad: 0 }
    }
}

impl SpriteVertex {
    /// A vertex whose `position` is relative to the camera's origin, or in the sky's space to the eye.
    #[inline]
    pub fn new(position: Vec3, uv: Vec2, color: [u8; 4]) -> Self {
        Self { position, color, uv, height: 0.0, _pad: 0 }
    }

    /// The two triangles of a quad. `right` and `up` run from its centre to its edges, and `uv`
    /// are those of its top left corner and its bottom right.
    #[inline]
    pub fn quad(center: Vec3, [right, up]: [Vec3; 2], uv: [Vec2; 2], color: [u8; 4]) -> [Self; 6] {
        let top = center + up;
        let bottom = center - up;
        let top_left = Self::new(top - right, uv[0], color);
        let top_right = Self::new(top + right, uv[0].with_x(uv[1].x), color);
        let bottom_left = Self::new(bottom - right, uv[1].with_x(uv[0].x), color);
        let bottom_right = Self::new(bottom + right, uv[1], color);
        [top_left, bottom_left, top_right, top_right, bottom_left, bottom_right]
    }
}
