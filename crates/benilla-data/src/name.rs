//! The names by which game files refer to each other.

use std::{
    cmp::Ordering,
    fmt,
    hash::{Hash, Hasher},
    sync::Arc,
};

/// A file's name inside the game, such as `Tileset\Elwynn\Grass.blp`.
///
/// Names compare without regard to ASCII case, and `/` equals `\`. They are bytes, since mods use
/// every code page, and they display with control characters escaped.
///
/// ```
/// use benilla_data::Name;
/// assert_eq!(Name::from("TILESET/grass.BLP"), Name::from(r"Tileset\Grass.blp"));
/// ```
#[derive(Clone, Default)]
pub struct Name(Arc<[u8]>);

impl Name {
    /// The bytes as they are hashed and compared: upper case, with `\`.
    pub(crate) fn folded(&self) -> impl Iterator<Item = u8> {
        self.0.iter().map(|&byte| if byte == b'/' { b'\\' } else { byte.to_ascii_uppercase() })
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.0.is_empty()
    }

    /// The folders, and then the file.
    pub(crate) fn parts(&self) -> impl DoubleEndedIterator<Item = &[u8]> {
        self.0.split(|byte| b"/\\".contains(byte)).filter(|part| !part.is_empty())
    }

    /// The name without its folders.
    pub(crate) fn base(&self) -> Self {
        self.parts().next_back().unwrap_or_default().into()
    }

    /// The file `other` in the same folder.
    #[must_use]
    pub fn sibling(&self, other: &Self) -> Self {
        let folder = self.0.iter().rposition(|byte| b"/\\".contains(byte)).map_or(0, |at| at + 1);
        Self([&self.0[..folder], &other.0].concat().into())
    }

    /// The bytes of the name, as it was written.
    pub fn bytes(&self) -> &[u8] {
        &self.0
    }

    /// `Inn.wmo` for `Inn_003.wmo`: the root of a file that is named as a WMO's group is.
    pub fn root_of_group(&self) -> Option<Self> {
        let (rest, ending) = self.0.split_last_chunk::<4>()?;
        let (stem, [b'_', number @ ..]) = rest.split_last_chunk::<4>()? else { return None };
        let is_group = self.has_extension("wmo") && number.iter().all(u8::is_ascii_digit);
        is_group.then(|| Self([stem, ending].concat().into()))
    }

    /// Whether the name ends as that of a model, a building or a tile does.
    pub fn is_drawable(&self) -> bool {
        ["m2", "wmo", "adt"].into_iter().any(|extension| self.has_extension(extension))
    }

    fn split_extension(&self) -> (&[u8], &[u8]) {
        match &self.0[..] {
            [stem @ .., b'.', _, _, _] | [stem @ .., b'.', b'm' | b'M', b'2'] => {
                (stem, &self.0[stem.len() + 1..])
            }
            whole => (whole, b""),
        }
    }

    pub(crate) fn has_extension(&self, extension: &str) -> bool {
        self.split_extension().1.eq_ignore_ascii_case(extension.as_bytes())
    }

    /// The file that a model's name stands for: `.mdx` and `.mdl` mean `.m2`.
    pub(crate) fn model_file(&self) -> Self {
        if self.has_extension("mdx") || self.has_extension("mdl") {
            self.with_ending(".m2")
        } else {
            self.clone()
        }
    }

    /// Drops a model's extension, if there is one, and appends `ending`.
    pub(crate) fn with_m2_ending(&self, ending: &str) -> Self {
        let file = self.model_file();
        let stem = file.without_ending(".m2").unwrap_or(file);
        Self([&stem.0, ending.as_bytes()].concat().into())
    }

    /// The name without `ending`, if it ends with that in any case.
    pub(crate) fn without_ending(&self, ending: &str) -> Option<Self> {
        let (stem, end) = self.0.split_at(self.0.len().checked_sub(ending.len())?);
        end.eq_ignore_ascii_case(ending.as_bytes()).then(|| stem.into())
    }

    /// Drops `.m2` or a three-letter extension, if there is one, and appends `ending`.
    pub(crate) fn with_ending(&self, ending: &str) -> Self {
        Self([self.split_extension().0, ending.as_bytes()].concat().into())
    }
}

impl From<&[u8]> for Name {
    fn from(bytes: &[u8]) -> Self {
        Self(bytes.into())
    }
}

impl From<&str> for Name {
    fn from(text: &str) -> Self {
        text.as_bytes().into()
    }
}

impl From<String> for Name {
    fn from(text: String) -> Self {
        text.as_bytes().into()
    }
}

impl From<&Name> for Name {
    fn from(name: &Name) -> Self {
        name.clone()
    }
}

impl Ord for Name {
    fn cmp(&self, other: &Self) -> Ordering {
        self.folded().cmp(other.folded())
    }
}

impl PartialOrd for Name {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl PartialEq for Name {
    fn eq(&self, other: &Self) -> bool {
        self.cmp(other).is_eq()
    }
}

impl Eq for Name {}

impl Hash for Name {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.folded().for_each(|byte| state.write_u8(byte));
    }
}

impl fmt::Display for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&printable(decode(&self.0)))
    }
}

impl fmt::Debug for Name {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "\"{self}\"")
    }
}

impl serde::Serialize for Name {
    fn serialize<S: serde::Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_str(self)
    }
}

/// Bytes as text: UTF-8 if they are that, and otherwise Latin-1.
pub(crate) fn decode(bytes: &[u8]) -> String {
    match str::from_utf8(bytes) {
        Ok(text) => text.to_owned(),
        Err(_) => bytes.iter().copied().map(char::from).collect(),
    }
}

/// Escapes the control characters in a text, so that it cannot drive a terminal.
pub fn printable(text: impl fmt::Display) -> String {
    let mut safe = String::new();
    for c in text.to_string().chars() {
        if c.is_control() { safe.extend(c.escape_default()) } else { safe.push(c) }
    }
    safe
}
