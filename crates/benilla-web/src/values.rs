//! The values of ts/types.ts, and how they map to the library's.

use benilla::{
    data::{Report, Warning},
    glam::{DVec3, Vec2},
    math::{unit, weather::Kind},
};
use benilla_viewer::Action;
use serde::{Deserialize, Serialize, de::DeserializeOwned};
use wasm_bindgen::JsValue;

use crate::failure::{Code, Failure, Result};

pub fn to_js(value: &impl Serialize) -> JsValue {
    serde_wasm_bindgen::to_value(value).expect("these types hold no map or large integer")
}

/// Reads an argument, which an error calls `what`.
pub fn from_js<T: DeserializeOwned>(what: &str, value: JsValue) -> Result<T> {
    serde_wasm_bindgen::from_value(value).map_err(|error| {
        let why = error.to_string();
        Failure::new(
            Code::Invalid,
            format!("invalid {what}: {}", why.trim_start_matches("Error: ")),
        )
    })
}

#[derive(Clone, Copy, Serialize, Deserialize)]
pub struct Camera {
    pub eye: [f64; 3],
    yaw: f32,
    pitch: f32,
}

impl Camera {
    pub fn of(camera: &benilla::Camera) -> Self {
        let [_, _, forward] = camera.axes();
        Self {
            eye: camera.eye.into(),
            yaw: forward.truncate().to_angle().to_degrees(),
            pitch: forward.z.clamp(-1.0, 1.0).asin().to_degrees(),
        }
    }

    /// This place and direction, with the lens and the far clip of `other`.
    pub fn with_lens_of(self, other: benilla::Camera) -> Result<benilla::Camera> {
        if !(-90.0..=90.0).contains(&self.pitch) {
            return Err(Failure::new(Code::Invalid, "invalid camera: pitch is not from -90 to 90"));
        }
        // Straight up or down, a direction would have no yaw.
        let tilt = Vec2::from_angle(self.pitch.clamp(-89.9, 89.9).to_radians());
        let forward = (Vec2::from_angle(self.yaw.to_radians()) * tilt.x).extend(tilt.y);
        Ok(benilla::Camera { eye: DVec3::from(self.eye), forward, ..other })
    }
}

#[derive(Serialize, Deserialize)]
pub struct Figure {
    pub feet: [f64; 3],
    /// In degrees.
    pub facing: f32,
}

#[derive(Serialize, Deserialize)]
#[serde(remote = "benilla_viewer::Mode", rename_all = "camelCase")]
enum ModeName {
    Fly,
    Walk,
    Orbit,
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Mode(#[serde(with = "ModeName")] pub benilla_viewer::Mode);

#[derive(Serialize, Deserialize)]
#[serde(remote = "Kind", rename_all = "camelCase")]
enum WeatherName {
    Fine,
    Rain,
    Snow,
    Sand,
}

#[derive(Serialize, Deserialize)]
#[serde(transparent)]
pub struct Weather(#[serde(with = "WeatherName")] pub Kind);

#[derive(Deserialize)]
#[serde(remote = "unit::Sex", rename_all = "camelCase")]
enum SexName {
    Male,
    Female,
}

#[derive(Deserialize)]
#[serde(transparent)]
pub struct Sex(#[serde(with = "SexName")] pub unit::Sex);

#[derive(Deserialize)]
#[serde(remote = "Action", rename_all = "camelCase")]
enum ControlName {
    Forward,
    Back,
    Left,
    Right,
    TurnLeft,
    TurnRight,
    TiltUp,
    TiltDown,
    Rise,
    Sink,
    OtherSpeed,
    Earlier,
    Later,
}

#[derive(Deserialize)]
#[serde(transparent)]
pub struct Control(#[serde(with = "ControlName")] pub Action);

#[derive(Serialize)]
#[serde(remote = "benilla_viewer::Choices")]
struct ChoiceFields {
    names: Vec<String>,
    current: Option<usize>,
}

/// A `ViewState` without its content, which the worker knows.
#[derive(Serialize)]
#[serde(rename_all = "camelCase")]
pub struct ViewState {
    pub camera: Camera,
    pub mode: Mode,
    pub can_orbit: bool,
    pub figure: Option<Figure>,
    pub minute: f64,
    pub weather: Weather,
    pub ghost: bool,
    pub paused: bool,
    #[serde(with = "ChoiceFields")]
    pub animations: benilla_viewer::Choices,
    #[serde(with = "ChoiceFields")]
    pub skins: benilla_viewer::Choices,
}

#[derive(Serialize)]
pub struct KeyHelp {
    pub label: &'static str,
    pub meaning: &'static str,
}

#[derive(Serialize)]
pub struct Problem {
    kind: &'static str,
    message: String,
    file: Option<String>,
}

impl Problem {
    pub fn all_of(report: &Report) -> Vec<Self> {
        let mut problems: Vec<_> = report.warnings.iter().map(Self::of_warning).collect();
        for error in &report.errors {
            problems.push(Self { kind: "error", message: error.to_string(), file: None });
        }
        problems
    }

    fn of_warning(warning: &Warning) -> Self {
        // A missing skin goes by the name of its model, which is there.
        let is_skin = matches!(warning, Warning::MissingSkin(_));
        let file = warning.missing_file().filter(|_| !is_skin).map(|(_, name)| name.to_string());
        let kind = if file.is_some() { "missing" } else { "warning" };
        Self { kind, message: warning.to_string(), file }
    }
}
