use std::time::Duration;

use benilla_frame::Size;
use benilla_frame::layout::SpriteVertex;
use benilla_math::daylight::{Record, Slot, TimeOfDay};
use benilla_math::grid::TileId;
use benilla_math::order::Rung;
use benilla_math::random::Rng;
use benilla_math::sky::{Body, clouds};
use benilla_math::weather::{Kind, Weather};
use benilla_scene::low_level::Scene;
use benilla_scene::sky::{SkyTexture, built_in};
use benilla_scene::{
    Building, BuildingDesc, Camera, Chunk, Group, GroupBatch, GroupVertex, HorizonTile, Liquid,
    LiquidKind, Texture, Tile, View,
};
use glam::{Affine3A, Vec2, Vec3, vec3};

use crate::sky::builder::*;
use crate::sky::mesh::SkyMaterial;

struct Stage {
    scene: Scene,
    view: View,
    record: Record,
    sketch: SkyBuilder,
}

impl Stage {
    /// A cloudless sky, seen from the origin along `forward`.
    fn new(hours: u8, forward: Vec3) -> Self {
        let time = TimeOfDay::from_hm(hours, 0);
        Self {
            scene: Scene::new(),
            view: View {
                time,
                ..View::new(Camera::look_at(Vec3::ZERO, forward), Size::new(200, 200))
            },
            record: Record { cloud_density: 0.0, ..built_in::profile(Slot::Clear).sample(time) },
            sketch: SkyBuilder::new(0),
        }
    }

    fn facing_the_sun(hours: u8) -> Self {
        Self::new(hours, Body::Sun.disc(0, TimeOfDay::from_hm(hours, 0)).direction)
    }

    fn falling(kind: Kind, forward: Vec3) -> Self {
        let mut stage = Self::new(12, forward);
        stage.view.weather = Weather::new(kind, 0.625);
        stage
    }

    fn paint_with(&mut self, edit: impl FnOnce(&mut SkyInputs)) -> SkyOutputs {
        let Self { scene, view, record, sketch } = self;
        let mut inputs = SkyInputs {
            scene,
            view,
            record,
            elapsed: None,
            depth_under_liquid: None,
            indoors: false,
            skybox_weight: 0.0,
        };
        edit(&mut inputs);
        sketch.draw(&inputs)
    }

    fn paint(&mut self) -> SkyOutputs {
        self.paint_with(|_| ())
    }

    fn rungs(&self) -> Vec<Rung> {
        self.sketch.mesh.runs.iter().map(|run| run.rung).collect()
    }

    fn vertices(&self, material_kind: SkyMaterial) -> &[SpriteVertex] {
        let mesh = &self.sketch.mesh;
        mesh.runs
            .iter()
            .find(|run| run.material_kind == material_kind)
            .map_or(&[], |run| &mesh.vertices[run.vertices.clone()])
    }

    /// Each drop's head, and the way that it goes.
    fn drops(&mut self) -> Vec<(Vec3, Vec3)> {
        self.paint();
        let drop = |[a, b, tail]: &[SpriteVertex; 3]| {
            let head = a.position.midpoint(b.position);
            (head, (head - tail.position) / 2.0)
        };
        self.vertices(SkyMaterial::Texture(SkyTexture::RainDrop))
            .as_chunks()
            .0
            .iter()
            .map(drop)
            .collect()
    }

    fn lay_ground(&mut self, chunk: &Chunk) {
        for id in TileId::all().filter(|id| id.center().length() < 400.0) {
            self.scene
                .insert_tile(Tile::new(id, id.chunks().map(|at| (at, chunk.clone()))).unwrap());
        }
    }

    fn build_room(&mut self, min: Vec3, max: Vec3) {
        let vertex =
            |position| GroupVertex { position, normal: Vec3::Z, uv: Vec2::ZERO, color: [255; 4] };
        let group = Group {
            vertices: [min, max, max.with_x(min.x)].map(vertex).into(),
            indices: vec![0, 1, 2],
            batches: vec![GroupBatch::new(0..3, Texture::solid([255; 4]))],
            interior: true,
            ..Group::default()
        };
        let building = Building::new(BuildingDesc { groups: vec![group], skybox: None }).unwrap();
        self.scene.add_building(building, Affine3A::IDENTITY).unwrap();
    }
}

#[test]
fn only_what_can_change_a_pixel_is_drawn() {
    use Rung::*;
    let mut day = Stage::facing_the_sun(9);
    day.paint();
    assert_eq!(day.rungs(), [Sun, Gradient, Glare]);
    day.paint_with(|inputs| inputs.depth_under_liquid = Some(5.0));
    assert_eq!(day.rungs(), [Glare]);
    day.paint_with(|inputs| inputs.skybox_weight = 1.0);
    assert_eq!(day.rungs(), []);

    let mut night = Stage::new(0, Vec3::ONE);
    night.record.cloud_density = 1.0;
    night.paint();
    assert_eq!(night.rungs(), [Stars, WhiteMoon, Gradient, Clouds, Glare]);
    night.view.weather = Weather::new(Kind::Snow, 0.5);
    night.paint();
    assert_eq!(night.rungs(), [Stars, Gradient, Clouds, World]);
}

