//! Units in a scene: their textures, their items, their mounts, and what they share.

use benilla_data::{Assets, Files, Subject, Unit, Warning};
use benilla_math::{
    color::Rgb8,
    glam::{Affine3A, Vec3, vec3},
    grid::ChunkId,
    tint::Tint,
    unit::{Character, Item, ItemSlot, Looks, Race, Sex, SheathState, SheathType},
};
use benilla_scene::{Chunk, InstanceId, Outline, PartId, Scene, Texture, TextureSlot};

use crate::{
    assert_fails, first_texel, load, load_lone,
    make::{
        self, Put,
        m2::M2,
        units::{self, GEOSETS, mipped_blp},
    },
    outfits::game_without,
    outside,
};

const SKIN: [u8; 4] = [200, 150, 100, 255];

pub fn human() -> Character {
    Character::new(Race::HUMAN, Sex::Male)
}

fn assets() -> Assets {
    Assets::new(&game_without(&[]))
}

fn texture(scene: &Scene, id: InstanceId, slot: TextureSlot) -> Texture {
    scene.instance(id).unwrap().appearance.texture(slot).unwrap().clone()
}

fn body_texture(files: &Files, character: &Character) -> Texture {
    let mut scene = Scene::new();
    let unit = Unit::from_character(&mut scene, &Assets::new(files), character).unwrap();
    texture(&scene, unit.body(), TextureSlot::BODY)
}

fn texel(texture: &Texture, level: usize, [x, y]: [usize; 2]) -> [u8; 4] {
    let side = texture.size().width as usize >> level;
    texture.levels()[level].as_chunks().0[y * side + x]
}

/// The point that the item in a slot hangs on.
pub fn point(scene: &Scene, unit: &Unit, slot: ItemSlot) -> Option<u16> {
    let item = scene.instance(unit.item_instances(slot).next()?).unwrap();
    Some(item.parent.unwrap().point.0)
}

fn shown_geosets(scene: &Scene, id: InstanceId) -> Vec<u16> {
    let appearance = &scene.instance(id).unwrap().appearance;
    GEOSETS.into_iter().filter(|&geoset| appearance.shows(PartId(geoset))).collect()
}

#[test]
fn a_creature_has_its_own_skin_scale_and_alpha_on_a_shared_mesh() {
    let mut scene = Scene::new();
    let assets = assets();
    let [grey, red] = [1, 2].map(|id| Unit::from_display(&mut scene, &assets, id).unwrap().body());
    assert_eq!(
        first_texel(&texture(&scene, red, TextureSlot::CREATURE_SKINS[0])),
        [200, 0, 0, 255]
    );
    let [grey, red] = [grey, red].map(|id| scene.instance(id).unwrap());
    assert_eq!(grey.model, red.model);
    assert_eq!((grey.transform.x_axis.x, grey.alpha, red.alpha), (1.5, 1.0, 0.2));
    assert!(red.appearance.shows(PartId(5)));
    assert_eq!(assets.report().warnings, []);
}

#[test]
fn the_body_is_painted_region_by_region_and_from_the_bottom_up() {
    let mut character = human()
        .with_item(ItemSlot::Gloves, 14)
        .with_item(ItemSlot::Chest, 13)
        .with_item(ItemSlot::Shirt, 12)
        .with_item(ItemSlot::Boots, 15);
    character.looks = Looks { hair_style: 1, facial_hair: 1, ..Looks::default() };
    let body = body_texture(&game_without(&[]), &character);
    let regions = [
        ([0, 0], 64, SKIN),
        // The glove over the shirt.
        ([0, 64], 64, [50, 80, 0, 255]),
        ([0, 128], 32, SKIN),
        // The scalp over the brow, and the stubble over the chin.
        ([0, 160], 32, [70, 70, 70, 255]),
        ([0, 192], 64, [80, 80, 80, 255]),
        // The mail over the man's cut of the shirt.
        ([128, 0], 64, [0, 40, 150, 255]),
        ([128, 64], 32, SKIN),
        ([128, 96], 64, [250, 250, 250, 255]),
        ([128, 160], 64, SKIN),
        ([128, 224], 32, [30, 30, 30, 255]),
    ];
    assert_eq!(body.level_count(), 6);
    for level in 0..6 {
        for ([x, y], height, color) in regions {
            for corner in [[x, y], [x + 127, y + height - 1]] {
                assert_eq!(texel(&body, level, corner.map(|it| it >> level)), color, "{corner:?}");
            }
        }
    }
}

