//! Textures.

use benilla_frame::Size;

use crate::error::Error;
use crate::shared::Shared;
use crate::{check, limits};

/// An image of gamma RGBA bytes with its mip levels. Cloning it is cheap.
///
/// A renderer uploads it when it is first seen, and frees that copy once the last clone is gone.
#[derive(Clone, PartialEq)]
pub struct Texture(pub(crate) Shared<Levels>);

pub struct Levels {
    size: Size,
    levels: Vec<Vec<u8>>,
}

impl Texture {
    /// A texture whose mips are averaged from `rgba`, top row first.
    pub fn new(size: Size, rgba: Vec<u8>) -> Result<Self, Error> {
        check::texels("texture", size, rgba.len(), 4)?;
        let mut levels = vec![rgba];
        for level in 1..full_chain(size) {
            levels.push(halve(&levels[level as usize - 1], size.level(level - 1)));
        }
        Self::with_levels(size, levels)
    }

    /// A texture with these mip levels, largest first. The chain may stop short.
    pub fn with_levels(size: Size, levels: Vec<Vec<u8>>) -> Result<Self, Error> {
        let side = size.width.max(size.height);
        check::limit("pixels along a texture", side.into(), limits::IMAGE_SIDE.into())?;
        check::require(size.area() > 0 && !levels.is_empty(), "texture", "it is empty")?;
        check::limit("mip levels", levels.len() as u64, full_chain(size).into())?;
        for (rgba, level) in levels.iter().zip(0..) {
            check::texels("texture", size.level(level), rgba.len(), 4)?;
        }
        Ok(Self(Shared::new(Levels { size, levels })))
    }

    /// One texel.
    pub fn solid(rgba: [u8; 4]) -> Self {
        Self(Shared::new(Levels { size: Size::new(1, 1), levels: vec![rgba.to_vec()] }))
    }

    /// A texture of `texel(x, y)`, with averaged mips. Each side is clamped to what is allowed.
    pub fn from_fn(size: Size, mut texel: impl FnMut(u32, u32) -> [u8; 4]) -> Self {
        let [width, height] = [size.width, size.height].map(|n| n.clamp(1, limits::IMAGE_SIDE));
        let rgba = (0..width * height).flat_map(|at| texel(at % width, at / width)).collect();
        Self::new(Size::new(width, height), rgba).expect("the size and the length are right")
    }

    /// The size of its first level.
    pub fn size(&self) -> Size {
        self.0.size
    }

    /// Its levels, largest first.
    pub fn levels(&self) -> &[Vec<u8>] {
        &self.0.levels
    }

    /// Its identity, and what was measured when it was made, for a planner.
    #[inline]
    pub fn data(&self) -> &Shared<Levels> {
        &self.0
    }

    /// Whether another clone exists. A cache may drop those that are not shared.
    pub fn is_shared(&self) -> bool {
        self.0.is_shared()
    }
}

impl std::fmt::Debug for Texture {
    fn fmt(&self, f: &mut std::fmt::Formatter<'_>) -> std::fmt::Result {
        write!(f, "Texture({}, {} levels)", self.size(), self.levels().len())
    }
}

fn full_chain(size: Size) -> u32 {
    size.width.max(size.height).ilog2() + 1
}

fn halve(rgba: &[u8], size: Size) -> Vec<u8> {
    let (texels, half) = (rgba.as_chunks::<4>().0, size.level(1));
    let at = |x: u32, y: u32| {
        texels
            [y.min(size.height - 1) as usize * size.width as usize + x.min(size.width - 1) as usize]
    };
    let mean = |x: u32, y: u32| -> [u8; 4] {
        let block = [at(x, y), at(x + 1, y), at(x, y + 1), at(x + 1, y + 1)];
        std::array::from_fn(|i| (block.iter().fold(2, |sum, t| sum + u32::from(t[i])) / 4) as u8)
    };
    (0..half.height).flat_map(|y| (0..half.width).flat_map(move |x| mean(2 * x, 2 * y))).collect()
}
