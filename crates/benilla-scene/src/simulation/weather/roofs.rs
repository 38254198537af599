//! A height map of the tops of buildings, which rain and snow land on.

use glam::{IVec2, Vec2, Vec3};

use crate::bounds::Bounds;
use crate::geometry::Geometry;
use crate::geometry::face::FaceKinds;
use crate::geometry::ray::Ray;

/// The map has cells a yard wide, and remembers a square of this many a side.
const SIDE: i32 = 128;
/// A roof's slope is carried across its cell no more steeply than this.
const STEEPEST_SLOPE: f32 = 2.0;

/// The highest triangle of any building over the middle of each square yard.
///
/// Heavy rain asks for a thousand heights in each frame, mostly where it asked in the last one. So
/// each cell's ray is cast once, and its answer is kept until a building comes or goes. A cell's
/// answer depends on the buildings alone, never on what was asked before.
#[derive(Debug, Default)]
pub(super) struct RoofMap {
    /// The revision of the buildings that the cells were found in.
    revision: u64,
    /// Wraps around in both directions. It is empty until it is first asked.
    cells: Vec<Option<RoofCell>>,
}

#[derive(Clone, Copy, Debug)]
struct RoofCell {
    /// Which of the cells that share this entry it holds now.
    place: IVec2,
    /// The height at the cell's middle, or minus infinity where there is no building.
    height: f32,
    /// The rise for each yard along x and y.
    slope: Vec2,
}

impl RoofMap {
    /// The height of the highest roof at a world (x, y), or minus infinity where there is none.
    pub fn height(&mut self, geometry: &Geometry, point: Vec2) -> f32 {
        if self.cells.is_empty() || self.revision != geometry.buildings_revision() {
            self.revision = geometry.buildings_revision();
            self.cells.clear();
            self.cells.resize((SIDE * SIDE) as usize, None);
        }
        let corner = point.floor();
        let middle = corner + 0.5;
        let place = corner.as_ivec2();
        let wrapped = place & IVec2::splat(SIDE - 1);
        let entry = &mut self.cells[(wrapped.y * SIDE + wrapped.x) as usize];
        entry.take_if(|cell| cell.place != place);
        let cell = entry.get_or_insert_with(|| {
            let open_sky = RoofCell { place, height: f32::NEG_INFINITY, slope: Vec2::ZERO };
            find_roof(geometry, place, middle).unwrap_or(open_sky)
        });
        cell.height + cell.slope.dot(point - middle)
    }
}

/// The box of everything above or below a square that reaches `reach` yards from `middle`.
pub(super) fn column(middle: Vec2, reach: f32) -> Bounds {
    Bounds { min: (middle - reach).extend(f32::MIN), max: (middle + reach).extend(f32::MAX) }
}

fn find_roof(geometry: &Geometry, place: IVec2, middle: Vec2) -> Option<RoofCell> {
    let mut top = f32::NEG_INFINITY;
    geometry.visit_buildings(column(middle, 0.0), |_, placed| top = top.max(placed.bounds.max.z));
    let ray = Ray::new(middle.extend(top + 1.0), Vec3::NEG_Z, 0.0..=f32::INFINITY)?;
    let hit = geometry.raycast(&ray, FaceKinds::BUILDINGS, |_| true)?;

    let [a, b, c] = hit.face.corners_from(ray.origin());
    let normal = (b - a).cross(c - a);
    let slope = (-normal.truncate() / normal.z).clamp_length_max(STEEPEST_SLOPE);
    Some(RoofCell {
        place,
        height: ray.point_at(hit.intersection.distance).z,
        slope: if slope.is_finite() { slope } else { Vec2::ZERO },
    })
}
