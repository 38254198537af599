//! Decals, which draw the ground inside a box again under a projected texture.

use std::ops::Range;

use benilla_frame::codes::{DecalLook, Space};
use benilla_frame::layout::{SpriteRecord, SpriteVertex};
use benilla_frame::{Program, Wrap};
use benilla_math::decal::DecalBox;
use benilla_math::model::BlendMode;
use benilla_math::order::{Offset, RasterBias, Rung, SortKey};
use benilla_math::terrain::half_cell_point;
use benilla_scene::low_level::{Face, FaceKinds, rank};
use benilla_scene::{Bounds, Texture};
use glam::{Vec2, Vec3};

use crate::builder::{FrameBuilder, SpriteStyle};
use crate::context::FrameContext;

/// A texture that is projected straight down onto whatever is inside a box.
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

/// Queues a decal's draw, and returns whether anything is drawn.
pub(crate) fn paint(context: &FrameContext, builder: &mut FrameBuilder, decal: &Decal) -> bool {
    let [min, max] = decal.area.bounds();
    let bounds = Bounds { min, max };
    if !context.frustum.sees(bounds)
        || decal.area.half_size.min_element() <= 0.0
        || decal.color[3] == 0
        || !builder.is_within_limits()
    {
        return false;
    }
    let elements = push_receivers(context, builder, decal, bounds);
    if elements.is_empty() {
        return false;
    }
    let is_shadow = decal.look == DecalLook::Shadow;
    let rung = if is_shadow { Rung::BlobShadow } else { Rung::GroundEffect };
    let bias = if is_shadow { RasterBias::BLOB_SHADOW } else { RasterBias::GROUND_EFFECT };
    let key = SortKey::new(rung, -context.depth(decal.area.center), Offset::NONE, rank([min, max]));
    let material = builder.material(decal.texture, [Wrap::Clamp; 2], context.view.anisotropy);
    let record = SpriteRecord {
        look: decal.look as u32,
        bias: bias.depth_scale() - 1.0,
        ..SpriteRecord::default()
    };
    let style = SpriteStyle::new(material, decal.mode, Space::World);
    builder.triangles(key, style, Program::Decal, record, elements);
    true
}

/// Writes the triangles that touch `bounds` into the stream, and returns their vertices' places.
///
/// Whole triangles are drawn, and cut for each pixel, because clipping would move their depths.
fn push_receivers(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    decal: &Decal,
    bounds: Bounds,
) -> Range<u32> {
    let kinds = FaceKinds {
        ground: true,
        liquids: decal.look == DecalLook::Shadow && context.view.show.water,
        buildings: context.view.show.models,
    };
    let relative_area = DecalBox { center: decal.area.center - context.origin, ..decal.area };
    let relative_bounds =
        Bounds { min: bounds.min - context.origin, max: bounds.max - context.origin };
    let vertex = |position: Vec3| {
        let projected = relative_area.project(position);
        let vertex = SpriteVertex::new(position, projected.truncate(), decal.color);
        SpriteVertex { height: projected.z, ..vertex }
    };

    let grid_point = context.grid_point();
    let first = builder.stream.align::<SpriteVertex>();
    context.scene.geometry().visit_faces(bounds, kinds, &mut builder.query_buffers, |face| {
        let corners = corners_as_drawn(context, grid_point, &face);
        if Bounds::of(corners).touches(relative_bounds) {
            builder.stream.extend(corners.map(vertex));
        }
    });
    first..builder.stream.align::<SpriteVertex>()
}

/// A triangle's corners relative to the origin, rounded just as its own program rounds them, so
/// that the decal's depths match.
#[inline]
pub(crate) fn corners_as_drawn(context: &FrameContext, grid_point: Vec2, face: &Face) -> [Vec3; 3] {
    match face {
        Face::Terrain(face) => {
            let chunk_corner = context.corner(face.chunk) * 2;
            face.corners.map(|corner| {
                let point =
                    half_cell_point(grid_point, chunk_corner + corner.half_cells.as_ivec2());
                point.extend(corner.height - context.origin.z)
            })
        }
        Face::Building(face) => {
            let transform = context.relative(face.placed.transform);
            face.vertices().map(|vertex| transform.transform_point3(vertex.position))
        }
    }
}
