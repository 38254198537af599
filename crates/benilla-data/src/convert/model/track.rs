//! An M2's tracks.

use benilla_scene::limits::is_position;
use benilla_scene::{Motion, Track};
use bytemuck::Pod;
use glam::{Quat, Vec3};

use crate::{
    Result,
    convert::numbers::{is_coordinate, rotation},
    formats::m2::{
        M2File,
        records::{M2Motion, M2Track},
    },
};

/// How a track's key stores its value.
pub(super) trait StoredKey: Pod {
    type Value: Copy + Default;

    /// The value, or `None` if it is not finite or is out of range.
    fn value(self) -> Option<Self::Value>;
}

impl StoredKey for Vec3 {
    type Value = Self;

    fn value(self) -> Option<Self> {
        is_position(self).then_some(self)
    }
}

impl StoredKey for f32 {
    type Value = Self;

    fn value(self) -> Option<Self> {
        is_coordinate(self).then_some(self)
    }
}

/// A quaternion.
impl StoredKey for [f32; 4] {
    type Value = Quat;

    fn value(self) -> Option<Quat> {
        Some(rotation(self))
    }
}

/// An alpha or a transparency.
impl StoredKey for i16 {
    type Value = f32;

    fn value(self) -> Option<f32> {
        Some(f32::from(self) / f32::from(i16::MAX))
    }
}

/// Whether a light is on, or an attachment shows.
impl StoredKey for u8 {
    type Value = f32;

    fn value(self) -> Option<f32> {
        Some(self.into())
    }
}

/// Reads a track whose keys are `K`. A key that holds junk is read as `neutral`.
pub(super) fn track<K: StoredKey>(
    m2: &M2File,
    record: &M2Track,
    neutral: K::Value,
) -> Result<Track<K::Value>> {
    track_with(m2, record, |key: K| key.value().unwrap_or(neutral))
}

/// Reads a track whose keys are `K`, and makes a value of each with `convert`.
pub(super) fn track_with<K: Pod, T: Default>(
    m2: &M2File,
    record: &M2Track,
    convert: impl Fn(K) -> T,
) -> Result<Track<T>> {
    if record.times.count == 0 || record.values.count == 0 {
        return Ok(Track::default());
    }
    let keys = m2.array::<K>("a track's values", record.values)?;
    Ok(Track {
        interpolated: record.interpolation != 0,
        global_length: m2.global_sequences().get(record.global_sequence.into())?,
        ranges: m2.array("a track's ranges", record.ranges)?.iter().collect(),
        times: m2.array("a track's times", record.times)?.iter().collect(),
        values: keys.iter().map(convert).collect(),
    })
}

/// Reads the three tracks that move a bone or a texture.
pub(super) fn motion(m2: &M2File, record: &M2Motion) -> Result<Motion> {
    Ok(Motion {
        translation: track::<Vec3>(m2, &record.translation, Vec3::ZERO)?,
        rotation: track::<[f32; 4]>(m2, &record.rotation, Quat::IDENTITY)?,
        scale: track::<Vec3>(m2, &record.scale, Vec3::ONE)?,
    })
}
