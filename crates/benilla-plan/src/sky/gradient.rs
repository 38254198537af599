//! The gradient dome.

use benilla_frame::layout::SpriteVertex;
use benilla_math::color::Rgb8;
use benilla_math::daylight::{Record, TimeOfDay};
use benilla_math::model::BlendMode;
use benilla_math::order::Rung;
use benilla_math::sky::gradient;
use benilla_math::sky::gradient::{COLUMNS, RINGS};
use glam::Vec2;

use crate::sky::mesh::{SkyCamera, SkyMaterial, SkyMesh, dome_triangles};

#[derive(Debug)]
pub struct GradientDome {
    vertices: Vec<SpriteVertex>,
    triangles: Vec<[usize; 3]>,
    /// What the vertices' colours were made from.
    colors: Option<([Rgb8; 5], Rgb8, f32)>,
}

impl Default for GradientDome {
    fn default() -> Self {
        let place = |at| {
            SpriteVertex::new(gradient::position(at / COLUMNS, at % COLUMNS), Vec2::ZERO, [0; 4])
        };
        let vertices: Vec<_> = (0..RINGS * COLUMNS).map(place).collect();
        Self { triangles: dome_triangles(&vertices, COLUMNS).collect(), vertices, colors: None }
    }
}

impl GradientDome {
    pub fn paint(&mut self, mesh: &mut SkyMesh, eye: &SkyCamera, record: &Record, time: TimeOfDay) {
        let twilight = gradient::twilight(record, time);
        let colors = Some((record.sky, record.fog_color, twilight));
        if std::mem::replace(&mut self.colors, colors) != colors {
            for (at, vertex) in self.vertices.iter_mut().enumerate() {
                vertex.color = gradient::color(record, twilight, at / COLUMNS, at % COLUMNS)
                    .with_alpha(u8::MAX);
            }
        }
        mesh.mesh(eye, &self.vertices, &self.triangles);
        mesh.close(Rung::Gradient, SkyMaterial::Plain, BlendMode::Add);
    }
}
