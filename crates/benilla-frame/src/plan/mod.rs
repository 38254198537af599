//! Turns a scene and a view into a frame: culls, chooses lights, sorts, batches and uploads.

mod buildings;
mod decals;
mod globals;
mod glow;
mod heap;
mod horizon;
mod liquids;
mod marks;
mod memo;
mod models;
mod pages;
mod painter;
mod queue;
mod shot;
mod sky;
mod store;
mod stream;
mod surfaces;
mod targets;
mod terrain;

use glow::{Destination, Source};
use painter::Painter;
use shot::Shot;

use crate::frame::{Attachment, Clear, Draw, Format, Frame, Readback};
use crate::sky::check_record;
use crate::{Encoding, Error, Glow, Limits, Scene, Size, Stats, View, limits};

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
    painter: Painter,
    globals: globals::Globals,
    targets: targets::Targets,
    terrain: terrain::Terrain,
    horizon: horizon::Horizon,
    liquids: liquids::Liquids,
    models: models::Models,
    buildings: buildings::Buildings,
    marks: marks::Marks,
    sky: sky::Sky,
    removals: u64,
}

impl Planner {
    pub fn new(limits: Limits) -> Self {
        Self {
            limits,
            painter: Painter::new(limits),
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
        self.painter.stats
    }

    pub fn check_size(&self, size: Size) -> Result<(), Error> {
        Error::require(size.area() > 0, "size", "it has no pixels")?;
        let side = self.limits.image_side.min(limits::IMAGE_SIDE);
        Error::check_limit(
            "pixels along a frame",
            size.width.max(size.height).into(),
            side.into(),
        )?;
        let most = self.limits.buffer_bytes / Format::Rgba8.bytes() as u64;
        Error::check_limit("pixels in a frame", size.area() as u64, most)
    }

    /// After an error the planner no longer knows what the backend holds, and must be dropped.
    pub fn plan(&mut self, scene: &Scene, view: &View, finish: Finish) -> Result<&Frame, Error> {
        let painter = &mut self.painter;
        painter.begin();
        if std::mem::replace(&mut self.removals, scene.removals) != scene.removals
            || painter.frame.is_multiple_of(SWEEP_PERIOD)
        {
            self.terrain.sweep(scene, painter);
            painter.store.sweep(&mut painter.recorder, painter.frame);
        }

        let mut shot = Shot::new(scene, view);
        check_record(&shot.record, view.camera.far_clip)?;
        self.sky.paint(&mut shot, painter, &mut self.models);
        if view.show.models {
            self.buildings.paint(&shot, painter, &mut self.liquids);
        }
        self.terrain.paint(&shot, painter, &mut self.liquids);
        if view.show.models {
            self.models.paint(&shot, painter);
        }
        self.horizon.paint(&shot, painter);
        self.liquids.paint(&shot, painter);
        self.marks.paint(&shot, painter);

        painter.check()?;
        let world = self.globals.upload(&shot, painter, self.limits)?;
        let Painter { recorder, queue, store, stats, .. } = painter;
        store.check()?;
        let (color, depth) = self.targets.world(recorder, view.size);
        let (opaque, translucent) = queue.draws(world, store.index_buffer(), shot.depth_ranges);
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

        Error::check_limit("triangles in a frame", stats.triangles as u64, limits::TRIANGLES)?;
        let (source, glow) = (Source::Image(color), shot.glow());
        let picture = match (finish, glow) {
            (Finish::Host(encoding), _) => {
                let target = Destination::Host(encoding);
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
        Ok(painter.finish())
    }

    pub fn plan_glow(&mut self, size: Size, format: Format, texels: &[u8], glow: Glow) -> &Frame {
        self.painter.begin();
        let recorder = &mut self.painter.recorder;
        let input = self.targets.input(recorder, size, format, texels);
        let output = self.targets.glow_to_output(recorder, input, size, glow);
        recorder.read(Readback::Image(output));
        self.painter.finish()
    }

    pub fn plan_host_glow(&mut self, size: Size, glow: Glow, target: Encoding) -> &Frame {
        self.painter.begin();
        let recorder = &mut self.painter.recorder;
        self.targets.glow.record(
            recorder,
            Source::Host,
            Destination::Host(target),
            size,
            Some(glow),
        );
        self.painter.finish()
    }
}
