//! The shape of a subject, for choosing a camera and a moment that show it.

use std::collections::BTreeSet;
use std::time::Duration;

use benilla_math::animation::Playhead;
use benilla_math::color::from_byte;
use benilla_math::particle::ParticleQuads;
use glam::{Affine3A, Vec3};

use crate::animation::{Playback, pose_skeleton};
use crate::appearance::Appearance;
use crate::bounds::Bounds;
use crate::building::Building;
use crate::camera::Camera;
use crate::error::Error;
use crate::geometry::ranges::indices_in;
use crate::instance::{Instance, InstanceId};
use crate::limits;
use crate::model::Model;
use crate::pose::Poser;
use crate::scene::Scene;
use crate::simulation::effects::instance::InstanceEffects;
use crate::simulation::effects::ribbon::LiveRibbon;
use crate::tile::Tile;

/// A sequence is sampled at the ends of this many equal steps.
const STEPS: u32 = 16;
/// The most keys of a model's alpha tracks at which a sequence is sampled too.
const ALPHA_KEYS: usize = 16;

/// The points and triangles that something draws. Hidden batches and unused vertices are left out.
///
/// [`Camera::framing_points`] fits a camera to its [points](Self::points).
#[derive(Clone, Debug, Default)]
pub struct Outline {
    points: Vec<Vec3>,
    faces: Vec<OutlineFace>,
}

#[derive(Clone, Copy, Debug)]
struct OutlineFace {
    /// The front normal, times the area and the alpha.
    area: Vec3,
    two_sided: bool,
}

impl Outline {
    /// A model in its own space, `elapsed` into a sequence (by default Stand). Its billboards, and
    /// the particles that it has by then, face a camera that looks along `forward`.
    pub fn of_model(
        model: &Model,
        sequence: Option<usize>,
        elapsed: Duration,
        forward: Vec3,
    ) -> Self {
        let desc = model.desc();
        let playhead = playhead(model, sequence, elapsed);
        let camera = Camera { forward, ..Camera::default() }.billboard_axes();
        let mut palette = Vec::new();
        pose_skeleton(&desc.bones, playhead, &camera, &mut palette);
        let mut outline =
            Self::of_pose(model, &Appearance::default(), playhead, &palette, Affine3A::IDENTITY);
        if model.has_effects() {
            let mut scene = Scene::new();
            scene.set_time(elapsed);
            let mut instance = Instance::new(model.clone(), Affine3A::IDENTITY);
            instance.playback.sequence = sequence;
            if let Ok(id) = scene.add_instance(instance) {
                outline.add_effects(&scene, scene.poser(Some(camera)), id);
            }
        }
        outline
    }

    /// An instance and all that hangs below it, in the world, as they are drawn when the scene's
    /// time is `time`. Billboards and particles face a camera that looks along `forward`.
    ///
    /// Parts that an appearance hides are left out, and so are hidden attachments.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the instance is not in the scene.
    pub fn of_instance(
        scene: &Scene,
        id: InstanceId,
        time: Duration,
        forward: Vec3,
    ) -> Result<Self, Error> {
        scene.instance(id)?;
        let mut poser = scene.poser_facing(&Camera { forward, ..Camera::default() });
        poser.time = time;
        let mut outline = Self::default();
        let mut palette = Vec::new();
        scene.tables().instances.visit_tree(id, &mut |id| {
            let Ok(instance) = scene.instance(id) else { return };
            if poser.is_hidden(instance) {
                return;
            }
            let Instance { model, appearance, .. } = instance;
            let playhead = poser.playhead(instance);
            let transform = poser.transform(instance, Vec3::ZERO);
            let bone_count = model.data().palette_len;
            poser.pose(instance, &transform.matrix3, playhead, bone_count, &mut palette);
            outline.append(Self::of_pose(model, appearance, playhead, &palette, transform));
            outline.add_effects(scene, poser, id);
        });
        Ok(outline)
    }

    fn of_pose(
        model: &Model,
        appearance: &Appearance,
        playhead: Playhead,
        palette: &[Affine3A],
        transform: Affine3A,
    ) -> Self {
        let desc = model.desc();
        let posed = desc.vertices.iter().map(|vertex| vertex.posed_position(palette));
        let mut mesh = MeshOutline::new(posed.map(|at| transform.transform_point3(at)).collect());
        for batch in desc.batches.iter().filter(|batch| appearance.shows(batch.part)) {
            let alpha = batch.alpha_at(playhead);
            if alpha > 0.0 {
                let indices = indices_in(&desc.indices, &batch.indices);
                mesh.add_triangles(indices, alpha.min(1.0), batch.material.two_sided);
            }
        }
        mesh.outline
    }

