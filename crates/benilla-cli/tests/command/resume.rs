//! Exports that are rerun, shared out, interrupted or fed bad files.

use std::{fs, process::Stdio};

use super::{
    Folder, Said, assert_same_files, command, contents, land,
    make::{dbc, m2::M2, plain_blp},
    map::SQUARE,
    run,
};

const EXPORT: &str = "map --data . --map Isle --tile-size 33 --backend cpu";

/// A map with an export in `whole`.
fn exported(places: &[(u32, u32)]) -> Folder {
    let folder = Folder::new();
    land::write(&folder, places);
    export(&folder, 0, "-o whole --stitch");
    folder
}

#[track_caller]
fn export(folder: &Folder, code: i32, options: &str) -> Said {
    run(folder, code, &format!("{EXPORT} {options}"))
}

#[test]
fn shards_side_by_side_and_a_plain_run_equal_a_single_run() {
    let places: Vec<_> = (46..51).flat_map(|row| [(30, row), (31, row)]).collect();
    let folder = exported(&places);
    let start = |n| {
        let mut shard = command(&folder, &format!("{EXPORT} -o out --shard {n}/3"));
        shard.env("RAYON_NUM_THREADS", format!("{n}")).stderr(Stdio::null()).spawn().unwrap()
    };
    assert!([1, 2, 3].map(start).iter_mut().all(|shard| shard.wait().unwrap().success()));
    assert_eq!(contents(&folder.path("out/6")).len(), 10);
    export(&folder, 0, "-o out --stitch").mentions(&["0 tiles drawn, 10 kept"]);
    assert_same_files(&folder, "whole", "out");
    for shard in ["0/3", "4/3", "1/0", "2"] {
        export(&folder, 2, &format!("-o out --shard {shard}"));
    }
}

/// Like [`export`], but on the Vulkan adapter.
#[track_caller]
fn export_on_gpu(folder: &Folder, options: &str) -> Said {
    run(folder, 0, &format!("{} {options}", EXPORT.replace("cpu", "vulkan")))
}

#[test]
fn a_rerun_on_another_adapter_draws_every_tile_again() {
    let folder = exported(&SQUARE);
    export_on_gpu(&folder, "-o out --stitch");
    export_on_gpu(&folder, "-o out").mentions(&["0 tiles drawn, 4 kept"]);
    export(&folder, 0, "-o out --shard 1/4").mentions(&["1 tile drawn"]);
    export(&folder, 0, "-o out").mentions(&["3 tiles drawn, 1 kept"]);
    assert_same_files(&folder, "whole", "out");
}

#[test]
fn shards_of_mixed_adapters_are_merged_without_drawing() {
    let folder = exported(&SQUARE);
    export_on_gpu(&folder, "-o out --shard 1/2");
    export(&folder, 0, "-o out --shard 2/2");
    let tiles = contents(&folder.path("out/6"));
    // A merge that fails can be tried again.
    folder.write("out/0/0/0.png", "mine");
    export(&folder, 1, "-o out");
    fs::remove_file(folder.path("out/0/0/0.png")).unwrap();
    export(&folder, 0, "-o out --stitch").mentions(&["0 tiles drawn, 4 kept"]);
    assert!(contents(&folder.path("out/6")) == tiles);
    // Any later run is a rerun.
    export(&folder, 0, "-o out").mentions(&["2 tiles drawn, 2 kept"]);
    assert_same_files(&folder, "whole", "out");
}

#[test]
fn a_merge_keeps_only_the_up_to_date_tiles_of_a_shards_own_share() {
    let folder = exported(&SQUARE);
    export_on_gpu(&folder, "-o out");
    export_on_gpu(&folder, "-o out --shard 1/4").mentions(&["0 tiles drawn, 1 kept"]);
    export(&folder, 0, "-o out").mentions(&["3 tiles drawn, 1 kept"]);
    export_on_gpu(&folder, "-o whole --shard 1/2");
    folder.write("moss.blp", plain_blp([250, 0, 0, 255]));
    assert_rerun_is_fresh(&folder);
}

#[test]
fn a_rerun_draws_only_what_is_missing_or_cut_and_clears_up() {
    let folder = exported(&SQUARE);
    export(&folder, 0, "-o out --stitch");
    let kept = || fs::metadata(folder.path("out/6/34/48.png")).unwrap().modified().unwrap();
    let before = kept();
    for gone in ["out/6/33/47.png", "out/3/4/5.png", "out/index.html"] {
        fs::remove_file(folder.path(gone)).unwrap();
    }
    let cut = &fs::read(folder.path("out/6/34/47.png")).unwrap()[..200];
    folder.write("out/6/34/47.png", cut).write("out/6/33/.benilla-draft-abc123", cut);
    run(&folder, 0, &format!("{} -o out", EXPORT.replace("Isle", "ISLE")))
        .mentions(&["2 tiles drawn, 2 kept"]);
    assert_same_files(&folder, "whole", "out");
    export(&folder, 0, "-o out --force").mentions(&["4 tiles drawn, 0 kept"]);
    assert_eq!(kept(), before);
}

