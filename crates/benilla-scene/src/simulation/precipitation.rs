//! Where the raindrops, splashes and snowflakes are.
//!
//! No particle is kept from frame to frame. Space is cut into cubes that sink with the mean
//! velocity, and a cube's particles are drawn from its place and the seed, so cubes out of view cost
//! nothing. Each particle has a velocity of its own. It strays from its place in the cube, and is
//! there just as it passes the height of the eye.

use benilla_math::color::to_byte;
use benilla_math::random::Rng;
use benilla_math::weather::{DROP_LENGTH, Fall, Kind, LANDING_SECONDS, flake_alpha, flake_pixels};
use glam::{DVec3, IVec3, Vec3, Vec3A, Vec3Swizzles};

use crate::simulation::landing::{LandingCache, LandingHeights};
use crate::simulation::step::SimulationStep;
use crate::simulation::view_cone::ViewCone;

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

/// The particles of the weather that may show in one frame. Positions are offsets from the eye.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Precipitation {
    /// The raindrops that are still falling.
    pub drops: Vec<Raindrop>,
    /// The raindrops that have just landed.
    pub splashes: Vec<Splash>,
    /// The snowflakes, falling or just landed.
    pub flakes: Vec<Snowflake>,
}

/// A falling raindrop.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Raindrop {
    /// The drop's leading end, as an offset from the eye.
    pub head: Vec3A,
    /// The vector from the drop's head to its trailing end.
    pub tail: Vec3A,
}

/// A raindrop that has just landed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Splash {
    /// Where the drop landed, as an offset from the eye.
    pub position: Vec3,
    /// The seconds since it landed, which are fewer than [`LANDING_SECONDS`].
    pub age: f32,
}

/// A snowflake that is falling, or fading where it landed.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Snowflake {
    /// The flake's centre, as an offset from the eye.
    pub position: Vec3,
    /// The flake's width, in yards.
    pub side: f32,
    /// The flake's opacity.
    pub alpha: u8,
}

/// One of the ways in which a particle can move.
#[derive(Clone, Copy, Debug, Default)]
struct FallPath {
    velocity: Vec3A,
    /// The particle's offset from its place in the cube, for each yard that this is below the eye.
    stray: Vec3A,
    /// The vector from a drop's head to its trailing end.
    tail: Vec3A,
}

/// The ways in which the particles of one weather move.
#[derive(Debug)]
struct FallPaths {
    fall: Fall,
    paths: [FallPath; PATH_COUNT],
    mean_velocity: Vec3A,
    /// The length of the longest [`FallPath::stray`].
    greatest_stray: f32,
}

impl FallPaths {
    fn new(fall: Fall) -> Self {
        let mut rng = Rng::new(0);
        let mut paths = [FallPath::default(); PATH_COUNT];
        for path in &mut paths {
            path.velocity = fall.velocity([rng.unit(), rng.unit(), rng.unit()]).into();
        }
        let total: Vec3A = paths.iter().map(|path| path.velocity).sum();
        let mean_velocity = total / PATH_COUNT as f32;
        for path in &mut paths {
            path.stray = (path.velocity - mean_velocity) / -mean_velocity.z;
            path.tail = path.velocity.normalize() * -DROP_LENGTH;
        }
        let greatest_stray = paths.iter().map(|path| path.stray.length()).fold(0.0, f32::max);
        Self { fall, paths, mean_velocity, greatest_stray }
    }
}

/// What rain and snow keep from frame to frame.
#[derive(Debug, Default)]
pub(super) struct PrecipitationSimulation {
    /// The paths of the last weather that had particles.
    paths: Option<Box<FallPaths>>,
    /// Moves all cubes, so that they do not leap when their velocity changes in a moving picture.
    drift: DVec3,
    landing: LandingCache,
    particles: Precipitation,
}

impl PrecipitationSimulation {
    pub fn advance(&mut self, step: &SimulationStep) -> &Precipitation {
        self.particles.drops.clear();
        self.particles.splashes.clear();
        self.particles.flakes.clear();
        let fall = step.view.weather.fall(step.scene.sky.quality);
        let is_shown = step.surroundings.submerged.is_none() && step.visibility.shows_weather();
        let Some(fall) = fall.filter(|_| is_shown) else {
            return &self.particles;
        };

        let old_velocity = self.paths.as_ref().map_or(Vec3A::ZERO, |paths| paths.mean_velocity);
        let paths = self.paths.get_or_insert_with(|| Box::new(FallPaths::new(fall)));
        if paths.fall != fall {
            **paths = FallPaths::new(fall);
        }
        let seconds = step.scene.time().as_secs_f64();
        let leap = (paths.mean_velocity - old_velocity).as_dvec3() * seconds;
        self.drift = if step.elapsed.is_some() { self.drift - leap } else { DVec3::ZERO };
        let eye = step.view.camera.eye - self.drift - paths.mean_velocity.as_dvec3() * seconds;

        let mut scatter = ParticleScatter {
            cone: step.cone,
            paths,
            landing: LandingHeights::new(step, &mut self.landing),
            is_snow: step.view.weather.kind() == Kind::Snow,
            half_volume: Vec3A::from(fall.volume) / 2.0,
            particles: &mut self.particles,
        };
        scatter.fill_cubes(eye / f64::from(CUBE_SIDE), step.view.seed);
        &self.particles
    }
}

/// Finds the particles of one frame.
struct ParticleScatter<'a> {
    cone: ViewCone,
    paths: &'a FallPaths,
    landing: LandingHeights<'a>,
    is_snow: bool,
    /// Half the size of the box around the eye in which particles show.
    half_volume: Vec3A,
    particles: &'a mut Precipitation,
}

impl ParticleScatter<'_> {
    /// `eye` is the eye's position among the sinking cubes, in cubes.
    fn fill_cubes(&mut self, eye: DVec3, seed: u64) {
        let eye_cube = eye.floor().as_ivec3();
        let eye_in_cube = (eye - eye.floor()).as_vec3a();
        let FallPaths { fall, mean_velocity, .. } = self.paths;
        let per_cubic_yard = fall.per_second / (fall.volume.x * fall.volume.y * -mean_velocity.z);
        let per_cube = per_cubic_yard * CUBE_SIDE.powi(3);
        let reach = (self.half_volume / CUBE_SIDE).ceil().as_ivec3();
        for z in -reach.z..=reach.z {
            for y in -reach.y..=reach.y {
                for x in -reach.x..=reach.x {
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
        if !self.cone.sees(center, radius) {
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
            if !place.abs().cmple(self.half_volume).all() {
                continue;
            }
            let path = &self.paths.paths[usize::from(choice) % PATH_COUNT];
            let position = place - path.stray * place.z;
            if self.is_snow {
                self.add_flake(position, path);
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
            self.particles.splashes.push(Splash { position, age });
        } else if self.cone.sees(position, DROP_LENGTH) {
            self.particles.drops.push(Raindrop { head: position, tail: path.tail });
        }
    }

    #[inline]
    fn add_flake(&mut self, position: Vec3A, path: &FallPath) {
        let Some(depth) = self.cone.visible_depth(position, FLAKE_RADIUS) else { return };
        let Some(landed) = self.seconds_since_landing(position, depth, path) else { return };
        let age = (position.z - self.half_volume.z) / path.velocity.z;
        let pixels = flake_pixels(position.length_squared().sqrt());
        self.particles.flakes.push(Snowflake {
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
