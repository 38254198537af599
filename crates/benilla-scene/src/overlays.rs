//! What a view draws over the world for an editor.

use crate::error::Error;
use crate::geometry::hit::HitTarget;
use crate::instance::InstanceId;
use crate::limits;
use crate::lines::LineStyle;
use crate::placed_building::BuildingId;

/// What a view draws over the world for an editor. By default there is nothing.
///
/// ```
/// use benilla_scene::{LineStyle, View};
///
/// let mut view = View::default();
/// view.overlays.wireframe = Some(LineStyle::WIREFRAME);
/// view.overlays.chunk_grid = Some(LineStyle::new([255, 255, 255, 160], 1.0));
/// ```
#[derive(Clone, Debug, Default, PartialEq)]
pub struct Overlays {
    /// The edges of the triangles of the ground, of buildings and of instances.
    pub wireframe: Option<LineStyle>,
    /// The borders of chunks, on the ground.
    pub chunk_grid: Option<LineStyle>,
    /// The borders of tiles, on the ground.
    pub tile_grid: Option<LineStyle>,
    /// What has an outline drawn around it.
    pub selection: Selection,
}

/// The objects that a view draws one outline around. It shows through whatever hides them.
///
/// A handle whose object is gone is ignored.
#[derive(Clone, Debug, PartialEq)]
pub struct Selection {
    /// The selected instances. Their attachments are outlined with them.
    pub instances: Vec<InstanceId>,
    /// The selected buildings. Their doodads are outlined with them.
    pub buildings: Vec<BuildingId>,
    /// The outline's colour, and its width, which is rounded up to whole pixels and is at most
    /// [`OUTLINE_WIDTH`](limits::OUTLINE_WIDTH).
    pub style: LineStyle,
}

impl Default for Selection {
    /// Nothing, with an orange outline 2 pixels wide.
    fn default() -> Self {
        let style = LineStyle::new([255, 160, 30, 255], 2.0);
        Self { instances: Vec::new(), buildings: Vec::new(), style }
    }
}

impl Selection {
    /// Whether nothing is selected.
    pub fn is_empty(&self) -> bool {
        self.instances.is_empty() && self.buildings.is_empty()
    }

    /// Adds the instance or the building that a ray has hit. The ground and liquids cannot be
    /// selected, and add nothing.
    pub fn add(&mut self, target: HitTarget) {
        match target {
            HitTarget::Instance(id) if !self.instances.contains(&id) => self.instances.push(id),
            HitTarget::Building { id, .. } if !self.buildings.contains(&id) => {
                self.buildings.push(id);
            }
            _ => {}
        }
    }

    /// Selects nothing, and keeps the style.
    pub fn clear(&mut self) {
        self.instances.clear();
        self.buildings.clear();
    }
}

impl Overlays {
    pub(crate) fn check(&self) -> Result<(), Error> {
        let styles = [
            ("wireframe", self.wireframe),
            ("chunk grid", self.chunk_grid),
            ("tile grid", self.tile_grid),
        ];
        for (what, style) in styles {
            if let Some(style) = style {
                style.check(what, limits::LINE_WIDTH)?;
            }
        }
        self.selection.style.check("selection", limits::OUTLINE_WIDTH)
    }
}
