//! Turns a scene and a view into a frame: culls, chooses lights, sorts, batches and uploads.

use benilla_frame::{
    Attachment, Backend, Clear, Draw, Encoding, Format, Frame, ImageId, Limits, Readback, Recorder,
    Samples, Size,
};
use benilla_scene::low_level::Snapshot;
use benilla_scene::{Error, Glow, Scene, View, check, limits};

use crate::budget::MemoryBudget;
use crate::builder::{FrameBuilder, FrameLists};
use crate::buildings::BuildingPainter;
use crate::clutter::ClutterPainter;
use crate::context::FrameContext;
use crate::eviction::{Evictor, SWEEP_PERIOD, resident_bytes};
use crate::glow::{GlowDestination, GlowSource};
use crate::horizon::HorizonPainter;
use crate::liquids::LiquidPainter;
use crate::marks::MarkPainter;
use crate::models::ModelPainter;
use crate::overlays;
use crate::overlays::selection::SelectionPainter;
use crate::particles::EffectPainter;
use crate::queue::DrawBindings;
use crate::resources::DeviceResources;
use crate::ripples::RipplePainter;
use crate::sky::SkyPainter;
use crate::stats::Stats;
use crate::targets::{Targets, WorldTargets, multisampled_bytes};
use crate::terrain::TerrainPainter;
use crate::uploader::Uploader;
use crate::world_bindings::WorldBindings;

/// Where a frame's picture goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Destination {
    /// It stays on the device.
    Device,
    /// It is read back.
    Readback,
    /// It is drawn into a host's target.
    Host(Encoding),
}

/// One painter for each kind of draw.
#[derive(Debug, Default)]
struct Painters {
    sky: SkyPainter,
    buildings: BuildingPainter,
    terrain: TerrainPainter,
    models: ModelPainter,
    clutter: ClutterPainter,
    effects: EffectPainter,
    horizon: HorizonPainter,
    liquids: LiquidPainter,
    ripples: RipplePainter,
    marks: MarkPainter,
    selection: SelectionPainter,
}

impl Painters {
    fn paint(&mut self, context: &FrameContext, builder: &mut FrameBuilder) {
        self.selection.begin(context, builder);
        self.sky.paint(context, builder, &mut self.models);
        if context.view.show.models {
            self.buildings.paint(context, builder, &mut self.liquids, &mut self.selection);
        }
        self.terrain.paint(context, builder, &mut self.liquids);
        if context.view.show.models {
            self.models.paint(context, builder, &mut self.selection);
            self.effects.paint(context, builder, &mut self.models);
        }
        self.clutter.paint(context, builder);
        self.horizon.paint(context, builder);
        self.liquids.paint(context, builder);
        self.ripples.paint(context, builder);
        self.marks.paint(context, builder);
        self.selection.paint(context, builder);
        overlays::lines::paint(context, builder);
    }
}

/// Knows what one backend holds, and plans its frames.
///
/// Each `plan` method records a frame, which [`finish`](Self::finish) then hands out.
#[derive(Debug)]
pub(crate) struct Planner {
    limits: Limits,
    recorder: Recorder,
    resources: DeviceResources,
    lists: FrameLists,
    world_bindings: WorldBindings,
    targets: Targets,
    painters: Painters,
    evictor: Evictor,
    /// The number of frames of the world planned so far.
    frames: u64,
    /// The scene's count of removals in the last frame.
    removals: u64,
    stats: Stats,
}

impl Planner {
    pub fn new(limits: Limits) -> Self {
        // SAFETY: The planner records only checked scenes and views, names only resources that it has
        // made, and refuses a frame that passes `limits` before a backend can see it.
        #[allow(unsafe_code)]
        let mut recorder = unsafe { Recorder::unchecked() };
        Self {
            limits,
            resources: DeviceResources::new(&mut recorder, limits),
            recorder,
            lists: FrameLists::default(),
            world_bindings: WorldBindings::default(),
            targets: Targets::default(),
            painters: Painters::default(),
            evictor: Evictor::default(),
            frames: 0,
            removals: 0,
            stats: Stats::default(),
        }
    }

    /// Begins a new sequence of frames, since after a failure the backend may hold part of one.
    pub fn restart(&mut self) {
        *self = Self::new(self.limits);
    }

    pub fn stats(&self) -> Stats {
        self.stats
    }

    /// Makes the next frame compare what the device holds with the budget, even if it uploads nothing.
    pub fn evict_soon(&mut self) {
        self.evictor = Evictor::default();
    }

    /// Checks that the device can draw a frame of `size`, and read it back.
    pub fn check_size(&self, size: Size) -> Result<(), Error> {
        check::require(size.area() > 0, "size", "it has no pixels")?;
        let side = self.limits.image_side.min(limits::IMAGE_SIDE);
        check::limit("pixels along a frame", size.width.max(size.height).into(), side.into())?;
        let most = self.limits.buffer_bytes / Format::Rgba8.bytes() as u64;
        check::limit("pixels in a frame", size.area() as u64, most)
    }

    /// Checks that the device can draw a frame of the view's size and samples.
    pub fn check_view(&self, view: &View) -> Result<(), Error> {
        self.check_size(view.size)?;
        view.check_samples(self.limits)
    }

