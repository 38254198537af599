//! Models: meshes in batches, with bones and lights.

use std::hash::{Hash, Hasher};
use std::ops::Range;
use std::time::Duration;

use benilla_frame::Wrap;
use benilla_frame::codes::Coordinates;
use benilla_math::animation::{CameraAxes, Playhead, Span};
use benilla_math::color::from_byte;
use benilla_math::model::{BlendMode, Rows, StageOperation, skin};
use glam::{Vec2, Vec3};

use crate::animation::{Bone, Motion, Playback, Sequence, StandRolls, Track, pose, reach};
use crate::bounds::Bounds;
use crate::error::Error;
use crate::shared::Shared;
use crate::texture::Texture;
use crate::{check, limits};

/// A model, described as plain data. Front faces are counter-clockwise, x is its front and z up.
#[derive(Clone, Debug, Default)]
pub struct ModelDesc {
    /// Its vertices.
    pub vertices: Vec<Vertex>,
    /// Three to a triangle.
    pub indices: Vec<u32>,
    /// Opaque batches are drawn in this order. Translucent ones go by their
    /// [`BatchPlace`](benilla_math::order::BatchPlace), in which this order breaks the last ties.
    pub batches: Vec<Batch>,
    /// Parents before their children.
    pub bones: Vec<Bone>,
    /// Its animations.
    pub sequences: Vec<Sequence>,
    /// Point lights that each instance adds to the scene.
    pub lights: Vec<ModelLight>,
    /// The centre and radius that decide its distance fade and its side of the water. By default
    /// those of its vertices.
    pub sphere: Option<(Vec3, f32)>,
}

/// A vertex of a model.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Vertex {
    /// In model space.
    pub position: Vec3,
    /// It may be zero.
    pub normal: Vec3,
    /// Both sets of texture coordinates.
    pub uv: [Vec2; 2],
    /// The bones that move it. Those that the model lacks rest.
    pub bones: [u8; 4],
    /// Each bone's share, in 255ths, up to the first 0.
    pub weights: [u8; 4],
}

impl Vertex {
    /// A vertex that follows bone 0.
    pub const fn new(position: Vec3, normal: Vec3, uv: Vec2) -> Self {
        Self { position, normal, uv: [uv; 2], bones: [0; 4], weights: [u8::MAX, 0, 0, 0] }
    }

    pub(crate) fn influences(&self) -> impl Iterator<Item = (usize, f32)> {
        let pairs = self.bones.into_iter().zip(self.weights).take_while(|&(_, weight)| weight > 0);
        pairs.map(|(bone, weight)| (bone.into(), from_byte(weight)))
    }
}

/// Some of a model's triangles, and how they are drawn.
#[derive(Clone, Debug)]
pub struct Batch {
    /// Places in the model's indices.
    pub indices: Range<u32>,
    /// Its texture.
    pub stage: Stage,
    /// A texture that is applied after the first.
    pub second: Option<Stage>,
    /// Its blend and flags.
    pub material: Material,
    /// Multiplies its colour.
    pub color: Track<Vec3>,
    /// Multiplies its alpha.
    pub alpha: Track<f32>,
    /// Multiplies its alpha too.
    pub transparency: Track<f32>,
    /// Whether it is drawn as a ground effect over its posed bounds. With no ground below it, its
    /// own triangles are drawn instead.
    pub projected: bool,
    /// What orders it among the model's translucent batches, besides its material and stages.
    pub sorting: BatchSorting,
}

/// The facts about a batch that only decide its [place](benilla_math::order::BatchPlace) among the
/// translucent batches of its model. Of two numbers, the lower is drawn first.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct BatchSorting {
    /// Outweighs everything else.
    pub priority_plane: i16,
    /// Whether its submesh has any bone influences. Those with none go first.
    pub skinned: bool,
    /// The centre of its submesh in model space. Batches that write no depth go far to near by it.
    pub center: Vec3,
    /// The bone that moves the centre. One that the model lacks rests.
    pub center_bone: u16,
    /// Its layer on its submesh.
    pub layer: u16,
    /// Its submesh's first place in the file's bone lookup.
    pub first_bone_lookup: u16,
    /// The number of its first texture in the file.
    pub texture: u16,
}

