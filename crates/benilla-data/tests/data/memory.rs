//! What loaded assets take: DXT stays compressed, and the total has a limit.

use benilla_data::{Assets, Error, Files, Source, formats::texture::Image};

use crate::{
    first_texel,
    make::{self, m2::M2},
};

#[test]
fn a_dxt_texture_keeps_its_blocks_and_has_the_texels_of_its_file() {
    for (alpha_type, block_bytes) in [(0, 8), (1, 16), (7, 16)] {
        for alpha_bits in [0, 8] {
            let level = |blocks: usize| (0..blocks * block_bytes).map(|n| (n * 59) as u8).collect();
            let file = make::blp(2, [alpha_bits, alpha_type], [8, 8], &[4, 1, 1, 1].map(level));
            let mut wanted = Image::from_blp(&Source::new("t.blp", file.clone())).unwrap().levels;
            let assets = Assets::new(&Files::default().with("t.blp", file));
            let texture = assets.texture("t.blp");
            assert_eq!(texture.bytes(), 7 * block_bytes);
            assert_eq!(texture.levels(), wanted);

            let layer = assets.layer(&"t.blp".into());
            assert_eq!(layer.bytes(), 7 * block_bytes);
            for level in &mut wanted {
                level.iter_mut().skip(3).step_by(4).for_each(|alpha| *alpha = 0);
            }
            assert_eq!(layer.levels(), wanted);
        }
    }
}

fn is_refused(assets: &Assets) -> bool {
    matches!(assets.report().errors[..], [Error::AssetLimit { .. }])
}

#[test]
fn a_texture_past_the_limit_is_reported_and_loads_once_there_is_room() {
    let files = Files::default()
        .with("a.tga", make::tga(&[[1, 2, 3, 4]; 100]))
        .with("b.blp", make::blp(1, [0, 8], [10, 10], &[vec![9; 100]]));
    let assets = Assets::with_limit(&files, 799);
    let first = assets.find_texture("a.tga").unwrap();
    assert!(assets.find_texture("b.blp").is_none());
    assert!(is_refused(&assets));
    assets.trim();
    assert!(assets.find_texture("b.blp").is_none());

    drop(first);
    assets.trim();
    assert_eq!(first_texel(&assets.find_texture("b.blp").unwrap()), [3, 2, 9, 255]);

    let assets = Assets::with_limit(&files, 800);
    assert!(assets.find_texture("a.tga").is_some() && assets.find_texture("b.blp").is_some());
}

#[test]
fn models_count_as_their_files_and_a_damaged_one_takes_no_room() {
    let model = M2::empty().0;
    let files = Files::default()
        .with("damaged.m2", vec![1; model.len()])
        .with("a.m2", model.clone())
        .with("b.m2", model.clone());
    let assets = Assets::with_limit(&files, model.len());
    assert!(assets.find_model("damaged.m2").is_none());
    assert!(!is_refused(&assets));
    assert!(assets.find_model("a.m2").is_some());
    assert!(assets.find_model("b.m2").is_none());
    assert!(is_refused(&assets));
}
