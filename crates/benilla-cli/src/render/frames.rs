//! The loop of an animated PNG: when its frames are, and what each looks at.

use std::{f32::consts::TAU, time::Duration};

use anyhow::Result;
use benilla::{
    Bounds, Error, Instance, InstanceId, Outline, Scene, View,
    glam::{Affine3A, Vec2, Vec3},
};
use benilla_viewer::{Content, LoadedScene};

use super::period;
use crate::{args::CameraOptions, console};

/// The length of a loop where no model gives one.
const DEFAULT_LENGTH: Duration = Duration::from_secs(4);
/// A short animation is repeated until a turn takes this long, if there are frames enough.
const TURN_LENGTH: Duration = Duration::from_secs(6);
/// The frames a second that are enough for that.
const SMOOTH_RATE: f64 = 20.0;
/// Browsers show a frame that is no longer than this for a tenth of a second.
const BROWSER_LEAST_DELAY: Duration = Duration::from_millis(10);
/// The most poses that a model is measured in.
const POSES_MEASURED: u32 = 128;
/// The space that a turning subject sweeps is measured in this many layers.
const SWEPT_LAYERS: usize = 32;
/// The points on the circle around each layer.
const SWEPT_CORNERS: usize = 48;

#[derive(clap::Args, Default)]
#[command(next_help_heading = "Animated pictures")]
pub struct LoopOptions {
    /// Write an animated PNG of one seamless loop, with this many frames
    #[arg(long, value_name = "N", value_parser = clap::value_parser!(u32).range(1..=10_000))]
    frames: Option<u32>,
    /// Turn the subject once around in that loop
    #[arg(long, requires = "frames", conflicts_with = "camera")]
    turntable: bool,
}

/// When the frames of a loop are.
///
/// Particles, water and clouds do not come back to where they began. So the first frames are each
/// drawn twice, one loop apart, and fade from the later picture to the earlier. What does repeat is
/// the same in both.
#[derive(Clone, Copy)]
pub struct LoopTiming {
    pub frames: u32,
    /// The scene's time in the first frame.
    start: Duration,
    length: Duration,
    /// The length of a sequence that plays only once. The time starts again after it.
    restart_after: Option<Duration>,
}

pub struct FrameLoop {
    pub timing: LoopTiming,
    turntable: Option<Turntable>,
    /// The model whose own camera is looked through, and that camera's index.
    model_camera: Option<(InstanceId, usize)>,
}

struct Turntable {
    /// A point on the upright axis.
    center: Vec3,
    /// A lone model, with its transform before it turns. Around anything else the eye turns.
    model: Option<(InstanceId, Affine3A)>,
}

impl LoopOptions {
    pub fn is_animated(&self) -> bool {
        self.frames.is_some()
    }

    /// In a loop, keeps a model to its first Stand. Left to itself it plays one after another.
    pub fn hold_variation(&self, instance: &mut Instance) {
        let model = &instance.model;
        let varies = |&stand: &usize| model.desc().sequences[stand].variation.next.is_some();
        if self.is_animated() && instance.playback.sequence.is_none() {
            instance.playback.sequence = model.sequence(0).filter(varies);
        }
    }

    /// Plans the loop that the options ask for, and fits an automatic camera to all of it.
    pub fn plan(
        &self,
        loaded: &LoadedScene,
        camera: &CameraOptions,
        view: &mut View,
    ) -> Result<Option<FrameLoop>> {
        let Some(frames) = self.frames else { return Ok(None) };
        if self.turntable && !matches!(loaded.content, Content::File(_)) {
            return Err(console::usage("--turntable is for a file, a unit or a game object"));
        }
        let start = loaded.scene.time();
        let mut timing = LoopTiming { frames, start, length: DEFAULT_LENGTH, restart_after: None };
        let model = loaded.lone_model();
        if let Some(id) = model {
            timing.follow_model(loaded.scene.instance(id)?, self.turntable);
        }
        if timing.length / frames <= BROWSER_LEAST_DELAY {
            let most = (timing.length.as_millis() - 1) / BROWSER_LEAST_DELAY.as_millis();
            console::note(format!(
                "the loop lasts {:?}, so browsers play more than {most} frames of it too slowly",
                timing.length
            ));
        }

        let mut points = match model {
            Some(id) => points_of_poses(&loaded.scene, id, timing, view.camera.forward)?,
            None if self.turntable => loaded.framing()?.map_or(Vec::new(), |it| it.points),
            None => Vec::new(),
        };
        let mut turntable = None;
        if self.turntable {
            let bounds = Bounds::of(points.iter().copied());
            let center = if bounds.is_empty() { Vec3::ZERO } else { bounds.center() };
            let placed = |id| Ok::<_, Error>((id, loaded.scene.instance(id)?.transform));
            turntable = Some(Turntable { center, model: model.map(placed).transpose()? });
            points = swept(&points, bounds);
        }
        if !points.is_empty() && (self.turntable || !shows_all(view, &points)) {
            camera.fit_to(view, &points);
        }
        let model_camera = model.zip(camera.model_camera());
        Ok(Some(FrameLoop { timing, turntable, model_camera }))
    }
}

