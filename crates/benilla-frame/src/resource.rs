//! Buffers, images and groups, and the changes that a frame makes to them.

use std::ops::Range;

use crate::blocks::BlockFormat;
use crate::samples::Samples;
use crate::size::Size;

/// The most layers in an array of images. WebGPU and Vulkan promise this many.
pub const ARRAY_LAYERS: u32 = 256;

macro_rules! id {
    ($(#[$doc:meta])* $name:ident) => {
        $(#[$doc])*
        ///
        /// Ids are small and are reused after a destroy, so a backend can index a `Vec` by them.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
        pub struct $name(pub(crate) u32);

        impl $name {
            /// The id as an index.
            pub fn index(self) -> usize {
                self.0 as usize
            }
        }
    };
}

id! {
    /// A buffer, usable as uniform, storage and index data and for copies.
    BufferId
}
id! {
    /// A two-dimensional image.
    ImageId
}
id! {
    /// A set of bindings: a bind group, or a descriptor set.
    GroupId
}

/// A texel format.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Format {
    /// Four UNORM bytes, never sRGB.
    Rgba8,
    /// Two UNORM bytes.
    Rg8,
    /// Four floats, which cannot be filtered.
    Rgba32Float,
    /// One float of reverse-Z depth.
    Depth32,
    /// Compressed blocks of UNORM colours, on a device that has
    /// [`Limits::block_compression`](crate::Limits::block_compression).
    ///
    /// Such an image is only written and sampled. Both sides of its first level are multiples of 4.
    /// A write begins on a block, and ends on one or at the edge of its level.
    Compressed(BlockFormat),
}

impl Format {
    /// The number of bytes in one texel, or in one block of a compressed format.
    pub const fn bytes(self) -> usize {
        match self {
            Self::Rg8 => 2,
            Self::Rgba8 | Self::Depth32 => 4,
            Self::Rgba32Float => 16,
            Self::Compressed(format) => format.block_bytes(),
        }
    }

    /// Texels along the side of a block, which is 1 unless the format is compressed.
    pub const fn block_side(self) -> u32 {
        match self {
            Self::Compressed(_) => BlockFormat::SIDE,
            _ => 1,
        }
    }

    /// The columns and rows of blocks that cover `size` texels.
    pub const fn blocks(self, size: Size) -> Size {
        match self {
            Self::Compressed(_) => BlockFormat::blocks(size),
            _ => size,
        }
    }

    /// The number of bytes that `size` texels take.
    pub const fn image_bytes(self, size: Size) -> usize {
        self.blocks(size).area() * self.bytes()
    }
}

/// What an image is for.
///
/// Any image can be sampled. Any but a compressed one can be read back, and any but a depth image
/// can be written by a [`Change`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    /// The image is only sampled.
    Sampled,
    /// The image is only sampled, as an array of `layers` images of one size. There are from 1 to
    /// [`ARRAY_LAYERS`] of them.
    SampledArray {
        /// The number of layers.
        layers: u32,
    },
    /// The image is also the attachment of a render pass.
    Target,
    /// The image is also written through a [`Binding::StorageImage`].
    Storage,
    /// The image has one level and [`Samples::Four`], and is only the attachment of a render pass.
    /// Unlike the others it is never bound, written or read back.
    MultisampledTarget,
}

impl Usage {
    /// The samples in each pixel of such an image.
    pub const fn samples(self) -> Samples {
        match self {
            Self::MultisampledTarget => Samples::Four,
            _ => Samples::One,
        }
    }

    /// The layers of such an image.
    pub const fn layers(self) -> u32 {
        match self {
            Self::SampledArray { layers } => layers,
            _ => 1,
        }
    }
}

/// The shape of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageDesc {
    /// The size of level 0.
    pub size: Size,
    /// Mip levels; the chain may stop short of 1×1.
    pub levels: u32,
    /// How the texels are stored.
    pub format: Format,
    /// What the image is used for.
    pub usage: Usage,
}

