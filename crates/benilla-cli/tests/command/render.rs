//! `benilla render`.

use std::fs;

use image::RgbaImage;

use super::{
    BACKENDS, Folder, command, contents, distance, finish, land,
    make::{
        self,
        m2::M2,
        terrain::{self, Tile},
    },
    open, run,
};

const ISLE: &str = "--data . --map Isle";

fn isle() -> Folder {
    let folder = Folder::new();
    land::write(&folder, &[(32, 48), (32, 47)]);
    folder
}

/// A small picture, which must come with no warning about the camera.
#[track_caller]
fn render(folder: &Folder, options: &str) -> RgbaImage {
    let said = run(folder, 0, &format!("render --size 96x64 --backend cpu -o out.png {options}"));
    assert!(said.out.is_empty() && !said.err.contains("in view"), "{}", said.err);
    open(folder.path("out.png"))
}

fn covered(picture: &RgbaImage) -> usize {
    picture.pixels().filter(|pixel| pixel[3] > 0).count()
}

#[test]
fn the_demo_is_the_default_and_no_earlier_picture_is_lost() {
    let folder = Folder::new();
    folder.write("benilla.png", "mine");
    run(&folder, 0, "render --size 64x36 --backend cpu").mentions(&["benilla-2.png"]);
    assert_eq!(fs::read(folder.path("benilla.png")).unwrap(), b"mine");
    let picture = open(folder.path("benilla-2.png"));
    assert_eq!((picture.dimensions(), covered(&picture)), ((64, 36), 64 * 36));
    assert!(picture[(32, 0)][2] > picture[(32, 35)][2] + 50, "the sky is bluer than the ground");
}

#[test]
fn edges_are_smooth_unless_one_sample_is_asked_for() {
    let folder = isle();
    let alphas = |options: &str| {
        let picture = render(&folder, &format!("hut.wmo --transparent --no-glow {options}"));
        Vec::from_iter(std::collections::BTreeSet::from_iter(picture.pixels().map(|it| it[3])))
    };
    assert_eq!(alphas(""), [0, 64, 128, 191, 255]);
    assert_eq!(alphas("--samples 1"), [0, 255]);
    run(&folder, 2, "render --samples 2").mentions(&["expected 1 or 4"]);
}

#[test]
fn every_backend_draws_the_same_map() {
    let folder = isle();
    let [cpu, wgpu, vulkan] = BACKENDS.map(|backend| {
        run(&folder, 0, &format!("render {ISLE} --size 96x64 --backend {backend} -o out.png"))
            .mentions(&[backend]);
        open(folder.path("out.png"))
    });
    assert!(wgpu == vulkan);
    let near = cpu.pixels().zip(wgpu.pixels()).filter(|(a, b)| distance(a.0, b.0) <= 4).count();
    assert!(near * 100 >= cpu.pixels().len() * 98, "{near}");
}

#[cfg(target_os = "linux")]
#[test]
fn with_no_driver_auto_falls_back_and_says_so_and_a_named_backend_fails() {
    let folder = isle();
    let bare = |code, line: &str| {
        let mut command = command(&folder, line);
        finish(
            command.env("VK_DRIVER_FILES", "none.json").env("VK_ICD_FILENAMES", "none.json"),
            code,
        )
    };
    bare(0, "render hut.wmo --size 8x8").mentions(&["falling back to the cpu backend"]);
    bare(1, "render hut.wmo --backend vulkan").mentions(&["vulkan backend"]);
    bare(1, "render hut.wmo --backend wgpu").mentions(&["wgpu backend"]);
    let rows = bare(0, "devices --json").json();
    let usable = rows.as_array().unwrap().iter().map(|row| row["unusable"].is_null());
    assert!(usable.eq([false, false, true]), "{rows}");
}

#[test]
fn an_adapter_that_is_asked_for_is_never_replaced() {
    let folder = isle();
    run(&folder, 1, "render hut.wmo --adapter abacus").mentions(&["abacus", "benilla-cpu"]);
    run(&folder, 0, "render hut.wmo --size 8x8 --adapter BENILLA").mentions(&["cpu on"]);
}

