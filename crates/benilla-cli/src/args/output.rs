//! Where a picture goes.

use std::{
    path::{Path, PathBuf},
    thread,
};

use anyhow::Result;
use benilla::{Adapter, Backend, Picture, Renderer};

use crate::{console, picture};

#[derive(clap::Args)]
pub struct OutputOptions {
    /// The PNG to write, or - for stdout. Only an earlier PNG is replaced
    /// [default: the first free one of benilla.png, benilla-2.png, ...]
    #[arg(short, long, value_name = "OUT.png")]
    output: Option<PathBuf>,
}

impl OutputOptions {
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
        let Adapter { backend, name, .. } = renderer.backend().adapter().clone();
        let path = thread::scope(|scope| {
            let saving = scope.spawn(|| picture::save(self.output.as_deref(), picture));
            drop(renderer);
            saving.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic))
        })?;
        let place = if picture::is_stdout(&path) { Path::new("stdout") } else { &path };
        console::note(format!(
            "wrote {}: {}, {backend} on {name}",
            place.display(),
            picture.size()
        ));
        Ok(())
    }
}
