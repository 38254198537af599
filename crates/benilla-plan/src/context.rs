//! What holds for the whole of one frame: the projections, the eye's surroundings, and the light.

use std::ops::Range;

use benilla_frame::codes::FogKind;
use benilla_frame::layout::{CameraRecord, Environment};
use benilla_math::color::{Rgb8, sat3, to_byte};
use benilla_math::daylight::{Record, interior_fog, night_fraction};
use benilla_math::fog::Fog;
use benilla_math::glow::UNDERWATER_HAZE;
use benilla_math::grid::{CELL_SIZE, CELLS_PER_CHUNK, ChunkId, HALF_EXTENT};
use benilla_math::horizon;
use benilla_math::light::Sun;
use benilla_math::order::{Rung, WaterSide};
use benilla_scene::low_level::{
    Frustum, PlacedInstance, ShownLights, Snapshot, Sphere, Visibility,
};
use benilla_scene::{Bounds, BuildingId, Glow, LiquidKind, Scene, View};
use glam::{Affine3A, IVec2, Mat4, Vec2, Vec3, Vec3A};

/// No part of the sky that is at least this far from the eye is cut by its near plane, in yards.
const SKY_CLEARANCE: f32 = 0.01;
/// What terrain and buildings add to their mip level under anisotropic filtering.
const ANISOTROPIC_MIP_BIAS: f32 = 0.25;
/// A parallel projection pulls decals forward as perspective does at this depth.
const PARALLEL_BIAS_DEPTH: f32 = 30.0;

/// What every painter knows of the frame.
#[derive(Debug)]
pub(crate) struct FrameContext<'a> {
    pub scene: &'a Scene,
    pub view: &'a View,
    /// The eye's surroundings, and all that the simulation has moved.
    pub snapshot: &'a Snapshot<'a>,
    /// The eye, rounded. Positions that programs read are relative to it.
    pub origin: Vec3,
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    /// The frustum of the detailed world, which ends at the far clip.
    pub frustum: Frustum,
    /// What the portals of buildings leave in sight.
    pub visibility: &'a Visibility,
    /// The depths of the horizon, if it shows.
    pub horizon: Option<Range<f32>>,
    /// The part of the depth buffer's range that each space draws into. The world's is such that
    /// the buffer holds near over depth, whatever the far clip.
    pub depth_ranges: [[f32; 2]; 3],
    /// The (column, row) of the cell corner that terrain counts from.
    grid: IVec2,
    /// The liquid that the eye is in.
    pub submerged: Option<LiquidKind>,
    /// Whether a sky or a skybox lies behind the world.
    pub has_sky: bool,
    /// The daylight of the world.
    pub record: &'a Record,
}

impl<'a> FrameContext<'a> {
    pub fn new(snapshot: &'a Snapshot<'a>) -> Self {
        let Snapshot { scene, view, visibility, .. } = snapshot;
        let camera = &view.camera;
        let [right, up, forward] = camera.axes();
        let submerged = snapshot.surroundings.submerged;
        let horizon = horizon::depths(camera.far_clip);
        let horizon = horizon.start.max(camera.near())..horizon.end;
        let has_horizon = !camera.is_parallel() && view.show.horizon && !horizon.is_empty();
        let has_sky = snapshot.sky.is_some_and(|sky| visibility.sees_outside() || sky.is_replaced);
        let at_far_clip = camera.near() / camera.far_clip;
        let cell = ((HALF_EXTENT - camera.eye.truncate()) / CELL_SIZE).round().as_ivec2();
        Self {
            scene,
            view,
            snapshot,
            origin: camera.eye.as_vec3(),
            right,
            up,
            forward,
            frustum: camera.frustum(view.size, camera.near(), camera.far_clip),
            visibility,
            horizon: has_horizon.then_some(horizon),
            depth_ranges: [[at_far_clip, 1.0], [at_far_clip * 0.25, at_far_clip * 0.5], [0.0, 0.0]],
            grid: IVec2::new(cell.y, cell.x),
            submerged,
            has_sky: has_sky && submerged.is_none(),
            record: &snapshot.record,
        }
    }

