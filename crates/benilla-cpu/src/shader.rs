//! What a draw program is: a vertex stage, a fragment stage, and what passes between them.

use glam::{Vec2, Vec3A, Vec4};

use crate::texture::Gradient;

/// A draw program, with its bindings.
pub trait Shader: Sync {
    /// What the vertex stage hands to the fragment stage.
    type Varyings: Varying;

    /// Whether the fragment stage can discard. One that cannot is run only for pixels that show.
    fn discards(&self) -> bool;

    /// The vertex stage for one instance: from a vertex index to a clip position and varyings.
    fn vertex(&self, instance: u32) -> impl Fn(u32) -> (Vec4, Self::Varyings);

    /// The fragment stage for one quad: from a pixel's varyings to its colour, or to `None` to
    /// discard it. Mip levels are chosen here, once for the quad, as a GPU chooses them.
    fn fragment(
        &self,
        quad: &FragmentQuad<Self::Varyings>,
    ) -> impl Fn(Self::Varyings) -> Option<Vec4>;
}

/// The weights of a triangle's second and third corners, at two places in a pixel. With one sample
/// the places are the same.
#[derive(Clone, Copy)]
pub struct CornerWeights {
    /// At the pixel's centre, which may lie outside the triangle.
    pub center: [f32; 2],
    /// At the centroid of the samples that the triangle covers, which lies inside it.
    pub centroid: [f32; 2],
}

/// A value that is interpolated across a triangle.
///
/// As in the WGSL, a `Vec2` is texture coordinates and is taken at the pixel's centre. Everything
/// else is taken at the centroid.
pub trait Varying: Copy + Send + Sync {
    /// The value at a pixel. Where all three corners agree, it is exactly theirs.
    fn interpolate(corners: [&Self; 3], weights: CornerWeights) -> Self;
}

macro_rules! linear_varyings {
    ($place:ident: $($type:ty),*) => {$(
        impl Varying for $type {
            #[inline]
            fn interpolate([&a, &b, &c]: [&Self; 3], weights: CornerWeights) -> Self {
                let [s, t] = weights.$place;
                a + (b - a) * s + (c - a) * t
            }
        }
    )*};
}
linear_varyings!(center: Vec2);
linear_varyings!(centroid: f32, Vec3A, Vec4);

impl Varying for () {
    fn interpolate(_: [&Self; 3], _: CornerWeights) {}
}

/// A varying that the whole triangle takes from its first vertex.
#[derive(Clone, Copy)]
pub struct Flat<T>(pub T);

impl<T: Copy + Send + Sync> Varying for Flat<T> {
    #[inline]
    fn interpolate([&first, ..]: [&Self; 3], _: CornerWeights) -> Self {
        first
    }
}

/// Declares a struct that is interpolated field by field.
macro_rules! varyings {
    ($(#[$doc:meta])* $vis:vis struct $name:ident {
        $($(#[$field_doc:meta])* $field_vis:vis $field:ident: $type:ty,)*
    }) => {
        $(#[$doc])*
        #[derive(Clone, Copy)]
        $vis struct $name {
            $($(#[$field_doc])* $field_vis $field: $type,)*
        }

        impl $crate::shader::Varying for $name {
            #[inline(always)]
            fn interpolate([a, b, c]: [&Self; 3], weights: $crate::shader::CornerWeights) -> Self {
                Self { $($field: <$type>::interpolate([&a.$field, &b.$field, &c.$field], weights),)* }
            }
        }
    };
}
pub(crate) use varyings;

/// One triangle over 2 × 2 pixels: top left, top right, bottom left, bottom right.
pub struct FragmentQuad<'a, V> {
    /// The varyings of the triangle's corners.
    pub corners: [&'a V; 3],
    /// The weights of the second and third corners at each pixel's centre.
    pub centers: &'a [Vec4; 2],
    /// The same at the centroid of each pixel's covered samples.
    pub centroids: &'a [Vec4; 2],
}

impl<V: Varying> FragmentQuad<'_, V> {
    /// The varyings of the first vertex, for the flat ones.
    #[inline]
    pub fn first(&self) -> &V {
        self.corners[0]
    }

    /// The varyings at one pixel, which may lie outside the triangle.
    #[inline(always)]
    pub fn at(&self, pixel: usize) -> V {
        let of_pixel =
            |[second, third]: &[Vec4; 2]| [second.as_ref()[pixel], third.as_ref()[pixel]];
        let weights =
            CornerWeights { center: of_pixel(self.centers), centroid: of_pixel(self.centroids) };
        V::interpolate(self.corners, weights)
    }

    /// The coarse derivatives of a pair of texture coordinates.
    #[inline(always)]
    pub fn gradient(&self, uv: impl Fn(V) -> Vec2) -> Gradient {
        let origin = uv(self.at(0));
        Gradient { x: uv(self.at(1)) - origin, y: uv(self.at(2)) - origin }
    }
}
