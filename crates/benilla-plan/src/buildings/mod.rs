//! Culls buildings by group and by batch, and draws each group's batches in file order.
//!
//! Neighbouring batches share a draw, since their textures are layers of an array and their
//! vertices carry the rest of what sets them apart.

mod arrays;
mod mesh;

use benilla_frame::codes::Space;
use benilla_frame::layout::{BuildingRecord, rows};
use benilla_math::order::{Offset, Rung, SortKey};
use benilla_math::wmo::BlendMode;
use benilla_scene::low_level::{PlacedBuilding, WeakShared};
use benilla_scene::{Building, BuildingId};
use rustc_hash::FxHashMap;

use self::arrays::TextureArrays;
use self::mesh::{BatchRun, GroupRuns, device_mesh};
use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::liquids::LiquidPainter;
use crate::overlays::selection::SelectionPainter;
use crate::overlays::wireframe;
use crate::queue::DrawItem;
use crate::texture_cache::TextureCache;

#[derive(Debug)]
struct VisibleGroup {
    key: SortKey,
    building: BuildingId,
    /// The group's index in its building.
    index: usize,
}

/// How a building is drawn, wherever it is placed.
#[derive(Debug)]
struct BuildingLayout {
    owner: WeakShared,
    arrays: TextureArrays,
    groups: Vec<GroupRuns>,
}

impl BuildingLayout {
    fn new(building: &Building, textures: &TextureCache) -> Self {
        let arrays = TextureArrays::new(building, textures);
        let groups = building.desc().groups.iter().map(|group| GroupRuns::new(group, &arrays));
        Self { owner: building.data().watch(), groups: groups.collect(), arrays }
    }
}

#[derive(Debug, Default)]
pub(crate) struct BuildingPainter {
    visible: Vec<VisibleGroup>,
    /// By the ids of the buildings.
    layouts: FxHashMap<u64, BuildingLayout>,
}

impl BuildingPainter {
    /// Forgets the buildings that are gone.
    pub fn free_orphans(&mut self) {
        self.layouts.retain(|_, layout| layout.owner.is_alive());
    }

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
                let building = &placed.building;
                let new_layout = || BuildingLayout::new(building, &builder.resources.textures);
                let layout = self.layouts.entry(building.data().id()).or_insert_with(new_layout);
                paint_group(context, builder, selection, placed, layout, group);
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
    layout: &BuildingLayout,
    visible: VisibleGroup,
) {
    let VisibleGroup { key, building, index } = visible;
    let group = &placed.building.desc().groups[index];
    let batch_bounds = &placed.building.data().extents[index].batches;
    let mesh = builder.mesh(placed.building.data(), index, || device_mesh(group, &layout.arrays));
    let runs = &layout.groups[index];
    let is_in_view =
        |&batch: &usize| context.frustum.sees(batch_bounds[batch].transformed(&placed.transform));
    let transform = rows(context.relative(placed.transform));
    let fog = context.fog_kind(group.interior.then_some(building));
    let is_selected = selection.has_building(building);
    // A batch that blends needs the sky behind it, and the later batches must follow that one.
    let mut after_sky = false;
    for BatchRun { state, batches } in &runs.runs {
        after_sky |= state.blend > BlendMode::Key;
        // A batch out of view between two that are in view costs less than a second draw would.
        let mut batches = batches.clone();
        let Some(first) = batches.find(is_in_view) else { continue };
        let last = batches.rfind(is_in_view).unwrap_or(first);
        let place = builder.stream.push(&BuildingRecord {
            transform,
            fog: fog as u32,
            threshold: state.blend.alpha_threshold(),
            mode: state.blend as u32,
            tint: placed.style.tint,
            highlighted: placed.style.highlighted.into(),
            _pad: [0; 3],
        });
        let material = builder.resources.textures.arrays(
            &mut builder.uploader,
            &placed.building,
            state.arrays,
            state.wrap,
            context.view.anisotropy,
            |array| layout.arrays.textures(&placed.building, array),
        );
        let item = DrawItem {
            pipeline: state.pipeline,
            material: Some(material),
            space: Space::World,
            indexed: Some(mesh.binding),
            elements: mesh.elements(&runs.indices(first..last + 1)),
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
