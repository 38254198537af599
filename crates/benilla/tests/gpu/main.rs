//! The GPU backends, each with validation on. They need a Vulkan driver.

#![allow(unsafe_code)]

mod driver;
mod embedding;
mod failures;
mod glow;
mod hostile;
mod hosts;
mod limits;
mod polling;
mod replay;
mod samples;
mod scenes;
mod soak;
mod validation;

use benilla::vulkan::VulkanBackend;
use benilla::wgpu::WgpuBackend;
use benilla::{Backend, BackendOptions};
use benilla_shaders::Programs;

fn options() -> BackendOptions {
    BackendOptions { validation: true, timings: true, ..BackendOptions::default() }
}

fn backends(programs: &Programs) -> [Box<dyn Backend + Send>; 2] {
    [
        Box::new(WgpuBackend::with_options(&options()).unwrap().with_programs(programs.clone())),
        Box::new(VulkanBackend::with_options(&options()).unwrap().with_programs(programs.clone())),
    ]
}

/// Runs the body of the test called `name` in a process of its own.
fn in_own_process(name: &str, test: impl FnOnce()) {
    const ALONE: &str = "BENILLA_TEST_ALONE";
    if std::env::var_os(ALONE).is_some() {
        return test();
    }
    let mut again = std::process::Command::new(std::env::current_exe().unwrap());
    let output = again.args(["--exact", name, "--nocapture"]).env(ALONE, "1").output().unwrap();
    let said = String::from_utf8_lossy(&output.stdout) + String::from_utf8_lossy(&output.stderr);
    println!("{said}");
    assert!(output.status.success() && said.contains("1 passed"));
}

#[track_caller]
fn assert_valid(backend: &mut impl Backend) {
    backend.wait().unwrap();
    assert_eq!(backend.messages(), [""; 0], "on {}", backend.adapter().backend);
}
