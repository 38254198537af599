//! Loads everything that a game folder names, to find what does not work.

mod findings;
mod work;

use benilla_scene::low_level::Scene;
use rayon::prelude::*;

use crate::{AnimationTable, ground_effects::GroundEffectTables, light::LightTables};
use crate::{Assets, Error, Files, Name, NamePattern, Report, Result, Subject, Unit, World};
pub use findings::{Cause, Findings, Outcome};
pub use work::CheckCounts;
use work::{MapWork, Work};

/// The tiles that are in memory at once.
const TILES_AT_ONCE: usize = 16;
/// The other things that are loaded before what they use is dropped again.
const THINGS_AT_ONCE: usize = 64;

/// A check of a game folder: every map, building, model, texture, unit and table that it names.
///
/// They are loaded as for drawing, on every core and a few at a time, so the memory that it takes
/// does not grow with the folder.
///
/// ```
/// use benilla_data::{Files, FolderCheck, Outcome};
///
/// let files = Files::default().with("Wolf.m2", *b"MD20");
/// let findings = FolderCheck::new(&files, None)?.run(|_| ());
/// assert_eq!(findings.count(Outcome::Refused), 1);
/// # Ok::<(), benilla_data::Error>(())
/// ```
#[derive(Debug)]
pub struct FolderCheck {
    assets: Assets,
    work: Work,
    findings: Findings,
}

impl FolderCheck {
    /// Finds what there is to check. With a pattern that is only the files whose names match, the
    /// units whose models do, and whatever those use.
    ///
    /// # Errors
    ///
    /// Those of [`list_files`](crate::list_files). Any other trouble is one of the findings.
    pub fn new(files: &Files, pattern: Option<&NamePattern>) -> Result<Self> {
        let assets = Assets::new(files);
        let mut findings = Findings::default();
        findings.add(Report { warnings: files.warnings().to_vec(), errors: Vec::new() });
        let work = Work::find(&assets, pattern)?;
        Ok(Self { assets, work, findings })
    }

    /// How much there is to check.
    pub fn counts(&self) -> CheckCounts {
        self.work.counts()
    }

    /// Loads it all. `advance` is told how many more of [`CheckCounts::total`] are done.
    pub fn run(self, advance: impl Fn(usize) + Sync) -> Findings {
        let Self { assets, work, mut findings } = self;
        if !work.tables.is_empty() {
            read_tables(&assets);
            advance(work.tables.len());
        }
        for map in &work.maps {
            load_map(assets.files(), map, &mut findings, &advance);
        }
        load_each(&assets, &work.stray_tiles, load_stray_tile, &advance);
        load_each(&assets, &work.buildings, load_building, &advance);
        load_each(&assets, &work.models, Assets::check_model, &advance);
        load_each(&assets, &work.textures, |assets, name| drop(assets.texture(name)), &advance);
        load_each(&assets, &work.displays, load_display, &advance);
        findings.add(assets.report());
        findings
    }
}

/// `Map.dbc` is not among these, since listing the maps has read it.
fn read_tables(assets: &Assets) {
    let files = assets.files();
    assets.or_report(AnimationTable::open(files));
    assets.or_report(GroundEffectTables::open(files));
    assets.or_report(LightTables::open(files));
    assets.unit_tables().read_all().for_each(|error| assets.report_error(error));
}

fn load_map(files: &Files, map: &MapWork, findings: &mut Findings, advance: impl Fn(usize)) {
    let mut scene = Scene::new();
    match World::open_entry(files, map.entry.clone(), &mut scene) {
        Ok(mut world) => {
            findings.add(world.assets().report());
            for tiles in map.tiles.chunks(TILES_AT_ONCE) {
                findings.add(world.load(&mut scene, tiles.iter().copied()));
                advance(tiles.len());
            }
        }
        Err(error) => {
            findings.add(Report { errors: vec![error], warnings: Vec::new() });
            advance(map.tiles.len());
        }
    }
    advance(1);
}

fn load_each<T: Sync>(
    assets: &Assets,
    things: &[T],
    load: impl Fn(&Assets, &T) + Sync,
    advance: impl Fn(usize) + Sync,
) {
    for some in things.chunks(THINGS_AT_ONCE) {
        some.par_iter().for_each(|thing| {
            load(assets, thing);
            advance(1);
        });
        assets.trim();
    }
}

fn load_stray_tile(assets: &Assets, name: &Name) {
    let loaded = Subject::from_files(&mut Scene::new(), name, assets.files());
    if let Some(Subject { report, .. }) = assets.or_report(loaded) {
        assets.add_report(report);
    }
}

/// Loads a building with the doodads of all its sets.
fn load_building(assets: &Assets, name: &Name) {
    let Some(wmo) = assets.find_wmo(name) else {
        assets.stand_in(name);
        return;
    };
    for piece in wmo.furniture_of_all_sets() {
        if let Some(piece) = assets.or_report(piece.map_err(Error::clone)) {
            assets.model(&piece.doodad.name);
        }
    }
}

fn load_display(assets: &Assets, &display: &u32) {
    assets.or_report(Unit::from_display(&mut Scene::new(), assets, display));
}
