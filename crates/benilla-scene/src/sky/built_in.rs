//! A day cycle of our own, for where there are no Light tables. It is not the game's.

use benilla_math::color::Rgb8;
use benilla_math::daylight::{Profile, Record, Slot, TimeOfDay, WaterShade};

/// The colours of one time of day, as hexadecimal RGB.
#[derive(Clone, Copy)]
struct DayColors {
    diffuse: u32,
    ambient: u32,
    specular: u32,
    /// The sky's bands, from the zenith down.
    sky: [u32; 5],
    fog: u32,
    cloud_glow: u32,
    cloud_slope: u32,
    cloud_base: u32,
    /// Shallow water, then deep water.
    water: [u32; 2],
}

const NIGHT: DayColors = DayColors {
    diffuse: 0x3A4E78,
    ambient: 0x242E4E,
    specular: 0x9CB0D8,
    sky: [0x030718, 0x081230, 0x0E1E44, 0x162C56, 0x1A345E],
    fog: 0x13243F,
    cloud_glow: 0x162034,
    cloud_slope: 0x1C2846,
    cloud_base: 0x0C1228,
    water: [0x2C5A70, 0x143054],
};
const TWILIGHT: DayColors = DayColors {
    diffuse: 0x544C70,
    ambient: 0x343656,
    specular: 0xC88C78,
    sky: [0x0A1234, 0x1C2452, 0x3C3462, 0x784864, 0x985860],
    fog: 0x343050,
    cloud_glow: 0x402428,
    cloud_slope: 0x382C4C,
    cloud_base: 0x201C38,
    water: [0x345868, 0x1C3458],
};
const DAWN: DayColors = DayColors {
    diffuse: 0xE89858,
    ambient: 0x5C5670,
    specular: 0xFFC080,
    sky: [0x243C7C, 0x5C68A0, 0xB08494, 0xF0A070, 0xF8B868],
    fog: 0x947480,
    cloud_glow: 0x584010,
    cloud_slope: 0x705844,
    cloud_base: 0x544458,
    water: [0x888890, 0x606490],
};
const DAY: DayColors = DayColors {
    diffuse: 0xC4AC7C,
    ambient: 0x607088,
    specular: 0xFFF0D0,
    sky: [0x1C4898, 0x3C74B4, 0x5C94C0, 0x84B0C8, 0x94B8C8],
    fog: 0x7498B0,
    cloud_glow: 0x302818,
    cloud_slope: 0x383430,
    cloud_base: 0x8C94A0,
    water: [0x388C90, 0x185488],
};
const DUSK: DayColors = DayColors {
    diffuse: 0xF08840,
    ambient: 0x5C4C68,
    specular: 0xFFA860,
    sky: [0x202C68, 0x544C88, 0xA86078, 0xE87C50, 0xF89C48],
    fog: 0x845868,
    cloud_glow: 0x703008,
    cloud_slope: 0x884840,
    cloud_base: 0x443050,
    water: [0x487078, 0x284068],
};
const STORM_DAY: DayColors = DayColors {
    diffuse: 0x4C5054,
    ambient: 0x5C6470,
    specular: 0x505458,
    sky: [0x3C4450, 0x48505C, 0x505A64, 0x58626C, 0x5C666E],
    fog: 0x58626C,
    cloud_glow: 0x181818,
    cloud_slope: 0x484C50,
    cloud_base: 0x343A44,
    water: [0x486C70, 0x284458],
};
const STORM_NIGHT: DayColors = DayColors {
    diffuse: 0x1C2434,
    ambient: 0x22283A,
    specular: 0x283040,
    sky: [0x060810, 0x0A0E18, 0x0E121E, 0x121824, 0x141A28],
    fog: 0x121824,
    cloud_glow: 0x06080C,
    cloud_slope: 0x141820,
    cloud_base: 0x080C14,
    water: [0x284450, 0x142838],
};
const DEATH: DayColors = DayColors {
    diffuse: 0x3C4450,
    ambient: 0x242A34,
    specular: 0x282C30,
    sky: [0x080A0E, 0x101418, 0x161C20, 0x1A2026, 0x1C2228],
    fog: 0x1C2228,
    cloud_glow: 0x080808,
    cloud_slope: 0x1C2024,
    cloud_base: 0x0C1014,
    water: [0x506C74, 0x304854],
};

