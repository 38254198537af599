//! The ripples and wakes of a scene's waders.
//!
//! While time moves forward, each ripple stays where its wader was when it made it. A still has no
//! past to go by, so it shows what each wader would have made by going on as it is now.

use std::f32::consts::TAU;

use benilla_math::random::Rng;
use benilla_math::ripple::{
    Activity, LONGEST_LIFE, PLAYER_RIPPLES, Ripple, RippleShape, SHARED_RIPPLES, Wading, splashes,
};
use glam::{Vec2, Vec3};
use rustc_hash::FxHashMap;

use crate::bounds::scale_of;
use crate::instance::InstanceId;
use crate::model::rank;
use crate::scene::Scene;
use crate::view::View;
use crate::wader::Wader;

/// The longest wait for a wader's next ripple, in seconds. A slower unit's interval has no bound,
/// and would hold back its ripples long after it had stopped creeping.
const LONGEST_INTERVAL: f32 = 1.0;

/// A ripple at its place on a liquid.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct PlacedRipple {
    /// How the ripple grows and fades.
    pub ripple: Ripple,
    /// The ripple's middle, on the liquid's surface.
    pub center: Vec3,
    /// The level unit vector towards the top of the ripple's texture.
    pub ahead: Vec2,
    /// The scene's time when the ripple began, in seconds.
    born: f64,
    /// Whether the player made the ripple.
    is_players: bool,
}

impl PlacedRipple {
    /// The ripple's age in seconds at the scene's time.
    pub fn age(&self, scene: &Scene) -> f32 {
        (scene.time().as_secs_f64() - self.born) as f32
    }
}

/// What is remembered of a wader from one frame to the next.
#[derive(Clone, Copy, Debug)]
struct WaderHistory {
    /// The depth of its feet, which is 0 on land.
    depth: f32,
    /// The scene's time when its next ripple is due, in seconds.
    next_birth: f64,
}

/// What ripples keep from frame to frame.
#[derive(Debug, Default)]
pub(super) struct RippleSimulation {
    histories: FxHashMap<InstanceId, WaderHistory>,
    ripples: Vec<PlacedRipple>,
}

impl RippleSimulation {
    /// The live ripples, `elapsed` seconds after the last frame or else in a still.
    pub fn advance(&mut self, scene: &Scene, view: &View, elapsed: Option<f32>) -> &[PlacedRipple] {
        let is_shown = view.show.water && view.show.models;
        if elapsed.is_none() || !is_shown {
            self.histories.clear();
            self.ripples.clear();
        }
        if !is_shown {
            return &self.ripples;
        }
        self.ripples.retain(|placed| placed.age(scene) < placed.ripple.life);
        self.histories.retain(|&id, _| scene.wader(id).is_some());
        for (id, wader) in scene.waders() {
            match RippleSource::find(scene, view, id, wader) {
                Some(source) => self.step(id, &source, elapsed),
                None => _ = self.histories.remove(&id),
            }
            if self.ripples.len() > 2 * (PLAYER_RIPPLES + SHARED_RIPPLES) {
                self.keep_newest();
            }
        }
        self.keep_newest();
        &self.ripples
    }

    /// Adds the ripples that one wader has made since the last frame.
    fn step(&mut self, id: InstanceId, source: &RippleSource, elapsed: Option<f32>) {
        let RippleSource { wader, depth, now, .. } = *source;
        let history = self.histories.entry(id).or_insert(WaderHistory { depth, next_birth: now });
        let depth_before = std::mem::replace(&mut history.depth, depth);
        let Some(wading) = source.wading(source.activity()) else {
            history.next_birth = now;
            return;
        };
        if splashes(wader.height, depth_before, depth)
            && let Some(turning) = source.wading(Activity::Turning)
        {
            self.ripples.extend(source.ripple(&turning, now, source.rng(now).at(0)));
        }

        let interval = |random| f64::from(wading.interval(random).min(LONGEST_INTERVAL));
        if elapsed.is_none_or(|seconds| seconds > LONGEST_LIFE) {
            // The first birth lies on a grid of times, so that a later still shows older ripples.
            // Each unit has its own phase on that grid.
            let mut rng = source.rng;
            let phase = f64::from(rng.unit());
            let step = interval(0.5);
            let earliest = now - f64::from(LONGEST_LIFE);
            history.next_birth = ((earliest / step - phase).ceil() + phase) * step;
        }
        while history.next_birth <= now {
            let born = history.next_birth;
            let mut rng = source.rng(born);
            // At a vast time, adding the interval might change nothing.
            history.next_birth = (born + interval(rng.unit())).max(born.next_up());
            self.ripples.extend(source.ripple(&wading, born, rng));
        }
    }

