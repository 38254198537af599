//! The largest inputs that are read. Each is well above what the game and its mods use; past one,
//! the file is refused with [`Error::Limit`](crate::Error::Limit) before anything is allocated.

/// Bytes in one file, on disk or unpacked from an archive.
pub const FILE_BYTES: usize = 128 << 20;

/// Entries in an archive's hash table, and in its block table.
pub const ARCHIVE_ENTRIES: usize = 1 << 21;

/// Bytes in a name that one file gives to another.
pub const NAME_BYTES: usize = 1024;

/// Texels along either side of a texture.
pub const TEXTURE_SIDE: usize = 4096;

/// Tagged chunks in one file. A WDL of a full map has about 12,000.
pub const CHUNKS: usize = 1 << 16;

/// Rows in each of the five Light tables. The game's longest has 7,668.
pub const LIGHT_ROWS: usize = 1 << 18;

/// Rows of the Light table on one map.
pub const MAP_LIGHTS: usize = 2048;
