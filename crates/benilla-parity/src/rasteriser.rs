//! The ways in which a driver's rasteriser differs from another's.

use benilla::cpu::CpuBackend;

/// What the CPU must know to cover the same samples as a driver.
#[derive(Clone, Copy, Debug)]
pub struct Rasteriser {
    /// The bits of a pixel to which vertices snap. With another number, a level edge near the
    /// pixels' centres would move by a whole row.
    pub subpixel_bits: u32,
    /// Whether a sample's depth is taken at its mirror image across the pixel's middle column.
    pub mirrors_sample_depth: bool,
}

impl Rasteriser {
    /// Chromium's software driver.
    pub const SWIFTSHADER: Self = Self { subpixel_bits: 4, mirrors_sample_depth: true };

    /// The rasteriser of a Vulkan adapter, which reports its bits.
    pub fn of_adapter(name: &str, subpixel_bits: u32) -> Self {
        Self { subpixel_bits, mirrors_sample_depth: name.starts_with("SwiftShader") }
    }

    /// A CPU backend that rasterises so.
    pub(crate) fn cpu_backend(self) -> CpuBackend {
        CpuBackend::new()
            .with_subpixel_bits(self.subpixel_bits)
            .with_mirrored_sample_depth(self.mirrors_sample_depth)
    }
}
