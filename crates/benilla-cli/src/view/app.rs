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
use winit::{
    application::ApplicationHandler,
    dpi::PhysicalSize,
    event::{MouseButton, MouseScrollDelta, StartCause, WindowEvent},
    event_loop::{ActiveEventLoop, ControlFlow},
    keyboard::PhysicalKey,
    window::{Window, WindowId},
};

use super::{
    keys::{Command, Held},
    screen::Screen,
    tour::Tour,
};
use crate::{args::Device, console, picture};

/// A slower frame, or a pause, moves the world no further than this.
const LONGEST_STEP: Duration = Duration::from_millis(100);
/// How often the title changes, and how often a window that takes no frames is tried.
const TICK: Duration = Duration::from_millis(250);
/// Radians that a drag over the window's height turns the camera.
const DRAG: f32 = 2.5;

pub struct App {
    device: Device,
    tour: Tour,
    window: Option<Arc<Window>>,
    screen: Option<Screen>,
    /// Whether the screen has shown a frame, so that opening it again is worth trying.
    has_worked: bool,
    hidden: bool,
    held: Held,
    cursor: Option<Vec2>,
    dragging: Option<MouseButton>,
    last_frame: Instant,
    /// When the title last changed, and the frames shown since.
    titled: (Instant, u32),
    /// What loading has said, and the user has been told.
    told: Report,
    /// Whether every missing file is named, however many there are.
    list_missing: bool,
    failure: Option<anyhow::Error>,
}

impl App {
    pub fn new(device: Device, tour: Tour, list_missing: bool) -> Self {
        Self {
            device,
            tour,
            window: None,
            screen: None,
            has_worked: false,
            hidden: false,
            held: Held::default(),
            cursor: None,
            dragging: None,
            last_frame: Instant::now(),
            titled: (Instant::now(), 0),
            told: Report::default(),
            list_missing,
            failure: None,
        }
    }

    pub fn outcome(self) -> Result<()> {
        self.failure.map_or_else(|| console::outcome(&self.told), Err)
    }

    fn settle(&mut self, events: &ActiveEventLoop, result: Result<()>) {
        if let Err(failure) = result {
            self.failure.get_or_insert(failure);
            events.exit();
        }
    }

    fn open(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Size { width, height } = self.tour.view.size;
        let wanted = Window::default_attributes().with_title("benilla");
        let window = events.create_window(wanted.with_inner_size(PhysicalSize::new(width, height)));
        let window = self.window.insert(Arc::new(window.context("cannot open a window")?));
        let screen = self.screen.insert(Screen::open(window, &self.device)?);
        let Adapter { backend, name, .. } = screen.adapter();
        console::note(format_args!("{backend} on {name}; H lists the keys"));
        window.request_redraw();
        Ok(())
    }

    fn handle(&mut self, events: &ActiveEventLoop, event: WindowEvent) -> Result<()> {
        match event {
            WindowEvent::CloseRequested | WindowEvent::Destroyed => events.exit(),
            WindowEvent::RedrawRequested if !events.exiting() => self.frame(events)?,
            WindowEvent::Occluded(hidden) => self.hidden = hidden,
            WindowEvent::Focused(false) => (self.held, self.dragging) = Default::default(),
            WindowEvent::KeyboardInput { event, is_synthetic, .. } if !event.repeat => {
                let (PhysicalKey::Code(key), down) = (event.physical_key, event.state.is_pressed())
                else {
                    return Ok(());
                };
                self.held.set(key, down);
                if let Some(command) = Command::of(key).filter(|_| down && !is_synthetic) {
                    self.command(events, command)?;
                }
            }
            WindowEvent::MouseInput { state, button, .. } => {
                self.dragging = state.is_pressed().then_some(button);
            }
            WindowEvent::CursorMoved { position, .. } => {
                let now = vec2(position.x as f32, position.y as f32);
                if let Some((before, button)) = self.cursor.replace(now).zip(self.dragging) {
                    let by = (now - before) * DRAG / self.tour.view.size.height as f32;
                    self.tour.drag(by, button == MouseButton::Right);
                }
            }
            WindowEvent::MouseWheel { delta, .. } => self.tour.scroll(match delta {
                MouseScrollDelta::LineDelta(_, lines) => lines,
                MouseScrollDelta::PixelDelta(pixels) => pixels.y as f32 / 40.0,
            }),
            _ => {}
        }
        Ok(())
    }

