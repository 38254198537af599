//! Speed, the walk bit, and the animation that goes with a speed.

use super::{MoveFlags, Mover, Spline};

/// From this speed on, in yards a second, a unit sprints.
const SPRINT_SPEED: f32 = 11.0;
/// What is left of the turn rate while a unit moves or falls.
const MOVING_TURN_FACTOR: f32 = 0.75;

/// The animation of a moving unit. The discriminant is its `AnimationData` id.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[repr(u16)]
pub enum Animation {
    /// Up to twice the walking speed.
    Walk = 4,
    /// Faster than twice the walking speed.
    Run = 5,
    /// Backward, at any speed.
    WalkBackwards = 13,
    /// Any swimming. A host may pick the clip for a direction itself.
    Swim = 42,
    /// In stealth.
    StealthWalk = 119,
    /// On a flying spline.
    Fly = 135,
    /// From 11 yards a second.
    Sprint = 143,
}

impl Mover {
    /// The current speed, in yards a second.
    ///
    /// A walker goes at the lesser of its walk and run speeds, even when that is zero.
    pub fn speed(&self) -> f32 {
        let speeds = &self.speeds;
        let back = self.flags.any(MoveFlags::BACK);
        if !self.flags.any(MoveFlags::TRANSLATE) {
            0.0
        } else if let Some(spline) = self.live_spline() {
            if spline.duration > 0.0 { spline.length / spline.duration } else { 0.0 }
        } else if self.flags.any(MoveFlags::SWIMMING) {
            if back { speeds.swim_back.min(speeds.swim) } else { speeds.swim }
        } else if self.flags.any(MoveFlags::WALK) {
            speeds.walk.min(speeds.run)
        } else if back {
            speeds.run_back.min(speeds.run)
        } else {
            speeds.run
        }
    }

    /// How fast the keyboard is turning the unit, in radians a second, positive to the left.
    pub fn turn_rate(&self) -> f32 {
        let slowed = self.flags.any(MoveFlags::TRANSLATE | MoveFlags::FALLING);
        let factor = if slowed { MOVING_TURN_FACTOR } else { 1.0 };
        self.flags.axis(MoveFlags::TURN_LEFT, MoveFlags::TURN_RIGHT) * self.speeds.turn * factor
    }

    /// Flips between walking and running, and says whether that was allowed.
    pub fn toggle_walk(&mut self) -> bool {
        let allowed = self.is_self_controlled() && !self.is_immobilized();
        if allowed {
            self.flags.0 ^= MoveFlags::WALK.0;
        }
        allowed
    }

    /// Starts following a spline from the server, whose run mode sets the walk flag for good.
    ///
    /// Call it once for each spline.
    pub fn start_spline(&mut self, spline: Spline) {
        let walks = spline.flags & Spline::RUN_MODE == 0;
        self.flags =
            if walks { self.flags | MoveFlags::WALK } else { self.flags & !MoveFlags::WALK };
        self.spline = Some(spline);
    }