#[test]
fn an_edited_tile_is_drawn_again_with_its_neighbours_and_all_above_them() {
    let folder = exported(&[(10, 10), (11, 10), (16, 10)]);
    let mut edited = land::tile(10, 10);
    edited.textures.reverse();
    folder.write(&land::file(10, 10), edited.bytes());
    export(&folder, 0, "-o whole").mentions(&["2 tiles drawn, 1 kept"]);
    export(&folder, 0, "-o fresh --stitch");
    assert_same_files(&folder, "whole", "fresh");
}

/// Reruns the export in `whole`, which must end as a fresh one does.
#[track_caller]
fn assert_rerun_is_fresh(folder: &Folder) {
    export(folder, 0, "-o whole");
    export(folder, 0, "-o fresh --stitch");
    assert_same_files(folder, "whole", "fresh");
    fs::remove_dir_all(folder.path("fresh")).unwrap();
}

#[test]
fn a_rerun_follows_every_kind_of_file_that_was_tried() {
    let folder = exported(&SQUARE[..1]);
    let red = plain_blp([250, 0, 0, 255]);
    folder.write("moss.blp", &red);
    assert_rerun_is_fresh(&folder);
    // A name that was tried and not found, which a new archive brings and takes away again.
    folder.pack("patch-A.mpq", &[("sand_s.blp", &red)]);
    assert_rerun_is_fresh(&folder);
    fs::remove_file(folder.path("patch-A.mpq")).unwrap();
    assert_rerun_is_fresh(&folder);
    folder.write("sail.m2", M2::triangle("wall.blp").0);
    assert_rerun_is_fresh(&folder);
    folder.write("notes.txt", "no tile asks for this");
    export(&folder, 0, "-o whole").mentions(&["1 kept"]);
    folder.write("DBFilesClient/Map.dbc", dbc(2, &[7, 1], b"\0Isle\0"));
    export(&folder, 0, "-o whole").mentions(&["1 tile drawn"]);
}

#[test]
fn a_change_that_only_one_shard_has_seen_still_reaches_the_other_tiles() {
    let folder = exported(&SQUARE);
    folder.write("moss.blp", plain_blp([250, 0, 0, 255]));
    export(&folder, 0, "-o whole --shard 1/4").mentions(&["1 tile drawn"]);
    assert_rerun_is_fresh(&folder);
}

#[test]
fn tiles_that_vanish_or_appear_do_so_at_every_zoom_and_in_the_page() {
    let folder = exported(&[(10, 10), (11, 10), (40, 40)]);
    land::write(&folder, &[(10, 10), (10, 11)]);
    assert_rerun_is_fresh(&folder);
}

#[test]
fn a_damaged_texture_costs_only_the_tile_that_uses_it() {
    let folder = Folder::new();
    land::write(&folder, &SQUARE);
    let mut first = land::tile(33, 47);
    first.textures[0] = "rare.blp";
    folder.write(&land::file(33, 47), first.bytes()).write("rare.blp", "BLP2 and no more");
    export(&folder, 1, "-o out");
    export(&folder, 1, "-o out").mentions(&["rare.blp", "1 tile drawn, 3 kept"]);
}

#[test]
fn a_damaged_file_of_the_map_is_named_even_when_every_tile_is_kept() {
    let folder = Folder::new();
    land::write(&folder, &SQUARE[..1]);
    folder.write("Textures/moon.blp", "BLP2 and no more");
    export(&folder, 1, "-o out");
    export(&folder, 1, "-o out").mentions(&["moon.blp", "1 kept"]);
}

#[test]
fn a_rerun_leaves_alone_what_it_did_not_write() {
    let folder = exported(&[(10, 10), (40, 40)]);
    let mine = ["whole/6/40/40.png", "whole/5/0/0.png", "whole/stitched.png", "whole/index.html"];
    for name in mine {
        folder.write(name, "mine");
    }
    land::write(&folder, &[(10, 10)]);
    export(&folder, 0, "-o whole").mentions(&["index.html was edited"]);
    export(&folder, 1, "-o whole --stitch").mentions(&["stitched.png", "did not write"]);
    for name in ["whole/6/10/10.png", "whole/4/2/2.png", "whole/.inputs/10_10"] {
        folder.write(name, "mine");
        export(&folder, 1, "-o whole").mentions(&["did not write"]);
        assert_eq!(fs::read(folder.path(name)).unwrap(), b"mine");
        fs::remove_file(folder.path(name)).unwrap();
    }
    assert!(mine.iter().all(|name| fs::read(folder.path(name)).unwrap() == b"mine"));
}

