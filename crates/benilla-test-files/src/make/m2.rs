//! Writes M2 models.

use bytemuck::Pod;

use super::{Put, bytes};

/// A file under construction. Its arrays land on odd offsets, as they can in real files.
pub struct M2(pub Vec<u8>);

/// Where the header has each of its fields. An array's is a count and then an offset.
#[allow(missing_docs, reason = "each is named after its field")]
impl M2 {
    pub const GLOBAL_SEQUENCES: usize = 0x14;
    pub const SEQUENCES: usize = 0x1C;
    pub const SEQUENCE_LOOKUP: usize = 0x24;
    pub const FALLBACKS: usize = 0x2C;
    pub const BONES: usize = 0x34;
    pub const KEY_BONE_LOOKUP: usize = 0x3C;
    pub const VERTICES: usize = 0x44;
    pub const VIEWS: usize = 0x4C;
    pub const COLORS: usize = 0x54;
    pub const TEXTURES: usize = 0x5C;
    pub const TRANSPARENCIES: usize = 0x64;
    pub const UV_ANIMATIONS: usize = 0x74;
    pub const MATERIALS: usize = 0x84;
    pub const TEXTURE_LOOKUP: usize = 0x94;
    pub const COORDINATE_LOOKUP: usize = 0x9C;
    pub const TRANSPARENCY_LOOKUP: usize = 0xA4;
    pub const UV_ANIMATION_LOOKUP: usize = 0xAC;
    pub const BOUNDS: usize = 0xB4;
    pub const COLLISION_INDICES: usize = 0xEC;
    pub const ATTACHMENTS: usize = 0x104;
    pub const ATTACHMENT_LOOKUP: usize = 0x10C;
    pub const EVENTS: usize = 0x114;
    pub const LIGHTS: usize = 0x11C;
    pub const CAMERAS: usize = 0x124;
    pub const CAMERA_LOOKUP: usize = 0x12C;
    pub const RIBBONS: usize = 0x134;
    pub const EMITTERS: usize = 0x13C;
    pub const STAGE_OPERATIONS: usize = 0x144;
}

impl M2 {
    /// A header, long enough for either version, and nothing else.
    pub fn empty() -> Self {
        Self(vec![0; 340].put(0, *b"MD20").put(4, 256_u32))
    }

    /// One textured triangle, on the second of two bones. It has two sequences, an animated
    /// colour, transparency and UV offset, and a light.
    pub fn triangle(texture: &str) -> Self {
        let mut m2 = Self::empty();
        m2.0 = m2.0.put(Self::BOUNDS, [0.0_f32, 0.0, 0.0, 1.0, 0.0, 2.0, 1.2]);
        let vertex = |position: [f32; 3]| {
            vec![0; 48].put(0, position).put(12, [255_u8, 0, 0, 0, 1]).put(20, [0.0_f32, 1.0, 0.0])
        };
        m2.set(Self::VERTICES, &[[0.0; 3], [0.0, 0.0, 2.0], [1.0, 0.0, 0.0]].map(vertex));
        let view = m2.view(&[0, 1, 2], 21);
        m2.set(Self::VIEWS, &[view]);

        let sequence = |id: u16, span: [u32; 2]| vec![0; 68].put(0, id).put(4, span);
        m2.set(Self::SEQUENCES, &[sequence(4, [0, 1000]), sequence(0, [2000, 3000])]);
        m2.set(Self::GLOBAL_SEQUENCES, &[bytes(&[500_u32])]);
        let none = m2.track::<u8>(&[], &[]);
        let bone = |parent: i16, shift: &[u8]| {
            [&vec![0; 12].put(8, parent), shift, &none, &none, &[0; 12]].concat()
        };
        let shift = m2.track(&[0, 1000], &[[0.0_f32; 3], [4.0, 0.0, 0.0]]);
        m2.set(Self::BONES, &[bone(-1, &shift), bone(0, &none)]);

        let red = m2.track(&[0], &[[1.0_f32, 0.5, 0.0]]);
        let half = m2.track(&[0], &[16384_i16]);
        let one = m2.track(&[0], &[1.0_f32]);
        m2.set(Self::COLORS, &[[&red[..], &none].concat()]);
        m2.set(Self::TRANSPARENCIES, &[half]);
        m2.set(Self::UV_ANIMATIONS, &[[&shift[..], &none, &none].concat()]);
        let lamp = vec![0; 16].put(0, [1_i16, -1]).put(4, [0.0_f32, 0.0, 2.0]);
        m2.set(
            Self::LIGHTS,
            &[[&lamp[..], &none, &none, &red, &one, &none, &none, &none].concat()],
        );

        m2.add_animation_tables();

        let name = m2.array(format!("{texture}\0").as_bytes());
        m2.set(Self::TEXTURES, &[vec![0; 16].put(4, 1_u32).put(8, name)]);
        m2.set(Self::MATERIALS, &[bytes(&[0x04_u16, 2])]);
        for lookup in [
            Self::TEXTURE_LOOKUP,
            Self::COORDINATE_LOOKUP,
            Self::TRANSPARENCY_LOOKUP,
            Self::UV_ANIMATION_LOOKUP,
        ] {
            m2.set(lookup, &[vec![0, 0]]);
        }
        m2
    }

