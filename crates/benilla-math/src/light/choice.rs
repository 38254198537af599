//! Which three lights serve a chunk or a model.

use core::ops::RangeInclusive;

use glam::Vec3;

use super::PointLight;

/// The most point lights that serve one draw.
pub const MAX_LIGHTS: usize = 3;
/// The radius of a flat chunk, as the client has it.
pub const FLAT_RADIUS: f32 = 23.570166;
/// What a chunk's [`reach`] adds to its radius.
pub const REACH_MARGIN: f32 = 10.0;
/// The width of a cell of the client's light hash.
pub const HASH_CELL_SIZE: f32 = 20.0;

/// How far from its anchor a chunk looks for lights, given its highest minus its lowest height.
///
/// ```
/// approx::assert_relative_eq!(benilla_math::light::reach(40.0), 40.912, epsilon = 1e-3);
/// ```
#[inline]
pub fn reach(height_range: f32) -> f32 {
    let half = height_range * 0.5;
    libm::sqrtf(FLAT_RADIUS * FLAT_RADIUS + half * half) + REACH_MARGIN
}

/// Whether a light at `position` may serve a chunk: a box around its anchor, of any height.
#[inline]
pub fn is_chunk_candidate(anchor: Vec3, reach: f32, position: Vec3) -> bool {
    let offset = (position - anchor).abs();
    offset.x <= reach && offset.y <= reach
}

/// Whether `light` may serve a model: a sphere of the light's own range around the model's origin.
#[inline]
pub fn is_model_candidate(origin: Vec3, light: &PointLight) -> bool {
    light.position.distance_squared(origin) <= light.range * light.range
}

/// The hash cell under a horizontal coordinate.
#[inline]
pub fn hash_cell(coordinate: f32) -> i32 {
    libm::floorf(coordinate / HASH_CELL_SIZE) as i32
}

/// The hash cells that a search visits along one axis. They cover `center ± reach`.
///
/// ```
/// use benilla_math::light::{cell_span, reach};
///
/// assert_eq!(cell_span(-8950.0, reach(0.0)), -450..=-446);
/// ```
#[inline]
pub fn cell_span(center: f32, reach: f32) -> RangeInclusive<i32> {
    hash_cell(center - reach)..=hash_cell(center + reach)
}

/// The three nearest of the lights offered so far. A tie goes to the lower index.
///
/// The answer does not depend on the order of the offers, nor on repeats.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Nearest {
    indices: [u32; MAX_LIGHTS],
    distances: [f32; MAX_LIGHTS],
    count: usize,
}

impl Nearest {
    /// Considers the light at `index` of the table. A NaN distance is ignored.
    #[inline]
    pub fn offer(&mut self, index: u32, distance_squared: f32) {
        let precedes = |i: usize| (distance_squared, index) < (self.distances[i], self.indices[i]);
        let place = (0..self.count).find(|&i| precedes(i)).unwrap_or(self.count);
        if place == MAX_LIGHTS || distance_squared.is_nan() || self.indices().contains(&index) {
            return;
        }
        for i in (place + 1..MAX_LIGHTS).rev() {
            self.indices[i] = self.indices[i - 1];
            self.distances[i] = self.distances[i - 1];
        }
        self.indices[place] = index;
        self.distances[place] = distance_squared;
        self.count = MAX_LIGHTS.min(self.count + 1);
    }

    /// Whether a candidate at this index and distance would be among the three.
    ///
    /// A spatial index asks this of the best case in a box, and skips the box if it is false.
    #[inline]
    pub fn would_take(&self, index: u32, distance_squared: f32) -> bool {
        const LAST: usize = MAX_LIGHTS - 1;
        self.count < MAX_LIGHTS
            || (distance_squared, index) < (self.distances[LAST], self.indices[LAST])
    }

    /// Considers a light for the chunk at `anchor`, if it is a candidate.
    #[inline]
    pub fn offer_to_chunk(&mut self, anchor: Vec3, reach: f32, index: u32, light: &PointLight) {
        if is_chunk_candidate(anchor, reach, light.position) {
            self.offer(index, light.position.distance_squared(anchor));
        }
    }

    /// Considers a light for the model at `origin`, if it is a candidate.
    #[inline]
    pub fn offer_to_model(&mut self, origin: Vec3, index: u32, light: &PointLight) {
        if is_model_candidate(origin, light) {
            self.offer(index, light.position.distance_squared(origin));
        }
    }

    /// The chosen lights' places in the table, nearest first.
    #[inline]
    pub fn indices(&self) -> &[u32] {
        &self.indices[..self.count]
    }
}

/// The lights of a whole chunk and its ground clutter, by a search of the whole `table`.
pub fn chunk_lights(anchor: Vec3, reach: f32, table: &[PointLight]) -> Nearest {
    let mut nearest = Nearest::default();
    for (light, index) in table.iter().zip(0..) {
        nearest.offer_to_chunk(anchor, reach, index, light);
    }
    nearest
}

/// The lights of a model, or of a WMO group from its centre, by a search of the whole `table`.
pub fn model_lights(origin: Vec3, table: &[PointLight]) -> Nearest {
    let mut nearest = Nearest::default();
    for (light, index) in table.iter().zip(0..) {
        nearest.offer_to_model(origin, index, light);
    }
    nearest
}
