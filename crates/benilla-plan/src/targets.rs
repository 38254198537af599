//! The images that are as large as the frame.

use benilla_frame::{Format, ImageDesc, ImageId, Recorder, Region, Samples, Size, Usage};
use benilla_scene::Glow;

use crate::glow::{GlowDestination, GlowPasses, GlowSource};

/// The images that a frame is drawn into, and the passes that finish it.
#[derive(Debug, Default)]
pub(crate) struct Targets {
    pub glow: GlowPasses,
    /// The world's picture, of one sample.
    color: KeptImage,
    /// What the world is drawn into when a pixel has several samples.
    multisampled_color: KeptImage,
    depth: KeptImage,
    /// A picture that was given to the glow pass alone.
    input: KeptImage,
    /// What the glow pass writes.
    output: KeptImage,
}

/// The images that the world's passes use.
#[derive(Clone, Copy, Debug)]
pub(crate) struct WorldTargets {
    /// The colour attachment.
    pub color: ImageId,
    /// The depth attachment.
    pub depth: ImageId,
    /// The image that the colours are resolved into, if they have several samples.
    pub resolve: Option<ImageId>,
}

/// The bytes of the colour and depth attachments of a multisampled frame.
pub(crate) fn multisampled_bytes(size: Size, samples: Samples) -> usize {
    let sample_bytes = Format::Rgba8.bytes() + Format::Depth32.bytes();
    size.area() * samples.count() as usize * sample_bytes
}

/// An image that lasts from frame to frame while its shape stays the same.
#[derive(Debug, Default)]
struct KeptImage(Option<(ImageId, ImageDesc)>);

fn desc(size: Size, format: Format, usage: Usage) -> ImageDesc {
    ImageDesc { size, levels: 1, format, usage }
}

impl KeptImage {
    /// The image, which is made anew unless it has this shape.
    fn get(&mut self, recorder: &mut Recorder, glow: &mut GlowPasses, desc: ImageDesc) -> ImageId {
        if self.0.is_some_and(|(_, old)| old != desc) {
            self.release(recorder, glow);
        }
        let (id, _) = self.0.get_or_insert_with(|| (recorder.image(desc), desc));
        *id
    }

    /// Destroys the image, if there is one.
    fn release(&mut self, recorder: &mut Recorder, glow: &mut GlowPasses) {
        if let Some((id, _)) = self.0.take() {
            glow.forget(recorder);
            recorder.drop_image(id);
        }
    }
}

impl Targets {
    /// The images to draw the world into.
    pub fn world(&mut self, recorder: &mut Recorder, size: Size, samples: Samples) -> WorldTargets {
        let glow = &mut self.glow;
        let picture = self.color.get(recorder, glow, desc(size, Format::Rgba8, Usage::Target));
        if samples == Samples::One {
            self.multisampled_color.release(recorder, glow);
            let depth = self.depth.get(recorder, glow, desc(size, Format::Depth32, Usage::Target));
            return WorldTargets { color: picture, depth, resolve: None };
        }
        let usage = Usage::MultisampledTarget;
        let color = self.multisampled_color.get(recorder, glow, desc(size, Format::Rgba8, usage));
        let depth = self.depth.get(recorder, glow, desc(size, Format::Depth32, usage));
        WorldTargets { color, depth, resolve: Some(picture) }
    }

    /// An image that holds `texels`.
    pub fn input(
        &mut self,
        recorder: &mut Recorder,
        size: Size,
        format: Format,
        texels: &[u8],
    ) -> ImageId {
        let id = self.input.get(recorder, &mut self.glow, desc(size, format, Usage::Sampled));
        recorder.write_image(id, Region { level: 0, origin: [0; 2], size }, texels);
        id
    }

    /// Records the glow of `source`, and returns the image that it ends in.
    pub fn glow_to_output(
        &mut self,
        recorder: &mut Recorder,
        source: ImageId,
        size: Size,
        glow: Glow,
    ) -> ImageId {
        let desc = desc(size, Format::Rgba8, Usage::Storage);
        let output = self.output.get(recorder, &mut self.glow, desc);
        let destination = GlowDestination::Image(output);
        self.glow.record(recorder, GlowSource::Image(source), destination, size, Some(glow));
        output
    }
}
