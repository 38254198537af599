//! Runs the parity scenes in a browser: WebGPU against the CPU backend, both in WebAssembly.
//!
//! A scene waits for its pictures, which no browser allows. JavaScript Promise Integration suspends
//! the whole call instead, so the scenes and the gates are those of `gpu-parity`, unchanged.

#![cfg(target_family = "wasm")]
#![allow(deprecated, reason = "wasm-bindgen marks its support for suspending as experimental")]
#![allow(clippy::missing_errors_doc, reason = "any error fails the test")]

use benilla::low_level::Frame;
use benilla::{Adapter, Backend, BackendError, BackendOptions, PassTime, WgpuBackend};
use benilla_parity::{Comparison, Harness, Rasteriser, scenes};
use benilla_shaders::Programs;
use js_sys::{Function, Map, Promise};
use wasm_bindgen::prelude::*;

/// The WGSL of every program, by its name.
#[wasm_bindgen]
pub fn programs() -> Map {
    let sources = Map::new();
    for (name, module) in Programs::default().iter() {
        sources.set(&name.into(), &module.wgsl().into());
    }
    sources
}

/// The browser's device, and the scenes to compare on it.
#[wasm_bindgen]
pub struct Parity {
    harness: Harness,
    scenes: Vec<scenes::ParityScene>,
}

#[wasm_bindgen]
impl Parity {
    /// Opens the device.
    pub async fn open() -> Result<Parity, JsError> {
        std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
        let backend = WgpuBackend::with_options_async(&BackendOptions::default()).await?;
        let backend: Box<dyn Backend> = Box::new(SuspendingBackend(backend));
        // The tests ask Chromium for that driver.
        let harness = Harness::new([backend], Rasteriser::SWIFTSHADER);
        Ok(Self { harness, scenes: scenes::all(scenes::SEED, scenes::RANDOM_SCENES) })
    }

    /// The names of the scenes.
    pub fn scenes(&self) -> Vec<String> {
        self.scenes.iter().map(|scene| scene.name.clone()).collect()
    }

    /// Runs a scene, and returns each gate and law that failed.
    #[wasm_bindgen(jspi)]
    pub fn run(&mut self, name: &str) -> Result<Vec<String>, JsError> {
        let scene = self.scenes.iter().find(|scene| scene.name == name);
        let scene = scene.ok_or_else(|| JsError::new("there is no such scene"))?;
        match scene.run(&mut self.harness) {
            Ok(comparisons) => Ok(comparisons.iter().flat_map(Comparison::failures).collect()),
            Err(error) => Err(JsError::new(&format!("{error:#}"))),
        }
    }
}

#[wasm_bindgen]
extern "C" {
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(callback: &Function, milliseconds: u32);
}

/// The wgpu backend, with a `read` that suspends its caller until the picture is there.
struct SuspendingBackend(WgpuBackend);

impl Backend for SuspendingBackend {
    fn adapter(&self) -> &Adapter {
        self.0.adapter()
    }

    fn submit(&mut self, frame: &Frame) -> Result<(), BackendError> {
        self.0.submit(frame)
    }

    fn read(&mut self) -> Result<Vec<u8>, BackendError> {
        loop {
            if let Some(bytes) = self.0.try_read()? {
                return Ok(bytes);
            }
            let pause = Promise::new(&mut |resolve, _| set_timeout(&resolve, 1));
            _ = js_sys::futures::jspi_block_on_promise(&pause);
        }
    }

    fn wait(&mut self) -> Result<(), BackendError> {
        self.0.wait()
    }

    fn timings(&mut self) -> Result<Vec<PassTime>, BackendError> {
        self.0.timings()
    }

    fn messages(&mut self) -> Vec<String> {
        self.0.messages()
    }
}
