//! A map's lights, and the record that they give at a place and a time.

use std::sync::Arc;

use benilla_math::daylight::{Profile, Record, Slot, TimeOfDay, Zone};
use benilla_math::water::Liquid;
use glam::Vec3;
use smallvec::SmallVec;

use crate::error::Error;
use crate::sky::built_in;
use crate::{check, limits};

/// Where a map's light, fog and sky colours come from.
///
/// The default is a day cycle of our own, the same everywhere.
///
/// ```
/// use benilla_scene::sky::{Conditions, Daylight};
///
/// let daylight = Daylight::default();
/// let fine = daylight.record(&Conditions::default());
/// let storm = daylight.record(&Conditions { storm: 1.0, ..Conditions::default() });
/// assert!(storm.fog_end < fine.fog_end);
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Daylight {
    /// The light outside every zone.
    pub base: Ambience,
    /// The places with a light of their own. They may overlap.
    pub zones: Vec<(Zone, Ambience)>,
    /// The profile of an eye in magma, which replaces every other light.
    pub magma: Arc<Profile>,
    /// The profile of an eye in slime, which replaces every other light.
    pub slime: Arc<Profile>,
}

/// What a row of the Light table gives a map or a zone.
#[derive(Clone, Debug, PartialEq)]
pub struct Ambience {
    /// A profile for each [`Slot`], in the order of [`Slot::ALL`].
    pub profiles: [Arc<Profile>; 5],
    /// The name of the model that a ghost sees in place of the sky. Only the base's is used.
    pub ghost_skybox: Option<String>,
}

/// What the frame's record depends on. The default is a fine noon at the origin.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Conditions {
    /// The position of the camera, not that of the character.
    pub eye: Vec3,
    /// The game's clock.
    pub time: TimeOfDay,
    /// The [storm weight](benilla_math::weather::Weather::storm_weight), from 0 to 1.
    pub storm: f32,
    /// The liquid that the eye is in.
    pub liquid: Option<Liquid>,
    /// Whether the player is a ghost.
    pub ghost: bool,
}

/// A zone that holds the eye.
struct ZoneInReach<'a> {
    ambience: &'a Ambience,
    /// Yards from the zone's centre to the eye.
    distance: f32,
    weight: f32,
}

impl Ambience {
    /// The skybox that the game gives every ghost, which the default names too.
    pub const DEATH_CLOUDS: &str = r"Environments\Stars\DeathClouds.m2";

    fn sample(&self, slot: Slot, time: TimeOfDay) -> Record {
        self.profiles[slot as usize].sample(time)
    }

    /// The record for a player who is not a ghost.
    fn living(&self, conditions: &Conditions) -> Record {
        let [clear, storm] = match conditions.liquid {
            None => [Slot::Clear, Slot::Storm],
            Some(_) => [Slot::ClearUnderwater, Slot::StormUnderwater],
        };
        let record = self.sample(clear, conditions.time);
        if conditions.storm > 0.0 {
            record.toward_storm(&self.sample(storm, conditions.time), conditions.storm.min(1.0))
        } else {
            record
        }
    }
}

impl Default for Ambience {
    fn default() -> Self {
        Self {
            profiles: Slot::ALL.map(|slot| Arc::new(built_in::profile(slot))),
            ghost_skybox: Some(Self::DEATH_CLOUDS.to_owned()),
        }
    }
}

impl Default for Daylight {
    fn default() -> Self {
        Self {
            base: Ambience::default(),
            zones: Vec::new(),
            magma: Arc::new(built_in::magma()),
            slime: Arc::new(built_in::slime()),
        }
    }
}

impl Daylight {
    /// A daylight that is `record` everywhere and always, with no skybox.
    pub fn constant(record: Record) -> Self {
        let profile = Arc::new(Profile::through(&[(TimeOfDay::NOON, record)]));
        let base = Ambience { profiles: Slot::ALL.map(|_| profile.clone()), ghost_skybox: None };
        Self { base, zones: Vec::new(), magma: profile.clone(), slime: profile }
    }

    /// The frame's record, before a look at the sun [dims](Record::dazzled) it.
    pub fn record(&self, conditions: &Conditions) -> Record {
        match conditions.liquid {
            Some(Liquid::Magma) => return self.magma.sample(conditions.time),
            Some(Liquid::Slime) => return self.slime.sample(conditions.time),
            _ => {}
        }
        let mut record = self.base.living(conditions);
        for zone in self.zones_around(conditions.eye) {
            record = record.toward_zone(&zone.ambience.living(conditions), zone.weight);
        }
        if conditions.ghost {
            record = record.as_ghost(&self.base.sample(Slot::Death, conditions.time));
        }
        if conditions.liquid == Some(Liquid::Ocean) {
            record.in_ocean(conditions.eye.z)
        } else {
            record
        }
    }

