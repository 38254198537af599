//! From a draw to triangles on the screen.

use std::ops::Range;

use benilla_frame::{Cull, Pipeline, Samples, Size};
use glam::{IVec2, Vec4};

use super::clip::{Outcode, Snapping, Viewport};
use super::mask::pixels;
use super::target::TILE;
use super::triangle::{SUBPIXELS, ScreenVertex, bounds, sample_reach, twice_area};
use crate::shader::{CornerWeights, FragmentQuad, Shader, Varying};

const TRIANGLES_PER_JOB: u32 = 1024;

/// A sliver's bounding box is at least this many pixels wide.
const SLIVER_WIDTH: i64 = 32;
/// A sliver's bounding box has more than this many times the sliver's area.
const SLIVER_RATIO: i64 = 8;

/// A frame's draw, with its index buffer looked up, and the backend's snapping.
pub struct DrawCall<'a> {
    pub pipeline: Pipeline,
    pub snapping: Snapping,
    pub depth_range: [f32; 2],
    pub indexed: Option<(&'a [u32], u32)>,
    pub elements: Range<u32>,
    pub instances: Range<u32>,
}

impl<'a> DrawCall<'a> {
    /// Pairs the draw with its program.
    pub fn with_shader(self, shader: impl Shader + 'a) -> Box<dyn Drawable + 'a> {
        Box::new(BoundDraw { draw: self, shader })
    }
}

/// A draw with its program, whichever that is.
pub trait Drawable: Sync {
    /// The draw's state and ranges.
    fn draw(&self) -> &DrawCall<'_>;

    /// Runs the vertex stage over a part of the draw.
    fn assemble(
        &self,
        elements: Range<u32>,
        instances: Range<u32>,
        size: Size,
        samples: Samples,
    ) -> TriangleList<'_>;
}

/// Consecutive triangles of one draw.
pub struct VertexJob<'a> {
    drawable: &'a dyn Drawable,
    elements: Range<u32>,
    instances: Range<u32>,
}

impl<'a> VertexJob<'a> {
    /// A draw's jobs, in order: several instances of a small mesh, or a part of one of a large.
    pub fn split(drawable: &'a dyn Drawable) -> impl Iterator<Item = Self> {
        let DrawCall { elements, instances, .. } = drawable.draw();
        let instances_per_job = 3 * TRIANGLES_PER_JOB / (elements.len() as u32).max(1);
        pieces(instances.clone(), instances_per_job.max(1)).flat_map(move |instances| {
            let job = move |elements| Self { drawable, elements, instances: instances.clone() };
            pieces(elements.clone(), 3 * TRIANGLES_PER_JOB).map(job)
        })
    }

    /// How many triangles the job submits.
    pub fn triangles(&self) -> usize {
        self.elements.len() / 3 * self.instances.len()
    }

    /// Runs the vertex stage, and places the triangles on a target of `size`.
    pub fn run(&self, size: Size, samples: Samples) -> TriangleList<'a> {
        self.drawable.assemble(self.elements.clone(), self.instances.clone(), size, samples)
    }
}

/// Cuts a range into consecutive pieces of at most `len`.
fn pieces(whole: Range<u32>, len: u32) -> impl Iterator<Item = Range<u32>> {
    let end = whole.end;
    whole.step_by(len as usize).map(move |start| start..end.min(start.saturating_add(len)))
}

/// The triangles of one job, ready to be drawn into tiles.
pub struct TriangleList<'a> {
    /// The draw's state.
    pub pipeline: Pipeline,
    /// Whether the draw's program can discard.
    pub discards: bool,
    /// As in [`Snapping`].
    pub mirrors_sample_depth: bool,
    /// The vertices' positions on the screen.
    pub points: Vec<ScreenVertex>,
    /// The vertices' varyings, with the fragment stage that takes them.
    pub fragments: Box<dyn Fragments + 'a>,
    /// The triangles that may cover a pixel, in drawing order.
    pub placed: Vec<ScreenTriangle>,
    /// The rows of tiles that the triangles touch.
    pub rows: TileRange,
}

impl TriangleList<'_> {
    /// The corners of one of the triangles.
    #[inline]
    pub fn points_of(&self, placed: &ScreenTriangle) -> [ScreenVertex; 3] {
        placed.corners.map(|corner| self.points[corner as usize])
    }
}

