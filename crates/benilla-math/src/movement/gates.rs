//! Which inputs a unit obeys.

use super::{MoveFlags, Mover, StandState};

impl Mover {
    /// Whether the unit is alive, and not on a server's path.
    pub(super) fn is_self_controlled(&self) -> bool {
        self.health > 0 && self.live_spline().is_none()
    }

    /// Whether the unit is rooted, or lying dead.
    pub(super) fn is_immobilized(&self) -> bool {
        self.flags.any(MoveFlags::HELD) || self.stand_state == StandState::DEAD
    }

    fn is_ready(&self) -> bool {
        self.is_self_controlled() && !self.knocked_down && !self.far_sight
    }

    /// Whether forward, back and strafe work. A stun alone does not stop them.
    pub fn can_move(&self) -> bool {
        self.is_ready() && !self.is_immobilized()
    }

    /// Whether a jump works: the unit [can move](Self::can_move), and is not hovering.
    pub fn can_jump(&self) -> bool {
        self.can_move() && !self.flags.any(MoveFlags::HOVER)
    }

    /// Whether the keyboard turns and pitches the unit. A root alone does not stop it.
    pub fn can_turn(&self) -> bool {
        self.is_ready() && !self.stunned
    }

    /// Whether the mouse turns the body. The camera orbits regardless.
    pub fn can_mouse_turn(&self, button_held: bool) -> bool {
        self.can_turn() && button_held && self.stand_state == StandState::STAND
    }

    /// Whether follow and click-to-move end, as they do once the unit can neither move nor turn.
    pub fn ends_follow(&self) -> bool {
        !self.can_move() && !self.can_turn()
    }

    /// Whether the unit may change to `state`. A corpse or a feigner may not even stand up.
    pub fn can_take(&self, state: StandState) -> bool {
        if self.health <= 0
            || self.looks_dead
            || self.mounted
            || self.channelling
            || self.stance_locked
        {
            return false;
        }
        let busy = MoveFlags::SWIMMING | MoveFlags::TRANSLATE;
        match state {
            StandState::STAND => true,
            StandState::SLEEP => !self.flags.any(busy | MoveFlags::TURN),
            _ => !self.flags.any(busy),
        }
    }

