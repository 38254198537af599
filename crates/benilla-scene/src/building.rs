//! Buildings: groups of batches with vertex colours.

use std::ops::Range;
use std::sync::OnceLock;

use benilla_frame::Wrap;
use benilla_math::color::Rgb8;
use benilla_math::grid::CELL_SIZE;
use benilla_math::water::Liquid as LiquidKind;
use benilla_math::wmo::{BlendMode, Gloss, Surface};
use glam::{Vec2, Vec3};

use crate::bounds::Bounds;
use crate::error::Error;
use crate::geometry::bvh::{Bvh, BvhItem};
use crate::geometry::ranges::{has_triangle, indices_in, triangles_of_ranges};
use crate::liquid::Liquid;
use crate::model::{Model, check_mesh, rank};
use crate::portal::Portal;
use crate::room_fog::{BlendedFog, GroupFog};
use crate::shared::Shared;
use crate::texture::Texture;
use crate::{check, limits};

/// A building, described as plain data. Its lights and doodads go into the scene by themselves.
///
/// It is drawn whole unless a group has a [portal](Group::portals) or is [enclosed](Group::enclosed).
#[derive(Clone, Debug, Default)]
pub struct BuildingDesc {
    /// The building's rooms and outer parts.
    pub groups: Vec<Group>,
    /// A model that replaces the sky while the eye is inside, if a group [shows it](Group::shows_skybox).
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
    fn bounds(&self) -> Bounds {
        Bounds::of(self.liquid.triangles().flatten().map(|index| self.point(index)))
    }
}

/// A checked building, to be placed any number of times in any scene. Cloning it is cheap.
///
/// ```
/// use benilla_scene::{Building, BuildingDesc, Group, GroupBatch, GroupVertex, Scene, Texture};
/// use glam::{Affine3A, Vec2, Vec3};
///
/// let vertex = |position| GroupVertex { position, normal: Vec3::Z, uv: Vec2::ZERO, color: [255; 4] };
/// let deck = Group {
///     vertices: vec![vertex(Vec3::ZERO), vertex(Vec3::X * 4.0), vertex(Vec3::Y * 4.0)],
///     indices: vec![0, 1, 2],
///     batches: vec![GroupBatch::new(0..3, Texture::solid([160, 120, 80, 255]))],
///     ..Group::default()
/// };
/// let building = Building::new(BuildingDesc { groups: vec![deck], skybox: None })?;
///
/// let mut scene = Scene::new();
/// scene.add_building(building, Affine3A::from_translation(Vec3::Z * 2.0))?;
/// assert_eq!(scene.floor_height(Vec3::new(1.0, 1.0, 10.0)), Some(2.0));
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Building(pub(crate) Shared<BuildingData>);

/// A building's description, and what has been derived from it.
#[derive(Debug)]
pub struct BuildingData {
    /// The description that the building was made from.
    pub desc: BuildingDesc,
    /// The boxes of each group.
    pub extents: Vec<GroupBounds>,
    /// The box around every mesh and pool, in model space.
    pub bounds: Bounds,
    /// A hash of the building's contents, which breaks ties in sorting alike in every run.
    pub rank: u32,
    /// The box around every group's [outer box](GroupBounds::outer).
    pub(crate) outer_bounds: Bounds,
    /// Whether portals decide which groups show. If not, the building is drawn whole.
    pub(crate) is_culled: bool,
    /// Whether the building has a portal, or a group that is not exterior.
    pub(crate) has_rooms: bool,
    /// Whether any exterior group draws something.
    pub(crate) has_shell: bool,
    pub(crate) groups_with_pools: Vec<usize>,
    group_tree: OnceLock<Bvh>,
    /// One for each group.
    triangle_trees: Vec<OnceLock<Bvh>>,
    /// One for each group, over its solid triangles.
    solid_trees: Vec<OnceLock<Bvh>>,
    /// One for each group, over the triangles that stop the camera.
    camera_trees: Vec<OnceLock<Bvh>>,
}

impl BuildingData {
    /// The tree over the groups' outer boxes, whose items are the groups' numbers.
    pub(crate) fn group_tree(&self) -> &Bvh {
        self.group_tree.get_or_init(|| {
            let numbered = self.extents.iter().zip(0..);
            Bvh::new(numbered.map(|(group, number)| BvhItem { number, bounds: group.outer }))
        })
    }

