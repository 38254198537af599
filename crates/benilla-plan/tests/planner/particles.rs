//! Emitters in a scene: their stills, their motion from frame to frame, their culling and their caps.

use std::f32::consts::{FRAC_PI_2, PI};
use std::time::Duration;

use benilla_math::animation::Span;
use benilla_math::particle::{EmitterFlags as Flags, Follow, MAX_QUADS, ParticleQuads};
use benilla_scene::low_level::Simulation;
use benilla_scene::{
    AttachmentId, AttachmentPoint, Bone, Bounds, Camera, Chunk, Emitter, EmitterShape, Error,
    Instance, InstanceId, Model, ModelDesc, Outline, Scene, Sequence, Track, View, limits,
};
use glam::{Affine3A, Quat, Vec3, vec3};
use proptest::prelude::*;

use crate::inspector::renderer;
use crate::props::*;

/// Thirty particles a second, which stay where they are born for a second.
pub fn steady() -> Emitter {
    Emitter { rate: Track::constant(30.0), ..Emitter::new(texture(1)) }
}

pub fn fountain() -> Emitter {
    Emitter {
        speed: Track::constant(3.0),
        vertical_range: Track::constant(0.5),
        horizontal_range: Track::constant(PI),
        gravity: Track::constant(2.0),
        ..steady()
    }
}

fn burst(count: f32, flags: Flags) -> Emitter {
    Emitter { flags: flags | Flags::BURST, rate: Track::constant(count), ..steady() }
}

fn desc(emitter: Emitter) -> ModelDesc {
    ModelDesc { emitters: vec![emitter], ..ModelDesc::default() }
}

fn model(emitter: Emitter) -> Model {
    Model::new(desc(emitter)).unwrap()
}

fn sequence(milliseconds: u32, looping: bool) -> Vec<Sequence> {
    vec![Sequence { span: Span { start: 0, end: milliseconds, looping }, ..Sequence::default() }]
}

/// A scene that is watched from frame to frame.
struct Watch {
    scene: Scene,
    view: View,
    simulation: Simulation,
}

impl Watch {
    fn new() -> Self {
        let view = plain(Camera::look_at(CENTER + Vec3::X * 30.0, CENTER));
        Self { scene: Scene::new(), view, simulation: Simulation::default() }
    }

    fn of(model: Model) -> (Self, InstanceId) {
        let mut watch = Self::new();
        let id = watch.scene.add_instance(Instance::new(model, Affine3A::from_translation(CENTER)));
        (watch, id.unwrap())
    }

    /// Puts an instance at a transform from [`CENTER`].
    fn put(&mut self, id: InstanceId, transform: Affine3A) {
        let transform = Affine3A::from_translation(CENTER) * transform;
        self.scene.edit_instance(id, |instance| instance.transform = transform).unwrap();
    }

    /// The particles of each emitter in a frame, from [`CENTER`].
    fn emitters_at(&mut self, milliseconds: u64) -> Vec<Vec<Vec3>> {
        self.scene.set_time(Duration::from_millis(milliseconds));
        let snapshot = self.simulation.advance(&self.scene, &self.view).unwrap();
        let mut emitters = Vec::new();
        for effects in snapshot.effects.iter() {
            for (_, live) in effects.state.emitters(&effects.placed.instance) {
                let viewer = live.viewer(effects.state.anchor - CENTER, 1.0);
                emitters.push((0..live.count()).map(|index| viewer.position(index)).collect());
            }
        }
        emitters
    }

    fn at(&mut self, milliseconds: u64) -> Vec<Vec3> {
        self.emitters_at(milliseconds).concat()
    }
}

#[track_caller]
fn assert_all_at(particles: &[Vec3], wanted: Vec3) {
    assert!(!particles.is_empty());
    assert!(particles.iter().all(|at| at.abs_diff_eq(wanted, 3e-3)), "{particles:?}");
}

/// How many of `particles` are within `reach` of one of `others`.
fn matched(particles: &[Vec3], others: &[Vec3], reach: f32) -> usize {
    particles.iter().filter(|at| others.iter().any(|other| other.distance(**at) <= reach)).count()
}

