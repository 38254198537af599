//! Layouts and pipelines, built on first use and kept.

use benilla_frame::replay::{PipelineKey, build_all};
use benilla_frame::{BackendError, Cull, Equation, Factor, Format, Layout, Pipeline, Slot};
use benilla_shaders::Programs;
use rustc_hash::FxHashMap;

use crate::device::WgpuDevice;
use crate::formats::texture_format;

pub(crate) type Key = PipelineKey<wgpu::TextureFormat>;

#[derive(Default)]
pub(crate) struct Pipelines {
    programs: Programs,
    modules: FxHashMap<&'static str, wgpu::ShaderModule>,
    groups: FxHashMap<Layout, wgpu::BindGroupLayout>,
    pub render: FxHashMap<Key, wgpu::RenderPipeline>,
    pub compute: FxHashMap<Key, wgpu::ComputePipeline>,
}

enum BuiltPipeline {
    Render(wgpu::RenderPipeline),
    Compute(wgpu::ComputePipeline),
}

impl Pipelines {
    pub fn set_programs(&mut self, programs: Programs) {
        *self = Self { programs, ..Self::default() };
    }

    pub fn contains(&self, key: &Key) -> bool {
        self.render.contains_key(key) || self.compute.contains_key(key)
    }

    pub fn group_layout(&mut self, gpu: &WgpuDevice, layout: Layout) -> &wgpu::BindGroupLayout {
        self.groups.entry(layout).or_insert_with(|| {
            let mut entries = Vec::new();
            for (binding, &slot) in (0..).zip(layout) {
                entries.push(layout_entry(binding, slot));
            }
            let descriptor = wgpu::BindGroupLayoutDescriptor { label: None, entries: &entries };
            gpu.device.create_bind_group_layout(&descriptor)
        })
    }

    pub fn build(&mut self, gpu: &WgpuDevice, keys: &[Key]) -> Result<(), BackendError> {
        let mut names = Vec::new();
        for program in keys.iter().map(Key::program) {
            for layout in program.layouts() {
                self.group_layout(gpu, layout);
            }
            if !self.modules.contains_key(program.name()) && !names.contains(&program.name()) {
                names.push(program.name());
            }
        }
        let modules = build_all(&names, |name| {
            let module = self.programs.get(name).ok_or(BackendError::UnknownProgram(name))?;
            let source = wgpu::ShaderSource::Wgsl(module.wgsl().into());
            let descriptor = wgpu::ShaderModuleDescriptor { label: Some(name), source };
            gpu.catch_errors().finish(Ok(gpu.device.create_shader_module(descriptor)))
        })?;
        self.modules.extend(modules);
        let built = build_all(keys, |key| gpu.catch_errors().finish(Ok(self.create(gpu, key))))?;
        for (key, pipeline) in built {
            match pipeline {
                BuiltPipeline::Render(pipeline) => drop(self.render.insert(key, pipeline)),
                BuiltPipeline::Compute(pipeline) => drop(self.compute.insert(key, pipeline)),
            }
        }
        Ok(())
    }

    fn create(&self, gpu: &WgpuDevice, key: Key) -> BuiltPipeline {
        let program = key.program();
        let label = Some(program.name());
        let module = &self.modules[program.name()];
        let groups: Vec<_> = program.layouts().iter().map(|group| self.groups.get(group)).collect();
        let layout = gpu.device.create_pipeline_layout(&wgpu::PipelineLayoutDescriptor {
            label,
            bind_group_layouts: &groups,
            immediate_size: 0,
        });
        let PipelineKey::Render { state, color, depth, samples } = key else {
            let descriptor = wgpu::ComputePipelineDescriptor {
                label,
                layout: Some(&layout),
                module,
                entry_point: Some("compute"),
                // The programs write workgroup memory before they read it.
                compilation_options: wgpu::PipelineCompilationOptions {
                    zero_initialize_workgroup_memory: false,
                    ..Default::default()
                },
                cache: None,
            };
            return BuiltPipeline::Compute(gpu.device.create_compute_pipeline(&descriptor));
        };
        BuiltPipeline::Render(gpu.device.create_render_pipeline(&wgpu::RenderPipelineDescriptor {
            label,
            layout: Some(&layout),
            vertex: wgpu::VertexState {
                module,
                entry_point: Some("vertex"),
                compilation_options: Default::default(),
                buffers: &[],
            },
            primitive: wgpu::PrimitiveState {
                cull_mode: (state.cull == Cull::Back).then_some(wgpu::Face::Back),
                ..Default::default()
            },
            depth_stencil: depth.then(|| depth_state(state)),
            multisample: wgpu::MultisampleState { count: samples.count(), ..Default::default() },
            fragment: Some(wgpu::FragmentState {
                module,
                entry_point: Some("fragment"),
                compilation_options: Default::default(),
                targets: &[Some(color_state(state, color))],
            }),
            multiview_mask: None,
            cache: None,
        }))
    }
}

