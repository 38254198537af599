//! The copy of Leaflet that lets an export's page work offline.

use std::{fs, path::Path};

use anyhow::{Context, Result, ensure};

use crate::atomic;

/// The copy's folder in an export.
const FOLDER: &str = "leaflet";
const SCRIPT: &str = "leaflet.js";
/// The script comes last, since a page takes the copy to be whole once that is there.
const FILES: [&str; 7] = [
    "images/layers.png",
    "images/layers-2x.png",
    "images/marker-icon.png",
    "images/marker-icon-2x.png",
    "images/marker-shadow.png",
    "leaflet.css",
    SCRIPT,
];

const LOCAL_TAGS: &str = r#"<link rel="stylesheet" href="leaflet/leaflet.css">
<script src="leaflet/leaflet.js"></script>"#;
const ONLINE_TAGS: &str = r#"<link rel="stylesheet" href="https://unpkg.com/leaflet@1.9.4/dist/leaflet.css" crossorigin=""
      integrity="sha256-p4NxAoJBhIIN+hmNHrzRCf9tD/miZyoHS5obTRR9BMY=">
<script src="https://unpkg.com/leaflet@1.9.4/dist/leaflet.js" crossorigin=""
        integrity="sha256-20nQCchB9co0qIjJZRGuk2/Z9VM+kNiyxNV1lvTlZBo="></script>"#;

/// The content of each of [`FILES`].
pub struct Leaflet(Vec<Vec<u8>>);

impl Leaflet {
    /// Reads Leaflet 1 from its npm package, or from its unpacked download.
    pub fn read(folder: &Path) -> Result<Self> {
        let in_package = folder.join("dist");
        let folder = if in_package.is_dir() { &in_package } else { folder };
        let read = |name: &&str| {
            let path = folder.join(name);
            fs::read(&path).with_context(|| {
                format!("--leaflet needs the folder of Leaflet 1; cannot read {}", path.display())
            })
        };
        FILES.iter().map(read).collect::<Result<_>>().map(Self)
    }

    /// Writes the copy into an export. It replaces nothing.
    pub fn copy_into(&self, export: &Path) -> Result<()> {
        for (name, bytes) in FILES.iter().zip(&self.0) {
            let path = export.join(FOLDER).join(name);
            atomic::make_folder(atomic::folder_of(&path))?;
            ensure!(
                fs::read(&path).is_ok_and(|it| it == *bytes) || atomic::create(&path, bytes)?,
                "cannot write {}: another file is there. Move its folder away and rerun",
                path.display()
            );
        }
        Ok(())
    }
}

/// The HTML that loads the export's copy, or without one the published library.
pub fn tags(export: &Path) -> &'static str {
    if export.join(FOLDER).join(SCRIPT).is_file() { LOCAL_TAGS } else { ONLINE_TAGS }
}
