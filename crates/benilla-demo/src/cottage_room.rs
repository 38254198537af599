//! The room of the cottage, which is seen through its open door and lit by its hearth.

use benilla_math::color::{Rgb8, to_byte};
use benilla_math::wmo::Surface;
use benilla_scene::procedural::paint::{self, mix};
use benilla_scene::procedural::{GradientNoise, MeshBuilder, set_uvs};
use benilla_scene::{Bounds, Group, GroupBatch, GroupFog, GroupVertex, ModelDesc, Vertex};
use glam::{Vec2, Vec3, vec2, vec3};

use crate::textures;

/// The space between the room's walls, floor and ceiling.
const ROOM: Bounds = Bounds { min: vec3(-4.15, -2.95, 0.92), max: vec3(4.15, 2.95, 3.55) };
/// The space that the doorway takes in the wall at +x. Its outer end is the portal.
pub const DOORWAY: Bounds = Bounds { min: vec3(4.15, -1.7, 0.92), max: vec3(4.4, -0.3, 3.0) };
/// The middle of the fire.
const HEARTH: Vec3 = vec3(-3.3, 1.3, 1.35);

/// The corners of the doorway, counter-clockwise as seen from outside.
pub fn portal() -> [Vec3; 4] {
    let Bounds { min, max } = DOORWAY;
    [max.with_y(min.y).with_z(min.z), max.with_z(min.z), max, max.with_y(min.y)]
}

/// The three rectangles of a wall at `x` that leave the doorway open. `wall` gives its y and z.
pub fn around_doorway(x: f32, wall: Bounds) -> [Bounds; 3] {
    let min = wall.min.with_x(x);
    let max = wall.max.with_x(x);
    [
        Bounds { min, max: max.with_y(DOORWAY.min.y) },
        Bounds { min: min.with_y(DOORWAY.max.y), max },
        Bounds { min: vec3(x, DOORWAY.min.y, DOORWAY.max.z), max: max.with_y(DOORWAY.max.y) },
    ]
}

/// Adds the side of a box that faces along `normal` into it, as a grid that can hold baked light.
pub fn add_inner_side(mesh: &mut MeshBuilder, space: Bounds, normal: Vec3) -> &mut [Vertex] {
    const CELLS: usize = 6;
    let half = space.half_size();
    let up = if normal.z == 0.0 { Vec3::Z } else { Vec3::Y };
    let right = up.cross(normal);
    let center = space.center() - normal * half;
    let vertices = mesh.grid(CELLS, CELLS, |u, row| {
        let v = row as f32 / CELLS as f32;
        center + right * half * (2.0 * u - 1.0) + up * half * (2.0 * v - 1.0)
    });
    set_uvs(vertices, |vertex| vec2(vertex.position.dot(right), -vertex.position.dot(up)) / 3.0);
    vertices
}

/// Makes a group of a mesh. `color` gives each vertex its baked light.
pub fn group_of(mesh: ModelDesc, color: impl Fn(&Vertex) -> [u8; 4]) -> Group {
    let vertex = |vertex: &Vertex| GroupVertex {
        position: vertex.position,
        normal: vertex.normal,
        uv: vertex.uv[0],
        color: color(vertex),
    };
    let batches = mesh.batches.into_iter();
    Group {
        vertices: mesh.vertices.iter().map(vertex).collect(),
        indices: mesh.indices,
        batches: batches.map(|batch| GroupBatch::new(batch.indices, batch.stage.texture)).collect(),
        ..Group::default()
    }
}

pub fn group(noise: &GradientNoise) -> Group {
    let mut group = group_of(mesh(noise).desc, firelight);
    group.interior = true;
    for batch in &mut group.batches {
        batch.surface = Surface::Baked;
    }
    if let Some(fire) = group.batches.last_mut() {
        fire.surface = Surface::Unlit;
    }
    let smoke = GroupFog {
        center: HEARTH,
        radius: f32::INFINITY,
        color: Rgb8::new(96, 64, 40),
        end: 40.0,
        start_fraction: 0.0,
    };
    group.fogs.push(smoke);
    group
}

fn firelight(vertex: &Vertex) -> [u8; 4] {
    let to_fire = HEARTH + Vec3::X * 0.6 - vertex.position;
    let facing = 0.6 + 0.4 * vertex.normal.dot(to_fire.normalize_or_zero());
    let strength = facing / (1.0 + 0.06 * to_fire.length_squared());
    let light = vec3(0.34, 0.29, 0.26) + vec3(0.9, 0.58, 0.28) * strength;
    [to_byte(light.x), to_byte(light.y), to_byte(light.z), 0]
}

fn mesh(noise: &GradientNoise) -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    // The plaster.
    for normal in [Vec3::X, Vec3::Y, Vec3::NEG_Y, Vec3::NEG_Z] {
        add_inner_side(&mut mesh, ROOM, normal);
    }
    for part in around_doorway(ROOM.max.x, ROOM) {
        add_inner_side(&mut mesh, part, Vec3::NEG_X);
    }
    mesh.batch(textures::plaster(noise));

    // The floor, the door's frame, the joists and a table.
    add_inner_side(&mut mesh, ROOM, Vec3::Z);
    for normal in [Vec3::Y, Vec3::NEG_Y, Vec3::Z, Vec3::NEG_Z] {
        add_inner_side(&mut mesh, DOORWAY, normal);
    }
    for x in [-2.0, 0.0, 2.0] {
        let height = ROOM.max.z - 0.1;
        mesh.beam(vec3(x, ROOM.min.y, height), vec3(x, ROOM.max.y, height), Vec2::splat(0.25));
    }
    mesh.beam(vec3(-1.2, -1.4, 1.75), vec3(1.2, -1.4, 1.75), vec2(1.2, 0.12));
    for x in [-0.9, 0.9] {
        mesh.beam(vec3(x, -1.4, ROOM.min.z), vec3(x, -1.4, 1.7), vec2(0.15, 0.9));
    }
    mesh.batch(textures::wood(noise));

    // The fireplace, and the fire on its front.
    let back = vec3(-3.75, HEARTH.y, 0.0);
    mesh.beam(back.with_z(ROOM.min.z), back.with_z(ROOM.max.z), vec2(0.8, 1.9));
    mesh.batch(textures::stone(noise));
    mesh.rectangle(HEARTH, Vec3::Y * 0.55, Vec3::Z * 0.42);
    mesh.batch(paint::opaque(32, |uv| {
        let from_embers = (uv - vec2(0.5, 1.0)) * vec2(2.0, 1.1);
        let heat = 1.0 - from_embers.length() + 0.25 * noise.tiling(uv, [8, 2], 2);
        mix(0x180C08, 0xFFB040, 1.6 * heat)
    }));
    mesh
}