impl LoopTiming {
    /// Takes the length of the loop from what a lone model plays.
    fn follow_model(&mut self, instance: &Instance, turns: bool) {
        let model = &instance.model;
        let chosen = instance.playback.sequence;
        let index = chosen.or(model.sequence(0)).unwrap_or(0);
        let sequence = model.desc().sequences.get(index).copied().unwrap_or_default();
        let sequence_ms = sequence.length_ms();
        let mut period = period::of_model(model, sequence_ms);
        if chosen.is_some() && !sequence.span.looping && sequence_ms > 0 {
            self.restart_after = Some(Duration::from_millis(sequence_ms));
            period = self.restart_after;
        }
        let Some(period) = period else { return };
        let mut repeats = 1.0;
        if turns {
            let smooth = (f64::from(self.frames) / SMOOTH_RATE / period.as_secs_f64()).floor();
            repeats = smooth.min(TURN_LENGTH.div_duration_f64(period).ceil()).max(1.0);
        }
        self.length = period * repeats as u32;
    }

    /// The scene's time in a frame, and then one loop later if the frame is mixed with that.
    pub fn times(&self, index: u32) -> impl Iterator<Item = Duration> + use<> {
        let mut time = self.start + self.length * index / self.frames;
        if let Some(length) = self.restart_after {
            time = Duration::from_nanos_u128(time.as_nanos() % length.as_nanos());
        }
        let later = self.weight_of_next_loop(index).map(|_| time + self.length);
        [time].into_iter().chain(later)
    }

    /// How much of a frame comes from one loop later, if any does.
    pub fn weight_of_next_loop(&self, index: u32) -> Option<f32> {
        let fading = if self.restart_after.is_some() { 0 } else { self.frames / 3 };
        (index < fading).then(|| (fading - index) as f32 / (fading + 1) as f32)
    }

    /// The seconds for which a frame shows, as a numerator and a denominator.
    pub fn frame_delay(&self) -> (u16, u16) {
        let seconds = self.length.as_secs_f64() / f64::from(self.frames);
        // The cast stops at the largest denominator. A multiple of the frames is often exact.
        let most = (f64::from(u16::MAX) / seconds) as u16;
        let exact = u16::try_from(1000 * self.frames).ok().filter(|&exact| exact <= most);
        let denominator = exact.unwrap_or(most).max(1);
        (((seconds * f64::from(denominator)).round() as u16).max(1), denominator)
    }
}

impl FrameLoop {
    /// Sets the scene to frame `index` at one of its times, and returns that frame's view.
    pub fn pose(
        &self,
        scene: &mut Scene,
        view: &View,
        index: u32,
        time: Duration,
    ) -> Result<View, Error> {
        scene.set_time(time);
        let mut view = view.clone();
        if let Some((id, camera)) = self.model_camera {
            // The options may have changed the lens, so that stays.
            let moved = scene.model_camera(id, camera, view.size)?;
            view.camera.eye = moved.eye;
            view.camera.forward = moved.forward;
            view.camera.up = moved.up;
        }
        let Some(Turntable { center, model }) = self.turntable else { return Ok(view) };
        let angle = TAU * index as f32 / self.timing.frames as f32;
        match model {
            Some((id, placed)) => {
                let turn = Affine3A::from_translation(center)
                    * Affine3A::from_rotation_z(angle)
                    * Affine3A::from_translation(-center);
                scene.edit_instance(id, |instance| instance.transform = turn * placed)?;
            }
            None => {
                let center = center.as_dvec3();
                view.camera.eye = center + (view.camera.eye - center).rotate_z(f64::from(-angle));
                view.camera.forward = view.camera.forward.rotate_z(-angle);
            }
        }
        Ok(view)
    }
}

/// The points of a model in the frames of a loop, or in evenly spread ones if there are many.
fn points_of_poses(
    scene: &Scene,
    id: InstanceId,
    timing: LoopTiming,
    forward: Vec3,
) -> Result<Vec<Vec3>, Error> {
    let step = timing.frames.div_ceil(POSES_MEASURED) as usize;
    let mut points = Vec::new();
    for time in (0..timing.frames).step_by(step).flat_map(|index| timing.times(index)) {
        points.extend(Outline::of_instance(scene, id, time, forward)?.points());
    }
    Ok(points)
}

/// Points around the space that `points` sweep as they turn about the middle of their `bounds`.
fn swept(points: &[Vec3], bounds: Bounds) -> Vec<Vec3> {
    let axis = bounds.center().truncate();
    let layer_height = (bounds.max.z - bounds.min.z) / SWEPT_LAYERS as f32;
    let mut radii = [None; SWEPT_LAYERS];
    for point in points {
        let layer = (((point.z - bounds.min.z) / layer_height) as usize).min(SWEPT_LAYERS - 1);
        let radius = point.truncate().distance(axis);
        radii[layer] = Some(radius.max(radii[layer].unwrap_or(0.0)));
    }

    let mut swept = Vec::new();
    for (layer, radius) in radii.into_iter().enumerate() {
        let Some(radius) = radius else { continue };
        let bottom = bounds.min.z + layer as f32 * layer_height;
        for corner in 0..SWEPT_CORNERS {
            let place =
                axis + Vec2::from_angle(TAU * corner as f32 / SWEPT_CORNERS as f32) * radius;
            swept.extend([place.extend(bottom), place.extend(bottom + layer_height)]);
        }
    }
    swept
}

/// Whether every point is in the picture, and clear of its edge.
fn shows_all(view: &View, points: &[Vec3]) -> bool {
    const EDGE: f32 = 0.97;
    let to_clip = view.camera.view_projection(view.size);
    let eye = view.camera.eye.as_vec3();
    points.iter().all(|&point| {
        let clip = to_clip * (point - eye).extend(1.0);
        clip.x.abs().max(clip.y.abs()) <= EDGE * clip.w && clip.z <= clip.w
    })
}
