//! The triangles of one frame's sky, and the eye that they are culled to.

use std::ops::Range;

use benilla_frame::Size;
use benilla_frame::layout::SpriteVertex;
use benilla_math::fog::Fog;
use benilla_math::model::BlendMode;
use benilla_math::order::Rung;
use benilla_scene::Camera;
use benilla_scene::sky::SkyTexture;
use glam::{Mat3A, Vec2, Vec3, Vec3A};

/// A perspective camera, for offsets from its eye.
#[derive(Clone, Copy, Debug)]
pub struct SkyCamera {
    pub right: Vec3,
    pub up: Vec3,
    pub forward: Vec3,
    /// The height of a pixel at a depth of 1.
    pub pixel: f32,
    /// To (x, y, depth), scaled so that the picture's edges are where x or y equals the depth.
    to_view: Mat3A,
    /// How far a point moves in those terms, against its depth, when it moves a yard.
    slack: Vec3A,
}

impl SkyCamera {
    pub fn new(camera: &Camera, size: Size) -> Self {
        let ([right, up, forward], half) = (camera.axes(), camera.half_view(size));
        let rows = [right / half.x, up / half.y, forward].map(Vec3A::from);
        Self {
            right,
            up,
            forward,
            pixel: 2.0 * half.y / size.height as f32,
            to_view: Mat3A::from_cols(rows[0], rows[1], rows[2]).transpose(),
            slack: Vec3A::new(half.x.recip().hypot(1.0), half.y.recip().hypot(1.0), 0.0),
        }
    }

    /// The depth of a ball, if it may show.
    #[inline]
    pub fn sees(&self, center: Vec3A, radius: f32) -> Option<f32> {
        let view = self.to_view * center;
        let inside =
            (view.abs() - self.slack * radius).cmple(Vec3A::splat(view.z)).bitmask() & 3 == 3;
        inside.then_some(view.z)
    }

    /// A bit for each side of the picture that a point lies beyond.
    #[inline]
    fn beyond(&self, point: Vec3) -> u32 {
        let view = self.to_view * Vec3A::from(point);
        let depth = Vec3A::splat(view.z);
        view.cmpgt(depth).bitmask() | (-view).cmpgt(depth).bitmask() << 3
    }
}

/// What a run is textured with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SkyMaterial {
    /// White.
    Plain,
    /// The generated stars' dot.
    Star,
    /// The clouds' own texture.
    Clouds,
    Texture(SkyTexture),
}

/// Triangles that are drawn together. They are unlit, two-sided and depth-tested, and write no depth.
#[derive(Clone, Debug, PartialEq)]
pub struct SkyBatch {
    /// Only [`Rung::World`] is in the world; every other run lies behind it.
    pub rung: Rung,
    pub material_kind: SkyMaterial,
    pub blend: BlendMode,
    pub fog: Fog,
    pub vertices: Range<usize>,
}

/// Runs of triangles, at offsets from the eye.
#[derive(Debug, Default)]
pub struct SkyMesh {
    pub vertices: Vec<SpriteVertex>,
    pub runs: Vec<SkyBatch>,
    beyond: Vec<u32>,
}

impl SkyMesh {
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.runs.clear();
    }

    /// Makes an unfogged run of the triangles added since the last one, if there are any.
    pub fn close(
        &mut self,
        rung: Rung,
        material_kind: SkyMaterial,
        blend: BlendMode,
    ) -> Option<&mut SkyBatch> {
        let vertices = self.runs.last().map_or(0, |run| run.vertices.end)..self.vertices.len();
        (!vertices.is_empty()).then(|| {
            self.runs.push_mut(SkyBatch { rung, material_kind, blend, fog: Fog::NONE, vertices })
        })
    }

    /// Adds the triangles of a mesh that may show.
    pub fn mesh(&mut self, eye: &SkyCamera, vertices: &[SpriteVertex], triangles: &[[usize; 3]]) {
        self.beyond.clear();
        self.beyond.extend(vertices.iter().map(|vertex| eye.beyond(vertex.position)));
        for &[a, b, c] in triangles {
            if self.beyond[a] & self.beyond[b] & self.beyond[c] == 0 {
                self.vertices.extend([vertices[a], vertices[b], vertices[c]]);
            }
        }
    }

    /// Adds a square that faces the eye, and shows its texture from one corner of `uv` to the other.
    #[inline]
    pub fn square(
        &mut self,
        eye: &SkyCamera,
        center: Vec3,
        side: f32,
        uv: [Vec2; 2],
        color: [u8; 4],
    ) {
        let axes = [eye.right, eye.up].map(|axis| axis * (side / 2.0));
        self.vertices.extend_from_slice(&SpriteVertex::quad(center, axes, uv, color));
    }
}

/// All of a texture.
pub const WHOLE: [Vec2; 2] = [Vec2::ZERO, Vec2::ONE];

/// The triangles of a dome whose vertices go ring by ring, less those that its poles leave no area.
pub fn dome_triangles(
    vertices: &[SpriteVertex],
    columns: usize,
) -> impl Iterator<Item = [usize; 3]> {
    let cell = move |here: usize| {
        let next = here - here % columns + (here + 1) % columns;
        [[here, here + columns, next], [next, here + columns, next + columns]]
    };
    let has_area = |corners: &[usize; 3]| {
        let [a, b, c] = corners.map(|corner| vertices[corner].position);
        a != b && b != c && c != a
    };
    (0..vertices.len() - columns).flat_map(cell).filter(has_area)
}
