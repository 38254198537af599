//! The loop of an animated PNG: its options, and what each frame looks at.

use std::{f32::consts::TAU, time::Duration};

use anyhow::Result;
use benilla::{
    Bounds, Error, Instance, InstanceId, Outline, Scene, View,
    glam::{Affine3A, Vec2, Vec3},
};
use benilla_viewer::{Content, LoadedScene};

use super::timing::LoopTiming;
use crate::{args::CameraOptions, console};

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
        let mut timing = LoopTiming::new(frames, loaded.scene.time());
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