    /// Plans a frame of the world. Uploads that do not fit in it are submitted to `backend` first,
    /// if there is one.
    ///
    /// After an error the planner no longer knows what the backend holds, and must be restarted.
    pub fn plan(
        &mut self,
        snapshot: &Snapshot,
        destination: Destination,
        budget: MemoryBudget,
        backend: Option<&mut dyn Backend>,
    ) -> Result<(), Error> {
        let Snapshot { scene, view, .. } = snapshot;
        self.frames += 1;
        self.free_orphans(scene);
        let context = FrameContext::new(snapshot);

        let held = resident_bytes(&self.resources, &self.painters.terrain);
        let backend = backend.map(|backend| backend as &mut dyn Backend);
        let mut uploader =
            Uploader::new(&mut self.recorder, backend, self.frames, held, budget.limit_bytes);
        if view.samples != Samples::One {
            uploader.admit(multisampled_bytes(view.size, view.samples));
            uploader.check()?;
        }
        let lists = std::mem::take(&mut self.lists);
        let mut builder = FrameBuilder::new(uploader, &mut self.resources, lists, self.limits);
        self.painters.paint(&context, &mut builder);
        builder.check()?;
        builder.queue.sort(&context, &mut builder.stream);
        let Painters { terrain, clutter, horizon, .. } = &mut self.painters;
        self.evictor.run(budget, &mut builder, terrain, &mut clutter.tufts, horizon);
        let world_groups = self.world_bindings.upload(&context, &mut builder, self.limits)?;
        builder.check()?;

        let FrameBuilder { uploader: recorder, queue, resources, stats, .. } = &mut builder;
        let indices = &resources.meshes.indices;
        let bindings = DrawBindings {
            world_groups,
            indices,
            depth_ranges: context.depth_ranges,
            samples: view.samples,
        };
        let WorldTargets { color, depth, resolve } =
            self.targets.world(recorder, view.size, view.samples);
        let mut count = |draw: &Draw| {
            stats.draws += 1;
            stats.triangles += draw.elements.len() / 3 * draw.instances.len();
        };
        let selected = queue.selected_draws(&bindings).inspect(&mut count);
        self.painters.selection.record_mask(recorder, selected);
        let (opaque, translucent) = queue.draws(&bindings);
        let target = Attachment::Image(color);
        let clear = Some(Clear::Depth);
        if let Destination::Host(_) = destination {
            let opaque = opaque.inspect(&mut count);
            recorder.render("world", target, Some(depth), view.size, clear, opaque);
            recorder.host_draws(color, depth);
            let translucent = translucent.inspect(count);
            recorder.render("translucents", target, Some(depth), view.size, None, translucent);
        } else {
            let draws = opaque.chain(translucent).inspect(count);
            recorder.render("world", target, Some(depth), view.size, clear, draws);
        }
        if let Some(picture) = resolve {
            recorder.resolve_into(picture);
        }
        check::limit("triangles in a frame", stats.triangles as u64, limits::TRIANGLES)?;
        deliver(&mut self.targets, recorder, &context, resolve.unwrap_or(color), destination);

        let (stats, lists) = builder.finish();
        self.stats = stats;
        self.lists = lists;
        let terrain = &self.painters.terrain;
        self.stats.terrain_bytes = terrain.chunks.vertex_bytes() + terrain.chunks.map_bytes();
        self.stats.texture_bytes = self.resources.textures.bytes + self.painters.sky.cloud_bytes();
        self.stats.resident_bytes = resident_bytes(&self.resources, terrain);
        Ok(())
    }

    /// Frees what has left the scene or has no owner, after a removal and now and then.
    fn free_orphans(&mut self, scene: &Scene) {
        let removals = scene.tables().removals;
        if self.removals != removals || self.frames.is_multiple_of(SWEEP_PERIOD) {
            self.removals = removals;
            self.painters.terrain.chunks.free_orphans(scene, &mut self.resources.meshes.vertices);
            self.painters.buildings.free_orphans();
            self.resources.textures.free_orphans(&mut self.recorder);
            self.resources.meshes.free_orphans();
        }
    }

    /// Plans the glow of `texels`, and its readback.
    pub fn plan_glow(&mut self, size: Size, format: Format, texels: &[u8], glow: Glow) {
        let recorder = &mut self.recorder;
        let input = self.targets.input(recorder, size, format, texels);
        let output = self.targets.glow_to_output(recorder, input, size, glow);
        recorder.read(Readback::Image(output));
        self.count_glow_frame();
    }

    /// Plans the glow of a host's image into its target.
    pub fn plan_host_glow(&mut self, size: Size, glow: Glow, target: Encoding) {
        let target = GlowDestination::Host(target);
        self.targets.glow.record(&mut self.recorder, GlowSource::Host, target, size, Some(glow));
        self.count_glow_frame();
    }

    fn count_glow_frame(&mut self) {
        let Stats { terrain_bytes, texture_bytes, resident_bytes, .. } = self.stats;
        self.stats = Stats { terrain_bytes, texture_bytes, resident_bytes, ..Stats::default() };
        self.stats.uploaded.total = self.recorder.written();
    }

    /// The frame that was just planned.
    pub fn finish(&mut self) -> &Frame {
        self.recorder.finish()
    }
}

/// Records the passes that take the world's image through glow to its destination.
fn deliver(
    targets: &mut Targets,
    recorder: &mut Recorder,
    context: &FrameContext,
    world: ImageId,
    destination: Destination,
) {
    let size = context.view.size;
    if let Destination::Host(encoding) = destination {
        let target = GlowDestination::Host(encoding);
        targets.glow.record(recorder, GlowSource::Image(world), target, size, context.glow());
        return;
    }
    let picture = match context.glow() {
        Some(glow) => targets.glow_to_output(recorder, world, size, glow),
        None => world,
    };
    if destination == Destination::Readback {
        recorder.read(Readback::Image(picture));
    }
}
