//! The file formats, one module each. Every count is checked against the file's length before
//! anything is allocated for it.

pub(crate) mod adt;
mod chunks;
pub mod dbc;
mod format;
pub(crate) mod m2;
pub mod mpq;
pub(crate) mod placement;
pub(crate) mod span;
pub mod texture;
pub(crate) mod wdl;
pub(crate) mod wdt;
pub(crate) mod wmo;

pub use format::Format;

/// What a drawn texture is called if its file gives it no name. It is missing, like any other.
const UNNAMED_TEXTURE: &str = "(unnamed)";

/// What a batch with no texture samples.
pub(crate) fn white() -> benilla_scene::Texture {
    static WHITE: std::sync::LazyLock<benilla_scene::Texture> =
        std::sync::LazyLock::new(|| benilla_scene::Texture::solid([u8::MAX; 4]));
    WHITE.clone()
}
