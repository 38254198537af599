//! The sky's order and depth, skyboxes, and the first frame of a ghost.

use std::f32::consts::FRAC_1_SQRT_2;
use std::sync::Arc;
use std::time::Duration;

use anyhow::Result;
use benilla::glam::{Affine3A, Vec2, Vec3, vec3};
use benilla::math::color::Rgb8;
use benilla::math::daylight::{Profile, Record, Slot, TimeOfDay};
use benilla::math::model::BlendMode;
use benilla::math::sky::Disc;
use benilla::sky::{Ambience, Daylight, SkyTexture};
use benilla::{
    Batch, Building, BuildingDesc, Camera, Chunk, Group, GroupBatch, GroupVertex, Material, Model,
    ModelDesc, Name, Picture, Scene, Size, Texture, Track, View,
};

use super::horizon::set_horizon;
use super::props::*;
use super::{
    Harness,
    Sampling::{Magnified, Mipped},
};

const FOG: [u8; 3] = [10, 90, 40];
const NORTH_WEST: Vec3 = vec3(FRAC_1_SQRT_2, FRAC_1_SQRT_2, 0.0);
/// Where the sun is at 08:00.
pub const MORNING_SUN: Vec3 = vec3(0.62996, 0.62996, 0.45419);

fn color(bytes: [u8; 3]) -> Vec3 {
    Vec3::from(bytes.map(f32::from))
}

/// A cloudless sky of one colour. Its clouds, if it is given any, are flat red.
pub fn flat(sky: [u8; 3]) -> Record {
    Record {
        sky: [sky.into(); 5],
        fog_color: FOG.into(),
        cloud_base: Rgb8::new(255, 0, 0),
        cloud_slope: Rgb8::BLACK,
        cloud_glow: Rgb8::BLACK,
        ..Record::default()
    }
}

/// The sky of `record` at a time of day, from the origin.
pub fn sky_view(record: Record, time: &str, forward: Vec3, fov: f32) -> Result<View> {
    let mut view = View::new(Camera::look_at(Vec3::ZERO, forward).with_fov(fov), SIZE);
    view.time = time.parse()?;
    view.overrides.record = Some(record);
    Ok(view)
}

/// A scene in which these textures are of one colour, and the other discs and glares are clear.
pub fn painted(textures: &[(SkyTexture, [u8; 4])]) -> Scene {
    use SkyTexture::*;
    let clear = [Sun, WhiteMoon, SecondMoon, SunGlare, MoonGlare].map(|which| (which, [0; 4]));
    let mut scene = Scene::new();
    scene
        .sky
        .textures
        .extend(clear.iter().chain(textures).map(|&(which, rgba)| (which, Texture::solid(rgba))));
    scene
}

/// A point of the sky this many degrees up, in the north-west.
pub fn raised(degrees: f32) -> Vec3 {
    let Vec2 { x: level, y: up } = Vec2::from_angle(degrees.to_radians());
    NORTH_WEST * level + Vec3::Z * up
}

/// A ball around the eye, with a batch for each texture.
fn shell(layers: Vec<(Texture, Material)>) -> ModelDesc {
    let mut desc = ball(Texture::solid([0; 4]), Material::default());
    let all = desc.batches[0].indices.clone();
    desc.batches = layers
        .into_iter()
        .map(|(texture, material)| Batch { material, ..Batch::new(all.clone(), texture) })
        .collect();
    desc
}

