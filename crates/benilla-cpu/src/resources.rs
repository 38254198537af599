//! The buffers, images and groups that frames make, and the typed views that programs read.

use std::mem::take;
use std::sync::OnceLock;

use benilla_frame::BackendError;
use benilla_frame::{
    Binding, BufferId, Change, Format, GroupId, ImageDesc, ImageId, Layout, Readback, Region,
    Sampler, Size, Slot,
};
use bytemuck::Pod;
use glam::Vec4;

use crate::compressed::{CompressedLevel, DecodeBudget, DecodedLevel};
use crate::texture::{SampledImage, Texels};

/// Bytes, aligned for any record.
#[derive(Debug, Default)]
pub struct AlignedBytes {
    blocks: Vec<Vec4>,
    len: usize,
}

impl AlignedBytes {
    /// Grows to `len` bytes with zeros. `purpose` names the memory if there is not enough.
    fn grow(&mut self, len: usize, purpose: &str) -> Result<(), BackendError> {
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

/// An image: the rows of each level, from the top. The samples of a pixel lie together.
///
/// Two-channel texels are kept as the four bytes that they read as, so there is one sampler.
#[derive(Debug)]
pub struct StoredImage {
    /// The image's format, size and number of levels.
    pub desc: ImageDesc,
    /// The texels or blocks of each level, for one layer after another.
    pub levels: Vec<AlignedBytes>,
    /// What has been decoded of each level, if the image is compressed.
    decoded: Vec<DecodedLevel>,
}

impl StoredImage {
    fn new(desc: ImageDesc) -> Result<Self, BackendError> {
        let level = |level| {
            let mut memory = AlignedBytes::default();
            let blocks = desc.format.blocks(desc.size.level(level));
            let count = blocks.area() * desc.usage.samples().count() as usize;
            memory.grow(count * desc.format.bytes().max(4), "an image")?;
            Ok(memory)
        };
        let chains = (0..desc.usage.layers()).flat_map(|_| 0..desc.levels);
        let levels: Vec<_> = chains.map(level).collect::<Result<_, _>>()?;
        Ok(Self { desc, decoded: vec![DecodedLevel::new(); levels.len()], levels })
    }

    /// The index in `levels` of a level of a layer.
    fn index(&self, layer: usize, level: u32) -> usize {
        layer * self.desc.levels as usize + level as usize
    }

    /// The texels of a level, for a sampler.
    fn texels<'a>(&'a self, layer: usize, level: u32, budget: &'a DecodeBudget) -> Texels<'a> {
        let index = self.index(layer, level);
        let memory = &self.levels[index];
        let Format::Compressed(format) = self.desc.format else {
            return Texels::Plain(memory.records());
        };
        Texels::Compressed(CompressedLevel {
            format,
            size: self.desc.size.level(level),
            blocks: memory.records(),
            decoded: &self.decoded[index],
            budget,
        })
    }

    fn write(&mut self, region: Region, bytes: &[u8]) {
        for (layer, bytes) in bytes.chunks(self.desc.format.image_bytes(region.size)).enumerate() {
            self.write_layer(layer, region, bytes);
        }
    }

    fn write_layer(&mut self, layer: usize, region: Region, bytes: &[u8]) {
        let Region { level, origin, size } = region;
        let index = self.index(layer, level);
        self.decoded[index].take();
        // A compressed image is copied as if its blocks were texels.
        let format = self.desc.format;
        let Size { width, .. } = format.blocks(self.desc.size.level(level));
        let [x, y] = origin.map(|texel| texel / format.block_side());
        let size = format.blocks(size);
        let texel = format.bytes().max(4);
        let rows = self.levels[index].records_mut().chunks_mut(width as usize * texel);
        let sources = bytes.chunks(size.width as usize * format.bytes());
        for (row, source) in rows.skip(y as usize).zip(sources) {
            let row: &mut [u8] = &mut row[x as usize * texel..][..size.width as usize * texel];
            if format == Format::Rg8 {
                for (texel, &[r, g]) in row.as_chunks_mut().0.iter_mut().zip(source.as_chunks().0) {
                    *texel = [r, g, 0, 255];
                }
            } else {
                row.copy_from_slice(source);
            }
        }
    }

    fn read(&self) -> Vec<u8> {
        let level = &self.levels[0];
        match self.desc.format {
            Format::Rg8 => {
                level.records::<[u8; 4]>().iter().flat_map(|&[r, g, _, _]| [r, g]).collect()
            }
            _ => level.records().to_vec(),
        }
    }
}

/// Everything that the frames so far have made.
#[derive(Debug, Default)]
pub struct ResourceStore {
    buffers: ResourceTable<AlignedBytes>,
    images: ResourceTable<StoredImage>,
    groups: ResourceTable<(Layout, Vec<Binding>)>,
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
            for image in self.images.0.iter_mut().flatten() {
                image.decoded.fill_with(DecodedLevel::new);
            }
        }
    }

