//! Records a frame into a command buffer.

use ash::vk;
use benilla_frame::replay::Spares;
use benilla_frame::{
    Attachment, Clear, Dispatch, Frame, HostUse, ImageId, Pass, Readback, RenderPass,
};
use benilla_frame::{BackendError, Size};

use crate::device::Commands;
use crate::memory::{Buffer, Image, extent, image_format};
use crate::pending::{Clock, Pending};
use crate::pipelines::{Key, Pipelines};
use crate::resources::Resources;
use crate::timer::Timer;

const COLOR: vk::ImageLayout = vk::ImageLayout::COLOR_ATTACHMENT_OPTIMAL;
const DEPTH: vk::ImageLayout = vk::ImageLayout::DEPTH_STENCIL_ATTACHMENT_OPTIMAL;

/// A host's image for a frame to fill. What it held before is discarded.
#[derive(Clone, Copy, Debug)]
pub struct TargetImage {
    /// A two-dimensional image with one sample and one level, made with `COLOR_ATTACHMENT` usage.
    pub image: vk::Image,
    /// A view of it.
    pub view: vk::ImageView,
    /// The view's format.
    pub format: vk::Format,
    /// Its size.
    pub size: Size,
    /// The layout to leave it in, such as `PRESENT_SRC_KHR`.
    pub final_layout: vk::ImageLayout,
}

/// Draws a host's geometry, given the world's colour and depth.
pub(crate) type Geometry<'a> = dyn FnMut(Commands, &Image, &Image) + 'a;

/// What a host brings to a frame.
#[derive(Default)]
pub(crate) struct HostImages<'a> {
    pub target: Option<TargetImage>,
    pub source: Option<(vk::ImageView, Size)>,
    pub geometry: Option<&'a mut Geometry<'a>>,
}

impl HostImages<'_> {
    pub fn sizes(&self) -> HostUse {
        HostUse { target: self.target.map(|it| it.size), image: self.source.map(|(_, size)| size) }
    }

    pub fn source(&self) -> Result<vk::ImageView, BackendError> {
        let source = self.source.map(|(view, _)| view);
        source.ok_or_else(|| BackendError::HostImage("there is no source".into()))
    }

    fn target(&self) -> Result<TargetImage, BackendError> {
        self.target.ok_or_else(|| BackendError::HostImage("there is no target".into()))
    }
}

/// A readback on its way.
pub(crate) struct Download {
    buffer: Buffer,
    length: usize,
}

pub(crate) struct Replayer {
    pub pending: Pending,
    pub resources: Resources,
    pub pipelines: Pipelines,
    pub timer: Option<Timer>,
    readbacks: Spares<Buffer>,
}

impl Replayer {
    pub fn new(timer: Option<Timer>) -> Self {
        Self {
            pending: Pending::new(),
            resources: Resources::default(),
            pipelines: Pipelines::default(),
            timer,
            readbacks: Spares::for_readback(),
        }
    }

    /// Whatever happens, all that the commands use stays alive until `clock` is retired.
    pub fn record(
        &mut self,
        commands: Commands,
        frame: &Frame,
        clock: Clock,
        host: &mut HostImages,
    ) -> Result<Vec<Download>, BackendError> {
        let mut downloads = Vec::new();
        let recorded = self.record_steps(commands, frame, host, &mut downloads);
        if recorded.is_err() {
            self.pending.discard(std::mem::take(&mut downloads));
        }
        self.pending.close(clock);
        recorded.map(|()| downloads)
    }

    fn record_steps(
        &mut self,
        commands: Commands,
        frame: &Frame,
        host: &mut HostImages,
        downloads: &mut Vec<Download>,
    ) -> Result<(), BackendError> {
        self.resources.barriers.forget();
        if let Some(timer) = &mut self.timer {
            timer.begin(commands, frame, &mut self.pending)?;
        }
        self.resources.apply(commands, frame, host, &mut self.pending)?;
        let format = |pass: &RenderPass| Ok(self.attachment(pass, host)?.1);
        let missing =
            frame.missing_pipelines(format, |key| self.pipelines.built.contains_key(key))?;
        self.pipelines.build(commands.device, &mut self.resources.descriptors, &missing)?;

        let color = vk::ImageAspectFlags::COLOR;
        if let Some(target) = host.target {
            let discarded = vk::ImageLayout::UNDEFINED;
            self.resources.barriers.transition(target.image, color, discarded, COLOR);
        }
        for pass in frame.passes() {
            match pass {
                Pass::Render(pass) => self.render(commands, frame, pass, host)?,
                Pass::Compute(dispatch) => self.dispatch(commands, dispatch)?,
                &Pass::Host { color, depth } => {
                    if let Some(draw) = &mut host.geometry {
                        let resources = &mut self.resources;
                        resources.step(commands, &[Some((color, COLOR)), Some((depth, DEPTH))])?;
                        draw(commands, resources.image(color)?, resources.image(depth)?);
                    }
                }
                &Pass::Read(source) => downloads.push(self.read(commands, source)?),
            }
        }
        if let Some(target) = host.target {
            self.resources.barriers.transition(target.image, color, COLOR, target.final_layout);
            self.resources.barriers.step(commands);
        }
        if !downloads.is_empty() {
            self.resources.barriers.step_to_host(commands);
        }
        Ok(())
    }

