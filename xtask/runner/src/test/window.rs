//! The viewer's tests, which need an X server.

use std::process::Command;

use anyhow::{Result, ensure};

use crate::command::{cargo, install, is_debian, succeed};

/// The server, the tool that presses keys, and what winit loads to speak to X.
const PACKAGES: [&str; 6] =
    ["xvfb", "xdotool", "libxkbcommon-x11-0", "libxcursor1", "libxi6", "libx11-xcb1"];

pub fn check() -> Result<()> {
    if !cfg!(target_os = "linux") {
        eprintln!("the viewer is not tested: that needs Linux and Xvfb");
        return Ok(());
    }
    if !is_debian() {
        let starts = |tool| Command::new(tool).arg("-help").output().is_ok();
        ensure!(starts("Xvfb") && starts("xdotool"), "install Xvfb and xdotool");
    } else if !Command::new("dpkg").arg("-s").args(PACKAGES).output()?.status.success() {
        eprintln!("the viewer's tests need an X server; installing {}", PACKAGES.join(" "));
        install(&PACKAGES)?;
    }
    succeed(&mut cargo("test --workspace --all-features --test window -- --ignored"))
}
