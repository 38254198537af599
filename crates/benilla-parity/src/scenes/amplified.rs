//! Pictures in which a driver's rounding grows past the magnified bound. Each has a bound of its own,
//! which follows from the same two freedoms: a filter may round by a byte, and so may a write.

use anyhow::Result;
use benilla::glam::Vec3;
use benilla::math::color::Rgb8;
use benilla::math::daylight::{Record, WaterShade};
use benilla::math::model::BlendMode;
use benilla::{Chunk, Liquid, LiquidKind, Material, Size, Texture};

use super::props::*;
use super::{Harness, Sampling};

/// The bytes by which a filter, or a write, may round.
const ROUNDING: f32 = 1.0;

/// The most that a pixel may be out after a blend, if it was `beneath` out before.
fn after_blend(mode: BlendMode, beneath: f32) -> f32 {
    // Each arm gives the slopes by the colour beneath, and by the texel's colour and alpha together.
    let (by_beneath, by_texel) = match mode {
        BlendMode::Alpha | BlendMode::AlphaAdd => (1.0, 2.0),
        BlendMode::Multiply2x => (2.0, 2.0),
        _ => (1.0, 1.0),
    };
    by_beneath * beneath + by_texel * ROUNDING + ROUNDING
}

pub fn stacked_blends(harness: &mut Harness) -> Result<()> {
    use BlendMode::{Add, Alpha, AlphaAdd, Multiply, Multiply2x};
    for modes in
        [[Multiply2x, Alpha, Multiply], [Multiply, AlphaAdd, Alpha], [Multiply, Add, Multiply]]
    {
        let mut scene = scene_of(ground([90, 120, 60, 0]))?;
        let mut bound = ROUNDING;
        for (height, mode) in (1..).zip(modes) {
            let pane = card(14.0, one_level(&waves(16, height))?, translucent(mode));
            scene.add_instance(place(pane, spot(0.0, 0.0, height as f32))?)?;
            bound = after_blend(mode, bound);
        }
        let sampling = Sampling::Amplified(bound as u8);
        harness.compare(&scene, &overhead(WHITE_LIGHT), sampling)?.shows_detail();
    }
    Ok(())
}

/// Water adds its texel's colour, and its alpha times a glint of up to 1¼. Then it blends.
pub fn bright_water(harness: &mut Harness) -> Result<()> {
    let liquids = vec![Liquid::level(LiquidKind::River, 1.0, 20)];
    let mut scene = scene_of(Chunk { liquids, ..ground([30, 40, 20, 0]) })?;
    let dim = |byte: &u8| byte / 2;
    let frame = waves(8, 3).levels()[0].iter().map(dim).collect();
    scene.art.liquids[LiquidKind::River as usize] =
        vec![Texture::with_levels(Size::new(8, 8), vec![frame])?];
    let mut view = view_down(spot(-6.0, 0.0, 9.0), LOW_SUN);
    let river = WaterShade { color: [Rgb8::new(10, 30, 60); 2], alpha: [0.9; 2] };
    view.overrides.record = Some(Record { river, ..Record::default() });
    let bound = (ROUNDING + 1.25 * ROUNDING + ROUNDING).ceil();
    harness.compare(&scene, &view, Sampling::Amplified(bound as u8))?.shows_detail();
    Ok(())
}

/// The alpha of this cut-out crosses the key so slowly that a byte moves its outline by 30 pixels. So
/// each pixel must lie between the CPU's pictures with a byte less and a byte more.
pub fn level_cut_out(harness: &mut Harness) -> Result<()> {
    let with_alpha = |least: u8| {
        let texel = |x, y| [200, 60, 20, least + x as u8 + y as u8];
        let texture = one_level(&Texture::from_fn(Size::new(4, 4), texel))?;
        let mut key =
            card(12.0, texture, Material { blend: BlendMode::Key, ..Material::default() });
        key.batches[0].stage.wrap = [benilla::Wrap::Clamp; 2];
        let mut scene = scene_of(ground([20, 90, 200, 0]))?;
        scene.add_instance(place(key, spot(0.0, 0.0, 1.0))?)?;
        anyhow::Ok(scene)
    };
    let view = map_view(1, WHITE_LIGHT);
    harness
        .compare_between(&with_alpha(221)?, &[with_alpha(220)?, with_alpha(222)?], &view)?
        .expect("alpha 221 is dropped", spot(11.0, 11.0, 1.0), Vec3::new(20.0, 90.0, 200.0))
        .expect("alpha 227 is kept", spot(-11.0, -11.0, 1.0), Vec3::new(200.0, 60.0, 20.0));
    Ok(())
}
