//! The checks that input goes through.

use benilla_frame::Size;
use benilla_math::daylight::Record;

use crate::error::Error;

/// Checks that a condition on `what` holds.
///
/// # Errors
///
/// [`Error::Invalid`], giving `why`, if it does not.
#[inline]
pub fn require(holds: bool, what: &'static str, why: &str) -> Result<(), Error> {
    if holds { Ok(()) } else { Err(Error::invalid(what, why)) }
}

/// Checks a count of `what` against its limit.
///
/// # Errors
///
/// [`Error::Limit`] if the count is greater.
#[inline]
pub fn limit(what: &'static str, asked: u64, limit: u64) -> Result<(), Error> {
    if asked <= limit { Ok(()) } else { Err(Error::Limit { what, asked, limit }) }
}

/// Checks that `length` values, `each` to a texel, fill a size.
///
/// # Errors
///
/// [`Error::Invalid`] if they do not, or if the size is empty.
pub fn texels(what: &'static str, size: Size, length: usize, each: usize) -> Result<(), Error> {
    match size.area().checked_mul(each) {
        Some(0) => Err(Error::invalid(what, format!("{size} is empty"))),
        Some(needed) if needed == length => Ok(()),
        _ => Err(Error::invalid(what, format!("{length} values do not fill {size}"))),
    }
}

/// Checks a frame's record, whether the daylight gave it or the view's overrides did.
///
/// # Errors
///
/// [`Error::Invalid`] if one of its numbers is not finite.
pub fn record(record: &Record, far_clip: f32) -> Result<(), Error> {
    let require = |holds, why| require(holds, "daylight record", why);
    let fog = record.fog(far_clip);
    let fog_is_finite = fog.start.is_finite() && fog.end.is_finite() && !record.fog_end.is_nan();
    require(fog_is_finite, "its fog is not finite")?;
    require(record.cloud_density.is_finite(), "its cloud density is not finite")?;
    require(record.glow.is_finite(), "its glow is not finite")?;
    require(record.highlight.is_finite(), "its highlight is not finite")?;
    let alphas = [record.river.alpha, record.ocean.alpha];
    let alphas_are_finite = alphas.as_flattened().iter().all(|alpha| alpha.is_finite());
    require(alphas_are_finite, "a water alpha is not finite")
}
