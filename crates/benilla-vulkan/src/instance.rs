//! The loader and the instance, with validation.

use std::ffi::{CStr, c_void};
use std::sync::{Arc, Mutex, PoisonError};

use ash::{ext, khr, vk};
use benilla_frame::BackendError;

use crate::error::Context;

const VALIDATION_LAYER: &CStr = c"VK_LAYER_KHRONOS_validation";

type Messages = Mutex<Vec<String>>;

pub(crate) struct VulkanInstance {
    pub raw: ash::Instance,
    /// Keeps the loader open. A host's instance has none, and is not ours to destroy.
    pub entry: Option<ash::Entry>,
    messenger: Option<(ext::debug_utils::Instance, vk::DebugUtilsMessengerEXT)>,
    /// Shared, so that the callback's pointer to it stays good.
    messages: Arc<Messages>,
}

impl VulkanInstance {
    pub fn new(validation: bool, extensions: &[&CStr]) -> Result<Arc<Self>, BackendError> {
        let no_adapter = |why: String| BackendError::NoAdapter(why);
        // SAFETY: this opens the system's Vulkan loader, which `entry` keeps open while it is used.
        let entry = unsafe { ash::Entry::load() }
            .map_err(|error| no_adapter(format!("the Vulkan loader cannot be opened: {error}")))?;
        let offers = |layer, name| {
            // SAFETY: the layer, if any, is a valid string.
            has_extension(unsafe { entry.enumerate_instance_extension_properties(layer) }, name)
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
            .map_err(|error| no_adapter(format!("no Vulkan driver could be started: {error:?}")))?;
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

    pub fn is_validated(&self) -> bool {
        self.messenger.is_some()
    }

    pub fn take_messages(&self) -> Vec<String> {
        std::mem::take(&mut self.messages.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

impl Drop for VulkanInstance {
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

pub(crate) fn has_extension(
    extensions: Result<Vec<vk::ExtensionProperties>, vk::Result>,
    name: &CStr,
) -> bool {
    extensions.iter().flatten().any(|extension| extension.extension_name_as_c_str() == Ok(name))
}

unsafe extern "system" fn collect(
    _: vk::DebugUtilsMessageSeverityFlagsEXT,
    _: vk::DebugUtilsMessageTypeFlagsEXT,
    data: *const vk::DebugUtilsMessengerCallbackDataEXT<'_>,
    messages: *mut c_void,
) -> vk::Bool32 {
    // SAFETY: the layer passes valid data.
    let text = unsafe { (*data).message_as_c_str() };
    // SAFETY: this is the pointer that `VulkanInstance::new` gave the layer.
    let messages = unsafe { &*messages.cast::<Messages>() };
    let text = text.unwrap_or_default().to_string_lossy().into_owned();
    messages.lock().unwrap_or_else(PoisonError::into_inner).push(text);
    vk::FALSE
}
