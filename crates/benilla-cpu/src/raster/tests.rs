use benilla_frame::{Blend, Cull, Depth, Pipeline, Program, Samples};
use glam::{Vec2, Vec4, vec2, vec4};

use super::*;
use crate::shader::{FragmentQuad, Shader};

const SIZE: Size = Size::new(151, 67);
const RED: Vec4 = vec4(1.0, 0.0, 0.0, 1.0);
const GREEN: Vec4 = vec4(0.0, 1.0, 0.0, 1.0);

/// Clip positions with colours. With `discards`, an alpha under ½ is discarded.
#[derive(Clone)]
struct Colored {
    vertices: Vec<(Vec4, Vec4)>,
    pipeline: Pipeline,
    depth_range: [f32; 2],
    discards: bool,
}

impl Shader for Colored {
    type Varyings = Vec4;

    fn discards(&self) -> bool {
        self.discards
    }

    fn vertex(&self, _: u32) -> impl Fn(u32) -> (Vec4, Vec4) {
        |vertex| self.vertices[vertex as usize]
    }

    fn fragment(&self, _: &FragmentQuad<Vec4>) -> impl Fn(Vec4) -> Option<Vec4> {
        |color| (!self.discards || color.w >= 0.5).then_some(color)
    }
}

fn colored(
    blend: Blend,
    depth: Depth,
    vertices: impl IntoIterator<Item = (Vec4, Vec4)>,
) -> Colored {
    let pipeline = Pipeline { program: Program::Sprite, blend, depth, cull: Cull::None };
    let vertices = vertices.into_iter().collect();
    Colored { vertices, pipeline, depth_range: [0.0, 1.0], discards: false }
}

/// One counter-clockwise triangle over the whole picture.
fn full_screen(blend: Blend, depth: Depth, z: f32, color: Vec4) -> Colored {
    let corners = [[-1.0, -1.0], [3.0, -1.0], [-1.0, 3.0]];
    colored(blend, depth, corners.map(|[x, y]| (vec4(x, y, z, 1.0), color)))
}

fn draw(clear: [u8; 4], draws: impl IntoIterator<Item = Colored>) -> Vec<[u8; 4]> {
    draw_samples(Samples::One, clear, draws)
}

/// The colour of every sample.
fn draw_samples(
    samples: Samples,
    clear: [u8; 4],
    draws: impl IntoIterator<Item = Colored>,
) -> Vec<[u8; 4]> {
    let draws = draws.into_iter().map(|shader| {
        let Colored { pipeline, depth_range, .. } = shader;
        let elements = 0..shader.vertices.len() as u32;
        DrawCall {
            pipeline,
            snapping: Snapping::FINEST,
            depth_range,
            indexed: None,
            elements,
            instances: 0..1,
        }
        .with_shader(shader)
    });
    let count = SIZE.area() * samples.count() as usize;
    let mut color = vec![[9; 4]; count];
    let mut depth = vec![0.9; count];
    let target = Attachments { size: SIZE, samples, color: &mut color, depth: Some(&mut depth) };
    render(target, Some(clear), &draws.collect::<Vec<_>>());
    color
}

/// The one colour of a picture.
#[track_caller]
fn uniform(picture: &[[u8; 4]]) -> [u8; 4] {
    let odd = picture.iter().position(|pixel| *pixel != picture[0]);
    assert_eq!(odd, None, "the picture is not all {:?}", picture[0]);
    picture[0]
}

fn at_pixel(pixel: Vec2) -> Vec4 {
    let ndc = pixel / vec2(SIZE.width as f32, SIZE.height as f32) * 2.0 - 1.0;
    vec4(ndc.x, -ndc.y, 0.5, 1.0)
}

/// From 0 to 1, by a hash.
fn noise(seed: u32) -> f32 {
    let mixed = (seed ^ seed >> 7).wrapping_mul(0x9E37_79B9);
    ((mixed ^ mixed >> 15).wrapping_mul(0x85EB_CA6B) >> 8) as f32 / 16_777_216.0
}

