//! `benilla check`.

use std::path::PathBuf;

use anyhow::{Result, ensure};
use benilla::data::{CheckCounts, Files, Findings, FolderCheck, NamePattern, Outcome};
use serde_json::{Value, json};

use crate::console::{self, count};

/// The messages that the summary shows of each cause.
const EXAMPLES: usize = 5;
/// Each outcome, with its key in the JSON and its words in the summary.
const OUTCOMES: [(Outcome, &str, &str); 3] = [
    (Outcome::Refused, "refused", "refused"),
    (Outcome::Missing, "missing", "missing"),
    (Outcome::NotDrawn, "not_drawn", "not drawn"),
];

#[derive(clap::Args)]
pub struct CheckArgs {
    /// Part of a name, or a pattern with * and ?, such as 'World/Maps/MyIsle/*' [default: everything]
    pattern: Option<String>,
    /// The game's folder, its Data folder, or a folder of loose files
    #[arg(long, value_name = "DIR")]
    data: PathBuf,
    /// Also fail if anything is missing or not drawn
    #[arg(long)]
    strict: bool,
    /// Print JSON, with every message
    #[arg(long)]
    json: bool,
}

impl CheckArgs {
    pub fn run(self) -> Result<()> {
        let files = Files::open(&self.data)?;
        let pattern = self.pattern.as_deref().map(NamePattern::new);
        let check = FolderCheck::new(&files, pattern.as_ref())?;
        let counts = check.counts();
        let progress = console::progress_bar("checking", counts.total())?;
        let findings = check.run(|done| progress.inc(done as u64));
        drop(progress);

        if self.json {
            console::print_json(&record(counts, &findings))?;
        } else {
            console::print(summary(counts, &findings))?;
        }
        let matching = self.pattern.map(|it| format!(" that match {it}")).unwrap_or_default();
        ensure!(counts.total() > 0, "there are no game files{matching} in {}", files.summary());
        for (outcome, _, words) in OUTCOMES {
            let is_failure = self.strict || outcome == Outcome::Refused;
            let found = findings.count(outcome);
            ensure!(!is_failure || found == 0, "{} {words}", count(found, "thing"));
        }
        Ok(())
    }
}

fn record(counts: CheckCounts, findings: &Findings) -> Value {
    let mut record = json!({ "checked": counts });
    for (outcome, key, _) in OUTCOMES {
        let causes = findings.causes().filter(|(cause, _)| cause.outcome == outcome);
        record[key] = causes
            .map(|(cause, messages)| json!({ "cause": cause.name, "messages": messages }))
            .collect();
    }
    record
}

fn summary(counts: CheckCounts, findings: &Findings) -> Vec<String> {
    let mut lines = Vec::new();
    for (outcome, _, words) in OUTCOMES {
        for (cause, messages) in findings.causes().filter(|(cause, _)| cause.outcome == outcome) {
            lines.push(format!("{words}: {} ({})", cause.name, messages.len()));
            lines.extend(messages.iter().take(EXAMPLES).map(|message| format!("  {message}")));
            if messages.len() > EXAMPLES {
                lines.push(format!("  and {} more; --json has all", messages.len() - EXAMPLES));
            }
        }
    }
    let checked = [
        count(counts.maps, "map"),
        count(counts.tiles, "tile"),
        count(counts.buildings, "building"),
        count(counts.models, "model"),
        count(counts.textures, "texture"),
        count(counts.units, "unit"),
        count(counts.tables, "table"),
    ];
    let found = OUTCOMES.map(|(outcome, _, words)| format!("{} {words}", findings.count(outcome)));
    lines.push(format!("checked {}: {}", checked.join(", "), found.join(", ")));
    lines
}
