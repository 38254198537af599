//! The portals of a WMO's groups, and what stands in for a group whose file is lost.

use std::collections::BTreeMap;

use benilla_math::{portal, wmo};
use benilla_scene::limits::is_position;
use benilla_scene::{Bounds, Group, Portal};
use glam::Vec4;

use crate::{
    Result,
    formats::{
        span::RunningLimit,
        wmo::{WmoGroup, WmoRoot, records::WmoPortalReference},
    },
    limits,
};

/// Converts the portals of one building.
pub(crate) struct PortalConverter<'a> {
    root: &'a WmoRoot<'a>,
    /// The file that an error names.
    origin: &'a str,
    corners: RunningLimit,
}

impl<'a> PortalConverter<'a> {
    pub fn new(root: &'a WmoRoot<'a>, origin: &'a str) -> Self {
        let corners = RunningLimit::new("corners of portals", limits::PORTAL_CORNERS);
        Self { root, origin, corners }
    }

    /// The ways out of a group. It is an error if the building's portals pass their limit.
    pub fn of_group(&self, file: &WmoGroup) -> Result<Vec<Portal>> {
        let mut portals = Vec::new();
        for reference in self.root.portal_references_of(&file.header) {
            portals.extend(self.portal(reference)?);
        }
        Ok(portals)
    }

    /// The building's groups, with an empty one in the place of each that is lost.
    ///
    /// Only a group's own file says which portal references belong to it. But each portal has two
    /// references, one from either side. Where one leads into a lost group, the other is that
    /// group's way out, so the flood can still pass through it.
    pub fn fill_in_lost_groups(&self, loaded: Vec<Option<Group>>) -> Result<Vec<Group>> {
        let is_lost: Vec<bool> = loaded.iter().map(Option::is_none).collect();
        let mut groups = Vec::with_capacity(loaded.len());
        for (number, group) in loaded.into_iter().enumerate() {
            groups.push(group.unwrap_or_else(|| self.empty_group(number)));
        }
        if !is_lost.contains(&true) {
            return Ok(groups);
        }
        let mut unpaired = BTreeMap::new();
        for reference in self.root.portal_references().iter() {
            let Some(partner) = unpaired.remove(&reference.portal) else {
                unpaired.insert(reference.portal, reference);
                continue;
            };
            for [way_out, way_in] in [[reference, partner], [partner, reference]] {
                let owner = usize::from(way_in.group_beyond);
                if is_lost.get(owner) == Some(&true) {
                    groups[owner].portals.extend(self.portal(way_out)?);
                }
            }
        }
        Ok(groups)
    }

    /// A group that has only what the root knows of it.
    fn empty_group(&self, number: usize) -> Group {
        match self.root.group_infos().get(number) {
            Some(info) => group_of_kind(self.root, number, info.flags),
            None => Group::default(),
        }
    }

    /// A reference that leads nowhere, or whose polygon is junk, gives no portal. Tools that drop
    /// portals leave such references behind.
    fn portal(&self, reference: WmoPortalReference) -> Result<Option<Portal>> {
        let polygon = self.root.portal_polygon(reference);
        self.corners.spend(self.origin, polygon.map_or(1, |(corners, _)| corners.len().max(1)))?;
        let Some((corners, plane)) = polygon else { return Ok(None) };
        let side = if reference.side > 0 { 1.0 } else { -1.0 };
        let plane: Vec4 = plane * side / plane.truncate().length();
        let beyond = usize::from(reference.group_beyond);
        let is_sound = beyond < self.root.group_count()
            && corners.len() >= 3
            && corners.iter().all(is_position)
            && plane.is_finite()
            && plane.truncate().is_normalized();
        Ok(is_sound.then(|| Portal { corners: corners.iter().collect(), plane, beyond }))
    }
}

/// An empty group that is lit and culled as its `flags` say, with the box that the root gives it.
pub(super) fn group_of_kind(root: &WmoRoot, number: usize, flags: u32) -> Group {
    let corners = root.group_infos().get(number).map(|info| [info.bounds.min, info.bounds.max]);
    let corners = corners.filter(|corners| corners.iter().copied().all(is_position));
    Group {
        extra_bounds: corners.map_or(Bounds::EMPTY, Bounds::of),
        interior: wmo::is_interior(flags),
        enclosed: !portal::is_exterior(flags),
        ignores_portals: portal::ignores_portals(flags),
        shows_weather: portal::shows_weather(flags),
        ..Group::default()
    }
}
