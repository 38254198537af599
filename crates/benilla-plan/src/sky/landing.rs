//! Where rain and snow come down.

use benilla_math::grid::CELL_SIZE;
use benilla_scene::Bounds;
use benilla_scene::low_level::Scene;
use glam::{IVec2, Vec2, Vec3, Vec3Swizzles};

/// Samples along each side of a grid that is wider than any weather's box.
const SIDE: usize = 64;
const CELL: f32 = CELL_SIZE as f32;

/// The height of the ground, water or roof around the eye, for offsets from it.
#[derive(Debug, Default)]
pub struct Landing {
    eye: Vec3,
    /// The offset of the grid's first sample, which keeps to the world as the eye moves.
    corner: Vec2,
    /// NaN until asked for.
    samples: Vec<f32>,
    rooms: Vec<Bounds>,
}

impl Landing {
    pub fn reset(&mut self, scene: &Scene, eye: Vec3) {
        let reach = CELL * (SIDE / 2) as f32;
        (self.eye, self.corner) = (eye, (eye.xy() / CELL).floor() * CELL - reach - eye.xy());
        self.samples.clear();
        self.samples.resize(SIDE * SIDE, f32::NAN);

        let near = Bounds::around(eye, reach);
        let buildings =
            scene.tables().buildings.iter().filter(|(_, placed)| placed.bounds.touches(near));
        let groups = buildings
            .flat_map(|(_, placed)| placed.building.desc().groups.iter().zip(&placed.groups));
        self.rooms.clear();
        self.rooms.extend(
            groups
                .filter(|(group, bounds)| group.interior && bounds.touches(near))
                .map(|(_, bounds)| *bounds),
        );
    }

    /// Minus infinity where there is nothing. A roof is the top of a room's box.
    pub fn exact(&self, scene: &Scene, offset: Vec2) -> f32 {
        let at = self.eye.xy() + offset;
        let wet = |ground| {
            scene
                .tables()
                .terrain
                .liquid_at(at.extend(ground))
                .map_or(ground, |liquid| liquid.surface)
        };
        let ground = scene.solid_ground_height(at).map_or(f32::NEG_INFINITY, wet);
        let over = self
            .rooms
            .iter()
            .filter(|room| room.min.xy().cmple(at).all() && at.cmple(room.max.xy()).all());
        over.fold(ground, |height, room| height.max(room.max.z)) - self.eye.z
    }

    /// The same at the nearest sample, which is looked up only once.
    #[inline]
    pub fn rough(&mut self, scene: &Scene, offset: Vec2) -> f32 {
        let at = ((offset - self.corner) * CELL.recip() + 0.5).as_ivec2()
            & IVec2::splat(SIDE as i32 - 1);
        let index = at.y as usize * SIDE + at.x as usize;
        if self.samples[index].is_nan() {
            self.samples[index] = self.exact(scene, self.corner + at.as_vec2() * CELL);
        }
        self.samples[index]
    }
}
