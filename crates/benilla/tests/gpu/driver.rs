//! Devices whose calls pass through wrappers, which count live objects and can be made to fail.
//! Both backends take such a device as a host's, so neither needs a hook for tests.

use std::collections::HashMap;
use std::ffi::{CStr, c_void};
use std::sync::{LazyLock, Mutex, MutexGuard, PoisonError};

use benilla::Backend;
use benilla::vulkan::ash::{self, vk};
use benilla::vulkan::{HostDevice, VulkanBackend};
use benilla::wgpu::{WgpuBackend, wgpu};

use crate::hosts::ash_host;

#[derive(Default)]
pub struct State {
    real: HashMap<&'static str, usize>,
    /// Objects made and not yet destroyed.
    pub objects: i64,
    /// The size of each live allocation.
    pub memory: HashMap<vk::DeviceMemory, u64>,
    /// The calls that could have failed so far.
    pub calls: usize,
    /// The call that runs out of memory.
    pub exhausted_at: Option<usize>,
    /// The function from whose next call on the device is lost.
    pub lost_in: Option<&'static str>,
    lost: bool,
}

pub fn state() -> MutexGuard<'static, State> {
    static STATE: LazyLock<Mutex<State>> = LazyLock::new(Mutex::default);
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

/// The state is global, so one device at a time holds this.
type StateLock = MutexGuard<'static, ()>;

fn lock_state() -> StateLock {
    static LOCK: Mutex<()> = Mutex::new(());
    let lock = LOCK.lock().unwrap_or_else(PoisonError::into_inner);
    *state() = State::default();
    lock
}

fn real<F>(name: &str) -> F {
    // SAFETY: each wrapper asks for its own function, by that function's type.
    unsafe { std::mem::transmute_copy(&state().real[name]) }
}

fn runs_out() -> bool {
    let mut state = state();
    state.calls += 1;
    state.exhausted_at == Some(state.calls)
}

fn is_lost(name: &str) -> bool {
    let mut state = state();
    state.lost |= state.lost_in == Some(name);
    state.lost
}

type Pointer = *mut c_void;
const EXHAUSTED: vk::Result = vk::Result::ERROR_OUT_OF_DEVICE_MEMORY;

/// A function that calls the real one of this name through `$body`.
macro_rules! wrapper {
    ($name:literal, $real:ident($($argument:ident: $kind:ty),*) -> $result:ty $body:block) => {{
        unsafe extern "system" fn wrapper($($argument: $kind),*) -> $result {
            let function: unsafe extern "system" fn($($kind),*) -> $result = real($name);
            // SAFETY: the caller's arguments go on unchanged.
            let $real = || unsafe { function($($argument),*) };
            $body
        }
        ($name, wrapper as *const c_void)
    }};
}

fn made(create: impl FnOnce() -> vk::Result) -> vk::Result {
    let result = if runs_out() { EXHAUSTED } else { create() };
    state().objects += i64::from(result == vk::Result::SUCCESS);
    result
}

macro_rules! objects {
    ($($create:literal $destroy:literal,)*) => {[$(
        wrapper!($create, create(device: Pointer, info: Pointer, hooks: Pointer, out: Pointer) -> vk::Result {
            made(create)
        }),
        wrapper!($destroy, destroy(device: Pointer, object: u64, hooks: Pointer) -> () {
            state().objects -= i64::from(object != 0);
            destroy()
        }),
    )*]};
}

macro_rules! pipelines {
    ($name:literal) => {
        wrapper!($name, create(device: Pointer, cache: u64, count: u32, infos: Pointer, hooks: Pointer, out: *mut u64) -> vk::Result {
            made(create)
        })
    };
}

fn wrappers() -> Vec<(&'static str, *const c_void)> {
    let mut all = Vec::from(objects! {
        "vkCreateBuffer" "vkDestroyBuffer",
        "vkCreateCommandPool" "vkDestroyCommandPool",
        "vkCreateDescriptorPool" "vkDestroyDescriptorPool",
        "vkCreateDescriptorSetLayout" "vkDestroyDescriptorSetLayout",
        "vkCreateFence" "vkDestroyFence",
        "vkCreateFramebuffer" "vkDestroyFramebuffer",
        "vkCreateImage" "vkDestroyImage",
        "vkCreateImageView" "vkDestroyImageView",
        "vkCreatePipelineLayout" "vkDestroyPipelineLayout",
        "vkCreateSampler" "vkDestroySampler",
        "vkCreateShaderModule" "vkDestroyShaderModule",
    });
    all.extend([
        // This one never fails: wgpu would then destroy another semaphore twice.
        wrapper!("vkCreateSemaphore", create(device: Pointer, info: Pointer, hooks: Pointer, out: Pointer) -> vk::Result {
            state().objects += 1;
            create()
        }),
        wrapper!("vkDestroySemaphore", destroy(device: Pointer, object: u64, hooks: Pointer) -> () {
            state().objects -= 1;
            destroy()
        }),
        pipelines!("vkCreateGraphicsPipelines"),
        pipelines!("vkCreateComputePipelines"),
        wrapper!("vkDestroyPipeline", destroy(device: Pointer, object: u64, hooks: Pointer) -> () {
            state().objects -= 1;
            destroy()
        }),
        wrapper!("vkAllocateMemory", allocate(device: Pointer, info: *const vk::MemoryAllocateInfo, hooks: Pointer, out: *mut vk::DeviceMemory) -> vk::Result {
            let result = made(allocate);
            if result == vk::Result::SUCCESS {
                // SAFETY: the call has just read the one and written the other.
                unsafe { state().memory.insert(*out, (*info).allocation_size) };
            }
            result
        }),
        wrapper!("vkFreeMemory", free(device: Pointer, memory: vk::DeviceMemory, hooks: Pointer) -> () {
            let freed = state().memory.remove(&memory).is_some();
            state().objects -= i64::from(freed);
            free()
        }),
        wrapper!("vkQueueSubmit", submit(queue: Pointer, count: u32, infos: Pointer, fence: u64) -> vk::Result {
            if is_lost("vkQueueSubmit") {
                let drain: unsafe extern "system" fn(Pointer) -> vk::Result = real("vkQueueWaitIdle");
                // SAFETY: the caller holds the queue. A lost device's work is over, so this one's
                // must be.
                _ = unsafe { drain(queue) };
                return vk::Result::ERROR_DEVICE_LOST;
            }
            if runs_out() { EXHAUSTED } else { submit() }
        }),
        wrapper!("vkQueueWaitIdle", wait(queue: Pointer) -> vk::Result { waited(wait()) }),
        wrapper!("vkWaitForFences", wait(device: Pointer, count: u32, fences: Pointer, all: u32, timeout: u64) -> vk::Result {
            waited(wait())
        }),
        wrapper!("vkWaitSemaphores", wait(device: Pointer, info: Pointer, timeout: u64) -> vk::Result {
            waited(wait())
        }),
    ]);
    all
}

