//! What is shown, and how it is looked at.

use std::time::Duration;

use benilla::{
    Scene, Size, Texture, View,
    data::Subject,
    glam::{DVec3, vec2},
    math::{daylight::TimeOfDay, weather},
};
use benilla_viewer::{
    BINDINGS, CameraChoice, Content, Input, KeyCommand, KeyEffect, Life, LoadedScene, Viewer,
};
use js_sys::Function;
use wasm_bindgen::prelude::*;

use crate::{
    data::Loaded,
    failure::{Code, Failure, Result},
    markers::Markers,
    values::{Camera, Control, Figure, KeyHelp, Mode, Problem, ViewState, Weather, from_js, to_js},
};

const MINUTES_A_DAY: f64 = 1440.0;

/// A [`Viewer`] with its input and its markers. The methods that say no more than their names
/// are those of ts/viewer.ts.
#[wasm_bindgen]
pub struct Stage {
    pub(crate) viewer: Viewer,
    input: Input,
    markers: Markers,
    /// The view and the scene's time at the last call of `has_moved`.
    last_seen: Option<(View, Duration)>,
}

#[wasm_bindgen]
impl Stage {
    /// A stage with an empty scene.
    #[wasm_bindgen(constructor)]
    pub fn new() -> Result<Self> {
        let empty = LoadedScene::new(Scene::new(), Content::File(Subject::default()));
        let viewer = Viewer::new(empty, View::default())?;
        Ok(Self { viewer, input: Input::default(), markers: Markers::default(), last_seen: None })
    }

    /// Replaces the scene. The size, the time, the weather, the ghost and the pause stay.
    pub fn show(&mut self, loaded: Loaded, camera: JsValue) -> Result<()> {
        let before = &self.viewer;
        let mut viewer = open_viewer(loaded.0, from_js("camera", camera)?, before.view.size)?;
        viewer.view.time = before.view.time;
        viewer.set_paused(before.is_paused());
        viewer.set_weather(before.weather());
        viewer.set_life(if before.view.ghost { Life::Ghost } else { Life::Alive })?;
        self.viewer = viewer;
        self.markers = Markers::default();
        Ok(())
    }

    pub fn resize(&mut self, width: u32, height: u32) {
        self.viewer.view.size = Size::new(width, height);
    }

    /// Lets some milliseconds pass, with the keys that are down.
    pub fn advance(&mut self, milliseconds: f64) -> Result<()> {
        let elapsed = Duration::try_from_secs_f64(milliseconds / 1e3).unwrap_or_default();
        Ok(self.viewer.advance(&mut self.input, elapsed)?)
    }

    /// Whether the view or the scene's time has changed since the last call.
    #[wasm_bindgen(js_name = hasMoved)]
    pub fn has_moved(&mut self) -> bool {
        let now = Some((self.viewer.view.clone(), self.viewer.loaded.scene.time()));
        let has_moved = now != self.last_seen;
        self.last_seen = now;
        has_moved
    }

    /// Loads tiles while `has_time` returns true, and says whether there is more to load.
    pub fn load(&mut self, only_in_view: bool, has_time: &Function) -> bool {
        let has_time = || has_time.call0(&JsValue::UNDEFINED).is_ok_and(|it| it.is_truthy());
        if only_in_view {
            self.viewer.stream_tiles_in_view(has_time);
        } else {
            self.viewer.stream_tiles(has_time);
        }
        self.viewer.is_streaming()
    }

    #[wasm_bindgen(js_name = missingTiles)]
    pub fn missing_tiles(&self) -> usize {
        self.viewer.missing_tiles()
    }

    /// What loading has met since the last call.
    #[wasm_bindgen(js_name = takeProblems, unchecked_return_type = "types.Problem[]")]
    pub fn take_problems(&mut self) -> JsValue {
        to_js(&Problem::all_of(&std::mem::take(&mut self.viewer.loaded.report)))
    }

