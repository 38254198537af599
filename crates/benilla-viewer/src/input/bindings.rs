//! What the keys mean. They go by their place on a US keyboard, so WASD is a cross on any.

use super::{Action, Command, KeyCommand};

/// One line of the help, with the keys that it explains.
#[derive(Clone, Copy, Debug)]
pub struct Binding {
    /// The keys or the gesture, as a user knows them.
    pub label: &'static str,
    /// What they do.
    pub meaning: &'static str,
    /// Each key, by its W3C `KeyboardEvent.code`, and its effect. A gesture has none.
    pub keys: &'static [(&'static str, KeyEffect)],
}

/// What a key does.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyEffect {
    /// For as long as it is down.
    Hold(Action),
    /// Once, when it is pressed.
    Press(KeyCommand),
}

/// Every key and gesture, in the order of the help. A key may be on two lines.
pub const BINDINGS: [Binding; 19] = {
    use Action::*;
    use KeyCommand::{Help, Quit, Screenshot, Viewer};
    use KeyEffect::{Hold, Press};
    [
        Binding {
            label: "W A S D",
            meaning: "move",
            keys: &[
                ("KeyW", Hold(Forward)),
                ("KeyA", Hold(Left)),
                ("KeyS", Hold(Back)),
                ("KeyD", Hold(Right)),
            ],
        },
        Binding {
            label: "arrows",
            meaning: "turn and tilt",
            keys: &[
                ("ArrowLeft", Hold(TurnLeft)),
                ("ArrowRight", Hold(TurnRight)),
                ("ArrowUp", Hold(TiltUp)),
                ("ArrowDown", Hold(TiltDown)),
            ],
        },
        Binding {
            label: "drag",
            meaning: "look or orbit; right button steers, or pans",
            keys: &[],
        },
        Binding { label: "click", meaning: "name what is there", keys: &[] },
        Binding { label: "wheel", meaning: "flying speed, or camera distance", keys: &[] },
        Binding {
            label: "Space C",
            meaning: "rise and sink; Space jumps",
            keys: &[("Space", Hold(Rise)), ("KeyC", Hold(Sink))],
        },
        Binding {
            label: "Shift",
            meaning: "fly fast, or walk slowly",
            keys: &[("ShiftLeft", Hold(OtherSpeed)), ("ShiftRight", Hold(OtherSpeed))],
        },
        Binding {
            label: "F",
            meaning: "fly, or go on foot",
            keys: &[("KeyF", Press(Viewer(Command::FlyOrWalk)))],
        },
        Binding {
            label: "O",
            meaning: "orbit a file, from its first view",
            keys: &[("KeyO", Press(Viewer(Command::Orbit)))],
        },
        Binding {
            label: "Space",
            meaning: "in orbit: pause",
            keys: &[("Space", Press(Viewer(Command::Pause)))],
        },
        Binding {
            label: ", .",
            meaning: "pause, and go a frame back or on",
            keys: &[
                ("Comma", Press(Viewer(Command::PreviousFrame))),
                ("Period", Press(Viewer(Command::NextFrame))),
            ],
        },
        Binding {
            label: "N",
            meaning: "next animation; with Shift, previous",
            keys: &[("KeyN", Press(Viewer(Command::NextAnimation)))],
        },
        Binding {
            label: "M",
            meaning: "next skin; with Shift, previous",
            keys: &[("KeyM", Press(Viewer(Command::NextSkin)))],
        },
        Binding {
            label: "K",
            meaning: "die, rise as a ghost, live again",
            keys: &[("KeyK", Press(Viewer(Command::NextLife)))],
        },
        Binding {
            label: "[ ]",
            meaning: "earlier and later in the day",
            keys: &[("BracketLeft", Hold(Earlier)), ("BracketRight", Hold(Later))],
        },
        Binding {
            label: "R",
            meaning: "next weather",
            keys: &[("KeyR", Press(Viewer(Command::NextWeather)))],
        },
        Binding {
            label: "P F12",
            meaning: "screenshot",
            keys: &[("KeyP", Press(Screenshot)), ("F12", Press(Screenshot))],
        },
        Binding {
            label: "H F1",
            meaning: "this help",
            keys: &[("KeyH", Press(Help)), ("F1", Press(Help))],
        },
        Binding { label: "Esc", meaning: "quit", keys: &[("Escape", Press(Quit))] },
    ]
};

/// The entries of the key with this code.
pub(super) fn entries_of(code: &str) -> impl Iterator<Item = (&'static str, KeyEffect)> {
    let keys = BINDINGS.iter().flat_map(|binding| binding.keys);
    keys.copied().filter(move |&(known, _)| known == code)
}
