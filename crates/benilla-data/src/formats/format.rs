//! Telling the formats apart.

use super::span::Span;
use crate::{Name, Result, Source};

/// A kind of file that is read.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Format {
    /// A tile of terrain.
    Adt,
    /// A texture.
    Blp,
    /// A table.
    Dbc,
    /// A model.
    M2,
    /// An archive.
    Mpq,
    /// A texture of the other kind.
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

impl Format {
    /// Bytes that [`Format::of`] needs from the start of a file.
    pub(crate) const SIGNATURE: usize = 16;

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

    /// Goes by the first bytes. Where they say nothing it goes by the name, so that the reader of
    /// that format can say what is wrong.
    pub fn of(name: impl Into<Name>, source: &Source) -> Result<Self> {
        let tag = |offset: usize| source.bytes().get(offset..offset + 4).unwrap_or_default();
        let by_content = match (tag(0), tag(12)) {
            (b"MD20" | b"MD21", _) => Some(Self::M2),
            (b"WDBC", _) => Some(Self::Dbc),
            (b"MPQ\x1A", _) => Some(Self::Mpq),
            ([b'B', b'L', b'P', _], _) => Some(Self::Blp),
            (b"REVM", b"RDHM") => Some(Self::Adt),
            (b"REVM", b"DHPM") => Some(Self::Wdt),
            (b"REVM", b"DHOM") => Some(Self::Wmo),
            (b"REVM", b"PGOM") => Some(Self::WmoGroup),
            (b"REVM", b"FOAM" | b"OMWM") => Some(Self::Wdl),
            _ => None,
        };
        let name = name.into().bytes().to_ascii_lowercase();
        let by_name = Self::EXTENSIONS.iter().find(|known| name.ends_with(known.0.as_bytes()));
        by_content.or(by_name.map(|known| known.1)).ok_or_else(|| {
            let known = "ADT, BLP, DBC, M2, MPQ, TGA, WDL, WDT and WMO";
            Span::new(source).unsupported("of an unknown format", known)
        })
    }
}

impl std::fmt::Display for Format {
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
