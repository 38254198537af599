//! Begins and ends a dynamic rendering, Vulkan 1.3's render pass.

use ash::vk;
use benilla_frame::{Clear, Size};

use crate::device::Commands;
use crate::memory::extent;

pub(crate) const COLOR: vk::ImageLayout = vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
pub(crate) const DEPTH: vk::ImageLayout = vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL;

/// The views that a rendering draws into.
#[derive(Clone, Copy)]
pub(crate) struct RenderingViews {
    pub color: vk::ImageView,
    pub depth: Option<vk::ImageView>,
    /// Takes the mean of the colour's samples, which are then discarded.
    pub resolve: Option<vk::ImageView>,
}

/// Runs `draw` inside a rendering to views of `size` that are in their attachment layouts, with
/// the viewport and the scissor set.
pub(crate) fn rendering<T>(
    commands: Commands,
    views: RenderingViews,
    size: Size,
    clear: Option<Clear>,
    draw: impl FnOnce() -> T,
) -> T {
    let RenderingViews { color, depth, resolve } = views;
    let attachment = |view, layout| {
        vk::RenderingAttachmentInfo::default()
            .image_view(view)
            .image_layout(layout)
            .load_op(clear.map_or(vk::AttachmentLoadOp::LOAD, |_| vk::AttachmentLoadOp::CLEAR))
            .store_op(vk::AttachmentStoreOp::STORE)
    };
    let mut color = match clear {
        Some(Clear::To(bytes)) => {
            let float32 = bytes.map(|byte| f32::from(byte) / 255.0);
            attachment(color, COLOR)
                .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32 } })
        }
        Some(Clear::Depth) => attachment(color, COLOR).load_op(vk::AttachmentLoadOp::DONT_CARE),
        None => attachment(color, COLOR),
    };
    if let Some(resolve) = resolve {
        color = color
            .resolve_mode(vk::ResolveModeFlags::AVERAGE)
            .resolve_image_view(resolve)
            .resolve_image_layout(COLOR)
            .store_op(vk::AttachmentStoreOp::DONT_CARE);
    }
    let colors = [color];
    let depth = depth.map(|view| attachment(view, DEPTH));
    let area = vk::Rect2D::from(extent(size));
    let mut info =
        vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&colors);
    if let Some(depth) = &depth {
        info = info.depth_attachment(depth);
    }
    let Commands { device, buffer } = commands;
    // SAFETY: the views are live, of this size, and in these layouts.
    unsafe {
        device.cmd_begin_rendering(buffer, &info);
        device.cmd_set_scissor(buffer, 0, &[area]);
    }
    set_viewport(commands, size, [0.0, 1.0]);
    let drawn = draw();
    // SAFETY: the rendering begun above is still open.
    unsafe { device.cmd_end_rendering(buffer) };
    drawn
}

/// The negative height gives clip space WebGPU's upward y.
pub(crate) fn set_viewport(commands: Commands, size: Size, depth_range: [f32; 2]) {
    let [min_depth, max_depth] = depth_range;
    let width = size.width as f32;
    let height = size.height as f32;
    let viewport = vk::Viewport { x: 0.0, y: height, width, height: -height, min_depth, max_depth };
    // SAFETY: the size is an attachment's, and a frame's depths are from 0 to 1.
    unsafe { commands.device.cmd_set_viewport(commands.buffer, 0, &[viewport]) };
}
