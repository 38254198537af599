//! Coverage masks, which have one bit for each of the four pixels of a quad.

use glam::BVec4A;

/// The pixels of a quad that a mask names.
#[inline]
pub fn pixels(mut mask: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let pixel = (mask != 0).then(|| mask.trailing_zeros() as usize % 4);
        mask &= mask.wrapping_sub(1);
        pixel
    })
}

/// A mask as the lanes of a vector.
#[inline]
pub fn lanes(mask: u32) -> BVec4A {
    const LANES: [BVec4A; 16] = {
        let mut all = [BVec4A::FALSE; 16];
        let mut mask = 0;
        while mask < 16 {
            all[mask] = BVec4A::new(mask & 1 != 0, mask & 2 != 0, mask & 4 != 0, mask & 8 != 0);
            mask += 1;
        }
        all
    };
    LANES[mask as usize % 16]
}