/// A rectangle of one mip level, in every layer.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The mip level.
    pub level: u32,
    /// The column and row of the top left texel.
    pub origin: [u32; 2],
    /// The width and height of the rectangle, in texels.
    pub size: Size,
}

/// What a texture coordinate outside 0 to 1 reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The texture repeats.
    #[default]
    Repeat,
    /// The texel at the edge is read.
    Clamp,
}

/// A trilinear sampler. Backends make them on demand and keep them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// How u and v wrap.
    pub wrap: [Wrap; 2],
    /// The degree of anisotropic filtering, from 1, which is off, to 16. A backend lowers it to
    /// what its device can do.
    pub anisotropy: u8,
}

/// The kind of one binding in a group.
///
/// The two writable kinds are visible to compute programs alone, and the others to all stages.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Slot {
    /// `var<uniform>`
    Uniform,
    /// `var<storage, read>`
    Storage,
    /// `var<storage, read_write>`
    StorageMut,
    /// A `texture_2d<f32>` that can be filtered.
    Image,
    /// A `texture_2d_array<f32>` that can be filtered, of an image with [`Usage::SampledArray`].
    ImageArray,
    /// A `texture_2d<f32>` that is only loaded from, so any float format will do.
    LoadedImage,
    /// `texture_storage_2d<rgba8unorm, write>`
    StorageImage,
    /// A filtering `sampler`.
    Sampler,
}

/// The slots of a group, by binding number.
pub type Layout = &'static [Slot];

/// One resource of a group. Its place in the list is its binding number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    /// The start of a buffer as a uniform, with its length in bytes.
    Uniform(BufferId, u32),
    /// A whole buffer, as storage.
    Storage(BufferId),
    /// All levels and layers of an image.
    Image(ImageId),
    /// An image of one level, to be written.
    StorageImage(ImageId),
    /// A sampler.
    Sampler(Sampler),
    /// The image that the host hands the backend with this frame. A group that names it is made
    /// in each frame that uses it.
    HostImage,
}

/// A change to the resources that a backend holds.
///
/// What a change destroys or replaces may still be in use by earlier frames, and by earlier
/// changes of this frame, so a backend frees it only once those are done. A group is never used
/// after a resource that it names has been destroyed or replaced.
#[derive(Clone, Debug)]
pub enum Change {
    /// Makes a buffer of zeros. If the id is in use, the larger buffer replaces that one and
    /// begins with its contents.
    Buffer {
        /// The buffer.
        id: BufferId,
        /// The size in bytes: a multiple of 4, and not 0.
        size: u64,
    },
    /// Writes part of a buffer. Writes may overlap; the later wins.
    WriteBuffer {
        /// The buffer.
        id: BufferId,
        /// The first byte written: a multiple of 4.
        offset: u64,
        /// A range of [`Frame::bytes`](super::Frame::bytes): a multiple of 4 long, and not empty.
        bytes: Range<usize>,
    },
    /// Destroys a buffer.
    DropBuffer(BufferId),
    /// Makes an image, with undefined contents, under an unused id.
    Image {
        /// The image.
        id: ImageId,
        /// The size, levels, format and usage of the image.
        desc: ImageDesc,
    },
    /// Writes part of an image. Writes may overlap; the later wins.
    WriteImage {
        /// The image.
        id: ImageId,
        /// The format that the image was made with.
        format: Format,
        /// The texels written.
        region: Region,
        /// A range of [`Frame::bytes`](super::Frame::bytes): rows of texels or blocks from the
        /// top, with no padding, for one layer after another.
        bytes: Range<usize>,
    },
    /// Destroys an image.
    DropImage(ImageId),
    /// Makes a group under an unused id.
    Group {
        /// The group.
        id: GroupId,
        /// The kind of each binding.
        layout: Layout,
        /// A resource for each slot of the layout.
        bindings: Vec<Binding>,
    },
    /// Destroys a group.
    DropGroup(GroupId),
}
