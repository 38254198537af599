//! The figure's model: its mesh, bones and animations.

use std::f32::consts::TAU;

use benilla_math::{
    animation::{Key, Span},
    color::{Rgb8, to_byte},
};
use benilla_scene::procedural::{MeshBuilder, smoothstep};
use benilla_scene::{Bone, Bounds, Error, Model, Sequence, Size, Texture, Track, Vertex};
use glam::{Quat, Vec2, Vec3, vec2, vec3};

use crate::Action;

const HIPS: u8 = 0;
const CHEST: u8 = 1;
const HEAD: u8 = 2;
const CLOAK: u8 = 3;
/// The left limb's upper bone. Its lower bone follows, and then the right limb's two.
const ARM: u8 = 4;
const LEG: u8 = 8;
const BONES: usize = 12;

const SHOULDER: Vec3 = vec3(0.0, 0.3, 1.44);
const ELBOW: Vec3 = vec3(0.0, 0.38, 1.16);
const HAND: Vec3 = vec3(0.0, 0.41, 0.86);
const HIP: Vec3 = vec3(0.0, 0.13, 0.92);
const KNEE: Vec3 = vec3(0.0, 0.14, 0.5);

/// Each action with its length in milliseconds.
const ACTIONS: [(Action, u32); 4] =
    [(Action::Stand, 4000), (Action::Walk, 900), (Action::Run, 600), (Action::Death, 1000)];
/// The intervals between keys in each action.
const KEYS: u32 = 16;

/// A colour of `PALETTE`, which is the model's texture.
#[derive(Clone, Copy)]
enum Swatch {
    Skin,
    Beard,
    Tunic,
    Cloak,
    Leather,
    Gold,
    Dark,
}

const PALETTE: [u32; 7] = [0xFFC498, 0xF4F0E8, 0x6C94E8, 0xC04038, 0x8C5C34, 0xFFD050, 0x383040];

/// Colours a shape and binds it to a bone. Below the height of a `joint`, the next bone takes over.
fn skin(vertices: &mut [Vertex], swatch: Swatch, bone: u8, joint: Option<f32>) {
    for vertex in vertices {
        let lower = joint.map_or(0, |height| {
            to_byte(smoothstep(height + 0.08, height - 0.08, vertex.position.z))
        });
        vertex.uv = [vec2((f32::from(swatch as u8) + 0.5) / PALETTE.len() as f32, 0.5); 2];
        if lower == 0 {
            vertex.bones = [bone, 0, 0, 0];
            vertex.weights = [255, 0, 0, 0];
        } else {
            vertex.bones = [bone + 1, bone, 0, 0];
            vertex.weights = [lower, 255 - lower, 0, 0];
        }
    }
}

/// A point of the left side, moved to the right side if `right` is 1.
fn mirror(point: Vec3, right: u8) -> Vec3 {
    point.with_y(if right == 1 { -point.y } else { point.y })
}