fn waited(result: vk::Result) -> vk::Result {
    if is_lost("wait") { vk::Result::ERROR_DEVICE_LOST } else { result }
}

fn wrap(instance: &ash::Instance, device: vk::Device) -> ash::Device {
    let wrappers = wrappers();
    let load = |name: &CStr| {
        // SAFETY: the device is the instance's.
        let function = unsafe { instance.get_device_proc_addr(device, name.as_ptr()) };
        let function = function.map_or(std::ptr::null(), |function| function as *const c_void);
        match wrappers.iter().find(|(wrapped, _)| name.to_str() == Ok(wrapped)) {
            Some(&(name, wrapper)) => {
                state().real.insert(name, function as usize);
                wrapper
            }
            None => function,
        }
    };
    // SAFETY: each wrapper has its function's signature.
    unsafe { ash::Device::load_with(load, device) }
}

/// An open device whose calls are wrapped. Its backends must be dropped first.
#[expect(dead_code, reason = "the lock is only held")]
pub enum Wrapped {
    Vulkan(Box<(ash_host::Host, ash::Device)>, StateLock),
    Wgpu(wgpu::Device, wgpu::Queue, StateLock),
}

impl Wrapped {
    pub const BOTH: [fn() -> Self; 2] = [Self::vulkan, Self::wgpu];

    pub fn vulkan() -> Self {
        let lock = lock_state();
        let host = ash_host::Host::new().unwrap();
        let device = wrap(host.lend().instance, host.device.handle());
        Self::Vulkan(Box::new((host, device)), lock)
    }

    pub fn wgpu() -> Self {
        let lock = lock_state();
        let instance = wgpu::Instance::new(wgpu::InstanceDescriptor {
            backends: wgpu::Backends::VULKAN,
            flags: wgpu::InstanceFlags::empty(),
            ..wgpu::InstanceDescriptor::new_without_display_handle()
        });
        let adapter = pollster::block_on(instance.request_adapter(&Default::default())).unwrap();
        let memory_hints = wgpu::MemoryHints::MemoryUsage;
        let wanted = wgpu::DeviceDescriptor { memory_hints, ..Default::default() };
        let features = wanted.required_features;
        let limits = &wanted.required_limits;
        // SAFETY: this opens the device as wgpu itself does, and hands it over.
        let (device, queue) = unsafe {
            let hal = adapter.as_hal::<wgpu::hal::api::Vulkan>().unwrap();
            let instance = hal.shared_instance().raw_instance();
            let extensions = hal.required_device_extensions(features);
            let names = Vec::from_iter(extensions.iter().map(|name| name.as_ptr()));
            let queues = [vk::DeviceQueueCreateInfo::default().queue_priorities(&[1.0])];
            let info = vk::DeviceCreateInfo::default().queue_create_infos(&queues);
            let mut enabled = hal.physical_device_features(&extensions, features);
            let info = enabled.add_to_device_create(info.enabled_extension_names(&names));
            let raw = instance.create_device(hal.raw_physical_device(), &info, None).unwrap();
            let raw = wrap(instance, raw.handle());
            let hints = &wanted.memory_hints;
            let open = hal.device_from_raw(raw, None, &extensions, features, limits, hints, 0, 0);
            adapter.create_device_from_hal(open.unwrap(), &wanted).unwrap()
        };
        Self::Wgpu(device, queue, lock)
    }

    pub fn backend(&self) -> Result<Box<dyn Backend>, benilla::BackendError> {
        Ok(match self {
            Self::Vulkan(parts, _) => {
                let lent = HostDevice { device: &parts.1, ..parts.0.lend() };
                // SAFETY: the tests drop backends first, and use one thread.
                Box::new(unsafe { VulkanBackend::on_device(lent) }?)
            }
            Self::Wgpu(device, queue, _) => Box::new(WgpuBackend::on_device(device, queue)?),
        })
    }
}

impl Drop for Wrapped {
    fn drop(&mut self) {
        if let (Self::Vulkan(parts, _), false) = (self, std::thread::panicking()) {
            assert_eq!(*parts.0.messages.lock().unwrap(), [""; 0]);
            assert_eq!(state().objects, 0, "objects were leaked");
        }
    }
}
