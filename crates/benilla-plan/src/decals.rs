//! Redraws the ground inside a box under a projected texture.

use benilla_frame::codes::{DecalLook, Space};
use benilla_frame::layout::{SpriteRecord, SpriteVertex};
use benilla_frame::{Program, Wrap};
use benilla_math::decal::DecalBox;
use benilla_math::grid::{CHUNK_SIZE, ChunkId, HALF_EXTENT};
use benilla_math::model::BlendMode;
use benilla_math::order::{Offset, RasterBias, Rung, SortKey};
use benilla_math::terrain;
use benilla_scene::low_level::rank;
use benilla_scene::{Bounds, Texture};
use glam::{UVec2, Vec3};

use crate::builder::{FrameBuilder, SpriteStyle};
use crate::context::FrameContext;

#[derive(Clone, Copy, Debug)]
pub(crate) struct Decal<'a> {
    pub area: DecalBox,
    pub texture: &'a Texture,
    pub color: [u8; 4],
    pub mode: BlendMode,
    pub look: DecalLook,
}

impl<'a> Decal<'a> {
    pub fn effect(area: DecalBox, texture: &'a Texture, color: [u8; 4], mode: BlendMode) -> Self {
        Self { area, texture, color, mode, look: DecalLook::Effect }
    }
}

/// Whole triangles are drawn and cut per pixel: clipping them would move their depths.
///
/// Returns whether anything is drawn.
pub(crate) fn paint(context: &FrameContext, builder: &mut FrameBuilder, decal: &Decal) -> bool {
    let [min, max] = decal.area.bounds();
    let (bounds, shadow) = (Bounds { min, max }, decal.look == DecalLook::Shadow);
    if !context.frustum.sees(bounds)
        || decal.area.half_size.min_element() <= 0.0
        || decal.color[3] == 0
        || !builder.is_within_limits()
    {
        return false;
    }
    let area = DecalBox { center: decal.area.center - context.origin, ..decal.area };
    let near = Bounds { min: min - context.origin, max: max - context.origin };
    let first = builder.stream.align::<SpriteVertex>();
    receivers(context, bounds, shadow && context.view.show.water, |corners| {
        if Bounds::of(corners).touches(near) {
            builder.stream.extend(corners.map(|position| {
                let projected = area.project(position);
                let vertex = SpriteVertex::new(position, projected.truncate(), decal.color);
                SpriteVertex { height: projected.z, ..vertex }
            }));
        }
    });
    let elements = first..builder.stream.align::<SpriteVertex>();
    if elements.is_empty() {
        return false;
    }
    let (rung, bias) = match shadow {
        true => (Rung::BlobShadow, RasterBias::BLOB_SHADOW),
        false => (Rung::GroundEffect, RasterBias::GROUND_EFFECT),
    };
    let key = SortKey::new(rung, -context.depth(decal.area.center), Offset::NONE, rank([min, max]));
    let material = builder.material(decal.texture, [Wrap::Clamp; 2], context.view.anisotropy);
    let (look, bias) = (decal.look as u32, bias.depth_scale() - 1.0);
    let record = SpriteRecord { look, bias, ..SpriteRecord::default() };
    let style = SpriteStyle::new(material, decal.mode, Space::World);
    builder.triangles(key, style, Program::Decal, record, elements);
    true
}

/// Visits at least the triangles in `bounds`, relative to the origin, as their own programs place
/// them.
fn receivers(
    context: &FrameContext,
    bounds: Bounds,
    liquids: bool,
    mut visit: impl FnMut([Vec3; 3]),
) {
    let index = |point: Vec3| ((HALF_EXTENT - point.truncate().as_dvec2()) / CHUNK_SIZE).as_uvec2();
    let (first, last) = (index(bounds.max), index(bounds.min));
    let tiles = context.scene.tiles().filter(|tile| tile.bounds().touches(bounds));
    for tile in tiles {
        let inside = |at: &ChunkId| {
            (first.x..=last.x).contains(&at.row()) && (first.y..=last.y).contains(&at.column())
        };
        for at in tile.id().chunks().filter(inside) {
            let Some(placed) = &tile.welded_chunks()[usize::from(at.number())] else { continue };
            let (grid, corner) = (context.grid_point(), context.corner(at) * 2);
            let place = |halves: UVec2, height: f32| {
                terrain::half_cell_point(grid, corner + halves.as_ivec2())
                    .extend(height - context.origin.z)
            };
            let vertices: [Vec3; terrain::VERTICES] = std::array::from_fn(|vertex| {
                place(terrain::vertex_half_cells(vertex as u32), placed.welded[vertex])
            });
            for corners in terrain::triangles(placed.chunk.holes) {
                visit(corners.map(|vertex| vertices[usize::from(vertex)]));
            }
            for liquid in placed.chunk.liquids.iter().filter(|_| liquids) {
                let point =
                    |at: u32| place(liquid.place(at) * 2, liquid.points[at as usize].height);
                liquid.triangles().for_each(|corners| visit(corners.map(point)));
            }
        }
    }
    for (_, placed) in context.scene.tables().buildings.iter().filter(|_| context.view.show.models)
    {
        let transform = context.relative(placed.transform);
        placed.triangles(bounds, |_, corners| {
            visit(corners.map(|corner| transform.transform_point3(corner.position)));
        });
    }
}
