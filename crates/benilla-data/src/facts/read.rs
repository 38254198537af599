//! Finds the facts of a file of each format.

use std::{collections::BTreeSet, io::Read, path::Path};

use benilla_math::{
    terrain,
    wmo::{Gloss, Surface},
};
use benilla_scene::Bounds;

use super::{
    BuildingFacts, DoodadSetFacts, Facts, GroupFacts, ModelFacts, TextureFacts, TileFacts,
};
use crate::{
    DiskStorage, Error, Files, Name, Result, Source, Storage,
    convert::{
        self, building::parse_group, map::MapLayout, model::empty_model, texture::white,
        tile::TileContents,
    },
    formats::{
        FileFormat,
        adt::Adt,
        dbc::Dbc,
        m2::{M2File, TextureOrigin},
        mpq::Archive,
        texture::Image,
        wdl::Wdl,
        wmo::{WmoGroup, WmoRoot},
    },
};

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
    let file = DiskStorage.open(path).map_err(Error::io(path))?;
    let mut signature = file.take(FileFormat::SIGNATURE_BYTES as u64);
    signature.read_to_end(&mut start).map_err(Error::io(path))?;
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
