//! `benilla view` on an X server of its own. `cargo xtask test window` runs these.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

/// A process that does not outlive a failed test.
struct Running(Child);

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.0.kill();
        _ = self.0.wait();
    }
}

#[track_caller]
fn eventually<T>(what: &str, mut attempt: impl FnMut() -> Option<T>) -> T {
    let start = Instant::now();
    while start.elapsed() < Duration::from_secs(120) {
        if let Some(found) = attempt() {
            return found;
        }
        std::thread::sleep(Duration::from_millis(100));
    }
    panic!("still no {what}");
}

/// The mean difference in bytes between `picture` and the top left of an X window dump.
fn difference(picture: &image::RgbaImage, dump: &Path) -> usize {
    let dump = fs::read(dump).unwrap();
    let field = |at: usize| u32::from_be_bytes(dump.as_chunks().0[at]) as usize;
    let (start, pitch) = (field(0) + 12 * field(19), field(12));
    let differences = picture.enumerate_pixels().flat_map(|(x, y, rgba)| {
        let bgr = &dump[start + y as usize * pitch + x as usize * 4..][..3];
        bgr.iter().rev().zip(rgba.0).map(|(shown, saved)| usize::from(shown.abs_diff(saved)))
    });
    differences.sum::<usize>() / (picture.len() / 4 * 3)
}

fn tour(backend: &str) {
    let folder = tempfile::tempdir().unwrap();
    let file = |name: &str| folder.path().join(name);
    let mut server = Command::new("Xvfb");
    // Without -noreset it restarts whenever xdotool leaves, and can drop a viewer that is connecting.
    server.args("-displayfd 1 -noreset -nolisten tcp -screen 0 320x240x24 -fbdir".split(' '));
    let mut server = Running(server.arg(file("")).stdout(Stdio::piped()).spawn().expect("Xvfb"));
    let number = BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
    let display = format!(":{number}");

    let mut viewer = Command::new(env!("CARGO_BIN_EXE_benilla"));
    viewer.args(["view", "--size", "160x90", "--far-clip", "100", "--backend", backend]);
    viewer.current_dir(&folder).env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY");
    // The layer prints what it finds to stdout, which the viewer itself leaves empty.
    viewer.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
    viewer.env("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT");
    let mut viewer =
        Running(viewer.stdout(fs::File::create(file("said")).unwrap()).spawn().unwrap());

    let xdotool = |line: &str| {
        let mut command = Command::new("xdotool");
        let output =
            command.args(line.split(' ')).env("DISPLAY", &display).output().expect("xdotool");
        Some(String::from_utf8(output.stdout).unwrap().trim().to_owned())
            .filter(|it| !it.is_empty())
    };
    let id = eventually("window", || xdotool("search --onlyvisible --name benilla"));
    let title = |has: &str| {
        eventually(has, || xdotool(&format!("getwindowname {id}")).filter(|it| it.contains(has)))
    };
    let press = |key: &str| xdotool(&format!("windowfocus --sync {id} key {key}"));
    let place = |title: String| title.split(" | ").nth(3).unwrap().to_owned();

    let start = place(title(" ms | 160x90"));
    press("w");
    eventually("flight", || Some(place(title("flying"))).filter(|now| *now != start));
    for (key, shown) in
        [("f", "on foot"), ("r", "rain"), ("k", "dead"), ("k", "ghost"), ("k", "alive")]
    {
        press(key);
        title(shown);
    }
    for size in ["1x1", "300x20", "131x201"] {
        xdotool(&format!("windowsize {id} {}", size.replace('x', " ")));
        title(&format!("| {size} |"));
    }
    xdotool(&format!("windowunmap --sync {id} sleep 0.3 windowmap --sync {id}"));
    press("r r r h");
    title("fine");

    // What the window shows is what a screenshot holds, but for what has moved since.
    eventually("match", || {
        _ = fs::remove_file(file("benilla.png"));
        press("p");
        let saved = eventually("screenshot", || image::open(file("benilla.png")).ok()).into_rgba8();
        assert_eq!(saved.dimensions(), (131, 201));
        (difference(&saved, &file("Xvfb_screen0")) < 4).then_some(())
    });

    press("Escape");
    assert!(eventually("exit", || viewer.0.try_wait().unwrap()).success());
    // No program can keep a window from changing size while it makes a swapchain.
    let said = fs::read_to_string(file("said")).unwrap();
    let faults =
        said.lines().filter(|line| line.contains("Validation") && !line.contains("imageExtent"));
    assert_eq!(Vec::from_iter(faults), [""; 0]);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_tour_on_vulkan() {
    tour("vulkan");
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_tour_on_wgpu() {
    tour("wgpu");
}
