//! Runs wgpu under the Vulkan validation layer, and collects the layer's messages.
//!
//! wgpu itself passes them only to `log`, where they name no device and belong to the program.

#![allow(unsafe_code)]

use std::ffi::c_void;
use std::sync::{Arc, Mutex, PoisonError};

use ash::{ext::debug_utils, vk};
use wgpu::hal::{self, vulkan};

/// Reports that wgpu knows to be false alarms, and leaves out of its own log.
const FALSE_ALARMS: [&str; 3] = [
    "VUID-VkSwapchainCreateInfoKHR-pNext-07781",
    "VUID-vkCmdCopyImageToBuffer-pRegions-00184",
    "VUID-StandaloneSpirv-None-10684",
];

type Messages = Mutex<Vec<String>>;

/// A wgpu instance with the validation layer on, and the messages about its devices.
pub(crate) struct ValidationLayer {
    instance: wgpu::Instance,
    functions: debug_utils::Instance,
    messenger: vk::DebugUtilsMessengerEXT,
    /// In an `Arc`, so that the callback's pointer to it stays valid when this struct moves.
    messages: Arc<Messages>,
}

impl ValidationLayer {
    /// Returns `None` if Vulkan or the layer is not installed.
    pub fn open() -> Option<Self> {
        use vk::{
            DebugUtilsMessageSeverityFlagsEXT as Level, DebugUtilsMessageTypeFlagsEXT as Type,
        };
        let raw = open_instance()?;
        let shared = raw.shared_instance();
        let functions = debug_utils::Instance::new(shared.entry(), shared.raw_instance());
        let messages = Arc::<Messages>::default();
        let info = vk::DebugUtilsMessengerCreateInfoEXT::default()
            .message_severity(Level::WARNING | Level::ERROR)
            .message_type(Type::VALIDATION | Type::PERFORMANCE)
            .pfn_user_callback(Some(collect))
            .user_data(Arc::as_ptr(&messages).cast_mut().cast());
        // SAFETY: the extension is on, and `drop` destroys the messenger before the messages.
        let messenger = unsafe { functions.create_debug_utils_messenger(&info, None) }.ok()?;
        // SAFETY: wgpu made the instance, and nothing else holds it.
        let instance = unsafe { wgpu::Instance::from_hal::<hal::api::Vulkan>(raw) };
        Some(Self { instance, functions, messenger, messages })
    }

    pub fn instance(&self) -> &wgpu::Instance {
        &self.instance
    }

    pub fn take_messages(&self) -> Vec<String> {
        std::mem::take(&mut self.messages.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Drop for ValidationLayer {
    fn drop(&mut self) {
        // SAFETY: `self.instance` keeps the messenger's instance alive.
        unsafe { self.functions.destroy_debug_utils_messenger(self.messenger, None) };
    }
}

/// Opens an instance with the layer and `VK_EXT_debug_utils`.
///
/// wgpu's `DEBUG` flag would add the extension too, but it also changes the SPIR-V under test into
/// a form that older layers reject. And wgpu goes on silently where the layer is missing.
fn open_instance() -> Option<vulkan::Instance> {
    let descriptor = hal::InstanceDescriptor {
        name: "benilla",
        flags: wgpu::InstanceFlags::VALIDATION,
        memory_budget_thresholds: Default::default(),
        backend_options: Default::default(),
        telemetry: None,
        display: None,
    };
    let mut installed = false;
    let add_extension = Box::new(|args: vulkan::CreateInstanceCallbackArgs| {
        let layer = Some(c"VK_LAYER_KHRONOS_validation");
        // SAFETY: the call only reads the loader's lists.
        installed = unsafe { args.entry.enumerate_instance_extension_properties(layer) }.is_ok();
        args.extensions.extend(installed.then_some(debug_utils::NAME));
    });
    // SAFETY: the callback only adds an extension, which the layer provides.
    let instance =
        unsafe { vulkan::Instance::init_with_callback(&descriptor, Some(add_extension)) };
    instance.ok().filter(|_| installed)
}

unsafe extern "system" fn collect(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data.
    let id = unsafe { (*data).message_id_name_as_c_str() }.unwrap_or_default().to_string_lossy();
    // SAFETY: as above.
    let text = unsafe { (*data).message_as_c_str() }.unwrap_or_default().to_string_lossy();
    // SAFETY: this is the pointer that `ValidationLayer::open` gave the layer.
    let messages = unsafe { &*messages.cast::<Messages>() };
    if !FALSE_ALARMS.contains(&&*id) && !is_from_outdated_layer(&id, &text) {
        messages.lock().unwrap_or_else(PoisonError::into_inner).push(format!("{id}: {text}"));
    }
    vk::FALSE
}

/// wgpu queries an adapter about every extension that it offers, and a layer older than the driver
/// objects to the structures that it does not know.
fn is_from_outdated_layer(id: &str, text: &str) -> bool {
    let queries =
        ["VUID-VkPhysicalDeviceProperties2-pNext", "VUID-VkPhysicalDeviceFeatures2-pNext"];
    text.contains("unknown VkStructureType") && queries.iter().any(|query| id.starts_with(query))
}
