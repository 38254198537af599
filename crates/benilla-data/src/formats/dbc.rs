//! DBC tables: rows of 32-bit columns, then a block of strings.

use bytemuck::{Pod, Zeroable};

use super::span::FileSpan;
use crate::{Error, Files, Name, Result, Source};

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct DbcHeader {
    magic: [u8; 4],
    rows: u32,
    columns: u32,
    row_size: u32,
    string_size: u32,
}

const HEADER_BYTES: usize = size_of::<DbcHeader>();

/// One of the game's DBC tables.
///
/// A table does not know its own schema: the caller names columns by number, from 0.
///
/// ```no_run
/// use benilla_data::{Files, formats::dbc::Dbc};
///
/// const DIRECTORY: usize = 1;
/// for row in Dbc::require(&Files::open("Data")?, "Map")?.rows() {
///     println!("{} {}", row.id(), row.name(DIRECTORY)?);
/// }
/// # Ok::<(), benilla_data::Error>(())
/// ```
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
pub struct DbcRow<'a> {
    columns: &'a [[u8; 4]],
    place: FileSpan<'a>,
    strings: FileSpan<'a>,
}

impl Dbc {
    /// Reads `DBFilesClient\<table>.dbc`, or else a bare `<table>.dbc`, if either is there.
    ///
    /// # Errors
    ///
    /// Fails if the file cannot be read, or is damaged.
    pub fn open(files: &Files, table: &str) -> Result<Option<Self>> {
        files.read(Self::locate(files, table)?)?.map(Self::parse).transpose()
    }

    /// Reads a table that must be there, from where [`Dbc::open`] looks.
    ///
    /// # Errors
    ///
    /// Fails if the file is missing, cannot be read, or is damaged.
    pub fn require(files: &Files, table: &str) -> Result<Self> {
        Self::parse(files.require(Self::locate(files, table)?)?)
    }

    /// The name that a table's file has in the game.
    pub(crate) fn file_name(table: &str) -> Name {
        format!(r"DBFilesClient\{table}.dbc").into()
    }

    /// The name under which `files` has a table. Extracted tables often lie in no such folder.
    fn locate(files: &Files, table: &str) -> Result<Name> {
        let name = Self::file_name(table);
        let is_only_bare = !files.contains(&name)? && files.contains(name.base())?;
        Ok(if is_only_bare { name.base() } else { name })
    }

    /// Reads a table from its bytes.
    ///
    /// # Errors
    ///
    /// [`Error::Damaged`] if it is no DBC, or its rows or its strings are cut short.
    pub fn parse(source: Source) -> Result<Self> {
        let file = FileSpan::new(&source);
        file.expect_magic(b"WDBC")?;
        let header: DbcHeader = file.read("the header", 0)?;
        let rows = header.rows as usize;
        let columns = header.columns as usize;
        let row_size = header.row_size as usize;
        let string_size = header.string_size as usize;
        let body = file.part("the rows", HEADER_BYTES, rows.saturating_mul(row_size))?;
        // A few tables have one-byte columns, so a row can be shorter than four bytes a column.
        if rows > 0 && (columns == 0 || columns > row_size) {
            return Err(body.damaged(format_args!("{row_size} bytes are not {columns} columns")));
        }
        // A string block that declares too much is clamped, unless it ends inside a string.
        let strings_start = HEADER_BYTES + body.bytes.len();
        let ends_whole = match file.skip(strings_start).bytes.last() {
            Some(&last) => last == 0,
            None => string_size <= 1,
        };
        if !ends_whole {
            file.part("the strings", strings_start, string_size)?;
        }
        Ok(Self { source, rows, columns, row_size, string_size })
    }

    /// Passes the table through if its rows are `columns` 32-bit columns.
    ///
    /// # Errors
    ///
    /// [`Error::Unsupported`] for any other layout.
    pub fn with_columns(self, columns: usize) -> Result<Self> {
        if self.columns == columns && self.row_size == 4 * columns {
            return Ok(self);
        }
        Err(FileSpan::new(&self.source).unsupported(
            format_args!("a table of {} columns in {} bytes", self.columns, self.row_size),
            format_args!("the 1.12 layout of {columns} columns"),
        ))
    }

    /// Fails if the table has more than `limit` rows. The error calls them `what`.
    pub(crate) fn limit_rows(&self, what: &'static str, limit: usize) -> Result<usize> {
        Error::limit(self.origin(), what, self.rows as u64, limit)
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
    pub fn rows(&self) -> impl ExactSizeIterator<Item = DbcRow<'_>> + Clone {
        (0..self.rows).map(|index| self.row(index))
    }

    /// The row at an index in the file. Past the last one, it has no columns.
    pub(crate) fn row(&self, index: usize) -> DbcRow<'_> {
        let body = FileSpan::new(&self.source).skip(HEADER_BYTES);
        let strings = body.skip(self.rows * self.row_size).named("the strings", self.string_size);
        let rows = body.named("the rows", self.rows * self.row_size);
        let place = rows.skip(index * self.row_size).named("a row", self.row_size);
        DbcRow { columns: place.bytes.as_chunks().0, place, strings }
    }
}

impl DbcRow<'_> {
    /// The row's id, which is its first column.
    pub fn id(&self) -> u32 {
        self.u32(0)
    }

    /// A column as an integer.
    pub fn u32(&self, column: usize) -> u32 {
        self.columns.get(column).map_or(0, |&bytes| u32::from_le_bytes(bytes))
    }

    /// `N` columns from `first` on, as integers.
    pub(crate) fn u32_array<const N: usize>(&self, first: usize) -> [u32; N] {
        std::array::from_fn(|offset| self.u32(first + offset))
    }

    /// A column as a float, which may be any bit pattern.
    pub fn f32(&self, column: usize) -> f32 {
        f32::from_bits(self.u32(column))
    }

    /// A column as a float that must be finite.
    pub(crate) fn finite(&self, column: usize) -> Result<f32> {
        let value = self.f32(column);
        if !value.is_finite() {
            return Err(self.damaged(format_args!("column {column} is {value}")));
        }
        Ok(value)
    }

    /// `N` columns from `first` on, as floats that must be finite.
    pub(crate) fn finite_array<const N: usize>(&self, first: usize) -> Result<[f32; N]> {
        let mut values = [0.0; N];
        for (column, value) in (first..).zip(&mut values) {
            *value = self.finite(column)?;
        }
        Ok(values)
    }

    pub(crate) fn damaged(&self, problem: impl std::fmt::Display) -> Error {
        self.place.damaged(format_args!("{problem} (id {})", self.id()))
    }

    /// The string that a column points to.
    ///
    /// # Errors
    ///
    /// Fails if it starts outside the table's strings, or is longer than
    /// [`limits::NAME_BYTES`](crate::limits::NAME_BYTES).
    pub fn name(&self, column: usize) -> Result<Name> {
        let offset = self.u32(column) as usize;
        if offset > 0 {
            self.strings.part("the strings", 0, offset.saturating_add(1))?;
        }
        self.strings.name(offset)
    }
}
