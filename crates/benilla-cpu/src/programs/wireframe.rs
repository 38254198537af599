//! The edges of the triangles of models and buildings.

use benilla_frame::codes::NONE;
use benilla_frame::layout::{WireRecord, WireVertex};
use glam::{Vec2, Vec4};

use super::wire;
use super::world::{WorldInputs, read_rows};
use crate::shader::{Flat, FragmentQuad, Shader, varyings};

pub struct WireframeShader<'a>(pub WorldInputs<'a>);

varyings! {
    pub struct WireframeVaryings {
        /// The weights of two of the triangle's corners.
        weights: Vec2,
        depth: f32,
        mesh: Flat<u32>,
    }
}

impl Shader for WireframeShader<'_> {
    type Varyings = WireframeVaryings;

    fn discards(&self) -> bool {
        true
    }

    fn vertex(&self, instance: u32) -> impl Fn(u32) -> (Vec4, WireframeVaryings) {
        let world = &self.0;
        let mesh = &world.records::<WireRecord>(5)[instance as usize];
        let vertices = world.records::<WireVertex>(4);
        let transform = read_rows(&mesh.transform);
        move |index| {
            let WireVertex { mut position, bones, weights, .. } = vertices[index as usize];
            if mesh.palette != NONE {
                position = world.skin(mesh.palette, bones, weights).point(position);
            }
            let position = transform.point(position);
            let varyings = WireframeVaryings {
                weights: [Vec2::X, Vec2::Y, Vec2::ZERO][index as usize % 3],
                depth: world.depth_of(position),
                mesh: Flat(instance),
            };
            (wire::clip(world, position), varyings)
        }
    }

    fn fragment(
        &self,
        quad: &FragmentQuad<WireframeVaryings>,
    ) -> impl Fn(WireframeVaryings) -> Option<Vec4> {
        let mesh = &self.0.records::<WireRecord>(5)[quad.first().mesh.0 as usize];
        let slopes = wire::slopes(quad.gradient(|at| at.weights));
        move |at| {
            let first = wire::pixels(at.weights.x, slopes[0]);
            let second = wire::pixels(at.weights.y, slopes[1]);
            let third = wire::pixels(1.0 - at.weights.x - at.weights.y, -slopes[0] - slopes[1]);
            let is_on_edge = first.min(second).min(third) < mesh.half_width;
            is_on_edge.then(|| wire::color(&self.0, mesh.color, at.depth))
        }
    }
}
