//! The game's random number generator, which places the clutter.

#[rustfmt::skip]
const TABLE: [u32; 61] = [
    0x9927_148E, 0x08C7_AAFD, 0x1F3E_E6D5, 0xDA55_BBF6, 0x6A4A_A075, 0xFF97_BDE8, 0x9FBC_9BDE,
    0x46A1_8A81, 0x63E3_0B6E, 0x5D6C_7A76, 0xCA69_D388, 0x25B9_47C3, 0x3FA2_AB83, 0xBA7C_41A6,
    0x0195_ACE5, 0xC109_CF7E, 0x7170_62D9, 0x0205_DB8D, 0x54EF_8724, 0x3037_D4C6, 0x7BCB_1BD0,
    0xECD8_E4B8, 0xDCAD_CE49, 0xC494_A913, 0x0DAE_398F, 0x0EDD_5218, 0x85F5_FA78, 0x6DAF_D258,
    0x3B53_B2A4, 0xBE50_A551, 0x11F4_2DFC, 0xF116_9848, 0x663D_DF86, 0x2F2E_445E, 0x176B_0736,
    0xB64C_298B, 0xE75F_89E2, 0xE121_A7CD, 0xED65_C94D, 0x239C_EEFE, 0x04B7_7D33, 0x402A_9A9E,
    0xF35B_10B3, 0x921C_7782, 0x571E_4E20, 0x8C06_7222, 0xFB73_2C67, 0xBF0A_C259, 0x0CF9_5C79,
    0x6812_1A28, 0x4219_3474, 0xF884_C0B1, 0x9D15_F038, 0x6F3A_F260, 0x91EB_90B4, 0x6135_7F1D,
    0x5603_325A, 0x932B_C5A3, 0x434B_0F80, 0x3CE0_A8F7, 0x2664_D196,
];

/// One of the four indices that walk down [`TABLE`].
struct Tap {
    modulus: u32,
    /// How far each draw lowers the index.
    step: u32,
    /// How far the table's word is rotated to the left.
    rotation: u32,
}

const TAPS: [Tap; 4] = [
    Tap { modulus: 61, step: 7, rotation: 0 },
    Tap { modulus: 59, step: 6, rotation: 3 },
    Tap { modulus: 53, step: 3, rotation: 2 },
    Tap { modulus: 47, step: 1, rotation: 1 },
];

/// The game's random number generator, which places the clutter.
///
/// ```
/// assert_eq!(benilla_math::clutter::ClutterRng::new(0x030C_0203).word(), 0x32FD_F686);
/// ```
#[derive(Clone, Copy, Debug)]
pub struct ClutterRng {
    sum: u32,
    indices: [u32; 4],
}

impl ClutterRng {
    /// The generator of `seed`.
    pub fn new(seed: u32) -> Self {
        Self { sum: seed, indices: TAPS.map(|tap| seed % tap.modulus) }
    }

    /// Draws 32 random bits.
    pub fn word(&mut self) -> u32 {
        let mut mixed = 0;
        for (index, tap) in self.indices.iter_mut().zip(TAPS) {
            *index = (*index + tap.modulus - tap.step) % tap.modulus;
            mixed ^= TABLE[*index as usize].rotate_left(tap.rotation);
        }
        self.sum = self.sum.wrapping_add(mixed);
        self.sum
    }

    /// Draws a number from −1 to 1, which is never 0.
    pub fn signed(&mut self) -> f32 {
        const STEPS: u32 = 1 << 23;
        let word = self.word();
        let magnitude = 1.0 - (word % STEPS) as f32 / STEPS as f32;
        if word >> 31 == 1 { magnitude } else { -magnitude }
    }
}
