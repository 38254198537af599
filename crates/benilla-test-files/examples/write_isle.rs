//! `write_isle FOLDER` writes the game folder that the browser's tests open, and a model to drop.

use std::{error::Error, fs, path::PathBuf};

use benilla_test_files::make::{self, Folder, land, m2::M2, units};
use wow_mpq::ListfileOption;

/// The last tile is out of sight of the others.
const TILES: [(u32, u32); 3] = [(32, 32), (33, 32), (40, 40)];
/// A page that took this name for HTML would show it in bold.
const MARKED_UP: &str = r"Props\<b>bold.m2";

fn main() -> Result<(), Box<dyn Error>> {
    let target = PathBuf::from(std::env::args_os().nth(1).ok_or("usage: write_isle FOLDER")?);
    let loose = Folder::new();
    land::write(&loose, &TILES);

    let mut archive = make::archive().listfile_option(ListfileOption::Generate);
    let files = loose.files();
    for file in benilla_data::list_files(&files)?.files {
        let bytes = files.require(&file.name)?.bytes().to_vec();
        archive = archive.add_file_data(bytes, &file.name.to_string());
    }
    for (name, bytes) in units::game() {
        archive = archive.add_file_data(bytes, &name);
    }
    let maps = make::dbc(2, &[7, 1], b"\0Isle\0");
    archive = archive.add_file_data(maps, r"DBFilesClient\Map.dbc");
    archive = archive.add_file_data(M2::triangle("<i>absent.blp").0, MARKED_UP);
    fs::create_dir_all(target.join("WoW/Data"))?;
    archive.build(target.join("WoW/Data/terrain.MPQ"))?;

    fs::create_dir_all(target.join("dropped"))?;
    for name in ["sail.m2", "snow.blp"] {
        fs::copy(loose.path(name), target.join("dropped").join(name))?;
    }
    Ok(())
}
