//! What a lone file finds, and what stands in for the rest.

use benilla_data::{Assets, Dependencies, Files, Subject, Warning, World, maps};
use benilla_scene::Texture;
use benilla_scene::low_level::Scene;

use crate::{
    assert_fails, assert_no_errors, first_texel, load, load_lone,
    make::{
        self, Folder, Put,
        m2::M2,
        terrain::{self, Placed, Tile},
    },
    outside,
};

const CREATURE_SKIN: u32 = 11;
const ITEM_SKIN: u32 = 2;
const BLUE: [u8; 4] = [0, 0, 200, 255];
const RED: [u8; 4] = [200, 0, 0, 255];

/// An opaque model whose one texture is of this type.
fn wearing(kind: u32) -> Vec<u8> {
    let m2 = M2::triangle("");
    let texture = m2.offset(M2::TEXTURES);
    let material = m2.offset(M2::MATERIALS);
    m2.0.put(texture, kind).put(material + 2, 0_u16)
}

fn texture((scene, _): &(Scene, Subject)) -> Texture {
    scene.instances().next().unwrap().1.model.desc().batches[0].stage.texture.clone()
}

fn color(loaded: (Scene, Subject)) -> [u8; 4] {
    first_texel(&texture(&loaded))
}

/// Writes the tables, from each model's id and path, and each display's model and first skin.
fn write_tables(folder: &Folder, models: &[(u32, &str)], displays: &[(u32, &str)]) {
    for (table, rows, id_column, name_column) in
        [("CreatureModelData", models, 0, 2), ("CreatureDisplayInfo", displays, 1, 6)]
    {
        let (strings, offsets) = make::names([""].into_iter().chain(rows.iter().map(|row| row.1)));
        let mut cells = Vec::new();
        for (row, offset) in rows.iter().zip(&offsets[1..]) {
            let mut columns = [0; 9];
            columns[id_column] = row.0;
            columns[name_column] = *offset;
            cells.extend(columns);
        }
        folder.write(&format!("DBFilesClient/{table}.dbc"), make::dbc(9, &cells, &strings));
    }
}

#[test]
fn a_skin_is_that_of_the_first_display_that_names_one_for_any_row_of_the_path() {
    let folder = Folder::new();
    folder.write("Creature/X/X.m2", wearing(CREATURE_SKIN));
    folder.write("Creature/X/Navy.blp", make::plain_blp(BLUE));
    folder.write("Creature/X/Brick.blp", make::plain_blp(RED));
    let models = [(4, r"Creature\Y\X.mdx"), (5, r"Creature\X\X.mdx"), (6, r"creature\x\x.mdx")];
    write_tables(&folder, &models, &[(4, "Brick"), (5, ""), (6, "Navy"), (5, "Brick")]);
    assert_eq!(color(load("Creature/X/X.m2", &folder.files())), BLUE);
    assert_eq!(color(load_lone(folder.path("Creature/X/X.m2"))), BLUE);
}