/// A triangle, with the tiles that its box touches.
pub struct ScreenTriangle {
    /// The indices of its vertices, clockwise on the screen. The first is the draw's first.
    pub corners: [u32; 3],
    pub rows: TileRange,
    pub columns: TileRange,
    /// Whether the triangle is wide, and covers little of its box.
    pub is_sliver: bool,
}

/// Rows or columns of tiles, with both ends included.
#[derive(Clone, Copy)]
pub struct TileRange {
    pub first: u16,
    pub last: u16,
}

impl TileRange {
    const EMPTY: Self = Self { first: u16::MAX, last: 0 };

    /// The tiles of `side` pixels that hold the pixels from `first` to `last`.
    fn of_pixels(first: i32, last: i32, side: u32) -> Self {
        Self { first: (first as u32 / side) as u16, last: (last as u32 / side) as u16 }
    }

    fn union(self, other: Self) -> Self {
        Self { first: self.first.min(other.first), last: self.last.max(other.last) }
    }

    #[inline]
    pub fn contains(self, index: u16) -> bool {
        self.first <= index && index <= self.last
    }
}

/// The fragment stage of any program.
pub trait Fragments: Send + Sync {
    /// Shades the pixels of a quad that `mask` names, and returns those that were not discarded.
    /// `centers` and `centroids` are as in a [`FragmentQuad`].
    fn shade(
        &self,
        corners: [u32; 3],
        centers: &[Vec4; 2],
        centroids: &[Vec4; 2],
        mask: u32,
        out: &mut [Vec4; 4],
    ) -> u32;
}

/// A program, with the varyings that its vertex stage gave each vertex.
struct ShadedVertices<'a, S: Shader> {
    shader: &'a S,
    varyings: Vec<S::Varyings>,
}

impl<S: Shader> Fragments for ShadedVertices<'_, S> {
    fn shade(
        &self,
        corners: [u32; 3],
        centers: &[Vec4; 2],
        centroids: &[Vec4; 2],
        mask: u32,
        out: &mut [Vec4; 4],
    ) -> u32 {
        let Self { shader, varyings } = self;
        let corners = corners.map(|corner| &varyings[corner as usize]);
        let quad = FragmentQuad { corners, centers, centroids };
        let fragment = shader.fragment(&quad);
        let mut kept = 0;
        for pixel in pixels(mask) {
            if let Some(color) = fragment(quad.at(pixel)) {
                out[pixel] = color;
                kept |= 1 << pixel;
            }
        }
        kept
    }
}

/// A draw with a program of a known type.
struct BoundDraw<'a, S> {
    draw: DrawCall<'a>,
    shader: S,
}

impl<S: Shader> Drawable for BoundDraw<'_, S> {
    fn draw(&self) -> &DrawCall<'_> {
        &self.draw
    }

    fn assemble(
        &self,
        elements: Range<u32>,
        instances: Range<u32>,
        size: Size,
        samples: Samples,
    ) -> TriangleList<'_> {
        let Self { draw, shader } = self;
        let (vertices, corners) = match draw.indexed {
            Some((indices, base)) => {
                unique_vertices(&indices[elements.start as usize..elements.end as usize], base)
            }
            None => (elements.clone().collect(), (0..elements.len() as u32).collect()),
        };
        let mut assembly =
            PrimitiveAssembly::new(draw, size, samples, vertices.len() * instances.len());
        let mut positions = Vec::with_capacity(vertices.len());
        for instance in instances {
            let shade = shader.vertex(instance);
            let first = assembly.points.len() as u32;
            positions.clear();
            positions.extend(vertices.iter().map(|&vertex| {
                let (position, varyings) = shade(vertex);
                assembly.add_vertex(position, varyings)
            }));
            for &corners in corners.as_chunks::<3>().0 {
                let positions = corners.map(|corner| &positions[corner as usize]);
                assembly.add_triangle(corners.map(|corner| first + corner), positions);
            }
        }
        let PrimitiveAssembly { points, varyings, placed, .. } = assembly;
        TriangleList {
            pipeline: draw.pipeline,
            discards: shader.discards(),
            mirrors_sample_depth: draw.snapping.mirrors_sample_depth,
            points,
            fragments: Box::new(ShadedVertices { shader, varyings }),
            rows: placed.iter().fold(TileRange::EMPTY, |rows, placed| rows.union(placed.rows)),
            placed,
        }
    }
}

