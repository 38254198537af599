//! Turns the records of [`formats`](crate::formats) into scene data.

pub(crate) mod texture;
