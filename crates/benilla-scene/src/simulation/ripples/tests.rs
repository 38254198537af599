use std::time::Duration;

use benilla_math::grid::ChunkId;
use benilla_math::ripple::RippleShape;
use glam::{Affine3A, DVec2, Vec2, Vec3, vec3};

use crate::low_level::{PlacedRipple, Simulation};
use crate::{
    Chunk, Instance, InstanceId, Liquid, LiquidKind, Model, ModelDesc, Scene, View, Wader,
};

const RUNNER: Wader = Wader { velocity: Vec2::new(7.0, 0.0), ..Wader::new(2.0) };
const KNEE_DEEP: Vec3 = vec3(12.0, 16.0, -0.5);

/// A chunk of water whose surface is at height 0.
struct Pond {
    scene: Scene,
    view: View,
    simulation: Simulation,
}

impl Pond {
    fn new() -> Self {
        let mut scene = Scene::new();
        let liquids = vec![Liquid::level(LiquidKind::River, 0.0, 9)];
        let id = ChunkId::containing(DVec2::splat(16.0)).unwrap();
        scene.set_chunk(id, Chunk { liquids, ..Chunk::flat(-9.0) }).unwrap();
        let mut view = View::default();
        view.show.sky = false;
        Self { scene, view, simulation: Simulation::default() }
    }

    fn add(&mut self, feet: Vec3, wader: Wader) -> InstanceId {
        let model = Model::new(ModelDesc::default()).unwrap();
        let instance = Instance::new(model, Affine3A::from_translation(feet));
        let id = self.scene.add_instance(instance).unwrap();
        self.scene.set_wader(id, wader).unwrap();
        id
    }

    fn shift(&mut self, id: InstanceId, by: Vec3) {
        let shift = Affine3A::from_translation(by);
        self.scene.edit_instance(id, |unit| unit.transform = shift * unit.transform).unwrap();
    }

    /// The ripples after so long, newest first. After no time they are a still's.
    fn after(&mut self, milliseconds: u64) -> Vec<PlacedRipple> {
        self.scene.set_time(self.scene.time() + Duration::from_millis(milliseconds));
        self.simulation.advance(&self.scene, &self.view).unwrap().ripples.to_vec()
    }
}

#[test]
fn a_wake_lies_evenly_along_the_path_in_a_still_and_at_any_frame_rate() {
    for milliseconds in [0, 7, 50, 200] {
        let mut pond = Pond::new();
        let runner = pond.add(KNEE_DEEP, RUNNER);
        let mut wake = pond.after(0);
        for _ in 0..1000u64.checked_div(milliseconds).unwrap_or(0) {
            pond.shift(runner, Vec3::X * 0.007 * milliseconds as f32);
            wake = pond.after(milliseconds);
        }
        assert!((6..=8).contains(&wake.len()), "{} after {milliseconds} ms", wake.len());
        let feet = pond.scene.instance(runner).unwrap().position();
        assert!((0.0..0.626).contains(&(feet.x - wake[0].center.x)));
        for pair in wake[..6].windows(2) {
            assert!((pair[0].center - pair[1].center).abs_diff_eq(Vec3::X * 0.625, 1e-3));
            assert_eq!((pair[0].ripple.shape, pair[0].center.z), (RippleShape::Wake, 0.0));
            assert!(pair[0].ahead.abs_diff_eq(Vec2::X, 1e-6));
        }
    }
}

#[test]
fn ripples_stay_where_they_began_and_outlive_their_wader() {
    let mut pond = Pond::new();
    let runner = pond.add(KNEE_DEEP, RUNNER);
    let newest = pond.after(0)[0];
    pond.scene.remove_instance(runner).unwrap();
    assert_eq!(pond.scene.wader(runner), None);
    assert_eq!(pond.after(100)[0], newest);
    assert_eq!(pond.after(600), []);
}

