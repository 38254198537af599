//! Decals, which draw the ground inside a box again under a projected texture.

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

    #[inline]
    pub fn bounds(&self) -> Bounds {
        let [min, max] = self.area.bounds();
        Bounds { min, max }
    }

    /// Whether the decal is in the frustum, and has a size and an alpha.
    #[inline]
    pub fn may_show(&self, context: &FrameContext) -> bool {
        context.frustum.sees(self.bounds())
            && self.area.half_size.min_element() > 0.0
            && self.color[3] > 0
    }

    #[inline]
    pub fn sort_key(&self, context: &FrameContext) -> SortKey {
        let is_shadow = self.look == DecalLook::Shadow;
        let rung = if is_shadow { Rung::BlobShadow } else { Rung::GroundEffect };
        SortKey::new(rung, -context.depth(self.area.center), Offset::NONE, rank(self.area.bounds()))
    }
}

/// Queues a decal's draw, and returns whether anything is drawn.
pub(crate) fn paint(context: &FrameContext, builder: &mut FrameBuilder, decal: &Decal) -> bool {
    decal.may_show(context) && paint_together(context, builder, [*decal])
}

/// Queues one draw for decals that differ only in area and colour, and returns whether anything is
/// drawn. They are drawn in the order given, at the first one's place in the frame.
pub(crate) fn paint_together<'a>(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    decals: impl IntoIterator<Item = Decal<'a>>,
) -> bool {
    let mut decals = decals.into_iter().peekable();
    let Some(&first) = decals.peek() else { return false };
    let start = builder.stream.align::<SpriteVertex>();
    for decal in decals {
        if !builder.is_within_limits() {
            return false;
        }
        push_receivers(context, builder, &decal);
    }
    let elements = start..builder.stream.align::<SpriteVertex>();
    if elements.is_empty() {
        return false;
    }
    let is_shadow = first.look == DecalLook::Shadow;
    let bias = if is_shadow { RasterBias::BLOB_SHADOW } else { RasterBias::GROUND_EFFECT };
    let material = builder.material(first.texture, [Wrap::Clamp; 2], context.view.anisotropy);
    let record = SpriteRecord {
        look: first.look as u32,
        bias: bias.depth_scale() - 1.0,
        ..SpriteRecord::default()
    };
    let style = SpriteStyle::new(material, first.mode, Space::World);
    builder.triangles(first.sort_key(context), style, Program::Decal, record, elements);
    true
}

/// Writes the triangles that touch a decal's box into the stream.
///
/// Whole triangles are drawn, and cut for each pixel, because clipping would move their depths.
fn push_receivers(context: &FrameContext, builder: &mut FrameBuilder, decal: &Decal) {
    let bounds = decal.bounds();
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
    context.scene.geometry().visit_faces(bounds, kinds, &mut builder.query_buffers, |face| {
        let corners = corners_as_drawn(context, grid_point, &face);
        if matches!(face, Face::Terrain(_)) || Bounds::of(corners).touches(relative_bounds) {
            let [a, b, c] = corners;
            builder.stream.extend_arrays([[vertex(a), vertex(b), vertex(c)]]);
        }
    });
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
