//! What is in a file, for a person or a script.

use std::{collections::BTreeSet, fs::File, io::Read, path::Path};

use benilla_math::{grid::TileId, terrain};
use benilla_scene::Bounds;
use serde::Serialize;

use crate::{
    Error, Feature, Name, Result, Source,
    convert::{self, texture::white},
    files::source,
    formats::{
        Format,
        adt::Adt,
        dbc::Dbc,
        m2::{M2, TextureOrigin},
        mpq::Archive,
        placement::Placement,
        texture::{Image, TexelEncoding},
        wdl,
        wdt::Wdt,
        wmo::{GroupFile, Root},
    },
};

/// The facts of one file. They serialise as one object, whose `format` is the variant's name.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[serde(tag = "format", rename_all = "snake_case")]
#[non_exhaustive]
pub enum Facts {
    /// A tile.
    Adt(TileFacts),
    /// A BLP texture.
    Blp(TextureFacts),
    /// A TGA texture.
    Tga(TextureFacts),
    /// A table.
    Dbc {
        /// Its rows.
        rows: usize,
        /// Its columns.
        columns: usize,
    },
    /// A model.
    M2(ModelFacts),
    /// An archive.
    Mpq {
        /// The files that it stores.
        files: usize,
        /// Its delete markers.
        deletions: usize,
        /// The names in its list file, which may be partial or absent.
        listed: Vec<Name>,
    },
    /// A horizon.
    Wdl {
        /// The tiles that it has.
        tiles: usize,
        /// Its lowest height, in yards.
        height_min: Option<i16>,
        /// Its highest.
        height_max: Option<i16>,
    },
    /// A map.
    Wdt {
        /// The tiles that it has.
        tiles: usize,
        /// The column and row of each.
        places: Vec<[u32; 2]>,
        /// The depth of their alpha maps: 4 or 8.
        alpha_bits: u8,
        /// The one WMO of a map that has no terrain.
        wmo: Option<Name>,
    },
    /// The root of a building.
    Wmo(BuildingFacts),
    /// One group of a building.
    WmoGroup(GroupFacts),
}

/// Of an ADT.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TileFacts {
    /// Where its content says that it lies.
    pub column: u32,
    /// Likewise.
    pub row: u32,
    /// Those of its ground, without holes.
    pub triangles: usize,
    /// The lowest height of its ground.
    pub height_min: f32,
    /// The highest.
    pub height_max: f32,
    /// Its MDDF placements.
    pub doodads: usize,
    /// Its MODF placements.
    pub wmos: usize,
    /// Its chunks that have a shadow map.
    pub shadowed_chunks: usize,
    /// Its chunks that have a liquid.
    pub liquid_chunks: usize,
    /// The depth that its alpha maps seem to have: 4 or 8.
    pub alpha_bits: u8,
    /// The textures that it names.
    pub textures: Vec<Name>,
    /// The M2s and WMOs that it places, each once.
    pub models: Vec<Name>,
    /// What it holds that is skipped.
    pub not_drawn: Vec<Feature>,
}

/// Of a BLP or a TGA.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct TextureFacts {
    /// In texels.
    pub width: u32,
    /// In texels.
    pub height: u32,
    /// How they are stored.
    pub encoding: TexelEncoding,
    /// Bits of alpha in each.
    pub alpha_bits: u8,
    /// Its mip levels, the first included.
    pub levels: usize,
}

/// Of an M2.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct ModelFacts {
    /// 256 or 257.
    pub version: u32,
    /// Its vertices.
    pub vertices: usize,
    /// The triangles of the view that is drawn.
    pub triangles: usize,
    /// The batches of that view.
    pub batches: usize,
    /// Its bones.
    pub bones: usize,
    /// Its sequences.
    pub sequences: usize,
    /// The animation id of each sequence.
    pub animations: Vec<u16>,
    /// Its point lights.
    pub lights: usize,
    /// The least and the greatest corner of its vertices, if it has any.
    pub bounds: Option<[[f32; 3]; 2]>,
    /// The textures that it names. Skins have no name.
    pub textures: Vec<Name>,
    /// What it holds that is skipped.
    pub not_drawn: Vec<Feature>,
}

