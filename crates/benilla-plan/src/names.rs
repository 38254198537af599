//! Draws the names in view, farthest first, in as few draws as their fonts allow.

use benilla_frame::codes::Space;
use benilla_frame::layout::{GlyphRecord, SpriteRecord};
use benilla_frame::{Depth, Program, Wrap};
use benilla_math::model::BlendMode;
use benilla_math::order::{Offset, Rung, SortKey};
use benilla_math::particle::QUAD_CORNERS;
use benilla_scene::low_level::rank;
use benilla_scene::{Mark, MarkId, Name, PlacedGlyph, Texture};
use glam::{Vec2, Vec3, vec2};

use crate::builder::{FrameBuilder, SpriteStyle};
use crate::context::FrameContext;
use crate::far_to_near::FarToNear;
use crate::stream::RecordStream;

const GLYPH_VERTICES: u32 = QUAD_CORNERS.len() as u32;

/// Gathers a frame's names, and then draws them together.
#[derive(Debug, Default)]
pub(crate) struct NamePainter {
    visible: FarToNear<VisibleName>,
}

#[derive(Clone, Copy, Debug)]
struct VisibleName {
    id: MarkId,
    /// The middle of the name's lower edge, in the world.
    bottom: Vec3,
}

/// Whether a name whose lower edge is at `bottom` is in range and in the frustum.
#[inline]
pub(crate) fn may_show(context: &FrameContext, name: &Name, bottom: Vec3) -> bool {
    let is_in_range =
        context.view.camera.is_parallel() || bottom.distance(context.origin) <= name.range;
    is_in_range && context.frustum.sees_sphere(bottom, size(name).length() * name.height)
}

impl NamePainter {
    /// Keeps a name whose lower edge is at `bottom` for [`paint`](Self::paint).
    #[inline]
    pub fn add(&mut self, context: &FrameContext, id: MarkId, bottom: Vec3) {
        self.visible.push(sort_key(context, bottom), VisibleName { id, bottom });
    }

    /// Draws the names that were added, and forgets them. Nothing else is on their rung.
    pub fn paint(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        let names =
            self.visible.sorted().filter_map(|visible| match context.scene.mark(visible.id) {
                Ok(Mark::Name(name)) => Some((name, visible.bottom)),
                _ => None,
            });
        paint_in_order(context, builder, names);
        self.visible.clear();
    }
}

#[inline]
fn sort_key(context: &FrameContext, bottom: Vec3) -> SortKey {
    SortKey::new(Rung::Nameplate, -context.depth(bottom), Offset::NONE, rank([bottom]))
}

/// Draws names, each with its lower edge. Neighbours that look alike share a draw.
fn paint_in_order<'a>(
    context: &FrameContext,
    builder: &mut FrameBuilder,
    names: impl Iterator<Item = (&'a Name, Vec3)>,
) {
    let mut names = names.peekable();
    while let Some(&(first, first_bottom)) = names.peek() {
        let is_alike =
            |name: &Name| texture(name) == texture(first) && name.floating == first.floating;
        let start = builder.stream.align::<GlyphRecord>();
        while let Some((name, bottom)) = names.next_if(|(name, _)| is_alike(name)) {
            if !builder.is_within_limits() {
                return;
            }
            push_glyphs(&mut builder.stream, name, bottom - context.origin);
        }
        let end = builder.stream.align::<GlyphRecord>();
        let elements = start * GLYPH_VERTICES..end * GLYPH_VERTICES;
        let material = builder.material(texture(first), [Wrap::Clamp; 2], 1);
        let depth = if first.floating { Depth::OFF } else { Depth::SOLID };
        let style =
            SpriteStyle { depth, ..SpriteStyle::new(material, BlendMode::Alpha, Space::World) };
        let key = sort_key(context, first_bottom);
        builder.triangles(key, style, Program::Glyph, SpriteRecord::default(), elements);
    }
}

/// Adds the records of a name's glyphs, or of its image. `anchor` is relative to the origin.
fn push_glyphs(stream: &mut RecordStream, name: &Name, anchor: Vec3) {
    let record = |glyph: &PlacedGlyph| GlyphRecord {
        anchor,
        color: name.color,
        first_corner: glyph.corners[0] * name.height,
        last_corner: glyph.corners[1] * name.height,
        first_uv: glyph.uv[0],
        last_uv: glyph.uv[1],
    };
    if name.has_image() {
        stream.push(&record(&whole_image(name)));
    } else {
        stream.extend(name.text.glyphs().iter().map(record));
    }
}

fn texture(name: &Name) -> &Texture {
    if name.has_image() { &name.image } else { name.text.atlas() }
}

/// A name's width and height, in units of [`Name::height`].
fn size(name: &Name) -> Vec2 {
    if !name.has_image() {
        return name.text.size();
    }
    let pixels = name.image.size();
    vec2(pixels.width as f32 / pixels.height as f32, 1.0)
}

/// One glyph that covers the name and shows all of a texture.
fn whole_image(name: &Name) -> PlacedGlyph {
    let half_width = 0.5 * size(name).x;
    let corners = [vec2(-half_width, 1.0), vec2(half_width, 0.0)];
    PlacedGlyph { corners, uv: [Vec2::ZERO, Vec2::ONE] }
}