    /// Adds the effects of an instance at the poser's time, as a still shows them.
    fn add_effects(&mut self, scene: &Scene, poser: Poser, id: InstanceId) {
        let Ok(placed) = poser.instances.get(id) else { return };
        let camera = poser.camera.unwrap_or_default();
        let effects = InstanceEffects::still(scene, poser, placed);
        for (_, live) in effects.ribbons(&placed.instance) {
            self.add_ribbon(&live, effects.anchor);
        }
        for (_, live) in effects.emitters(&placed.instance) {
            let emitter = live.emitter;
            let [right, up] = live.flat_axes().unwrap_or([camera.right, camera.up]);
            let viewer = live.viewer(effects.anchor, 1.0);
            for particle in (0..live.count()).filter_map(|index| viewer.get(index)) {
                let alpha = from_byte(particle.color[3]);
                if let Some(model) = &emitter.particle_model {
                    let bounds = model.bounds().transformed(&particle.transform());
                    let side = bounds.half_size().max_element();
                    self.add_square(bounds.center(), [camera.right, camera.up], side, alpha);
                    continue;
                }
                self.add_square(particle.position, [right, up], particle.size, alpha);
                if emitter.quads != ParticleQuads::Head {
                    let end = particle.position + particle.tail();
                    self.add_square(end, [camera.right, camera.up], particle.size, alpha);
                }
            }
        }
    }

    fn add_ribbon(&mut self, live: &LiveRibbon, anchor: Vec3) {
        if live.color.w <= 0.0 || live.ribbon.layers.is_empty() {
            return;
        }
        let corners = live.triangles().map(|(position, _)| anchor + position);
        let mut mesh = MeshOutline::new(corners.collect());
        let indices: Vec<_> = (0..mesh.positions.len() as u32).collect();
        let two_sided = live.ribbon.layers.iter().any(|layer| layer.material.two_sided);
        mesh.add_triangles(&indices, live.color.w.min(1.0), two_sided);
        self.append(mesh.outline);
    }

    fn append(&mut self, other: Self) {
        self.points.extend(other.points);
        self.faces.extend(other.faces);
    }

    /// Adds a two-sided square that spans `half_side` times each of its `axes` around `center`.
    fn add_square(&mut self, center: Vec3, axes: [Vec3; 2], half_side: f32, alpha: f32) {
        let [right, up] = axes.map(|axis| axis * half_side);
        let corners = [right + up, right - up, up - right, -right - up].map(|way| center + way);
        let area = right.cross(up) * 4.0 * alpha;
        if area != Vec3::ZERO && corners.into_iter().all(limits::is_position) {
            self.points.extend(corners);
            self.faces.push(OutlineFace { area, two_sided: true });
        }
    }

    /// A building's walls and pools, placed by `transform`.
    pub fn of_building(building: &Building, transform: Affine3A) -> Self {
        let mut outline = Self::default();
        for (group, extents) in building.desc().groups.iter().zip(&building.data().extents) {
            let positions = group.vertices.iter().map(|it| transform.transform_point3(it.position));
            let mut mesh = MeshOutline::new(positions.collect());
            for batch in &group.batches {
                let indices = indices_in(&group.indices, &batch.indices);
                mesh.add_triangles(indices, 1.0, batch.two_sided);
            }
            outline.append(mesh.outline);
            outline.add_box(extents.pool.transformed(&transform));
        }
        outline
    }

    /// The boxes of a tile's chunks and liquids. It has no triangles.
    pub fn of_tile(tile: &Tile) -> Self {
        let mut outline = Self::default();
        for summary in &tile.summaries {
            outline.add_box(summary.ground);
        }
        for &(_, liquids) in &tile.wet {
            outline.add_box(liquids);
        }
        outline
    }

    /// Adds the corners of a box to the outline's points.
    pub fn add_box(&mut self, bounds: Bounds) {
        if !bounds.is_empty() {
            self.points.extend(bounds.corners());
        }
    }

    /// The points that a camera has to hold.
    pub fn points(&self) -> &[Vec3] {
        &self.points
    }

    /// The box around the outline's points.
    pub fn bounds(&self) -> Bounds {
        Bounds::of(self.points.iter().copied())
    }

