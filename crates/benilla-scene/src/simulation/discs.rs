//! Where the sun and the moons stand.

use benilla_math::sky::{Body, Disc};

use crate::view::View;

/// The disc of the sun or a moon at a view's day and hour, or where the view's overrides put it.
pub fn disc_in_view(view: &View, body: Body) -> Disc {
    let moved = view.overrides.white_moon.filter(|_| body == Body::WhiteMoon);
    moved.unwrap_or_else(|| body.disc(view.day, view.time))
}
