//! Turns the records of [`formats`](crate::formats) into scene data.

pub(crate) mod model;
pub(crate) mod numbers;
pub(crate) mod texture;
