//! The buffers, images and groups that frames name.

use benilla_frame::replay::IdTable;
use benilla_frame::{
    BackendError, Binding, BufferId, Change, Frame, GroupId, ImageDesc, ImageId, Layout, Sampler,
    Size, Usage, Wrap,
};
use rustc_hash::FxHashMap;

use crate::device::WgpuDevice;
use crate::formats::{extent, texture_format};
use crate::pipelines::Pipelines;
use crate::transfer::{RowLayout, Uploads};

#[derive(Default)]
pub(crate) struct Resources {
    buffers: IdTable<wgpu::Buffer>,
    images: IdTable<wgpu::TextureView>,
    groups: IdTable<wgpu::BindGroup>,
    samplers: FxHashMap<Sampler, wgpu::Sampler>,
    uploads: Uploads,
}

impl Resources {
    /// Forgets everything, since a frame that failed may have left invalid objects.
    pub fn clear(&mut self) {
        *self = Self::default();
    }

    pub fn buffer(&self, id: BufferId) -> Result<&wgpu::Buffer, BackendError> {
        self.buffers.get(id.index())
    }

    pub fn image(&self, id: ImageId) -> Result<&wgpu::TextureView, BackendError> {
        self.images.get(id.index())
    }

    pub fn group(&self, id: GroupId) -> Result<&wgpu::BindGroup, BackendError> {
        self.groups.get(id.index())
    }

    /// Applies a frame's changes. wgpu keeps alive whatever is dropped while still in use.
    pub fn apply(
        &mut self,
        gpu: &WgpuDevice,
        pipelines: &mut Pipelines,
        frame: &Frame,
        encoder: &mut wgpu::CommandEncoder,
        source: Option<&wgpu::TextureView>,
    ) -> Result<(), BackendError> {
        let applied = self.apply_changes(gpu, pipelines, frame, encoder, source);
        match applied {
            Ok(()) => self.uploads.finish(encoder),
            // A host may still submit the encoder, so no staging buffer may stay mapped.
            Err(_) => self.uploads.finish_and_free(),
        }
        applied
    }

    fn apply_changes(
        &mut self,
        gpu: &WgpuDevice,
        pipelines: &mut Pipelines,
        frame: &Frame,
        encoder: &mut wgpu::CommandEncoder,
        source: Option<&wgpu::TextureView>,
    ) -> Result<(), BackendError> {
        for change in frame.changes() {
            match change {
                &Change::Buffer { id, size } => {
                    let new = create_buffer(gpu, size)?;
                    if let Some(old) = self.buffers.insert(id.index(), new.clone()) {
                        encoder.copy_buffer_to_buffer(&old, 0, &new, 0, old.size());
                    }
                }
                Change::WriteBuffer { id, offset, bytes } => {
                    let data = &frame.bytes()[bytes.clone()];
                    let staged = self.uploads.stage(gpu, data, RowLayout::new(data.len(), 1))?;
                    let buffer = self.buffers.get(id.index())?;
                    let size = data.len() as u64;
                    encoder.copy_buffer_to_buffer(
                        staged.buffer(),
                        staged.offset(),
                        buffer,
                        *offset,
                        size,
                    );
                }
                Change::Image { id, desc } => {
                    self.images.insert(id.index(), create_image(gpu, desc)?);
                }
                Change::WriteImage { id, format, region, bytes } => {
                    let blocks = format.blocks(region.size);
                    let texture = self.images.get(id.index())?.texture();
                    let layers = texture.depth_or_array_layers();
                    let layout = RowLayout::new(bytes.len(), blocks.height * layers);
                    let staged = self.uploads.stage(gpu, &frame.bytes()[bytes.clone()], layout)?;
                    let mut from = layout.copy_info(staged.buffer(), staged.offset());
                    from.layout.rows_per_image = Some(blocks.height);
                    let to = wgpu::TexelCopyTextureInfo {
                        mip_level: region.level,
                        origin: wgpu::Origin3d { x: region.origin[0], y: region.origin[1], z: 0 },
                        ..texture.as_image_copy()
                    };
                    // WebGPU copies whole blocks, even where they overhang a small level.
                    let side = format.block_side();
                    let size = Size::new(blocks.width * side, blocks.height * side);
                    encoder.copy_buffer_to_texture(from, to, extent(size, layers));
                }
                Change::Group { id, layout, bindings } => {
                    let group = self.create_group(gpu, pipelines, layout, bindings, source)?;
                    self.groups.insert(id.index(), group);
                }
                Change::DropBuffer(id) => drop(self.buffers.remove(id.index())),
                Change::DropImage(id) => drop(self.images.remove(id.index())),
                Change::DropGroup(id) => drop(self.groups.remove(id.index())),
            }
        }
        Ok(())
    }

