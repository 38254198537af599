//! What the tables say about units: generated tables, and the game's own.

use approx::assert_relative_eq;
use benilla_data::{Files, Name, Outfit, UnitTables, Warning};
use benilla_math::unit::{BodyRegion, Character, Item, ItemSlot, Looks, Race, Sex};
use benilla_scene::TextureSlot;

use crate::{
    assert_fails,
    make::in_memory,
    make::units::{self, Cell, TABLES, table},
    outside,
};

/// The generated game, less the files whose names hold one of `left_out`.
pub fn game_without(left_out: &[&str]) -> Files {
    let mut files = units::game();
    files.retain(|(name, _)| !left_out.iter().any(|word| name.contains(word)));
    in_memory(files)
}

fn generated() -> UnitTables {
    UnitTables::new(&game_without(&[]))
}

fn real() -> UnitTables {
    UnitTables::new(&Files::open(outside("public/game")).unwrap())
}

fn texture(outfit: &Outfit, slot: TextureSlot) -> String {
    outfit.textures[&slot].to_string()
}

/// The point, the model and the texture of each attachment, from `Item\ObjectComponents`.
fn attachments(outfit: &Outfit) -> Vec<String> {
    let lines = outfit
        .attachments
        .iter()
        .map(|item| format!("{} {} {}", item.point, item.model, item.texture.as_ref().unwrap()));
    lines.map(|line| line.replace(r"Item\ObjectComponents\", "")).collect()
}

fn layers(outfit: &Outfit, region: BodyRegion) -> Vec<String> {
    let layers = outfit.body_layers.iter().filter(|layer| layer.region == region);
    layers.map(|layer| layer.file.to_string()).collect()
}

fn bearded_human() -> Character {
    let looks = Looks { hair_style: 1, facial_hair: 1, ..Looks::default() };
    Character { looks, ..Character::new(Race::HUMAN, Sex::Male) }
}

#[test]
fn a_creature_needs_only_two_tables() {
    let tables = UnitTables::new(&game_without(&TABLES[2..]));
    let wolf = tables.display(1).unwrap();
    assert_eq!(wolf.model.to_string(), r"Creature\Wolf\Wolf.m2");
    assert_eq!((wolf.scale, wolf.alpha), (1.5, 1.0));
    assert_eq!(texture(&wolf, TextureSlot::CREATURE_SKINS[0]), r"Creature\Wolf\Grey.blp");
    assert!(wolf.geosets.is_empty() && wolf.warnings.is_empty());
    let faint = tables.display(2).unwrap();
    assert_eq!((faint.scale, faint.alpha), (3.0, 0.2));
}

#[test]
fn an_npc_is_dressed_from_its_row() {
    let guard = generated().display(5).unwrap();
    assert_eq!(guard.geosets[..9], [0, 1, 101, 201, 302, 402, 501, 601, 701]);
    let files: Vec<_> = guard.texture_files().map(Name::to_string).collect();
    assert_eq!(files, [r"Textures\BakedNpcTextures\guard.blp", "hair.blp"]);
    let expected = [
        r"11 Head\Helm_HuM.m2 Head\Steel.blp",
        r"6 Shoulder\Left.m2 Shoulder\L.blp",
        r"5 Shoulder\Right.m2 Shoulder\R.blp",
    ];
    assert_eq!(attachments(&guard), expected);
}

#[test]
fn a_player_has_hair_fur_a_cloak_and_weapons_from_their_folders() {
    let tables = generated();
    let armed = Character::new(Race::HUMAN, Sex::Male)
        .with_item(ItemSlot::Cloak, 16)
        .with_item(ItemSlot::MainHand, 17)
        .with_item(ItemSlot::OffHand, Item::shield(18))
        .with_item(ItemSlot::Ranged, Item::bow(19));
    let bald = tables.character(&armed).unwrap();
    assert_eq!(texture(&bald, TextureSlot::HAIR), "hair.blp");
    assert_eq!(texture(&bald, TextureSlot::ITEM), r"Item\ObjectComponents\Cape\Cloak.blp");
    assert_eq!(layers(&bald, BodyRegion::Whole), ["skin.blp"]);
    let expected = [
        r"1 Weapon\Sword.m2 Weapon\Iron.blp",
        r"0 Shield\Round.m2 Shield\Oak.blp",
        r"2 Weapon\Bow.m2 Weapon\Yew.blp",
    ];
    assert_eq!(attachments(&bald), expected);

    let tauren = Character::new(Race::TAUREN, Sex::Female).with_item(ItemSlot::Boots, 15);
    let tauren = tables.character(&tauren.with_item(ItemSlot::Head, 10)).unwrap();
    assert_eq!(texture(&tauren, TextureSlot::FUR), "fur.blp");
    assert_eq!(layers(&tauren, BodyRegion::Foot), [""; 0]);
    assert_eq!(attachments(&tauren), [r"11 Head\Helm_TaF.m2 Head\Steel.blp"]);
}

#[test]
fn only_a_helmet_with_a_model_hides_the_hair() {
    let hair = |helmet| {
        let character = bearded_human().with_item(ItemSlot::Head, helmet);
        generated().character(&character).unwrap().geosets[1]
    };
    assert_eq!([0, 10, 20].map(hair), [2, 1, 2]);
}

#[test]
fn what_is_asked_for_and_absent_is_an_error_that_names_it() {
    let tables = generated();
    assert_fails(tables.display(99), &["CreatureDisplayInfo.dbc", "99"]);
    assert_fails(tables.game_object(3), &["GameObjectDisplayInfo.dbc", "names no model"]);
    assert_fails(tables.character(&Character::new(Race::ORC, Sex::Male)), &["ChrRaces.dbc", "2"]);
    let unknown_item = bearded_human().with_item(ItemSlot::Belt, 77);
    assert_fails(tables.character(&unknown_item), &["ItemDisplayInfo.dbc", "77"]);
    let mut unknown_look = bearded_human();
    unknown_look.looks.hair_style = 7;
    assert_fails(tables.character(&unknown_look), &["hair style 7", "male Human", "0 to 1"]);
    assert_fails(tables.race("orc"), &["race orc", "Human, Tauren"]);
    assert_eq!(["cow-folk", "TAUREN", "6"].map(|it| tables.race(it).unwrap()), [Race::TAUREN; 3]);

    let no_models = UnitTables::new(&game_without(&["CreatureModelData"]));
    assert_fails(no_models.display(1), &["CreatureModelData.dbc"]);
    let later = game_without(&[]).with("DBFilesClient/CreatureDisplayInfo.dbc", table(16, &[]));
    assert_fails(UnitTables::new(&later).display(1), &["16 columns", "1.12"]);
}

#[test]
fn a_flaw_in_an_npcs_clothes_costs_only_those() {
    let extras = table(19, &[(&[1, 1, 0, 0, 0, 1, 0, 0, 77, 11], &[(18, Cell::Text(""))])]);
    let files = game_without(&["CharacterFacialHairStyles"])
        .with("DBFilesClient/CreatureDisplayInfoExtra.dbc", extras);
    let guard = UnitTables::new(&files).display(5).unwrap();
    assert_eq!((guard.geosets[1], guard.attachments.len()), (2, 2));
    assert!(guard.texture_files().any(|file| *file == "skin.blp".into()));
    let warnings: Vec<_> = guard.warnings.iter().map(Warning::to_string).collect();
    assert!(warnings[0].contains("ItemDisplayInfo.dbc has no row 77"), "{warnings:?}");
    assert!(warnings[1].contains("CharacterFacialHairStyles.dbc"), "{warnings:?}");
}

#[test]
fn the_tables_list_their_models_and_those_of_items_where_they_are() {
    let models = UnitTables::new(&game_without(&["Right.m2"])).models().unwrap();
    let names: Vec<_> = models.iter().map(Name::to_string).collect();
    let expected = r"Character\Body.m2 Chest.m2 Creature\Horse\Horse.m2 Creature\Wolf\Wolf.m2 hut.wmo Head\Helm_HuM.m2 Shield\Round.m2 Shoulder\Left.m2 Weapon\Bow.m2 Weapon\Sword.m2";
    assert_eq!(names.join(" ").replace(r"Item\ObjectComponents\", ""), expected);
    assert!(UnitTables::new(&Files::default()).models().unwrap().is_empty());
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn real_creatures_have_their_skins_and_scales() {
    let tables = real();
    let wolf = tables.display(903).unwrap();
    assert_eq!(wolf.model, r"Creature\Wolf\Wolf.m2".into());
    assert_eq!(texture(&wolf, TextureSlot::CREATURE_SKINS[0]), r"Creature\Wolf\WolfSkinTimber.blp");
    assert_relative_eq!(wolf.scale, 0.7);
    for (sex, display, scale) in [(Sex::Male, 59, 1.35), (Sex::Female, 60, 1.25)] {
        let tauren = tables.character(&Character::new(Race::TAUREN, sex)).unwrap();
        assert_eq!(tauren.display, display);
        assert_relative_eq!(tauren.scale, scale);
    }
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn a_real_human_has_his_hair_beard_and_face() {
    let tables = real();
    let human = tables.character(&bearded_human()).unwrap();
    let shown = [0, 2, 101, 201, 302, 401, 501, 601, 702, 801, 901, 1001, 1101, 1201, 1301, 1401];
    assert_eq!((human.display, &human.geosets[..]), (49, &[&shown[..], &[1501]].concat()[..]));
    let lower_face = [
        r"Character\Human\Male\HumanMaleFaceLower00_00.blp",
        r"Character\Human\FacialLowerHair01_00.blp",
        r"Character\Human\ScalpLowerHair02_00.blp",
    ];
    assert_eq!(layers(&human, BodyRegion::FaceLower), lower_face);
    let bald = tables.character(&Character::new(Race::HUMAN, Sex::Male)).unwrap();
    for outfit in [human, bald] {
        assert_eq!(texture(&outfit, TextureSlot::HAIR), r"Character\Human\Hair03_00.blp");
    }
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn a_real_guard_has_his_helmet_and_a_buckler_its_own_texture() {
    let tables = real();
    let guard = tables.display(3167).unwrap();
    let shown = [
        0, 1, 101, 201, 301, 402, 502, 601, 701, 801, 901, 1001, 1101, 1201, 1202, 1301, 1401, 1501,
    ];
    assert_eq!(guard.geosets, shown);
    let helmet = r"11 Head\Helm_Plate_B_01Stormwind_HuM.m2 Head\Helm_Plate_B_01Stormwind.blp";
    assert_eq!(attachments(&guard)[0], helmet);

    let shielded = bearded_human().with_item(ItemSlot::OffHand, Item::shield(18730));
    let shield = r"0 Shield\Shield_Round_A_01.m2 Shield\Buckler_Damaged_A_01Purple.blp";
    assert_eq!(attachments(&tables.character(&shielded).unwrap()), [shield]);
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn every_real_display_resolves_or_names_what_is_missing() {
    let tables = real();
    let ids = tables.display_ids().unwrap();
    assert!(ids.len() > 10_000);
    let mut characters = 0;
    for id in ids {
        let outfit = tables.display(id).unwrap();
        assert!(outfit.model.bytes().ends_with(b".m2") && outfit.scale > 0.0, "{outfit:?}");
        for warning in &outfit.warnings {
            assert!(warning.to_string().contains(".dbc has no row"), "{id}: {warning}");
        }
        if !outfit.geosets.is_empty() {
            characters += 1;
            assert!(outfit.texture_files().count() > 0, "{outfit:?}");
        }
    }
    assert!(characters > 6000);

    let objects = tables.game_object_ids().unwrap().into_iter().map(|id| tables.game_object(id));
    let failures: Vec<_> = objects.filter(Result::is_err).collect();
    assert_eq!(failures.len(), 16);
    failures.into_iter().for_each(|failure| assert_fails(failure, &["names no model", "(id "]));
}
