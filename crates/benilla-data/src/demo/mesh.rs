//! Meshes from a few simple shapes.

use std::f32::consts::{PI, TAU};

use benilla_scene::{Batch, ModelDesc, Texture, Vertex};
use glam::{Vec2, Vec3, vec2};

/// A model in the making. Each shape returns its vertices, to be coloured or skinned.
#[derive(Default)]
pub struct Mesh {
    pub desc: ModelDesc,
}

impl Mesh {
    /// Makes a batch of the shapes that were added since the last one.
    pub fn batch(&mut self, texture: Texture) -> &mut Batch {
        let start = self.desc.batches.last().map_or(0, |batch| batch.indices.end);
        self.desc.batches.push_mut(Batch::new(start..self.desc.indices.len() as u32, texture))
    }

    /// The surface `point(u, row)`, seen with u, from 0 to 1, running right and rows running up.
    pub fn sheet(
        &mut self,
        columns: usize,
        rows: usize,
        point: impl Fn(f32, usize) -> Vec3,
    ) -> &mut [Vertex] {
        let (first, step) = (self.desc.vertices.len(), 1.0 / columns as f32);
        for row in 0..=rows {
            for column in 0..=columns {
                let u = column as f32 * step;
                let right = point(u + step / 2.0, row) - point(u - step / 2.0, row);
                let up = point(u, (row + 1).min(rows)) - point(u, row.saturating_sub(1));
                let uv = vec2(u, 1.0 - row as f32 / rows as f32);
                let at = self.desc.vertices.len() as u32;
                self.desc.vertices.push(Vertex::new(
                    point(u, row),
                    right.cross(up).normalize_or(Vec3::Z),
                    uv,
                ));
                if row < rows && column < columns {
                    let above = at + columns as u32 + 1;
                    self.desc.indices.extend([at, at + 1, above + 1, at, above + 1, above]);
                }
            }
        }
        &mut self.desc.vertices[first..]
    }

    /// A flat shape from its corners, counter-clockwise from the bottom left.
    pub fn quad(&mut self, [a, b, c, d]: [Vec3; 4]) -> &mut [Vertex] {
        let vertices =
            self.sheet(1, 1, |u, row| if row == 0 { a.lerp(b, u) } else { d.lerp(c, u) });
        let normal = (c - a).cross(d - b).normalize_or(Vec3::Z);
        vertices.iter_mut().for_each(|vertex| vertex.normal = normal);
        vertices
    }

    /// A rectangle that reaches `right` and `up` from its middle.
    pub fn card(&mut self, center: Vec3, right: Vec3, up: Vec3) -> &mut [Vertex] {
        self.quad([
            center - right - up,
            center + right - up,
            center + right + up,
            center - right + up,
        ])
    }

    /// A round shape through rings, each a centre and a radius, square to the line from end to end.
    pub fn tube(&mut self, sides: usize, rings: &[(Vec3, f32)]) -> &mut [Vertex] {
        let (x, y) =
            (rings[rings.len() - 1].0 - rings[0].0).normalize_or(Vec3::Z).any_orthonormal_pair();
        self.sheet(sides, rings.len() - 1, |u, row| {
            let around = Vec2::from_angle(u * TAU) * rings[row].1.max(1e-3);
            rings[row].0 + x * around.x + y * around.y
        })
    }

    /// A closed shape, whose `surface` is a function of the unit direction from its middle.
    pub fn ball(&mut self, sides: usize, surface: impl Fn(Vec3) -> Vec3) -> &mut [Vertex] {
        let rows = sides / 2 + 1;
        self.sheet(sides, rows, |u, row| {
            let polar = Vec2::from_angle(PI * row as f32 / rows as f32);
            surface((Vec2::from_angle(u * TAU) * polar.y.max(1e-3)).extend(-polar.x))
        })
    }

    /// A box around the line between two points, `size` wide and deep. Its texture runs along the line.
    pub fn beam(&mut self, from: Vec3, to: Vec3, size: Vec2) -> &mut [Vertex] {
        let (first, middle, z) = (self.desc.vertices.len(), from.midpoint(to), (to - from) / 2.0);
        let x = z.cross(Vec3::Z).normalize_or(Vec3::X);
        let (x, y) = (x * size.x / 2.0, z.cross(x).normalize() * size.y / 2.0);
        for (out, right, up) in [(x, y, z), (y, -x, z), (z, x, y)] {
            self.card(middle + out, right, up);
            self.card(middle - out, -right, up);
        }
        &mut self.desc.vertices[first..]
    }
}

/// Sets the texture coordinates of each vertex.
pub fn map(vertices: &mut [Vertex], uv: impl Fn(&Vertex) -> Vec2) {
    vertices.iter_mut().for_each(|vertex| vertex.uv = [uv(vertex); 2]);
}
