//! M2s: their meshes, batches and tracks.

use approx::assert_abs_diff_eq;
use benilla_cpu::CpuBackend;
use benilla_data::{Files, Subject, Warning, describe, facts::Facts};
use benilla_frame::Encoding;
use benilla_frame::{Blend, Frame, Pass};
use benilla_math::{
    animation::{BonePose, CameraAxes, Playhead, Variation},
    glam::{Affine3A, Quat, Vec3, Vec4, vec3},
    model::{BlendMode, StageOperation, skin},
};
use benilla_plan::Renderer;
use benilla_scene::low_level::Scene;
use benilla_scene::{Coordinates, Instance, Model, ModelDesc, Size, Wrap};

use crate::{
    assert_fails, first_texel, load, load_lone,
    make::{self, Folder, Put, m2::M2},
    outside,
};

fn only_model((scene, _): &(Scene, Subject)) -> Model {
    scene.instances().next().unwrap().1.model.clone()
}

fn read(bytes: Vec<u8>) -> Model {
    only_model(&load("a.m2", &Files::default().with("a.m2", bytes)))
}

#[test]
fn a_model_is_read_whole() {
    for version in [256_u32, 257] {
        let files = Files::default().with("A/tree.m2", M2::triangle("bark.blp").0.put(4, version));
        let loaded = load(r"a\TREE.mdl", &files.with("bark.blp", make::plain_blp([1, 2, 3, 4])));
        assert_eq!(loaded.1.report.warnings, []);
        let model = only_model(&loaded);
        let desc = model.desc();
        let now = Playhead { sequence: 0, time: 250, age: 0 };
        assert_eq!(
            (&desc.indices[..], desc.sphere),
            (&[0, 1, 2][..], Some((vec3(0.5, 0.0, 1.0), 1.2)))
        );
        assert_eq!(
            (desc.vertices[1].position, desc.vertices[1].bones[0]),
            (vec3(0.0, 0.0, 2.0), 1)
        );
        assert_eq!((model.sequence(0), desc.sequences[1].span.start), (Some(1), 2000));
        assert_eq!((desc.bones[0].parent, desc.bones[1].parent), (None, Some(0)));
        assert_eq!(desc.bones[0].motion.translation.sample(now, Vec3::ZERO), Vec3::X);

        let batch = &desc.batches[0];
        assert_eq!((batch.material.blend, batch.material.two_sided), (BlendMode::Alpha, true));
        assert_eq!(first_texel(&batch.stage.texture), [1, 2, 3, 4]);
        assert_eq!(
            (batch.stage.wrap, batch.second.is_some()),
            ([Wrap::Repeat, Wrap::Clamp], false)
        );
        assert_eq!(batch.stage.motion.translation.sample(now, Vec3::ZERO), Vec3::X);
        assert_eq!(batch.color.sample(now, Vec3::ONE), vec3(1.0, 0.5, 0.0));
        assert_abs_diff_eq!(batch.transparency.sample(now, 1.0), 0.5, epsilon = 1e-4);
        let lights: Vec<_> = loaded.0.lights().map(|light| (light.position, light.color)).collect();
        assert_eq!(lights, [(vec3(0.0, 0.0, 2.0), vec3(1.0, 0.5, 0.0))]);
    }
}

#[test]
fn a_bad_light_or_uv_animation_costs_only_itself() {
    for (field, words) in [(M2::LIGHTS, "the lights"), (M2::UV_ANIMATIONS, "the UV animations")] {
        let files = Files::default().with("a.m2", M2::triangle("").0.put(field + 4, u32::MAX));
        let loaded = load("a.m2", &files);
        assert_eq!(only_model(&loaded).desc().batches.len(), 1);
        assert!(loaded.1.report.warnings.iter().any(|warning| warning.to_string().contains(words)));
    }
}

#[test]
fn the_view_with_the_most_bones_is_drawn_and_the_later_on_a_tie() {
    let mut m2 = M2::triangle("");
    let views = [([0, 1, 2], 64), ([1, 2, 0], 64), ([2, 0, 1], 21), ([0, 2, 1], 9999)];
    let views = views.map(|(corners, palette)| m2.view(&corners, palette));
    m2.set(M2::VIEWS, &views);
    assert_eq!(read(m2.0).desc().indices, [1, 2, 0]);
}

