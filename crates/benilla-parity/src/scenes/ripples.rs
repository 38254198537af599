//! The laws of ripples and wakes.

use std::ops::RangeInclusive;
use std::time::Duration;

use anyhow::Result;
use benilla::glam::{Affine3A, UVec2, Vec2, Vec3, vec2};
use benilla::math::color::Rgb8;
use benilla::{
    Camera, Chunk, Group, Liquid, LiquidKind, ModelDesc, Picture, Pool, Scene, Size, Texture, Wader,
};

use super::buildings::{add_floor, build};
use super::liquids::{CLEAR_WATER, CLEAR_WATER_ALPHA, lake};
use super::props::*;
use super::{
    Harness,
    Sampling::{Magnified, Mipped},
};

/// The height of the [`lake`]'s surface.
const SURFACE: f32 = 10.0;

/// Adds a unit that has no mesh, with its feet a yard under `at`.
fn wade(scene: &mut Scene, at: Vec3, wader: Wader) -> Result<()> {
    let unit = scene.add_instance(place(ModelDesc::default(), at - Vec3::Z)?)?;
    Ok(scene.set_wader(unit, wader)?)
}

/// Holds if one channel of the pixel `at` is in a range.
fn channel_is(
    picture: &Picture,
    at: UVec2,
    channel: usize,
    range: RangeInclusive<u8>,
) -> Result<(), String> {
    let pixel = picture.pixel(at.x, at.y).ok_or("it is off the picture")?;
    range.contains(&pixel[channel]).then_some(()).ok_or(format!("it is {pixel:?}"))
}

pub fn rings_and_wakes(harness: &mut Harness) -> Result<()> {
    let mut view = view_down(spot(0.0, 0.0, 22.0), WHITE_LIGHT);
    let mut scene = lake(&mut view)?;
    scene.set_time(Duration::from_secs(100));
    // The lake is dry west of its middle, where a building has a pool of one cell instead.
    let level = Liquid::level(LiquidKind::River, SURFACE, 20);
    let pool = Liquid { cells: [1, 1], points: level.points[..4].into(), wet: vec![true], ..level };
    let wet = (0..64).map(|cell| cell % 8 >= 4).collect();
    let liquids = vec![Liquid { wet, ..Liquid::level(LiquidKind::River, SURFACE, 20) }];
    scene.set_chunk(chunk(0, 0)?, Chunk { liquids, ..ground([0; 4]) })?;
    let pool = Pool { liquid: pool, corner: Vec2::splat(-2.0), color: Rgb8::BLACK, flows: false };
    let in_pool = spot(0.0, 6.0, SURFACE);
    let placement =
        Affine3A::from_translation(in_pool.with_z(0.0)) * Affine3A::from_rotation_z(1.0);
    let mut basin = Group { pool: Some(pool), ..Group::default() };
    add_floor(&mut basin, Vec3::Z, 2.0, [255; 4], Texture::solid([0, 0, 0, 255]));
    build(&mut scene, vec![basin], placement)?;

    scene.art.ripple = Some(Texture::solid([100, 0, 0, 255]));
    scene.art.wake = Some(Texture::solid([0, 40, 0, 255]));
    let standing = spot(-4.0, -7.0, SURFACE);
    let running = spot(3.0, -0.7, SURFACE);
    wade(&mut scene, standing, Wader::new(2.0))?;
    wade(&mut scene, in_pool, Wader::new(2.0))?;
    wade(&mut scene, running, Wader { velocity: vec2(7.0, 0.0), ..Wader::new(2.0) })?;

    // A still unit's rings overlap, so that their alphas add up to between 0.3 and 0.85.
    const RINGS: RangeInclusive<u8> = 30..=85;
    let water = CLEAR_WATER * CLEAR_WATER_ALPHA;
    let comparison = harness.compare(&scene, &view, Magnified)?;
    let [ring, pool_ring, wake] =
        [standing, in_pool, running - Vec3::X * 2.0].map(|point| comparison.pixel_of(point));
    comparison
        .law("a still unit's rings are added", |drawn| channel_is(&drawn.before, ring, 0, RINGS))
        .law("over the water, which stays", |drawn| channel_is(&drawn.before, ring, 2, 98..=101))
        .law("a pool has them too", |drawn| channel_is(&drawn.before, pool_ring, 0, RINGS))
        .law("a wake trails a runner", |drawn| channel_is(&drawn.before, wake, 1, 60..=160))
        .within(2.0)
        .expect("and does not lead it", running + Vec3::X, water)
        .expect("nor lie on dry ground", spot(0.0, 0.3, SURFACE), Vec3::ZERO)
        .expect("rings stay within two thirds of a yard", standing + Vec3::X * 0.75, water);

    let mut from_below = view.clone();
    from_below.camera = Camera::look_at(standing - Vec3::Z * 5.0, standing);
    let comparison = harness.compare(&scene, &from_below, Magnified)?;
    let ring = comparison.pixel_of(standing);
    comparison.law("rings show from below", |drawn| channel_is(&drawn.before, ring, 0, RINGS));

    // The half of this wake that is to the runner's right is black.
    let half = |x, _| [0, if x < 8 { 0 } else { 40 }, 0, 255];
    scene.art.wake = Some(one_level(&Texture::from_fn(Size::new(16, 16), half))?);
    let comparison = harness.compare(&scene, &view, Magnified)?;
    let left = comparison.pixel_of(running + Vec3::new(-2.0, 0.4, 0.0));
    comparison
        .law("a wake's u grows to the left", |drawn| channel_is(&drawn.before, left, 1, 60..=160))
        .within(2.0)
        .expect("from its right", running + Vec3::new(-2.0, -0.4, 0.0), water);

    scene.art.ripple = None;
    scene.art.wake = None;
    view.camera = Camera::look_at(spot(-6.0, -9.0, 14.0), spot(-1.0, -4.0, SURFACE));
    harness.compare(&scene, &view, Mipped)?.law("the built-in art shows", |drawn| {
        count(&drawn.before, 200, |pixel| (10..200).contains(&pixel[1]))
    });
    Ok(())
}
