//! `benilla glow`.

use std::path::PathBuf;

use anyhow::Result;
use benilla::Glow;

use crate::{
    args::{DeviceOptions, OutputOptions, parse},
    picture,
};

#[derive(clap::Args)]
pub struct GlowArgs {
    /// A PNG of any colour type and depth. Its alpha is kept
    #[arg(value_name = "IN.png")]
    input: PathBuf,
    #[command(flatten)]
    output: OutputOptions,
    /// How strongly highlights bloom, from 0 to 1 [default: 0.647, as in Elwynn]
    #[arg(long, value_name = "W", value_parser = parse::fraction, allow_negative_numbers = true)]
    weight: Option<u8>,
    /// How far the picture moves towards its blur, from 0 to 1
    #[arg(long, value_name = "Z", value_parser = parse::fraction, allow_negative_numbers = true)]
    #[arg(default_value = "0")]
    haze: u8,
    /// The death effect in place of the glow. It ignores the haze
    #[arg(long)]
    ghost: bool,
    #[command(flatten)]
    device: DeviceOptions,
}

impl GlowArgs {
    pub fn run(self) -> Result<()> {
        self.output.check()?;
        let device = self.device.prefer_cpu();
        let (mut renderer, input) = device.open_during(|| picture::load(&self.input))?;
        let weight = self.weight.unwrap_or(Glow::default().weight);
        let glowing = renderer.glow(&input, Glow { weight, haze: self.haze, death: self.ghost })?;
        self.output.save(&glowing, renderer)
    }
}
