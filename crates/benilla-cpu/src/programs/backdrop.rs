//! The colour behind everything.

use benilla_math::color::from_bytes;
use glam::{Vec2, Vec4};

use super::world::World;
use crate::shader::{Quad, Shader};

pub struct Backdrop<'a>(pub World<'a>);

impl Shader for Backdrop<'_> {
    type Varyings = ();

    fn discards(&self) -> bool {
        false
    }

    fn vertex(&self, _: u32) -> impl Fn(u32) -> (Vec4, ()) {
        const CORNERS: [Vec2; 3] = [Vec2::NEG_ONE, Vec2::new(3.0, -1.0), Vec2::new(-1.0, 3.0)];
        |index| (CORNERS[index as usize].extend(0.0).extend(1.0), ())
    }

    fn fragment(&self, _: &Quad<()>) -> impl Fn(()) -> Option<Vec4> {
        let color = from_bytes(self.0.camera.backdrop);
        move |()| Some(color)
    }
}