/// Of a WMO's root.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
pub struct BuildingFacts {
    /// Its group files.
    pub groups: usize,
    /// Its materials.
    pub materials: usize,
    /// Its lights.
    pub lights: usize,
    /// Its doodads, of all sets.
    pub doodads: usize,
    /// Those sets.
    pub doodad_sets: usize,
    /// Its portals.
    pub portals: usize,
    /// The least and the greatest corner that it states.
    pub bounds: Option<[[f32; 3]; 2]>,
    /// The model that replaces the sky inside it.
    pub skybox: Option<Name>,
    /// The textures of its materials, each once.
    pub textures: Vec<Name>,
}

/// Of a WMO's group.
#[derive(Clone, Debug, PartialEq, Serialize)]
pub struct GroupFacts {
    /// Its header's flags.
    pub flags: u32,
    /// Whether it is a room.
    pub interior: bool,
    /// Its vertices.
    pub vertices: usize,
    /// The triangles that its batches draw.
    pub triangles: usize,
    /// Its batches.
    pub batches: usize,
    /// How many of them are transition batches, baked ones and others.
    pub batch_counts: [u16; 3],
    /// The root's lights that it lists.
    pub lights: usize,
    /// The root's doodads that it lists.
    pub doodads: usize,
    /// Whether it has vertex colours.
    pub colors: bool,
    /// Whether it has a liquid.
    pub liquid: bool,
    /// The least and the greatest corner that it states.
    pub bounds: Option<[[f32; 3]; 2]>,
}

/// Reads a file on disk, of any format, and no file that it names.
pub fn describe(path: impl AsRef<Path>) -> Result<Facts> {
    let path = path.as_ref();
    let name = Name::from(path.as_os_str().as_encoded_bytes());
    // An archive can be far larger than a file that is read whole.
    let mut start = Vec::new();
    source::length(path)?;
    let read = |file: File| file.take(Format::SIGNATURE as u64).read_to_end(&mut start);
    File::open(path).and_then(read).map_err(Error::io(path))?;
    match Format::of(&name, &Source::new(path.display(), start))? {
        Format::Mpq => archive(&Archive::open(path)?),
        format => Facts::of(format, Source::from_disk(path)?),
    }
}

impl Facts {
    /// The facts of a file in memory. Archives are read only from disk, by [`describe`].
    pub fn of(format: Format, source: Source) -> Result<Self> {
        Ok(match format {
            Format::Adt => Self::Adt(tile(&Adt::parse(&source)?)?),
            Format::Blp => Self::Blp(texture(Image::from_blp(&source)?)),
            Format::Tga => Self::Tga(texture(Image::from_tga(&source)?)),
            Format::M2 => Self::M2(model(&M2::parse(&source)?)?),
            // The game ships stubs of zero bytes.
            Format::Wmo if source.bytes().is_empty() => Self::Wmo(BuildingFacts::default()),
            Format::Wmo => Self::Wmo(building(&Root::parse(&source)?)),
            Format::WmoGroup => Self::WmoGroup(group(&GroupFile::parse(&source)?)),
            Format::Dbc => {
                let table = Dbc::parse(source)?;
                Self::Dbc { rows: table.rows().len(), columns: table.columns() }
            }
            Format::Wdl => {
                let tiles = wdl::parse(&source)?;
                let heights =
                    tiles.iter().flat_map(|(_, tile)| tile.corners.iter().chain(&tile.centers));
                let (height_min, height_max) =
                    (heights.clone().min().copied(), heights.max().copied());
                Self::Wdl { tiles: tiles.len(), height_min, height_max }
            }
            Format::Wdt => {
                let Wdt { tiles, alpha, wmo } = Wdt::parse(&source)?;
                let places = tiles.iter().map(|tile| [tile.column(), tile.row()]).collect();
                let wmo = wmo.map(|placement| placement.name);
                Self::Wdt { tiles: tiles.len(), places, alpha_bits: alpha as u8, wmo }
            }
            Format::Mpq => {
                let (file, found) = (source.origin().into(), "an archive in memory".into());
                return Err(Error::Unsupported { file, found, supported: "one on disk".into() });
            }
        })
    }
}

