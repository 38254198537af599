//! Where files are found.

use std::fs;

use benilla_data::{Files, Name, formats::mpq::Archive, limits};
use wow_mpq::compression::flags::{BZIP2, ZLIB};

use crate::{
    assert_fails,
    make::{self, Folder},
    outside,
};

fn text(files: &Files, name: impl Into<Name>) -> Option<String> {
    files.read(name).unwrap().map(|source| String::from_utf8(source.bytes().into()).unwrap())
}

/// Several sectors, the last of an odd length; some shrink and some do not.
fn mixed_bytes() -> Vec<u8> {
    let noise =
        (0..20_000_u32).map(|n| (n.wrapping_mul(n).wrapping_mul(2_654_435_761) >> 24) as u8);
    noise.chain(b"grass and rock ".iter().copied().cycle().take(50_003)).collect()
}

#[test]
fn archives_rank_as_in_the_game() {
    let order = [
        "Speech2.mpq",
        "PATCH-b.MPQ",
        "patch-A.MPQ",
        "patch-3.MPQ",
        "patch-2.mpq",
        "patch.MPQ",
        "model.MPQ",
        "TEXTURE.MPQ",
        "terrain.MPQ",
        "dbc.MPQ",
    ];
    let folder = Folder::new();
    for name in order.iter().chain(&["patch-10.MPQ", "base.MPQ"]) {
        folder.pack(name, &[(r"A\which.txt", name.as_bytes())]);
    }
    for name in order {
        assert_eq!(text(&folder.files(), "a/WHICH.txt").as_deref(), Some(name));
        fs::remove_file(folder.path(name)).unwrap();
    }
    assert_eq!(text(&folder.files(), "a/which.txt"), None);
}

#[test]
fn a_delete_marker_hides_lower_archives_only() {
    let folder = Folder::new();
    folder.pack("terrain.MPQ", &[("gone", b"old"), ("back", b"old")]);
    folder.pack("patch.MPQ", &[("gone", b"x"), ("back", b"x")]);
    folder.pack("patch-2.MPQ", &[("back", b"new")]);
    make::edit_blocks(&folder.path("patch.MPQ"), |b| b[1..].copy_from_slice(&[0, 0, 0x8200_0000]));
    let files = folder.files();
    assert_eq!(text(&files, "gone"), None);
    assert!(!files.contains("gone").unwrap());
    assert_eq!(text(&files, "back").unwrap(), "new");
}

#[test]
fn loose_files_override_archives_in_any_case() {
    let folder = Folder::new();
    folder.pack("texture.MPQ", &[(r"Tileset\Elwynn\Grass.blp", b"packed")]);
    folder.write("TILESET/elwynn/grass.BLP", "loose").write("Tileset/Elwynn/Rock.blp", "twin");
    let files = folder.files();
    assert_eq!(text(&files, r"Tileset\Elwynn\Grass.blp").unwrap(), "loose");
    assert_eq!(text(&files, r"TILESET\ELWYNN\ROCK.BLP").unwrap(), "twin");
}

#[test]
fn the_game_folder_stands_for_its_data_folder() {
    let folder = Folder::new();
    folder.pack("DATA/dbc.MPQ", &[("a", b"packed")]).write("DATA/b", "loose").write("WoW.exe", "");
    assert_eq!(text(&folder.files(), "a").unwrap(), "packed");
    assert_eq!(text(&folder.files(), "b").unwrap(), "loose");
}

#[test]
fn names_beyond_ascii_are_found_in_either_encoding() {
    let folder = Folder::new();
    folder.write("Forêt/ÉTÉ 1.txt", "summer");
    assert_eq!(text(&folder.files(), r"forêt\été 1.txt").unwrap(), "summer");
    assert_eq!(text(&folder.files(), &b"for\xEAt\\\xE9t\xE9 1.txt"[..]).unwrap(), "summer");
}

#[test]
fn no_name_leads_out_of_the_folder() {
    let folder = Folder::new();
    folder.write("outside.txt", "outside").write("inner/a/inside.txt", "inside");
    let files = Files::open(folder.path("inner")).unwrap().beside(folder.path("inner/x.m2"));
    let absolute = folder.path("outside.txt").display().to_string();
    for name in [r"..\outside.txt", "a/../../outside.txt", &absolute, "", "a", "."] {
        assert_eq!(text(&files, name), None, "{name}");
    }
    assert_eq!(text(&files, r"\a\\inside.txt").unwrap(), "inside");
}

#[test]
fn files_beside_a_lone_file_come_first() {
    let folder = Folder::new();
    folder.write("data/World/a.blp", "data").write("data/World/b.blp", "data");
    folder.write("work/A.BLP", "beside");
    let files = Files::open(folder.path("data")).unwrap().beside(folder.path("work/tree.m2"));
    assert_eq!(text(&files, r"World\a.blp").unwrap(), "beside");
    assert_eq!(text(&files, r"World\b.blp").unwrap(), "data");
}

