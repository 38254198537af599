//! `benilla devices`.

use anyhow::Result;
use benilla::{BackendError, BackendOptions, Candidate};
use serde::Serialize;

use crate::{args::BackendName, console};

#[derive(clap::Args)]
pub struct DevicesArgs {
    /// Print JSON
    #[arg(long)]
    json: bool,
}

/// An adapter, or with no `name` a backend that has none.
#[derive(Default, Serialize)]
struct AdapterRow {
    backend: String,
    number: Option<usize>,
    name: Option<String>,
    kind: Option<String>,
    driver: Option<String>,
    /// Whether its backend takes it when no adapter is named.
    default: bool,
    unusable: Option<String>,
}

impl DevicesArgs {
    pub fn run(self) -> Result<()> {
        let rows: Vec<_> = BackendName::AUTO_ORDER.into_iter().flat_map(rows).collect();
        if self.json {
            return console::print_json(&rows);
        }
        let heading = ["backend", "number", "adapter", "kind", "driver", "state"].map(String::from);
        let mut table = vec![heading];
        for row in rows {
            let state = match row.unusable {
                Some(why) => format!("unusable: {why}"),
                None if row.default => "default".into(),
                None => "usable".into(),
            };
            let number = row.number.map(|number| number.to_string());
            let cells = [Some(row.backend), number, row.name, row.kind, row.driver, Some(state)];
            table.push(cells.map(|cell| cell.unwrap_or_else(|| "-".into())));
        }
        console::print_table(table)
    }
}

fn rows(backend: BackendName) -> Vec<AdapterRow> {
    let none = |why| {
        vec![AdapterRow {
            backend: backend.to_string(),
            unusable: Some(why),
            ..AdapterRow::default()
        }]
    };
    let candidates = match backend.adapters() {
        Ok(candidates) if candidates.is_empty() => {
            return none("no driver lists an adapter".into());
        }
        Ok(candidates) => candidates,
        Err(BackendError::NoAdapter(why)) => return none(why),
        Err(error) => return none(error.to_string()),
    };
    let default = BackendOptions::default().choose(&candidates).ok();
    let mut rows = Vec::new();
    for (number, Candidate { adapter, unusable }) in candidates.into_iter().enumerate() {
        rows.push(AdapterRow {
            backend: backend.to_string(),
            number: Some(number),
            name: Some(adapter.name),
            kind: Some(format!("{:?}", adapter.kind).to_lowercase()),
            driver: Some(adapter.driver),
            default: default == Some(number),
            unusable,
        });
    }
    rows
}