    /// Adds a directional light on bone 0 in place of the point light, and two cameras.
    ///
    /// Camera 0 looks at the triangle from 5 yards west. Camera 1, the portrait's, is 5 yards east
    /// and rises by 2 along a Hermite curve during Stand.
    pub fn with_cameras(mut self) -> Self {
        let none = self.track::<u8>(&[], &[]);
        let grey = self.track(&[0], &[[0.25_f32; 3]]);
        let green = self.track(&[0], &[[0.0_f32, 1.0, 0.0]]);
        let half = self.track(&[0], &[0.5_f32]);
        let light = [&[0; 16][..], &grey, &none, &green, &half, &none, &none, &none].concat();
        self.set(Self::LIGHTS, &[light]);

        let key = |z: f32| [[0.0, 0.0, z], [0.0; 3], [0.0; 3]];
        let rise = self.track(&[2000, 3000], &[key(0.0), key(2.0)]).put(0, 3_u16);
        let camera = |y: f32, eye_offset: &[u8]| {
            let lens = vec![0; 16].put(4, [1.0_f32, 100.0, 0.5]);
            let eye = bytes(&[0.5, y, 1.0]);
            let target = bytes(&[0.5_f32, 0.0, 1.0]);
            [&lens[..], eye_offset, &eye, &none, &target, &none].concat()
        };
        self.set(Self::CAMERAS, &[camera(5.0, &none), camera(-5.0, &rise)]);
        self.set(Self::CAMERA_LOOKUP, &[bytes(&[1_u16])]);
        self
    }

    /// Adds a collision mesh with these indices into four corners: a square of 2 yards that stands
    /// on the y axis. In the order 0, 1, 2 they face north.
    pub fn with_collision(mut self, indices: &[u16]) -> Self {
        let corners = [[0.0_f32, -1.0, 0.0], [0.0, 1.0, 0.0], [0.0, 1.0, 2.0], [0.0, -1.0, 2.0]];
        let arrays = [self.array(indices), self.array(&corners)];
        Self(self.0.put(Self::COLLISION_INDICES, arrays))
    }

    /// Gives the triangle its sequence lookup, fallbacks, a spine, and a footfall in its walk.
    fn add_animation_tables(&mut self) {
        self.set(Self::SEQUENCE_LOOKUP, &[1_i16, -1, -1, -1, 0].map(|index| bytes(&[index])));
        self.set(Self::FALLBACKS, &[[0_u16, 0], [4, 3], [4, 1]].map(|fallback| bytes(&fallback)));
        self.set(Self::KEY_BONE_LOOKUP, &[-1_i16, -1, -1, -1, 1].map(|bone| bytes(&[bone])));
        let arrays = [self.array(&[[0_u32, 0]]), self.array(&[500_u32])];
        self.set(Self::EVENTS, &[vec![0; 44].put(0, *b"$FSD").put(8, 1_u32).put(28, arrays)]);
    }

    /// The record of an emitter of unlit white squares, half a yard across, on the first texture.
    /// Forty a second rise from a plane, at two yards a second, and live for a second.
    pub fn emitter(&mut self) -> Vec<u8> {
        let mut record = vec![0; 504]
            .put(0x04, 0x1_u32)
            .put(0x28, [2_u16, 1, 0, 0, 1, 1])
            .put(0x14C, 0.5_f32)
            .put(0x150, [u32::MAX; 3])
            .put(0x15C, [0.25_f32; 3])
            .put(0x184, 1.0_f32);
        for (field, value) in [(0x34, 2.0_f32), (0xC0, 1.0), (0xDC, 40.0)] {
            record[field..][..28].copy_from_slice(&self.track(&[0], &[value]));
        }
        record
    }

