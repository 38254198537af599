//! Buffers, images and groups, and the changes that a frame makes to them.

use std::ops::Range;

use crate::program::Layout;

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

/// A width and a height in pixels.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Size {
    /// Columns.
    pub width: u32,
    /// Rows.
    pub height: u32,
}

impl Size {
    /// A size of `width` by `height`.
    pub const fn new(width: u32, height: u32) -> Self {
        Self { width, height }
    }

    /// The number of pixels.
    pub const fn area(self) -> usize {
        self.width as usize * self.height as usize
    }

    /// The size of mip level `level`.
    pub fn level(self, level: u32) -> Self {
        let halve = |side: u32| side.checked_shr(level).unwrap_or(0).max(1);
        Self::new(halve(self.width), halve(self.height))
    }
}

impl std::fmt::Display for Size {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "{}x{}", self.width, self.height)
    }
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
}

impl Format {
    /// Bytes in one texel.
    pub const fn bytes(self) -> usize {
        match self {
            Self::Rg8 => 2,
            Self::Rgba8 | Self::Depth32 => 4,
            Self::Rgba32Float => 16,
        }
    }
}

/// What an image is for. Any image can be sampled and read back, and any but a depth image can
/// be written by a [`Change`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Usage {
    /// Nothing more.
    Sampled,
    /// Also an attachment.
    Target,
    /// Also a [`Binding::StorageImage`].
    Storage,
}

/// The shape of an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct ImageDesc {
    /// The size of level 0.
    pub size: Size,
    /// Mip levels; the chain may stop short of 1×1.
    pub levels: u32,
    /// Its texels.
    pub format: Format,
    /// What it is for.
    pub usage: Usage,
}

/// A rectangle of one mip level.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Region {
    /// The mip level.
    pub level: u32,
    /// Its top left texel.
    pub origin: [u32; 2],
    /// Its size.
    pub size: Size,
}

/// What a texture coordinate outside 0 to 1 reads.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Wrap {
    /// The texture repeats.
    #[default]
    Repeat,
    /// The edge texel.
    Clamp,
}

/// A trilinear sampler. Backends make them on demand and keep them.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Sampler {
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// From 1, which is off, to 16. A backend lowers it to what its device can do.
    pub anisotropy: u8,
}

/// One resource of a group. Its place in the list is its binding number.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum Binding {
    /// The first so many bytes of a buffer.
    Uniform(BufferId, u32),
    /// A whole buffer.
    Storage(BufferId),
    /// All levels of an image.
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
        /// Bytes: a multiple of 4, and not 0.
        size: u64,
    },
    /// Writes part of a buffer. Writes may overlap; the later wins.
    WriteBuffer {
        /// The buffer.
        id: BufferId,
        /// A multiple of 4.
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
        /// Its shape.
        desc: ImageDesc,
    },
    /// Writes part of an image. Writes may overlap; the later wins.
    WriteImage {
        /// The image.
        id: ImageId,
        /// Where.
        region: Region,
        /// A range of [`Frame::bytes`](super::Frame::bytes): rows from the top, with no padding.
        bytes: Range<usize>,
    },
    /// Destroys an image.
    DropImage(ImageId),
    /// Makes a group under an unused id.
    Group {
        /// The group.
        id: GroupId,
        /// Its layout.
        layout: Layout,
        /// One for each slot of the layout.
        bindings: Vec<Binding>,
    },
    /// Destroys a group.
    DropGroup(GroupId),
}

/// What a host's target does with the values written to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Encoding {
    /// A UNORM target stores the frame's gamma values as they are.
    Gamma,
    /// An sRGB or float target takes linear values, so the frame is decoded as its last step.
    Linear,
}
