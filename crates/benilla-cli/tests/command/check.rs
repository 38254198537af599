//! `check`, on sound folders and on flawed ones.

use std::fs;

use serde_json::{Value, json};

use super::{Folder, land, make, make::m2::M2, run};

fn isle() -> Folder {
    let folder = Folder::new();
    land::write(&folder, &[(32, 32), (33, 32)]);
    folder
}

/// The cause under which an outcome has its one message with `word`.
#[track_caller]
fn cause_of<'a>(found: &'a Value, outcome: &str, word: &str) -> &'a str {
    let mut causes = Vec::new();
    for cause in found[outcome].as_array().unwrap() {
        let messages = cause["messages"].as_array().unwrap().iter();
        let matching = messages.filter(|message| message.as_str().unwrap().contains(word));
        causes.extend(matching.map(|_| cause["cause"].as_str().unwrap()));
    }
    assert_eq!(causes.len(), 1, "{word} in {found:#}");
    causes[0]
}

#[test]
fn what_is_only_missing_fails_only_a_strict_check() {
    let folder = isle();
    let found = run(&folder, 0, "check --data . --json").json();
    let checked = &found["checked"];
    let counts = ["maps", "tiles", "buildings", "models", "textures"].map(|kind| &checked[kind]);
    assert_eq!(counts, [1, 2, 1, 2, 6]);
    assert_eq!(found["refused"], json!([]));
    assert_eq!(cause_of(&found, "missing", "Light tables"), "light");
    run(&folder, 1, "check --data . --strict").mentions(&["missing"]);
}

#[test]
fn each_flaw_is_named_once_under_its_cause() {
    let folder = isle();
    let tile = land::tile(33, 32).bytes();
    folder.write(&land::file(33, 32), &tile[..tile.len() / 2]);
    folder.write("stray_1_1.adt", "REVM").write("hut_000.wmo", "REVM");
    folder.write("unused.m2", M2::triangle("nowhere.blp").0).write("stub.blp", "");
    folder.write("DBFilesClient/ChrRaces.dbc", make::dbc(2, &[1, 2], b"\0"));
    fs::remove_file(folder.path("snow.blp")).unwrap();

    let found = run(&folder, 1, "check --data . --json").json();
    for file in ["Isle_33_32.adt", "stray_1_1.adt", "hut_000.wmo"] {
        assert!(cause_of(&found, "refused", file).starts_with("damaged"));
    }
    assert_eq!(cause_of(&found, "refused", "ChrRaces"), "another format or version");
    assert_eq!(cause_of(&found, "missing", "nowhere.blp"), "texture");
    assert_eq!(cause_of(&found, "missing", "snow.blp"), "texture");
    assert_eq!(cause_of(&found, "not_drawn", "stub.blp"), "empty texture");
    assert!(run(&folder, 1, "check --data .").out.contains("4 refused"));
}

#[test]
fn a_pattern_checks_its_files_and_what_they_use() {
    let folder = isle();
    folder.write("mine/lamp.m2", M2::triangle("nowhere.blp").0).write("other.m2", "MD20");
    let found = run(&folder, 0, "check mine/* --data . --json").json();
    assert_eq!([&found["checked"]["models"], &found["checked"]["tiles"]], [1, 0]);
    assert_eq!(cause_of(&found, "missing", "nowhere.blp"), "texture");
    run(&folder, 1, "check nothing --data .").mentions(&["no game files that match nothing"]);
    run(&Folder::new(), 1, "check --data .").mentions(&["no game files in"]);
}

#[test]
fn units_are_found_through_the_tables_of_an_archive() {
    let mut files = make::units::game();
    let model = files.iter().position(|(name, _)| name.ends_with("Wolf.m2")).unwrap();
    files.remove(model);
    let folder = Folder::new();
    let packed: Vec<_> = files.iter().map(|(name, bytes)| (name.as_str(), &bytes[..])).collect();
    folder.pack("patch.MPQ", &packed);
    let found = run(&folder, 0, "check --data . --json").json();
    assert!(found["checked"]["units"].as_u64() > Some(1) && found["checked"]["tables"] == 10);
    assert_eq!(cause_of(&found, "missing", "Wolf.m2"), "model");
}