pub fn gradient(harness: &mut Harness) -> Result<()> {
    let scene = painted(&[(SkyTexture::Sun, [200, 100, 20, 255])]);
    harness
        .compare(&scene, &sky_view(flat([58, 162, 207]), "08:00", raised(15.0), 50.0)?, Magnified)?
        .expect(
            "with nothing behind it the gradient lands as it is",
            raised(15.0),
            color([58, 162, 207]),
        )
        .expect("it is added to the sun", MORNING_SUN, color([255, 255, 227]))
        .expect("below the rim it is fog colour", raised(-5.0), color(FOG));

    let rings = Record {
        sky: [0, 60, 80, 100, 110].map(|red| Rgb8::new(red, 0, 0)),
        fog_color: Rgb8::new(120, 0, 0),
        ..flat([0; 3])
    };
    let comparison =
        harness.compare(&scene, &sky_view(rings, "12:00", raised(9.0), 20.0)?, Magnified)?;
    for (degrees, red) in [(16.79, 60), (9.84, 80), (3.72, 100), (1.83, 110), (0.0, 120)] {
        comparison.expect(
            &format!("the ring {degrees}° up has its band's colour"),
            raised(degrees),
            color([red, 0, 0]),
        );
    }

    // At 06:15 the sun's square reaches from 1.06452 above the eye, and fades below 0.4.
    let mut scene = painted(&[]);
    let halves =
        Texture::from_fn(
            Size::new(1, 8),
            |_, y| if y < 2 { [0, 200, 0, 255] } else { [200, 0, 0, 255] },
        );
    scene.sky.textures.insert(SkyTexture::Sun, one_level(&halves)?);
    let black = Record { fog_color: Rgb8::BLACK, ..flat([0; 3]) };
    harness
        .compare(&scene, &sky_view(black, "06:15", NORTH_WEST, 14.0)?, Magnified)?
        .within(2.0)
        .everywhere("a rising sun is upright, fades to the horizon and is cut there", |ray| {
            let at = ray.at(11.99777);
            let lower = vec3(200.0 * (at.z / 0.4).clamp(0.0, 1.0), 0.0, 0.0);
            let upper = (0.77..1.05).contains(&at.z).then_some(vec3(0.0, 200.0, 0.0));
            upper.or((at.z < 0.53).then_some(lower)).filter(|_| (at.x - at.y).abs() < 1.1)
        });
    wide_views(harness)
}

fn wide_views(harness: &mut Harness) -> Result<()> {
    const SKY: [u8; 3] = [58, 162, 207];
    let scene = painted(&[]);
    for (forward, fov, size) in [
        (NORTH_WEST, 179.0, SIZE),
        (raised(30.0), 179.0, SIZE),
        (Vec3::X, 70.0, Size::new(4096, 8)),
    ] {
        let view = View { size, ..sky_view(flat(SKY), "12:00", forward, fov)? };
        harness.compare(&scene, &view, Magnified)?.everywhere("the sky fills a wide view", |ray| {
            // The sky's colour turns into the fog's over the last 1.83°.
            let height = ray.at(1.0).normalize().z;
            if height > 0.04 { Some(color(SKY)) } else { (height < -0.005).then_some(color(FOG)) }
        });
    }
    Ok(())
}

pub fn mountain(harness: &mut Harness) -> Result<()> {
    use SkyTexture::*;
    const RED: [u8; 4] = [255, 0, 0, 255];
    let sheet = |material| Model::new(shell(vec![(Texture::solid(RED), material)]));
    let ghost = |material| -> Result<Scene> {
        let mut scene = Scene::new();
        scene.sky.skyboxes.insert(Ambience::DEATH_CLOUDS.into(), sheet(material)?);
        Ok(scene)
    };
    let mut stars = painted(&[]);
    stars.sky.stars = Some(sheet(translucent(BlendMode::Alpha))?);
    let mut moon = painted(&[(WhiteMoon, RED)]);
    moon.sky.stars = Some(Model::new(ModelDesc::default())?);
    let dark = flat([0, 0, 90]);
    let cloudy = Record { cloud_density: 1.0, ..flat([0, 0, 90]) };
    for (what, mut scene, record, time) in [
        ("generated stars", painted(&[]), dark, "00:00"),
        ("a model of stars", stars, dark, "00:00"),
        ("the sun", painted(&[(Sun, RED)]), dark, "07:00"),
        ("the moon", moon, dark, "02:45"),
        ("the gradient", painted(&[]), flat([200, 0, 0]), "12:00"),
        ("clouds", painted(&[]), cloudy, "12:00"),
        ("the glare of a sun above it", painted(&[(SunGlare, RED)]), dark, "08:00"),
        (
            "a skybox that writes depth",
            ghost(Material { no_depth_write: false, ..translucent(BlendMode::Opaque) })?,
            dark,
            "12:00",
        ),
        (
            "a skybox that tests none",
            ghost(Material { no_depth_test: true, ..translucent(BlendMode::Key) })?,
            dark,
            "12:00",
        ),
    ] {
        // A wall 20° high, 2.9 km away.
        set_horizon(&mut scene, 3600.0, |at| if at.x + at.y > 4100.0 { 1055.0 } else { -10.0 });
        let mut view = View {
            ghost: !scene.sky.skyboxes.is_empty(),
            ..sky_view(record, time, NORTH_WEST, 60.0)?
        };
        view.size = Size::new(128, 192);
        harness.compare(&scene, &view, Mipped)?.everywhere(
            &format!("nothing of {what} shows through a mountain"),
            |ray| {
                let at = ray.at(1.0);
                ((0.0..0.34).contains(&at.z) && (at.x - at.y).abs() < 0.4).then_some(color(FOG))
            },
        );
        view.show.horizon = false;
        harness.compare(&scene, &view, Mipped)?.law(
            "which it does with the mountain gone",
            |drawn| {
                let behind = |at: u32| {
                    drawn
                        .before
                        .pixel(20 + at % 88, 40 + at / 88)
                        .is_some_and(|pixel| pixel[0] > 40)
                };
                (0..88 * 56).any(behind).then_some(()).ok_or("it is not there".into())
            },
        );
    }
    Ok(())
}

