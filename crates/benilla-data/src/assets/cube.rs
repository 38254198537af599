//! The stand-in for a model, where the game's own is missing too.

use benilla_scene::{Batch, Model, ModelDesc, Texture, Vertex};
use glam::{Vec2, Vec3};

/// A cube two yards wide, around its origin.
pub(super) fn cube(texture: Texture) -> Model {
    let mut desc = ModelDesc::default();
    for normal in Vec3::AXES.into_iter().flat_map(|axis| [axis, -axis]) {
        let across = Vec3::new(normal.z, normal.x, normal.y);
        let up = normal.cross(across);
        let first = desc.vertices.len() as u32;
        let corners = [-across - up, across - up, across + up, up - across];
        desc.vertices.extend(corners.map(|at| Vertex::new(normal + at, normal, Vec2::ZERO)));
        desc.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
    desc.batches.push(Batch::new(0..desc.indices.len() as u32, texture));
    Model::new(desc).expect("a cube is a valid model")
}
