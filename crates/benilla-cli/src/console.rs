//! Results go to stdout and messages to stderr. No text from a file can drive the terminal.

use std::{
    cell::RefCell,
    collections::BTreeMap,
    fmt::Display,
    io::{self, Write},
};

use anyhow::{Context, Result, ensure};
use benilla::data::{Name, Report, Warning, printable};
use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;
use serde_json::Value;

/// More missing files than this are summed up.
const MISSING_FILES_LISTED: usize = 8;

thread_local! {
    /// The messages that [`collect_notes`] holds back.
    static HELD_NOTES: RefCell<Option<Vec<String>>> = const { RefCell::new(None) };
}

/// Prints a message to stderr. A failure to write it is ignored.
pub fn note(message: impl Display) {
    let message = printable(message);
    HELD_NOTES.with_borrow_mut(|held| match held {
        Some(held) => held.push(message),
        None => _ = writeln!(io::stderr(), "{message}"),
    });
}

/// Runs `work`, and returns its messages in place of printing them.
pub fn collect_notes<T>(work: impl FnOnce() -> T) -> (T, Vec<String>) {
    let outer = HELD_NOTES.replace(Some(Vec::new()));
    let result = work();
    (result, HELD_NOTES.replace(outer).unwrap_or_default())
}

pub fn warn(message: impl Display) {
    note(format_args!("warning: {message}"));
}

pub fn error(message: impl Display) {
    note(format_args!("error: {message}"));
}

/// An error of usage that is found after parsing. It makes the exit code 2.
pub fn usage(message: impl Display) -> anyhow::Error {
    let message = format!("{}\n", printable(message));
    clap::Error::raw(clap::error::ErrorKind::ValueValidation, message).into()
}

/// Prints the warnings and errors of loading. Many missing files become one summary, unless
/// `list_missing` is set.
pub fn print_report(report: &Report, list_missing: bool) {
    print_missing_files(&report.warnings, list_missing);
    print_other_problems(report);
}

/// Prints the errors, and the warnings that are not about a missing file.
pub fn print_other_problems(report: &Report) {
    report.warnings.iter().filter(|warning| warning.missing_file().is_none()).for_each(warn);
    report.errors.iter().for_each(error);
}

/// Prints which files are missing: each on a line if they are few or `list` is set.
pub fn print_missing_files(warnings: &[Warning], list: bool) {
    let missing: Vec<_> = warnings.iter().filter(|it| it.missing_file().is_some()).collect();
    if list || missing.len() <= MISSING_FILES_LISTED {
        missing.into_iter().for_each(warn);
        return;
    }
    let mut by_kind: BTreeMap<&str, Vec<&Name>> = BTreeMap::new();
    for (kind, name) in missing.iter().filter_map(|warning| warning.missing_file()) {
        by_kind.entry(kind).or_default().push(name);
    }
    let kinds: Vec<_> = by_kind
        .into_iter()
        .map(|(kind, names)| match names[..] {
            [name] => format!("{kind} {name}"),
            _ => format!("{} such as {}", count(names.len(), kind), names[0]),
        })
        .collect();
    warn(format_args!(
        "{} are missing: {}; --list-missing names them all, and --data says where to look",
        count(missing.len(), "file"),
        kinds.join(", "),
    ));
}

/// Fails if `report` has errors. A command that has worked on past them ends with this.
pub fn fail_on_errors(report: &Report) -> Result<()> {
    ensure!(report.errors.is_empty(), "{} could not be used", count(report.errors.len(), "file"));
    Ok(())
}

/// A progress bar, which shows only on a terminal, and is cleared when it is dropped.
pub fn progress_bar(label: &'static str, length: usize) -> Result<ProgressBar> {
    let style = ProgressStyle::with_template("{prefix} {wide_bar} {pos}/{len}, {eta} left")?;
    let bar = ProgressBar::new(length as u64).with_style(style).with_prefix(label);
    Ok(bar.with_finish(ProgressFinish::AndClear))
}

/// `1 tile` or `2 tiles`.
pub fn count(number: usize, noun: &str) -> String {
    format!("{number} {noun}{}", if number == 1 { "" } else { "s" })
}

/// Prints a result. A reader that stops early, as `head` does, is no failure.
pub fn print(lines: impl IntoIterator<Item = impl Display>) -> Result<()> {
    let mut out = io::BufWriter::new(io::stdout().lock());
    let written = lines.into_iter().try_for_each(|line| writeln!(out, "{}", printable(line)));
    match written.and_then(|()| out.flush()) {
        Err(error) if error.kind() == io::ErrorKind::BrokenPipe => Ok(()),
        written => written.context("cannot write to stdout"),
    }
}

pub fn print_json(value: &impl Serialize) -> Result<()> {
    print(serde_json::to_string_pretty(value)?.lines())
}

/// Prints rows in aligned columns.
pub fn print_table<const N: usize>(rows: impl IntoIterator<Item = [String; N]>) -> Result<()> {
    let rows: Vec<_> = rows.into_iter().collect();
    let widest = |column: usize| rows.iter().map(|row| row[column].chars().count()).max();
    let widths: Vec<_> = (0..N - 1).filter_map(widest).chain([0]).collect();
    print(rows.iter().map(|row| {
        let cells = row.iter().zip(&widths).map(|(cell, &width)| format!("{cell:width$}  "));
        cells.collect::<String>().trim_end().to_owned()
    }))
}

/// Prints a record as JSON, or as a table of its fields with a line for each name in a list.
pub fn print_record(record: &impl Serialize, json: bool) -> Result<()> {
    if json {
        return print_json(record);
    }
    // Through text, since an `f32` that is widened into a `Value` gains nine digits.
    let fields: serde_json::Map<_, _> = serde_json::from_str(&serde_json::to_string(record)?)?;
    let text = |value: &Value| value.as_str().map_or_else(|| value.to_string(), str::to_owned);
    let mut rows = Vec::new();
    for (mut key, value) in fields {
        let lines = match &value {
            Value::Null => vec!["none".to_owned()],
            Value::Array(list) if list.iter().any(|item| item.is_string() || item.is_object()) => {
                list.iter().map(text).collect()
            }
            _ => vec![text(&value)],
        };
        for line in lines {
            // Only the first line of a field shows its key.
            rows.push([std::mem::take(&mut key), line]);
        }
    }
    print_table(rows)
}
