//! The triangles of one frame's sky.

use std::ops::Range;

use benilla_frame::layout::SpriteVertex;
use benilla_math::model::BlendMode;
use benilla_math::order::Rung;
use benilla_scene::low_level::ViewCone;
use benilla_scene::sky::SkyTexture;
use glam::{Vec2, Vec3};

/// The texture coordinates of a whole texture's opposite corners.
pub const WHOLE_TEXTURE: [Vec2; 2] = [Vec2::ZERO, Vec2::ONE];

/// What a batch of the sky is textured with.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum SkyMaterial {
    /// White.
    Plain,
    /// The generated stars' dot.
    Star,
    /// The texture of the cloud field.
    Clouds,
    /// One of the scene's sky textures, or its stand-in.
    Texture(SkyTexture),
}

/// Triangles that are drawn together: unlit, unfogged, two-sided, and behind the whole world.
#[derive(Clone, Debug, PartialEq)]
pub struct SkyBatch {
    pub rung: Rung,
    pub material: SkyMaterial,
    pub blend: BlendMode,
    pub vertices: Range<usize>,
}

/// Batches of triangles, whose positions are offsets from the eye.
#[derive(Debug, Default)]
pub struct SkyMesh {
    pub vertices: Vec<SpriteVertex>,
    pub batches: Vec<SkyBatch>,
    /// Working memory for [`Self::add_visible`].
    outcodes: Vec<u32>,
}

impl SkyMesh {
    pub fn clear(&mut self) {
        self.vertices.clear();
        self.batches.clear();
    }

    /// Makes a batch of the triangles added since the last one, if there are any.
    pub fn end_batch(&mut self, rung: Rung, material: SkyMaterial, blend: BlendMode) {
        let start = self.batches.last().map_or(0, |batch| batch.vertices.end);
        let vertices = start..self.vertices.len();
        if !vertices.is_empty() {
            self.batches.push(SkyBatch { rung, material, blend, vertices });
        }
    }

    /// Adds those triangles of an indexed mesh that may show.
    pub fn add_visible(
        &mut self,
        cone: &ViewCone,
        vertices: &[SpriteVertex],
        triangles: &[[usize; 3]],
    ) {
        self.outcodes.clear();
        self.outcodes.extend(vertices.iter().map(|vertex| cone.outcode(vertex.position)));
        for &[a, b, c] in triangles {
            if self.outcodes[a] & self.outcodes[b] & self.outcodes[c] == 0 {
                self.vertices.extend([vertices[a], vertices[b], vertices[c]]);
            }
        }
    }
}

/// The two triangles of a square that faces the eye, and shows the rectangle `uv` of its texture.
#[inline]
pub fn billboard(
    cone: &ViewCone,
    center: Vec3,
    side: f32,
    uv: [Vec2; 2],
    color: [u8; 4],
) -> [SpriteVertex; 6] {
    let half_side = side / 2.0;
    SpriteVertex::quad(center, [cone.right * half_side, cone.up * half_side], uv, color)
}

/// The triangles of a dome whose vertices go ring by ring, less those that collapse at its poles.
pub fn dome_triangles(vertices: &[SpriteVertex], columns: usize) -> Vec<[usize; 3]> {
    let mut triangles = Vec::new();
    for here in 0..vertices.len() - columns {
        let ring_start = here - here % columns;
        let next = ring_start + (here + 1) % columns;
        for corners in [[here, here + columns, next], [next, here + columns, next + columns]] {
            let [a, b, c] = corners.map(|corner| vertices[corner].position);
            if a != b && b != c && c != a {
                triangles.push(corners);
            }
        }
    }
    triangles
}
