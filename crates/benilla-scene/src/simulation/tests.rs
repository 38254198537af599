use std::time::Duration;

use benilla_frame::Size;
use benilla_math::daylight::{Record, Slot, TimeOfDay};
use benilla_math::grid::TileId;
use benilla_math::random::Rng;
use benilla_math::sky::Body;
use benilla_math::weather::{Kind, Weather};
use benilla_math::wmo::BlendMode;
use glam::{Affine3A, Vec2, Vec3};

use crate::low_level::{Precipitation, Simulation, SkySnapshot};
use crate::sky::built_in;
use crate::{
    Building, BuildingDesc, BuildingId, Camera, Chunk, Group, GroupBatch, GroupVertex, HorizonTile,
    Scene, Texture, Tile, View,
};

pub(super) struct TestWorld {
    pub scene: Scene,
    pub view: View,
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

    pub fn falling(kind: Kind, forward: Vec3) -> Self {
        let mut world = Self::new(12, forward);
        world.view.weather = Weather::new(kind, 0.625);
        world
    }

    fn advance(&mut self) -> SkySnapshot<'_> {
        self.view.overrides.record = Some(self.record);
        self.simulation.advance(&self.scene, &self.view).unwrap().sky.unwrap()
    }

    pub fn particles(&mut self) -> Precipitation {
        self.advance().precipitation.clone()
    }

    pub fn wait(&mut self, milliseconds: u64) {
        self.scene.set_time(self.scene.time() + Duration::from_millis(milliseconds));
    }

    pub fn lay_ground(&mut self, chunk: &Chunk) {
        for id in TileId::all().filter(|id| id.center().length() < 400.0) {
            let chunks = id.chunks().map(|place| (place, chunk.clone()));
            self.scene.insert_tile(Tile::new(id, chunks).unwrap());
        }
    }

    pub fn build(&mut self, group: Group) -> BuildingId {
        let building = Building::new(BuildingDesc { groups: vec![group], skybox: None }).unwrap();
        self.scene.add_building(building, Affine3A::IDENTITY).unwrap()
    }
}

fn sun() -> Vec3 {
    Body::Sun.disc(0, TimeOfDay::from_hm(8, 0)).direction
}

/// A group that is one parallelogram.
pub(super) fn panel(center: Vec3, half_u: Vec3, half_v: Vec3) -> Group {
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

pub(super) fn level_panel(height: f32) -> Group {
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
        let kind = [Kind::Rain, Kind::Snow, Kind::Sand][step / 5 % 3];
        world.view.weather = Weather::new(kind, rng.range(0.0, 0.8));
        world.view.player.velocity.x = [0.0, 7.0][step % 2];
        if step % 7 == 0 {
            world.lay_ground(&Chunk::flat(rng.range(-9.0, -4.0)));
        }
        world.view.seed = step as u64 / 15;
        world.view.camera.eye.x = [0.0, 128.0, 0.3][step % 3];
        if step % 4 == 0 {
            world.scene.remove_building(roof).unwrap();
            roof = world.build(level_panel(rng.range(-3.0, 0.0)));
        }
        world.advance();
        world.wait(10);
        world.view.player.velocity.y = rng.range(0.0, 3.0);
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
