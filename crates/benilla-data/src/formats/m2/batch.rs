//! An M2's batches: their texture stages, materials and tracks.

use std::ops::Range;

use benilla_math::model::{BlendMode, StageOperation};
use benilla_scene::{Batch, BatchSorting, Coordinates, Material, Motion, Stage, Texture, Wrap};
use glam::Vec3;

use super::animation::point;
use super::{
    Array, COLORS, COORDINATE_LOOKUP, M2, MATERIALS, NO_INDEX, Paint, STAGE_OPERATIONS,
    TEXTURE_LOOKUP, TRANSPARENCIES, TRANSPARENCY_LOOKUP, UV_ANIMATION_LOOKUP, UV_ANIMATIONS,
};
use crate::Result;
use crate::formats::{span::Fields, white};

const PROJECTED: u8 = 0x4;

/// A batch as the file has it. The lookups are read at its place plus the number of the stage.
struct BatchRecord {
    flags: u8,
    priority_plane: i16,
    color: usize,
    material: usize,
    layer: u16,
    stages: usize,
    texture_place: usize,
    coordinate_place: usize,
    transparency_place: usize,
    uv_animation_place: usize,
}

impl BatchRecord {
    fn new(bytes: &[u8; 24]) -> Self {
        Self {
            flags: bytes[0],
            priority_plane: bytes.at(2),
            color: bytes.short(8),
            material: bytes.short(10),
            layer: bytes.at(12),
            stages: bytes.short(14),
            texture_place: bytes.short(16),
            coordinate_place: bytes.short(18),
            transparency_place: bytes.short(20),
            uv_animation_place: bytes.short(22),
        }
    }
}

/// A model's textures. Each is read and loaded when a batch first uses it.
pub(super) struct Textures<Load> {
    load: Load,
    /// By number, each with its flags.
    loaded: Vec<Option<(Texture, u32)>>,
}

impl<Load: Fn(&Paint) -> Texture> Textures<Load> {
    pub fn new(m2: &M2, load: Load) -> Result<Self> {
        Ok(Self { load, loaded: vec![None; m2.texture_count()?] })
    }

    fn get(&mut self, m2: &M2, index: usize) -> Result<Option<(Texture, u32)>> {
        let Some(loaded) = self.loaded.get_mut(index) else { return Ok(None) };
        if loaded.is_none() {
            *loaded = m2.paint(index)?.map(|(paint, flags)| ((self.load)(&paint), flags));
        }
        Ok(loaded.clone())
    }
}

impl M2<'_> {
    pub(super) fn batch(
        &self,
        record: &[u8; 24],
        submesh: &[u8; 32],
        indices: Range<u32>,
        textures: &mut Textures<impl Fn(&Paint) -> Texture>,
    ) -> Result<Batch> {
        let record = BatchRecord::new(record);
        let mut batch = Batch::new(indices, white());
        match self.stage(&record, 0, textures)? {
            Some(stage) => batch.stage = stage,
            // Modulating by white leaves the colour as it is, whatever the blend mode.
            None => batch.stage.operation = Some(StageOperation::ModulateColor),
        }
        batch.second = self.stage(&record, 1, textures)?;
        batch.projected = record.flags & PROJECTED != 0;
        batch.sorting = BatchSorting {
            priority_plane: record.priority_plane,
            skinned: submesh.short(16) > 0,
            center: point(submesh.at(20)),
            center_bone: submesh.at(18),
            layer: record.layer,
            first_bone_lookup: submesh.at(14),
            texture: self.texture_index(&record, 0)? as u16,
        };
        if let Some(entry) = self.entry(MATERIALS, record.material)? {
            batch.material = material(entry);
        }
        if let Some(color) = self.entry::<56>(COLORS, record.color)? {
            batch.color = self.track::<Vec3>(color.at(0), Vec3::ONE)?;
            batch.alpha = self.track::<i16>(color.at(28), 1.0)?;
        }
        if record.stages > 0 {
            let index = self.look_up(TRANSPARENCY_LOOKUP, record.transparency_place)?;
            if let Some(track) = self.entry(TRANSPARENCIES, index)? {
                batch.transparency = self.track::<i16>(*track, 1.0)?;
            }
        }
        Ok(batch)
    }

    /// An entry of a lookup table. A place that is out of range gives [`NO_INDEX`].
    fn look_up(&self, lookup: Array, place: usize) -> Result<usize> {
        Ok(self.entry::<2>(lookup, place)?.map_or(NO_INDEX, |entry| entry.short(0)))
    }

    fn texture_index(&self, record: &BatchRecord, stage: usize) -> Result<usize> {
        if stage >= record.stages {
            return Ok(NO_INDEX);
        }
        self.look_up(TEXTURE_LOOKUP, record.texture_place + stage)
    }

    /// Stage 0 or 1 of a batch, if it has a texture there.
    fn stage(
        &self,
        record: &BatchRecord,
        stage: usize,
        textures: &mut Textures<impl Fn(&Paint) -> Texture>,
    ) -> Result<Option<Stage>> {
        let index = self.texture_index(record, stage)?;
        let Some((texture, flags)) = textures.get(self, index)? else { return Ok(None) };
        let animation = self.look_up(UV_ANIMATION_LOOKUP, record.uv_animation_place + stage)?;
        Ok(Some(Stage {
            texture,
            slot: None,
            wrap: [1, 2].map(|bit| if flags & bit == 0 { Wrap::Clamp } else { Wrap::Repeat }),
            coordinates: self.coordinates(record.coordinate_place, stage)?,
            motion: self.or_skip(self.uv_animation(animation)),
            operation: self.operation(stage)?,
        }))
    }

    /// The lookup only says whether a stage is sphere-mapped. If not, stage s reads uv set s.
    fn coordinates(&self, first_place: usize, stage: usize) -> Result<Coordinates> {
        let place = first_place + stage;
        let [count, offset] = self.extent(COORDINATE_LOOKUP)?;
        // The game does not check the place, so it reads on into whatever follows the lookup.
        let entry = self.file.record::<2>(COORDINATE_LOOKUP.0, offset.saturating_add(2 * place));
        let is_sphere_mapped = match entry {
            Ok(entry) => count == 0 || entry.short(0) > 2,
            Err(cut_short) if place < count => return Err(cut_short),
            Err(_) => true,
        };
        Ok(match stage {
            _ if is_sphere_mapped => Coordinates::Sphere,
            0 => Coordinates::First,
            _ => Coordinates::Second,
        })
    }

    fn uv_animation(&self, index: usize) -> Result<Motion> {
        match self.entry::<84>(UV_ANIMATIONS, index)? {
            Some(record) => self.motion(record, 0),
            None => Ok(Motion::default()),
        }
    }

    /// Version 257 gives each stage one operation for all batches. In 256 the blend mode decides.
    fn operation(&self, stage: usize) -> Result<Option<StageOperation>> {
        if self.version() == 256 {
            return Ok(None);
        }
        let number = self.look_up(STAGE_OPERATIONS, stage)?;
        Ok(Some(StageOperation::from_index(number as u32).unwrap_or(StageOperation::Modulate)))
    }
}

fn material(record: &[u8; 4]) -> Material {
    let has = |flag| record.short(0) & flag != 0;
    Material {
        // Mods carry over the further modes of later clients.
        blend: BlendMode::from_index(record.at::<u16>(2).into()).unwrap_or(BlendMode::Alpha),
        unlit: has(0x01),
        unfogged: has(0x02),
        two_sided: has(0x04),
        no_depth_test: has(0x08),
        no_depth_write: has(0x10),
    }
}
