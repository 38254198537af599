//! An M2's vertices, and the view and batches that draw them.

use benilla_frame::{Batch, Coordinates, Material, Stage, Texture, Vertex, Wrap};
use benilla_math::model::BlendMode;
use glam::Vec3;

use super::{
    Array, COLORS, COORDINATE_LOOKUP, M2, MATERIALS, Paint, TEXTURE_LOOKUP, TRANSPARENCIES,
    TRANSPARENCY_LOOKUP, UV_ANIMATION_LOOKUP, UV_ANIMATIONS, VERTICES, VIEWS,
};
use crate::{
    Result,
    formats::span::{Budget, Fields},
    limits,
};

const PROJECTED: u8 = 0x4;

/// A vertex names its bones in a byte, so no view can use more.
const PALETTE: usize = 256;

impl M2<'_> {
    pub(super) fn vertices(&self) -> Result<Vec<Vertex>> {
        let table = self.table(VERTICES, 48)?;
        let read = |record: &[u8; 48]| {
            Ok(Vertex {
                position: table.position(record.at(0))?,
                weights: record.at(12),
                bones: record.at(16),
                normal: record.finite(20).into(),
                uv: [32, 40].map(|offset| record.finite(offset).into()),
            })
        };
        table.records().iter().map(read).collect()
    }

    pub(super) fn triangles(
        &self,
        vertices: usize,
        load: impl Fn(&Paint) -> Texture,
    ) -> Result<(Vec<u32>, Vec<Batch>)> {
        let views = self.records::<44>(VIEWS)?.iter();
        let Some(view) = views.max_by_key(|view| Some(view.long(40)).filter(|&n| n <= PALETTE))
        else {
            return Ok(Default::default());
        };
        let list = self.array("a view's vertex list", view.at(0), 2)?;
        let corner = |entry: u16| match list.nth::<2>(entry.into())?.short(0) {
            vertex if vertex < vertices => Ok(vertex as u32),
            vertex => Err(list.damaged(format_args!("it names vertex {vertex} of {vertices}"))),
        };
        let corners = self.array("a view's indices", view.at(8), 2)?;
        let indices: Vec<_> = corners.values().map(corner).collect::<Result<_>>()?;

        let paints = self.paints()?;
        let mut loaded = vec![None; paints.len()];
        let mut texture = |index: usize| {
            let (paint, flags) = paints.get(index)?;
            Some((loaded[index].get_or_insert_with(|| load(paint)).clone(), *flags))
        };
        let submeshes = self.array("a view's submeshes", view.at(24), 32)?;
        let records = self.array("a view's batches", view.at(32), 24)?.records::<24>();
        self.file.limit("batches", records.len(), limits::BATCHES)?;
        let drawn = Budget::new("indices in its batches", limits::DRAWN_INDICES);
        let read = |record: &[u8; 24]| {
            let submesh = submeshes.nth::<32>(record.short(4))?;
            let (first, count) = (submesh.short(8), submesh.short(10) / 3 * 3);
            corners.part("a submesh's indices", 2 * first, 2 * count)?;
            drawn.spend(self.file.file, count)?;
            self.batch(record, first as u32..(first + count) as u32, &mut texture)
        };
        Ok((indices, records.iter().map(read).collect::<Result<_>>()?))
    }

    /// An entry of a lookup table. One that is out of range means none, as 0xFFFF does.
    fn look_up(&self, lookup: Array, place: usize) -> Result<Option<usize>> {
        Ok(self.records::<2>(lookup)?.get(place).map(|entry| entry.short(0)))
    }

    fn batch(
        &self,
        record: &[u8; 24],
        indices: std::ops::Range<u32>,
        mut texture: impl FnMut(usize) -> Option<(Texture, u32)>,
    ) -> Result<Batch> {
        let stages = record.short(14);
        let mut stage = |stage: usize| {
            let entry = |lookup, field| self.look_up(lookup, record.short(field) + stage);
            let index = entry(TEXTURE_LOOKUP, 16)?.filter(|_| stage < stages.min(2));
            let Some((texture, flags)) = index.and_then(&mut texture) else { return Ok(None) };
            let motions = self.or_skip(self.records::<84>(UV_ANIMATIONS));
            let motion = entry(UV_ANIMATION_LOOKUP, 22)?.and_then(|index| motions.get(index));
            Ok::<_, crate::Error>(Some(Stage {
                texture,
                wrap: [1, 2].map(|bit| if flags & bit == 0 { Wrap::Clamp } else { Wrap::Repeat }),
                coordinates: match entry(COORDINATE_LOOKUP, 18)? {
                    Some(1) => Coordinates::Second,
                    Some(3..) => Coordinates::Sphere,
                    _ => Coordinates::First,
                },
                motion: motion.map(|at| self.or_skip(self.motion(at, 0))).unwrap_or_default(),
            }))
        };
        let mut batch = Batch::new(indices, crate::formats::white());
        batch.stage = stage(0)?.unwrap_or(batch.stage);
        batch.second = stage(1)?;
        batch.projected = record[0] & PROJECTED != 0;
        if let Some(record) = self.records(MATERIALS)?.get(record.short(10)) {
            batch.material = material(record);
        }
        if let Some(color) = self.records::<56>(COLORS)?.get(record.short(8)) {
            batch.color = self.track::<Vec3>(color.at(0))?;
            batch.alpha = self.track::<i16>(color.at(28))?;
        }
        let transparencies = self.records::<28>(TRANSPARENCIES)?;
        let index = self.look_up(TRANSPARENCY_LOOKUP, record.short(20))?.filter(|_| stages > 0);
        if let Some(track) = index.and_then(|index| transparencies.get(index)) {
            batch.transparency = self.track::<i16>(*track)?;
        }
        Ok(batch)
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
