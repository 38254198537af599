//! The commands that print: `info`, `light`, `maps` and `devices`.

use serde_json::json;

use super::{BACKENDS, Folder, command, finish, land, make::dbc, run};

#[test]
fn info_gives_json_and_nothing_else_on_stdout() {
    let folder = Folder::new();
    land::write(&folder, &[(3, 4)]);
    for (file, facts) in [
        (&*land::file(3, 4), json!({"triangles": 65536, "height_min": 0.0, "height_max": 0.0})),
        (&land::file(3, 4), json!({"format": "adt", "doodads": 120, "wmos": 1})),
        ("sail.m2", json!({"vertices": 3, "bones": 2, "sequences": 2})),
        ("sail.m2", json!({"animation_names": ["Stand", "Walk"]})),
        ("hut.wmo", json!({"format": "wmo"})),
        ("moss.blp", json!({"width": 64})),
        ("World/Maps/Isle/Isle.wdt", json!({"format": "wdt"})),
    ] {
        let printed = run(&folder, 0, &format!("info {file} --json")).json();
        let text = run(&folder, 0, &format!("info {file}")).out;
        for (key, value) in facts.as_object().unwrap() {
            assert_eq!(&printed[key], value, "{key} of {file}");
            assert!(text.lines().any(|line| line.starts_with(key)), "{text}");
        }
    }
    let failure = run(folder.write("cut.m2", "MD20"), 1, "info cut.m2 --json");
    assert!(failure.out.is_empty() && failure.err.contains("cut.m2"));
}

/// Tables whose one light is grey 10 alive and grey 20 dead, with a glow of one half.
fn write_tables(folder: &Folder) {
    let half = 0.5_f32.to_bits();
    let bands = |per_profile: u32, value: &dyn Fn(u32) -> u32| {
        let band = |id: u32| {
            let mut row = [0; 34];
            row[0] = id;
            row[1] = 1;
            row[18] = value((id - 1) / per_profile + 1);
            row
        };
        dbc(34, &(1..=2 * per_profile).flat_map(band).collect::<Vec<_>>(), b"\0")
    };
    let params = [[1, 0, 0, 0, half, 0, 0, 0, 0], [2, 0, 3, 0, half, 0, 0, 0, 0]];
    for (name, table) in [
        ("Light", dbc(12, &[1, 0, 0, 0, 0, 0, 0, 1, 1, 1, 1, 2], b"\0")),
        ("LightParams", dbc(9, params.as_flattened(), b"\0")),
        ("LightIntBand", bands(18, &|profile| profile * 0x0A_0A0A)),
        ("LightFloatBand", bands(6, &|_| half)),
        ("LightSkybox", dbc(2, &[3, 1], b"\0Clouds.mdx\0")),
    ] {
        folder.write(&format!("DBFilesClient/{name}.dbc"), table);
    }
}

#[test]
fn light_needs_only_the_tables() {
    let folder = Folder::new();
    let line = "light --data . --at -8949.95,-132.49,83 --time 12:00 --json";
    run(&folder, 1, &format!("{line} --map 0")).mentions(&["Light.dbc"]);
    write_tables(&folder);
    let alive = run(&folder, 0, &format!("{line} --map azeroth")).json();
    assert_eq!((&alive["fog_color"], &alive["skybox"]), (&json!([10, 10, 10]), &json!(null)));
    assert!((alive["glow"].as_f64().unwrap() - 0.5).abs() < 0.004);
    assert!(alive["fog_start"].as_f64().unwrap() <= alive["fog_end"].as_f64().unwrap());
    let dead = run(&folder, 0, &format!("{line} --map 0 --ghost")).json();
    assert_eq!(dead["fog_color"], json!([20, 20, 20]));
    assert!(dead["skybox"].as_str().unwrap().starts_with("Clouds"));
    run(&folder, 1, &format!("{line} --map Atlantis")).mentions(&["Atlantis"]);
}

#[test]
fn maps_are_listed_and_offered() {
    let folder = Folder::new();
    run(&folder, 1, "maps --data .").mentions(&["no maps"]);
    land::write(&folder, &[]);
    assert_eq!(run(&folder, 0, "maps --data . --json").json()[0]["name"], "Isle");
    assert!(run(&folder, 0, "maps --data .").out.contains("Isle"));
    run(&folder, 1, "map --data . --map Atoll -o out --backend cpu").mentions(&["Atoll", "Isle"]);
    run(&folder, 2, "map --data . -o out --backend cpu").mentions(&["--map", "Isle"]);
    run(&folder, 1, "map --data . --map Isle -o out --backend cpu").mentions(&["empty"]);
    assert!(!folder.path("out").exists());
}

#[test]
fn devices_names_a_default_adapter_for_each_backend() {
    let rows = run(&Folder::new(), 0, "devices --json").json();
    for backend in BACKENDS {
        let is_default =
            |row: &&serde_json::Value| row["backend"] == backend && row["default"] == true;
        assert_eq!(rows.as_array().unwrap().iter().filter(is_default).count(), 1, "{rows}");
    }
}

#[test]
fn a_reader_that_has_gone_is_no_failure() {
    let folder = Folder::new();
    land::write_art(&folder);
    let closed = || std::io::pipe().unwrap().1;
    for line in ["info sail.m2 --json", "info sail.m2", "--help"] {
        assert_eq!(finish(command(&folder, line).stdout(closed()), 0).err, "");
    }
    finish(command(&folder, "info absent.m2").stderr(closed()), 1);
}

#[test]
fn no_command_is_bad_usage_and_shows_the_help() {
    run(&Folder::new(), 2, "").mentions(&["render", "map", "glow"]);
    assert!(run(&Folder::new(), 0, "--version").out.contains(env!("CARGO_PKG_VERSION")));
}

#[test]
fn usage_errors_show_control_characters_as_text() {
    let folder = Folder::new();
    let name = "b\x1b]0;TITLE\x07\r\n.adt";
    let option = format!("--{name}");
    for (line, last) in
        [("", name), ("info a.adt", name), ("info", &option), ("render --time", name)]
    {
        // Without colours, as on a pipe, clap would strip the codes by itself.
        let said = finish(command(&folder, line).arg(last).env("CLICOLOR_FORCE", "1"), 2);
        said.mentions(&[r"b\u{1b}]0;TITLE\u{7}\r\n.adt"]);
        assert!(!said.err.contains(['\x1b', '\x07', '\r']), "{:?}", said.err);
    }
}
