//! Lines in the world, for gizmos and paths.

use glam::{Affine3A, Vec3};

use crate::bounds::Bounds;
use crate::error::Error;
use crate::slots::{Handle, SceneObject};
use crate::{check, limits};

/// The sides of the polygon that stands for a circle.
const CIRCLE_SIDES: u16 = 64;

/// The handle of [`Lines`] in a scene.
pub type LinesId = Handle<Lines>;

/// The colour and the width of a line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct LineStyle {
    /// The line's RGBA.
    pub color: [u8; 4],
    /// The line's width in pixels, which is the same at any distance. It is above 0, and at most
    /// [`LINE_WIDTH`](limits::LINE_WIDTH).
    pub width: f32,
}

impl LineStyle {
    /// Thin, translucent white, which suits a [wireframe](crate::Overlays::wireframe).
    pub const WIREFRAME: Self = Self::new([255, 255, 255, 110], 1.0);
    /// Thin yellow, which suits the [borders of chunks](crate::Overlays::chunk_grid).
    pub const CHUNK_GRID: Self = Self::new([255, 230, 60, 200], 1.5);
    /// Wide red, which suits the [borders of tiles](crate::Overlays::tile_grid).
    pub const TILE_GRID: Self = Self::new([255, 50, 50, 255], 3.0);

    /// A line of this RGBA that is `width` pixels wide.
    pub const fn new(color: [u8; 4], width: f32) -> Self {
        Self { color, width }
    }

    /// Checks that the width is above 0, and at most `widest`. An error names `what`.
    pub(crate) fn check(self, what: &'static str, widest: f32) -> Result<(), Error> {
        if self.width > 0.0 && self.width <= widest {
            return Ok(());
        }
        Err(Error::invalid(what, format!("the width is not above 0 and at most {widest} pixels")))
    }
}

/// Straight lines in the world, all of one style. They take no light or fog, are drawn over all else
/// but the glow, and end at the far clip.
///
/// ```
/// use benilla_scene::{LineStyle, Lines, Scene};
/// use glam::Vec3;
///
/// let red = LineStyle::new([255, 0, 0, 255], 3.0);
/// let mut scene = Scene::new();
/// let axis = scene.add_lines(Lines::path([Vec3::ZERO, Vec3::X * 5.0], red).on_top())?;
/// assert_eq!(scene.lines(axis)?.segments.len(), 1);
/// # Ok::<(), benilla_scene::Error>(())
/// ```
#[derive(Clone, Debug, PartialEq)]
pub struct Lines {
    /// The two ends of each line. A line whose ends are equal is a square dot.
    pub segments: Vec<[Vec3; 2]>,
    /// The colour and the width of every line.
    pub style: LineStyle,
    /// Whether what is in front of a line hides it.
    pub depth_tested: bool,
}

impl SceneObject for Lines {
    const NAME: &'static str = "lines";
    const PLURAL: &'static str = "sets of lines";
}

impl Lines {
    /// Separate lines, which what is in front of them hides.
    pub fn new(segments: impl IntoIterator<Item = [Vec3; 2]>, style: LineStyle) -> Self {
        Self { segments: segments.into_iter().collect(), style, depth_tested: true }
    }

    /// A line from each point to the next.
    pub fn path(points: impl IntoIterator<Item = Vec3>, style: LineStyle) -> Self {
        let mut last = None;
        let segments = points.into_iter().filter_map(|point| Some([last.replace(point)?, point]));
        Self::new(segments, style)
    }

    /// A circle around `center`, at right angles to `axis`. With no axis it is level.
    pub fn circle(center: Vec3, axis: Vec3, radius: f32, style: LineStyle) -> Self {
        let (right, up) = axis.normalize_or(Vec3::Z).any_orthonormal_pair();
        let corner = |number: u16| {
            let turns = f32::from(number % CIRCLE_SIDES) / f32::from(CIRCLE_SIDES);
            let (sine, cosine) = (turns * std::f32::consts::TAU).sin_cos();
            center + (right * cosine + up * sine) * radius
        };
        Self::path((0..=CIRCLE_SIDES).map(corner), style)
    }

    /// The twelve edges of a box, which `transform` takes to the world. An empty box has none.
    pub fn box_edges(bounds: Bounds, transform: Affine3A, style: LineStyle) -> Self {
        let mut lines = Self::new([], style);
        if bounds.is_empty() {
            return lines;
        }
        // Each bit of a corner's number says at which end of an axis it is.
        let corners = bounds.corners().map(|corner| transform.transform_point3(corner));
        for axis_bit in [1, 2, 4] {
            for low in (0..8).filter(|corner| corner & axis_bit == 0) {
                lines.segments.push([corners[low], corners[low | axis_bit]]);
            }
        }
        lines
    }

    /// The same lines, drawn over whatever is in front of them.
    #[must_use]
    pub fn on_top(self) -> Self {
        Self { depth_tested: false, ..self }
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        self.style.check("lines", limits::LINE_WIDTH)?;
        let are_placed = self.segments.as_flattened().iter().all(|&end| limits::is_position(end));
        check::require(are_placed, "lines", "an end is not a position in the world")
    }
}
