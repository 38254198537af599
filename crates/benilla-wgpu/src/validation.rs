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
            if text.starts_with("VALIDATION") || text.starts_with("PERFORMANCE") {
                MESSAGES.lock().unwrap_or_else(PoisonError::into_inner).push(text);
            }
        }
    }

    fn flush(&self) {}
}

/// Starts collecting, unless the program has a logger of its own.
pub(crate) fn collect() -> bool {
    static INSTALLED: LazyLock<bool> = LazyLock::new(|| {
        log::set_logger(&Collector).map(|()| log::set_max_level(log::LevelFilter::Warn)).is_ok()
    });
    *INSTALLED
}

pub(crate) fn take() -> Vec<String> {
    std::mem::take(&mut MESSAGES.lock().unwrap_or_else(PoisonError::into_inner))
}

/// Whether the layer is installed: wgpu goes on silently without it.
#[cfg(any(windows, target_os = "linux", target_os = "android", target_os = "freebsd"))]
#[allow(unsafe_code)]
pub(crate) fn layer_is_installed(instance: &wgpu::Instance) -> bool {
    // SAFETY: the loader is only asked a question, and nothing of wgpu's is changed.
    let layers = unsafe {
        let hal = instance.as_hal::<wgpu::hal::api::Vulkan>();
        hal.and_then(|hal| hal.shared_instance().entry().enumerate_instance_layer_properties().ok())
    };
    let mut layers = layers.iter().flatten();
    layers.any(|layer| layer.layer_name_as_c_str() == Ok(c"VK_LAYER_KHRONOS_validation"))
}

#[cfg(not(any(windows, target_os = "linux", target_os = "android", target_os = "freebsd")))]
pub(crate) fn layer_is_installed(_: &wgpu::Instance) -> bool {
    false
}