#[test]
fn a_still_is_already_burning_and_is_the_same_whatever_came_before() {
    let fire = model(fountain());
    for time in [0, 1234, 86_400_000, u64::MAX] {
        let fresh = Watch::of(fire.clone()).0.at(time);
        assert!((29..=31).contains(&fresh.len()), "{} at {time}", fresh.len());

        let (mut watch, id) = Watch::of(fire.clone());
        watch.put(id, Affine3A::from_translation(Vec3::Y));
        watch.at(time);
        watch.put(id, Affine3A::IDENTITY);
        assert_eq!(watch.at(time), fresh);
        for earlier in [300, 170, 10, 0] {
            watch.at(time.saturating_sub(earlier));
        }
        assert_eq!(watch.at(time), fresh);
        watch.at(time.saturating_sub(5000));
        assert_eq!(watch.at(time), fresh, "a long jump forwards is a still");
        watch.view.seed = 1;
        assert_ne!(watch.at(time), fresh);
    }
}

#[test]
fn a_still_shows_what_running_up_to_its_time_would() {
    let fire = model(fountain());
    let (mut watch, _) = Watch::of(fire.clone());
    for time in (0..5000).step_by(10) {
        let running = watch.at(time);
        if time % 370 == 0 {
            // A birth's age is random within its step, so the two differ by a step's way at most.
            let still = Watch::of(fire.clone()).0.at(time);
            assert!(matched(&still, &running, 0.1) + 2 >= still.len(), "at {time}");
            assert!(matched(&still, &Watch::of(fire.clone()).0.at(time + 2000), 0.1) < 15);
        }
    }
}

#[test]
fn before_time_0_scenery_was_moving_as_it_does_after() {
    let mut orbit = desc(Emitter { bone: Some(0), position: Vec3::X * 5.0, ..steady() });
    let turn = |quarter: u32| (quarter * 500, Quat::from_rotation_z(quarter as f32 * FRAC_PI_2));
    orbit.bones.push(Bone::default());
    orbit.bones[0].motion.rotation =
        Track { global_length: Some(2000), ..Track::linear((0..=4).map(turn)) };
    let trail = Bounds::of(Watch::of(Model::new(orbit).unwrap()).0.at(0));
    assert!(trail.min.x < -4.9 && trail.min.y < -4.9 && trail.max.y < 0.01, "{trail:?}");
}

#[test]
fn the_order_of_loading_changes_no_particle() {
    let mut holder = gem_desc(1);
    holder.attachment_points =
        [0, 1].map(|id| AttachmentPoint { id: AttachmentId(id), ..Default::default() }).into();
    let frames = |order: [u16; 2]| {
        let mut watch = Watch::new();
        for place in order {
            let transform = Affine3A::from_translation(CENTER + Vec3::Z * f32::from(place));
            let holder = Instance::new(Model::new(holder.clone()).unwrap(), transform);
            let holder = watch.scene.add_instance(holder).unwrap();
            for point in order {
                let torch = Instance::attached(model(fountain()), holder, AttachmentId(point));
                watch.scene.add_instance(torch).unwrap();
            }
        }
        [0, 16, 50].map(|time| watch.emitters_at(time))
    };
    let first = frames([0, 1]);
    assert_eq!(first, frames([1, 0]));
    assert_ne!(first[0][0], first[0][1], "two torches of one holder burn differently");
}

#[test]
fn particles_trail_ride_or_follow_a_moving_emitter() {
    let follow = Follow { speeds: [0.0, 80.0], shares: [0.0, 1.0] };
    // It moves at 20 yards a second, in a frame of two steps.
    for (flags, wanted) in [(Flags(0), 0.0), (Flags::EMITTER_SPACE, 3.0), (Flags::FOLLOW, 0.75)] {
        let (mut watch, id) = Watch::of(model(Emitter { follow, ..burst(3.0, flags) }));
        watch.at(0);
        watch.put(id, Affine3A::from_translation(Vec3::Y * 3.0));
        assert_all_at(&watch.at(150), Vec3::Y * wanted);
    }
}

