//! What is in a file, for a person or a script.

mod read;

pub use read::{describe, describe_in};
use serde::Serialize;

use crate::{Name, formats::texture::TexelEncoding};

/// The facts of one file. They serialise as one object, whose `format` is the variant's name.
///
/// ```
/// use benilla_data::{Source, facts::Facts, formats::FileFormat};
///
/// // An empty table of two columns.
/// let bytes = [*b"WDBC", [0; 4], [2, 0, 0, 0], [8, 0, 0, 0], [0; 4]].concat();
/// let facts = Facts::of(FileFormat::Dbc, Source::new("Empty.dbc", bytes))?;
/// assert_eq!(facts, Facts::Dbc { rows: 0, columns: 2 });
/// # Ok::<(), benilla_data::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "format", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Facts {
    /// An ADT tile.
    Adt(TileFacts),
    /// A BLP texture.
    Blp(TextureFacts),
    /// A TGA texture.
    Tga(TextureFacts),
    /// A DBC table.
    Dbc {
        /// The number of rows.
        rows: usize,
        /// The number of columns.
        columns: usize,
    },
    /// An M2 model.
    M2(ModelFacts),
    /// An MPQ archive.
    Mpq {
        /// The number of files that the archive stores.
        files: usize,
        /// The number of delete markers.
        deletions: usize,
        /// The names in its list file, which may be partial or absent.
        listed: Vec<Name>,
    },
    /// A WDL horizon.
    Wdl {
        /// The number of tiles.
        tiles: usize,
        /// The lowest height, in yards.
        height_min: Option<i16>,
        /// The highest height, in yards.
        height_max: Option<i16>,
    },
    /// A WDT map.
    Wdt {
        /// The number of tiles.
        tiles: usize,
        /// The column and row of each tile.
        places: Vec<[u32; 2]>,
        /// The bits in each value of the tiles' alpha maps: 4 or 8.
        alpha_bits: u8,
        /// The one WMO of a map that has no terrain.
        wmo: Option<Name>,
    },
    /// The root of a building.
    Wmo(BuildingFacts),
    /// One group of a building.
    WmoGroup(GroupFacts),
}

/// What is in an ADT tile.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TileFacts {
    /// The tile's column, by its content and not by its name.
    pub column: u32,
    /// The tile's row, by its content and not by its name.
    pub row: u32,
    /// The number of triangles in the ground, without its holes.
    pub triangles: usize,
    /// The lowest height of the ground, in yards.
    pub height_min: f32,
    /// The highest height of the ground, in yards.
    pub height_max: f32,
    /// The number of doodads that the tile places.
    pub doodads: usize,
    /// The number of WMOs that the tile places.
    pub wmos: usize,
    /// The number of chunks that have a shadow map.
    pub shadowed_chunks: usize,
    /// The number of chunks that have a liquid.
    pub liquid_chunks: usize,
    /// The number of liquids over all chunks, from MH2O or MCLQ.
    pub liquid_layers: usize,
    /// The number of wet cells in those liquids.
    pub wet_cells: usize,
    /// The number of chunks that have vertex colours.
    pub colored_chunks: usize,
    /// The bits that each value of the alpha maps seems to have: 4 or 8.
    pub alpha_bits: u8,
    /// The textures that the tile names.
    pub textures: Vec<Name>,
    /// The M2s and WMOs that the tile places, each once.
    pub models: Vec<Name>,
}

/// What is in a BLP or a TGA texture.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TextureFacts {
    /// The width in texels.
    pub width: u32,
    /// The height in texels.
    pub height: u32,
    /// How the texels are stored.
    pub encoding: TexelEncoding,
    /// The bits of alpha in each texel.
    pub alpha_bits: u8,
    /// The number of mip levels, the first included.
    pub levels: usize,
}

/// What is in an M2 model.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ModelFacts {
    /// The file's version: 256 or 257.
    pub version: u32,
    /// The number of vertices.
    pub vertices: usize,
    /// The number of triangles in the view that is drawn.
    pub triangles: usize,
    /// The number of batches in the view that is drawn.
    pub batches: usize,
    /// The number of bones.
    pub bones: usize,
    /// The number of animation sequences.
    pub sequences: usize,
    /// The animation id of each sequence.
    pub animations: Vec<u16>,
    /// The ids of the model's geosets, ascending.
    pub geosets: Vec<u16>,
    /// The ids of the model's attachment points, ascending.
    pub attachments: Vec<u16>,
    /// The name of each animation, once and in the order of their ids. One with no name has its id.
    pub animation_names: Vec<String>,
    /// The number of point lights.
    pub lights: usize,
    /// The number of directional lights.
    pub directional_lights: usize,
    /// The number of cameras.
    pub cameras: usize,
    /// The number of particle emitters.
    pub emitters: usize,
    /// The number of ribbons.
    pub ribbons: usize,
    /// The least and the greatest corner of the box around the vertices, if there are any.
    pub bounds: Option<[[f32; 3]; 2]>,
    /// The textures that the model names. Skins have no name.
    pub textures: Vec<Name>,
}

/// What is in the root file of a WMO.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct BuildingFacts {
    /// The number of group files.
    pub groups: usize,
    /// The number of materials.
    pub materials: usize,
    /// The number of lights.
    pub lights: usize,
    /// The number of doodads, in all sets.
    pub doodads: usize,
    /// The number of doodad sets.
    pub doodad_sets: usize,
    /// Each doodad set, in order.
    pub sets: Vec<DoodadSetFacts>,
    /// The number of portals.
    pub portals: usize,
    /// The least and the greatest corner of the box that the file states.
    pub bounds: Option<[[f32; 3]; 2]>,
    /// The model that replaces the sky inside the building.
    pub skybox: Option<Name>,
    /// The textures and environment maps of the materials, each once.
    pub textures: Vec<Name>,
}

/// One of a WMO's doodad sets.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct DoodadSetFacts {
    /// The set's number. Set 0 always shows, and one other may show with it.
    pub number: usize,
    /// The set's name.
    pub name: Name,
    /// The number of doodads in the set.
    pub doodads: usize,
}

/// What is in one group file of a WMO.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GroupFacts {
    /// The flags of the group's header.
    pub flags: u32,
    /// Whether the group is a room.
    pub interior: bool,
    /// The number of vertices.
    pub vertices: usize,
    /// The number of triangles that the batches draw.
    pub triangles: usize,
    /// The number of batches.
    pub batches: usize,
    /// How many batches are transition batches, baked ones and others.
    pub batch_counts: [u16; 3],
    /// How many of the root's lights the group lists.
    pub lights: usize,
    /// How many of the root's doodads the group lists.
    pub doodads: usize,
    /// Whether the group has vertex colours.
    pub colors: bool,
    /// Whether the group has a liquid.
    pub liquid: bool,
    /// The least and the greatest corner of the box that the file states.
    pub bounds: Option<[[f32; 3]; 2]>,
}
