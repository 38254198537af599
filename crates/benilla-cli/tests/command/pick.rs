//! `pick`, and the library's picking against the depth that is drawn.

use std::time::Duration;

use benilla::{
    Camera, CpuBackend, Hit, HitTarget, Renderer, Scene, Size, View,
    data::{Files, World, demo::Demo},
    glam::{Vec2, Vec3, vec2},
    math::{model, random::Rng, wmo},
};
use serde_json::{Value, json};

use super::{
    make::{
        Folder,
        terrain::{self, Placed, Tile},
    },
    open, run,
};

/// A flat tile with a hut and a sail, whose triangles face up and west.
fn isle() -> Folder {
    let folder = Folder::new();
    let mut tile = Tile::new(32, 32);
    tile.chunks.iter_mut().for_each(|chunk| chunk.height = 0.0);
    tile.wmos.push(Placed::wmo("hut.wmo", 4, [-50.0, -50.0, 3.0], 0));
    tile.doodads.push(Placed::doodad("sail.mdx", 9, [-100.0, -100.0, 0.0]));
    terrain::write_map(&folder, &[tile]);
    super::land::write_art(&folder);
    folder
}

#[test]
fn pick_names_what_is_at_a_pixel() {
    let folder = isle();
    let pick = |camera: &str| {
        let line = format!("pick --data . --map Isle --size 101x101 --json {camera}");
        run(&folder, 0, &line).json()
    };
    let near = |value: &Value, expected: f64| (value.as_f64().unwrap() - expected).abs() < 0.01;

    let ground = pick("--at -20,-40,10 --look -20,-40,0");
    assert_eq!([&ground["kind"], &ground["tile"]], ["terrain", "32_32"]);
    assert_eq!([&ground["chunk"], &ground["cell"]], [&json!(1), &json!([1, 4])]);
    assert!(ground["name"].as_str().unwrap().ends_with("Isle_32_32.adt"), "{ground}");
    assert!(near(&ground["distance"], 10.0) && near(&ground["point"][1], -40.0), "{ground}");

    let hut = pick("--at -42,-49,10 --look -42,-49,0 --pixel 50, 50");
    assert_eq!([&hut["kind"], &hut["name"]], ["building", "hut.wmo"]);
    assert!(hut["unique_id"] == 4 && near(&hut["distance"], 7.0), "{hut}");
    assert_eq!(pick("--at -42,-49,10 --look -42,-49,0 --no-models")["kind"], "terrain");

    let sky = pick("--at -20,-40,10 --look -120,-40,10 --pixel 50,0");
    assert_eq!(sky, json!({ "kind": null, "point": null, "distance": null, "name": null }));
}

#[test]
fn pick_frames_a_lone_model_as_render_does() {
    let folder = isle();
    run(
        &folder,
        0,
        "render sail.m2 --size 15x15 --samples 1 --transparent --backend cpu -o sail.png",
    );
    let picture = open(folder.path("sail.png"));
    for (is_covered, name) in [(true, json!("sail.m2")), (false, Value::Null)] {
        let is_wanted = |alpha: u8| if is_covered { alpha > 100 } else { alpha == 0 };
        let pixels = picture.enumerate_pixels().filter(|(.., it)| is_wanted(it[3]));
        let pixels: Vec<_> = pixels.collect();
        let (x, y, _) = pixels[pixels.len() / 2];
        let line = format!("pick sail.m2 --size 15x15 --pixel {x},{y} --json");
        assert_eq!(run(&folder, 0, &line).json()["name"], name);
    }
}

#[test]
fn a_pixel_must_be_on_the_picture() {
    let folder = Folder::new();
    run(&folder, 2, "pick --size 64x36 --pixel 64,0").mentions(&["64,0", "64x36"]);
    run(&folder, 2, "pick --pixel 3").mentions(&["X,Y"]);
}

/// Whether a ray may hit something where no depth is drawn: it has a cut-out, or it blends.
fn can_be_seen_through(scene: &Scene, view: &View, target: HitTarget) -> bool {
    match target {
        HitTarget::Terrain { .. } => false,
        HitTarget::Liquid { .. } | HitTarget::Pool { .. } => true,
        HitTarget::Building { id, group } => {
            let batches = &scene.building(id).unwrap().0.desc().groups[group].batches;
            batches.iter().any(|batch| batch.blend != wmo::BlendMode::Opaque)
        }
        HitTarget::Instance(id) => {
            let placed = scene.tables().instances.slots.get(id).unwrap();
            let mut materials = placed.instance.model.desc().batches.iter().map(|it| it.material);
            scene.poser(None).faded_alpha(placed, &view.camera) < 1.0
                || materials.any(|it| it.blend != model::BlendMode::Opaque || it.no_depth_write)
        }
    }
}

