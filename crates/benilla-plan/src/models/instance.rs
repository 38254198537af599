//! Writes the record of one instance: its transform, its pose and its light.

use benilla_frame::codes::{FogKind, NONE, Space};
use benilla_frame::layout::{Chosen, InstanceRecord, rows};
use benilla_math::animation::{CameraAxes, Playhead};
use benilla_math::model::{Directional, Lighting, Receiver, Rows};
use benilla_scene::low_level::Poser;
use benilla_scene::{Instance, InstanceLight, Model};
use glam::{Affine3A, Mat3A, Vec3, Vec4};

use crate::context::FrameContext;
use crate::stream::RecordStream;

/// The scene's poser, with billboard bones facing the frame's camera.
#[inline]
pub(crate) fn frame_poser<'a>(context: &FrameContext<'a>) -> Poser<'a> {
    let camera = CameraAxes { forward: context.forward, right: context.right, up: context.up };
    context.scene.poser(Some(camera))
}

/// Where an instance's bones are in the stream, counted in rows.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct PaletteIndex(u32);

impl PaletteIndex {
    /// The instance has no palette, and all its bones are at rest.
    const AT_REST: Self = Self(NONE);

    /// The number by which a record names the palette.
    pub fn place(self) -> u32 {
        self.0
    }

    /// Reads back the transform of a bone of `model`, which the palette was posed for.
    pub fn bone(self, stream: &RecordStream, model: &Model, bone: usize) -> Rows {
        if self == Self::AT_REST || bone >= model.data().palette_len {
            return Rows::IDENTITY;
        }
        let offset = (self.0 as usize + 3 * bone) * size_of::<Vec4>();
        let bytes = &stream.bytes[offset..][..size_of::<[Vec4; 3]>()];
        let [x, y, z] = bytemuck::pod_read_unaligned(bytes);
        Rows { x, y, z }
    }
}

/// An instance to be written, with what the frame has decided about it.
pub(super) struct InstanceToWrite<'a> {
    pub instance: &'a Instance,
    /// The instance's slot in the scene, or [`NONE`] for a model of the sky.
    pub slot: u32,
    pub alpha: f32,
    pub light: &'a InstanceLight,
    pub point_lights: Chosen,
    pub fog: FogKind,
    pub space: Space,
}

/// An instance whose record is in the stream, so that its batches can be drawn.
#[derive(Clone, Copy, Debug)]
pub(super) struct RecordedInstance {
    /// The instance's slot in the scene, or [`NONE`] for a model of the sky.
    pub slot: u32,
    pub alpha: f32,
    /// The index of the instance's record in the stream.
    pub record: u32,
    pub palette: PaletteIndex,
    pub playhead: Playhead,
}

/// Writes the records of instances of one model, one after another.
#[derive(Debug, Default)]
pub(super) struct InstanceWriter {
    /// Scratch space for the bones of one instance.
    bones: Vec<Affine3A>,
    /// Scratch space for the directional lights of models that reach one instance.
    own_lights: Vec<Lighting>,
    /// The last palette written, if the next instance at the same playhead can share it.
    shared: Option<(Playhead, PaletteIndex)>,
}

impl InstanceWriter {
    /// Starts on another model, whose instances cannot share the last one's palette.
    pub fn begin_model(&mut self) {
        self.shared = None;
    }

    /// Adds an instance's record to the stream.
    #[inline]
    pub fn write(
        &mut self,
        context: &FrameContext,
        poser: &Poser,
        stream: &mut RecordStream,
        input: InstanceToWrite,
    ) -> RecordedInstance {
        let instance = input.instance;
        let playhead = poser.playhead(instance);
        let transform = poser.transform(instance, context.origin);
        let palette = self.write_palette(poser, stream, instance, &transform.matrix3, playhead);
        let mut record = InstanceRecord {
            transform: rows(transform),
            lights: input.point_lights,
            rig: poser.tint_slot(instance).index() as u32,
            palette: palette.0,
            room: NONE,
            highlighted: poser.is_highlighted(instance).into(),
            fog: input.fog as u32,
            space: input.space as u32,
            ..InstanceRecord::default()
        };
        self.own_lights.clear();
        poser.visit_directional_lights(instance, &mut self.bones, |it| self.own_lights.push(it));
        write_light(context, stream, input.light, &self.own_lights, &mut record);
        let record = stream.push(&record);
        RecordedInstance { slot: input.slot, alpha: input.alpha, record, palette, playhead }
    }

    #[inline]
    fn write_palette(
        &mut self,
        poser: &Poser,
        stream: &mut RecordStream,
        instance: &Instance,
        axes: &Mat3A,
        playhead: Playhead,
    ) -> PaletteIndex {
        let model = instance.model.data();
        let is_posed_by_host = !poser.host_pose(instance).is_empty();
        if !is_posed_by_host && !model.has_moving_bones {
            return PaletteIndex::AT_REST;
        }
        let can_share = !is_posed_by_host && !model.has_billboards && instance.animator.is_none();
        if let Some((shared_playhead, palette)) = self.shared
            && can_share
            && shared_playhead == playhead
        {
            return palette;
        }
        poser.pose(instance, axes, playhead, model.palette_len.max(1), &mut self.bones);
        let written = stream.extend_arrays(self.bones.iter().map(|&bone| rows(bone)));
        let palette = PaletteIndex(written.start);
        self.shared = can_share.then_some((playhead, palette));
        palette
    }
}

/// Fills in a record's light. Any light but that of the sun alone is added to the stream.
#[inline]
fn write_light(
    context: &FrameContext,
    stream: &mut RecordStream,
    light: &InstanceLight,
    own_lights: &[Lighting],
    record: &mut InstanceRecord,
) {
    if let InstanceLight::Outdoors(intensity) = *light
        && own_lights.is_empty()
    {
        record.intensity = sun_intensity(context, intensity);
        return;
    }
    let (main, lamps) = main_lighting(context, light);
    let lightings = std::iter::once(&main).chain(own_lights);
    let ambient: Vec3 = lightings.clone().map(|lighting| lighting.ambient).sum();
    record.room = stream.push(&ambient.extend(0.0));
    for directional in lightings.map(|lighting| &lighting.key).chain(lamps) {
        stream.push(&directional.direction.extend(0.0));
        stream.push(&directional.color.extend(0.0));
        record.directionals += 1;
    }
}

/// The light of the sun or of a room on an instance, and the room's further lamps.
#[inline]
pub(crate) fn main_lighting<'a>(
    context: &FrameContext,
    light: &'a InstanceLight,
) -> (Lighting, &'a [Directional]) {
    match light {
        &InstanceLight::Outdoors(intensity) => {
            (Lighting::outdoors(&context.sun(), sun_intensity(context, intensity)), &[])
        }
        InstanceLight::Indoors { color, receiver, daylight, lamps } => {
            let mut room = Lighting::indoors(*color, *receiver);
            if *daylight > 0 {
                room = room.towards_daylight(&context.sun(), *daylight);
            }
            (room, lamps)
        }
    }
}

/// An instance's factor on the sun. In a view with no shadows, nothing is in one.
#[inline]
fn sun_intensity(context: &FrameContext, intensity: f32) -> f32 {
    let is_shadowed = intensity == Receiver::Doodad.intensity(true);
    if is_shadowed && !context.view.show.shadow {
        Receiver::Doodad.intensity(false)
    } else {
        intensity
    }
}
