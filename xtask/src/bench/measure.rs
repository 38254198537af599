//! Times frames.

use std::collections::BTreeMap;
use std::time::{Duration, Instant};

use anyhow::Result;
use benilla::low_level::Frame;
use benilla::{Adapter, Backend, BackendError, PassTime, Renderer, Scene, View};
use cpu_time::ProcessTime;
use serde::Serialize;
use serde_json::{Value, json};

const WARM_UP: Repeats = Repeats { least: 1, most: 60, time: Duration::from_millis(300) };
const RUN: Repeats = Repeats { least: 3, most: 600, time: Duration::from_millis(2500) };
const SERIAL: Repeats = Repeats { least: 1, most: 120, time: Duration::from_millis(700) };

/// A number of repeats: as many as fit the time, within bounds.
#[derive(Clone, Copy)]
pub struct Repeats {
    pub least: usize,
    pub most: usize,
    pub time: Duration,
}

impl Repeats {
    /// The milliseconds that each call of `step` took.
    pub fn time_each(self, mut step: impl FnMut(usize) -> Result<()>) -> Result<Vec<f64>> {
        let start = Instant::now();
        let mut times = Vec::with_capacity(self.most);
        while times.len() < self.least || (times.len() < self.most && start.elapsed() < self.time) {
            let begun = Instant::now();
            step(times.len())?;
            times.push(ms(begun.elapsed()));
        }
        Ok(times)
    }
}

pub fn ms(time: Duration) -> f64 {
    time.as_secs_f64() * 1e3
}

/// A field of the process's status on Linux, in MiB: `VmRSS` is what is resident, and `VmHWM` its peak.
pub fn memory_mib(field: &str) -> Option<f64> {
    let status = std::fs::read_to_string("/proc/self/status").ok()?;
    let line = status.lines().find(|line| line.starts_with(field))?;
    let kib: f64 = line.split_whitespace().nth(1)?.parse().ok()?;
    Some(kib / 1024.0)
}

pub fn quantile(values: &[f64], share: f64) -> f64 {
    let mut sorted = values.to_vec();
    sorted.sort_by(f64::total_cmp);
    sorted.get((sorted.len() as f64 * share) as usize).copied().unwrap_or(f64::NAN)
}

pub fn median(values: &[f64]) -> f64 {
    quantile(values, 0.5)
}

/// Something that draws numbered frames.
pub trait FrameSource {
    /// Starts a frame, waiting only so that few are in flight.
    fn draw(&mut self, frame: usize) -> Result<()>;
    fn wait(&mut self) -> Result<()>;
    /// Draws a frame with timestamps, which the others go without, and returns their times.
    fn passes(&mut self, frame: usize) -> Result<Vec<PassTime>>;
    /// How long the last frame spent in the backend's `submit`.
    fn submit_time(&self) -> Option<Duration> {
        None
    }
}

/// What frames cost, in milliseconds.
#[derive(Clone, Debug, Serialize)]
pub struct Cost {
    pub frames: usize,
    /// Wall time from frame to frame, pipelined, with no readback.
    pub median: f64,
    pub mean: f64,
    pub p99: f64,
    /// Processor time of the whole process in those frames, with the driver's threads and waits.
    pub cpu: f64,
    /// Wall time of starting a frame while the device is idle, less `submit`.
    pub plan: f64,
    pub submit: Option<f64>,
    /// By GPU timestamps, one frame at a time.
    pub passes: BTreeMap<&'static str, f64>,
}

impl Cost {
    pub fn of(source: &mut impl FrameSource) -> Result<Self> {
        WARM_UP.time_each(|frame| source.draw(frame))?;
        let cpu = ProcessTime::now();
        let times = RUN.time_each(|frame| source.draw(frame))?;
        let cpu = ms(cpu.elapsed()) / times.len() as f64;
        source.wait()?;

        let mut plans = Vec::new();
        let mut submits = Vec::new();
        let mut passes: BTreeMap<_, Vec<f64>> = BTreeMap::new();
        SERIAL.time_each(|frame| {
            let begun = Instant::now();
            source.draw(frame)?;
            let whole = begun.elapsed();
            let submit = source.submit_time();
            plans.push(ms(whole - submit.unwrap_or_default()));
            submits.extend(submit.map(ms));
            source.wait()
        })?;
        SERIAL.time_each(|frame| {
            for pass in source.passes(frame * RUN.most / SERIAL.most)? {
                passes.entry(pass.label).or_default().push(ms(pass.time));
            }
            Ok(())
        })?;
        Ok(Self {
            frames: times.len(),
            median: median(&times),
            mean: times.iter().sum::<f64>() / times.len() as f64,
            p99: quantile(&times, 0.99),
            cpu,
            plan: median(&plans),
            submit: (!submits.is_empty()).then(|| median(&submits)),
            passes: passes.into_iter().map(|(label, times)| (label, median(&times))).collect(),
        })
    }

