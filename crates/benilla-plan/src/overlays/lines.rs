//! Cuts the scene's lines to the view, and draws them.

use benilla_frame::codes::Space;
use benilla_frame::layout::{LineRecord, LineStyleRecord};
use benilla_frame::{Cull, Program};
use benilla_scene::Lines;
use glam::{DVec3, DVec4, UVec2, Vec3};

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::queue::DrawItem;

/// A line is drawn this many of its widths nearer than it is, so that a surface on which it lies
/// does not hide half of it.
const PULL_IN_WIDTHS: f64 = 2.0;
/// Lines end at this many times the near plane's depth, so that rounding takes none of them past it.
const NEAR_MARGIN: f64 = 1.001;

/// Queues every set of lines: those that are tested against depth, and then the others over them.
pub(crate) fn paint(context: &FrameContext, builder: &mut FrameBuilder) {
    for depth_tested in [true, false] {
        for (_, lines) in context.scene.tables().lines.iter() {
            if lines.depth_tested == depth_tested {
                paint_set(context, builder, lines);
            }
        }
    }
}

fn paint_set(context: &FrameContext, builder: &mut FrameBuilder, lines: &Lines) {
    let volume = LineVolume::new(context, lines.style.width);
    let first = builder.stream.align::<LineRecord>();
    for &segment in &lines.segments {
        if let Some([start, end]) = volume.cut(segment)
            && builder.is_within_limits()
        {
            builder.stream.push(&LineRecord { start, end, ..LineRecord::default() });
        }
    }
    let end = builder.stream.align::<LineRecord>();
    if first == end {
        return;
    }
    let size = context.view.size;
    let half_width = lines.style.width / UVec2::new(size.width, size.height).as_vec2();
    let place =
        builder.stream.push(&LineStyleRecord { half_width, color: lines.style.color, _pad: 0 });
    builder.queue.overlay(DrawItem {
        pipeline: super::pipeline(Program::Line, lines.depth_tested, Cull::None),
        material: None,
        space: Space::World,
        indexed: None,
        elements: 6 * first..6 * end,
        instances: place..place + 1,
    });
}

/// The part of the world in which lines of one width can show.
///
/// The program divides by the depth of both ends, so each must be in front of the eye. Ends that are
/// also near the picture keep a long line precise.
struct LineVolume {
    eye: DVec3,
    /// The eye, relative to the origin.
    rounding: DVec3,
    /// The planes that bound the volume, for positions less the eye. Each is positive inside.
    planes: [DVec4; 6],
    /// A position less the eye is pulled forward by this factor, and then by `pull_offset`.
    pull_scale: f64,
    pull_offset: DVec3,
}

impl LineVolume {
    fn new(context: &FrameContext, width: f32) -> Self {
        let camera = &context.view.camera;
        let size = context.view.size;
        let [right, up, forward] = [context.right, context.up, context.forward].map(Vec3::as_dvec3);
        let half_view = camera.half_view(size).as_dvec2();
        // The line's width in yards. In perspective, that is at a depth of 1.
        let width = f64::from(width) * 2.0 * half_view.y / f64::from(size.height);
        let reach = half_view + width;
        let side = |inward: DVec3, reach: f64| match camera.is_parallel() {
            true => inward.extend(reach),
            false => (inward + forward * reach).extend(0.0),
        };
        let pull = PULL_IN_WIDTHS * width;
        let (pull_scale, pull_offset) = match camera.is_parallel() {
            true => (1.0, -forward * pull),
            false => (1.0 / (1.0 + pull), DVec3::ZERO),
        };
        // The depth that the pull takes to the near plane.
        let near = (f64::from(camera.near()) - pull_offset.dot(forward)) / pull_scale;
        Self {
            eye: camera.eye,
            rounding: camera.eye - context.origin.as_dvec3(),
            planes: [
                forward.extend(-near * NEAR_MARGIN),
                (-forward).extend(camera.far_clip.min(f32::MAX).into()),
                side(right, reach.x),
                side(-right, reach.x),
                side(up, reach.y),
                side(-up, reach.y),
            ],
            pull_scale,
            pull_offset,
        }
    }

    /// The part of a segment that is inside, pulled forward, and relative to the origin.
    fn cut(&self, segment: [Vec3; 2]) -> Option<[Vec3; 2]> {
        let [mut start, mut end] = segment.map(|point| point.as_dvec3() - self.eye);
        for plane in self.planes {
            let start_height = plane.dot(start.extend(1.0));
            let end_height = plane.dot(end.extend(1.0));
            let crossing = || start.lerp(end, start_height / (start_height - end_height));
            match (start_height >= 0.0, end_height >= 0.0) {
                (true, true) => {}
                (true, false) => end = crossing(),
                (false, true) => start = crossing(),
                (false, false) => return None,
            }
        }
        let pulled = |point: DVec3| point * self.pull_scale + self.pull_offset + self.rounding;
        Some([start, end].map(|point| pulled(point).as_vec3()))
    }
}
