//! The columns of the DBC tables that are read, in the layouts of 1.12. They count from 0, and
//! column 0 is the row's id.

/// `Map.dbc`. Later layouts have the id and the directory in the same columns.
pub(crate) mod map {
    pub const COUNT: usize = 42;
    pub const DIRECTORY: usize = 1;
    pub const ENGLISH_TITLE: usize = 4;
}

/// `AnimationData.dbc`.
pub(crate) mod animation {
    pub const COUNT: usize = 7;
    pub const NAME: usize = 1;
    pub const WEAPON_FLAGS: usize = 2;
    /// The id of the animation that a model without this one plays.
    pub const FALLBACK: usize = 6;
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
    pub const COUNT: usize = 16;
    pub const PATH: usize = 2;
    pub const SCALE: usize = 4;
    pub const COLLISION_WIDTH: usize = 14;
    pub const COLLISION_HEIGHT: usize = 15;
}

/// `CreatureDisplayInfo.dbc`.
pub(crate) mod creature_display {
    pub const COUNT: usize = 12;
    /// An id in `CreatureModelData`.
    pub const MODEL: usize = 1;
    /// An id in `CreatureDisplayInfoExtra`, or 0.
    pub const EXTRA: usize = 3;
    pub const SCALE: usize = 4;
    /// The opacity, of 255.
    pub const ALPHA: usize = 5;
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

/// `CreatureDisplayInfoExtra.dbc`: the looks and the clothes of an NPC.
pub(crate) mod creature_extra {
    pub const COUNT: usize = 19;
    pub const RACE: usize = 1;
    pub const SEX: usize = 2;
    pub const SKIN_COLOR: usize = 3;
    pub const FACE: usize = 4;
    pub const HAIR_STYLE: usize = 5;
    pub const HAIR_COLOR: usize = 6;
    pub const FACIAL_HAIR: usize = 7;
    /// Ids in `ItemDisplayInfo`, in the order of `ItemSlot`.
    pub const ITEMS: std::ops::Range<usize> = 8..18;
    pub const BAKED_TEXTURE: usize = 18;
}

/// `ChrRaces.dbc`.
pub(crate) mod race {
    pub const COUNT: usize = 29;
    pub const FLAGS: usize = 1;
    /// The id in `CreatureDisplayInfo` of a man, and then of a woman.
    pub const DISPLAYS: usize = 4;
    pub const HELMET_PREFIX: usize = 6;
    /// The name that the race has in the names of files.
    pub const NAME: usize = 15;
    pub const ENGLISH_TITLE: usize = 17;

    /// The flag of a race whose feet no boots are painted on.
    pub const BARE_FEET: u32 = 0x2;
}

/// `CharSections.dbc`: the textures of characters' looks.
pub(crate) mod character_section {
    pub const COUNT: usize = 10;
    /// The race, the sex, the `CharacterSection`, the variation and the colour.
    pub const KEY: std::ops::Range<usize> = 1..6;
    /// The first of three files.
    pub const PATHS: usize = 6;
    pub const FLAGS: usize = 9;

    /// The flag of a row that counts only where no other has its key.
    pub const SECOND_CHOICE: u32 = 0x1;
}

/// `CharHairGeosets.dbc`.
pub(crate) mod hair_geoset {
    pub const COUNT: usize = 6;
    /// The race, the sex and the style.
    pub const KEY: std::ops::Range<usize> = 1..4;
    pub const GEOSET: usize = 4;
}

/// `CharacterFacialHairStyles.dbc`. It alone has no id.
pub(crate) mod facial_hair {
    pub const COUNT: usize = 9;
    /// The race, the sex and the style.
    pub const KEY: std::ops::Range<usize> = 0..3;
    /// The first of three variants of geosets.
    pub const VARIANTS: usize = 6;
}

/// `ItemDisplayInfo.dbc`.
pub(crate) mod item_display {
    pub const COUNT: usize = 23;
    /// The first of two models' names. Only shoulder pads have a second.
    pub const MODELS: usize = 1;
    /// The first of those models' two textures.
    pub const TEXTURES: usize = 3;
    /// The first of three geoset values.
    pub const GEOSETS: usize = 6;
    /// The id in `HelmetGeosetVisData` for a man, and then for a woman.
    pub const HELMET_ROWS: usize = 12;
    /// The first of eight textures' names, in the order of `BodyRegion::CLOTHED`.
    pub const REGIONS: usize = 14;
}

/// `HelmetGeosetVisData.dbc`.
pub(crate) mod helmet_geosets {
    pub const COUNT: usize = 6;
    /// The first of five masks of races.
    pub const MASKS: usize = 1;
}

/// `GameObjectDisplayInfo.dbc`.
pub(crate) mod game_object_display {
    pub const COUNT: usize = 12;
    /// An M2 or a WMO.
    pub const PATH: usize = 1;
}
