//! What the keys mean. They go by their place on a US keyboard, so WASD is a cross on any.

use std::collections::HashSet;

use benilla::math::movement::MoveFlags;
use winit::keyboard::KeyCode::{self, *};

/// What a press does once.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Command {
    FlyOrWalk,
    NextLife,
    NextWeather,
    Screenshot,
    Help,
    Quit,
}

impl Command {
    pub fn of(key: KeyCode) -> Option<Self> {
        Some(match key {
            KeyF => Self::FlyOrWalk,
            KeyK => Self::NextLife,
            KeyR => Self::NextWeather,
            KeyP | F12 => Self::Screenshot,
            KeyH | F1 => Self::Help,
            Escape => Self::Quit,
            _ => return None,
        })
    }
}

/// The keys that count in the coming frame.
#[derive(Default)]
pub struct Held {
    down: HashSet<KeyCode>,
    /// A tap between two frames counts for one.
    tapped: HashSet<KeyCode>,
}

impl Held {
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

    /// Opposite keys cancel.
    pub fn movement(&self) -> MoveFlags {
        let pair = |(key, flag), (opposite, other)| match (self.has(key), self.has(opposite)) {
            (true, false) => flag,
            (false, true) => other,
            _ => MoveFlags::NONE,
        };
        pair((KeyW, MoveFlags::FORWARD), (KeyS, MoveFlags::BACK))
            | pair((KeyA, MoveFlags::STRAFE_LEFT), (KeyD, MoveFlags::STRAFE_RIGHT))
            | pair((ArrowLeft, MoveFlags::TURN_LEFT), (ArrowRight, MoveFlags::TURN_RIGHT))
    }

    pub fn rise(&self) -> f32 {
        self.axis(Space, KeyC)
    }

    pub fn tilt(&self) -> f32 {
        self.axis(ArrowUp, ArrowDown)
    }

    pub fn later(&self) -> f32 {
        self.axis(BracketRight, BracketLeft)
    }

    pub fn shift(&self) -> bool {
        self.has(ShiftLeft) || self.has(ShiftRight)
    }
}
