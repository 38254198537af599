//! The particle emitters of M2s.

use std::time::Duration;

use benilla_data::{Assets, Files, Source, Warning, facts::Facts, formats::FileFormat};
use benilla_math::glam::{Vec3, vec3};
use benilla_math::model::BlendMode;
use benilla_math::particle::{Atlas, CellRange, EmitterFlags, Follow, ParticleQuads, Twinkle};
use benilla_scene::low_level::Simulation;
use benilla_scene::{Camera, EmitterShape, Model, Size, View, limits};

use crate::{
    assert_no_errors, first_texel, load, load_lone,
    make::{self, Put, m2::M2},
    outside,
};

/// The model, with a texture, and the warnings of loading it.
fn read(m2: M2) -> (Model, Vec<Warning>) {
    let files = Files::default().with("a.m2", m2.0).with("a.blp", make::plain_blp([1, 2, 3, 4]));
    let assets = Assets::new(&files);
    let model = assets.model("a.m2");
    let report = assets.report();
    assert_no_errors(&report);
    (model, report.warnings)
}

/// The triangle, with an emitter for each record that `edit` makes of a plain one.
fn emitting(edit: impl FnOnce(&mut M2, Vec<u8>) -> Vec<Vec<u8>>) -> M2 {
    let mut m2 = M2::triangle("a.blp");
    let plain = m2.emitter();
    let records = edit(&mut m2, plain);
    m2.set(M2::EMITTERS, &records);
    m2
}

#[test]
fn every_field_of_an_emitter_is_read_from_its_place() {
    let (model, warnings) = read(emitting(|_, plain| {
        let floats: [f32; 22] = std::array::from_fn(|at| at as f32 + 1.0);
        let record = plain
            .put(0x04, 0x8010_u32)
            .put(0x08, [1.0, 2.0, f32::NAN])
            .put(0x14, 1_u16)
            .put(0x28, [4_u16, 2, 2, 0, 2, 8])
            .put(0x150, [1_u8, 2, 3, 4])
            .put(0x168, [1_u16, 2, 3, 4, 5, 6, 7, 8, 9, 10])
            .put(0x17C, floats);
        vec![record]
    }));
    assert_eq!(warnings, []);
    let emitter = &model.desc().emitters[0];
    assert_eq!(emitter.flags, EmitterFlags::BURST | EmitterFlags::EMITTER_SPACE);
    assert_eq!((emitter.bone, emitter.position), (Some(1), vec3(1.0, 2.0, 0.0)));
    assert_eq!((emitter.blend, &emitter.shape), (BlendMode::AlphaAdd, &EmitterShape::Sphere));
    assert_eq!((emitter.quads, emitter.atlas), (ParticleQuads::HeadAndTail, Atlas::new(8, 2)));
    assert_eq!(first_texel(&emitter.texture), first_texel(&model.desc().batches[0].stage.texture));
    let curve = emitter.over_life;
    assert_eq!((curve.keys[0].color, curve.repeats), ([3, 2, 1, 4], [3, 6]));
    assert_eq!(curve.head_cells[1], CellRange { from: 4, to: 5 });
    assert_eq!(curve.tail_cells[1], CellRange { from: 9, to: 10 });
    assert_eq!(emitter.twinkle, Twinkle { speed: 2.0, fraction: 3.0, scales: [4.0, 5.0] });
    assert_eq!(
        [emitter.tail_time, emitter.inherit_scale, emitter.drag, emitter.spin],
        [1.0, 6.0, 7.0, 8.0]
    );
    assert_eq!(emitter.tumble, [vec3(9.0, 10.0, 11.0), vec3(12.0, 13.0, 14.0)]);
    assert_eq!((emitter.wind, emitter.wind_time), (vec3(15.0, 16.0, 17.0), 18.0));
    assert_eq!(emitter.follow, Follow { speeds: [19.0, 21.0], shares: [20.0, 22.0] });
}

#[test]
fn a_converted_file_may_have_its_blend_and_shape_in_bytes() {
    let (model, _) = read(emitting(|_, plain| vec![plain.put(0x28, [4_u8, 2, 0, 0])]));
    let emitter = &model.desc().emitters[0];
    assert_eq!((emitter.blend, &emitter.shape), (BlendMode::AlphaAdd, &EmitterShape::Sphere));
}

