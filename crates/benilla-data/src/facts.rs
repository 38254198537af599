//! What is in a file, for a person or a script.

use std::{collections::BTreeSet, fs::File, io::Read, path::Path};

use benilla_math::{
    terrain,
    wmo::{Gloss, Surface},
};
use benilla_scene::Bounds;
use serde::Serialize;

use crate::{
    Error, Files, Name, Result, Source,
    convert::{self, building::parse_group, map::MapLayout, model::empty_model, texture::white, tile::TileContents},
    files::source,
    formats::{
        FileFormat,
        adt::Adt,
        dbc::Dbc,
        m2::{M2File, TextureOrigin},
        mpq::Archive,
        texture::{Image, TexelEncoding},
        wdl::Wdl,
        wmo::{WmoGroup, WmoRoot},
    },
};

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

/// Tells what is in a file on disk, of any format. No file that it names is read.
///
/// # Errors
///
/// Fails if the file cannot be read, is of no known format, is damaged, or is past one of the
/// [`limits`](crate::limits).
pub fn describe(path: impl AsRef<Path>) -> Result<Facts> {
    let path = path.as_ref();
    let name = Name::from(path.as_os_str().as_encoded_bytes());
    // An archive can be far larger than a file that is read whole.
    let mut start = Vec::new();
    source::length(path)?;
    let read = |file: File| file.take(FileFormat::SIGNATURE_BYTES as u64).read_to_end(&mut start);
    File::open(path).and_then(read).map_err(Error::io(path))?;
    match FileFormat::of(&name, &Source::new(path.display(), start))? {
        FileFormat::Mpq => archive(&Archive::open(path)?),
        format => Facts::of(format, Source::from_disk(path)?),
    }
}

/// Tells what is in a file, by its name in the game. No file that it names is read.
///
/// # Errors
///
/// Fails if the file is missing or is an archive, and otherwise as [`describe`].
pub fn describe_in(files: &Files, name: impl Into<Name>) -> Result<Facts> {
    let name = name.into().model_file();
    let source = files.require(&name)?;
    Facts::of(FileFormat::of(&name, &source)?, source)
}

impl Facts {
    /// The facts of a file in memory. Archives are read only from disk, by [`describe`].
    ///
    /// # Errors
    ///
    /// Fails for an archive, and if the file is damaged, is of another format or version, or is
    /// past one of the [`limits`](crate::limits).
    pub fn of(format: FileFormat, source: Source) -> Result<Self> {
        Ok(match format {
            FileFormat::Adt => Self::Adt(tile(&Adt::parse(&source)?)?),
            FileFormat::Blp => Self::Blp(texture(Image::from_blp(&source)?)),
            FileFormat::Tga => Self::Tga(texture(Image::from_tga(&source)?)),
            FileFormat::M2 => Self::M2(model(&M2File::parse(&source)?)?),
            // The game ships stubs of zero bytes.
            FileFormat::Wmo if source.bytes().is_empty() => Self::Wmo(BuildingFacts::default()),
            FileFormat::Wmo => Self::Wmo(building(&WmoRoot::parse(&source)?)),
            FileFormat::WmoGroup => Self::WmoGroup(group(&parse_group(&source)?)),
            FileFormat::Dbc => {
                let table = Dbc::parse(source)?;
                Self::Dbc { rows: table.rows().len(), columns: table.columns() }
            }
            FileFormat::Wdl => horizon(&Wdl::parse(&source)?)?,
            FileFormat::Wdt => map(MapLayout::parse(&source)?),
            FileFormat::Mpq => {
                return Err(Error::Unsupported {
                    file: source.origin().into(),
                    found: "an archive in memory".into(),
                    supported: "one on disk".into(),
                });
            }
        })
    }
}

fn corners(bounds: Bounds) -> Option<[[f32; 3]; 2]> {
    (!bounds.is_empty()).then(|| [bounds.min.into(), bounds.max.into()])
}

fn distinct<T: Ord>(items: impl IntoIterator<Item = T>) -> Vec<T> {
    items.into_iter().collect::<BTreeSet<_>>().into_iter().collect()
}

fn archive(archive: &Archive) -> Result<Facts> {
    let deletions = archive.blocks().filter(|block| block.is_deletion()).count();
    let files = archive.blocks().count() - deletions;
    let list = archive.read_list_file()?;
    let names = list.iter().flat_map(|list| list.lines()).take(files + deletions);
    Ok(Facts::Mpq { files, deletions, listed: distinct(names.map(Name::from)) })
}

fn horizon(wdl: &Wdl) -> Result<Facts> {
    wdl.flaws.check()?;
    let heights = wdl.tiles.iter().flat_map(|(_, tile)| tile.corners.iter().chain(&tile.centers));
    Ok(Facts::Wdl {
        tiles: wdl.tiles.len(),
        height_min: heights.clone().min().copied(),
        height_max: heights.max().copied(),
    })
}