#[test]
fn only_a_shown_wader_near_the_surface_makes_ripples() {
    let count = |feet: Vec3, edit: fn(&mut View)| {
        let mut pond = Pond::new();
        pond.add(feet, Wader::new(2.0));
        edit(&mut pond.view);
        pond.after(0).len()
    };
    assert!(count(KNEE_DEEP, |_| ()) > 0);
    assert_eq!(count(KNEE_DEEP.with_z(0.1), |_| ()), 0);
    assert_eq!(count(KNEE_DEEP.with_z(-4.1), |_| ()), 0);
    assert_eq!(count(KNEE_DEEP, |view| view.show.water = false), 0);
    assert_eq!(count(KNEE_DEEP, |view| view.show.models = false), 0);
    assert_eq!(count(KNEE_DEEP, |view| view.camera.eye.x = 900.0), 0);
}

#[test]
fn sinking_or_rising_past_the_hips_makes_one_full_ring_at_once() {
    let mut pond = Pond::new();
    let unit = pond.add(KNEE_DEEP, Wader::new(2.0));
    pond.after(0);
    let full_rings = [-0.2, -0.2, -0.2, 0.5].map(|rise| {
        pond.shift(unit, Vec3::Z * rise);
        pond.after(10).iter().filter(|placed| placed.ripple.growth >= 1.0).count()
    });
    assert_eq!(full_rings, [0, 1, 1, 2]);
}

#[test]
fn a_unit_that_crept_makes_rings_again_within_a_second_of_stopping() {
    let mut pond = Pond::new();
    let unit = pond.add(KNEE_DEEP, Wader { velocity: Vec2::X * 1e-6, ..RUNNER });
    (0..20).for_each(|_| _ = pond.after(100));
    pond.scene.set_wader(unit, Wader::new(2.0)).unwrap();
    (0..10).for_each(|_| _ = pond.after(100));
    assert_eq!(pond.after(100)[0].ripple.shape, RippleShape::Ring);
}

#[test]
fn a_crowd_shares_its_newest_ripples_in_any_order_of_loading_and_leaves_the_player_alone() {
    let ripples = |crowd: &mut dyn Iterator<Item = u8>| {
        let mut pond = Pond::new();
        pond.add(KNEE_DEEP.with_y(1.0), Wader { is_player: true, ..RUNNER });
        for place in crowd {
            pond.add(KNEE_DEEP.with_y(2.0 + f32::from(place) * 0.3), RUNNER);
        }
        let (players, others): (Vec<_>, Vec<_>) =
            pond.after(0).into_iter().partition(|placed| placed.center.y == 1.0);
        // A hundred runners make a hundred ripples in 0.09 seconds.
        assert!(others.iter().all(|placed| placed.age(&pond.scene) < 0.09));
        (players, others)
    };
    let (players, others) = ripples(&mut (0..100));
    assert_eq!(others.len(), 96);
    assert_eq!(players, ripples(&mut (0..0)).0);
    assert_eq!((players, others), ripples(&mut (0..100).rev()));
}

#[test]
fn a_still_is_the_same_whatever_the_wader_did_before() {
    let mut pond = Pond::new();
    let runner = pond.add(KNEE_DEEP, RUNNER);
    for _ in 0..9 {
        pond.shift(runner, vec3(0.1, 0.3, -0.1));
        pond.after(40);
    }
    let after_others = pond.after(0);
    pond.simulation = Simulation::default();
    assert!(!after_others.is_empty());
    assert_eq!(pond.after(0), after_others);
    pond.scene.set_time(Duration::MAX);
    assert!(pond.after(0).len() <= 96);
}

#[test]
fn a_bad_wader_is_refused_and_changes_nothing() {
    let mut pond = Pond::new();
    let unit = pond.add(KNEE_DEEP, RUNNER);
    for bad in [Wader::new(-1.0), Wader::new(f32::NAN), Wader { velocity: Vec2::NAN, ..RUNNER }] {
        assert!(pond.scene.set_wader(unit, bad).is_err());
    }
    assert!(Scene::new().set_wader(unit, RUNNER).is_err());
    assert_eq!(pond.scene.remove_wader(unit), Some(RUNNER));
    assert_eq!(pond.after(0), []);
}