    /// The tree over a group's drawn triangles, whose items are the places of their first indices.
    pub(crate) fn triangle_tree(&self, group_index: usize) -> &Bvh {
        let group = &self.desc.groups[group_index];
        self.triangle_trees[group_index].get_or_init(|| group.tree_over(group.drawn_triangles()))
    }

    /// The tree over a group's solid triangles, whose items are the places of their first indices.
    pub(crate) fn solid_tree(&self, group_index: usize) -> &Bvh {
        let group = &self.desc.groups[group_index];
        if group.solid.is_empty() {
            return self.triangle_tree(group_index);
        }
        self.solid_trees[group_index].get_or_init(|| group.tree_over(marked(&group.solid)))
    }

    /// The tree over those of a group's triangles that stop the camera, with items like the others'.
    pub(crate) fn camera_tree(&self, group_index: usize) -> &Bvh {
        let group = &self.desc.groups[group_index];
        if group.stops_camera.is_empty() {
            return self.solid_tree(group_index);
        }
        self.camera_trees[group_index].get_or_init(|| group.tree_over(marked(&group.stops_camera)))
    }

    /// Whether the tree of each group has been built.
    #[cfg(test)]
    pub(crate) fn built_triangle_trees(&self) -> Vec<bool> {
        self.triangle_trees.iter().map(|tree| tree.get().is_some()).collect()
    }
}

/// The boxes of a building's group, in model space.
#[derive(Debug)]
pub struct GroupBounds {
    /// The box around all of the group's batches.
    pub mesh: Bounds,
    /// The box around the group's pool. It is empty if there is none.
    pub pool: Bounds,
    /// The box around all that the group has: its mesh, pool, marked triangles, portals and
    /// [extra bounds](Group::extra_bounds).
    pub outer: Bounds,
    /// The box around each batch.
    pub batches: Vec<Bounds>,
}

impl Group {
    /// Whether the group is part of the outside world: neither a room nor enclosed.
    #[inline]
    pub fn is_exterior(&self) -> bool {
        !self.interior && !self.enclosed
    }

    fn check(&self, group_count: usize) -> Result<(), Error> {
        let positions = self.vertices.iter().map(|vertex| vertex.position);
        let batches = self.batches.iter().map(|batch| &batch.indices);
        check_mesh("building", positions, &self.indices, batches)?;
        let drawn = self.batches.iter().map(|batch| batch.indices.len() as u64).sum();
        check::limit("indices in a group's batches", drawn, limits::MESH_ELEMENTS as u64)?;
        let require = |holds, why| check::require(holds, "building", why);
        let fits = |marks: &[bool]| marks.is_empty() || marks.len() == self.indices.len() / 3;
        require(fits(&self.solid), "a group's list of what is solid is not one for each triangle")?;
        let why = "a group's list of what stops the camera is not one for each triangle";
        require(fits(&self.stops_camera), why)?;
        let Bounds { min, max } = self.extra_bounds;
        let is_placed = limits::is_position(min) && limits::is_position(max);
        require(is_placed || self.extra_bounds == Bounds::EMPTY, "a group's box is out of bounds")?;
        let blended = &self.blended_fogs;
        check::limit("blended fogs in a group", blended.len() as u64, limits::BLENDED_FOGS as u64)?;
        require(blended.iter().all(BlendedFog::is_sound), "a blended fog is not finite")?;
        require(self.fogs.iter().all(GroupFog::is_sound), "a fog is not finite")?;
        for portal in &self.portals {
            portal.check(group_count)?;
        }
        if let Some(pool) = &self.pool {
            let is_placed = limits::is_position(pool.corner.extend(0.0));
            check::require(is_placed, "building", "a pool is not at a position")?;
            pool.liquid.check()?;
        }
        Ok(())
    }

    fn measure(&self) -> GroupBounds {
        let batches: Vec<_> = self.batches.iter().map(|batch| self.batch_bounds(batch)).collect();
        let mesh = batches.iter().copied().fold(Bounds::EMPTY, Bounds::union);
        let pool = self.pool.as_ref().map_or(Bounds::EMPTY, Pool::bounds);
        let mut outer = mesh.union(pool).union(self.extra_bounds);
        let only_camera = marked(&self.stops_camera).filter(|&first| !self.is_marked_solid(first));
        for first_index in marked(&self.solid).chain(only_camera) {
            outer = outer.union(self.triangle_bounds(first_index));
        }
        for portal in &self.portals {
            outer = outer.union(Bounds::of(portal.corners.iter().copied()));
        }
        GroupBounds { mesh, pool, outer, batches }
    }