#[test]
fn every_way_of_storing_a_file_gives_its_bytes() {
    let folder = Folder::new();
    for data in [mixed_bytes(), b"short, in one sector ".repeat(9), vec![0; 70_000], vec![]] {
        for method in [0, ZLIB, BZIP2] {
            for flags in [0, make::ENCRYPTED, make::ENCRYPTED | make::KEY_BY_PLACE] {
                let path = folder.path("patch-M.MPQ");
                let name = r"Mod\a.bin";
                let archive = make::archive();
                let archive =
                    archive.add_file_data_with_options(data.clone(), name, method, false, 0);
                archive.build(&path).unwrap();
                if flags != 0 {
                    make::encrypt(&path, "a.bin", flags);
                }
                let found = folder.files().require(name).unwrap();
                assert!(found.bytes() == data, "{flags:#x}, {method}, {} bytes", data.len());
            }
        }
    }
}

#[test]
fn sectors_with_no_table_are_read() {
    let folder = Folder::new();
    let path = folder.path("patch.MPQ");
    let data = mixed_bytes();
    let archive = make::archive().add_file_data_with_options(data.clone(), "a", 0, false, 0);
    archive.build(&path).unwrap();
    make::edit_blocks(&path, |block| {
        block[0] += block[1] - block[2];
        block[1] = block[2];
    });
    assert!(folder.files().require("a").unwrap().bytes() == data);
}

#[test]
fn an_imploded_file_is_read() {
    let folder = Folder::new();
    let path = folder.path("patch.MPQ");
    let store = |stream: &[u8]| {
        let archive = make::archive().add_file_data_with_options(stream.into(), "a", 0, false, 0);
        archive.build(&path).unwrap();
        make::edit_blocks(&path, |block| block[2..].copy_from_slice(&[13, 0x8100_0100]));
        folder.files()
    };
    assert_eq!(text(&store(&make::IMPLODED), "a").unwrap(), "AIAIAIAIAIAIA");
    assert_fails(store(&[1, 4, 0x82, 0x24]).read("a"), &["patch.MPQ", "PKWARE"]);
}

#[test]
fn an_archive_may_follow_other_data() {
    let folder = Folder::new();
    folder.pack("dbc.MPQ", &[("a", b"found")]);
    folder.write("dbc.MPQ", [vec![7; 1024], fs::read(folder.path("dbc.MPQ")).unwrap()].concat());
    assert_eq!(text(&folder.files(), "a").unwrap(), "found");
}

#[test]
fn a_damaged_archive_is_named() {
    let folder = Folder::new();
    folder.pack("wmo.MPQ", &[(r"A\b.wmo", &b"rock ".repeat(9000))]);
    let mut bytes = fs::read(folder.path("wmo.MPQ")).unwrap();
    folder.write("wmo.MPQ", &bytes[..bytes.len() - 5]);
    assert_fails(Files::open(folder.path("")), &["wmo.MPQ", "block table"]);
    bytes[90] ^= 0x55;
    folder.write("wmo.MPQ", &bytes);
    assert_fails(folder.files().read(r"A\b.wmo"), &["wmo.MPQ", r"A\b.wmo", "sector"]);
}

#[test]
fn a_file_past_the_size_limit_is_refused() {
    let folder = Folder::new();
    let too_many = limits::FILE_BYTES as u32 + 1;
    folder.pack("wmo.MPQ", &[("packed", b"x")]).write("loose", "");
    make::edit_blocks(&folder.path("wmo.MPQ"), |block| block[2] = too_many);
    let loose = fs::File::options().write(true).open(folder.path("loose")).unwrap();
    loose.set_len(too_many.into()).unwrap();
    for name in ["packed", "loose"] {
        assert_fails(folder.files().read(name), &[name, "limit"]);
    }
}

#[test]
fn what_is_absent_is_named_as_plain_text() {
    let folder = Folder::new();
    assert_fails(Files::open(folder.path("nowhere")), &["nowhere"]);
    assert_fails(folder.files().require("a\x1B[2J\n.blp"), &[r"a\u{1b}[2J\n.blp", "dätä"]);
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn a_mod_archive_yields_its_encrypted_file() {
    let path = outside("public/mpq/patch-N.MPQ");
    let archive = Archive::open(path).unwrap();
    let list = archive.read("(listfile)").unwrap().unwrap();
    let name = str::from_utf8(list.bytes()).unwrap().lines().find(|n| n.contains('\\')).unwrap();
    let table = benilla_data::formats::dbc::Dbc::parse(archive.read(name).unwrap().unwrap());
    assert!(table.unwrap().rows().len() > 0);
}
