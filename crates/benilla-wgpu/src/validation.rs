//! Collects the Vulkan validation layer's messages, which wgpu passes only to `log`.

use std::sync::{LazyLock, Mutex, PoisonError};

/// A log record names no device, so the messages of all of them share one list.
static MESSAGES: Mutex<Vec<String>> = Mutex::new(Vec::new());

struct Collector;

impl log::Log for Collector {
    fn enabled(&self, metadata: &log::Metadata) -> bool {
        metadata.level() <= log::Level::Warn && metadata.target().starts_with("wgpu_hal::vulkan")
    }

    fn log(&self, record: &log::Record) {
        if self.enabled(record.metadata()) {
            let text = record.args().to_string();
            let from_layer = text.starts_with("VALIDATION") || text.starts_with("PERFORMANCE");
            if from_layer && !is_about_the_layers_age(&text) {
                MESSAGES.lock().unwrap_or_else(PoisonError::into_inner).push(text);
            }
        }
    }

    fn flush(&self) {}
}

/// wgpu asks an adapter about every extension that it offers, and a layer older than the driver
/// objects to the questions that it has never heard of.
fn is_about_the_layers_age(text: &str) -> bool {
    let questions =
        ["VUID-VkPhysicalDeviceProperties2-pNext", "VUID-VkPhysicalDeviceFeatures2-pNext"];
    text.contains("unknown VkStructureType") && questions.iter().any(|id| text.contains(id))
}

/// Starts collecting, unless the program has a logger of its own.
#[cfg_attr(target_vendor = "apple", allow(dead_code))]
fn collect() -> bool {
    static INSTALLED: LazyLock<bool> = LazyLock::new(|| {
        log::set_logger(&Collector).map(|()| log::set_max_level(log::LevelFilter::Warn)).is_ok()
    });
    *INSTALLED
}

pub(crate) fn take() -> Vec<String> {
    std::mem::take(&mut MESSAGES.lock().unwrap_or_else(PoisonError::into_inner))
}

/// A Vulkan instance whose messages are collected, if there can be one.
///
/// wgpu's own way to hear them, its `DEBUG` flag, also changes the SPIR-V under test, into a form
/// that older layers reject. And wgpu goes on silently where the layer is missing.
#[cfg(any(windows, target_os = "linux", target_os = "android", target_os = "freebsd"))]
#[allow(unsafe_code)]
pub(crate) fn instance() -> Option<wgpu::Instance> {
    use wgpu::hal::{self, vulkan};
    if !collect() {
        return None;
    }
    let descriptor = hal::InstanceDescriptor {
        name: "benilla",
        flags: wgpu::InstanceFlags::VALIDATION,
        memory_budget_thresholds: Default::default(),
        backend_options: Default::default(),
        telemetry: None,
        display: None,
    };
    let mut installed = false;
    let listen = Box::new(|args: vulkan::CreateInstanceCallbackArgs| {
        let layer = Some(c"VK_LAYER_KHRONOS_validation");
        // SAFETY: the loader is only asked a question.
        installed = unsafe { args.entry.enumerate_instance_extension_properties(layer) }.is_ok();
        args.extensions.extend(installed.then_some(c"VK_EXT_debug_utils"));
    });
    // SAFETY: the callback only adds an extension, which the layer provides.
    let instance =
        unsafe { vulkan::Instance::init_with_callback(&descriptor, Some(listen)) }.ok()?;
    // SAFETY: the instance is wgpu's own making, and nothing else holds it.
    installed.then(|| unsafe { wgpu::Instance::from_hal::<hal::api::Vulkan>(instance) })
}

#[cfg(not(any(windows, target_os = "linux", target_os = "android", target_os = "freebsd")))]
pub(crate) fn instance() -> Option<wgpu::Instance> {
    None
}