/// The vertices that `indices` name, and each index as a place in that list. Like a GPU's cache
/// it may list a vertex twice, which costs only time.
fn unique_vertices(indices: &[u32], base: u32) -> (Vec<u32>, Vec<u32>) {
    let mut vertices = Vec::new();
    let mut cache = [u32::MAX; 1024];
    let mut places = Vec::with_capacity(indices.len());
    for &index in indices {
        let vertex = base.wrapping_add(index);
        let place = &mut cache[index as usize % 1024];
        if vertices.get(*place as usize) != Some(&vertex) {
            *place = vertices.len() as u32;
            vertices.push(vertex);
        }
        places.push(*place);
    }
    (vertices, places)
}

/// A job's triangles, as they are gathered.
struct PrimitiveAssembly<V> {
    viewport: Viewport,
    size: Size,
    sample_reach: i32,
    cull: Cull,
    points: Vec<ScreenVertex>,
    varyings: Vec<V>,
    placed: Vec<ScreenTriangle>,
}

impl<V: Varying> PrimitiveAssembly<V> {
    fn new(draw: &DrawCall, size: Size, samples: Samples, vertices: usize) -> Self {
        Self {
            viewport: Viewport::new(size, draw.snapping, draw.depth_range),
            size,
            sample_reach: sample_reach(samples),
            cull: draw.pipeline.cull,
            points: Vec::with_capacity(vertices),
            varyings: Vec::with_capacity(vertices),
            placed: Vec::new(),
        }
    }

    #[inline]
    fn add_vertex(&mut self, position: Vec4, varyings: V) -> (Vec4, Outcode) {
        self.points.push(self.viewport.project(position));
        self.varyings.push(varyings);
        (position, self.viewport.outcode(position))
    }

    #[inline]
    fn add_triangle(&mut self, corners: [u32; 3], positions: [&(Vec4, Outcode); 3]) {
        let outcodes = positions.map(|&(_, outcode)| outcode);
        if Outcode::rejects_triangle(outcodes) {
            return;
        }
        if outcodes.into_iter().any(Outcode::needs_clipping) {
            self.add_clipped(corners, positions.map(|&(position, _)| position));
        } else {
            self.place(corners);
        }
    }

    #[cold]
    fn add_clipped(&mut self, corners: [u32; 3], positions: [Vec4; 3]) {
        let varyings = corners.map(|corner| self.varyings[corner as usize]);
        let first = self.points.len() as u32;
        for corner in self.viewport.clip(positions) {
            let at = corner.weights.as_vec2().into();
            let weights = CornerWeights { center: at, centroid: at };
            let varyings = V::interpolate(varyings.each_ref(), weights);
            self.add_vertex(corner.position.as_vec4(), varyings);
        }
        for last in first + 2..self.points.len() as u32 {
            self.place([first, last - 1, last]);
        }
    }

    /// Culls a triangle, or adds it with the tiles that it touches.
    #[inline]
    fn place(&mut self, [a, b, c]: [u32; 3]) {
        let at = [a, b, c].map(|corner| self.points[corner as usize].at);
        let last_pixel = IVec2::new(self.size.width as i32, self.size.height as i32) - 1;
        let Some([first, last]) = bounds(at, self.sample_reach, [IVec2::ZERO, last_pixel]) else {
            return;
        };
        let twice_area = twice_area(at[0], at[1], at[2]);
        let corners = match twice_area {
            ..=-1 => [a, c, b],
            1.. if self.cull == Cull::None => [a, b, c],
            _ => return,
        };
        let [width, height] = (last - first + 1).to_array().map(i64::from);
        let pixels = twice_area.abs() / i64::from(2 * SUBPIXELS * SUBPIXELS);
        self.placed.push(ScreenTriangle {
            corners,
            rows: TileRange::of_pixels(first.y, last.y, TILE.height),
            columns: TileRange::of_pixels(first.x, last.x, TILE.width),
            is_sliver: width >= SLIVER_WIDTH && pixels * SLIVER_RATIO < width * height,
        });
    }
}
