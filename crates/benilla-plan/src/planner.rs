//! Turns a scene and a view into a frame: culls, chooses lights, sorts, batches and uploads.

use benilla_frame::{Attachment, Clear, Draw, Encoding, Format, Frame, Limits, Readback, Size};
use benilla_scene::low_level::Snapshot;
use benilla_scene::{Error, Glow, check, limits};

use crate::builder::FrameBuilder;
use crate::buildings::BuildingPainter;
use crate::context::FrameContext;
use crate::globals::WorldBindings;
use crate::glow::{GlowDestination, GlowSource};
use crate::horizon::HorizonPainter;
use crate::liquids::LiquidPainter;
use crate::marks::MarkPainter;
use crate::models::ModelPainter;
use crate::sky::SkyPainter;
use crate::stats::Stats;
use crate::targets::Targets;
use crate::terrain::TerrainPainter;

/// Frames between searches for what nothing uses any longer, unless the scene asks for one.
const SWEEP_PERIOD: u64 = 256;

/// What becomes of a finished frame.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Finish {
    Keep,
    Read,
    Host(Encoding),
}

/// Knows what one backend holds, and plans its frames.
#[derive(Debug)]
pub(crate) struct Planner {
    limits: Limits,
    builder: FrameBuilder,
    globals: WorldBindings,
    targets: Targets,
    terrain: TerrainPainter,
    horizon: HorizonPainter,
    liquids: LiquidPainter,
    models: ModelPainter,
    buildings: BuildingPainter,
    marks: MarkPainter,
    sky: SkyPainter,
    removals: u64,
}

impl Planner {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            builder: FrameBuilder::new(limits),
            globals: Default::default(),
            targets: Default::default(),
            terrain: Default::default(),
            horizon: Default::default(),
            liquids: Default::default(),
            models: Default::default(),
            buildings: Default::default(),
            marks: Default::default(),
            sky: Default::default(),
            removals: 0,
        }
    }

    pub fn stats(&self) -> Stats {
        self.builder.stats
    }

    pub fn check_size(&self, size: Size) -> Result<(), Error> {
        check::require(size.area() > 0, "size", "it has no pixels")?;
        let side = self.limits.image_side.min(limits::IMAGE_SIDE);
        check::limit("pixels along a frame", size.width.max(size.height).into(), side.into())?;
        let most = self.limits.buffer_bytes / Format::Rgba8.bytes() as u64;
        check::limit("pixels in a frame", size.area() as u64, most)
    }

    /// After an error the planner no longer knows what the backend holds, and must be dropped.
    pub fn plan(&mut self, snapshot: &Snapshot, finish: Finish) -> Result<&Frame, Error> {
        let Snapshot { scene, view, .. } = snapshot;
        let builder = &mut self.builder;
        builder.begin();
        if std::mem::replace(&mut self.removals, scene.tables().removals) != scene.tables().removals
            || builder.frame.is_multiple_of(SWEEP_PERIOD)
        {
            self.terrain.sweep(scene, builder);
            builder.resources.sweep(&mut builder.recorder, builder.frame);
        }

        let context = FrameContext::new(snapshot);
        self.sky.paint(&context, builder, &mut self.models);
        if view.show.models {
            self.buildings.paint(&context, builder, &mut self.liquids);
        }
        self.terrain.paint(&context, builder, &mut self.liquids);
        if view.show.models {
            self.models.paint(&context, builder);
        }
        self.horizon.paint(&context, builder);
        self.liquids.paint(&context, builder);
        self.marks.paint(&context, builder);

        builder.check()?;
        let world = self.globals.upload(&context, builder, self.limits)?;
        let FrameBuilder { recorder, queue, resources, stats, .. } = builder;
        resources.check()?;
        let (color, depth) = self.targets.world(recorder, view.size);
        let (opaque, translucent) =
            queue.draws(world, resources.index_buffer(), context.depth_ranges);
        let mut count = |draw: &Draw| {
            stats.draws += 1;
            stats.triangles += draw.elements.len() / 3 * draw.instances.len();
        };
        let attachments = (Attachment::Image(color), Some(depth));
        let (size, clear) = (view.size, Some(Clear::Depth));
        if let Finish::Host(_) = finish {
            recorder.render("world", attachments, size, clear, opaque.inspect(&mut count));
            recorder.host_draws(color, depth);
            recorder.render("translucents", attachments, size, None, translucent.inspect(count));
        } else {
            let draws = opaque.chain(translucent).inspect(count);
            recorder.render("world", attachments, size, clear, draws);
        }

        check::limit("triangles in a frame", stats.triangles as u64, limits::TRIANGLES)?;
        let (source, glow) = (GlowSource::Image(color), context.glow());
        let picture = match (finish, glow) {
            (Finish::Host(encoding), _) => {
                let target = GlowDestination::Host(encoding);
                self.targets.glow.record(recorder, source, target, view.size, glow);
                color
            }
            (_, Some(glow)) => self.targets.glow_to_output(recorder, color, view.size, glow),
            (_, None) => color,
        };
        if finish == Finish::Read {
            recorder.read(Readback::Image(picture));
        }
        stats.terrain_bytes = self.terrain.bytes();
        Ok(builder.finish())
    }

    pub fn plan_glow(&mut self, size: Size, format: Format, texels: &[u8], glow: Glow) -> &Frame {
        self.builder.begin();
        let recorder = &mut self.builder.recorder;
        let input = self.targets.input(recorder, size, format, texels);
        let output = self.targets.glow_to_output(recorder, input, size, glow);
        recorder.read(Readback::Image(output));
        self.builder.finish()
    }

    pub fn plan_host_glow(&mut self, size: Size, glow: Glow, target: Encoding) -> &Frame {
        self.builder.begin();
        let recorder = &mut self.builder.recorder;
        self.targets.glow.record(
            recorder,
            GlowSource::Host,
            GlowDestination::Host(target),
            size,
            Some(glow),
        );
        self.builder.finish()
    }
}
