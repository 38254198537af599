//! The folder of an export, which any number of shards may share.

use std::{
    collections::BTreeSet,
    fs::{self, File},
    io::ErrorKind,
    path::{Path, PathBuf},
};

use anyhow::{Context, Result, anyhow, bail, ensure};
use benilla::{
    Picture,
    glam::{UVec2, uvec2},
    math::grid::TileId,
};

use super::{
    grid::{self, MAX_ZOOM, Shard},
    manifest::Manifest,
    owned::{FileKind, SHARD_HEADER},
    page,
    stamp::{self, AdapterId, Stamp},
};
use crate::{atomic, console};

const MANIFEST: &str = "map.json";
const PAGE: &str = "index.html";
const STITCHED: &str = "stitched.png";
const INPUTS: &str = ".inputs";
/// Where each shard notes its adapter, until a plain run has merged its tiles.
const SHARDS: &str = ".shards";
/// Where older exports hold notes of missing game files, each named by the CRC of its content.
const MISSING: &str = ".missing";

pub struct ExportFolder {
    root: PathBuf,
    /// Every run that is writing here holds a shared lock on this file.
    manifest: File,
}

impl ExportFolder {
    /// Takes a folder for this export, unless that would mix with another or overwrite anything.
    pub fn claim(root: &Path, manifest: &Manifest) -> Result<Self> {
        let path = root.join(MANIFEST);
        let claim = || {
            fs::create_dir_all(root)?;
            let zooms = (0..=MAX_ZOOM).map(|zoom| zoom.to_string());
            let mut names = zooms.chain([PAGE, STITCHED, INPUTS, SHARDS].map(String::from));
            // Every run writes the manifest first, so look for the other names before reading it.
            let taken = names.find(|name| root.join(name).exists());
            match (fs::read(&path), taken) {
                (Ok(earlier), _) => manifest.check_same(&earlier).map_err(with_advice)?,
                (Err(error), _) if error.kind() != ErrorKind::NotFound => bail!(error),
                (_, Some(name)) => {
                    return Err(with_advice(anyhow!("it has {name} but no {MANIFEST}")));
                }
                (_, None) if atomic::create(&path, manifest.json()?.as_bytes())? => {}
                (_, None) => manifest.check_same(&fs::read(&path)?).map_err(with_advice)?,
            }
            Ok(File::open(&path)?)
        };
        let file = claim().with_context(|| format!("cannot export to {}", root.display()))?;
        // The lock only guards the sweep, which a file system with no locks goes without.
        _ = file.lock_shared();
        let folder = Self { root: root.into(), manifest: file };
        if !folder.page().exists() {
            atomic::create(&folder.page(), page::text(root, manifest)?.as_bytes())?;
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

    pub fn tile(&self, tile: TileId) -> PathBuf {
        self.picture(MAX_ZOOM, uvec2(tile.column(), tile.row()))
    }

    pub fn write_tile(&self, tile: TileId, picture: &Picture, stamp: Stamp) -> Result<()> {
        let mut bytes = Vec::new();
        stamp.writer(&mut bytes, picture.size())?.write_image_data(picture.rgba())?;
        FileKind::Picture.write(&self.tile(tile), &bytes)
    }

    fn inputs(&self, tile: TileId) -> PathBuf {
        self.root.join(INPUTS).join(tile.to_string())
    }

    /// The list of the game files that `tile` was last loaded from.
    pub fn read_inputs(&self, tile: TileId) -> Option<Vec<u8>> {
        let path = self.inputs(tile);
        if FileKind::Inputs.is_at(&path) { fs::read(path).ok() } else { None }
    }

    pub fn write_inputs(&self, tile: TileId, list: &[u8]) -> Result<()> {
        FileKind::Inputs.write(&self.inputs(tile), list)
    }

    fn shard_note(&self, shard: Shard) -> PathBuf {
        self.root.join(SHARDS).join(shard.file_name())
    }

    /// Notes which adapter draws the tiles of `shard`.
    pub fn write_shard_note(&self, shard: Shard, adapter: &AdapterId) -> Result<()> {
        FileKind::ShardNote.write(&self.shard_note(shard), &[SHARD_HEADER, &adapter.0].concat())
    }

    /// The shards that have not been merged yet, each with its adapter.
    pub fn read_shard_notes(&self) -> Vec<(Shard, AdapterId)> {
        let mut shards = Vec::new();
        for entry in fs::read_dir(self.root.join(SHARDS)).into_iter().flatten().flatten() {
            if let Some(shard) = Shard::from_file_name(&entry.file_name().to_string_lossy())
                && FileKind::ShardNote.is_at(&entry.path())
                && let Ok(note) = fs::read(entry.path())
            {
                let adapter = note.strip_prefix(SHARD_HEADER).unwrap_or_default();
                shards.push((shard, AdapterId(adapter.to_vec())));
            }
        }
        shards
    }

    pub fn remove_shard_note(&self, shard: Shard) -> Result<()> {
        FileKind::ShardNote.remove(&self.shard_note(shard))
    }

    /// The stamp of a picture that is made from these of `zoom`.
    pub fn stamp_of(&self, zoom: u32, parts: impl IntoIterator<Item = UVec2>) -> Stamp {
        let describe = |at: UVec2| {
            let digest = stamp::digest(&self.picture(zoom, at)).unwrap_or_default();
            [at.to_string().into_bytes(), digest]
        };
        Stamp::of(parts.into_iter().flat_map(describe))
    }

    /// Removes the pictures and lists of the tiles that are not among `tiles` any longer.
    pub fn remove_vanished(&self, tiles: &[TileId]) -> Result<()> {
        let present: BTreeSet<_> = tiles.iter().copied().collect();
        let absent: Vec<_> = TileId::all().filter(|tile| !present.contains(tile)).collect();
        for zoom in 0..=MAX_ZOOM {
            for &at in grid::pictures(&absent, zoom).difference(&grid::pictures(tiles, zoom)) {
                FileKind::Picture.remove(&self.picture(zoom, at.into()))?;
            }
        }
        absent.into_iter().try_for_each(|tile| FileKind::Inputs.remove(&self.inputs(tile)))
    }

    /// Removes what killed runs and older versions left behind, unless another run is under way.
    pub fn sweep(&self) {
        if self.manifest.unlock().is_err() || self.manifest.try_lock().is_err() {
            return;
        }
        atomic::remove_drafts(&self.root);
        for note in fs::read_dir(self.root.join(MISSING)).into_iter().flatten().flatten() {
            if note.file_type().is_ok_and(|kind| kind.is_file())
                && let Ok(name) = fs::read(note.path())
                && note.file_name() == *format!("{:08x}", crc32fast::hash(&name))
            {
                _ = fs::remove_file(note.path());
            }
        }
        let mut folders =
            vec![self.root.join(INPUTS), self.root.join(SHARDS), self.root.join(MISSING)];
        for zoom in 0..=MAX_ZOOM {
            let zoom_folder = self.root.join(zoom.to_string());
            folders.extend((0..1_u32 << zoom).map(|column| zoom_folder.join(column.to_string())));
            folders.push(zoom_folder);
        }
        for folder in folders {
            atomic::remove_drafts(&folder);
            // Only an empty folder goes.
            _ = fs::remove_dir(folder);
        }
    }

    /// Brings the page and the manifest up to date with the map's tiles, which ends the run.
    pub fn finish(self, manifest: &Manifest) -> Result<()> {
        let page = self.page();
        drop(self.manifest);
        let earlier = fs::read_to_string(&page).unwrap_or_default();
        let current = page::text(&self.root, manifest)?;
        if page::is_outdated(&earlier, &current) {
            if page::is_unedited(&earlier) && !page.is_symlink() {
                atomic::write(&page, current.as_bytes())?;
            } else {
                console::warn(format!(
                    "{} was edited, so it is left as it is; delete it and rerun for a current one",
                    page.display()
                ));
            }
        }
        let path = self.root.join(MANIFEST);
        let earlier = fs::read(&path).with_context(|| format!("cannot read {}", path.display()))?;
        if !manifest.is_current(&earlier)? {
            ensure!(!path.is_symlink(), "cannot write {}: it is a link", path.display());
            atomic::write(&path, manifest.json()?.as_bytes())?;
        }
        Ok(())
    }
}

fn with_advice(why: anyhow::Error) -> anyhow::Error {
    anyhow!("{why:#}. Choose another folder, or remove this one")
}
