//! WGSL files, and how they join into modules. The build script shares this file.

use std::collections::{BTreeMap, BTreeSet};

const IMPORT: &str = "//#import ";
const PROGRAM: &str = "//#program ";

/// The error for an import of a WGSL file that does not exist.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnknownFile(pub String);

impl std::fmt::Display for UnknownFile {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "no WGSL file is named {}", self.0)
    }
}

impl std::error::Error for UnknownFile {}

/// WGSL files by name: `formulas/light`, `programs/terrain` and so on.
///
/// Two kinds of comment line join them:
///
/// - `//#import formulas/light formulas/fog` puts those files first, each once.
/// - `//#program terrain_2 LAYERS=2u` makes the file a program of that name, with those
///   constants. A file may have several.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Sources(pub(crate) BTreeMap<String, String>);

impl Sources {
    /// Makes one module of `wgsl`, by putting every file that it imports in front of it.
    ///
    /// # Errors
    ///
    /// If an import names no file.
    pub fn compose(&self, wgsl: &str) -> Result<String, UnknownFile> {
        let mut module = String::new();
        self.append(wgsl, &mut BTreeSet::new(), &mut module)?;
        Ok(module)
    }

    /// The name and the whole text of every program.
    ///
    /// # Errors
    ///
    /// If an import names no file.
    pub fn programs(&self) -> Result<Vec<(String, String)>, UnknownFile> {
        let mut programs = Vec::new();
        for text in self.0.values() {
            for mut words in directives(text, PROGRAM) {
                let name = words.next().unwrap_or_default();
                let constants = words.map(|constant| format!("const {constant};\n"));
                programs.push((name.into(), constants.collect::<String>() + &self.compose(text)?));
            }
        }
        Ok(programs)
    }

    fn append<'a>(
        &'a self,
        wgsl: &'a str,
        seen: &mut BTreeSet<&'a str>,
        module: &mut String,
    ) -> Result<(), UnknownFile> {
        for name in directives(wgsl, IMPORT).flatten() {
            if seen.insert(name) {
                let text = self.0.get(name).ok_or_else(|| UnknownFile(name.into()))?;
                self.append(text, seen, module)?;
            }
        }
        module.extend([wgsl, "\n"]);
        Ok(())
    }
}

/// The words of each line that starts with `prefix`.
fn directives<'a>(
    wgsl: &'a str,
    prefix: &'static str,
) -> impl Iterator<Item = std::str::SplitWhitespace<'a>> {
    let lines = wgsl.lines().filter_map(move |line| line.trim_start().strip_prefix(prefix));
    lines.map(str::split_whitespace)
}