impl Batch {
    /// An opaque, lit batch.
    pub fn new(indices: Range<u32>, texture: Texture) -> Self {
        Self {
            indices,
            stage: Stage::new(texture),
            second: None,
            material: Material::default(),
            color: Track::default(),
            alpha: Track::default(),
            transparency: Track::default(),
            projected: false,
            sorting: BatchSorting::default(),
        }
    }

    /// Whether any of its tracks depends on the playhead.
    pub fn changes(&self) -> bool {
        let moves = |stage: &Stage| stage.motion.has_keys();
        self.color.changes()
            || self.alpha.changes()
            || self.transparency.changes()
            || moves(&self.stage)
            || self.second.as_ref().is_some_and(moves)
    }

    pub fn alpha_at(&self, playhead: Playhead) -> f32 {
        self.alpha.sample(playhead, 1.0) * self.transparency.sample(playhead, 1.0)
    }
}

/// A texture, and where it is sampled.
#[derive(Clone, Debug)]
pub struct Stage {
    /// The texture.
    pub texture: Texture,
    /// Along u and v.
    pub wrap: [Wrap; 2],
    /// Its coordinates.
    pub coordinates: Coordinates,
    /// Moves them, unless they are the sphere map's.
    pub motion: Motion,
    /// How its texel changes the colour. By default the blend mode decides.
    pub operation: Option<StageOperation>,
}

impl Stage {
    /// A repeating texture on the first uv set.
    pub fn new(texture: Texture) -> Self {
        let (wrap, coordinates, motion) = Default::default();
        Self { texture, wrap, coordinates, motion, operation: None }
    }
}

/// The blend and flags of a model's batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Material {
    /// How it reaches the frame.
    pub blend: BlendMode,
    /// It takes tint, but neither light nor highlight.
    pub unlit: bool,
    /// It takes no fog.
    pub unfogged: bool,
    /// Clockwise faces are drawn too.
    pub two_sided: bool,
    /// It shows through what is in front.
    pub no_depth_test: bool,
    /// It writes no depth, and has no depth-fill twin.
    pub no_depth_write: bool,
}

impl Material {
    /// Its flags, as a file numbers them.
    pub fn flags(&self) -> u16 {
        u16::from(self.unlit)
            | u16::from(self.unfogged) << 1
            | u16::from(self.two_sided) << 2
            | u16::from(self.no_depth_test) << 3
            | u16::from(self.no_depth_write) << 4
    }
}

/// A point light that moves with a model.
#[derive(Clone, Debug, Default)]
pub struct ModelLight {
    /// The bone that carries it.
    pub bone: Option<usize>,
    /// In model space.
    pub position: Vec3,
    /// Its colour.
    pub color: Track<Vec3>,
    /// Multiplies its colour.
    pub intensity: Track<f32>,
    /// It is off while this is 0.
    pub visible: Track<f32>,
}

/// A checked model, for any number of instances in any scene. Cloning it is cheap.
#[derive(Clone, Debug, PartialEq)]
pub struct Model(pub(crate) Shared<ModelData>);

#[derive(Debug)]
pub struct ModelData {
    pub desc: ModelDesc,
    /// Of its vertices at rest.
    pub bounds: Bounds,
    /// The centre and radius of its fade and its side of the water.
    pub sphere: (Vec3, f32),
    /// A centre and radius that hold it in any pose of its own.
    pub hull: (Vec3, f32),
    /// How many palette entries its vertices and the centres of its batches name.
    pub palette: usize,
    /// Whether any bone moves.
    pub posed: bool,
    /// Whether any bone faces the camera.
    pub billboards: bool,
    /// Whether nothing of it changes with time.
    still: bool,
    /// Whether its lights change with time.
    pub lights_change: bool,
    /// How far its farthest vertex is from its origin, at rest.
    pub reach: f32,
    /// Comes from its contents, so that ties are broken alike in every run.
    pub rank: u32,
    stand: StandRolls,
}

