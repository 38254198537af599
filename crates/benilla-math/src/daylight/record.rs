//! The frame's record, and how two of them are blended.

use super::{
    Blend, TimeOfDay,
    round::{floor_byte, mix_half_down, mix_in_256ths, unit_byte},
    sun_direction,
};
use crate::{
    color::{Rgb8, from_byte},
    fog::Fog,
    light::Sun,
    water::{Ramp, alpha_byte},
};

/// The ocean darkens down to this depth, in yards.
const OCEAN_DARKEST: f32 = 30.0;
/// The share of the light that a straight look at the sun takes away.
const DAZZLE: f64 = 0.35;

/// The ends of a water ramp: shallow, then deep.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct WaterShade {
    /// The colours of shallow and of deep water.
    pub color: [Rgb8; 2],
    /// The opacities of shallow and of deep water, from 0 to 1.
    pub alpha: [f32; 2],
}

impl WaterShade {
    fn ramp(&self, ocean: bool) -> Ramp {
        let [shallow, deep] =
            [0, 1].map(|end| self.color[end].with_alpha(alpha_byte(self.alpha[end])));
        Ramp { shallow, deep, ocean }
    }
}

/// The light, fog, sky and water of one moment at one place.
///
/// The default is the client's before any map is loaded: white, with a grey ambient and no fog.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Record {
    /// Sunlight on a surface that faces it.
    pub diffuse: Rgb8,
    /// The light that reaches everything.
    pub ambient: Rgb8,
    /// The sun's sheen, and the tint of the sun, the white moon and their glares.
    pub specular: Rgb8,
    /// The sky's gradient, from the zenith down to the lowest ring.
    pub sky: [Rgb8; 5],
    /// The fog, and the sky from the horizon down.
    pub fog_color: Rgb8,
    /// The strength of shadows, as a grey. It is there for hosts: the frame does not read it.
    pub shadow: Rgb8,
    /// The colour that clouds gain where they face the sun or the moon.
    pub cloud_glow: Rgb8,
    /// The colour that clouds gain where they are thin.
    pub cloud_slope: Rgb8,
    /// The colour that clouds have everywhere.
    pub cloud_base: Rgb8,
    /// The colours and opacities of the sea.
    pub ocean: WaterShade,
    /// The colours and opacities of rivers and lakes.
    pub river: WaterShade,
    /// The depth at which fog hides everything, in yards, before the far clip limits it.
    pub fog_end: f32,
    /// Where fog starts, as a fraction of its end. When negative, it reaches the nearest surfaces.
    pub fog_start_fraction: f32,
    /// The cloud cover, from 0, a clear sky, to 1, a covered one.
    pub cloud_density: f32,
    /// The full-screen glow, from 0 to 1: see [`Record::glow_weight`].
    pub glow: f32,
    /// How much brighter the sky is towards the sun at dawn and dusk, from 0 to 1.
    pub highlight: f32,
}

impl Default for Record {
    fn default() -> Self {
        let water = WaterShade { color: [Rgb8::WHITE; 2], alpha: [1.0; 2] };
        Self {
            diffuse: Rgb8::WHITE,
            ambient: Rgb8::new(64, 64, 64),
            specular: Rgb8::WHITE,
            sky: [Rgb8::WHITE; 5],
            fog_color: Rgb8::WHITE,
            shadow: Rgb8::WHITE,
            cloud_glow: Rgb8::WHITE,
            cloud_slope: Rgb8::WHITE,
            cloud_base: Rgb8::WHITE,
            ocean: water,
            river: water,
            fog_end: 1e10,
            fog_start_fraction: 1.0,
            cloud_density: 0.0,
            glow: 0.0,
            highlight: 0.0,
        }
    }
}

impl Record {
    /// The band of each of [`Record::colors_mut`]. Band 13 has no known use.
    pub(super) const COLOR_BANDS: [usize; 17] =
        [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 14, 15, 16, 17];

    /// Every colour of the record, in the order of the `LightIntBand` rows that they come from.
    pub fn colors_mut(&mut self) -> [&mut Rgb8; 17] {
        let [zenith, high, middle, low, lowest] = &mut self.sky;
        let [ocean_shallow, ocean_deep] = &mut self.ocean.color;
        let [river_shallow, river_deep] = &mut self.river.color;
        [
            &mut self.diffuse,
            &mut self.ambient,
            zenith,
            high,
            middle,
            low,
            lowest,
            &mut self.fog_color,
            &mut self.shadow,
            &mut self.specular,
            &mut self.cloud_glow,
            &mut self.cloud_slope,
            &mut self.cloud_base,
            ocean_shallow,
            ocean_deep,
            river_shallow,
            river_deep,
        ]
    }

