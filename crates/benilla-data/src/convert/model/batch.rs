//! An M2's batches: their texture stages, materials and tracks.

use std::ops::Range;

use benilla_math::model::{BlendMode, StageOperation};
use benilla_scene::{
    Batch, BatchSorting, Coordinates, Material, Motion, PartId, Stage, Texture, TextureSlot, Wrap,
};
use glam::Vec3;

use super::track::{motion, track};
use crate::{
    Result,
    convert::{numbers::position_or_zero, texture::white},
    formats::m2::{
        M2File, M2Texture, NO_INDEX,
        records::{M2Batch, M2Material, M2Submesh},
    },
};

/// Converts the batches of one model. A texture is read and loaded when a batch first uses it.
pub(super) struct BatchConverter<'a, Load> {
    m2: &'a M2File<'a>,
    load: Load,
    /// The textures that have been used so far, by their index in the model.
    textures: Vec<Option<LoadedTexture>>,
}

#[derive(Clone)]
struct LoadedTexture {
    record: M2Texture,
    texture: Texture,
}

impl<'a, Load: FnMut(&M2Texture) -> Texture> BatchConverter<'a, Load> {
    pub fn new(m2: &'a M2File<'a>, load: Load) -> Result<Self> {
        Ok(Self { m2, load, textures: vec![None; m2.texture_count()?] })
    }

    /// The batch that draws `indices`, which are those of `submesh`.
    pub fn batch(
        &mut self,
        record: &M2Batch,
        submesh: &M2Submesh,
        indices: Range<u32>,
    ) -> Result<Batch> {
        let m2 = self.m2;
        let mut batch = Batch::new(indices, white());
        match self.stage(record, 0)? {
            Some(stage) => batch.stage = stage,
            // Modulating by white leaves the colour as it is, whatever the blend mode.
            None => batch.stage.operation = Some(StageOperation::ModulateColor),
        }
        batch.second = self.stage(record, 1)?;
        batch.part = PartId(submesh.part_id);
        batch.projected = record.flags & M2Batch::PROJECTED != 0;
        batch.sorting = BatchSorting {
            priority_plane: record.priority_plane,
            skinned: submesh.bone_influences > 0,
            center: position_or_zero(submesh.center),
            center_bone: submesh.center_bone,
            layer: record.layer,
            first_bone_lookup: submesh.first_bone_lookup,
            texture: texture_index(m2, record, 0)? as u16,
        };
        if let Some(stored) = m2.materials().get(record.material.into())? {
            batch.material = material(stored);
        }
        if let Some(color) = m2.colors().get(record.color.into())? {
            batch.color = track::<Vec3>(m2, &color.rgb, Vec3::ONE)?;
            batch.alpha = track::<i16>(m2, &color.alpha, 1.0)?;
        }
        if record.stage_count > 0 {
            let index = m2.transparency_lookup().look_up(record.transparency_lookup.into())?;
            if let Some(transparency) = m2.transparencies().get(index)? {
                batch.transparency = track::<i16>(m2, &transparency, 1.0)?;
            }
        }
        Ok(batch)
    }

    /// Stage 0 or 1 of a batch, if it has a texture there.
    fn stage(&mut self, batch: &M2Batch, stage: usize) -> Result<Option<Stage>> {
        let m2 = self.m2;
        let Some(loaded) = self.texture(texture_index(m2, batch, stage)?)? else { return Ok(None) };
        let position = usize::from(batch.first_uv_animation_lookup) + stage;
        let animation = m2.uv_animation_lookup().look_up(position)?;
        Ok(Some(Stage {
            texture: loaded.texture,
            slot: TextureSlot::from_type(loaded.record.kind),
            wrap: loaded.record.repeats.map(wrap),
            coordinates: coordinates(m2, batch, stage)?,
            motion: m2.flaws.note(uv_animation(m2, animation)).unwrap_or_default(),
            operation: operation(m2, stage)?,
        }))
    }

    fn texture(&mut self, index: usize) -> Result<Option<LoadedTexture>> {
        let Some(loaded) = self.textures.get_mut(index) else { return Ok(None) };
        if loaded.is_none()
            && let Some(record) = self.m2.texture(index)?
        {
            *loaded = Some(LoadedTexture { texture: (self.load)(&record), record });
        }
        Ok(loaded.clone())
    }
}

fn texture_index(m2: &M2File, batch: &M2Batch, stage: usize) -> Result<usize> {
    if stage >= usize::from(batch.stage_count) {
        return Ok(NO_INDEX.into());
    }
    m2.texture_lookup().look_up(usize::from(batch.first_texture_lookup) + stage)
}

/// The lookup only says whether a stage is sphere-mapped. If not, stage s reads uv set s.
fn coordinates(m2: &M2File, batch: &M2Batch, stage: usize) -> Result<Coordinates> {
    let lookup = m2.coordinate_lookup();
    let position = usize::from(batch.first_coordinate_lookup) + stage;
    // The game does not check the position, so it reads on into whatever follows the lookup.
    let is_sphere_mapped = match lookup.get_ignoring_count(position) {
        Ok(value) => lookup.count() == 0 || value > 2,
        Err(cut_short) if position < lookup.count() => return Err(cut_short),
        Err(_) => true,
    };
    Ok(match stage {
        _ if is_sphere_mapped => Coordinates::Sphere,
        0 => Coordinates::First,
        _ => Coordinates::Second,
    })
}

fn uv_animation(m2: &M2File, index: usize) -> Result<Motion> {
    match m2.uv_animations().get(index)? {
        Some(record) => motion(m2, &record),
        None => Ok(Motion::default()),
    }
}

/// Version 257 gives each stage one operation for all batches. In 256 the blend mode decides.
fn operation(m2: &M2File, stage: usize) -> Result<Option<StageOperation>> {
    let Some(operations) = m2.stage_operations()? else { return Ok(None) };
    let number = operations.look_up(stage)?;
    Ok(Some(StageOperation::from_index(number as u32).unwrap_or(StageOperation::Modulate)))
}

pub(super) fn material(record: M2Material) -> Material {
    Material {
        blend: blend_mode(record.blend_mode),
        unlit: record.has(M2Material::UNLIT),
        unfogged: record.has(M2Material::UNFOGGED),
        two_sided: record.has(M2Material::TWO_SIDED),
        no_depth_test: record.has(M2Material::NO_DEPTH_TEST),
        no_depth_write: record.has(M2Material::NO_DEPTH_WRITE),
    }
}

/// Mods carry over the further modes of later clients, which are read as ordinary transparency.
pub(super) fn blend_mode(number: u16) -> BlendMode {
    BlendMode::from_index(number.into()).unwrap_or(BlendMode::Alpha)
}

pub(super) fn wrap(repeats: bool) -> Wrap {
    if repeats { Wrap::Repeat } else { Wrap::Clamp }
}
