//! The record of an M2's ribbon.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use super::records::{M2Array, M2Track};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct M2Ribbon {
    pub id: i32,
    pub bone: u16,
    pub padding: u16,
    pub position: Vec3,
    /// `u16` indices of the model's textures, one for each of the materials.
    pub textures: M2Array,
    /// `u16` indices of the model's materials.
    pub materials: M2Array,
    pub color: M2Track,
    /// `i16` keys, out of 32767.
    pub alpha: M2Track,
    pub above: M2Track,
    pub below: M2Track,
    pub edges_per_second: f32,
    pub life: f32,
    pub gravity: f32,
    pub atlas_rows: u16,
    pub atlas_columns: u16,
    /// `u16` keys, which are never mixed.
    pub cell: M2Track,
    /// `u8` keys, which are never mixed.
    pub visible: M2Track,
}

const _: () = assert!(size_of::<M2Ribbon>() == 220);
