//! Puts the sky, the weather and the glares on the ladder.

use super::models::Models;
use super::painter::Painter;
use super::shot::Shot;

#[derive(Debug, Default)]
pub(super) struct Sky {}

impl Sky {
    /// Runs before all else, and only when the shot has a sky. It may dim `shot.record`.
    pub fn paint(&mut self, _shot: &mut Shot, _painter: &mut Painter, _models: &mut Models) {}
}