#[test]
fn gravity_turns_and_scales_only_in_the_emitters_space() {
    let lying = Affine3A::from_rotation_x(FRAC_PI_2) * Affine3A::from_scale(Vec3::splat(2.0));
    for (flags, wanted) in [(Flags(0), vec3(0.0, -3.0, -1.0)), (Flags::EMITTER_SPACE, Vec3::NEG_Y)]
    {
        let shot = Emitter {
            speed: Track::constant(3.0),
            gravity: Track::constant(8.0),
            ..burst(1.0, flags)
        };
        let (mut watch, id) = Watch::of(model(shot));
        watch.put(id, lying);
        assert_all_at(&watch.at(500), wanted);
    }
}

#[test]
fn births_can_fill_the_path_and_inherit_the_motion() {
    let moved = |flags| {
        let emitter =
            Emitter { flags, rate: Track::constant(400.0), inherit_scale: 6.0, ..steady() };
        let (mut watch, id) = Watch::of(model(emitter));
        watch.at(0);
        watch.put(id, Affine3A::from_translation(Vec3::Y * 5.0));
        let mut born = watch.at(100);
        born.retain(|at| at.y > 0.01);
        born
    };
    assert_all_at(&moved(Flags(0)), Vec3::Y * 5.0);
    // 5 yards × 6 over 30 × 0.1 seconds is 10 yards a second.
    assert_all_at(&moved(Flags::INHERIT_MOTION), Vec3::Y * 6.0);
    let path = Bounds::of(moved(Flags::BORN_ALONG_PATH));
    assert!(path.min.y < 0.7 && (4.3..=5.0).contains(&path.max.y), "{path:?}");
}

#[test]
fn births_drop_to_ground_that_is_near_enough() {
    let (mut watch, _) = Watch::of(model(burst(2.0, Flags::BORN_ON_GROUND)));
    for (ground, wanted) in [(-19.0, -18.75), (-21.0, 0.0)] {
        chunks(1).for_each(|at| watch.scene.set_chunk(at, Chunk::flat(ground)).unwrap());
        assert_all_at(&watch.at(0), Vec3::Z * wanted);
    }
}

#[test]
fn a_sphere_that_implodes_empties_at_its_own_centre() {
    let imploding = Emitter {
        shape: EmitterShape::Sphere,
        position: Vec3::Y * 4.0,
        length: Track::constant(1.0),
        width: Track::constant(1.0),
        speed: Track::constant(-2.0),
        horizontal_range: Track::constant(PI),
        ..burst(20.0, Flags::DIE_MOVING_OUT)
    };
    let (mut watch, _) = Watch::of(model(imploding));
    assert_eq!([watch.at(450).len(), watch.at(550).len()], [20, 0]);
}

#[test]
fn a_splines_width_scales_its_rate() {
    let line = EmitterShape::Spline([0.0, 1.0, 2.0, 3.0].map(|z| Vec3::Z * z).into());
    let half = Emitter { shape: line, width: Track::constant(0.5), ..steady() };
    let particles = Watch::of(model(half)).0.at(0);
    assert!((14..=16).contains(&particles.len()));
    assert!((1.0..=1.5).contains(&Bounds::of(particles).max.z));
}

#[test]
fn a_burst_comes_each_time_it_is_switched_on_and_tracks_hold_while_it_is_off() {
    let enabled =
        Track { interpolated: false, ..Track::linear([(0, 0.0), (100, 1.0), (200, 0.0)]) };
    let life = Track { interpolated: false, ..Track::linear([(0, 0.5), (200, 0.01)]) };
    let pulse = desc(Emitter { enabled, life, ..burst(7.0, Flags(0)) });
    let pulse = Model::new(ModelDesc { sequences: sequence(1000, true), ..pulse }).unwrap();
    let times = [50, 150, 450, 750, 1050, 1150];
    let wanted = [0, 7, 7, 0, 0, 7];
    assert_eq!(times.map(|time| Watch::of(pulse.clone()).0.at(time).len()), wanted);
    let (mut watch, _) = Watch::of(pulse);
    assert_eq!(times.map(|time| watch.at(time).len()), wanted);
}

