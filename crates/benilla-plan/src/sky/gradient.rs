//! The dome of the sky's gradient.

use benilla_frame::layout::SpriteVertex;
use benilla_math::color::Rgb8;
use benilla_math::daylight::{Record, TimeOfDay};
use benilla_math::model::BlendMode;
use benilla_math::order::Rung;
use benilla_math::sky::gradient::{self, COLUMNS, RINGS};
use benilla_scene::low_level::ViewCone;
use glam::Vec2;

use crate::sky::mesh::{SkyMaterial, SkyMesh, dome_triangles};

/// The gradient's mesh, which is coloured again only when the daylight changes.
#[derive(Debug)]
pub struct GradientDome {
    vertices: Vec<SpriteVertex>,
    triangles: Vec<[usize; 3]>,
    colored_for: Option<GradientInputs>,
}

/// All that the colours of the dome's vertices depend on.
#[derive(Clone, Copy, Debug, PartialEq)]
struct GradientInputs {
    bands: [Rgb8; 5],
    fog_color: Rgb8,
    twilight: f32,
}

impl Default for GradientDome {
    fn default() -> Self {
        let vertex = |index| {
            let position = gradient::position(index / COLUMNS, index % COLUMNS);
            SpriteVertex::new(position, Vec2::ZERO, [0; 4])
        };
        let vertices: Vec<_> = (0..RINGS * COLUMNS).map(vertex).collect();
        Self { triangles: dome_triangles(&vertices, COLUMNS), vertices, colored_for: None }
    }
}

impl GradientDome {
    pub fn add_to(
        &mut self,
        mesh: &mut SkyMesh,
        cone: &ViewCone,
        record: &Record,
        time: TimeOfDay,
    ) {
        let twilight = gradient::twilight(record, time);
        let inputs = GradientInputs { bands: record.sky, fog_color: record.fog_color, twilight };
        if self.colored_for != Some(inputs) {
            self.colored_for = Some(inputs);
            for (index, vertex) in self.vertices.iter_mut().enumerate() {
                let color = gradient::color(record, twilight, index / COLUMNS, index % COLUMNS);
                vertex.color = color.with_alpha(u8::MAX);
            }
        }
        mesh.add_visible(cone, &self.vertices, &self.triangles);
        mesh.end_batch(Rung::Gradient, SkyMaterial::Plain, BlendMode::Add);
    }
}
