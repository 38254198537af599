//! The gradient dome.

use benilla_math::{
    color::Rgb8,
    daylight::{Record, TimeOfDay},
    model::BlendMode,
    order::Rung,
    sky::gradient::{self, COLUMNS, RINGS},
};
use glam::Vec2;

use super::sheet::{Eye, Ink, Sheet, dome_triangles};
use crate::layout::SpriteVertex;

#[derive(Debug)]
pub struct Gradient {
    vertices: Vec<SpriteVertex>,
    triangles: Vec<[usize; 3]>,
    /// What the vertices' colours were made from.
    colors: Option<([Rgb8; 5], Rgb8, f32)>,
}

impl Default for Gradient {
    fn default() -> Self {
        let place = |at| {
            SpriteVertex::new(gradient::position(at / COLUMNS, at % COLUMNS), Vec2::ZERO, [0; 4])
        };
        let vertices: Vec<_> = (0..RINGS * COLUMNS).map(place).collect();
        Self { triangles: dome_triangles(&vertices, COLUMNS).collect(), vertices, colors: None }
    }
}

impl Gradient {
    pub fn paint(&mut self, sheet: &mut Sheet, eye: &Eye, record: &Record, time: TimeOfDay) {
        let twilight = gradient::twilight(record, time);
        let colors = Some((record.sky, record.fog_color, twilight));
        if std::mem::replace(&mut self.colors, colors) != colors {
            for (at, vertex) in self.vertices.iter_mut().enumerate() {
                vertex.color = gradient::color(record, twilight, at / COLUMNS, at % COLUMNS)
                    .with_alpha(u8::MAX);
            }
        }
        sheet.mesh(eye, &self.vertices, &self.triangles);
        sheet.close(Rung::Gradient, Ink::Plain, BlendMode::Add);
    }
}
