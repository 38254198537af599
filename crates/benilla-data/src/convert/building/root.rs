//! The lights, doodads and fogs of a WMO's root.

use benilla_math::color::Rgb8;
use benilla_scene::GroupFog;
use benilla_scene::limits::is_position;
use glam::{Affine3A, Vec3};

use crate::{
    Name, Result,
    convert::numbers::{checked_position, finite_or_zero, rotation},
    formats::wmo::{WmoRoot, records::WmoLight},
};

/// A light of a building, in model space.
#[derive(Clone, Copy, Debug)]
pub(crate) struct BuildingLight {
    pub is_point: bool,
    pub position: Vec3,
    /// The colour times the intensity.
    pub color: Vec3,
    /// The distance at which its light on doodads starts to fade, and the one at which it is gone.
    pub attenuation: [f32; 2],
}

impl BuildingLight {
    /// A light whose position or colour is junk gives no light, and keeps its index.
    pub fn new(record: WmoLight) -> Self {
        let position = record.position;
        let color = record.color.rgb().to_vec3() * record.intensity;
        let attenuation = [record.attenuation_start, record.attenuation_end].map(finite_or_zero);
        if is_position(position) && is_position(color) {
            Self { is_point: record.kind == 0, position, color, attenuation }
        } else {
            Self { is_point: false, position: Vec3::ZERO, color: Vec3::ZERO, attenuation }
        }
    }
}

/// A model that stands in a building, in the building's model space.
#[derive(Clone, Debug)]
pub(crate) struct BuildingDoodad {
    pub name: Name,
    pub transform: Affine3A,
    pub color: Rgb8,
}

impl BuildingDoodad {
    pub fn read(root: &WmoRoot, index: usize) -> Result<Self> {
        let records = root.doodads();
        let record = records.require(index)?;
        let place = records.place_of(index);
        let position = checked_position(record.position, place)?;
        let scale = if record.scale.is_finite() { record.scale } else { 1.0 };
        let scale = checked_position(Vec3::splat(scale), place)?;
        let rotation = rotation(record.rotation);
        Ok(Self {
            name: root.doodad_name(&record)?,
            transform: Affine3A::from_scale_rotation_translation(scale, rotation, position),
            color: record.color.rgb(),
        })
    }
}

/// The fogs of a room. Fog 0 fills it, and those that it lists apply within their spheres.
pub(super) fn room_fogs(root: &WmoRoot, listed: [u8; 4]) -> Result<Vec<GroupFog>> {
    let mut indices = vec![0];
    indices.extend(listed.into_iter().map(usize::from).filter(|&index| index != 0));
    // Fog 0 is optional, so only a listed fog can be lost with the end of the file.
    let needed = indices[1..].iter().max().map_or(0, |last| last + 1);
    let records = root.fogs(needed)?;
    let mut fogs = Vec::new();
    for index in indices {
        let Some(record) = records.get(index) else { continue };
        let radius = finite_or_zero(record.outer_radius);
        let end = finite_or_zero(record.end);
        let start_fraction = finite_or_zero(record.start_fraction);
        // A building with no fog of its own has one entry, of no size.
        let is_unused = records.len() == 1 && radius == 0.0;
        if !is_unused && end > 0.0 && (end * start_fraction).is_finite() {
            fogs.push(GroupFog {
                center: record.center.map(finite_or_zero),
                radius: if index == 0 { f32::INFINITY } else { radius },
                color: record.color.rgb(),
                end,
                start_fraction,
            });
        }
    }
    Ok(fogs)
}
