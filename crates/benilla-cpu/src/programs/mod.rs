//! The twin of each WGSL program, in a file named like it.

mod glow;

use benilla_frame::BackendError;
use benilla_frame::frame::{Draw, Program};

use crate::raster::Drawable;
use crate::resources::{Group, Memory, Resources};

/// A draw with its program's twin.
pub fn bind<'a>(
    _resources: &'a Resources,
    draw: &Draw,
) -> Result<Box<dyn Drawable + 'a>, BackendError> {
    Err(BackendError::UnknownProgram(draw.pipeline.program.name()))
}

/// Runs a compute program over its whole grid. `output` is the group's writable buffer or image.
pub fn compute(program: Program, group: Group, output: &mut Memory) -> Result<(), BackendError> {
    match program {
        Program::GlowBlur { .. } => glow::blur(group, output),
        Program::GlowCombine => glow::combine(group, output),
        _ => return Err(BackendError::UnknownProgram(program.name())),
    }
    Ok(())
}
