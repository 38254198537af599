//! Converts a frame's formats and sizes to and from wgpu's.

use benilla_frame::{BlockFormat, Format, Size};

pub(crate) const fn texture_format(format: Format) -> wgpu::TextureFormat {
    match format {
        Format::Rgba8 => wgpu::TextureFormat::Rgba8Unorm,
        Format::Rg8 => wgpu::TextureFormat::Rg8Unorm,
        Format::Rgba32Float => wgpu::TextureFormat::Rgba32Float,
        Format::Depth32 => wgpu::TextureFormat::Depth32Float,
        Format::Compressed(BlockFormat::Bc1) => wgpu::TextureFormat::Bc1RgbaUnorm,
        Format::Compressed(BlockFormat::Bc2) => wgpu::TextureFormat::Bc2RgbaUnorm,
        Format::Compressed(BlockFormat::Bc3) => wgpu::TextureFormat::Bc3RgbaUnorm,
    }
}

pub(crate) fn extent(size: Size, layers: u32) -> wgpu::Extent3d {
    wgpu::Extent3d { width: size.width, height: size.height, depth_or_array_layers: layers }
}

pub(crate) fn size_of_view(view: &wgpu::TextureView) -> Size {
    Size::new(view.texture().width(), view.texture().height())
}