    /// Mixes everything but the highlight.
    fn blend(mut self, mut other: Self, weight: f32, mix: fn(Rgb8, Rgb8, f64) -> Rgb8) -> Self {
        for (color, other) in self.colors_mut().into_iter().zip(other.colors_mut()) {
            *color = mix(*color, *other, weight.into());
        }
        for end in 0..2 {
            self.ocean.alpha[end] = self.ocean.alpha[end].blend(other.ocean.alpha[end], weight);
            self.river.alpha[end] = self.river.alpha[end].blend(other.river.alpha[end], weight);
        }
        Self {
            fog_end: self.fog_end.blend(other.fog_end, weight),
            fog_start_fraction: self.fog_start_fraction.blend(other.fog_start_fraction, weight),
            cloud_density: self.cloud_density.blend(other.cloud_density, weight),
            glow: self.glow.blend(other.glow, weight),
            ..self
        }
    }

    /// This clear record under a storm of `weight`, from 0 to 1. The highlight stays as it is.
    #[must_use]
    pub fn toward_storm(self, storm: &Self, weight: f32) -> Self {
        if weight > 0.0 { self.blend(*storm, weight, mix_in_256ths) } else { self }
    }

    /// This record inside a zone of `weight`, from 0 to 1. Odd bytes lose 1 even at full weight.
    #[must_use]
    pub fn toward_zone(self, zone: &Self, weight: f32) -> Self {
        Self {
            highlight: self.highlight.blend(zone.highlight, weight),
            ..self.blend(*zone, weight, mix_half_down)
        }
    }

    /// The record that a ghost sees: `death`, with the glow and the water alphas of this one.
    #[must_use]
    pub fn as_ghost(self, death: &Self) -> Self {
        Self {
            glow: self.glow,
            ocean: WaterShade { alpha: self.ocean.alpha, ..death.ocean },
            river: WaterShade { alpha: self.river.alpha, ..death.river },
            ..*death
        }
    }

    /// This record for an eye in the ocean at height `eye_z`. Lakes and rivers do not darken.
    #[must_use]
    pub fn in_ocean(self, eye_z: f32) -> Self {
        let shallowness = f64::from(1.0 + eye_z.clamp(-OCEAN_DARKEST, 0.0) / OCEAN_DARKEST);
        let scale = |color: Rgb8, by: f64| color.map(|channel| floor_byte(f64::from(channel) * by));
        Self {
            ambient: scale(self.ambient, 0.5 + shallowness / 2.0),
            diffuse: scale(self.diffuse, 0.75 + shallowness / 4.0),
            ..self
        }
    }

    /// This record dimmed by the sun glare's [look factor](crate::sky::glare::look_factor).
    ///
    /// Apply it after [`Record::in_ocean`].
    #[must_use]
    pub fn dazzled(self, look_factor: f32) -> Self {
        let share = u16::from(unit_byte(1.0 - DAZZLE * f64::from(look_factor)));
        let dim =
            |color: Rgb8| color.map(|channel| ((u16::from(channel) * share + 255) >> 8) as u8);
        Self { ambient: dim(self.ambient), diffuse: dim(self.diffuse), ..self }
    }

    /// The fog, which ends no farther than `far_clip` yards.
    pub fn fog(&self, far_clip: f32) -> Fog {
        let end = self.fog_end.min(far_clip);
        Fog { color: self.fog_color.to_vec3(), start: self.fog_start_fraction * end, end }
    }

    /// The sun as a light.
    pub fn sun(&self, time: TimeOfDay) -> Sun {
        Sun {
            direction: sun_direction(time),
            ambient: self.ambient.to_vec3(),
            diffuse: self.diffuse.to_vec3(),
            specular: self.specular.to_vec3(),
        }
    }

    /// The weight of the glow and death passes: the glow, cut to a byte.
    pub fn glow_weight(&self) -> f32 {
        from_byte(unit_byte(self.glow.into()))
    }

    /// The depth ramp of rivers and lakes.
    pub fn river_ramp(&self) -> Ramp {
        self.river.ramp(false)
    }