/// Picks 1,000 random pixels, and compares each with the depth that the CPU backend draws.
///
/// The depth must be that of the pick, or where that can be seen through, of a surface behind it.
/// On an outline, a pick a hundredth of a pixel away may agree in its place.
fn assert_picks_agree(name: &str, scene: &Scene, camera: Camera) {
    let mut view = View::new(camera, Size::new(320, 180));
    view.show.clutter = false;
    view.show.particles = false;
    view.show.sky = false;
    view.show.horizon = false;
    view.show.glow = false;
    let mut renderer = Renderer::new(CpuBackend::new());
    renderer.render(scene, &view).unwrap();
    let buffer = renderer.backend().depth_buffer().unwrap();

    let [_, _, forward] = camera.axes();
    let depth_of = |hit: Hit| (hit.point.as_dvec3() - camera.eye).as_vec3().dot(forward);
    let is_near = |depth: f32, drawn: f32| (depth - drawn).abs() < 0.005 + 0.001 * depth;
    let agrees = |hit: Option<Hit>, drawn: f32| match hit {
        Some(hit) => is_near(depth_of(hit), drawn),
        None => drawn > camera.far_clip * 0.999,
    };
    // Follows the ray through all that can be seen through, one surface at a time.
    let agrees_behind = |pixel: Vec2, drawn: f32| {
        let mut hit = scene.pick(&view, pixel);
        while let Some(front) = hit.filter(|_| !agrees(hit, drawn)) {
            if depth_of(front) > drawn || !can_be_seen_through(scene, &view, front.target) {
                return false;
            }
            let near = depth_of(front) + 0.004;
            let benilla::Lens::Perspective { fov, .. } = camera.lens else { unreachable!() };
            let lens = benilla::Lens::Perspective { fov, near };
            hit = scene.pick(&View { camera: Camera { lens, ..camera }, ..view.clone() }, pixel);
        }
        agrees(hit, drawn)
    };

    let mut rng = Rng::new(16);
    let mut exact = 0;
    let mut cut_outs = 0;
    let mut outlines = 0;
    let mut wrong = Vec::new();
    for _ in 0..1000 {
        let corner = vec2(rng.range(0.0, 319.9), rng.range(0.0, 179.9)).floor();
        let pixel = corner + 0.5;
        let drawn = camera.near() / buffer[corner.y as usize * 320 + corner.x as usize];
        let hit = scene.pick(&view, pixel);
        let around = [Vec2::X, Vec2::Y, Vec2::NEG_X, Vec2::NEG_Y].map(|step| pixel + 0.01 * step);
        if agrees(hit, drawn) {
            exact += 1;
        } else if agrees_behind(pixel, drawn) {
            cut_outs += 1;
        } else if around.into_iter().any(|pixel| agrees_behind(pixel, drawn)) {
            outlines += 1;
        } else {
            wrong.push((pixel, drawn, hit.map(|hit| (depth_of(hit), hit.target))));
        }
    }
    let counts = format!("{name}: {exact} exact, {cut_outs} seen through, {outlines} on outlines");
    println!("{counts}");
    assert!(wrong.is_empty(), "{counts}, and these are wrong: {wrong:?}");
    assert!(exact >= 700 && outlines <= 20, "{counts}");
}

#[test]
fn picks_agree_with_the_picture_of_the_demo() {
    let Demo { mut scene, camera, .. } = Demo::new(0).unwrap();
    scene.set_time(Duration::from_millis(1300));
    // The wanderer's name writes depth, and no ray hits a mark.
    let marks: Vec<_> = scene.tables().marks.iter().map(|(id, _)| id).collect();
    for mark in marks {
        scene.remove_mark(mark).unwrap();
    }
    assert_picks_agree("demo", &scene, camera);
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn picks_agree_with_the_pictures_of_the_town() {
    let folder = benilla_test_files::outside("town");
    let mut scene = Scene::new();
    let mut world = World::open(&Files::open(&folder).unwrap(), "Azeroth", &mut scene).unwrap();
    assert!(world.load(&mut scene, world.tiles().to_vec()).errors.is_empty());
    scene.set_time(Duration::from_millis(1300));
    let cameras = std::fs::read_to_string(folder.join("cameras.txt")).unwrap();
    for (name, place) in cameras.lines().skip(1).map(|line| line.split_once(' ').unwrap()) {
        let numbers: Vec<f32> = place.split(' ').map(|word| word.parse().unwrap()).collect();
        let camera = Camera::look_at(Vec3::from_slice(&numbers), Vec3::from_slice(&numbers[3..]));
        assert_picks_agree(name, &scene, camera);
    }
}