    /// The area of the outline's triangles in square yards, each weighted by its alpha.
    pub fn area(&self) -> f32 {
        self.faces.iter().map(|face| face.area.length()).sum()
    }

    /// The part of the [area](Self::area) that faces a distant camera that looks along `forward`.
    /// Triangles that hide each other all count.
    pub fn area_facing(&self, forward: Vec3) -> f32 {
        let toward_eye = -forward.normalize_or_zero();
        let projected = |face: &OutlineFace| {
            let area = face.area.dot(toward_eye);
            if face.two_sided { area.abs() } else { area.max(0.0) }
        };
        self.faces.iter().map(projected).sum()
    }

    /// Times that sample a sequence of a model, in order from 0: even steps, and the keys at which
    /// a batch shows, so that a short flash is not missed.
    pub fn sample_times(model: &Model, sequence: Option<usize>) -> Vec<Duration> {
        let desc = model.desc();
        let playing = desc.sequences.get(playhead(model, sequence, Duration::ZERO).sequence);
        let span = playing.map(|playing| playing.span).unwrap_or_default();
        let mut length = span.end.saturating_sub(span.start);
        if length == 0 {
            let global = desc.bones.iter().filter_map(|bone| bone.motion.scale.global_length);
            let lingers = model.data().effects.as_ref().map_or(0.0, |effects| effects.lingers);
            length = global.max().unwrap_or((lingers * 1000.0) as u32);
        }

        let mut times = BTreeSet::new();
        for track in desc.batches.iter().flat_map(|batch| [&batch.alpha, &batch.transparency]) {
            let (start, end) = match track.global_length {
                Some(length) => (0, length),
                None => (span.start, span.end),
            };
            let first = track.times.partition_point(|&time| time < start);
            let keys = track.times.iter().zip(track.values.iter()).skip(first);
            for (&time, &alpha) in keys.take(ALPHA_KEYS) {
                if (start..=end).contains(&time) && alpha > 0.0 && times.len() < ALPHA_KEYS {
                    times.insert(u64::from(time - start));
                }
            }
        }
        times
            .extend((0..=STEPS).map(|step| u64::from(length) * u64::from(step) / u64::from(STEPS)));
        times.into_iter().map(Duration::from_millis).collect()
    }
}

fn playhead(model: &Model, sequence: Option<usize>, elapsed: Duration) -> Playhead {
    model.playhead(&Playback { sequence, ..Playback::default() }, elapsed)
}

/// The outline of one mesh, which takes each vertex once.
struct MeshOutline {
    positions: Vec<Vec3>,
    is_taken: Vec<bool>,
    outline: Outline,
}

impl MeshOutline {
    fn new(positions: Vec<Vec3>) -> Self {
        Self { is_taken: vec![false; positions.len()], positions, outline: Outline::default() }
    }

    fn add_triangles(&mut self, indices: &[u32], alpha: f32, two_sided: bool) {
        for triangle in indices.as_chunks::<3>().0 {
            let [a, b, c] = triangle.map(|index| self.positions[index as usize]);
            let area = (b - a).cross(c - a) * 0.5;
            // Models hide a part by scaling its bone to zero.
            if area == Vec3::ZERO || ![a, b, c].into_iter().all(limits::is_position) {
                continue;
            }
            self.outline.faces.push(OutlineFace { area: area * alpha, two_sided });
            for index in triangle.map(|index| index as usize) {
                if !self.is_taken[index] {
                    self.is_taken[index] = true;
                    self.outline.points.push(self.positions[index]);
                }
            }
        }
    }
}

#[cfg(test)]
mod tests {
    use glam::Vec2;

    use super::*;
    use crate::{BuildingDesc, Group, Liquid, LiquidKind, Pool};

    #[test]
    fn a_dry_corner_of_a_pool_is_not_in_the_outline() {
        let mut liquid = Liquid::level(LiquidKind::River, 2.0, 9);
        liquid.wet[0] = false;
        liquid.points[0].height = f32::MAX;
        let pool = Pool { liquid, corner: Vec2::ZERO, color: Default::default(), flows: false };
        let groups = vec![Group { pool: Some(pool), ..Group::default() }];
        let building = Building::new(BuildingDesc { groups, skybox: None }).unwrap();
        let bounds = Outline::of_building(&building, Affine3A::IDENTITY).bounds();
        assert_eq!([bounds.min.z, bounds.max.z], [2.0, 2.0]);
    }
}