#[test]
fn a_steady_frame_uploads_no_cloud_and_a_tenth_of_a_second_one_strip() {
    let mut stage = Stage::new(12, Vec3::X);
    let changes = [0, 50, 150, 250, 250].map(|milliseconds| {
        stage.scene.set_time(Duration::from_millis(milliseconds));
        stage.paint();
        stage.sketch.clouds.take_changes().map(|(row, _)| row).collect::<Vec<_>>()
    });
    assert_eq!(changes, [&[0, 32, 64, 96][..], &[], &[0], &[32], &[]]);
}

#[test]
fn a_still_is_the_same_whatever_was_drawn_before_it() {
    let (mut used, mut rng) = (Stage::facing_the_sun(9), Rng::new(1));
    let mut texture = [[0; 4 * clouds::SIZE * clouds::STRIP_ROWS]; clouds::STRIPS];
    for step in 0..40 {
        used.scene.set_time(Duration::from_secs_f32(rng.range(0.0, 0.6)));
        used.record.cloud_density = [0.4, 0.7][step / 3 % 2];
        used.view.weather =
            Weather::new([Kind::Rain, Kind::Snow][step / 5 % 2], rng.range(0.0, 0.3));
        used.view.seed = step as u64 / 15;
        used.paint_with(|inputs| inputs.elapsed = Some(0.01));
        let painted = used.paint();
        used.sketch
            .clouds
            .take_changes()
            .for_each(|(row, bytes)| texture[row / 32].copy_from_slice(bytes));

        let old = std::mem::replace(&mut used.sketch, SkyBuilder::new(99));
        assert_eq!(used.paint(), painted);
        assert!(
            used.sketch.mesh.vertices == old.mesh.vertices
                && used.sketch.mesh.runs == old.mesh.runs
        );
        assert!(
            used.sketch
                .clouds
                .take_changes()
                .map(|(_, bytes)| bytes)
                .eq(texture.iter().map(|strip| &strip[..]))
        );
        used.sketch = old;
    }
}

#[test]
fn a_cloud_triangle_is_left_out_only_where_the_texture_is_clear() {
    let mut stage = Stage::new(12, Vec3::Z);
    (stage.view.camera, stage.record.cloud_density) = (stage.view.camera.with_fov(179.0), 1.0);
    stage.paint();
    let all = stage.vertices(SkyMaterial::Clouds).as_chunks::<3>().0.to_vec();
    stage.record.cloud_density = 0.35;
    stage.paint();
    let kept = stage.vertices(SkyMaterial::Clouds).as_chunks::<3>().0.to_vec();
    assert!(all.len() == 304 && (10..250).contains(&kept.len()), "{} of {}", kept.len(), all.len());

    let texels: Vec<u8> =
        stage.sketch.clouds.take_changes().flat_map(|(_, bytes)| bytes.to_vec()).collect();
    let mut rng = Rng::new(2);
    for [a, b, c] in all.iter().filter(|triangle| !kept.contains(triangle)) {
        for _ in 0..200 {
            let filtered = Vec2::new(rng.range(-0.5, 0.5), rng.range(-0.5, 0.5));
            let at =
                (a.uv.lerp(b.uv, rng.unit()).lerp(c.uv, rng.unit()) * 128.0 + filtered).as_uvec2();
            assert_eq!(texels[4 * (128 * at.y + at.x) as usize + 3], 0);
        }
    }
}

#[test]
fn the_sun_dazzles_only_while_it_is_in_plain_view() {
    let look = |edit: &dyn Fn(&mut Stage)| {
        let mut stage = Stage::facing_the_sun(8);
        edit(&mut stage);
        (stage.paint().look_factor * 100.0).round()
    };
    // The sun's slope is 0.5098, so this hides it from its middle down, as far out as is looked.
    let mountain = |stage: &mut Stage, height: i16| {
        let tile = HorizonTile { corners: [height; 289], centers: [height; 256] };
        TileId::all().for_each(|id| stage.scene.set_horizon(id, Some(&tile)));
    };
    assert_eq!(look(&|_| ()), 100.0);
    assert_eq!(look(&|stage| stage.view.camera.forward = Vec3::NEG_X), 0.0);
    assert_eq!(look(&|stage| mountain(stage, 600)), 0.0);
    assert!((30.0..70.0).contains(&look(&|stage| mountain(stage, 415))));
    assert_eq!(look(&|stage| stage.lay_ground(&Chunk::flat(5.0))), 0.0);
    assert_eq!(look(&|stage| stage.lay_ground(&Chunk::flat(-1.0))), 100.0);
    assert_eq!(look(&|stage| stage.build_room(Vec3::splat(5.0), Vec3::splat(20.0))), 0.0);
    assert!(look(&|stage| stage.record.cloud_density = 1.0) < 30.0);
}

