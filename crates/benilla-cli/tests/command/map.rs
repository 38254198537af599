//! What an export shows.

use std::fs;

use benilla::{
    Backend, Camera, Renderer, Scene, Size, View, cpu::CpuBackend, data::World, glam::dvec3,
    vulkan::VulkanBackend, wgpu::WgpuBackend,
};
use image::{GenericImageView, RgbaImage, imageops};
use serde_json::{Value, json};

use super::{
    Folder, contents, distance, land,
    make::{
        plain_blp,
        terrain::{self, ORIGIN, Placed, TILE, Tile},
    },
    open, run,
};

/// Four tiles in a square, whose two rows are drawn in different blocks.
pub const SQUARE: [(u32, u32); 4] = [(33, 47), (34, 47), (33, 48), (34, 48)];

fn manifest(folder: &Folder) -> Value {
    serde_json::from_slice(&fs::read(folder.path("out/map.json")).unwrap()).unwrap()
}

/// The tiles from (33, 47) on as one frame of the library, with none of the exporter's code.
fn at_once(folder: &Folder, backend: &str, [size, tiles]: [u32; 2], glow: bool) -> RgbaImage {
    let mut scene = Scene::new();
    let mut world = World::open(&folder.files(), "Isle", &mut scene).unwrap();
    assert!(world.load(&mut scene, world.tiles().to_vec()).errors.is_empty());
    let start = [33 * size, 47 * size];
    let side = (tiles * size + 140) / 4 * 4;
    let [left, top] = start.map(|pixel| (pixel - 64) / 4 * 4);
    let yards = |pixels: u32| f64::from(pixels) * TILE / f64::from(size);
    let eye = dvec3(ORIGIN - yards(top + side / 2), ORIGIN - yards(left + side / 2), 2500.0);
    let mut view = View::new(Camera::top_down(eye, yards(side) as f32), Size::new(side, side));
    view.background = Some([0; 4]);
    view.show.glow = glow;
    let backend: Box<dyn Backend> = match backend {
        "wgpu" => Box::new(WgpuBackend::new().unwrap()),
        "vulkan" => Box::new(VulkanBackend::new().unwrap()),
        _ => Box::new(CpuBackend::new()),
    };
    let picture = Renderer::new(backend).render(&scene, &view).unwrap().with_straight_alpha();
    let frame = RgbaImage::from_raw(side, side, picture.into_rgba()).unwrap();
    frame.view(start[0] - left, start[1] - top, tiles * size, tiles * size).to_image()
}

/// Only a pixel whose middle lies on a triangle's edge may differ by more than a byte, and with
/// glow the few around it. There must be no more of those on the tiles' borders than elsewhere.
fn assert_singly_matches_at_once(backend: &str, [size, tiles]: [u32; 2], glow: bool) {
    let folder = Folder::new();
    land::write(&folder, &SQUARE[..(tiles * tiles) as usize]);
    let options = format!("--tile-size {size} {}", if glow { "" } else { "--no-glow" });
    run(
        &folder,
        0,
        &format!("map --data . --map Isle -o out --stitch --backend {backend} {options}"),
    );
    let singly = open(folder.path("out/stitched.png"));
    let whole = at_once(&folder, backend, [size, tiles], glow);
    assert_eq!(singly.dimensions(), whole.dimensions());
    assert!(whole.pixels().all(|pixel| pixel[3] == 255));

    let differing = singly.enumerate_pixels().zip(whole.pixels());
    let differing: Vec<_> = differing.filter(|((.., a), b)| distance(a.0, b.0) > 1).collect();
    let border = |at: u32| at.abs_diff(tiles * size / 2) <= 2;
    let on_borders = differing.iter().filter(|((x, y, _), _)| border(*x) || border(*y)).count();
    let case = format!("{backend} {options}: {} differ, {on_borders} on borders", differing.len());
    eprintln!("{case}");
    assert!(differing.len() <= whole.pixels().len() / 2000 && on_borders <= 8, "{case}");
}

