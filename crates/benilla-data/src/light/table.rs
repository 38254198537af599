//! A Light table whose rows are found by their ids.

use rustc_hash::FxHashMap;

use crate::{
    Result,
    formats::dbc::{Dbc, DbcRow},
    limits,
};

#[derive(Clone, Debug)]
pub(super) struct IndexedTable {
    pub file: Dbc,
    /// The index of the last row with each id.
    indices: FxHashMap<u32, usize>,
}

impl IndexedTable {
    /// Indexes a table, which must have this many columns.
    pub fn new(file: Dbc, columns: usize) -> Result<Self> {
        let file = file.with_columns(columns)?;
        file.limit_rows("rows", limits::LIGHT_ROWS)?;
        let indices = file.rows().enumerate().map(|(index, row)| (row.id(), index)).collect();
        Ok(Self { file, indices })
    }

    pub fn get(&self, id: u32) -> Option<DbcRow<'_>> {
        Some(self.file.row(*self.indices.get(&id)?))
    }
}
