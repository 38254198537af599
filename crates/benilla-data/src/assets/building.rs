//! A WMO, put together from its root and its groups.

use std::{collections::BTreeMap, ops::Range, sync::Arc};

use benilla_frame::{Building, BuildingDesc};

use super::Assets;
use crate::{
    Error, Name, Result, Source, Warning,
    formats::wmo::{Doodad, GroupFile, Light, Root, SharedCells},
};

/// A building, with what stands in it. Everything is in model space.
#[derive(Debug)]
pub(crate) struct Wmo {
    pub building: Building,
    pub lights: Vec<Light>,
    /// Those that a group lists, by their place in the root.
    furniture: BTreeMap<usize, Furniture>,
    sets: Vec<Range<usize>>,
}

#[derive(Debug)]
pub(crate) struct Furniture {
    pub doodad: Doodad,
    /// The lights of its room, or `None` out of doors.
    pub room: Option<Arc<[Light]>>,
}

impl Wmo {
    /// A group that is missing or damaged is reported, and the rest make the building.
    pub fn load(assets: &Assets, name: &Name, source: &Source) -> Result<Self> {
        let root = Root::parse(source)?;
        let (mut groups, mut furniture) = (Vec::new(), BTreeMap::new());
        let mut shared = SharedCells::default();
        for number in 0..root.groups {
            let name = name.with_ending(&format!("_{number:03}.wmo"));
            if let Ok(false) = assets.files().contains(&name) {
                assets.warn(Warning::MissingGroup(name));
                continue;
            }
            groups.extend(assets.read(&name, |source| {
                let file = GroupFile::parse(source)?;
                furnish(&root, &file, source.origin(), &mut furniture)?;
                file.into_group(&root, &mut shared, |name| assets.texture(name))
            }));
        }
        let skybox = root.skybox()?.map(super::model_file).and_then(|name| {
            let skybox = assets.find_model(&name);
            if skybox.is_none() {
                assets.warn(Warning::MissingSkybox(name));
            }
            skybox
        });
        let building = Building::new(BuildingDesc { groups, skybox });
        let building = building.map_err(Error::refused(source.origin()))?;
        Ok(Self { building, sets: root.doodad_sets(), lights: root.lights, furniture })
    }

    /// The doodads of set 0 and of `set`.
    pub fn furniture(&self, set: usize) -> impl Iterator<Item = &Furniture> {
        let shown = move |index: &usize| {
            [0, set].iter().any(|&set| self.sets.get(set).is_some_and(|set| set.contains(index)))
        };
        self.furniture.iter().filter(move |(index, _)| shown(index)).map(|(_, piece)| piece)
    }
}

/// Adds a group's doodads. One that several groups list belongs to the first.
fn furnish(
    root: &Root,
    group: &GroupFile,
    origin: &str,
    furniture: &mut BTreeMap<usize, Furniture>,
) -> Result<()> {
    let interior = benilla_math::wmo::is_interior(group.flags());
    root.pairs.spend(origin, group.lights().len().saturating_mul(group.doodads().len().max(1)))?;
    let lights = group.lights().filter_map(|index| root.lights.get(index).copied());
    let room: Option<Arc<[Light]>> = interior.then(|| lights.collect());
    // Tools that drop doodads leave the groups' references behind.
    let count = root.count::<40>(b"MODD");
    for index in group.doodads().filter(|&index| index < count) {
        let doodad = root.doodad(index)?;
        furniture.entry(index).or_insert(Furniture { doodad, room: room.clone() });
    }
    Ok(())
}