pub fn order(harness: &mut Harness) -> Result<()> {
    use SkyTexture::*;
    const GREEN: [u8; 4] = [0, 255, 0, 255];
    // At 20:00 the sun is 5.1° up, and wider than this picture.
    let overcast = Record { cloud_density: 1.0, ..flat([0; 3]) };
    let sunset =
        View { size: Size::new(128, 96), ..sky_view(overcast, "20:00", raised(5.5), 2.5)? };
    harness.compare(&painted(&[(Sun, GREEN)]), &sunset, Magnified)?.law(
        "red clouds take from a green setting sun all that they cover",
        |drawn| {
            count(&drawn.before, sunset.size.area(), |pixel| {
                pixel[0] > 90 && (u16::from(pixel[0]) + u16::from(pixel[1])).abs_diff(255) <= 2
            })
        },
    );

    // The two are never up together, so the moon is moved.
    let mut eclipse = sky_view(flat([0; 3]), "08:00", MORNING_SUN, 10.0)?;
    eclipse.overrides.white_moon = Some(Disc { direction: MORNING_SUN, size: 0.5 });
    harness
        .compare(&painted(&[(Sun, GREEN), (WhiteMoon, [0, 0, 200, 255])]), &eclipse, Magnified)?
        .expect("the moon covers the sun", MORNING_SUN, color([0, 0, 200]))
        .expect("which shows around it", raised(28.8), color([0, 255, 0]));

    let mut scene = painted(&[(SunGlare, [0, 100, 0, 255])]);
    for (degrees, floating) in [(24.0, false), (30.0, true)] {
        let name = Name::at(raised(degrees) * 10.0 - Vec3::Z * 0.25, "", Rgb8::WHITE);
        scene.add_mark(Name { image: Texture::solid([200, 0, 50, 255]), floating, ..name })?;
    }
    harness
        .compare(&scene, &sky_view(flat([0; 3]), "08:00", MORNING_SUN, 20.0)?, Magnified)?
        .expect("the glare is added to the sky", MORNING_SUN, color([0, 100, 0]))
        .expect("a name is over the glare", raised(24.0), color([200, 0, 50]))
        .expect("even one that writes no depth", raised(30.0), color([200, 0, 50]));
    Ok(())
}