#[test]
fn each_level_comes_from_the_overlays_own_and_other_sizes_are_fitted() {
    let by_level = |level| [level as u8 * 10, 0, 0, 255];
    let files = game_without(&[]).with("shorts.blp", mipped_blp([128, 64], by_level));
    let body = body_texture(&files, &human());
    assert_eq!([0, 1, 5].map(|it| texel(&body, it, [128 >> it, 96 >> it])[0]), [0, 10, 50]);

    // A mod's skin of twice the size, and a face of four times.
    let files = files
        .with("skin.blp", mipped_blp([512, 512], |_| SKIN))
        .with("chin.blp", mipped_blp([512, 256], by_level));
    let body = body_texture(&files, &human());
    assert_eq!(body.size().width, 512);
    assert_eq!([[511, 319], [511, 320]].map(|at| texel(&body, 0, at)), [[0, 0, 0, 255], SKIN]);
    assert_eq!(texel(&body, 0, [0, 511])[0], 10);

    // With no alpha in its file, an overlay replaces what is below.
    let solid = make::blp(1, [0, 8], [128, 64], &[vec![7; 128 * 64]]);
    let body = body_texture(&game_without(&[]).with("shorts.blp", solid), &human());
    assert_eq!([0, 3].map(|it| texel(&body, it, [128 >> it, 96 >> it])), [[3, 2, 7, 255]; 2]);
}

#[test]
fn what_is_missing_is_left_out_and_named() {
    let assets = Assets::new(&game_without(&["guard.blp", "Glove_U", "Helm_HuM", "Wolf.m2"]));
    let mut scene = Scene::new();
    let guard = Unit::from_display(&mut scene, &assets, 5).unwrap();
    assert_eq!(
        texel(&texture(&scene, guard.body(), TextureSlot::BODY), 0, [0, 64]),
        [0, 100, 0, 255]
    );
    assert_eq!(scene.instances().count(), 3);
    Unit::from_display(&mut scene, &assets, 1).unwrap();
    let expected = [
        Warning::MissingModel(r"Creature\Wolf\Wolf.m2".into()),
        Warning::MissingBodyLayer(r"Item\TextureComponents\ArmLowerTexture\Glove_M.blp".into()),
        Warning::MissingBodyLayer(r"Textures\BakedNpcTextures\guard.blp".into()),
        Warning::MissingItemModel(r"Item\ObjectComponents\Head\Helm_HuM.m2".into()),
    ];
    assert_eq!(assets.report().warnings, expected);
}

#[test]
fn a_hundred_guards_share_their_meshes_and_textures() {
    let mut scene = Scene::new();
    let assets = assets();
    let player = human().with_item(ItemSlot::Shirt, 12).with_item(ItemSlot::MainHand, 17);
    for _ in 0..100 {
        Unit::from_display(&mut scene, &assets, 5).unwrap();
        Unit::from_character(&mut scene, &assets, &player).unwrap();
    }
    let mut kinds = Vec::new();
    for (_, instance) in scene.instances() {
        let kind = (&instance.model, &instance.appearance);
        if !kinds.contains(&kind) {
            kinds.push(kind);
        }
    }
    // A guard, his helmet and his two pads; a player and his sword.
    assert_eq!((scene.instances().count(), kinds.len()), (600, 6));
    assert_eq!(kinds[0].0, kinds[4].0);
    assert_eq!(assets.report().warnings, []);
}

