//! The file in which an archive may list the names of the others.

use crate::{Name, Source, limits};

/// An archive's `(listfile)`. It may name files that are not there, and miss some that are.
pub(crate) struct ListFile(pub(super) Source);

impl ListFile {
    pub fn names(&self) -> impl Iterator<Item = Name> {
        let lines = self.0.bytes().split(|byte| b"\r\n;".contains(byte));
        let is_of_archive = |line: &[u8]| line.starts_with(b"(") && line.ends_with(b")");
        let is_name = move |line: &&[u8]| {
            (1..=limits::NAME_BYTES).contains(&line.len()) && !is_of_archive(line)
        };
        lines.filter(is_name).map(Name::from)
    }
}
