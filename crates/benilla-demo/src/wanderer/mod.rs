//! The models of the figure and its staff.

mod animations;
mod keyframe;
mod skeleton;

use std::f32::consts::TAU;

use benilla_math::color::{Rgb8, to_byte};
use benilla_scene::procedural::{MeshBuilder, smoothstep};
use benilla_scene::{AttachmentId, AttachmentPoint, Error, Model, Size, Texture, Vertex};
use glam::{Vec2, Vec3, vec2, vec3};

use self::skeleton::{
    ARM, CHEST, CLOAK, ELBOW, FOOT, HAND, HEAD, HIP, HIPS, KNEE, LEG, SHOULDER, mirror,
};

/// The point at which the figure holds its staff. The id is that of the game's characters.
pub const RIGHT_HAND: AttachmentId = AttachmentId(1);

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
        skin(mesh.sphere(8, foot), Swatch::Leather, FOOT + right, None);
    }
}

fn palette() -> Result<Texture, Error> {
    // An anisotropic filter may reach past the nearest texels, so each colour has several.
    const WIDTH: usize = 4;
    let colors = PALETTE.iter().flat_map(|&hex| [Rgb8::from_hex(hex).with_alpha(255); WIDTH]);
    let size = Size::new((PALETTE.len() * WIDTH) as u32, 1);
    Texture::with_levels(size, vec![colors.flatten().collect()])
}

/// The staff, which lies along x with its grip at the origin. A level forearm holds it upright.
pub fn staff() -> Result<Model, Error> {
    let mut mesh = MeshBuilder::default();
    let shaft = [(Vec3::X * -0.92, 0.025), (Vec3::X * 0.85, 0.04)];
    skin(mesh.tube(5, &shaft), Swatch::Leather, 0, None);
    let knob = |out| Vec3::X * 0.93 + out * vec3(0.12, 0.08, 0.08);
    skin(mesh.sphere(6, knob), Swatch::Gold, 0, None);
    mesh.batch(palette()?);
    Model::new(mesh.desc)
}

pub fn model() -> Result<Model, Error> {
    let mut mesh = MeshBuilder::default();
    body(&mut mesh);
    limbs(&mut mesh);
    mesh.batch(palette()?);
    let mut desc = mesh.desc;
    desc.bones = skeleton::bones();
    desc.key_bones = skeleton::key_bones();
    let bone = Some(usize::from(ARM + 3));
    desc.attachment_points.push(AttachmentPoint {
        id: RIGHT_HAND,
        bone,
        position: mirror(HAND, 1),
        ..AttachmentPoint::default()
    });
    animations::add(&mut desc);
    Model::new(desc)
}
