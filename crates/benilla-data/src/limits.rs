//! The largest inputs that are read. Each is well above what the game and its mods use; past one,
//! the file is refused with [`Error::Limit`](crate::Error::Limit) before anything is allocated.

/// Bytes in one file, on disk or unpacked from an archive.
pub const FILE_BYTES: usize = 128 << 20;

/// Bytes of the textures, models and buildings that one [`Assets`](crate::Assets) has loaded and that
/// are still alive. A texture counts as it is kept, and a model or a building as its files. Past
/// this, the error is [`Error::AssetLimit`](crate::Error::AssetLimit).
pub const ASSET_BYTES: usize = 2 << 30;

/// Entries in an archive's hash table, and in its block table.
pub const ARCHIVE_ENTRIES: usize = 1 << 21;

/// Files that [`list_files`](crate::list_files) finds, and loose files and folders that it meets.
pub const LISTED_FILES: usize = 1 << 20;

/// Bytes in a name that one file gives to another.
pub const NAME_BYTES: usize = 512;

/// Texels along either side of a texture.
pub const TEXTURE_SIDE: usize = 4096;

/// Tagged chunks in one file. A WDL of a full map has about 12,000.
pub const CHUNKS: usize = 1 << 16;

/// Rows in each of the five Light tables. The game's longest has 7,668.
pub const LIGHT_ROWS: usize = 1 << 18;

/// Rows in each of the tables of creatures, characters, items and game objects.
pub const CREATURE_ROWS: usize = 1 << 18;

/// Rows in `GroundEffectTexture` or `GroundEffectDoodad`. The game's longer has about 13,000.
pub const GROUND_EFFECT_ROWS: usize = 1 << 18;

/// Rows of the Light table on one map.
pub const MAP_LIGHTS: usize = 2048;

/// Tiles in a scene at once. Either continent has fewer.
pub const RESIDENT_TILES: usize = 1024;

/// Doodads, buildings and lights that one tile or one building places, those inside included.
pub const OBJECTS: usize = 1 << 17;

/// Layers of MH2O liquid over one chunk.
pub const LIQUID_LAYERS: usize = 16;

/// Groups in a WMO, whose files are numbered in three digits.
pub const GROUPS: usize = 1000;

/// Bytes in the group files of one WMO together.
pub const BUILDING_BYTES: usize = 256 << 20;

/// Vertices, indices and points of liquid in the groups of one WMO together. A capital has about
/// three million.
pub const BUILDING_ELEMENTS: usize = 12 << 20;

/// Batches in the groups of one WMO together.
pub const BUILDING_BATCHES: usize = 1 << 17;

/// Corners of the portals of one WMO, counted in each group that lists them.
pub const PORTAL_CORNERS: usize = benilla_scene::limits::PORTAL_CORNERS;

/// Textures that one tile or model names.
pub const TEXTURES: usize = 4096;

/// Lights in an M2.
pub const MODEL_LIGHTS: usize = 256;

/// Indices in the collision mesh of an M2. A large tree has about a thousand.
pub const COLLISION_INDICES: usize = 1 << 20;

/// Cameras in an M2.
pub const MODEL_CAMERAS: usize = 256;

/// Events in an M2.
pub const MODEL_EVENTS: usize = 4096;

/// Rows in `AnimationData`, whose ids have 16 bits.
pub const ANIMATION_ROWS: usize = 1 << 16;

/// Indices that the batches of one M2 or one WMO group draw between them.
pub const DRAWN_INDICES: usize = 1 << 22;

/// Pairs that lighting one WMO has to visit: a doodad and a light of its room, or a vertex and a
/// corner of a doorway.
pub const PAIRS: usize = 1 << 23;

/// Bytes that an M2's arrays may hold beyond the length of its file, by overlapping.
pub const ARRAY_OVERLAP: usize = 16 << 20;

/// Batches in one M2 or one WMO group.
pub const BATCHES: usize = 1 << 14;

/// Rows in `Map.dbc`.
pub const MAPS: usize = 1 << 14;
