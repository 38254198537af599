//! `benilla view` on an X server of its own. `cargo xtask test window` runs these.

use std::{
    fs,
    io::{BufRead, BufReader},
    path::Path,
    process::{Child, Command, Stdio},
    time::{Duration, Instant},
};

use benilla_test_files::make::{Folder, Put, m2::M2, plain_blp};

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
    let start = field(0) + 12 * field(19);
    let pitch = field(12);
    let differences = picture.enumerate_pixels().flat_map(|(x, y, rgba)| {
        let bgr = &dump[start + y as usize * pitch + x as usize * 4..][..3];
        bgr.iter().rev().zip(rgba.0).map(|(shown, saved)| usize::from(shown.abs_diff(saved)))
    });
    differences.sum::<usize>() / (picture.len() / 4 * 3)
}

/// The viewer, in a window on a server of its own.
struct ViewerWindow {
    viewer: Running,
    _server: Running,
    display: String,
    id: String,
}

impl ViewerWindow {
    fn open(folder: &Folder, options: &str) -> Self {
        let mut server = Command::new("Xvfb");
        // Without -noreset it restarts whenever xdotool leaves, and can drop a viewer that is
        // connecting.
        server.args("-displayfd 1 -noreset -nolisten tcp -screen 0 320x240x24 -fbdir".split(' '));
        server.arg(folder.path("")).stdout(Stdio::piped());
        let mut server = Running(server.spawn().expect("Xvfb"));
        let number =
            BufReader::new(server.0.stdout.take().unwrap()).lines().next().unwrap().unwrap();
        let display = format!(":{number}");

        let mut viewer = Command::new(env!("CARGO_BIN_EXE_benilla"));
        viewer.args(["view", "--size", "160x90"]).args(options.split(' '));
        viewer.current_dir(folder.path("")).env("DISPLAY", &display).env_remove("WAYLAND_DISPLAY");
        // The layer prints what it finds to stdout, which the viewer itself leaves empty.
        viewer.env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation");
        viewer
            .env("VK_LAYER_ENABLES", "VK_VALIDATION_FEATURE_ENABLE_SYNCHRONIZATION_VALIDATION_EXT");
        viewer.stdout(fs::File::create(folder.path("said")).unwrap());
        let viewer = Running(viewer.spawn().unwrap());

        let mut window = Self { viewer, _server: server, display, id: String::new() };
        window.id = eventually("window", || window.xdotool("search --onlyvisible --name benilla"));
        window
    }

    fn xdotool(&self, line: &str) -> Option<String> {
        let mut command = Command::new("xdotool");
        command.args(line.split(' ')).env("DISPLAY", &self.display);
        let output = String::from_utf8(command.output().expect("xdotool").stdout).unwrap();
        Some(output.trim().to_owned()).filter(|it| !it.is_empty())
    }

    /// Waits until the title has a text.
    fn title(&self, has: &str) -> String {
        let title = || self.xdotool(&format!("getwindowname {}", self.id));
        eventually(has, || title().filter(|it| it.contains(has)))
    }

    fn press(&self, keys: &str) {
        self.xdotool(&format!("windowfocus --sync {} key {keys}", self.id));
    }

    fn screenshot(&self, folder: &Folder) -> image::RgbaImage {
        _ = fs::remove_file(folder.path("benilla.png"));
        self.press("p");
        eventually("screenshot", || image::open(folder.path("benilla.png")).ok()).into_rgba8()
    }

    fn quit(mut self, folder: &Folder) {
        self.press("Escape");
        assert!(eventually("exit", || self.viewer.0.try_wait().unwrap()).success());
        // No program can keep a window from changing size while it makes a swapchain.
        let said = fs::read_to_string(folder.path("said")).unwrap();
        let faults = said
            .lines()
            .filter(|line| line.contains("Validation") && !line.contains("imageExtent"));
        assert_eq!(Vec::from_iter(faults), [""; 0]);
    }
}

/// The eye's position in a title.
fn place(title: String) -> String {
    title.split(" | ").nth(3).unwrap().to_owned()
}

fn tour(backend: &str) {
    let folder = Folder::new();
    let window = ViewerWindow::open(&folder, &format!("--far-clip 100 --backend {backend}"));
    let id = &window.id;
    let title = |has: &str| window.title(has);
    let press = |keys: &str| window.press(keys);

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
        window.xdotool(&format!("windowsize {id} {}", size.replace('x', " ")));
        title(&format!("| {size} |"));
    }
    window.xdotool(&format!("windowunmap --sync {id} sleep 0.3 windowmap --sync {id}"));
    press("r r r h");
    title("fine");

    // What the window shows is what a screenshot holds, but for what has moved since.
    eventually("match", || {
        let saved = window.screenshot(&folder);
        assert_eq!(saved.dimensions(), (131, 201));
        (difference(&saved, &folder.path("Xvfb_screen0")) < 4).then_some(())
    });
    window.quit(&folder);
}

#[test]
#[ignore = "needs Xvfb and xdotool"]
fn a_model_is_orbited_paused_and_stepped_through() {
    let folder = Folder::new();
    let mut wolf = M2::triangle("");
    let texture_type = wolf.offset(0x5C);
    wolf.0 = wolf.0.put(texture_type, 11_u32);
    folder.write("Wolf.m2", wolf.0);
    folder.write("WolfSkinBlue.blp", plain_blp([0, 0, 200, 255]));
    folder.write("WolfSkinRed.blp", plain_blp([200, 0, 0, 255]));
    let window = ViewerWindow::open(
        &folder,
        "Wolf.m2 --backend vulkan --animation stand --no-sky --no-glow",
    );
    let covered = |picture: &image::RgbaImage| {
        picture.pixels().filter(|&pixel| *pixel != picture[(0, 0)]).count()
    };
    // A screenshot is of the last frame's camera, so each move is waited for.
    let moved_from = |start: &str| {
        eventually("move", || Some(place(window.title("orbiting"))).filter(|now| now != start))
    };
    let start = place(window.title("Stand (1 of 2) | 2 skins"));
    let first = window.screenshot(&folder);

    let id = &window.id;
    window.xdotool(&format!("mousemove --window {id} 60 40 mousedown 1"));
    window.xdotool(&format!("mousemove --window {id} 40 40 mouseup 1"));
    let turned_to = moved_from(&start);
    let turned = window.screenshot(&folder);
    assert!(turned != first && covered(&turned) > covered(&first) / 4);
    window.xdotool("click --repeat 5 5");
    moved_from(&turned_to);
    assert!(covered(&window.screenshot(&folder)) < covered(&turned));
    window.press("o");
    window.title(&start);

    window.press("m");
    window.title("WolfSkinRed (2 of 2)");
    assert!(window.screenshot(&folder) != first);
    window.xdotool("click --repeat 10 5");
    window.press("shift+m space n");
    window.title("Walk (2 of 2) | WolfSkinBlue (1 of 2) | paused");
    let paused = window.screenshot(&folder);
    assert!(window.screenshot(&folder) == paused);
    window.press("period period period");
    assert!(window.screenshot(&folder) != paused);
    window.press("comma comma comma");
    assert!(window.screenshot(&folder) == paused);
    window.press("w");
    window.title("flying");
    window.quit(&folder);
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
