//! Where the raindrops, splashes and snowflakes are.
//!
//! No particle is kept from frame to frame. Space is cut into cubes that sink with the mean
//! velocity, and a cube's particles are drawn from its place and the seed, so cubes out of view cost
//! nothing. Each particle has a velocity of its own. It strays from its place in the cube, and is
//! there just as it passes the height of the eye.

use benilla_math::color::to_byte;
use benilla_math::random::Rng;
use benilla_math::weather::{
    DROP_FOG, DROP_LENGTH, Fall, Kind, LANDING_SECONDS, Lean, SPLASH_FRAMES, flake_alpha,
    flake_pixels, splash_column,
};
use glam::{DVec3, IVec3, Quat, Vec2, Vec3A, Vec3Swizzles};

use crate::simulation::step::SimulationStep;
use crate::simulation::view_cone::ViewCone;
use crate::simulation::weather::landing::LandingHeights;
use crate::simulation::weather::particles::{Precipitation, Raindrop, Speck, Splash};
use crate::simulation::weather::volume::FallVolume;

/// The side of a cube, in yards.
const CUBE_SIDE: f32 = 8.0;
/// The radius of a sphere around a cube.
const CUBE_RADIUS: f32 = 0.87 * CUBE_SIDE;
/// Past this depth a landing is too small to see, and the coarse height of the ground will do.
const EXACT_LANDING_DEPTH: f32 = 30.0;
/// How far the coarse height may be from the exact one, in yards.
const COARSE_ERROR: f32 = 3.0;
/// The radius to which a snowflake is culled, in yards.
const FLAKE_RADIUS: f32 = 1.0;
/// The number of velocities that particles choose from.
const PATH_COUNT: usize = 256;

/// One of the ways in which a particle can move.
#[derive(Clone, Copy, Debug, Default)]
struct FallPath {
    velocity: Vec3A,
    /// The particle's offset from its place in the cube, for each yard that this is below the eye.
    stray: Vec3A,
    /// The vector from a drop's head to its trailing end.
    tail: Vec3A,
    /// The first frame of the row of its texture that a splash plays.
    first_splash_frame: u32,
}

/// The ways in which the particles of one weather move.
#[derive(Debug)]
struct FallPaths {
    fall: Fall,
    tail_tilt: Quat,
    paths: [FallPath; PATH_COUNT],
    mean_velocity: Vec3A,
    /// The length of the longest [`FallPath::stray`].
    greatest_stray: f32,
}

impl FallPaths {
    fn new(fall: Fall, tail_tilt: Quat) -> Self {
        let mut rng = Rng::new(0);
        let mut paths = [FallPath::default(); PATH_COUNT];
        for (path, index) in paths.iter_mut().zip(0..) {
            path.first_splash_frame = index % SPLASH_FRAMES * SPLASH_FRAMES;
            path.velocity = fall.velocity([rng.unit(), rng.unit(), rng.unit()]).into();
        }
        let total: Vec3A = paths.iter().map(|path| path.velocity).sum();
        let mean_velocity = total / PATH_COUNT as f32;
        for path in &mut paths {
            path.stray = (path.velocity - mean_velocity) / -mean_velocity.z;
            path.tail = tail_tilt * (path.velocity.normalize() * -DROP_LENGTH);
        }
        let greatest_stray = paths.iter().map(|path| path.stray.length()).fold(0.0, f32::max);
        Self { fall, tail_tilt, paths, mean_velocity, greatest_stray }
    }
}

/// What rain and snow keep from frame to frame.
#[derive(Debug, Default)]
pub(super) struct FallSimulation {
    /// The paths of the particles, while any fall.
    paths: Option<FallPaths>,
    /// Moves all cubes, so that they do not leap when their velocity changes in a moving picture.
    drift: DVec3,
    /// The player's velocity as the weather's box follows it. The particles around the eye left the
    /// top of the box a while ago, so it lags by about that long.
    box_velocity: Vec2,
}

