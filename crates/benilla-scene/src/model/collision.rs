//! The simple mesh with which a model stops walkers and cameras.

use glam::Vec3;

use crate::error::Error;
use crate::model::validate::check_mesh;

/// The triangles with which a model stops walkers and cameras. They are never drawn or posed.
///
/// A model whose mesh is empty stops nothing.
///
/// ```
/// use benilla_scene::{CollisionMesh, Model, ModelDesc};
/// use glam::Vec3;
///
/// let positions = vec![Vec3::NEG_Y, Vec3::Y, Vec3::Z];
/// let collision = CollisionMesh { positions, indices: vec![0, 1, 2] };
/// let unseen_fence = Model::new(ModelDesc { collision, ..ModelDesc::default() })?;
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct CollisionMesh {
    /// The corners of the triangles, in model space.
    pub positions: Vec<Vec3>,
    /// Indices into `positions`, three to a triangle, counter-clockwise as seen from outside.
    pub indices: Vec<u32>,
}

impl CollisionMesh {
    pub(super) fn check(&self) -> Result<(), Error> {
        let positions = self.positions.iter().copied();
        check_mesh("collision mesh", positions, &self.indices, std::iter::empty())?;
        let is_whole = self.indices.len().is_multiple_of(3);
        crate::check::require(is_whole, "collision mesh", "its indices are not whole triangles")
    }

    /// Where each triangle starts in the indices.
    pub(crate) fn triangles(&self) -> impl Iterator<Item = u32> {
        (0..self.indices.len() as u32).step_by(3)
    }

    /// The corners of the triangle that starts at a place in the indices.
    #[inline]
    pub(crate) fn triangle(&self, first_index: u32) -> [Vec3; 3] {
        let indices = &self.indices[first_index as usize..][..3];
        std::array::from_fn(|corner| self.positions[indices[corner] as usize])
    }
}