pub fn skybox(harness: &mut Harness) -> Result<()> {
    // The sheet is white all over, and has its stars in alpha: a band up from 45°.
    let stars =
        Texture::from_fn(Size::new(1, 16), |_, y| [255, 255, 255, if y < 4 { 100 } else { 0 }]);
    let backdrop = (Texture::solid([20, 30, 60, 255]), translucent(BlendMode::Opaque));
    let mut desc = shell(vec![backdrop, (one_level(&stars)?, translucent(BlendMode::AlphaAdd))]);
    desc.batches[1].alpha =
        Track { global_length: Some(2000), ..Track::linear([(0, 1.0), (2000, 0.0)]) };
    let skybox = Some(Model::new(desc)?);

    // A floor under the eye, and a roof beam behind it.
    let floor = corners(Vec3::NEG_Z, 2.0).into_iter().chain(corners(vec3(-5.0, -5.0, 3.0), 0.5));
    let vertices: Vec<_> = floor
        .map(|(position, uv)| GroupVertex { position, normal: Vec3::Z, uv, color: [255; 4] })
        .collect();
    let inside = |shows_skybox| -> Result<Scene> {
        let batches = vec![GroupBatch::new(0..12, Texture::solid([255; 4]))];
        let indices = [SQUARE, SQUARE.map(|corner| corner + 4)].concat();
        let groups = vec![Group {
            vertices: vertices.clone(),
            indices,
            batches,
            shows_skybox,
            ..Group::default()
        }];
        let mut scene =
            painted(&[(SkyTexture::Sun, [255; 4]), (SkyTexture::SunGlare, [255, 255, 255, 10])]);
        scene.add_building(
            Building::new(BuildingDesc { groups, skybox: skybox.clone() })?,
            Affine3A::IDENTITY,
        )?;
        scene.add_instance(place(
            card(30.0, Texture::solid([220, 30, 0, 128]), translucent(BlendMode::Alpha)),
            raised(12.0) * 200.0,
        )?)?;
        Ok(scene)
    };
    let mut scene = inside(true)?;
    let mut view = sky_view(flat([0, 200, 0]), "08:00", raised(40.0), 70.0)?;
    harness
        .compare(&scene, &view, Magnified)?
        .expect(
            "a building's skybox replaces the sky, sun and glare",
            MORNING_SUN,
            color([20, 30, 60]),
        )
        .expect(
            "an added sheet gives only what its alpha holds",
            raised(65.0),
            color([120, 130, 160]),
        )
        .within(2.0)
        .expect("it is under a far translucent", raised(12.0), color([120, 30, 30]));
    scene.set_time(Duration::from_secs(1));
    harness.compare(&scene, &view, Magnified)?.expect(
        "it is animated",
        raised(65.0),
        color([70, 80, 110]),
    );

    let own = Model::new(shell(vec![(
        Texture::solid([90, 0, 90, 255]),
        translucent(BlendMode::Opaque),
    )]))?;
    scene.sky.skyboxes.insert(Ambience::DEATH_CLOUDS.into(), own);
    view.ghost = true;
    harness.compare(&scene, &view, Magnified)?.expect(
        "a ghost's skybox wins",
        raised(65.0),
        color([90, 0, 90]),
    );

    view.ghost = false;
    view.time = "05:00".parse()?;
    harness.compare(&inside(false)?, &view, Magnified)?.expect(
        "with no group to show it, the sky stays",
        raised(65.0),
        color([0, 200, 0]),
    );
    Ok(())
}

pub fn ghost(harness: &mut Harness) -> Result<()> {
    const LIGHT: [u8; 3] = [60, 10, 0];
    const SKYBOX: [u8; 3] = [0, 0, 40];
    // Fog is a wall at 40 yards, and there is no bloom, so that every pixel is one known colour.
    let ambient = LIGHT.into();
    let diffuse = Rgb8::BLACK;
    let death =
        Record { ambient, diffuse, fog_end: 40.0, fog_start_fraction: 1.0, ..flat([255; 3]) };
    let mut scene = Scene::new();
    scene.sky.daylight = Daylight::constant(Record::default());
    let base = &mut scene.sky.daylight.base;
    base.profiles[Slot::Death as usize] = Arc::new(Profile::through(&[(TimeOfDay::NOON, death)]));
    base.ghost_skybox = Some("dead".into());
    let texture = Texture::solid(Rgb8::from(SKYBOX).with_alpha(255));
    let unfogged = Material { unfogged: true, ..translucent(BlendMode::Opaque) };
    scene.sky.skyboxes.insert("dead".into(), Model::new(shell(vec![(texture, unfogged)]))?);
    for at in 0..3 * 8 {
        scene.set_chunk(chunk(at % 8 - 4, -1 - at / 8)?, Chunk::flat(-10.0))?;
    }

    let dead = |bytes| {
        let luma = color(bytes).dot(vec3(0.299, 0.587, 0.144)) / 255.0;
        (255.0 * luma + color([0x53, 0x93, 0xA8]) * 4.0 * luma * (1.0 - luma))
            .min(Vec3::splat(255.0))
    };
    let living = View { size: SIZE, ..View::default() };
    let blank = Picture::new(SIZE, vec![0; 4 * SIZE.area()])?;
    harness
        .finish(&blank, |renderer| {
            renderer.draw(&scene, &living)?;
            renderer.render(&scene, &View { ghost: true, ..living.clone() })
        })?
        .after_glow(
            "the first ghost frame has the death light and fog, its skybox and the death combine",
            |ray| {
                let depth = ray.depth(Vec3::Z * -10.0, Vec3::Z);
                [(0.0..39.0, LIGHT), (41.0..95.0, FOG), (f32::MIN..0.0, SKYBOX)]
                    .into_iter()
                    .find(|band| band.0.contains(&depth))
                    .map(|band| dead(band.1))
            },
        );
    Ok(())
}
