//! Patterns that pick files by their names.

use wildmatch::WildMatch;

use crate::{Name, name::decode};

/// A pattern for the names of game files, in which case does not count and `/` equals `\`.
///
/// `*` stands for any text, folders included, and `?` for one character. A pattern that names no
/// folder also matches the name of a file without its folders. Plain text matches each name that
/// contains it.
///
/// ```
/// use benilla_data::{Name, NamePattern};
///
/// let wolf = Name::from(r"Creature\Wolf\Wolf.m2");
/// assert!(NamePattern::new("creature/*.m2").matches(&wolf));
/// assert!(NamePattern::new("w?lf.*").matches(&wolf));
/// assert!(NamePattern::new("wolf").matches(&wolf));
/// assert!(!NamePattern::new("world/*").matches(&wolf));
/// ```
#[derive(Clone, Debug)]
pub struct NamePattern {
    wildcards: WildMatch,
    names_folder: bool,
}

impl NamePattern {
    /// Reads a pattern. An ending of `.mdx` or `.mdl` means `.m2`, and a shell's `**/` means `*`.
    pub fn new(text: &str) -> Self {
        let mut text = folded(&Name::from(text).model_file()).replace(r"**\", "*");
        if !Self::has_wildcards(&text) {
            text = format!("*{text}*");
        }
        Self { wildcards: WildMatch::new(&text), names_folder: text.contains('\\') }
    }

    /// Whether a text has a `*` or a `?`.
    pub fn has_wildcards(text: &str) -> bool {
        text.contains(['*', '?'])
    }

    /// Whether the pattern picks a name.
    pub fn matches(&self, name: &Name) -> bool {
        self.wildcards.matches(&folded(name))
            || (!self.names_folder && self.wildcards.matches(&folded(&name.base())))
    }
}

fn folded(name: &Name) -> String {
    decode(name.bytes()).to_lowercase().replace('/', "\\")
}
