//! Lists the files of a game folder.

use std::{collections::BTreeSet, path::PathBuf};

use crate::{
    Error, Files, Name, Result, UnitTables, assets::group_file, convert::map::MapLayout,
    files::FilePlace, formats::dbc::Dbc, limits, maps,
};

/// The tables that are read. An archive with no list file is asked for each.
const TABLES: [&str; 19] = [
    "AnimationData",
    "CharHairGeosets",
    "CharSections",
    "CharacterFacialHairStyles",
    "ChrRaces",
    "CreatureDisplayInfo",
    "CreatureDisplayInfoExtra",
    "CreatureModelData",
    "GameObjectDisplayInfo",
    "GroundEffectDoodad",
    "GroundEffectTexture",
    "HelmetGeosetVisData",
    "ItemDisplayInfo",
    "Light",
    "LightFloatBand",
    "LightIntBand",
    "LightParams",
    "LightSkybox",
    "Map",
];

/// What [`list_files`] has found.
#[derive(Clone, Debug, Default)]
#[non_exhaustive]
pub struct FileList {
    /// The files, each once, in the order of their names.
    pub files: Vec<ListedFile>,
    /// The archives that have no list file. They may hold more than is listed.
    pub unlisted_archives: Vec<PathBuf>,
    /// The folders, list files and tables that could not be read. The list does without them.
    pub errors: Vec<Error>,
}

impl FileList {
    /// The names that a [`Subject`](crate::Subject) can be loaded from: the models, buildings and
    /// tiles, without the groups of those buildings.
    pub fn subjects(&self) -> impl Iterator<Item = &Name> {
        let is_listed = |name: Name| self.files.binary_search_by(|it| it.name.cmp(&name)).is_ok();
        let names = self.files.iter().map(|file| &file.name);
        names.filter(move |name| name.is_drawable() && !name.root_of_group().is_some_and(is_listed))
    }
}

/// A file that [`Files::read`] finds.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct ListedFile {
    /// The file's name in the game.
    pub name: Name,
    /// Where the file is read from. Of several with one name, it is the one that overrides the rest.
    pub place: FilePlace,
}

/// Lists the files that are there: loose ones, those in the archives' list files, and those that
/// the tables name.
///
/// An archive keeps only hashes of its names, so a file is known only if something names it. The
/// tables name the maps with their tiles, the models of creatures, objects and items, and the
/// creatures' skins. A file that a patch has deleted is left out, and so are the archives themselves.
///
/// ```
/// use benilla_data::{Files, NamePattern, list_files};
///
/// let files = Files::default().with("Wolf.m2", *b"MD20").with("Wolf.blp", *b"BLP2");
/// let mut models = list_files(&files)?.files;
/// let pattern = NamePattern::new("*.m2");
/// models.retain(|file| pattern.matches(&file.name));
/// assert_eq!(models.len(), 1);
/// # Ok::<(), benilla_data::Error>(())
/// ```
///
/// # Errors
///
/// [`Error::Limit`] if there are more than [`limits::LISTED_FILES`]. Any other trouble only goes
/// into [`FileList::errors`].
pub fn list_files(files: &Files) -> Result<FileList> {
    let mut list = FileList::default();
    let mut names = files.loose_names(&mut list.errors)?;
    names.retain(|name| !(name.has_extension("mpq") && name.parts().count() == 1));

    for archive in files.archives() {
        match archive.read_list_file() {
            Ok(Some(list_file)) => {
                for name in list_file.names() {
                    add_if_there(&mut names, files, name)?;
                }
            }
            Ok(None) => list.unlisted_archives.push(archive.path().to_owned()),
            Err(error) => list.errors.push(error),
        }
    }
    // Loose files have all been found already.
    if !files.archives().is_empty() {
        for add in [add_tables, add_maps, add_models, add_skins] {
            list.errors.extend(add(&mut names, files).err());
        }
        add_groups(&mut names, files)?;
    }

    for name in names {
        // A folder that cannot be listed is among the errors already.
        if let Ok(Some(place)) = files.place_of(&name) {
            list.files.push(ListedFile { name, place });
        }
    }
    // Models and skins come from the same tables, so they can fail alike.
    list.errors.dedup_by_key(|error| error.to_string());
    Ok(list)
}

/// Adds a name if a file has it, and says whether one has.
fn add_if_there(names: &mut BTreeSet<Name>, files: &Files, name: Name) -> Result<bool> {
    let is_there = files.contains(&name).unwrap_or(false);
    if is_there && names.insert(name) && names.len() > limits::LISTED_FILES {
        Error::limit(&files.to_string(), "files", names.len() as u64, limits::LISTED_FILES)?;
    }
    Ok(is_there)
}

/// The file of each table that is read.
pub(crate) fn table_names() -> impl Iterator<Item = Name> {
    TABLES.into_iter().map(Dbc::file_name)
}

fn add_tables(names: &mut BTreeSet<Name>, files: &Files) -> Result<()> {
    for name in table_names() {
        add_if_there(names, files, name)?;
    }
    Ok(())
}

/// Adds the WDT, the WDL, and the tiles or the building of each map.
fn add_maps(names: &mut BTreeSet<Name>, files: &Files) -> Result<()> {
    for map in maps(files)? {
        for ending in [".wdt", ".wdl"] {
            add_if_there(names, files, map.file(ending))?;
        }
        // A damaged WDT is listed itself, and names nothing.
        let layout = files.require(map.file(".wdt")).and_then(|wdt| MapLayout::parse(&wdt));
        let Ok(MapLayout { tiles, wmo, .. }) = layout else { continue };
        let tiles = tiles.into_iter().map(|tile| map.tile_file(tile));
        for name in tiles.chain(wmo.map(|wmo| wmo.name)) {
            add_if_there(names, files, name)?;
        }
    }
    Ok(())
}

fn add_models(names: &mut BTreeSet<Name>, files: &Files) -> Result<()> {
    for name in UnitTables::new(files).models()? {
        add_if_there(names, files, name)?;
    }
    Ok(())
}

fn add_skins(names: &mut BTreeSet<Name>, files: &Files) -> Result<()> {
    let tables = UnitTables::new(files);
    let displays = tables.display_ids_if_there()?;
    for outfit in displays.into_iter().filter_map(|display| tables.display(display).ok()) {
        for name in outfit.texture_files() {
            add_if_there(names, files, name.clone())?;
        }
    }
    Ok(())
}

/// Adds the groups of each WMO, which are numbered from 0.
fn add_groups(names: &mut BTreeSet<Name>, files: &Files) -> Result<()> {
    let roots: Vec<_> = names.iter().filter(|name| name.has_extension("wmo")).cloned().collect();
    for root in roots {
        for number in 0..limits::GROUPS {
            if !add_if_there(names, files, group_file(&root, number))? {
                break;
            }
        }
    }
    Ok(())
}
