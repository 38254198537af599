//! Which groups of which buildings the portals leave, and where the outside world shows.

use std::ops::Range;

use benilla_math::portal::{MIN_WINDOW_SIZE, ScreenRect};

use crate::bounds::Bounds;
use crate::frustum::Frustum;
use crate::placed_building::{BuildingId, PlacedBuilding};
use crate::scene::Scene;
use crate::sphere::Sphere;
use crate::view::View;
use crate::visibility::flood::{Aperture, Flood};
use crate::visibility::windows::Windows;
use crate::whereabouts::Whereabouts;

/// The result of the flood through every building in view.
#[derive(Debug, Default)]
pub(super) struct ReachedGroups {
    /// Whether portals hide anything in this view.
    is_culling: bool,
    /// Whether the eye is shut in by a building, and sees the outside only through `apertures`.
    is_shut_in: bool,
    windows: Windows,
    /// The parts of the screen in which the outside world shows.
    apertures: Vec<Aperture>,
    /// The flooded buildings, in the order of their slots.
    buildings: Vec<FloodedBuilding>,
    /// For each group of each flooded building, whether it was reached.
    reached: Vec<bool>,
    /// The work that the floods have done.
    steps: usize,
}

#[derive(Debug)]
struct FloodedBuilding {
    slot: usize,
    /// The building's part of [`ReachedGroups::reached`].
    groups: Range<usize>,
}

impl ReachedGroups {
    /// Floods the scene's buildings. `inside` is the eye's group, unless that is exterior.
    pub fn flood(&mut self, scene: &Scene, view: &View, inside: Option<Whereabouts>) {
        self.is_culling = view.show.portals && view.show.models && !view.camera.is_parallel();
        self.apertures.clear();
        self.buildings.clear();
        self.reached.clear();
        self.steps = 0;
        let inside = inside.filter(|eye| self.is_culling && eye.placed.building.data().is_culled);
        self.is_shut_in = inside.is_some();
        match inside {
            Some(eye) => self.flood_from_inside(view, eye),
            None => self.apertures.push(Aperture::new(view, ScreenRect::FULL)),
        }
        if !self.is_culling {
            return;
        }
        let in_view = view.camera.frustum(view.size, 0.0, view.camera.far_clip);
        for (id, placed) in scene.tables().buildings.iter() {
            if placed.building.data().is_culled
                && inside.is_none_or(|eye| eye.id != id)
                && in_view.sees(placed.outer_bounds)
                && self.sees_outdoors(placed.outer_bounds)
            {
                self.flood_from_outside(view, id, placed);
            }
        }
        self.buildings.sort_unstable_by_key(|building| building.slot);
    }

    /// Makes room for a building's groups, none of them reached.
    fn add_building(&mut self, id: BuildingId, placed: &PlacedBuilding) -> Range<usize> {
        let groups = self.reached.len()..self.reached.len() + placed.groups.len();
        self.reached.resize(groups.end, false);
        self.buildings.push(FloodedBuilding { slot: id.index(), groups: groups.clone() });
        groups
    }

    fn flood_from_inside(&mut self, view: &View, eye: Whereabouts) {
        let groups = self.add_building(eye.id, eye.placed);
        let reached = &mut self.reached[groups];
        let mut flood = Flood::new(eye.placed, view, reached, &mut self.steps);
        self.windows.clear();
        flood.start_inside(eye.group_index, &mut self.windows);
        if let Some(second_root) = eye.second_root {
            flood.start_inside(second_root, &mut self.windows);
        }
        for &window in self.windows.rects() {
            let aperture = Aperture::new(view, window);
            flood.start_outside(&aperture);
            if window.is_at_least(MIN_WINDOW_SIZE) {
                self.apertures.push(aperture);
            }
        }

        let whole_screen = Aperture::new(view, ScreenRect::FULL);
        if flood.has_given_up() {
            reached.fill(true);
            self.apertures.clear();
            self.apertures.push(whole_screen);
        }
        mark_groups_that_ignore_portals(eye.placed, &whole_screen.frustum, reached);
    }

    fn flood_from_outside(&mut self, view: &View, id: BuildingId, placed: &PlacedBuilding) {
        let groups = self.add_building(id, placed);
        let reached = &mut self.reached[groups];
        let mut flood = Flood::new(placed, view, reached, &mut self.steps);
        for aperture in &self.apertures {
            flood.start_outside(aperture);
        }
        // With no outer walls, as in a dungeon, nothing of the building would show at all.
        if flood.has_given_up() || !placed.building.data().has_shell {
            reached.fill(true);
        }
        for aperture in &self.apertures {
            mark_groups_that_ignore_portals(placed, &aperture.frustum, reached);
        }
    }

    /// Whether portals decide which groups of this building show. If not, all of it is outdoors.
    #[inline]
    pub fn culls(&self, placed: &PlacedBuilding) -> bool {
        self.is_culling && placed.building.data().is_culled
    }

    /// Whether each group of a building that [is culled](Self::culls) was reached. The list is
    /// empty if the building is out of sight.
    #[inline]
    pub fn of_building(&self, id: BuildingId) -> &[bool] {
        match self.buildings.binary_search_by_key(&id.index(), |building| building.slot) {
            Ok(found) => &self.reached[self.buildings[found].groups.clone()],
            Err(_) => &[],
        }
    }

    pub fn is_shut_in(&self) -> bool {
        self.is_shut_in
    }

    pub fn apertures(&self) -> &[Aperture] {
        &self.apertures
    }

    #[inline]
    pub fn sees_outdoors(&self, bounds: Bounds) -> bool {
        !self.is_shut_in || self.apertures.iter().any(|window| window.frustum.sees(bounds))
    }

    #[inline]
    pub fn sees_sphere_outdoors(&self, sphere: Sphere) -> bool {
        let sees = |window: &Aperture| window.frustum.sees_sphere(sphere.center, sphere.radius);
        !self.is_shut_in || self.apertures.iter().any(sees)
    }
}

fn mark_groups_that_ignore_portals(
    placed: &PlacedBuilding,
    frustum: &Frustum,
    reached: &mut [bool],
) {
    for (index, group) in placed.building.desc().groups.iter().enumerate() {
        reached[index] |= group.ignores_portals && frustum.sees(placed.outer_group_bounds[index]);
    }
}
