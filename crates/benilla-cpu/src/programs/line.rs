//! Lines of a width in pixels. Each is a quad, which reaches half that width past its ends.

use benilla_frame::codes::{SHORTEST_LINE, Space};
use benilla_frame::layout::{LineRecord, LineStyleRecord};
use benilla_math::color::from_bytes;
use glam::{Vec2, Vec4, Vec4Swizzles};

use super::quad;
use super::world::WorldInputs;
use crate::shader::{Flat, FragmentQuad, Shader};

pub struct LineShader<'a>(pub WorldInputs<'a>);

impl Shader for LineShader<'_> {
    /// The line's colour.
    type Varyings = Flat<[u8; 4]>;

    fn discards(&self) -> bool {
        false
    }

    fn vertex(&self, instance: u32) -> impl Fn(u32) -> (Vec4, Self::Varyings) {
        let world = &self.0;
        let style = &world.records::<LineStyleRecord>(5)[instance as usize];
        let lines = world.records::<LineRecord>(6);
        move |index| {
            let line = &lines[index as usize / 6];
            let start = world.to_clip(Space::World as u32, line.start);
            let end = world.to_clip(Space::World as u32, line.end);
            // In units of half widths, x and y have the same scale, whatever the picture's shape.
            let run = (end.xy() / end.w - start.xy() / start.w) / style.half_width;
            let along = if run.length() > SHORTEST_LINE { run / run.length() } else { Vec2::X };
            let corner = quad::corner(index) * 2.0 - 1.0;
            let offset = (along * corner.x + along.perp() * corner.y) * style.half_width;
            let clip = if corner.x > 0.0 { end } else { start };
            (clip + Vec4::from((offset * clip.w, Vec2::ZERO)), Flat(style.color))
        }
    }

    fn fragment(
        &self,
        _: &FragmentQuad<Self::Varyings>,
    ) -> impl Fn(Self::Varyings) -> Option<Vec4> {
        |Flat(color)| Some(from_bytes(color))
    }
}
