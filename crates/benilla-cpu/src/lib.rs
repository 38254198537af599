//! Replays a benilla frame in software.
//!
//! This is the reference that the GPU backends are compared with, and the fallback where there is
//! no driver. It shades only through `benilla-math`. The work is spread over the current rayon
//! pool, and the bytes do not depend on the number of threads.

#![forbid(unsafe_code)]

mod compressed;
mod programs;
mod raster;
mod resources;
mod shader;
mod texture;
mod unorm;

use std::collections::VecDeque;

use benilla_frame::{
    Adapter, AdapterKind, Attachment, Backend, BackendError, Clear, Cursor, Frame, ImageId, Limits,
    Pass, PassTime, Readback, RenderPass, Samples, Turn,
};
use glam::Vec2;

use raster::Snapping;
use resources::ResourceStore;

/// The software backend. It needs no driver, so making one cannot fail.
///
/// [`submit`](Backend::submit) returns once the frame is drawn.
///
/// ```
/// use benilla_frame::{AdapterKind, Backend};
///
/// let backend = benilla_cpu::CpuBackend::new();
/// assert_eq!(backend.adapter().kind, AdapterKind::Software);
/// // `benilla::Renderer::new(backend)` draws scenes with it.
/// ```
#[derive(Debug)]
pub struct CpuBackend {
    adapter: Adapter,
    snapping: Snapping,
    cursor: Cursor,
    resources: ResourceStore,
    readbacks: VecDeque<Vec<u8>>,
    /// The depth image that the last frame drew into.
    last_depth: Option<ImageId>,
}

impl CpuBackend {
    /// A backend that holds nothing yet.
    pub fn new() -> Self {
        let adapter = Adapter {
            backend: "cpu",
            name: "benilla-cpu".into(),
            driver: concat!("benilla ", env!("CARGO_PKG_VERSION")).into(),
            kind: AdapterKind::Software,
            limits: Limits {
                image_side: raster::MAX_SIDE,
                buffer_bytes: 1 << 30,
                block_compression: true,
                samples: Samples::Four,
            },
            validated: false,
        };
        Self {
            adapter,
            snapping: Snapping::FINEST,
            cursor: Cursor::default(),
            resources: ResourceStore::default(),
            readbacks: VecDeque::new(),
            last_depth: None,
        }
    }

    /// Makes the backend draw everything moved right and down by up to half a pixel.
    ///
    /// The pixels that jump under a small shift are those that lie on an edge, where a GPU may
    /// choose either side.
    #[must_use]
    pub fn shifted(mut self, pixels: [f32; 2]) -> Self {
        self.snapping.shift = Vec2::from(pixels.map(|part| part.clamp(-0.5, 0.5)));
        self
    }

    /// Makes the backend snap vertices to this many bits of a pixel, as a given driver does.
    ///
    /// The number is kept within 4, the least that Vulkan allows, and 8, which is the default.
    #[must_use]
    pub fn with_subpixel_bits(mut self, bits: u32) -> Self {
        self.snapping.subpixel_bits = bits.clamp(4, Snapping::FINEST.subpixel_bits);
        self
    }

    /// Makes the backend take each sample's depth at its mirror image across the middle column of
    /// its pixel. That breaks Vulkan's rules, and is what SwiftShader does.
    #[must_use]
    pub fn with_mirrored_sample_depth(mut self, is_mirrored: bool) -> Self {
        self.snapping.mirrors_sample_depth = is_mirrored;
        self
    }

    /// Makes the backend filter textures over half of each pixel's footprint, along both sides. A
    /// driver's anisotropic filter may be that much sharper.
    #[must_use]
    pub fn with_halved_footprints(mut self) -> Self {
        self.resources.halves_footprints = true;
        self
    }

    /// The depth buffer of the last frame, top row first, if that frame had one.
    ///
    /// In perspective, a value is the depth of the near plane over that of the pixel. With
    /// several samples in a pixel, each has a value, and they lie together.
    pub fn depth_buffer(&self) -> Option<Vec<f32>> {
        let bytes = self.resources.read(Readback::Image(self.last_depth?));
        Some(bytes.as_chunks().0.iter().copied().map(f32::from_ne_bytes).collect())
    }

    fn render(&mut self, frame: &Frame, pass: &RenderPass) -> Result<(), BackendError> {
        let Attachment::Image(color) = pass.color else { return Err(no_host()) };
        self.last_depth = pass.depth.or(self.last_depth);
        self.resources.with_attachments(color, pass.depth, |resources, color, depth| {
            let draws =
                frame.draws(pass).iter().map(|draw| programs::bind(resources, draw, self.snapping));
            let draws = draws.collect::<Result<Vec<_>, _>>()?;
            let clear = pass.clear.map(|clear| match clear {
                Clear::To(color) => color,
                // Stands out, so that parity sees a pixel that the pass failed to cover.
                Clear::Depth => [255, 0, 255, 255],
            });
            let target =
                raster::Attachments { size: pass.size, samples: pass.samples, color, depth };
            raster::render(target, clear, &draws);
            Ok::<_, BackendError>(())
        })?;
        if let Some(picture) = pass.resolve {
            self.resources.with_attachments(picture, None, |resources, pixels, _| {
                raster::resolve(resources.first_level(color), pixels);
            });
        }
        Ok(())
    }
}

impl Default for CpuBackend {
    fn default() -> Self {
        Self::new()
    }
}

fn no_host() -> BackendError {
    BackendError::HostImage("the CPU backend takes none".into())
}

impl Backend for CpuBackend {
    fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    fn submit(&mut self, frame: &Frame) -> Result<(), BackendError> {
        if frame.host() != Default::default() {
            return Err(no_host());
        }
        self.last_depth = None;
        if self.cursor.begin(frame)? == Turn::First {
            self.resources.clear();
        }
        self.resources.trim_decoded_levels();
        for change in frame.changes() {
            self.resources.apply(change, frame.bytes())?;
        }
        for pass in frame.passes() {
            match pass {
                Pass::Render(pass) => self.render(frame, pass)?,
                Pass::Compute(pass) => {
                    self.resources.with_output(pass.group, |group, output| {
                        programs::compute(pass.program, group, output)
                    })?
                }
                Pass::Host { .. } => {}
                Pass::Read(source) => self.readbacks.push_back(self.resources.read(*source)),
            }
        }
        self.cursor.finish(frame);
        Ok(())
    }

    fn read(&mut self) -> Result<Vec<u8>, BackendError> {
        self.readbacks.pop_front().ok_or(BackendError::NothingToRead)
    }

    fn wait(&mut self) -> Result<(), BackendError> {
        Ok(())
    }

    fn timings(&mut self) -> Result<Vec<PassTime>, BackendError> {
        Ok(Vec::new())
    }

    fn messages(&mut self) -> Vec<String> {
        Vec::new()
    }
}
