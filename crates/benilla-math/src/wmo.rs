//! The batches of a building, and the daylight that its doorways let in.

use glam::{Vec2, Vec3, Vec4};

use crate::blend::{Blend, KEY_THRESHOLD};
use crate::color::{sat, sat3};
use crate::light::{Sun, reflected_ray};
use crate::portal::surrounds_origin;

/// What a window adds to its ambient light.
pub const WINDOW_LIFT: f32 = 16.0 / 255.0;
/// How much a full vertex alpha adds to the factor of a [`Surface::Baked`] batch.
pub const BAKED_BOOST: f32 = 4.0;
/// The exponent of a building's specular highlight, for [`Sun::sheen`].
pub const WMO_SHININESS: u8 = 14;
/// How many yards daylight reaches in from a doorway.
pub const DOORWAY_REACH: f32 = 20.0 / 3.0;

/// Whether a group with these header flags is a room.
pub const fn is_interior(group_flags: u32) -> bool {
    group_flags & 0x48 == 0
}

/// A WMO material's blend word. As an integer it is the file's number, which is not an M2's.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum BlendMode {
    /// Ignores the texel's alpha.
    #[default]
    Opaque,
    /// Cut out by the texel's alpha.
    Key,
    /// Ordinary transparency.
    Alpha,
    /// Added to the frame, weighted by alpha.
    AlphaAdd,
    /// Multiplies the frame.
    Multiply,
    /// Multiplies the frame, twice over.
    Multiply2x,
    /// Adds its product with the frame.
    MultiplyAdd,
}

impl BlendMode {
    /// Every mode, in the file's numbering.
    pub const ALL: [Self; 7] = [
        Self::Opaque,
        Self::Key,
        Self::Alpha,
        Self::AlphaAdd,
        Self::Multiply,
        Self::Multiply2x,
        Self::MultiplyAdd,
    ];

    /// The mode with this number in a file.
    pub fn from_index(index: u32) -> Option<Self> {
        Self::ALL.get(index as usize).copied()
    }

    /// The blend of this mode. In every mode, a batch draws with the opaque world and writes depth.
    pub const fn blend(self) -> Blend {
        match self {
            Self::Opaque | Self::Key => Blend::Replace,
            Self::Alpha => Blend::Alpha,
            Self::AlphaAdd => Blend::AlphaAdd,
            Self::Multiply => Blend::Multiply,
            Self::Multiply2x => Blend::Multiply2x,
            Self::MultiplyAdd => Blend::MultiplyAdd,
        }
    }

    /// The threshold of the [alpha test](crate::blend::passes_alpha_test) on the texel's alpha.
    pub const fn alpha_threshold(self) -> f32 {
        match self {
            Self::Opaque => 0.0,
            Self::Key => KEY_THRESHOLD,
            _ => 1.0,
        }
    }
}

/// How a batch combines light with its vertex colours.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub enum Surface {
    /// In an exterior group: lit, with no use of vertex colours.
    #[default]
    Exterior,
    /// The texel alone: in an exterior group with the unlit flag, or baked with no vertex colours.
    Unlit,
    /// In a room's first count of batches: lit or baked, by the vertex alpha.
    Transition,
    /// In a room's second count: the vertex colour alone, brightened by its alpha.
    Baked,
    /// A room's other batches: lit, with the vertex colour as the material.
    Interior,
}

impl Surface {
    /// Every kind, in the order of their numbers.
    pub const ALL: [Self; 5] =
        [Self::Exterior, Self::Unlit, Self::Transition, Self::Baked, Self::Interior];

    /// The kind of batch `index` of a group, from the group's header and the material's unlit flag.
    pub const fn of_batch(
        group_flags: u32,
        batch_counts: [u16; 3],
        index: usize,
        unlit: bool,
    ) -> Self {
        if !is_interior(group_flags) {
            if unlit { Self::Unlit } else { Self::Exterior }
        } else if index < batch_counts[0] as usize {
            Self::Transition
        } else if index < batch_counts[0] as usize + batch_counts[1] as usize {
            Self::Baked
        } else {
            Self::Interior
        }
    }

    /// The kind to use in a group that has no vertex colours, whose vertices are opaque white.
    ///
    /// That alpha would brighten a baked batch five times. The game draws its texel alone.
    pub const fn without_colors(self) -> Self {
        match self {
            Self::Baked => Self::Unlit,
            other => other,
        }
    }

    /// The lit colour of a vertex.
    ///
    /// `color` is its MOCV, `light` is [`Sun::light`], and `glow` is the material's emissive colour
    /// times the [night fraction](crate::daylight::night_fraction). A building takes no point
    /// lights: its lamps are baked into its vertex colours.
    #[inline]
    pub fn vertex(self, color: Vec3, light: Vec3, glow: Vec3) -> Vec3 {
        match self {
            Self::Exterior => sat3(light + glow),
            Self::Unlit | Self::Baked => Vec3::ONE,
            Self::Transition | Self::Interior => sat3(color * light + glow),
        }
    }