impl FallSimulation {
    pub fn advance(&mut self, step: &SimulationStep, lean: Lean) {
        let Some(fall) = step.view.weather.fall(step.scene.sky.quality) else {
            self.paths = None;
            return;
        };
        let old_velocity = self.paths.as_ref().map(|paths| paths.mean_velocity);
        let tail_tilt = lean.tail_tilt();
        self.paths.take_if(|paths| paths.fall != fall || paths.tail_tilt != tail_tilt);
        let paths = self.paths.get_or_insert_with(|| FallPaths::new(fall, tail_tilt));

        if let (Some(elapsed), Some(old_velocity)) = (step.elapsed, old_velocity) {
            let seconds = step.scene.time().as_secs_f64();
            self.drift -= (paths.mean_velocity - old_velocity).as_dvec3() * seconds;
            let lag = fall.volume.z / 2.0 / -paths.mean_velocity.z;
            // The small term ends the approach in a finite time.
            let rate = self.box_velocity.distance(lean.velocity()) / lag + 0.01;
            self.box_velocity = self.box_velocity.move_towards(lean.velocity(), rate * elapsed);
        } else {
            self.drift = DVec3::ZERO;
            self.box_velocity = lean.velocity();
        }
    }

    /// Adds the drops, splashes and flakes that may show.
    pub fn scatter(
        &self,
        step: &SimulationStep,
        landing: &mut LandingHeights,
        particles: &mut Precipitation,
    ) {
        let Some(paths) = &self.paths else { return };
        let seconds = step.scene.time().as_secs_f64();
        let eye = step.view.camera.eye - self.drift - paths.mean_velocity.as_dvec3() * seconds;
        // The box tilts along its own velocity however slow that is, so that it never swings about.
        let lean = Lean::new(self.box_velocity, self.box_velocity.normalize_or(Vec2::X));
        let mut scatter = ParticleScatter {
            cone: step.cone,
            paths,
            landing,
            is_snow: step.view.weather.kind() == Kind::Snow,
            volume: FallVolume::new(&paths.fall, lean, paths.mean_velocity.into()),
            particles,
        };
        scatter.fill_cubes(eye / f64::from(CUBE_SIDE), step.view.seed);
    }
}

/// Finds the particles of one frame.
struct ParticleScatter<'a, 'landing> {
    cone: ViewCone,
    paths: &'a FallPaths,
    landing: &'a mut LandingHeights<'landing>,
    is_snow: bool,
    volume: FallVolume,
    particles: &'a mut Precipitation,
}

impl ParticleScatter<'_, '_> {
    /// `eye` is the eye's position among the sinking cubes, in cubes.
    fn fill_cubes(&mut self, eye: DVec3, seed: u64) {
        let eye_cube = eye.floor().as_ivec3();
        let eye_in_cube = (eye - eye.floor()).as_vec3a();
        let per_cube = self.volume.density * CUBE_SIDE.powi(3);
        let [first, last] = [self.volume.bounds.min, self.volume.bounds.max]
            .map(|offset| (Vec3A::from(offset) / CUBE_SIDE + eye_in_cube).floor().as_ivec3());
        for z in first.z..last.z + 1 {
            for y in first.y..last.y + 1 {
                for x in first.x..last.x + 1 {
                    let from_eye = IVec3::new(x, y, z);
                    let corner = (from_eye.as_vec3a() - eye_in_cube) * CUBE_SIDE;
                    if self.may_show(corner + CUBE_SIDE / 2.0) {
                        self.fill_cube(corner, per_cube, cube_rng(seed, eye_cube, from_eye));
                    }
                }
            }
        }
    }

