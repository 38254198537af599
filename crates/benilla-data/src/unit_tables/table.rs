//! A table that is read when it is first needed, and whose rows are found by a key.

use std::{collections::BTreeMap, ops::Range, sync::OnceLock};

use crate::{
    Dependencies, Error, Files, Result,
    formats::dbc::{Dbc, DbcRow},
    limits,
};

/// The columns of a row's key, padded with zeros.
type RowKey = [u32; 5];

#[derive(Debug)]
pub(super) struct LazyTable {
    name: &'static str,
    columns: usize,
    key: Range<usize>,
    /// Picks the rows that count only where no other row has their key.
    is_second_choice: fn(&DbcRow) -> bool,
    files: Files,
    loaded: OnceLock<(Result<KeyedRows>, Dependencies)>,
}

#[derive(Debug)]
struct KeyedRows {
    file: Dbc,
    /// The index of the row that counts for each key, which is the first.
    indices: BTreeMap<RowKey, usize>,
}

impl LazyTable {
    /// A table of this many columns, whose key is its id.
    pub fn new(files: &Files, name: &'static str, columns: usize) -> Self {
        Self {
            name,
            columns,
            key: 0..1,
            is_second_choice: |_| false,
            files: files.clone(),
            loaded: OnceLock::new(),
        }
    }

    /// This table, with these columns as its key.
    pub fn keyed_by(self, key: Range<usize>) -> Self {
        Self { key, ..self }
    }

    /// This table, in which the rows that `is_second_choice` picks lose to any other.
    pub fn with_second_choices(self, is_second_choice: fn(&DbcRow) -> bool) -> Self {
        Self { is_second_choice, ..self }
    }

    /// The row with this key, if there is one.
    pub fn find(&self, key: &[u32]) -> Result<Option<DbcRow<'_>>> {
        let rows = self.load()?;
        Ok(rows.indices.get(&padded(key, 0)).map(|&index| rows.file.row(index)))
    }

    /// The row with this id, which must be there.
    pub fn require(&self, id: u32) -> Result<DbcRow<'_>> {
        self.find(&[id])?.ok_or(Error::MissingRow { table: self.name, id })
    }

    /// The rows whose keys start with `prefix`, in the order of their keys.
    pub fn rows<'a>(
        &'a self,
        prefix: &[u32],
    ) -> Result<impl Iterator<Item = DbcRow<'a>> + use<'a>> {
        let rows = self.load()?;
        let indices = rows.indices.range(padded(prefix, 0)..=padded(prefix, u32::MAX));
        Ok(indices.map(|(_, &index)| rows.file.row(index)))
    }

    /// As [`Self::rows`], but a table that is missing has none.
    pub fn rows_if_there(&self, prefix: &[u32]) -> Result<Vec<DbcRow<'_>>> {
        match self.rows(prefix) {
            Ok(rows) => Ok(rows.collect()),
            Err(Error::NotFound { .. }) => Ok(Vec::new()),
            Err(error) => Err(error),
        }
    }

    /// Why the table cannot be read, if it is there and cannot.
    pub fn flaw(&self) -> Option<Error> {
        self.load().err().filter(|error| !matches!(error, Error::NotFound { .. }))
    }

    fn load(&self) -> Result<&KeyedRows> {
        let (rows, dependencies) = self.loaded.get_or_init(|| Dependencies::record(|| self.read()));
        dependencies.include();
        rows.as_ref().map_err(Error::clone)
    }

    fn read(&self) -> Result<KeyedRows> {
        let file = Dbc::require(&self.files, self.name)?.with_columns(self.columns)?;
        file.limit_rows("rows", limits::CREATURE_ROWS)?;
        let mut indices = BTreeMap::new();
        for (index, row) in file.rows().enumerate() {
            let key = padded(&row.u32_array::<5>(self.key.start)[..self.key.len()], 0);
            let chosen = indices.entry(key).or_insert(index);
            if (self.is_second_choice)(&file.row(*chosen)) && !(self.is_second_choice)(&row) {
                *chosen = index;
            }
        }
        Ok(KeyedRows { file, indices })
    }
}

fn padded(key: &[u32], padding: u32) -> RowKey {
    std::array::from_fn(|column| key.get(column).copied().unwrap_or(padding))
}
