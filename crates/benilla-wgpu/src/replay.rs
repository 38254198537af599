//! Records a frame into an encoder.

use benilla_frame::{Attachment, BackendError, Frame, Pass, Readback, RenderPass};

use crate::device::WgpuDevice;
use crate::formats::size_of_view;
use crate::host::{HostImages, World};
use crate::pipelines::{Key, Pipelines};
use crate::render_pass::{PassQueries, PassViews, begin_render_pass};
use crate::resources::Resources;
use crate::timer::Timer;
use crate::transfer::{Download, Readbacks, RowLayout};

pub(crate) struct Replayer {
    pub resources: Resources,
    pub pipelines: Pipelines,
    pub readbacks: Readbacks,
    pub timer: Option<Timer>,
}

impl Replayer {
    pub fn new(timer: Option<Timer>) -> Self {
        Self {
            resources: Resources::default(),
            pipelines: Pipelines::default(),
            readbacks: Readbacks::new(),
            timer,
        }
    }

    pub fn record(
        &mut self,
        gpu: &WgpuDevice,
        frame: &Frame,
        encoder: &mut wgpu::CommandEncoder,
        mut host: Option<&mut HostImages>,
    ) -> Result<Vec<Download>, BackendError> {
        let queries = self.timer.as_mut().and_then(|timer| timer.begin(gpu, frame)).cloned();
        let source = host.as_ref().and_then(|host| host.source.as_ref());
        self.resources.apply(gpu, &mut self.pipelines, frame, encoder, source)?;
        let format = |pass: &RenderPass| Ok(self.attachment(pass, host.as_deref())?.1);
        let missing = frame.missing_pipelines(format, |key| self.pipelines.contains(key))?;
        self.pipelines.build(gpu, &missing)?;

        let mut timed_passes = 0..;
        let mut next_queries = || Some(PassQueries::new(queries.as_ref()?, timed_passes.next()?));
        let mut downloads = Vec::new();
        // Each of wgpu's passes costs two command buffers, so dispatches share one unless timed.
        let share_a_pass = |a: &Pass, b: &Pass| {
            queries.is_none() && matches!((a, b), (Pass::Compute(_), Pass::Compute(_)))
        };
        for run in frame.passes().chunk_by(share_a_pass) {
            match &run[0] {
                Pass::Render(pass) => {
                    self.render(frame, pass, encoder, host.as_deref(), next_queries())?
                }
                Pass::Compute(first) => self.dispatch(first.label, run, encoder, next_queries())?,
                &Pass::Host { color, depth } => {
                    if let Some(draw) = host.as_mut().and_then(|host| host.geometry.as_mut()) {
                        let color = self.resources.image(color)?;
                        let depth = self.resources.image(depth)?;
                        draw(&mut World { encoder, color, depth });
                    }
                }
                &Pass::Read(source) => downloads.push(self.read(gpu, source, encoder)?),
            }
        }
        Ok(downloads)
    }

    /// The colour attachment of a pass, and its format.
    fn attachment<'a>(
        &'a self,
        pass: &RenderPass,
        host: Option<&'a HostImages>,
    ) -> Result<(&'a wgpu::TextureView, wgpu::TextureFormat), BackendError> {
        match pass.color {
            Attachment::Image(id) => {
                self.resources.image(id).map(|view| (view, view.texture().format()))
            }
            Attachment::Host => {
                let host =
                    host.ok_or_else(|| BackendError::HostImage("there is no target".into()))?;
                Ok((host.target, host.format))
            }
        }
    }

    fn render(
        &self,
        frame: &Frame,
        pass: &RenderPass,
        encoder: &mut wgpu::CommandEncoder,
        host: Option<&HostImages>,
        timestamps: Option<PassQueries>,
    ) -> Result<(), BackendError> {
        let (color, format) = self.attachment(pass, host)?;
        let depth = pass.depth.map(|id| self.resources.image(id)).transpose()?;
        let resolve = pass.resolve.map(|id| self.resources.image(id)).transpose()?;
        let views = PassViews { color, depth, resolve };
        let mut wgpu_pass = begin_render_pass(encoder, pass.label, views, pass.clear, timestamps);
        // What is bound so far. Only changes are recorded.
        let mut pipeline = None;
        let mut groups = [None; 2];
        let mut indices = None;
        let mut depth_range = [0.0, 1.0];
        for draw in frame.draws(pass) {
            if pipeline.replace(draw.pipeline) != Some(draw.pipeline) {
                let key = Key::of_draw(draw.pipeline, pass, format);
                wgpu_pass.set_pipeline(&self.pipelines.render[&key]);
            }
            let used_groups = &draw.groups[..draw.pipeline.program.layouts().len()];
            for (index, &group) in used_groups.iter().enumerate() {
                if groups[index].replace(group) != Some(group) {
                    wgpu_pass.set_bind_group(index as u32, self.resources.group(group)?, &[]);
                }
            }
            if depth_range != draw.depth_range {
                depth_range = draw.depth_range;
                let width = pass.size.width as f32;
                let height = pass.size.height as f32;
                wgpu_pass.set_viewport(0.0, 0.0, width, height, depth_range[0], depth_range[1]);
            }
            let elements = draw.elements.clone();
            let instances = draw.instances.clone();
            let Some((buffer, base_vertex)) = draw.indexed else {
                wgpu_pass.draw(elements, instances);
                continue;
            };
            if indices.replace(buffer) != Some(buffer) {
                let slice = self.resources.buffer(buffer)?.slice(..);
                wgpu_pass.set_index_buffer(slice, wgpu::IndexFormat::Uint32);
            }
            wgpu_pass.draw_indexed(elements, base_vertex as i32, instances);
        }
        Ok(())
    }

    fn dispatch(
        &self,
        label: &str,
        run: &[Pass],
        encoder: &mut wgpu::CommandEncoder,
        timestamps: Option<PassQueries>,
    ) -> Result<(), BackendError> {
        let mut wgpu_pass = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some(label),
            timestamp_writes: timestamps.map(PassQueries::for_compute_pass),
        });
        for pass in run {
            let Pass::Compute(dispatch) = pass else { continue };
            wgpu_pass.set_pipeline(&self.pipelines.compute[&Key::Compute(dispatch.program)]);
            wgpu_pass.set_bind_group(0, self.resources.group(dispatch.group)?, &[]);
            wgpu_pass.dispatch_workgroups(dispatch.workgroups[0], dispatch.workgroups[1], 1);
        }
        Ok(())
    }

    fn read(
        &mut self,
        gpu: &WgpuDevice,
        source: Readback,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<Download, BackendError> {
        Ok(match source {
            Readback::Buffer(id) => {
                let source = self.resources.buffer(id)?;
                let rows = RowLayout::new(source.size() as usize, 1);
                self.readbacks.start(gpu, encoder, rows, |encoder, buffer| {
                    encoder.copy_buffer_to_buffer(source, 0, buffer, 0, source.size());
                })
            }
            Readback::Image(id) => {
                let view = self.resources.image(id)?;
                let texture = view.texture();
                let size = size_of_view(view);
                let texel = texture.format().block_copy_size(None).unwrap_or(4) as usize;
                let rows = RowLayout::new(size.area() * texel, size.height);
                self.readbacks.start(gpu, encoder, rows, |encoder, buffer| {
                    encoder.copy_texture_to_buffer(
                        texture.as_image_copy(),
                        rows.copy_info(buffer, 0),
                        texture.size(),
                    );
                })
            }
        })
    }
}