#[test]
fn tiles_drawn_singly_match_the_area_drawn_at_once() {
    for size in [127, 256, 257, 1000] {
        assert_singly_matches_at_once("cpu", [size, 2], true);
        assert_singly_matches_at_once("cpu", [size, 2], false);
    }
}

#[test]
fn tiles_drawn_singly_match_on_the_gpu_backends_too() {
    assert_singly_matches_at_once("wgpu", [257, 2], true);
    assert_singly_matches_at_once("vulkan", [257, 2], false);
}

#[test]
fn a_tile_larger_than_a_frame_has_no_seam_inside() {
    assert_singly_matches_at_once("cpu", [2002, 1], true);
}

/// Flat tiles that are green, but for a red chunk in the north-east corner of the first.
fn write_marked(folder: &Folder, places: [(u32, u32); 2]) {
    let mut tiles = places.map(|(column, row)| Tile::new(column, row));
    tiles[0].textures.push("red.blp");
    tiles[0].chunks[15].layers = vec![(1, 0, vec![])];
    terrain::write_map(folder, &tiles);
    folder.write("red.blp", plain_blp([250, 0, 0, 255]));
}

#[test]
fn north_is_up_and_the_json_finds_a_world_point() {
    let folder = Folder::new();
    write_marked(&folder, [(31, 48), (48, 31)]);
    run(&folder, 0, "map --data . --map isle -o out --tile-size 64 --stitch --backend cpu");
    let is_red = |pixel: &image::Rgba<u8>| pixel[0] > 150 && pixel[1] < 50;
    assert!(is_red(&open(folder.path("out/6/31/48.png"))[(62, 1)]));
    assert!(!open(folder.path("out/6/48/31.png")).pixels().any(is_red));

    let whole = open(folder.path("out/stitched.png"));
    let json = manifest(&folder);
    assert_eq!(whole.dimensions(), (18 * 64, 18 * 64));
    assert_eq!(json["tiles"], json!([[48, 31], [31, 48]]));
    let opaque = [(0, 0), (17, 0), (0, 17), (17, 17)].map(|(x, y)| whole[(x * 64, y * 64)][3]);
    assert_eq!(opaque, [0, 255, 255, 0]);

    // The middle of the red chunk.
    let world = [("y", 16.7), ("x", -8550.0)];
    let pixel = |corner: &Value, zoom: i32| {
        let yards = json["yards_per_pixel"].as_f64().unwrap() * 2_f64.powi(6 - zoom);
        world.map(|(axis, at)| ((corner[axis].as_f64().unwrap() - at) / yards) as u32)
    };
    assert!(is_red(&whole[pixel(&json["area"]["north_west"], 6).into()]));
    for zoom in [6, 5, 4] {
        let [x, y] = pixel(&json["origin"], zoom);
        let picture = open(folder.path(&format!("out/{zoom}/{}/{}.png", x / 64, y / 64)));
        assert!(is_red(&picture[(x % 64, y % 64)]), "at zoom {zoom}");
    }
}

#[test]
fn opposite_corners_cost_only_their_own_pictures() {
    let folder = Folder::new();
    write_marked(&folder, [(0, 0), (63, 63)]);
    run(&folder, 0, "map --data . --map Isle -o out --tile-size 128 --backend cpu");
    assert_eq!(contents(&folder.path("out")).len(), 2 * 6 + 1 + 2 + 2);
    let top = open(folder.path("out/0/0/0.png"));
    assert_eq!([(0, 0), (127, 127), (64, 64)].map(|at| top[at][3]), [255, 255, 0]);
    run(&folder, 1, "map --data . --map Isle -o big --tile-size 4096 --stitch --backend cpu")
        .mentions(&["262144x262144", "limit"]);
    assert!(!folder.path("big").exists());
}

#[test]
fn each_zoom_is_the_one_below_at_half_the_size_even_when_that_is_odd() {
    let folder = Folder::new();
    land::write(&folder, &[(32, 48), (33, 48), (32, 49), (33, 49)]);
    run(&folder, 0, "map --data . --map Isle -o out --tile-size 33 --stitch --backend cpu");
    let below = open(folder.path("out/stitched.png"));
    let above = open(folder.path("out/5/16/24.png"));
    let half = imageops::thumbnail(&below, 33, 33);
    assert!(above.pixels().zip(half.pixels()).all(|(a, b)| distance(a.0, b.0) <= 1));
}

