//! An M2's collision mesh.

use benilla_scene::CollisionMesh;

use crate::{Result, convert::numbers::checked_position, formats::m2::M2File, limits};

/// The collision mesh, with the positions up to the last that a triangle names. The file's normals
/// are not read, since the order of a triangle's corners gives them.
pub(super) fn collision_mesh(m2: &M2File) -> Result<CollisionMesh> {
    let table = m2.collision_indices();
    if m2.file.limit("collision indices", table.count(), limits::COLLISION_INDICES)? < 3 {
        return Ok(CollisionMesh::default());
    }
    let stored = table.all()?;
    let indices: Vec<u32> = stored.iter().take(stored.len() / 3 * 3).map(u32::from).collect();
    let last = indices.iter().copied().max().unwrap_or_default() as usize;
    let positions = m2.collision_positions().all()?;
    if last >= positions.len() {
        let count = positions.len();
        return Err(stored.span.damaged(format_args!("it names vertex {last} of {count}")));
    }
    let used = positions.iter().take(last + 1);
    let positions = used.map(|at| checked_position(at, positions.span)).collect::<Result<_>>()?;
    Ok(CollisionMesh { positions, indices })
}
