//! The time, the weather, and life and death.

use std::time::Duration;

use benilla::math::{
    daylight::TimeOfDay,
    weather::{Kind, Weather},
};

use super::{Life, Viewer};
use crate::{Error, Input};

/// How far a step of one frame moves the time.
const FRAME_STEP: Duration = Duration::from_millis(33);
/// Days that pass in a second while the time of day is being turned.
const DAY_RATE: f64 = 1.0 / 8.0;

impl Viewer {
    /// Whether the scene's time stands still. The camera moves all the same.
    pub fn is_paused(&self) -> bool {
        self.is_paused
    }

    /// Stops or starts the scene's time.
    pub fn set_paused(&mut self, is_paused: bool) {
        self.is_paused = is_paused;
    }

    /// The weather that was last asked for. The view's may still be on its way there.
    pub fn weather(&self) -> Weather {
        self.target_weather
    }

    /// Changes the weather at once.
    pub fn set_weather(&mut self, weather: Weather) {
        self.target_weather = weather;
        self.view.weather = weather;
    }

    /// Lets the weather turn over some seconds, as the game's does.
    pub fn fade_to_weather(&mut self, weather: Weather) {
        self.target_weather = weather;
    }

    /// Whether the player is alive, dead or a ghost.
    pub fn life(&self) -> Life {
        self.life
    }

    /// Makes the player alive, dead or a ghost: the figure, and how the world looks.
    ///
    /// # Errors
    ///
    /// If the figure has been taken out of the scene.
    pub fn set_life(&mut self, life: Life) -> Result<(), Error> {
        self.life = life;
        self.view.ghost = life == Life::Ghost;
        if let Some(player) = &mut self.player {
            player.set_life(&mut self.loaded.scene, life)?;
        }
        Ok(())
    }

    pub(super) fn next_life(&mut self) -> Result<(), Error> {
        self.set_life(match self.life {
            Life::Alive if self.on_foot => Life::Dead,
            Life::Alive | Life::Dead => Life::Ghost,
            Life::Ghost => Life::Alive,
        })
    }

    pub(super) fn next_weather(&mut self) {
        let kind = match self.target_weather.kind() {
            Kind::Fine => Kind::Rain,
            Kind::Rain => Kind::Snow,
            Kind::Snow => Kind::Sand,
            Kind::Sand => Kind::Fine,
        };
        self.fade_to_weather(Weather::new(kind, 1.0));
    }

    /// Pauses, and moves the time by some frames.
    pub(super) fn step_frames(&mut self, frames: i32) {
        self.is_paused = true;
        let scene = &mut self.loaded.scene;
        let step = FRAME_STEP * frames.unsigned_abs();
        let time = scene.time();
        scene.set_time(if frames < 0 { time.saturating_sub(step) } else { time + step });
    }

    /// Moves the scene's time, the time of day and the weather.
    pub(super) fn pass_time(&mut self, input: &Input, elapsed: Duration) {
        let seconds = elapsed.as_secs_f32();
        let scene = &mut self.loaded.scene;
        if !self.is_paused {
            scene.set_time(scene.time() + elapsed);
        }
        if input.time_direction() != 0.0 {
            let days = f64::from(input.time_direction() * seconds) * DAY_RATE;
            self.view.time = TimeOfDay::from_fraction(self.view.time.fraction() + days);
        }
        self.view.weather = self.view.weather.toward(self.target_weather, seconds);
    }
}
