//! Four samples in each pixel.

use anyhow::Result;
use benilla::data::demo::Demo;
use benilla::glam::{Affine3A, Vec2, Vec3, Vec4, Vec4Swizzles, vec2, vec3};
use benilla::math::color::Rgb8;
use benilla::math::fog::Fog;
use benilla::math::model::BlendMode;
use benilla::math::terrain::vertex_uv;
use benilla::math::wmo::Surface;
use benilla::{
    Adapter, Batch, Camera, Chunk, Group, Lens, Material, ModelDesc, Picture, Samples, Scene, Size,
    Texture, Vertex, View,
};

use super::Harness;
use super::Sampling::{Magnified, Mipped};
use super::buildings::{add_floor, build};
use super::props::*;
use crate::Rasteriser;

/// The standard positions, in sixteenths of a pixel from its top left corner.
const POSITIONS: [Vec2; 4] = [vec2(6.0, 2.0), vec2(14.0, 6.0), vec2(2.0, 10.0), vec2(10.0, 14.0)];
const GREEN: [u8; 4] = [40, 200, 80, 255];

/// The view with four samples, on a transparent background.
fn multisampled(view: View) -> View {
    View { samples: Samples::Four, background: Some([0; 4]), ..view }
}

/// The point of the world that the map view shows at a column and a row, and at a height.
fn on_map(at: Vec3) -> Vec3 {
    vec3(-at.y * PIXEL, -at.x * PIXEL, at.z)
}

/// Each pixel's top left corner, and its bytes.
fn pixels(picture: &Picture) -> impl Iterator<Item = (Vec2, Vec4)> {
    let width = picture.size().width;
    picture.rgba().as_chunks::<4>().0.iter().zip(0..).map(move |(bytes, at)| {
        (vec2((at % width) as f32, (at / width) as f32), Vec4::from(bytes.map(f32::from)))
    })
}

/// Checks that some pixels are partly covered, and that each pixel is `color` times its coverage.
/// A filter, the write and the resolve may round, by 2 bytes together.
fn is_one_color(picture: &Picture, color: [u8; 4]) -> Result<(), String> {
    is_near_one_color(picture, color, 0.0)
}

/// As [`is_one_color`], where the samples themselves may be `spread` bytes from `color`.
fn is_near_one_color(picture: &Picture, color: [u8; 4], spread: f32) -> Result<(), String> {
    for (at, seen) in pixels(picture) {
        let wanted = rgb(color) * seen.w / 255.0;
        if !seen.xyz().abs_diff_eq(wanted, 2.0 + spread * seen.w / 255.0) {
            return Err(format!("{at} is {seen}, not {wanted:.2}"));
        }
    }
    let partial = pixels(picture).filter(|(_, seen)| seen.w > 0.0 && seen.w < 255.0).count();
    if partial < 20 { Err(format!("only {partial} pixels are partly covered")) } else { Ok(()) }
}

/// A flat convex polygon of one colour, which is blended if its alpha is under 255.
struct Polygon {
    /// Columns, rows and heights, clockwise on the screen. The first two are whole sixteenths,
    /// which no driver's snapping moves.
    corners: &'static [Vec3],
    rgba: [u8; 4],
}

/// The opaque ones come first.
const POLYGONS: [Polygon; 4] = [
    Polygon {
        corners: &[vec3(20.25, 15.5, 5.0), vec3(230.0, 40.125, 5.0), vec3(60.5, 200.75, 5.0)],
        rgba: [250, 40, 20, 255],
    },
    // This one passes through the first.
    Polygon {
        corners: &[vec3(40.0, 60.5, 0.0), vec3(240.5, 90.0, 9.0), vec3(150.125, 240.0, 14.0)],
        rgba: [20, 60, 240, 255],
    },
    // This one is thinner than a pixel.
    Polygon {
        corners: &[vec3(5.0, 210.0, 20.0), vec3(250.0, 247.0, 20.0), vec3(250.0, 247.5, 20.0)],
        rgba: [255, 255, 255, 255],
    },
    // The two triangles of this one share a diagonal.
    Polygon {
        corners: &[
            vec3(100.25, 5.25, 30.0),
            vec3(200.75, 5.25, 30.0),
            vec3(200.75, 150.5, 30.0),
            vec3(100.25, 150.5, 30.0),
        ],
        rgba: [0, 250, 100, 128],
    },
];

impl Polygon {
    fn model(&self) -> ModelDesc {
        let mode = if self.rgba[3] == 255 { BlendMode::Opaque } else { BlendMode::Alpha };
        let material = Material { no_depth_write: mode == BlendMode::Alpha, ..translucent(mode) };
        let fan = 2..self.corners.len() as u32;
        let indices: Vec<_> = fan.flat_map(|last| [0, last - 1, last]).collect();
        let batch = Batch::new(0..indices.len() as u32, Texture::solid(self.rgba));
        let vertex = |&at| Vertex::new(on_map(at), Vec3::Z, Vec2::ZERO);
        ModelDesc {
            vertices: self.corners.iter().map(vertex).collect(),
            indices,
            batches: vec![Batch { material, ..batch }],
            ..ModelDesc::default()
        }
    }

