//! The picture of a lone file: how it is framed, and what is said about it.

use image::RgbaImage;

use super::{
    Folder, Said, land,
    make::{Put, bytes, find, m2::M2, wmo},
    open, run,
};

const SIDE: u32 = 100;

fn render(folder: &Folder, options: &str) -> (RgbaImage, Said) {
    let fixed = "--backend cpu --transparent --no-glow -o out.png";
    let said = run(folder, 0, &format!("render --size {SIDE}x{SIDE} {fixed} {options}"));
    (open(folder.path("out.png")), said)
}

/// The longer side of the rectangle around the pixels that are not clear.
fn extent(picture: &RgbaImage) -> u32 {
    let covered: Vec<_> = picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0).collect();
    let span = |places: Vec<u32>| Some(places.iter().max()? - places.iter().min()? + 1);
    let columns = span(covered.iter().map(|pixel| pixel.0).collect());
    let rows = span(covered.iter().map(|pixel| pixel.1).collect());
    columns.max(rows).unwrap_or(0)
}

/// A model of one triangle with one side. Walk is from 0 to 1000 ms, and Stand from 2000 to 3000.
fn triangle(corners: [[f32; 3]; 3]) -> M2 {
    let mut m2 = M2::triangle("snow.blp");
    m2.set(0x44, &corners.map(|corner| vec![0; 48].put(0, corner).put(12, 255_u8)));
    m2.set(0x84, &[bytes(&[0_u16, 0])]);
    m2
}

const FACING_NORTH: [[f32; 3]; 3] = [[0.0, -1.0, 0.0], [0.0, 1.0, 0.0], [0.0, 0.0, 2.0]];

/// That triangle, with a transparency that holds each of these (milliseconds, weight) in turn.
pub fn blinking(keys: &[(u32, i16)]) -> Vec<u8> {
    let mut m2 = triangle(FACING_NORTH);
    let times: Vec<_> = keys.iter().map(|key| key.0).collect();
    let weights: Vec<_> = keys.iter().map(|key| key.1).collect();
    let count = keys.len() as u32;
    let times_at = m2.0.len() as u32;
    m2.0.extend(bytes(&times));
    m2.0.extend(bytes(&weights));
    let arrays = [count, times_at, count, times_at + 4 * count];
    m2.set(0x64, &[vec![0; 28].put(2, -1_i16).put(12, arrays)]);
    m2.0
}

fn art() -> Folder {
    let folder = Folder::new();
    land::write(&folder, &[(32, 48)]);
    folder
}

#[test]
fn a_subject_fills_the_frame_whichever_way_it_faces_and_whatever_its_size() {
    let folder = art();
    for axis in 0..3 {
        for (mirror, scale) in [(1.0, 1.0), (-1.0, 0.01), (-1.0, 300.0)] {
            let corners = FACING_NORTH.map(|[x, y, z]| {
                let mut corner = [x, y * mirror, z].map(|value| value * scale);
                corner.rotate_right(axis);
                corner
            });
            folder.write("m.m2", triangle(corners).0);
            let (picture, _) = render(&folder, "m.m2");
            let covered = picture.pixels().filter(|pixel| pixel[3] > 0).count();
            assert!((85..98).contains(&extent(&picture)) && covered > 1500, "{corners:?}");
        }
    }
    for file in ["hut.wmo", &land::file(32, 48)] {
        assert!((80..98).contains(&extent(&render(&folder, file).0)), "{file}");
    }
}

#[test]
fn a_missing_glow_has_no_square_even_on_one_cell_of_an_atlas() {
    let folder = art();
    let mut m2 = M2::triangle("lost.blp");
    let vertex = |[_, y, z]: [f32; 3]| {
        let uv = [0.5 + y / 16.0, 0.5 + z / 16.0];
        vec![0; 48].put(0, [0.0, y, z]).put(12, 255_u8).put(32, uv)
    };
    m2.set(0x44, &FACING_NORTH.map(vertex));
    folder.write("m.m2", m2.0);
    let (picture, _) = render(&folder, "m.m2 --at 20,0,1 --look 0,0,1 --fov 5.725");
    let alpha = |x: u32, y: u32| picture[(x, y)][3];
    assert!(alpha(5, 97) > 0 && alpha(50, 50) > 5 * alpha(5, 97), "{}", alpha(50, 50));
}

#[test]
fn a_model_is_drawn_at_a_moment_and_in_a_sequence_where_it_shows() {
    let folder = art();
    folder.write("flash.m2", blinking(&[(0, 0), (2510, i16::MAX), (2520, 0)]));
    folder.write("walker.m2", blinking(&[(0, i16::MAX), (1500, 0)]));
    for (file, options) in [("flash.m2", "--seconds 0.51"), ("walker.m2", "--animation 4")] {
        let (picture, said) = render(&folder, file);
        assert!(extent(&picture) > 85, "{file}");
        said.mentions(&[options]);
    }
}

