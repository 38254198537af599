//! A half-timbered cottage, whose windows glow at night and whose door stands open.

use benilla_math::color::Rgb8;
use benilla_scene::procedural::paint::{self, mix};
use benilla_scene::procedural::{GradientNoise, MeshBuilder, set_uvs, smoothstep};
use benilla_scene::{Bounds, Building, BuildingDesc, Error, Scene, Vertex};
use glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};

use crate::{
    cottage_room::{self, DOORWAY, add_inner_side, around_doorway},
    land::{COTTAGE, Heightfield},
    shadows::ShadowCaster,
    textures,
};

/// Half the length and half the width of its walls. The door is in the gable at +x.
const HALF: Vec2 = vec2(4.4, 3.2);
/// The heights of the stone base, of the walls and of the roof.
const PLINTH: f32 = 0.9;
const EAVES: f32 = 3.7;
const RIDGE: f32 = 7.2;

fn placement(heightfield: &Heightfield) -> Affine3A {
    Affine3A::from_rotation_translation(Quat::from_rotation_z(2.15), heightfield.point(COTTAGE))
}

pub fn shadow_casters(heightfield: &Heightfield) -> Vec<ShadowCaster> {
    let mut casters = Vec::new();
    for step in -3..=3 {
        let x = 0.8 * step as f32;
        casters.push(ShadowCaster::new(vec3(x, 0.0, 2.0), 3.0));
        casters.push(ShadowCaster::new(vec3(x, 0.0, 4.5), 2.3));
        casters.push(ShadowCaster::new(vec3(x * 1.5, 0.0, 6.3), 1.0));
    }
    let transform = placement(heightfield);
    casters.into_iter().map(|caster| caster.placed(&transform)).collect()
}

pub fn add(scene: &mut Scene, heightfield: &Heightfield) -> Result<(), Error> {
    let noise = heightfield.land.noise;
    let mut outside = cottage_room::group_of(mesh(noise).desc, |_| [255; 4]);
    if let Some(windows) = outside.batches.last_mut() {
        windows.night_glow = Rgb8::new(255, 230, 170);
    }
    let mut desc = BuildingDesc { groups: vec![outside, cottage_room::group(noise)], skybox: None };
    desc.connect(0, 1, &cottage_room::portal())?;
    let building = Building::new(desc)?;
    scene.add_building(building, placement(heightfield)).map(drop)
}

/// Gives upright faces texture coordinates that repeat every `yards`.
fn map_walls(vertices: &mut [Vertex], yards: f32) {
    set_uvs(vertices, |vertex| {
        vec2(vertex.position.x + vertex.position.y, -vertex.position.z) / yards
    });
}

/// The point `across` yards along a wall and `up` it, just outside the plaster.
///
/// `out` is the wall's outward direction.
fn on_wall(out: Vec2, across: f32, up: f32) -> Vec3 {
    (out * (HALF + 0.04) + out.perp() * across).extend(up)
}

const WALLS: [Vec2; 4] = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y];
/// The wall, the place along it and the height of each window.
const WINDOWS: [(Vec2, f32, f32); 7] = [
    (Vec2::X, 1.7, 2.3),
    (Vec2::X, 0.0, 5.0),
    (Vec2::Y, -2.2, 2.3),
    (Vec2::Y, 2.2, 2.3),
    (Vec2::NEG_Y, -2.2, 2.3),
    (Vec2::NEG_Y, 2.2, 2.3),
    (Vec2::NEG_X, 0.0, 2.3),
];

