//! The loader and the instance, with validation; and finding and opening a device.

use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex, PoisonError};

use ash::{ext, khr, vk};
use benilla_frame::{Adapter, AdapterKind, BackendError, BackendOptions, Candidate, Limits};
use benilla_frame::{Program, Slot};

use crate::World;
use crate::device::{Device, Traits};
use crate::error::Context;

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

type Messages = Mutex<Vec<String>>;

pub(crate) struct Instance {
    pub raw: ash::Instance,
    /// Keeps the loader open. A host's instance has none, and is not ours to destroy.
    pub entry: Option<ash::Entry>,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    /// Shared, so that the callback's pointer to it stays good.
    messages: Arc<Messages>,
}

/// Says whether a queue family of an adapter can present to the window.
pub(crate) type Presents<'a> = &'a dyn Fn(vk::PhysicalDevice, u32) -> bool;

/// An adapter, and what opening it takes.
pub(crate) struct Found {
    pub candidate: Candidate,
    pub traits: Traits,
}

impl Instance {
    pub fn new(validation: bool, extensions: &[&CStr]) -> Result<Arc<Self>, BackendError> {
        let none = |why: String| BackendError::NoAdapter(why);
        // SAFETY: this opens the system's Vulkan loader, which `entry` keeps open while it is used.
        let entry = unsafe { ash::Entry::load() }
            .map_err(|error| none(format!("the Vulkan loader cannot be opened: {error}")))?;
        let offers = |layer, name| {
            // SAFETY: the layer, if any, is a valid string.
            lists(unsafe { entry.enumerate_instance_extension_properties(layer) }, name)
        };
        let validated =
            validation && offers(Some(VALIDATION_LAYER), ext::validation_features::NAME);
        // Asking for extensions loads every driver once more, so it is done only where it matters.
        let portable =
            cfg!(target_vendor = "apple") && offers(None, khr::portability_enumeration::NAME);

        let mut names: Vec<_> = extensions.iter().map(|name| name.as_ptr()).collect();
        let application =
            vk::ApplicationInfo::default().engine_name(c"benilla").api_version(vk::API_VERSION_1_3);
        let mut info = vk::InstanceCreateInfo::default().application_info(&application);
        let layers = [VALIDATION_LAYER.as_ptr()];
        let checks = [vk::ValidationFeatureEnableEXT::SYNCHRONIZATION_VALIDATION];
        let mut checks = vk::ValidationFeaturesEXT::default().enabled_validation_features(&checks);
        if validated {
            names
                .extend([ext::debug_utils::NAME.as_ptr(), ext::validation_features::NAME.as_ptr()]);
            info = info.enabled_layer_names(&layers).push_next(&mut checks);
        }
        if portable {
            names.push(khr::portability_enumeration::NAME.as_ptr());
            info = info.flags(vk::InstanceCreateFlags::ENUMERATE_PORTABILITY_KHR);
        }
        // SAFETY: everything that `info` points to outlives the call.
        let raw = unsafe { entry.create_instance(&info.enabled_extension_names(&names), None) }
            .map_err(|error| none(format!("no Vulkan driver could be started: {error:?}")))?;
        let utils = validated.then(|| ext::debug_utils::Instance::new(&entry, &raw));
        let mut instance = Self::wrap(raw, Some(entry));
        if let Some(utils) = utils {
            use vk::{
                DebugUtilsMessageSeverityFlagsEXT as Level, DebugUtilsMessageTypeFlagsEXT as Type,
            };
            let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
                .message_severity(Level::WARNING | Level::ERROR)
                .message_type(Type::VALIDATION | Type::PERFORMANCE)
                .pfn_user_callback(Some(collect))
                .user_data(Arc::as_ptr(&instance.messages).cast_mut().cast());
            // SAFETY: the extension is on, and `drop` destroys the messenger before the messages.
            let messenger = unsafe { utils.create_debug_utils_messenger(&info, None) };
            instance.messenger = Some((utils, messenger.context("the validation messenger")?));
        }
        Ok(Arc::new(instance))
    }

    pub fn wrap(raw: ash::Instance, entry: Option<ash::Entry>) -> Self {
        Self { raw, entry, messenger: None, messages: Arc::default() }
    }

    pub fn take_messages(&self) -> Vec<String> {
        std::mem::take(&mut self.messages.lock().unwrap_or_else(PoisonError::into_inner))
    }

    pub fn adapters(&self, presents: Option<Presents>) -> Result<Vec<Found>, BackendError> {
        // SAFETY: the instance is live.
        let all = unsafe { self.raw.enumerate_physical_devices() }.map_err(|error| {
            BackendError::NoAdapter(format!("no Vulkan driver has a device: {error:?}"))
        })?;
        Ok(all.into_iter().map(|physical| self.describe(physical, presents)).collect())
    }