impl Model {
    /// Checks and measures a model. It needs no scene, so a loader can do it on another thread.
    ///
    /// # Errors
    ///
    /// The model passes a [limit](limits), has a position that is not finite, or names a vertex,
    /// an index or a bone that it lacks.
    pub fn new(desc: ModelDesc) -> Result<Self, Error> {
        let ModelDesc { vertices, indices, batches, bones, lights, .. } = &desc;
        let require = |holds, why| check::require(holds, "model", why);
        let positions = || vertices.iter().map(|vertex| vertex.position);
        check_mesh("model", positions(), indices, batches.iter().map(|batch| &batch.indices))?;
        check::limit("bones", bones.len() as u64, limits::BONES as u64)?;
        let ordered = bones.iter().enumerate().all(|(at, bone)| bone.parent.is_none_or(|p| p < at));
        require(ordered, "a bone does not come after its parent")?;
        let carried = lights.iter().all(|light| light.bone.is_none_or(|bone| bone < bones.len()));
        require(carried, "a light is on a bone that it lacks")?;
        let sane = |(center, radius)| limits::is_position(center) && radius >= 0.0;
        require(desc.sphere.is_none_or(sane), "its bounding sphere is not one")?;
        let centered = batches.iter().all(|batch| limits::is_position(batch.sorting.center));
        require(centered, "a batch's centre is not a position")?;

        let bounds = Bounds::of(positions());
        let farthest = |from: Vec3| positions().map(|at| at.distance(from)).fold(0.0, f32::max);
        let rest = (bounds.center(), farthest(bounds.center()));
        let billboards = bones.iter().any(|bone| bone.flags.is_billboard());
        let posed = billboards || bones.iter().any(|bone| bone.motion.has_keys());
        let named = vertices.iter().flat_map(Vertex::influences).map(|(bone, _)| bone + 1);
        let center_bones = batches.iter().map(|batch| usize::from(batch.sorting.center_bone) + 1);
        let named = named.chain(center_bones.filter(|&count| count <= bones.len()));
        let changes = |light: &ModelLight| {
            (posed && light.bone.is_some())
                || light.color.changes()
                || light.intensity.changes()
                || light.visible.changes()
        };
        // Tells apart models that differ only in their skins.
        let hue = |batch: &Batch| {
            let least = batch.stage.texture.levels().last().map_or(&[0; 3][..], |rgba| rgba);
            Vec3::from_array([0, 1, 2].map(|channel| least[channel].into()))
        };
        Ok(Self(Shared::new(ModelData {
            bounds,
            sphere: desc.sphere.unwrap_or(rest),
            hull: if posed { (Vec3::ZERO, reach(bones, vertices)) } else { rest },
            palette: named.max().unwrap_or(0),
            posed,
            billboards,
            still: !posed && !lights.iter().any(changes) && !batches.iter().any(Batch::changes),
            lights_change: lights.iter().any(changes),
            reach: farthest(Vec3::ZERO),
            rank: rank(positions().chain(batches.iter().map(hue))),
            stand: StandRolls::new(&desc.sequences),
            desc,
        })))
    }

    /// What it was made from.
    pub fn desc(&self) -> &ModelDesc {
        &self.0.desc
    }

    /// The box around its vertices at rest.
    pub fn bounds(&self) -> Bounds {
        self.0.bounds
    }

    /// The box of its Stand sequence, or else that of its vertices.
    pub fn stand_bounds(&self) -> Bounds {
        let stand = self.desc().sequences.get(self.0.stand.first).map(|sequence| sequence.bounds);
        stand.filter(|bounds| !bounds.is_empty()).unwrap_or(self.bounds())
    }