fn mesh(noise: &GradientNoise) -> MeshBuilder {
    let mut mesh = MeshBuilder::default();
    // The stone base and the chimney.
    map_walls(mesh.beam(Vec3::Z * -1.0, Vec3::Z * PLINTH, 2.0 * HALF + 0.3), 3.0);
    map_walls(
        mesh.beam(vec3(-2.4, 1.3, EAVES), vec3(-2.4, 1.3, RIDGE + 1.2), Vec2::splat(1.1)),
        3.0,
    );
    map_walls(
        mesh.beam(vec3(-2.4, 1.3, RIDGE + 1.2), vec3(-2.4, 1.3, RIDGE + 1.5), Vec2::splat(1.4)),
        3.0,
    );
    let step = on_wall(Vec2::X, DOORWAY.center().y, 0.0) + Vec3::X * 0.45;
    map_walls(mesh.beam(step - Vec3::Z, step + Vec3::Z * PLINTH / 2.0, vec2(0.8, 1.8)), 3.0);
    mesh.batch(textures::stone(noise));

    // The plastered walls and the gables.
    let walls = Bounds { min: (-HALF).extend(PLINTH), max: HALF.extend(EAVES) };
    for out in [Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y] {
        let center = (out * HALF).extend(walls.center().z);
        let right = (out.perp() * HALF).extend(0.0);
        map_walls(mesh.rectangle(center, right, Vec3::Z * walls.half_size().z), 4.0);
    }
    for part in around_doorway(HALF.x, walls) {
        map_walls(add_inner_side(&mut mesh, part, Vec3::X), 4.0);
    }
    // The attic's floor keeps an eye under the roof from counting as in the room below.
    mesh.rectangle(Vec3::Z * EAVES, Vec3::X * HALF.x, Vec3::Y * HALF.y);
    for end in [-1.0, 1.0] {
        let corner = |y: f32, z| vec3(end * HALF.x, end * y * HALF.y, z);
        map_walls(
            mesh.quad([
                corner(-1.0, EAVES),
                corner(1.0, EAVES),
                corner(0.0, RIDGE),
                corner(0.0, RIDGE),
            ]),
            4.0,
        );
    }
    mesh.batch(textures::plaster(noise));

    roof(&mut mesh, noise);
    timbers(&mut mesh);
    mesh.batch(textures::wood(noise));

    for (out, across, up) in WINDOWS {
        mesh.rectangle(on_wall(out, across, up), out.perp().extend(0.0) * 0.55, Vec3::Z * 0.6);
    }
    mesh.batch(paint::opaque(64, |uv| {
        let from_middle = (uv - 0.5).abs();
        let frame = from_middle.min_element() < 0.035 || from_middle.max_element() > 0.42;
        if frame {
            paint::rgb(0x402C18)
        } else {
            mix(0xFFE8A0, 0xE89838, 2.0 * from_middle.length())
        }
    }));
    mesh
}

/// The point of a slope of the roof at `x`, `down` of the way from ridge to eaves, on one `side`.
fn on_roof(x: f32, side: f32, down: f32) -> Vec3 {
    let flare = 2.0 * (down - 0.75).max(0.0).powi(2);
    vec3(x, side * down * HALF.y, RIDGE + 0.25 - (RIDGE - EAVES) * down + flare)
}

/// How far the roof reaches: in yards along x, and as a share of the slope from ridge to eaves.
const OVERHANG: Vec2 = vec2(HALF.x + 0.7, 1.25);

fn roof(mesh: &mut MeshBuilder, noise: &GradientNoise) {
    for (side, facing) in [(1.0, 1.0), (1.0, -1.0), (-1.0, 1.0), (-1.0, -1.0)] {
        let point = |u: f32, row| {
            on_roof(
                facing * OVERHANG.x * (2.0 * u - 1.0),
                side,
                OVERHANG.y * (1.0 - row as f32 / 4.0),
            )
        };
        set_uvs(mesh.grid(1, 4, point), |vertex| vertex.uv[0] * vec2(2.5, 1.5));
    }
    mesh.batch(paint::opaque(128, |uv| {
        let row = (uv.y * 8.0).floor();
        let at = vec2(uv.x * 8.0 + row / 2.0, uv.y * 8.0);
        let within = at - at.floor();
        let age = noise.tiling(at.floor() / 8.0 + 0.03, [16, 16], 1);
        let gap = smoothstep(0.38, 0.5, (within.x - 0.5).abs()).max(smoothstep(0.3, 0.0, within.y));
        mix(0x5C2820, 0xC86444, 0.55 + 0.25 * within.y + 0.3 * age - 0.55 * gap)
    }));
}

fn timbers(mesh: &mut MeshBuilder) {
    let mut timber = |from, to| _ = mesh.beam(from, to, Vec2::splat(0.28));
    for out in WALLS {
        let half = HALF.dot(out.perp().abs());
        let at = |across, up| on_wall(out, across, up);
        timber(at(-half, PLINTH), at(-half, EAVES));
        timber(at(-half - 0.2, EAVES), at(half + 0.2, EAVES));
        if out.x == 0.0 {
            timber(at(0.0, PLINTH), at(0.0, EAVES));
            for side in [-1.0, 1.0] {
                timber(at(side * 1.2, PLINTH), at(0.0, EAVES - 0.6));
                timber(at(side * (half - 1.2), EAVES), at(side * half, EAVES - 1.3));
            }
        } else {
            timber(at(-1.1, 5.9), at(1.1, 5.9));
            for side in [-1.0, 1.0] {
                timber(at(side, EAVES), at(side, 6.0));
                let verge = |step: u8| {
                    on_roof(out.x * OVERHANG.x, side, OVERHANG.y * f32::from(step) / 4.0)
                };
                (0..4).for_each(|step| timber(verge(step), verge(step + 1)));
            }
        }
    }
    timber(on_roof(-OVERHANG.x - 0.3, 0.0, 0.0), on_roof(OVERHANG.x + 0.3, 0.0, 0.0));
    // The door stands wide open, against the wall.
    let door = |up| on_wall(Vec2::X, DOORWAY.min.y - 0.65, up) + Vec3::X * 0.1;
    mesh.beam(door(DOORWAY.min.z), door(DOORWAY.max.z), vec2(0.12, 1.3));
}