#[test]
fn each_option_changes_the_picture() {
    let folder = isle();
    let base = format!("{ISLE} --at -8950,-132,30 --look -8800,-200,10");
    let plain = render(&folder, &base);
    assert!(plain == render(&folder, &format!("{base} --time 12:00 --weather fine --fov 70")));
    let options = "--time=21:00 --weather=rain --weather=snow:0.5 --ghost --fov=30 --far-clip=90 \
                   --anisotropy=8 --seed=5 --seconds=90 --no-fog --no-shadow --no-water \
                   --no-models --no-sky --no-glow --transparent";
    for option in options.split_whitespace() {
        assert!(plain != render(&folder, &format!("{base} {option}")), "{option}");
    }
    folder.write("World/Maps/Isle/Isle.wdl", terrain::wdl(&[(32, 46)]));
    assert!(render(&folder, &base) != render(&folder, &format!("{base} --no-horizon")));
}

#[test]
fn clutter_follows_its_density_and_its_switch() {
    let folder = isle();
    let base = format!("{ISLE} --at -8950,-132,30 --look -8940,-132,0");
    let bare = render(&folder, &base);
    let [effects, doodads] = make::clutter::tables();
    folder.write("DBFilesClient/GroundEffectTexture.dbc", effects);
    folder.write("DBFilesClient/GroundEffectDoodad.dbc", doodads);
    folder.write("World/NoDXT/Detail/Grass.m2", fs::read(folder.path("sail.m2")).unwrap());

    let grassy = render(&folder, &base);
    assert!(grassy != bare && grassy == render(&folder, &format!("{base} --clutter 16")));
    assert!(grassy != render(&folder, &format!("{base} --clutter 48")));
    assert!(bare == render(&folder, &format!("{base} --no-clutter")));
    run(&folder, 2, "render --clutter 257").mentions(&["--clutter", "256"]);
}

#[test]
fn a_lone_file_is_framed_whole() {
    let folder = isle();
    for file in [&*land::file(32, 48), "sail.m2", "hut.wmo", "SAIL.mdx"] {
        let picture = render(&folder, &format!("{file} --data . --transparent --no-glow"));
        let rim = picture.enumerate_pixels().filter(|(x, y, _)| x % 95 == 0 || y % 63 == 0);
        assert!(covered(&picture) > 40, "{file}");
        assert!(rim.filter(|(.., pixel)| pixel[3] > 0).count() <= 4, "{file}");
    }
}

#[test]
fn a_framed_tile_has_no_fog() {
    let folder = Folder::new();
    terrain::write_map(&folder, &[Tile::new(32, 48)]);
    let tile = format!("{} --data .", land::file(32, 48));
    assert!(render(&folder, &tile) == render(&folder, &format!("{tile} --no-fog --far-clip off")));
    let from_afar = format!("{tile} --at -9300,-266,200");
    assert!(render(&folder, &from_afar) != render(&folder, &format!("{from_afar} --no-fog")));
}

#[test]
fn a_map_starts_above_its_ground_however_high_that_is() {
    let folder = Folder::new();
    let mut tile = Tile::new(9, 9);
    tile.chunks.iter_mut().for_each(|chunk| chunk.height = 1500.0);
    terrain::write_map(&folder, &[tile]);
    for camera in ["", "--look 12000,12000,1500"] {
        let picture = render(&folder, &format!("{ISLE} --transparent {camera}"));
        assert_eq!([(48, 0), (48, 63)].map(|at| picture[at][3]), [0, 255]);
    }
}

#[test]
fn an_animation_is_any_name_of_the_game_or_of_a_mod_and_has_its_fallback() {
    let folder = isle();
    let model = |options| render(&folder, &format!("sail.m2 --transparent --no-glow {options}"));
    let walking = model("--animation Walk --seconds 0.1");
    assert!(model("--animation stealthwalk --seconds 0.1") == walking);
    // The model's own table has the last frame of Walk stand in for Death.
    assert!(
        model("--animation Death --at 4,5,1") == model("--animation 4 --seconds 0.999 --at 4,5,1")
    );
    run(&folder, 0, "render sail.m2 --animation 119 --backend cpu --size 8x8")
        .mentions(&["no animation StealthWalk", "plays Walk"]);
    run(&folder, 2, "render sail.m2 --animation Moonwalk --backend cpu")
        .mentions(&["Moonwalk", "Stand, Walk"]);

    let table = benilla_test_files::make::dbc(7, &[300, 1, 0, 0, 0, 0, 4], b"\0Moonwalk\0");
    folder.write("DBFilesClient/AnimationData.dbc", table);
    assert!(model("--animation moonwalk --seconds 0.1 --data .") == walking);
}

