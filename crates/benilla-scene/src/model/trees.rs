//! A model's part of the geometry index, which all its instances share.

use std::sync::OnceLock;

use crate::bounds::Bounds;
use crate::geometry::bvh::{Bvh, BvhItem};
use crate::geometry::ranges::triangles_of_ranges;
use crate::model::desc::ModelDesc;

/// The trees over a model's triangles. Each is built when a query first needs it, and its items are
/// the places of the triangles' first indices.
#[derive(Debug)]
pub(crate) struct ModelTrees {
    /// The box around the collision mesh. It is empty if there is none.
    pub collision_bounds: Bounds,
    collision: OnceLock<Bvh>,
    drawn: OnceLock<Bvh>,
}

impl ModelTrees {
    pub fn new(desc: &ModelDesc) -> Self {
        let mesh = &desc.collision;
        Self {
            collision_bounds: Bounds::of(mesh.triangles().flat_map(|first| mesh.triangle(first))),
            collision: OnceLock::new(),
            drawn: OnceLock::new(),
        }
    }

    /// The tree over the collision mesh.
    pub fn collision(&self, desc: &ModelDesc) -> &Bvh {
        let mesh = &desc.collision;
        let item = |number| BvhItem { number, bounds: Bounds::of(mesh.triangle(number)) };
        self.collision.get_or_init(|| Bvh::new(mesh.triangles().map(item)))
    }

    /// The tree over the triangles that batches draw, at rest.
    pub fn drawn(&self, desc: &ModelDesc) -> &Bvh {
        self.drawn.get_or_init(|| {
            let ranges = desc.batches.iter().map(|batch| batch.indices.clone());
            let item = |number| BvhItem { number, bounds: Bounds::of(desc.triangle(number)) };
            Bvh::new(triangles_of_ranges(ranges).into_iter().map(item))
        })
    }
}