#[test]
fn changing_one_item_leaves_the_rest_as_it_is() {
    let mut scene = Scene::new();
    let assets = assets();
    let scene = &mut scene;
    let mut guard = Unit::from_display(scene, &assets, 5).unwrap();
    let pads: Vec<_> = guard.item_instances(ItemSlot::Shoulders).collect();
    let baked = texture(scene, guard.body(), TextureSlot::BODY);
    assert_eq!(shown_geosets(scene, guard.body()), [0, 1, 302, 402, 1501]);

    guard.equip(scene, &assets, ItemSlot::Head, None).unwrap();
    guard.equip(scene, &assets, ItemSlot::Cloak, Some(16.into())).unwrap();
    guard.equip(scene, &assets, ItemSlot::MainHand, Some(17.into())).unwrap();
    assert_eq!(shown_geosets(scene, guard.body()), [0, 2, 302, 402, 702, 1502]);
    assert_eq!(first_texel(&texture(scene, guard.body(), TextureSlot::ITEM)), [0, 200, 0, 255]);
    assert_eq!(texture(scene, guard.body(), TextureSlot::BODY), baked);
    assert_eq!(scene.instances().count(), 4);

    guard.equip(scene, &assets, ItemSlot::Chest, Some(13.into())).unwrap();
    let composed = texture(scene, guard.body(), TextureSlot::BODY);
    assert_eq!(texel(&composed, 0, [128, 0]), [0, 40, 150, 255]);
    assert_fails(guard.equip(scene, &assets, ItemSlot::Chest, Some(77.into())), &["77"]);
    guard.equip(scene, &assets, ItemSlot::Cloak, None).unwrap();
    assert_eq!(texture(scene, guard.body(), TextureSlot::BODY), composed);

    // A body that nobody wears any longer is freed.
    let outgrown = composed.data().watch();
    drop(composed);
    guard.set_looks(scene, &assets, Looks { skin_color: 1, ..Looks::default() }).unwrap();
    assert_eq!(first_texel(&texture(scene, guard.body(), TextureSlot::BODY)), [40, 20, 10, 255]);
    assert!(!outgrown.is_alive());
    assert!(guard.item_instances(ItemSlot::Shoulders).eq(pads));
}

pub fn armed_human() -> Character {
    human()
        .with_item(ItemSlot::MainHand, Item::weapon(17, SheathType::BACK))
        .with_item(ItemSlot::OffHand, Item::shield(18))
        .with_item(ItemSlot::Ranged, Item::bow(19))
}

/// The points of the main hand's, the off hand's and the ranged weapon.
pub fn weapon_points(scene: &Scene, unit: &Unit) -> [Option<u16>; 3] {
    [ItemSlot::MainHand, ItemSlot::OffHand, ItemSlot::Ranged].map(|slot| point(scene, unit, slot))
}

#[test]
fn weapons_move_between_the_hands_and_their_sheaths() {
    let mut scene = Scene::new();
    let assets = assets();
    let mut unit = Unit::from_character(&mut scene, &assets, &armed_human()).unwrap();
    for (state, points) in [
        (SheathState::Melee, [Some(1), Some(0), None]),
        (SheathState::Ranged, [Some(26), Some(28), Some(2)]),
        (SheathState::Stowed, [Some(26), Some(28), None]),
    ] {
        unit.set_sheath(&mut scene, state).unwrap();
        assert_eq!(weapon_points(&scene, &unit), points);
        assert_eq!(scene.instances().count(), 1 + points.iter().flatten().count());
    }
    // The model has no point 30.
    let staff = Item::weapon(17, SheathType::LOWER_BACK);
    unit.equip(&mut scene, &assets, ItemSlot::MainHand, Some(staff)).unwrap();
    assert_eq!(point(&scene, &unit, ItemSlot::MainHand), None);
}

