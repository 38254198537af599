//! An M2's sequences, bones and lights.

use benilla_math::animation::{self, BoneFlags, Variation};
use benilla_scene::limits::is_position;
use benilla_scene::{Bone, Bounds, DirectionalLight, ModelLight, Sequence};
use glam::Vec3;

use super::track::{motion, track};
use crate::{
    Result,
    convert::numbers::{checked_position, index_below, position_or_zero},
    formats::{
        m2::{
            M2File,
            records::{M2Bounds, M2Light, M2Sequence},
        },
        span::FileSpan,
    },
    limits,
};

pub(super) fn sequences(m2: &M2File) -> Result<Vec<Sequence>> {
    Ok(m2.sequences().all()?.iter().map(sequence).collect())
}

fn sequence(record: M2Sequence) -> Sequence {
    let M2Bounds { min, max, .. } = record.bounds;
    let has_bounds = is_position(min) && is_position(max);
    let looping = record.flags & M2Sequence::PLAYS_ONCE == 0;
    Sequence {
        id: record.animation_id,
        span: animation::Span { start: record.start, end: record.end, looping },
        bounds: if has_bounds { Bounds { min, max } } else { Bounds::EMPTY },
        variation: Variation {
            chance: record.chance,
            next: usize::try_from(record.next_variation).ok(),
            min_repeats: record.min_repeats,
            max_repeats: record.max_repeats,
        },
        speed: if record.speed.is_finite() { record.speed } else { 0.0 },
        blend_ms: record.blend_in_time,
    }
}

/// A bone whose parent does not come before it is noted as a flaw, and gets none.
pub(super) fn bones(m2: &M2File) -> Result<Vec<Bone>> {
    let records = m2.bones().all()?;
    m2.file.limit("bones", records.len(), benilla_scene::limits::BONES)?;
    let mut bones = Vec::with_capacity(records.len());
    for (index, record) in records.iter().enumerate() {
        let mut parent = usize::try_from(record.parent).ok();
        if let Some(later) = parent.take_if(|parent| *parent >= index) {
            let problem = format_args!("bone {index} is a child of bone {later}");
            m2.flaws.add(records.span.damaged(problem));
        }
        bones.push(Bone {
            parent,
            flags: BoneFlags(record.flags),
            pivot: position_or_zero(record.pivot),
            motion: motion(m2, &record.motion)?,
        });
    }
    Ok(bones)
}

/// A model's lights of both kinds.
#[derive(Default)]
pub(super) struct Lights {
    pub points: Vec<ModelLight>,
    pub directionals: Vec<DirectionalLight>,
}

/// A light that cannot be read is noted as a flaw, and left out.
pub(super) fn lights(m2: &M2File, bone_count: usize) -> Result<Lights> {
    let records = m2.lights().all()?;
    m2.file.limit("lights", records.len(), limits::MODEL_LIGHTS)?;
    let mut lights = Lights::default();
    for record in records.iter() {
        let bone = index_below(record.bone, bone_count);
        if record.is_point() {
            lights.points.extend(m2.flaws.note(point_light(m2, &record, records.span, bone)));
        } else {
            lights.directionals.extend(m2.flaws.note(directional_light(m2, &record, bone)));
        }
    }
    Ok(lights)
}

fn point_light(
    m2: &M2File,
    record: &M2Light,
    table: FileSpan,
    bone: Option<usize>,
) -> Result<ModelLight> {
    Ok(ModelLight {
        bone,
        position: checked_position(record.position, table)?,
        color: track::<Vec3>(m2, &record.diffuse_color, Vec3::ONE)?,
        intensity: track::<f32>(m2, &record.diffuse_intensity, 1.0)?,
        visible: track::<u8>(m2, &record.visible, 1.0)?,
    })
}

fn directional_light(
    m2: &M2File,
    record: &M2Light,
    bone: Option<usize>,
) -> Result<DirectionalLight> {
    Ok(DirectionalLight {
        bone,
        ambient_color: track::<Vec3>(m2, &record.ambient_color, Vec3::ONE)?,
        ambient_intensity: track::<f32>(m2, &record.ambient_intensity, 1.0)?,
        color: track::<Vec3>(m2, &record.diffuse_color, Vec3::ONE)?,
        intensity: track::<f32>(m2, &record.diffuse_intensity, 1.0)?,
        visible: track::<u8>(m2, &record.visible, 1.0)?,
    })
}
