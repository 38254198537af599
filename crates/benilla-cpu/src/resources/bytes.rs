//! The memory of buffers and images.

use benilla_frame::BackendError;
use bytemuck::Pod;
use glam::Vec4;

/// Bytes, aligned for any record.
#[derive(Debug, Default)]
pub struct AlignedBytes {
    blocks: Vec<Vec4>,
    len: usize,
}

impl AlignedBytes {
    /// Grows to `len` bytes with zeros. `purpose` names the memory if there is not enough.
    pub(super) fn grow(&mut self, len: usize, purpose: &str) -> Result<(), BackendError> {
        let blocks = len.div_ceil(size_of::<Vec4>());
        self.blocks
            .try_reserve_exact(blocks - self.blocks.len())
            .map_err(|_| BackendError::OutOfMemory(format!("{purpose} of {len} bytes")))?;
        self.blocks.resize(blocks, Vec4::ZERO);
        self.len = len;
        Ok(())
    }

    /// The bytes as records, as many as fit whole.
    pub fn records<T: Pod>(&self) -> &[T] {
        let bytes: &[u8] = bytemuck::cast_slice(&self.blocks);
        bytemuck::cast_slice(&bytes[..self.len - self.len % size_of::<T>()])
    }

    /// The bytes as records to write, as many as fit whole.
    pub fn records_mut<T: Pod>(&mut self) -> &mut [T] {
        let bytes: &mut [u8] = bytemuck::cast_slice_mut(&mut self.blocks);
        bytemuck::cast_slice_mut(&mut bytes[..self.len - self.len % size_of::<T>()])
    }
}
