//! M2.

use bytemuck::Pod;

use super::{Put, bytes};

/// A file under construction. Its arrays land on odd offsets, as they can in real files.
pub struct M2(pub Vec<u8>);

impl M2 {
    /// A header, long enough for either version, and nothing else.
    pub fn empty() -> Self {
        Self(vec![0; 340].put(0, *b"MD20").put(4, 256_u32))
    }

    /// One textured triangle, on the second of two bones. It has two sequences, an animated
    /// colour, transparency and UV offset, a light, and a particle record of junk.
    pub fn triangle(texture: &str) -> Self {
        let mut m2 = Self::empty();
        m2.0 = m2.0.put(0xB4, [0.0_f32, 0.0, 0.0, 1.0, 0.0, 2.0, 1.2]).put(0x13C, [9, u32::MAX]);
        let vertex = |position: [f32; 3]| {
            vec![0; 48].put(0, position).put(12, [255_u8, 0, 0, 0, 1]).put(20, [0.0_f32, 1.0, 0.0])
        };
        m2.set(0x44, &[[0.0; 3], [0.0, 0.0, 2.0], [1.0, 0.0, 0.0]].map(vertex));
        let view = m2.view(&[0, 1, 2], 21);
        m2.set(0x4C, &[view]);

        let sequence = |id: u16, span: [u32; 2]| vec![0; 68].put(0, id).put(4, span);
        m2.set(0x1C, &[sequence(4, [0, 1000]), sequence(0, [2000, 3000])]);
        m2.set(0x14, &[bytes(&[500_u32])]);
        let none = m2.track::<u8>(&[], &[]);
        let bone = |parent: i16, shift: &[u8]| {
            [&vec![0; 12].put(8, parent), shift, &none, &none, &[0; 12]].concat()
        };
        let shift = m2.track(&[0, 1000], &[[0.0_f32; 3], [4.0, 0.0, 0.0]]);
        m2.set(0x34, &[bone(-1, &shift), bone(0, &none)]);

        let (red, half) = (m2.track(&[0], &[[1.0_f32, 0.5, 0.0]]), m2.track(&[0], &[16384_i16]));
        let one = m2.track(&[0], &[1.0_f32]);
        m2.set(0x54, &[[&red[..], &none].concat()]);
        m2.set(0x64, &[half]);
        m2.set(0x74, &[[&shift[..], &none, &none].concat()]);
        let lamp = vec![0; 16].put(0, [1_i16, -1]).put(4, [0.0_f32, 0.0, 2.0]);
        m2.set(0x11C, &[[&lamp[..], &none, &none, &red, &one, &none, &none, &none].concat()]);

        m2.add_animation_tables();

        let name = m2.array(format!("{texture}\0").as_bytes());
        m2.set(0x5C, &[vec![0; 16].put(4, 1_u32).put(8, name)]);
        m2.set(0x84, &[bytes(&[0x04_u16, 2])]);
        for lookup in [0x94, 0x9C, 0xA4, 0xAC] {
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
        self.set(0x11C, &[light]);

        let key = |z: f32| [[0.0, 0.0, z], [0.0; 3], [0.0; 3]];
        let rise = self.track(&[2000, 3000], &[key(0.0), key(2.0)]).put(0, 3_u16);
        let camera = |y: f32, eye_offset: &[u8]| {
            let lens = vec![0; 16].put(4, [1.0_f32, 100.0, 0.5]);
            let eye = bytes(&[0.5, y, 1.0]);
            let target = bytes(&[0.5_f32, 0.0, 1.0]);
            [&lens[..], eye_offset, &eye, &none, &target, &none].concat()
        };
        self.set(0x124, &[camera(5.0, &none), camera(-5.0, &rise)]);
        self.set(0x12C, &[bytes(&[1_u16])]);
        self
    }

    /// Gives the triangle its sequence lookup, fallbacks, a spine, and a footfall in its walk.
    fn add_animation_tables(&mut self) {
        self.set(0x24, &[1_i16, -1, -1, -1, 0].map(|index| bytes(&[index])));
        self.set(0x2C, &[[0_u16, 0], [4, 3], [4, 1]].map(|fallback| bytes(&fallback)));
        self.set(0x3C, &[-1_i16, -1, -1, -1, 1].map(|bone| bytes(&[bone])));
        let arrays = [self.array(&[[0_u32, 0]]), self.array(&[500_u32])];
        self.set(0x114, &[vec![0; 44].put(0, *b"$FSD").put(8, 1_u32).put(28, arrays)]);
    }

    /// A view of one submesh and one batch.
    pub fn view(&mut self, corners: &[u16], palette: u32) -> Vec<u8> {
        let (list, indices) = (self.array(&[2_u16, 1, 0]), corners.iter().map(|corner| 2 - corner));
        let indices = self.array(&indices.collect::<Vec<_>>());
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