#[test]
fn children_are_born_along_their_parents_flight_wherever_they_are_mounted() {
    let mut child = desc(Emitter { position: Vec3::splat(50.0), ..steady() });
    child.emitters = vec![child.emitters[0].clone(); 5];
    let child_model = Some(Model::new(child).unwrap());
    let rockets = Emitter { speed: Track::constant(4.0), child_model, ..burst(2.0, Flags(0)) };
    let (mut watch, _) = Watch::of(model(rockets));
    let emitters = watch.emitters_at(500);
    assert_eq!(emitters.iter().map(Vec::len).collect::<Vec<_>>(), [2, 30, 30, 30, 30]);
    let trail = Bounds::of(emitters[1].clone());
    assert!(trail.min.abs_diff_eq(Vec3::ZERO, 0.1) && trail.max.abs_diff_eq(Vec3::Z * 2.0, 0.1));
    let late = watch.emitters_at(1500);
    assert!(late[0].is_empty() && !late[1].is_empty(), "children outlive their parents");
}

#[test]
fn distance_and_density_thin_an_emitter_except_in_a_parallel_view() {
    let (mut watch, _) = Watch::of(model(burst(30.0, Flags(0))));
    watch.view.camera = Camera::look_at(CENTER + Vec3::X * 72.0, CENTER);
    assert_eq!(watch.at(0).len(), 16);
    watch.view = from_above();
    assert_eq!(watch.at(0).len(), 30);
    watch.view.particle_density = 0.5;
    assert_eq!(watch.at(0).len(), 15);
}

#[test]
fn the_pieces_of_a_map_show_the_same_particles() {
    let (mut watch, _) = Watch::of(model(fountain()));
    let [west, east] = [101.0, -100.0].map(|aside| {
        watch.view = plain(Camera::top_down(
            (CENTER + vec3(0.0, aside, 500.0 + aside)).as_dvec3(),
            400.0 / 3.0,
        ));
        watch.simulation = Simulation::default();
        watch.at(0)
    });
    assert!(!west.is_empty() && west == east);
}

#[test]
fn effects_out_of_view_faded_or_switched_off_do_not_run() {
    let (mut watch, id) = Watch::of(model(fountain()));
    let seen = watch.view.clone();
    watch.view.camera.forward *= -1.0;
    assert!(watch.emitters_at(0).is_empty());
    watch.view = seen.clone();
    assert_eq!(watch.at(16), Watch::of(model(fountain())).0.at(16), "it comes into view burning");
    watch.view.show.particles = false;
    assert!(watch.emitters_at(32).is_empty());
    watch.view = plain(Camera::look_at(CENTER + Vec3::X * 300.0, CENTER));
    assert!(!watch.at(48).is_empty());
    watch.scene.edit_instance(id, |instance| instance.fades = true).unwrap();
    assert!(watch.emitters_at(64).is_empty());
    watch.view = seen;
    watch.scene.remove_instance(id).unwrap();
    assert!(watch.emitters_at(80).is_empty());
}

#[test]
fn a_one_shot_starts_empty_and_finishes_with_its_last_particle() {
    for looping in [false, true] {
        let mut spell = ModelDesc { sequences: sequence(500, looping), ..desc(steady()) };
        spell.emitters.push(burst(4.0, Flags(0)));
        let spell = Instance::new(Model::new(spell).unwrap(), Affine3A::from_translation(CENTER));
        for start in [0, 7000] {
            let mut watch = Watch::new();
            watch.at(start);
            let id = watch.scene.start_one_shot(spell.clone()).unwrap();
            let mut counts = Vec::new();
            for elapsed in (0..=1500).step_by(20) {
                counts.push(watch.at(start + elapsed).len());
                assert_eq!(watch.scene.has_finished(id), Ok(elapsed == 1500));
            }
            assert_eq!([counts[0], counts[35], counts[75]], [4, 18, 0]);
            assert!(counts[70] > 0);
        }
    }
    let (mut watch, scenery) = Watch::of(model(steady()));
    watch.at(99_000);
    assert_eq!(watch.scene.has_finished(scenery), Ok(false));
}

