//! The passes that finish a frame: glow or death, and the hand-over to a host's target.

use benilla_frame::{
    Attachment, Binding, Blend, BufferId, Clear, Cull, Depth, Dispatch, Draw, Encoding, GroupId,
    ImageId, Pipeline, Program, Recorder, Size,
};
use benilla_math::glow::fixed::{BLUR_TILE, COMBINE_WIDTH, GlowParams};
use benilla_scene::Glow;
use glam::UVec2;

/// The picture to finish.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GlowSource {
    /// One of the planner's images, of bytes or floats. An id can come back as another image, so
    /// the planner calls [`GlowPasses::forget`] whenever it destroys this or the destination.
    Image(ImageId),
    /// The host's image, of bytes or floats.
    Host,
}

/// Where the finished picture goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum GlowDestination {
    /// An `Rgba8` storage image of the same size.
    Image(ImageId),
    /// The host's target.
    Host(Encoding),
}

/// The buffers and groups of the finishing passes.
#[derive(Debug, Default)]
pub(crate) struct GlowPasses {
    /// The parameters' buffer, and what it holds.
    params: Option<(BufferId, GlowParams)>,
    /// The blur's buffer, and its length in bytes.
    blur: Option<(BufferId, u64)>,
    blur_group: KeptGroup,
    finish_group: KeptGroup,
}

impl GlowPasses {
    /// Drops the groups that name the planner's images.
    pub fn forget(&mut self, recorder: &mut Recorder) {
        self.blur_group.forget(recorder);
        self.finish_group.forget(recorder);
    }

    /// Records the passes, allocating nothing while the arguments stay the same. With no `glow`
    /// the destination is the host's, and the picture is only handed over. Call it once a frame.
    pub fn record(
        &mut self,
        recorder: &mut Recorder,
        source: GlowSource,
        destination: GlowDestination,
        size: Size,
        glow: Option<Glow>,
    ) {
        let frame = match source {
            GlowSource::Image(id) => Binding::Image(id),
            GlowSource::Host => {
                recorder.use_host_image(size);
                Binding::HostImage
            }
        };
        let Some(Glow { weight, haze, death }) = glow else {
            if let GlowDestination::Host(encoding) = destination {
                self.present(recorder, Program::Present(encoding), &[frame], size);
            }
            return;
        };
        let params = GlowParams::new(UVec2::new(size.width, size.height), weight, haze, death);
        let uniform = self.upload(recorder, params);
        let blur = self.blur_buffer(recorder, params.blur);
        let inputs = [uniform, frame, blur];

        let program = Program::GlowBlur { aligned: params.is_aligned() };
        let group = self.blur_group.get(recorder, program, &inputs);
        let workgroups = [0, 1].map(|axis| params.blur[axis].div_ceil(BLUR_TILE[axis]));
        recorder.dispatch(Dispatch { label: "glow blur", program, group, workgroups });

        match destination {
            GlowDestination::Image(output) => {
                let program = Program::GlowCombine;
                let bindings = [uniform, frame, blur, Binding::StorageImage(output)];
                let group = self.finish_group.get(recorder, program, &bindings);
                // One row of workgroups above the blur's first row, and one below each row.
                let workgroups = [size.width.div_ceil(COMBINE_WIDTH), params.blur.y + 1];
                recorder.dispatch(Dispatch { label: "glow combine", program, group, workgroups });
            }
            GlowDestination::Host(encoding) => {
                self.present(recorder, Program::GlowPresent(encoding), &inputs, size);
            }
        }
    }

    fn upload(&mut self, recorder: &mut Recorder, params: GlowParams) -> Binding {
        let bytes = size_of::<GlowParams>() as u32;
        let id = self.params.map_or_else(|| recorder.buffer(bytes.into()), |(id, _)| id);
        if self.params.replace((id, params)) != Some((id, params)) {
            recorder.write_buffer(id, 0, &[params]);
        }
        Binding::Uniform(id, bytes)
    }

    fn blur_buffer(&mut self, recorder: &mut Recorder, size: UVec2) -> Binding {
        let bytes = u64::from(size.element_product()) * size_of::<UVec2>() as u64;
        if let Some((id, _)) = self.blur.take_if(|&mut (_, held)| held != bytes) {
            self.forget(recorder);
            recorder.drop_buffer(id);
        }
        let (id, _) = self.blur.get_or_insert_with(|| (recorder.buffer(bytes), bytes));
        Binding::Storage(*id)
    }

    fn present(
        &mut self,
        recorder: &mut Recorder,
        program: Program,
        bindings: &[Binding],
        size: Size,
    ) {
        let draw = Draw {
            pipeline: Pipeline {
                program,
                blend: Blend::Replace,
                depth: Depth::OFF,
                cull: Cull::None,
            },
            groups: [self.finish_group.get(recorder, program, bindings); 2],
            depth_range: [0.0, 1.0],
            indexed: None,
            elements: 0..3,
            instances: 0..1,
        };
        // The draw replaces every pixel, so the target's contents may be undefined.
        recorder.render("present", Attachment::Host, None, size, Some(Clear::Depth), [draw]);
    }
}

/// A group that lasts while its bindings stay the same.
#[derive(Debug, Default)]
struct KeptGroup {
    id: Option<GroupId>,
    bindings: Vec<Binding>,
}

impl KeptGroup {
    fn get(&mut self, recorder: &mut Recorder, program: Program, bindings: &[Binding]) -> GroupId {
        if self.bindings != bindings || bindings.contains(&Binding::HostImage) {
            self.forget(recorder);
            bindings.clone_into(&mut self.bindings);
        }
        *self.id.get_or_insert_with(|| recorder.group(program.layouts()[0], bindings))
    }

    fn forget(&mut self, recorder: &mut Recorder) {
        if let Some(id) = self.id.take() {
            recorder.drop_group(id);
        }
    }
}
