//! Moves a shape along what it touches.
//!
//! The feet change only by a sweep, or go back to where they have been. So whatever the rules make
//! of a contact, the shape never passes through a face.

use glam::{DVec2, DVec3};

use super::obstacles::Obstacles;
use super::shape::WalkerShape;
use super::sweep::{Contact, SKIN, WALKABLE};

/// The most faces that one move slides along.
const MAX_CONTACTS: usize = 12;
/// A move of fewer yards than this is no move.
const LEAST_MOVE: f64 = 1e-7;
/// The shares of the step height that a step tries to rise by. The lower ones pass under a lintel.
const STEP_RISES: [f64; 4] = [1.0, 0.875, 0.75, 0.625];
/// How many places ahead a step looks at for walkable ground.
const STEP_PROBES: u8 = 6;

/// What is left of `motion` against a steep face. The face pushes only sideways, so a walker slides
/// down it as fast as it would fall. A level face cannot push so, and gives `None`.
///
/// ```
/// use benilla_math::glam::dvec3;
///
/// let sliding = benilla_math::walk::push_sideways(dvec3(0.0, 1.0, -4.0), dvec3(0.8, 0.0, 0.6));
/// assert!(sliding.unwrap().abs_diff_eq(dvec3(3.0, 1.0, -4.0), 1e-9));
/// ```
pub fn push_sideways(motion: DVec3, normal: DVec3) -> Option<DVec3> {
    let level = normal.with_z(0.0);
    let is_level = level.length_squared() < 1e-6;
    (!is_level).then(|| motion - level * (motion.dot(normal) / level.length_squared()))
}

/// What a level move may get over. Each includes those before it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Climb {
    /// Walkable ground.
    Slopes,
    /// Edges that are low enough to touch the taper.
    Edges,
    /// Anything up to the step height that has walkable ground beyond it.
    Steps,
}

/// A shape that is being moved among obstacles.
pub(super) struct Slider<'a, O: ?Sized> {
    pub shape: WalkerShape,
    pub obstacles: &'a O,
    pub feet: DVec3,
}

/// A move that a face has cut short.
struct Blocked {
    contact: Contact,
    /// The part of the motion that is left.
    rest: DVec3,
    /// The gap to the face, where the move ended.
    gap: f64,
}

