//! The record of an M2's particle emitter.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::records::{M2Array, M2Track};
use crate::formats::records::Bgra;

/// A particle emitter. Its tracks have `f32` keys, unless they say otherwise.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Emitter {
    pub id: i32,
    pub flags: u32,
    /// The position in model space, before the bone moves it.
    pub position: Vec3,
    pub bone: u16,
    /// An index into the textures, with no lookup.
    pub texture: u16,
    /// The bytes of a name, counted with their NUL.
    pub particle_model: M2Array,
    /// The bytes of a name, counted with their NUL.
    pub child_model: M2Array,
    /// Read it through [`Self::blend_and_shape`].
    pub blend_mode: u16,
    /// Read it through [`Self::blend_and_shape`].
    pub shape: u16,
    /// 0 for heads, 1 for tails and 2 for both.
    pub quads: u16,
    pub priority: i16,
    pub atlas_rows: u16,
    pub atlas_columns: u16,
    pub speed: M2Track,
    pub variation: M2Track,
    pub vertical_range: M2Track,
    pub horizontal_range: M2Track,
    pub gravity: M2Track,
    pub life: M2Track,
    pub rate: M2Track,
    pub length: M2Track,
    pub width: M2Track,
    pub z_source: M2Track,
    pub midpoint: f32,
    pub colors: [Bgra; 3],
    pub sizes: [f32; 3],
    /// For each span of a life: the first cell, the last, and the number of repeats.
    pub head_cells: [[u16; 3]; 2],
    /// For each span of a life: the first cell and the last.
    pub tail_cells: [[u16; 2]; 2],
    pub tail_time: f32,
    pub twinkle_speed: f32,
    pub twinkle_fraction: f32,
    pub twinkle_scales: [f32; 2],
    pub inherit_scale: f32,
    pub drag: f32,
    pub spin: f32,
    pub tumble: [Vec3; 2],
    pub wind: Vec3,
    pub wind_time: f32,
    /// Two pairs of a speed and a share.
    pub follow: [[f32; 2]; 2],
    /// Vectors.
    pub spline_points: M2Array,
    /// `u8` keys.
    pub enabled: M2Track,
}

const _: () = assert!(size_of::<M2Emitter>() == 504);

impl M2Emitter {
    pub const PLANE: u16 = 1;
    pub const SPHERE: u16 = 2;
    pub const SPLINE: u16 = 3;

    /// The numbers of the blend mode and of the shape.
    ///
    /// Models that were converted from later clients may have a byte for each, and then a zero.
    pub fn blend_and_shape(&self) -> [u16; 2] {
        if self.shape == 0 {
            self.blend_mode.to_le_bytes().map(u16::from)
        } else {
            [self.blend_mode, self.shape]
        }
    }
}
