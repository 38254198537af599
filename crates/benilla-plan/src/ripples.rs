//! Draws ripples and wakes, as decals on the triangles of liquids.

use benilla_frame::codes::{DecalLook, Space};
use benilla_frame::layout::{SpriteRecord, SpriteVertex};
use benilla_frame::{Program, Wrap};
use benilla_math::color::{Rgb8, to_byte};
use benilla_math::model::BlendMode;
use benilla_math::order::{Offset, RasterBias, Rung, SortKey};
use benilla_math::ripple;
use benilla_math::ripple::RippleShape;
use benilla_scene::low_level::{FaceKinds, PlacedRipple};
use benilla_scene::{Bounds, Texture, art};
use glam::Vec3;
use rustc_hash::FxHashMap;

use crate::builder::{FrameBuilder, SpriteStyle};
use crate::context::FrameContext;
use crate::decals::corners_as_drawn;

/// A ripple shows on liquid this far above or below its middle, in yards. That keeps it on a
/// sloping river, and off the pool of another storey.
const HALF_HEIGHT: f32 = 2.0;

/// Draws ripples. It makes the built-in textures when a scene first lacks its own.
#[derive(Debug, Default)]
pub(crate) struct RipplePainter {
    stand_ins: FxHashMap<RippleShape, Texture>,
}

impl RipplePainter {
    /// Queues one draw for the rings and one for the wakes, after every liquid.
    pub fn paint(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        let art = &context.scene.art;
        for (shape, own) in [(RippleShape::Ring, &art.ripple), (RippleShape::Wake, &art.wake)] {
            let first = builder.stream.align::<SpriteVertex>();
            for placed in context.snapshot.ripples {
                if placed.ripple.shape == shape && builder.is_within_limits() {
                    push_receivers(context, builder, placed);
                }
            }
            let elements = first..builder.stream.align::<SpriteVertex>();
            if elements.is_empty() {
                continue;
            }
            let texture = match own {
                Some(texture) => texture,
                None => self.stand_ins.entry(shape).or_insert_with(|| art::ripple(shape)),
            };
            let material = builder.material(texture, [Wrap::Clamp; 2], context.view.anisotropy);
            let style = SpriteStyle::new(material, BlendMode::AlphaAdd, Space::World);
            let record = SpriteRecord {
                look: DecalLook::Effect as u32,
                bias: RasterBias::GROUND_EFFECT.depth_scale() - 1.0,
                ..SpriteRecord::default()
            };
            let key = SortKey::new(Rung::Water, 0.0, Offset::FOAM, shape as u32);
            builder.triangles(key, style, Program::Decal, record, elements);
        }
    }
}

/// Writes the wet triangles that a ripple lies on into the stream.
fn push_receivers(context: &FrameContext, builder: &mut FrameBuilder, placed: &PlacedRipple) {
    let age = placed.age(context.scene);
    let radius = placed.ripple.radius(age);
    let reach = radius * placed.ahead.abs().element_sum();
    let half_size = Vec3::new(reach, reach, HALF_HEIGHT);
    let bounds = Bounds { min: placed.center - half_size, max: placed.center + half_size };
    if !context.frustum.sees(bounds) {
        return;
    }

    let center = placed.center - context.origin;
    let color = Rgb8::WHITE.with_alpha(to_byte(placed.ripple.alpha(age)));
    let vertex = |position: Vec3| {
        let offset = position - center;
        let uv = ripple::uv(offset.truncate(), placed.ahead, radius);
        let height = 0.5 + offset.z / (2.0 * HALF_HEIGHT);
        SpriteVertex { height, ..SpriteVertex::new(position, uv, color) }
    };
    // A decal shows on one side of a triangle, and a liquid on both.
    let mut push = |corners: [Vec3; 3]| {
        let [a, b, c] = corners.map(vertex);
        builder.stream.extend([a, b, c, a, c, b]);
    };
    let geometry = context.scene.geometry();
    let grid_point = context.grid_point();
    let liquids = FaceKinds { ground: false, liquids: true, buildings: false };
    geometry.visit_faces(bounds, liquids, &mut builder.query_buffers, |face| {
        push(corners_as_drawn(context, grid_point, &face));
    });
    geometry.visit_pool_triangles(bounds, context.origin, push);
}
