//! The folder of an export, which any number of shards may share.

use std::{
    fs::{self, File},
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail};
use benilla::{Picture, glam::UVec2};

use super::{
    grid::MAX_ZOOM,
    manifest::Manifest,
    missing::Missing,
    stamp::{self, Stamp},
};
use crate::atomic;

const MANIFEST: &str = "map.json";
const PAGE: &str = "index.html";
const STITCHED: &str = "stitched.png";

pub struct Folder {
    root: PathBuf,
    pub missing: Missing,
    /// Locked, and shared, by every run that is writing here.
    manifest: File,
}

impl Folder {
    /// Takes a folder for this export, unless that would mix with another or overwrite anything.
    pub fn claim(root: &Path, manifest: &Manifest) -> Result<Self> {
        let path = root.join(MANIFEST);
        let claim = || {
            fs::create_dir_all(root)?;
            let zooms = (0..=MAX_ZOOM).map(|zoom| zoom.to_string());
            let mut names = zooms.chain([PAGE, STITCHED].map(String::from));
            // Every run writes the manifest first, so this look must come before that for it.
            let taken = names.find(|name| root.join(name).exists());
            match (fs::read(&path), taken) {
                (Ok(earlier), _) => manifest.check_same(&earlier).map_err(elsewhere)?,
                (Err(error), _) if error.kind() != ErrorKind::NotFound => bail!(error),
                (_, Some(name)) => {
                    return Err(elsewhere(anyhow!("it has {name} but no {MANIFEST}")));
                }
                (_, None) if atomic::create(&path, manifest.json()?.as_bytes())? => {}
                (_, None) => manifest.check_same(&fs::read(&path)?).map_err(elsewhere)?,
            }
            Ok(File::open(&path)?)
        };
        let file = claim().with_context(|| format!("cannot export to {}", root.display()))?;
        // The lock only guards the sweep, which a file system with no locks goes without.
        _ = file.lock_shared();
        let folder = Self { root: root.into(), missing: Missing::of_export(root), manifest: file };
        if !folder.page().exists() {
            atomic::create(&folder.page(), manifest.page()?.as_bytes())?;
        }
        Ok(folder)
    }

    pub fn page(&self) -> PathBuf {
        self.root.join(PAGE)
    }

    pub fn stitched(&self) -> PathBuf {
        self.root.join(STITCHED)
    }

    /// The picture in a column and a row.
    pub fn picture(&self, zoom: u32, at: UVec2) -> PathBuf {
        self.root.join(zoom.to_string()).join(at.x.to_string()).join(format!("{}.png", at.y))
    }

    /// A picture that would come out the same is left untouched.
    pub fn write(&self, zoom: u32, at: UVec2, picture: &Picture, stamp: Stamp) -> Result<()> {
        let (path, mut bytes) = (self.picture(zoom, at), Vec::new());
        stamp.writer(&mut bytes, picture.size())?.write_image_data(picture.rgba())?;
        if fs::read(&path).is_ok_and(|earlier| earlier == bytes) {
            return Ok(());
        }
        let folder = atomic::folder_of(&path);
        fs::create_dir_all(folder).with_context(|| format!("cannot make {}", folder.display()))?;
        atomic::write(&path, &bytes)
    }

    /// The stamp of a picture that is made from these of `zoom`.
    pub fn stamp_of(&self, zoom: u32, parts: impl IntoIterator<Item = UVec2>) -> Stamp {
        let digest = |at| stamp::digest(&self.picture(zoom, at)).unwrap_or_default();
        Stamp::of(parts.into_iter().map(digest))
    }

    /// Removes what killed runs left behind, unless another run is under way.
    pub fn sweep(&self) {
        if self.manifest.unlock().is_ok() && self.manifest.try_lock().is_ok() {
            let zooms =
                (0..=MAX_ZOOM).flat_map(|zoom| fs::read_dir(self.root.join(zoom.to_string())));
            zooms.flatten().flatten().for_each(|column| atomic::remove_drafts(&column.path()));
            atomic::remove_drafts(&self.root);
            self.missing.sweep();
        }
    }
}

fn elsewhere(why: anyhow::Error) -> anyhow::Error {
    anyhow!("{why:#}. Choose another folder, or remove this one")
}
