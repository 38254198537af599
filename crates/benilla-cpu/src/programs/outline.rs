//! The outline of the selection: the pixels that its mask does not cover, but nearly does.

use benilla_frame::layout::OutlineRecord;
use benilla_math::color::from_bytes;
use glam::{IVec2, UVec2, Vec2, Vec4};

use super::quad;
use super::world::WorldInputs;
use crate::resources::BindGroup;
use crate::shader::{Flat, FragmentQuad, Shader, varyings};

pub struct OutlineShader<'a> {
    outlines: &'a [OutlineRecord],
    mask: &'a [[u8; 4]],
    size: IVec2,
}

varyings! {
    pub struct OutlineVaryings {
        /// The place on the picture, in pixels.
        position: Vec2,
        outline: Flat<u32>,
    }
}

impl<'a> OutlineShader<'a> {
    pub fn new(world: WorldInputs<'a>, images: BindGroup<'a>) -> Self {
        let mask = images.image(0);
        let size = UVec2::new(mask.desc.size.width, mask.desc.size.height).as_ivec2();
        Self { outlines: world.records(5), mask: mask.levels[0].records(), size }
    }

    fn is_covered(&self, pixel: IVec2) -> bool {
        let IVec2 { x, y } = pixel.clamp(IVec2::ZERO, self.size - 1);
        self.mask[(y * self.size.x + x) as usize][3] > 0
    }

    fn is_near_cover(&self, pixel: IVec2, width: i32) -> bool {
        let square = (-width..=width).flat_map(|y| (-width..=width).map(move |x| IVec2::new(x, y)));
        // The disc's radius is half a pixel more than the width.
        let mut disc = square.filter(|offset| offset.length_squared() <= width * (width + 1));
        disc.any(|offset| self.is_covered(pixel + offset))
    }
}

impl Shader for OutlineShader<'_> {
    type Varyings = OutlineVaryings;

    fn discards(&self) -> bool {
        true
    }

    fn vertex(&self, instance: u32) -> impl Fn(u32) -> (Vec4, OutlineVaryings) {
        let OutlineRecord { low, high, .. } = self.outlines[instance as usize];
        move |index| {
            let clip = low + (high - low) * quad::corner(index);
            let position = (clip * Vec2::new(0.5, -0.5) + 0.5) * self.size.as_vec2();
            (clip.extend(0.0).extend(1.0), OutlineVaryings { position, outline: Flat(instance) })
        }
    }

    fn fragment(
        &self,
        quad: &FragmentQuad<OutlineVaryings>,
    ) -> impl Fn(OutlineVaryings) -> Option<Vec4> {
        let OutlineRecord { color, width, .. } = self.outlines[quad.first().outline.0 as usize];
        move |at| {
            let pixel = at.position.as_ivec2();
            (!self.is_covered(pixel) && self.is_near_cover(pixel, width)).then(|| from_bytes(color))
        }
    }
}