#[test]
fn a_mount_takes_its_displays_scale_and_the_rider_keeps_its_own() {
    let mut scene = Scene::new();
    let assets = assets();
    let scene = &mut scene;
    let mut unit = Unit::from_character(scene, &assets, &armed_human()).unwrap();
    unit.set_scale(scene, 1.5).unwrap();
    unit.set_tint(scene, Tint::new(Rgb8::new(1, 2, 3))).unwrap();
    unit.place(scene, vec3(7.0, 8.0, 9.0), 0.0).unwrap();
    let scaled = |scale| {
        Affine3A::from_translation(vec3(7.0, 8.0, 9.0)) * Affine3A::from_scale(Vec3::splat(scale))
    };
    // The horse has a saddle, and the wolf has none.
    for (mount, scale, is_seated) in
        [(Some(3), 3.0, true), (Some(1), 0.75, false), (None, 1.5, false)]
    {
        unit.set_mount(scene, &assets, mount).unwrap();
        assert_eq!(scene.world_transform(unit.root()).unwrap(), scaled(scale));
        assert_eq!(scene.world_transform(unit.body()).unwrap(), scaled(1.5));
        assert_eq!(scene.instance(unit.body()).unwrap().parent.is_some(), is_seated);
        assert!(scene.instance(unit.root()).unwrap().rig.is_some());
        assert_eq!(weapon_points(scene, &unit), [Some(26), Some(28), None]);
        assert_eq!(scene.instances().count(), 3 + mount.iter().count());
    }
    assert_fails(unit.set_mount(scene, &assets, Some(99)), &["99"]);
    assert_fails(unit.place(scene, Vec3::NAN, 0.0), &["transform"]);
    assert_fails(unit.set_scale(scene, 0.0), &["scale"]);
    assert_fails(unit.set_sheath(&mut Scene::new(), SheathState::Melee), &["not in this scene"]);
    unit.set_mount(scene, &assets, Some(1)).unwrap();
    unit.remove(scene);
    assert_eq!(scene.instances().count(), 0);
}

/// A scene with a chunk that rises by 1 in 2 to the north and by 1 in 4 to the west, and a point on it.
pub fn slope() -> (Scene, Vec3) {
    let mut scene = Scene::new();
    let id = ChunkId::new(511, 511).unwrap();
    scene.set_chunk(id, Chunk::from_surface(id, |at| (at.x / 2.0 + at.y / 4.0) as f32)).unwrap();
    (scene, vec3(16.0, 12.0, 11.0))
}

#[test]
fn a_unit_leans_to_the_ground_as_its_models_flags_say() {
    let (mut scene, feet) = slope();
    let assets = assets();
    let mut up = |display, feet| {
        let mut unit = Unit::from_display(&mut scene, &assets, display).unwrap();
        unit.place(&mut scene, feet, 0.0).unwrap();
        Vec3::from(scene.world_transform(unit.body()).unwrap().z_axis).normalize()
    };
    for (display, feet, expected) in [
        (5, feet, Vec3::Z),
        (1, feet, vec3(-0.5, 0.0, 1.0)),
        (3, feet, vec3(-0.5, -0.25, 1.0)),
        (3, feet + Vec3::Z * 5.0, Vec3::Z),
    ] {
        assert!(up(display, feet).distance(expected.normalize()) < 1e-3, "{display}");
    }
}

#[test]
fn a_lone_character_shows_its_base_set_or_with_tables_its_first_looks() {
    let (scene, subject) = load("Character/Body.m2", &game_without(&[".dbc"]));
    assert_eq!(shown_geosets(&scene, subject.instances[0]), [0, 1, 401, 702, 1501]);
    // The ninth triangle is a cloak, which is hidden.
    assert_eq!(subject.bounds.max.y, 8.0);

    let (mut scene, subject) = load("Character/Body.m2", &game_without(&[]));
    let undressed = Unit::from_display(&mut scene, &assets(), 4).unwrap();
    for id in [subject.instances[0], undressed.body()] {
        assert_eq!(shown_geosets(&scene, id), [0, 1, 401, 702, 1501]);
        assert_eq!(first_texel(&texture(&scene, id, TextureSlot::BODY)), SKIN);
    }
    assert_eq!(subject.report.warnings, []);
}

