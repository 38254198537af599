//! Each backend reports a harmless breach of Vulkan's rules. The other tests rely on that when they
//! find no messages.

use benilla::Backend;
use benilla::low_level::{Binding, Recorder, Slot};
use benilla::vulkan::VulkanBackend;
use benilla::vulkan::ash::vk;
use benilla::wgpu::{WgpuBackend, wgpu};

use crate::options;

#[test]
fn vulkan_collects_messages() {
    let mut backend = VulkanBackend::with_options(&options()).unwrap();
    assert!(backend.adapter().validated, "the validation layer is not installed");
    // SAFETY: the binding is longer than its buffer, but nothing reads through it.
    let mut recorder = unsafe { Recorder::unchecked() };
    let buffer = recorder.buffer(16);
    recorder.group(&[Slot::Uniform], &[Binding::Uniform(buffer, 32)]);
    backend.submit(recorder.finish()).unwrap();
    assert!(backend.messages().concat().contains("range"));
}

#[test]
fn wgpu_collects_messages() {
    let mut other = WgpuBackend::with_options(&options()).unwrap();
    let mut backend = WgpuBackend::with_options(&options()).unwrap();
    assert!(backend.adapter().validated, "the validation layer is not installed");
    let backwards = vk::SamplerCreateInfo::default().min_lod(2.0).max_lod(1.0);
    // SAFETY: the sampler is never used.
    unsafe {
        let hal = backend.device().0.as_hal::<wgpu::hal::api::Vulkan>().unwrap();
        let sampler = hal.raw_device().create_sampler(&backwards, None);
        hal.raw_device().destroy_sampler(sampler.unwrap_or_default(), None);
    }
    assert!(backend.messages().concat().contains("maxLod"));
    assert_eq!(other.messages(), [""; 0], "each backend hears only its own device");
}
