//! Says why a picture lacks its subject. That may be meant, as in a picture of the sky.

use anyhow::Result;
use benilla::{Backend, Instance, Outline, Renderer, Scene, Show, Size, View};
use benilla_viewer::{Content, LoadedScene, Moment};

use crate::args::moment_as_options;

/// The longer side of the small picture that is drawn to see whether anything shows.
const PROBE_SIDE: u32 = 64;
/// A middle grey, which additive and multiplying batches both change.
const PROBE_BACKGROUND: [u8; 4] = [120, 128, 136, 255];

const NO_GEOMETRY: &str = "the file has no geometry, so there is nothing to see";
const CHECK_THE_CAMERA: &str = "check --at, --look and --far-clip";

/// The reason why the picture of `view` is blank, if it is.
pub fn explain(
    renderer: &mut Renderer<impl Backend>,
    loaded: &LoadedScene,
    view: &View,
) -> Result<Option<String>> {
    let scene = &loaded.scene;
    let eye = view.camera.eye.as_vec3();
    // In a cave there is a building's floor below the eye.
    if let Some(ground) = scene.ground_height(eye.truncate())
        && ground > eye.z
        && scene.floor_height(eye).is_none_or(|floor| floor > eye.z)
    {
        return Ok(Some(format!(
            "the eye is below the ground, which is at z = {ground:.1} and is invisible from below"
        )));
    }
    if draws_anything(renderer, scene, view)? {
        return Ok(None);
    }
    let without_portals = View { show: Show { portals: false, ..view.show }, ..view.clone() };
    if view.show.portals && draws_anything(renderer, scene, &without_portals)? {
        return Ok(Some("portals hide all that is in view; --no-portals shows it".into()));
    }

    let subject = match &loaded.content {
        Content::File(file) if file.tile.is_some() => None,
        _ => loaded.subject_bounds(),
    };
    let Some(bounds) = subject else {
        // Where tiles could not be loaded, their errors are the reason.
        let is_whole = loaded.report.errors.is_empty();
        return Ok(is_whole.then(|| format!("no terrain is in view; {CHECK_THE_CAMERA}")));
    };
    let lone_model = loaded.lone_model().map(|id| scene.instance(id)).transpose()?;
    let has_effects = lone_model.is_some_and(|instance| instance.model.has_effects());
    if bounds.is_empty() && !has_effects {
        return Ok(Some(NO_GEOMETRY.into()));
    }
    if !view.show.models {
        return Ok(Some("--no-models leaves out the subject, so there is nothing to see".into()));
    }
    let has_mesh = lone_model.is_none_or(|instance| !instance.model.desc().batches.is_empty());
    if !view.show.particles && has_effects && !has_mesh {
        return Ok(Some("the file has only emitters, which --no-particles leaves out".into()));
    }
    let outline = match loaded.lone_model() {
        Some(id) => {
            let instance = scene.instance(id)?;
            let outline = Outline::of_instance(scene, id, scene.time(), view.camera.forward)?;
            if outline.points().is_empty() {
                return Ok(Some(why_hidden(instance)));
            }
            outline
        }
        None => match scene.buildings().next() {
            Some((_, building, transform)) => Outline::of_building(building, transform),
            None => Outline::default(),
        },
    };
    let drawn = outline.bounds();
    let reason = if drawn.is_empty() {
        NO_GEOMETRY.into()
    } else if !view.camera.sees(view.size, drawn) {
        format!("the subject is not in view; {CHECK_THE_CAMERA}")
    } else if outline.area_facing(view.camera.forward) == 0.0 {
        "the subject faces away from the eye, and is invisible from behind; check --at".into()
    } else {
        "nothing of the subject shows: its textures are clear or add no colour, or the camera \
         misses its faces"
            .into()
    };
    Ok(Some(reason))
}

/// Why a model has no triangle to draw at the moment.
fn why_hidden(instance: &Instance) -> String {
    let model = &instance.model;
    let moment = Moment::in_sequence(model, instance.playback.sequence)
        .or_else(|| Moment::in_any_sequence(model));
    match moment {
        Some(moment) => format!(
            "the model is invisible at this moment; it shows with {}",
            moment_as_options(moment, model)
        ),
        None if model.desc().batches.is_empty() && model.has_effects() => {
            "the file has only emitters, and they give nothing to see while it stands still".into()
        }
        None if model.desc().batches.is_empty() => NO_GEOMETRY.into(),
        None => "the model is invisible: each part has an alpha or a size of 0".into(),
    }
}

/// Whether anything but the sky changes a pixel. A small picture settles most cases.
fn draws_anything(
    renderer: &mut Renderer<impl Backend>,
    scene: &Scene,
    view: &View,
) -> Result<bool> {
    let mut probe = view.clone();
    probe.background = Some(PROBE_BACKGROUND);
    probe.ghost = false;
    probe.show.sky = false;
    probe.show.glow = false;

    let Size { width, height } = view.size;
    let shrink = width.max(height).div_ceil(PROBE_SIDE);
    for size in [Size::new(width.div_ceil(shrink), height.div_ceil(shrink)), view.size] {
        probe.size = size;
        let picture = renderer.render(scene, &probe)?;
        if picture.rgba().as_chunks().0.iter().any(|pixel| *pixel != PROBE_BACKGROUND) {
            return Ok(true);
        }
    }
    Ok(false)
}