    /// Makes one change, whose data lies in `staged`.
    pub fn apply(&mut self, change: &Change, staged: &[u8]) -> Result<(), BackendError> {
        match change {
            Change::Buffer { id, size } => {
                let buffer = self.buffers.entry(id.index()).get_or_insert_default();
                buffer.grow(*size as usize, "a buffer")?;
            }
            Change::WriteBuffer { id, offset, bytes } => {
                let buffer = self.buffers.get_mut(id.index()).records_mut();
                buffer[*offset as usize..][..bytes.len()].copy_from_slice(&staged[bytes.clone()]);
            }
            Change::DropBuffer(id) => *self.buffers.entry(id.index()) = None,
            Change::Image { id, desc } => {
                *self.images.entry(id.index()) = Some(StoredImage::new(*desc)?)
            }
            Change::WriteImage { id, region, bytes, .. } => {
                self.images.get_mut(id.index()).write(*region, &staged[bytes.clone()]);
            }
            Change::DropImage(id) => *self.images.entry(id.index()) = None,
            Change::Group { id, layout, bindings } => {
                *self.groups.entry(id.index()) = Some((layout, bindings.clone()));
            }
            Change::DropGroup(id) => *self.groups.entry(id.index()) = None,
        }
        Ok(())
    }

    /// A copy of a buffer, or of an image's first level.
    pub fn read(&self, source: Readback) -> Vec<u8> {
        match source {
            Readback::Image(id) => self.images.get(id.index()).read(),
            Readback::Buffer(id) => self.buffer(id).to_vec(),
        }
    }

    /// A whole buffer.
    pub fn buffer<T: Pod>(&self, id: BufferId) -> &[T] {
        self.buffers.get(id.index()).records()
    }

    /// The whole first level of an image.
    pub fn first_level_of<T: Pod>(&self, id: ImageId) -> &[T] {
        self.images.get(id.index()).levels[0].records()
    }

    /// A group, for a program to read.
    pub fn group(&self, id: GroupId) -> BindGroup<'_> {
        BindGroup { resources: self, bindings: &self.groups.get(id.index()).1 }
    }

    /// Lends `draw` a pass's attachments to write, and everything else to read.
    pub fn with_attachments<R>(
        &mut self,
        color: ImageId,
        depth: Option<ImageId>,
        draw: impl FnOnce(&Self, &mut [[u8; 4]], Option<&mut [f32]>) -> R,
    ) -> R {
        let mut colors = take(self.first_level(color));
        let mut depths = depth.map(|id| take(self.first_level(id)));
        let result =
            draw(self, colors.records_mut(), depths.as_mut().map(AlignedBytes::records_mut));
        *self.first_level(color) = colors;
        if let Some((id, depths)) = depth.zip(depths) {
            *self.first_level(id) = depths;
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
        let (layout, bindings) = self.groups.get(group.index());
        let writable = |slot: &Slot| matches!(slot, Slot::StorageMut | Slot::StorageImage);
        match bindings[layout.iter().position(writable)?] {
            Binding::Storage(id) => Some(self.buffers.get_mut(id.index())),
            Binding::StorageImage(id) => Some(self.first_level(id)),
            _ => None,
        }
    }

    fn first_level(&mut self, id: ImageId) -> &mut AlignedBytes {
        &mut self.images.get_mut(id.index()).levels[0]
    }
}

