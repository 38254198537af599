//! The file in which an archive may list the names of the others.

use crate::{Name, Source, limits};

/// An archive's `(listfile)`. It may name files that are not there, and miss some that are.
pub(crate) struct ListFile(pub(super) Source);

impl ListFile {
    /// Every line that is not empty.
    pub fn lines(&self) -> impl Iterator<Item = &[u8]> {
        self.0.bytes().split(|byte| b"\r\n;".contains(byte)).filter(|line| !line.is_empty())
    }

    /// The names of game files, without the archive's own files, such as `(attributes)`.
    pub fn names(&self) -> impl Iterator<Item = Name> {
        self.lines().filter(|line| is_game_file(line)).map(Name::from)
    }
}

fn is_game_file(line: &[u8]) -> bool {
    let is_archives_own = line.starts_with(b"(") && line.ends_with(b")");
    line.len() <= limits::NAME_BYTES && !is_archives_own
}