    /// The box around its vertices at 17 moments of a sequence, by default Stand: what a camera
    /// should frame. It poses every vertex each time.
    pub fn posed_bounds(&self, sequence: Option<usize>) -> Bounds {
        let desc = self.desc();
        let (first_played, _) = self.0.stand.playing(0, 0);
        let sequence = sequence.unwrap_or(first_played);
        let span = desc.sequences.get(sequence).map(|playing| playing.span).unwrap_or_default();
        let mut palette = Vec::new();
        let at_step = |step: u64| {
            let age = u64::from(span.end.saturating_sub(span.start)) * step / 16;
            let playhead = Playhead { sequence, time: span.time(age), age };
            pose(&desc.bones, playhead, &CameraAxes::default(), &mut palette);
            let posed = desc.vertices.iter().map(|vertex| {
                let bone = |at: usize| palette.get(usize::from(vertex.bones[at]));
                skin(vertex.weights, |at| bone(at).map_or(Rows::IDENTITY, |&bone| bone.into()))
                    .point(vertex.position)
            });
            Bounds::of(posed.filter(|&position| limits::is_position(position)))
        };
        (0..=16).map(at_step).fold(Bounds::EMPTY, Bounds::union)
    }

    /// The place of its first sequence with this animation id.
    pub fn sequence(&self, id: u16) -> Option<usize> {
        self.desc().sequences.iter().position(|sequence| sequence.id == id)
    }

    /// Its identity, and what was measured when it was made, for a planner.
    #[inline]
    pub fn data(&self) -> &Shared<ModelData> {
        &self.0
    }

    /// Whether another clone exists. A cache may drop those that are not shared.
    pub fn is_shared(&self) -> bool {
        self.0.is_shared()
    }

    #[inline]
    pub fn playhead(&self, playback: &Playback, now: Duration) -> Playhead {
        if self.0.still {
            return Playhead::default();
        }
        let since = |then| now.saturating_sub(then).as_millis() as u64;
        let elapsed = since(playback.started);
        let (sequence, played) = match playback.sequence {
            Some(sequence) => (sequence, elapsed),
            None => self.0.stand.playing(playback.seed, elapsed),
        };
        let span = self.desc().sequences.get(sequence).map(|it| it.span).unwrap_or_default();
        // A doodad repeats even a sequence that is meant to play once.
        let looping = span.looping || playback.sequence.is_none();
        let time = Span { looping, ..span }.time(played);
        Playhead { sequence, time, age: since(playback.born) }
    }
}

/// A number that depends on these points alone.
pub fn rank(points: impl IntoIterator<Item = Vec3>) -> u32 {
    let mut hasher = rustc_hash::FxHasher::default();
    points.into_iter().for_each(|point| point.to_array().map(f32::to_bits).hash(&mut hasher));
    hasher.finish() as u32
}

pub(crate) fn check_mesh<'a>(
    what: &'static str,
    mut positions: impl ExactSizeIterator<Item = Vec3>,
    indices: &[u32],
    mut batches: impl Iterator<Item = &'a Range<u32>>,
) -> Result<(), Error> {
    let count = positions.len();
    let largest = count.max(indices.len()) as u64;
    check::limit("vertices or indices in a mesh", largest, limits::MESH_ELEMENTS as u64)?;
    check::require(positions.all(limits::is_position), what, "a vertex is not at a position")?;
    if let Some(index) = indices.iter().find(|&&index| index as usize >= count) {
        return Err(Error::invalid(what, format!("index {index} is past its {count} vertices")));
    }
    let whole = |range: &Range<u32>| {
        range.start <= range.end
            && range.end as usize <= indices.len()
            && range.len().is_multiple_of(3)
    };
    check::require(batches.all(whole), what, "a batch is not whole triangles of its indices")
}
