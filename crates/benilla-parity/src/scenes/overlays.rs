//! What an editor draws over the world, each with one sample and with four.
//!
//! The laws count in pixels of the map view. A pixel that an edge passes through is left to the gates.

use anyhow::Result;
use benilla::glam::{Affine3A, Vec2, Vec3, vec2, vec3};
use benilla::math::fog::Fog;
use benilla::math::model::BlendMode;
use benilla::{
    Bone, Camera, Chunk, Group, Instance, LineStyle, Lines, Material, Samples, Scene, Size,
    Texture, View,
};

use super::buildings::{add_floor, build};
use super::props::*;
use super::{Harness, Sampling::Magnified};

const GREEN: [u8; 4] = [40, 200, 80, 255];
const GREY: [u8; 4] = [90, 90, 90, 255];
const RED: [u8; 4] = [250, 30, 10, 255];
const BLUE: [u8; 4] = [20, 60, 240, 255];

fn with_each_sample_count(view: View) -> [View; 2] {
    [Samples::One, Samples::Four].map(|samples| View { samples, ..view.clone() })
}

/// The point at height `z` that the map view of one chunk shows at a column and a row.
fn on_map(column: f32, row: f32, z: f32) -> Vec3 {
    vec3(-row * PIXEL, -column * PIXEL, z)
}

/// The column and row at which that view shows a world (x, y).
fn to_map(point: Vec2) -> Vec2 {
    in_chunks(point) * 256.0
}

/// A grey square that reaches `half` pixels from `center`.
fn grey_card(center: Vec3, half: f32) -> Result<Instance> {
    place(card(half * PIXEL, Texture::solid(GREY), Material::default()), center)
}

/// Whether a pixel is on a line, if its centre is `distance` from the middle of one that is `width`
/// wide. Within `doubt` of the line's edge, there is no answer.
fn is_on_line(distance: f32, width: f32, doubt: f32) -> Option<bool> {
    let outside = distance.abs() - width / 2.0;
    (outside.abs() > doubt).then_some(outside < 0.0)
}

pub fn lines(harness: &mut Harness) -> Result<()> {
    let mut scene = scene_of(ground(GREEN))?;
    scene.add_instance(grey_card(on_map(128.0, 60.0, 5.0), 40.0)?)?;
    let across = |row| [on_map(40.0, row, 0.0), on_map(216.0, row, 0.0)];
    let red = LineStyle::new(RED, 6.0);
    scene.add_lines(Lines::new([across(80.0)], LineStyle::new(BLUE, 6.0)).on_top())?;
    scene.add_lines(Lines::new([across(40.0)], red))?;
    scene.add_lines(Lines::new([[on_map(50.0, 20.0, 1.0), on_map(50.0, 100.0, 1.0)]], red))?;
    scene.add_lines(Lines::new([[on_map(30.0, 130.0, 1.0); 2]], red))?;
    scene.add_lines(Lines::new([across(130.0)], LineStyle::new([255, 255, 255, 51], 6.0)))?;
    // This one leaves the picture at both ends, and goes down a row for every four columns.
    scene.add_lines(Lines::new([[on_map(-4e3, -840.0, 0.0), on_map(4e3, 1160.0, 0.0)]], red))?;

    let at = |column: f32, row: f32| on_map(column + 0.5, row + 0.5, 0.0);
    for view in with_each_sample_count(map_view(1, WHITE_LIGHT)) {
        harness
            .compare(&scene, &view, Magnified)?
            .expect("a line shows on the ground that it lies in", at(70.0, 37.0), rgb(RED))
            .expect("over its whole width", at(70.0, 42.0), rgb(RED))
            .expect("and no further", at(70.0, 43.0), rgb(GREEN))
            .expect("it reaches half its width past its end", at(218.0, 40.0), rgb(RED))
            .expect("and ends there", at(219.0, 40.0), rgb(GREEN))
            .expect("what is in front hides it", at(128.0, 40.0), rgb(GREY))
            .expect("unless it is on top", at(128.0, 80.0), rgb(BLUE))
            .expect("which is over other lines too", at(50.0, 80.0), rgb(BLUE))
            .expect("a line of no length is a square", at(27.0, 132.0), rgb(RED))
            .everywhere("a slanted line has its width", |ray| {
                let at = to_map(ray.level(0.0));
                let distance = (at - vec2(0.0, 160.0)).perp_dot(vec2(4.0, 1.0).normalize());
                let is_on = is_on_line(distance, 6.0, 0.6).filter(|_| at.y > 140.0)?;
                Some(rgb(if is_on { RED } else { GREEN }))
            })
            .within(2.0)
            .expect("it blends by its alpha", at(128.0, 130.0), rgb(GREEN) * 0.8 + 51.0);
    }
    Ok(())
}

