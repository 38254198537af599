//! The tables and the models of ground clutter.

use benilla_data::Files;

use super::{dbc, m2::M2, plain_blp};

/// `GroundEffectTexture` and `GroundEffectDoodad`.
///
/// | Effect id | Slots | Tufts in a cell |
/// |---|---|---|
/// | 0 | grass, empty, flower, grass | 3 |
/// | 1 | flower, flower, flower, a number that is not listed | stored as 0 |
/// | 2 | all empty | 2 |
pub fn tables() -> [Vec<u8>; 2] {
    const EMPTY: u32 = u32::MAX;
    let effects =
        [[0, 0, EMPTY, 1, 0, 3, 0], [1, 1, 1, 1, 77, 0, 0], [2, EMPTY, EMPTY, EMPTY, EMPTY, 2, 0]];
    let doodads = [[1, 0, 1], [2, 1, 11]];
    [
        dbc(7, effects.as_flattened(), b"\0"),
        dbc(3, doodads.as_flattened(), b"\0Grass.mdl\0Flower.mdx\0"),
    ]
}

/// The [`tables`], and the grass. The flower's model is left missing.
pub fn files() -> Files {
    let [effects, doodads] = tables();
    Files::default()
        .with(r"DBFilesClient\GroundEffectTexture.dbc", effects)
        .with(r"DBFilesClient\GroundEffectDoodad.dbc", doodads)
        .with(r"World\NoDXT\Detail\Grass.m2", M2::triangle("blades.blp").0)
        .with("blades.blp", plain_blp([20, 220, 40, 255]))
}
