//! The visibility stage: what the portals of buildings leave of a scene, for one view.
//!
//! It finds the eye's group, floods the portals, and gives every painter the same answer. The
//! answer depends on the scene and the view alone, and never on an earlier frame.

mod flood;
mod groups;
mod windows;

use benilla_frame::{Size, unique};
use benilla_math::portal::{ScreenRect, UNIT_REACH};
use glam::Vec3;

use crate::bounds::Bounds;
use crate::building::Group;
use crate::camera::Camera;
use crate::instance::{InBuilding, Instance, InstanceLight};
use crate::lights::ShownLights;
use crate::placed_building::{BuildingId, PlacedBuilding, STEP_HEIGHT};
use crate::scene::Scene;
use crate::sphere::Sphere;
use crate::view::{Show, View};
use crate::visibility::groups::ReachedGroups;
use crate::whereabouts::Whereabouts;

/// What the portals leave of a scene, for one view. A [`Snapshot`](crate::low_level::Snapshot) has
/// that of its frame.
///
/// Its answers come before the frustum's: what it leaves may still be off the screen.
///
/// ```
/// use benilla_scene::low_level::Simulation;
/// use benilla_scene::{Scene, View};
///
/// let (scene, view) = (Scene::new(), View::default());
/// let mut simulation = Simulation::default();
/// assert!(simulation.advance(&scene, &view)?.visibility.sees_outside());
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Debug, Default)]
pub struct Visibility {
    /// What the groups were last flooded for.
    inputs: Option<FloodInputs>,
    revision: u64,
    groups: ReachedGroups,
    /// Whether any building of the scene has a portal, or a group that is not exterior.
    has_rooms: bool,
    shows_weather: bool,
    /// The slots of the lights of hidden doodads, in order.
    hidden_lights: Vec<u32>,
    /// Working memory for the next `hidden_lights`.
    next_hidden_lights: Vec<u32>,
    /// The revisions of the flood and of the instances, and the lights' placement, that
    /// `hidden_lights` was found for.
    hidden_lights_inputs: [u64; 3],
    /// A new number whenever `hidden_lights` changes.
    hidden_revision: u64,
    light_placement: u64,
    light_revision: u64,
}

#[derive(Debug, PartialEq)]
struct FloodInputs {
    camera: Camera,
    size: Size,
    show: Show,
    buildings_revision: u64,
    terrain_revision: u64,
}

/// Where an instance stands, as far as portals and fog care.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct InstancePlace {
    /// How the eye can see the instance.
    pub sight: Sight,
    /// The building in one of whose rooms the instance stands, and whose fog it takes.
    pub indoors: Option<BuildingId>,
}

/// How the eye can see a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Sight {
    /// Not at all: portals hide its group, or the whole outside world.
    Hidden,
    /// As a part of the outside world, which an eye in a building sees only through windows.
    Outdoors,
    /// As a part of a group that the portals leave.
    InGroup,
}

impl Visibility {
    /// Brings the answer up to date. `inside` is the eye's group, unless that is exterior.
    pub(crate) fn update(&mut self, scene: &Scene, view: &View, inside: Option<Whereabouts>) {
        let inputs = Some(FloodInputs {
            camera: view.camera,
            size: view.size,
            show: view.show,
            buildings_revision: scene.geometry().buildings_revision(),
            terrain_revision: scene.tables().terrain.revision,
        });
        if self.inputs != inputs {
            self.inputs = inputs;
            self.revision = unique();
            self.groups.flood(scene, view, inside);
            self.has_rooms = scene.buildings().any(|(_, building, _)| building.data().has_rooms);
            let is_open = |group: &Group| !group.interior || group.shows_weather;
            self.shows_weather = match inside.filter(|_| self.groups.is_shut_in()) {
                Some(eye) => self.leaves_any_group(eye.id, eye.placed, is_open),
                None => true,
            };
        }
        self.find_hidden_lights(scene);
    }

    fn find_hidden_lights(&mut self, scene: &Scene) {
        let tables = scene.tables();
        let inputs = [self.revision, tables.instances.revision, tables.lights.placement];
        if self.hidden_lights_inputs == inputs {
            return;
        }
        self.hidden_lights_inputs = inputs;
        let mut hidden = std::mem::take(&mut self.next_hidden_lights);
        hidden.clear();
        if self.has_rooms {
            scene.visit_model_lights(|root, lights| {
                if let Some(listing) = &root.in_building
                    && let Ok(placed) = tables.buildings.get(listing.building)
                    && self.groups.culls(placed)
                    && self.place_of_doodad(listing, placed).sight == Sight::Hidden
                {
                    hidden.extend(lights.iter().flatten().map(|light| light.index() as u32));
                }
            });
        }
        hidden.sort_unstable();
        if hidden != self.hidden_lights {
            self.hidden_revision = unique();
        }
        if hidden != self.hidden_lights || self.light_placement != tables.lights.placement {
            self.light_placement = tables.lights.placement;
            self.light_revision = unique();
        }
        self.next_hidden_lights = std::mem::replace(&mut self.hidden_lights, hidden);
    }

    /// A number that changes whenever the groups or the windows may have, for what caches a cull.
    pub fn revision(&self) -> u64 {
        self.revision
    }

    /// Whether any of the outside world shows, and with it the sky.
    pub fn sees_outside(&self) -> bool {
        !self.groups.apertures().is_empty()
    }