#[test]
fn a_model_lists_the_skins_of_its_displays_or_those_beside_it() {
    let listed = |files: &Files, model| {
        let skins = Assets::new(files).skins(model);
        skins.iter().map(|skin| format!("{} {:?}", skin.name, skin.display)).collect::<Vec<_>>()
    };
    let files = game_without(&[]);
    assert_eq!(listed(&files, "creature/wolf/wolf.mdx"), ["Grey Some(1)", "Red Some(2)"]);
    assert_eq!(listed(&files, "Item/ObjectComponents/Head/Helm_HuM.m2"), ["Steel Some(10)"]);
    assert_eq!(listed(&files, "Item/ObjectComponents/Shoulder/Right.m2"), ["R Some(11)"]);
    assert_eq!(listed(&files, "Character/Body.m2"), [""; 0]);

    let folder = make::Folder::new();
    for (name, bytes) in units::game().into_iter().filter(|(name, _)| name.contains("Wolf")) {
        folder.write(&name, bytes);
    }
    assert_eq!(listed(&folder.files(), "Creature/Wolf/Wolf.m2"), ["Grey None", "Red None"]);
}

#[test]
fn a_game_object_is_a_model_or_a_building() {
    let files = game_without(&[]).with("hut.wmo", make::wmo::root(&[], ""));
    let mut scene = Scene::new();
    let assets = Assets::new(&files);
    let place = Affine3A::from_translation(Vec3::X * 9.0);
    let [chest, hut] =
        [1, 2].map(|id| Subject::game_object(&mut scene, &assets, id, place).unwrap());
    assert_eq!(scene.instance(chest.instances[0]).unwrap().model, assets.model("Chest.m2"));
    assert_eq!((chest.bounds.min.x, scene.building(hut.buildings[0]).unwrap().1), (9.0, place));
    assert_fails(Subject::game_object(&mut scene, &assets, 9, place), &["GameObjectDisplayInfo"]);
}

#[test]
fn an_attachments_track_is_read_and_a_damaged_one_costs_only_itself() {
    let mut m2 = units::model(&[(0, 0)], &[3]);
    let keys = [m2.array(&[0_u32, 500]), m2.array(&[1_u8, 0])];
    let track = m2.offset(M2::ATTACHMENTS) + 20;
    let sound = m2.0.put(track + 2, -1_i16).put(track + 12, keys);
    for (file, values) in [(sound.clone(), &[1.0, 0.0][..]), (sound.put(track + 24, u32::MAX), &[])]
    {
        let model = Assets::new(&Files::default().with("a.m2", file)).model("a.m2");
        assert_eq!(&*model.desc().attachment_points[0].visible.values, values);
    }
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn a_real_troll_shows_one_hair_style_and_is_framed_without_the_others() {
    let folder = outside("public/game");
    let (mut scene, lone) = load_lone(folder.join("Character/Troll/Female/TrollFemale.m2"));
    let assets = Assets::new(&Files::open(folder).unwrap());
    let mut character = Character::new(Race::TROLL, Sex::Female);
    character.looks.hair_style = 3;
    let unit = Unit::from_character(&mut scene, &assets, &character).unwrap();
    for id in [lone.instances[0], unit.body()] {
        let instance = scene.instance(id).unwrap();
        let styles = (1..100).filter(|&style| instance.appearance.shows(PartId(style)));
        assert_eq!(styles.count(), 1);
        let shown = Outline::of_instance(&scene, id, scene.time(), Vec3::X).unwrap();
        let all = Outline::of_model(&instance.model, None, scene.time(), Vec3::X);
        assert!((all.area() / 10.0..all.area() / 2.0).contains(&shown.area()));
    }
}
