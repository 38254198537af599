//! Culls buildings by group and by batch, and draws each group's batches in file order.

use benilla_math::order::{Offset, Rung, SortKey};
use benilla_math::wmo::BlendMode;

use super::liquids::Liquids;
use super::painter::Painter;
use super::queue::{Item, cull, solid};
use super::shot::Shot;
use crate::frame::{Pipeline, Program};
use crate::layout::{BuildingRecord, BuildingVertex, FogKind, Space, rows};
use crate::scene::Site;
use crate::{BuildingId, GroupVertex};

/// A group in view.
#[derive(Debug)]
struct Seen {
    key: SortKey,
    site: BuildingId,
    group: usize,
}

#[derive(Debug, Default)]
pub(super) struct Buildings {
    seen: Vec<Seen>,
}

impl Buildings {
    pub fn paint(&mut self, shot: &Shot, painter: &mut Painter, liquids: &mut Liquids) {
        let sites = &shot.scene.sites;
        let mut seen = std::mem::take(&mut self.seen);
        for (id, site) in sites.iter().filter(|(_, site)| shot.frustum.sees(site.bounds)) {
            let groups = site.building.desc().groups.iter().zip(&site.building.0.extents);
            for (index, (group, extent)) in groups.enumerate() {
                if shot.frustum.sees(site.groups[index])
                    && painter.has_room_for(group.batches.len())
                {
                    let view_z = -shot.depth(site.groups[index].center());
                    let key = SortKey::new(Rung::World, view_z, Offset::NONE, site.rank);
                    seen.push(Seen { key, site: id, group: index });
                }
                if let Some(pool) = group.pool.as_ref().filter(|_| shot.view.show.water)
                    && shot.frustum.sees(extent.pool.transformed(&site.transform))
                    && painter.has_room_for(1)
                {
                    liquids.add_pool(shot, painter, site, index, pool);
                }
            }
        }
        seen.sort_unstable_by_key(|seen| (std::cmp::Reverse(seen.key), seen.group));
        for seen in seen.drain(..) {
            if let Ok(site) = sites.get(seen.site)
                && painter.is_within_limits()
            {
                Self::paint_group(shot, painter, site, seen);
            }
        }
        self.seen = seen;
    }

    fn paint_group(shot: &Shot, painter: &mut Painter, site: &Site, seen: Seen) {
        let Seen { key, group: index, .. } = seen;
        let group = &site.building.desc().groups[index];
        let mesh = painter.store.mesh(&mut painter.recorder, (&site.building.0, index), || {
            let vertex = |&GroupVertex { position, normal, uv, color }: &GroupVertex| {
                BuildingVertex { position, color, normal, uv, ..BuildingVertex::default() }
            };
            (group.vertices.iter().map(vertex).collect(), &group.indices)
        });
        let transform = rows(shot.relative(site.transform));
        // From the first batch that blends, the rest must follow it.
        let mut veiling = false;
        for (batch, bounds) in group.batches.iter().zip(&site.building.0.extents[index].batches) {
            veiling |= batch.blend > BlendMode::Key;
            if !shot.frustum.sees(bounds.transformed(&site.transform)) {
                continue;
            }
            let place = painter.stream.push(&BuildingRecord {
                transform,
                surface: batch.surface as u32,
                emissive: batch.night_glow.to_vec3(),
                window: (batch.window && group.interior).into(),
                fog: if batch.unfogged { FogKind::Off } else { FogKind::Interior } as u32,
                threshold: batch.blend.alpha_threshold(),
                mode: batch.blend as u32,
            });
            let program = match batch.blend {
                BlendMode::Opaque => Program::Building,
                _ => Program::BuildingKeyed,
            };
            let (blend, cull) = (batch.blend.blend(), cull(batch.two_sided));
            let item = Item {
                pipeline: Pipeline { blend, cull, ..solid(program) },
                material: Some(painter.material(&batch.texture, batch.wrap, shot.view.anisotropy)),
                space: Space::World,
                indexed: Some(mesh.vertices),
                elements: mesh.elements(&batch.indices),
                instances: place..place + 1,
            };
            if veiling { painter.queue.veiling(key, item) } else { painter.queue.solid(item) }
        }
    }
}
