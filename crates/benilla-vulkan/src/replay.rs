//! Records a frame into a command buffer.

use ash::vk;
use benilla_frame::replay::BufferPool;
use benilla_frame::{
    Attachment, BackendError, Dispatch, Frame, ImageId, Pass, Readback, RenderPass,
};

use crate::device::Commands;
use crate::host::{HostImages, TargetImage, World};
use crate::memory::{Buffer, DeviceImage, image_format};
use crate::pending::{Pending, RecordedIn};
use crate::pipelines::{Key, Pipelines};
use crate::rendering::{COLOR, DEPTH, RenderingViews, rendering, set_viewport};
use crate::resources::Resources;
use crate::timer::Timer;

/// A readback that has been recorded, and whose bytes have not been taken.
pub(crate) struct Download {
    buffer: Buffer,
    length: usize,
}

pub(crate) struct Replayer {
    pub pending: Pending,
    pub resources: Resources,
    pub pipelines: Pipelines,
    pub timer: Option<Timer>,
    readbacks: BufferPool<Buffer>,
}

impl Replayer {
    pub fn new(timer: Option<Timer>) -> Self {
        Self {
            pending: Pending::new(),
            resources: Resources::default(),
            pipelines: Pipelines::default(),
            timer,
            readbacks: BufferPool::for_readback(),
        }
    }

    /// Records `frame`, and returns its readbacks.
    ///
    /// Even if this fails, all that the commands use stays alive until `recorded_in` is retired.
    pub fn record(
        &mut self,
        commands: Commands,
        frame: &Frame,
        recorded_in: RecordedIn,
        host: Option<&mut HostImages>,
    ) -> Result<Vec<Download>, BackendError> {
        let mut downloads = Vec::new();
        let recorded = self.record_steps(commands, frame, host, &mut downloads);
        if recorded.is_err() {
            self.pending.discard(std::mem::take(&mut downloads));
        }
        self.pending.close(recorded_in);
        recorded.map(|()| downloads)
    }

    fn record_steps(
        &mut self,
        commands: Commands,
        frame: &Frame,
        mut host: Option<&mut HostImages>,
        downloads: &mut Vec<Download>,
    ) -> Result<(), BackendError> {
        self.resources.barriers.forget();
        if let Some(timer) = &mut self.timer {
            timer.begin(commands, frame, &mut self.pending)?;
        }
        let target = host.as_ref().map(|host| host.target);
        let source = host.as_ref().and_then(|host| host.source);
        self.resources.apply(commands, frame, source, &mut self.pending)?;
        let format = |pass: &RenderPass| Ok(self.attachment(pass, target)?.1);
        let missing =
            frame.missing_pipelines(format, |key| self.pipelines.built.contains_key(key))?;
        self.pipelines.build(commands.device, &mut self.resources.descriptors, &missing)?;

        let color = vk::ImageAspectFlags::COLOR;
        if let Some(target) = target {
            let discarded = vk::ImageLayout::UNDEFINED;
            self.resources.barriers.transition(target.image, color, discarded, COLOR);
        }
        for pass in frame.passes() {
            match pass {
                Pass::Render(pass) => self.render(commands, frame, pass, target)?,
                Pass::Compute(dispatch) => self.dispatch(commands, dispatch)?,
                &Pass::Host { color, depth } => {
                    if let Some(draw) = host.as_mut().and_then(|host| host.geometry.as_mut()) {
                        let resources = &mut self.resources;
                        resources.step(commands, &[Some((color, COLOR)), Some((depth, DEPTH))])?;
                        let color = resources.image(color)?;
                        let depth = resources.image(depth)?;
                        draw(&mut World::new(commands, color, depth));
                    }
                }
                &Pass::Read(source) => downloads.push(self.read(commands, source)?),
            }
        }
        if let Some(target) = target {
            self.resources.barriers.transition(target.image, color, COLOR, target.final_layout);
            self.resources.barriers.step(commands);
        }
        if !downloads.is_empty() {
            self.resources.barriers.step_to_host(commands);
        }
        Ok(())
    }

    /// The colour attachment of a pass, and its format.
    fn attachment(
        &self,
        pass: &RenderPass,
        target: Option<TargetImage>,
    ) -> Result<(vk::ImageView, vk::Format), BackendError> {
        match pass.color {
            Attachment::Image(id) => {
                self.resources.image(id).map(|it| (it.view(), image_format(it.desc.format)))
            }
            Attachment::Host => {
                let target =
                    target.ok_or_else(|| BackendError::HostImage("there is no target".into()))?;
                Ok((target.view, target.format))
            }
        }
    }

    fn write_timestamp(&mut self, commands: Commands) {
        if let Some(timer) = &mut self.timer {
            timer.write_timestamp(commands);
        }
    }