#[test]
fn a_model_on_disk_finds_its_skin_in_the_folder_that_the_table_gives() {
    let folder = Folder::new();
    folder.write("work/X.m2", wearing(CREATURE_SKIN));
    folder.pack("texture.MPQ", &[(r"Creature\X\Navy.blp", &make::plain_blp(BLUE))]);
    write_tables(&folder, &[(5, r"Creature\X\X.mdx")], &[(5, "Navy")]);
    let mut scene = Scene::new();
    let subject = Subject::from_disk(&mut scene, folder.path("work/X.m2"), &folder.files());
    assert_eq!(color((scene, subject.unwrap())), BLUE);
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn the_game_s_tables_give_the_known_skins() {
    let game = outside("public/game");
    for (model, slot, skin) in [
        (r"Creature\Horse\Horse.m2", 0, r"Creature\Horse\HorseSkinBrown.blp"),
        (r"Creature\FelBat\FelBat.m2", 0, r"Creature\FelBat\BatSkin01.blp"),
        (r"Creature\FelBat\FelBat.m2", 1, r"Creature\FelBat\BatSkin02.blp"),
    ] {
        let files = Files::open(&game).unwrap().with(model, wearing(CREATURE_SKIN + slot));
        let warnings = load(model, &files).1.report.warnings;
        assert!(warnings.contains(&Warning::MissingTexture(skin.into())), "{warnings:?}");
    }
}

#[test]
fn the_creature_tables_are_read_once_and_every_model_depends_on_them() {
    let folder = Folder::new();
    folder.write("A.m2", wearing(CREATURE_SKIN)).write("B.m2", wearing(CREATURE_SKIN));
    folder.write("Navy.blp", make::plain_blp(BLUE)).write("Brick.blp", make::plain_blp(RED));
    let models = [(1, "A.mdx"), (2, "B.mdx")];
    write_tables(&folder, &models, &[(1, "Navy"), (2, "Navy")]);
    let assets = Assets::new(&folder.files());
    assets.model("A.m2");
    write_tables(&folder, &models, &[(1, "Brick"), (2, "Brick")]);
    let (model, used) = Dependencies::record(|| assets.model("B.m2"));
    assert_eq!(first_texel(&model.desc().batches[0].stage.texture), BLUE);
    assert!(!used.iter().all(|dependency| dependency.is_current(&folder.files())));
}

#[test]
fn with_no_tables_the_likeliest_texture_beside_a_model_is_its_skin() {
    for (kind, right, wrong) in [
        (CREATURE_SKIN, "ImpSkinBlue.blp", &["ImpArmor.blp", "._ImpSkinBlue.blp"][..]),
        (CREATURE_SKIN, "impblue.BLP", &["BearSkin.blp"]),
        (CREATURE_SKIN, "DemonSkin.blp", &["Armor.blp", "._DemonSkin.blp"]),
        (CREATURE_SKIN, "Navy.blp", &["._Navy.blp", "Thumbs.db"]),
        (ITEM_SKIN, "Imp_Blue.blp", &["Axe_Red.blp"]),
    ] {
        let folder = Folder::new();
        folder.write("Imp.m2", wearing(kind)).write(right, make::plain_blp(BLUE));
        for name in wrong {
            folder.write(name, make::plain_blp(RED));
        }
        assert_eq!(color(load_lone(folder.path("Imp.m2"))), BLUE, "{right}");
    }
}

#[test]
fn a_packed_model_finds_what_is_packed_beside_it() {
    let blue = make::plain_blp(BLUE);
    let named = M2::triangle(r"Elsewhere\Navy.blp").0;
    for (model, texture, list) in [
        (&wearing(CREATURE_SKIN), r"Mod\ImpSkin.blp", ""),
        (&wearing(CREATURE_SKIN), r"Mod\ImpBlue.blp", "Mod\\Gone.blp\r\nMod\\ImpBlue.blp\r\n"),
        (&named, r"Mod\Navy.blp", ""),
    ] {
        let folder = Folder::new();
        let packed =
            [(r"Mod\Imp.m2", &model[..]), (texture, &blue), ("(listfile)", list.as_bytes())];
        folder.pack("patch.MPQ", &packed);
        assert_eq!(color(load("mod/imp.m2", &folder.files())), BLUE, "{texture}");
    }
}

#[test]
fn a_lone_file_finds_game_files_higher_up_in_its_tree_and_nothing_else() {
    let folder = Folder::new();
    folder.write("World/Props/m.m2", M2::triangle(r"World\Wood\t.blp").0);
    folder.write("World/Wood/t.blp", make::plain_blp(BLUE));
    assert_eq!(color(load_lone(folder.path("World/Props/m.m2"))), BLUE);

    folder.write("World/notes.txt", "mine").write("bare.blp", "mine");
    let files = Files::default().beside(folder.path("World/Props/m.m2"));
    let absolute = folder.path("World/Wood/t.blp").display().to_string();
    for name in ["World/notes.txt", "bare.blp", "../Wood/t.blp", &absolute] {
        assert!(!files.contains(name).unwrap(), "{name}");
    }
}

#[test]
fn a_stand_in_is_muted_and_follows_the_name() {
    let assets = Assets::new(&Files::default());
    let of = |name: &str| first_texel(&assets.texture(name));
    assert_eq!(of(r"A\bark.blp"), of("a/BARK.tga"));
    let colors: std::collections::BTreeSet<_> = (0..20).map(|n| of(&format!("{n}.blp"))).collect();
    assert!(colors.len() >= 12, "{colors:?}");
    for [r, g, b, a] in colors {
        assert!(r.max(g).max(b) - r.min(g).min(b) < 64 && a == 255);
    }
}

#[test]
fn a_stand_in_that_blends_leaves_the_corners_of_its_quad_almost_as_they_were() {
    // For each blend mode, a channel of the texel, and the value at which that changes nothing.
    for (blend, channel, neutral) in [(2, 3, 0), (3, 0, 0), (4, 0, 0), (5, 0, 255), (6, 0, 128)] {
        let m2 = M2::triangle("glow.blp");
        let material = m2.offset(M2::MATERIALS);
        let files = Files::default().with("m.m2", m2.0.put(material + 2, blend as u16));
        let texture = texture(&load("m.m2", &files));
        let side = texture.size().width as usize;
        let change = |texel: usize| texture.levels()[0][4 * texel + channel].abs_diff(neutral);
        let middle = side * side / 2 + side / 2;
        assert!(change(0) <= 40 && change(middle) > 4 * change(0), "mode {blend}");
    }
}

#[test]
fn a_stub_of_zero_bytes_draws_nothing_and_is_neither_missing_nor_damaged() {
    let folder = Folder::new();
    let mut tile = Tile::new(32, 32);
    tile.doodads.push(Placed::doodad("stub.mdx", 1, [-10.0, -10.0, 0.0]));
    tile.wmos.push(Placed::wmo("stub.wmo", 2, [-10.0, -10.0, 0.0], 0));
    terrain::write_map(&folder, &[tile]);
    folder.write("stub.m2", "").write("stub.wmo", "");
    for name in ["stub.m2", "stub.wmo", "World/Maps/Isle/Isle_32_32.adt"] {
        let (scene, subject) = load(name, &folder.files());
        assert!(subject.report.errors.is_empty() && subject.report.warnings.is_empty(), "{name}");
        assert!(scene.instances().all(|(_, doodad)| doodad.model.bounds().is_empty()));
        assert!(scene.buildings().all(|(_, building, _)| building.bounds().is_empty()));
    }

    let assets = Assets::new(&Files::default().with("t.blp", []));
    assets.texture("t.blp");
    let report = assets.report();
    assert_eq!(report.warnings, [Warning::EmptyTexture("t.blp".into())]);
    assert_no_errors(&report);
}

#[test]
fn a_patch_beside_the_data_folder_is_named_and_hides_nothing() {
    let folder = Folder::new();
    folder.pack("Data/terrain.MPQ", &[("a", b"game")]).pack("Data/base.MPQ", &[("b", b"unused")]);
    folder.write("Data/._terrain.MPQ", "litter");
    assert_eq!(folder.files().warnings(), []);
    folder.pack("patch-A.mpq", &[("a", b"stray")]);
    let files = folder.files();
    assert_eq!(files.require("a").unwrap().bytes(), b"game");
    let [Warning::UnreadArchives { archives, .. }] = files.warnings() else { panic!("{files:?}") };
    assert_eq!(archives, "patch-A.mpq");
}

#[test]
fn a_wrong_folder_says_what_it_holds_and_what_was_expected() {
    let folder = Folder::new();
    folder.pack("Data/common.MPQ", &[("a", b"a")]).pack("Data/patch.MPQ", &[("b", b"b")]);
    let files = folder.files();
    let [Warning::LaterClient { archives, .. }] = files.warnings() else { panic!("{files:?}") };
    assert_eq!(archives, "common.MPQ");
    assert_eq!(maps(&files).unwrap(), []);
    assert_fails(World::open(&files, "Azeroth", &mut Scene::new()), &["holds Data", "terrain.MPQ"]);
    assert_fails(Files::open(folder.path("Data/patch.MPQ")), &["is a file", "Data folder"]);
}

#[test]
fn a_map_with_no_light_tables_says_so() {
    let folder = Folder::new();
    terrain::write_map(&folder, &[]);
    let world = World::open(&folder.files(), "Isle", &mut Scene::new()).unwrap();
    assert_eq!(world.assets().report().warnings, [Warning::MissingLightTables]);
}