fn body(mesh: &mut MeshBuilder) {
    // Adds a surface of revolution through rings, each a height and a radius.
    let mut lathe = |rings: &[(f32, f32)], depth: f32, swatch, bone| {
        let vertices = mesh.grid(12, rings.len() - 1, |u, row| {
            (Vec2::from_angle(u * TAU) * vec2(depth, 1.0) * rings[row].1).extend(rings[row].0)
        });
        skin(vertices, swatch, bone, None);
    };
    lathe(&[(0.62, 0.34), (0.85, 0.29), (1.04, 0.24)], 0.8, Swatch::Tunic, HIPS);
    lathe(&[(0.98, 0.26), (1.09, 0.26)], 0.8, Swatch::Leather, HIPS);
    lathe(&[(1.0, 0.23), (1.25, 0.28), (1.45, 0.29), (1.56, 0.1)], 0.74, Swatch::Tunic, CHEST);
    lathe(&[(1.38, 0.38), (1.5, 0.33), (1.6, 0.12)], 0.7, Swatch::Cloak, CHEST);
    lathe(&[(1.84, 0.1), (1.8, 0.42), (1.82, 0.42), (1.88, 0.19)], 1.0, Swatch::Tunic, HEAD);
    lathe(&[(1.86, 0.205), (1.94, 0.18)], 1.0, Swatch::Gold, HEAD);
    let crown = [
        (vec3(0.0, 0.0, 1.87), 0.19),
        (vec3(-0.02, 0.0, 2.08), 0.11),
        (vec3(-0.16, 0.03, 2.3), 0.0),
    ];
    skin(mesh.tube(10, &crown), Swatch::Tunic, HEAD, None);
    let beard =
        [(vec3(0.24, 0.0, 1.3), 0.0), (vec3(0.16, 0.0, 1.5), 0.11), (vec3(0.06, 0.0, 1.66), 0.14)];
    skin(mesh.tube(8, &beard), Swatch::Beard, HEAD, None);
    for (center, size, swatch, bone) in [
        (vec3(0.01, 0.0, 1.71), vec3(0.17, 0.16, 0.18), Swatch::Skin, HEAD),
        (vec3(-0.05, 0.0, 1.7), vec3(0.16, 0.175, 0.17), Swatch::Beard, HEAD),
        (vec3(0.18, 0.0, 1.69), Vec3::splat(0.04), Swatch::Skin, HEAD),
        (vec3(0.16, 0.065, 1.745), Vec3::splat(0.022), Swatch::Dark, HEAD),
        (vec3(0.16, -0.065, 1.745), Vec3::splat(0.022), Swatch::Dark, HEAD),
        (vec3(0.2, 0.0, 1.035), vec3(0.03, 0.07, 0.06), Swatch::Gold, HIPS),
    ] {
        skin(mesh.sphere(8, |out| center + out * size), swatch, bone, None);
    }
    for facing in [-1.0, 1.0] {
        let cloak = mesh.grid(6, 3, |u, row| {
            let up = row as f32 / 3.0;
            let around = Vec2::from_angle(facing * (u - 0.5) * 2.4);
            (around * vec2(-0.42 + 0.2 * up, 0.48 - 0.16 * up)).extend(0.42 + 1.05 * up)
        });
        skin(cloak, Swatch::Cloak, CLOAK, None);
    }
}

fn limbs(mesh: &mut MeshBuilder) {
    for right in [0, 1] {
        let at = |point| mirror(point, right);
        let arm = ARM + 2 * right;
        let leg = LEG + 2 * right;
        let sleeve = [(at(HAND + Vec3::Z * 0.07), 0.11), (at(ELBOW), 0.085), (at(SHOULDER), 0.1)];
        skin(mesh.tube(8, &sleeve), Swatch::Tunic, arm, Some(ELBOW.z));
        skin(mesh.sphere(6, |out| at(HAND) + out * 0.08), Swatch::Skin, arm + 1, None);
        let hose = [(at(KNEE.with_z(0.3)), 0.08), (at(KNEE), 0.1), (at(HIP), 0.125)];
        skin(mesh.tube(8, &hose), Swatch::Dark, leg, Some(KNEE.z));
        let boot = [
            (at(KNEE.with_z(0.05)), 0.095),
            (at(KNEE.with_z(0.28)), 0.095),
            (at(KNEE.with_z(0.4)), 0.125),
        ];
        skin(mesh.tube(8, &boot), Swatch::Leather, leg + 1, None);
        let foot = |out| at(vec3(0.07, KNEE.y, 0.07)) + out * vec3(0.19, 0.1, 0.085);
        skin(mesh.sphere(8, foot), Swatch::Leather, leg + 1, None);
    }
    // The staff is upright while the right forearm is level.
    let along = |x: f32| mirror(HAND, 1) + Vec3::X * x;
    skin(
        mesh.tube(5, &[(along(-1.1), 0.025), (along(0.85), 0.04)]),
        Swatch::Leather,
        ARM + 3,
        None,
    );
    skin(
        mesh.sphere(6, |out| along(0.93) + out * vec3(0.12, 0.08, 0.08)),
        Swatch::Gold,
        ARM + 3,
        None,
    );
}

/// The figure at one moment of an action.
struct Keyframe {
    /// Each bone's turn about y, in radians. A positive turn swings a hanging limb backwards.
    pitch: [f32; BONES],
    /// How far the hips have moved.
    hips: Vec3,
}

