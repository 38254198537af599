//! The host's own pipeline, made for the formats and the samples of benilla's world.

use benilla::Samples;
use benilla::vulkan::World;
use benilla::vulkan::ash::{self, prelude::VkResult, vk};

/// A pipeline with no bindings that draws a triangle strip with `spirv`, in reverse Z.
pub fn pipeline(device: &ash::Device, spirv: &[u32], samples: Samples) -> VkResult<vk::Pipeline> {
    let vertices = Default::default();
    let strip = vk::PipelineInputAssemblyStateCreateInfo::default()
        .topology(vk::PrimitiveTopology::TRIANGLE_STRIP);
    let view = vk::PipelineViewportStateCreateInfo::default().scissor_count(1).viewport_count(1);
    let set_by_benilla = vk::PipelineDynamicStateCreateInfo::default()
        .dynamic_states(&[vk::DynamicState::SCISSOR, vk::DynamicState::VIEWPORT]);
    let raster = vk::PipelineRasterizationStateCreateInfo::default().line_width(1.0);
    let multisample = vk::PipelineMultisampleStateCreateInfo::default()
        .rasterization_samples(vk::SampleCountFlags::from_raw(samples.count()));
    let reverse_z = vk::PipelineDepthStencilStateCreateInfo::default()
        .depth_test_enable(true)
        .depth_write_enable(true)
        .depth_compare_op(vk::CompareOp::GREATER_OR_EQUAL);
    let opaque = [vk::PipelineColorBlendAttachmentState::default()
        .color_write_mask(vk::ColorComponentFlags::RGBA)];
    let blend = vk::PipelineColorBlendStateCreateInfo::default().attachments(&opaque);
    let mut formats = vk::PipelineRenderingCreateInfo::default()
        .color_attachment_formats(&[World::COLOR])
        .depth_attachment_format(World::DEPTH);

    // SAFETY: the module is valid and has both entry points. A pipeline may outlive its module
    // and its layout.
    unsafe {
        let module = vk::ShaderModuleCreateInfo::default().code(spirv);
        let module = device.create_shader_module(&module, None)?;
        let layout = device.create_pipeline_layout(&Default::default(), None)?;
        let stage = vk::PipelineShaderStageCreateInfo::default().module(module);
        let stages = [
            stage.stage(vk::ShaderStageFlags::VERTEX).name(c"vertex"),
            stage.stage(vk::ShaderStageFlags::FRAGMENT).name(c"fragment"),
        ];
        let info = vk::GraphicsPipelineCreateInfo::default()
            .stages(&stages)
            .layout(layout)
            .vertex_input_state(&vertices)
            .input_assembly_state(&strip)
            .viewport_state(&view)
            .dynamic_state(&set_by_benilla)
            .rasterization_state(&raster)
            .multisample_state(&multisample)
            .depth_stencil_state(&reverse_z)
            .color_blend_state(&blend)
            .push_next(&mut formats);
        let made = device.create_graphics_pipelines(vk::PipelineCache::null(), &[info], None);
        device.destroy_pipeline_layout(layout, None);
        device.destroy_shader_module(module, None);
        made.map(|made| made[0]).map_err(|(_, error)| error)
    }
}
