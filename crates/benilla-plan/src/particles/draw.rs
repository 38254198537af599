//! Writes the records of particles, and queues their draw.

use std::ops::Range;

use benilla_frame::codes::{NONE, ParticleShape, Space};
use benilla_frame::layout::{Chosen, ParticleRecord, ParticleStyleRecord, StreakRecord};
use benilla_frame::{Cull, Depth, GroupId, Pipeline, Program};
use benilla_math::fog::Fog;
use benilla_math::model::BlendMode;
use benilla_math::order::SortKey;
use benilla_math::particle::Atlas;
use glam::Vec3;

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::queue::DrawItem;

/// How a run of particles is drawn.
#[derive(Clone, Copy, Debug)]
pub(crate) struct ParticleStyle {
    /// A [`Program::MATERIAL`] group, of which the first image is used.
    pub material: GroupId,
    pub mode: BlendMode,
    /// The alpha of the particles' owner, which decides whether the first two modes are opaque.
    pub alpha: f32,
    /// Its colour is changed to suit the blend mode.
    pub fog: Fog,
    pub atlas: Atlas,
    /// A head's right and up, before its size and its angle.
    pub axes: [Vec3; 2],
    /// The ambient and directional light, which is 1 for unlit particles.
    pub light: Vec3,
    pub point_lights: Chosen,
}

impl ParticleStyle {
    /// The style of unlit, unfogged particles that face the camera and show the whole texture.
    pub fn new(context: &FrameContext, material: GroupId, mode: BlendMode) -> Self {
        Self {
            material,
            mode,
            alpha: 1.0,
            fog: Fog::NONE,
            atlas: Atlas::WHOLE,
            axes: [context.right, context.up],
            light: Vec3::ONE,
            point_lights: [NONE; 3],
        }
    }

    fn record(&self, shape: ParticleShape) -> ParticleStyleRecord {
        ParticleStyleRecord {
            fog: Fog { color: self.mode.fog_color(self.fog.color), ..self.fog }.into(),
            right: self.axes[0],
            columns: self.atlas.columns(),
            up: self.axes[1],
            rows: self.atlas.rows(),
            light: self.light,
            threshold: self.mode.alpha_threshold(self.alpha),
            lights: self.point_lights,
            shape: shape as u32,
            covers: self.mode.is_opaque(self.alpha).into(),
            _pad: [0; 3],
        }
    }
}

impl FrameBuilder<'_> {
    /// Queues one draw of particles that are squares, and returns how many there are.
    #[inline]
    pub fn heads(
        &mut self,
        key: SortKey,
        style: &ParticleStyle,
        heads: impl IntoIterator<Item = ParticleRecord>,
    ) -> usize {
        let places = self.stream.extend(heads);
        self.particles(key, style, ParticleShape::Head, places)
    }

    /// Queues one draw of particles whose `shape` has a tail, and returns how many there are.
    #[inline]
    pub fn streaks(
        &mut self,
        key: SortKey,
        style: &ParticleStyle,
        shape: ParticleShape,
        streaks: impl IntoIterator<Item = StreakRecord>,
    ) -> usize {
        assert_ne!(shape, ParticleShape::Head, "that shape reads other records");
        let places = self.stream.extend(streaks);
        self.particles(key, style, shape, places)
    }

    fn particles(
        &mut self,
        key: SortKey,
        style: &ParticleStyle,
        shape: ParticleShape,
        places: Range<u32>,
    ) -> usize {
        if places.is_empty() {
            return 0;
        }
        let record = self.stream.push(&style.record(shape));
        let depth = if style.mode.is_opaque(1.0) { Depth::SOLID } else { Depth::TEST };
        let blend = style.mode.blend(style.alpha);
        let item = DrawItem {
            pipeline: Pipeline { program: Program::Particle, blend, depth, cull: Cull::None },
            material: Some(style.material),
            space: Space::World,
            indexed: None,
            elements: places.start * shape.vertices()..places.end * shape.vertices(),
            instances: record..record + 1,
        };
        if style.mode.is_opaque(style.alpha) {
            self.queue.solid(item);
        } else {
            self.queue.ladder(key, item);
        }
        places.len()
    }
}
