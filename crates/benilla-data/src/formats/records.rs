//! Small records that several formats share.

use benilla_math::color::Rgb8;
use bytemuck::{Pod, Zeroable};
use glam::Vec3;

/// A colour in the byte order of the game's files.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Bgra {
    pub blue: u8,
    pub green: u8,
    pub red: u8,
    pub alpha: u8,
}

impl Bgra {
    pub fn rgb(self) -> Rgb8 {
        Rgb8::new(self.red, self.green, self.blue)
    }

    pub fn rgba(self) -> [u8; 4] {
        [self.red, self.green, self.blue, self.alpha]
    }
}

/// An axis-aligned box, as a file states it. It may hold junk.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct StoredBox {
    pub min: Vec3,
    pub max: Vec3,
}

/// A vertex of an ADT's or a WMO's liquid.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct StoredLiquidVertex {
    /// Water has its depth in the first byte. Magma and slime have two 16-bit texture coordinates.
    pub data: [u8; 4],
    pub height: f32,
}

impl StoredLiquidVertex {
    pub fn depth(self) -> u8 {
        self.data[0]
    }

    /// The texture coordinates, which are signed in a WMO and unsigned in an ADT.
    pub fn uv<T: Pod>(self) -> [T; 2] {
        bytemuck::cast(self.data)
    }
}