#[test]
fn a_one_shot_holds_the_end_of_a_sequence_that_would_loop() {
    let fading = Emitter { rate: Track::linear([(0, 9.0), (500, 0.0)]), ..steady() };
    let spell = Model::new(ModelDesc { sequences: sequence(500, true), ..desc(fading) }).unwrap();
    let mut scene = Scene::new();
    let id = scene.start_one_shot(Instance::new(spell, Affine3A::IDENTITY)).unwrap();
    scene.set_time(Duration::from_millis(700));
    assert_eq!(scene.poser(None).playhead(scene.instance(id).unwrap()).time, 500);
}

#[test]
fn absurd_emitters_meet_the_caps() {
    let flood = Emitter { rate: Track::constant(1e7), life: Track::constant(1e7), ..steady() };
    let both = Emitter { quads: ParticleQuads::HeadAndTail, ..flood.clone() };
    assert_eq!(Watch::of(model(flood)).0.at(0).len(), MAX_QUADS);
    assert_eq!(Watch::of(model(both)).0.at(0).len(), MAX_QUADS / 2);
    let lasting = Emitter { life: Track::constant(1e7), ..burst(1.0, Flags(0)) };
    let (mut watch, _) = Watch::of(model(lasting));
    assert_eq!([watch.at(59_000).len(), watch.at(61_000).len()], [1, 0]);

    let mut watch = Watch::new();
    let full = model(burst(1e7, Flags(0)));
    for step in (0..100_u8).rev() {
        let transform = Affine3A::from_translation(CENTER - Vec3::X * f32::from(step));
        watch.scene.add_instance(Instance::new(full.clone(), transform)).unwrap();
    }
    let particles = watch.at(0);
    assert_eq!(particles.len(), limits::PARTICLES);
    assert!((Bounds::of(particles).min.x + 63.0).abs() < 0.01, "the nearest are kept");
}

#[test]
fn a_bad_emitter_is_refused_by_name() {
    for (emitter, words) in [
        (Emitter { bone: Some(0), ..steady() }, "bone"),
        (Emitter { life: Track::constant(f32::NAN), ..steady() }, "tracks"),
        (Emitter { drag: f32::INFINITY, ..steady() }, "drag"),
        (Emitter { wind: Vec3::NAN, ..steady() }, "wind"),
        (Emitter { shape: EmitterShape::Spline([Vec3::NAN].into()), ..steady() }, "spline"),
    ] {
        assert!(Model::new(desc(emitter)).unwrap_err().to_string().contains(words), "{words}");
    }
    let crowded =
        ModelDesc { emitters: vec![steady(); limits::EMITTERS + 1], ..ModelDesc::default() };
    assert!(matches!(Model::new(crowded), Err(Error::Limit { .. })));
}

#[test]
fn sorted_particles_are_drawn_farthest_first_and_all_are_counted() {
    for flags in [Flags(0), Flags::SORTED] {
        let (mut watch, _) = Watch::of(model(Emitter { flags, ..fountain() }));
        let mut renderer = renderer();
        renderer.draw(&watch.scene, &watch.view).unwrap();
        let drawn = renderer.backend().particles();
        assert_eq!([drawn.len(), renderer.stats().particles], [watch.at(0).len(); 2]);
        assert_eq!(drawn.is_sorted_by_key(|particle| particle.position.x), flags == Flags::SORTED);
    }
}

#[test]
fn size_follows_the_instances_scale_only_when_asked_and_alpha_always() {
    for (flags, size) in [(Flags(0), 0.25), (Flags::SIZE_SCALES, 0.75)] {
        let (mut watch, id) = Watch::of(model(burst(1.0, flags)));
        watch.put(id, Affine3A::from_scale(Vec3::splat(3.0)));
        watch.scene.edit_instance(id, |instance| instance.alpha = 0.5).unwrap();
        let mut renderer = renderer();
        renderer.draw(&watch.scene, &watch.view).unwrap();
        let particle = renderer.backend().particles()[0];
        assert_eq!((particle.half_size, particle.color), (size, [255, 255, 255, 127]));
    }
}

