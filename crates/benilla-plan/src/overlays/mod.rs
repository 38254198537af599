//! Draws what an editor lays over the world: wireframes, grids, the selection's outline, and lines.

pub(crate) mod ground;
pub(crate) mod lines;
pub(crate) mod selection;
pub(crate) mod wireframe;

use benilla_frame::{Blend, Cull, Depth, Pipeline, Program};

/// The pipeline of an overlay. It blends by its alpha, and leaves the depth buffer as it is.
fn pipeline(program: Program, depth_tested: bool, cull: Cull) -> Pipeline {
    let depth = if depth_tested { Depth::TEST } else { Depth::OFF };
    Pipeline { program, blend: Blend::Alpha, depth, cull }
}
