//! The weather's place among the sky's draws, and its lean, splashes, mist and sand.

use std::time::Duration;

use anyhow::Result;
use benilla::glam::{IVec2, Vec3, ivec2, vec2};
use benilla::math::daylight::Record;
use benilla::math::fog::Fog;
use benilla::math::weather::{Kind, Quality, Weather};
use benilla::sky::SkyTexture;
use benilla::{Camera, Chunk, Layer, Lens, Picture, Size, Texture, View, Weights};

use super::props::*;
use super::sky::{MORNING_SUN, flat, painted, raised, sky_view};
use super::{
    Harness,
    Sampling::{Magnified, Mipped},
};

const CLEAR: [u8; 4] = [0; 4];

/// Northwards in a weather, under a sky of one colour. The fog is red, and hides all that it reaches.
fn northwards(weather: Weather, sky: [u8; 3], fov: f32) -> View {
    let camera = Camera::look_at(Vec3::ZERO, Vec3::X).with_fov(fov);
    let mut view = View { weather, ..View::new(camera, SIZE) };
    view.overrides.record = Some(Record { fog_color: sky.into(), ..flat(sky) });
    view.overrides.fog = Some(Fog { color: Vec3::X, start: 0.0, end: 1.0 });
    view
}

/// The direction, of those given in pixels, along which dark pixels most often lie in pairs.
fn streak_direction(picture: &Picture, directions: [IVec2; 3]) -> Option<IVec2> {
    let is_dark = |at: IVec2| picture.pixel(at.x as u32, at.y as u32).is_some_and(|[r, ..]| r < 50);
    let Size { width, height } = picture.size();
    let pixels = (0..height as i32).flat_map(|y| (0..width as i32).map(move |x| ivec2(x, y)));
    let pairs =
        |&step: &IVec2| pixels.clone().filter(|&at| is_dark(at) && is_dark(at + step)).count();
    directions.into_iter().max_by_key(pairs)
}

pub fn order(harness: &mut Harness) -> Result<()> {
    // A full storm puts the glare out, so this one is half-way up: the sun's alpha is 127.
    let weather = Weather::default().toward(Weather::new(Kind::Rain, 1.0), 5.0);
    let rainy = |record| {
        let mut view = View { weather, ..sky_view(record, "08:00", MORNING_SUN, 6.0)? };
        // Short of where drops fade, so that each is wholly black.
        view.camera.far_clip = 60.0;
        anyhow::Ok(view)
    };
    let drops = (SkyTexture::RainDrop, [0, 0, 0, 255]);
    harness
        .compare(
            &painted(&[drops]),
            &rainy(Record { cloud_density: 1.0, ..flat([0; 3]) })?,
            Magnified,
        )?
        .law("black rain is in front of red clouds", |drawn| {
            count(&drawn.before, 200, |pixel| pixel[0] == 0)
        })
        .law("which fill the rest", |drawn| {
            count(&drawn.before, SIZE.area() / 2, |pixel| pixel[0] > 150)
        });
    harness
        .compare(
            &painted(&[drops, (SkyTexture::SunGlare, [0, 255, 0, 255])]),
            &rainy(flat([200, 0, 0]))?,
            Magnified,
        )?
        .law("black rain is in front of a red sky", |drawn| {
            count(&drawn.before, 200, |pixel| pixel[0] == 0)
        })
        .law("and behind a green glare", |drawn| {
            count(&drawn.before, SIZE.area(), |pixel| pixel[1].abs_diff(127) <= 1)
        });

    let mut distant = View { weather, ..sky_view(flat([100, 0, 0]), "08:00", raised(20.0), 6.0)? };
    distant.camera.lens = Lens::Perspective { fov: 6.0, near: 70.0 };
    let scene = painted(&[drops]);
    harness.compare(&scene, &distant, Mipped)?.law("rain still shows at 70 yards", |drawn| {
        count(&drawn.before, 50, |pixel| pixel[0] < 80)
    });
    distant.camera.lens = Lens::Perspective { fov: 6.0, near: 75.0 };
    harness
        .compare(&scene, &distant, Magnified)?
        .everywhere("and has faded out by 75", |_| Some(Vec3::X * 100.0));

    let layers = vec![Layer::new(waves(16, 1), Weights::Full)];
    let mut scene = scene_of(Chunk { layers, ..Chunk::flat(0.0) })?;
    scene.set_time(Duration::from_secs(1000));
    for kind in [Kind::Rain, Kind::Snow] {
        let camera = Camera::look_at(spot(-15.0, 0.0, 2.0), spot(0.0, 0.0, 1.0)).with_fov(15.0);
        harness
            .compare(
                &scene,
                &View { weather: Weather::new(kind, 0.4), ..View::new(camera, SIZE) },
                Mipped,
            )?
            .shows_detail();
    }
    Ok(())
}

