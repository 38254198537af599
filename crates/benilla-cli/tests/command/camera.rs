//! `--camera`, which looks through a model's own camera.

use super::{Folder, distance, make::m2::M2, open, run};

#[test]
fn a_model_is_seen_through_its_own_camera_and_in_its_own_light() {
    let folder = Folder::new();
    let mut m2 = M2::triangle("").with_cameras();
    m2.set(0x84, &[vec![4, 0, 0, 0]]);
    m2.set(0x34, &[]);
    folder.write("m.m2", m2.0);
    run(&folder, 0, "render m.m2 --camera 0 --size 40x30 --backend cpu --no-glow -o out.png");
    let picture = open(folder.path("out.png"));
    assert_eq!(picture[(2, 2)].0, [0, 0, 0, 255]);
    // The colour (1, ½, 0), times an ambient ¼ and a green ½ that grazes it, at an alpha of ½.
    let pixel = picture[(23, 20)].0;
    assert!(distance(pixel, [32, 19, 0, 255]) <= 1, "{pixel:?}");
    assert_eq!(run(&folder, 0, "info m.m2 --json").json()["cameras"], 2);
}

#[test]
fn a_camera_that_cannot_be_had_is_refused() {
    let folder = Folder::new();
    folder.write("m.m2", M2::triangle("").with_cameras().0);
    run(&folder, 1, "render m.m2 --camera 2 --backend cpu").mentions(&["no camera 2", "0 to 1"]);
    run(&folder, 2, "render m.m2 --camera 0 --at 1,2,3").mentions(&["--at"]);
    run(&folder, 2, "render --camera 0").mentions(&["FILE"]);
}
