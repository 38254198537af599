use std::time::Duration;

use benilla_frame::Size;
use benilla_math::daylight::{Record, Slot, TimeOfDay};
use benilla_math::grid::TileId;
use benilla_math::random::Rng;
use benilla_math::sky::Body;
use benilla_math::weather::{Kind, Weather};
use benilla_math::wmo::BlendMode;
use glam::{Affine3A, Vec2, Vec3, Vec3A, vec3};

use crate::low_level::{Precipitation, Simulation, SkySnapshot};
use crate::sky::built_in;
use crate::{
    Building, BuildingDesc, BuildingId, Camera, Chunk, Group, GroupBatch, GroupVertex, HorizonTile,
    Liquid, LiquidKind, Scene, Texture, Tile, View,
};

struct TestWorld {
    scene: Scene,
    view: View,
    record: Record,
    simulation: Simulation,
}

impl TestWorld {
    /// A cloudless sky, seen from the origin along `forward`.
    fn new(hours: u8, forward: Vec3) -> Self {
        let time = TimeOfDay::from_hm(hours, 0);
        let camera = Camera::look_at(Vec3::ZERO, forward);
        Self {
            scene: Scene::new(),
            view: View { time, ..View::new(camera, Size::new(200, 200)) },
            record: Record { cloud_density: 0.0, ..built_in::profile(Slot::Clear).sample(time) },
            simulation: Simulation::default(),
        }
    }

    fn facing_the_sun() -> Self {
        Self::new(8, sun())
    }

    fn falling(kind: Kind, forward: Vec3) -> Self {
        let mut world = Self::new(12, forward);
        world.view.weather = Weather::new(kind, 0.625);
        world
    }

    fn advance(&mut self) -> SkySnapshot<'_> {
        self.view.overrides.record = Some(self.record);
        self.simulation.advance(&self.scene, &self.view).unwrap().sky.unwrap()
    }

    fn particles(&mut self) -> Precipitation {
        self.advance().precipitation.clone()
    }

    fn wait(&mut self, milliseconds: u64) {
        self.scene.set_time(self.scene.time() + Duration::from_millis(milliseconds));
    }

    fn lay_ground(&mut self, chunk: &Chunk) {
        for id in TileId::all().filter(|id| id.center().length() < 400.0) {
            let chunks = id.chunks().map(|place| (place, chunk.clone()));
            self.scene.insert_tile(Tile::new(id, chunks).unwrap());
        }
    }

    fn build(&mut self, group: Group) -> BuildingId {
        let building = Building::new(BuildingDesc { groups: vec![group], skybox: None }).unwrap();
        self.scene.add_building(building, Affine3A::IDENTITY).unwrap()
    }
}

fn sun() -> Vec3 {
    Body::Sun.disc(0, TimeOfDay::from_hm(8, 0)).direction
}

/// A group that is one parallelogram.
fn panel(center: Vec3, half_u: Vec3, half_v: Vec3) -> Group {
    let vertex = |offset| GroupVertex {
        position: center + offset,
        normal: Vec3::Z,
        uv: Vec2::ZERO,
        color: [255; 4],
    };
    Group {
        vertices: [-half_u - half_v, half_u - half_v, half_u + half_v, half_v - half_u]
            .map(vertex)
            .into(),
        indices: vec![0, 1, 2, 0, 2, 3],
        batches: vec![GroupBatch::new(0..6, Texture::solid([255; 4]))],
        ..Group::default()
    }
}

fn level_panel(height: f32) -> Group {
    panel(Vec3::Z * height, Vec3::X * 99.0, Vec3::Y * 99.0)
}

/// A square 20 yards from the eye that faces it along the sun's direction, moved `aside` yards.
fn sun_shade(aside: f32) -> Group {
    let right = sun().cross(Vec3::Z).normalize();
    panel(sun() * 20.0 + right * aside, right * 5.0, right.cross(sun()) * 5.0)
}

