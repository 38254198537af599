//! One chunk of terrain, as a host or a file describes it.

use benilla_math::color::Rgb8;
use benilla_math::grid::{CELL_SIZE, CELLS_PER_CHUNK, ChunkId};
use benilla_math::terrain;
use benilla_math::terrain::{Holes, MAP_SIZE, MAX_LAYERS, VERTICES};
use glam::{DVec2, Vec2, Vec3};

use crate::clutter::Clutter;
use crate::error::Error;
use crate::liquid::Liquid;
use crate::texture::Texture;
use crate::{check, limits};

/// Texels in a weight or shadow map.
pub const MAP_TEXELS: usize = MAP_SIZE * MAP_SIZE;

/// A shadow map: 64 rows of 8 bytes, least significant bit first. A set bit is shadow.
pub type ShadowMap = Box<[u8; MAP_TEXELS / 8]>;

/// A colour for each of a chunk's vertices: MCCV in the files of later clients.
///
/// A channel multiplies the vertex's light by its byte over 127, so 127 changes nothing and 254
/// doubles it.
pub type VertexColors = Box<[Rgb8; VERTICES]>;

/// A square of ground 33⅓ yards wide: an MCNK in the game's files. Vertices are in the order of
/// [`benilla_math::terrain`].
///
/// ```
/// use benilla_math::grid::ChunkId;
/// use benilla_scene::{Chunk, Layer, Scene, Texture, Weights};
///
/// let mut chunk = Chunk::flat(10.0);
/// chunk.layers.push(Layer::new(Texture::solid([60, 140, 40, 0]), Weights::Full));
/// Scene::new().set_chunk(ChunkId::new(511, 511).unwrap(), chunk)?;
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Chunk {
    /// Each vertex's world height. Those within 0.01 yard of a neighbour's are welded to them.
    pub heights: [f32; VERTICES],
    /// Each vertex's normal: world x, y and z, times 127.
    pub normals: [[i8; 3]; VERTICES],
    /// Each vertex's colour. With none, the light is left as it is.
    pub colors: Option<VertexColors>,
    /// The cells that are left out.
    pub holes: Holes,
    /// Up to four textures, the base first. With none, the ground is matte white.
    pub layers: Vec<Layer>,
    /// The baked shadow. With none, the whole chunk is lit.
    pub shadow: Option<ShadowMap>,
    /// Whether row and column 63 of the shadow and of 4-bit weights hold data. Otherwise those
    /// before them are repeated, as in most files.
    pub whole_maps: bool,
    /// Liquids of 8 × 8 cells, with rows running south and columns east.
    pub liquids: Vec<Liquid>,
    /// Whether a point is in the chunk's ocean wherever it is under the surface, as with the MH2O
    /// water of later clients. Otherwise it must be under height 0, as in 1.12.
    pub ocean_at_any_height: bool,
    /// The grass, flowers and pebbles that grow on the chunk.
    pub clutter: Option<Clutter>,
    /// The zone that the chunk is in: an id in `AreaTable`. It changes nothing that is drawn.
    pub area_id: u32,
}

/// One texture of a chunk.
#[derive(Clone, Debug, PartialEq)]
pub struct Layer {
    /// The layer's colour, with the sheen mask in alpha.
    pub texture: Texture,
    /// How much the layer covers of what is below it. The base layer's weights are ignored.
    pub weights: Weights,
    /// Whether the layer takes no light.
    pub unlit: bool,
    /// The layer's MCLY flags, as [`terrain::layer_scroll`] reads them. With 0 it stands still.
    pub scroll: u32,
}

/// A layer's alpha map: 64 rows running south, of 64 texels running east.
#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Weights {
    /// The layer covers everything.
    Full,
    /// Weights in fifteenths, low nibble first.
    Nibbles(Box<[u8; MAP_TEXELS / 2]>),
    /// Weights in 255ths.
    Bytes(Box<[u8; MAP_TEXELS]>),
}

impl Weights {
    /// 4-bit weights of `weight(column, row)`, which is clamped to 15.
    pub fn nibbles(mut weight: impl FnMut(usize, usize) -> u8) -> Self {
        let mut at = |texel: usize| weight(texel % MAP_SIZE, texel / MAP_SIZE).min(15);
        Self::Nibbles(Box::new(std::array::from_fn(|i| at(2 * i) | at(2 * i + 1) << 4)))
    }

    /// Whether every stored byte is `byte`: 0 for no cover, and 255 for full cover.
    pub(crate) fn is_all(&self, byte: u8) -> bool {
        let bytes: &[u8] = match self {
            Self::Full => &[u8::MAX],
            Self::Nibbles(bytes) => &bytes[..],
            Self::Bytes(bytes) => &bytes[..],
        };
        // A run is tested without branches, so that the compiler can vectorise it.
        bytes.chunks(64).all(|run| run.iter().fold(0, |other, b| other | (b ^ byte)) == 0)
    }
}