    /// Sets the move and turn flags to those of `keys` that the unit may obey.
    ///
    /// Call it every frame: a motion that is no longer allowed stops. A key that is obeyed
    /// asks a seated unit to stand. A host with autorun clears it when
    /// [`Mover::can_move`] turns false.
    pub fn steer(&mut self, keys: MoveFlags) {
        let gate = |open, mask| if open { mask } else { MoveFlags::NONE };
        let accepted = keys
            & (gate(self.can_move(), MoveFlags::TRANSLATE)
                | gate(self.can_turn(), MoveFlags::TURN));
        self.flags = self.flags & !(MoveFlags::TRANSLATE | MoveFlags::TURN) | accepted;
        if accepted != MoveFlags::NONE && self.can_take(StandState::STAND) {
            self.stand_state = StandState::STAND;
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::movement::Spline;

    /// Every combination of the inputs that a gate reads, and of some that none may.
    fn every_mover() -> impl Iterator<Item = Mover> {
        const BITS: [u32; 9] =
            [0x1, 0x8, 0x10, 0x100, 0x200, 0x1000, 0x2000, 0x20_0000, 0x4000_0000];
        let spline = |flags| Some(Spline { flags, length: 1.0, duration: 1.0 });
        let bodies = [i32::MIN, -1, 0, 1, 100].into_iter().flat_map(move |health| {
            [None, spline(0), spline(0x4)].into_iter().flat_map(move |spline| {
                [0, 1, 3, 7, 8].map(|state| Mover {
                    health,
                    spline,
                    stand_state: StandState(state),
                    ..Mover::default()
                })
            })
        });
        bodies.flat_map(|body| {
            (0..1u32 << 16).map(move |n| {
                let on = |bit: usize| n >> bit & 1 == 1;
                Mover {
                    flags: MoveFlags((0..9).filter(|&i| on(i)).map(|i| BITS[i]).sum()),
                    stunned: on(9),
                    stance_locked: on(10),
                    looks_dead: on(11),
                    knocked_down: on(12),
                    far_sight: on(13),
                    mounted: on(14),
                    channelling: on(15),
                    ..body
                }
            })
        })
    }

    #[test]
    fn gates_follow_their_truth_tables_for_every_input() {
        for m in every_mover() {
            let word = m.flags.0;
            let state = m.stand_state.0;
            let live = m.spline.is_some_and(|s| s.flags == 0);
            let ready = m.health >= 1 && !live && !m.knocked_down && !m.far_sight;
            let moves = ready && word & 0x1200 == 0 && state != 7;
            let turns = ready && !m.stunned;
            let free =
                m.health >= 1 && !(m.looks_dead | m.mounted | m.channelling | m.stance_locked);
            let toggles = m.health >= 1 && !live && word & 0x1200 == 0 && state != 7;
            let mut toggled = m;
            let expected = [
                moves,
                moves && word & 0x4000_0000 == 0,
                turns,
                turns && state == 0,
                false,
                !(moves || turns),
                free,
                free && word & 0x20_003F == 0,
                free && word & 0x20_000F == 0,
                toggles,
                toggles,
            ];
            let actual = [
                m.can_move(),
                m.can_jump(),
                m.can_turn(),
                m.can_mouse_turn(true),
                m.can_mouse_turn(false),
                m.ends_follow(),
                m.can_take(StandState::STAND),
                m.can_take(StandState::SLEEP),
                m.can_take(StandState::KNEEL),
                toggled.toggle_walk(),
                toggled.flags.0 ^ word == 0x100,
            ];
            assert_eq!(actual, expected, "{m:?}");
        }
    }

    #[test]
    fn named_states_open_the_expected_gates() {
        let normal = Mover::default();
        let rooted = Mover { flags: MoveFlags::ROOT, ..normal };
        for (mover, row) in [
            (normal, [1, 1, 1, 1, 0]),
            (Mover { health: 1, ..normal }, [1, 1, 1, 1, 0]),
            (Mover { health: 0, ..normal }, [0, 0, 0, 0, 1]),
            (Mover { looks_dead: true, ..normal }, [1, 1, 1, 0, 0]),
            (Mover { stand_state: StandState::SIT, ..normal }, [1, 1, 0, 1, 0]),
            (rooted, [0, 1, 1, 1, 0]),
            (Mover { stunned: true, ..normal }, [1, 0, 0, 1, 0]),
            (Mover { stunned: true, ..rooted }, [0, 0, 0, 1, 1]),
            (Mover { knocked_down: true, ..normal }, [0, 0, 0, 1, 1]),
            (Mover { far_sight: true, ..normal }, [0, 0, 0, 1, 1]),
        ] {
            let sit = mover.can_take(StandState::SIT);
            let gates = [
                mover.can_move(),
                mover.can_turn(),
                mover.can_mouse_turn(true),
                sit,
                mover.ends_follow(),
            ];
            assert_eq!(gates.map(u8::from), row, "{mover:?}");
            assert_eq!(mover.can_jump(), mover.can_move());
            assert_eq!(mover.can_take(StandState::STAND), sit);
        }
    }

    #[test]
    fn a_turning_unit_may_sit_but_not_sleep_and_a_feigner_neither() {
        let turning = Mover { flags: MoveFlags::TURN_LEFT, ..Mover::default() };
        let states = [StandState::SIT, StandState::SLEEP, StandState::STAND];
        assert_eq!(states.map(|s| turning.can_take(s)), [true, false, true]);
        assert_eq!(states.map(|s| Mover { looks_dead: true, ..turning }.can_take(s)), [false; 3]);
    }

    #[test]
    fn a_lost_gate_stops_only_its_own_motion() {
        let keys = MoveFlags::FORWARD | MoveFlags::TURN_LEFT;
        let mut mover = Mover { flags: keys | MoveFlags::WALK, stunned: true, ..Mover::default() };
        mover.steer(keys);
        assert_eq!(mover.flags, MoveFlags::FORWARD | MoveFlags::WALK);
        let mut mover = Mover { flags: keys | MoveFlags::ROOT, ..Mover::default() };
        mover.steer(keys);
        assert_eq!(mover.flags, MoveFlags::TURN_LEFT | MoveFlags::ROOT);
    }

    #[test]
    fn only_an_accepted_key_stands_a_seated_unit_up() {
        let mut mover = Mover { stand_state: StandState::SIT, stunned: true, ..Mover::default() };
        mover.steer(MoveFlags::TURN_LEFT);
        assert_eq!(mover.stand_state, StandState::SIT);
        mover.steer(MoveFlags::FORWARD);
        assert_eq!(mover.stand_state, StandState::STAND);
    }
}
