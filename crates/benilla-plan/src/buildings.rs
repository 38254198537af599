//! Culls buildings by group and by batch, and draws each group's batches in file order.

use benilla_frame::codes::{FogKind, Space};
use benilla_frame::layout::{BuildingRecord, BuildingVertex, rows};
use benilla_frame::{Pipeline, Program};
use benilla_math::order::{Offset, Rung, SortKey};
use benilla_math::wmo::BlendMode;
use benilla_scene::low_level::PlacedBuilding;
use benilla_scene::{BuildingId, GroupVertex};

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::liquids::LiquidPainter;
use crate::queue::{DrawItem, cull, solid};

/// A group in view.
#[derive(Debug)]
struct VisibleGroup {
    key: SortKey,
    placed: BuildingId,
    group: usize,
}

#[derive(Debug, Default)]
pub(crate) struct BuildingPainter {
    seen: Vec<VisibleGroup>,
}

impl BuildingPainter {
    pub fn paint(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        liquids: &mut LiquidPainter,
    ) {
        let buildings = &context.scene.tables().buildings;
        let mut seen = std::mem::take(&mut self.seen);
        for (id, placed) in
            buildings.iter().filter(|(_, placed)| context.frustum.sees(placed.bounds))
        {
            let groups = placed.building.desc().groups.iter().zip(&placed.building.data().extents);
            for (index, (group, extent)) in groups.enumerate() {
                if context.frustum.sees(placed.groups[index])
                    && builder.has_room_for(group.batches.len())
                {
                    let view_z = -context.depth(placed.groups[index].center());
                    let key = SortKey::new(Rung::World, view_z, Offset::NONE, placed.rank);
                    seen.push(VisibleGroup { key, placed: id, group: index });
                }
                if let Some(pool) = group.pool.as_ref().filter(|_| context.view.show.water)
                    && context.frustum.sees(extent.pool.transformed(&placed.transform))
                    && builder.has_room_for(1)
                {
                    liquids.add_pool(context, builder, placed, index, pool);
                }
            }
        }
        seen.sort_unstable_by_key(|seen| (std::cmp::Reverse(seen.key), seen.group));
        for seen in seen.drain(..) {
            if let Ok(placed) = buildings.get(seen.placed)
                && builder.is_within_limits()
            {
                Self::paint_group(context, builder, placed, seen);
            }
        }
        self.seen = seen;
    }

    fn paint_group(
        context: &FrameContext,
        builder: &mut FrameBuilder,
        placed: &PlacedBuilding,
        seen: VisibleGroup,
    ) {
        let VisibleGroup { key, group: index, .. } = seen;
        let group = &placed.building.desc().groups[index];
        let mesh =
            builder.resources.mesh(&mut builder.recorder, (placed.building.data(), index), || {
                let vertex = |&GroupVertex { position, normal, uv, color }: &GroupVertex| {
                    BuildingVertex { position, color, normal, uv, ..BuildingVertex::default() }
                };
                (group.vertices.iter().map(vertex).collect(), &group.indices)
            });
        let transform = rows(context.relative(placed.transform));
        // From the first batch that blends, the rest must follow it.
        let mut after_sky = false;
        for (batch, bounds) in
            group.batches.iter().zip(&placed.building.data().extents[index].batches)
        {
            after_sky |= batch.blend > BlendMode::Key;
            if !context.frustum.sees(bounds.transformed(&placed.transform)) {
                continue;
            }
            let place = builder.stream.push(&BuildingRecord {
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
            let item = DrawItem {
                pipeline: Pipeline { blend, cull, ..solid(program) },
                material: Some(builder.material(
                    &batch.texture,
                    batch.wrap,
                    context.view.anisotropy,
                )),
                space: Space::World,
                indexed: Some(mesh.vertices),
                elements: mesh.elements(&batch.indices),
                instances: place..place + 1,
            };
            if after_sky { builder.queue.after_sky(key, item) } else { builder.queue.solid(item) }
        }
    }
}