fn record(colors: DayColors, fog_end: f32, fog_start_fraction: f32, cloud_density: f32) -> Record {
    let water = colors.water.map(Rgb8::from_hex);
    Record {
        diffuse: Rgb8::from_hex(colors.diffuse),
        ambient: Rgb8::from_hex(colors.ambient),
        specular: Rgb8::from_hex(colors.specular),
        sky: colors.sky.map(Rgb8::from_hex),
        fog_color: Rgb8::from_hex(colors.fog),
        shadow: Rgb8::new(128, 128, 128),
        cloud_glow: Rgb8::from_hex(colors.cloud_glow),
        cloud_slope: Rgb8::from_hex(colors.cloud_slope),
        cloud_base: Rgb8::from_hex(colors.cloud_base),
        ocean: WaterShade { color: water, alpha: [0.75, 1.0] },
        river: WaterShade { color: water, alpha: [0.5, 1.0] },
        fog_end,
        fog_start_fraction,
        cloud_density,
        glow: 0.4,
        highlight: 1.0,
    }
}

/// A day that is `day` from morning to evening and `night` around midnight.
fn day_and_night(day: Record, night: Record) -> Profile {
    let at = TimeOfDay::from_hm;
    Profile::through(&[
        (at(4, 30), night),
        (at(7, 30), day),
        (at(19, 30), day),
        (at(22, 30), night),
    ])
}

/// `dry` as it looks from inside a liquid.
fn submerged(dry: Record, fog: u32, fog_end: f32, fog_start_fraction: f32) -> Record {
    Record { fog_color: Rgb8::from_hex(fog), fog_end, fog_start_fraction, ..dry }
}

/// The built-in profile for clear or stormy weather, above or under water, or for a ghost.
pub fn profile(slot: Slot) -> Profile {
    let clear = |colors| record(colors, 720.0, 0.2, 0.44);
    let storm = |colors| record(colors, 300.0, -0.2, 0.95);
    let under = |dry, fog| submerged(dry, fog, 110.0, -0.5);
    let at = TimeOfDay::from_hm;
    match slot {
        Slot::Clear => Profile::through(&[
            (at(4, 0), clear(NIGHT)),
            (at(5, 15), clear(TWILIGHT)),
            (at(6, 15), clear(DAWN)),
            (at(6, 45), clear(DAWN)),
            (at(8, 30), clear(DAY)),
            (at(18, 0), clear(DAY)),
            (at(20, 15), clear(DUSK)),
            (at(21, 30), clear(TWILIGHT)),
            (at(22, 30), clear(NIGHT)),
        ]),
        Slot::ClearUnderwater => {
            day_and_night(under(clear(DAY), 0x1C5468), under(clear(NIGHT), 0x081C30))
        }
        Slot::Storm => day_and_night(storm(STORM_DAY), storm(STORM_NIGHT)),
        Slot::StormUnderwater => {
            day_and_night(under(storm(STORM_DAY), 0x1C3844), under(storm(STORM_NIGHT), 0x061018))
        }
        Slot::Death => Profile::through(&[(TimeOfDay::NOON, record(DEATH, 420.0, 0.0, 0.9))]),
    }
}

/// The built-in profile of an eye in magma.
pub fn magma() -> Profile {
    Profile::through(&[(
        TimeOfDay::NOON,
        submerged(record(DUSK, 0.0, 0.0, 0.0), 0xC83C08, 25.0, -2.0),
    )])
}

/// The built-in profile of an eye in slime.
pub fn slime() -> Profile {
    Profile::through(&[(
        TimeOfDay::NOON,
        submerged(record(DAY, 0.0, 0.0, 0.0), 0x30B018, 45.0, -1.0),
    )])
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn no_slot_is_ever_black_and_none_jumps_from_minute_to_minute() {
        for profile in Slot::ALL.map(profile).into_iter().chain([magma(), slime()]) {
            let at =
                |minute: u32| profile.sample(TimeOfDay::from_fraction(f64::from(minute) / 1440.0));
            for minute in 0..1440 {
                let mut now = at(minute);
                let mut next = at(minute + 1);
                assert!(now.fog_end > 0.0 && now.fog_start_fraction < 1.0);
                for (now, next) in now.colors_mut().into_iter().zip(next.colors_mut()) {
                    assert_ne!(*now, Rgb8::BLACK);
                    assert!((now.to_vec3() - next.to_vec3()).abs().max_element() < 4.0 / 255.0);
                }
            }
        }
    }
}