#[test]
fn a_model_may_have_no_geometry() {
    let (scene, subject) = load("a.m2", &Files::default().with("a.m2", M2::empty().0));
    assert!(subject.bounds.is_empty() && scene.instances().count() == 1);
}

#[test]
fn zero_normals_a_sphere_map_and_a_weight_of_zero_are_kept() {
    let m2 = M2::triangle("a.blp");
    let vertex = m2.offset(M2::VERTICES);
    let lookup = m2.offset(M2::COORDINATE_LOOKUP);
    let weight = m2.offset(m2.offset(M2::TRANSPARENCIES) + 20);
    let bytes =
        m2.0.put(vertex + 20, [0.0, 0.0, 0.0, f32::NAN]).put(lookup, u16::MAX).put(weight, 0_i16);
    let model = read(bytes);
    let vertex = model.desc().vertices[0];
    let batch = &model.desc().batches[0];
    assert_eq!((vertex.normal, vertex.uv[0].x), (Vec3::ZERO, 0.0));
    assert_eq!(batch.stage.coordinates, Coordinates::Sphere);
    assert_eq!(batch.transparency.sample(Playhead::default(), 1.0), 0.0);
}

#[test]
fn a_bone_turns_by_its_stored_keys_made_unit() {
    let mut m2 = M2::triangle("a.blp");
    let keys = [m2.array(&[0_u32]), m2.array(&[[0.0_f32, 0.0, 3.0, 4.0]])];
    // The rotation is a bone's second track, and a track ends with its times and its values.
    let place = m2.offset(M2::BONES) + 12 + 28 + 12;
    let model = read(m2.0.put(place, keys));
    let turn = model.desc().bones[0].motion.rotation.values[0];
    assert!(turn.abs_diff_eq(Quat::from_xyzw(0.0, 0.0, 0.6, 0.8), 1e-6), "{turn}");
}

#[test]
fn a_second_stage_follows_the_first_in_each_lookup() {
    let mut m2 = M2::triangle("a.blp");
    m2.set(M2::TEXTURE_LOOKUP, &[vec![0, 0], vec![0, 0]]);
    m2.set(M2::COORDINATE_LOOKUP, &[vec![0, 0], vec![1, 0]]);
    let batch = m2.offset(m2.offset(M2::VIEWS) + 32);
    let second = read(m2.0.put(batch + 14, 2_u16)).desc().batches[0].second.clone().unwrap();
    assert_eq!(
        (second.coordinates, second.motion.translation.values.len()),
        (Coordinates::Second, 0)
    );
}

#[test]
fn a_stage_reads_the_uv_set_of_its_own_number() {
    let coordinates = |lookup: &[u16], place: u16, after: &[u8]| {
        let mut m2 = M2::triangle("a.blp");
        m2.set(M2::TEXTURE_LOOKUP, &[vec![0, 0], vec![0, 0]]);
        m2.set(
            M2::COORDINATE_LOOKUP,
            &lookup.iter().map(|entry| entry.to_le_bytes().into()).collect::<Vec<_>>(),
        );
        m2.0.extend(after);
        let batch = m2.offset(m2.offset(M2::VIEWS) + 32);
        let model = read(m2.0.put(batch + 14, 2_u16).put(batch + 18, place));
        let batch = &model.desc().batches[0];
        [batch.stage.coordinates, batch.second.as_ref().unwrap().coordinates]
    };
    use Coordinates::{First, Second, Sphere};
    assert_eq!(coordinates(&[1, 0], 0, &[]), [First, Second]);
    assert_eq!(coordinates(&[2, 3], 0, &[]), [First, Sphere]);
    assert_eq!(coordinates(&[0], 1, &[9, 0, 0, 0]), [Sphere, Second]);
    assert_eq!(coordinates(&[0], 0, &[]), [First, Sphere]);
    assert_eq!(coordinates(&[], 0, &[0; 4]), [Sphere, Sphere]);
}

#[test]
fn version_257_names_the_operation_of_each_stage() {
    let operations = |version: u32| {
        let mut m2 = M2::triangle("a.blp");
        m2.set(M2::TEXTURE_LOOKUP, &[vec![0, 0], vec![0, 0]]);
        m2.set(M2::STAGE_OPERATIONS, &[vec![4, 0]]);
        let batch = m2.offset(m2.offset(M2::VIEWS) + 32);
        let model = read(m2.0.put(4, version).put(batch + 14, 2_u16));
        let batch = &model.desc().batches[0];
        [batch.stage.operation, batch.second.as_ref().unwrap().operation]
    };
    assert_eq!(operations(256), [None, None]);
    assert_eq!(operations(257), [StageOperation::Modulate2x, StageOperation::Modulate].map(Some));
}