    fn render(
        &mut self,
        commands: Commands,
        frame: &Frame,
        pass: &RenderPass,
        target: Option<TargetImage>,
    ) -> Result<(), BackendError> {
        let own = match pass.color {
            Attachment::Image(id) => Some((id, COLOR)),
            Attachment::Host => None,
        };
        let layouts = [own, pass.depth.map(|id| (id, DEPTH)), pass.resolve.map(|id| (id, COLOR))];
        self.resources.step(commands, &layouts)?;
        let (color, format) = self.attachment(pass, target)?;
        let view = |id| self.resources.image(id).map(DeviceImage::view);
        let depth = pass.depth.map(view).transpose()?;
        let resolve = pass.resolve.map(view).transpose()?;
        let views = RenderingViews { color, depth, resolve };
        self.write_timestamp(commands);
        rendering(commands, views, pass.size, pass.clear, || {
            self.draw(commands, frame, pass, format)
        })?;
        self.write_timestamp(commands);
        Ok(())
    }

    /// Records the draws of `pass`, whose rendering `commands` is inside.
    fn draw(
        &self,
        commands: Commands,
        frame: &Frame,
        pass: &RenderPass,
        format: vk::Format,
    ) -> Result<(), BackendError> {
        let device: &ash::Device = commands.device;
        let out = commands.buffer;
        let point = vk::PipelineBindPoint::GRAPHICS;
        // What is bound so far. Only changes are recorded.
        let mut pipeline = None;
        let mut layout = vk::PipelineLayout::null();
        let mut groups = [None; 2];
        let mut indices = None;
        let mut depth_range = [0.0, 1.0];
        for draw in frame.draws(pass) {
            if pipeline.replace(draw.pipeline) != Some(draw.pipeline) {
                let built = &self.pipelines.built[&Key::of_draw(draw.pipeline, pass, format)];
                layout = built.layout.raw;
                // SAFETY: it was built for this pass's formats.
                unsafe { device.cmd_bind_pipeline(out, point, built.pipeline.raw) };
            }
            let used_groups = &draw.groups[..draw.pipeline.program.layouts().len()];
            for (at, &group) in used_groups.iter().enumerate() {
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
            let first = draw.elements.start;
            let count = draw.elements.len() as u32;
            let instance = draw.instances.start;
            let instances = draw.instances.len() as u32;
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
        self.write_timestamp(commands);
        let built = &self.pipelines.built[&Key::Compute(dispatch.program)];
        let Commands { device, buffer } = commands;
        let point = vk::PipelineBindPoint::COMPUTE;
        // SAFETY: the group has the program's layout, and the grid is within the device's limits.
        unsafe {
            device.cmd_bind_pipeline(buffer, point, built.pipeline.raw);
            device.cmd_bind_descriptor_sets(buffer, point, built.layout.raw, 0, &set, &[]);
            device.cmd_dispatch(buffer, dispatch.workgroups[0], dispatch.workgroups[1], 1);
        }
        self.write_timestamp(commands);
        Ok(())
    }

    fn read(&mut self, commands: Commands, source: Readback) -> Result<Download, BackendError> {
        match source {
            Readback::Image(id) => self.read_image(commands, id),
            Readback::Buffer(id) => {
                self.resources.step(commands, &[])?;
                let buffer = self.resources.buffer(id)?;
                let from = buffer.raw();
                let size = buffer.size;
                let download = self.download(commands, size as usize)?;
                let to = download.buffer.raw();
                let whole = vk::BufferCopy::default().size(size);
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
        let from = image.raw();
        let whole = image.copy(0, image.desc.size);
        let download =
            self.download(commands, image.desc.size.area() * image.desc.format.bytes())?;
        let Commands { device, buffer } = commands;
        let to = download.buffer.raw();
        // SAFETY: the image is in that layout, and the buffer holds all of its first level.
        unsafe { device.cmd_copy_image_to_buffer(buffer, from, layout, to, &[whole]) };
        Ok(download)
    }

    fn download(&mut self, commands: Commands, length: usize) -> Result<Download, BackendError> {
        let buffer = match self.readbacks.take(length as u64) {
            Some(idle) => idle,
            None => Buffer::mapped(commands.device, self.readbacks.capacity_for(length as u64))?,
        };
        Ok(Download { buffer, length })
    }

    /// The bytes of a readback whose submission is done.
    pub fn take(&mut self, mut download: Download) -> Result<Vec<u8>, BackendError> {
        let bytes = download.buffer.bytes(download.length)?.to_vec();
        self.readbacks.give(download.buffer.size, download.buffer);
        Ok(bytes)
    }
}