fn corners(bounds: Bounds) -> Option<[[f32; 3]; 2]> {
    (!bounds.is_empty()).then(|| [bounds.min.into(), bounds.max.into()])
}

fn distinct(names: impl IntoIterator<Item = Name>) -> Vec<Name> {
    names.into_iter().collect::<BTreeSet<_>>().into_iter().collect()
}

fn archive(archive: &Archive) -> Result<Facts> {
    let deletions = archive.blocks().filter(|block| block.is_deletion()).count();
    let list = archive.read("(listfile)")?;
    let lines = list.iter().flat_map(|list| list.bytes().split(|byte| b"\r\n;".contains(byte)));
    let names = lines.filter(|line| !line.is_empty()).take(archive.blocks().count());
    let files = archive.blocks().count() - deletions;
    Ok(Facts::Mpq { files, deletions, listed: distinct(names.map(Name::from)) })
}

fn texture(Image { width, height, encoding, alpha_bits, levels }: Image) -> TextureFacts {
    TextureFacts { width, height, encoding, alpha_bits, levels: levels.len() }
}

fn tile(adt: &Adt) -> Result<TileFacts> {
    let (place, depth): (TileId, _) = (adt.place()?, adt.alpha_depth(None)?);
    let chunks = adt.chunks(depth, |_| white())?;
    adt.flaws.check()?;
    let heights = || chunks.iter().flat_map(|chunk| chunk.heights);
    let name = |placement: &Placement| placement.name.clone();
    Ok(TileFacts {
        column: place.column(),
        row: place.row(),
        triangles: chunks.iter().map(|chunk| terrain::triangles(chunk.holes).count()).sum(),
        height_min: heights().fold(f32::MAX, f32::min),
        height_max: heights().fold(f32::MIN, f32::max),
        doodads: adt.doodads.len(),
        wmos: adt.wmos.len(),
        shadowed_chunks: chunks.iter().filter(|chunk| chunk.shadow.is_some()).count(),
        liquid_chunks: chunks.iter().filter(|chunk| !chunk.liquids.is_empty()).count(),
        alpha_bits: depth as u8,
        textures: adt.textures.clone(),
        models: distinct(adt.doodads.iter().chain(&adt.wmos).map(name)),
        not_drawn: adt.not_drawn.clone(),
    })
}

fn model(m2: &M2) -> Result<ModelFacts> {
    let model = convert::model::model(m2, |_| white())?;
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
        lights: desc.lights.len(),
        bounds: corners(model.bounds()),
        textures,
        not_drawn: m2.not_drawn(),
    })
}

fn building(root: &Root) -> BuildingFacts {
    let materials = root.count::<64>(b"MOMT");
    // A batch names its material in a byte.
    let textures = (0..materials.min(256)).filter_map(|index| root.texture(index).ok()?);
    BuildingFacts {
        groups: root.groups,
        materials,
        lights: root.lights.len(),
        doodads: root.count::<40>(b"MODD"),
        doodad_sets: root.doodad_sets().len(),
        portals: root.count::<20>(b"MOPT"),
        bounds: corners(root.bounds()),
        skybox: root.skybox().ok().flatten(),
        textures: distinct(textures),
    }
}

fn group(group: &GroupFile) -> GroupFacts {
    GroupFacts {
        flags: group.flags(),
        interior: group.is_interior(),
        vertices: group.vertex_count(),
        triangles: group.batches.iter().map(|batch| batch.indices.len() / 3).sum(),
        batches: group.batches.len(),
        batch_counts: group.batch_counts(),
        lights: group.lights().len(),
        doodads: group.doodads().len(),
        colors: group.has(b"MOCV"),
        liquid: group.has(b"MLIQ"),
        bounds: corners(group.bounds()),
    }
}