impl Layer {
    /// A lit layer that stands still.
    pub fn new(texture: Texture, weights: Weights) -> Self {
        Self { texture, weights, unlit: false, scroll: 0 }
    }
}

/// A direction as a chunk stores it. With no direction, it is straight up.
pub(crate) fn stored_normal(direction: Vec3) -> [i8; 3] {
    let scaled = (direction.normalize_or(Vec3::Z) * 127.0).round();
    scaled.to_array().map(|part| part as i8)
}

impl Chunk {
    /// Level ground with no layers.
    pub fn flat(height: f32) -> Self {
        Self {
            heights: [height; VERTICES],
            normals: [[0, 0, 127]; VERTICES],
            colors: None,
            holes: Holes::NONE,
            layers: Vec::new(),
            shadow: None,
            whole_maps: false,
            liquids: Vec::new(),
            ocean_at_any_height: false,
            clutter: None,
            area_id: 0,
        }
    }

    /// The chunk at `id` of the surface `height(x, y)`, with its normals and no layers.
    pub fn from_surface(id: ChunkId, height: impl Fn(DVec2) -> f32) -> Self {
        let point = |vertex: usize| id.point(terrain::vertex_uv(vertex as u32));
        let normal = |at: DVec2| {
            // How far the surface drops across one cell along an axis.
            let drop = |axis: DVec2| {
                let half_cell = axis * (CELL_SIZE / 2.0);
                height(at - half_cell) - height(at + half_cell)
            };
            stored_normal(Vec3::new(drop(DVec2::X), drop(DVec2::Y), CELL_SIZE as f32))
        };
        Self {
            heights: std::array::from_fn(|vertex| height(point(vertex))),
            normals: std::array::from_fn(|vertex| normal(point(vertex))),
            ..Self::flat(0.0)
        }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let in_bounds = self.heights.iter().all(|height| height.abs() <= limits::COORDINATE);
        check::require(in_bounds, "chunk", "a height is not a position in the world")?;
        check::limit("layers in a chunk", self.layers.len() as u64, MAX_LAYERS as u64)?;
        if let Some(clutter) = &self.clutter {
            clutter.check()?;
        }
        self.liquids.iter().try_for_each(|liquid| {
            let fits = liquid.cells == [CELLS_PER_CHUNK; 2];
            check::require(fits, "chunk", "a liquid is not 8 by 8 cells")?;
            liquid.check()
        })
    }

    /// Whether the shadow map is set at map coordinates `uv`.
    pub(crate) fn is_shadowed(&self, uv: Vec2) -> bool {
        let Some(bits) = &self.shadow else { return false };
        let texel = (uv * MAP_SIZE as f32).as_uvec2();
        terrain::is_shadowed(bits, texel.y as usize, texel.x as usize)
    }

    /// The layers that show somewhere, the lowest first.
    pub fn showing_layers(&self) -> impl Iterator<Item = &Layer> + Clone {
        let base = self.layers.iter().rposition(|layer| layer.weights.is_all(u8::MAX));
        let layers = self.layers[base.unwrap_or(0)..].iter().enumerate();
        layers.filter(|(at, layer)| *at == 0 || !layer.weights.is_all(0)).map(|(_, layer)| layer)
    }

    /// The weights of the showing layers above the lowest, and then a map that is 0 in shadow.
    pub fn planes(&self) -> [[u8; MAP_TEXELS]; 4] {
        let mut planes = [[0; MAP_TEXELS], [0; MAP_TEXELS], [0; MAP_TEXELS], [255; MAP_TEXELS]];
        let fix = |plane: &mut [u8; MAP_TEXELS]| {
            if !self.whole_maps {
                terrain::fix_edges(plane);
            }
        };
        for (plane, layer) in planes.iter_mut().zip(self.showing_layers().skip(1)) {
            match &layer.weights {
                Weights::Full => plane.fill(u8::MAX),
                Weights::Bytes(bytes) => *plane = **bytes,
                Weights::Nibbles(bytes) => {
                    for (pair, &byte) in plane.as_chunks_mut().0.iter_mut().zip(bytes.iter()) {
                        *pair = terrain::nibble_weights(byte);
                    }
                    fix(plane);
                }
            }
        }
        if let Some(bits) = &self.shadow {
            for (row, texels) in planes[3].as_chunks_mut::<MAP_SIZE>().0.iter_mut().enumerate() {
                *texels = std::array::from_fn(|column| {
                    if terrain::is_shadowed(bits, row, column) { 0 } else { u8::MAX }
                });
            }
            fix(&mut planes[3]);
        }
        planes
    }
}