    /// The name of a ghost's skybox. Like its light, that is the base's, whatever the zone.
    pub fn ghost_skybox(&self) -> Option<&str> {
        self.base.ghost_skybox.as_deref()
    }

    /// The zones that hold `eye`: farthest first, and in table order when tied.
    fn zones_around(&self, eye: Vec3) -> impl Iterator<Item = ZoneInReach<'_>> {
        // Real zones overlap only a few deep, so a frame allocates nothing here.
        let mut inside = SmallVec::<[_; 16]>::new();
        for (zone, ambience) in &self.zones {
            let distance = zone.center.distance_squared(eye).sqrt();
            if let Some(weight) = zone.weight(distance) {
                inside.push(ZoneInReach { ambience, distance, weight });
            }
        }
        inside.sort_by(|a, b| b.distance.total_cmp(&a.distance));
        inside.into_iter()
    }

    /// Checks the zones' shapes. The profiles are checked by what they give: see [`check::record`].
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if a zone's centre is not a position in the world, or a radius is NaN.
    pub fn check(&self) -> Result<(), Error> {
        let is_sphere = |zone: &Zone| {
            limits::is_position(zone.center) && !zone.inner.is_nan() && !zone.outer.is_nan()
        };
        let sound = self.zones.iter().all(|(zone, _)| is_sphere(zone));
        check::require(sound, "daylight", "a zone's centre or radius is not a number in the world")
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use benilla_math::color::Rgb8;

    /// A profile whose fog red, fog end and glow all tell `mark`.
    fn marked(mark: u8) -> Arc<Profile> {
        let fog_color = Rgb8::new(mark, 0, 0);
        let number = f32::from(mark);
        Daylight::constant(Record { fog_color, fog_end: number, glow: number, ..Record::default() })
            .magma
    }

    fn ambience(mark: u8) -> Ambience {
        Ambience {
            profiles: [0, 2, 4, 6, 8].map(|slot| marked(mark + slot)),
            ghost_skybox: Some(mark.to_string()),
        }
    }

    fn daylight(zones: &[(f32, f32, f32, u8)]) -> Daylight {
        let zone =
            |&(z, inner, outer, mark)| (Zone { center: Vec3::Z * z, inner, outer }, ambience(mark));
        Daylight {
            base: ambience(100),
            zones: zones.iter().map(zone).collect(),
            magma: marked(7),
            slime: marked(6),
        }
    }

    #[test]
    fn liquid_storm_and_death_choose_the_slot() {
        use Liquid::*;
        for (liquid, storm, ghost, fog_end, glow) in [
            (None, 0.0, false, 100.0, 100.0),
            (Some(River), 0.0, false, 102.0, 102.0),
            (None, 0.25, false, 101.0, 101.0),
            (Some(Ocean), 1.0, false, 106.0, 106.0),
            (None, 0.0, true, 108.0, 100.0),
            (Some(River), 1.0, true, 108.0, 106.0),
            (Some(Magma), 1.0, true, 7.0, 7.0),
            (Some(Slime), 0.0, false, 6.0, 6.0),
        ] {
            let at = Conditions { liquid, storm, ghost, ..Conditions::default() };
            let record = daylight(&[]).record(&at);
            assert_eq!((record.fog_end, record.glow), (fog_end, glow), "{at:?}");
        }
    }

    #[test]
    fn zones_blend_farthest_first_whatever_their_weights_and_rows() {
        let far = (90.0, 100.0, 200.0, 200);
        let near = (40.0, 10.0, 50.0, 40);
        let out_of_reach = (9.0, 1.0, 9.0, 0);
        for zones in [[far, near, out_of_reach], [out_of_reach, near, far]] {
            let daylight = daylight(&zones);
            let at = Conditions::default();
            assert_eq!(daylight.record(&at).fog_color.r, 160);
            assert_eq!(daylight.record(&Conditions { ghost: true, ..at }).fog_color.r, 108);
        }
    }

    #[test]
    fn a_ghost_takes_the_base_light_alone_but_the_glow_of_the_living() {
        let daylight = daylight(&[(0.0, 100.0, 200.0, 200)]);
        let record = daylight.record(&Conditions { ghost: true, ..Conditions::default() });
        assert_eq!((record.fog_end, record.glow), (108.0, 200.0));
        assert_eq!(daylight.ghost_skybox(), Some("100"));
    }

    #[test]
    fn only_the_ocean_darkens_with_depth() {
        let ambient = |liquid| {
            let at =
                Conditions { eye: Vec3::Z * -30.0, liquid: Some(liquid), ..Conditions::default() };
            daylight(&[]).record(&at).ambient.r
        };
        assert_eq!([Liquid::River, Liquid::Ocean].map(ambient), [64, 32]);
    }
}
