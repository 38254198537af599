//! The records that are made anew for each frame.

use std::ops::Range;

use bytemuck::NoUninit;

/// One buffer of records of many types. Each lies at a multiple of its own size, so that a
/// program can read the buffer as an array of that type.
#[derive(Debug, Default)]
pub(crate) struct RecordStream {
    pub bytes: Vec<u8>,
}

impl RecordStream {
    /// The place that the next `T` will have.
    #[inline]
    pub fn align<T>(&mut self) -> u32 {
        let place = self.bytes.len().div_ceil(size_of::<T>());
        if self.bytes.len() < place * size_of::<T>() {
            self.bytes.resize(place * size_of::<T>(), 0);
        }
        place as u32
    }

    /// Adds a copy of the record at `place`.
    #[inline]
    pub fn repeat<T>(&mut self, place: u32) {
        self.align::<T>();
        let start = place as usize * size_of::<T>();
        self.bytes.extend_from_within(start..start + size_of::<T>());
    }

    /// Adds a record, and returns its place. Records of one type pushed in a row are neighbours.
    #[inline]
    pub fn push<T: NoUninit>(&mut self, record: &T) -> u32 {
        let place = self.align::<T>();
        self.bytes.extend_from_slice(bytemuck::bytes_of(record));
        place
    }

    /// Adds records that come `N` at a time, and returns their places.
    #[inline]
    pub fn extend_arrays<T: NoUninit, const N: usize>(
        &mut self,
        arrays: impl IntoIterator<Item = [T; N]>,
    ) -> Range<u32> {
        let first = self.align::<T>();
        arrays
            .into_iter()
            .for_each(|array| self.bytes.extend_from_slice(bytemuck::cast_slice(&array)));
        first..self.align::<T>()
    }

    /// Adds records, and returns their places.
    #[inline]
    pub fn extend<T: NoUninit>(&mut self, records: impl IntoIterator<Item = T>) -> Range<u32> {
        self.extend_arrays(records.into_iter().map(|record| [record]))
    }
}
