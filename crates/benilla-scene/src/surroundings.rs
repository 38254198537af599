//! What a view's eye is in: a room, a liquid, and the daylight of that place.

use benilla_math::daylight::Record;
use benilla_math::water::Liquid as LiquidKind;
use glam::{Vec2, Vec3};

use crate::bounds::Bounds;
use crate::building::GroupFog;
use crate::model::Model;
use crate::placed_building::Floor;
use crate::scene::Scene;
use crate::sky::Conditions;
use crate::view::View;

/// What the eye of a view is in. An orthographic view has no eye, so it is in nothing.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings<'a> {
    /// The floor of the building that the eye is over.
    pub floor: Option<Floor<'a>>,
    /// The liquid that the lowest point of the near plane is in.
    pub submerged: Option<LiquidKind>,
    /// The daylight at the eye, before a look at the sun dims it.
    pub record: Record,
    eye: Vec3,
}

impl Scene {
    /// Finds what the eye of `view` is in. Whatever the view does not show is left out.
    pub fn surroundings(&self, view: &View) -> Surroundings<'_> {
        let eye = view.camera.eye.as_vec3();
        let has_eye = !view.camera.is_parallel();
        let floor = if has_eye && view.show.models { self.floor(eye) } else { None };
        let submerged = if has_eye && view.show.water {
            self.liquid_over(lowest_point_of_near_plane(view), floor)
        } else {
            None
        };
        let conditions = Conditions {
            eye: view.overrides.place.unwrap_or(eye),
            time: view.time,
            storm: view.weather.storm_weight(),
            liquid: submerged,
            ghost: view.ghost,
        };
        let record = view.overrides.record.unwrap_or_else(|| self.sky.daylight.record(&conditions));
        Surroundings { floor, submerged, record, eye }
    }

    /// The liquid that covers `point`. In a room only that room's liquid counts, so a cellar under
    /// a lake stays dry.
    fn liquid_over(&self, point: Vec3, floor: Option<Floor>) -> Option<LiquidKind> {
        match floor {
            Some(Floor { placed, group, .. }) if group.interior => {
                let pool = placed.liquid_in(group, point);
                group.flooded.or(pool.map(|pool| pool.kind))
            }
            _ => self.liquid_at(point).map(|liquid| liquid.kind),
        }
    }
}

/// The eye, lowered to the height of the near plane's lowest corner.
fn lowest_point_of_near_plane(view: &View) -> Vec3 {
    let camera = &view.camera;
    let [right, up, forward] = camera.axes();
    let corner_drop = camera.half_view(view.size).dot(Vec2::new(right.z, up.z).abs());
    camera.eye.as_vec3() + Vec3::Z * (camera.near() * (forward.z - corner_drop)).min(0.0)
}

impl<'a> Surroundings<'a> {
    /// The floor under the eye, if it is a room's.
    pub fn room(&self) -> Option<Floor<'a>> {
        self.floor.filter(|floor| floor.group.interior)
    }

    /// The fog of the room that the eye is in.
    pub fn room_fog(&self) -> Option<&'a GroupFog> {
        let room = self.room()?;
        let eye = room.placed.inverse.transform_point3(self.eye);
        room.group.fogs.iter().rfind(|fog| fog.center.distance(eye) <= fog.radius)
    }

    /// The skybox of the building that the eye is inside: over one of its floors, and under its top.
    pub fn skybox(&self) -> Option<&'a Model> {
        let placed = self.floor?.placed;
        let desc = placed.building.desc();
        let skybox = desc.skybox.as_ref()?;
        let is_inside = placed.bounds.touches(Bounds::of([self.eye]));
        let is_shown = desc.groups.iter().any(|group| group.shows_skybox);
        (is_inside && is_shown).then_some(skybox)
    }
}
