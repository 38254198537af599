//! The buffers, images and groups that frames name.

use benilla_frame::replay::Table;
use benilla_frame::{BackendError, BlockFormat, Size, Wrap};
use benilla_frame::{Binding, BufferId, Change, Format, Frame, ImageDesc, ImageId, Sampler, Usage};
use rustc_hash::FxHashMap;

use crate::device::Gpu;
use crate::pipelines::Pipelines;
use crate::replay::HostImages;
use crate::transfer::{Rows, Staging};

pub(crate) struct Resources {
    buffers: Table<wgpu::Buffer>,
    images: Table<wgpu::TextureView>,
    pub groups: Table<wgpu::BindGroup>,
    samplers: FxHashMap<Sampler, wgpu::Sampler>,
    staging: Staging,
}

impl Resources {
    pub fn new() -> Self {
        Self {
            buffers: Table::default(),
            images: Table::default(),
            groups: Table::default(),
            samplers: FxHashMap::default(),
            staging: Staging::new(),
        }
    }

    /// Forgets everything, since a frame that failed may have left invalid objects.
    pub fn clear(&mut self) {
        *self = Self::new();
    }

    pub fn buffer(&self, id: BufferId) -> Result<&wgpu::Buffer, BackendError> {
        self.buffers.get(id.index())
    }

    pub fn image(&self, id: ImageId) -> Result<&wgpu::TextureView, BackendError> {
        self.images.get(id.index())
    }

    /// Applies a frame's changes. wgpu keeps alive whatever is dropped while still in use.
    pub fn apply(
        &mut self,
        gpu: &Gpu,
        pipelines: &mut Pipelines,
        frame: &Frame,
        encoder: &mut wgpu::CommandEncoder,
        host: &HostImages,
    ) -> Result<(), BackendError> {
        let Self { buffers, images, groups, samplers, staging } = self;
        let total = frame.changes().iter().map(|change| match change {
            Change::WriteBuffer { bytes, .. } => Rows::new(bytes.len(), 1).padded(),
            Change::WriteImage { format, region, bytes, .. } => {
                Rows::new(bytes.len(), format.blocks(region.size).height).padded()
            }
            _ => 0,
        });
        let mut uploads = staging.begin(gpu, total.sum());
        let applied = frame.changes().iter().try_for_each(|change| {
            match change {
                &Change::Buffer { id, size } => {
                    let new = create_buffer(gpu, size)?;
                    if let Some(old) = buffers.insert(id.index(), new.clone()) {
                        encoder.copy_buffer_to_buffer(&old, 0, &new, 0, old.size());
                    }
                }
                Change::WriteBuffer { id, offset, bytes } => {
                    let data = &frame.bytes()[bytes.clone()];
                    let (source, at) = uploads.put(data, Rows::new(data.len(), 1))?;
                    let buffer = buffers.get(id.index())?;
                    encoder.copy_buffer_to_buffer(source, at, buffer, *offset, data.len() as u64);
                }
                Change::Image { id, desc } => {
                    images.insert(id.index(), create_image(gpu, desc)?);
                }
                Change::WriteImage { id, format, region, bytes } => {
                    let blocks = format.blocks(region.size);
                    let rows = Rows::new(bytes.len(), blocks.height);
                    let (source, at) = uploads.put(&frame.bytes()[bytes.clone()], rows)?;
                    let place = wgpu::TexelCopyTextureInfo {
                        mip_level: region.level,
                        origin: wgpu::Origin3d { x: region.origin[0], y: region.origin[1], z: 0 },
                        ..images.get(id.index())?.texture().as_image_copy()
                    };
                    let source = rows.within(source, at);
                    // WebGPU copies whole blocks, even where they overhang a small level.
                    let side = format.block_side();
                    let size = Size::new(blocks.width * side, blocks.height * side);
                    encoder.copy_buffer_to_texture(source, place, extent(size));
                }
                Change::Group { id, layout, bindings } => {
                    for binding in bindings {
                        if let Binding::Sampler(sampler) = *binding {
                            samplers.entry(sampler).or_insert_with(|| create_sampler(gpu, sampler));
                        }
                    }
                    let entries = (0..).zip(bindings).map(|(binding, bound)| {
                        let resource = match *bound {
                            Binding::Uniform(id, size) => {
                                wgpu::BindingResource::Buffer(wgpu::BufferBinding {
                                    size: wgpu::BufferSize::new(size.into()),
                                    ..buffers.get(id.index())?.as_entire_buffer_binding()
                                })
                            }
                            Binding::Storage(id) => buffers.get(id.index())?.as_entire_binding(),
                            Binding::Image(id) | Binding::StorageImage(id) => {
                                wgpu::BindingResource::TextureView(images.get(id.index())?)
                            }
                            Binding::Sampler(sampler) => {
                                wgpu::BindingResource::Sampler(&samplers[&sampler])
                            }
                            Binding::HostImage => {
                                wgpu::BindingResource::TextureView(host.source()?)
                            }
                        };
                        Ok(wgpu::BindGroupEntry { binding, resource })
                    });
                    let group = gpu.device.create_bind_group(&wgpu::BindGroupDescriptor {
                        label: None,
                        layout: pipelines.group_layout(gpu, layout),
                        entries: &entries.collect::<Result<Vec<_>, BackendError>>()?,
                    });
                    groups.insert(id.index(), group);
                }
                Change::DropBuffer(id) => drop(buffers.remove(id.index())),
                Change::DropImage(id) => drop(images.remove(id.index())),
                Change::DropGroup(id) => drop(groups.remove(id.index())),
            }
            Ok(())
        });
        uploads.finish(encoder);
        applied
    }
}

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

fn extent(Size { width, height }: Size) -> wgpu::Extent3d {
    wgpu::Extent3d { width, height, depth_or_array_layers: 1 }
}

// Buffers and images are checked as they are made: one that failed would spoil a host's encoder.

fn create_buffer(gpu: &Gpu, size: u64) -> Result<wgpu::Buffer, BackendError> {
    use wgpu::BufferUsages as U;
    gpu.watch().finish(Ok(gpu.device.create_buffer(&wgpu::BufferDescriptor {
        label: Some("benilla"),
        size,
        usage: U::UNIFORM | U::STORAGE | U::INDEX | U::COPY_SRC | U::COPY_DST,
        mapped_at_creation: false,
    })))
}

fn create_image(gpu: &Gpu, desc: &ImageDesc) -> Result<wgpu::TextureView, BackendError> {
    use wgpu::TextureUsages as U;
    let role = match desc.usage {
        Usage::Sampled => U::empty(),
        Usage::Target => U::RENDER_ATTACHMENT,
        Usage::Storage => U::STORAGE_BINDING,
    };
    let watch = gpu.watch();
    let texture = gpu.device.create_texture(&wgpu::TextureDescriptor {
        label: Some("benilla"),
        size: extent(desc.size),
        mip_level_count: desc.levels,
        sample_count: 1,
        dimension: wgpu::TextureDimension::D2,
        format: texture_format(desc.format),
        usage: role | U::TEXTURE_BINDING | U::COPY_SRC | U::COPY_DST,
        view_formats: &[],
        texture_binding_view_dimension: None,
    });
    watch.finish(Ok(texture.create_view(&Default::default())))
}

fn create_sampler(gpu: &Gpu, sampler: Sampler) -> wgpu::Sampler {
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
