//! Draws all the blob shadows in view as one draw, farthest first.

use benilla_frame::codes::DecalLook;
use benilla_math::decal::DecalBox;
use benilla_math::model::BlendMode;
use benilla_scene::Texture;

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::decals::{self, Decal};
use crate::far_to_near::FarToNear;

/// Gathers a frame's shadows, and then draws them together.
#[derive(Debug, Default)]
pub(crate) struct ShadowPainter {
    visible: FarToNear<(DecalBox, [u8; 4])>,
}

/// The decal of a blob shadow.
#[inline]
pub(crate) fn shadow(area: DecalBox, color: [u8; 4], texture: &Texture) -> Decal<'_> {
    Decal { area, texture, color, mode: BlendMode::Multiply, look: DecalLook::Shadow }
}

impl ShadowPainter {
    /// Keeps a [`shadow`] for [`paint`](Self::paint).
    #[inline]
    pub fn add(&mut self, context: &FrameContext, shadow: &Decal) {
        self.visible.push(shadow.sort_key(context), (shadow.area, shadow.color));
    }

    /// Draws the shadows that were added, and forgets them. Nothing else is on their rung.
    pub fn paint(&mut self, context: &FrameContext, builder: &mut FrameBuilder, texture: &Texture) {
        let shadows = self.visible.sorted().map(|&(area, color)| shadow(area, color, texture));
        decals::paint_together(context, builder, shadows);
        self.visible.clear();
    }
}