fn map(layout: MapLayout) -> Facts {
    Facts::Wdt {
        tiles: layout.tiles.len(),
        places: layout.tiles.iter().map(|tile| [tile.column(), tile.row()]).collect(),
        alpha_bits: layout.alpha_depth as u8,
        wmo: layout.wmo.map(|placement| placement.name),
    }
}

fn texture(image: Image) -> TextureFacts {
    let Image { width, height, encoding, alpha_bits, levels } = image;
    TextureFacts { width, height, encoding, alpha_bits, levels: levels.len() }
}

fn tile(adt: &Adt) -> Result<TileFacts> {
    let id = adt.tile_id()?;
    let depth = adt.alpha_depth(None)?;
    let TileContents { chunks, placements } = TileContents::new(adt, depth, |_| white(), |_| None)?;
    adt.flaws.check()?;
    let heights = chunks.iter().flat_map(|chunk| chunk.heights);
    let liquids = chunks.iter().flat_map(|chunk| &chunk.liquids);
    Ok(TileFacts {
        column: id.column(),
        row: id.row(),
        triangles: chunks.iter().map(|chunk| terrain::triangles(chunk.holes).count()).sum(),
        height_min: heights.clone().fold(f32::MAX, f32::min),
        height_max: heights.fold(f32::MIN, f32::max),
        doodads: adt.doodads.records.len(),
        wmos: adt.wmos.records.len(),
        shadowed_chunks: chunks.iter().filter(|chunk| chunk.shadow.is_some()).count(),
        liquid_chunks: chunks.iter().filter(|chunk| !chunk.liquids.is_empty()).count(),
        liquid_layers: liquids.clone().count(),
        wet_cells: liquids.flat_map(|liquid| &liquid.wet).filter(|&&wet| wet).count(),
        colored_chunks: chunks.iter().filter(|chunk| chunk.colors.is_some()).count(),
        alpha_bits: depth as u8,
        textures: adt.textures.clone(),
        models: distinct(placements.into_iter().map(|placement| placement.name)),
    })
}

fn model(m2: &M2File) -> Result<ModelFacts> {
    let model = convert::model::model(m2, |_| white(), |_| Some(empty_model()))?;
    let desc = model.desc();
    let mut textures = Vec::new();
    for texture in m2.textures()? {
        if let TextureOrigin::Named(name) = texture.origin {
            textures.push(name);
        }
    }
    Ok(ModelFacts {
        version: m2.header.version,
        vertices: desc.vertices.len(),
        triangles: desc.indices.len() / 3,
        batches: desc.batches.len(),
        bones: desc.bones.len(),
        sequences: desc.sequences.len(),
        animations: desc.sequences.iter().map(|sequence| sequence.id).collect(),
        geosets: distinct(desc.batches.iter().map(|batch| batch.part.0)),
        attachments: desc.attachment_points.iter().map(|point| point.id.0).collect(),
        animation_names: model.animations().iter().map(ToString::to_string).collect(),
        lights: desc.lights.len(),
        directional_lights: desc.directional_lights.len(),
        cameras: desc.cameras.len(),
        emitters: desc.emitters.len(),
        ribbons: desc.ribbons.len(),
        bounds: corners(model.bounds()),
        textures,
    })
}

fn building(root: &WmoRoot) -> BuildingFacts {
    let mut textures = Vec::new();
    for material in root.batch_materials() {
        textures.extend(root.texture_name(&material).ok().flatten());
        if Gloss::of_batch(Surface::Baked, material.shader).is_some() {
            textures.extend(root.second_texture_name(&material).ok().flatten());
        }
    }
    let mut sets = Vec::new();
    for (number, set) in root.doodad_sets().into_iter().enumerate() {
        let doodads = set.doodads.end.min(root.doodads().len()).saturating_sub(set.doodads.start);
        sets.push(DoodadSetFacts { number, name: set.name, doodads });
    }
    BuildingFacts {
        groups: root.group_count(),
        materials: root.materials().len(),
        lights: root.lights().len(),
        doodads: root.doodads().len(),
        doodad_sets: sets.len(),
        sets,
        portals: root.portals().len(),
        bounds: corners(Bounds { min: root.header.bounds.min, max: root.header.bounds.max }),
        skybox: root.skybox_name().ok().flatten(),
        textures: distinct(textures),
    }
}

fn group(group: &WmoGroup) -> GroupFacts {
    let header = &group.header;
    GroupFacts {
        flags: header.flags,
        interior: group.is_interior(),
        vertices: group.positions().len(),
        triangles: group.drawn_index_count() / 3,
        batches: group.batches.len(),
        batch_counts: header.batch_counts,
        lights: group.light_references().len(),
        doodads: group.doodad_references().len(),
        colors: group.has_chunk(b"MOCV"),
        liquid: group.has_chunk(b"MLIQ"),
        bounds: corners(Bounds { min: header.bounds.min, max: header.bounds.max }),
    }
}
