//! Values that were typed with spaces and no quotes, as in `--at -8950, -132, 110`.

use std::ffi::OsString;

/// An option whose value has several parts.
struct Compound {
    option: &'static str,
    separator: char,
    /// How many parts it must have. Until it has those, a number that follows is the next part.
    parts: usize,
}

const COMPOUNDS: [Compound; 8] = [
    Compound { option: "--at", separator: ',', parts: 3 },
    Compound { option: "--look", separator: ',', parts: 3 },
    Compound { option: "--light-at", separator: ',', parts: 3 },
    Compound { option: "--pixel", separator: ',', parts: 2 },
    Compound { option: "--size", separator: 'x', parts: 2 },
    Compound { option: "--time", separator: ':', parts: 2 },
    Compound { option: "--weather", separator: ':', parts: 2 },
    Compound { option: "--shard", separator: '/', parts: 2 },
];

impl Compound {
    /// `value` with `word` appended, if that word goes on with it.
    fn continued(&self, value: &str, word: &str) -> Option<String> {
        let is_separator = |letter: char| letter.to_ascii_lowercase() == self.separator;
        let parts = value.split(is_separator).filter(|part| !part.is_empty()).count();
        let is_numbers =
            word.split(is_separator).all(|part| part.is_empty() || part.parse::<f64>().is_ok());
        if parts >= self.parts || word.is_empty() || !is_numbers {
            return None;
        }
        if value.ends_with(is_separator) || word.starts_with(is_separator) {
            Some(format!("{value}{word}"))
        } else {
            Some(format!("{value}{}{word}", self.separator))
        }
    }
}

/// Puts the values that the shell has split back together. Other arguments pass unchanged.
pub fn rejoin(arguments: impl IntoIterator<Item = OsString>) -> Vec<OsString> {
    let mut joined: Vec<OsString> = Vec::new();
    for argument in arguments {
        match continued(&joined, &argument) {
            Some(longer) => {
                joined.pop();
                joined.push(longer.into());
            }
            None => joined.push(argument),
        }
    }
    joined
}

/// The last of the `earlier` arguments with `word` appended, if it is a value that `word` goes on.
fn continued(earlier: &[OsString], word: &OsString) -> Option<String> {
    let [.., before, last] = earlier else { return None };
    let last = last.to_str()?;
    let word = word.to_str()?;
    let find = |option: &str| COMPOUNDS.iter().find(|compound| compound.option == option);
    match last.split_once('=') {
        Some((option, value)) => {
            Some(format!("{option}={}", find(option)?.continued(value, word)?))
        }
        None => find(before.to_str()?)?.continued(last, word),
    }
}
