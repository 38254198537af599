//! A canvas and its graphics device.

use benilla::{
    AdapterKind, Backend, BackendOptions, Picture, Samples, Size, View,
    wgpu::{Window, wgpu},
};
use js_sys::{Function, Promise};
use wasm_bindgen::prelude::*;
use web_sys::OffscreenCanvas;

use crate::{failure::Result, stage::Stage};

/// Draws stages on a canvas. After a failure with the code `device`, open another.
#[wasm_bindgen]
pub struct Screen {
    window: Window,
    samples: Samples,
}

#[wasm_bindgen]
impl Screen {
    /// Opens a device for the canvas. By default edges are smoothed, unless the device is software.
    pub async fn open(canvas: OffscreenCanvas, antialias: Option<bool>) -> Result<Screen> {
        let target = wgpu::SurfaceTarget::OffscreenCanvas(canvas);
        let mut window = Window::open_async(target, &BackendOptions::default()).await?;
        let is_software = window.renderer().backend().adapter().kind == AdapterKind::Software;
        let samples = if antialias.unwrap_or(!is_software) { Samples::Four } else { Samples::One };
        Ok(Self { window, samples })
    }

    /// Draws a frame on the canvas.
    pub fn draw(&mut self, stage: &mut Stage) -> Result<()> {
        let view = self.view_of(stage, stage.viewer.view.size);
        self.window.draw(stage.scene_for(&view)?, &view)?;
        Ok(())
    }

    /// Makes the next frame a still, which carries nothing on from the last.
    pub fn cut(&mut self) {
        self.window.renderer().cut();
    }

    /// Resolves once the device has done all that it has been given, or has been lost.
    #[wasm_bindgen(unchecked_return_type = "Promise<void>")]
    pub fn finished(&mut self) -> Promise {
        let (_, queue) = self.window.renderer().backend().device();
        Promise::new(&mut |resolve: Function, _| {
            queue.on_submitted_work_done(move || _ = resolve.call0(&JsValue::UNDEFINED));
        })
    }

    /// Starts a picture, for `takePicture`.
    #[wasm_bindgen(js_name = startPicture)]
    pub fn start_picture(&mut self, stage: &mut Stage, width: u32, height: u32) -> Result<()> {
        let view = self.view_of(stage, Size::new(width, height));
        Ok(self.window.renderer().submit(stage.scene_for(&view)?, &view)?)
    }

    /// The RGBA of the oldest picture that was started, if it is ready.
    #[wasm_bindgen(js_name = takePicture)]
    pub fn take_picture(&mut self) -> Result<Option<Vec<u8>>> {
        Ok(self.window.renderer().try_read()?.map(Picture::into_rgba))
    }
}

impl Screen {
    /// The stage's view at `size`, with one sample if the picture is too large for more.
    fn view_of(&mut self, stage: &Stage, size: Size) -> View {
        let mut view = View { size, samples: self.samples, ..stage.viewer.view.clone() };
        if view.check_samples(self.window.renderer().backend().adapter().limits).is_err() {
            view.samples = Samples::One;
        }
        view
    }
}