    fn command(&mut self, events: &ActiveEventLoop, command: Command) -> Result<()> {
        match command {
            Command::FlyOrWalk => self.tour.fly_or_walk()?,
            Command::NextLife => self.tour.next_life()?,
            Command::NextWeather => self.tour.next_weather(),
            Command::Help => self.tour.toggle_help()?,
            Command::Quit => events.exit(),
            // A full disk is no reason to close the window.
            Command::Screenshot => self.screenshot().unwrap_or_else(|failure| {
                console::warn(format_args!("no screenshot: {failure:#}"));
            }),
        }
        Ok(())
    }

    fn screenshot(&mut self) -> Result<()> {
        let screen = self.screen.as_mut().context("there is no window")?;
        let picture = screen.photograph(&self.tour.stage.scene, &self.tour.view)?;
        let path = picture::save(None, &picture)?;
        console::note(format_args!("wrote {}: {}", path.display(), picture.size()));
        Ok(())
    }

    fn frame(&mut self, events: &ActiveEventLoop) -> Result<()> {
        let Some(window) = self.window.clone() else { return Ok(()) };
        let PhysicalSize { width, height } = window.inner_size();
        let (now, size) = (Instant::now(), Size::new(width, height));
        let elapsed = now - std::mem::replace(&mut self.last_frame, now);
        let visible = !self.hidden && size.area() > 0 && window.is_minimized() != Some(true);
        if visible {
            self.tour.view.size = size;
            self.tour.advance(&self.held, elapsed.min(LONGEST_STEP))?;
            self.held.end_frame();
            let report = std::mem::take(&mut self.tour.stage.report);
            console::tell_missing(&report.warnings, self.list_missing);
            console::tell_all_but_missing(&report);
            self.told.errors.extend(report.errors);
        }
        if !(visible && self.draw(&window)?) {
            self.titled = (now, 0);
            events.set_control_flow(ControlFlow::WaitUntil(
                now + if visible { TICK / 25 } else { TICK },
            ));
            return Ok(());
        }

        self.titled.1 += 1;
        let (since, frames) = self.titled;
        if since.elapsed() >= TICK {
            let milliseconds = (since.elapsed() / frames).as_secs_f64() * 1e3;
            let status = self.tour.status();
            window.set_title(&format!(
                "benilla | {milliseconds:.1} ms | {size} | {status} | H: help"
            ));
            self.titled = (Instant::now(), 0);
        }
        window.request_redraw();
        Ok(())
    }

    fn draw(&mut self, window: &Arc<Window>) -> Result<bool> {
        let screen = match &mut self.screen {
            Some(screen) => screen,
            none => none.insert(Screen::open(window, &self.device)?),
        };
        match screen.draw(&self.tour.stage.scene, &self.tour.view) {
            Err(lost @ Error::Backend(BackendError::DeviceLost(_))) if self.has_worked => {
                console::warn(format_args!("{lost}; opening it again"));
                (self.screen, self.has_worked) = (None, false);
                Ok(false)
            }
            drawn => Ok(drawn.inspect(|shown| self.has_worked |= shown)?),
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, events: &ActiveEventLoop) {
        if self.window.is_none() {
            let opened = self.open(events);
            self.settle(events, opened);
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
        self.settle(events, handled);
    }

    /// The surface must go while the display is still open.
    fn exiting(&mut self, _: &ActiveEventLoop) {
        (self.screen, self.window) = (None, None);
    }
}