/// The keyframe of an action at `progress`, which runs from 0 to 1.
fn keyframe(action: Action, progress: f32) -> Keyframe {
    let wave = |turns: f32, lag: f32| Vec2::from_angle(TAU * (turns * progress + lag)).y;
    let mut pitch = [0.0; BONES];
    let mut set = |bone: u8, angle: f32| pitch[usize::from(bone)] += angle;
    set(ARM + 1, -0.25);
    set(ARM + 2, -0.15);
    set(ARM + 3, -1.4);
    let hips = match action {
        Action::Stand => {
            set(CHEST, 0.02 * wave(2.0, 0.0));
            set(HEAD, -0.08 + 0.06 * wave(1.0, 0.0));
            set(CLOAK, 0.08 + 0.05 * wave(1.0, 0.3));
            Vec3::ZERO
        }
        Action::Walk | Action::Run => {
            let pace = if action == Action::Run { 1.7 } else { 1.0 };
            for (right, lag) in [(0, 0.0), (1, 0.5)] {
                set(LEG + 2 * right, -pace * (0.08 + 0.5 * wave(1.0, lag)));
                set(LEG + 2 * right + 1, pace * (0.4 + 0.4 * wave(1.0, lag + 0.33)));
                set(ARM + 2 * right, pace * if right == 1 { 0.15 } else { 0.5 } * wave(1.0, lag));
            }
            set(ARM + 1, 1.2 * (1.0 - pace));
            set(CHEST, 0.12 * pace * pace - 0.07);
            set(CLOAK, 0.22 * pace * pace + 0.08 * wave(2.0, 0.0));
            Vec3::Z * pace * (0.035 * wave(2.0, 0.25) - 0.035)
        }
        Action::Death => {
            let fallen = progress * progress;
            let buckle = wave(0.5, 0.0);
            set(HIPS, -1.5 * fallen);
            set(CLOAK, -0.2 * fallen);
            set(ARM, -1.2 * buckle);
            set(ARM + 2, -2.6 * fallen);
            set(ARM + 3, -0.3 * fallen);
            for leg in [LEG, LEG + 2] {
                set(leg, -0.5 * buckle);
                set(leg + 1, buckle);
            }
            vec3(-0.4, 0.0, -0.7) * fallen
        }
    };
    Keyframe { pitch, hips }
}

/// Where an action starts on the timeline.
fn start(index: usize) -> u32 {
    ACTIONS[..index].iter().map(|action| action.1 + 100).sum()
}

/// A track over all the actions, of one value of each keyframe.
fn track<T: Key>(value: impl Fn(Keyframe) -> T) -> Track<T> {
    let mut keys = Vec::new();
    let mut ranges = Vec::new();
    for (index, (action, length)) in ACTIONS.into_iter().enumerate() {
        let first = keys.len() as u32;
        ranges.push([first, first + KEYS]);
        for key in 0..=KEYS {
            let time = start(index) + length * key / KEYS;
            keys.push((time, value(keyframe(action, key as f32 / KEYS as f32))));
        }
    }
    Track { ranges: ranges.into(), ..Track::linear(keys) }
}

fn bones() -> Vec<Bone> {
    let bone = |parent: Option<u8>, pivot| Bone {
        parent: parent.map(usize::from),
        pivot,
        ..Bone::default()
    };
    let mut bones = vec![
        bone(None, HIP.with_y(0.0)),
        bone(Some(HIPS), Vec3::Z * 1.05),
        bone(Some(CHEST), Vec3::Z * 1.56),
        bone(Some(CHEST), vec3(-0.1, 0.0, 1.45)),
    ];
    for (parent, upper, lower) in [(CHEST, SHOULDER, ELBOW), (HIPS, HIP, KNEE)] {
        for right in [0, 1] {
            let upper_bone = bones.len() as u8;
            bones.push(bone(Some(parent), mirror(upper, right)));
            bones.push(bone(Some(upper_bone), mirror(lower, right)));
        }
    }
    for (index, bone) in bones.iter_mut().enumerate() {
        bone.motion.rotation = track(|keyframe| Quat::from_rotation_y(keyframe.pitch[index]));
    }
    bones[usize::from(HIPS)].motion.translation = track(|keyframe| keyframe.hips);
    bones
}

pub fn model() -> Result<Model, Error> {
    let mut mesh = MeshBuilder::default();
    body(&mut mesh);
    limbs(&mut mesh);
    let texels = PALETTE.iter().flat_map(|&hex| Rgb8::from_hex(hex).with_alpha(255)).collect();
    mesh.batch(Texture::with_levels(Size::new(PALETTE.len() as u32, 1), vec![texels])?);
    for (index, (action, length)) in ACTIONS.into_iter().enumerate() {
        let start = start(index);
        mesh.desc.sequences.push(Sequence {
            id: action as u16,
            span: Span { start, end: start + length, looping: action != Action::Death },
            bounds: Bounds { min: vec3(-0.65, -0.65, 0.0), max: vec3(0.65, 0.65, 2.25) },
            ..Sequence::default()
        });
    }
    mesh.desc.bones = bones();
    Model::new(mesh.desc)
}
