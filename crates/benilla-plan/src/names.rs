//! Draws the names in view, farthest first, in as few draws as their fonts allow.

use benilla_frame::codes::Space;
use benilla_frame::layout::{SpriteRecord, SpriteVertex};
use benilla_frame::{Depth, Program, Wrap};
use benilla_math::model::BlendMode;
use benilla_math::order::{Offset, Rung, SortKey};
use benilla_scene::low_level::rank;
use benilla_scene::{Mark, MarkId, Name, PlacedGlyph, Texture};
use glam::{Vec2, Vec3, vec2};

use crate::builder::{FrameBuilder, SpriteStyle};
use crate::context::FrameContext;

/// Gathers a frame's names, and then draws them together.
#[derive(Debug, Default)]
pub(crate) struct NamePainter {
    visible: Vec<VisibleName>,
}

#[derive(Clone, Copy, Debug)]
struct VisibleName {
    key: SortKey,
    /// How many names were found before this one. It breaks ties of the key.
    number: usize,
    id: MarkId,
    /// The middle of the name's lower edge, relative to the camera's origin.
    bottom: Vec3,
    /// Names that are next in the order and have the same look share a draw.
    look: NameLook,
}

#[derive(Clone, Copy, Debug, PartialEq)]
struct NameLook {
    texture_id: u64,
    floating: bool,
}

impl NamePainter {
    /// Keeps a name whose lower edge is at `bottom` for [`paint`](Self::paint), if it can be seen.
    pub fn add(&mut self, context: &FrameContext, id: MarkId, name: &Name, bottom: Vec3) {
        let is_in_range =
            context.view.camera.is_parallel() || bottom.distance(context.origin) <= name.range;
        let radius = size(name).length() * name.height;
        if !is_in_range || !context.frustum.sees_sphere(bottom, radius) {
            return;
        }
        self.visible.push(VisibleName {
            key: SortKey::new(
                Rung::Nameplate,
                -context.depth(bottom),
                Offset::NONE,
                rank([bottom]),
            ),
            number: self.visible.len(),
            id,
            bottom: bottom - context.origin,
            look: NameLook { texture_id: texture(name).data().id(), floating: name.floating },
        });
    }

    /// Draws the names that were added, and forgets them. Nothing else is on their rung.
    pub fn paint(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        self.visible.sort_unstable_by_key(|name| (name.key, name.number));
        for alike in self.visible.chunk_by(|a, b| a.look == b.look) {
            paint_alike(context, builder, alike);
        }
        self.visible.clear();
    }
}

/// Makes one draw of names that have the same look.
fn paint_alike(context: &FrameContext, builder: &mut FrameBuilder, alike: &[VisibleName]) {
    let name_of = |visible: &VisibleName| match context.scene.mark(visible.id) {
        Ok(Mark::Name(name)) => Some(name),
        _ => None,
    };
    let Some(first) = name_of(&alike[0]) else { return };
    let mut elements = None;
    for visible in alike {
        if !builder.is_within_limits() {
            return;
        }
        let Some(name) = name_of(visible) else { continue };
        let image = [whole_image(name)];
        let glyphs = if name.has_image() { &image } else { name.text.glyphs() };
        let quads = glyphs.iter().flat_map(|glyph| quad(context, name, visible.bottom, glyph));
        let written = builder.stream.extend(quads);
        elements.get_or_insert(written.clone()).end = written.end;
    }
    let material = builder.material(texture(first), [Wrap::Clamp; 2], 1);
    let depth = if first.floating { Depth::OFF } else { Depth::SOLID };
    let style = SpriteStyle { depth, ..SpriteStyle::new(material, BlendMode::Alpha, Space::World) };
    let elements = elements.unwrap_or_default();
    builder.triangles(alike[0].key, style, Program::Sprite, SpriteRecord::default(), elements);
}

/// A glyph's two triangles. Neighbouring glyphs get the same corners, so no crack opens.
fn quad(
    context: &FrameContext,
    name: &Name,
    bottom: Vec3,
    glyph: &PlacedGlyph,
) -> [SpriteVertex; 6] {
    let corner = |column: usize, row: usize| {
        let across = glyph.corners[column].x * name.height;
        let up = glyph.corners[row].y * name.height;
        let position = bottom + context.right * across + context.up * up;
        SpriteVertex::new(position, vec2(glyph.uv[column].x, glyph.uv[row].y), name.color)
    };
    let top_right = corner(1, 0);
    let bottom_left = corner(0, 1);
    [corner(0, 0), bottom_left, top_right, top_right, bottom_left, corner(1, 1)]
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
