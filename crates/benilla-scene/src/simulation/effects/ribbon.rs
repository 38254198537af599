//! One ribbon of one instance, from step to step.

use std::collections::VecDeque;

use benilla_math::animation::Playhead;
use benilla_math::particle::cell_uv;
use benilla_math::ribbon::{RibbonEdge, RibbonFrame, RibbonHeights, strip_corners};
use glam::{UVec2, Vec2, Vec3, Vec4};

use crate::model::Ribbon;
use crate::simulation::effects::step::EffectStep;

#[derive(Debug, Default)]
pub(super) struct RibbonState {
    /// The edges, oldest first.
    edges: VecDeque<RibbonEdge>,
    /// The part of an edge that the last step left over.
    carry: f32,
    /// Where the source was in the last step, if it was laying edges then.
    source: Option<RibbonFrame>,
    /// The playhead of the last step.
    playhead: Playhead,
}

impl RibbonState {
    /// Empties the ribbon, and takes all the memory that it will need.
    pub fn restart(&mut self, ribbon: &Ribbon) {
        self.edges.clear();
        self.edges.reserve(ribbon.timing().capacity());
        self.carry = 0.0;
        self.source = None;
    }

    pub fn step(&mut self, ribbon: &Ribbon, step: &EffectStep) {
        let timing = ribbon.timing();
        let seconds = timing.step(step.seconds);
        self.playhead = step.playhead;
        while self.edges.front().is_some_and(|oldest| timing.expires(oldest, seconds)) {
            self.edges.pop_front();
        }

        let last_source = self.source.take();
        if step.emits && is_visible(ribbon, step.playhead) {
            let source = RibbonFrame::from(step.frame(ribbon.bone, ribbon.position));
            let last_source = last_source.unwrap_or(source);
            let heights = heights(ribbon, step.playhead);
            for share in timing.births(&mut self.carry, seconds) {
                // Steps too short to change an age would otherwise let the edges pile up.
                if self.edges.len() + 1 >= timing.capacity() {
                    self.edges.pop_front();
                }
                self.edges.push_back(last_source.edge_towards(&source, heights, share, seconds));
            }
            self.source = Some(source);
        }

        for edge in &mut self.edges {
            edge.advance(ribbon.gravity, seconds);
        }
    }

    /// The ribbon as it shows, unless it is hidden or has fewer than two edges.
    pub fn live<'a>(&'a self, ribbon: &'a Ribbon) -> Option<LiveRibbon<'a>> {
        let playhead = self.playhead;
        let head = self.source.map(|source| source.head(heights(ribbon, playhead)));
        let has_strip = self.edges.len() + usize::from(head.is_some()) >= 2;
        if !has_strip || !is_visible(ribbon, playhead) {
            return None;
        }
        let alpha = ribbon.alpha.sample(playhead, 1.0);
        let color = ribbon.color.sample(playhead, Vec3::ONE).extend(alpha);
        let cell = ribbon.cell.sample(playhead, 0.0) as u32;
        Some(LiveRibbon { ribbon, color, cell, edges: &self.edges, head })
    }
}

fn is_visible(ribbon: &Ribbon, playhead: Playhead) -> bool {
    ribbon.visible.sample(playhead, 1.0) > 0.0
}

fn heights(ribbon: &Ribbon, playhead: Playhead) -> RibbonHeights {
    RibbonHeights {
        above: ribbon.above.sample(playhead, 0.0),
        below: ribbon.below.sample(playhead, 0.0),
    }
}

/// A ribbon that has a strip to show.
#[derive(Clone, Copy, Debug)]
pub struct LiveRibbon<'a> {
    /// The ribbon's description.
    pub ribbon: &'a Ribbon,
    /// The RGBA of the whole strip, before the instance's alpha.
    pub color: Vec4,
    cell: u32,
    edges: &'a VecDeque<RibbonEdge>,
    /// The edge at the source. There is none once the instance has stopped emitting.
    head: Option<RibbonEdge>,
}

impl<'a> LiveRibbon<'a> {
    /// The corners of the strip's triangles, oldest first, with their texture coordinates. Positions
    /// count from the [anchor](crate::low_level::InstanceEffects::anchor).
    pub fn triangles(&self) -> impl Iterator<Item = (Vec3, Vec2)> + use<'a> {
        let timing = self.ribbon.timing();
        let cells = UVec2::new(self.ribbon.columns.into(), self.ribbon.rows.into()).max(UVec2::ONE);
        let cell = self.cell;
        let edges = self.edges.iter().copied().chain(self.head);
        let mut ends =
            edges.map(move |edge| edge.ends(timing).map(|(at, uv)| (at, cell_uv(cells, cell, uv))));
        let mut older = ends.next().unwrap_or_default();
        ends.flat_map(move |newer| strip_corners(std::mem::replace(&mut older, newer), newer))
    }
}
