//! The images that are as large as the frame.

use benilla_frame::{Format, ImageDesc, ImageId, Recorder, Region, Size, Usage};
use benilla_scene::Glow;

use crate::glow::{GlowDestination, GlowPasses, GlowSource};

/// The images that a frame is drawn into, and the passes that finish it.
#[derive(Debug, Default)]
pub(crate) struct Targets {
    pub glow: GlowPasses,
    color: KeptImage,
    depth: KeptImage,
    /// A picture that was given to the glow pass alone.
    input: KeptImage,
    /// What the glow pass writes.
    output: KeptImage,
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
        if let Some((id, _)) = self.0.take_if(|(_, old)| *old != desc) {
            glow.forget(recorder);
            recorder.drop_image(id);
        }
        let (id, _) = self.0.get_or_insert_with(|| (recorder.image(desc), desc));
        *id
    }
}

impl Targets {
    /// The world's colour image and its depth image.
    pub fn world(&mut self, recorder: &mut Recorder, size: Size) -> (ImageId, ImageId) {
        let glow = &mut self.glow;
        let color = self.color.get(recorder, glow, desc(size, Format::Rgba8, Usage::Target));
        let depth = self.depth.get(recorder, glow, desc(size, Format::Depth32, Usage::Target));
        (color, depth)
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