    fn is_marked_solid(&self, first_index: u32) -> bool {
        self.solid.get(first_index as usize / 3) == Some(&true)
    }

    fn tree_over(&self, triangles: impl IntoIterator<Item = u32>) -> Bvh {
        let item = |number| BvhItem { number, bounds: self.triangle_bounds(number) };
        Bvh::new(triangles.into_iter().map(item))
    }

    fn batch_bounds(&self, batch: &GroupBatch) -> Bounds {
        let indices = indices_in(&self.indices, &batch.indices);
        Bounds::of(indices.iter().map(|&index| self.vertices[index as usize].position))
    }

    /// The vertices of the triangle that starts at a place in the indices.
    #[inline]
    pub(crate) fn triangle(&self, first_index: u32) -> [&GroupVertex; 3] {
        let indices = &self.indices[first_index as usize..][..3];
        std::array::from_fn(|corner| &self.vertices[indices[corner] as usize])
    }

    #[inline]
    pub(crate) fn triangle_bounds(&self, first_index: u32) -> Bounds {
        Bounds::of(self.triangle(first_index).map(|vertex| vertex.position))
    }

    /// Where each triangle that a batch draws starts in the indices.
    fn drawn_triangles(&self) -> Vec<u32> {
        triangles_of_ranges(self.batches.iter().map(|batch| batch.indices.clone()))
    }
}

/// Where each marked triangle starts in a group's indices.
fn marked(marks: &[bool]) -> impl Iterator<Item = u32> {
    let triangles = (0..).step_by(3).zip(marks);
    triangles.filter_map(|(first_index, &is_marked)| is_marked.then_some(first_index))
}

impl Building {
    /// Checks and measures a building. It needs no scene, so a loader can do it on another thread.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if a vertex, a portal, a fog or a pool is malformed, or if an index or a
    /// batch is out of range. [`Error::Limit`] if a group's mesh or pool is too large, or if there
    /// are too many fogs or corners of portals.
    pub fn new(desc: BuildingDesc) -> Result<Self, Error> {
        let groups = &desc.groups;
        let portals = groups.iter().flat_map(|group| &group.portals);
        let corners: usize = portals.map(|portal| portal.corners.len()).sum();
        check::limit("corners of portals", corners as u64, limits::PORTAL_CORNERS as u64)?;
        groups.iter().try_for_each(|group| group.check(groups.len()))?;
        let extents: Vec<_> = desc.groups.iter().map(Group::measure).collect();
        let boxes = || extents.iter().flat_map(|group| [group.mesh, group.pool]);
        let has_pool = |&index: &usize| desc.groups[index].pool.is_some();
        Ok(Self(Shared::new(BuildingData {
            bounds: boxes().fold(Bounds::EMPTY, Bounds::union),
            rank: rank(boxes().map(|bounds| bounds.min)),
            groups_with_pools: (0..desc.groups.len()).filter(has_pool).collect(),
            outer_bounds: extents
                .iter()
                .map(|group| group.outer)
                .fold(Bounds::EMPTY, Bounds::union),
            is_culled: corners > 0 || groups.iter().any(|group| group.enclosed),
            has_rooms: corners > 0 || !groups.iter().all(Group::is_exterior),
            has_shell: groups.iter().any(|group| group.is_exterior() && !group.batches.is_empty()),
            solid_trees: groups.iter().map(|_| OnceLock::new()).collect(),
            camera_trees: groups.iter().map(|_| OnceLock::new()).collect(),
            group_tree: OnceLock::new(),
            triangle_trees: desc.groups.iter().map(|_| OnceLock::new()).collect(),
            extents,
            desc,
        })))
    }

    /// Gives the building, and so all its clones, a name. A building that has one keeps it.
    #[must_use]
    pub fn named(self, name: impl Into<String>) -> Self {
        self.0.set_name(name.into());
        self
    }

    /// The name of the file that the building was loaded from, or the one that a host gave it.
    pub fn name(&self) -> Option<&str> {
        self.0.name()
    }

    /// The description that the building was made from.
    pub fn desc(&self) -> &BuildingDesc {
        &self.0.desc
    }

    /// The box around the building, in model space.
    pub fn bounds(&self) -> Bounds {
        self.0.bounds
    }

    /// The building's identity, and what was measured when it was made, for a planner.
    #[inline]
    pub fn data(&self) -> &Shared<BuildingData> {
        &self.0
    }

    /// Whether another clone of the building exists. A cache may drop those that are not shared.
    pub fn is_shared(&self) -> bool {
        self.0.is_shared()
    }
}
