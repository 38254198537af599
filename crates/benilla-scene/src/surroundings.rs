//! What a view's eye is in: a room, a liquid, and the daylight of that place.

use benilla_math::daylight::Record;
use benilla_math::water::Liquid as LiquidKind;
use glam::{Vec2, Vec3};

use crate::bounds::Bounds;
use crate::model::Model;
use crate::room_fog::RoomFog;
use crate::scene::Scene;
use crate::sky::Conditions;
use crate::view::View;
use crate::visibility::Visibility;
use crate::whereabouts::Whereabouts;

/// What the eye of a view is in. An orthographic view has no eye, so it is in nothing.
#[derive(Clone, Copy, Debug)]
pub struct Surroundings<'a> {
    /// The group of a building that the eye is in, which may be an exterior one.
    pub whereabouts: Option<Whereabouts<'a>>,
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
        let whereabouts = if has_eye && view.show.models { self.group_of_eye(eye) } else { None };
        let submerged = if has_eye && view.show.water {
            self.liquid_over(lowest_point_of_near_plane(view), whereabouts)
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
        Surroundings { whereabouts, submerged, record, eye }
    }

    /// The liquid that covers `point`. In a room only that room's liquid counts, so a cellar under
    /// a lake stays dry.
    fn liquid_over(&self, point: Vec3, eye: Option<Whereabouts>) -> Option<LiquidKind> {
        match eye {
            Some(eye) if !eye.group().is_exterior() => {
                let pool = eye.placed.liquid_in(eye.group(), point);
                eye.group().flooded.or(pool.map(|pool| pool.kind))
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
    /// The eye's group, unless that is exterior: a room, or an enclosed street.
    pub fn inside(&self) -> Option<Whereabouts<'a>> {
        self.whereabouts.filter(|eye| !eye.group().is_exterior())
    }

    /// The eye's group, if it is a room.
    pub fn room(&self) -> Option<Whereabouts<'a>> {
        self.whereabouts.filter(|eye| eye.group().interior)
    }

    /// The fog of the building that the eye is inside.
    pub fn room_fog(&self) -> Option<RoomFog> {
        let eye = self.inside()?;
        let group = eye.group();
        let in_model = eye.placed.to_model(self.eye.as_dvec3());
        RoomFog::blend(eye.id, &group.fogs, &group.blended_fogs, in_model)
    }

    /// The skybox of the building that the eye is inside, if a group in sight shows it.
    ///
    /// A building that is drawn whole has the eye inside when it is over a floor and under the top.
    pub fn skybox(&self, visibility: &Visibility) -> Option<&'a Model> {
        let Whereabouts { id, placed, .. } = self.whereabouts?;
        let skybox = placed.building.desc().skybox.as_ref()?;
        let is_inside = if placed.building.data().is_culled {
            self.inside().is_some()
        } else {
            placed.bounds.touches(Bounds::of([self.eye]))
        };
        let is_shown = visibility.leaves_any_group(id, placed, |group| group.shows_skybox);
        (is_inside && is_shown).then_some(skybox)
    }
}
