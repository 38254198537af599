//! A day cycle of our own, for where there are no Light tables. It is not the game's.

use benilla_math::color::Rgb8;
use benilla_math::daylight::{Profile, Record, Slot, TimeOfDay, WaterShade};
use palettes::*;

/// Diffuse, ambient, specular; the sky from the zenith down; fog; cloud glow, slope and base;
/// shallow and deep water.
type Palette = [u32; 14];

#[rustfmt::skip]
mod palettes {
    use super::Palette;

    pub const NIGHT: Palette = [
        0x3A4E78, 0x242E4E, 0x9CB0D8,
        0x030718, 0x081230, 0x0E1E44, 0x162C56, 0x1A345E, 0x13243F,
        0x162034, 0x1C2846, 0x0C1228, 0x2C5A70, 0x143054,
    ];
    pub const TWILIGHT: Palette = [
        0x544C70, 0x343656, 0xC88C78,
        0x0A1234, 0x1C2452, 0x3C3462, 0x784864, 0x985860, 0x343050,
        0x402428, 0x382C4C, 0x201C38, 0x345868, 0x1C3458,
    ];
    pub const DAWN: Palette = [
        0xE89858, 0x5C5670, 0xFFC080,
        0x243C7C, 0x5C68A0, 0xB08494, 0xF0A070, 0xF8B868, 0x947480,
        0x584010, 0x705844, 0x544458, 0x888890, 0x606490,
    ];
    pub const DAY: Palette = [
        0xC4AC7C, 0x607088, 0xFFF0D0,
        0x1C4898, 0x3C74B4, 0x5C94C0, 0x84B0C8, 0x94B8C8, 0x7498B0,
        0x302818, 0x383430, 0x8C94A0, 0x388C90, 0x185488,
    ];
    pub const DUSK: Palette = [
        0xF08840, 0x5C4C68, 0xFFA860,
        0x202C68, 0x544C88, 0xA86078, 0xE87C50, 0xF89C48, 0x845868,
        0x703008, 0x884840, 0x443050, 0x487078, 0x284068,
    ];
    pub const STORM_DAY: Palette = [
        0x4C5054, 0x5C6470, 0x505458,
        0x3C4450, 0x48505C, 0x505A64, 0x58626C, 0x5C666E, 0x58626C,
        0x181818, 0x484C50, 0x343A44, 0x486C70, 0x284458,
    ];
    pub const STORM_NIGHT: Palette = [
        0x1C2434, 0x22283A, 0x283040,
        0x060810, 0x0A0E18, 0x0E121E, 0x121824, 0x141A28, 0x121824,
        0x06080C, 0x141820, 0x080C14, 0x284450, 0x142838,
    ];
    pub const DEATH: Palette = [
        0x3C4450, 0x242A34, 0x282C30,
        0x080A0E, 0x101418, 0x161C20, 0x1A2026, 0x1C2228, 0x1C2228,
        0x080808, 0x1C2024, 0x0C1014, 0x506C74, 0x304854,
    ];
}

fn record(palette: Palette, fog_end: f32, fog_start_fraction: f32, cloud_density: f32) -> Record {
    let [
        diffuse,
        ambient,
        specular,
        sky @ ..,
        fog_color,
        cloud_glow,
        cloud_slope,
        cloud_base,
        shallow,
        deep,
    ] = palette.map(Rgb8::from_hex);
    Record {
        diffuse,
        ambient,
        specular,
        sky,
        fog_color,
        shadow: Rgb8::new(128, 128, 128),
        cloud_glow,
        cloud_slope,
        cloud_base,
        ocean: WaterShade { color: [shallow, deep], alpha: [0.75, 1.0] },
        river: WaterShade { color: [shallow, deep], alpha: [0.5, 1.0] },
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

/// The profile of a slot.
pub fn profile(slot: Slot) -> Profile {
    let clear = |palette| record(palette, 720.0, 0.2, 0.44);
    let storm = |palette| record(palette, 300.0, -0.2, 0.95);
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

/// The profile of an eye in magma.
pub fn magma() -> Profile {
    Profile::through(&[(
        TimeOfDay::NOON,
        submerged(record(DUSK, 0.0, 0.0, 0.0), 0xC83C08, 25.0, -2.0),
    )])
}

/// The profile of an eye in slime.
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
                let (mut now, mut next) = (at(minute), at(minute + 1));
                assert!(now.fog_end > 0.0 && now.fog_start_fraction < 1.0);
                for (now, next) in now.colors_mut().into_iter().zip(next.colors_mut()) {
                    assert_ne!(*now, Rgb8::BLACK);
                    assert!((now.to_vec3() - next.to_vec3()).abs().max_element() < 4.0 / 255.0);
                }
            }
        }
    }
}
