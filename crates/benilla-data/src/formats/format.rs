//! Telling the formats apart.

use super::span::FileSpan;
use crate::{Name, Result, Source};

/// A file format that benilla reads.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FileFormat {
    /// A tile of terrain.
    Adt,
    /// A texture in the game's own format.
    Blp,
    /// One of the game's tables.
    Dbc,
    /// A model.
    M2,
    /// An archive.
    Mpq,
    /// A texture in the Truevision format.
    Tga,
    /// A map's horizon.
    Wdl,
    /// A map's list of tiles.
    Wdt,
    /// The root of a building.
    Wmo,
    /// One group of a building.
    WmoGroup,
}

impl FileFormat {
    /// Bytes that [`FileFormat::of`] needs from the start of a file.
    pub(crate) const SIGNATURE_BYTES: usize = 16;

    const EXTENSIONS: [(&str, Self); 10] = [
        (".adt", Self::Adt),
        (".blp", Self::Blp),
        (".dbc", Self::Dbc),
        (".m2", Self::M2),
        (".mdx", Self::M2),
        (".mpq", Self::Mpq),
        (".tga", Self::Tga),
        (".wdl", Self::Wdl),
        (".wdt", Self::Wdt),
        (".wmo", Self::Wmo),
    ];

    /// Tells a file's format by its first bytes. Where they say nothing it goes by the name, so
    /// that the reader of that format can say what is wrong.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`](crate::Error::Unsupported) if neither is of a known format.
    pub fn of(name: impl Into<Name>, source: &Source) -> Result<Self> {
        let known = "ADT, BLP, DBC, M2, MPQ, TGA, WDL, WDT and WMO";
        let format = Self::by_content(source.bytes()).or_else(|| Self::by_name(&name.into()));
        format.ok_or_else(|| FileSpan::new(source).unsupported("of an unknown format", known))
    }

    fn by_content(bytes: &[u8]) -> Option<Self> {
        match bytes.first_chunk()? {
            b"MD20" | b"MD21" => Some(Self::M2),
            b"WDBC" => Some(Self::Dbc),
            b"MPQ\x1A" => Some(Self::Mpq),
            [b'B', b'L', b'P', _] => Some(Self::Blp),
            // Tags are stored reversed. MVER has twelve bytes, and the chunk after it decides.
            b"REVM" => match bytes.get(12..Self::SIGNATURE_BYTES)? {
                b"RDHM" => Some(Self::Adt),
                b"DHPM" => Some(Self::Wdt),
                b"DHOM" => Some(Self::Wmo),
                b"PGOM" => Some(Self::WmoGroup),
                b"FOAM" | b"OMWM" => Some(Self::Wdl),
                _ => None,
            },
            _ => None,
        }
    }

    fn by_name(name: &Name) -> Option<Self> {
        let name = name.bytes().to_ascii_lowercase();
        for (extension, format) in Self::EXTENSIONS {
            if name.ends_with(extension.as_bytes()) {
                return Some(format);
            }
        }
        None
    }
}

impl std::fmt::Display for FileFormat {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        f.pad(match self {
            Self::Adt => "an ADT tile",
            Self::Blp => "a BLP texture",
            Self::Dbc => "a DBC table",
            Self::M2 => "an M2 model",
            Self::Mpq => "an MPQ archive",
            Self::Tga => "a TGA texture",
            Self::Wdl => "a WDL horizon",
            Self::Wdt => "a WDT map",
            Self::Wmo => "a WMO root",
            Self::WmoGroup => "a WMO group",
        })
    }
}