pub fn lean(harness: &mut Harness) -> Result<()> {
    let scene = painted(&[(SkyTexture::RainDrop, [0, 0, 0, 255])]);
    let mut view = northwards(Weather::new(Kind::Rain, 0.5), [200, 0, 0], 12.0);
    let directions = [ivec2(-8, -8), ivec2(0, -8), ivec2(8, -8)];
    for (west, law, wanted) in [
        (30.0, "tails tip 45° to the left as the player flies left", directions[0]),
        (0.0, "stand upright as the player does", directions[1]),
        (-30.0, "and tip to the right", directions[2]),
    ] {
        view.player.velocity = vec2(0.0, west);
        harness.compare(&scene, &view, Mipped)?.law(law, |drawn| {
            let seen = streak_direction(&drawn.before, directions);
            (seen == Some(wanted)).then_some(()).ok_or(format!("they lie along {seen:?}"))
        });
    }
    Ok(())
}

pub fn splashes(harness: &mut Harness) -> Result<()> {
    let mut scene = scene_of(ground([100, 100, 100, 0]))?;
    // Each frame doubles the picture's red if it is in the first column, and its green if it is
    // in the last row. Each takes away the blue.
    let doubles = |holds: bool| if holds { 255 } else { 128 };
    let frames = |x, y| [doubles(x < 16), doubles(y >= 48), 0, 255];
    let frames = one_level(&Texture::from_fn(Size::new(64, 64), frames))?;
    scene.sky.textures.insert(SkyTexture::Splash, frames);
    scene.sky.textures.insert(SkyTexture::RainDrop, Texture::solid([128; 4]));
    scene.sky.textures.insert(SkyTexture::Mist, Texture::solid(CLEAR));
    let camera = Camera::look_at(spot(-6.0, 0.0, 4.0), spot(0.0, 0.0, 0.0)).with_fov(25.0);
    let mut view = plain(camera, SIZE, WHITE_LIGHT);
    view.show.sky = true;
    view.weather = Weather::new(Kind::Rain, 1.0);
    scene.sky.quality = Quality::Highest;
    let shows = |picture: &Picture, [red, green]: [u8; 2]| {
        let near = |seen: u8, wanted: u8| seen.abs_diff(wanted) <= 3;
        count(picture, 20, |pixel| near(pixel[0], red) && near(pixel[1], green) && pixel[2] == 0)
    };
    harness
        .compare(&scene, &view, Mipped)?
        .law("a new splash shows the first column", |drawn| shows(&drawn.before, [200, 100]))
        .law("an older one another", |drawn| shows(&drawn.before, [100, 100]))
        .law("and some play the last row", |drawn| shows(&drawn.before, [100, 200]));
    Ok(())
}

pub fn mist(harness: &mut Harness) -> Result<()> {
    let textures = [(SkyTexture::Snowflake, CLEAR), (SkyTexture::Mist, [120, 255, 255, 255])];
    let mut scene = painted(&textures);
    scene.set_time(Duration::from_secs(50));
    let view = northwards(Weather::new(Kind::Snow, 0.7), [0, 0, 120], 90.0);
    harness
        .compare(&scene, &view, Mipped)?
        .law("mist mixes the sky with its texel times the fog's colour, unfogged", |drawn| {
            let is_mixed =
                |pixel: &[u8]| (u32::from(pixel[0]) + u32::from(pixel[2])).abs_diff(120) <= 4;
            count(&drawn.before, SIZE.area(), |pixel| is_mixed(pixel) && pixel[1] == 0)
        })
        .law("far puffs are opaque", |drawn| count(&drawn.before, 500, |pixel| pixel[0] > 117))
        .law("near or fading ones are not", |drawn| {
            count(&drawn.before, 500, |pixel| (20..100).contains(&pixel[0]))
        });

    let lighter = View { weather: Weather::new(Kind::Snow, 0.62), ..view };
    harness
        .compare(&scene, &lighter, Magnified)?
        .everywhere("lighter snow has none", |_| Some(Vec3::Z * 120.0));
    Ok(())
}

pub fn sand(harness: &mut Harness) -> Result<()> {
    let scene = painted(&[(SkyTexture::SandMist, CLEAR)]);
    let mut view = northwards(Weather::new(Kind::Sand, 0.5), [0, 0, 120], 4.0);
    // At this width the nearest grains are three pixels wide.
    view.size = Size::new(1200, 48);
    harness
        .compare(&scene, &view, Mipped)?
        .law("grains have the fog's colour", |drawn| {
            count(&drawn.before, 40, |pixel| pixel[..3] == [255, 0, 0])
        })
        .law("and are small", |drawn| {
            count(&drawn.before, view.size.area() * 9 / 10, |pixel| pixel[0] == 0)
        });

    let view = northwards(view.weather, [0, 0, 120], 70.0);
    harness.compare(&painted(&[]), &view, Mipped)?.law("the built-in mist is a veil", |drawn| {
        count(&drawn.before, SIZE.area() / 4, |pixel| (20..235).contains(&pixel[0]))
    });
    Ok(())
}
