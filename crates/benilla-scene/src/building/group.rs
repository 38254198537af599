//! Checks and measures one group of a building.

use super::desc::{Group, GroupBatch, GroupVertex, Pool};
use crate::bounds::Bounds;
use crate::error::Error;
use crate::geometry::bvh::{Bvh, BvhItem};
use crate::geometry::ranges::{indices_in, triangles_of_ranges};
use crate::model::check_mesh;
use crate::room_fog::{BlendedFog, GroupFog};
use crate::{check, limits};

/// The boxes of a building's group, in model space.
#[derive(Debug)]
pub struct GroupBounds {
    /// The box around all of the group's batches.
    pub mesh: Bounds,
    /// The box around the group's pool. It is empty if there is none.
    pub pool: Bounds,
    /// The box around all that the group has: its mesh, pool, marked triangles, portals and
    /// [extra bounds](Group::extra_bounds).
    pub outer: Bounds,
    /// The box around each batch.
    pub batches: Vec<Bounds>,
}

impl Group {
    /// Whether the group is part of the outside world: neither a room nor enclosed.
    #[inline]
    pub fn is_exterior(&self) -> bool {
        !self.interior && !self.enclosed
    }

    pub(super) fn check(&self, group_count: usize) -> Result<(), Error> {
        let positions = self.vertices.iter().map(|vertex| vertex.position);
        let batches = self.batches.iter().map(|batch| &batch.indices);
        check_mesh("building", positions, &self.indices, batches)?;
        let drawn = self.batches.iter().map(|batch| batch.indices.len() as u64).sum();
        check::limit("indices in a group's batches", drawn, limits::MESH_ELEMENTS as u64)?;
        let require = |holds, why| check::require(holds, "building", why);
        let fits = |marks: &[bool]| marks.is_empty() || marks.len() == self.indices.len() / 3;
        require(fits(&self.solid), "a group's list of what is solid is not one for each triangle")?;
        let why = "a group's list of what stops the camera is not one for each triangle";
        require(fits(&self.stops_camera), why)?;
        let Bounds { min, max } = self.extra_bounds;
        let is_placed = limits::is_position(min) && limits::is_position(max);
        require(is_placed || self.extra_bounds == Bounds::EMPTY, "a group's box is out of bounds")?;
        let blended = &self.blended_fogs;
        check::limit("blended fogs in a group", blended.len() as u64, limits::BLENDED_FOGS as u64)?;
        require(blended.iter().all(BlendedFog::is_sound), "a blended fog is not finite")?;
        require(self.fogs.iter().all(GroupFog::is_sound), "a fog is not finite")?;
        for portal in &self.portals {
            portal.check(group_count)?;
        }
        if let Some(pool) = &self.pool {
            let is_placed = limits::is_position(pool.corner.extend(0.0));
            require(is_placed, "a pool is not at a position")?;
            pool.liquid.check()?;
        }
        Ok(())
    }

    pub(super) fn measure(&self) -> GroupBounds {
        let batches: Vec<_> = self.batches.iter().map(|batch| self.batch_bounds(batch)).collect();
        let mesh = batches.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        let pool = self.pool.as_ref().map_or(Bounds::EMPTY, Pool::bounds);
        let mut outer = mesh.union(pool).union(self.extra_bounds);
        let only_camera = marked(&self.stops_camera).filter(|&first| !self.is_marked_solid(first));
        for first_index in marked(&self.solid).chain(only_camera) {
            outer = outer.union(self.triangle_bounds(first_index));
        }
        for portal in &self.portals {
            outer = outer.union(Bounds::of(portal.corners.iter().copied()));
        }
        GroupBounds { mesh, pool, outer, batches }
    }

    fn is_marked_solid(&self, first_index: u32) -> bool {
        self.solid.get(first_index as usize / 3) == Some(&true)
    }

    pub(super) fn tree_over(&self, triangles: impl IntoIterator<Item = u32>) -> Bvh {
        let item = |number| BvhItem { number, bounds: self.triangle_bounds(number) };
        Bvh::new(triangles.into_iter().map(item))
    }

    fn batch_bounds(&self, batch: &GroupBatch) -> Bounds {
        let indices = indices_in(&self.indices, &batch.indices);
        Bounds::of(indices.iter().map(|&index| self.vertices[index as usize].position))
    }

    /// The vertices of the triangle that starts at a place in the indices.
    #[inline]
    pub(crate) fn triangle(&self, first_index: u32) -> [&GroupVertex; 3] {
        let indices = &self.indices[first_index as usize..][..3];
        std::array::from_fn(|corner| &self.vertices[indices[corner] as usize])
    }

    #[inline]
    pub(crate) fn triangle_bounds(&self, first_index: u32) -> Bounds {
        Bounds::of(self.triangle(first_index).map(|vertex| vertex.position))
    }

    /// Where each triangle that a batch draws starts in the indices.
    pub(super) fn drawn_triangles(&self) -> Vec<u32> {
        triangles_of_ranges(self.batches.iter().map(|batch| batch.indices.clone()))
    }
}

/// Where each marked triangle starts in a group's indices.
pub(super) fn marked(marks: &[bool]) -> impl Iterator<Item = u32> {
    let triangles = (0..).step_by(3).zip(marks);
    triangles.filter_map(|(first_index, &is_marked)| is_marked.then_some(first_index))
}
