//! The lights, doodads and fogs of a WMO's root.

use benilla_math::color::Rgb8;
use benilla_scene::limits::is_position;
use benilla_scene::{BlendedFog, GroupFog};
use glam::{Affine3A, Vec3};

use crate::{
    Name, Result,
    convert::numbers::{checked_position, finite_or_zero, is_coordinate, rotation},
    formats::wmo::{
        WmoRoot,
        records::{WmoFog, WmoLight},
    },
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

/// The fogs of a group.
#[derive(Default)]
pub(super) struct GroupFogs {
    /// Fog 0, which fills the group.
    pub base: Option<GroupFog>,
    /// Those that the group lists, which are mixed in within their spheres.
    pub blended: Vec<BlendedFog>,
}

impl GroupFogs {
    /// The fogs of a group whose header lists these records of the root.
    pub fn read(root: &WmoRoot, listed: [u8; 4]) -> Result<Self> {
        // Fog 0 is optional, so only another can be lost with the end of the file.
        let last = listed.into_iter().max().unwrap_or(0);
        let records = root.fogs(if last == 0 { 0 } else { usize::from(last) + 1 })?;
        // A building with no fog of its own has one record.
        if records.len() < 2 {
            return Ok(Self::default());
        }
        let first = records.get(0).and_then(group_fog);
        let listed = listed.into_iter().filter_map(|index| records.get(index.into()));
        Ok(Self {
            base: first.map(|fog| GroupFog { radius: f32::INFINITY, ..fog }),
            blended: listed.filter_map(blended_fog).collect(),
        })
    }
}

fn blended_fog(record: WmoFog) -> Option<BlendedFog> {
    let fog = group_fog(record).filter(|_| record.flags & WmoFog::IGNORES_SPHERE == 0)?;
    Some(BlendedFog { fog, inner_radius: finite_or_zero(record.inner_radius) })
}

/// A record whose depths are junk gives no fog.
fn group_fog(record: WmoFog) -> Option<GroupFog> {
    let end = finite_or_zero(record.end);
    let start_fraction = finite_or_zero(record.start_fraction);
    let is_sound = end > 0.0 && is_coordinate(start_fraction) && (end * start_fraction).is_finite();
    is_sound.then(|| GroupFog {
        center: record.center.map(finite_or_zero),
        radius: finite_or_zero(record.outer_radius),
        color: record.color.rgb(),
        end,
        start_fraction,
    })
}
