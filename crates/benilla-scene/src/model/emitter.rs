//! The plain data of a particle emitter.

use std::sync::Arc;

use benilla_frame::Wrap;
use benilla_math::model::BlendMode;
use benilla_math::particle::{
    Atlas, EmitterFlags, Follow, LifeCurve, MAX_CHILDREN, ParticleQuads, Twinkle,
};
use glam::Vec3;

use crate::animation::Track;
use crate::error::Error;
use crate::model::Model;
use crate::model::batch::TextureSlot;
use crate::texture::Texture;
use crate::{check, limits};

/// A source of particles on a model. Times are in seconds, angles in radians and lengths in yards.
///
/// Its tracks follow the instance's playback. With no keys it is enabled, its particles live for a
/// second, and the other tracks are 0.
///
/// ```
/// use benilla_math::model::BlendMode;
/// use benilla_scene::{Emitter, Model, ModelDesc, Texture, Track};
///
/// let fountain = Emitter {
///     blend: BlendMode::Alpha,
///     rate: Track::constant(200.0),
///     speed: Track::constant(6.0),
///     vertical_range: Track::constant(0.2),
///     horizontal_range: Track::constant(std::f32::consts::PI),
///     gravity: Track::constant(9.8),
///     ..Emitter::new(Texture::solid([200, 220, 255, 128]))
/// };
/// let model = Model::new(ModelDesc { emitters: vec![fountain], ..ModelDesc::default() })?;
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Emitter {
    /// The bone that carries the emitter.
    pub bone: Option<usize>,
    /// The emitter's position in model space, at rest. Its own space is that of the model, moved
    /// here and given a quarter turn about z.
    pub position: Vec3,
    /// Where particles are born.
    pub shape: EmitterShape,
    /// The emitter's switches.
    pub flags: EmitterFlags,

    /// The texture of the quads, unless an appearance fills the emitter's `slot`.
    pub texture: Texture,
    /// The slot through which an [`Appearance`](crate::Appearance) can replace the texture.
    pub slot: Option<TextureSlot>,
    /// How the texture wraps along u and along v.
    pub wrap: [Wrap; 2],
    /// The texture's division into cells.
    pub atlas: Atlas,
    /// How the quads are blended into the frame. Only the first two modes write depth.
    pub blend: BlendMode,
    /// Which quads show a particle.
    pub quads: ParticleQuads,
    /// A particle's colour, size and cells over its life.
    pub over_life: LifeCurve,
    /// How particles blink and flicker.
    pub twinkle: Twinkle,
    /// How fast a head turns anticlockwise.
    pub spin: f32,
    /// A tail is as long as the way that its particle goes in this time.
    pub tail_time: f32,

    /// Particles are born while this is above 0. At other times the other tracks hold their values.
    pub enabled: Track<f32>,
    /// Births a second, or the size of a [burst](EmitterFlags::BURST).
    pub rate: Track<f32>,
    /// The age at which particles die, up to [`limits::PARTICLE_SECONDS`].
    pub life: Track<f32>,
    /// The speed of a new particle.
    pub speed: Track<f32>,
    /// The share by which that speed varies, either way.
    pub variation: Track<f32>,
    /// The largest angle of a birth from +z, or a sphere's largest latitude.
    pub vertical_range: Track<f32>,
    /// The largest angle of a birth about z, either way. For a spline, its distance from the curve.
    pub horizontal_range: Track<f32>,
    /// The first measure of the [shape](EmitterShape).
    pub length: Track<f32>,
    /// The second measure of the shape.
    pub width: Track<f32>,
    /// Unless it is 0, particles fly straight away from this height on the emitter's z axis.
    pub z_source: Track<f32>,
    /// The downward acceleration.
    pub gravity: Track<f32>,

    /// The share of its velocity that a particle loses in a second.
    pub drag: f32,
    /// An acceleration of particles that are younger than `wind_time`.
    pub wind: Vec3,
    /// The age up to which the wind acts.
    pub wind_time: f32,
    /// Scales the motion that is [inherited](EmitterFlags::INHERIT_MOTION).
    pub inherit_scale: f32,
    /// How closely particles [follow](EmitterFlags::FOLLOW) the emitter.
    pub follow: Follow,

    /// If there is one, each particle is this model's mesh and has no quads. The particle's size
    /// scales it, and its colour tints and fades it.
    pub particle_model: Option<Model>,
    /// The two bounds of how fast such a model [tumbles](benilla_math::particle::tumble_rate).
    pub tumble: [Vec3; 2],
    /// If there is one, its first four emitters emit from each of this emitter's particles. Their
    /// own child models are ignored.
    pub child_model: Option<Model>,
}

