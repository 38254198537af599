//! From clip space to the screen.

use benilla_frame::Size;
use glam::{DVec2, DVec4, IVec2, Vec2, Vec4, Vec4Swizzles};

use super::target::MAX_SIDE;
use super::triangle::{SUBPIXELS, ScreenVertex};

/// Where vertices land on the screen. Parity varies it, to find edges and to match a driver.
#[derive(Clone, Copy, Debug)]
pub struct Snapping {
    /// Pixels by which the whole picture moves.
    pub shift: Vec2,
    /// Vertices snap to this many bits of a pixel: at least 1, and no more than [`SUBPIXELS`] has.
    pub subpixel_bits: u32,
    /// Whether a sample's depth is taken at its mirror image across the pixel's middle column.
    pub mirrors_sample_depth: bool,
}

impl Snapping {
    /// No shift, and all the bits that the rasteriser has.
    pub const FINEST: Self =
        Self { shift: Vec2::ZERO, subpixel_bits: SUBPIXELS.ilog2(), mirrors_sample_depth: false };
}

/// Maps clip space onto a target.
///
/// Triangles are cut at the near and far planes, but at the sides only [`MAX_SIDE`] pixels from
/// the centre. So the edge of the picture moves no vertex, and coordinates stay within 23 bits.
pub struct Viewport {
    /// Half the target's size, in pixels.
    half: Vec2,
    /// The middle of the target, in sub-pixel steps.
    center: IVec2,
    subpixel_bits: u32,
    /// The edge of the guard band, in normalised device coordinates.
    guard: Vec2,
    depth_range: [f32; 2],
}

/// The planes that a vertex lies beyond, a bit for each.
#[derive(Clone, Copy)]
pub struct Outcode(u32);

impl Outcode {
    /// The picture's four sides. The guard band's follow, then the far and near planes.
    const SIDES: u32 = 0xF;
    const NOT_FINITE: u32 = 1 << 10;

    /// Whether the vertex has no place on the screen until it is clipped.
    pub fn needs_clipping(self) -> bool {
        self.0 & !Self::SIDES != 0
    }

    /// Whether a triangle is wholly beyond one plane, or has a corner that is not finite.
    pub fn rejects_triangle([a, b, c]: [Self; 3]) -> bool {
        a.0 & b.0 & c.0 != 0 || (a.0 | b.0 | c.0) & Self::NOT_FINITE != 0
    }
}

/// A corner of a clipped triangle.
#[derive(Clone, Copy)]
pub struct ClipVertex {
    /// The position in clip space.
    pub position: DVec4,
    /// The weights of the triangle's second and third vertices.
    pub weights: DVec2,
}

impl Viewport {
    /// The viewport that covers the whole of a target of `size`.
    pub fn new(size: Size, snapping: Snapping, depth_range: [f32; 2]) -> Self {
        let Snapping { shift, subpixel_bits, .. } = snapping;
        let half = Vec2::new(size.width as f32, size.height as f32) / 2.0;
        let center = ((half + shift) * SUBPIXELS as f32).as_ivec2();
        Self { half, center, subpixel_bits, guard: MAX_SIDE as f32 / half, depth_range }
    }

    /// The planes that a clip position lies beyond.
    #[inline]
    pub fn outcode(&self, position: Vec4) -> Outcode {
        let outwards = position.xyxy() * Vec4::new(1.0, 1.0, -1.0, -1.0);
        let sides = outwards.cmpgt(position.wwww()).bitmask();
        let guards = outwards.cmpgt(position.wwww() * Vec4::from((self.guard, self.guard)));
        let depth = u32::from(position.z < 0.0) | u32::from(position.z > position.w) << 1;
        let not_finite = if position.is_finite() { 0 } else { Outcode::NOT_FINITE };
        Outcode(sides | guards.bitmask() << 4 | depth << 8 | not_finite)
    }

    /// The place on the screen of a position that needs no clipping.
    #[inline]
    pub fn project(&self, position: Vec4) -> ScreenVertex {
        let ndc = position / position.w;
        let reach = Vec2::splat(MAX_SIDE as f32);
        let from_center = (Vec2::new(ndc.x, -ndc.y) * self.half).max(-reach).min(reach);
        let steps_per_pixel = (1 << self.subpixel_bits) as f32;
        let step = SUBPIXELS >> self.subpixel_bits;
        let snap =
            |pixels: f32| (pixels * steps_per_pixel + 0.5_f32.copysign(pixels)) as i32 * step;
        let [least, greatest] = self.depth_range;
        ScreenVertex {
            at: self.center + IVec2::new(snap(from_center.x), snap(from_center.y)),
            depth: least + (greatest - least) * ndc.z.clamp(0.0, 1.0),
            inverse_w: 1.0 / position.w,
        }
    }

    /// The convex polygon that is left of a triangle after clipping.
    pub fn clip(&self, triangle: [Vec4; 3]) -> Vec<ClipVertex> {
        let guard = self.guard.as_dvec2();
        let planes = [
            DVec4::new(0.0, 0.0, -1.0, 1.0),
            DVec4::Z,
            DVec4::new(1.0, 0.0, 0.0, guard.x),
            DVec4::new(-1.0, 0.0, 0.0, guard.x),
            DVec4::new(0.0, 1.0, 0.0, guard.y),
            DVec4::new(0.0, -1.0, 0.0, guard.y),
        ];
        let corners = triangle.into_iter().zip([DVec2::ZERO, DVec2::X, DVec2::Y]);
        let corners = corners.map(|(at, weights)| ClipVertex { position: at.as_dvec4(), weights });
        planes.into_iter().fold(corners.collect(), cut)
    }
}

/// The part of a polygon on the positive side of a plane.
fn cut(polygon: Vec<ClipVertex>, plane: DVec4) -> Vec<ClipVertex> {
    let height = |corner: &ClipVertex| plane.dot(corner.position);
    if polygon.iter().all(|corner| height(corner) >= 0.0) {
        return polygon;
    }
    // Always from the inside out, so that two triangles cut their shared edge at one point.
    let crossing = |inside: &ClipVertex, outside: &ClipVertex| {
        let share = height(inside) / (height(inside) - height(outside));
        ClipVertex {
            position: inside.position.lerp(outside.position, share),
            weights: inside.weights.lerp(outside.weights, share),
        }
    };
    let mut kept = Vec::with_capacity(polygon.len() + 1);
    for (from, to) in polygon.iter().zip(polygon.iter().cycle().skip(1)) {
        match (height(from) >= 0.0, height(to) >= 0.0) {
            (true, true) => kept.push(*from),
            (true, false) => kept.extend([*from, crossing(from, to)]),
            (false, true) => kept.push(crossing(to, from)),
            (false, false) => {}
        }
    }
    kept
}