    /// `physical` is one of this instance's. Its first queue family that `suits` is chosen.
    pub fn describe(&self, physical: vk::PhysicalDevice, suits: Option<Presents>) -> Found {
        // SAFETY: these only ask about an adapter of this instance.
        let (properties, features, families, depth) = unsafe {
            (
                self.raw.get_physical_device_properties(physical),
                self.raw.get_physical_device_features(physical),
                self.raw.get_physical_device_queue_family_properties(physical),
                self.raw.get_physical_device_format_properties(physical, World::DEPTH),
            )
        };
        let recent = properties.api_version >= vk::API_VERSION_1_3;
        let mut driver = vk::PhysicalDeviceDriverProperties::default();
        let mut sizes = vk::PhysicalDeviceMaintenance4Properties::default();
        if recent {
            let all = vk::PhysicalDeviceProperties2::default();
            let mut all = all.push_next(&mut driver).push_next(&mut sizes);
            // SAFETY: both structures are part of Vulkan 1.3.
            unsafe { self.raw.get_physical_device_properties2(physical, &mut all) };
        }
        let family = (0..).zip(&families).find(|&(index, family)| {
            family.queue_flags.contains(vk::QueueFlags::GRAPHICS | vk::QueueFlags::COMPUTE)
                && suits.is_none_or(|suits| suits(physical, index))
        });
        let limits = properties.limits;
        let storage = Program::WORLD.iter().filter(|&&slot| slot == Slot::Storage).count() as u32;
        let needs = [
            (recent, "it lacks Vulkan 1.3"),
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
            name: text(properties.device_name_as_c_str()),
            driver: driver.join(" ").trim().into(),
            kind: match properties.device_type {
                vk::PhysicalDeviceType::DISCRETE_GPU => AdapterKind::Discrete,
                vk::PhysicalDeviceType::INTEGRATED_GPU => AdapterKind::Integrated,
                vk::PhysicalDeviceType::CPU => AdapterKind::Software,
                _ => AdapterKind::Other,
            },
            limits: Limits {
                image_side: sides.into_iter().fold(limits.max_image_dimension2_d, u32::min),
                buffer_bytes: sizes.max_buffer_size.min(limits.max_storage_buffer_range.into()),
                block_compression: features.texture_compression_bc == vk::TRUE,
            },
            validated: self.messenger.is_some(),
        };
        let anisotropic = features.sampler_anisotropy == vk::TRUE;
        let traits = Traits {
            physical,
            family: family.map_or(0, |(index, _)| index),
            anisotropy: if anisotropic { limits.max_sampler_anisotropy } else { 1.0 },
            max_buffer_size: sizes.max_buffer_size,
            subpixel_bits: limits.sub_pixel_precision_bits,
            timestamp_bits: family.map_or(0, |(_, family)| family.timestamp_valid_bits),
            timestamp_period: limits.timestamp_period,
        };
        let unusable = needs.into_iter().find(|(met, _)| !met).map(|(_, why)| why.into());
        Found { candidate: Candidate { adapter, unusable }, traits }
    }

    /// Opens a device with one queue, and with swapchains if it is to present.
    pub fn open(
        self: &Arc<Self>,
        options: &BackendOptions,
        presents: Option<Presents>,
    ) -> Result<Arc<Device>, BackendError> {
        let mut found = self.adapters(presents)?;
        let candidates: Vec<_> = found.iter().map(|found| found.candidate.clone()).collect();
        let Found { candidate, traits } = found.swap_remove(options.choose(&candidates)?);

        let mut extensions = Vec::from_iter(presents.map(|_| khr::swapchain::NAME.as_ptr()));
        // SAFETY: the adapter is this instance's.
        let offered = unsafe { self.raw.enumerate_device_extension_properties(traits.physical) };
        if lists(offered, khr::portability_subset::NAME) {
            extensions.push(khr::portability_subset::NAME.as_ptr());
        }
        // Vulkan 1.3 guarantees all of these but anisotropy and block compression.
        let features = vk::PhysicalDeviceFeatures::default()
            .robust_buffer_access(true)
            .sampler_anisotropy(traits.anisotropy > 1.0)
            .texture_compression_bc(candidate.adapter.limits.block_compression);
        let mut recent = vk::PhysicalDeviceVulkan13Features::default().dynamic_rendering(true);
        let queue = vk::DeviceQueueCreateInfo::default().queue_family_index(traits.family);
        let queues = [queue.queue_priorities(&[1.0])];
        let info = vk::DeviceCreateInfo::default()
            .queue_create_infos(&queues)
            .enabled_extension_names(&extensions)
            .enabled_features(&features)
            .push_next(&mut recent);
        // SAFETY: the family and the features are the adapter's own, and the queue is asked for.
        let (raw, queue) = unsafe {
            let raw = self.raw.create_device(traits.physical, &info, None).context("the device")?;
            let queue = raw.get_device_queue(traits.family, 0);
            (raw, queue)
        };
        Device::new(self.clone(), raw, queue, candidate.adapter, traits)
    }
}

impl Drop for Instance {
    fn drop(&mut self) {
        // SAFETY: devices and surfaces hold the instance, so none is left.
        unsafe {
            if let Some((utils, messenger)) = &self.messenger {
                utils.destroy_debug_utils_messenger(*messenger, None);
            }
            if self.entry.is_some() {
                self.raw.destroy_instance(None);
            }
        }
    }
}

fn lists(extensions: Result<Vec<vk::ExtensionProperties>, vk::Result>, name: &CStr) -> bool {
    extensions.iter().flatten().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

unsafe extern "system" fn collect(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data, and the pointer that `Instance::new` gave it.
    let (text, messages) = unsafe { ((*data).message_as_c_str(), &*messages.cast::<Messages>()) };
    let text = text.unwrap_or_default().to_string_lossy().into_owned();
    messages.lock().unwrap_or_else(PoisonError::into_inner).push(text);
    vk::FALSE
}
