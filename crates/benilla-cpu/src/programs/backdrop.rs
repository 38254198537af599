//! The colour behind everything.

use benilla_math::color::from_bytes;
use glam::{Vec2, Vec4};

use super::world::WorldInputs;
use crate::shader::{FragmentQuad, Shader};

pub struct BackdropShader<'a>(pub WorldInputs<'a>);

impl Shader for BackdropShader<'_> {
    type Varyings = ();

    fn discards(&self) -> bool {
        false
    }

    fn vertex(&self, _: u32) -> impl Fn(u32) -> (Vec4, ()) {
        const CORNERS: [Vec2; 3] = [Vec2::NEG_ONE, Vec2::new(3.0, -1.0), Vec2::new(-1.0, 3.0)];
        |index| (CORNERS[index as usize].extend(0.0).extend(1.0), ())
    }

    fn fragment(&self, _: &FragmentQuad<()>) -> impl Fn(()) -> Option<Vec4> {
        let color = from_bytes(self.0.camera.backdrop);
        move |()| Some(color)
    }
}
