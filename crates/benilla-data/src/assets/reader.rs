//! Reads files, and collects what goes wrong for the next report.

use std::{
    collections::{BTreeMap, BTreeSet},
    sync::Mutex,
};

use super::{cache::lock, meter::AssetMeter};
use crate::{Error, Files, Name, Report, Result, Source, Warning, dependencies, limits};

/// Reads files for any number of threads, and names each trouble once.
#[derive(Debug)]
pub(super) struct ReportingReader {
    pub files: Files,
    /// Counts what is made of the files.
    pub meter: AssetMeter,
    log: Mutex<ReportLog>,
    /// The files that have been read before they were needed.
    ahead: Mutex<BTreeMap<Name, Source>>,
}

#[derive(Debug, Default)]
struct ReportLog {
    /// What the next report will hold.
    pending: Report,
    /// Every message so far, [folded](crate::report::folded) so that none is reported twice.
    messages: BTreeSet<String>,
}

impl ReportingReader {
    pub fn new(files: &Files, byte_limit: usize) -> Self {
        Self {
            files: files.clone(),
            meter: AssetMeter::new(byte_limit),
            log: Mutex::default(),
            ahead: Mutex::default(),
        }
    }

    /// Parses a file if it is there. A failure goes into the report.
    pub fn read<T>(&self, name: &Name, parse: impl FnOnce(&Source) -> Result<T>) -> Option<T> {
        let source = self.or_report(self.source(name)).flatten()?;
        self.or_report(parse(&source))
    }

    /// Reads a file that may be absent, or takes the one that has been read ahead.
    pub fn source(&self, name: &Name) -> Result<Option<Source>> {
        let kept = lock(&self.ahead).remove(name);
        match kept {
            Some(source) => dependencies::note_content(name, Ok(Some(source))),
            None => self.files.read(name),
        }
    }

    /// Reads a file, lets `look` see it, and keeps it for [`source`](Self::source). Once as much is
    /// kept as one building may have, it reads no more.
    pub fn read_ahead<T>(&self, name: &Name, look: impl FnOnce(&Source) -> T) -> Option<T> {
        let kept: usize = lock(&self.ahead).values().map(|source| source.bytes().len()).sum();
        if kept > limits::BUILDING_BYTES {
            return None;
        }
        let source = self.source(name).ok()??;
        let seen = look(&source);
        lock(&self.ahead).insert(name.clone(), source);
        Some(seen)
    }

    /// Drops the files that were read ahead and not used.
    pub fn forget_read_ahead(&self) {
        lock(&self.ahead).clear();
    }

    /// Returns the value, or moves the error into the report.
    pub fn or_report<T>(&self, result: Result<T>) -> Option<T> {
        result.map_err(|error| self.report_error(error)).ok()
    }

    pub fn report_error(&self, error: Error) {
        dependencies::note_error();
        let mut log = lock(&self.log);
        if log.is_new(&error) {
            log.pending.errors.push(error);
        }
    }

    pub fn warn(&self, warning: Warning) {
        let mut log = lock(&self.log);
        if log.is_new(&warning) {
            log.pending.warnings.push(warning);
        }
    }

    /// Looks for a file again, and lets any trouble with it be reported once more.
    pub fn forget_file(&self, name: &Name) {
        let base = name.base().to_string().to_ascii_lowercase();
        lock(&self.log).messages.retain(|message| !message.contains(&base));
        lock(&self.ahead).remove(name);
        self.or_report(self.files.look_again(name));
    }

    /// Takes what has come up since the last call, sorted.
    pub fn take_report(&self) -> Report {
        let mut report = std::mem::take(&mut lock(&self.log).pending);
        report.warnings.sort();
        report.errors.sort_by_cached_key(Error::to_string);
        report
    }
}

impl ReportLog {
    fn is_new(&mut self, message: &impl ToString) -> bool {
        self.messages.insert(crate::report::folded(&message.to_string()))
    }
}
