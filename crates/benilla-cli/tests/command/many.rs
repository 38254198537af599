//! `files`, and `render` of many files into a folder.

use std::{fs, path::PathBuf};

use serde_json::json;

use super::{BACKENDS, Folder, contents, land, make::m2::M2, make_read_only, run};

const SMALL: &str = "--size 32x24 --backend cpu";

fn written(folder: &Folder, name: &str) -> Vec<PathBuf> {
    contents(&folder.path(name)).into_keys().collect()
}

fn paths<const N: usize>(names: [&str; N]) -> [PathBuf; N] {
    names.map(PathBuf::from)
}

/// A game folder with one archive, whose list file names these models.
fn packed(names: &[&str]) -> Folder {
    let folder = Folder::new();
    let model = M2::triangle("snow.blp").0;
    let list = names.join("\r\n");
    let mut files = vec![("(listfile)", list.as_bytes())];
    files.extend(names.iter().map(|&name| (name, &model[..])));
    folder.pack("game/model.MPQ", &files);
    folder
}

#[test]
fn files_lists_what_a_pattern_matches() {
    let folder = packed(&[r"Creature\Wolf\Wolf.m2", r"World\Tree.m2"]);
    folder.write("game/Creature/Wolf/Grey.blp", "");
    let listed = |options: &str| run(&folder, 0, &format!("files --data game {options}"));
    assert_eq!(listed("").out.lines().count(), 3);
    assert_eq!(listed("wolf").out, "Creature\\Wolf\\Grey.blp\nCreature\\Wolf\\Wolf.m2\n");
    let archive = PathBuf::from("game").join("model.MPQ");
    let tree = json!([{ "name": r"World\Tree.m2", "path": null, "archive": archive }]);
    assert_eq!(listed("world/*.m2 --json").json(), tree);
    listed("bear").mentions(&["3 files", "none matches bear"]);
    run(&folder, 1, "files --data nowhere").mentions(&["nowhere"]);
}

#[test]
fn each_of_many_pictures_is_that_of_a_single_render() {
    let folder = Folder::new();
    land::write(&folder, &[(32, 48)]);
    folder.write("moss.m2", M2::triangle("moss.blp").0);
    // It is drawn at a later time than the one before it.
    folder.write("flash.m2", super::lone::blinking(&[(0, 0), (2510, i16::MAX), (2520, 0)]));
    let tile = land::file(32, 48);
    let inputs = ["sail.m2", "hut.wmo", &tile, "moss.m2", "flash.m2"];
    for (backend, more) in BACKENDS.into_iter().zip(["--weather sand", "--transparent", ""]) {
        let options = format!("--size 48x32 --backend {backend} {more}");
        let said = run(&folder, 0, &format!("render {} -o all {options}", inputs.join(" ")));
        said.mentions(&["5 pictures", "flash.m2: the model shows little"]);
        for input in inputs {
            run(&folder, 0, &format!("render {input} -o one.png {options}"));
            let of_many = fs::read(folder.path("all").join(input).with_extension("png")).unwrap();
            assert!(of_many == fs::read(folder.path("one.png")).unwrap(), "{input} on {backend}");
        }
    }
}

#[test]
fn a_folder_or_a_pattern_stands_for_its_models_buildings_and_tiles() {
    let folder = Folder::new();
    land::write_art(&folder);
    folder.write("deep/er/m.M2", M2::triangle("snow.blp").0);
    run(&folder, 0, &format!("render . -o a {SMALL}"));
    assert_eq!(written(&folder, "a"), paths(["chair.png", "deep/er/m.png", "hut.png", "sail.png"]));
    run(&folder, 0, &format!("render --data . *.wmo deep/* -o b {SMALL}"));
    assert_eq!(written(&folder, "b"), paths(["deep/er/m.png", "hut.png"]));
    run(&folder, 0, &format!("render deep/*.m2 -o c {SMALL}"));
    assert_eq!(written(&folder, "c"), paths(["m.png"]));
    run(&folder, 0, &format!("render hut.wmo hut_000.wmo hut.wmo -o d {SMALL}"));
    assert_eq!(written(&folder, "d"), paths(["hut.png"]));
    run(&folder, 0, &format!("render sail.m2 -o e/ --frames 5 {SMALL}"));
    assert_eq!(super::frames::read(folder.path("e/sail.png")).len(), 5);

    run(&folder, 1, &format!("render *.adt -o f {SMALL}")).mentions(&["matches *.adt"]);
    for output in ["", "-o out.png", "-o -"] {
        run(&folder, 2, &format!("render sail.m2 chair.m2 {output}")).mentions(&["-o DIR"]);
    }
    assert!(!folder.path("f").exists() && !folder.path("out.png").exists());
}

#[test]
fn a_bad_file_costs_only_its_own_picture() {
    let folder = Folder::new();
    land::write_art(&folder);
    folder.write("bad.m2", "MD20").write("torn.blp", "BLP2");
    folder.write("torn.m2", M2::triangle("torn.blp").0);
    let line = format!("render bad.m2 sail.m2 gone.m2 torn.m2 -o out --json {SMALL}");
    let said = run(&folder, 1, &line);
    said.mentions(&["2 pictures", "2 of 4 files not drawn: bad.m2, gone.m2", "file: torn.m2"]);
    assert_eq!(written(&folder, "out"), paths(["sail.png", "torn.png"]));
    let records = said.json();
    let outcome = |index: usize| {
        (records[index]["picture"].is_string(), records[index]["errors"].as_array().unwrap().len())
    };
    assert_eq!([0, 1, 2, 3].map(outcome), [(false, 1), (true, 0), (false, 1), (true, 1)]);
}

#[test]
fn of_the_files_in_the_folder_only_a_writable_picture_is_replaced() {
    let folder = packed(&["a.m2", "b.m2", "c.m2", "d.m2"]);
    let line = format!("render --data game * -o out {SMALL}");
    run(&folder, 0, &line.replace("32x24", "8x8"));
    folder.write("out/b.png", "notes");
    make_read_only(&folder.path("out/c.png"));

    let before = contents(&folder.path("out"));
    run(&folder, 1, &line).mentions(&["only a PNG", "read-only", "not drawn: b.m2, c.m2"]);
    let mut changed = contents(&folder.path("out"));
    changed.retain(|name, bytes| before.get(name) != Some(bytes));
    assert_eq!(Vec::from_iter(changed.into_keys()), paths(["a.png", "d.png"]));
}

#[test]
fn names_from_an_archive_stay_in_the_folder_and_apart() {
    let folder = packed(&[r"..\up.m2", r"a\b?.m2", r"a\b|.m2"]);
    run(&folder, 0, &format!("render --data game *.m2 -o here/out {SMALL}"));
    let wanted = paths(["out/.._/up.png", "out/a/b_-2.png", "out/a/b_.png"]);
    assert_eq!(written(&folder, "here"), wanted);
}

#[test]
fn more_files_than_are_loaded_at_once_are_all_drawn_even_on_one_core() {
    let names: Vec<_> = (0..40).map(|number| format!("{number}.m2")).collect();
    let folder = packed(&names.iter().map(String::as_str).collect::<Vec<_>>());
    let line = "render --data game * -o out --size 8x8 --backend cpu --frames 4 --transparent";
    super::finish(super::command(&folder, line).env("RAYON_NUM_THREADS", "1"), 0);
    assert_eq!(written(&folder, "out").len(), 40);
}
