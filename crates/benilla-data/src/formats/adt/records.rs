//! The records of an ADT's chunks, as the file stores them.

use bytemuck::{Pod, Zeroable};
use glam::Vec3;

use crate::formats::records::StoredLiquidVertex;

/// The start of MCNK. Its offsets count from the MCNK tag, and its sizes include a part's own tag
/// and size.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct McnkHeader {
    pub flags: u32,
    pub column: u32,
    pub row: u32,
    pub layer_count: u32,
    pub doodad_reference_count: u32,
    pub heights_offset: u32,
    pub normals_offset: u32,
    pub layers_offset: u32,
    pub references_offset: u32,
    pub alpha_offset: u32,
    pub alpha_size: u32,
    pub shadow_offset: u32,
    pub shadow_size: u32,
    pub area_id: u32,
    pub wmo_reference_count: u32,
    /// One bit for each square of two cells by two.
    pub holes: u16,
    pub padding: u16,
    /// Two bits for each cell: the layer that decides its ground clutter.
    pub clutter_layers: [u16; 8],
    /// One bit for each cell that has no ground clutter.
    pub no_clutter: [u8; 8],
    pub sounds_offset: u32,
    pub sound_count: u32,
    pub liquid_offset: u32,
    pub liquid_size: u32,
    /// The north-west corner in the world. The chunk's heights are relative to its z.
    pub corner: Vec3,
    /// The offset of MCCV, in tiles of later clients.
    pub colors_offset: u32,
    pub unused: [u32; 2],
}

impl McnkHeader {
    pub const HAS_SHADOW: u32 = 0x01;
    /// One bit for each block of MCLQ.
    pub const LIQUID_BLOCKS: u32 = 0x3C;
    pub const HAS_COLORS: u32 = 0x40;
    /// The last row and column of the alpha and shadow maps are valid.
    pub const WHOLE_MAPS: u32 = 0x8000;

    /// The layer that decides a cell's ground clutter, unless the cell is to have none.
    pub fn clutter_layer(&self, row: usize, column: usize) -> Option<usize> {
        let is_excluded = (self.no_clutter[row] >> column) & 1 == 1;
        let layer = (self.clutter_layers[row] >> (2 * column)) & 3;
        (!is_excluded).then_some(layer.into())
    }

    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

/// An entry of MCLY.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct McnkLayer {
    /// An index into MTEX.
    pub texture: u32,
    pub flags: u32,
    /// Where its alpha map starts in MCAL.
    pub alpha_offset: u32,
    pub ground_effect: u32,
}

impl McnkLayer {
    pub const UNLIT: u32 = 0x80;
    pub const HAS_ALPHA_MAP: u32 = 0x100;
    pub const COMPRESSED: u32 = 0x200;

    pub fn has(&self, flag: u32) -> bool {
        self.flags & flag != 0
    }
}

/// One block of MCLQ: a liquid over the 8 by 8 cells of a chunk.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct McnkLiquid {
    pub min_height: f32,
    pub max_height: f32,
    pub vertices: [StoredLiquidVertex; 9 * 9],
    pub cells: [u8; 8 * 8],
    pub flows: [u32; 21],
}

/// One of the 256 entries that MH2O starts with. Its offsets count from the start of MH2O's data.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Mh2oEntry {
    pub layers_offset: u32,
    pub layer_count: u32,
    pub unused: u32,
}

/// A layer of MH2O: one liquid over a rectangle of a chunk's cells.
#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
pub(crate) struct Mh2oLayer {
    pub liquid_type: u16,
    /// Says which arrays the vertices have.
    pub vertex_format: u16,
    pub min_height: f32,
    pub max_height: f32,
    pub first_column: u8,
    pub first_row: u8,
    /// The number of columns of cells.
    pub width: u8,
    /// The number of rows of cells.
    pub height: u8,
    /// 0 if every cell is wet.
    pub mask_offset: u32,
    /// 0 if no vertices are stored.
    pub vertices_offset: u32,
}

const _: () = assert!(size_of::<Mh2oEntry>() == 12 && size_of::<Mh2oLayer>() == 24);
const _: () = assert!(size_of::<McnkHeader>() == 128 && size_of::<McnkLiquid>() == 804);