#[test]
fn a_textures_name_runs_to_its_nul_whatever_its_count() {
    for (count, texel) in [(3_u32, [1, 2, 3, 4]), (u32::MAX, [1, 2, 3, 4]), (1, [255; 4])] {
        let m2 = M2::triangle("bark.blp");
        let texture = m2.offset(M2::TEXTURES);
        let files = Files::default().with("a.m2", m2.0.put(texture + 8, count));
        let loaded = load("a.m2", &files.with("bark.blp", make::plain_blp([1, 2, 3, 4])));
        assert_eq!(first_texel(&only_model(&loaded).desc().batches[0].stage.texture), texel);
    }
}

#[test]
fn a_nan_in_a_pivot_or_a_key_is_read_as_neutral() {
    let m2 = M2::triangle("");
    let bone = m2.offset(M2::BONES);
    let shift = m2.offset(bone + 12 + 20);
    let color = m2.offset(m2.offset(M2::COLORS) + 20);
    let bytes = m2.0.put(bone + 96, [1.0, f32::NAN, 3.0]);
    let model = read(bytes.put(shift + 16, f32::INFINITY).put(color, f32::NAN));
    let desc = model.desc();
    assert_eq!(desc.bones[0].pivot, vec3(1.0, 0.0, 3.0));
    assert_eq!(desc.bones[0].motion.translation.values[1], Vec3::ZERO);
    assert_eq!(desc.batches[0].color.values[0], Vec3::ONE);
}

#[test]
fn a_vertex_at_no_position_costs_only_its_triangles() {
    let mut m2 = M2::triangle("");
    let view = m2.view(&[0, 1, 2, 1, 2, 1], 21);
    m2.set(M2::VIEWS, &[view]);
    let vertex = m2.offset(M2::VERTICES);
    let model = read(m2.0.put(vertex, f32::NAN));
    assert_eq!(model.desc().indices, [0, 0, 0, 1, 2, 1]);
    assert_eq!(model.bounds().max, vec3(1.0, 0.0, 2.0));
}

#[test]
fn a_flaw_in_what_is_not_drawn_costs_nothing() {
    let mut m2 = M2::triangle("");
    let sound = m2.0[m2.offset(M2::TEXTURES)..][..16].to_vec();
    m2.set(M2::TEXTURES, &[sound, vec![0; 16].put(8, [9, u32::MAX])]);
    let view = m2.view(&[0, 1, 2, 0, 0, 0], 21);
    m2.set(M2::VIEWS, &[view]);
    let indices = m2.offset(m2.offset(M2::VIEWS) + 8);
    let submesh = m2.offset(m2.offset(M2::VIEWS) + 24);
    let bone = m2.offset(M2::BONES);
    let unused_index = m2.0.put(submesh + 10, 3_u16).put(indices + 8, 999_u16);
    let unused_global_sequences = unused_index.put(M2::GLOBAL_SEQUENCES + 4, u32::MAX);
    let own_parent = unused_global_sequences.put(bone + 8, 0_i16);
    let loaded = load("a.m2", &Files::default().with("a.m2", own_parent));
    let model = only_model(&loaded);
    assert_eq!(model.desc().batches[0].indices, 0..3);
    assert_eq!(model.desc().bones[0].parent, None);
    let warnings = &loaded.1.report.warnings;
    assert!(warnings.iter().any(|it| it.to_string().contains("bone 0 is a child of bone 0")));
}

#[test]
fn priority_planes_and_variations_are_read() {
    let m2 = M2::triangle("");
    let batch = m2.offset(m2.offset(M2::VIEWS) + 32);
    let sequence = m2.offset(M2::SEQUENCES);
    let bytes = m2.0.put(batch + 1, 7_u8).put(batch + 2, -3_i16).put(sequence + 20, 1638_u16);
    let model = read(bytes.put(sequence + 24, [2_u32, 5]).put(sequence + 64, 1_i16));
    assert_eq!(model.desc().batches[0].sorting.priority_plane, -3);
    let variation = Variation { chance: 1638, next: Some(1), min_repeats: 2, max_repeats: 5 };
    assert_eq!(model.desc().sequences[0].variation, variation);
}

