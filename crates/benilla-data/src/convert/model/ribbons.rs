//! An M2's ribbons.

use benilla_scene::{Ribbon, RibbonLayer, Texture, TextureSlot, Track, limits as scene_limits};
use glam::Vec3;

use super::batch::{material, wrap};
use super::track::{track, track_with};
use crate::{
    Result,
    convert::{
        numbers::{coordinate_or_zero, index_below, position_or_zero},
        texture::white,
    },
    formats::m2::{M2File, M2Ribbon, M2Texture},
};

/// Every ribbon. One that cannot be read is noted as a flaw, and left out.
pub(super) fn ribbons(
    m2: &M2File,
    bone_count: usize,
    mut load: impl FnMut(&M2Texture) -> Texture,
) -> Result<Vec<Ribbon>> {
    let records = m2.ribbons().all()?;
    m2.file.limit("ribbons", records.len(), scene_limits::RIBBONS)?;
    let mut ribbons = Vec::new();
    for record in records.iter() {
        ribbons.extend(m2.flaws.note(ribbon(m2, &record, bone_count, &mut load)));
    }
    Ok(ribbons)
}

fn ribbon(
    m2: &M2File,
    record: &M2Ribbon,
    bone_count: usize,
    load: impl FnMut(&M2Texture) -> Texture,
) -> Result<Ribbon> {
    Ok(Ribbon {
        bone: index_below(record.bone, bone_count),
        position: position_or_zero(record.position),
        layers: layers(m2, record, load)?,
        color: track::<Vec3>(m2, &record.color, Vec3::ONE)?,
        alpha: track::<i16>(m2, &record.alpha, 1.0)?,
        above: track::<f32>(m2, &record.above, 0.0)?,
        below: track::<f32>(m2, &record.below, 0.0)?,
        rate: coordinate_or_zero(record.edges_per_second),
        life: coordinate_or_zero(record.life),
        gravity: coordinate_or_zero(record.gravity),
        columns: record.atlas_columns,
        rows: record.atlas_rows,
        cell: Track { interpolated: false, ..track_with::<u16, _>(m2, &record.cell, f32::from)? },
        visible: Track { interpolated: false, ..track::<u8>(m2, &record.visible, 1.0)? },
    })
}

/// A layer for each material, with the texture at the same place in the other list.
fn layers(
    m2: &M2File,
    record: &M2Ribbon,
    mut load: impl FnMut(&M2Texture) -> Texture,
) -> Result<Vec<RibbonLayer>> {
    let materials = m2.array::<u16>("a ribbon's materials", record.materials)?;
    m2.file.limit("materials of a ribbon", materials.len(), scene_limits::RIBBON_LAYERS)?;
    let textures = m2.array::<u16>("a ribbon's textures", record.textures)?;
    let mut textures = textures.iter();
    let mut layers = Vec::new();
    for index in materials.iter() {
        let mut layer = RibbonLayer::new(white());
        if let Some(stored) = m2.materials().get(index.into())? {
            layer.material = material(stored);
        }
        if let Some(index) = textures.next()
            && let Some(listed) = m2.texture(index.into())?
        {
            layer.texture = load(&listed);
            layer.slot = TextureSlot::from_type(listed.kind);
            layer.wrap = listed.repeats.map(wrap);
        }
        layers.push(layer);
    }
    Ok(layers)
}
