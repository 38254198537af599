//! Culls buildings by group and by batch, and draws each group's batches in file order.

use benilla_frame::codes::{FogKind, Space};
use benilla_frame::layout::{BuildingRecord, BuildingVertex, rows};
use benilla_frame::{GroupId, Pipeline, Program, Wrap};
use benilla_math::order::{Offset, Rung, SortKey};
use benilla_math::wmo::BlendMode;
use benilla_scene::low_level::PlacedBuilding;
use benilla_scene::{BuildingId, BuildingStyle, Group, GroupBatch, GroupVertex, Reflection};
use glam::Vec4;

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::liquids::LiquidPainter;
use crate::overlays::selection::SelectionPainter;
use crate::overlays::wireframe;
use crate::queue::{DrawItem, cull, solid};

#[derive(Debug)]
struct VisibleGroup {
    key: SortKey,
    building: BuildingId,
    /// The group's index in its building.
    index: usize,
}

#[derive(Debug, Default)]
pub(crate) struct BuildingPainter {
    visible: Vec<VisibleGroup>,
}

impl BuildingPainter {
    /// Queues the groups in view from near to far, and hands their pools to `liquids`.
    pub fn paint(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        liquids: &mut LiquidPainter,
        selection: &mut SelectionPainter,
    ) {
        let buildings = &context.scene.tables().buildings;
        for (id, placed) in buildings.iter() {
            if context.frustum.sees(placed.bounds) {
                self.cull_groups(context, builder, liquids, id, placed);
            }
        }
        self.visible.sort_unstable_by_key(|group| (std::cmp::Reverse(group.key), group.index));
        for group in self.visible.drain(..) {
            if let Ok(placed) = buildings.get(group.building)
                && builder.is_within_limits()
            {
                paint_group(context, builder, selection, placed, group);
            }
        }
    }

    fn cull_groups(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        liquids: &mut LiquidPainter,
        building: BuildingId,
        placed: &PlacedBuilding,
    ) {
        let groups = placed.building.desc().groups.iter().zip(&placed.building.data().extents);
        let visibility = context.visibility;
        builder.stats.portal_groups += visibility.groups_left(building, placed);
        for (index, (group, bounds)) in groups.enumerate() {
            if context.frustum.sees(placed.groups[index])
                && visibility.sees_group(building, placed, index)
                && builder.has_room_for(group.batches.len())
            {
                let view_z = -context.depth(placed.groups[index].center());
                let key = SortKey::new(Rung::World, view_z, Offset::NONE, placed.rank);
                builder.stats.groups += 1;
                self.visible.push(VisibleGroup { key, building, index });
            }
            if let Some(pool) = &group.pool
                && context.view.show.water
                && context.frustum.sees(bounds.pool.transformed(&placed.transform))
                && visibility.sees_pool(building, placed, index)
                && builder.has_room_for(1)
            {
                let fog = context.fog_kind(group.interior.then_some(building));
                liquids.add_pool(context, builder, placed, index, pool, fog);
            }
        }
    }
}

fn paint_group(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    selection: &mut SelectionPainter,
    placed: &PlacedBuilding,
    visible: VisibleGroup,
) {
    let VisibleGroup { key, building, index } = visible;
    let group = &placed.building.desc().groups[index];
    let batch_bounds = &placed.building.data().extents[index].batches;
    let build = || (group.vertices.iter().map(vertex_record).collect(), &group.indices);
    let mesh = builder.mesh(placed.building.data(), index, build);
    let transform = rows(context.relative(placed.transform));
    let fog = context.fog_kind(group.interior.then_some(building));
    let is_selected = selection.has_building(building);
    // A batch that blends needs the sky behind it, and the later batches must follow that one.
    let mut after_sky = false;
    for (batch, bounds) in group.batches.iter().zip(batch_bounds) {
        after_sky |= batch.blend > BlendMode::Key;
        if !context.frustum.sees(bounds.transformed(&placed.transform)) {
            continue;
        }
        let place = builder.stream.push(&batch_record(group, batch, transform, fog, placed.style));
        let item = DrawItem {
            pipeline: batch_pipeline(batch),
            material: Some(batch_material(builder, batch, context.view.anisotropy)),
            space: Space::World,
            indexed: Some(mesh.binding),
            elements: mesh.elements(&batch.indices),
            instances: place..place + 1,
        };
        if is_selected {
            selection.add(builder, item.clone(), placed.groups[index]);
        }
        if after_sky { builder.queue.after_sky(key, item) } else { builder.queue.solid(item) }
    }
    if let Some(style) = context.view.overlays.wireframe {
        wireframe::paint_group(context, builder, style, placed, index);
    }
}

fn vertex_record(vertex: &GroupVertex) -> BuildingVertex {
    let GroupVertex { position, normal, uv, color } = *vertex;
    BuildingVertex { position, color, normal, uv, ..BuildingVertex::default() }
}

fn batch_record(
    group: &Group,
    batch: &GroupBatch,
    transform: [Vec4; 3],
    fog: FogKind,
    style: BuildingStyle,
) -> BuildingRecord {
    BuildingRecord {
        transform,
        surface: batch.surface as u32,
        emissive: batch.night_glow.to_vec3(),
        window: (batch.window && group.interior).into(),
        fog: if batch.unfogged { FogKind::Off } else { fog } as u32,
        threshold: batch.blend.alpha_threshold(),
        mode: batch.blend as u32,
        tint: style.tint,
        highlighted: style.highlighted.into(),
        _pad: [0; 2],
    }
}

fn batch_material(builder: &mut FrameBuilder, batch: &GroupBatch, anisotropy: u8) -> GroupId {
    match batch.reflection.as_ref().and_then(Reflection::environment_map) {
        Some(map) => {
            builder.stages([&batch.texture, map], [batch.wrap, [Wrap::Repeat; 2]], anisotropy)
        }
        None => builder.material(&batch.texture, batch.wrap, anisotropy),
    }
}

fn batch_pipeline(batch: &GroupBatch) -> Pipeline {
    let is_opaque = batch.blend == BlendMode::Opaque;
    let program = match batch.reflection.as_ref().map(Reflection::gloss) {
        None if is_opaque => Program::Building,
        None => Program::BuildingKeyed,
        Some(gloss) if is_opaque => Program::GlossyBuilding(gloss),
        Some(gloss) => Program::GlossyBuildingKeyed(gloss),
    };
    Pipeline { blend: batch.blend.blend(), cull: cull(batch.two_sided), ..solid(program) }
}
