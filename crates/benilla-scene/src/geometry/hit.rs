//! The rules that a ray follows, and what it finds.

use benilla_math::grid::ChunkId;
use benilla_math::water::Liquid as LiquidKind;
use glam::Vec3;

use crate::geometry::buildings::TriangleSet;
use crate::geometry::face::{Face, FaceKinds};
use crate::geometry::ray::Ray;
use crate::instance::{Instance, InstanceId, InstanceKind};
use crate::placed_building::BuildingId;

/// What stops a ray or a moving shape. The terrain always does, less its holes.
///
/// | | Buildings | Doodads | Game objects | Units | Liquids |
/// |---|---|---|---|---|---|
/// | `Drawn` | as drawn | as drawn | as drawn | as drawn | yes |
/// | `Mouse` | [solid](crate::Group::solid) | collision mesh | posed mesh | posed mesh | no |
/// | `Camera` | [marked](crate::Group::stops_camera) | collision mesh | collision mesh | no | no |
/// | `Walker` | solid | collision mesh | collision mesh | no | no |
/// | `WaterWalker` | solid | collision mesh | collision mesh | no | yes |
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum HitRules {
    /// Whatever is drawn, from the sides that it is drawn from. It suits an editor.
    Drawn,
    /// The game's rules for the mouse.
    Mouse,
    /// The game's rules for the camera behind the player.
    Camera,
    /// The game's rules for a unit on foot.
    Walker,
    /// The game's rules for a unit that walks on water.
    WaterWalker,
}

impl HitRules {
    pub(super) fn meets_liquids(self) -> bool {
        matches!(self, Self::Drawn | Self::WaterWalker)
    }

    pub(super) fn terrain_faces(self) -> FaceKinds {
        FaceKinds { ground: true, liquids: self.meets_liquids(), buildings: false }
    }

    pub(super) fn building_triangles(self) -> TriangleSet {
        match self {
            Self::Drawn => TriangleSet::Drawn,
            Self::Camera => TriangleSet::Camera,
            Self::Mouse | Self::Walker | Self::WaterWalker => TriangleSet::Solid,
        }
    }

    /// Whether the collision mesh of an instance that has one counts.
    pub(super) fn meets_collision_mesh(self, instance: &Instance) -> bool {
        match self {
            Self::Drawn => false,
            Self::Mouse => instance.kind == InstanceKind::Doodad,
            Self::Camera | Self::Walker | Self::WaterWalker => true,
        }
    }
}

/// Where a ray met a scene.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Hit {
    /// The point in the world.
    pub point: Vec3,
    /// The unit normal of the triangle, on the side that the ray came from.
    pub normal: Vec3,
    /// Whether that is the counter-clockwise side, the only one from which a face stops a walker.
    pub is_front_face: bool,
    /// Yards from the ray's origin.
    pub distance: f32,
    /// What was hit.
    pub target: HitTarget,
}

impl Hit {
    /// The hit on a triangle with these corners, `distance` yards along `ray`.
    pub(super) fn new(ray: &Ray, distance: f32, corners: [Vec3; 3], target: HitTarget) -> Self {
        let [a, b, c] = corners;
        let normal = (b - a).cross(c - a).normalize_or(-ray.direction());
        let is_front_face = normal.dot(ray.direction()) <= 0.0;
        let normal = if is_front_face { normal } else { -normal };
        Self { point: ray.point_at(distance), normal, is_front_face, distance, target }
    }
}

/// The part of a scene that a ray has hit.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum HitTarget {
    /// The ground.
    Terrain {
        /// The chunk that was hit.
        chunk: ChunkId,
        /// The row of the chunk's cell, from 0 to 7, counting south.
        row: u32,
        /// The column of the chunk's cell, from 0 to 7, counting east.
        column: u32,
    },
    /// A placed building.
    Building {
        /// The building's handle.
        id: BuildingId,
        /// The group's place in the building's list.
        group: usize,
    },
    /// An instance of a model. It may be an attachment.
    Instance(InstanceId),
    /// The surface of a liquid on the terrain.
    Liquid {
        /// Whether it is river, ocean, magma or slime.
        kind: LiquidKind,
        /// The chunk that has the liquid.
        chunk: ChunkId,
    },
    /// The surface of a liquid in a building.
    Pool {
        /// Whether it is river, ocean, magma or slime.
        kind: LiquidKind,
        /// The building's handle.
        id: BuildingId,
        /// The place in the building's list of the group that has the pool.
        group: usize,
    },
}

impl HitTarget {
    pub(super) fn of_face(face: &Face) -> Self {
        match face {
            Face::Building(face) => Self::Building { id: face.id, group: face.group_index },
            Face::Terrain(face) => match face.liquid {
                Some(kind) => Self::Liquid { kind, chunk: face.chunk },
                None => {
                    // A triangle of the ground starts at the middle of its cell.
                    let cell = face.corners[0].half_cells / 2;
                    Self::Terrain { chunk: face.chunk, row: cell.y, column: cell.x }
                }
            },
        }
    }
}
