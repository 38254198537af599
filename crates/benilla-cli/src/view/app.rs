//! The window and its events.

use std::{
    sync::Arc,
    time::{Duration, Instant},
};

use anyhow::{Context, Result};
use benilla::{
    Adapter, BackendError, Error, Size,
    data::Report,
    glam::{Vec2, vec2},
};
use benilla_viewer::{ClickDetector, Input, KeyCommand, Viewer};
use winit::{
    application::ApplicationHandler,
    dpi::PhysicalSize,
    event::{MouseButton, MouseScrollDelta, StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow},
    keyboard::PhysicalKey,
    window::{Window, WindowId},
};

use super::{help::Overlay, renderer::WindowRenderer};
use crate::{
    args::{DeviceOptions, fit_samples},
    console, picture,
};

/// How often the title changes.
const TITLE_INTERVAL: Duration = Duration::from_millis(250);
/// The wait before the next try, after a visible window has taken no frame.
const RETRY_DELAY: Duration = Duration::from_millis(10);
/// How often a hidden window is checked for having come back.
const HIDDEN_DELAY: Duration = Duration::from_millis(250);
/// The pixels of a touchpad's scroll that count as one notch of a wheel.
const PIXELS_PER_NOTCH: f32 = 40.0;

pub struct App {
    device: DeviceOptions,
    viewer: Viewer,
    window: Option<Arc<Window>>,
    renderer: Option<WindowRenderer>,
    /// Whether the renderer has shown a frame, so that opening it again is worth trying.
    has_worked: bool,
    hidden: bool,
    input: Input,
    help: Option<Overlay>,
    cursor: Option<Vec2>,
    dragging: Option<MouseButton>,
    click: ClickDetector,
    /// What was last clicked, for the title.
    clicked: Option<String>,
    last_frame: Instant,
    /// When the title last changed.
    title_time: Instant,
    frames_since_title: u32,
    /// The errors of loading that have been printed. They decide the exit code.
    reported: Report,
    /// Whether every missing file is named, however many there are.
    list_missing: bool,
    failure: Option<anyhow::Error>,
}

impl App {
    pub fn new(device: DeviceOptions, viewer: Viewer, list_missing: bool) -> Self {
        Self {
            device,
            viewer,
            window: None,
            renderer: None,
            has_worked: false,
            hidden: false,
            input: Input::default(),
            help: None,
            cursor: None,
            dragging: None,
            click: ClickDetector::default(),
            clicked: None,
            last_frame: Instant::now(),
            title_time: Instant::now(),
            frames_since_title: 0,
            reported: Report::default(),
            list_missing,
            failure: None,
        }
    }

    pub fn outcome(self) -> Result<()> {
        self.failure.map_or_else(|| console::fail_on_errors(&self.reported), Err)
    }