    /// The passes after the world's.
    pub fn glow(&self) -> f64 {
        self.passes.iter().filter(|(label, _)| **label != "world").map(|(_, time)| time).sum()
    }
}

/// A backend whose `submit` is timed.
pub struct TimedBackend {
    inner: Box<dyn Backend>,
    last: Duration,
}

/// Two renderers on one adapter. Timestamps cost time themselves, so only one takes them.
pub struct Renderers {
    pub plain: Renderer<TimedBackend>,
    with_timestamps: Renderer<Box<dyn Backend>>,
}

impl Renderers {
    /// `open` is told whether to time passes.
    pub fn new(open: impl Fn(bool) -> Result<Box<dyn Backend>>) -> Result<Self> {
        let plain = Renderer::new(TimedBackend { inner: open(false)?, last: Duration::ZERO });
        Ok(Self { plain, with_timestamps: Renderer::new(open(true)?) })
    }
}

impl Backend for TimedBackend {
    fn adapter(&self) -> &Adapter {
        self.inner.adapter()
    }
    fn submit(&mut self, frame: &Frame) -> Result<(), BackendError> {
        let begun = Instant::now();
        self.inner.submit(frame)?;
        self.last = begun.elapsed();
        Ok(())
    }
    fn read(&mut self) -> Result<Vec<u8>, BackendError> {
        self.inner.read()
    }
    fn wait(&mut self) -> Result<(), BackendError> {
        self.inner.wait()
    }
    fn timings(&mut self) -> Result<Vec<PassTime>, BackendError> {
        self.inner.timings()
    }
    fn messages(&mut self) -> Vec<String> {
        self.inner.messages()
    }
}

/// A renderer on a scene. `step` moves the scene on to a frame, and returns its view.
pub struct SceneFrames<'a, F> {
    pub renderer: &'a mut Renderers,
    pub scene: &'a mut Scene,
    pub step: F,
}

impl<F: FnMut(&mut Scene, usize) -> Result<View>> SceneFrames<'_, F> {
    fn view(&mut self, frame: usize) -> Result<View> {
        self.scene.set_time(Duration::from_secs(frame as u64) / 60);
        (self.step)(self.scene, frame)
    }
}

impl<F: FnMut(&mut Scene, usize) -> Result<View>> FrameSource for SceneFrames<'_, F> {
    fn draw(&mut self, frame: usize) -> Result<()> {
        let view = self.view(frame)?;
        Ok(self.renderer.plain.draw(self.scene, &view)?)
    }
    fn wait(&mut self) -> Result<()> {
        Ok(self.renderer.plain.backend_mut().wait()?)
    }
    fn passes(&mut self, frame: usize) -> Result<Vec<PassTime>> {
        let view = self.view(frame)?;
        self.renderer.with_timestamps.draw(self.scene, &view)?;
        Ok(self.renderer.with_timestamps.backend_mut().timings()?)
    }
    fn submit_time(&self) -> Option<Duration> {
        Some(self.renderer.plain.backend().last)
    }
}

/// The cost of a scene from the views of a path.
pub fn cost(
    renderer: &mut Renderers,
    scene: &mut Scene,
    path: impl Fn(usize) -> View,
) -> Result<Cost> {
    Cost::of(&mut SceneFrames { renderer, scene, step: |_: &mut Scene, frame| Ok(path(frame)) })
}

/// What the last frame drew.
pub fn drawn(renderer: &Renderers) -> Value {
    let stats = renderer.plain.stats();
    json!({
        "draws": stats.draws,
        "triangles": stats.triangles,
        "instances": stats.instances,
        "particles": stats.particles,
        "texture_mib": stats.texture_bytes as f64 / f64::from(1 << 20),
    })
}