    /// A pixel before fog, from the interpolated [`vertex`](Self::vertex) colour and MOCV.
    #[inline]
    pub fn shade(self, texel: Vec3, lit: Vec3, color: Vec4) -> Vec3 {
        match self {
            Self::Transition => texel * color.truncate().lerp(lit, color.w),
            Self::Baked => sat3(texel * color.truncate() * (1.0 + BAKED_BOOST * color.w)),
            _ => texel * lit,
        }
    }
}

/// What a material's shader word adds to a batch. The texel's alpha masks each kind.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, PartialOrd, Ord)]
pub enum Gloss {
    /// The sun's highlight.
    Specular,
    /// An environment map.
    Environment,
    /// An environment map, coloured by the texel.
    EnvironmentMetal,
}

impl Gloss {
    /// Every kind, in the order of their numbers.
    pub const ALL: [Self; 3] = [Self::Specular, Self::Environment, Self::EnvironmentMetal];

    /// The gloss of a batch, from [`Surface::of_batch`] and its material's shader word.
    ///
    /// Only lit outer walls have a highlight, and only a room's baked batches an environment map.
    pub const fn of_batch(surface: Surface, shader: u32) -> Option<Self> {
        match (surface, shader) {
            (Surface::Exterior, 1) => Some(Self::Specular),
            (Surface::Baked, 3) => Some(Self::Environment),
            (Surface::Baked, 5) => Some(Self::EnvironmentMetal),
            _ => None,
        }
    }

    /// A pixel before fog, from its colour by [`Surface::shade`].
    ///
    /// `reflected` is the interpolated [`Sun::sheen`] of the vertices, or the environment map's
    /// texel at their [`environment_uv`].
    ///
    /// ```
    /// use benilla_math::{glam::{Vec3, Vec4}, wmo::Gloss};
    ///
    /// let pixel = Gloss::Specular.add(Vec3::splat(0.25), Vec4::splat(0.5), Vec3::ONE);
    /// assert_eq!(pixel, Vec3::splat(0.75));
    /// ```
    #[inline]
    pub fn add(self, color: Vec3, texel: Vec4, reflected: Vec3) -> Vec3 {
        let tint = if self == Self::EnvironmentMetal { texel.truncate() } else { Vec3::ONE };
        sat3(color + texel.w * tint * reflected)
    }
}

/// The coordinates of an environment map, from a position and a unit normal in view space.
///
/// They are those of the reflected ray, and run from −1 to 1.
#[inline]
pub fn environment_uv(position: Vec3, normal: Vec3) -> Vec2 {
    reflected_ray(position, normal).truncate()
}

/// The sun as a window material in a room takes it.
#[inline]
pub fn window_sun(sun: &Sun) -> Sun {
    let diffuse = (sun.ambient + sun.diffuse) * 0.5;
    Sun { ambient: diffuse + WINDOW_LIFT, diffuse, ..*sun }
}

/// The distance from a vertex to a portal, whose plane is `plane.xyz · x + plane.w = 0`.
///
/// It is 0 within 1/6 yard of the plane and inside the polygon, and otherwise that to the nearest
/// edge. A portal with no corners is infinitely far.
pub fn portal_distance(point: Vec3, corners: &[Vec3], plane: Vec4) -> f32 {
    let normal = plane.truncate();
    let edges = || corners.iter().zip(corners.iter().cycle().skip(1));
    if plane.dot(point.extend(1.0)).abs() <= 1.0 / 6.0 {
        let along = normal.any_orthogonal_vector();
        let across = normal.cross(along);
        let flatten =
            |corner: Vec3| Vec2::new((corner - point).dot(along), (corner - point).dot(across));
        if surrounds_origin(corners, flatten) {
            return 0.0;
        }
    }
    let mut distance = f32::INFINITY;
    for (&a, &b) in edges() {
        let nearest = a.lerp(b, sat((point - a).dot(b - a) / a.distance_squared(b)));
        distance = distance.min(point.distance(nearest));
    }
    distance
}

/// The RGBA of a transition batch's vertex, `distance` yards from the nearest portal to the outside.
///
/// ```
/// assert_eq!(benilla_math::wmo::doorway_color([10, 10, 40, 0], 2.0), [181, 181, 190, 178]);
/// ```
pub fn doorway_color(color: [u8; 4], distance: f32) -> [u8; 4] {
    if distance == 0.0 {
        [u8::MAX; 4]
    } else if distance < DOORWAY_REACH && color[3] == 0 {
        let daylight = 1.0 - distance / DOORWAY_REACH;
        color.map(f32::from).map(|c| (c + (255.0 - c) * daylight) as u8)
    } else {
        color
    }
}
