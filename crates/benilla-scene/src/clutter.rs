//! The ground clutter of a chunk, as a host or the game's tables describe it.

use benilla_math::clutter::{SCALE_SPREAD, SLOTS};
use benilla_math::grid::CELLS_PER_CHUNK;

use crate::error::Error;
use crate::model::Model;
use crate::{check, limits};

const SIDE: usize = CELLS_PER_CHUNK as usize;

/// What grows on each cell of a chunk: grass, flowers and pebbles.
///
/// The tufts are not listed. The game's scatter places them, from the chunk's place on the map and
/// the view's [density](crate::View::clutter_density).
///
/// ```
/// use benilla_scene::{Chunk, Clutter, ClutterSet, Model, ModelDesc};
///
/// # let grass = Model::new(ModelDesc::default())?;
/// let mut clutter = Clutter::everywhere(ClutterSet::of(grass, 8));
/// // A path runs along the fourth row of cells.
/// clutter.cells[3] = [None; 8];
/// let chunk = Chunk { clutter: Some(clutter), ..Chunk::flat(0.0) };
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Clutter {
    /// The kinds of growth on the chunk: at most [`limits::CLUTTER_SETS`].
    pub sets: Vec<ClutterSet>,
    /// Each cell's index in `sets`, or `None` if it is bare. Rows run south, and columns east.
    pub cells: [[Option<u8>; SIDE]; SIDE],
}

/// The models that grow on one kind of ground: a row of the game's `GroundEffectTexture` table.
#[derive(Clone, Debug, PartialEq)]
pub struct ClutterSet {
    /// The models that tufts take in turn. A tuft whose slot is empty is left out.
    ///
    /// Only a model's triangles and the first texture of each batch are used.
    pub models: [Option<Model>; SLOTS],
    /// How many tufts a cell gets each time that the scatter picks it: at most
    /// [`limits::TUFTS_PER_CELL`].
    pub tufts_per_cell: u32,
}

impl ClutterSet {
    /// A set with one model in every slot.
    pub fn of(model: Model, tufts_per_cell: u32) -> Self {
        Self { models: std::array::from_fn(|_| Some(model.clone())), tufts_per_cell }
    }
}

impl Clutter {
    /// Clutter with one set on every cell.
    pub fn everywhere(set: ClutterSet) -> Self {
        Self { sets: vec![set], cells: [[Some(0); SIDE]; SIDE] }
    }

    /// The models in the slots of every set, repeats included.
    pub fn models(&self) -> impl Iterator<Item = &Model> {
        self.sets.iter().flat_map(|set| &set.models).flatten()
    }

    /// How far any vertex of a tuft can be from its foot.
    pub(crate) fn reach(&self) -> f32 {
        let radii = self.models().map(|model| model.data().rest_radius);
        radii.fold(0.0, f32::max) * (1.0 + SCALE_SPREAD)
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let set_count = self.sets.len();
        check::limit("clutter sets in a chunk", set_count as u64, limits::CLUTTER_SETS as u64)?;
        for set in &self.sets {
            let tufts = set.tufts_per_cell.into();
            check::limit("tufts in a cell", tufts, limits::TUFTS_PER_CELL.into())?;
        }
        let mut indices = self.cells.as_flattened().iter().flatten();
        let names_sets = indices.all(|&index| usize::from(index) < set_count);
        check::require(names_sets, "chunk", "a cell names a clutter set that the chunk lacks")
    }
}
