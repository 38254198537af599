//! Turns the records of [`formats`](crate::formats) into scene data.

pub(crate) mod building;
pub(crate) mod map;
pub(crate) mod model;
mod numbers;
pub(crate) mod placement;
pub(crate) mod texture;
pub(crate) mod tile;
