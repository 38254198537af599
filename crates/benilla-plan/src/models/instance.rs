//! The record of one instance: its pose and its light.

use benilla_frame::codes::{FogKind, NONE, Space};
use benilla_frame::layout::{Chosen, InstanceRecord, rows};
use benilla_math::animation::{CameraAxes, Playhead};
use benilla_math::model::{Lighting, Receiver, Rows};
use benilla_math::tint::RigSlot;
use benilla_scene::low_level::pose;
use benilla_scene::{Instance, InstanceLight, Model};
use glam::{Affine3A, Vec4};

use crate::builder::FrameBuilder;
use crate::context::FrameContext;
use crate::stream::RecordStream;

/// The pose that the host has given an instance through its rig. It is empty if there is none.
pub(super) fn host_pose<'a>(context: &FrameContext<'a>, instance: &Instance) -> &'a [Affine3A] {
    instance
        .rig
        .and_then(|rig| context.scene.tables().rigs.get(rig).ok())
        .map_or(&[], |rig| &rig.pose)
}

/// An instance's place in the tint table: the shared one if it has no rig, or that is gone.
pub(super) fn rig_slot(context: &FrameContext, instance: &Instance) -> RigSlot {
    let live = instance.rig.filter(|&rig| context.scene.tables().rigs.get(rig).is_ok());
    live.map_or(RigSlot::SHARED, |rig| rig.slot())
}

/// The place of an instance's bones in the stream, or [`NONE`] if they rest.
#[derive(Clone, Copy, Debug)]
pub(super) struct Palette(u32);

impl Palette {
    /// The transform of a bone of `model`, which the palette was posed for.
    pub fn bone(self, stream: &RecordStream, model: &Model, bone: usize) -> Rows {
        if self.0 == NONE || bone >= model.data().palette {
            return Rows::IDENTITY;
        }
        let offset = (self.0 as usize + 3 * bone) * size_of::<Vec4>();
        let bytes = &stream.bytes[offset..][..size_of::<[Vec4; 3]>()];
        let [x, y, z] = bytemuck::pod_read_unaligned(bytes);
        Rows { x, y, z }
    }
}

/// An instance whose record is in the stream.
#[derive(Clone, Copy, Debug)]
pub(super) struct Recorded {
    pub place: u32,
    pub palette: Palette,
    pub playhead: Playhead,
}

/// Poses instances of one model, one after another.
#[derive(Debug, Default)]
pub(super) struct Poser {
    /// Room for the bones of one instance.
    palette: Vec<Affine3A>,
    /// When the palette was posed, and its place in the stream, if another instance can share it.
    shared: Option<(Playhead, u32)>,
}

impl Poser {
    /// Call before the first instance of a model.
    pub fn forget(&mut self) {
        self.shared = None;
    }

    /// Adds an instance's record to the stream.
    #[inline]
    pub fn record(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        instance: &Instance,
        lights: Chosen,
        space: Space,
    ) -> Recorded {
        let playhead = instance.model.playhead(&instance.playback, context.scene.time());
        let mut record = InstanceRecord {
            transform: rows(context.relative(instance.transform)),
            lights,
            rig: rig_slot(context, instance).index() as u32,
            palette: self.palette(context, builder, instance, playhead),
            room: NONE,
            highlighted: instance.highlighted.into(),
            fog: FogKind::Scene as u32,
            space: space as u32,
            ..InstanceRecord::default()
        };
        match &instance.light {
            &InstanceLight::Outdoors(intensity) => {
                let shadowed = intensity == Receiver::Doodad.intensity(true);
                let lifted = shadowed && !context.view.show.shadow;
                record.intensity =
                    if lifted { Receiver::Doodad.intensity(false) } else { intensity };
            }
            InstanceLight::Indoors { color, receiver, daylight, lamps } => {
                let mut room = Lighting::indoors(*color, *receiver);
                if *daylight > 0 {
                    room = room.towards_daylight(&context.sun(), *daylight);
                }
                let lamps = std::iter::once(&room.key).chain(lamps.iter());
                let vectors = lamps.clone().flat_map(|lamp| [lamp.direction, lamp.color]);
                let vectors = std::iter::once(room.ambient).chain(vectors);
                record.room = builder.stream.extend(vectors.map(|it| it.extend(0.0))).start;
                record.directionals = lamps.count() as u32;
                record.fog = FogKind::Interior as u32;
            }
        }
        Recorded { place: builder.stream.push(&record), palette: Palette(record.palette), playhead }
    }

    #[inline]
    fn palette(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        instance: &Instance,
        playhead: Playhead,
    ) -> u32 {
        let (model, host) = (instance.model.data(), host_pose(context, instance));
        let shareable = host.is_empty() && !model.billboards;
        match self.shared.take() {
            Some((at, place)) if shareable && at == playhead => {
                return self.shared.insert((at, place)).1;
            }
            _ if !host.is_empty() => host.clone_into(&mut self.palette),
            _ if model.posed => {
                let inverse = instance.transform.matrix3.inverse();
                let axes = [context.forward, context.right, context.up];
                let [forward, right, up] = axes.map(|axis| (inverse * axis).normalize_or(axis));
                pose(
                    &model.desc.bones,
                    playhead,
                    &CameraAxes { forward, right, up },
                    &mut self.palette,
                );
            }
            _ => return NONE,
        }
        self.palette.resize(model.palette.max(1), Affine3A::IDENTITY);
        let place =
            builder.stream.extend::<Vec4>(self.palette.iter().flat_map(|&bone| rows(bone))).start;
        self.shared = shareable.then_some((playhead, place));
        place
    }
}
