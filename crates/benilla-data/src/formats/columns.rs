//! The columns of the DBC tables that are read, in the layouts of 1.12. They count from 0, and
//! column 0 is always the row's id.

/// `Map.dbc`. Later layouts have the id and the directory in the same columns.
pub(crate) mod map {
    pub const COUNT: usize = 42;
    pub const DIRECTORY: usize = 1;
    pub const ENGLISH_TITLE: usize = 4;
}

/// `Light.dbc`: a sphere on a map, and the profiles that apply in it.
pub(crate) mod light {
    pub const COUNT: usize = 12;
    pub const MAP: usize = 1;
    /// The first of three coordinates.
    pub const POSITION: usize = 2;
    pub const INNER_RADIUS: usize = 5;
    pub const OUTER_RADIUS: usize = 6;
    /// The first of five ids in `LightParams`, in the order of `daylight::Slot`.
    pub const PROFILES: usize = 7;
}

/// `LightParams.dbc`: the values of a profile that do not change with the time of day.
pub(crate) mod light_params {
    pub const COUNT: usize = 9;
    pub const HIGHLIGHT: usize = 1;
    /// An id in `LightSkybox`, or 0.
    pub const SKYBOX: usize = 2;
    pub const GLOW: usize = 4;
    /// The alpha of a shallow river, and then of a deep one.
    pub const RIVER_ALPHAS: usize = 5;
    /// The alpha of a shallow ocean, and then of a deep one.
    pub const OCEAN_ALPHAS: usize = 7;
}

/// `LightIntBand.dbc` and `LightFloatBand.dbc`: one value of a profile over the day.
pub(crate) mod light_band {
    pub const COUNT: usize = 34;
    pub const KEY_COUNT: usize = 1;
    /// The first of sixteen times.
    pub const TIMES: usize = 2;
    /// The first of sixteen values.
    pub const VALUES: usize = 18;
}

/// `LightSkybox.dbc`.
pub(crate) mod light_skybox {
    pub const COUNT: usize = 2;
    pub const MODEL_PATH: usize = 1;
}

/// `CreatureModelData.dbc`.
pub(crate) mod creature_model {
    pub const PATH: usize = 2;
}

/// `CreatureDisplayInfo.dbc`.
pub(crate) mod creature_display {
    /// An id in `CreatureModelData`.
    pub const MODEL: usize = 1;
    /// The first of three skins' names.
    pub const SKINS: usize = 6;
}

/// `GroundEffectTexture.dbc`: the clutter that grows on a kind of ground.
pub(crate) mod ground_effect {
    pub const COUNT: usize = 7;
    /// The first of four numbers in `GroundEffectDoodad`, each of which may be −1.
    pub const SLOTS: usize = 1;
    pub const TUFTS_PER_CELL: usize = 5;
}

/// `GroundEffectDoodad.dbc`: the models of clutter.
pub(crate) mod ground_effect_doodad {
    pub const COUNT: usize = 3;
    /// The number by which slots name the row. It is not the row's id.
    pub const NUMBER: usize = 1;
    pub const FILE_NAME: usize = 2;
}
