//! The baseline's device, and its shorthand for wgpu.

use anyhow::{Context, Result};
use benilla::Size;
use wgpu::util::DeviceExt;
use wgpu::{BindingResource, BufferUsages, TextureFormat, TextureUsages};

pub struct BaselineDevice {
    pub device: wgpu::Device,
    pub queue: wgpu::Queue,
}

fn descriptor(
    size: Size,
    layers: u32,
    levels: u32,
    format: TextureFormat,
    usage: TextureUsages,
) -> wgpu::TextureDescriptor<'static> {
    wgpu::TextureDescriptor {
        label: None,
        size: wgpu::Extent3d {
            width: size.width,
            height: size.height,
            depth_or_array_layers: layers,
        },
        mip_level_count: levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format,
        usage: usage | TextureUsages::TEXTURE_BINDING,
        view_formats: &[],
        texture_binding_view_dimension: None,
    }
}

impl BaselineDevice {
    pub fn open(name: &str) -> Result<Self> {
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            flags: wgpu::InstanceFlags::DISCARD_HAL_LABELS,
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapters = pollster::block_on(instance.enumerate_adapters(wgpu::Backends::PRIMARY));
        let adapter = adapters.iter().find(|adapter| adapter.get_info().name == name);
        let adapter = adapter.with_context(|| format!("wgpu has no adapter named {name}"))?;
        let (device, queue) =
            pollster::block_on(adapter.request_device(&wgpu::DeviceDescriptor {
                required_features: adapter.features() & wgpu::Features::TIMESTAMP_QUERY,
                ..Default::default()
            }))?;
        Ok(Self { device, queue })
    }

    pub fn buffer(&self, contents: &[u8], usage: BufferUsages) -> wgpu::Buffer {
        self.device.create_buffer_init(&wgpu::util::BufferInitDescriptor {
            label: None,
            contents,
            usage,
        })
    }

    /// An array of `layers` images, each followed by its mips in `texels`.
    pub fn array(
        &self,
        size: Size,
        (layers, levels): (u32, u32),
        format: TextureFormat,
        texels: &[u8],
    ) -> wgpu::TextureView {
        let desc = descriptor(size, layers, levels, format, TextureUsages::empty());
        let texture =
            self.device.create_texture_with_data(&self.queue, &desc, Default::default(), texels);
        let dimension = Some(wgpu::TextureViewDimension::D2Array);
        texture.create_view(&wgpu::TextureViewDescriptor { dimension, ..Default::default() })
    }

    pub fn target(&self, size: Size, format: TextureFormat) -> wgpu::TextureView {
        let usage = TextureUsages::RENDER_ATTACHMENT | TextureUsages::COPY_SRC;
        self.device
            .create_texture(&descriptor(size, 1, 1, format, usage))
            .create_view(&Default::default())
    }

    pub fn sampler(&self, mode: wgpu::AddressMode) -> wgpu::Sampler {
        self.device.create_sampler(&wgpu::SamplerDescriptor {
            address_mode_u: mode,
            address_mode_v: mode,
            mag_filter: wgpu::FilterMode::Linear,
            min_filter: wgpu::FilterMode::Linear,
            mipmap_filter: wgpu::MipmapFilterMode::Linear,
            ..Default::default()
        })
    }

    pub fn module(&self, wgsl: &str) -> wgpu::ShaderModule {
        let source = wgpu::ShaderSource::Wgsl(format!("{}{wgsl}", benilla_shaders::LIBRARY).into());
        self.device.create_shader_module(wgpu::ShaderModuleDescriptor { label: None, source })
    }

    /// With a vertex layout, it culls back faces and uses depth.
    pub fn pipeline(
        &self,
        (module, fragment): (&wgpu::ShaderModule, &str),
        vertices: Option<wgpu::VertexBufferLayout>,
        format: TextureFormat,
    ) -> wgpu::RenderPipeline {
        let solid = vertices.is_some();
        let buffers = [vertices];
        self.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label: None,
            layout: None,
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &buffers[..solid.into()],
            },
            primitive: wgpu::PrimitiveState {
                cull_mode: solid.then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: solid.then(|| wgpu::DepthStencilState {
                format: TextureFormat::Depth32Float,
                depth_write_enabled: Some(true),
                depth_compare: Some(wgpu::CompareFunction::GreaterEqual),
                stencil: Default::default(),
                bias: Default::default(),
            }),
            multisample: Default::default(),
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some(fragment),
                compilation_options: Default::default(),
                targets: &[Some(format.into())],
            }),
            multiview_mask: None,
            cache: None,
        })
    }

    pub fn group(
        &self,
        pipeline: &wgpu::RenderPipeline,
        index: u32,
        resources: &[BindingResource],
    ) -> wgpu::BindGroup {
        let entry = |(resource, binding)| wgpu::BindGroupEntry { binding, resource };
        let entries: Vec<_> = resources.iter().cloned().zip(0..).map(entry).collect();
        let layout = &pipeline.get_bind_group_layout(index);
        self.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout,
            entries: &entries,
        })
    }

    pub fn wait(&self, submission_index: Option<wgpu::SubmissionIndex>) -> Result<()> {
        self.device.poll(wgpu::PollType::Wait { submission_index, timeout: None })?;
        Ok(())
    }

    /// The `size` bytes that `copy` puts in a buffer.
    pub fn download(
        &self,
        size: usize,
        copy: impl FnOnce(&mut wgpu::CommandEncoder, &wgpu::Buffer),
    ) -> Result<Vec<u8>> {
        let buffer = self.buffer(&vec![0; size], BufferUsages::MAP_READ | BufferUsages::COPY_DST);
        let mut encoder = self.device.create_command_encoder(&Default::default());
        copy(&mut encoder, &buffer);
        self.queue.submit([encoder.finish()]);
        buffer.map_async(wgpu::MapMode::Read, .., drop);
        self.wait(None)?;
        Ok(buffer.get_mapped_range(..)?.to_vec())
    }
}
