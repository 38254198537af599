//! The methods of a scene for units that walk in it.

use std::time::Duration;

use benilla_math::movement::MoveFlags;
use benilla_math::portal::UNIT_REACH;
use benilla_math::walk::{Controls, Obstacles, Walker, WalkerShape};
use glam::{Affine3A, DVec3, Quat, Vec3};

use crate::bounds::Bounds;
use crate::error::Error;
use crate::geometry::ray::Ray;
use crate::instance::InstanceId;
use crate::placed_building::STEP_HEIGHT;
use crate::scene::Scene;
use crate::wader::Wader;
use crate::{HitRules, check, limits};

/// A query's box grows by this share of its coordinates, which covers their rounding to `f32`.
const ROUNDING: f32 = 2.0 * f32::EPSILON;

/// Walking.
impl Scene {
    /// Moves a walker through the scene for one frame.
    ///
    /// The terrain, solid faces of buildings and collision meshes stop it. So does the edge of what
    /// is loaded, and a walker whose ground has not come yet waits for it.
    ///
    /// ```
    /// use std::time::Duration;
    ///
    /// use benilla_math::walk::{Controls, Walker};
    /// use benilla_math::{grid::ChunkId, movement::MoveFlags};
    /// use benilla_scene::{Chunk, Scene};
    ///
    /// let mut scene = Scene::new();
    /// let id = ChunkId::new(512, 512).unwrap();
    /// scene.set_chunk(id, Chunk::flat(2.0))?;
    ///
    /// let mut walker = Walker::new(id.center().extend(2.0), 0.0);
    /// scene.walk(&mut walker, Controls::holding(MoveFlags::FORWARD), Duration::from_secs(1))?;
    /// assert!(walker.feet().abs_diff_eq(id.center().extend(2.0) + glam::DVec3::X * 7.0, 0.01));
    /// # Ok::<(), benilla_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the walker's position, angles, shape or speeds are not finite or are
    /// out of range.
    pub fn walk(
        &self,
        walker: &mut Walker,
        controls: Controls,
        elapsed: Duration,
    ) -> Result<(), Error> {
        check_walker(walker)?;
        let rules = if walker.water_walking { HitRules::WaterWalker } else { HitRules::Walker };
        let obstacles = SceneObstacles { scene: self, rules };

        // If the move leaves what is loaded, the walker tries again with no level motion.
        let mut in_place = *walker;
        if in_place.is_falling() {
            in_place.launch(DVec3::Z * in_place.velocity().z);
        }
        let only_turning = Controls { keys: controls.keys & MoveFlags::TURN, ..controls };
        for (mut moved, controls) in [(*walker, controls), (in_place, only_turning)] {
            moved.advance(&obstacles, controls, elapsed.as_secs_f64());
            if obstacles.is_loaded_at(moved.feet().as_vec3()) {
                *walker = moved;
                return Ok(());
            }
        }
        // Nothing is loaded here, so the walker waits. A step of no time ends its keys and its jump.
        walker.advance(&obstacles, Controls::default(), 0.0);
        Ok(())
    }

    /// Has an instance show a walker: places it upright, lights it, picks its gait, starts its
    /// jumps, and has it make ripples. It keeps its scale.
    ///
    /// Call it after each [`Self::walk`], with the scene's time set.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the instance is not in the scene, and otherwise as [`Self::walk`].
    pub fn follow_walker(&mut self, id: InstanceId, walker: &Walker) -> Result<(), Error> {
        check_walker(walker)?;
        if walker.has_jumped() {
            self.start_jump(id)?;
        }
        let feet = walker.feet().as_vec3();
        let light = self.unit_light(feet);
        let scale = Vec3::splat(self.instance(id)?.transform.z_axis.length());
        let rotation = Quat::from_rotation_z(walker.facing);
        self.edit_instance(id, |instance| {
            instance.transform = Affine3A::from_scale_rotation_translation(scale, rotation, feet);
            instance.light = light;
        })?;
        self.follow_mover(id, &walker.mover)?;
        let wader = Wader {
            height: walker.shape.height as f32,
            velocity: walker.velocity().truncate().as_vec2(),
            is_turning: walker.mover.turn_rate() != 0.0,
            is_player: self.wader(id).is_some_and(|wader| wader.is_player),
        };
        self.set_wader(id, wader)
    }
}

fn check_walker(walker: &Walker) -> Result<(), Error> {
    let require = |holds, why| check::require(holds, "walker", why);
    require(limits::is_position(walker.feet().as_vec3()), "its feet are not in the world")?;
    require((walker.facing + walker.pitch).is_finite(), "its facing or pitch is not finite")?;

    let WalkerShape { half_width, height, step_height, orbit_height } = walker.shape;
    let is_size = |yards: f64| (0.0..=limits::WALKER_SIZE).contains(&yards);
    let has_sizes = [half_width, height, step_height, orbit_height].into_iter().all(is_size);
    require(has_sizes, "a size of its shape is negative or out of bounds")?;
    require(half_width > 0.0 && height > 0.0, "its shape has no width or no height")?;

    let own = walker.mover.speeds;
    let speeds = [own.walk, own.run, own.run_back, own.swim, own.swim_back, own.turn];
    let present = [walker.mover.speed(), walker.velocity().length() as f32];
    let is_speed = |speed: &f32| (0.0..=limits::PLAYER_SPEED).contains(speed);
    require(speeds.iter().chain(&present).all(is_speed), "a speed is negative or out of bounds")
}

/// A scene, as a walker meets it.
struct SceneObstacles<'a> {
    scene: &'a Scene,
    rules: HitRules,
}

impl SceneObstacles<'_> {
    /// Whether the scene has anything above or below `feet`, be it only a hole or a building's pit.
    fn is_loaded_at(&self, feet: Vec3) -> bool {
        let Some(down) = Ray::down(feet + Vec3::Z * STEP_HEIGHT, UNIT_REACH) else { return false };
        if self.scene.ground_height(feet.truncate()).is_some() {
            return true;
        }
        let column = Bounds::of([feet - Vec3::Z * UNIT_REACH, feet + Vec3::Z * UNIT_REACH]);
        let mut has_building = false;
        self.scene.geometry().visit_buildings(column, |_, _| has_building = true);
        has_building || self.scene.raycast(&down, self.rules).is_some()
    }
}

impl Obstacles for SceneObstacles<'_> {
    fn visit_faces(&self, min: DVec3, max: DVec3, mut visit: impl FnMut([DVec3; 3])) {
        let origin = min.as_vec3();
        let margin = origin.abs().max_element() * ROUNDING;
        let area = Bounds { min: origin, max: max.as_vec3() }.grown(margin);
        self.scene.geometry().visit_obstacles(area, origin, self.rules, |offsets| {
            visit(offsets.map(|offset| origin.as_dvec3() + offset.as_dvec3()));
        });
    }

    /// In a room only that room's liquid counts, so a cellar under a lake stays dry.
    fn liquid_depth(&self, feet: DVec3) -> Option<f64> {
        let point = feet.as_vec3();
        let group = self.scene.group_below(point + Vec3::Z * STEP_HEIGHT, UNIT_REACH);
        let liquid = match group.filter(|place| !place.group().is_exterior()) {
            Some(room) if room.group().flooded.is_some() => return Some(f64::INFINITY),
            Some(room) => room.placed.liquid_in(room.group(), point),
            None => self.scene.liquid_at(point),
        };
        Some(f64::from(liquid?.surface) - feet.z)
    }
}
