//! What any wgpu program has: a device, and textures that it can look at.

use benilla::wgpu::{World, wgpu};
use benilla::{Samples, Size};

/// Opens the default adapter.
pub fn open() -> Result<(wgpu::Device, wgpu::Queue), Box<dyn std::error::Error>> {
    let adapter =
        pollster::block_on(wgpu::Instance::default().request_adapter(&Default::default()))?;
    Ok(pollster::block_on(adapter.request_device(&Default::default()))?)
}

/// A texture that can be drawn to, sampled and copied.
pub fn create(device: &wgpu::Device, format: wgpu::TextureFormat, size: Size) -> wgpu::Texture {
    use wgpu::TextureUsages as Usage;
    device.create_texture(&wgpu::TextureDescriptor {
        label: Some("host"),
        size: wgpu::Extent3d { width: size.width, height: size.height, depth_or_array_layers: 1 },
        mip_level_count: 1,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: Usage::RENDER_ATTACHMENT
            | Usage::TEXTURE_BINDING
            | Usage::COPY_SRC
            | Usage::COPY_DST,
        view_formats: &[format.remove_srgb_suffix()],
        texture_binding_view_dimension: None,
    })
}

/// A texture's bytes, once everything submitted is done.
pub fn read(device: &wgpu::Device, queue: &wgpu::Queue, texture: &wgpu::Texture) -> Vec<u8> {
    let row = texture.width() * texture.format().block_copy_size(None).expect("it has one aspect");
    let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
    let buffer = device.create_buffer(&wgpu::BufferDescriptor {
        label: None,
        size: (pitch * texture.height()).into(),
        usage: wgpu::BufferUsages::MAP_READ | wgpu::BufferUsages::COPY_DST,
        mapped_at_creation: false,
    });
    let layout = wgpu::TexelCopyBufferLayout { bytes_per_row: Some(pitch), ..Default::default() };
    let copy = wgpu::TexelCopyBufferInfo { buffer: &buffer, layout };
    let mut encoder = device.create_command_encoder(&Default::default());
    encoder.copy_texture_to_buffer(texture.as_image_copy(), copy, texture.size());
    encoder.map_buffer_on_submit(&buffer, wgpu::MapMode::Read, .., |_| {});
    queue.submit([encoder.finish()]);
    device.poll(wgpu::PollType::wait_indefinitely()).expect("the device works");
    let bytes = buffer.get_mapped_range(..).expect("the buffer is mapped");
    bytes.chunks(pitch as usize).flat_map(|padded| &padded[..row as usize]).copied().collect()
}

/// A [`strip_pipeline`] for benilla's world, in a view of these samples.
#[allow(dead_code, reason = "not every example draws into the world")]
pub fn world_pipeline(device: &wgpu::Device, wgsl: &str, samples: Samples) -> wgpu::RenderPipeline {
    let reverse_z = wgpu::DepthStencilState {
        format: World::DEPTH,
        depth_write_enabled: Some(true),
        depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
        stencil: Default::default(),
        bias: Default::default(),
    };
    strip_pipeline(device, wgsl, World::COLOR, Some(reverse_z), samples)
}

/// A pipeline with no bindings that draws a triangle strip with `wgsl`.
pub fn strip_pipeline(
    device: &wgpu::Device,
    wgsl: &str,
    color: wgpu::TextureFormat,
    depth_stencil: Option<wgpu::DepthStencilState>,
    samples: Samples,
) -> wgpu::RenderPipeline {
    let source = wgpu::ShaderSource::Wgsl(wgsl.into());
    let module = &device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source });
    let topology = wgpu::PrimitiveTopology::TriangleStrip;
    device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
        label: Some("host"),
        layout: None,
        vertex: wgpu::VertexState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            buffers: &[],
        },
        primitive: wgpu::PrimitiveState { topology, ..Default::default() },
        depth_stencil,
        multisample: wgpu::MultisampleState { count: samples.count(), ..Default::default() },
        fragment: Some(wgpu::FragmentState {
            module,
            entry_point: None,
            compilation_options: Default::default(),
            targets: &[Some(color.into())],
        }),
        multiview_mask: None,
        cache: None,
    })
}