#[test]
fn a_map_that_is_one_building_is_exported() {
    let folder = Folder::new();
    land::write_art(&folder);
    let hut = Placed { position: [0.0; 3], ..Placed::wmo("hut.wmo", 0, [0.0; 3], 0) };
    folder.write("World/Maps/Den/Den.wdt", terrain::wdt(1, &[], Some(hut)));
    run(&folder, 0, "map --data . --map Den -o out --no-glow --backend cpu");
    // Its floor has the point x = 7, y = 2, and not x = 3, y = 8.
    let picture = open(folder.path("out/6/31/31.png"));
    assert_eq!([(510, 505), (504, 509)].map(|at| picture[at][3]), [255, 0]);
    run(
        &folder,
        0,
        "render --data . --map Den -o den.png --size 64x64 --transparent --backend cpu",
    );
    assert!(open(folder.path("den.png")).pixels().any(|pixel| pixel[3] == 255));
}

#[test]
fn land_above_the_usual_eye_and_far_below_it_is_drawn() {
    let folder = Folder::new();
    let mut tile = Tile::new(5, 5);
    tile.chunks[0].height = 9000.0;
    tile.chunks[1].height = -9000.0;
    terrain::write_map(&folder, &[tile]);
    run(&folder, 0, "map --data . --map Isle -o out --tile-size 32 --no-glow --backend cpu");
    let picture = open(folder.path("out/6/5/5.png"));
    assert!(picture.pixels().all(|pixel| *pixel == picture[(16, 16)] && pixel[3] == 255));
}

#[test]
fn the_time_of_day_lights_the_map() {
    let folder = Folder::new();
    terrain::write_map(&folder, &[Tile::new(5, 5)]);
    let green = ["12:00", "00:00"].map(|time| {
        let out = time.replace(':', "");
        let options = "--data . --map Isle --tile-size 16 --backend cpu";
        run(&folder, 0, &format!("map {options} -o {out} --time {time}"));
        open(folder.path(&format!("{out}/6/5/5.png")))[(8, 8)][1]
    });
    assert!(green[0] > green[1] + 30, "{green:?}");
}

#[test]
fn a_hostile_name_stays_text_in_the_json_the_page_and_the_terminal() {
    let folder = Folder::new();
    let name = "<!--<script>'\"&\x1b[2J{{manifest}}";
    let mut tile = Tile::new(1, 1);
    tile.textures = vec!["\x1b]0;</script>\x07.blp"];
    let [wdt, adt] = [".wdt", "_1_1.adt"].map(|end| format!(r"World\Maps\{name}\{name}{end}"));
    let maps = super::make::dbc(2, &[7, 1], format!("\0{name}\0").as_bytes());
    let wdt_bytes = terrain::wdt(0, &[(1, 1)], None);
    let adt_bytes = tile.bytes();
    let files = [(&*wdt, &*wdt_bytes), (&adt, &adt_bytes), (r"DBFilesClient\Map.dbc", &maps)];
    folder.pack("patch.MPQ", &files);

    let export = run(&folder, 0, "map --data . --map 7 -o out --tile-size 16 --backend cpu");
    export.mentions(&["is missing"]);
    for text in [export.err, run(&folder, 0, "maps --data .").out] {
        assert!(text.chars().all(|c| c == '\n' || !c.is_control()), "{text:?}");
    }
    assert!(manifest(&folder)["map"].as_str().unwrap().starts_with("<!--<script>'\"&"));
    let page = fs::read_to_string(folder.path("out/index.html")).unwrap();
    let embedded = page.split_once(r#"application/json">"#).unwrap().1.split_once('<').unwrap().0;
    assert_eq!(serde_json::from_str::<Value>(embedded).unwrap(), manifest(&folder));
}
