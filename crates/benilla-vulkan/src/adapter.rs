//! Lists the adapters, and says why any is unusable.

use std::ffi::CStr;

use ash::vk;
use benilla_frame::{
    Adapter, AdapterKind, BackendError, Candidate, Limits, Program, Samples, Slot,
};

use crate::instance::VulkanInstance;

/// What the backend needs to know of an adapter.
#[derive(Clone, Copy)]
pub(crate) struct AdapterProperties {
    pub physical: vk::PhysicalDevice,
    pub family: u32,
    /// The most that a sampler may ask for: 1 where the feature is off.
    pub anisotropy: f32,
    /// Bytes in a buffer of any use. Those that shaders read have a lower limit.
    pub max_buffer_size: u64,
    pub subpixel_bits: u32,
    pub timestamp_bits: u32,
    /// Nanoseconds in a tick.
    pub timestamp_period: f32,
}

/// Says whether a queue family of an adapter will do, such as for presenting to a window.
pub(crate) type FamilyFilter<'a> = &'a dyn Fn(vk::PhysicalDevice, u32) -> bool;

/// An adapter, and what opening it takes.
pub(crate) struct FoundAdapter {
    pub candidate: Candidate,
    pub properties: AdapterProperties,
}

pub(crate) fn list_adapters(
    instance: &VulkanInstance,
    presents: Option<FamilyFilter>,
) -> Result<Vec<FoundAdapter>, BackendError> {
    // SAFETY: the instance is live.
    let all = unsafe { instance.raw.enumerate_physical_devices() }.map_err(|error| {
        BackendError::NoAdapter(format!("no Vulkan driver has a device: {error:?}"))
    })?;
    Ok(all.into_iter().map(|physical| describe(instance, physical, presents)).collect())
}

/// Describes an adapter of `instance`, and chooses its first queue family that `suits`.
pub(crate) fn describe(
    instance: &VulkanInstance,
    physical: vk::PhysicalDevice,
    suits: Option<FamilyFilter>,
) -> FoundAdapter {
    // SAFETY: this call and the next three only ask about an adapter of this instance.
    let general = unsafe { instance.raw.get_physical_device_properties(physical) };
    // SAFETY: as above.
    let features = unsafe { instance.raw.get_physical_device_features(physical) };
    // SAFETY: as above.
    let families = unsafe { instance.raw.get_physical_device_queue_family_properties(physical) };
    // SAFETY: as above.
    let depth = unsafe {
        instance.raw.get_physical_device_format_properties(physical, vk::Format::D32_SFLOAT)
    };
    let has_vulkan_1_3 = general.api_version >= vk::API_VERSION_1_3;
    let mut driver = vk::PhysicalDeviceDriverProperties::default();
    let mut sizes = vk::PhysicalDeviceMaintenance4Properties::default();
    if has_vulkan_1_3 {
        let all = vk::PhysicalDeviceProperties2::default();
        let mut all = all.push_next(&mut driver).push_next(&mut sizes);
        // SAFETY: both structures are part of Vulkan 1.3.
        unsafe { instance.raw.get_physical_device_properties2(physical, &mut all) };
    }
    let family = (0..).zip(&families).find(|&(index, family)| {
        family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
            && suits.is_none_or(|suits| suits(physical, index))
    });
    let limits = general.limits;
    let storage = Program::WORLD.iter().filter(|&&slot| slot == Slot::Storage).count() as u32;
    let needs = [
        (has_vulkan_1_3, "it lacks Vulkan 1.3"),
        (family.is_some() || suits.is_some(), "it has no queue for graphics and compute"),
        (family.is_some(), "it has no queue that can draw to the target"),
        (
            limits.max_per_stage_descriptor_storage_buffers >= storage,
            "it binds too few storage buffers",
        ),
        (
            depth
                .optimal_tiling_features
                .contains(vk::FormatFeatureFlags::DEPTH_STENCIL_ATTACHMENT),
            "it has no float depth buffer",
        ),
        (limits.max_compute_work_group_invocations >= 256, "its workgroups are too small"),
    ];
    let text = |text: Result<&CStr, _>| text.unwrap_or_default().to_string_lossy().into_owned();
    let sides = [limits.max_framebuffer_width, limits.max_framebuffer_height];
    let driver = [text(driver.driver_name_as_c_str()), text(driver.driver_info_as_c_str())];
    let adapter = Adapter {
        backend: "vulkan",
        name: text(general.device_name_as_c_str()),
        driver: driver.join(" ").trim().into(),
        kind: match general.device_type {
            vk::PhysicalDeviceType::DISCRETE_GPU => AdapterKind::Discrete,
            vk::PhysicalDeviceType::INTEGRATED_GPU => AdapterKind::Integrated,
            vk::PhysicalDeviceType::CPU => AdapterKind::Software,
            _ => AdapterKind::Other,
        },
        limits: Limits {
            image_side: sides.into_iter().fold(limits.max_image_dimension2_d, u32::min),
            buffer_bytes: sizes.max_buffer_size.min(limits.max_storage_buffer_range.into()),
            block_compression: features.texture_compression_bc == vk::TRUE,
            samples: most_samples(&limits),
        },
        validated: instance.is_validated(),
    };
    let anisotropic = features.sampler_anisotropy == vk::TRUE;
    let properties = AdapterProperties {
        physical,
        family: family.map_or(0, |(index, _)| index),
        anisotropy: if anisotropic { limits.max_sampler_anisotropy } else { 1.0 },
        max_buffer_size: sizes.max_buffer_size,
        subpixel_bits: limits.sub_pixel_precision_bits,
        timestamp_bits: family.map_or(0, |(_, family)| family.timestamp_valid_bits),
        timestamp_period: limits.timestamp_period,
    };
    let unusable = needs.into_iter().find(|(met, _)| !met).map(|(_, why)| why.into());
    FoundAdapter { candidate: Candidate { adapter, unusable }, properties }
}

/// The most samples that the world's colour and depth can have, at their standard positions.
fn most_samples(limits: &vk::PhysicalDeviceLimits) -> Samples {
    let counts = limits.framebuffer_color_sample_counts
        & limits.framebuffer_depth_sample_counts
        & limits.sampled_image_color_sample_counts
        & limits.sampled_image_depth_sample_counts;
    let is_standard = limits.standard_sample_locations == vk::TRUE;
    if is_standard && counts.contains(vk::SampleCountFlags::TYPE_4) {
        Samples::Four
    } else {
        Samples::One
    }
}
