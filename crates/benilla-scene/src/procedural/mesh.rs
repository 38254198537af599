//! Builds a model's mesh from a few simple shapes.

use std::f32::consts::{PI, TAU};

use glam::{Vec2, Vec3, vec2};

use crate::{Batch, ModelDesc, Texture, Vertex};

/// Adds shapes to a [`ModelDesc`]. Each shape returns its vertices, to be textured or skinned.
#[derive(Debug, Default)]
pub struct MeshBuilder {
    /// The model so far.
    pub desc: ModelDesc,
}

impl MeshBuilder {
    /// Makes a batch of the shapes that were added since the last batch.
    pub fn batch(&mut self, texture: Texture) -> &mut Batch {
        let start = self.desc.batches.last().map_or(0, |batch| batch.indices.end);
        let end = self.desc.indices.len() as u32;
        self.desc.batches.push_mut(Batch::new(start..end, texture))
    }

    /// Adds a grid of quads through the points `point(u, row)`.
    ///
    /// Seen from the front, `u` runs right from 0 to 1, and `row` runs up from 0 to `rows`.
    pub fn grid(
        &mut self,
        columns: usize,
        rows: usize,
        point: impl Fn(f32, usize) -> Vec3,
    ) -> &mut [Vertex] {
        let first = self.desc.vertices.len();
        let step = 1.0 / columns as f32;
        for row in 0..=rows {
            for column in 0..=columns {
                let u = column as f32 * step;
                let right = point(u + step / 2.0, row) - point(u - step / 2.0, row);
                let up = point(u, (row + 1).min(rows)) - point(u, row.saturating_sub(1));
                let normal = right.cross(up).normalize_or(Vec3::Z);
                let uv = vec2(u, 1.0 - row as f32 / rows as f32);
                let at = self.desc.vertices.len() as u32;
                self.desc.vertices.push(Vertex::new(point(u, row), normal, uv));
                if row < rows && column < columns {
                    let above = at + columns as u32 + 1;
                    self.desc.indices.extend([at, at + 1, above + 1, at, above + 1, above]);
                }
            }
        }
        &mut self.desc.vertices[first..]
    }

    /// Adds a flat quad. Its corners run counter-clockwise from the bottom left.
    pub fn quad(&mut self, corners: [Vec3; 4]) -> &mut [Vertex] {
        let [a, b, c, d] = corners;
        let vertices = self.grid(1, 1, |u, row| if row == 0 { a.lerp(b, u) } else { d.lerp(c, u) });
        let normal = (c - a).cross(d - b).normalize_or(Vec3::Z);
        for vertex in vertices.iter_mut() {
            vertex.normal = normal;
        }
        vertices
    }

    /// Adds a rectangle that reaches `right` and `up` from its centre.
    pub fn rectangle(&mut self, center: Vec3, right: Vec3, up: Vec3) -> &mut [Vertex] {
        self.quad([
            center - right - up,
            center + right - up,
            center + right + up,
            center - right + up,
        ])
    }

    /// Adds a tube through parallel rings, each a centre and a radius.
    ///
    /// # Panics
    ///
    /// If `rings` is empty.
    pub fn tube(&mut self, sides: usize, rings: &[(Vec3, f32)]) -> &mut [Vertex] {
        let (start, _) = rings[0];
        let (end, _) = rings[rings.len() - 1];
        let (x, y) = (end - start).normalize_or(Vec3::Z).any_orthonormal_pair();
        self.grid(sides, rings.len() - 1, |u, row| {
            let (center, radius) = rings[row];
            let around = Vec2::from_angle(u * TAU) * radius.max(1e-3);
            center + x * around.x + y * around.y
        })
    }

    /// Adds a sphere, deformed by `surface`, which turns a unit direction into a position.
    pub fn sphere(&mut self, sides: usize, surface: impl Fn(Vec3) -> Vec3) -> &mut [Vertex] {
        let rows = sides / 2 + 1;
        self.grid(sides, rows, |u, row| {
            let polar = Vec2::from_angle(PI * row as f32 / rows as f32);
            surface((Vec2::from_angle(u * TAU) * polar.y.max(1e-3)).extend(-polar.x))
        })
    }

    /// Adds a box, `size` wide and deep, around the line between two points.
    ///
    /// Its texture runs along the line.
    pub fn beam(&mut self, from: Vec3, to: Vec3, size: Vec2) -> &mut [Vertex] {
        let first = self.desc.vertices.len();
        let center = from.midpoint(to);
        let z = (to - from) / 2.0;
        let sideways = z.cross(Vec3::Z).normalize_or(Vec3::X);
        let x = sideways * size.x / 2.0;
        let y = z.cross(sideways).normalize() * size.y / 2.0;
        for (out, right, up) in [(x, y, z), (y, -x, z), (z, x, y)] {
            self.rectangle(center + out, right, up);
            self.rectangle(center - out, -right, up);
        }
        &mut self.desc.vertices[first..]
    }
}

/// Sets both pairs of texture coordinates of each vertex.
pub fn set_uvs(vertices: &mut [Vertex], uv: impl Fn(&Vertex) -> Vec2) {
    for vertex in vertices {
        vertex.uv = [uv(vertex); 2];
    }
}

#[cfg(test)]
mod tests {
    use glam::vec3;

    use super::*;

    #[test]
    fn the_rings_of_a_tube_are_round_and_square_to_its_axis() {
        let rings = [(vec3(5.0, -2.0, 1.0), 2.0), (vec3(6.0, 1.0, 4.0), 0.5)];
        let axis = rings[1].0 - rings[0].0;
        let mut mesh = MeshBuilder::default();
        for (vertices, (center, radius)) in mesh.tube(6, &rings).chunks(7).zip(rings) {
            for vertex in vertices {
                let spoke = vertex.position - center;
                assert!(spoke.dot(axis).abs() < 1e-4, "{spoke}");
                assert!((spoke.length() - radius).abs() < 1e-4, "{spoke}");
            }
        }
    }
}
