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
use crate::simulation::step::SimulationStep;
use crate::simulation::view_cone::ViewCone;
use crate::simulation::weather::births::Births;
use crate::simulation::weather::landing::LandingHeights;
use crate::simulation::weather::particles::Speck;

const BURSTS_PER_SECOND: f32 = 60.0;
/// The grains in a [`GrainBlock`].
const LANES: usize = 4;
/// The blocks in the table. The heaviest burst takes 134.
const BLOCKS: usize = 1024;
/// A burst is moved by up to this many yards, so that bursts which share a grain of the table do
/// not send it along the same line.
const JITTER: f32 = 0.5;
/// Tells sand's random numbers from the others of a seed.
const STREAM: i64 = 2;

/// Four grains, with a vector for each of their coordinates.
#[derive(Clone, Copy, Debug)]
struct GrainBlock {
    start: [Vec4; 3],
    velocity: [Vec4; 3],
    life: [f32; LANES],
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
        let by_axis = |vectors: [Vec3; LANES]| {
            [0, 1, 2].map(|axis| Vec4::from(vectors.map(|vector| vector[axis])))
        };
        let block = |four: &[Grain; LANES]| GrainBlock {
            start: by_axis(four.map(|grain| grain.start)),
            velocity: by_axis(four.map(|grain| grain.velocity)),
            life: four.map(|grain| grain.life),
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
        grains: &mut Vec<Speck>,
    ) {
        let picture_width = step.cone.pixel_size * step.view.size.width as f32;
        for (burst, age) in self.bursts.iter(step) {
            let Some(burst) = burst else { continue };
            let table = self.table.get_or_insert_with(GrainTable::new);
            let origin = (burst.origin - step.view.camera.eye).as_vec3();
            let flight = BurstFlight { origin, lean: burst.lean, age };
            if !flight.may_show(table, &step.cone) {
                continue;
            }
            for block in &table.blocks[burst.first_block..][..burst.block_count] {
                let [x, y, z] = flight.positions(block);
                let squared_distances = x * x + y * y + z * z;
                let (depths, in_view) = step.cone.depths_of_four([x, y, z]);
                let in_range = squared_distances.cmplt(Vec4::splat(RANGE * RANGE));
                let mut lanes = (in_view & in_range).bitmask();
                while lanes != 0 {
                    let lane = lanes.trailing_zeros() as usize % LANES;
                    lanes &= lanes - 1;
                    let position = Vec3::new(x[lane], y[lane], z[lane]);
                    if landing.is_in_the_open(position) {
                        let size = grain_size(squared_distances[lane].sqrt());
                        let alpha = to_byte(grain_alpha(age, block.life[lane]));
                        let side = size * picture_width * depths[lane];
                        grains.push(Speck { position, side, alpha });
                    }
                }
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

    /// The x, y and z of four grains, as offsets from the eye.
    #[inline]
    fn positions(&self, block: &GrainBlock) -> [Vec4; 3] {
        let along = |axis: usize| block.start[axis] + block.velocity[axis] * self.age;
        let heading = self.lean.heading();
        [
            self.origin.x + along(0) * heading.x - along(1) * heading.y,
            self.origin.y + along(0) * heading.y + along(1) * heading.x,
            self.origin.z + along(2),
        ]
    }
}