#[cfg(unix)]
#[test]
fn a_rerun_does_not_write_through_a_link() {
    let folder = exported(&SQUARE[..1]);
    let tile = folder.path("whole/6/33/47.png");
    let elsewhere = folder.path("keepsake.png");
    fs::rename(&tile, &elsewhere).unwrap();
    std::os::unix::fs::symlink(&elsewhere, &tile).unwrap();
    let before = fs::read(&elsewhere).unwrap();
    folder.write("moss.blp", plain_blp([250, 0, 0, 255]));
    export(&folder, 1, "-o whole").mentions(&["47.png", "did not write"]);
    assert!(tile.is_symlink() && fs::read(&elsewhere).unwrap() == before);
}

#[test]
fn pictures_and_notes_of_an_older_export_are_replaced() {
    let folder = exported(&SQUARE[..1]);
    fs::remove_dir_all(folder.path("whole/.inputs")).unwrap();
    let mut older = Vec::new();
    let mut encoder = png::Encoder::new(&mut older, 33, 33);
    encoder.set_color(png::ColorType::Rgba);
    encoder.add_text_chunk("benilla".into(), "0123abcd".into()).unwrap();
    encoder.write_header().unwrap().write_image_data(&[9; 33 * 33 * 4]).unwrap();
    for name in ["whole/6/33/47.png", "whole/0/0/0.png", "whole/stitched.png"] {
        folder.write(name, &older);
    }
    folder.write(&format!("whole/.missing/{:08x}", crc32fast::hash(b"a.blp")), "a.blp");
    assert_rerun_is_fresh(&folder);
}

#[test]
fn other_settings_are_refused_and_change_nothing() {
    let folder = exported(&SQUARE[..1]);
    let before = contents(&folder.path("whole"));
    for (option, field) in [
        ("--time 06:00", "time"),
        ("--no-glow", "glow"),
        ("--no-water", "water"),
        ("--no-models", "models"),
        ("--no-particles", "particles"),
        ("--no-shadow", "shadow"),
        ("--anisotropy 2", "anisotropy"),
        ("--light-at -1,2,3 --force", "light_at"),
    ] {
        export(&folder, 1, &format!("-o whole {option}")).mentions(&["other settings", field]);
    }
    run(&folder, 1, "map --data . --map Isle -o whole --backend cpu").mentions(&["33, not 512"]);
    assert!(contents(&folder.path("whole")) == before);
}

#[test]
fn the_files_of_others_are_never_overwritten() {
    let folder = Folder::new();
    land::write(&folder, &SQUARE[..1]);
    for (out, name) in [("a", "index.html"), ("b", "6/33/47.png"), ("c", "map.json")] {
        folder.write(&format!("{out}/{name}"), "mine");
        export(&folder, 1, &format!("-o {out}")).mentions(&["Choose another folder"]);
        assert_eq!(contents(&folder.path(out)), [(name.into(), b"mine".into())].into());
    }
}

