//! The records of a WMO's root and groups, as the files store them.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::formats::records::{Bgra, StoredBox};

/// The version in the MVER chunk of a root and of a group.
pub(super) const VERSION: u32 = 17;

/// MOHD. Its counts can be too high, so the sizes of the chunks decide, but for the groups.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WmoHeader {
    pub material_count: u32,
    pub group_count: u32,
    pub portal_count: u32,
    pub light_count: u32,
    pub doodad_name_count: u32,
    pub doodad_count: u32,
    pub doodad_set_count: u32,
    pub ambient_color: Bgra,
    pub id: u32,
    pub bounds: StoredBox,
    pub flags: u16,
    pub padding: u16,
}

impl WmoHeader {
    /// The flag that says that a group's liquid word numbers a row of a later client's table.
    pub const LATER_LIQUIDS: u16 = 0x4;
}

/// An entry of MOMT.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WmoMaterial {
    pub flags: u32,
    pub shader: u32,
    pub blend_mode: u32,
    /// An offset into MOTX.
    pub texture_name: u32,
    pub emissive_color: Bgra,
    pub unused: u32,
    pub second_texture_name: u32,
    /// The colour of a liquid that has this material.
    pub second_color: Bgra,
    pub padding: [u32; 8],
}

impl WmoMaterial {
    pub const UNLIT: u32 = 0x01;
    pub const UNFOGGED: u32 = 0x02;
    pub const TWO_SIDED: u32 = 0x04;
    pub const GLOWS_AT_NIGHT: u32 = 0x10;
    pub const WINDOW: u32 = 0x20;
    pub const CLAMP_U: u32 = 0x40;
    pub const CLAMP_V: u32 = 0x80;

    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

/// An entry of MOGI: what the root knows of a group.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WmoGroupInfo {
    pub flags: u32,
    pub bounds: StoredBox,
    pub name: i32,
}

/// An entry of MOLT.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WmoLight {
    /// 0 for a point light.
    pub kind: u8,
    pub is_attenuated: u8,
    pub padding: [u8; 2],
    pub color: Bgra,
    pub position: Vec3,
    pub intensity: f32,
    pub unused: [f32; 4],
    pub attenuation_start: f32,
    pub attenuation_end: f32,
}

/// An entry of MODS: a range of MODD.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WmoDoodadSet {
    pub name: [u8; 20],
    pub first: u32,
    pub count: u32,
    pub padding: u32,
}

/// An entry of MODD.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WmoDoodad {
    /// An offset into MODN in the low 24 bits, and flags above them.
    pub name_and_flags: u32,
    pub position: Vec3,
    /// A quaternion.
    pub rotation: [f32; 4],
    pub scale: f32,
    pub color: Bgra,
}

/// An entry of MFOG.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WmoFog {
    pub flags: u32,
    pub center: Vec3,
    pub inner_radius: f32,
    pub outer_radius: f32,
    pub end: f32,
    /// Where the fog starts, as a fraction of its end.
    pub start_fraction: f32,
    pub color: Bgra,
    pub underwater_end: f32,
    pub underwater_start_fraction: f32,
    pub underwater_color: Bgra,
}

impl WmoFog {
    /// The flag of a record that is never mixed in by its sphere.
    pub const IGNORES_SPHERE: u32 = 0x1;
}

/// An entry of MOPY: what a triangle of MOVI is for.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WmoFace {
    pub flags: u8,
    pub material: u8,
}

/// An entry of MOPT: a polygon of MOPV's corners.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WmoPortal {
    pub first_corner: u16,
    pub corner_count: u16,
    /// The normal n and then w, of the plane n·x + w = 0.
    pub plane: [f32; 4],
}

/// An entry of MOPR: a way out of the group that lists it.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WmoPortalReference {
    pub portal: u16,
    pub group_beyond: u16,
    /// The sign of the portal's plane in the group that lists it.
    pub side: i16,
    pub padding: u16,
}

/// The start of MOGP. The group's other chunks follow it, inside MOGP.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WmoGroupHeader {
    pub name: u32,
    pub description: u32,
    pub flags: u32,
    pub bounds: StoredBox,
    pub first_portal_reference: u16,
    pub portal_reference_count: u16,
    /// How many transition batches, baked ones and others there are, in that order.
    pub batch_counts: [u16; 3],
    pub padding: u16,
    /// Indices into MFOG.
    pub fogs: [u8; 4],
    /// The liquid that fills the whole group, numbered as in a cell of MLIQ.
    pub liquid: u32,
    pub id: u32,
    pub unused: [u32; 2],
}

impl WmoGroupHeader {
    pub const HAS_COLORS: u32 = 0x4;
    pub const HAS_DOODADS: u32 = 0x800;
    pub const HAS_LIQUID: u32 = 0x1000;
    pub const SHOWS_SKYBOX: u32 = 0x4_0000;

    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

/// An entry of MOBA.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct WmoBatchRecord {
    pub bounds: [i16; 6],
    pub first_index: u32,
    pub index_count: u16,
    pub lowest_vertex: u16,
    pub highest_vertex: u16,
    pub flags: u8,
    pub material: u8,
}

/// The start of MLIQ. The vertices follow it with no padding, and then a byte for each cell.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C, packed)]
pub(crate) struct WmoLiquidHeader {
    /// The number of vertices along x and along y.
    pub vertex_counts: [u32; 2],
    /// The number of cells along x and along y.
    pub cell_counts: [u32; 2],
    pub corner: Vec3,
    pub material: u16,
}

const _: () = {
    assert!(size_of::<WmoHeader>() == 64);
    assert!(size_of::<WmoMaterial>() == 64);
    assert!(size_of::<WmoGroupInfo>() == 32);
    assert!(size_of::<WmoLight>() == 48);
    assert!(size_of::<WmoDoodadSet>() == 32);
    assert!(size_of::<WmoDoodad>() == 40);
    assert!(size_of::<WmoFog>() == 48);
    assert!(size_of::<WmoPortal>() == 20);
    assert!(size_of::<WmoGroupHeader>() == 68);
    assert!(size_of::<WmoBatchRecord>() == 24);
    assert!(size_of::<WmoLiquidHeader>() == 30);
};
