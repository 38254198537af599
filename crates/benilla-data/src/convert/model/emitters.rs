//! An M2's particle emitters.

use std::sync::Arc;

use benilla_math::particle::{
    Atlas, CellRange, EmitterFlags, Follow, LifeCurve, LifeKey, ParticleQuads, Twinkle,
};
use benilla_scene::{
    Emitter, EmitterShape, Model, Texture, TextureSlot, Track, Wrap, limits as scene_limits,
};
use glam::Vec3;

use super::batch::{blend_mode, wrap};
use super::track::track;
use crate::{
    Name, Result,
    convert::{
        numbers::{coordinate_or_zero, index_below, position_or_zero},
        texture::white,
    },
    formats::{
        m2::{M2Emitter, M2File, M2Texture, records::M2Array},
        span::FileSpan,
    },
};

/// Converts the emitters of one model.
pub(super) struct EmitterConverter<'a, LoadTexture, LoadModel> {
    pub m2: &'a M2File<'a>,
    pub bone_count: usize,
    pub load_texture: LoadTexture,
    pub load_model: LoadModel,
}

impl<LoadTexture, LoadModel> EmitterConverter<'_, LoadTexture, LoadModel>
where
    LoadTexture: FnMut(&M2Texture) -> Texture,
    LoadModel: FnMut(&Name) -> Option<Model>,
{
    /// Every emitter. One that cannot be read is noted as a flaw, and left out.
    pub fn emitters(&mut self) -> Result<Vec<Emitter>> {
        let m2 = self.m2;
        let records = m2.emitters().all()?;
        m2.file.limit("particle emitters", records.len(), scene_limits::EMITTERS)?;
        let mut emitters = Vec::new();
        for (index, record) in records.iter().enumerate() {
            emitters.extend(m2.flaws.note(self.emitter(&record, records.place_of(index))));
        }
        Ok(emitters)
    }

    fn emitter(&mut self, record: &M2Emitter, place: FileSpan) -> Result<Emitter> {
        let m2 = self.m2;
        let number_track = |stored| track::<f32>(m2, stored, 0.0);
        let [blend, shape] = record.blend_and_shape();
        let follow = record.follow.map(|pair| pair.map(coordinate_or_zero));
        let mut emitter = Emitter {
            bone: index_below(record.bone, self.bone_count),
            position: position_or_zero(record.position),
            shape: match shape {
                M2Emitter::PLANE => EmitterShape::Plane,
                M2Emitter::SPHERE => EmitterShape::Sphere,
                M2Emitter::SPLINE => EmitterShape::Spline(spline(m2, record.spline_points)?),
                _ => return Err(place.damaged(format_args!("an emitter has the shape {shape}"))),
            },
            flags: EmitterFlags(record.flags),
            texture: white(),
            slot: None,
            wrap: [Wrap::Clamp; 2],
            atlas: Atlas::new(record.atlas_columns.into(), record.atlas_rows.into()),
            blend: blend_mode(blend),
            quads: match record.quads {
                1 => ParticleQuads::Tail,
                2 => ParticleQuads::HeadAndTail,
                _ => ParticleQuads::Head,
            },
            over_life: life_curve(record),
            twinkle: Twinkle {
                speed: coordinate_or_zero(record.twinkle_speed),
                fraction: coordinate_or_zero(record.twinkle_fraction),
                scales: record.twinkle_scales.map(coordinate_or_zero),
            },
            spin: coordinate_or_zero(record.spin),
            tail_time: coordinate_or_zero(record.tail_time),
            enabled: Track { interpolated: false, ..track::<u8>(m2, &record.enabled, 1.0)? },
            rate: number_track(&record.rate)?,
            life: number_track(&record.life)?,
            speed: number_track(&record.speed)?,
            variation: number_track(&record.variation)?,
            vertical_range: number_track(&record.vertical_range)?,
            horizontal_range: number_track(&record.horizontal_range)?,
            length: number_track(&record.length)?,
            width: number_track(&record.width)?,
            z_source: number_track(&record.z_source)?,
            gravity: number_track(&record.gravity)?,
            drag: coordinate_or_zero(record.drag),
            wind: position_or_zero(record.wind),
            wind_time: coordinate_or_zero(record.wind_time),
            inherit_scale: coordinate_or_zero(record.inherit_scale),
            follow: Follow {
                speeds: follow.map(|pair| pair[0]),
                shares: follow.map(|pair| pair[1]),
            },
            particle_model: self.model(record.particle_model, place)?,
            tumble: record.tumble.map(position_or_zero),
            // The emitter can do without its children.
            child_model: m2.flaws.note(self.model(record.child_model, place)).flatten(),
        };
        if emitter.particle_model.is_none()
            && let Some(listed) = m2.texture(record.texture.into())?
        {
            emitter.texture = (self.load_texture)(&listed);
            emitter.slot = TextureSlot::from_type(listed.kind);
            emitter.wrap = listed.repeats.map(wrap);
        }
        Ok(emitter)
    }

    /// The model that an emitter at `place` names, if it names one.
    fn model(&mut self, name: M2Array, place: FileSpan) -> Result<Option<Model>> {
        let name = self.m2.name("the name of an emitter's model", name)?;
        if name.is_empty() {
            return Ok(None);
        }
        let missing = || place.damaged(format_args!("an emitter's model {name} cannot be loaded"));
        (self.load_model)(&name).ok_or_else(missing).map(Some)
    }
}

/// The game reads whole segments, and so one point more than a count that is a multiple of three.
fn spline(m2: &M2File, points: M2Array) -> Result<Arc<[Vec3]>> {
    if points.count == 0 {
        return Ok(Arc::default());
    }
    let count = (points.count / 3 * 3).saturating_add(1);
    m2.file.limit("points in a spline", count as usize, scene_limits::SPLINE_POINTS)?;
    let read = |array| m2.array::<Vec3>("an emitter's spline", array);
    let stored = read(M2Array { count, ..points }).or_else(|_| read(points))?;
    Ok(stored.iter().map(position_or_zero).collect())
}

fn life_curve(record: &M2Emitter) -> LifeCurve {
    let key = |index: usize| LifeKey {
        color: record.colors[index].rgba(),
        size: coordinate_or_zero(record.sizes[index]),
    };
    LifeCurve {
        midpoint: coordinate_or_zero(record.midpoint),
        keys: std::array::from_fn(key),
        head_cells: record.head_cells.map(|[from, to, _]| CellRange { from, to }),
        tail_cells: record.tail_cells.map(|[from, to]| CellRange { from, to }),
        repeats: record.head_cells.map(|[.., repeats]| repeats),
    }
}