pub fn near_lines(harness: &mut Harness) -> Result<()> {
    // The eye looks north. One line runs under it, from far behind to past the far clip.
    let camera = Camera { far_clip: 24.0, ..Camera::look_at(Vec3::ZERO, Vec3::X).with_fov(90.0) };
    let red = LineStyle::new(RED, 8.0);
    let mut scene = Scene::new();
    scene.add_lines(Lines::path([vec3(-900.0, 0.0, -2.0), vec3(900.0, 0.0, -2.0)], red))?;
    // This one is so near the eye that the near plane cuts it inside the picture.
    scene.add_lines(Lines::path([vec3(-3.0, 0.0, 0.1), vec3(1.0, 0.0, 0.1)], red).on_top())?;
    scene.add_lines(Lines::path([vec3(-5.0, -9.0, 1.0), vec3(-5.0, 9.0, 1.0)], red).on_top())?;
    scene.add_lines(Lines::path([vec3(0.0, -9.0, 0.0), Vec3::ZERO], red).on_top())?;

    for view in with_each_sample_count(plain(camera, SIZE, WHITE_LIGHT)) {
        let comparison = harness.compare(&scene, &view, Magnified)?;
        comparison.everywhere("a line has one width from the near plane to the far clip", |ray| {
            // Pixels to the left of the picture's middle, and above it.
            let [_, left, up] = (ray.at(1.0) * 96.0).to_array();
            // The far clip is 8 pixels down, and the upper line goes from 9.6 to nearly 38.4 up.
            let is_near_an_end = (5.0..7.0).contains(&up) || (35.0..43.0).contains(&up);
            let is_on = left.abs() < 4.0 && (up < -4.0 || (6.0..38.0).contains(&up));
            (!is_near_an_end).then(|| rgb(if is_on { RED } else { BACKGROUND }))
        });
    }
    Ok(())
}

pub fn grid(harness: &mut Harness) -> Result<()> {
    // Four tiles meet at the origin, which is a quarter of the way across the picture and down it.
    let mut scene = Scene::new();
    for at in 0..16 {
        scene.set_chunk(chunk(at % 4 - 1, at / 4 - 1)?, ground(GREEN))?;
    }
    let mut map = map_view(4, WHITE_LIGHT);
    map.camera.eye += vec3(CHUNK_YARDS, CHUNK_YARDS, 0.0).as_dvec3();
    map.overlays.chunk_grid = Some(LineStyle::new(BLUE, 2.0));
    map.overlays.tile_grid = Some(LineStyle::new(RED, 6.0));
    for view in with_each_sample_count(map.clone()) {
        harness.compare(&scene, &view, Magnified)?.everywhere(
            "tiles' borders cover chunks'",
            |ray| {
                let at = in_chunks(ray.level(0.0));
                let is_on_tile = at.abs().min_element() * 64.0 < 3.0;
                let is_on_chunk = (at - at.round()).abs().min_element() * 64.0 < 1.0;
                Some(rgb(if is_on_tile {
                    RED
                } else if is_on_chunk {
                    BLUE
                } else {
                    GREEN
                }))
            },
        );
    }

    // In perspective, on hills, and into a fog of the ground's own colour.
    for at in 0..16 {
        let id = chunk(at % 4 - 1, at / 4 - 1)?;
        let hills = Chunk::from_surface(id, |at| ((at.x / 9.0).sin() * (at.y / 7.0).sin()) as f32);
        scene.set_chunk(id, Chunk { layers: ground(GREEN).layers, ..hills })?;
    }
    let camera = Camera::look_at(vec3(-40.0, 3.0, 30.0), vec3(-10.0, 0.0, 0.0));
    let mut view = View { overlays: map.overlays, ..plain(camera, SIZE, WHITE_LIGHT) };
    view.overrides.fog = Some(Fog { color: rgb(GREEN) / 255.0, start: 35.0, end: 65.0 });
    for view in with_each_sample_count(view) {
        harness
            .compare(&scene, &view, Magnified)?
            .expect("a border lies on the ground", vec3(-25.0, 0.0, 0.0), rgb(RED))
            .within(2.0)
            .expect("and fades with the fog", vec3(28.0, 0.0, 0.0), rgb(GREEN));
    }
    Ok(())
}

