//! What has come of each of many files: the progress bar, the messages and the exit code.

use std::{collections::BTreeSet, path::PathBuf};

use anyhow::{Result, bail};
use benilla::data::{Report, Warning};
use indicatif::ProgressBar;
use serde_json::{Value, json};

use crate::{args::InputFile, console};

/// The most inputs that the last message names.
const FAILURES_NAMED: usize = 8;

pub struct BatchSummary<'a> {
    inputs: &'a [InputFile],
    outcomes: Vec<InputOutcome>,
    /// The warnings of all inputs, each once.
    warnings: BTreeSet<Warning>,
    progress: ProgressBar,
}

/// An input can have both a picture and errors, if a file that it names is damaged.
#[derive(Clone, Default)]
struct InputOutcome {
    is_written: bool,
    /// Whether it has failed, so that its writer has nothing to add.
    has_failed: bool,
    errors: Vec<String>,
}

impl<'a> BatchSummary<'a> {
    pub fn new(inputs: &'a [InputFile]) -> Result<Self> {
        Ok(Self {
            inputs,
            outcomes: vec![InputOutcome::default(); inputs.len()],
            warnings: BTreeSet::new(),
            progress: console::progress_bar("pictures", inputs.len())?,
        })
    }

    pub fn add_notes(&self, index: usize, notes: &[String]) {
        for note in notes {
            self.progress.suspend(|| console::note(format!("{}: {note}", self.inputs[index])));
        }
    }

    /// Takes the report of loading an input, and prints its errors.
    pub fn add_report(&mut self, index: usize, report: Report) {
        self.warnings.extend(report.warnings);
        for error in report.errors {
            self.add_error(index, &error.into());
        }
    }

    /// Records why an input has no picture.
    pub fn fail(&mut self, index: usize, error: &anyhow::Error) {
        if !std::mem::replace(&mut self.outcomes[index].has_failed, true) {
            self.add_error(index, error);
        }
    }

    /// Records that all work on an input is over.
    pub fn finish(&mut self, index: usize, written: Result<()>) {
        match written {
            Ok(()) => self.outcomes[index].is_written = true,
            Err(error) => self.fail(index, &error),
        }
        self.progress.inc(1);
    }

    fn add_error(&mut self, index: usize, error: &anyhow::Error) {
        let text = format!("{error:#}");
        // An error of usage comes as a whole line.
        let text = text.trim_start_matches("error: ").trim_end();
        let input = self.inputs[index].to_string();
        self.progress.suspend(|| match text.starts_with(&input) {
            true => console::error(text),
            false => console::error(format_args!("{input}: {text}")),
        });
        self.outcomes[index].errors.push(text.to_owned());
    }

    /// Clears the progress bar, and prints the warnings.
    pub fn print_warnings(&mut self, list_missing: bool) {
        self.progress.finish_and_clear();
        let warnings = std::mem::take(&mut self.warnings).into_iter().collect();
        let report = Report { warnings, errors: Vec::new() };
        console::print_report(&report, list_missing);
    }

    pub fn pictures_written(&self) -> usize {
        self.outcomes.iter().filter(|outcome| outcome.is_written).count()
    }

    /// A record for each input. `paths` are those of their pictures.
    pub fn json(&self, paths: &[PathBuf]) -> Value {
        let record = |(index, outcome): (usize, &InputOutcome)| {
            json!({
                "input": self.inputs[index].to_string(),
                "picture": outcome.is_written.then(|| paths[index].to_string_lossy()),
                "errors": outcome.errors,
            })
        };
        self.outcomes.iter().enumerate().map(record).collect()
    }

    /// Fails if any input had an error.
    pub fn fail_on_errors(&self) -> Result<()> {
        let mut problems = Vec::new();
        for (is_written, what) in [(false, "not drawn"), (true, "drawn without a damaged file")] {
            let mut names = Vec::new();
            for (input, outcome) in self.inputs.iter().zip(&self.outcomes) {
                if outcome.is_written == is_written && !outcome.errors.is_empty() {
                    names.push(input.to_string());
                }
            }
            let count = names.len();
            if count > FAILURES_NAMED {
                names.truncate(FAILURES_NAMED);
                names.push(format!("and {} more", count - FAILURES_NAMED));
            }
            if count > 0 {
                let total = console::count(self.inputs.len(), "file");
                problems.push(format!("{count} of {total} {what}: {}", names.join(", ")));
            }
        }
        if !problems.is_empty() {
            bail!(problems.join("; "));
        }
        Ok(())
    }
}
