//! What the keys mean. They go by their place on a US keyboard, so WASD is a cross on any.

use std::collections::HashSet;

use benilla::math::movement::MoveFlags;
use winit::keyboard::KeyCode::{self, *};

/// What a key does once, when it is pressed.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum KeyCommand {
    FlyOrWalk,
    Orbit,
    Pause,
    FrameBack,
    FrameOn,
    NextAnimation,
    NextSkin,
    NextLife,
    NextWeather,
    Screenshot,
    Help,
    Quit,
}

impl KeyCommand {
    pub fn of(key: KeyCode) -> Option<Self> {
        Some(match key {
            KeyF => Self::FlyOrWalk,
            KeyO => Self::Orbit,
            Space => Self::Pause,
            Comma => Self::FrameBack,
            Period => Self::FrameOn,
            KeyN => Self::NextAnimation,
            KeyM => Self::NextSkin,
            KeyK => Self::NextLife,
            KeyR => Self::NextWeather,
            KeyP | F12 => Self::Screenshot,
            KeyH | F1 => Self::Help,
            Escape => Self::Quit,
            _ => return None,
        })
    }
}

/// The keys that are down, or were pressed since the last frame.
#[derive(Default)]
pub struct HeldKeys {
    down: HashSet<KeyCode>,
    /// A key that is pressed and released between two frames counts as held for one.
    tapped: HashSet<KeyCode>,
}

impl HeldKeys {
    pub fn set(&mut self, key: KeyCode, down: bool) {
        if down {
            self.down.insert(key);
            self.tapped.insert(key);
        } else {
            self.down.remove(&key);
        }
    }

    pub fn end_frame(&mut self) {
        self.tapped.clear();
    }

    fn has(&self, key: KeyCode) -> bool {
        self.down.contains(&key) || self.tapped.contains(&key)
    }

    fn axis(&self, more: KeyCode, less: KeyCode) -> f32 {
        f32::from(i8::from(self.has(more)) - i8::from(self.has(less)))
    }

    /// The movement that the keys ask for. Opposite keys cancel.
    pub fn movement(&self) -> MoveFlags {
        let pairs = [
            (KeyW, MoveFlags::FORWARD, KeyS, MoveFlags::BACK),
            (KeyA, MoveFlags::STRAFE_LEFT, KeyD, MoveFlags::STRAFE_RIGHT),
            (ArrowLeft, MoveFlags::TURN_LEFT, ArrowRight, MoveFlags::TURN_RIGHT),
        ];
        let mut flags = MoveFlags::NONE;
        for (key, flag, opposite_key, opposite_flag) in pairs {
            if self.has(key) != self.has(opposite_key) {
                flags = flags | if self.has(key) { flag } else { opposite_flag };
            }
        }
        flags
    }

    pub fn rise(&self) -> f32 {
        self.axis(Space, KeyC)
    }

    /// To the left.
    pub fn turn(&self) -> f32 {
        self.axis(ArrowLeft, ArrowRight)
    }

    pub fn tilt(&self) -> f32 {
        self.axis(ArrowUp, ArrowDown)
    }

    pub fn time_direction(&self) -> f32 {
        self.axis(BracketRight, BracketLeft)
    }

    /// Which way a key steps through a list: on, or with Shift back.
    pub fn list_direction(&self) -> isize {
        if self.down.contains(&ShiftLeft) || self.down.contains(&ShiftRight) { -1 } else { 1 }
    }

    pub fn shift(&self) -> bool {
        self.has(ShiftLeft) || self.has(ShiftRight)
    }
}