    fn exit_on_error(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if let Err(failure) = result {
            self.failure.get_or_insert(failure);
            events.exit();
        }
    }

    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Size { width, height } = self.viewer.view.size;
        let wanted = Window::default_attributes().with_title("benilla");
        let window = events.create_window(wanted.with_inner_size(PhysicalSize::new(width, height)));
        let window = self.window.insert(Arc::new(window.context("cannot open a window")?));
        let renderer = self.renderer.insert(WindowRenderer::open(window, &self.device)?);
        let Adapter { backend, name, .. } = renderer.adapter();
        console::note(format_args!("{backend} on {name}; H lists the keys"));
        window.request_redraw();
        Ok(())
    }

    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested if !events.exiting() => self.frame(events)?,
            WindowEvent::Occluded(hidden) => self.hidden = hidden,
            WindowEvent::Focused(false) => {
                self.input.release_all();
                self.dragging = None;
            }
            WindowEvent::KeyboardInput { event, is_synthetic, .. } if !event.repeat => {
                let PhysicalKey::Code(key) = event.physical_key else { return Ok(()) };
                // winit names its keys as the W3C does.
                let code = format!("{key:?}");
                if !event.state.is_pressed() {
                    self.input.release_key(&code);
                } else if let Some(command) = self.input.press_key(&code).filter(|_| !is_synthetic)
                {
                    self.command(events, command)?;
                }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.dragging = state.is_pressed().then_some(button);
                if button == MouseButton::Left {
                    self.left_button(state.is_pressed());
                }
            }
            WindowEvent::CursorMoved { position, .. } => {
                let now = vec2(position.x as f32, position.y as f32);
                self.click.move_to(now);
                if let Some((before, button)) = self.cursor.replace(now).zip(self.dragging) {
                    let by = (now - before) / self.viewer.view.size.height as f32;
                    self.viewer.drag(by, button == MouseButton::Right);
                }
            }
            WindowEvent::MouseWheel { delta, .. } => self.viewer.scroll(match delta {
                MouseScrollDelta::LineDelta(_, lines) => lines,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / PIXELS_PER_NOTCH,
            }),
            _ => {}
        }
        Ok(())
    }

    /// Names what is under the cursor, once a press has ended without a drag.
    fn left_button(&mut self, is_pressed: bool) {
        if is_pressed {
            self.click.press(self.cursor);
        } else if let Some(pixel) = self.click.release() {
            let picked = self.viewer.pick(pixel);
            console::note(&picked);
            self.clicked = picked.label().map(str::to_owned);
        }
    }

    fn command(&mut self, events: &ActiveEventLoop, command: KeyCommand) -> Result<()> {
        match command {
            KeyCommand::Viewer(command) => {
                if let Some(note) = self.viewer.run(command)? {
                    console::note(note);
                }
            }
            KeyCommand::Help => match self.help.take() {
                Some(help) => help.hide(&mut self.viewer.loaded.scene)?,
                None => self.help = Some(Overlay::show(&mut self.viewer.loaded.scene)?),
            },
            KeyCommand::Quit => events.exit(),
            // A full disk is no reason to close the window.
            KeyCommand::Screenshot => self.screenshot().unwrap_or_else(|failure| {
                console::warn(format_args!("no screenshot: {failure:#}"));
            }),
        }
        Ok(())
    }

    fn screenshot(&mut self) -> Result<()> {
        let renderer = self.renderer.as_mut().context("there is no window")?;
        let picture = renderer.screenshot(&self.viewer.loaded.scene, &self.viewer.view)?;
        let path = picture::save(None, &picture)?;
        console::note(format_args!("wrote {}: {}", path.display(), picture.size()));
        Ok(())
    }

    fn frame(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Some(window) = self.window.clone() else { return Ok(()) };
        let PhysicalSize { width, height } = window.inner_size();
        let now = Instant::now();
        let size = Size::new(width, height);
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        let visible = !self.hidden && size.area() > 0 && window.is_minimized() != Some(true);
        if visible {
            self.viewer.view.size = size;
            self.viewer.advance(&mut self.input, elapsed)?;
            self.viewer.stream_tiles(|| false);
            if let Some(help) = &self.help {
                help.follow(&mut self.viewer.loaded.scene, &self.viewer.view)?;
            }
            let report = std::mem::take(&mut self.viewer.loaded.report);
            console::print_report(&report, self.list_missing);
            self.reported.errors.extend(report.errors);
        }
        if !(visible && self.draw(&window)?) {
            self.title_time = now;
            self.frames_since_title = 0;
            let delay = if visible { RETRY_DELAY } else { HIDDEN_DELAY };
            events.set_control_flow(ControlFlow::WaitUntil(now + delay));
            return Ok(());
        }

        self.frames_since_title += 1;
        if self.title_time.elapsed() >= TITLE_INTERVAL {
            self.update_title(&window);
        }
        window.request_redraw();
        Ok(())
    }

    fn update_title(&mut self, window: &Window) {
        let frame_time = self.title_time.elapsed() / self.frames_since_title;
        let milliseconds = frame_time.as_secs_f64() * 1e3;
        let size = self.viewer.view.size;
        let mut status = self.viewer.status();
        if let Some(label) = &self.clicked {
            status = format!("{status} | {label}");
        }
        window.set_title(&format!("benilla | {milliseconds:.1} ms | {size} | {status} | H: help"));
        self.title_time = Instant::now();
        self.frames_since_title = 0;
    }

    /// Draws a frame, and says whether it was shown. A lost device is opened again for the next.
    fn draw(&mut self, window: &Arc<Window>) -> Result<bool> {
        let renderer = match &mut self.renderer {
            Some(renderer) => renderer,
            none => none.insert(WindowRenderer::open(window, &self.device)?),
        };
        fit_samples(&mut self.viewer.view, renderer.adapter());
        match renderer.draw(&self.viewer.loaded.scene, &self.viewer.view) {
            Err(lost @ Error::Backend(BackendError::DeviceLost(_))) if self.has_worked => {
                console::warn(format_args!("{lost}; opening it again"));
                self.renderer = None;
                self.has_worked = false;
                Ok(false)
            }
            drawn => {
                let shown = drawn?;
                self.has_worked |= shown;
                Ok(shown)
            }
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.window.is_none() {
            let opened = self.open(events);
            self.exit_on_error(events, opened);
        }
    }

    fn new_events(&mut self, events: &ActiveEventLoop, cause: StartCause) {
        if let (StartCause::ResumeTimeReached { .. }, Some(window)) = (cause, &self.window) {
            events.set_control_flow(ControlFlow::Wait);
            window.request_redraw();
        }
    }

    fn window_event(&mut self, events: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        let handled = self.handle(events, event);
        self.exit_on_error(events, handled);
    }

    /// The surface must go while the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        self.renderer = None;
        self.window = None;
    }
}
