//! Stands the tufts of a chunk's clutter on its ground.

use benilla_math::clutter::{self, CellGrowth, ChunkCell, Tuft};
use benilla_math::grid::ChunkId;
use benilla_math::terrain;
use glam::Vec3;

use crate::chunk::Chunk;
use crate::clutter::ClutterSet;
use crate::model::Model;

/// One tuft of a chunk's clutter, standing on the ground.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedTuft<'a> {
    /// The tuft's model.
    pub model: &'a Model,
    /// The position of the tuft's foot in the world.
    pub position: Vec3,
    /// The factor on the model's size.
    pub scale: f32,
    /// The model's turn about z, in radians.
    pub turn: f32,
    /// The unit normal of the ground's triangle under the tuft.
    pub normal: Vec3,
    /// Whether the chunk's shadow map is set under the tuft.
    pub shadowed: bool,
}

/// Ground clutter.
impl Chunk {
    /// Visits each tuft that the chunk has at `id` and at a density, in the game's order.
    ///
    /// ```
    /// use benilla_math::grid::ChunkId;
    /// use benilla_scene::{Chunk, Clutter, ClutterSet, Model, ModelDesc};
    ///
    /// # let grass = Model::new(ModelDesc::default())?;
    /// let clutter = Some(Clutter::everywhere(ClutterSet::of(grass, 8)));
    /// let chunk = Chunk { clutter, ..Chunk::flat(5.0) };
    /// let mut heights = Vec::new();
    /// chunk.visit_tufts(ChunkId::new(511, 511).unwrap(), 16, |tuft| heights.push(tuft.position.z));
    /// assert_eq!(heights, [5.0; 16 * 8]);
    /// # Ok::<(), benilla_scene::Error>(())
    /// ```
    pub fn visit_tufts<'a>(
        &'a self,
        id: ChunkId,
        density: u16,
        mut visit: impl FnMut(PlacedTuft<'a>),
    ) {
        let growth = |cell| {
            let set = self.clutter_set(cell)?;
            let filled_slots = set.models.each_ref().map(Option::is_some);
            Some(CellGrowth { tufts: set.tufts_per_cell, filled_slots })
        };
        clutter::scatter(id, density, growth, |tuft| {
            if let Some(placed) = self.place_tuft(id, tuft) {
                visit(placed);
            }
        });
    }

    /// What grows in a cell, unless it is bare or a hole.
    fn clutter_set(&self, cell: ChunkCell) -> Option<&ClutterSet> {
        if self.holes.contains(cell.row, cell.column) {
            return None;
        }
        let clutter = self.clutter.as_ref()?;
        let index = clutter.cells[cell.row as usize][cell.column as usize]?;
        clutter.sets.get(usize::from(index))
    }

    fn place_tuft(&self, id: ChunkId, tuft: Tuft) -> Option<PlacedTuft<'_>> {
        let height = terrain::height_at(&self.heights, tuft.uv);
        Some(PlacedTuft {
            model: self.clutter_set(tuft.cell)?.models[tuft.slot].as_ref()?,
            position: id.point(tuft.uv).as_vec2().extend(height),
            scale: tuft.scale,
            turn: tuft.turn,
            normal: terrain::face_normal_at(&self.heights, tuft.uv),
            shadowed: self.is_shadowed(tuft.uv),
        })
    }
}