    /// The parts of the screen in which the outside world shows: all of it, or the windows of the
    /// building that the eye is in.
    pub fn windows(&self) -> impl Iterator<Item = ScreenRect> {
        self.groups.apertures().iter().map(|aperture| aperture.rect)
    }

    /// Whether the portals leave a box of the outside world, such as a chunk's.
    #[inline]
    pub fn sees_outdoors(&self, bounds: Bounds) -> bool {
        self.groups.sees_outdoors(bounds)
    }

    /// Whether rain and snow are drawn.
    pub fn shows_weather(&self) -> bool {
        self.shows_weather
    }

    /// Whether the portals leave group `index` of a placed building.
    #[inline]
    pub fn sees_group(&self, id: BuildingId, placed: &PlacedBuilding, index: usize) -> bool {
        if self.groups.culls(placed) {
            self.groups.of_building(id).get(index) == Some(&true)
        } else {
            self.sees_outdoors(placed.outer_group_bounds[index])
        }
    }

    /// Whether the portals leave the pool of group `index`: they leave the group, or one next to it.
    ///
    /// The game draws a pool from when its group is first seen, for ever. A frame here has no
    /// memory, and the neighbours keep a pool whole where it runs through a doorway.
    pub fn sees_pool(&self, id: BuildingId, placed: &PlacedBuilding, index: usize) -> bool {
        let portals = &placed.building.desc().groups[index].portals;
        self.sees_group(id, placed, index)
            || portals.iter().any(|portal| self.sees_group(id, placed, portal.beyond))
    }

    /// Whether the portals leave a group of a building that passes `test`.
    pub(crate) fn leaves_any_group(
        &self,
        id: BuildingId,
        placed: &PlacedBuilding,
        test: impl Fn(&Group) -> bool,
    ) -> bool {
        let mut groups = placed.building.desc().groups.iter().enumerate();
        groups.any(|(index, group)| test(group) && self.sees_group(id, placed, index))
    }

    /// How many groups of a building the portals leave, before any frustum: the rooms that the
    /// flood reaches, and every exterior group.
    pub fn groups_left(&self, id: BuildingId, placed: &PlacedBuilding) -> usize {
        let groups = placed.building.desc().groups.iter().enumerate();
        let is_left = |index, group: &Group| {
            !self.groups.culls(placed) || group.is_exterior() || self.sees_group(id, placed, index)
        };
        groups.filter(|&(index, group)| is_left(index, group)).count()
    }

    /// The scene's point lights, less those of the doodads that portals hide.
    #[inline]
    pub fn lights<'a>(&'a self, scene: &'a Scene) -> ShownLights<'a> {
        ShownLights {
            table: scene.tables().lights,
            hidden: &self.hidden_lights,
            hidden_revision: self.hidden_revision,
            revision: self.light_revision,
        }
    }

    /// Where an instance stands. For an attachment, pass the top of its chain.
    ///
    /// A building's doodad is in the groups that it names. A doodad of the map, which fades and has
    /// the sun's light, is outdoors. Anything else is a unit, and is in the group below its feet.
    #[inline]
    pub fn place_of(&self, scene: &Scene, root: &Instance) -> InstancePlace {
        if !self.has_rooms {
            return self.outdoors(None);
        }
        if let Some(listing) = &root.in_building
            && let Ok(placed) = scene.tables().buildings.get(listing.building)
        {
            return self.place_of_doodad(listing, placed);
        }
        if root.fades && matches!(root.light, InstanceLight::Outdoors(_)) {
            return self.outdoors(None);
        }
        match scene.group_below(root.position() + Vec3::Z * STEP_HEIGHT, UNIT_REACH) {
            Some(feet) if !feet.group().is_exterior() => {
                let indoors = feet.group().interior.then_some(feet.id);
                self.place_in_groups(feet.id, feet.placed, &[feet.group_index], indoors)
            }
            _ => self.outdoors(None),
        }
    }

    fn place_of_doodad(&self, listing: &InBuilding, placed: &PlacedBuilding) -> InstancePlace {
        let groups = &placed.building.desc().groups;
        let is_indoors = listing.groups.iter().all(|&index| groups[index].interior);
        let indoors = is_indoors.then_some(listing.building);
        self.place_in_groups(listing.building, placed, &listing.groups, indoors)
    }

    fn place_in_groups(
        &self,
        id: BuildingId,
        placed: &PlacedBuilding,
        groups: &[usize],
        indoors: Option<BuildingId>,
    ) -> InstancePlace {
        if !self.groups.culls(placed) {
            return self.outdoors(indoors);
        }
        let is_seen = groups.iter().any(|&index| self.sees_group(id, placed, index));
        InstancePlace { sight: if is_seen { Sight::InGroup } else { Sight::Hidden }, indoors }
    }

    #[inline]
    fn outdoors(&self, indoors: Option<BuildingId>) -> InstancePlace {
        let sight = if self.sees_outside() { Sight::Outdoors } else { Sight::Hidden };
        InstancePlace { sight, indoors }
    }

    /// Whether the portals leave a sphere that belongs to something at `place`: the instance
    /// itself, or what it emits.
    #[inline]
    pub fn sees_sphere(&self, place: InstancePlace, sphere: Sphere) -> bool {
        match place.sight {
            Sight::Hidden => false,
            Sight::Outdoors => self.groups.sees_sphere_outdoors(sphere),
            Sight::InGroup => true,
        }
    }
}
