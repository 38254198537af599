//! One tile, model or building by itself.

use std::path::Path;

use benilla_math::grid::TileId;
use benilla_scene::low_level::Scene;
use benilla_scene::{Bounds, BuildingId, Instance, InstanceId, LightId};
use glam::Affine3A;

use crate::{
    Assets, Error, Files, MapEntry, Name, Report, Result, Source,
    formats::{
        Format,
        adt::{Adt, AlphaDepth},
        span::Span,
        wdt::Wdt,
    },
    limits,
    object::{self, Added, Part},
    world::load::{Frames, Loaded},
};

/// What a lone ADT, M2 or WMO has put into a scene.
///
/// A tile lies where its content says, and a model or a building at the origin. Nothing in it
/// fades with distance, so that a camera can frame the whole.
#[derive(Clone, Debug, Default)]
pub struct Subject {
    /// The box to frame. It is empty for a model with no geometry.
    pub bounds: Bounds,
    /// Where an ADT lies.
    pub tile: Option<TileId>,
    /// An M2's one instance, or the doodads of a tile or a building.
    pub instances: Vec<InstanceId>,
    /// A WMO's one building, or those of a tile.
    pub buildings: Vec<BuildingId>,
    /// The lights of those buildings.
    pub lights: Vec<LightId>,
    /// What was missing or damaged among the files that it names.
    pub report: Report,
}

impl Subject {
    /// Loads a file on disk. What it names is looked for beside it, then in `files`, and
    /// then in the folders above it.
    pub fn from_disk(scene: &mut Scene, path: impl AsRef<Path>, files: &Files) -> Result<Self> {
        let path = path.as_ref();
        let name = path.file_name().unwrap_or_default().as_encoded_bytes().into();
        Self::load(scene, &name, &Source::from_disk(path)?, &files.beside(path))
    }

    /// Loads a file by its name in the game.
    pub fn from_files(scene: &mut Scene, name: impl Into<Name>, files: &Files) -> Result<Self> {
        let name = name.into().model_file();
        Self::load(scene, &name, &files.require(&name)?, files)
    }

    /// Takes it out of the scene again.
    pub fn remove(self, scene: &mut Scene) {
        let added = (self.instances.into_iter().map(Added::Doodad))
            .chain(self.buildings.into_iter().map(Added::Building))
            .chain(self.lights.into_iter().map(Added::Light));
        added.for_each(|added| added.remove(scene));
        self.tile.and_then(|tile| scene.remove_tile(tile));
    }

    fn load(scene: &mut Scene, name: &Name, source: &Source, files: &Files) -> Result<Self> {
        let (assets, origin) = (Assets::new(files), source.origin());
        let (mut parts, mut ground) = (Vec::new(), None);
        match Format::of(name, source)? {
            Format::Adt => {
                let adt = Adt::parse(source)?;
                let (id, depth) = (adt.place()?, alpha_depth(&assets, name));
                let Loaded { tile, objects, frames } =
                    Loaded::new(&assets, origin, adt, id, depth)?;
                parts.extend(objects.iter().flat_map(|object| object.parts.iter().cloned()));
                ground = Some((id, tile.bounds()));
                scene.insert_tile(tile);
                frames.install(scene);
            }
            Format::M2 => {
                let model = assets.model_from(name, source)?;
                parts.push(Part::Doodad(Instance::new(model, Affine3A::IDENTITY)));
            }
            Format::Wmo => {
                let wmo = assets.wmo_from(name, source)?;
                parts = object::wmo_parts(&assets, &wmo, Affine3A::IDENTITY, 0);
                let count: usize = parts.iter().map(Part::count).sum();
                Error::limit(origin, "objects", count as u64, limits::OBJECTS)?;
                Frames::load(&assets, &[], parts.iter()).install(scene);
            }
            other => {
                return Err(Span::new(source).unsupported(other, "an ADT, an M2 or a WMO root"));
            }
        }
        for part in &mut parts {
            if let Part::Doodad(doodad) = part {
                doodad.fades = false;
            }
        }
        let mut subject = Self::of_parts(scene, &assets, origin, &parts);
        if let Some((id, mut bounds)) = ground {
            // A building can reach far past the tile, so only its height counts.
            let standing = parts.iter().map(Part::bounds).filter(|part| part.touches(bounds));
            bounds.max.z = standing.map(|part| part.max.z).fold(bounds.max.z, f32::max);
            (subject.tile, subject.bounds) = (Some(id), bounds);
        }
        Ok(Self { report: assets.report(), ..subject })
    }

    pub(crate) fn of_parts(
        scene: &mut Scene,
        assets: &Assets,
        origin: &str,
        parts: &[Part],
    ) -> Self {
        let mut subject = Self::default();
        for part in parts {
            match assets.keep(part.add(scene).map_err(Error::refused(origin))) {
                Some(Added::Building(id)) => subject.buildings.push(id),
                Some(Added::Light(id)) => subject.lights.push(id),
                Some(Added::Doodad(id)) => subject.instances.push(id),
                None => continue,
            }
            subject.bounds = subject.bounds.union(part.bounds());
        }
        subject
    }
}

/// What the WDT of the tile `<map>_<column>_<row>.adt` says, if it can be found.
fn alpha_depth(assets: &Assets, tile: &Name) -> Option<AlphaDepth> {
    let stem = tile.base().with_ending("");
    let map = stem.bytes().rsplitn(3, |&byte| byte == b'_').nth(2)?;
    Some(assets.read(&MapEntry::unlisted(map.into()).file(".wdt"), Wdt::parse)?.alpha)
}