    /// Whether a box of the outside world may show: it is in the frustum, and in a window if the
    /// eye is inside a building.
    #[inline]
    pub fn sees_outdoors(&self, bounds: Bounds) -> bool {
        self.frustum.sees(bounds) && self.visibility.sees_outdoors(bounds)
    }

    /// The point lights that chunks and instances choose from.
    #[inline]
    pub fn lights(&self) -> ShownLights<'a> {
        self.visibility.lights(self.scene)
    }

    /// The building whose rooms have a fog of their own: the one that the eye is in or has just left.
    #[inline]
    pub fn fogged_building(&self) -> Option<BuildingId> {
        self.snapshot.room_fog.map(|fog| fog.value.building)
    }

    /// The fog of something that is in a room of the building `indoors`, or else in no room.
    #[inline]
    pub fn fog_kind(&self, indoors: Option<BuildingId>) -> FogKind {
        if indoors.is_some() && indoors == self.fogged_building() {
            FogKind::Interior
        } else {
            FogKind::Scene
        }
    }

    /// How far a world position is along the view axis.
    #[inline]
    pub fn depth(&self, position: Vec3) -> f32 {
        (position - self.origin).dot(self.forward)
    }

    /// Turns a transform to the world into one to positions relative to the origin.
    #[inline]
    pub fn relative(&self, transform: Affine3A) -> Affine3A {
        Affine3A { translation: transform.translation - Vec3A::from(self.origin), ..transform }
    }

    /// The depth of the corner of a box that is nearest along the view axis.
    #[inline]
    pub fn nearest_depth(&self, bounds: Bounds) -> f32 {
        self.depth(bounds.center()) - bounds.half_size().dot(self.forward.abs())
    }

    /// A chunk's north-west corner in cells, (east, south) of [`Self::grid_point`].
    pub fn corner(&self, chunk: ChunkId) -> IVec2 {
        IVec2::new(chunk.column() as i32, chunk.row() as i32) * CELLS_PER_CHUNK as i32 - self.grid
    }

    /// The (column, row) on the map of the cell that is `cells` (east, south) of [`Self::grid_point`].
    pub fn cell_on_map(&self, cells: IVec2) -> IVec2 {
        self.grid + cells
    }

    /// The (x, y) of the cell corner that terrain counts from.
    pub fn grid_point(&self) -> Vec2 {
        let point = HALF_EXTENT - IVec2::new(self.grid.y, self.grid.x).as_dvec2() * CELL_SIZE;
        (point - self.origin.truncate().as_dvec2()).as_vec2()
    }

    /// The rung of the translucents of an instance, and of all that is attached to it.
    pub fn rung_of(&self, root: &PlacedInstance) -> Rung {
        self.rung(root.instance.position(), root.sphere)
    }

    /// The rung of a translucent whose origin is at `position`, and which fits in `sphere`.
    pub fn rung(&self, position: Vec3, sphere: Sphere) -> Rung {
        let surface = self.scene.liquid_at(position).map(|liquid| liquid.surface);
        let surface = surface.filter(|_| self.view.show.water);
        let side = WaterSide::of(sphere.center.z, sphere.radius, surface);
        Rung::of_translucent(side, self.submerged.is_some())
    }

    /// The scene's time, in milliseconds.
    pub fn time_ms(&self) -> u64 {
        self.scene.time().as_millis() as u64
    }

    fn has_fog(&self) -> bool {
        self.view.show.fog && !self.view.camera.is_parallel()
    }

    /// The scene's fog. Turned off, it keeps its colour, which is also the horizon's.
    pub fn fog(&self) -> Fog {
        let own = self.record.fog(self.view.camera.far_clip);
        let fog = self.view.overrides.fog.unwrap_or(own);
        if self.has_fog() { fog } else { Fog { color: fog.color, ..Fog::NONE } }
    }

    /// The scene's fog, moved towards that of the room that the eye is in or has just left.
    pub fn room_fog(&self) -> Fog {
        let applies = self.has_fog() && self.submerged.is_none();
        let Some(room) = self.snapshot.room_fog.filter(|_| applies) else { return self.fog() };
        let record = Record {
            fog_color: Rgb8::from_vec3(room.value.color),
            fog_end: room.value.end,
            fog_start_fraction: room.value.start_fraction,
            ..*self.record
        };
        interior_fog(self.fog(), record.fog(self.view.camera.far_clip), room.weight)
    }

    /// The RGBA behind everything that is drawn.
    fn backdrop(&self) -> [u8; 4] {
        let fog = Rgb8::from_vec3(self.fog().color).with_alpha(u8::MAX);
        match self.submerged {
            Some(_) => fog,
            None if self.has_sky => Rgb8::BLACK.with_alpha(u8::MAX),
            None if self.visibility.sees_outside() => self.view.background.unwrap_or(fog),
            None => {
                let room_fog = Rgb8::from_vec3(self.room_fog().color).with_alpha(u8::MAX);
                self.view.background.unwrap_or(room_fog)
            }
        }
    }

    /// The full-screen pass, unless it would change nothing.
    pub fn glow(&self) -> Option<Glow> {
        let view = self.view;
        let haze = view.haze.max(self.submerged.map_or(0, |_| to_byte(UNDERWATER_HAZE)));
        let own = Glow { weight: to_byte(self.record.glow_weight()), haze, death: view.ghost };
        let glow = view.overrides.glow.unwrap_or(own);
        let glow = if view.show.glow { glow } else { Glow { weight: 0, haze: 0, ..glow } };
        (glow != Glow { weight: 0, haze: 0, death: false }).then_some(glow)
    }

    /// The sun as a light, whose specular colour is clamped.
    pub fn sun(&self) -> Sun {
        let sun = self.view.overrides.sun.unwrap_or_else(|| self.record.sun(self.view.time));
        Sun { specular: sat3(sun.specular), ..sun }
    }

    /// The record of light, fog and water colours that every program reads.
    pub fn environment(&self) -> Environment {
        let river = self.record.river_ramp();
        let ocean = self.record.ocean_ramp();
        Environment {
            sun: self.sun().into(),
            fogs: [self.fog(), self.room_fog(), Fog::NONE].map(Into::into),
            river: [river.shallow, river.deep],
            ocean: [ocean.shallow, ocean.deep],
            highlight: self.view.highlight.to_vec3(),
            night_glow: night_fraction(self.view.time),
        }
    }

    /// The record of projections and settings that every program reads.
    pub fn camera(&self) -> CameraRecord {
        let View { camera, size, .. } = self.view;
        let rounding = Mat4::from_translation((self.origin.as_dvec3() - camera.eye).as_vec3());
        let project = |depths: Range<f32>| camera.projection(*size, depths.start, depths.end);
        let near = camera.near();
        let far = camera.far_clip;
        // The corners of a near plane are farther from the eye than its centre, the more so the
        // wider the view.
        let sky_near = SKY_CLEARANCE / camera.half_view(*size).extend(1.0).length();
        CameraRecord {
            projections: [
                project(near..far) * rounding,
                self.horizon.clone().map_or(Mat4::ZERO, project) * rounding,
                if camera.is_parallel() { Mat4::ZERO } else { project(sky_near..f32::INFINITY) },
            ],
            origin: self.origin,
            bias_scale: if camera.is_parallel() {
                PARALLEL_BIAS_DEPTH / far
            } else {
                near / (1.0 - near / far)
            },
            forward: self.forward,
            parallel: camera.is_parallel().into(),
            right: self.right,
            mip_bias: if self.view.anisotropy > 1 { ANISOTROPIC_MIP_BIAS } else { 0.0 },
            up: self.up,
            tiling: self.view.tiling,
            grid: self.grid_point(),
            least_lit: if self.view.show.shadow { 0.0 } else { 1.0 },
            backdrop: self.backdrop(),
        }
    }
}
