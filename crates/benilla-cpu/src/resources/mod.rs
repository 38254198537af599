//! The buffers, images and groups that frames make.

mod bytes;
mod group;
mod image;

use std::mem::take;

use benilla_frame::replay::IdTable;
use benilla_frame::{
    BackendError, Binding, BufferId, Change, GroupId, ImageId, Layout, Readback, Slot,
};
use bytemuck::Pod;

use crate::compressed::DecodeBudget;
pub use bytes::AlignedBytes;
pub use group::{BindGroup, SampledArray};
use image::StoredImage;

/// Why looking up an id cannot fail.
const LIVE: &str = "a frame names only live resources";

/// Everything that the frames so far have made.
#[derive(Debug, Default)]
pub struct ResourceStore {
    buffers: IdTable<AlignedBytes>,
    images: IdTable<StoredImage>,
    groups: IdTable<(Layout, Vec<Binding>)>,
    decode_budget: DecodeBudget,
    /// Whether textures are filtered over footprints of half the size.
    pub halves_footprints: bool,
}

impl ResourceStore {
    /// Drops everything that frames have made.
    pub fn clear(&mut self) {
        *self = Self { halves_footprints: self.halves_footprints, ..Self::default() };
    }

    /// Drops all decoded levels once they have spent their budget, so that the next frame has room
    /// for those that it samples.
    pub fn trim_decoded_levels(&mut self) {
        if self.decode_budget.is_spent() {
            self.decode_budget = DecodeBudget::default();
            for image in self.images.values_mut() {
                image.drop_decoded_levels();
            }
        }
    }

    /// Makes one change, whose data lies in `staged`.
    pub fn apply(&mut self, change: &Change, staged: &[u8]) -> Result<(), BackendError> {
        match change {
            Change::Buffer { id, size } => {
                let mut buffer = self.buffers.remove(id.index()).unwrap_or_default();
                buffer.grow(*size as usize, "a buffer")?;
                self.buffers.insert(id.index(), buffer);
            }
            Change::WriteBuffer { id, offset, bytes } => {
                let buffer = self.buffers.get_mut(id.index()).expect(LIVE).records_mut();
                buffer[*offset as usize..][..bytes.len()].copy_from_slice(&staged[bytes.clone()]);
            }
            Change::DropBuffer(id) => drop(self.buffers.remove(id.index())),
            Change::Image { id, desc } => {
                self.images.insert(id.index(), StoredImage::new(*desc)?);
            }
            Change::WriteImage { id, region, bytes, .. } => {
                self.images.get_mut(id.index()).expect(LIVE).write(*region, &staged[bytes.clone()]);
            }
            Change::DropImage(id) => drop(self.images.remove(id.index())),
            Change::Group { id, layout, bindings } => {
                self.groups.insert(id.index(), (*layout, bindings.clone()));
            }
            Change::DropGroup(id) => drop(self.groups.remove(id.index())),
        }
        Ok(())
    }

    /// A copy of a buffer, or of an image's first level.
    pub fn read(&self, source: Readback) -> Vec<u8> {
        match source {
            Readback::Image(id) => self.image(id).read(),
            Readback::Buffer(id) => self.buffer(id).to_vec(),
        }
    }

    /// A whole buffer.
    pub fn buffer<T: Pod>(&self, id: BufferId) -> &[T] {
        self.buffers.get(id.index()).expect(LIVE).records()
    }

    /// The whole first level of an image.
    pub fn first_level<T: Pod>(&self, id: ImageId) -> &[T] {
        self.image(id).levels[0].records()
    }

    fn image(&self, id: ImageId) -> &StoredImage {
        self.images.get(id.index()).expect(LIVE)
    }

    /// A group, for a program to read.
    pub fn group(&self, id: GroupId) -> BindGroup<'_> {
        BindGroup { resources: self, bindings: &self.groups.get(id.index()).expect(LIVE).1 }
    }

    /// Lends `draw` a pass's attachments to write, and everything else to read.
    pub fn with_attachments<R>(
        &mut self,
        color: ImageId,
        depth: Option<ImageId>,
        draw: impl FnOnce(&Self, &mut [[u8; 4]], Option<&mut [f32]>) -> R,
    ) -> R {
        let mut colors = take(self.first_level_mut(color));
        let mut depths = depth.map(|id| take(self.first_level_mut(id)));
        let result =
            draw(self, colors.records_mut(), depths.as_mut().map(AlignedBytes::records_mut));
        *self.first_level_mut(color) = colors;
        if let Some((id, depths)) = depth.zip(depths) {
            *self.first_level_mut(id) = depths;
        }
        result
    }

    /// Lends `compute` a group to read, and its first writable buffer or image to write. That one
    /// seems empty when read through the group.
    pub fn with_output<R>(
        &mut self,
        group: GroupId,
        compute: impl FnOnce(BindGroup<'_>, &mut AlignedBytes) -> R,
    ) -> R {
        let mut output = self.output(group).map(take).unwrap_or_default();
        let result = compute(self.group(group), &mut output);
        if let Some(place) = self.output(group) {
            *place = output;
        }
        result
    }

    fn output(&mut self, group: GroupId) -> Option<&mut AlignedBytes> {
        let (layout, bindings) = self.groups.get(group.index()).expect(LIVE);
        let writable = |slot: &Slot| matches!(slot, Slot::StorageMut | Slot::StorageImage);
        match bindings[layout.iter().position(writable)?] {
            Binding::Storage(id) => Some(self.buffers.get_mut(id.index()).expect(LIVE)),
            Binding::StorageImage(id) => Some(self.first_level_mut(id)),
            _ => None,
        }
    }

    fn first_level_mut(&mut self, id: ImageId) -> &mut AlignedBytes {
        &mut self.images.get_mut(id.index()).expect(LIVE).levels[0]
    }
}