    /// How many pixels inside the outline a point is. Outside, it is negative.
    fn inset(&self, point: Vec2) -> f32 {
        let edges = self.corners.iter().zip(self.corners.iter().cycle().skip(1));
        let insets = edges
            .map(|(from, to)| (to - from).truncate().normalize().perp_dot(point - from.truncate()));
        insets.fold(f32::INFINITY, f32::min)
    }

    fn height(&self, point: Vec2) -> f32 {
        let first = self.corners[0];
        let normal = (self.corners[1] - first).cross(self.corners[2] - first);
        first.z - normal.truncate().dot(point - first.truncate()) / normal.z
    }
}

/// The premultiplied RGBA at one point, unless it is too near an edge or a crossing to tell.
/// Depths are compared at `depth_point`.
fn sample(point: Vec2, depth_point: Vec2) -> Option<Vec4> {
    let mut color = Vec4::ZERO;
    let mut top = f32::NEG_INFINITY;
    for polygon in &POLYGONS {
        let inset = polygon.inset(point);
        let height = polygon.height(depth_point);
        if inset.abs() < 0.01 || (inset > 0.0 && (height - top).abs() < 0.002) {
            return None;
        }
        if inset > 0.0 && height > top {
            color = color.lerp(rgb(polygon.rgba).extend(255.0), f32::from(polygon.rgba[3]) / 255.0);
            top = height;
        }
    }
    Some(color)
}

fn is_the_mean_of_its_samples(picture: &Picture, rasteriser: Rasteriser) -> Result<(), String> {
    let mut untold = 0;
    for (corner, seen) in pixels(picture) {
        let samples = POSITIONS.iter().map(|&position| {
            let mirrored = position.with_x(16.0 - position.x);
            let for_depth = if rasteriser.mirrors_sample_depth { mirrored } else { position };
            sample(corner + position / 16.0, corner + for_depth / 16.0)
        });
        match samples.sum::<Option<Vec4>>() {
            // The blend and the resolve may each round by a byte.
            Some(sum) if seen.abs_diff_eq(sum / 4.0, 2.0) => {}
            Some(sum) => return Err(format!("{corner} is {seen}, not {:.2}", sum / 4.0)),
            None => untold += 1,
        }
    }
    if untold > 300 { Err(format!("{untold} pixels were left out")) } else { Ok(()) }
}

pub fn coverage(harness: &mut Harness) -> Result<()> {
    let mut scene = Scene::new();
    for polygon in &POLYGONS {
        scene.add_instance(place(polygon.model(), Vec3::ZERO)?)?;
    }
    let rasteriser = harness.rasteriser;
    harness
        .compare(&scene, &multisampled(map_view(1, WHITE_LIGHT)), Magnified)?
        .law("a pixel is the mean of its four samples, in alpha too", |drawn| {
            is_the_mean_of_its_samples(&drawn.before, rasteriser)
        })
        .law("glow keeps the coverage, and only adds light", |drawn| {
            let mut pairs = pixels(&drawn.before).zip(pixels(&drawn.after));
            match pairs.find(|((_, old), (_, new))| old.w != new.w || new.cmplt(*old).any()) {
                Some(((at, old), (_, new))) => Err(format!("{at} goes from {old} to {new}")),
                None => Ok(()),
            }
        });
    Ok(())
}

/// A level surface that is so nearly edge-on that it covers only the lowest sample of a row. Its
/// plane passes that row's centres a whole chunk past its far side, where its colour would be black.
pub fn thin(harness: &mut Harness) -> Result<()> {
    // A pixel is a yard, and the surface reaches from ¾ of a pixel below the middle to 1.
    let forward = vec3(CHUNK_YARDS, 0.0, -0.25);
    let target = spot(0.0, 0.0, 0.875);
    let lens = Lens::Orthographic { height: SIZE.height as f32 };
    let camera = Camera { lens, ..Camera::look_at(target - forward * 3.0, target) };
    let view = multisampled(plain(camera, SIZE, WHITE_LIGHT));
    // From 120 on the near side to 60 on the far side.
    let grey = |south: f32| (60.0 + 60.0 * south).round() as u8;

    let colors = std::array::from_fn(|vertex| {
        let grey = grey(vertex_uv(vertex as u32).y);
        Rgb8::new(grey, grey, grey)
    });
    let with_ground = scene_of(Chunk { colors: Some(Box::new(colors)), ..ground([127; 4]) })?;

    let mut room = Group { interior: true, ..Group::default() };
    let white = Texture::solid([255; 4]);
    add_floor(&mut room, spot(0.0, 0.0, 0.0), CHUNK_YARDS / 2.0, [0; 4], white).surface =
        Surface::Baked;
    for vertex in &mut room.vertices {
        vertex.color[..3].fill(grey(vertex.uv.y));
    }
    let mut with_floor = Scene::new();
    build(&mut with_floor, vec![room], Affine3A::IDENTITY)?;

    // Snapping moves a vertex by up to half a step, and the grey changes by 60 in a quarter pixel.
    let spread = 60.0 * 4.0 * 0.5 / 2.0_f32.powi(harness.rasteriser.subpixel_bits as i32);
    for scene in [with_ground, with_floor] {
        harness
            .compare(&scene, &view, Magnified)?
            .law("a sliver has the colour of the sample that it covers", |drawn| {
                is_near_one_color(&drawn.before, [90, 90, 90, 255], spread)
            });
    }
    Ok(())
}

