//! Creatures, characters and game objects: `--display`, `--character`, `--object` and `--skin`.

use std::collections::BTreeSet;

use serde_json::json;

use super::{Folder, make, open, run};

fn game() -> Folder {
    let folder = Folder::new();
    for (name, bytes) in make::units::game() {
        folder.write(&format!("game/{name}"), bytes);
    }
    folder
}

/// The colours in a picture, none of which may touch its edge. It must come with no warning.
#[track_caller]
fn colors(folder: &Folder, options: &str) -> BTreeSet<[u8; 3]> {
    let fixed = "--size 160x160 --backend cpu --transparent --no-glow -o out.png";
    let said = run(folder, 0, &format!("render {fixed} {options}")).err;
    assert!(!said.contains("warning"), "{said}");
    let picture = open(folder.path("out.png"));
    let mut colors = BTreeSet::new();
    for (x, y, pixel) in picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] == 255) {
        assert!((1..159).contains(&x) && (1..159).contains(&y), "{options}");
        colors.insert([pixel[0], pixel[1], pixel[2]]);
    }
    colors
}

#[test]
fn a_creature_is_drawn_in_its_displays_skin_or_in_one_that_is_asked_for() {
    let folder = game();
    folder.write("mine.blp", make::plain_blp([1, 2, 250, 255]));
    for (options, color) in [
        ("--display 1 --data game", [90, 90, 90]),
        ("--display 1 --data game --skin red", [200, 0, 0]),
        ("Creature/Wolf/Wolf.m2 --data game --skin 1", [200, 0, 0]),
        ("game/Creature/Wolf/Wolf.m2 --skin Red.blp", [200, 0, 0]),
        ("game/Creature/Wolf/Wolf.m2 --skin mine.blp", [1, 2, 250]),
        ("--display 1 --data game --skin Creature/Horse/Brown", [120, 60, 0]),
        ("--object 1 --data game --tint 102030", [16, 32, 48]),
    ] {
        assert_eq!(colors(&folder, options), [color].into(), "{options}");
    }
}

#[test]
fn a_character_is_drawn_and_framed_with_its_looks_items_and_mount() {
    let folder = game();
    let shows = |options: &str, color: [u8; 3]| {
        colors(&folder, &format!("--data game {options}")).contains(&color)
    };
    assert!(shows("--character human", [200, 150, 100]));
    assert!(shows("--character HumanMale --skin 1", [40, 20, 10]));
    assert!(shows("--character 1:m --hair-style 1", [200, 200, 0]));
    assert!(shows("--character human --item cloak=16,head=10", [0, 200, 0]));
    let sword = [b'I', 0, 0];
    assert!(shows("--character human --item main-hand=17:back --sheath stowed", sword));
    assert!(!shows("--character human --item main-hand=17:hidden --sheath stowed", sword));
    assert!(shows("--character human --item bow=19", [b'Y', 0, 0]));
    assert!(
        shows("--display 5", [b'S', 0, 0]) && !shows("--display 5 --item head=0", [b'S', 0, 0])
    );
    assert!(shows("--display 5 --mount 3", [120, 60, 0]));
}

#[test]
fn an_animation_stows_the_weapons_unless_the_sheath_is_given() {
    let folder = game();
    folder.write("game/Character/Body.m2", make::units::animated_body());
    let shows_sword = |options: &str| {
        let armed = "--data game --character human --item main-hand=17:hidden";
        colors(&folder, &format!("{armed} {options}")).contains(&[b'I', 0, 0])
    };
    assert!(shows_sword("--animation 5"));
    assert!(!shows_sword("--animation 67"));
    assert!(shows_sword("--animation 67 --sheath melee"));
}

#[test]
fn info_describes_a_unit_from_the_tables_alone() {
    let folder = game();
    std::fs::remove_dir_all(folder.path("game/Character")).unwrap();
    let guard = run(&folder, 0, "info --display 5 --data game --json").json();
    assert_eq!((&guard["model"], &guard["scale"]), (&json!(r"Character\Body.m2"), &json!(1.5)));
    assert_eq!(guard["textures"], json!([r"Textures\BakedNpcTextures\guard.blp", "hair.blp"]));
    assert_eq!(guard["geosets"].as_array().unwrap()[..6], [0, 1, 101, 201, 302, 402]);
    let helmet = json!({
        "id": 11,
        "slot": "head",
        "model": r"Item\ObjectComponents\Head\Helm_HuM.m2",
        "texture": r"Item\ObjectComponents\Head\Steel.blp",
    });
    assert_eq!(guard["attachments"][0], helmet);
    let text = run(&folder, 0, "info --character tauren:female --item ranged=19 --data game").out;
    assert!(text.contains("fur.blp") && text.contains("1 ranged: "), "{text}");
    assert_eq!(run(&folder, 0, "info --object 1 --data game --json").json()["model"], "Chest.m2");
    run(&folder, 1, "render --display 5 --data game --backend cpu").mentions(&["Body.m2"]);
}

#[test]
fn info_takes_a_name_in_the_game_and_lists_skins_and_attachments() {
    let folder = game();
    let wolf = run(&folder, 0, r"info creature\wolf\wolf.mdx --data game --json").json();
    assert_eq!((&wolf["attachments"], &wolf["geosets"]), (&json!([1]), &json!([0, 5])));
    assert_eq!(
        (&wolf["skins"][1]["name"], &wolf["skins"][1]["display"]),
        (&json!("Red"), &json!(2))
    );
    assert!(run(&folder, 0, "info game/Creature/Wolf/Wolf.m2").out.contains("1 Red (display 2)"));
    assert_eq!(run(&folder, 0, "info hair.blp --data game --json").json()["format"], "blp");
    run(&folder, 1, "info lost.m2 --data game").mentions(&["lost.m2", "game"]);
}

#[test]
fn a_wrong_choice_is_answered_with_the_right_ones() {
    let folder = game();
    for (code, options, words) in [
        (1, "--display 99 --data game", "has no row 99"),
        (1, "--display 1 --data game --skin blue", "0 Grey, 1 Red"),
        (1, "--object 1 --data game --skin hair", "0 textures that --skin can replace"),
        (1, "--character orc --data game", "Human, Tauren"),
        (1, "--character human --hair-style 5 --data game", "0 to 1"),
        (2, "--character human --item hat=1 --data game", "head, shoulders"),
        (2, "--character human:other --data game", ":female"),
        (2, "--display 1 --data game --face 1", "no looks"),
        (2, "--display 1", "--data"),
        (2, "--display 1 --character human --data game", "--character"),
        (2, "--display 1 --data game a.m2", "--display"),
        (2, "--mount 3 --data game", "--display"),
        (2, "--skin 1", "--skin is for"),
    ] {
        run(&folder, code, &format!("render --backend cpu {options}")).mentions(&[words]);
    }
}