/// Where an emitter's particles are born, in its own space.
#[derive(Clone, Debug, Default, PartialEq)]
pub enum EmitterShape {
    /// On a rectangle of the emitter's length along x and its width along y.
    #[default]
    Plane,
    /// Between two spheres, whose radii are the emitter's length and its width.
    Sphere,
    /// On a curve, from the share of it that the length gives to the share that the width gives.
    /// The width also multiplies the rate.
    ///
    /// The points are the start, and then two control points and the end of each Bézier segment.
    Spline(Arc<[Vec3]>),
}

impl Emitter {
    /// An emitter of lit, additive squares at the model's origin. It has no rate yet.
    pub fn new(texture: Texture) -> Self {
        Self {
            bone: None,
            position: Vec3::ZERO,
            shape: EmitterShape::default(),
            flags: EmitterFlags::default(),
            texture,
            slot: None,
            wrap: [Wrap::Clamp; 2],
            atlas: Atlas::WHOLE,
            blend: BlendMode::AlphaAdd,
            quads: ParticleQuads::default(),
            over_life: LifeCurve::default(),
            twinkle: Twinkle::default(),
            spin: 0.0,
            tail_time: 0.0,
            enabled: Track::default(),
            rate: Track::default(),
            life: Track::default(),
            speed: Track::default(),
            variation: Track::default(),
            vertical_range: Track::default(),
            horizontal_range: Track::default(),
            length: Track::default(),
            width: Track::default(),
            z_source: Track::default(),
            gravity: Track::default(),
            drag: 0.0,
            wind: Vec3::ZERO,
            wind_time: 0.0,
            inherit_scale: 1.0,
            follow: Follow::default(),
            particle_model: None,
            tumble: [Vec3::ZERO; 2],
            child_model: None,
        }
    }

    /// The emitters of the child model that run.
    pub fn children(&self) -> &[Self] {
        let all = self.child_model.as_ref().map_or(&[][..], |model| &model.desc().emitters);
        &all[..all.len().min(MAX_CHILDREN)]
    }

    pub(crate) fn tracks(&self) -> [&Track<f32>; 11] {
        [
            &self.enabled,
            &self.rate,
            &self.life,
            &self.speed,
            &self.variation,
            &self.vertical_range,
            &self.horizontal_range,
            &self.length,
            &self.width,
            &self.z_source,
            &self.gravity,
        ]
    }

    pub(crate) fn spline_points(&self) -> &[Vec3] {
        match &self.shape {
            EmitterShape::Spline(points) => points,
            EmitterShape::Plane | EmitterShape::Sphere => &[],
        }
    }

    /// Checks an emitter of a model that has `bone_count` bones.
    pub(super) fn check(&self, bone_count: usize) -> Result<(), Error> {
        let require = |holds, why| check::require(holds, "emitter", why);
        let are_numbers = |all: &[f32]| all.iter().all(|it| it.abs() <= limits::COORDINATE);
        let are_positions = |all: &[Vec3]| all.iter().copied().all(limits::is_position);

        let has_bone = self.bone.is_none_or(|bone| bone < bone_count);
        require(has_bone, "it is on a bone that its model lacks")?;
        let points = self.spline_points();
        check::limit("points in a spline", points.len() as u64, limits::SPLINE_POINTS as u64)?;
        require(are_positions(points), "a point of its spline is not a position")?;
        let vectors = [self.position, self.wind, self.tumble[0], self.tumble[1]];
        require(are_positions(&vectors), "its position, wind or tumble is out of bounds")?;
        let has_numbers = self.tracks().iter().all(|track| are_numbers(&track.values));
        require(has_numbers, "a key of one of its tracks is out of bounds")?;
        let [first, second, last] = self.over_life.keys.map(|key| key.size);
        let curve = [self.over_life.midpoint, first, second, last];
        require(are_numbers(&curve), "its midpoint or one of its sizes is out of bounds")?;
        let Twinkle { speed, fraction, scales: [least, greatest] } = self.twinkle;
        require(are_numbers(&[speed, fraction, least, greatest]), "its twinkle is out of bounds")?;
        let follow = [self.follow.speeds, self.follow.shares];
        require(are_numbers(follow.as_flattened()), "its follow is out of bounds")?;
        require(
            are_numbers(&[
                self.spin,
                self.tail_time,
                self.drag,
                self.wind_time,
                self.inherit_scale,
            ]),
            "its spin, tail time, drag, wind time or inherit scale is out of bounds",
        )
    }
}