/// Whether an adapter is a lavapipe that may take a centroid's perspective at the pixel's centre.
/// That of Mesa 22.3 does, and that of Mesa 26.2 does not.
fn is_old_lavapipe(adapter: &Adapter) -> bool {
    let version = adapter.driver.strip_prefix("llvmpipe Mesa ");
    let major = version.and_then(|version| version.split('.').next()?.parse::<u32>().ok());
    major.is_some_and(|major| major < 26)
}

/// A level surface from 100 to 133 yards ahead, which is so nearly edge-on that it covers only the
/// lowest sample of a row. Its plane passes that row's centres 200 yards away, in the fog.
pub fn fog(harness: &mut Harness) -> Result<()> {
    let fov = 60.0_f32;
    let pixel = 2.0 * (fov.to_radians() / 2.0).tan() / SIZE.height as f32;
    let eye = spot(-100.0 - CHUNK_YARDS / 2.0, 0.0, 0.875 * pixel * 115.0);
    let camera = Camera::look_at(eye, eye + Vec3::X * 100.0).with_fov(fov);
    let mut view = multisampled(plain(camera, SIZE, WHITE_LIGHT));
    view.overrides.fog = Some(Fog { color: Vec3::ONE, start: 140.0, end: 160.0 });

    let mut with_card = Scene::new();
    let level = card(CHUNK_YARDS / 2.0, Texture::solid(GREEN), Material::default());
    with_card.add_instance(place(level, spot(0.0, 0.0, 0.0))?)?;
    let only_cpu = harness.adapters().any(is_old_lavapipe);
    let mut law = String::from("a sliver takes no fog from beyond its corners");
    if only_cpu {
        law += " (on the CPU alone, since this lavapipe is too old)";
    }
    for scene in [scene_of(ground(GREEN))?, with_card] {
        harness.compare(&scene, &view, Magnified)?.law(&law, |drawn| {
            if only_cpu && drawn.backend != "cpu" {
                return Ok(());
            }
            is_one_color(&drawn.before, GREEN)
        });
    }
    Ok(())
}

pub fn borders(harness: &mut Harness) -> Result<()> {
    // Four rolling chunks of one colour fill the view.
    let mut scene = Scene::new();
    for (east, south) in [(0, 0), (1, 0), (0, 1), (1, 1)] {
        let id = chunk(east, south)?;
        let rolling =
            Chunk::from_surface(id, |at| ((at.x / 7.0).sin() + (at.y / 5.0).cos()) as f32);
        scene.set_chunk(id, Chunk { layers: ground(GREEN).layers, ..rolling })?;
    }
    let corner = vec3(-CHUNK_YARDS, -CHUNK_YARDS, 0.0);
    let camera = Camera::look_at(corner + vec3(3.0, 2.0, 20.0), corner).with_fov(50.0);
    let view = View { samples: Samples::Four, ..plain(camera, SIZE, WHITE_LIGHT) };
    harness
        .compare(&scene, &view, Magnified)?
        .everywhere("no sample falls between triangles or chunks", |_| Some(rgb(GREEN)));

    // A cell of an atlas, at a texel to a pixel. It keeps one texel clear of its red neighbours.
    let atlas = Texture::from_fn(Size::new(32, 32), |x, y| {
        if (8..24).contains(&x) && (8..24).contains(&y) { GREEN } else { [255, 0, 0, 255] }
    });
    let mut cell = card(7.0 * PIXEL, one_level(&atlas)?, Material::default());
    for vertex in &mut cell.vertices {
        vertex.uv[0] = (9.0 + 14.0 * vertex.uv[0]) / 32.0;
    }
    let mut scene = Scene::new();
    scene.add_instance(place(cell, on_map(vec3(100.75, 100.25, 1.0)))?)?;
    harness
        .compare(&scene, &multisampled(map_view(1, WHITE_LIGHT)), Magnified)?
        .law("a cell's edge shows nothing of its neighbours", |drawn| {
            is_one_color(&drawn.before, GREEN)
        });
    Ok(())
}

pub fn demo(harness: &mut Harness) -> Result<()> {
    let Demo { scene, camera, .. } = Demo::new(0)?;
    let view = View { samples: Samples::Four, ..View::new(camera, Size::new(640, 360)) };
    harness.compare(&scene, &view, Mipped)?.shows_detail();
    Ok(())
}
