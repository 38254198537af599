//! Finds the raindrops, splashes and snowflakes of one frame.
//!
//! No particle is kept from frame to frame. Space is cut into cubes that sink with the mean
//! velocity, and a cube's particles are drawn from its place and the seed, so cubes out of view cost
//! nothing. Each particle has a velocity of its own. It strays from its place in the cube, and is
//! there just as it passes the height of the eye.

use std::sync::LazyLock;

use benilla_math::color::to_byte;
use benilla_math::random::Rng;
use benilla_math::weather::{
    DROP_FOG, DROP_LENGTH, LANDING_SECONDS, SPLASH_FRAMES, flake_alpha, flake_pixels, splash_column,
};
use glam::{DVec3, IVec3, Vec3, Vec3A, Vec3Swizzles, Vec4};

use crate::simulation::lanes::{LANES, Survivor, Survivors, Vec3x4};
use crate::simulation::view_cone::{ViewCone, WideCone};
use crate::simulation::weather::landing::LandingHeights;
use crate::simulation::weather::particles::{Precipitation, Raindrop, Speck, Splash};
use crate::simulation::weather::paths::{FallPath, FallPaths, PATH_BLOCKS, PATH_COUNT};
use crate::simulation::weather::volume::FallVolume;

/// The side of a cube, in yards.
const CUBE_SIDE: f32 = 8.0;
/// The radius of a sphere around a cube.
const CUBE_RADIUS: f32 = 0.87 * CUBE_SIDE;
/// Past this depth a landing is too small to see, and the coarse height of the ground will do.
const FINE_LANDING_DEPTH: f32 = 30.0;
/// How far the coarse height may be from the fine one, in yards.
const COARSE_ERROR: f32 = 3.0;
/// The radius to which a snowflake is culled, in yards.
const FLAKE_RADIUS: f32 = 1.0;
const PLACE_BLOCKS: usize = 256;

/// Random places in a cube. Each cube takes a stretch of them, and shifts it around within itself.
static PLACES: LazyLock<[Vec3x4; PLACE_BLOCKS]> = LazyLock::new(|| {
    let mut rng = Rng::new(1);
    std::array::from_fn(|_| Vec3x4::new(std::array::from_fn(|_| random_place(&mut rng))))
});

/// What finds the particles, and where it puts them.
pub(super) struct CubeScatter<'a, 'landing> {
    pub cone: ViewCone,
    pub wide_cone: &'a WideCone,
    pub paths: &'a FallPaths,
    pub landing: &'a mut LandingHeights<'landing>,
    pub is_snow: bool,
    pub volume: &'a FallVolume,
    pub particles: &'a mut Precipitation,
}