#[test]
fn a_model_takes_a_tint_and_an_animation() {
    let folder = isle();
    let model = |options| render(&folder, &format!("sail.m2 --transparent --no-glow {options}"));
    let black = model("--tint 000000");
    assert!(covered(&black) > 40 && black.pixels().all(|pixel| pixel.0[..3] == [0; 3]));
    assert!(model("--tint FFFFFF") == model(""));
    assert!(model("--animation walk --seconds 0.1") == model("--animation 4 --seconds 1.1"));
    assert!(model("--animation walk --seconds 0.1") != model("--animation walk"));
    run(&folder, 1, "render sail.m2 --animation run --backend cpu")
        .mentions(&["Run", "Stand, Walk"]);
    run(&folder, 2, "render hut.wmo --tint 8CB9FD --backend cpu").mentions(&[".m2"]);
}

#[test]
fn an_empty_picture_is_explained() {
    let folder = isle();
    folder.write("nothing.m2", M2::empty().0);
    let render =
        |code, line: &str| run(&folder, code, &format!("render --size 8x8 --backend cpu {line}"));
    render(1, &format!("{ISLE} --at 8950,132,50")).mentions(&["no terrain", "32_47"]);
    render(0, &format!("{ISLE} --at -8950,-132,-40")).mentions(&["below the ground"]);
    render(0, &format!("{ISLE} --at -8950,-132,3000")).mentions(&["no terrain is in view"]);
    render(0, "nothing.m2").mentions(&["no geometry"]);
}

#[test]
fn a_damaged_file_is_named_and_fails_the_command() {
    let folder = isle();
    folder.write("cut.adt", &land::tile(1, 1).bytes()[..9999]).write("snow.blp", "BLP2");
    run(&folder, 1, "render cut.adt -o out.png --backend cpu").mentions(&["cut.adt", "byte"]);
    assert!(!folder.path("out.png").exists());
    run(&folder, 1, "render sail.m2 -o out.png --size 8x8 --backend cpu").mentions(&["snow.blp"]);
    assert!(folder.path("out.png").exists());
}

#[test]
fn bad_usage_exits_with_2_and_a_failure_with_1_and_neither_writes() {
    let folder = isle();
    let before = contents(&folder.path(""));
    for (code, options, word) in [
        (2, "--size 0x5", "16384"),
        (2, "--size 16385x5", "16384"),
        (2, "--at 1,2", "X,Y,Z"),
        (2, "--at nan,0,0", "number"),
        (2, "--at 1,2,3 --look 1,2,3", "same point"),
        (2, "--fov 180", "179"),
        (2, "--fov -5", "179"),
        (2, "--time 25:00", "HH:MM"),
        (2, "--weather hail", "rain"),
        (2, "sail.m2 --tint +12345", "RRGGBB"),
        (2, "--backend metal", "vulkan"),
        (2, "--map Isle", "--data"),
        (2, "--data .", "Isle"),
        (2, "sail.m2 --data . --map Isle", "--map"),
        (2, "-o out.jpg", "PNG"),
        (1, "-o nowhere/out.png", "no folder nowhere"),
        (1, "-o World", "folder"),
        (1, "absent.adt", "absent.adt"),
        (1, "--data absent --map Isle", "absent"),
        (1, "--data . --map Atoll", "Isle"),
    ] {
        let backend = if options.contains("--backend") { "" } else { "--backend cpu" };
        let said = run(&folder, code, &format!("render {options} {backend}"));
        said.mentions(&[word]);
        assert!(said.out.is_empty());
    }
    assert!(contents(&folder.path("")) == before);
}

#[cfg(unix)]
#[test]
fn a_link_or_a_pipe_is_written_through_and_a_new_file_has_the_usual_permissions() {
    let folder = isle();
    let mode = |name| fs::metadata(folder.path(name)).unwrap().permissions();
    let picture = render(&folder, "hut.wmo");
    assert_eq!(mode("out.png"), mode("hut.wmo"));
    std::os::unix::fs::symlink("out.png", folder.path("link.png")).unwrap();
    run(&folder, 0, "render hut.wmo --size 8x8 --backend cpu -o link.png");
    assert_eq!(open(folder.path("out.png")).dimensions(), (8, 8));
    let mut piped = command(&folder, "render hut.wmo --size 96x64 --backend cpu -o /dev/stdout");
    assert!(
        image::load_from_memory(&piped.output().unwrap().stdout).unwrap().into_rgba8() == picture
    );
}