#[test]
fn a_skin_comes_from_the_tables_or_from_beside_the_model() {
    let m2 = M2::triangle("");
    let texture = m2.offset(M2::TEXTURES);
    let folder = Folder::new();
    folder.write("Creature/Hare/Hare.m2", m2.0.put(texture, 11_u32));
    let skin = || {
        let loaded = load("Creature/Hare/Hare.m2", &folder.files());
        let warned = loaded.1.report.warnings.iter().any(|w| matches!(w, Warning::MissingSkin(_)));
        (first_texel(&only_model(&loaded).desc().batches[0].stage.texture), warned)
    };
    assert!(skin().1, "with no skin at hand there is a warning");
    folder.write("Creature/Hare/Brown.blp", make::plain_blp([2; 4]));
    folder.write("Creature/Hare/HareSkin.blp", make::plain_blp([1; 4]));
    assert_eq!(skin(), ([1; 4], false));
    let models = make::dbc(3, &[7, 0, 1], b"\0Creature\\Hare\\Hare.mdx\0");
    let displays = make::dbc(9, &[1, 7, 0, 0, 0, 0, 1, 0, 0], b"\0Brown\0");
    folder.write("DBFilesClient/CreatureModelData.dbc", models);
    folder.write("DBFilesClient/CreatureDisplayInfo.dbc", displays);
    assert_eq!(skin(), ([2; 4], false));
}

#[test]
fn a_bad_model_is_refused_with_the_place() {
    let refuse = |bytes: Vec<u8>, words: &[&str]| {
        let files = Files::default().with("bad.m2", bytes);
        assert_fails(Subject::from_files(&mut Scene::new(), "bad.m2", &files), words);
    };
    let m2 = M2::triangle("a.blp");
    refuse(m2.0.clone().put(4, 264_u32), &["bad.m2", "M2 version 264"]);
    refuse(m2.0.clone().put(M2::VERTICES, u32::MAX), &["bad.m2", "the vertices at byte 341"]);
    refuse(m2.0.clone().put(M2::VERTICES, 2_u32), &["bad.m2", "vertex 2 of 2"]);
    let lookup_past_the_end = m2.0.clone().put(M2::COORDINATE_LOOKUP + 4, m2.0.len() as u32);
    refuse(lookup_past_the_end, &["bad.m2", "the coordinate lookup"]);
    let name = m2.offset(m2.offset(M2::TEXTURES) + 8);
    let cut_in_name = [&m2.0[..], &m2.0[name..name + 3]].concat();
    let cut_in_name = cut_in_name.put(m2.offset(M2::TEXTURES) + 12, m2.0.len() as u32);
    refuse(cut_in_name, &["bad.m2", "a texture's name"]);
    for length in 0..m2.0.len() - 1 {
        refuse(m2.0[..=length].to_vec(), &["bad.m2"]);
    }
}

#[test]
fn arrays_that_overlap_cannot_multiply_a_file() {
    let mut m2 = M2::empty();
    m2.set(M2::BONES, &vec![vec![0; 108].put(8, -1_i16).put(24, [20_000_u32, 0, 1, 0]); 1000]);
    let files = Files::default().with("bad.m2", m2.0);
    assert_fails(Subject::from_files(&mut Scene::new(), "bad.m2", &files), &["bad.m2", "limit"]);
}

