//! DBC tables: rows of 32-bit columns, then a block of strings.

use super::span::{Fields, Span};
use crate::{Error, Files, Name, Result, Source};

const HEADER: usize = 20;

/// A table. It does not know its own schema: the caller names columns by number, from 0.
#[derive(Clone, Debug)]
pub struct Dbc {
    source: Source,
    rows: usize,
    columns: usize,
    row_size: usize,
    string_size: usize,
}

/// One row of a [`Dbc`]. A column past its end reads as zero.
#[derive(Clone, Copy)]
pub struct Row<'a> {
    columns: &'a [[u8; 4]],
    place: Span<'a>,
    strings: Span<'a>,
}

impl Dbc {
    /// Reads `DBFilesClient\<table>.dbc`, or else a bare `<table>.dbc`, if either is there.
    pub fn open(files: &Files, table: &str) -> Result<Option<Self>> {
        files.read(Self::locate(files, table)?)?.map(Self::parse).transpose()
    }

    /// Like [`Dbc::open`], for a table that must be there.
    pub fn require(files: &Files, table: &str) -> Result<Self> {
        Self::parse(files.require(Self::locate(files, table)?)?)
    }

    /// Tables are often extracted into a folder of their own.
    fn locate(files: &Files, table: &str) -> Result<Name> {
        let name = Name::from(format!(r"DBFilesClient\{table}.dbc"));
        Ok(if !files.contains(&name)? && files.contains(name.base())? { name.base() } else { name })
    }

    /// Checks that the rows and the strings are all there.
    pub fn parse(source: Source) -> Result<Self> {
        let file = Span::new(&source);
        file.expect_magic(b"WDBC")?;
        let header = file.record::<HEADER>("the header", 0)?;
        let [rows, columns, row_size, string_size] = header.at::<[u32; 4]>(4).map(|n| n as usize);
        let body = file.part("the rows", HEADER, rows.saturating_mul(row_size))?;
        // A few tables have one-byte columns, so a row can be shorter than four bytes a column.
        if rows > 0 && (columns == 0 || columns > row_size) {
            return Err(body.damaged(format_args!("{row_size} bytes are not {columns} columns")));
        }
        // A string block that declares too much is clamped, unless it ends inside a string.
        let strings_start = HEADER + body.bytes.len();
        let ends_whole = match file.skip(strings_start).bytes.last() {
            Some(&last) => last == 0,
            None => string_size <= 1,
        };
        if !ends_whole {
            file.part("the strings", strings_start, string_size)?;
        }
        Ok(Self { source, rows, columns, row_size, string_size })
    }

    /// Refuses, by name, a table whose rows are not `columns` 32-bit columns.
    pub fn with_columns(self, columns: usize) -> Result<Self> {
        if (self.columns, self.row_size) == (columns, 4 * columns) {
            return Ok(self);
        }
        Err(Span::new(&self.source).unsupported(
            format_args!("a table of {} columns in {} bytes", self.columns, self.row_size),
            format_args!("the 1.12 layout of {columns} columns"),
        ))
    }

    /// Where the table came from.
    pub fn origin(&self) -> &str {
        self.source.origin()
    }

    /// The number of columns.
    pub fn columns(&self) -> usize {
        self.columns
    }

    /// The rows, in file order.
    pub fn rows(&self) -> impl ExactSizeIterator<Item = Row<'_>> + Clone {
        (0..self.rows).map(|index| self.row(index))
    }

    /// The row at a place in the file. Past the last one, it has no columns.
    pub(crate) fn row(&self, index: usize) -> Row<'_> {
        let body = Span::new(&self.source).skip(HEADER);
        let strings = body.skip(self.rows * self.row_size).named("the strings", self.string_size);
        let rows = body.named("the rows", self.rows * self.row_size);
        let place = rows.skip(index * self.row_size).named("a row", self.row_size);
        Row { columns: place.bytes.as_chunks().0, place, strings }
    }
}

impl Row<'_> {
    /// A column as an integer.
    pub fn u32(&self, column: usize) -> u32 {
        self.columns.get(column).map_or(0, |bytes| bytes.at(0))
    }

    /// A column as a float, which may be any bit pattern.
    pub fn f32(&self, column: usize) -> f32 {
        f32::from_bits(self.u32(column))
    }

    /// `N` columns from `first` on, as floats that must be finite.
    pub(crate) fn finite<const N: usize>(&self, first: usize) -> Result<[f32; N]> {
        match (first..first + N).find(|&column| !self.f32(column).is_finite()) {
            Some(column) => {
                Err(self.damaged(format_args!("column {column} is {}", self.f32(column))))
            }
            None => Ok(std::array::from_fn(|i| self.f32(first + i))),
        }
    }

    pub(crate) fn damaged(&self, problem: impl std::fmt::Display) -> Error {
        self.place.damaged(format_args!("{problem} (id {})", self.u32(0)))
    }

    /// The string that a column points to.
    pub fn name(&self, column: usize) -> Result<Name> {
        let offset = self.u32(column) as usize;
        if offset > 0 {
            self.strings.part("the strings", 0, offset.saturating_add(1))?;
        }
        self.strings.name(offset)
    }
}