#[test]
fn a_flawed_emitter_costs_only_itself_and_is_named() {
    type Flaw = fn(&mut M2, Vec<u8>) -> Vec<u8>;
    let flaws: [(Flaw, &str, usize); 5] = [
        (|_, record| record.put(0x2A, 9_u16), "shape 9", 1),
        (|_, record| record.put(0x4C, u32::MAX), "a track's values", 1),
        (|_, record| record.put(0x2A, 3_u16).put(0x1D4, u32::MAX), "points in a spline", 1),
        (|m2, record| m2.naming(record, 0x18, "lost.mdx"), "lost.mdx", 1),
        (|m2, record| m2.naming(record, 0x20, "lost.mdx"), "lost.mdx", 2),
    ];
    for (flaw, words, kept) in flaws {
        let (model, warnings) = read(emitting(|m2, plain| vec![flaw(m2, plain.clone()), plain]));
        assert_eq!((model.desc().emitters.len(), model.desc().batches.len()), (kept, 1), "{words}");
        assert!(matches!(&warnings[..], [it] if it.to_string().contains(words)), "{warnings:?}");
    }
    let too_many = emitting(|_, plain| vec![plain; limits::EMITTERS + 1]);
    let junk = M2(M2::triangle("a.blp").0.put(M2::EMITTERS, [9, u32::MAX]));
    for (model, warnings) in [too_many, junk].map(read) {
        assert!(!model.has_effects() && model.desc().batches.len() == 1);
        assert!(warnings[0].to_string().contains("particle emitters"), "{warnings:?}");
    }
}

#[test]
fn a_model_that_is_its_own_particle_and_child_loads() {
    let (model, warnings) = read(M2::with_emitters("a.blp", "A.mdx"));
    assert_eq!(warnings, []);
    let [_, sphere, spline] = &model.desc().emitters[..] else { panic!("not three emitters") };
    assert_eq!(sphere.children().len(), 3);
    assert!(!sphere.enabled.interpolated);
    assert!(matches!(&spline.shape, EmitterShape::Spline(points) if points[3] == Vec3::ONE));
    for emitter in [spline, &sphere.children()[2]] {
        assert_eq!(emitter.particle_model.as_ref().unwrap().desc().batches.len(), 1);
    }
    let source = Source::new("a.m2", M2::with_emitters("a.blp", "lost.mdx").0);
    assert!(matches!(Facts::of(FileFormat::M2, source), Ok(Facts::M2(it)) if it.emitters == 3));
}

#[test]
fn a_model_of_only_emitters_has_the_bounds_of_its_particles() {
    let mut m2 = M2::empty();
    let emitter = m2.emitter();
    m2.set(M2::EMITTERS, &[emitter]);
    let (_, subject) = load("a.m2", &Files::default().with("a.m2", m2.0));
    assert!((2.1..2.25).contains(&subject.bounds.max.z), "{:?}", subject.bounds);
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_campfire_burns_within_its_worked_out_counts_and_bounds() {
    let path = outside("public/m2/World/Azeroth/elwynn/passivedoodads/Campfire/ElwynnCampfire.m2");
    let (mut scene, _) = load_lone(path);
    let view = View::new(Camera::look_at(Vec3::splat(4.0), Vec3::ZERO), Size::new(64, 64));
    let wanted = [(25, 0.2766, 0.8416), (35, 0.8396, 1.9655), (56, 0.8090, 1.0724)];
    let mut simulation = Simulation::default();
    let mut total = 0;
    for frame in 0..600 {
        scene.set_time(Duration::from_secs(frame) / 60);
        let snapshot = simulation.advance(&scene, &view).unwrap();
        let effects = snapshot.effects.iter().next().unwrap();
        let emitters = effects.state.emitters(&effects.placed.instance);
        for ((_, live), (count, side, top)) in emitters.zip(wanted) {
            total += live.count();
            assert!((count - 1..=count + 2).contains(&live.count()), "{frame}: {}", live.count());
            let viewer = live.viewer(effects.state.anchor, 1.0);
            let emitter = live.emitter.position.with_z(0.0);
            for position in (0..live.count()).map(|index| viewer.position(index)) {
                assert!(
                    (position - emitter).abs().cmple(vec3(side, side, top)).all(),
                    "{position}"
                );
            }
        }
    }
    assert!((total as f32 / 600.0 - 117.8).abs() < 0.3, "{total}");
}
