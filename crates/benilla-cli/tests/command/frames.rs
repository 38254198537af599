//! Animated PNGs: `--frames` and `--turntable`.

use std::{fs::File, io::BufReader, path::PathBuf, time::Duration};

use image::{AnimationDecoder, Frame, RgbaImage, codecs::png::PngDecoder};

use super::{Folder, land, make::Put, make::m2::M2, open, run};

const FIXED: &str = "--backend cpu --size 64x48";
const CLEAR: &str = "--transparent --no-glow";

pub fn read(path: PathBuf) -> Vec<Frame> {
    let decoder = PngDecoder::new(BufReader::new(File::open(path).unwrap())).unwrap();
    decoder.apng().unwrap().into_frames().collect_frames().unwrap()
}

/// The frames of a loop, and its length in milliseconds.
fn animate(folder: &Folder, options: &str) -> (Vec<RgbaImage>, u128) {
    run(folder, 0, &format!("render {FIXED} -o loop.png {options}"));
    let frames = read(folder.path("loop.png"));
    let length: Duration = frames.iter().map(|frame| Duration::from(frame.delay())).sum();
    let milliseconds = (length + Duration::from_micros(500)).as_millis();
    (frames.into_iter().map(Frame::into_buffer).collect(), milliseconds)
}

fn art() -> Folder {
    let folder = Folder::new();
    land::write_art(&folder);
    folder
}

/// The sum of the differences between the bytes of two pictures.
fn difference(a: &RgbaImage, b: &RgbaImage) -> u32 {
    a.iter().zip(b.iter()).map(|(a, b)| u32::from(a.abs_diff(*b))).sum()
}

#[test]
fn the_frames_are_even_steps_through_one_pass_of_the_animation() {
    let folder = art();
    let walk = format!("sail.m2 --animation walk {CLEAR}");
    let (frames, length) = animate(&folder, &format!("{walk} --frames 4"));
    assert_eq!((frames.len(), length), (4, 1000));
    for (frame, seconds) in frames.iter().zip([0.0, 0.25, 0.5, 0.75]) {
        run(&folder, 0, &format!("render {FIXED} {walk} --seconds {seconds} -o still.png"));
        assert!(*frame == open(folder.path("still.png")), "{seconds}");
    }
    assert!(frames[0] != frames[1]);
}

#[test]
fn an_animation_that_plays_once_is_not_mixed_with_its_end() {
    let folder = art();
    let mut m2 = M2::triangle("snow.blp");
    let flags = m2.offset(0x1C) + 16;
    m2.0 = m2.0.put(flags, 1_u32);
    folder.write("once.m2", m2.0);
    let walk = format!("--animation walk --frames 6 {CLEAR}");
    let once = animate(&folder, &format!("once.m2 {walk} --at 2,9,1 --look 2,0,1"));
    assert!(once == animate(&folder, &format!("sail.m2 {walk} --at 2,9,1 --look 2,0,1")));
}

#[test]
fn a_turning_subject_stays_in_view_and_fills_it() {
    let folder = art();
    for subject in ["sail.m2", "sail.m2 --animation walk", "hut.wmo"] {
        let (frames, _) = animate(&folder, &format!("{subject} --frames 12 --turntable {CLEAR}"));
        let mut least_margin = u32::MAX;
        for frame in &frames {
            for (x, y, _) in frame.enumerate_pixels().filter(|(.., pixel)| pixel[3] > 0) {
                least_margin = least_margin.min(x).min(y).min(63 - x).min(47 - y);
            }
        }
        assert!((1..9).contains(&least_margin), "{subject}: {least_margin}");
        assert!(frames[0] != frames[3] && frames[0] != frames[6], "{subject}");
    }
}

#[test]
fn a_turn_has_more_passes_of_the_animation_only_if_it_has_the_frames_for_them() {
    let folder = art();
    let line = |frames| format!("sail.m2 --animation walk --turntable --frames {frames} {CLEAR}");
    assert_eq!(animate(&folder, &line(39)).1, 1000);
    assert_eq!(animate(&folder, &line(40)).1, 2000);
}

#[test]
fn what_never_repeats_has_no_jump_at_the_end_of_the_loop() {
    let folder = art();
    // Only the clouds are in view, and they change slowly.
    let (frames, length) = animate(&folder, "hut.wmo --at 0,0,50 --look 5,0,55 --frames 24");
    assert_eq!(length, 4000);
    let most = frames.windows(2).map(|pair| difference(&pair[0], &pair[1])).max().unwrap();
    let at_the_end = difference(&frames[23], &frames[0]);
    assert!(most > 0 && at_the_end <= most + most / 2, "{at_the_end} against {most}");
}

#[test]
fn the_options_of_a_loop_are_checked() {
    let folder = art();
    run(&folder, 2, "render sail.m2 --frames 0").mentions(&["--frames"]);
    run(&folder, 2, "render sail.m2 --turntable").mentions(&["--frames"]);
    run(&folder, 2, "render sail.m2 --turntable --frames 2 --camera 0").mentions(&["--camera"]);
    folder.write("notes.png", "notes");
    run(&folder, 1, "render sail.m2 --frames 2 -o notes.png").mentions(&["only a PNG"]);
    let line = "render sail.m2 --frames 100 --backend cpu --size 4x4 --transparent";
    run(&folder, 0, line).mentions(&["more than 99 frames", "benilla.png"]);
}