    /// The depth ramp of the sea.
    pub fn ocean_ramp(&self) -> Ramp {
        self.ocean.ramp(true)
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use approx::assert_relative_eq;

    fn foggy(color: [u8; 3], fog_end: f32, fog_start_fraction: f32) -> Record {
        Record { fog_color: color.into(), fog_end, fog_start_fraction, ..Record::default() }
    }

    #[test]
    fn a_storm_mixes_in_256ths_and_leaves_the_highlight() {
        let clear = Record { highlight: 1.0, ..foggy([77, 120, 143], 500.0, 0.25) };
        let storm = foggy([60, 60, 200], 277.778, -0.5);
        let half = clear.toward_storm(&storm, 0.5);
        assert_eq!((half.fog_color.to_array(), half.fog_start_fraction), ([68, 90, 171], -0.125));
        assert_relative_eq!(half.fog_end, 388.889, epsilon = 1e-3);
        assert_eq!(clear.toward_storm(&storm, 1.0), Record { highlight: 1.0, ..storm });
        assert_eq!(clear.toward_storm(&storm, 0.0), clear);
    }

    #[test]
    fn a_zone_rounds_odd_bytes_down_and_mixes_the_highlight() {
        let zone = Record { highlight: 1.0, ..foggy([20, 200, 51], 0.0, 0.0) };
        let inside = |weight| foggy([77, 120, 143], 0.0, 0.0).toward_zone(&zone, weight);
        assert_eq!(
            (inside(0.75).fog_color.to_array(), inside(0.75).highlight),
            ([34, 180, 74], 0.75)
        );
        assert_eq!(inside(1.0).fog_color.to_array(), [20, 200, 50]);
    }

    #[test]
    fn the_far_clip_pulls_fog_in_and_its_start_is_not_clamped() {
        let elwynn = foggy([77, 120, 143], 500.0, 0.25);
        for (fog, start, depth, visibility) in [
            (elwynn.fog(777.0), 125.0, 300.0, 0.53333),
            (elwynn.fog(350.0), 87.5, 300.0, 0.19048),
            (foggy([0; 3], 277.778, -0.5).fog(777.0), -138.889, 0.0, 2.0 / 3.0),
            (foggy([0; 3], 27.0, -2.0).fog(777.0), -54.0, 0.0, 1.0 / 3.0),
            (foggy([0; 3], 0.0, 0.5).fog(777.0), 0.0, 0.0, 0.0),
        ] {
            assert_relative_eq!(fog.start, start, epsilon = 1e-3);
            assert_relative_eq!(fog.visibility(depth), visibility, epsilon = 1e-5);
        }
    }

    #[test]
    fn the_ocean_darkens_with_depth() {
        let record = Record {
            ambient: Rgb8::new(100, 130, 158),
            diffuse: Rgb8::new(80, 8, 0),
            ..Record::default()
        };
        let deep = record.in_ocean(-15.0);
        assert_eq!([deep.ambient, deep.diffuse].map(Rgb8::to_array), [[75, 97, 118], [70, 7, 0]]);
        assert_eq!(
            (record.in_ocean(3.0), record.in_ocean(-99.0)),
            (record, record.in_ocean(-30.0))
        );
    }

    #[test]
    fn only_a_look_at_the_sun_dims_the_light() {
        let lit = |diffuse| Record { diffuse, ..Record::default() };
        assert_eq!(lit(Rgb8::new(255, 136, 0)).dazzled(1.0).diffuse, Rgb8::new(165, 88, 0));
        assert!(
            (0..=255)
                .map(|byte| lit(Rgb8::new(byte, 0, 0)))
                .all(|record| record.dazzled(0.0) == record)
        );
    }

    #[test]
    fn a_ghost_keeps_only_the_glow_and_water_alphas_of_the_living() {
        let shade = WaterShade { color: [Rgb8::BLACK; 2], alpha: [0.1, 0.2] };
        let living = Record { glow: 0.65, river: shade, ocean: shade, ..foggy([1; 3], 2.0, 3.0) };
        let water = WaterShade { color: [Rgb8::WHITE; 2], ..shade };
        let expected = Record { glow: 0.65, river: water, ocean: water, ..Record::default() };
        assert_eq!(living.as_ghost(&Record::default()), expected);
    }

    #[test]
    fn glow_and_water_alphas_are_cut_to_bytes() {
        let weights = [0.65, 0.5].map(|glow| Record { glow, ..Record::default() }.glow_weight());
        assert_eq!(weights, [165.0 / 255.0, 127.0 / 255.0]);
        let river =
            WaterShade { color: [Rgb8::new(70, 84, 36), Rgb8::new(48, 79, 81)], alpha: [0.5, 1.0] };
        let ramp = Record { river, ..Record::default() }.river_ramp();
        assert_eq!(
            [0, 32, 63].map(|row| ramp.row(row)),
            [[70, 84, 36, 127], [59, 81, 58, 191], [48, 79, 80, 253]]
        );
    }
}
