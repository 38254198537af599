//! Buildings of square rooms on a grid, for the tests of portals.

use benilla_math::wmo::Surface;
use benilla_scene::{BuildingDesc, Group, GroupBatch, GroupVertex, Texture};
use glam::{IVec2, Vec2, Vec3, vec3};

/// The side of a room, and its height.
pub const SIDE: f32 = 12.0;
/// The four ways out of a room.
const HEADINGS: [IVec2; 4] = [IVec2::X, IVec2::Y, IVec2::NEG_X, IVec2::NEG_Y];

/// Cubic rooms in `columns` along x and `rows` along y, and a last group that is their outer walls.
///
/// Each side of a room is 3 × 3 squares, so no corner lies on another square's edge, and no ray
/// slips through. A door is the middle square of a wall.
#[derive(Clone, Copy, Debug)]
pub struct Rooms {
    pub columns: i32,
    pub rows: i32,
}

impl Rooms {
    pub fn count(self) -> usize {
        (self.columns * self.rows) as usize
    }

    /// The number of the group in a cell of the grid, which is the shell's for any cell outside.
    pub fn group_at(self, cell: IVec2) -> usize {
        let is_room = (0..self.columns).contains(&cell.x) && (0..self.rows).contains(&cell.y);
        if is_room { (cell.y * self.columns + cell.x) as usize } else { self.count() }
    }

    fn cell(self, room: usize) -> IVec2 {
        IVec2::new(room as i32 % self.columns, room as i32 / self.columns)
    }

    /// The middle of a room, in model space. The floors are at z = 0.
    pub fn middle(self, room: usize) -> Vec3 {
        (self.cell(room).as_vec2() * SIDE).extend(SIDE / 2.0)
    }

    /// The building, in which `has_door` says which pairs of groups are joined, the lower first.
    pub fn desc(self, has_door: impl Fn(usize, usize, IVec2) -> bool) -> BuildingDesc {
        let shell = self.count();
        let mut groups = vec![Group { interior: true, ..Group::default() }; shell];
        groups.push(Group::default());
        let mut desc = BuildingDesc { groups, skybox: None };
        for room in 0..shell {
            let middle = self.middle(room);
            for up in [Vec3::Z, Vec3::NEG_Z] {
                add_side(&mut desc.groups[room], middle + up * SIDE / 2.0, -up, false);
            }
            // The shell has no underside, which would tie with the floor as the face below a point.
            add_side(&mut desc.groups[shell], middle + Vec3::Z * SIDE / 2.0, Vec3::Z, false);
            for heading in HEADINGS {
                let beyond = self.group_at(self.cell(room) + heading);
                let is_open = match room < beyond {
                    true => has_door(room, beyond, heading),
                    false => has_door(beyond, room, -heading),
                };
                let out = heading.as_vec2().extend(0.0);
                let center = middle + out * SIDE / 2.0;
                add_side(&mut desc.groups[room], center, -out, is_open);
                if beyond == shell {
                    add_side(&mut desc.groups[shell], center, out, is_open);
                }
                if is_open && room < beyond {
                    desc.connect(room, beyond, &square(center, -out, Vec2::ZERO)).unwrap();
                }
            }
        }
        for (number, group) in desc.groups.iter_mut().enumerate() {
            let batch =
                GroupBatch::new(0..group.indices.len() as u32, Texture::solid(color(number)));
            group.batches.push(GroupBatch { surface: Surface::Unlit, ..batch });
        }
        desc
    }
}

/// The colour of a group's walls.
pub fn color(group: usize) -> [u8; 4] {
    [(20 + 23 * group) as u8, 200, (97 * group) as u8, 255]
}

/// One of the nine squares of a side, counter-clockwise around `normal`.
fn square(center: Vec3, normal: Vec3, place: Vec2) -> [Vec3; 4] {
    let up = if normal.z == 0.0 { Vec3::Z } else { Vec3::Y };
    let right = up.cross(normal);
    [[-0.5, -0.5], [0.5, -0.5], [0.5, 0.5], [-0.5, 0.5]].map(|corner| {
        let offset = (place + Vec2::from(corner)) * (SIDE / 3.0);
        center + right * offset.x + up * offset.y
    })
}

fn add_side(group: &mut Group, center: Vec3, normal: Vec3, has_door: bool) {
    for number in (0..9).filter(|&number| number != 4 || !has_door) {
        let place = IVec2::new(number % 3 - 1, number / 3 - 1).as_vec2();
        let first = group.vertices.len() as u32;
        let vertex = |position| GroupVertex { position, normal, uv: Vec2::ZERO, color: [255; 4] };
        group.vertices.extend(square(center, normal, place).map(vertex));
        group.indices.extend([0, 1, 2, 0, 2, 3].map(|corner| first + corner));
    }
}

/// A place on the floor of a room that is out of line with its doors.
pub fn corner_of(middle: Vec3) -> Vec3 {
    middle + vec3(3.5, 3.5, 1.5 - SIDE / 2.0)
}