impl CubeScatter<'_, '_> {
    /// `eye` is the eye's position among the sinking cubes, in yards.
    pub fn fill_cubes(&mut self, eye: DVec3, seed: u64, survivors: &mut Survivors) {
        let eye = eye / f64::from(CUBE_SIDE);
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
                        let rng = cube_rng(seed, eye_cube, from_eye);
                        self.fill_cube(corner.into(), per_cube, rng, survivors);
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

    fn fill_cube(
        &mut self,
        corner: Vec3,
        mean_count: f32,
        mut rng: Rng,
        survivors: &mut Survivors,
    ) {
        let count = (mean_count + rng.unit()) as usize;
        let shift = random_place(&mut rng);
        let first_place = usize::from(rng.bits() as u16);
        let first_stray = usize::from(rng.bits() as u16);
        let radius = self.culling_radius(corner + CUBE_SIDE / 2.0);
        let places = &*PLACES;
        let Self { wide_cone, paths, volume, .. } = *self;
        let particles = survivors.gather(count, move |block| {
            let unshifted = &places[(first_place + block) % PLACE_BLOCKS];
            let place = Vec3x4 {
                x: wrap(unshifted.x + shift.x) + corner.x,
                y: wrap(unshifted.y + shift.y) + corner.y,
                z: wrap(unshifted.z + shift.z) + corner.z,
            };
            let (ages, in_volume) = volume.ages_at(&place);
            let stray = &paths.strays[(first_stray + block) % PATH_BLOCKS];
            let positions = place.add_scaled(stray, -place.z);
            (positions, ages, in_volume & wide_cone.sees(&positions, radius))
        });
        let path = |particle: &Survivor| (first_stray * LANES + particle.number) % PATH_COUNT;
        if self.is_snow {
            particles.for_each(|flake| self.add_flake(flake.position, flake.seconds, path(&flake)));
        } else {
            particles.for_each(|drop| self.add_drop(drop.position, path(&drop)));
        }
    }

    /// The radius to which the particles of a cube are culled.
    #[inline]
    fn culling_radius(&self, center: Vec3) -> f32 {
        if self.is_snow {
            FLAKE_RADIUS
        } else if center.dot(self.cone.forward) < FINE_LANDING_DEPTH + 2.0 * CUBE_RADIUS {
            // A splash is some way back along the path, so a drop under the picture may still show.
            DROP_LENGTH - self.paths.mean_velocity.z * LANDING_SECONDS
        } else {
            DROP_LENGTH
        }
    }

    /// Adds a drop that is at `head` unless it has landed.
    #[inline]
    fn add_drop(&mut self, head: Vec3A, path: usize) {
        let FallPath { velocity, tail } = self.paths.paths[path];
        let Some(age) = self.seconds_since_landing(head, velocity) else { return };
        if age > 0.0 {
            let row = path as u32 % SPLASH_FRAMES;
            let frame = row * SPLASH_FRAMES + splash_column(age);
            self.particles
                .splashes
                .push(Splash { position: (head - velocity * age).into(), frame });
        } else if self.cone.sees(head, DROP_LENGTH) {
            self.particles.drops.push(Raindrop { head, tail });
        }
    }

    /// Adds a flake that is at `position` unless it has landed.
    #[inline]
    fn add_flake(&mut self, position: Vec3A, age: f32, path: usize) {
        let velocity = self.paths.paths[path].velocity;
        let Some(landed) = self.seconds_since_landing(position, velocity) else { return };
        let pixels = flake_pixels(position.length_squared().sqrt());
        self.particles.flakes.push(Speck {
            position: (position - velocity * landed).into(),
            side: pixels * self.cone.pixel_size * position.dot(self.cone.forward.into()),
            alpha: to_byte(flake_alpha(age, landed)),
        });
    }

    /// How long ago a particle landed, given where it would be had nothing stopped it. That is 0
    /// while it falls, and `None` once it no longer shows.
    #[inline(always)]
    fn seconds_since_landing(&mut self, position: Vec3A, velocity: Vec3A) -> Option<f32> {
        let under_ground = self.landing.coarse(position.xy()) - position.z;
        let speed = -velocity.z;
        let may_be_landing = -COARSE_ERROR..COARSE_ERROR + speed * LANDING_SECONDS;
        if !may_be_landing.contains(&under_ground)
            || position.dot(self.cone.forward.into()) > FINE_LANDING_DEPTH
        {
            return (under_ground < 0.0).then_some(0.0);
        }
        let landing_point = position - velocity * (under_ground / speed).max(0.0);
        let seconds = ((self.landing.fine(landing_point.xy()) - position.z) / speed).max(0.0);
        (seconds < LANDING_SECONDS).then_some(seconds)
    }
}

#[inline]
fn random_place(rng: &mut Rng) -> Vec3 {
    Vec3::new(rng.unit(), rng.unit(), rng.unit()) * CUBE_SIDE
}

/// Brings coordinates that are less than a side past a cube's end back into it.
#[inline]
fn wrap(coordinates: Vec4) -> Vec4 {
    let side = Vec4::splat(CUBE_SIDE);
    coordinates - Vec4::select(coordinates.cmpge(side), side, Vec4::ZERO)
}

/// The random numbers of the cube that is `from_eye` cubes from the eye's.
#[inline]
fn cube_rng(seed: u64, eye_cube: IVec3, from_eye: IVec3) -> Rng {
    let place = |axis: usize| i64::from(eye_cube[axis]) + i64::from(from_eye[axis]);
    Rng::new(seed).at(place(0)).at(place(1)).at(place(2))
}
