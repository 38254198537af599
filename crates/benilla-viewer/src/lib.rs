//! A viewer without its window: what `benilla view` and the browser's viewer share.
//!
//! A [`LoadedScene`] is the demo, a map, a file or a unit. A [`Viewer`] flies, walks or orbits in
//! it. The host owns the clock, the events and the renderer:
//!
//! ```
//! use std::time::Duration;
//!
//! use benilla::{Size, glam::vec2};
//! use benilla_viewer::{Input, KeyCommand, LoadedScene, Mode, Viewer};
//!
//! let mut viewer = Viewer::open(LoadedScene::demo()?, Size::new(640, 360))?;
//! let mut input = Input::default();
//!
//! // When a key goes down:
//! if let Some(KeyCommand::Viewer(command)) = input.press_key("KeyF") {
//!     viewer.run(command)?;
//! }
//! assert_eq!(viewer.mode(), Mode::Walk);
//!
//! // Once a frame, before drawing `viewer.loaded.scene` with `viewer.view`:
//! viewer.advance(&mut input, Duration::from_millis(16))?;
//! viewer.stream_tiles(|| false);
//!
//! // On a click:
//! assert_eq!(viewer.pick(vec2(100.0, 350.0)).kind, Some("terrain"));
//! # Ok::<(), benilla_viewer::Error>(())
//! ```
//!
//! Nothing here prints, reads a clock or waits, so it runs in WebAssembly too.

mod camera;
mod error;
mod framing;
mod input;
mod loaded;
mod picked;
mod viewer;

pub use camera::CameraChoice;
pub use error::Error;
pub use framing::{Fit, Framing, Moment};
pub use input::{Action, BINDINGS, Binding, ClickDetector, Command, Input, KeyCommand, KeyEffect};
pub use loaded::{Content, LoadedScene, default_sheath};
pub use picked::Picked;
pub use viewer::{Choices, Life, Mode, Note, Viewer};