    /// Drops the oldest ripples of the player and of the others, down to their limits. What is left,
    /// and its order, does not depend on the order of the waders.
    fn keep_newest(&mut self) {
        self.ripples.sort_unstable_by(|a, b| {
            let place = |placed: &PlacedRipple| placed.center.to_array().map(f32::to_bits);
            b.born.total_cmp(&a.born).then_with(|| place(a).cmp(&place(b)))
        });
        let mut players = 0;
        let mut others = 0;
        self.ripples.retain(|placed| {
            if placed.is_players {
                players += 1;
                players <= PLAYER_RIPPLES
            } else {
                others += 1;
                others <= SHARED_RIPPLES
            }
        });
    }
}

/// A wader, as it stands in one frame.
struct RippleSource<'a> {
    wader: &'a Wader,
    feet: Vec3,
    scale: f32,
    /// How far the feet are under a liquid's surface, or 0.
    depth: f32,
    /// The scene's time, in seconds.
    now: f64,
    rng: Rng,
}

impl<'a> RippleSource<'a> {
    /// Finds where a wader is. One past the far clip is left out, and so takes no ripples from
    /// those that can be seen.
    fn find(scene: &Scene, view: &View, id: InstanceId, wader: &'a Wader) -> Option<Self> {
        let transform = scene.poser(None).world_transform(scene.instance(id).ok()?)?;
        let feet = Vec3::from(transform.translation);
        let camera = &view.camera;
        if !camera.is_parallel() && feet.distance(camera.eye.as_vec3()) > camera.far_clip {
            return None;
        }
        Some(Self {
            wader,
            feet,
            scale: scale_of(&transform),
            depth: scene.liquid_at(feet).map_or(0.0, |liquid| liquid.surface - feet.z),
            now: scene.time().as_secs_f64(),
            rng: Rng::new(view.seed).at(rank([feet]).into()),
        })
    }

    fn activity(&self) -> Activity {
        let speed = self.wader.velocity.length();
        if speed > 0.0 {
            Activity::Moving(speed)
        } else if self.wader.is_turning {
            Activity::Turning
        } else {
            Activity::Still
        }
    }

    fn wading(&self, activity: Activity) -> Option<Wading> {
        Wading::new(self.wader.height, self.scale, self.depth, activity)
    }

    /// The random numbers of the ripple that begins at the time `born`.
    fn rng(&self, born: f64) -> Rng {
        self.rng.at((born * 1e3) as i64)
    }

    /// The ripple that began at the time `born`, where the wader then was, unless it is over.
    fn ripple(&self, wading: &Wading, born: f64, mut rng: Rng) -> Option<PlacedRipple> {
        let ripple = wading.ripple([rng.unit(), rng.unit(), rng.unit()]);
        let age = (self.now - born) as f32;
        let velocity = self.wader.velocity;
        let travel = velocity.try_normalize().filter(|_| ripple.shape == RippleShape::Wake);
        (age < ripple.life).then(|| PlacedRipple {
            ripple,
            center: self.feet + (-velocity * age).extend(self.depth),
            ahead: travel.unwrap_or_else(|| Vec2::from_angle(rng.range(0.0, TAU))),
            born,
            is_players: self.wader.is_player,
        })
    }
}

#[cfg(test)]
mod tests;
