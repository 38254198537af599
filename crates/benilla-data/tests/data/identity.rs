//! Where things came from, and reading them again.

use benilla_data::{PlacementKind, World};
use benilla_math::{
    glam::{Vec3, vec3},
    grid::TileId,
    placement::{Origin, stored_scale},
};
use benilla_scene::{HitRules, HitTarget, Ray, Scene};

use crate::{
    first_texel, load,
    make::{
        self, Folder, Put,
        m2::M2,
        terrain::{self, Placed, Tile},
        wmo,
    },
};

const WEST_FILE: &str = "World/Maps/Isle/Isle_32_32.adt";
const LAMP_ANGLES: [f32; 3] = [10.0, 200.0, -30.0];

fn tiles() -> [TileId; 2] {
    [32, 33].map(|column| TileId::new(column, 32).unwrap())
}

fn lamp() -> Placed {
    let placed = Placed::doodad("lamp.mdx", 7, [-10.0, -533.0, 0.0]);
    Placed { angles: LAMP_ANGLES, extra: 1536, ..placed }
}

/// Two tiles that both list a lamp. The western one has a hut, with a chair in it.
fn isle() -> (Folder, World, Scene) {
    let mut files = [32, 33].map(|column| Tile { doodads: vec![lamp()], ..Tile::new(column, 32) });
    files[0].wmos.push(Placed::wmo("hut.wmo", 7, [-50.0, -50.0, 30.0], 0));
    let folder = Folder::new();
    terrain::write_map(&folder, &files);
    let group = wmo::Group { flags: wmo::EXTERIOR, doodads: vec![0], ..wmo::Group::default() };
    folder.write("hut.wmo", wmo::root(&[wmo::EXTERIOR], "")).write("hut_000.wmo", group.bytes());
    folder.write("lamp.m2", M2::triangle("shade.blp").0).write("chair.m2", M2::empty().0);
    let mut scene = Scene::new();
    let mut world = World::open(&folder.files(), "Isle", &mut scene).unwrap();
    assert!(world.load(&mut scene, tiles()).errors.is_empty());
    (folder, world, scene)
}

fn lamp_instance<'a>(world: &World, scene: &'a Scene) -> &'a benilla_scene::Instance {
    scene.instance(world.objects().last().unwrap().instances[0]).unwrap()
}

#[test]
fn what_is_hit_leads_back_to_its_file_and_its_placement() {
    let (_folder, world, scene) = isle();
    let down = Ray::new(vec3(-42.0, -49.0, 40.0), Vec3::NEG_Z, 0.0..=99.0).unwrap();
    let target = scene.raycast(&down, HitRules::Walker).unwrap().target;
    let hut = world.object_of(target).unwrap();
    assert_eq!((hut.placement.kind, hut.placement.unique_id), (PlacementKind::Wmo, 7));
    assert_eq!(hut.tiles, tiles()[..1]);
    assert_eq!(scene.building(hut.building.unwrap()).unwrap().0.name(), Some("hut.wmo"));
    assert_eq!(world.object_of(HitTarget::Instance(hut.instances[0])), Some(hut));

    let object = world.objects().last().unwrap();
    assert_eq!((object.placement.name, object.tiles), ("lamp.mdx".into(), tiles().to_vec()));
    let instance = lamp_instance(&world, &scene);
    assert_eq!(instance.model.name(), Some("lamp.m2"));
    assert_eq!(instance.model.desc().batches[0].stage.texture.name(), None, "it is a stand-in");
    assert_eq!(world.assets().texture("grass.blp").name(), Some("grass.blp"));
    let stored = Origin::MapCorner.stored(&instance.transform).unwrap();
    assert!(stored.position.abs_diff_eq(lamp().position.into(), 0.004));
    assert!(stored.degrees.abs_diff_eq(LAMP_ANGLES.into(), 1e-3));
    assert_eq!(stored_scale(stored.scale), 1536);
}

#[test]
fn a_lone_tile_has_its_placements_and_its_area_ids() {
    let file = Tile { doodads: vec![lamp()], ..Tile::new(32, 32) }.bytes();
    let header = file.windows(4).position(|tag| tag == b"KNCM").unwrap() + 8;
    let files = benilla_data::Files::default().with("a.adt", file.put(header + 0x34, 12_u32));
    let (scene, subject) = load("a.adt", &files);
    assert_eq!(
        [0, 1].map(|number| scene.chunk(tiles()[0].chunk(number)).unwrap().area_id),
        [12, 0]
    );
    let [object] = &subject.objects[..] else { panic!("{:?}", subject.objects) };
    assert_eq!((object.placement.unique_id, &object.instances), (7, &subject.instances));
    assert_eq!(object.tiles, tiles()[..1]);
}

#[test]
fn a_file_that_is_added_changed_or_deleted_is_read_again() {
    let (folder, mut world, mut scene) = isle();
    let shade = |world: &World, scene: &Scene| {
        lamp_instance(world, scene).model.desc().batches[0].stage.texture.clone()
    };
    for color in [[255, 0, 0, 255], [0, 0, 255, 255]] {
        folder.write("shade.blp", make::plain_blp(color));
        assert!(world.reload_file(&mut scene, "SHADE.blp").errors.is_empty());
        assert_eq!(first_texel(&shade(&world, &scene)), color);
        assert_eq!((scene.instances().count(), scene.buildings().count()), (2, 1));
    }
    std::fs::remove_file(folder.path("shade.blp")).unwrap();
    let report = world.reload_file(&mut scene, "shade.blp");
    assert_eq!((report.warnings.len(), report.errors.len()), (1, 0), "{report:?}");
    assert_eq!(shade(&world, &scene).name(), None);

    let east = scene.tile(tiles()[1]).unwrap().revision();
    let hut = world.objects().next().unwrap().building;
    _ = world.reload_file(&mut scene, "hut_000.wmo");
    assert_ne!(world.objects().next().unwrap().building, hut);
    assert_eq!(scene.tile(tiles()[1]).unwrap().revision(), east, "it does not use the hut");
}

#[test]
fn edits_go_only_when_their_tile_is_reloaded_and_its_file_is_sound() {
    let (folder, mut world, mut scene) = isle();
    let [west, _] = tiles();
    let height = |scene: &Scene| scene.chunk(west.chunk(0)).unwrap().heights[0];
    scene.set_chunk(west.chunk(0), benilla_scene::Chunk::flat(55.0)).unwrap();
    _ = world.reload_file(&mut scene, WEST_FILE);
    assert_eq!(height(&scene), 55.0);

    folder.write(WEST_FILE, b"half written");
    for _ in 0..2 {
        assert_eq!(world.reload_tile(&mut scene, west).errors.len(), 1);
        assert_eq!(height(&scene), 55.0);
    }

    let mut saved = Tile::new(32, 32);
    saved.chunks[0].height = 21.0;
    folder.write(WEST_FILE, saved.bytes());
    assert!(world.reload_tile(&mut scene, west).errors.is_empty());
    assert_eq!((height(&scene), scene.buildings().count()), (21.0, 0));
    assert!(world.edited_tiles(&scene).is_empty());
    assert!(world.dependencies(west).unwrap().has(&WEST_FILE.into()));
}
