//! The flood through the portals of one placed building.

use benilla_math::portal::{MAX_DEPTH, MIN_VISIT_SIZE, ScreenRect};
use glam::{Mat3A, Vec3, Vec4Swizzles};

use crate::building::Group;
use crate::frustum::Frustum;
use crate::limits;
use crate::placed_building::PlacedBuilding;
use crate::view::View;
use crate::visibility::windows::Windows;

/// A part of the screen, with the volume that shows in it.
#[derive(Clone, Copy, Debug)]
pub(super) struct Aperture {
    pub rect: ScreenRect,
    /// The volume behind `rect`, from the eye to any depth.
    pub frustum: Frustum,
}

impl Aperture {
    pub fn new(view: &View, rect: ScreenRect) -> Self {
        Self { rect, frustum: view.camera.frustum_within(view.size, rect, 0.0, f32::INFINITY) }
    }
}

/// One arrival at a group.
#[derive(Clone, Copy, Debug)]
struct Visit {
    group: usize,
    came_from: Option<usize>,
    rect: ScreenRect,
    depth: u32,
}

/// Marks the groups of a building that can be seen.
///
/// A group is visited again by each route to it, since another route may see more. The number of
/// routes can be exponential, so the flood gives up after [`limits::FLOOD_STEPS`].
pub(super) struct Flood<'a> {
    placed: &'a PlacedBuilding,
    groups: &'a [Group],
    /// Whether each group has been reached.
    reached: &'a mut [bool],
    /// The eye, in model space.
    eye: Vec3,
    /// Takes an offset from the eye, in model space, to clip x, y and w.
    to_clip: Mat3A,
    /// The corners that the floods of this frame have looked at, in any building.
    steps: &'a mut usize,
}

impl<'a> Flood<'a> {
    pub fn new(
        placed: &'a PlacedBuilding,
        view: &View,
        reached: &'a mut [bool],
        steps: &'a mut usize,
    ) -> Self {
        let projection = view.camera.view_projection(view.size);
        let [x, y, z] = [0, 1, 2].map(|axis| projection.col(axis).xyw().into());
        Self {
            placed,
            groups: &placed.building.desc().groups,
            reached,
            eye: placed.to_model(view.camera.eye),
            to_clip: Mat3A::from_cols(x, y, z) * placed.transform.matrix3,
            steps,
        }
    }

    /// Whether the flood stopped short, so that groups which it has not marked may be in sight.
    pub fn has_given_up(&self) -> bool {
        *self.steps > limits::FLOOD_STEPS
    }

    /// Floods from a group that the eye is in, and adds the windows that it finds.
    pub fn start_inside(&mut self, group: usize, windows: &mut Windows) {
        let root = Visit { group, came_from: None, rect: ScreenRect::FULL, depth: 0 };
        self.visit(root, &mut |window| windows.add(window));
    }

    /// Floods from each exterior group whose box shows in an aperture.
    pub fn start_outside(&mut self, aperture: &Aperture) {
        for (index, group) in self.groups.iter().enumerate() {
            if group.is_exterior()
                && !group.ignores_portals
                && aperture.frustum.sees(self.placed.outer_group_bounds[index])
            {
                let root = Visit { group: index, came_from: None, rect: aperture.rect, depth: 0 };
                self.visit(root, &mut |_| {});
            }
        }
    }

    fn visit(&mut self, visit: Visit, found_window: &mut impl FnMut(ScreenRect)) {
        self.reached[visit.group] = true;
        if visit.depth == MAX_DEPTH {
            return;
        }
        for portal in &self.groups[visit.group].portals {
            *self.steps += portal.corners.len();
            if self.has_given_up() {
                return;
            }
            if Some(portal.beyond) == visit.came_from {
                continue;
            }
            let to_clip = |corner| self.to_clip * (corner - self.eye);
            let Some(rect) = portal.opening().screen_rect(self.eye, to_clip) else { continue };
            let rect = rect.intersection(visit.rect);
            if !rect.is_at_least(MIN_VISIT_SIZE) {
                continue;
            }
            let beyond = &self.groups[portal.beyond];
            if beyond.is_exterior() {
                found_window(rect);
            }
            if !beyond.ignores_portals {
                let came_from = Some(visit.group);
                let next = Visit { group: portal.beyond, came_from, rect, depth: visit.depth + 1 };
                self.visit(next, found_window);
            }
        }
    }
}
