//! The ribbons of an M2.

use benilla_data::{Files, Warning};
use benilla_math::animation::Playhead;
use benilla_math::glam::{Vec3, vec3};
use benilla_math::model::BlendMode;
use benilla_scene::{Model, Wrap};

use crate::{
    first_texel, load,
    make::{self, Put, m2::M2},
};

fn read(bytes: Vec<u8>) -> (Model, Vec<Warning>) {
    let files = Files::default().with("a.m2", bytes).with("a.blp", make::plain_blp([1, 2, 3, 4]));
    let (scene, subject) = load("a.m2", &files);
    (scene.instance(subject.instances[0]).unwrap().model.clone(), subject.report.warnings)
}

#[test]
fn a_ribbon_is_read_whole() {
    let (model, warnings) = read(M2::triangle("a.blp").with_ribbon().0);
    assert_eq!(warnings, []);
    let [ribbon] = &model.desc().ribbons[..] else { panic!() };
    assert_eq!((ribbon.bone, ribbon.position), (Some(1), vec3(0.0, 0.0, 3.0)));
    assert_eq!([ribbon.rate, ribbon.life, ribbon.gravity], [19.5, 0.5, 6.0]);
    assert_eq!([ribbon.columns, ribbon.rows], [3, 2]);

    let at = |time| Playhead { time, ..Playhead::default() };
    assert_eq!(ribbon.color.sample(at(0), Vec3::ZERO), vec3(0.0, 1.0, 1.0));
    let numbers = [&ribbon.alpha, &ribbon.above, &ribbon.below].map(|it| it.sample(at(0), 0.0));
    assert_eq!(numbers, [1.0, 0.25, 0.75]);
    // The file asks for these two to be mixed, which the game ignores.
    assert_eq!([999, 1000].map(|time| ribbon.cell.sample(at(time), 0.0)), [1.0, 4.0]);
    assert_eq!([4999, 5000].map(|time| ribbon.visible.sample(at(time), 1.0)), [1.0, 0.0]);

    let [first, second] = &ribbon.layers[..] else { panic!() };
    assert_eq!(first.material.blend, BlendMode::Alpha);
    assert_eq!(
        (first_texel(&first.texture), first.wrap),
        ([1, 2, 3, 4], [Wrap::Repeat, Wrap::Clamp])
    );
    assert_eq!(first_texel(&second.texture), [255; 4], "it has no texture");
}

#[test]
fn a_bad_ribbon_costs_only_itself() {
    let m2 = M2::triangle("a.blp").with_ribbon();
    let record = m2.offset(M2::RIBBONS);
    for (at, word, words) in [
        (M2::RIBBONS + 4, u32::MAX, "the ribbons"),
        (record + 0x18, u32::MAX, "a ribbon's textures"),
        (record + 0x1C, 9, "materials of a ribbon"),
        (record + 0x5C + 24, u32::MAX, "a track's values"),
    ] {
        let (model, warnings) = read([&m2.0[..], &[0; 64]].concat().put(at, word));
        assert_eq!([model.desc().batches.len(), model.desc().ribbons.len()], [1, 0]);
        assert!(warnings.iter().any(|it| it.to_string().contains(words)), "{warnings:?}");
    }
}

#[test]
fn junk_among_a_ribbons_numbers_is_read_as_zero() {
    let m2 = M2::triangle("a.blp").with_ribbon();
    let record = m2.offset(M2::RIBBONS);
    let (model, _) = read(m2.0.put(record + 4, 99_u16).put(record + 0x94, [f32::NAN; 3]));
    let ribbon = &model.desc().ribbons[0];
    assert_eq!((ribbon.bone, [ribbon.rate, ribbon.life, ribbon.gravity]), (None, [0.0; 3]));
}