#[test]
fn the_glare_eases_only_while_time_moves() {
    let mut stage = Stage::facing_the_sun(8);
    stage.paint();
    let step = |inputs: &mut SkyInputs| (inputs.indoors, inputs.elapsed) = (true, Some(0.1));
    approx::assert_relative_eq!(stage.paint_with(step).look_factor, 0.848_485, epsilon = 1e-4);
    assert_eq!(stage.paint_with(|inputs| inputs.indoors = true).look_factor, 0.0);
}

#[test]
fn rain_is_as_dense_as_its_rate_and_speed_make_it() {
    // 11,550 drops a second cross 130 × 130 yards at 30.5 yards a second.
    let expected = 11_550.0 / (130.0 * 130.0 * 30.5) * 30.0f32.powi(3);
    let drops = Stage::falling(Kind::Rain, Vec3::X).drops();
    let count =
        drops.iter().filter(|(at, _)| (*at - Vec3::X * 45.0).abs().max_element() < 15.0).count();
    assert!((count as f32 / expected - 1.0).abs() < 0.08, "{count} of {expected}");
}

#[test]
fn drops_fall_along_their_tails_and_keep_to_the_world_as_the_eye_moves() {
    let mut stage = Stage::falling(Kind::Rain, Vec3::X);
    stage.scene.set_time(Duration::from_secs(1_000_000));
    let before = stage.drops();
    stage.scene.set_time(stage.scene.time() + Duration::from_millis(100));
    stage.view.camera.eye.y += 1.0;
    let after = stage.drops();
    let middle: Vec<_> =
        before.iter().filter(|(at, _)| at.distance(Vec3::X * 30.0) < 8.0).collect();
    assert!(middle.len() > 20);
    for (at, way) in middle {
        let moved = |(next, _): &(Vec3, Vec3)| *next + Vec3::Y - *at;
        let follows =
            |moved: Vec3| moved.cross(*way).length() < 1e-3 && (-3.101..-2.999).contains(&moved.z);
        assert!(after.iter().map(moved).any(follows), "{at}");
    }
}

#[test]
fn a_narrow_view_has_every_particle_of_a_wide_one_that_is_inside_it() {
    for (kind, texture, corners) in
        [(Kind::Rain, SkyTexture::RainDrop, 3), (Kind::Snow, SkyTexture::Snowflake, 6)]
    {
        let mut stage = Stage::falling(kind, vec3(1.0, 0.2, 0.6));
        let [wide, narrow] = [70.0, 12.0].map(|fov| {
            stage.view.camera = stage.view.camera.with_fov(fov);
            stage.paint();
            let middle = |shape: &[SpriteVertex]| {
                shape.iter().map(|corner| corner.position).sum::<Vec3>() / corners as f32
            };
            stage
                .vertices(SkyMaterial::Texture(texture))
                .chunks(corners)
                .map(middle)
                .collect::<Vec<_>>()
        });
        let inside: Vec<_> =
            wide.iter().filter(|at| at.angle_between(stage.view.camera.forward) < 0.1).collect();
        assert!(inside.len() > 30);
        assert!(inside.into_iter().all(|at| narrow.iter().any(|other| other.distance(*at) < 1e-3)));
    }
}

#[test]
fn rain_ends_in_splashes_on_ground_water_and_roofs() {
    let lake =
        Chunk { liquids: vec![Liquid::level(LiquidKind::River, -2.0, 9)], ..Chunk::flat(-9.0) };
    for (chunk, roof) in [(Chunk::flat(-2.0), false), (lake, false), (Chunk::flat(-9.0), true)] {
        let mut stage = Stage::falling(Kind::Rain, Vec3::X);
        stage.lay_ground(&chunk);
        if roof {
            stage.build_room(vec3(-99.0, -99.0, -9.0), vec3(99.0, 99.0, -2.0));
        }
        let lowest = stage.drops().iter().map(|(at, _)| at.z).fold(0.0, f32::min);
        assert!((-2.0..-1.8).contains(&lowest), "{lowest}");
        let splashes = stage.vertices(SkyMaterial::Texture(SkyTexture::Splash));
        assert!(
            splashes.len() > 6 * 50
                && splashes.iter().all(|corner| (-2.001..-1.6).contains(&corner.position.z))
        );
    }
}