const CAMPFIRE: &str = "World/Azeroth/elwynn/passivedoodads/Campfire/ElwynnCampfire.m2";
const RABBIT: &str = "Creature/Rabbit2/Rabbit2.m2";
const TREE: &str = "World/Azeroth/elwynn/passivedoodads/trees/elwynntreecanopy01.m2";

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn public_models_have_their_known_facts() {
    let folder = outside("public/m2");
    for (name, counts) in [(TREE, [635, 1, 2]), (RABBIT, [831, 45, 18]), (CAMPFIRE, [460, 7, 1])] {
        let Facts::M2(facts) = describe(folder.join(name)).unwrap() else { panic!("{name}") };
        assert_eq!([facts.vertices, facts.bones, facts.sequences], counts, "{name}");
    }
    for name in [TREE, RABBIT] {
        assert_eq!(load_lone(folder.join(name)).1.report.warnings, [], "{name}");
    }
    assert_fails(describe(folder.join("../other-versions/tank.m2")), &["tank.m2", "version 264"]);

    let fire = only_model(&load_lone(folder.join(CAMPFIRE))).desc().bones[0].clone();
    assert_eq!((fire.flags.0, fire.motion.scale.global_length), (0x208, Some(3333)));
    let scale = fire.motion.scale.sample(Playhead { age: 4333, ..Playhead::default() }, Vec3::ONE);
    assert_abs_diff_eq!(scale.x, 0.94230, epsilon = 1e-5);
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_public_rabbit_poses_as_worked_out() {
    let folder = outside("public/m2");
    let model = only_model(&load_lone(folder.join(RABBIT)));
    let desc = model.desc();
    assert_eq!((desc.batches[0].indices.len(), &desc.indices[..3]), (3372, &[102, 103, 104][..]));
    let playhead = |id, elapsed| {
        let sequence = model.sequence(id).unwrap();
        Playhead { sequence, time: desc.sequences[sequence].span.time(elapsed), age: 0 }
    };
    let stand = playhead(0, 500);
    let run = playhead(5, 250);
    assert_eq!((stand.sequence, stand.time, run.sequence, run.time), (2, 12165, 1, 7516));
    let turn = Vec4::from(desc.bones[2].motion.rotation.sample(run, Quat::IDENTITY));
    assert!(turn.abs_diff_eq(Vec4::new(0.05855, -0.33538, -0.08115, 0.93675), 1e-4), "{turn}");

    for (at, vertex, expected) in [
        (stand, 0, [-0.15874, 0.13361, 0.22126]),
        (stand, 605, [-0.10339, 0.04512, 0.02876]),
        (run, 0, [-0.13763, 0.14424, 0.20556]),
        (run, 605, [-0.04380, 0.05376, 0.08382]),
    ] {
        let mut palette: Vec<Affine3A> = Vec::new();
        for bone in &desc.bones {
            let pose = BonePose {
                flags: bone.flags,
                pivot: bone.pivot,
                translation: bone.motion.translation.sample(at, Vec3::ZERO),
                rotation: bone.motion.rotation.sample(at, Quat::IDENTITY),
                scale: bone.motion.scale.sample(at, Vec3::ONE),
            };
            let parent = bone.parent.map_or(Affine3A::IDENTITY, |parent| palette[parent]);
            palette.push(pose.transform(&parent, &CameraAxes::default()));
        }
        let vertex = desc.vertices[vertex];
        let posed = skin(vertex.weights, |i| palette[usize::from(vertex.bones[i])].into());
        assert!(posed.point(vertex.position).abs_diff_eq(expected.into(), 1e-4), "{expected:?}");
    }
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_public_main_menu_blends_in_the_order_worked_out() {
    let folder = outside("public/game/Interface/Glues/Models");
    let loaded = load_lone(folder.join("UI_MainMenu/UI_MainMenu.m2"));
    let ModelDesc { vertices, indices, batches, sequences, cameras, .. } =
        only_model(&loaded).desc().clone();
    let mut desc =
        ModelDesc { vertices, indices, batches, sequences, cameras, ..ModelDesc::default() };
    // Batch n is cut to n + 1 triangles, by which its draw is known.
    for (batch, triangles) in desc.batches.iter_mut().zip(1..) {
        batch.indices = 0..3 * triangles;
    }
    let mut scene = Scene::new();
    let id =
        scene.add_instance(Instance::new(Model::new(desc).unwrap(), Affine3A::IDENTITY)).unwrap();
    let view = scene.model_view(id, 0, Size::new(4, 3)).unwrap();

    let mut order = Vec::new();
    let mut renderer = Renderer::new(CpuBackend::new());
    let inspect = |_: &mut CpuBackend, frame: &Frame| {
        for pass in frame.passes() {
            let Pass::Render(pass) = pass else { continue };
            for draw in frame.draws(pass) {
                if !matches!(draw.pipeline.blend, Blend::Replace | Blend::Keep) {
                    order.push(draw.elements.len() / 3 - 1);
                }
            }
        }
        Ok(())
    };
    renderer.draw_with(&scene, &view, Encoding::Gamma, inspect).unwrap();
    assert_eq!(order, [14, 18, 19, 10, 4, 5, 16, 17, 13]);
}
