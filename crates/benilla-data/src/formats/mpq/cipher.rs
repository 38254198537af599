//! The hash and the cipher of MPQ archives.

use crate::Name;

/// What a hash is for. Each use has its own part of the table.
#[derive(Clone, Copy)]
pub(super) enum HashKind {
    Slot,
    CheckA,
    CheckB,
    Key,
}

/// The part of the table that the cipher uses.
const CIPHER: usize = 4;

static TABLE: [[u32; 256]; 5] = {
    let mut table = [[0; 256]; 5];
    let mut seed = 0x0010_0001;
    let mut step = 0;
    while step < 2 * 5 * 256 {
        seed = (seed * 125 + 3) % 0x002A_AAAB;
        let word = &mut table[step / 2 % 5][step / 10];
        *word = *word << 16 | seed & 0xFFFF;
        step += 1;
    }
    table
};

pub(super) fn hash(name: &Name, purpose: HashKind) -> u32 {
    let mut hash = 0x7FED_7FED_u32;
    let mut seed = 0xEEEE_EEEE_u32;
    for byte in name.folded() {
        hash = TABLE[purpose as usize][usize::from(byte)] ^ hash.wrapping_add(seed);
        seed = seed.wrapping_mul(33).wrapping_add(hash).wrapping_add(u32::from(byte) + 3);
    }
    hash
}

/// Decrypts in place. Bytes after the last whole word are not encrypted.
pub(super) fn decrypt(bytes: &mut [u8], mut key: u32) {
    let mut seed = 0xEEEE_EEEE_u32;
    for word in bytes.as_chunks_mut().0 {
        seed = seed.wrapping_add(TABLE[CIPHER][key as usize & 0xFF]);
        let plain = u32::from_le_bytes(*word) ^ key.wrapping_add(seed);
        key = (!key << 21).wrapping_add(0x1111_1111) | key >> 11;
        seed = seed.wrapping_mul(33).wrapping_add(plain).wrapping_add(3);
        *word = plain.to_le_bytes();
    }
}