    #[wasm_bindgen(unchecked_return_type = "Omit<types.ViewState, 'content'>")]
    pub fn state(&self) -> JsValue {
        let viewer = &self.viewer;
        let is_walking = viewer.mode() == benilla_viewer::Mode::Walk;
        let figure = viewer.feet().zip(viewer.facing()).filter(|_| is_walking);
        to_js(&ViewState {
            camera: Camera::of(&viewer.view.camera),
            mode: Mode(viewer.mode()),
            can_orbit: viewer.can_orbit(),
            figure: figure
                .map(|(feet, facing)| Figure { feet: feet.into(), facing: facing.to_degrees() }),
            // Rounded, so that a whole minute comes back as it was set.
            minute: (viewer.view.time.fraction() * MINUTES_A_DAY * 1e6).round() / 1e6,
            weather: Weather(viewer.weather().kind()),
            ghost: viewer.view.ghost,
            paused: viewer.is_paused(),
            animations: viewer.animations(),
            skins: viewer.skins(),
        })
    }

    #[wasm_bindgen(js_name = setCamera)]
    pub fn set_camera(&mut self, camera: JsValue) -> Result<()> {
        place_camera(&mut self.viewer, from_js("camera", camera)?)
    }

    #[wasm_bindgen(js_name = setMode)]
    pub fn set_mode(&mut self, mode: JsValue) -> Result<()> {
        let Mode(mode) = from_js("mode", mode)?;
        match self.viewer.set_mode(mode)? {
            Some(note) => Err(Failure::new(Code::Invalid, note)),
            None => self.advance(0.0),
        }
    }

    #[wasm_bindgen(js_name = walkFrom)]
    pub fn walk_from(&mut self, figure: JsValue) -> Result<()> {
        let Figure { feet, facing } = from_js("figure", figure)?;
        self.viewer.walk_from(feet.into(), facing.to_radians())?;
        self.advance(0.0)
    }

    #[wasm_bindgen(js_name = setTime)]
    pub fn set_time(&mut self, minute: f64) -> Result<()> {
        if !minute.is_finite() {
            return Err(Failure::new(Code::Invalid, "invalid time: it is not a number of minutes"));
        }
        self.viewer.view.time = TimeOfDay::from_fraction(minute / MINUTES_A_DAY);
        Ok(())
    }

    #[wasm_bindgen(js_name = setWeather)]
    pub fn set_weather(&mut self, weather: JsValue) -> Result<()> {
        let Weather(kind) = from_js("weather", weather)?;
        self.viewer.set_weather(weather::Weather::new(kind, 1.0));
        Ok(())
    }

    #[wasm_bindgen(js_name = setGhost)]
    pub fn set_ghost(&mut self, ghost: bool) -> Result<()> {
        Ok(self.viewer.set_life(if ghost { Life::Ghost } else { Life::Alive })?)
    }

    #[wasm_bindgen(js_name = setPaused)]
    pub fn set_paused(&mut self, is_paused: bool) {
        self.viewer.set_paused(is_paused);
    }

    #[wasm_bindgen(js_name = setAnimation)]
    pub fn set_animation(&mut self, index: JsValue) -> Result<()> {
        Ok(self.viewer.set_animation(from_js("animation", index)?)?)
    }

    #[wasm_bindgen(js_name = setSkin)]
    pub fn set_skin(&mut self, index: JsValue) -> Result<()> {
        Ok(self.viewer.set_skin(from_js("skin", index)?)?)
    }

    pub fn hold(&mut self, control: JsValue, is_down: bool) -> Result<()> {
        let Control(action) = from_js("control", control)?;
        self.input.set_held(action, is_down);
        Ok(())
    }