    /// An emitter's record, with the name of a model at `field`: 0x18 for its particles, or 0x20
    /// for its children.
    pub fn naming(&mut self, emitter: Vec<u8>, field: usize, name: &str) -> Vec<u8> {
        emitter.put(field, self.array(format!("{name}\0").as_bytes()))
    }

    /// The [triangle](Self::triangle) with emitters of every shape. They have tails, an atlas, a
    /// switch, and the model `own_name` as their particles and their children.
    pub fn with_emitters(texture: &str, own_name: &str) -> Self {
        let mut m2 = Self::triangle(texture);
        let plane = m2.emitter().put(0x04, 0x7E72_u32).put(0x14, 1_u16);
        let mut sphere = m2.emitter().put(0x04, 0x8180_u32).put(0x2A, [2_u16, 2, 0, 2, 4]);
        sphere[0x1DC..].copy_from_slice(&m2.track(&[0, 2100, 2200], &[0_u8, 1, 0]));
        sphere[0xDC..][..28].copy_from_slice(&m2.track(&[0], &[2.0_f32]));
        let sphere = m2.naming(sphere, 0x20, own_name);
        let points = m2.array(&[[0.0_f32; 3], [1.0, 0.0, 0.0], [1.0, 1.0, 0.0], [1.0; 3]]);
        let mut spline = m2.emitter().put(0x2A, 3_u16).put(0x1D4, points);
        spline[0x114..][..28].copy_from_slice(&m2.track(&[0], &[0.25_f32]));
        let spline = m2.naming(spline, 0x18, own_name);
        m2.set(Self::EMITTERS, &[plane, sphere, spline]);
        m2
    }

    /// Adds a cyan ribbon of two layers above the [triangle](Self::triangle). It is a yard wide, lasts
    /// half a second, and rises.
    pub fn with_ribbon(mut self) -> Self {
        let lists = [self.array(&[0_u16]), self.array(&[0_u16, 0])];
        let mut record = vec![0; 220]
            .put(0x04, 1_u16)
            .put(0x08, [0.0_f32, 0.0, 3.0])
            .put(0x14, lists)
            .put(0x94, [19.5_f32, 0.5, 6.0])
            .put(0xA0, [2_u16, 3]);
        for (field, track) in [
            (0x24, self.track(&[0], &[[0.0_f32, 1.0, 1.0]])),
            (0x40, self.track(&[0], &[i16::MAX])),
            (0x5C, self.track(&[0], &[0.25_f32])),
            (0x78, self.track(&[0], &[0.75_f32])),
            (0xA4, self.track(&[0, 1000], &[1_u16, 4])),
            (0xC0, self.track(&[0, 5000], &[1_u8, 0])),
        ] {
            record[field..][..28].copy_from_slice(&track);
        }
        self.set(Self::RIBBONS, &[record]);
        self
    }

    /// A view of one submesh and one batch.
    pub fn view(&mut self, corners: &[u16], palette: u32) -> Vec<u8> {
        // The vertex list is reversed, so that a reader that skips it gets the wrong corners.
        let list = self.array(&[2_u16, 1, 0]);
        let entries: Vec<u16> = corners.iter().map(|corner| 2 - corner).collect();
        let indices = self.array(&entries);
        let submesh =
            self.array(&[[0, 0, 0, 3, 0, corners.len() as u16, 0, 0, 0, 0, 0, 0, 0, 0, 0, 0]]);
        let batch = self.array(&[[0_u16, 0, 0, 0, 0, 0, 0, 1, 0, 0, 0, 0]]);
        vec![0; 44].put(0, [list, indices, [0, 0], submesh, batch]).put(40, palette)
    }

    /// Points a header field at new records.
    pub fn set(&mut self, field: usize, records: &[Vec<u8>]) {
        let [_, offset] = self.array(&records.concat());
        self.0 = std::mem::take(&mut self.0).put(field, [records.len() as u32, offset]);
    }

    /// Where the records of the array at `field` are.
    pub fn offset(&self, field: usize) -> usize {
        bytemuck::pod_read_unaligned::<u32>(&self.0[field + 4..][..4]) as usize
    }

    /// Appends some values, and returns their count and their offset.
    pub fn array<T: Pod>(&mut self, values: &[T]) -> [u32; 2] {
        self.0.resize(self.0.len() | 1, 0);
        let offset = self.0.len() as u32;
        self.0.extend(bytes(values));
        [values.len() as u32, offset]
    }

    fn track<T: Pod>(&mut self, times: &[u32], values: &[T]) -> Vec<u8> {
        let arrays = [self.array(times), self.array(values)];
        vec![0; 28].put(0, [1_i16, -1]).put(12, arrays)
    }
}
