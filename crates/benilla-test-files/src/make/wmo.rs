//! WMO roots and groups.

use super::{Put, bytes, chunk, names};

/// The flag of a group that is out of doors.
pub const EXTERIOR: u32 = 0x08;
/// The flag of a group that is a room.
pub const INTERIOR: u32 = 0x2000;

/// A root with two materials (the second has no texture), a light, a portal in the plane x = 0
/// to group 0, a fog, and four doodads at x = 1, 2, 3, 4: two in set 0, one in each of 1 and 2.
/// The sets are called `Set_$DefaultGlobal`, `Set_Inn` and `Set_With_Twenty_Byte`.
pub fn root(group_flags: &[u32], skybox: &str) -> Vec<u8> {
    let (textures, offsets) = names(["wall.blp", ""]);
    let material =
        |name: u32| vec![0; 64].put(12, name).put(16, [1_u8, 2, 3, 4]).put(28, [5_u8, 6, 7, 8]);
    let bounds = [0.0_f32, 0.0, 0.0, 10.0, 10.0, 5.0];
    let info = |flags: &u32| vec![0; 32].put(0, *flags).put(4, bounds);
    let light =
        vec![0; 48].put(1, 1_u8).put(4, [160_u8, 255, 255, 255]).put(8, [1.0_f32, 1.0, 3.0, 2.0]);
    let doodad = |x: f32| {
        let record = vec![0; 40].put(0, 0x0200_0000_u32).put(4, x).put(28, [1.0_f32, 1.0]);
        record.put(36, [141_u8, 86, 90, 255])
    };
    let sets = [
        vec![0; 32].put(0, *b"Set_$DefaultGlobal").put(20, [0_u32, 2]),
        vec![0; 32].put(0, *b"Set_Inn\0junk").put(20, [2_u32, 1]),
        vec![0; 32].put(0, *b"Set_With_Twenty_Byte").put(20, [3_u32, 1]),
    ];
    let corners = [[0.0_f32, -1.0, -1.0], [0.0, 9.0, -1.0], [0.0, 9.0, 4.0], [0.0, -1.0, 4.0]];
    let fog = vec![0; 48].put(24, [90.0_f32, 0.25]).put(32, [30_u8, 20, 10, 255]);
    // The header's doodad count is often too high.
    let header = vec![0; 64].put(0, [2, group_flags.len() as u32, 1, 1, 1, 50, 3]).put(36, bounds);
    [
        chunk(b"MVER", &bytes(&[17_u32])),
        chunk(b"MOHD", &header),
        chunk(b"MOTX", &textures),
        chunk(b"MOMT", &offsets.into_iter().flat_map(material).collect::<Vec<_>>()),
        chunk(b"MOGI", &group_flags.iter().flat_map(info).collect::<Vec<_>>()),
        chunk(b"MOSB", &names([skybox]).0),
        chunk(b"MOPV", &bytes(&corners)),
        chunk(b"MOPT", &vec![0; 20].put(2, 4_u16).put(4, 1.0_f32)),
        chunk(b"MOPR", &bytes(&[0_u16, 0, 1, 0])),
        chunk(b"MOLT", &light.put(40, [5.0_f32, 7.0])),
        chunk(b"MODS", &sets.concat()),
        chunk(b"MODN", b"chair.mdx\0"),
        chunk(b"MODD", &[1.0, 2.0, 3.0, 4.0].map(doodad).concat()),
        chunk(b"MFOG", &fog),
    ]
    .concat()
}

/// Three triangles on the same corners, (2, 0, 0), (9, 0, 0) and (9, 9, 0), in three batches of
/// materials 0, 1 and 0, one of each count. A fourth is a collision face.
#[derive(Default)]
pub struct Group {
    /// The flags of the group's header.
    pub flags: u32,
    /// The indices of the root's doodads that stand in the group.
    pub doodads: Vec<u16>,
    /// BGRA. The last chunk of the file.
    pub colors: Option<[[u8; 4]; 3]>,
    /// The cells of a liquid 2 cells by 1.
    pub liquid: Option<[u8; 2]>,
}

impl Group {
    /// The group's file.
    pub fn bytes(&self) -> Vec<u8> {
        let header = vec![0; 68].put(8, self.flags).put(12, [0.0_f32, 0.0, 0.0, 10.0, 10.0, 5.0]);
        let batch = |n: u32| vec![0; 24].put(12, 3 * n).put(16, [3_u16, 0, 2]).put(23, n as u8 & 1);
        let liquid = |cells: [u8; 2]| {
            let header = vec![0; 30].put(0, [3_u32, 2, 2, 1]).put(16, [1.0_f32, 2.0, 0.0]);
            let vertex = vec![86, 0, 0, 1, 0, 0, 0, 0].put(4, 1.5_f32);
            chunk(b"MLIQ", &[header, vertex.repeat(6), cells.into()].concat())
        };
        let body = [
            header.put(36, [0_u16, 1, 1, 1, 1]).put(52, 15_u32),
            chunk(b"MOPY", &[0, 0, 0, 1, 0, 0, 0, 255]),
            chunk(b"MOVI", &bytes(&[[0_u16, 1, 2]; 4])),
            chunk(b"MOVT", &bytes(&[[2.0_f32, 0.0, 0.0], [9.0, 0.0, 0.0], [9.0, 9.0, 0.0]])),
            chunk(b"MONR", &bytes(&[[0.0_f32, 0.0, 1.0]; 3])),
            chunk(b"MOTV", &bytes(&[[0.5_f32; 2]; 3])),
            chunk(b"MOBA", &[0, 1, 2].map(batch).concat()),
            chunk(b"MOLR", &bytes(&[0_u16])),
            chunk(b"MODR", &bytes(&self.doodads)),
            self.liquid.map_or(vec![], liquid),
            self.colors.map_or(vec![], |colors| chunk(b"MOCV", &bytes(&colors))),
        ];
        [chunk(b"MVER", &bytes(&[17_u32])), chunk(b"MOGP", &body.concat())].concat()
    }
}
