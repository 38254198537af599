//! The options that change how a view looks.

use benilla::{
    Adapter, LineStyle, Samples, View,
    math::{clutter, daylight::TimeOfDay, weather::Weather},
};

use super::parse;
use crate::console;

/// What the light depends on, besides the place.
#[derive(clap::Args)]
#[command(next_help_heading = "Light")]
pub struct LightOptions {
    /// The time of day
    #[arg(long, value_name = "HH:MM", default_value_t)]
    pub time: TimeOfDay,
    /// fine, rain, snow or sand, with a grade from 0 to 1 as in rain:0.5
    #[arg(long, value_name = "KIND[:GRADE]", default_value = "fine", value_parser = parse::weather)]
    pub weather: Weather,
    /// See the world as the dead do
    #[arg(long)]
    pub ghost: bool,
}

/// The options that apply both to a map export and to a perspective view.
#[derive(clap::Args)]
#[command(next_help_heading = "Detail")]
pub struct DetailOptions {
    /// Anisotropic filtering, from 1, which is off, to 16
    #[arg(long, value_name = "N", default_value_t = 1)]
    #[arg(value_parser = clap::value_parser!(u8).range(1..=16))]
    anisotropy: u8,
    /// Leave out shadows
    #[arg(long)]
    no_shadow: bool,
    /// Leave out water, magma and slime
    #[arg(long)]
    no_water: bool,
    /// Leave out models and buildings, but not their lights
    #[arg(long)]
    no_models: bool,
    /// Leave out the particles and ribbons of models
    #[arg(long)]
    no_particles: bool,
    /// Leave out the glow
    #[arg(long)]
    no_glow: bool,
    /// Name every missing file, where many would be summed up
    #[arg(long)]
    pub list_missing: bool,
}

impl DetailOptions {
    pub fn apply(&self, view: &mut View) {
        view.anisotropy = self.anisotropy;
        view.show.shadow &= !self.no_shadow;
        view.show.water &= !self.no_water;
        view.show.models &= !self.no_models;
        view.show.particles &= !self.no_particles;
        view.show.glow &= !self.no_glow;
    }
}

/// Everything about a perspective view but its camera and size.
#[derive(clap::Args)]
pub struct ViewOptions {
    #[command(flatten)]
    light: LightOptions,
    /// Picks the clouds, the raindrops and the particles
    #[arg(long, value_name = "N", default_value_t = 0)]
    seed: u64,
    #[command(flatten)]
    pub detail: DetailOptions,
    /// The density of grass and flowers, from 1 to 256. The game's levels are 16, 32 and 48
    /// [default: 16; 48 for the demo]
    #[arg(long, value_name = "N")]
    #[arg(value_parser = clap::value_parser!(u16).range(1..=i64::from(clutter::MAX_DENSITY)))]
    clutter: Option<u16>,
    /// Leave out grass, flowers and other ground clutter
    #[arg(long)]
    no_clutter: bool,
    /// Samples in each pixel: 4 smooths the edges, and 1 does not
    #[arg(long, value_name = "1|4", default_value = "4", value_parser = parse::samples)]
    samples: Samples,
    /// Leave out the fog
    #[arg(long)]
    no_fog: bool,
    /// Leave out the sky, the weather and the glares
    #[arg(long)]
    no_sky: bool,
    /// Leave out the horizon behind the far clip
    #[arg(long)]
    no_horizon: bool,
    /// Draw every room in view, even those that portals would hide
    #[arg(long)]
    no_portals: bool,
    /// Draw the edges of every triangle
    #[arg(long)]
    wireframe: bool,
    /// Draw the borders of chunks in yellow, and those of tiles in red
    #[arg(long)]
    grid: bool,
}

impl ViewOptions {
    pub fn apply(&self, view: &mut View) {
        view.time = self.light.time;
        view.weather = self.light.weather;
        view.ghost = self.light.ghost;
        view.seed = self.seed;
        view.samples = self.samples;
        self.detail.apply(view);
        view.clutter_density = self.clutter.unwrap_or(view.clutter_density);
        view.show.clutter &= !self.no_clutter;
        view.show.fog &= !self.no_fog;
        view.show.sky &= !self.no_sky;
        view.show.horizon &= !self.no_horizon;
        view.show.portals &= !self.no_portals;
        view.overlays.wireframe = self.wireframe.then_some(LineStyle::WIREFRAME);
        view.overlays.chunk_grid = self.grid.then_some(LineStyle::CHUNK_GRID);
        view.overlays.tile_grid = self.grid.then_some(LineStyle::TILE_GRID);
    }
}

/// Lowers the view to one sample, with a warning, if the adapter cannot draw it with more.
pub fn fit_samples(view: &mut View, adapter: &Adapter) {
    if view.samples != Samples::One
        && let Err(error) = view.check_samples(adapter.limits)
    {
        console::warn(format_args!("drawing with --samples 1: {error}"));
        view.samples = Samples::One;
    }
}

#[cfg(test)]
mod tests {
    use benilla::{Backend, CpuBackend, Size};

    use super::*;

    #[test]
    fn four_samples_become_one_only_where_they_cannot_be_drawn() {
        let fitted = |side, most| {
            let mut adapter = CpuBackend::new().adapter().clone();
            adapter.limits.samples = most;
            let size = Size::new(side, side);
            let mut view = View { size, samples: Samples::Four, ..View::default() };
            fit_samples(&mut view, &adapter);
            view.samples
        };
        assert_eq!(fitted(8192, Samples::Four), Samples::Four);
        assert_eq!(fitted(8193, Samples::Four), Samples::One);
        assert_eq!(fitted(16, Samples::One), Samples::One);
    }
}
