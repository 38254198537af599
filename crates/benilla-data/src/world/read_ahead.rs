//! Reads what a tile needs a little at a time, for a world that has no thread to load it on.
//!
//! The steps only fill the caches. The tile is then loaded in the usual way, from those caches.

use std::{
    cell::RefCell,
    collections::{BTreeSet, VecDeque},
};

use benilla_math::grid::TileId;
use benilla_scene::{LiquidKind, Texture};

use super::map_reader::MapReader;
use crate::{
    Assets, Name, Result, Source,
    assets::{group_file, liquid_frame_files},
    convert::{placement::PlacementKind, tile::TileContents},
    formats::{adt::Adt, wmo::WmoRoot},
};

/// A piece of work that reads one file, or one model with its textures.
#[derive(Clone, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Step {
    Tile(TileId),
    Layer(Name),
    Clutter(u32),
    Texture(Name),
    Model(Name),
    /// Reads a WMO's root, for a placement with this doodad set.
    Root(Name, usize),
    Group(Name),
    /// Makes a building of the files that have been read, for a placement with this doodad set.
    Building(Name, usize),
}

/// The steps that are left for one tile.
#[derive(Debug)]
pub(super) struct ReadAhead {
    steps: VecDeque<Step>,
    /// Every step so far, so that a model with a thousand placements is one step.
    known: BTreeSet<Step>,
}

impl ReadAhead {
    pub fn new(tile: TileId) -> Self {
        Self { steps: [Step::Tile(tile)].into(), known: BTreeSet::new() }
    }

    /// Takes the next step, and returns false if none was left.
    pub fn step(&mut self, map: &MapReader) -> bool {
        let Some(step) = self.steps.pop_front() else { return false };
        // What a step leads to comes next, so that only one building's files are held at a time.
        for next in step.run(map).into_iter().rev() {
            if self.known.insert(next.clone()) {
                self.steps.push_front(next);
            }
        }
        true
    }
}

impl Step {
    /// Returns the steps that this one leads to. A file that cannot be used leads to none, and is
    /// reported when the tile is loaded.
    fn run(self, map: &MapReader) -> Vec<Self> {
        let assets = &map.assets;
        match self {
            Self::Tile(id) => {
                let steps = assets.read_ahead(&map.entry.tile_file(id), |adt| tile_steps(map, adt));
                return steps.and_then(Result::ok).unwrap_or_default();
            }
            Self::Layer(name) => _ = assets.layer(&name),
            Self::Clutter(effect_id) => _ = assets.clutter_set(effect_id),
            Self::Texture(name) => _ = assets.find_texture(name),
            Self::Model(name) => _ = assets.model(name),
            Self::Root(name, set) => {
                let mut steps = Vec::new();
                if !assets.has_tried_wmo(&name) {
                    let found = assets.read_ahead(&name, |root| root_steps(&name, root));
                    steps = found.and_then(Result::ok).unwrap_or_default();
                }
                steps.push(Self::Building(name, set));
                return steps;
            }
            Self::Group(name) => _ = assets.read_ahead(&name, |_| ()),
            Self::Building(name, set) => return building_steps(assets, &name, set),
        }
        Vec::new()
    }
}

fn tile_steps(map: &MapReader, source: &Source) -> Result<Vec<Step>> {
    let adt = Adt::parse(source)?;
    let asked = RefCell::new(Vec::new());
    let note_layer = |name: &Name| {
        asked.borrow_mut().push(Step::Layer(name.clone()));
        Texture::solid([0; 4])
    };
    let note_clutter = |effect_id| {
        asked.borrow_mut().push(Step::Clutter(effect_id));
        None
    };
    let depth = adt.alpha_depth(Some(map.wdt.alpha_depth))?;
    let contents = TileContents::new(&adt, depth, note_layer, note_clutter)?;

    let mut steps = asked.into_inner();
    for placement in contents.placements {
        steps.push(match placement.kind {
            PlacementKind::Doodad => Step::Model(placement.name),
            PlacementKind::Wmo => Step::Root(placement.name, placement.doodad_set),
        });
    }
    let liquids = contents.chunks.iter().flat_map(|chunk| &chunk.liquids);
    steps.extend(liquid_steps(liquids.map(|liquid| liquid.kind)));
    Ok(steps)
}

fn root_steps(name: &Name, source: &Source) -> Result<Vec<Step>> {
    let root = WmoRoot::parse(source)?;
    let mut steps = Vec::new();
    for material in root.batch_materials() {
        steps.extend(root.texture_name(&material).ok().flatten().map(Step::Texture));
    }
    steps.extend((0..root.group_count()).map(|number| Step::Group(group_file(name, number))));
    Ok(steps)
}

fn building_steps(assets: &Assets, name: &Name, set: usize) -> Vec<Step> {
    let Some(wmo) = assets.find_wmo(name) else { return Vec::new() };
    let mut steps = Vec::new();
    for piece in assets.furniture(&wmo, set) {
        steps.push(Step::Model(piece.doodad.name.clone()));
    }
    let pools = wmo.building.desc().groups.iter().filter_map(|group| group.pool.as_ref());
    steps.extend(liquid_steps(pools.map(|pool| pool.liquid.kind)));
    steps
}

fn liquid_steps(kinds: impl Iterator<Item = LiquidKind>) -> impl Iterator<Item = Step> {
    let kinds: BTreeSet<_> = kinds.collect();
    kinds.into_iter().flat_map(liquid_frame_files).map(Step::Texture)
}