/// The triangles of a grid of `side` × `side` cells.
fn grid(side: u32, vertex: impl Fn(u32, u32) -> (Vec4, Vec4)) -> Vec<(Vec4, Vec4)> {
    let cells = (0..side * side).map(|cell| (cell % side, cell / side));
    let corners = [(0, 0), (0, 1), (1, 0), (1, 0), (0, 1), (1, 1)];
    cells.flat_map(|(x, y)| corners.map(|(dx, dy)| vertex(x + dx, y + dy))).collect()
}

#[test]
fn a_mesh_covers_each_sample_once() {
    // With steps of a half or an eighth of a pixel, many edges and vertices fall exactly on samples.
    for (spacing, step) in [(4.0, 0.5), (4.0, 0.125), (4.0, 0.001), (30_000.0, 0.5)] {
        let mesh = grid(60, |x, y| {
            let jitter = vec2(noise(x * 99 + y), noise(y * 991 + x + 7)) * 0.3;
            let at = (vec2(x as f32 - 20.0, y as f32 - 20.0) + jitter) * spacing;
            (at_pixel((at / step).round() * step), Vec4::splat(1.0 / 255.0))
        });
        for samples in [Samples::One, Samples::Four] {
            let picture =
                draw_samples(samples, [0; 4], [colored(Blend::Add, Depth::OFF, mesh.clone())]);
            assert_eq!(uniform(&picture), [1, 1, 1, 0]);
        }
    }
}

#[test]
fn slivers_cover_each_sample_once_at_any_slope() {
    // Each grid is cut into strips that are a tenth of a pixel wide and longer than the picture.
    for degrees in [0.0_f32, 3.0, 24.0, 45.0, 89.0, 90.0, 156.0] {
        let along = Vec2::from_angle(degrees.to_radians());
        let corner = |strip: u32, end: f32| {
            let at = vec2(75.0, 33.0) + along * end + along.perp() * (strip as f32 / 10.0 - 90.0);
            (at_pixel(at), Vec4::splat(1.0 / 255.0))
        };
        let ends = [(0, -90.0), (0, 90.0), (1, 90.0), (0, -90.0), (1, 90.0), (1, -90.0)];
        let mesh = (0..1800).flat_map(|strip| ends.map(|(next, end)| corner(strip + next, end)));
        for samples in [Samples::One, Samples::Four] {
            let picture =
                draw_samples(samples, [0; 4], [colored(Blend::Add, Depth::OFF, mesh.clone())]);
            assert_eq!(uniform(&picture), [1, 1, 1, 0], "at {degrees}°");
        }
    }
}

#[test]
fn a_row_that_overflows_its_bins_keeps_the_order_of_drawing() {
    let line =
        |color| [(0.0, 0.1), (400.0, 0.5), (0.0, 0.9)].map(|at| (at_pixel(at.into()), color));
    let mut mesh = line(RED).repeat(30_000);
    mesh.extend(line(GREEN));
    let picture = draw([0; 4], [colored(Blend::Replace, Depth::SOLID, mesh)]);
    assert_eq!(uniform(&picture[..SIZE.width as usize]), [0, 255, 0, 255]);
}

#[test]
fn centres_on_top_and_left_edges_are_inside() {
    let corner = |x, y| (at_pixel(vec2(2.5 + 2.0 * x as f32, 1.5 + y as f32)), RED);
    let picture = draw([0; 4], [colored(Blend::Replace, Depth::OFF, grid(1, corner))]);
    let covered: Vec<_> = (0..SIZE.area()).filter(|&at| picture[at][0] != 0).collect();
    assert_eq!(covered, [151 + 2, 151 + 3]);
}

#[test]
fn a_floor_is_cut_at_both_planes_and_interpolated_in_perspective() {
    // A floor one unit below the eye, from behind it to past the far plane. Red is distance.
    let near = 2.0;
    let far = 10.0;
    let floor = grid(3, |x, y| {
        let across = x as f32 * 400.0 - 610.0;
        let ahead = y as f32 * 9.0 - 5.0;
        let z = near * (far - ahead) / (far - near);
        (vec4(across, -1.0, z, ahead), vec4(ahead / far, 1.0 / 255.0, 0.0, 0.0))
    });
    let picture = draw([0; 4], [colored(Blend::Add, Depth::OFF, floor)]);
    for (row, y) in picture.chunks(SIZE.width as usize).zip(0..) {
        let ahead = -1.0 / at_pixel(vec2(0.0, y as f32 + 0.5)).y;
        let shows = (near..=far).contains(&ahead);
        let red = if shows { ahead / far * 255.0 } else { 0.0 };
        for pixel in row {
            assert_eq!(pixel[1], u8::from(shows), "row {y}");
            assert!((f32::from(pixel[0]) - red).abs() < 0.7, "row {y}: {pixel:?}, not {red}");
        }
    }
}

