//! The list of keys, for `--help` and over the picture.

use benilla::{Error, Lens, MarkId, Name, Scene, View, glam::Vec3, math::color::Rgb8};

const KEYS: [(&str, &str); 13] = [
    ("W A S D", "move"),
    ("arrows", "turn and tilt"),
    ("drag", "look; right button turns the figure"),
    ("wheel", "flying speed, or camera distance"),
    ("Space C", "rise and sink; Space jumps"),
    ("Shift", "fly fast, or walk slowly"),
    ("F", "fly, or go on foot"),
    ("K", "die, rise as a ghost, live again"),
    ("[ ]", "earlier and later in the day"),
    ("R", "next weather"),
    ("P F12", "screenshot"),
    ("H F1", "this help"),
    ("Esc", "quit"),
];
/// Every line is padded to this many characters, so that centred lines align.
const COLUMNS: usize = 44;

fn lines() -> impl Iterator<Item = String> {
    KEYS.iter().map(|(keys, meaning)| format!("{keys:9}{meaning}"))
}

pub fn text() -> String {
    lines().fold("Keys:".into(), |text, line| text + "\n  " + &line)
}

/// The list of keys, as names that float in front of the camera.
pub struct Overlay(Vec<(MarkId, Name)>);

impl Overlay {
    pub fn show(scene: &mut Scene) -> Result<Self, Error> {
        let mut names = Vec::new();
        for line in lines() {
            let mut name =
                Name::at(Vec3::ZERO, &format!("{line:COLUMNS$}"), Rgb8::new(255, 255, 255));
            name.floating = true;
            names.push((scene.add_mark(name.clone())?, name));
        }
        Ok(Self(names))
    }

    pub fn hide(self, scene: &mut Scene) -> Result<(), Error> {
        self.0.into_iter().try_for_each(|(id, _)| scene.remove_mark(id).map(drop))
    }

    /// Keeps the list in the middle of the picture, as large as fits.
    pub fn follow(&self, scene: &mut Scene, view: &View) -> Result<(), Error> {
        let Lens::Perspective { fov, near } = view.camera.lens else { return Ok(()) };
        // Far enough that rounding at the map's edge does not shake it.
        let depth = near.midpoint(view.camera.far_clip).min(20.0);
        let picture = 2.0 * depth * (fov.to_radians() / 2.0).tan();
        let aspect = |size: benilla::Size| size.width as f32 / size.height as f32;
        let [_, up, forward] = view.camera.axes();
        for (row, (id, name)) in self.0.iter().enumerate() {
            let fitting = 0.9 * aspect(view.size) / aspect(name.image.size());
            let height = picture * fitting.min(0.05);
            let above = (KEYS.len() as f32 / 2.0 - row as f32 - 1.0) * height;
            let position = view.camera.eye.as_vec3() + forward * depth + up * above;
            scene.set_mark(*id, Name { position, height, ..name.clone() })?;
        }
        Ok(())
    }
}
