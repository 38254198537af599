use std::time::Duration;

use benilla_frame::Size;
use benilla_frame::layout::SpriteVertex;
use benilla_math::daylight::{Record, Slot, TimeOfDay};
use benilla_math::grid::ChunkId;
use benilla_math::order::Rung;
use benilla_math::random::Rng;
use benilla_math::sky::{Body, clouds};
use benilla_math::weather::{Kind, Weather};
use benilla_scene::low_level::Simulation;
use benilla_scene::sky::{Ambience, built_in};
use benilla_scene::{Camera, Chunk, Liquid, LiquidKind, Model, ModelDesc, Scene, View};
use glam::{Vec2, Vec3};

use crate::sky::SkyPainter;
use crate::sky::mesh::SkyMaterial;

struct TestSky {
    scene: Scene,
    view: View,
    record: Record,
    simulation: Simulation,
    painter: SkyPainter,
}

impl TestSky {
    /// A cloudless sky, seen from the origin along `forward`.
    fn new(hours: u8, forward: Vec3) -> Self {
        let time = TimeOfDay::from_hm(hours, 0);
        let camera = Camera::look_at(Vec3::ZERO, forward);
        Self {
            scene: Scene::new(),
            view: View { time, ..View::new(camera, Size::new(200, 200)) },
            record: Record { cloud_density: 0.0, ..built_in::profile(Slot::Clear).sample(time) },
            simulation: Simulation::default(),
            painter: SkyPainter::default(),
        }
    }

    /// Builds the mesh, and returns the texture of the clouds.
    fn build(&mut self) -> Vec<[u8; 4]> {
        self.view.overrides.record = Some(self.record);
        let snapshot = self.simulation.advance(&self.scene, &self.view).unwrap();
        let sky = snapshot.sky.unwrap();
        self.painter.build_mesh(&snapshot, &sky);
        sky.clouds.strips().iter().flat_map(|strip| strip.rows.as_flattened()).copied().collect()
    }

    fn rungs(&mut self) -> Vec<Rung> {
        self.build();
        self.painter.mesh.batches.iter().map(|batch| batch.rung).collect()
    }

    fn cloud_triangles(&self) -> Vec<[SpriteVertex; 3]> {
        let mesh = &self.painter.mesh;
        let batch = mesh.batches.iter().find(|batch| batch.material == SkyMaterial::Clouds);
        mesh.vertices[batch.unwrap().vertices.clone()].as_chunks().0.to_vec()
    }
}

#[test]
fn only_what_can_change_a_pixel_is_drawn() {
    use Rung::*;
    let mut day = TestSky::new(9, Body::Sun.disc(0, TimeOfDay::from_hm(9, 0)).direction);
    assert_eq!(day.rungs(), [Sun, Gradient, Glare]);

    let skybox = Model::new(ModelDesc::default()).unwrap();
    day.scene.sky.skyboxes.insert(Ambience::DEATH_CLOUDS.to_owned(), skybox);
    day.view.ghost = true;
    assert_eq!(day.rungs(), []);
    day.view.ghost = false;

    let lake = Liquid::level(LiquidKind::River, 5.0, 9);
    let chunk = Chunk { liquids: vec![lake], ..Chunk::flat(-9.0) };
    day.scene
        .set_chunk(ChunkId::containing(day.view.camera.eye.truncate()).unwrap(), chunk)
        .unwrap();
    assert_eq!(day.rungs(), [Glare]);

    let mut night = TestSky::new(0, Vec3::ONE);
    night.record.cloud_density = 1.0;
    assert_eq!(night.rungs(), [Stars, WhiteMoon, Gradient, Clouds, Glare]);
    night.view.weather = Weather::new(Kind::Snow, 0.5);
    assert_eq!(night.rungs(), [Stars, Gradient, Clouds]);
}

#[test]
fn the_mesh_is_the_same_whatever_was_built_before_it() {
    let mut sky = TestSky::new(9, Vec3::ONE);
    let mut rng = Rng::new(1);
    for step in 0..40 {
        sky.scene.set_time(Duration::from_secs_f32(rng.range(0.0, 60.0)));
        sky.record.cloud_density = [0.35, 0.7][step / 3 % 2];
        sky.record.fog_color.r = step as u8 / 4;
        sky.view.seed = step as u64 / 15;
        sky.build();
        sky.build();
        let used = std::mem::take(&mut sky.painter);
        sky.build();
        assert!(sky.painter.mesh.vertices == used.mesh.vertices);
        assert_eq!(sky.painter.mesh.batches, used.mesh.batches);
        sky.painter = used;
    }
}

#[test]
fn a_cloud_triangle_is_left_out_only_where_the_texture_is_clear() {
    let mut sky = TestSky::new(12, Vec3::Z);
    sky.view.camera = sky.view.camera.with_fov(179.0);
    sky.record.cloud_density = 1.0;
    sky.build();
    let all = sky.cloud_triangles();
    sky.record.cloud_density = 0.35;
    let texels = sky.build();
    let kept = sky.cloud_triangles();
    assert!(all.len() == 304 && (10..250).contains(&kept.len()), "{} of {}", kept.len(), all.len());

    let mut rng = Rng::new(2);
    for [a, b, c] in all.iter().filter(|triangle| !kept.contains(triangle)) {
        for _ in 0..200 {
            let filtered = Vec2::new(rng.range(-0.5, 0.5), rng.range(-0.5, 0.5));
            let uv = a.uv.lerp(b.uv, rng.unit()).lerp(c.uv, rng.unit());
            let texel = (uv * clouds::SIZE as f32 + filtered).as_uvec2();
            assert_eq!(texels[clouds::SIZE * texel.y as usize + texel.x as usize][3], 0);
        }
    }
}
