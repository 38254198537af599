//! Records a frame into an encoder.

use benilla_frame::{Attachment, Clear, Frame, HostUse, Pass, Readback, RenderPass};
use benilla_frame::{BackendError, Size};

use crate::device::Gpu;
use crate::pipelines::{Key, Pipelines};
use crate::resources::Resources;
use crate::timer::Timer;
use crate::transfer::{Download, Readbacks, Rows};

/// Draws a host's geometry, given the world's colour and depth.
pub(crate) type Geometry<'a> =
    dyn FnMut(&mut wgpu::CommandEncoder, &wgpu::TextureView, &wgpu::TextureView) + 'a;

/// What a host brings to a frame.
#[derive(Default)]
pub(crate) struct HostImages<'a> {
    pub target: Option<(&'a wgpu::TextureView, wgpu::TextureFormat)>,
    pub source: Option<&'a wgpu::TextureView>,
    pub geometry: Option<&'a mut Geometry<'a>>,
}

pub(crate) fn size_of_view(view: &wgpu::TextureView) -> Size {
    Size::new(view.texture().width(), view.texture().height())
}

impl<'a> HostImages<'a> {
    pub fn sizes(&self) -> HostUse {
        let target = self.target.map(|(view, _)| size_of_view(view));
        HostUse { target, image: self.source.map(size_of_view) }
    }

    pub fn source(&self) -> Result<&'a wgpu::TextureView, BackendError> {
        self.source.ok_or_else(|| BackendError::HostImage("there is no source".into()))
    }
}

pub(crate) struct Replayer {
    pub resources: Resources,
    pub pipelines: Pipelines,
    pub readbacks: Readbacks,
    pub timer: Option<Timer>,
}

/// A query set, and the first of a pass's two places in it.
type Stamps<'a> = Option<(&'a wgpu::QuerySet, u32)>;

impl Replayer {
    pub fn new(timer: Option<Timer>) -> Self {
        let (resources, readbacks) = (Resources::new(), Readbacks::new());
        Self { resources, pipelines: Pipelines::default(), readbacks, timer }
    }

    pub fn record(
        &mut self,
        gpu: &Gpu,
        frame: &Frame,
        encoder: &mut wgpu::CommandEncoder,
        host: &mut HostImages,
    ) -> Result<Vec<Download>, BackendError> {
        let queries = self.timer.as_mut().and_then(|timer| timer.begin(gpu, frame)).cloned();
        self.resources.apply(gpu, &mut self.pipelines, frame, encoder, host)?;
        let format = |pass: &RenderPass| Ok(self.attachment(pass, host)?.1);
        let missing = frame.missing_pipelines(format, |key| self.pipelines.contains(key))?;
        self.pipelines.build(gpu, &missing)?;

        let mut stamps = queries.iter().flat_map(|set| (0..).step_by(2).map(move |at| (set, at)));
        let mut downloads = Vec::new();
        // Each of wgpu's passes costs two command buffers, so dispatches share one unless timed.
        let share = |a: &Pass, b: &Pass| {
            queries.is_none() && matches!((a, b), (Pass::Compute(_), Pass::Compute(_)))
        };
        for run in frame.passes().chunk_by(share) {
            match &run[0] {
                Pass::Render(pass) => self.render(frame, pass, encoder, host, stamps.next())?,
                Pass::Compute(first) => self.dispatch(first.label, run, encoder, stamps.next())?,
                &Pass::Host { color, depth } => {
                    if let Some(draw) = &mut host.geometry {
                        draw(encoder, self.resources.image(color)?, self.resources.image(depth)?);
                    }
                }
                &Pass::Read(source) => downloads.push(self.read(gpu, source, encoder)?),
            }
        }
        Ok(downloads)
    }

