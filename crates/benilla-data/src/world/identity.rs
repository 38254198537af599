//! Which placement of a map each doodad and building in the scene came from.

use benilla_scene::HitTarget;

use super::World;
use crate::PlacedObject;

impl World {
    /// Every doodad and WMO that the map has put into the scene: the WMOs first, each kind in the
    /// order of its unique ids.
    pub fn objects(&self) -> impl Iterator<Item = PlacedObject> {
        self.lone_objects().iter().cloned().chain(self.objects.in_scene())
    }

    /// The doodad or WMO that a ray has hit. For a doodad inside a WMO, that is the WMO.
    ///
    /// The terrain is none, and nor is anything that the host has added. It searches every object,
    /// so keep the answer rather than ask in each frame.
    ///
    /// ```no_run
    /// # fn name(world: &benilla_data::World, scene: &benilla_scene::Scene, view: &benilla_scene::View) -> Option<()> {
    /// let hit = scene.pick(view, glam::vec2(640.0, 360.0))?;
    /// let object = world.object_of(hit.target)?;
    /// println!("{} has the id {}", object.placement.name, object.placement.unique_id);
    /// # Some(()) }
    /// ```
    pub fn object_of(&self, target: HitTarget) -> Option<PlacedObject> {
        self.objects().find(|object| object.has(target))
    }

    /// The one WMO of a map that has no terrain.
    fn lone_objects(&self) -> &[PlacedObject] {
        self.building.as_ref().map_or(&[], |building| &building.objects)
    }
}
