//! A window on things that begin at regular times.

use crate::simulation::step::SimulationStep;

/// The last few of a series of births, one every `period` seconds of the scene's time.
///
/// A frame makes those that have come due since the last one, and a still makes them all again. So
/// each birth keeps the conditions of its own time only while time moves forward.
#[derive(Debug)]
pub(super) struct Births<T> {
    period: f64,
    /// Birth n is at n modulo the length.
    ring: Box<[T]>,
    /// The number of the newest birth, once there is one.
    newest: Option<i64>,
}

impl<T: Default> Births<T> {
    pub fn new(count: usize, period: f64) -> Self {
        Self { period, ring: (0..count).map(|_| T::default()).collect(), newest: None }
    }

    /// Calls `make` with the number and the age in seconds of each birth that is due.
    pub fn advance(&mut self, step: &SimulationStep, mut make: impl FnMut(i64, f32) -> T) {
        let now = step.scene.time().as_secs_f64();
        let newest = (now / self.period) as i64;
        let count = self.ring.len() as i64;
        let due = match self.newest.replace(newest) {
            Some(last) if step.elapsed.is_some() && last <= newest => (newest - last).min(count),
            _ => count,
        };
        for number in (0..due).map(|back| newest - back) {
            self.ring[number.rem_euclid(count) as usize] = make(number, self.age(number, now));
        }
    }

    /// Each birth with its age in seconds, oldest first.
    pub fn iter(&self, step: &SimulationStep) -> impl Iterator<Item = (&T, f32)> + use<'_, T> {
        let now = step.scene.time().as_secs_f64();
        let newest = self.newest.unwrap_or(0);
        let count = self.ring.len() as i64;
        let (newer, older) = self.ring.split_at(newest.rem_euclid(count) as usize + 1);
        let ages = (0..count).rev().map(move |back| self.age(newest - back, now));
        older.iter().chain(newer).zip(ages)
    }

    fn age(&self, number: i64, now: f64) -> f32 {
        (now - number as f64 * self.period) as f32
    }
}