#[test]
fn an_export_of_version_1_is_resumed_and_a_later_one_is_refused() {
    let folder = Folder::new();
    let stored = include_str!("../data/map-1.json");
    land::write(&folder, &SQUARE[..2]);
    folder.write("old/map.json", stored);
    export(&folder, 0, "-o old --time 06:30 --light-at -8950.1,-132.5,80 --no-water");
    export(&folder, 0, "-o new --time 06:30 --light-at -8950.1,-132.5,80 --no-water");
    let json =
        |name| serde_json::from_slice::<serde_json::Value>(&fs::read(folder.path(name)).unwrap());
    assert_eq!(json("old/map.json").unwrap(), json("new/map.json").unwrap());
    folder.write("later/map.json", stored.replace(r#""version": 1"#, r#""version": 2"#));
    export(&folder, 1, "-o later").mentions(&["version 2"]);
}

#[test]
fn the_page_of_a_first_export_is_replaced_unless_it_was_edited() {
    let folder = exported(&SQUARE[..1]);
    let page = || fs::read_to_string(folder.path("whole/index.html")).unwrap();
    let current = page();
    let first = include_str!("../data/page-1.html").replace("{{manifest}}", r#"{"version":1}"#);
    folder.write("whole/index.html", &first);
    export(&folder, 0, "-o whole");
    assert_eq!(page(), current);

    // An edit of the current page lacks nothing, so it gets no warning.
    for (edited, warns) in [(first, true), (current, false)] {
        let edited = edited.replace("#14181d", "black");
        folder.write("whole/index.html", &edited);
        assert_eq!(export(&folder, 0, "-o whole").err.contains("was edited"), warns);
        assert_eq!(page(), edited);
    }
}

#[test]
fn a_copy_of_leaflet_takes_the_page_offline_and_replaces_nothing() {
    let folder = exported(&SQUARE[..1]);
    let is_online =
        || fs::read_to_string(folder.path("whole/index.html")).unwrap().contains("http");
    assert!(is_online());
    export(&folder, 1, "-o whole --leaflet package").mentions(&["--leaflet", "package"]);
    for image in ["layers", "layers-2x", "marker-icon", "marker-icon-2x", "marker-shadow"] {
        folder.write(&format!("package/dist/images/{image}.png"), image);
    }
    folder.write("package/dist/leaflet.js", "script").write("package/dist/leaflet.css", "style");
    for options in ["--leaflet package", "--leaflet package/dist", ""] {
        export(&folder, 0, &format!("-o whole {options}"));
        assert!(!is_online());
    }
    super::assert_same_files(&folder, "package/dist", "whole/leaflet");

    folder.write("whole/leaflet/leaflet.css", "mine");
    export(&folder, 1, "-o whole --leaflet package").mentions(&["leaflet.css", "another file"]);
    assert_eq!(fs::read(folder.path("whole/leaflet/leaflet.css")).unwrap(), b"mine");
}

#[test]
fn a_bad_tile_is_named_the_rest_finish_and_mending_it_mends_the_export() {
    let folder = exported(&SQUARE);
    export(&folder, 0, "-o rerun");
    folder.write(&land::file(33, 47), &land::tile(33, 47).bytes()[..50_000]);
    fs::remove_file(folder.path(&land::file(34, 48))).unwrap();
    for tally in ["2 tiles drawn, 0 kept, 2 failed", "0 tiles drawn, 2 kept, 2 failed"] {
        export(&folder, 1, "-o out --stitch").mentions(&[
            "Isle_33_47.adt",
            "Isle_34_48.adt",
            tally,
        ]);
    }
    assert_eq!(contents(&folder.path("out/6")).len(), 2);
    export(&folder, 1, "-o rerun --stitch");
    assert_same_files(&folder, "rerun", "out");
    assert!(folder.path("out/0/0/0.png").exists());
    land::write(&folder, &SQUARE);
    export(&folder, 0, "-o out");
    assert_same_files(&folder, "whole", "out");
}

#[test]
fn a_damaged_texture_fails_every_run_until_it_is_mended() {
    let folder = exported(&SQUARE[..2]);
    folder.write("sand.blp", "BLP2 and no more");
    export(&folder, 1, "-o out --stitch").mentions(&["sand.blp", "2 tiles drawn"]);
    export(&folder, 1, "-o out").mentions(&["sand.blp"]);
    land::write_art(&folder);
    export(&folder, 0, "-o out");
    assert_same_files(&folder, "whole", "out");
}

#[test]
fn a_missing_texture_that_turns_up_replaces_its_stand_in() {
    let folder = exported(&SQUARE[..2]);
    fs::remove_file(folder.path("sand.blp")).unwrap();
    export(&folder, 0, "-o out --stitch").mentions(&["sand.blp is missing"]);
    export(&folder, 0, "-o out").mentions(&["2 kept"]);
    land::write_art(&folder);
    export(&folder, 0, "-o out").mentions(&["2 tiles drawn"]);
    assert_same_files(&folder, "whole", "out");
}

/// A limit on the size of files fails a write in the middle, as a full disk does. Where its signal
/// is not ignored, it kills the process there.
#[cfg(unix)]
#[test]
fn a_write_that_fails_or_is_killed_leaves_no_part_of_a_picture() {
    let folder = exported(&SQUARE);
    let limited = |trap: &str, blocks: u32, options: &str| {
        let script =
            format!(r#"{trap} ulimit -c 0; ulimit -f {blocks}; exec "$0" {EXPORT} {options}"#);
        let mut shell = std::process::Command::new("sh");
        shell.args(["-c", &script, env!("CARGO_BIN_EXE_benilla")]).current_dir(folder.path(""));
        shell
    };
    let whole = contents(&folder.path("whole"));
    export(&folder, 0, "-o out --shard 1/4");
    // In blocks of 512 or 1024 bytes: too few for a tile, and then for the stitched image.
    for (blocks, file) in [(2, "out/6/"), (12, "stitched.png")] {
        super::finish(&mut limited("trap '' XFSZ;", blocks, "-o out --stitch"), 1)
            .mentions(&["cannot write", file]);
        let mut written = contents(&folder.path("out"));
        written.retain(|name, _| !name.starts_with(".shards"));
        assert!(written.iter().all(|(name, file)| whole.get(name) == Some(file)));
    }
    assert_eq!(limited("", 12, "-o out --stitch").output().unwrap().status.code(), None);
    assert!(!folder.path("out/stitched.png").exists());
    export(&folder, 0, "-o out --stitch");
    assert_same_files(&folder, "whole", "out");
}
