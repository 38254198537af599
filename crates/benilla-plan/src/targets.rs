//! The images that are as large as the frame.

use benilla_frame::{Format, ImageDesc, ImageId, Recorder, Region, Size, Usage};
use benilla_scene::Glow;

use crate::glow::{GlowDestination, GlowPasses, GlowSource};

type Sized = Option<(ImageId, ImageDesc)>;

#[derive(Debug, Default)]
pub(crate) struct Targets {
    pub glow: GlowPasses,
    color: Sized,
    depth: Sized,
    input: Sized,
    output: Sized,
}

fn desc(size: Size, format: Format, usage: Usage) -> ImageDesc {
    ImageDesc { size, levels: 1, format, usage }
}

/// The image in `slot`, made anew unless it has this shape.
fn fit(
    slot: &mut Sized,
    glow: &mut GlowPasses,
    recorder: &mut Recorder,
    desc: ImageDesc,
) -> ImageId {
    if let Some((id, _)) = slot.take_if(|(_, old)| *old != desc) {
        glow.forget(recorder);
        recorder.drop_image(id);
    }
    slot.get_or_insert_with(|| (recorder.image(desc), desc)).0
}

impl Targets {
    /// The world's colour and depth.
    pub fn world(&mut self, recorder: &mut Recorder, size: Size) -> (ImageId, ImageId) {
        let [color, depth] = [Format::Rgba8, Format::Depth32].map(|f| desc(size, f, Usage::Target));
        let color = fit(&mut self.color, &mut self.glow, recorder, color);
        (color, fit(&mut self.depth, &mut self.glow, recorder, depth))
    }

    /// An image that holds `texels`.
    pub fn input(
        &mut self,
        recorder: &mut Recorder,
        size: Size,
        format: Format,
        texels: &[u8],
    ) -> ImageId {
        let id = fit(&mut self.input, &mut self.glow, recorder, desc(size, format, Usage::Sampled));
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
        let output = fit(&mut self.output, &mut self.glow, recorder, desc);
        self.glow.record(
            recorder,
            GlowSource::Image(source),
            GlowDestination::Image(output),
            size,
            Some(glow),
        );
        output
    }
}
