//! The record of one instance: its pose and its light.

use benilla_math::animation::{CameraAxes, Playhead};
use benilla_math::color::to_bytes;
use benilla_math::decal::DecalBox;
use benilla_math::model::{Lighting, Receiver, Rows, material_color, skin};
use benilla_math::tint::RigSlot;
use glam::{Affine3A, Vec3, Vec4};

use crate::layout::{Chosen, FogKind, InstanceRecord, NONE, Space, rows};
use crate::plan::decals::{self, Decal};
use crate::plan::painter::Painter;
use crate::plan::shot::Shot;
use crate::scene::Standing;
use crate::scene::animation::pose;
use crate::{Bounds, Instance, InstanceLight};

/// The pose that the host has given an instance through its rig. It is empty if there is none.
pub(super) fn host_pose<'a>(shot: &Shot<'a>, instance: &Instance) -> &'a [Affine3A] {
    instance.rig.and_then(|rig| shot.scene.rigs.get(rig).ok()).map_or(&[], |rig| &rig.pose)
}

/// An instance's place in the tint table: the shared one if it has no rig, or that is gone.
fn rig_slot(shot: &Shot, instance: &Instance) -> RigSlot {
    let live = instance.rig.filter(|&rig| shot.scene.rigs.get(rig).is_ok());
    live.map_or(RigSlot::SHARED, |rig| rig.slot())
}

/// Poses instances of one model, one after another.
#[derive(Debug, Default)]
pub(super) struct Poser {
    /// Of the last instance. It is empty if that rests.
    palette: Vec<Affine3A>,
    /// When the palette was posed, and its place in the stream, if another instance can share it.
    shared: Option<(Playhead, u32)>,
}

impl Poser {
    /// Call before the first instance of a model.
    pub fn forget(&mut self) {
        self.shared = None;
    }

    /// Adds an instance's record to the stream, and returns its place and the instance's playhead.
    #[inline]
    pub fn record(
        &mut self,
        shot: &Shot,
        painter: &mut Painter,
        instance: &Instance,
        lights: Chosen,
        space: Space,
    ) -> (u32, Playhead) {
        let playhead = instance.model.playhead(&instance.playback, shot.scene.time());
        let mut record = InstanceRecord {
            transform: rows(shot.relative(instance.transform)),
            lights,
            rig: rig_slot(shot, instance).index() as u32,
            palette: self.palette(shot, painter, instance, playhead),
            room: NONE,
            highlighted: instance.highlighted.into(),
            fog: FogKind::Scene as u32,
            space: space as u32,
            ..InstanceRecord::default()
        };
        match &instance.light {
            &InstanceLight::Outdoors(intensity) => {
                let shadowed = intensity == Receiver::Doodad.intensity(true);
                let lifted = shadowed && !shot.view.show.shadow;
                record.intensity =
                    if lifted { Receiver::Doodad.intensity(false) } else { intensity };
            }
            InstanceLight::Indoors { color, receiver, daylight, lamps } => {
                let mut room = Lighting::indoors(*color, *receiver);
                if *daylight > 0 {
                    room = room.towards_daylight(&shot.sun(), *daylight);
                }
                let lamps = std::iter::once(&room.key).chain(lamps.iter());
                let vectors = lamps.clone().flat_map(|lamp| [lamp.direction, lamp.color]);
                let vectors = std::iter::once(room.ambient).chain(vectors);
                record.room = painter.stream.extend(vectors.map(|it| it.extend(0.0))).start;
                record.directionals = lamps.count() as u32;
                record.fog = FogKind::Interior as u32;
            }
        }
        (painter.stream.push(&record), playhead)
    }

    #[inline]
    fn palette(
        &mut self,
        shot: &Shot,
        painter: &mut Painter,
        instance: &Instance,
        playhead: Playhead,
    ) -> u32 {
        let (model, host) = (&instance.model.0, host_pose(shot, instance));
        let shareable = host.is_empty() && !model.billboards;
        match self.shared.take() {
            Some((at, place)) if shareable && at == playhead => {
                return self.shared.insert((at, place)).1;
            }
            _ if !host.is_empty() => host.clone_into(&mut self.palette),
            _ if model.posed => {
                let inverse = instance.transform.matrix3.inverse();
                let axes = [shot.forward, shot.right, shot.up];
                let [forward, right, up] = axes.map(|axis| (inverse * axis).normalize_or(axis));
                pose(
                    &model.desc.bones,
                    playhead,
                    &CameraAxes { forward, right, up },
                    &mut self.palette,
                );
            }
            _ => {
                self.palette.clear();
                return NONE;
            }
        }
        self.palette.resize(model.palette.max(1), Affine3A::IDENTITY);
        let place =
            painter.stream.extend::<Vec4>(self.palette.iter().flat_map(|&bone| rows(bone))).start;
        self.shared = shareable.then_some((playhead, place));
        place
    }

    /// Draws the projected batches of the instance last recorded, as ground effects.
    pub fn project(
        &self,
        shot: &Shot,
        painter: &mut Painter,
        standing: &Standing,
        playhead: Playhead,
        alpha: f32,
    ) {
        let (instance, desc) = (&standing.instance, standing.instance.model.desc());
        for batch in desc.batches.iter().filter(|batch| batch.projected) {
            let indices = &desc.indices[batch.indices.start as usize..batch.indices.end as usize];
            let posed = Bounds::of(indices.iter().map(|&index| {
                let vertex = &desc.vertices[index as usize];
                let bone = |at: usize| self.palette.get(usize::from(vertex.bones[at]));
                let bones =
                    skin(vertex.weights, |at| bone(at).map_or(Rows::IDENTITY, |&it| it.into()));
                instance.transform.transform_point3(bones.point(vertex.position))
            }));
            let tint = shot.scene.tints().words()[rig_slot(shot, instance).index()];
            let color = material_color(tint, batch.color.sample(playhead, Vec3::ONE));
            let color = to_bytes(color.extend(alpha * batch.alpha_at(playhead)));
            if !posed.is_empty() {
                let area = DecalBox::ground_effect(posed.min, posed.max);
                let decal = Decal::effect(area, &batch.stage.texture, color, batch.material.blend);
                decals::paint(shot, painter, &decal);
            }
        }
    }
}