    /// Whether a cube's particles may be in view, and have not all landed and gone.
    #[inline]
    fn may_show(&mut self, center: Vec3A) -> bool {
        let stray = self.paths.greatest_stray * (center.z.abs() + CUBE_SIDE / 2.0);
        let radius = CUBE_RADIUS + stray + DROP_LENGTH;
        let Some(depth) = self.cone.visible_depth(center, radius) else { return false };
        let has_faded = !self.is_snow && depth - radius > DROP_FOG[1];
        if has_faded || !self.volume.touches(center, CUBE_RADIUS) {
            return false;
        }
        let highest_landing = center.z + radius - self.paths.mean_velocity.z * LANDING_SECONDS;
        highest_landing >= self.landing.coarse(center.xy())
    }

    #[inline]
    fn fill_cube(&mut self, corner: Vec3A, mean_count: f32, mut rng: Rng) {
        let count = (mean_count + rng.unit()) as u32;
        for _ in 0..count {
            // One draw gives 16 bits to each coordinate, and the rest to the choice of a path.
            let bits = rng.bits();
            let [x, y, z, choice] = [0, 16, 32, 48].map(|shift| (bits >> shift) as u16);
            let place = corner + Vec3A::new(x.into(), y.into(), z.into()) * (CUBE_SIDE / 65_536.0);
            let Some(age) = self.volume.age_at(place) else { continue };
            let path = &self.paths.paths[usize::from(choice) % PATH_COUNT];
            let position = place - path.stray * place.z;
            if self.is_snow {
                self.add_flake(position, age, path);
            } else {
                self.add_drop(position, path);
            }
        }
    }

    #[inline]
    fn add_drop(&mut self, position: Vec3A, path: &FallPath) {
        // A splash is some way back along the path, so a drop under the picture may still show.
        let splash_reach = -path.velocity.z * LANDING_SECONDS;
        let Some(depth) = self.cone.visible_depth(position, splash_reach) else { return };
        let Some(age) = self.seconds_since_landing(position, depth, path) else { return };
        if age > 0.0 {
            let position = (position - path.velocity * age).into();
            let frame = path.first_splash_frame + splash_column(age);
            self.particles.splashes.push(Splash { position, frame });
        } else if self.cone.sees(position, DROP_LENGTH) {
            self.particles.drops.push(Raindrop { head: position, tail: path.tail });
        }
    }

    #[inline]
    fn add_flake(&mut self, position: Vec3A, age: f32, path: &FallPath) {
        let Some(depth) = self.cone.visible_depth(position, FLAKE_RADIUS) else { return };
        let Some(landed) = self.seconds_since_landing(position, depth, path) else { return };
        let pixels = flake_pixels(position.length_squared().sqrt());
        self.particles.flakes.push(Speck {
            position: (position - path.velocity * landed).into(),
            side: pixels * self.cone.pixel_size * depth,
            alpha: to_byte(flake_alpha(age, landed)),
        });
    }

    /// How long ago a particle landed, given where it would be had nothing stopped it. That is 0
    /// while it falls, and `None` once it no longer shows.
    #[inline]
    fn seconds_since_landing(
        &mut self,
        position: Vec3A,
        depth: f32,
        path: &FallPath,
    ) -> Option<f32> {
        let under_ground = self.landing.coarse(position.xy()) - position.z;
        let speed = -path.velocity.z;
        let may_be_landing = -COARSE_ERROR..COARSE_ERROR + speed * LANDING_SECONDS;
        if depth > EXACT_LANDING_DEPTH || !may_be_landing.contains(&under_ground) {
            return (under_ground < 0.0).then_some(0.0);
        }
        let landing_point = position - path.velocity * (under_ground / speed).max(0.0);
        let seconds = ((self.landing.exact(landing_point.xy()) - position.z) / speed).max(0.0);
        (seconds < LANDING_SECONDS).then_some(seconds)
    }
}

/// The random numbers of the cube that is `from_eye` cubes from the eye's.
#[inline]
fn cube_rng(seed: u64, eye_cube: IVec3, from_eye: IVec3) -> Rng {
    let place = |axis: usize| i64::from(eye_cube[axis]) + i64::from(from_eye[axis]);
    Rng::new(seed).at(place(0)).at(place(1)).at(place(2))
}
