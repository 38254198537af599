//! Rain and snow.
//!
//! No particle is kept. Space is cut into cubes that sink with the mean velocity, and a cube's
//! particles follow from its place, so that cubes out of view cost nothing. Each particle strays
//! from its cube at a velocity of its own, meeting it as it passes the height of the eye.

use benilla_frame::layout::SpriteVertex;
use benilla_math::color::{Rgb8, to_byte};
use benilla_math::fog::Fog;
use benilla_math::model::BlendMode;
use benilla_math::order::Rung;
use benilla_math::random::Rng;
use benilla_math::weather::{
    DROP_FOG, DROP_LENGTH, DROP_WIDTH, Fall, Kind, LANDING_SECONDS, SPLASH_FRAMES, flake_alpha,
    flake_pixels,
};
use benilla_scene::low_level::Scene;
use benilla_scene::sky::SkyTexture;
use glam::{DVec3, Vec2, Vec3, Vec3A, Vec3Swizzles, vec2};

use crate::sky::builder::SkyInputs;
use crate::sky::landing::Landing;
use crate::sky::mesh::{SkyCamera, SkyMaterial, SkyMesh, WHOLE};

const CUBE: f32 = 8.0;
const SPLASH_SIDE: f32 = 0.35;
/// Past this depth a landing is too small to see, and the ground's rough height will do.
const NEAR: f32 = 30.0;
/// How far the rough height may be from the exact one.
const ROUGHNESS: f32 = 3.0;
const WHITE: [u8; 4] = [u8::MAX; 4];

/// One way for a particle to move.
#[derive(Clone, Copy, Debug)]
struct Path {
    velocity: Vec3A,
    /// How far it is from its place in the cube, for each yard that this is below the eye.
    stray: Vec3A,
    /// From a drop's head to its tail.
    tail: Vec3A,
}

#[derive(Debug, Default)]
pub struct Precipitation {
    /// What the paths were made for.
    fall: Option<Fall>,
    paths: Vec<Path>,
    mean: Vec3A,
    /// The longest stray.
    stray: f32,
    /// Keeps the cubes from leaping when their velocity changes in a moving picture.
    shift: DVec3,
    landing: Landing,
    /// Where drops have landed, and how many seconds ago.
    splashes: Vec<(Vec3, f32)>,
}

impl Precipitation {
    fn aim(&mut self, fall: Fall) {
        let mut rng = Rng::new(0);
        let path = |_| Path {
            velocity: fall.velocity([(); 3].map(|()| rng.unit())).into(),
            stray: Vec3A::ZERO,
            tail: Vec3A::ZERO,
        };
        self.paths.clear();
        self.paths.extend((0..=u8::MAX).map(path));
        self.mean =
            self.paths.iter().map(|path| path.velocity).sum::<Vec3A>() / self.paths.len() as f32;
        for path in &mut self.paths {
            path.stray = (path.velocity - self.mean) / -self.mean.z;
            path.tail = path.velocity.normalize() * -DROP_LENGTH;
        }
        self.stray = self.paths.iter().map(|path| path.stray.length()).fold(0.0, f32::max);
        self.fall = Some(fall);
    }

    pub fn paint(&mut self, mesh: &mut SkyMesh, eye: &SkyCamera, inputs: &SkyInputs, fall: Fall) {
        let SkyInputs { scene, view, .. } = *inputs;
        let (seconds, before) = (scene.time().as_secs_f64(), self.mean);
        if self.fall != Some(fall) {
            self.aim(fall);
        }
        let leap = (self.mean - before).as_dvec3() * seconds;
        self.shift = if inputs.elapsed.is_some() { self.shift - leap } else { DVec3::ZERO };
        self.landing.reset(scene, view.camera.eye.as_vec3());
        self.splashes.clear();

        // The eye, in cubes.
        let place =
            (view.camera.eye - self.shift - self.mean.as_dvec3() * seconds) / f64::from(CUBE);
        let (home, within) = (place.floor().as_ivec3(), (place - place.floor()).as_vec3a());
        let half = Vec3A::from(fall.volume) / 2.0;
        let per_cube =
            fall.per_second / (fall.volume.x * fall.volume.y * -self.mean.z) * CUBE.powi(3);
        let reach = (half / CUBE).ceil().as_ivec3();
        let snows = view.weather.kind() == Kind::Snow;
        for z in -reach.z..=reach.z {
            for y in -reach.y..=reach.y {
                for x in -reach.x..=reach.x {
                    let corner = (Vec3A::new(x as f32, y as f32, z as f32) - within) * CUBE;
                    let center = corner + CUBE / 2.0;
                    let margin =
                        0.87 * CUBE + self.stray * (center.z.abs() + CUBE / 2.0) + DROP_LENGTH;
                    if eye.sees(center, margin).is_none() || self.is_buried(scene, center, margin) {
                        continue;
                    }
                    let key = |home: i32, step: i32| i64::from(home) + i64::from(step);
                    let mut rng = Rng::new(view.seed)
                        .at(key(home.x, x))
                        .at(key(home.y, y))
                        .at(key(home.z, z));
                    for _ in 0..(per_cube + rng.unit()) as u32 {
                        let [x, y, z, path] = bytemuck::cast::<_, [u16; 4]>(rng.bits());
                        let at =
                            corner + Vec3A::new(x.into(), y.into(), z.into()) * (CUBE / 65_536.0);
                        if at.abs().cmple(half).all() {
                            let path = self.paths[usize::from(path as u8)];
                            let at = at - path.stray * at.z;
                            match snows {
                                true => self.flake(mesh, eye, scene, at, &path, half.z),
                                false => self.drop(mesh, eye, scene, at, &path),
                            }
                        }
                    }
                }
            }
        }
        if snows {
            mesh.close(Rung::World, SkyMaterial::Texture(SkyTexture::Snowflake), BlendMode::Alpha);
        } else {
            close_rain(mesh, SkyTexture::RainDrop);
            self.paint_splashes(mesh, eye);
        }
    }

