//! Errors, as they are thrown to JavaScript.

use std::fmt::Display;

use benilla::{BackendError, data};
use serde::Serialize;
use wasm_bindgen::JsValue;

use crate::values::to_js;

pub type Result<T> = std::result::Result<T, Failure>;

/// A `SentError` of ts/protocol.ts.
#[derive(Serialize)]
pub struct Failure {
    code: Code,
    message: String,
}

/// The `ErrorCode`s of ts/errors.ts that arise here.
#[derive(Serialize)]
#[serde(rename_all = "kebab-case")]
pub enum Code {
    NoWebgpu,
    NotGameData,
    NotFound,
    BadData,
    Invalid,
    Device,
}

impl Failure {
    pub fn new(code: Code, message: impl Display) -> Self {
        Self { code, message: message.to_string() }
    }
}

impl From<Failure> for JsValue {
    fn from(failure: Failure) -> Self {
        to_js(&failure)
    }
}

impl From<BackendError> for Failure {
    fn from(error: BackendError) -> Self {
        let code = match error {
            BackendError::NoAdapter(_) => Code::NoWebgpu,
            BackendError::Limit { .. } => Code::Invalid,
            _ => Code::Device,
        };
        Self::new(code, error)
    }
}

impl From<benilla::Error> for Failure {
    fn from(error: benilla::Error) -> Self {
        match error {
            benilla::Error::Backend(error) => error.into(),
            error => Self::new(Code::Invalid, error),
        }
    }
}

impl From<data::Error> for Failure {
    fn from(error: data::Error) -> Self {
        use data::Error::{MissingRow, NotFound, UnknownChoice, UnknownMap};
        let is_absent = matches!(
            error,
            NotFound { .. } | MissingRow { .. } | UnknownChoice { .. } | UnknownMap { .. }
        );
        Self::new(if is_absent { Code::NotFound } else { Code::BadData }, error)
    }
}

impl From<benilla_viewer::Error> for Failure {
    fn from(error: benilla_viewer::Error) -> Self {
        match error {
            benilla_viewer::Error::Scene(error) => error.into(),
            benilla_viewer::Error::Data(error) => error.into(),
            benilla_viewer::Error::EmptyMap(_) => Self::new(Code::BadData, error),
            _ => Self::new(Code::Invalid, error),
        }
    }
}
