//! A map's identity, and the names of its files.

use benilla_math::grid::TileId;

use crate::Name;

/// One of the maps that [`maps`](crate::maps()) lists.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
pub struct MapEntry {
    /// The map's id, by which the Light tables know it. A map that `Map.dbc` lacks has none.
    pub id: Option<u32>,
    /// The map's directory under `World\Maps`.
    pub name: Name,
    /// What the game calls the map, in English.
    pub title: Option<Name>,
}

impl MapEntry {
    /// What a folder with maps holds, for a message about one that has none.
    pub const EXPECTED: &str =
        r"the archives of 1.12.1 (terrain.MPQ and so on), or World\Maps\NAME\NAME.wdt";

    /// A map that `Map.dbc` does not list.
    pub(crate) fn unlisted(name: Name) -> Self {
        Self { id: None, name, title: None }
    }

    /// The name of a tile's ADT.
    pub fn tile_file(&self, tile: TileId) -> Name {
        self.file(&format!("_{tile}.adt"))
    }

    /// `World\Maps\<name>\<name><ending>`.
    pub(crate) fn file(&self, ending: &str) -> Name {
        let name = self.name.bytes();
        [br"World\Maps\", name, br"\", name, ending.as_bytes()].concat()[..].into()
    }
}