#[test]
fn clockwise_faces_are_culled() {
    let mut front = full_screen(Blend::Replace, Depth::OFF, 0.5, RED);
    front.pipeline.cull = Cull::Back;
    let mut back = front.clone();
    back.vertices.swap(1, 2);
    assert_eq!(uniform(&draw([0; 4], [front])), [255, 0, 0, 255]);
    assert_eq!(uniform(&draw([0; 4], [back])), [0; 4]);
}

#[test]
fn blends_follow_their_table() {
    let over = |blend| {
        let draws = [
            full_screen(Blend::Replace, Depth::OFF, 0.5, vec4(0.4, 0.8, 0.2, 0.2)),
            full_screen(blend, Depth::OFF, 0.5, vec4(0.2, 0.6, 7.0, 0.4)),
        ];
        uniform(&draw([0; 4], draws))
    };
    assert_eq!(over(Blend::Replace), [51, 153, 255, 102]);
    assert_eq!(over(Blend::Keep), [102, 204, 51, 51]);
    assert_eq!(over(Blend::Alpha), [82, 184, 133, 133]);
    assert_eq!(over(Blend::Add), [153, 255, 255, 51]);
    assert_eq!(over(Blend::AlphaAdd), [122, 255, 153, 51]);
    assert_eq!(over(Blend::Multiply), [20, 122, 51, 51]);
    assert_eq!(over(Blend::Multiply2x), [41, 245, 102, 51]);
    assert_eq!(over(Blend::MultiplyAdd), [122, 255, 102, 51]);
}

#[test]
fn greater_or_equal_depth_wins_within_its_range() {
    let red = || full_screen(Blend::Replace, Depth::SOLID, 0.5, RED);
    let green = |z, depth_range| {
        let green = Colored { depth_range, ..full_screen(Blend::Replace, Depth::SOLID, z, GREEN) };
        uniform(&draw([0; 4], [red(), green]))[1]
    };
    assert_eq!([0.4, 0.5, 0.6].map(|z| green(z, [0.0, 1.0])), [0, 255, 255]);
    assert_eq!(
        [green(0.9, [0.0, 0.0]), green(0.9, [0.1, 0.4]), green(0.1, [0.5, 1.0])],
        [0, 0, 255]
    );
}

#[test]
fn a_discarded_fragment_leaves_colour_and_depth() {
    let hole =
        Colored { discards: true, ..full_screen(Blend::Replace, Depth::SOLID, 0.9, Vec4::ZERO) };
    let behind = full_screen(Blend::Add, Depth::TEST, 0.6, GREEN);
    let picture = draw([0; 4], [full_screen(Blend::Replace, Depth::SOLID, 0.5, RED), hole, behind]);
    assert_eq!(uniform(&picture), [255, 255, 0, 255]);
}

/// Random triangles that cross each other, and the near and far planes.
fn random_mesh(color: impl Fn(u32) -> Vec4) -> Vec<(Vec4, Vec4)> {
    let vertex = |at: u32| {
        let [x, y, z, w] = [0, 1, 2, 3].map(|part| noise(4 * at + part));
        (vec4(4.0 * x - 2.0, 4.0 * y - 2.0, 1.1 * z - 0.1, 2.0 * w - 0.2), color(at))
    };
    (0..3 * 1200).map(vertex).collect()
}

#[test]
fn a_depth_fill_ties_with_its_batch_and_hides_the_rest() {
    let mesh = random_mesh(|_| Vec4::splat(1.0 / 255.0));
    let fill = colored(Blend::Keep, Depth::SOLID, mesh.clone());
    let picture = draw([0; 4], [fill, colored(Blend::Add, Depth::TEST, mesh)]);
    assert!(picture.iter().all(|pixel| pixel[0] >= 1));
    assert!(picture.iter().filter(|pixel| pixel[0] > 1).count() < 5);
}

