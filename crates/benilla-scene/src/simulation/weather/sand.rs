//! Where the grains of sand are.
//!
//! A storm has 100,000 grains, and few of them show. So no grain is stepped. Sand starts in bursts,
//! each of which names a stretch of one table of grains, and remembers where the player was. A
//! burst that is out of view costs nothing, and the others are culled four grains at a time.

use benilla_math::color::to_byte;
use benilla_math::random::Rng;
use benilla_math::weather::Lean;
use benilla_math::weather::sand::{Grain, LONGEST_LIFE, RANGE, grain_alpha, grain_size};
use glam::{DVec3, Vec3, Vec4};

use crate::bounds::Bounds;
use crate::simulation::lanes::{LANES, Survivor, Survivors, Vec3x4};
use crate::simulation::step::SimulationStep;
use crate::simulation::view_cone::ViewCone;
use crate::simulation::weather::births::Births;
use crate::simulation::weather::landing::LandingHeights;
use crate::simulation::weather::particles::Speck;

const BURSTS_PER_SECOND: f32 = 60.0;
/// The blocks in the table. The heaviest burst takes 134.
const BLOCKS: usize = 1024;
/// A burst is moved by up to this many yards, so that bursts which share a grain of the table do
/// not send it along the same line.
const JITTER: f32 = 0.5;
/// Tells sand's random numbers from the others of a seed.
const STREAM: i64 = 2;

/// Four grains.
#[derive(Clone, Copy, Debug)]
struct GrainBlock {
    start: Vec3x4,
    velocity: Vec3x4,
    life: Vec4,
}

/// The grains that every burst chooses from.
#[derive(Debug)]
struct GrainTable {
    blocks: Vec<GrainBlock>,
    /// The box around every grain's start.
    starts: Bounds,
    /// The box around every grain's velocity.
    velocities: Bounds,
}

impl GrainTable {
    fn new() -> Self {
        let mut rng = Rng::new(0);
        let grains: Vec<_> = (0..BLOCKS * LANES).map(|_| Grain::new(|| rng.unit())).collect();
        let block = |four: &[Grain; LANES]| GrainBlock {
            start: Vec3x4::new(four.map(|grain| grain.start)),
            velocity: Vec3x4::new(four.map(|grain| grain.velocity)),
            life: four.map(|grain| grain.life).into(),
        };
        Self {
            blocks: grains.as_chunks().0.iter().map(block).collect(),
            starts: Bounds::of(grains.iter().map(|grain| grain.start)),
            velocities: Bounds::of(grains.iter().map(|grain| grain.velocity)),
        }
    }
}

/// The grains that start at one time.
#[derive(Clone, Copy, Debug)]
struct Burst {
    /// The point of the world that the grains' starts are offsets from.
    origin: DVec3,
    lean: Lean,
    first_block: usize,
    block_count: usize,
}

/// What sand keeps from frame to frame.
#[derive(Debug)]
pub(super) struct SandSimulation {
    bursts: Births<Option<Burst>>,
    /// Made by the first sandstorm.
    table: Option<GrainTable>,
}

impl SandSimulation {
    pub fn new() -> Self {
        let count = (LONGEST_LIFE * BURSTS_PER_SECOND).ceil() as usize;
        Self { bursts: Births::new(count, f64::from(BURSTS_PER_SECOND).recip()), table: None }
    }

    pub fn advance(&mut self, step: &SimulationStep, lean: Lean) {
        let per_second = step.view.weather.grains_per_second(step.scene.sky.quality);
        let mean_blocks = per_second / BURSTS_PER_SECOND / LANES as f32;
        self.bursts.advance(step, |number, age| {
            let mut rng = Rng::new(step.view.seed).at(STREAM).at(number);
            let block_count = (mean_blocks + rng.unit()) as usize;
            (block_count > 0).then(|| {
                let jitter = Vec3::from([(); 3].map(|()| rng.range(-JITTER, JITTER)));
                let eye_then = (-lean.velocity() * age).extend(0.0);
                Burst {
                    origin: step.view.camera.eye + (eye_then + lean.shift() + jitter).as_dvec3(),
                    lean,
                    first_block: (rng.unit() * (BLOCKS - block_count) as f32) as usize,
                    block_count,
                }
            })
        });
    }

    /// Adds the grains that show.
    pub fn scatter(
        &mut self,
        step: &SimulationStep,
        landing: &mut LandingHeights,
        survivors: &mut Survivors,
        grains: &mut Vec<Speck>,
    ) {
        let wide_cone = step.cone.widen();
        let picture_width = step.cone.pixel_size * step.view.size.width as f32;
        for (burst, age) in self.bursts.iter(step) {
            let Some(burst) = burst else { continue };
            let table = self.table.get_or_insert_with(GrainTable::new);
            let origin = (burst.origin - step.view.camera.eye).as_vec3();
            let flight = BurstFlight { origin, lean: burst.lean, age };
            if !flight.may_show(table, &step.cone) {
                continue;
            }
            let blocks = &table.blocks[burst.first_block..][..burst.block_count];
            let in_view = survivors.gather(blocks.len() * LANES, |block| {
                let positions = flight.positions(&blocks[block]);
                let in_range = positions.dot(&positions).cmplt(Vec4::splat(RANGE * RANGE));
                (positions, blocks[block].life, in_range & wide_cone.sees(&positions, 0.0))
            });
            for Survivor { position, seconds: life, .. } in in_view {
                let size = grain_size(position.length_squared().sqrt());
                let side = size * picture_width * position.dot(step.cone.forward.into());
                let alpha = to_byte(grain_alpha(age, life));
                // Taking a covered grain back is cheaper than a branch that cannot be predicted.
                let is_covered = position.z <= landing.fine(position.truncate());
                grains.push(Speck { position: position.into(), side, alpha });
                grains.truncate(grains.len() - usize::from(is_covered));
            }
        }
    }
}

/// A burst in one frame.
struct BurstFlight {
    /// The burst's origin, as an offset from the eye.
    origin: Vec3,
    lean: Lean,
    age: f32,
}

impl BurstFlight {
    /// Whether the box around the burst's grains comes into range, and into view.
    fn may_show(&self, table: &GrainTable, cone: &ViewCone) -> bool {
        let min = table.starts.min + table.velocities.min * self.age;
        let max = table.starts.max + table.velocities.max * self.age;
        let heading = self.lean.heading();
        let level = self.origin.truncate();
        let eye = -Vec3::new(level.dot(heading), level.dot(heading.perp()), self.origin.z);
        if eye.max(min).min(max).distance_squared(eye) >= RANGE * RANGE {
            return false;
        }
        let corners = Bounds { min, max }.corners();
        let outcodes = corners.map(|corner| cone.outcode(self.origin + self.lean.to_world(corner)));
        outcodes.into_iter().fold(u32::MAX, |shared, outcode| shared & outcode) == 0
    }

    /// Four grains' offsets from the eye.
    #[inline]
    fn positions(&self, block: &GrainBlock) -> Vec3x4 {
        let Vec3x4 { x: ahead, y: left, z: up } =
            block.start.add_scaled(&block.velocity, Vec4::splat(self.age));
        let heading = self.lean.heading();
        Vec3x4 {
            x: self.origin.x + ahead * heading.x - left * heading.y,
            y: self.origin.y + ahead * heading.y + left * heading.x,
            z: self.origin.z + up,
        }
    }
}
