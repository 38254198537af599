//! The list of keys, for `--help` and over the picture.

use benilla::{
    Error, Lens, MarkId, Name, Scene, View,
    glam::{Vec2, Vec3, vec2},
    math::color::Rgb8,
};
use benilla_viewer::{BINDINGS, Binding};

/// The space between the overlay's two columns, in heights of a line.
const COLUMN_GAP: f32 = 1.0;

pub fn text() -> String {
    let mut text = String::from("Keys:");
    for Binding { label, meaning, .. } in BINDINGS {
        text += &format!("\n  {label:9}{meaning}");
    }
    text
}

/// The list of keys, as names that float in front of the camera.
pub struct Overlay {
    cells: Vec<OverlayCell>,
    /// The width and height of the list, in heights of a line.
    size: Vec2,
}

/// Some keys, or their meaning.
struct OverlayCell {
    id: MarkId,
    name: Name,
    /// The middle of the name's lower edge, from the list's lower left corner, in heights of a line.
    place: Vec2,
}

impl Overlay {
    pub fn show(scene: &mut Scene) -> Result<Self, Error> {
        let mut cells = Vec::new();
        let mut left = 0.0;
        let mut right = 0.0_f32;
        for column in [BINDINGS.map(|line| line.label), BINDINGS.map(|line| line.meaning)] {
            for (row_from_below, text) in column.into_iter().rev().enumerate() {
                let name = Name { floating: true, ..Name::at(Vec3::ZERO, text, Rgb8::WHITE) };
                let width = name.text.size().x;
                let place = vec2(left + 0.5 * width, row_from_below as f32);
                right = right.max(left + width);
                cells.push(OverlayCell { id: scene.add_mark(name.clone())?, name, place });
            }
            left = right + COLUMN_GAP;
        }
        Ok(Self { cells, size: vec2(right, BINDINGS.len() as f32) })
    }

    pub fn hide(self, scene: &mut Scene) -> Result<(), Error> {
        self.cells.into_iter().try_for_each(|cell| scene.remove_mark(cell.id).map(drop))
    }

    /// Keeps the list in the middle of the picture, as large as fits.
    pub fn follow(&self, scene: &mut Scene, view: &View) -> Result<(), Error> {
        let Lens::Perspective { fov, near } = view.camera.lens else { return Ok(()) };
        // Far enough that rounding at the map's edge does not shake it.
        let depth = near.midpoint(view.camera.far_clip).min(20.0);
        let picture_height = 2.0 * depth * (fov.to_radians() / 2.0).tan();
        let picture = vec2(view.size.width as f32 / view.size.height as f32, 1.0) * picture_height;
        let height = (0.9 * picture / self.size).min_element().min(0.05 * picture_height);
        let [right, up, forward] = view.camera.axes();
        let middle = view.camera.eye.as_vec3() + forward * depth;
        for cell in &self.cells {
            let offset = (cell.place - 0.5 * self.size) * height;
            let position = middle + right * offset.x + up * offset.y;
            scene.set_mark(cell.id, Name { position, height, ..cell.name.clone() })?;
        }
        Ok(())
    }
}
