//! What `render --json` says was drawn, and the doodad sets that change it.

use serde_json::Value;

use super::{
    Folder,
    make::{self, m2::M2, wmo},
    run,
};

const RENDER: &str = "render --backend cpu --size 96x64 --no-glow -o out.png";

/// A folder with `inn.wmo`: one group of three triangles, and chairs of one triangle each.
fn inn() -> Folder {
    let porch =
        wmo::Group { flags: wmo::EXTERIOR, doodads: vec![0, 1, 2, 3], ..Default::default() };
    let folder = Folder::new();
    folder.write("inn.wmo", wmo::root(&[wmo::EXTERIOR], ""));
    folder.write("inn_000.wmo", porch.bytes());
    folder.write("chair.m2", M2::triangle("wall.blp").0);
    folder.write("wall.blp", make::plain_blp([200, 100, 50, 255]));
    folder
}

fn counts(folder: &Folder, options: &str) -> Value {
    run(folder, 0, &format!("{RENDER} --json {options}")).json()
}

#[test]
fn the_counts_are_those_of_the_picture_that_was_written() {
    let folder = inn();
    let bare = counts(&folder, "inn.wmo --transparent");
    let keys = ["groups", "instances", "chunks", "tufts", "particles", "ribbons"];
    assert_eq!(keys.map(|key| bare[key].as_u64().unwrap()), [1, 2, 0, 0, 0, 0]);
    // The group, the chairs and the background take a draw or more each.
    assert!(bare["draws"].as_u64().unwrap() >= 3, "{bare}");
    // The test for a blank picture leaves the sky out, and must not be what is counted.
    let with_sky = counts(&folder, "inn.wmo");
    for key in ["triangles", "texture_bytes"] {
        assert!(bare[key].as_u64().unwrap() > 0, "{key}");
        assert!(with_sky[key].as_u64() > bare[key].as_u64(), "{key}");
    }
    let rain = counts(&folder, "inn.wmo --weather rain --seconds 20 --at 0,0,9");
    assert!(rain["particles"].as_u64().unwrap() > 100, "{rain}");
    assert_eq!(counts(&folder, "inn.wmo --at 50,0,9 --look 99,0,9")["groups"], 0);
    assert_eq!(run(&folder, 0, &format!("{RENDER} inn.wmo")).out, "");
}

#[test]
fn the_counts_and_the_picture_cannot_share_stdout() {
    let folder = inn();
    let names: &[&str] = if cfg!(target_os = "linux") { &["-", "/dev/stdout"] } else { &["-"] };
    for name in names {
        let said = run(&folder, 2, &format!("render inn.wmo --json -o {name}"));
        said.mentions(&["--json", "stdout"]);
        assert_eq!(said.out, "");
    }
}

#[test]
fn a_doodad_set_adds_its_doodads_and_a_wrong_one_lists_the_sets() {
    let folder = inn();
    for set in ["1", "set_inn"] {
        assert_eq!(counts(&folder, &format!("inn.wmo --doodad-set {set}"))["instances"], 3);
    }
    run(&folder, 1, &format!("{RENDER} inn.wmo --doodad-set 7")).mentions(&["1 (Set_Inn)"]);
    for other in ["", "chair.m2", "--data . --map Isle"] {
        run(&folder, 2, &format!("{RENDER} {other} --doodad-set 1")).mentions(&["--doodad-set"]);
    }
    assert_eq!(run(&folder, 0, "info inn.wmo --json").json()["sets"][1]["name"], "Set_Inn");
    assert!(run(&folder, 0, "info inn.wmo").out.contains("Set_Inn"));
}
