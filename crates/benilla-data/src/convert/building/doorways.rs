//! The daylight that falls into a room through its doorways.

use benilla_math::wmo::{self, Surface};
use benilla_scene::Group;
use glam::{Vec3, Vec4};

use crate::{
    Result,
    formats::{
        span::RunningLimit,
        wmo::{WmoGroup, WmoRoot},
    },
};

/// A portal that leads out of doors.
struct Doorway {
    corners: Vec<Vec3>,
    plane: Vec4,
}

/// Brightens the vertices of the transition batches of `group`, which was made from `file`.
///
/// Each pair of a vertex and a corner of a doorway counts against `pairs`.
pub(super) fn light_doorways(
    group: &mut Group,
    file: &WmoGroup,
    root: &WmoRoot,
    pairs: &RunningLimit,
) -> Result<()> {
    let mut lit_vertices = Vec::new();
    for batch in group.batches.iter().filter(|batch| batch.surface == Surface::Transition) {
        let range = batch.indices.start as usize..batch.indices.end as usize;
        lit_vertices.extend_from_slice(&group.indices[range]);
    }
    if lit_vertices.is_empty() {
        return Ok(());
    }
    lit_vertices.sort_unstable();
    lit_vertices.dedup();

    let doorways = doorways(file, root, pairs)?;
    let corners: usize = doorways.iter().map(|doorway| doorway.corners.len().max(1)).sum();
    pairs.spend(file.positions().span.file, corners.saturating_mul(lit_vertices.len()))?;
    for index in lit_vertices {
        let vertex = &mut group.vertices[index as usize];
        let mut distance = f32::INFINITY;
        for Doorway { corners, plane } in &doorways {
            distance = distance.min(wmo::portal_distance(vertex.position, corners, *plane));
        }
        vertex.color = wmo::doorway_color(vertex.color, distance);
    }
    Ok(())
}

/// The portals of a group that lead outside.
fn doorways(file: &WmoGroup, root: &WmoRoot, pairs: &RunningLimit) -> Result<Vec<Doorway>> {
    let groups = root.group_infos();
    let mut doorways = Vec::new();
    // Tools that drop portals leave the groups' references behind, so any index may be stale.
    for reference in root.portal_references_of(&file.header) {
        if let Some(beyond) = groups.get(reference.group_beyond.into())
            && !wmo::is_interior(beyond.flags)
            && let Some((corners, plane)) = root.portal_polygon(reference)
        {
            pairs.spend(corners.span.file, 1 + corners.len())?;
            doorways.push(Doorway { corners: corners.iter().collect(), plane });
        }
    }
    Ok(doorways)
}