#[test]
fn a_model_particle_starts_with_the_emitters_turn_and_tumbles_about_its_own_axes() {
    let tumble = [Vec3::X * PI; 2];
    let (mut watch, _) =
        Watch::of(model(Emitter { particle_model: Some(gem(1)), tumble, ..burst(1.0, Flags(0)) }));
    watch.scene.set_time(Duration::from_millis(500));
    let mut renderer = renderer();
    renderer.draw(&watch.scene, &watch.view).unwrap();
    let items = renderer.backend().model_items();
    let rows = items[0].instance.transform.map(|row| row.truncate() / 0.25);
    assert!(items.len() == 1 && renderer.backend().particles().is_empty());
    // The model's x goes to y, its y to z, and its z to x.
    assert!(
        rows.iter().zip([Vec3::Z, Vec3::X, Vec3::Y]).all(|(a, b)| a.abs_diff_eq(b, 1e-4)),
        "{rows:?}"
    );
}

#[test]
fn an_outline_holds_a_models_particles() {
    let outline = Outline::of_model(&model(burst(2.0, Flags(0))), None, Duration::ZERO, Vec3::X);
    assert_eq!(Bounds::of(outline.points().iter().copied()).max, vec3(0.0, 0.25, 0.25));
    assert_eq!(outline.area_facing(Vec3::X), 0.5);
}

prop_compose! {
    fn any_emitter()(
        flags in any::<u32>(),
        shape in 0..3_usize,
        numbers in prop::array::uniform12(-3f32..3.0),
        wind in vector(-4.0..4.0),
        position in vector(-4.0..4.0),
    ) -> Emitter {
        let track = |at: usize| Track::constant(numbers[at]);
        let spline = EmitterShape::Spline([position, wind, -wind, Vec3::ONE].into());
        let mut emitter = Emitter {
            flags: Flags(flags),
            shape: [EmitterShape::Plane, EmitterShape::Sphere, spline][shape].clone(),
            quads: ParticleQuads::HeadAndTail,
            position,
            wind,
            speed: track(0),
            variation: track(1),
            vertical_range: track(2),
            horizontal_range: track(3),
            length: track(4),
            width: track(5),
            z_source: track(6),
            gravity: track(7),
            drag: numbers[8],
            wind_time: numbers[9],
            tail_time: numbers[10],
            ..steady()
        };
        emitter.over_life.keys[1].size = numbers[11];
        emitter
    }
}

proptest! {
    #![proptest_config(crate::config(200))]

    #[test]
    fn an_emitter_runs_whenever_any_of_its_quads_could_show(
        parent in any_emitter(),
        child in prop::option::of(any_emitter()),
        scale in 0.1f32..4.0,
        has_rig: bool,
    ) {
        let (mut watch, id) = Watch::of(model(Emitter { child_model: child.map(model), ..parent }));
        watch.put(id, Affine3A::from_scale(Vec3::splat(scale)));
        let rig = has_rig.then(|| watch.scene.add_rig().unwrap());
        watch.scene.edit_instance(id, |instance| instance.rig = rig).unwrap();
        watch.scene.set_time(Duration::from_millis(900));
        watch.view = from_above();

        let snapshot = watch.simulation.advance(&watch.scene, &watch.view).unwrap();
        let effects = snapshot.effects.iter().next().unwrap();
        let mut farthest = 0.0_f32;
        for (_, live) in effects.state.emitters(&effects.placed.instance) {
            let viewer = live.viewer(Vec3::ZERO, 1.0);
            let axis = live.flat_axes().map_or(1.0, |axes| axes[0].length().max(1.0));
            for particle in (0..live.count()).filter_map(|index| viewer.get(index)) {
                let end =
                    particle.position.length().max((particle.position + particle.tail()).length());
                farthest = farthest.max(end + particle.size.abs() * axis * 2_f32.sqrt());
            }
        }
        // The camera has its back to the emitter, and sees only what is that far from it.
        let eye = CENTER + Vec3::Z * farthest;
        watch.view = plain(Camera::look_at(eye - Vec3::Z * 0.5, eye + Vec3::Z));
        prop_assert!(!watch.emitters_at(900).is_empty());
    }
}
