//! Ground in flat fog colour: chunks past the end of the fog, and the horizon.

use benilla_frame::codes::FogKind;
use benilla_frame::layout::ChunkRecord;
use glam::Vec4;

use super::ground;
use super::world::WorldInputs;
use crate::shader::{FragmentQuad, Shader};

pub struct SilhouetteShader<'a>(pub WorldInputs<'a>);

impl Shader for SilhouetteShader<'_> {
    type Varyings = ();

    fn discards(&self) -> bool {
        false
    }

    fn vertex(&self, instance: u32) -> impl Fn(u32) -> (Vec4, ()) {
        let chunk = &self.0.records::<ChunkRecord>(5)[instance as usize];
        let vertex = ground::vertices(&self.0, chunk);
        move |index| (self.0.to_clip(chunk.space, vertex(index).0), ())
    }

    fn fragment(&self, _: &FragmentQuad<()>) -> impl Fn(()) -> Option<Vec4> {
        |()| Some(self.0.fog(FogKind::Scene as u32).color.extend(1.0))
    }
}