    fn attachment<'a>(
        &'a self,
        pass: &RenderPass,
        host: &'a HostImages,
    ) -> Result<(&'a wgpu::TextureView, wgpu::TextureFormat), BackendError> {
        match pass.color {
            Attachment::Image(id) => {
                self.resources.image(id).map(|view| (view, view.texture().format()))
            }
            Attachment::Host => {
                host.target.ok_or_else(|| BackendError::HostImage("there is no target".into()))
            }
        }
    }

    fn render(
        &self,
        frame: &Frame,
        pass: &RenderPass,
        encoder: &mut wgpu::CommandEncoder,
        host: &HostImages,
        stamps: Stamps,
    ) -> Result<(), BackendError> {
        let (color, format) = self.attachment(pass, host)?;
        let depth = pass.depth.map(|id| self.resources.image(id)).transpose()?;
        let mut out = begin_pass(encoder, pass.label, color, depth, pass.clear, stamps);
        let (mut pipeline, mut groups, mut indices) = (None, [None; 2], None);
        let mut depth_range = [0.0, 1.0];
        for draw in frame.draws(pass) {
            if pipeline.replace(draw.pipeline) != Some(draw.pipeline) {
                let key = Key::of_draw(draw.pipeline, pass, format);
                out.set_pipeline(&self.pipelines.render[&key]);
            }
            let used = draw.groups.into_iter().take(draw.pipeline.program.layouts().len());
            for ((at, group), bound) in (0..).zip(used).zip(&mut groups) {
                if bound.replace(group) != Some(group) {
                    out.set_bind_group(at, self.resources.groups.get(group.index())?, &[]);
                }
            }
            if depth_range != draw.depth_range {
                depth_range = draw.depth_range;
                let (width, height) = (pass.size.width as f32, pass.size.height as f32);
                out.set_viewport(0.0, 0.0, width, height, depth_range[0], depth_range[1]);
            }
            let (elements, instances) = (draw.elements.clone(), draw.instances.clone());
            let Some((buffer, base_vertex)) = draw.indexed else {
                out.draw(elements, instances);
                continue;
            };
            if indices.replace(buffer) != Some(buffer) {
                let slice = self.resources.buffer(buffer)?.slice(..);
                out.set_index_buffer(slice, wgpu::IndexFormat::Uint32);
            }
            out.draw_indexed(elements, base_vertex as i32, instances);
        }
        Ok(())
    }

    fn dispatch(
        &self,
        label: &str,
        run: &[Pass],
        encoder: &mut wgpu::CommandEncoder,
        stamps: Stamps,
    ) -> Result<(), BackendError> {
        let mut out = encoder.begin_compute_pass(&wgpu::ComputePassDescriptor {
            label: Some(label),
            timestamp_writes: stamps.map(|(query_set, at)| wgpu::ComputePassTimestampWrites {
                query_set,
                beginning_of_pass_write_index: Some(at),
                end_of_pass_write_index: Some(at + 1),
            }),
        });
        for pass in run {
            let Pass::Compute(dispatch) = pass else { continue };
            out.set_pipeline(&self.pipelines.compute[&Key::Compute(dispatch.program)]);
            out.set_bind_group(0, self.resources.groups.get(dispatch.group.index())?, &[]);
            out.dispatch_workgroups(dispatch.workgroups[0], dispatch.workgroups[1], 1);
        }
        Ok(())
    }

    fn read(
        &mut self,
        gpu: &Gpu,
        source: Readback,
        encoder: &mut wgpu::CommandEncoder,
    ) -> Result<Download, BackendError> {
        Ok(match source {
            Readback::Buffer(id) => {
                let source = self.resources.buffer(id)?;
                let rows = Rows::new(source.size() as usize, 1);
                self.readbacks.start(gpu, encoder, rows, |encoder, buffer| {
                    encoder.copy_buffer_to_buffer(source, 0, buffer, 0, source.size());
                })
            }
            Readback::Image(id) => {
                let view = self.resources.image(id)?;
                let (texture, size) = (view.texture(), size_of_view(view));
                let texel = texture.format().block_copy_size(None).unwrap_or(4) as usize;
                let rows = Rows::new(size.area() * texel, size.height);
                self.readbacks.start(gpu, encoder, rows, |encoder, buffer| {
                    let (from, to) = (texture.as_image_copy(), rows.within(buffer, 0));
                    encoder.copy_texture_to_buffer(from, to, texture.size());
                })
            }
        })
    }
}

pub(crate) fn begin_pass<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    label: &str,
    color: &wgpu::TextureView,
    depth: Option<&wgpu::TextureView>,
    clear: Option<Clear>,
    stamps: Stamps,
) -> wgpu::RenderPass<'e> {
    let store = wgpu::StoreOp::Store;
    let load = match clear {
        Some(Clear::To(bytes)) => {
            let [r, g, b, a] = bytes.map(|byte| f64::from(byte) / 255.0);
            wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a })
        }
        // SAFETY: a frame's pass that begins so replaces every pixel before it reads it.
        #[allow(unsafe_code)]
        Some(Clear::Depth) => wgpu::LoadOp::DontCare(unsafe { wgpu::LoadOpDontCare::enabled() }),
        None => wgpu::LoadOp::Load,
    };
    let depth_load = clear.map_or(wgpu::LoadOp::Load, |_| wgpu::LoadOp::Clear(0.0));
    encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
        label: Some(label),
        color_attachments: &[Some(wgpu::RenderPassColorAttachment {
            view: color,
            depth_slice: None,
            resolve_target: None,
            ops: wgpu::Operations { load, store },
        })],
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: depth_load, store }),
            stencil_ops: None,
        }),
        timestamp_writes: stamps.map(|(query_set, at)| wgpu::RenderPassTimestampWrites {
            query_set,
            beginning_of_pass_write_index: Some(at),
            end_of_pass_write_index: Some(at + 1),
        }),
        ..Default::default()
    })
}