#[test]
fn a_still_is_the_same_whatever_came_before_it() {
    let state = |world: &mut TestWorld| {
        let sky = world.advance();
        let clouds = sky.clouds.strips().map(|strip| strip.rows.to_vec());
        (clouds, sky.stars.to_vec(), sky.precipitation.clone(), sky.glares, sky.look_factor)
    };
    let mut world = TestWorld::facing_the_sun();
    let mut rng = Rng::new(1);
    let mut roof = world.build(level_panel(-1.0));
    for step in 0..40 {
        world.scene.set_time(Duration::from_secs_f32(rng.range(0.0, 0.6)));
        world.record.cloud_density = [0.4, 0.7][step / 3 % 2];
        let kind = [Kind::Rain, Kind::Snow][step / 5 % 2];
        world.view.weather = Weather::new(kind, rng.range(0.0, 0.5));
        world.view.seed = step as u64 / 15;
        world.view.camera.eye.x = [0.0, 128.0, 0.3][step % 3];
        if step % 4 == 0 {
            world.scene.remove_building(roof).unwrap();
            roof = world.build(level_panel(rng.range(-3.0, 0.0)));
        }
        world.advance();
        world.wait(10);
        world.advance();

        let after_others = state(&mut world);
        let used = std::mem::take(&mut world.simulation);
        assert!(state(&mut world) == after_others, "step {step}");
        world.simulation = used;
    }
}

#[test]
fn the_sun_dazzles_only_while_it_is_in_plain_view() {
    let look = |edit: &dyn Fn(&mut TestWorld)| {
        let mut world = TestWorld::facing_the_sun();
        edit(&mut world);
        (world.advance().look_factor * 100.0).round()
    };
    let mountain = |world: &mut TestWorld, height: i16| {
        let tile = HorizonTile { corners: [height; 289], centers: [height; 256] };
        TileId::all().for_each(|id| world.scene.set_horizon(id, Some(&tile)));
    };
    assert_eq!(look(&|_| ()), 100.0);
    assert_eq!(look(&|world| world.view.camera.forward = Vec3::NEG_X), 0.0);
    assert_eq!(look(&|world| mountain(world, 600)), 0.0);
    // The sun's slope is 0.5098, so this hides it from its middle down, as far out as is looked.
    assert!((30.0..70.0).contains(&look(&|world| mountain(world, 415))));
    assert_eq!(look(&|world| world.lay_ground(&Chunk::flat(5.0))), 0.0);
    assert_eq!(look(&|world| world.lay_ground(&Chunk::flat(-1.0))), 100.0);
    assert!(look(&|world| world.record.cloud_density = 1.0) < 30.0);
}

#[test]
fn a_building_hides_the_sun_with_its_opaque_triangles_and_not_with_its_box() {
    let look = |group: Group| {
        let mut world = TestWorld::facing_the_sun();
        world.build(group);
        (world.advance().look_factor * 100.0).round()
    };
    assert_eq!(look(sun_shade(0.0)), 0.0);
    assert!((20.0..80.0).contains(&look(sun_shade(5.1))));

    let mut gate = sun_shade(-8.0);
    gate.vertices.extend(sun_shade(8.0).vertices);
    gate.indices.extend([4, 5, 6, 4, 6, 7]);
    gate.batches[0].indices = 0..12;
    assert_eq!(look(gate), 100.0);

    let mut glass = sun_shade(0.0);
    glass.batches[0].blend = BlendMode::Alpha;
    assert_eq!(look(glass), 100.0);
}

#[test]
fn the_glare_eases_only_while_time_moves() {
    let mut world = TestWorld::facing_the_sun();
    world.advance();
    world.build(Group { interior: true, ..level_panel(-2.0) });
    world.wait(100);
    approx::assert_relative_eq!(world.advance().look_factor, 0.848_485, epsilon = 1e-4);
    assert_eq!(world.advance().look_factor, 0.0);
}

#[test]
fn a_refused_view_does_not_move_the_simulation() {
    let mut world = TestWorld::facing_the_sun();
    world.advance();
    world.build(sun_shade(0.0));
    world.wait(100);
    let mut refused = world.view.clone();
    refused.overrides.record = Some(Record { glow: f32::NAN, ..world.record });
    assert!(world.simulation.advance(&world.scene, &refused).is_err());
    approx::assert_relative_eq!(world.advance().look_factor, 0.848_485, epsilon = 1e-4);
}