    fn attachment(
        &self,
        pass: &RenderPass,
        host: &HostImages,
    ) -> Result<(vk::ImageView, vk::Format), BackendError> {
        match pass.color {
            Attachment::Image(id) => {
                self.resources.image(id).map(|it| (it.view(), image_format(it.desc.format)))
            }
            Attachment::Host => host.target().map(|target| (target.view, target.format)),
        }
    }

    fn stamp(&mut self, commands: Commands) {
        if let Some(timer) = &mut self.timer {
            timer.stamp(commands);
        }
    }

    fn render(
        &mut self,
        commands: Commands,
        frame: &Frame,
        pass: &RenderPass,
        host: &HostImages,
    ) -> Result<(), BackendError> {
        let own = match pass.color {
            Attachment::Image(id) => Some((id, COLOR)),
            Attachment::Host => None,
        };
        self.resources.step(commands, &[own, pass.depth.map(|id| (id, DEPTH))])?;
        let (color, format) = self.attachment(pass, host)?;
        let depth = pass.depth.map(|id| self.resources.image(id).map(Image::view)).transpose()?;
        self.stamp(commands);
        rendering(commands, color, depth, pass.size, pass.clear, || {
            self.draw(commands, frame, pass, format)
        })?;
        self.stamp(commands);
        Ok(())
    }

    /// `commands` is inside the rendering of `pass`.
    fn draw(
        &self,
        commands: Commands,
        frame: &Frame,
        pass: &RenderPass,
        format: vk::Format,
    ) -> Result<(), BackendError> {
        let (device, out) = (&***commands.device, commands.buffer);
        let point = vk::PipelineBindPoint::GRAPHICS;
        let (mut pipeline, mut layout) = (None, vk::PipelineLayout::null());
        let (mut groups, mut indices, mut depth_range) = ([None; 2], None, [0.0, 1.0]);
        for draw in frame.draws(pass) {
            if pipeline.replace(draw.pipeline) != Some(draw.pipeline) {
                let built = &self.pipelines.built[&Key::of_draw(draw.pipeline, pass, format)];
                layout = built.layout.raw;
                // SAFETY: it was built for this pass's formats.
                unsafe { device.cmd_bind_pipeline(out, point, built.pipeline.raw) };
            }
            for (at, &group) in
                draw.groups[..draw.pipeline.program.layouts().len()].iter().enumerate()
            {
                if groups[at] != Some(group) {
                    // A set of another layout disturbs those after it.
                    groups[at..].fill(None);
                    groups[at] = Some(group);
                    let set = [self.resources.group(group)?];
                    // SAFETY: a draw's groups have its program's layouts.
                    unsafe {
                        device.cmd_bind_descriptor_sets(out, point, layout, at as u32, &set, &[])
                    };
                }
            }
            if depth_range != draw.depth_range {
                depth_range = draw.depth_range;
                set_viewport(commands, pass.size, depth_range);
            }
            let (first, count) = (draw.elements.start, draw.elements.len() as u32);
            let (instance, instances) = (draw.instances.start, draw.instances.len() as u32);
            let Some((buffer, base)) = draw.indexed else {
                // SAFETY: all state is bound, and the program's reads are bounds-checked.
                unsafe { device.cmd_draw(out, count, instances, first, instance) };
                continue;
            };
            if indices.replace(buffer) != Some(buffer) {
                let buffer = self.resources.buffer(buffer)?.raw();
                // SAFETY: every buffer may hold indices.
                unsafe { device.cmd_bind_index_buffer(out, buffer, 0, vk::IndexType::UINT32) };
            }
            // SAFETY: as above, and a draw's elements are within its index buffer.
            unsafe { device.cmd_draw_indexed(out, count, instances, first, base as i32, instance) };
        }
        Ok(())
    }

    fn dispatch(&mut self, commands: Commands, dispatch: &Dispatch) -> Result<(), BackendError> {
        self.resources.step(commands, &[])?;
        let set = [self.resources.group(dispatch.group)?];
        self.stamp(commands);
        let built = &self.pipelines.built[&Key::Compute(dispatch.program)];
        let (Commands { device, buffer }, point) = (commands, vk::PipelineBindPoint::COMPUTE);
        // SAFETY: the group has the program's layout, and the grid is within the device's limits.
        unsafe {
            device.cmd_bind_pipeline(buffer, point, built.pipeline.raw);
            device.cmd_bind_descriptor_sets(buffer, point, built.layout.raw, 0, &set, &[]);
            device.cmd_dispatch(buffer, dispatch.workgroups[0], dispatch.workgroups[1], 1);
        }
        self.stamp(commands);
        Ok(())
    }

