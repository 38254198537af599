//! The WebAssembly half of the benilla-web npm package, whose worker in `ts/worker` calls it.
//!
//! `GameData` opens files, a `Stage` holds what is shown, and a `Screen` draws that on a canvas.
//! The worker owns the clock, the events and the order of the calls. docs/browser.md is the manual.

#![cfg(target_family = "wasm")]
#![allow(missing_docs, clippy::missing_errors_doc, reason = "ts/viewer.ts documents the calls")]

mod data;
mod failure;
mod markers;
mod screen;
mod stage;
mod storage;
mod values;

use wasm_bindgen::prelude::*;

#[wasm_bindgen(typescript_custom_section)]
const IMPORTS: &str = r#"
import type * as types from "../ts/types.js";
import type { Folder } from "../ts/worker/folder.js";
import type { RawPicked } from "../ts/worker/picked.js";
"#;

/// Has a panic throw a `WebAssembly.RuntimeError` that holds its message.
#[wasm_bindgen(start)]
fn start() {
    std::panic::set_hook(Box::new(|panic| {
        wasm_bindgen::throw_val(js_sys::WebAssembly::RuntimeError::new(&panic.to_string()).into())
    }));
}
