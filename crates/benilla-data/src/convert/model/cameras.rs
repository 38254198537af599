//! An M2's cameras.

use benilla_math::animation::{SplineKey, SplineKind};
use benilla_scene::{CameraRole, ModelCamera, Track};
use bytemuck::Pod;
use glam::Vec3;

use super::track::{StoredKey, track_with};
use crate::{
    Result,
    formats::m2::{
        M2File,
        records::{M2Camera, M2Track},
    },
    limits,
};

/// Every camera, or none: they are asked for by number, so one cannot be left out.
pub(super) fn cameras(m2: &M2File) -> Result<Vec<ModelCamera>> {
    let records = m2.cameras().all()?;
    m2.file.limit("cameras", records.len(), limits::MODEL_CAMERAS)?;
    let mut cameras = Vec::with_capacity(records.len());
    for (index, record) in records.iter().enumerate() {
        let camera = camera(m2, &record, role(m2, index)?)?;
        camera.check().map_err(|error| records.span.damaged(error))?;
        cameras.push(camera);
    }
    Ok(cameras)
}

/// The game finds a camera through the lookup, and not by the type in its record.
fn role(m2: &M2File, index: usize) -> Result<CameraRole> {
    for (kind, role) in [CameraRole::Portrait, CameraRole::CharacterPane].into_iter().enumerate() {
        if m2.camera_lookup().look_up(kind)? == index {
            return Ok(role);
        }
    }
    Ok(CameraRole::Scene)
}

fn camera(m2: &M2File, record: &M2Camera, role: CameraRole) -> Result<ModelCamera> {
    Ok(ModelCamera {
        role,
        diagonal_fov: record.diagonal_fov,
        near: record.near,
        far: record.far,
        eye: record.eye,
        eye_offset: spline::<Vec3>(m2, &record.eye_offset)?,
        target: record.target,
        target_offset: spline::<Vec3>(m2, &record.target_offset)?,
        roll: spline::<f32>(m2, &record.roll)?,
    })
}

/// Each key of a camera has its two tangents, whatever the interpolation. Junk is read as 0.
fn spline<K: StoredKey>(m2: &M2File, record: &M2Track) -> Result<Track<SplineKey<K::Value>>>
where
    [K; 3]: Pod,
{
    let kind = match record.interpolation {
        2 => SplineKind::Bezier,
        3 => SplineKind::Hermite,
        _ => SplineKind::Linear,
    };
    track_with(m2, record, |stored: [K; 3]| {
        let [value, in_tangent, out_tangent] = stored.map(|it| it.value().unwrap_or_default());
        SplineKey { value, in_tangent, out_tangent, kind }
    })
}
