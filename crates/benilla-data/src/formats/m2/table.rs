//! The arrays that an M2's header lists.

use std::marker::PhantomData;

use bytemuck::Pod;

use super::records::M2Array;
use crate::{
    Result,
    formats::span::{FileSpan, Records},
};

/// An index that names nothing.
pub(crate) const NO_INDEX: u16 = 0xFFFF;

/// An array of the header. Only the part that is asked for has to lie within the file.
#[derive(Clone, Copy)]
pub(crate) struct M2Table<'a, T> {
    file: FileSpan<'a>,
    /// What an error calls the array.
    name: &'static str,
    array: M2Array,
    item: PhantomData<T>,
}

impl<'a, T: Pod> M2Table<'a, T> {
    pub(super) fn new(file: FileSpan<'a>, name: &'static str, array: M2Array) -> Self {
        Self { file, name, array, item: PhantomData }
    }

    /// How many records the header claims.
    pub fn count(&self) -> usize {
        self.array.count as usize
    }

    /// Every record.
    pub fn all(&self) -> Result<Records<'a, T>> {
        let length = self.count().saturating_mul(size_of::<T>());
        Ok(self.file.part(self.name, self.array.offset as usize, length)?.as_records())
    }

    /// One record, or `None` if `index` is out of range or is [`NO_INDEX`].
    pub fn get(&self, index: usize) -> Result<Option<T>> {
        if index >= self.count() || index == usize::from(NO_INDEX) {
            return Ok(None);
        }
        self.get_ignoring_count(index).map(Some)
    }

    /// Reads whatever the file has where record `index` would be.
    pub fn get_ignoring_count(&self, index: usize) -> Result<T> {
        let offset = (self.array.offset as usize).saturating_add(index * size_of::<T>());
        self.file.read(self.name, offset)
    }
}

impl M2Table<'_, u16> {
    /// The index that a lookup holds at `position`, or [`NO_INDEX`] past its end.
    pub fn look_up(&self, position: usize) -> Result<usize> {
        Ok(self.get(position)?.unwrap_or(NO_INDEX).into())
    }
}