    fn read(&mut self, commands: Commands, source: Readback) -> Result<Download, BackendError> {
        match source {
            Readback::Image(id) => self.read_image(commands, id),
            Readback::Buffer(id) => {
                self.resources.step(commands, &[])?;
                let (from, size) = self.resources.buffer(id).map(|it| (it.raw(), it.size))?;
                let download = self.download(commands, size as usize)?;
                let (to, whole) = (download.buffer.raw(), vk::BufferCopy::default().size(size));
                // SAFETY: both buffers hold `size` bytes.
                unsafe { commands.device.cmd_copy_buffer(commands.buffer, from, to, &[whole]) };
                Ok(download)
            }
        }
    }

    fn read_image(&mut self, commands: Commands, id: ImageId) -> Result<Download, BackendError> {
        let layout = vk::ImageLayout::TRANSFER_SRC_OPTIMAL;
        self.resources.step(commands, &[Some((id, layout))])?;
        let image = self.resources.image(id)?;
        let (from, whole) = (image.raw(), image.copy(0, image.desc.size));
        let download =
            self.download(commands, image.desc.size.area() * image.desc.format.bytes())?;
        let (Commands { device, buffer }, to) = (commands, download.buffer.raw());
        // SAFETY: the image is in that layout, and the buffer holds all of its first level.
        unsafe { device.cmd_copy_image_to_buffer(buffer, from, layout, to, &[whole]) };
        Ok(download)
    }

    fn download(&mut self, commands: Commands, length: usize) -> Result<Download, BackendError> {
        let spare = self.readbacks.take(length as u64);
        Ok(Download {
            buffer: spare.or_else(|size| Buffer::mapped(commands.device, size))?,
            length,
        })
    }

    /// The bytes of a readback whose submission is done.
    pub fn take(&mut self, mut download: Download) -> Result<Vec<u8>, BackendError> {
        let bytes = download.buffer.bytes(download.length)?.to_vec();
        self.readbacks.give(download.buffer.size, download.buffer);
        Ok(bytes)
    }
}

/// Runs `draw` inside a rendering to views of `size` that are in their attachment layouts, with
/// the viewport and the scissor set.
pub(crate) fn rendering<T>(
    commands: Commands,
    color: vk::ImageView,
    depth: Option<vk::ImageView>,
    size: Size,
    clear: Option<Clear>,
    draw: impl FnOnce() -> T,
) -> T {
    let attachment = |view, layout| {
        vk::RenderingAttachmentInfo::default()
            .image_view(view)
            .image_layout(layout)
            .load_op(clear.map_or(vk::AttachmentLoadOp::LOAD, |_| vk::AttachmentLoadOp::CLEAR))
            .store_op(vk::AttachmentStoreOp::STORE)
    };
    let colors = [match clear {
        Some(Clear::To(bytes)) => {
            let float32 = bytes.map(|byte| f32::from(byte) / 255.0);
            attachment(color, COLOR)
                .clear_value(vk::ClearValue { color: vk::ClearColorValue { float32 } })
        }
        Some(Clear::Depth) => attachment(color, COLOR).load_op(vk::AttachmentLoadOp::DONT_CARE),
        None => attachment(color, COLOR),
    }];
    let depth = depth.map(|view| attachment(view, DEPTH));
    let area = vk::Rect2D::from(extent(size));
    let mut info =
        vk::RenderingInfo::default().render_area(area).layer_count(1).color_attachments(&colors);
    if let Some(depth) = &depth {
        info = info.depth_attachment(depth);
    }
    let Commands { device, buffer } = commands;
    // SAFETY: the views are live, of this size, and in these layouts.
    unsafe {
        device.cmd_begin_rendering(buffer, &info);
        device.cmd_set_scissor(buffer, 0, &[area]);
    }
    set_viewport(commands, size, [0.0, 1.0]);
    let drawn = draw();
    // SAFETY: the rendering begun above is still open.
    unsafe { device.cmd_end_rendering(buffer) };
    drawn
}

/// The negative height gives clip space WebGPU's upward y.
fn set_viewport(commands: Commands, size: Size, [min_depth, max_depth]: [f32; 2]) {
    let (width, height) = (size.width as f32, size.height as f32);
    let viewport = vk::Viewport { x: 0.0, y: height, width, height: -height, min_depth, max_depth };
    // SAFETY: the size is an attachment's, and a frame's depths are from 0 to 1.
    unsafe { commands.device.cmd_set_viewport(commands.buffer, 0, &[viewport]) };
}
