//! An M2's sequences, and everything in it that has tracks.

use benilla_math::animation::{BoneFlags, Span, Variation};
use benilla_scene::limits::is_position;
use benilla_scene::{Bone, Bounds, ModelLight, Motion, Sequence, Track};
use bytemuck::Pod;
use glam::{Quat, Vec3, Vec4};

use super::{BONES, GLOBAL_SEQUENCES, LIGHTS, M2, SEQUENCES};
use crate::{Result, formats::span::Fields, limits};

const PLAYS_ONCE: u32 = 0x1;

/// How a track stores a value.
pub(super) trait Stored: Pod {
    type Value: Copy + Default;

    /// `None` for a value that is not finite, or is out of range.
    fn value(self) -> Option<Self::Value>;
}

impl Stored for Vec3 {
    type Value = Self;

    fn value(self) -> Option<Self> {
        is_position(self).then_some(self)
    }
}

impl Stored for f32 {
    type Value = Self;

    fn value(self) -> Option<Self> {
        is_position(Vec3::splat(self)).then_some(self)
    }
}

impl Stored for [f32; 4] {
    type Value = Quat;

    fn value(self) -> Option<Quat> {
        Some(rotation(self))
    }
}

/// An alpha or a transparency.
impl Stored for i16 {
    type Value = f32;

    fn value(self) -> Option<f32> {
        Some(f32::from(self) / f32::from(i16::MAX))
    }
}

/// Whether a light is on.
impl Stored for u8 {
    type Value = f32;

    fn value(self) -> Option<f32> {
        Some(self.into())
    }
}

/// A stored quaternion, or no rotation for junk.
pub(crate) fn rotation(stored: [f32; 4]) -> Quat {
    Quat::from_vec4(Vec4::from(stored).normalize_or(Vec4::W))
}

/// A stored point. Each coordinate that is not finite, or is out of range, is read as 0.
pub(super) fn point(stored: Vec3) -> Vec3 {
    stored.map(|coordinate| coordinate.value().unwrap_or(0.0))
}

pub(super) fn is_point(light: &[u8; 212]) -> bool {
    light.short(0) == 1
}

impl M2<'_> {
    /// Reads a track. A key that holds junk is read as `neutral`.
    pub(super) fn track<S: Stored>(
        &self,
        record: [u8; 28],
        neutral: S::Value,
    ) -> Result<Track<S::Value>> {
        let has_keys = record.long(12) > 0 && record.long(20) > 0;
        if !has_keys {
            return Ok(Track::default());
        }
        let values = self.array("a track's values", record.at(20), size_of::<S>())?;
        let global = self.entry::<4>(GLOBAL_SEQUENCES, record.short(2))?;
        Ok(Track {
            interpolated: record.short(0) != 0,
            global_length: global.map(|length| length.at(0)),
            ranges: self.array("a track's ranges", record.at(4), 8)?.values().collect(),
            times: self.array("a track's times", record.at(12), 4)?.values().collect(),
            values: values.values().map(|key: S| key.value().unwrap_or(neutral)).collect(),
        })
    }

    /// The three tracks that follow `offset`.
    pub(super) fn motion(&self, record: &impl Fields, offset: usize) -> Result<Motion> {
        Ok(Motion {
            translation: self.track::<Vec3>(record.at(offset), Vec3::ZERO)?,
            rotation: self.track::<[f32; 4]>(record.at(offset + 28), Quat::IDENTITY)?,
            scale: self.track::<Vec3>(record.at(offset + 56), Vec3::ONE)?,
        })
    }

    pub(super) fn sequences(&self) -> Result<Vec<Sequence>> {
        let read = |record: &[u8; 68]| {
            let [min, max] = record.at::<[Vec3; 2]>(36);
            let looping = record.at::<u32>(16) & PLAYS_ONCE == 0;
            let sane = is_position(min) && is_position(max);
            Sequence {
                id: record.at(0),
                span: Span { start: record.at(4), end: record.at(8), looping },
                bounds: if sane { Bounds { min, max } } else { Bounds::EMPTY },
                variation: Variation {
                    chance: record.at(20),
                    next: usize::try_from(record.at::<i16>(64)).ok(),
                    min_repeats: record.at(24),
                    max_repeats: record.at(28),
                },
            }
        };
        Ok(self.records(SEQUENCES)?.iter().map(read).collect())
    }

    pub(super) fn bones(&self) -> Result<Vec<Bone>> {
        let table = self.table(BONES, 108)?;
        let records = table.records::<108>();
        table.limit("bones", records.len(), benilla_scene::limits::BONES)?;
        let read = |(index, record): (usize, &[u8; 108])| {
            let mut parent = usize::try_from(record.at::<i16>(8)).ok();
            if let Some(later) = parent.take_if(|parent| *parent >= index) {
                self.skip(table.damaged(format_args!("bone {index} is a child of bone {later}")));
            }
            Ok(Bone {
                parent,
                flags: BoneFlags(record.at(4)),
                pivot: point(record.at(96)),
                motion: self.motion(record, 12)?,
            })
        };
        records.iter().enumerate().map(read).collect()
    }

    pub(super) fn lights(&self, bones: usize) -> Result<Vec<ModelLight>> {
        let table = self.table(LIGHTS, 212)?;
        table.limit("lights", table.records::<212>().len(), limits::MODEL_LIGHTS)?;
        let read = |record: &[u8; 212]| {
            Ok(ModelLight {
                bone: Some(record.short(2)).filter(|&bone| bone < bones),
                position: table.position(record.at(4))?,
                color: self.track::<Vec3>(record.at(72), Vec3::ONE)?,
                intensity: self.track::<f32>(record.at(100), 1.0)?,
                visible: self.track::<u8>(record.at(184), 1.0)?,
            })
        };
        let points = table.records().iter().filter(|light| is_point(light));
        Ok(points.filter_map(|light| self.or_skip(read(light).map(Some))).collect())
    }
}