pub fn wireframe(harness: &mut Harness) -> Result<()> {
    // A host's pose takes a card from the origin to its place. A building's floor lies beside it.
    let centers = [vec2(76.0, 70.0), vec2(180.0, 170.0)];
    let [card_center, floor_center] = centers.map(|at| on_map(at.x, at.y, 5.0));
    let mut scene = scene_of(ground(GREEN))?;
    let mut model = card(40.0 * PIXEL, Texture::solid(GREY), Material::default());
    model.bones.push(Bone::default());
    model.vertices.iter_mut().for_each(|vertex| vertex.weights = [255, 0, 0, 0]);
    let rig = scene.add_rig()?;
    scene.set_pose(rig, &[Affine3A::from_translation(card_center - on_map(20.0, 20.0, 0.0))])?;
    scene.add_instance(Instance { rig: Some(rig), ..place(model, on_map(20.0, 20.0, 0.0))? })?;
    let mut group = Group::default();
    add_floor(&mut group, Vec3::ZERO, 40.0 * PIXEL, [255; 4], Texture::solid(GREY));
    build(&mut scene, vec![group], Affine3A::from_translation(floor_center))?;

    let mut map = map_view(1, WHITE_LIGHT);
    map.overlays.wireframe = Some(LineStyle::new(RED, 4.0));
    for view in with_each_sample_count(map) {
        harness.compare(&scene, &view, Magnified)?.everywhere("each edge in sight shows", |ray| {
            let at = to_map(ray.level(0.0));
            let to_edge = centers.map(|center| 40.0 - (at - center).abs().max_element());
            let (distance, surface) = match to_edge.iter().position(|&inside| inside > 0.0) {
                Some(square) => {
                    let from_center = at - centers[square];
                    let to_diagonal = (from_center.x - from_center.y).abs() / 2_f32.sqrt();
                    (to_edge[square].min(to_diagonal), GREY)
                }
                // A cell is 32 pixels wide, and has both diagonals.
                None => {
                    let in_cell = (at % 32.0 - 16.0).abs();
                    let to_diagonal = (in_cell.x - in_cell.y).abs() / 2_f32.sqrt();
                    ((16.0 - in_cell.max_element()).min(to_diagonal), GREEN)
                }
            };
            Some(rgb(if is_on_line(distance, 4.0, 0.2)? { RED } else { surface }))
        });
    }
    Ok(())
}

pub fn outline(harness: &mut Harness) -> Result<()> {
    let mut scene = scene_of(ground(GREEN))?;
    let mut view = map_view(1, WHITE_LIGHT);
    let selection = &mut view.overlays.selection;
    selection.style = LineStyle::new(RED, 5.0);
    // One card lies under the ground, one is half off the picture, and one is not selected.
    selection.instances.push(scene.add_instance(grey_card(on_map(60.0, 60.0, -5.0), 20.0)?)?);
    selection.instances.push(scene.add_instance(grey_card(on_map(256.0, 60.0, 5.0), 20.0)?)?);
    scene.add_instance(grey_card(on_map(160.0, 60.0, 5.0), 20.0)?)?;
    // Only the west half of this card is kept by its alpha.
    let half = Texture::from_fn(Size::new(40, 40), |x, _| [90, 90, 90, 255 * u8::from(x < 20)]);
    let key = Material { blend: BlendMode::Key, ..Material::default() };
    let mut cut_out = card(20.0 * PIXEL, one_level(&half)?, key);
    cut_out.batches[0].stage.wrap = [benilla::Wrap::Clamp; 2];
    selection.instances.push(scene.add_instance(place(cut_out, on_map(60.0, 180.0, 5.0))?)?);
    let mut group = Group::default();
    add_floor(&mut group, on_map(160.0, 180.0, 5.0), 20.0 * PIXEL, [255; 4], Texture::solid(GREY));
    build(&mut scene, vec![group], Affine3A::IDENTITY)?;
    selection.buildings.extend(scene.buildings().map(|(id, ..)| id));

    // The middle and the half size of each selected shape, and of each grey one.
    let square = |column, row| (vec2(column, row), Vec2::splat(20.0));
    let west_half = (vec2(50.0, 180.0), vec2(10.0, 20.0));
    let selected = [square(60.0, 60.0), square(256.0, 60.0), west_half, square(160.0, 180.0)];
    let grey = [square(160.0, 60.0), selected[1], selected[2], selected[3]];
    for view in with_each_sample_count(view) {
        let law = "the outline is every pixel within its width of the selection";
        harness.compare(&scene, &view, Magnified)?.everywhere(law, |ray| {
            let at = to_map(ray.level(0.0));
            // The distance to the centre of a shape's nearest pixel.
            let distance = |(center, half): (Vec2, Vec2)| {
                ((at - center).abs() - half + 0.5).max(Vec2::ZERO).round().length()
            };
            let nearest = selected.map(distance).into_iter().fold(f32::MAX, f32::min);
            let surface = if grey.map(distance).contains(&0.0) { GREY } else { GREEN };
            Some(rgb(if nearest > 0.0 && nearest < 5.5 { RED } else { surface }))
        });
    }
    Ok(())
}
