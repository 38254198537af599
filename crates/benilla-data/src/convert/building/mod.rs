//! Turns the files of a WMO into the parts of a scene's building.

mod doorways;
mod group;
mod liquid;
mod portals;
mod root;

pub(crate) use group::{GroupConverter, mesh_elements, parse_group};
pub(crate) use portals::PortalConverter;
pub(crate) use root::{BuildingDoodad, BuildingLight};