    /// Presses a key, and returns why it has changed nothing, if there is something to say.
    #[wasm_bindgen(js_name = pressKey)]
    pub fn press_key(&mut self, code: &str) -> Result<Option<String>> {
        let Some(KeyCommand::Viewer(command)) = self.input.press_key(code) else { return Ok(None) };
        Ok(self.viewer.run(command)?.map(|note| note.to_string()))
    }

    #[wasm_bindgen(js_name = releaseKey)]
    pub fn release_key(&mut self, code: &str) {
        self.input.release_key(code);
    }

    #[wasm_bindgen(js_name = releaseAll)]
    pub fn release_all(&mut self) {
        self.input.release_all();
    }

    /// The keys of `benilla view`, less the one that closes its window.
    #[wasm_bindgen(js_name = keyHelp, unchecked_return_type = "types.KeyHelp[]")]
    pub fn key_help() -> JsValue {
        let mut lines = Vec::new();
        for binding in BINDINGS {
            if binding.keys.iter().all(|&(_, it)| it != KeyEffect::Press(KeyCommand::Quit)) {
                lines.push(KeyHelp { label: binding.label, meaning: binding.meaning });
            }
        }
        to_js(&lines)
    }

    pub fn drag(&mut self, right: f32, down: f32, steering: bool) {
        self.viewer.drag(vec2(right, down), steering);
    }

    pub fn scroll(&mut self, notches: f32) {
        self.viewer.scroll(notches);
    }

    pub fn pinch(&mut self, scale: f32) {
        self.viewer.pinch(scale);
    }

    /// What is at a place, in shares of the picture's width and height.
    #[wasm_bindgen(unchecked_return_type = "RawPicked | undefined")]
    pub fn pick(&self, x: f32, y: f32) -> JsValue {
        let Size { width, height } = self.viewer.view.size;
        let picked = self.viewer.pick(vec2(x * width as f32, y * height as f32));
        to_js(&picked.kind.map(|_| &picked))
    }

    /// Adds a marker with the image `rgba`.
    #[wasm_bindgen(js_name = addMarker)]
    pub fn add_marker(
        &mut self,
        id: u32,
        position: JsValue,
        width: u32,
        height: u32,
        rgba: Vec<u8>,
    ) -> Result<()> {
        let position: [f32; 3] = from_js("position", position)?;
        let image = Texture::new(Size::new(width, height), rgba)?;
        self.markers.add(&mut self.viewer.loaded.scene, id, position.into(), image)
    }

    #[wasm_bindgen(js_name = removeMarker)]
    pub fn remove_marker(&mut self, id: u32) -> Result<()> {
        self.markers.remove(&mut self.viewer.loaded.scene, id)
    }

    #[wasm_bindgen(js_name = clearMarkers)]
    pub fn clear_markers(&mut self) -> Result<()> {
        self.markers.clear(&mut self.viewer.loaded.scene)
    }
}

impl Stage {
    /// The scene, with its markers sized for `view`.
    pub(crate) fn scene_for(&mut self, view: &View) -> Result<&Scene> {
        let scene = &mut self.viewer.loaded.scene;
        self.markers.follow(scene, view)?;
        Ok(scene)
    }
}

fn open_viewer(mut loaded: LoadedScene, camera: Option<Camera>, size: Size) -> Result<Viewer> {
    let Some(camera) = camera else { return Ok(Viewer::open(loaded, size)?) };
    let mut viewer = if loaded.subject_bounds().is_some() {
        Viewer::open(loaded, size)?
    } else {
        // With no eye, the map's middle would be loaded to find one.
        let eye = Some(DVec3::from(camera.eye).as_vec3());
        let view = CameraChoice { eye, ..CameraChoice::default() }.view(&mut loaded, size)?;
        Viewer::new(loaded, view)?
    };
    place_camera(&mut viewer, camera)?;
    Ok(viewer)
}

fn place_camera(viewer: &mut Viewer, camera: Camera) -> Result<()> {
    Ok(viewer.set_camera(camera.with_lens_of(viewer.view.camera)?)?)
}
