//! Ribbons: the strips that trail behind a bone of an M2.
//!
//! A ribbon is a list of [edges](RibbonEdge), which stay where they were laid. In each frame, whose
//! length is cut by [`RibbonTiming::step`], it drops those that [expire](RibbonTiming::expires),
//! lays [new ones](RibbonTiming::births) [between](RibbonFrame::edge_towards) its last place and its
//! present one, and then [ages](RibbonEdge::advance) them all.
//!
//! ```
//! use benilla_math::ribbon::RibbonTiming;
//!
//! let mut carry = 0.25;
//! assert!(RibbonTiming::new(30.0, 1.0).births(&mut carry, 0.05).eq([0.5]));
//! assert_eq!(carry, 0.75);
//! ```

use glam::{Affine3A, Vec2, Vec3};

/// No ribbon's edges live for fewer seconds than this.
pub const SHORTEST_LIFE: f32 = 0.25;

/// How often a ribbon lays an edge, and how long each lasts.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RibbonTiming {
    rate: f32,
    life: f32,
}

impl RibbonTiming {
    /// The timing of a file's values. The rate is rounded up, and the life is at least
    /// [`SHORTEST_LIFE`].
    pub fn new(edges_per_second: f32, life: f32) -> Self {
        Self { rate: libm::ceilf(edges_per_second.max(0.0)), life: life.max(SHORTEST_LIFE) }
    }

    /// Edges a second, which is a whole number.
    pub const fn rate(self) -> f32 {
        self.rate
    }

    /// The seconds for which an edge lasts.
    pub const fn life(self) -> f32 {
        self.life
    }

    /// A number of edges that the ribbon never passes, with its head.
    pub fn capacity(self) -> usize {
        (libm::ceilf(self.rate * self.life) as usize).saturating_add(2)
    }

    /// The time by which a frame of `seconds` moves the ribbon on.
    #[inline]
    pub fn step(self, seconds: f32) -> f32 {
        seconds.min(self.life)
    }

    /// Whether an edge is dropped at the start of a step.
    #[inline]
    pub fn expires(self, edge: &RibbonEdge, step: f32) -> bool {
        edge.age + step > self.life
    }

    /// The share of a step at which each new edge is laid, in ascending order.
    ///
    /// `carry` is the part of an edge that is left over from step to step. It starts at 0.
    #[inline]
    pub fn births(self, carry: &mut f32, step: f32) -> impl Iterator<Item = f32> + use<> {
        let before = *carry;
        let due = before + self.rate * step;
        let count = due as u32;
        *carry = due - count as f32;
        (1..=count).map(move |number| (number as f32 - before) / (due - before))
    }
}

/// How far a ribbon reaches to either side of its origin, along its y axis.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RibbonHeights {
    /// The distance to the top.
    pub above: f32,
    /// The distance to the bottom.
    pub below: f32,
}

/// Where a ribbon's source is at one moment. Its axes keep the scale of its bone and its instance.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct RibbonFrame {
    /// The source's position.
    pub origin: Vec3,
    /// The axis along which an edge lies.
    pub y_axis: Vec3,
    /// The axis by whose turning the ribbon bends between two frames.
    pub z_axis: Vec3,
}

impl From<Affine3A> for RibbonFrame {
    #[inline]
    fn from(transform: Affine3A) -> Self {
        Self {
            origin: transform.translation.into(),
            y_axis: transform.matrix3.y_axis.into(),
            z_axis: transform.matrix3.z_axis.into(),
        }
    }
}

impl RibbonFrame {
    /// The edge of age 0 at this frame, with which a ribbon's strip ends.
    #[inline]
    pub fn head(&self, heights: RibbonHeights) -> RibbonEdge {
        RibbonEdge {
            bottom: self.origin - self.y_axis * heights.below,
            top: self.origin + self.y_axis * heights.above,
            age: 0.0,
        }
    }

    /// The edge that is laid at `share` of a `step` from this frame to the `next`.
    ///
    /// Its age is negative, since the whole step is still to be added to it.
    #[inline]
    pub fn edge_towards(
        &self,
        next: &Self,
        heights: RibbonHeights,
        share: f32,
        step: f32,
    ) -> RibbonEdge {
        let from = self.head(heights);
        let to = next.head(heights);
        let depth = share * (1.0 - share) * self.origin.distance(next.origin);
        let bend = (self.z_axis - next.z_axis) * depth;
        RibbonEdge {
            bottom: from.bottom.lerp(to.bottom, share) + bend,
            top: from.top.lerp(to.top, share) + bend,
            age: -share * step,
        }
    }
}

/// One line across a ribbon.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct RibbonEdge {
    /// The end at which v is 0.
    pub bottom: Vec3,
    /// The end at which v is 1.
    pub top: Vec3,
    /// The seconds since the edge was laid.
    pub age: f32,
}

impl RibbonEdge {
    /// Ages the edge by a step. In all it moves by about `gravity` × age², and upwards.
    #[inline]
    pub fn advance(&mut self, gravity: f32, step: f32) {
        let rise = gravity * (2.0 * self.age + step) * step;
        self.bottom.z += rise;
        self.top.z += rise;
        self.age += step;
    }

    /// The edge's bottom and its top, each with its texture coordinates within the ribbon's cell.
    #[inline]
    pub fn ends(&self, timing: RibbonTiming) -> [(Vec3, Vec2); 2] {
        let u = self.age / timing.life;
        [(self.bottom, Vec2::new(u, 0.0)), (self.top, Vec2::new(u, 1.0))]
    }
}

/// The two triangles between the [ends](RibbonEdge::ends) of neighbouring edges.
///
/// They wind as a strip does that starts at the older edge's bottom (unconfirmed).
#[inline]
pub fn strip_corners<T: Copy>(older: [T; 2], newer: [T; 2]) -> [T; 6] {
    let [older_bottom, older_top] = older;
    let [bottom, top] = newer;
    [older_bottom, older_top, bottom, bottom, older_top, top]
}
