//! What a user asks for: actions that are held, and commands that happen once.

mod bindings;
mod click;

use std::collections::BTreeSet;

use benilla::math::movement::MoveFlags;

pub use self::{
    bindings::{BINDINGS, Binding, KeyEffect},
    click::ClickDetector,
};

/// Something that goes on for as long as a key or a button is held.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Action {
    /// Moves forward.
    Forward,
    /// Moves back.
    Back,
    /// Moves sideways to the left.
    Left,
    /// Moves sideways to the right.
    Right,
    /// Turns to the left.
    TurnLeft,
    /// Turns to the right.
    TurnRight,
    /// Tilts the camera up.
    TiltUp,
    /// Tilts the camera down.
    TiltDown,
    /// Flies up, or jumps.
    Rise,
    /// Flies down.
    Sink,
    /// Flies fast, or walks slowly.
    OtherSpeed,
    /// Turns the time of day back.
    Earlier,
    /// Turns the time of day on.
    Later,
}

/// Something that a [`Viewer`](crate::Viewer) does once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    /// Walks if the camera flies, and otherwise flies.
    FlyOrWalk,
    /// Circles a file or a unit, from where the camera was at first.
    Orbit,
    /// Stops or starts the time in orbit. Elsewhere it only ends a pause, since its key also jumps.
    Pause,
    /// Pauses, and goes one frame back.
    PreviousFrame,
    /// Pauses, and goes one frame on.
    NextFrame,
    /// Plays the model's previous animation.
    PreviousAnimation,
    /// Plays the model's next animation.
    NextAnimation,
    /// Puts on the model's previous skin.
    PreviousSkin,
    /// Puts on the model's next skin.
    NextSkin,
    /// Goes from alive to dead to ghost, and back. A flying camera has no corpse, and skips death.
    NextLife,
    /// Lets the weather turn from fine to rain, snow, sand and back.
    NextWeather,
}

/// What the press of a key asks for. All but the first are the host's to do.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyCommand {
    /// A command for [`Viewer::run`](crate::Viewer::run).
    Viewer(Command),
    /// Save a picture.
    Screenshot,
    /// Show or hide the [`BINDINGS`].
    Help,
    /// Close the viewer.
    Quit,
}

/// The actions that are held, by keys or by the host's own buttons.
///
/// An action that starts and ends between two frames counts as held for one.
///
/// ```
/// use benilla_viewer::{Command, Input, KeyCommand};
///
/// let mut input = Input::default();
/// assert_eq!(input.press_key("ShiftLeft"), None);
/// assert_eq!(input.press_key("KeyN"), Some(KeyCommand::Viewer(Command::PreviousAnimation)));
/// ```
#[derive(Clone, Debug, Default)]
pub struct Input {
    /// Each action with the key that holds it, or `None` for the host. Two may hold the same action.
    held: BTreeSet<(Action, Option<&'static str>)>,
    /// The actions that have started since the last frame.
    started: BTreeSet<Action>,
}

impl Input {
    /// Whether the key with this W3C `KeyboardEvent.code` means anything.
    pub fn is_bound(code: &str) -> bool {
        bindings::entries_of(code).next().is_some()
    }

    /// Notes that the key with this W3C `KeyboardEvent.code` went down, and returns its command if
    /// it has one. Leave out the repeats of a key that stays down.
    pub fn press_key(&mut self, code: &str) -> Option<KeyCommand> {
        let mut command = None;
        for (key, effect) in bindings::entries_of(code) {
            match effect {
                KeyEffect::Hold(action) => self.start(action, Some(key)),
                KeyEffect::Press(pressed) => command = Some(pressed),
            }
        }
        let is_shifted = self.is_down(Action::OtherSpeed);
        Some(match command? {
            KeyCommand::Viewer(Command::NextAnimation) if is_shifted => {
                KeyCommand::Viewer(Command::PreviousAnimation)
            }
            KeyCommand::Viewer(Command::NextSkin) if is_shifted => {
                KeyCommand::Viewer(Command::PreviousSkin)
            }
            command => command,
        })
    }

    /// Notes that the key with this code went up.
    pub fn release_key(&mut self, code: &str) {
        self.held.retain(|&(_, key)| key != Some(code));
    }

    /// Starts or ends an action without a key, as a button on a touch screen does.
    pub fn set_held(&mut self, action: Action, is_held: bool) {
        if is_held {
            self.start(action, None);
        } else {
            self.held.remove(&(action, None));
        }
    }

    /// Ends every action, as when the window loses the focus.
    pub fn release_all(&mut self) {
        *self = Self::default();
    }

    fn start(&mut self, action: Action, key: Option<&'static str>) {
        self.held.insert((action, key));
        self.started.insert(action);
    }

    pub(crate) fn end_frame(&mut self) {
        self.started.clear();
    }

    fn is_down(&self, action: Action) -> bool {
        self.held.iter().any(|&(held, _)| held == action)
    }

    pub(crate) fn has(&self, action: Action) -> bool {
        self.is_down(action) || self.started.contains(&action)
    }

    fn axis(&self, more: Action, less: Action) -> f32 {
        f32::from(i8::from(self.has(more)) - i8::from(self.has(less)))
    }

    /// The movement that the actions ask for. Opposite ones cancel.
    pub(crate) fn movement(&self) -> MoveFlags {
        let pairs = [
            (Action::Forward, MoveFlags::FORWARD, Action::Back, MoveFlags::BACK),
            (Action::Left, MoveFlags::STRAFE_LEFT, Action::Right, MoveFlags::STRAFE_RIGHT),
            (Action::TurnLeft, MoveFlags::TURN_LEFT, Action::TurnRight, MoveFlags::TURN_RIGHT),
        ];
        let mut flags = MoveFlags::NONE;
        for (action, flag, opposite_action, opposite_flag) in pairs {
            if self.has(action) != self.has(opposite_action) {
                flags = flags | if self.has(action) { flag } else { opposite_flag };
            }
        }
        flags
    }

    pub(crate) fn rise(&self) -> f32 {
        self.axis(Action::Rise, Action::Sink)
    }

    /// The turn that the actions ask for, which is positive to the left.
    pub(crate) fn turn(&self) -> f32 {
        self.axis(Action::TurnLeft, Action::TurnRight)
    }

    pub(crate) fn tilt(&self) -> f32 {
        self.axis(Action::TiltUp, Action::TiltDown)
    }

    pub(crate) fn time_direction(&self) -> f32 {
        self.axis(Action::Later, Action::Earlier)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_action_lasts_until_all_that_hold_it_let_go() {
        let mut input = Input::default();
        input.press_key("ShiftLeft");
        input.press_key("ShiftRight");
        input.set_held(Action::OtherSpeed, true);
        input.end_frame();
        input.release_key("ShiftLeft");
        input.set_held(Action::OtherSpeed, false);
        assert!(input.has(Action::OtherSpeed));
        input.release_key("ShiftRight");
        assert!(!input.has(Action::OtherSpeed));
    }

    #[test]
    fn a_tap_between_two_frames_counts_for_one() {
        let mut input = Input::default();
        assert_eq!(input.press_key("Space"), Some(KeyCommand::Viewer(Command::Pause)));
        input.release_key("Space");
        assert_eq!(input.rise(), 1.0);
        input.end_frame();
        assert_eq!(input.rise(), 0.0);
    }
}
