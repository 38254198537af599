//! The plain data that a building is made from.

use std::ops::Range;

use benilla_frame::Wrap;
use benilla_math::color::Rgb8;
use benilla_math::grid::CELL_SIZE;
use benilla_math::water::Liquid as LiquidKind;
use benilla_math::wmo::{BlendMode, Gloss, Surface};
use glam::{Vec2, Vec3};

use crate::bounds::Bounds;
use crate::error::Error;
use crate::geometry::ranges::has_triangle;
use crate::liquid::Liquid;
use crate::model::Model;
use crate::portal::Portal;
use crate::room_fog::{BlendedFog, GroupFog};
use crate::texture::Texture;

/// A building, described as plain data. Its lights and doodads go into the scene by themselves.
///
/// It is drawn whole unless a group has a [portal](Group::portals) or is [enclosed](Group::enclosed).
#[derive(Clone, Debug, Default)]
pub struct BuildingDesc {
    /// The building's rooms and outer parts.
    pub groups: Vec<Group>,
    /// A model that replaces the sky while the eye is inside, if a group
    /// [shows it](Group::shows_skybox).
    pub skybox: Option<Model>,
}

impl BuildingDesc {
    /// Joins two groups by a portal each way. The corners run counter-clockwise as seen from `from`.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the building lacks either group, or if the corners have no area.
    pub fn connect(&mut self, from: usize, to: usize, corners: &[Vec3]) -> Result<(), Error> {
        let there = Portal::new(corners.to_vec(), to);
        let back = Portal { plane: -there.plane, beyond: from, ..there.clone() };
        there.check(self.groups.len())?;
        back.check(self.groups.len())?;
        self.groups[from].portals.push(there);
        self.groups[to].portals.push(back);
        Ok(())
    }
}

/// A part of a building that is culled as one: a room, or an outer part.
#[derive(Clone, Debug, Default)]
pub struct Group {
    /// The vertices of the group's mesh.
    pub vertices: Vec<GroupVertex>,
    /// Places in `vertices`, three to a triangle, counter-clockwise.
    pub indices: Vec<u32>,
    /// The group's batches, in drawing order. Triangles that no batch has are ignored.
    pub batches: Vec<GroupBatch>,
    /// For each triangle of `indices`, whether it is solid, drawn or not. A solid triangle stops
    /// walkers, and the eye and units are in the group of the one below them. If the list is empty,
    /// what is drawn is solid.
    pub solid: Vec<bool>,
    /// For each triangle of `indices`, whether it stops the camera. If the list is empty, what is
    /// solid does.
    pub stops_camera: Vec<bool>,
    /// The ways out of the group.
    pub portals: Vec<Portal>,
    /// A box in model space that counts as part of the group, besides its triangles and portals.
    /// The doodads of an exterior group show only while some part of it is in view.
    pub extra_bounds: Bounds,
    /// Whether the group is a room: lit and fogged as indoors, and seen only through portals.
    pub interior: bool,
    /// Whether the group is seen only through portals even if it is no room, as a city's street is.
    pub enclosed: bool,
    /// Whether the group is drawn whenever its box is in view. Nothing is seen through its portals.
    pub ignores_portals: bool,
    /// Whether rain and snow are drawn while the group is in sight, even if it is a room.
    pub shows_weather: bool,
    /// Whether the building's skybox can be seen from the group.
    pub shows_skybox: bool,
    /// The group's liquid, if it has a surface.
    pub pool: Option<Pool>,
    /// The liquid that fills the whole group.
    pub flooded: Option<LiquidKind>,
    /// The fogs for an eye in the group. The last whose sphere holds the eye applies. An exterior
    /// group's are ignored.
    pub fogs: Vec<GroupFog>,
    /// Fogs that are mixed into that one, the farthest first.
    pub blended_fogs: Vec<BlendedFog>,
}

