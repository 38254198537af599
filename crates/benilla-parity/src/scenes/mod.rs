//! The scenes that frames are compared on.
//!
//! A scene is a function that builds something, has the [`Harness`] compare views of it, and states
//! what the pixels must be.
//!
//! The colours in those laws are worked out from the definitions, without
//! benilla-math, so they also hold the CPU backend and the planner to account.

mod amplified;
mod anisotropic;
mod buildings;
mod clutter;
mod compressed;
mod demo;
mod glow;
mod horizon;
mod interface;
mod liquids;
mod marks;
mod models;
mod overlays;
mod particles;
mod portals;
mod props;
mod random;
mod ribbons;
mod ripples;
mod samples;
mod sky;
mod terrain;
mod textures;
mod units;
mod weather;

use anyhow::Result;
use benilla::math::random::Rng;

use crate::{Comparison, Harness, Sampling};

/// The seed of the random scenes, unless another is asked for.
pub const SEED: u64 = 1;
/// The number of random scenes, unless another is asked for.
pub const RANDOM_SCENES: u32 = 12;

type SceneFn = fn(&mut Harness) -> Result<()>;

const NAMED: &[(&str, SceneFn)] = &[
    ("torch", terrain::torch),
    ("steep-chunk", terrain::steep_chunk),
    ("sheen", terrain::sheen),
    ("shadow", terrain::shadow),
    ("ground-colors", terrain::colors),
    ("weight-borders", terrain::weight_borders),
    ("last-row", terrain::last_row),
    ("splat", terrain::splat),
    ("holes", terrain::holes),
    ("fog", terrain::fog),
    ("far-clip", terrain::far_clip),
    ("far-corner", terrain::far_corner),
    ("no-layers", terrain::no_layers),
    ("moving-layers", terrain::moving_layers),
    ("mip-chains", textures::mip_chains),
    ("anisotropic-stripes", anisotropic::stripes),
    ("anisotropic-layers", anisotropic::layers),
    ("anisotropic-demo", anisotropic::demo),
    ("stacked-blends", amplified::stacked_blends),
    ("bright-water", amplified::bright_water),
    ("level-cut-out", amplified::level_cut_out),
    ("large-uploads", textures::large_uploads),
    ("compressed-blocks", compressed::blocks),
    ("compressed-mips", compressed::mip_chains),
    ("compressed-matte", compressed::matte_layers),
    ("horizon", horizon::ridge),
    ("horizon-seam", horizon::seam),
    ("sky-gradient", sky::gradient),
    ("sky-mountain", sky::mountain),
    ("sky-order", sky::order),
    ("weather", weather::order),
    ("weather-lean", weather::lean),
    ("weather-splashes", weather::splashes),
    ("weather-mist", weather::mist),
    ("weather-sand", weather::sand),
    ("skybox", sky::skybox),
    ("first-ghost-frame", sky::ghost),
    ("model-light", models::light),
    ("tint", models::tint),
    ("reused-slot", models::reused_slot),
    ("model-blends", models::blend_modes),
    ("fading", models::fading),
    ("skinning", models::skinning),
    ("texture-stages", models::stages),
    ("stage-operations", models::stage_operations),
    ("translucent-order", models::translucent_order),
    ("projected-batch", models::projected),
    ("appearances", units::appearances),
    ("attachments", units::attachments),
    ("own-lights", interface::own_lights),
    ("login-scene", interface::login_scene),
    ("building-surfaces", buildings::surfaces),
    ("building-blends", buildings::blend_modes),
    ("building-fog", buildings::fog),
    ("building-gloss", buildings::gloss),
    ("building-tint", buildings::tint),
    ("portals", portals::hatches),
    ("clutter-light", clutter::light),
    ("clutter-fade", clutter::fade),
    ("clutter-mips", clutter::mips),
    ("liquids", liquids::looks),
    ("raised-ocean", liquids::raised_ocean),
    ("water-sides", liquids::sides),
    ("ripples", ripples::rings_and_wakes),
    ("particle-quads", particles::quads),
    ("particle-shading", particles::shading),
    ("particle-order", particles::order),
    ("particle-fountains", particles::fountains),
    ("ribbon-strips", ribbons::strips),
    ("ribbon-shading", ribbons::shading),
    ("ribbon-order", ribbons::order),
    ("puffs", marks::puffs),
    ("effect-order", marks::effect_order),
    ("insertion-order", marks::insertion_order),
    ("ring-and-shadow", marks::ring_and_shadow),
    ("decal-depth", marks::decal_depth),
    ("names", marks::names),
    ("text", marks::text),
    ("overlay-lines", overlays::lines),
    ("overlay-near-lines", overlays::near_lines),
    ("overlay-grid", overlays::grid),
    ("overlay-wireframe", overlays::wireframe),
    ("overlay-outline", overlays::outline),
    ("samples-coverage", samples::coverage),
    ("samples-thin", samples::thin),
    ("samples-fog", samples::fog),
    ("samples-borders", samples::borders),
    ("samples-demo", samples::demo),
    ("glow", glow::examples),
    ("float-input", glow::float_input),
    ("demo", demo::world),
];

/// A scene, ready to be run.
pub struct ParityScene {
    /// The name that `--only` and the report know the scene by.
    pub name: String,
    kind: SceneKind,
}

enum SceneKind {
    Named(SceneFn),
    Random(Rng, Sampling),
}

impl ParityScene {
    /// Runs the scene, and returns its comparisons.
    pub fn run(&self, harness: &mut Harness) -> Result<Vec<Comparison>> {
        harness.run(&self.name, |harness| match self.kind {
            SceneKind::Named(function) => function(harness),
            SceneKind::Random(rng, sampling) => random::scene(harness, rng, sampling),
        })
    }
}

/// The named scenes, then `random` scenes of `seed`, every other one with mips.
pub fn all(seed: u64, random: u32) -> Vec<ParityScene> {
    let named = NAMED.iter().map(|&(name, function)| ParityScene {
        name: name.into(),
        kind: SceneKind::Named(function),
    });
    let random = (0..random).map(|n| {
        let sampling = [Sampling::Magnified, Sampling::Mipped][n as usize % 2];
        ParityScene {
            name: format!("random-{n}"),
            kind: SceneKind::Random(Rng::new(seed).at(n.into()), sampling),
        }
    });
    named.chain(random).collect()
}
