//! BLP and TGA.

use benilla_data::{
    Source,
    formats::texture::{Image, TexelEncoding},
};

use crate::{
    assert_fails,
    make::{self, Folder, Put},
    outside,
};

fn decode(file: Vec<u8>) -> Image {
    Image::from_blp(&make::source(file)).unwrap()
}

/// A DXT1 block of red, whose first texel is the transparent one.
const RED_BLOCK: [u8; 8] = [0x00, 0xF8, 0xFF, 0xFF, 0b11, 0, 0, 0];

#[test]
fn palette_alpha_is_read_at_every_depth() {
    for (bits, plane, alphas) in [
        (0, &[][..], [255, 255, 255]),
        (1, &[0b101], [255, 0, 255]),
        (4, &[0x3C, 0x0F], [204, 51, 255]),
        (8, &[1, 128, 254], [1, 128, 254]),
    ] {
        let image = decode(make::blp(1, [bits, 8], [3, 1], &[[&[9, 8, 7], plane].concat()]));
        let [a, b, c] = alphas;
        assert_eq!(image.levels, [[3, 2, 9, a, 3, 2, 8, b, 3, 2, 7, c]], "depth {bits}");
    }
}

#[test]
fn a_palette_is_read_to_its_last_entry() {
    let image = decode(make::blp(1, [0, 8], [1, 1], &[vec![255]]));
    assert_eq!(image.levels, [[3, 2, 255, 255]]);
}

#[test]
fn a_stale_alpha_type_means_dxt1() {
    let image = decode(make::blp(2, [1, 2], [4, 4], &[RED_BLOCK.into()]));
    assert_eq!(image.encoding, TexelEncoding::Dxt1);
    assert_eq!(image.levels[0][..8], [0, 0, 0, 0, 255, 0, 0, 255]);
}

#[test]
fn alpha_depth_zero_is_opaque() {
    let image = decode(make::blp(2, [0, 0], [4, 4], &[RED_BLOCK.into()]));
    assert_eq!(image.levels[0][..4], [0, 0, 0, 255]);
}

#[test]
fn the_smallest_mips_are_padded_and_larger_ones_are_not() {
    let levels = [RED_BLOCK.repeat(4), RED_BLOCK.into(), RED_BLOCK[..2].into()];
    let image = decode(make::blp(2, [0, 0], [16, 4], &levels));
    assert_eq!(image.levels.iter().map(|level| level.len() / 4).collect::<Vec<_>>(), [64, 16, 4]);
    assert_eq!(image.levels[2], [255, 0, 0, 255].repeat(4));
    let short = make::source(make::blp(2, [0, 0], [16, 4], &[RED_BLOCK.into()]));
    assert_fails(Image::from_blp(&short), &["made.file", "mip level at byte 1172"]);
}

#[test]
fn a_short_dxt_level_is_read_on_into_the_next() {
    // The game's encoder stores one block for each level that is under 4 texels wide.
    let levels = [128, 32, 8, 1, 1, 1, 1, 1].map(|blocks| RED_BLOCK.repeat(blocks));
    let image = decode(make::blp(2, [0, 0], [16, 128], &levels));
    assert_eq!(image.levels.len(), 8);
    let last_texel = |level: &Vec<u8>| *level.last_chunk::<4>().unwrap();
    assert!(image.levels[..7].iter().all(|level| last_texel(level) == [255, 0, 0, 255]));
}

#[test]
fn a_mip_entry_outside_the_texels_ends_the_chain_and_a_cut_level_is_an_error() {
    let whole = make::blp(2, [0, 0], [16, 16], &[16, 4, 1].map(|blocks| RED_BLOCK.repeat(blocks)));
    for offset in [whole.len() as u32, u32::MAX, 5] {
        assert_eq!(decode(whole.clone().put(20 + 4 * 2, offset)).levels.len(), 2);
    }
    assert_eq!(decode(whole.clone().put(84 + 4 * 2, u32::MAX)).levels.len(), 3);
    let cut = make::source(whole[..whole.len() - 20].into());
    assert_fails(Image::from_blp(&cut), &["made.file", "a mip level"]);
}

#[test]
fn a_tga_takes_no_memory_for_texels_that_it_cannot_hold() {
    let tga = make::source(make::tga(&[[0; 4]]).put(12, [4096_u16; 2]));
    let (result, peak) = crate::heap::peak(|| Image::from_tga(&tga));
    assert_fails(result, &["the texels"]);
    assert!(peak < 1 << 20, "{peak} bytes");
}

#[test]
fn other_versions_and_huge_sizes_are_refused() {
    let file = make::plain_blp([0; 4]);
    assert_fails(Image::from_blp(&make::source(file.clone().put(3, b'1'))), &["BLP1"]);
    assert_fails(Image::from_blp(&make::source(file.put(12, 1_u32 << 30))), &["limit"]);
    let tga = make::tga(&[[0; 4]]).put(12, [60_000_u16; 2]);
    assert_fails(Image::from_tga(&make::source(tga)), &["limit"]);
}

#[test]
fn a_reference_tries_blp_and_tga_in_its_own_order() {
    let folder = Folder::new();
    let tga = make::tga(&[[1, 2, 3, 4], [5, 6, 7, 8]]);
    folder.write("both.blp", make::plain_blp([9; 4])).write("both.tga", &tga).write("t.tga", &tga);
    let texels = |name| Image::open(&folder.files(), name).unwrap().map(|i| i.levels.concat());
    let from_tga = Some(vec![7, 6, 5, 8, 3, 2, 1, 4]);
    assert_eq!(texels("both.png"), Some(vec![9; 4]));
    assert_eq!(texels("both"), Some(vec![9; 4]));
    assert_eq!(texels("both.TGA"), from_tga);
    assert_eq!(texels("t.blp"), from_tga);
    assert_eq!(texels("neither.blp"), None);
}

#[test]
#[ignore = "needs BENILLA_TEST_DATA"]
fn public_textures_decode() {
    let folder = outside("public/blp");
    let open = |name| Image::from_blp(&Source::from_disk(folder.join(name)).unwrap()).unwrap();
    for (name, encoding, size, levels) in [
        ("Infernal_fx1.blp", TexelEncoding::Dxt1, (256, 64), 9),
        ("dxt1a.blp", TexelEncoding::Dxt1, (16, 16), 5),
        ("dxt3.blp", TexelEncoding::Dxt3, (256, 256), 9),
        ("dxt5.blp", TexelEncoding::Dxt5, (512, 512), 10),
        ("pala0.blp", TexelEncoding::Palette, (512, 512), 10),
        ("pala1.blp", TexelEncoding::Palette, (32, 32), 6),
        ("pala4.blp", TexelEncoding::Palette, (128, 128), 8),
        ("pala8.blp", TexelEncoding::Palette, (128, 64), 8),
        ("raw.blp", TexelEncoding::Bgra, (256, 256), 1),
    ] {
        let image = open(name);
        let found = (image.encoding, (image.width, image.height), image.levels.len());
        assert_eq!(found, (encoding, size, levels), "{name}");
    }
    assert_eq!(open("pala8.blp").levels[0][..4], [32, 37, 45, 255]);
}
