//! Where a picture goes.

use std::path::{self, Path, PathBuf};

use anyhow::Result;
use benilla::{Adapter, Backend, Picture, Renderer, Size};

use crate::{console, picture, threads};

#[derive(clap::Args)]
pub struct OutputOptions {
    /// The PNG to write, or - for stdout. Only an earlier PNG is replaced. For many pictures, a folder
    /// [default: the first free one of benilla.png, benilla-2.png, ...]
    #[arg(short, long, value_name = "OUT.png")]
    output: Option<PathBuf>,
}

impl OutputOptions {
    pub fn path(&self) -> Option<&Path> {
        self.output.as_deref()
    }

    /// Whether `-o` is a folder that is there, or ends as a folder's name does.
    pub fn names_folder(&self) -> bool {
        let has_slash = |path: &Path| path.to_string_lossy().ends_with(path::is_separator);
        self.path().is_some_and(|path| path.is_dir() || has_slash(path))
    }

    /// The folder for many pictures, which need not be there yet.
    pub fn folder(&self) -> Result<&Path> {
        let is_png =
            |path: &Path| path.extension().is_some_and(|it| it.eq_ignore_ascii_case("png"));
        let is_picture = |path: &Path| picture::is_stdout(path) || is_png(path);
        match self.path().filter(|path| self.names_folder() || !is_picture(path)) {
            Some(folder) => Ok(folder),
            None => Err(console::usage("many files or a pattern need a folder: give -o DIR")),
        }
    }

    /// Refuses a bad destination before anything is drawn.
    pub fn check(&self) -> Result<()> {
        self.output.as_deref().map_or(Ok(()), picture::check_destination)
    }

    /// Whether the picture would go where stdout does.
    pub fn shares_stdout(&self) -> bool {
        self.output
            .as_deref()
            .is_some_and(|path| picture::is_stdout(path) || picture::leads_to_stdout(path))
    }

    /// Saves the picture while its renderer closes, since a driver can take as long to close.
    pub fn save(&self, picture: &Picture, renderer: Renderer<impl Backend>) -> Result<()> {
        let adapter = renderer.backend().adapter().clone();
        let (path, ()) = threads::join(|| picture::save(self.path(), picture), || drop(renderer));
        Self::announce(&path?, picture.size(), &adapter);
        Ok(())
    }

    /// Says where a picture has gone, and what drew it.
    pub fn announce(path: &Path, size: Size, adapter: &Adapter) {
        let Adapter { backend, name, .. } = adapter;
        let place = if picture::is_stdout(path) { Path::new("stdout") } else { path };
        console::note(format!("wrote {}: {size}, {backend} on {name}", place.display()));
    }
}
