//! How a particle's colour, size and atlas cell change over its life.

use glam::Vec4;

/// A particle's colour and size at one moment of its life.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LifeKey {
    /// The RGBA, which multiplies the texture.
    pub color: [u8; 4],
    /// Half the side of the particle's quad, in yards, or the scale of its model.
    pub size: f32,
}

/// The cells of an atlas that a particle runs through, forwards or backwards, both ends included.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct CellRange {
    /// The first cell.
    pub from: u16,
    /// The last cell.
    pub to: u16,
}

impl CellRange {
    /// The cell at `progress`, which is from 0 to just under 1.
    #[inline]
    pub fn cell(self, progress: f32) -> u8 {
        let from = f32::from(self.from);
        let to = f32::from(self.to);
        let cell = if to < from {
            from + 1.0 + (to - from - 1.0) * progress
        } else {
            from + (to - from + 1.0) * progress
        };
        cell as i32 as u8
    }
}

/// A particle's look over its life, which has two spans: up to the midpoint, and after it.
///
/// ```
/// use benilla_math::particle::{LifeCurve, LifeKey};
///
/// let key = |alpha| LifeKey { color: [255, 255, 255, alpha], size: 0.5 };
/// let fade = LifeCurve { keys: [key(255), key(255), key(0)], ..LifeCurve::default() };
/// assert_eq!(fade.sampler(1.0).at(0.75).color, [255, 255, 255, 127]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LifeCurve {
    /// The share of a life at which the second key holds.
    pub midpoint: f32,
    /// The look at birth, at the midpoint and at death.
    pub keys: [LifeKey; 3],
    /// The head's cells in each span.
    pub head_cells: [CellRange; 2],
    /// The tail's cells in each span.
    pub tail_cells: [CellRange; 2],
    /// How many times each span runs through its cells.
    pub repeats: [u16; 2],
}

impl Default for LifeCurve {
    /// A white particle, half a yard across, that never changes.
    fn default() -> Self {
        Self {
            midpoint: 0.5,
            keys: [LifeKey { color: [u8::MAX; 4], size: 0.25 }; 3],
            head_cells: Default::default(),
            tail_cells: Default::default(),
            repeats: [1; 2],
        }
    }
}

impl LifeCurve {
    /// Prepares to sample the curve for many particles, whose instance has this `alpha`.
    #[inline]
    pub fn sampler(&self, alpha: f32) -> LifeSampler {
        let color = |key: LifeKey| Vec4::from_array(key.color.map(f32::from));
        let bounds = [0.0, self.midpoint, 1.0];
        let span = |index: usize| {
            let [key, next] = [self.keys[index], self.keys[index + 1]];
            let length = bounds[index + 1] - bounds[index];
            LifeSpan {
                start: bounds[index],
                pace: if length > f32::EPSILON { 0.99 / length } else { 0.0 },
                color: color(key),
                color_change: color(next) - color(key),
                size: key.size,
                size_change: next.size - key.size,
                head_cells: self.head_cells[index],
                tail_cells: self.tail_cells[index],
                repeats: self.repeats[index].into(),
            }
        };
        LifeSampler { spans: [span(0), span(1)], fade: Vec4::ONE.with_w(alpha) }
    }
}

/// A [`LifeCurve`], with all that does not depend on the particle worked out.
#[derive(Clone, Copy, Debug)]
pub struct LifeSampler {
    spans: [LifeSpan; 2],
    /// Multiplies the colour.
    fade: Vec4,
}

#[derive(Clone, Copy, Debug)]
struct LifeSpan {
    start: f32,
    /// How fast the mix of the span's keys grows with the share of the life.
    pace: f32,
    color: Vec4,
    color_change: Vec4,
    size: f32,
    size_change: f32,
    head_cells: CellRange,
    tail_cells: CellRange,
    repeats: f32,
}

/// A particle's look at one age.
#[derive(Clone, Copy, Debug)]
pub struct LifeStage<'a> {
    /// The RGBA.
    pub color: [u8; 4],
    /// The size, before any twinkle or scale.
    pub size: f32,
    span: &'a LifeSpan,
    mix: f32,
}

impl LifeSampler {
    /// The look of a particle that has lived this `share` of its life.
    #[inline]
    pub fn at(&self, share: f32) -> LifeStage<'_> {
        let span = &self.spans[usize::from(share > self.spans[1].start)];
        // The mix stops short of both keys, which keeps the cell inside its range.
        let mix = (share - span.start) * span.pace + 0.005;
        let color = (span.color + span.color_change * mix) * self.fade;
        let size = span.size + span.size_change * mix;
        LifeStage { color: floor_to_bytes(color), size, span, mix }
    }
}

/// Rounds each channel, which is from 0 to 255, down to a byte.
#[inline]
fn floor_to_bytes(color: Vec4) -> [u8; 4] {
    color.to_array().map(|channel| channel as u8)
}

impl LifeStage<'_> {
    /// The head's cell of the atlas.
    #[inline]
    pub fn head_cell(&self) -> u8 {
        self.span.head_cells.cell(self.progress())
    }

    /// The tail's cell of the atlas.
    #[inline]
    pub fn tail_cell(&self) -> u8 {
        self.span.tail_cells.cell(self.progress())
    }

    #[inline]
    fn progress(&self) -> f32 {
        let runs = self.mix * self.span.repeats;
        runs - runs as i32 as f32
    }
}
