//! Pipelines, built on first use and kept.

use std::sync::Arc;

use ash::vk;
use benilla_frame::replay::{PipelineKey, build_all};
use benilla_frame::{BackendError, Blend, Cull, Factor, Format, Pipeline, Samples};
use benilla_shaders::Programs;
use rustc_hash::FxHashMap;

use crate::descriptors::Descriptors;
use crate::device::{Owned, VulkanDevice};
use crate::memory::{image_format, sample_count};
use crate::pending::Pending;

pub(crate) type Key = PipelineKey<vk::Format>;

pub(crate) struct BuiltPipeline {
    pub pipeline: Owned<vk::Pipeline>,
    pub layout: Owned<vk::PipelineLayout>,
}

#[derive(Default)]
pub(crate) struct Pipelines {
    programs: Programs,
    pub built: FxHashMap<Key, BuiltPipeline>,
}

impl Pipelines {
    pub fn set_programs(&mut self, programs: Programs, pending: &mut Pending) {
        self.programs = programs;
        pending.discard(std::mem::take(&mut self.built));
    }

    pub fn build(
        &mut self,
        device: &Arc<VulkanDevice>,
        descriptors: &mut Descriptors,
        keys: &[Key],
    ) -> Result<(), BackendError> {
        let mut groups = FxHashMap::default();
        for &layout in keys.iter().flat_map(|key| key.program().layouts()) {
            groups.insert(layout, descriptors.of(device, layout)?.layout.raw);
        }
        let built = build_all(keys, |key| {
            let name = key.program().name();
            let layouts = key.program().layouts();
            let module = self.programs.get(name).ok_or(BackendError::UnknownProgram(name))?;
            let groups: Vec<_> = layouts.iter().map(|layout| groups[layout]).collect();
            create(device, key, module.spirv(), &groups)
        })?;
        self.built.extend(built);
        Ok(())
    }
}

fn create(
    device: &Arc<VulkanDevice>,
    key: Key,
    spirv: &[u32],
    groups: &[vk::DescriptorSetLayout],
) -> Result<BuiltPipeline, BackendError> {
    let info = vk::ShaderModuleCreateInfo::default().code(spirv);
    // SAFETY: naga validated the module that it wrote this from.
    let module = device.own(unsafe { device.create_shader_module(&info, None) })?;
    let info = vk::PipelineLayoutCreateInfo::default().set_layouts(groups);
    // SAFETY: the set layouts are this device's.
    let layout = device.own(unsafe { device.create_pipeline_layout(&info, None) })?;
    let stage = |stage, name| {
        vk::PipelineShaderStageCreateInfo::default().stage(stage).module(module.raw).name(name)
    };
    let made = match key {
        PipelineKey::Compute(_) => {
            let info = vk::ComputePipelineCreateInfo::default()
                .stage(stage(vk::ShaderStageFlags::COMPUTE, c"compute"))
                .layout(layout.raw);
            // SAFETY: a program's module has this entry point, and binds what its layouts say.
            unsafe { device.create_compute_pipelines(vk::PipelineCache::null(), &[info], None) }
        }
        PipelineKey::Render { state, color, depth, samples } => {
            let stages = [
                stage(vk::ShaderStageFlags::VERTEX, c"vertex"),
                stage(vk::ShaderStageFlags::FRAGMENT, c"fragment"),
            ];
            let info = vk::GraphicsPipelineCreateInfo::default().stages(&stages).layout(layout.raw);
            create_graphics_pipeline(device, info, state, color, depth, samples)
        }
    };
    let pipeline = device.own(made.map(|made| made[0]).map_err(|(_, error)| error))?;
    Ok(BuiltPipeline { pipeline, layout })
}

fn create_graphics_pipeline(
    device: &VulkanDevice,
    shaders: vk::GraphicsPipelineCreateInfo,
    state: Pipeline,
    color: vk::Format,
    depth: bool,
    samples: Samples,
) -> Result<Vec<vk::Pipeline>, (Vec<vk::Pipeline>, vk::Result)> {
    let no_attributes = vk::PipelineVertexInputStateCreateInfo::default();
    let triangles = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_LIST);
    let viewport =
        vk::PipelineViewportStateCreateInfo::default().viewport_count(1).scissor_count(1);
    let dynamic = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::VIEWPORT, vk::DynamicState::SCISSOR]);
    let raster = vk::PipelineRasterizationStateCreateInfo::default()
        .front_face(vk::FrontFace::COUNTER_CLOCKWISE)
        .cull_mode(match state.cull {
            Cull::Back => vk::CullModeFlags::BACK,
            Cull::None => vk::CullModeFlags::NONE,
        })
        .line_width(1.0);
    let multisample = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(sample_count(samples));
    // Vulkan writes depth only while its test is on.
    let depth_state = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(depth && (state.depth.test || state.depth.write))
        .depth_write_enable(depth && state.depth.write)
        .depth_compare_op(match state.depth.test {
            true => vk::CompareOp::GREATER_OR_EQUAL,
            false => vk::CompareOp::ALWAYS,
        });
    let blends = [blend_state(state.blend)];
    let colors = [color];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&blends);
    let mut formats = vk::PipelineRenderingCreateInfo::default().color_attachment_formats(&colors);
    if depth {
        formats = formats.depth_attachment_format(image_format(Format::Depth32));
    }
    let info = shaders
        .vertex_input_state(&no_attributes)
        .input_assembly_state(&triangles)
        .viewport_state(&viewport)
        .dynamic_state(&dynamic)
        .rasterization_state(&raster)
        .multisample_state(&multisample)
        .depth_stencil_state(&depth_state)
        .color_blend_state(&blend)
        .push_next(&mut formats);
    // SAFETY: a program's module has both entry points, and binds what its layouts say.
    unsafe { device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None) }
}

fn blend_state(blend: Blend) -> vk::PipelineColorBlendAttachmentState {
    let factor = |factor| match factor {
        Factor::Zero => vk::BlendFactor::ZERO,
        Factor::One => vk::BlendFactor::ONE,
        Factor::Source => vk::BlendFactor::SRC_COLOR,
        Factor::SourceAlpha => vk::BlendFactor::SRC_ALPHA,
        Factor::OneMinusSourceAlpha => vk::BlendFactor::ONE_MINUS_SRC_ALPHA,
        Factor::Destination => vk::BlendFactor::DST_COLOR,
    };
    let mut state = vk::PipelineColorBlendAttachmentState::default();
    if blend.writes_color() {
        state = state.color_write_mask(vk::ColorComponentFlags::RGBA);
    }
    let Some([color, alpha]) = blend.equations() else { return state };
    state
        .blend_enable(true)
        .src_color_blend_factor(factor(color.source))
        .dst_color_blend_factor(factor(color.destination))
        .src_alpha_blend_factor(factor(alpha.source))
        .dst_alpha_blend_factor(factor(alpha.destination))
}