#[test]
fn neither_threads_nor_late_shading_change_a_byte() {
    let mesh = random_mesh(|at| vec4(noise(at), noise(!at), 0.5, 0.5 + noise(at ^ 99) / 2.0));
    let picture = |samples, threads, discards| {
        let solid = Colored { discards, ..colored(Blend::Replace, Depth::SOLID, mesh.clone()) };
        let mirrored = mesh.iter().map(|&(at, color)| (at * vec4(-1.0, 1.0, 1.0, 1.0), color));
        let draws = [solid, colored(Blend::Alpha, Depth::TEST, mirrored)];
        let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build().unwrap();
        pool.install(|| draw_samples(samples, [0; 4], draws))
    };
    for samples in [Samples::One, Samples::Four] {
        let alone = picture(samples, 1, false);
        assert!(alone == picture(samples, 5, false));
        assert!(alone == picture(samples, 2, true));
    }
}

#[test]
fn each_sample_is_the_pixel_of_a_picture_moved_to_its_position() {
    // Triangles of flat colours that cross each other, on a grid that moving does not round.
    let vertex = |at: u32, moved: Vec2| {
        let place = (vec2(noise(3 * at) * 170.0, noise(3 * at + 1) * 80.0) * 16.0).round() / 16.0;
        let triangle = at / 3;
        let color = vec4(noise(!triangle), noise(triangle ^ 99), 0.5, 0.3 + noise(triangle) * 0.7);
        (at_pixel(place - 8.0 + moved).with_z(noise(3 * at + 2)), color)
    };
    let draws = |moved: Vec2| {
        let mesh = |first: u32| (first..first + 60).map(move |at| vertex(at, moved));
        [
            colored(Blend::Replace, Depth::SOLID, mesh(0)),
            Colored { discards: true, ..colored(Blend::Replace, Depth::SOLID, mesh(60)) },
            Colored { discards: true, ..colored(Blend::Keep, Depth::SOLID, mesh(120)) },
            colored(Blend::Alpha, Depth::TEST, mesh(180)),
        ]
    };
    let samples = draw_samples(Samples::Four, [0; 4], draws(Vec2::ZERO));
    let sixteenths = [vec2(6.0, 2.0), vec2(14.0, 6.0), vec2(2.0, 10.0), vec2(10.0, 14.0)];
    for (sample, position) in sixteenths.into_iter().enumerate() {
        let picture = draw([0; 4], draws(0.5 - position / 16.0));
        assert!(samples.iter().skip(sample).step_by(4).eq(&picture), "sample {sample}");
    }
}

#[test]
fn a_thin_triangle_takes_no_colour_from_beyond_its_corners() {
    let [dark, light] = [0.4, 0.6].map(|grey| Vec4::splat(grey).with_w(1.0));
    let corners = [(vec2(2.0, 3.0), dark), (vec2(149.0, 60.0), dark), (vec2(149.0, 60.1), light)];
    let sliver =
        colored(Blend::Replace, Depth::OFF, corners.map(|(at, color)| (at_pixel(at), color)));
    let mut samples = draw_samples(Samples::Four, [0; 4], [sliver]);
    samples.retain(|sample| sample[3] != 0);
    assert!(samples.len() > 10);
    assert!(samples.iter().all(|sample| (102..=153).contains(&sample[0])), "{samples:?}");
}

#[test]
fn a_pixel_is_the_nearest_byte_to_the_mean_of_its_samples() {
    let mut pixels = [[0; 4]];
    resolve(&[[[255, 1, 1, 255], [0, 0, 1, 255], [0, 0, 1, 255], [0, 0, 0, 255]]], &mut pixels);
    assert_eq!(pixels, [[64, 0, 1, 255]]);
}

#[test]
fn positions_that_are_not_numbers_draw_nothing() {
    for wild in [f32::NAN, f32::INFINITY] {
        let mut triangle = full_screen(Blend::Replace, Depth::SOLID, 0.5, RED);
        triangle.vertices[1].0.x = wild;
        assert_eq!(uniform(&draw([3; 4], [triangle])), [3; 4]);
    }
    let collapsed = colored(Blend::Replace, Depth::SOLID, [(Vec4::ZERO, RED); 3]);
    assert_eq!(uniform(&draw([3; 4], [collapsed])), [3; 4]);
}
