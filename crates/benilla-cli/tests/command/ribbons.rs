//! A lone model's ribbons.

use super::{Folder, make::m2::M2, open, run};

#[test]
fn a_model_that_is_only_a_ribbon_is_framed_counted_and_can_be_left_out() {
    let folder = Folder::new();
    let mut m2 = M2::triangle("").with_ribbon();
    m2.set(0x4C, &[]);
    m2.set(0x44, &[]);
    folder.write("m.m2", m2.0);
    assert_eq!(run(&folder, 0, "info m.m2 --json").json()["ribbons"], 1);

    let render = "render m.m2 --size 64x64 --backend cpu --transparent --no-glow --json -o out.png";
    let said = run(&folder, 0, render);
    assert_eq!(said.json()["ribbons"], 1);
    assert!(!said.err.contains("warning"), "{}", said.err);
    let picture = open(folder.path("out.png"));
    let covered: Vec<_> = picture.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0).collect();
    assert!(covered.len() > 64 * 64 / 5, "{}", covered.len());
    assert!(covered.iter().all(|&(x, y, _)| x.min(y) > 0 && x.max(y) < 63));

    let said = run(&folder, 0, &format!("{render} --no-particles"));
    assert_eq!(said.json()["ribbons"], 0);
    said.mentions(&["--no-particles"]);
}
