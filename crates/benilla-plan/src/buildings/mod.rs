//! Culls buildings by group and by batch, and draws each group's batches in file order.
//!
//! Neighbouring batches share a draw, since their textures are layers of an array and their
//! vertices carry the rest of what sets them apart.

mod arrays;
mod facing;
mod mesh;

use benilla_frame::codes::Space;
use benilla_frame::layout::{BuildingRecord, BuildingVertex, rows};
use benilla_math::order::{Offset, Rung, SortKey};
use benilla_math::wmo::BlendMode;
use benilla_scene::low_level::{PlacedBuilding, WeakShared};
use benilla_scene::{Building, BuildingId};
use rustc_hash::FxHashMap;

use self::arrays::TextureArrays;
use self::facing::Side;
use self::mesh::{BatchRun, batch_runs, device_indices, device_vertices};
use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::liquids::LiquidPainter;
use crate::mesh_cache::MeshBinding;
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
    /// The runs of each group.
    runs: Vec<Vec<BatchRun>>,
    /// Where the batches start in each list of indices, by its [part](index_part).
    batch_starts: FxHashMap<usize, Vec<u32>>,
}

impl BuildingLayout {
    fn new(building: &Building, textures: &TextureCache) -> Self {
        let arrays = TextureArrays::new(building, textures);
        let runs = building.desc().groups.iter().map(|group| batch_runs(group, &arrays)).collect();
        Self { owner: building.data().watch(), runs, arrays, batch_starts: FxHashMap::default() }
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

/// The side of group `index` that the eye is on, if that tells which triangles face away.
fn side_of_eye(context: &FrameContext, placed: &PlacedBuilding, index: usize) -> Option<Side> {
    let is_mirrored = placed.transform.matrix3.determinant() <= 0.0;
    if context.view.camera.is_parallel() || is_mirrored {
        return None;
    }
    let eye = context.relative(placed.transform).inverse().translation;
    Side::of(eye.into(), placed.building.data().extents[index].mesh)
}

/// The part of a building that holds the indices of group `index` for a side. They follow the
/// vertices of the groups, and the meshes of the pools.
fn index_part(building: &Building, index: usize, side: Option<Side>) -> usize {
    let first = 2 * building.desc().groups.len();
    first + index * (Side::COUNT + 1) + side.map_or(Side::COUNT, Side::number)
}

fn paint_group(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    selection: &mut SelectionPainter,
    placed: &PlacedBuilding,
    layout: &mut BuildingLayout,
    visible: VisibleGroup,
) {
    let VisibleGroup { key, building, index } = visible;
    let group = &placed.building.desc().groups[index];
    let data = placed.building.data();
    let batch_bounds = &data.extents[index].batches;
    let vertices = builder.mesh(data, index, || (device_vertices(group, &layout.arrays), []));
    let side = side_of_eye(context, placed, index);
    let part = index_part(&placed.building, index, side);
    let starts = layout.batch_starts.entry(part).or_default();
    let indices = builder.mesh(data, part, || {
        let eyes = side.map(|side| side.eyes(data.extents[index].mesh));
        (Vec::<BuildingVertex>::new(), device_indices(group, eyes, starts))
    });
    if !builder.is_within_limits() {
        return;
    }
    let binding = MeshBinding { index_page: indices.binding.index_page, ..vertices.binding };
    let is_in_view =
        |&batch: &usize| context.frustum.sees(batch_bounds[batch].transformed(&placed.transform));
    let transform = rows(context.relative(placed.transform));
    let fog = context.fog_kind(group.interior.then_some(building));
    let is_selected = selection.has_building(building);
    // A batch that blends needs the sky behind it, and the later batches must follow that one.
    let mut after_sky = false;
    for BatchRun { state, batches } in &layout.runs[index] {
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
            indexed: Some(binding),
            elements: indices.elements(&(starts[first]..starts[last + 1])),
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