    /// Whether a cube is so far under the ground that all its particles have landed and gone.
    fn is_buried(&mut self, scene: &Scene, center: Vec3A, margin: f32) -> bool {
        center.z + margin - self.mean.z * LANDING_SECONDS < self.landing.rough(scene, center.xy())
    }

    /// How long ago a particle landed: 0 if it has not, and none once that is too long to show.
    #[inline]
    fn landed(&mut self, scene: &Scene, at: Vec3A, depth: f32, path: &Path) -> Option<f32> {
        let (under, speed) = (self.landing.rough(scene, at.xy()) - at.z, -path.velocity.z);
        if depth > NEAR || !(-ROUGHNESS..ROUGHNESS + speed * LANDING_SECONDS).contains(&under) {
            return (under < 0.0).then_some(0.0);
        }
        let since = |height: f32| ((height - at.z) / speed).max(0.0);
        let spot = at - path.velocity * (under / speed).max(0.0);
        Some(since(self.landing.exact(scene, spot.xy())))
            .filter(|&seconds| seconds < LANDING_SECONDS)
    }

    #[inline]
    fn drop(&mut self, mesh: &mut SkyMesh, eye: &SkyCamera, scene: &Scene, at: Vec3A, path: &Path) {
        // A splash is some way back along the path, so a drop under the picture may still show.
        let Some(depth) = eye.sees(at, -path.velocity.z * LANDING_SECONDS) else { return };
        match self.landed(scene, at, depth, path) {
            Some(0.0) if eye.sees(at, DROP_LENGTH).is_some() => {
                let across = path.tail.cross(at);
                let across = across * (DROP_WIDTH / 2.0 / (across.length_squared() + 1e-12).sqrt());
                let corners = [
                    (at - across, Vec2::Y),
                    (at + across, Vec2::ONE),
                    (at + path.tail, vec2(0.5, 0.0)),
                ];
                mesh.vertices.extend(
                    corners.map(|(position, uv)| SpriteVertex::new(position.into(), uv, WHITE)),
                );
            }
            Some(0.0) | None => {}
            Some(seconds) => self.splashes.push(((at - path.velocity * seconds).into(), seconds)),
        }
    }

    #[inline]
    fn flake(
        &mut self,
        mesh: &mut SkyMesh,
        eye: &SkyCamera,
        scene: &Scene,
        at: Vec3A,
        path: &Path,
        top: f32,
    ) {
        let Some(depth) = eye.sees(at, 1.0) else { return };
        let Some(landed) = self.landed(scene, at, depth, path) else { return };
        let color =
            Rgb8::WHITE.with_alpha(to_byte(flake_alpha((at.z - top) / path.velocity.z, landed)));
        let side = flake_pixels(at.length_squared().sqrt()) * eye.pixel * depth;
        mesh.square(eye, (at - path.velocity * landed).into(), side, WHOLE, color);
    }

    fn paint_splashes(&self, mesh: &mut SkyMesh, eye: &SkyCamera) {
        for &(at, seconds) in &self.splashes {
            let frame = (seconds / LANDING_SECONDS * SPLASH_FRAMES.pow(2) as f32) as u32;
            let cell = vec2((frame % SPLASH_FRAMES) as f32, (frame / SPLASH_FRAMES) as f32);
            let uv = WHOLE.map(|corner| (cell + corner) / SPLASH_FRAMES as f32);
            mesh.square(eye, at + eye.up * (SPLASH_SIDE / 2.0), SPLASH_SIDE, uv, WHITE);
        }
        close_rain(mesh, SkyTexture::Splash);
    }
}

fn close_rain(mesh: &mut SkyMesh, texture: SkyTexture) {
    let ([start, end], blend) = (DROP_FOG, BlendMode::Multiply2x);
    if let Some(run) = mesh.close(Rung::World, SkyMaterial::Texture(texture), blend) {
        run.fog = Fog { color: blend.fog_color(Vec3::ZERO), start, end };
    }
}
