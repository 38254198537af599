//! The tables of creatures, characters and items, and models and textures to go with them.

use super::{Put, blp, bytes, dbc, m2::M2, plain_blp};

/// One cell of a table.
#[derive(Clone, Copy)]
pub enum Cell {
    /// An integer.
    Int(u32),
    /// A float.
    Float(f32),
    /// A string.
    Text(&'static str),
}

use Cell::{Float, Int, Text};

/// The names of the tables that [`tables`] writes, in its order.
pub const TABLES: [&str; 10] = [
    "CreatureDisplayInfo",
    "CreatureModelData",
    "CreatureDisplayInfoExtra",
    "ChrRaces",
    "CharSections",
    "CharHairGeosets",
    "CharacterFacialHairStyles",
    "ItemDisplayInfo",
    "HelmetGeosetVisData",
    "GameObjectDisplayInfo",
];

/// The geosets of the generated character's model.
pub const GEOSETS: [u16; 9] = [0, 1, 2, 302, 401, 402, 702, 1501, 1502];

/// The attachment points of that model. Each is as many tenths of a yard up as its id.
pub const POINTS: [u16; 9] = [0, 1, 2, 5, 6, 11, 26, 28, 32];

/// The integers that a row starts with, and some other cells by their columns.
pub type TableRow<'a> = (&'a [u32], &'a [(usize, Cell)]);

/// A table of these rows. Every other cell is 0.
pub fn table(columns: usize, rows: &[TableRow]) -> Vec<u8> {
    let mut strings = vec![0];
    let mut cells = Vec::new();
    for (start, others) in rows {
        let mut row = start.to_vec();
        row.resize(columns, 0);
        for &(column, cell) in *others {
            row[column] = match cell {
                Int(value) => value,
                Float(value) => value.to_bits(),
                Text(text) => {
                    let offset = strings.len() as u32;
                    strings.extend(text.bytes().chain([0]));
                    offset
                }
            };
        }
        cells.extend(row);
    }
    dbc(columns as u32, &cells, &strings)
}

/// The tables in [`TABLES`].
///
/// - Displays: 1 a grey wolf, 2 a red one, 3 a horse, 4 the players' body, 5 a baked guard.
/// - Races: 1 Human, and 6 Tauren with bare feet.
/// - Items: 10 a helmet, 11 shoulder pads, 12 a shirt, 13 a chest, 14 gloves, 15 boots, 16 a cloak,
///   17 a sword, 18 a shield, 19 a bow, 20 a hood with no model.
/// - Game objects: 1 a chest, 2 a hut, 3 none.
pub fn tables() -> [Vec<u8>; 10] {
    let display = |scale, alpha, skin| [(4, Float(scale)), (5, Int(alpha)), (6, Text(skin))];
    let displays = table(
        12,
        &[
            (&[1, 1], &display(0.5, 255, "Grey")),
            (&[2, 1], &display(0.0, 51, "Red")),
            (&[3, 2], &display(2.0, 255, "Brown")),
            (&[4, 3], &display(1.0, 255, "")),
            (&[5, 3, 0, 1], &display(1.5, 255, "")),
            // Of two rows with one id the first counts.
            (&[1, 2], &display(9.0, 255, "Brown")),
        ],
    );
    let model = |path, scale| [(2, Text(path)), (4, Float(scale))];
    let models = table(
        16,
        &[
            (&[1], &model(r"Creature\Wolf\Wolf.mdx", 3.0)),
            (&[2], &model(r"Creature\Horse\Horse.mdx", 5.0)),
            (&[3], &model(r"Character\Body.mdx", 1.0)),
        ],
    );
    let guard = [1, 1, 0, 0, 0, 1, 0, 1, 10, 11, 12, 0, 0, 0, 15, 0, 14];
    let extras = table(19, &[(&guard, &[(18, Text("guard.blp"))])]);
    let races = table(
        29,
        &[
            (&[1, 0, 0, 0, 4, 4], &[(6, Text("Hu")), (15, Text("Human"))]),
            (&[6, 2, 0, 0, 4, 4], &[(6, Text("Ta")), (15, Text("Tauren")), (17, Text("Cow Folk"))]),
        ],
    );
    let files = |names: [&'static str; 3]| [6, 7, 8].map(|at| (at, Text(names[at - 6])));
    let sections = table(
        10,
        &[
            (&[1, 1, 0, 0, 0, 0, 0, 0, 0, 1], &files(["unused.blp", "", ""])),
            (&[2, 1, 0, 0, 0, 0], &files(["skin.blp", "", ""])),
            (&[3, 1, 0, 0, 0, 1], &files(["dark.blp", "", ""])),
            (&[4, 1, 0, 1, 0, 0], &files(["chin.blp", "brow.blp", ""])),
            (&[5, 1, 0, 2, 1, 0], &files(["stubble.blp", "", ""])),
            (&[6, 1, 0, 3, 0, 0], &files(["", "", ""])),
            (&[7, 1, 0, 3, 1, 0], &files(["hair.blp", "", "scalp.blp"])),
            (&[8, 1, 0, 4, 0, 0], &files(["shorts.blp", "", ""])),
            (&[9, 6, 1, 0, 0, 0], &files(["skin.blp", "fur.blp", ""])),
        ],
    );
    let hair = table(6, &[(&[1, 1, 0, 0, 0], &[]), (&[2, 1, 0, 1, 2], &[])]);
    let beards = table(9, &[(&[1, 0, 1, 9, 9, 9, 1, 2, 1], &[])]);
    let held = |model, texture| [(1, Text(model)), (3, Text(texture))];
    let items = table(
        23,
        &[
            (&[10], &[(1, Text("Helm.mdx")), (3, Text("Steel")), (12, Int(7))]),
            (
                &[11],
                &[(1, Text("Left.mdx")), (2, Text("Right.mdx")), (3, Text("L")), (4, Text("R"))],
            ),
            // A shirt paints no hands.
            (&[12], &[(15, Text("Shirt")), (16, Text("Shirt")), (17, Text("Shirt"))]),
            (&[13], &[(17, Text("Mail"))]),
            (&[14], &[(6, Int(1)), (15, Text("Glove"))]),
            (&[15], &[(21, Text("Boot"))]),
            (&[16], &[(3, Text("Cloak")), (6, Int(1))]),
            (&[17], &held("Sword.mdx", "Iron")),
            (&[18], &held("Round.mdx", "Oak")),
            (&[19], &held("Bow.m2", "Yew")),
            (&[20], &[(12, Int(7))]),
        ],
    );
    let helmets = table(6, &[(&[7, 2, 0, 0, 0, 2], &[])]);
    let objects = table(
        12,
        &[(&[1], &[(1, Text("Chest.mdl"))]), (&[2], &[(1, Text("hut.wmo"))]), (&[3], &[])],
    );
    [displays, models, extras, races, sections, hair, beards, items, helmets, objects]
}

/// A model of one triangle for each (geoset, texture type), side by side and facing north.
pub fn model(parts: &[(u16, u32)], points: &[u16]) -> M2 {
    let mut m2 = M2::empty();
    let mut vertices = Vec::new();
    for left in (0..parts.len()).map(|number| number as f32) {
        for [y, z] in [[left, 0.0], [left + 1.0, 0.0], [left, 1.0]] {
            let position = vec![0; 48].put(0, [0.0, y, z]).put(12, 255_u8);
            vertices.push(position.put(20, [1.0_f32, 0.0, 0.0]).put(32, [0.25_f32, 0.1]));
        }
    }
    m2.set(M2::VERTICES, &vertices);

    let numbered = || parts.iter().zip(0_u16..);
    let corners: Vec<_> = (0..vertices.len() as u16).collect();
    let submeshes: Vec<_> = numbered()
        .map(|(part, n)| [part.0, 0, 3 * n, 3, 3 * n, 3, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0])
        .collect();
    let batches: Vec<_> = numbered().map(|(_, n)| [0, 0, n, 0, 0, 0, 0, 1, n, 0, 0, 0]).collect();
    let corners = m2.array(&corners);
    let arrays = [corners, corners, [0, 0], m2.array(&submeshes), m2.array(&batches)];
    m2.set(M2::VIEWS, &[vec![0; 44].put(0, arrays)]);
    m2.set(M2::TEXTURES, &parts.iter().map(|part| vec![0; 16].put(0, part.1)).collect::<Vec<_>>());
    m2.set(M2::TEXTURE_LOOKUP, &numbered().map(|(_, n)| bytes(&[n])).collect::<Vec<_>>());
    m2.set(M2::COORDINATE_LOOKUP, &[vec![0, 0]]);
    // Unlit, so that a picture has the colours of the textures.
    m2.set(M2::MATERIALS, &[bytes(&[0x01_u16, 0])]);

    let record = |&id: &u16| vec![0; 48].put(4, u32::MAX).put(16, f32::from(id) / 10.0);
    m2.set(M2::ATTACHMENTS, &points.iter().map(record).collect::<Vec<_>>());
    let index = |id| points.iter().position(|&point| point == id).map_or(-1, |at| at as i16);
    m2.set(M2::ATTACHMENT_LOOKUP, &(0..40).map(|id| bytes(&[index(id)])).collect::<Vec<_>>());
    m2
}

/// A body with two arms and a finger on each, whose animations last a second. In Sheath the right
/// hand arrives after 400 ms, and the left after 600.
pub fn animated_body() -> Vec<u8> {
    let mut m2 = model(&[(0, 1)], &POINTS);
    let ids = [89, 0, 5, 15, 17, 42, 67, 91];
    let sequence = |(id, number): (u16, u32)| {
        let plays_once = u32::from([17, 67, 89].contains(&id));
        vec![0; 68]
            .put(0, id)
            .put(4, [2000 * number, 2000 * number + 1000])
            .put(16, plays_once)
            .put(64, -1_i16)
    };
    m2.set(M2::SEQUENCES, &ids.into_iter().zip(0..).map(sequence).collect::<Vec<_>>());
    m2.set(M2::BONES, &[-1_i16, 0, 1, 1, 2, 3].map(|parent| vec![0; 108].put(8, parent)));
    let roles = [2_i16, 3, -1, -1, 1, -1, -1, -1, 5, -1, -1, -1, -1, 4];
    m2.set(M2::KEY_BONE_LOOKUP, &roles.map(|bone| bytes(&[bone])));
    let events = [(*b"$SHR", 400_u32), (*b"$SHL", 600)]
        .map(|(name, time)| vec![0; 44].put(0, name).put(26, -1_i16).put(36, m2.array(&[time])));
    m2.set(M2::EVENTS, &events);
    m2.0
}

/// A BLP with every mip level, each of one colour.
pub fn mipped_blp([width, height]: [u32; 2], color: impl Fn(u32) -> [u8; 4]) -> Vec<u8> {
    let level = |level: u32| {
        let [red, green, blue, alpha] = color(level);
        let texels = (width >> level).max(1) * (height >> level).max(1);
        [blue, green, red, alpha].repeat(texels as usize)
    };
    let levels: Vec<_> = (0..=width.max(height).ilog2()).map(level).collect();
    blp(3, [8, 0], [width, height], &levels)
}

/// The tables, and every file that they name but the hut, each with its name.
pub fn game() -> Vec<(String, Vec<u8>)> {
    let tables = TABLES.iter().zip(tables());
    let mut files: Vec<_> =
        tables.map(|(name, table)| (format!("DBFilesClient/{name}.dbc"), table)).collect();
    let mut add = |name: &str, file: Vec<u8>| files.push((name.to_owned(), file));

    let texture_type = |geoset| match geoset {
        2 | 302 => 6,
        1502 => 2,
        _ => 1,
    };
    add("Character/Body.m2", model(&GEOSETS.map(|id| (id, texture_type(id))), &POINTS).0);
    add("Creature/Wolf/Wolf.m2", model(&[(0, 11), (5, 11)], &[1]).0.put(0x10, 1_u32));
    add("Creature/Horse/Horse.m2", model(&[(0, 11)], &[0]).0.put(0x10, 3_u32));
    add("Chest.m2", model(&[(0, 0)], &[]).0);
    for (folder, item, texture) in [
        ("Head", "Helm_HuM", "Steel"),
        ("Shoulder", "Left", "L"),
        ("Shoulder", "Right", "R"),
        ("Weapon", "Sword", "Iron"),
        ("Weapon", "Bow", "Yew"),
        ("Shield", "Round", "Oak"),
    ] {
        add(&format!("Item/ObjectComponents/{folder}/{item}.m2"), model(&[(0, 2)], &[]).0);
        let color = [texture.as_bytes()[0], 0, 0, 255];
        add(&format!("Item/ObjectComponents/{folder}/{texture}.blp"), plain_blp(color));
    }
    for (name, color) in [
        ("Creature/Wolf/Grey", [90, 90, 90, 255]),
        ("Creature/Wolf/Red", [200, 0, 0, 255]),
        ("Creature/Horse/Brown", [120, 60, 0, 255]),
        ("Textures/BakedNpcTextures/guard", [0, 0, 200, 255]),
        ("Item/ObjectComponents/Cape/Cloak", [0, 200, 0, 255]),
        ("hair", [200, 200, 0, 255]),
        ("fur", [9, 9, 9, 255]),
        ("dark", [40, 20, 10, 255]),
    ] {
        add(&format!("{name}.blp"), plain_blp(color));
    }
    let components = "Item/TextureComponents";
    for (name, size, color) in [
        ("skin".to_owned(), [256, 256], [200, 150, 100, 255]),
        ("chin".to_owned(), [128, 64], [100, 100, 100, 255]),
        ("brow".to_owned(), [128, 32], [110, 110, 110, 255]),
        ("stubble".to_owned(), [128, 64], [0, 0, 0, 51]),
        ("scalp".to_owned(), [128, 32], [10, 10, 10, 102]),
        ("shorts".to_owned(), [128, 64], [250, 250, 250, 255]),
        (format!("{components}/ArmLowerTexture/Shirt_U"), [128, 64], [0, 100, 0, 255]),
        (format!("{components}/HandTexture/Shirt_U"), [128, 32], [0, 100, 0, 255]),
        (format!("{components}/TorsoUpperTexture/Shirt_M"), [128, 64], [0, 100, 0, 255]),
        (format!("{components}/TorsoUpperTexture/Shirt_U"), [128, 64], [0, 50, 0, 255]),
        (format!("{components}/TorsoUpperTexture/Mail_U"), [128, 64], [0, 0, 250, 153]),
        (format!("{components}/ArmLowerTexture/Glove_U"), [128, 64], [250, 0, 0, 51]),
        (format!("{components}/FootTexture/Boot_U"), [128, 32], [30, 30, 30, 255]),
    ] {
        add(&format!("{name}.blp"), mipped_blp(size, |_| color));
    }
    files
}
