//! Begins wgpu's passes.

use benilla_frame::Clear;

/// The two queries that take the timestamps at the start and the end of one pass.
pub(crate) struct PassQueries<'a> {
    query_set: &'a wgpu::QuerySet,
    first: u32,
}

impl<'a> PassQueries<'a> {
    /// The queries of the timed pass with this index.
    pub fn new(query_set: &'a wgpu::QuerySet, pass: u32) -> Self {
        Self { query_set, first: 2 * pass }
    }

    fn for_render_pass(self) -> wgpu::RenderPassTimestampWrites<'a> {
        wgpu::RenderPassTimestampWrites {
            query_set: self.query_set,
            beginning_of_pass_write_index: Some(self.first),
            end_of_pass_write_index: Some(self.first + 1),
        }
    }

    pub fn for_compute_pass(self) -> wgpu::ComputePassTimestampWrites<'a> {
        wgpu::ComputePassTimestampWrites {
            query_set: self.query_set,
            beginning_of_pass_write_index: Some(self.first),
            end_of_pass_write_index: Some(self.first + 1),
        }
    }
}

/// The views that a render pass draws into.
pub(crate) struct PassViews<'a> {
    pub color: &'a wgpu::TextureView,
    pub depth: Option<&'a wgpu::TextureView>,
    /// Takes the mean of the colour's samples, which are then discarded.
    pub resolve: Option<&'a wgpu::TextureView>,
}

pub(crate) fn begin_render_pass<'e>(
    encoder: &'e mut wgpu::CommandEncoder,
    label: &str,
    views: PassViews,
    clear: Option<Clear>,
    timestamps: Option<PassQueries>,
) -> wgpu::RenderPass<'e> {
    let PassViews { color, depth, resolve } = views;
    let store = wgpu::StoreOp::Store;
    let color_store = if resolve.is_some() { wgpu::StoreOp::Discard } else { store };
    let load = match clear {
        Some(Clear::To(bytes)) => {
            let [r, g, b, a] = bytes.map(|byte| f64::from(byte) / 255.0);
            wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a })
        }
        // SAFETY: a pass that clears only depth replaces every pixel before it reads it.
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
            resolve_target: resolve,
            ops: wgpu::Operations { load, store: color_store },
        })],
        depth_stencil_attachment: depth.map(|view| wgpu::RenderPassDepthStencilAttachment {
            view,
            depth_ops: Some(wgpu::Operations { load: depth_load, store }),
            stencil_ops: None,
        }),
        timestamp_writes: timestamps.map(PassQueries::for_render_pass),
        ..Default::default()
    })
}