#[test]
fn rain_is_as_dense_as_its_rate_and_speed_make_it() {
    // 11,550 drops a second cross 130 × 130 yards at 30.5 yards a second.
    let expected = 11_550.0 / (130.0 * 130.0 * 30.5) * 30.0f32.powi(3);
    let mut drops = TestWorld::falling(Kind::Rain, Vec3::X).particles().drops;
    drops.retain(|drop| (drop.head - Vec3A::X * 45.0).abs().max_element() < 15.0);
    assert!((drops.len() as f32 / expected - 1.0).abs() < 0.08, "{} of {expected}", drops.len());
}

#[test]
fn drops_fall_along_their_tails_and_keep_to_the_world_as_the_eye_moves() {
    let mut world = TestWorld::falling(Kind::Rain, Vec3::X);
    world.scene.set_time(Duration::from_secs(1_000_000));
    let mut before = world.particles().drops;
    before.retain(|drop| drop.head.distance(Vec3A::X * 30.0) < 8.0);
    assert!(before.len() > 20);

    world.wait(100);
    world.view.camera.eye.y += 1.0;
    let after = world.particles().drops;
    for drop in before {
        let is_same_drop = after.iter().any(|later| {
            let moved = later.head + Vec3A::Y - drop.head;
            moved.cross(drop.tail.normalize()).length() < 1e-3
                && (-3.101..-2.999).contains(&moved.z)
        });
        assert!(is_same_drop, "{drop:?}");
    }
}

#[test]
fn a_narrow_view_has_every_particle_of_a_wide_one_that_is_inside_it() {
    for kind in [Kind::Rain, Kind::Snow] {
        let mut world = TestWorld::falling(kind, vec3(1.0, 0.2, 0.6));
        let [mut wide, narrow] = [70.0, 12.0].map(|fov| {
            world.view.camera = world.view.camera.with_fov(fov);
            let Precipitation { drops, flakes, .. } = world.particles();
            let drops = drops.iter().map(|drop| Vec3::from(drop.head));
            drops.chain(flakes.iter().map(|flake| flake.position)).collect::<Vec<_>>()
        });
        wide.retain(|position| position.angle_between(world.view.camera.forward) < 0.1);
        assert!(wide.len() > 30);
        assert!(wide.iter().all(|position| narrow.contains(position)));
    }
}

#[test]
fn rain_ends_in_splashes_on_ground_water_and_roofs() {
    let water = Liquid::level(LiquidKind::River, -2.0, 9);
    let lake = Chunk { liquids: vec![water], ..Chunk::flat(-9.0) };
    for (chunk, has_roof) in [(Chunk::flat(-2.0), false), (lake, false), (Chunk::flat(-9.0), true)]
    {
        let mut world = TestWorld::falling(Kind::Rain, Vec3::X);
        world.lay_ground(&chunk);
        if has_roof {
            world.build(level_panel(-2.0));
            world.build(level_panel(-5.0));
        }
        let Precipitation { drops, splashes, .. } = world.particles();
        let lowest = drops.iter().map(|drop| drop.head.z).fold(0.0, f32::min);
        assert!((-2.0..-1.8).contains(&lowest), "{lowest}");
        assert!(splashes.len() > 50);
        assert!(splashes.iter().all(|splash| (splash.position.z + 2.0).abs() < 1e-3));
    }
}

#[test]
fn rain_follows_the_slope_of_a_roof_and_passes_one_that_is_gone_or_hidden() {
    let mut world = TestWorld::falling(Kind::Rain, Vec3::X);
    let roof = world.build(panel(Vec3::Z * -5.0, vec3(99.0, 0.0, 19.8), Vec3::Y * 99.0));
    let splashes = world.particles().splashes;
    assert!(splashes.len() > 50);
    for splash in splashes {
        let roof_height = -5.0 + 0.2 * splash.position.x;
        assert!((splash.position.z - roof_height).abs() < 0.05, "{splash:?}");
    }

    world.view.show.models = false;
    assert_eq!(world.particles().splashes, []);
    world.view.show.models = true;
    world.scene.remove_building(roof).unwrap();
    world.build(level_panel(-500.0));
    assert_eq!(world.particles().splashes, []);
}