#[test]
fn a_model_of_only_emitters_is_framed_by_its_particles() {
    let folder = art();
    let mut m2 = M2::empty();
    let mut emitter = m2.emitter();
    // The track of its life, which is 1, serves as its vertical range too.
    emitter.copy_within(0xC0..0xDC, 0x6C);
    m2.set(0x13C, &[emitter]);
    folder.write("jet.m2", m2.0);
    let (picture, said) = render(&folder, "jet.m2");
    assert!((85..98).contains(&extent(&picture)) && !said.err.contains("warning"), "{}", said.err);
    assert!(render(&folder, "jet.m2").0 == picture);
    assert!(render(&folder, "jet.m2 --seed 1").0 != picture);

    let (picture, said) = render(&folder, "jet.m2 --no-particles");
    assert_eq!(extent(&picture), 0);
    said.mentions(&["--no-particles leaves out"]);
    assert_eq!(run(&folder, 0, "info jet.m2 --json").json()["emitters"], 1);
}

#[test]
fn a_blank_picture_says_why() {
    let folder = art();
    folder.write("flash.m2", blinking(&[(0, 0), (2510, i16::MAX), (2520, 0)]));
    folder.write("never.m2", blinking(&[(0, 0)])).write("stub.m2", "").write("stub.wmo", "");
    folder.write("m.m2", triangle(FACING_NORTH).0).write("clear.m2", M2::triangle("clear.blp").0);
    folder.write("clear.blp", super::make::plain_blp([0; 4]));
    for (options, reason) in [
        ("flash.m2 --seconds 0", "it shows with --seconds 0.51"),
        ("never.m2", "an alpha or a size of 0"),
        ("stub.m2", "no geometry"),
        ("stub.wmo", "no geometry"),
        ("clear.m2", "textures are clear"),
        ("m.m2 --no-models", "--no-models"),
        ("m.m2 --at -9,0,1", "faces away"),
        ("m.m2 --at 9,0,1 --look 20,0,1", "not in view"),
    ] {
        let (picture, said) = render(&folder, options);
        assert_eq!(extent(&picture), 0, "{options}");
        said.mentions(&[reason]);
    }
    assert_eq!(run(&folder, 0, "info stub.m2 --json").json()["stub"], true);
}

#[test]
fn many_missing_files_are_one_summary_unless_the_list_is_asked_for() {
    let folder = art();
    let mut tile = land::tile(32, 48);
    for (number, doodad) in tile.doodads.iter_mut().take(100).enumerate() {
        doodad.name = format!("lost{number}.mdx").leak();
    }
    folder.write(&land::file(32, 48), tile.bytes());
    let line = format!("{} --data .", land::file(32, 48));
    let (_, summed_up) = render(&folder, &line);
    summed_up.mentions(&["100 models", "--list-missing"]);
    assert_eq!(summed_up.err.matches("lost").count(), 1);
    let (_, listed) = render(&folder, &format!("{line} --list-missing"));
    assert_eq!(listed.err.matches("lost").count(), 100);

    let line = "map --data . --map Isle --tile-size 16 --force -o export --backend cpu";
    assert_eq!(run(&folder, 0, line).err.matches("lost").count(), 1);
    let listed = run(&folder, 0, &format!("{line} --list-missing"));
    assert_eq!(listed.err.matches("lost").count(), 100);
}

#[test]
fn a_value_may_be_typed_with_spaces() {
    let folder = art();
    let picture = |options: &str| {
        run(&folder, 0, &format!("render --backend cpu -o out.png {options} sail.m2"));
        open(folder.path("out.png"))
    };
    let wanted = picture("--at -3,-4,2 --look 4,0,1 --size 40x30 --time 19:30 --weather rain:0.5");
    for options in [
        "--at -3, -4, 2 --look 4, 0, 1 --size 40 x 30 --time 19: 30 --weather rain: 0.5",
        "--at=-3 , -4 ,2 --look 4 0 1 --size 40 30 --time 19 : 30 --weather rain 0.5",
    ] {
        assert!(picture(options) == wanted, "{options}");
    }
    run(&folder, 2, "render --at 1, 2, sail.m2").mentions(&["--at"]);
}

#[test]
fn a_room_that_portals_hide_shows_when_it_is_framed_or_they_are_off() {
    let folder = art();
    let room = wmo::Group { flags: wmo::INTERIOR, ..wmo::Group::default() }.bytes();
    let positions = find(&room, b"MOVT") + 8;
    let room = room.put(positions, [[2.0_f32, 30.0, 0.0], [9.0, 30.0, 0.0], [9.0, 39.0, 0.0]]);
    folder.write("hut.wmo", wmo::root(&[wmo::EXTERIOR, wmo::INTERIOR], ""));
    folder.write("hut_001.wmo", room);

    let at_the_room = "hut.wmo --at 7,25,9 --look 7,33,0";
    let (hidden, said) = render(&folder, at_the_room);
    said.mentions(&["portals hide", "--no-portals"]);
    assert_eq!(extent(&hidden), 0);
    assert!(extent(&render(&folder, &format!("{at_the_room} --no-portals")).0) > 20);
    assert!(render(&folder, "hut.wmo").0 == render(&folder, "hut.wmo --no-portals").0);
}