fn layout_entry(binding: u32, slot: Slot) -> wgpu::BindGroupLayoutEntry {
    use wgpu::{BindingType, BufferBindingType, ShaderStages};
    let view_dimension = match slot {
        Slot::ImageArray => wgpu::TextureViewDimension::D2Array,
        _ => wgpu::TextureViewDimension::D2,
    };
    let buffer = |ty| BindingType::Buffer { ty, has_dynamic_offset: false, min_binding_size: None };
    let ty = match slot {
        Slot::Uniform => buffer(BufferBindingType::Uniform),
        Slot::Storage => buffer(BufferBindingType::Storage { read_only: true }),
        Slot::StorageMut => buffer(BufferBindingType::Storage { read_only: false }),
        Slot::Image | Slot::ImageArray | Slot::LoadedImage => BindingType::Texture {
            sample_type: wgpu::TextureSampleType::Float { filterable: slot != Slot::LoadedImage },
            view_dimension,
            multisampled: false,
        },
        Slot::StorageImage => BindingType::StorageTexture {
            access: wgpu::StorageTextureAccess::WriteOnly,
            format: texture_format(Format::Rgba8),
            view_dimension,
        },
        Slot::Sampler => BindingType::Sampler(wgpu::SamplerBindingType::Filtering),
    };
    let visibility = match slot {
        Slot::StorageMut | Slot::StorageImage => ShaderStages::COMPUTE,
        _ => ShaderStages::VERTEX_FRAGMENT | ShaderStages::COMPUTE,
    };
    wgpu::BindGroupLayoutEntry { binding, visibility, ty, count: None }
}

fn depth_state(state: Pipeline) -> wgpu::DepthStencilState {
    use wgpu::CompareFunction::{Always, GreaterEqual};
    wgpu::DepthStencilState {
        format: texture_format(Format::Depth32),
        depth_write_enabled: Some(state.depth.write),
        depth_compare: Some(if state.depth.test { GreaterEqual } else { Always }),
        stencil: Default::default(),
        bias: Default::default(),
    }
}

fn color_state(state: Pipeline, format: wgpu::TextureFormat) -> wgpu::ColorTargetState {
    let factor = |factor| match factor {
        Factor::Zero => wgpu::BlendFactor::Zero,
        Factor::One => wgpu::BlendFactor::One,
        Factor::Source => wgpu::BlendFactor::Src,
        Factor::SourceAlpha => wgpu::BlendFactor::SrcAlpha,
        Factor::OneMinusSourceAlpha => wgpu::BlendFactor::OneMinusSrcAlpha,
        Factor::Destination => wgpu::BlendFactor::Dst,
    };
    let component = |equation: Equation| wgpu::BlendComponent {
        src_factor: factor(equation.source),
        dst_factor: factor(equation.destination),
        operation: wgpu::BlendOperation::Add,
    };
    let blend = state.blend.equations().map(|equations| equations.map(component));
    wgpu::ColorTargetState {
        format,
        blend: blend.map(|[color, alpha]| wgpu::BlendState { color, alpha }),
        write_mask: match state.blend.writes_color() {
            true => wgpu::ColorWrites::ALL,
            false => wgpu::ColorWrites::empty(),
        },
    }
}