/// A group's resources, by binding number. Frames are valid by construction, so asking for a
/// binding as the wrong kind is a fault in the program, and panics.
#[derive(Clone, Copy)]
pub struct BindGroup<'a> {
    resources: &'a ResourceStore,
    bindings: &'a [Binding],
}

impl<'a> BindGroup<'a> {
    /// The record at the start of a buffer.
    pub fn uniform<T: Pod>(self, binding: usize) -> &'a T {
        &self.storage(binding)[0]
    }

    /// A buffer, as an array.
    pub fn storage<T: Pod>(self, binding: usize) -> &'a [T] {
        match self.bindings[binding] {
            Binding::Uniform(id, _) | Binding::Storage(id) => self.resources.buffer(id),
            other => panic!("binding {binding} is {other:?}, not a buffer"),
        }
    }

    /// The image at a binding.
    pub fn image(self, binding: usize) -> &'a StoredImage {
        match self.bindings[binding] {
            Binding::Image(id) | Binding::StorageImage(id) => self.resources.images.get(id.index()),
            other => panic!("binding {binding} is {other:?}, not an image"),
        }
    }

    /// An image, with the sampler at another binding.
    pub fn texture(self, image: usize, sampler: usize) -> SampledImage<'a> {
        self.layer(self.image(image), 0, self.sampler(sampler))
    }

    /// An array of images, with the sampler at another binding.
    pub fn texture_array(self, image: usize, sampler: usize) -> SampledArray<'a> {
        let image = self.image(image);
        let layers = (0..image.desc.usage.layers()).map(|_| OnceLock::new()).collect();
        SampledArray { group: self, image, sampler: self.sampler(sampler), layers }
    }

    fn sampler(self, binding: usize) -> Sampler {
        match self.bindings[binding] {
            Binding::Sampler(sampler) => sampler,
            other => panic!("binding {binding} is {other:?}, not a sampler"),
        }
    }

    fn layer(self, image: &'a StoredImage, layer: usize, sampler: Sampler) -> SampledImage<'a> {
        let budget = &self.resources.decode_budget;
        let levels = (0..image.desc.levels).map(|level| image.texels(layer, level, budget));
        let mut sampled = SampledImage::new(image.desc.size, levels, sampler);
        if self.resources.halves_footprints {
            sampled.footprint_scale = 0.5;
        }
        sampled
    }
}

/// An array of images with its sampler. A draw samples few of the layers, so each is prepared on
/// first use.
pub struct SampledArray<'a> {
    group: BindGroup<'a>,
    image: &'a StoredImage,
    sampler: Sampler,
    layers: Vec<OnceLock<SampledImage<'a>>>,
}

impl<'a> SampledArray<'a> {
    /// One layer, with the sampler.
    #[inline]
    pub fn layer(&self, layer: u8) -> &SampledImage<'a> {
        let layer = usize::from(layer);
        self.layers[layer].get_or_init(|| self.group.layer(self.image, layer, self.sampler))
    }
}

/// Resources by the index of their id.
#[derive(Debug)]
struct ResourceTable<T>(Vec<Option<T>>);

impl<T> Default for ResourceTable<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> ResourceTable<T> {
    fn entry(&mut self, index: usize) -> &mut Option<T> {
        self.0.resize_with(self.0.len().max(index + 1), || None);
        &mut self.0[index]
    }

    fn get(&self, index: usize) -> &T {
        self.0[index].as_ref().expect("a frame names only live resources")
    }

    fn get_mut(&mut self, index: usize) -> &mut T {
        self.0[index].as_mut().expect("a frame names only live resources")
    }
}