/// A vertex of a building.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GroupVertex {
    /// The vertex's position, in model space.
    pub position: Vec3,
    /// The vertex's normal, in model space.
    pub normal: Vec3,
    /// The vertex's texture coordinates.
    pub uv: Vec2,
    /// The vertex's baked RGBA, or white if it has none.
    pub color: [u8; 4],
}

/// Some of a group's triangles, and how they are drawn.
#[derive(Clone, Debug)]
pub struct GroupBatch {
    /// The range of the group's indices that the batch draws.
    pub indices: Range<u32>,
    /// The batch's texture.
    pub texture: Texture,
    /// How the texture repeats along u and v.
    pub wrap: [Wrap; 2],
    /// How the batch is lit.
    pub surface: Surface,
    /// How the batch is blended into the frame.
    pub blend: BlendMode,
    /// Whether fog leaves the batch alone.
    pub unfogged: bool,
    /// Whether clockwise faces are drawn too.
    pub two_sided: bool,
    /// Whether the batch, if it is in a room, takes the sun as a window does.
    pub window: bool,
    /// The colour that the batch adds at night.
    pub night_glow: Rgb8,
    /// What the batch reflects, if anything.
    pub reflection: Option<Reflection>,
}

/// What a building's batch reflects. It is added to the batch's colour, as strongly as the alpha of
/// the batch's texture says.
///
/// ```
/// use benilla_scene::{GroupBatch, Reflection, Texture};
///
/// let slate = Texture::solid([70, 80, 95, 128]);
/// let wet_roof = GroupBatch { reflection: Some(Reflection::Specular), ..GroupBatch::new(0..6, slate) };
/// ```
#[derive(Clone, Debug, PartialEq)]
pub enum Reflection {
    /// The sun's highlight, worked out at the vertices.
    Specular,
    /// An environment map. It repeats, and its coordinates are the reflected ray's x and y in view
    /// space.
    Environment(Texture),
    /// An environment map that the batch's texture colours, as a metal does.
    EnvironmentMetal(Texture),
}

impl Reflection {
    /// The formula that adds the reflection.
    pub fn gloss(&self) -> Gloss {
        match self {
            Self::Specular => Gloss::Specular,
            Self::Environment(_) => Gloss::Environment,
            Self::EnvironmentMetal(_) => Gloss::EnvironmentMetal,
        }
    }

    /// The environment map, if the reflection is one.
    pub fn environment_map(&self) -> Option<&Texture> {
        match self {
            Self::Specular => None,
            Self::Environment(map) | Self::EnvironmentMetal(map) => Some(map),
        }
    }
}

impl GroupBatch {
    /// An opaque batch of an outer wall.
    pub fn new(indices: Range<u32>, texture: Texture) -> Self {
        Self {
            indices,
            texture,
            wrap: Default::default(),
            surface: Surface::Exterior,
            blend: BlendMode::Opaque,
            unfogged: false,
            two_sided: false,
            window: false,
            night_glow: Rgb8::BLACK,
            reflection: None,
        }
    }

    /// Whether one of the batch's triangles starts at this place in the group's indices.
    pub(crate) fn has_triangle(&self, first_index: u32) -> bool {
        has_triangle(&self.indices, first_index)
    }
}

/// The liquid surface in a building's group.
#[derive(Clone, Debug, PartialEq)]
pub struct Pool {
    /// The pool's grid, with columns along x and rows along y.
    pub liquid: Liquid,
    /// The (x, y) of the grid's first corner, in model space.
    pub corner: Vec2,
    /// The colour of a room's water.
    pub color: Rgb8,
    /// Whether the liquid's texture drifts.
    pub flows: bool,
}

impl Pool {
    /// A corner of the grid, in model space.
    pub(crate) fn point(&self, index: u32) -> Vec3 {
        let place = self.corner + self.liquid.place(index).as_vec2() * CELL_SIZE as f32;
        place.extend(self.liquid.points[index as usize].height)
    }

    /// The box around the wet cells, in model space.
    pub(super) fn bounds(&self) -> Bounds {
        Bounds::of(self.liquid.triangles().flatten().map(|index| self.point(index)))
    }
}