    /// The moving animation, or none for a unit that stays in place.
    ///
    /// Speed alone tells a walk from a run: a slowed runner walks.
    pub fn animation(&self) -> Option<Animation> {
        self.flags.any(MoveFlags::TRANSLATE).then(|| {
            if self.flags.any(MoveFlags::SWIMMING) {
                Animation::Swim
            } else if self.live_spline().is_some_and(|spline| spline.flags & Spline::FLYING != 0) {
                Animation::Fly
            } else if self.flags.any(MoveFlags::BACK) {
                Animation::WalkBackwards
            } else if self.stealthed {
                Animation::StealthWalk
            } else if self.speed() >= SPRINT_SPEED {
                Animation::Sprint
            } else if self.speed() > 2.0 * self.speeds.walk {
                Animation::Run
            } else {
                Animation::Walk
            }
        })
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::movement::Speeds;
    use approx::assert_relative_eq;

    fn mover(word: u32, walk: f32, run: f32) -> Mover {
        Mover {
            flags: MoveFlags(word),
            speeds: Speeds { walk, run, ..Speeds::default() },
            ..Mover::default()
        }
    }

    fn gait(mover: Mover) -> (f32, Option<u16>) {
        (mover.speed(), mover.animation().map(|animation| animation as u16))
    }

    #[test]
    fn normal_speeds_run_walk_and_back_up() {
        assert_eq!(gait(mover(0x1, 2.5, 7.0)), (7.0, Some(5)));
        assert_eq!(gait(mover(0x101, 2.5, 7.0)), (2.5, Some(4)));
        assert_eq!(gait(mover(0x102, 2.5, 7.0)), (2.5, Some(13)));
    }

    #[test]
    fn a_walker_takes_the_lesser_speed_with_no_fallback() {
        assert_eq!(mover(0x101, 2.5, 2.0).speed(), 2.0);
        assert_eq!(mover(0x101, 0.0, 7.0).speed(), 0.0);
    }

    #[test]
    fn speed_alone_picks_the_animation() {
        assert_eq!(gait(mover(0x1, 2.5, 5.0)), (5.0, Some(4)));
        assert_eq!(gait(mover(0x1, 2.5, 11.0)), (11.0, Some(143)));
    }

    #[test]
    fn a_spline_inverts_run_mode_once_and_leaves_its_gait_behind() {
        let mut unit = mover(0x101, 2.5, 7.0);
        unit.start_spline(Spline { flags: 0x100, length: 30.0, duration: 1.25 });
        assert_eq!((unit.flags.0, gait(unit)), (0x1, (24.0, Some(143))));
        unit.start_spline(Spline { flags: 0, length: 30.0, duration: 1.25 });
        assert_eq!(unit.flags.0, 0x101);

        unit.spline.as_mut().unwrap().flags |= Spline::FINISHED;
        assert_eq!(unit.speed(), 2.5);
        assert!(unit.toggle_walk());
        assert_eq!(unit.speed(), 7.0);
    }

    #[test]
    fn a_ghost_turns_slower_on_the_move() {
        let ghost = Mover { health: 1, ..mover(0x11, 2.5, 7.0) };
        assert!(ghost.can_move() && ghost.can_turn());
        assert_relative_eq!(ghost.turn_rate(), 2.356_194, epsilon = 1e-6);
        assert_relative_eq!(mover(0x2020, 2.5, 7.0).turn_rate(), -2.356_194, epsilon = 1e-6);
        assert_eq!(mover(0x10, 2.5, 7.0).turn_rate(), core::f32::consts::PI);
    }

    #[test]
    fn speed_and_animation_take_the_first_matching_row_for_every_input() {
        for n in 0..1u32 << 8 {
            for spline in [None, Some(0), Some(0x4), Some(0x200), Some(0x204)] {
                for (walk, run) in
                    [(2.5, 7.0), (2.5, 2.0), (0.0, 7.0), (2.5, 5.0), (2.5, 11.0), (12.0, 14.0)]
                {
                    let word = n & 0x1F | (n >> 5 & 1) << 8 | (n >> 6 & 1) << 21;
                    let mut m = mover(word, walk, run);
                    m.speeds.swim = run * 0.6;
                    m.speeds.swim_back = 3.0;
                    m.stealthed = n >> 7 == 1;
                    m.spline = spline.map(|flags| Spline { flags, length: 9.0, duration: 1.5 });

                    let still = word & 0xF == 0;
                    let back = word & 2 != 0;
                    let swims = word >> 21 == 1;
                    let speeds = [
                        (still, 0.0),
                        (matches!(spline, Some(0 | 0x200)), 6.0),
                        (swims && back, (run * 0.6).min(3.0)),
                        (swims, run * 0.6),
                        (word & 0x100 != 0, walk.min(run)),
                        (back, run.min(4.5)),
                    ];
                    let v = speeds.iter().find(|row| row.0).map_or(run, |row| row.1);
                    let ids = [
                        (still, None),
                        (swims, Some(42)),
                        (spline == Some(0x200), Some(135)),
                        (back, Some(13)),
                        (m.stealthed, Some(119)),
                        (v >= 11.0, Some(143)),
                        (v > 2.0 * walk, Some(5)),
                    ];
                    assert_eq!(
                        gait(m),
                        (v, ids.iter().find(|row| row.0).map_or(Some(4), |row| row.1)),
                        "{m:?}"
                    );
                }
            }
        }
    }
}
