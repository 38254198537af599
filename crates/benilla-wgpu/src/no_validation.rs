//! Takes the place of `validation.rs` on platforms where wgpu does not run on Vulkan.

/// No value of this type exists, since there is no validation layer to open.
pub(crate) enum ValidationLayer {}

impl ValidationLayer {
    pub fn open() -> Option<Self> {
        None
    }

    pub fn instance(&self) -> &wgpu::Instance {
        match *self {}
    }

    pub fn take_messages(&self) -> Vec<String> {
        match *self {}
    }
}
