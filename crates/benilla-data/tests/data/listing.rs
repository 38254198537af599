//! Listing what a folder holds.

use benilla_data::{FilePlace, Files, NamePattern, list_files};

use super::{
    make::{self, Folder, terrain},
    outside,
};

fn names(files: &Files) -> Vec<String> {
    let list = list_files(files).unwrap();
    assert!(list.errors.is_empty(), "{:?}", list.errors);
    list.files.iter().map(|file| file.name.to_string()).collect()
}

#[test]
fn each_file_is_listed_once_with_the_place_that_wins() {
    let folder = Folder::new();
    let list = b"a.blp\r\nWorld\\b.m2;ghost.m2\nc.m2\n(listfile)\n";
    let packed =
        [("(listfile)", &list[..]), ("a.blp", b"1"), (r"World\b.m2", b"2"), ("c.m2", b"3")];
    folder.pack("Data/model.MPQ", &packed).pack("Data/patch.MPQ", &[("c.m2", b"4")]);
    folder.write("Data/WORLD/B.M2", "5").write("Interface/d.blp", "6").write("._d.blp", "7");

    let list = list_files(&folder.files().with("e.m2", *b"8")).unwrap();
    let found: Vec<_> = list.files.into_iter().map(|it| (it.name.to_string(), it.place)).collect();
    let wanted = [
        ("a.blp", FilePlace::Archive(folder.path("Data/model.MPQ"))),
        ("c.m2", FilePlace::Archive(folder.path("Data/patch.MPQ"))),
        ("e.m2", FilePlace::Memory),
        (r"Interface\d.blp", FilePlace::Loose(folder.path("Interface/d.blp"))),
        (r"WORLD\B.M2", FilePlace::Loose(folder.path("Data/WORLD/B.M2"))),
    ];
    assert_eq!(found, wanted.map(|(name, place)| (name.to_owned(), place)));
    assert_eq!(list.unlisted_archives, [folder.path("Data/patch.MPQ")]);
}

#[test]
fn a_file_that_a_patch_deletes_is_not_listed() {
    let folder = Folder::new();
    folder.pack("model.MPQ", &[("(listfile)", b"a.m2\nb.m2"), ("a.m2", b"1"), ("b.m2", b"2")]);
    folder.pack("patch.MPQ", &[("a.m2", b"")]);
    make::edit_blocks(&folder.path("patch.MPQ"), |block| block[3] = 0x8200_0000);
    assert_eq!(names(&folder.files()), ["b.m2"]);
}

#[test]
fn the_tables_name_what_no_list_file_does() {
    let mut game = make::units::game();
    let wdt = terrain::wdt(0, &[(32, 48), (1, 1)], None);
    game.push((r"World\Maps\Azeroth\Azeroth.wdt".into(), wdt));
    game.push((r"World\Maps\Azeroth\Azeroth_32_48.adt".into(), vec![1]));
    game.push(("unnamed.m2".into(), vec![2]));
    let game: Vec<_> = game.iter().map(|(name, bytes)| (name.replace('/', "\\"), bytes)).collect();
    let packed: Vec<_> = game.iter().map(|(name, bytes)| (&name[..], &bytes[..])).collect();
    let found = names(&Folder::new().pack("model.MPQ", &packed).files());

    let has = |text: &str| found.iter().any(|it| it.to_lowercase().ends_with(text));
    for ending in ["chrraces.dbc", "wolf.m2", "grey.blp", "azeroth.wdt", "_32_48.adt"] {
        assert!(has(ending), "{ending} is not in {found:?}");
    }
    assert!(!has("_1_1.adt") && !has("unnamed.m2"));
}

#[test]
fn a_damaged_table_costs_only_what_it_names() {
    let folder = Folder::new();
    folder.pack("dbc.MPQ", &[(r"DBFilesClient\Map.dbc", b"WDBC")]).write("a.m2", "1");
    let list = list_files(&folder.files()).unwrap();
    assert_eq!(list.files.len(), 2);
    assert!(matches!(&list.errors[..], [error] if error.to_string().contains("Map.dbc")));
}

#[cfg(unix)]
#[test]
fn links_are_followed_unless_they_lead_back() {
    let folder = Folder::new();
    folder.write("a/b/c.m2", "1");
    for (target, link) in [("..", "a/b/up"), (".", "a/here"), ("a/b", "short"), ("gone", "lost")] {
        std::os::unix::fs::symlink(target, folder.path(link)).unwrap();
    }
    assert_eq!(names(&folder.files()), [r"a\b\c.m2", r"short\c.m2"]);
}

#[test]
fn a_pattern_ignores_case_and_the_kind_of_slash() {
    let matches = |pattern| NamePattern::new(pattern).matches(&r"Creature\Wolf\Wolf.m2".into());
    for pattern in ["", "OLF/w", "*.mdx", "creature/**/wolf/*", r"c*\w???.m2", "wolf*"] {
        assert!(matches(pattern), "{pattern}");
    }
    for pattern in ["bear", "*.m", "wolf/*", "olf*", "creature/?.m2"] {
        assert!(!matches(pattern), "{pattern}");
    }
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_town_lists_its_tiles_and_the_groups_of_its_buildings() {
    let town = outside("town");
    let found = names(&Files::open(town).unwrap());
    let count = |ending: &str| found.iter().filter(|it| it.ends_with(ending)).count();
    assert_eq!(count(".adt"), 9);
    assert_eq!(count("_259.wmo"), 1);
}