impl<O: Obstacles + ?Sized> Slider<'_, O> {
    /// Walks by `motion` and then drops to the ground. Returns whether there is any.
    pub fn stride(&mut self, motion: DVec2) -> bool {
        let start = self.feet;
        let has_stepped = self.move_level(motion, Climb::Steps);
        let top = self.feet;
        let rise = (top.z - start.z).max(0.0);
        let drop = rise + self.shape.drop_reach(motion.length());
        // A step holds the walker even on a steep face, since there is walkable ground just ahead.
        let is_held = if has_stepped { self.settle(drop) } else { self.move_vertically(-drop) };
        if !is_held {
            self.feet = top;
            self.settle(rise);
        }
        is_held
    }

    /// Moves by a level `displacement`, up slopes and along walls. Returns whether it rose for a
    /// step, from which the caller must drop.
    pub fn move_level(&mut self, displacement: DVec2, mut climb: Climb) -> bool {
        let mut has_stepped = false;
        let mut motion = displacement.extend(0.0);
        for _ in 0..MAX_CONTACTS {
            let Some(blocked) = self.sweep_by(motion) else { break };
            let Blocked { contact, rest, .. } = blocked;
            if climb == Climb::Steps && !contact.is_ground() && self.rise_for_step(&blocked) {
                has_stepped = true;
                climb = Climb::Slopes;
                motion = rest.with_z(0.0);
                continue;
            }
            self.keep_clear(&blocked);
            let normal = contact.normal;
            if contact.is_ground() || (climb >= Climb::Edges && contact.is_low_edge()) {
                motion = rest.with_z(-normal.truncate().dot(rest.truncate()) / normal.z);
                continue;
            }
            // The rise along a slope must not carry on up a steep face.
            let rest = if normal.z > 0.0 { rest.with_z(0.0) } else { rest };
            let Some(along) = push_sideways(rest, normal) else { break };
            let turns_back = along.truncate().dot(displacement) <= 0.0;
            let speeds_up = along.length() > rest.length() + LEAST_MOVE;
            if turns_back || speeds_up {
                break;
            }
            motion = along;
        }
        has_stepped
    }

    /// Rises or sinks, along any steep faces. Returns whether a ceiling or the ground ended that.
    ///
    /// Steep faces that wedge the shape between them count as ground, or it would fall for ever.
    pub fn move_vertically(&mut self, rise: f64) -> bool {
        let mut motion = DVec3::Z * rise;
        let mut last_normal: Option<DVec3> = None;
        for _ in 0..MAX_CONTACTS {
            let Some(blocked) = self.sweep_by(motion) else { return false };
            self.keep_clear(&blocked);
            let normal = blocked.contact.normal;
            let is_ceiling = normal.z <= -WALKABLE;
            if blocked.contact.is_ground() || (is_ceiling && rise > 0.0) {
                return true;
            }
            let Some(along) = push_sideways(blocked.rest, normal) else { return true };
            motion = along;
            if let Some(other) = last_normal.replace(normal)
                && other.dot(along) < 0.0
                && other.dot(normal) < 0.9999
            {
                let crease = other.cross(normal).normalize_or(DVec3::X);
                let is_too_flat_to_slide = crease.truncate().length() >= WALKABLE;
                if is_too_flat_to_slide {
                    return true;
                }
                motion = crease * (along.z / crease.z);
            }
        }
        true
    }

    /// Sinks straight down by at most `drop`. Returns whether any face ended that.
    fn settle(&mut self, drop: f64) -> bool {
        let Some(blocked) = self.sweep_by(DVec3::NEG_Z * drop) else { return false };
        self.keep_clear(&blocked);
        true
    }

    /// Rises in place if that leads over what is in the way, to walkable ground.
    fn rise_for_step(&mut self, blocked: &Blocked) -> bool {
        let start = self.feet;
        let Some(ahead) = blocked.rest.with_z(0.0).try_normalize() else { return false };
        self.sweep_by(DVec3::Z * self.shape.step_height);
        let headroom = self.feet.z - start.z;
        let normal = blocked.contact.normal;
        let plane = normal.dot(start) - self.shape.extent(-normal) - blocked.gap;
        let is_past = |feet: DVec3| normal.dot(feet) < plane - SKIN;
        for share in STEP_RISES {
            let raised = start + DVec3::Z * (headroom * share);
            if self.finds_ground_ahead(raised, ahead, is_past) {
                self.feet = raised;
                return true;
            }
        }
        self.feet = start;
        false
    }

    /// Whether the shape can go `ahead` from `raised`, and down to ground where its feet are past
    /// what was in the way.
    fn finds_ground_ahead(
        &self,
        raised: DVec3,
        ahead: DVec3,
        is_past: impl Fn(DVec3) -> bool,
    ) -> bool {
        let reach = self.shape.step_reach();
        let wall = self.shape.sweep(self.obstacles, raised, ahead * reach);
        let room = wall.map_or(reach, |wall| wall.distance - SKIN);
        let down = DVec3::NEG_Z * (2.0 * self.shape.step_height);
        (1..=STEP_PROBES).any(|probe| {
            let above = raised + ahead * (room * f64::from(probe) / f64::from(STEP_PROBES));
            is_past(above + down)
                && self.shape.sweep(self.obstacles, above, down).is_some_and(|ground| {
                    ground.is_ground() && is_past(above - DVec3::Z * ground.distance)
                })
        })
    }

    /// Moves in a straight line, and stops a [`SKIN`] short of the first face.
    fn sweep_by(&mut self, motion: DVec3) -> Option<Blocked> {
        let length = motion.length();
        if length < LEAST_MOVE {
            return None;
        }
        let Some(contact) = self.shape.sweep(self.obstacles, self.feet, motion) else {
            self.feet += motion;
            return None;
        };
        let direction = motion / length;
        let closing = -contact.normal.dot(direction);
        let travel = ((contact.gap - SKIN) / closing).min(contact.distance).max(0.0);
        self.feet += direction * travel;
        let rest = direction * (length - travel);
        Some(Blocked { contact, rest, gap: contact.gap - closing * travel })
    }

    /// Backs away from a face that has come too near, or that cuts through the shape.
    fn keep_clear(&mut self, blocked: &Blocked) {
        if blocked.gap < SKIN / 2.0 {
            let normal = blocked.contact.normal;
            // Straight up from the ground, so that a walker never creeps down a slope.
            let away = if blocked.contact.is_ground() { DVec3::Z / normal.z } else { normal };
            self.sweep_by(away * (SKIN - blocked.gap));
        }
    }
}