    fn create_group(
        &mut self,
        gpu: &WgpuDevice,
        pipelines: &mut Pipelines,
        layout: Layout,
        bindings: &[Binding],
        source: Option<&wgpu::TextureView>,
    ) -> Result<wgpu::BindGroup, BackendError> {
        use wgpu::BindingResource;
        for binding in bindings {
            if let Binding::Sampler(sampler) = *binding {
                self.samplers.entry(sampler).or_insert_with(|| create_sampler(gpu, sampler));
            }
        }
        let mut entries = Vec::with_capacity(bindings.len());
        for (number, binding) in (0..).zip(bindings) {
            let resource = match *binding {
                Binding::Uniform(id, size) => BindingResource::Buffer(wgpu::BufferBinding {
                    size: wgpu::BufferSize::new(size.into()),
                    ..self.buffer(id)?.as_entire_buffer_binding()
                }),
                Binding::Storage(id) => self.buffer(id)?.as_entire_binding(),
                Binding::Image(id) | Binding::StorageImage(id) => {
                    BindingResource::TextureView(self.image(id)?)
                }
                Binding::Sampler(sampler) => BindingResource::Sampler(&self.samplers[&sampler]),
                Binding::HostImage => {
                    let missing = || BackendError::HostImage("there is no source".into());
                    BindingResource::TextureView(source.ok_or_else(missing)?)
                }
            };
            entries.push(wgpu::BindGroupEntry { binding: number, resource });
        }
        Ok(gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
            label: None,
            layout: pipelines.group_layout(gpu, layout),
            entries: &entries,
        }))
    }
}

// Buffers and images are checked as they are made: one that failed would spoil a host's encoder.

fn create_buffer(gpu: &WgpuDevice, size: u64) -> Result<wgpu::Buffer, BackendError> {
    use wgpu::BufferUsages as U;
    gpu.catch_errors().finish(Ok(gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("benilla"),
        size,
        usage: U::UNIFORM | U::STORAGE | U::INDEX | U::COPY_SRC | U::COPY_DST,
        mapped_at_creation: false,
    })))
}

fn create_image(gpu: &WgpuDevice, desc: &ImageDesc) -> Result<wgpu::TextureView, BackendError> {
    use wgpu::TextureUsages as U;
    let role = match desc.usage {
        Usage::Sampled | Usage::SampledArray { .. } => U::empty(),
        Usage::Target | Usage::MultisampledTarget => U::RENDER_ATTACHMENT,
        Usage::Storage => U::STORAGE_BINDING,
    };
    let errors = gpu.catch_errors();
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("benilla"),
        size: extent(desc.size, desc.usage.layers()),
        mip_level_count: desc.levels,
        sample_count: desc.usage.samples().count(),
        dimension: wgpu::TextureDimension::D2,
        format: texture_format(desc.format),
        usage: role | U::TEXTURE_BINDING | U::COPY_SRC | U::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    let is_array = matches!(desc.usage, Usage::SampledArray { .. });
    let dimension = is_array.then_some(wgpu::TextureViewDimension::D2Array);
    let view = wgpu::TextureViewDescriptor { dimension, ..Default::default() };
    errors.finish(Ok(texture.create_view(&view)))
}

fn create_sampler(gpu: &WgpuDevice, sampler: Sampler) -> wgpu::Sampler {
    let [address_mode_u, address_mode_v] = sampler.wrap.map(|wrap| match wrap {
        Wrap::Repeat => wgpu::AddressMode::Repeat,
        Wrap::Clamp => wgpu::AddressMode::ClampToEdge,
    });
    gpu.device.create_sampler(&wgpu::SamplerDescriptor {
        address_mode_u,
        address_mode_v,
        mag_filter: wgpu::FilterMode::Linear,
        min_filter: wgpu::FilterMode::Linear,
        mipmap_filter: wgpu::MipmapFilterMode::Linear,
        anisotropy_clamp: sampler.anisotropy.into(),
        ..Default::default()
    })
}
