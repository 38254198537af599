//! The names of the textures in archives, as far as their list files give them.

use std::{collections::BTreeSet, sync::Arc};

use rustc_hash::FxHashMap;

use crate::{Name, formats::mpq::Archive};

/// The most names that are taken from the list files. The whole game has some 40,000 textures.
const MOST_TEXTURES: usize = 1 << 19;

/// The names of packed textures, by folder. Some may have been deleted by a patch.
#[derive(Debug, Default)]
pub(super) struct PackedTextures(FxHashMap<Name, BTreeSet<Name>>);

impl PackedTextures {
    /// The game reads no list file, so a damaged one counts as absent.
    pub fn read(archives: &[Arc<Archive>]) -> Self {
        let mut textures = Self::default();
        let mut names_left = MOST_TEXTURES;
        for archive in archives {
            let Ok(Some(list)) = archive.read_list_file() else { continue };
            for name in list.names().filter(|name| name.has_extension("blp")).take(names_left) {
                textures.0.entry(folder_of(&name)).or_default().insert(name.base());
                names_left -= 1;
            }
        }
        textures
    }

    /// The textures in the folder of `name`, without that folder.
    pub fn beside(&self, name: &Name) -> impl Iterator<Item = Name> {
        self.0.get(&folder_of(name)).into_iter().flatten().cloned()
    }
}

fn folder_of(name: &Name) -> Name {
    name.sibling(&Name::default())
}
