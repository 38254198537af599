//! Glow and death by themselves.

use anyhow::Result;
use benilla::glam::{Vec3, vec3};
use benilla::{Glow, Picture, Size};

use super::Harness;

pub fn examples(harness: &mut Harness) -> Result<()> {
    let death = Glow { death: true, ..Glow::default() };
    let examples = [
        (128, Glow::default(), Vec3::splat(169.574)),
        (64, death, vec3(146.411, 200.221, 217.877)),
        (255, death, Vec3::splat(255.0)),
    ];
    for (grey, glow, color) in examples {
        let size = Size::new(37, 21);
        let input = Picture::new(size, [grey, grey, grey, 255].repeat(size.area()))?;
        harness
            .finish(&input, |renderer| renderer.glow(&input, glow))?
            .after_glow("a flat grey follows the formula", |_| Some(color));
    }
    Ok(())
}

pub fn float_input(harness: &mut Harness) -> Result<()> {
    let size = Size::new(90, 70);
    let floats = |bright: f32, dark: f32| -> Vec<[f32; 4]> {
        let in_square = |at: usize| (at % 90).abs_diff(45) < 7 && (at / 90).abs_diff(35) < 7;
        let pixel =
            |at| if in_square(at) { [bright, bright, bright, 1.0] } else { [0.2, dark, 0.4, 1.0] };
        (0..size.area()).map(pixel).collect()
    };
    let plain = floats(1.0, 0.0);
    let wild = floats(8.0, f32::NAN);
    let bytes = plain.as_flattened().iter().map(|value| (value * 255.0).round() as u8);
    let input = Picture::new(size, bytes.collect())?;
    let of_bytes =
        harness.finish(&input, |renderer| renderer.glow(&input, Glow::default()))?.drawn.clone();
    for (law, floats) in
        [("floats glow as bytes do", plain), ("8.0 glows like 1.0, and NaN like 0", wild)]
    {
        harness
            .finish(&input, |renderer| {
                renderer.glow_floats(size, floats.as_flattened(), Glow::default())
            })?
            .same_as(law, &of_bytes);
    }
    Ok(())
}
