//! Pins that keep their size in the picture.

use std::collections::BTreeMap;

use benilla::{MarkId, Name, Scene, Texture, View, glam::Vec3, math::color::Rgb8};

use crate::failure::Result;

/// The share of the picture's height that a marker's image takes.
const SHARE_OF_HEIGHT: f32 = 0.09;

/// The markers of one scene, by the ids that the page knows them by.
#[derive(Default)]
pub struct Markers(BTreeMap<u32, (MarkId, Name)>);

impl Markers {
    /// Adds an image whose lower edge has its middle at `position`.
    pub fn add(
        &mut self,
        scene: &mut Scene,
        id: u32,
        position: Vec3,
        image: Texture,
    ) -> Result<()> {
        let name = Name { image, ..Name::at(position, "", Rgb8::WHITE) };
        self.0.insert(id, (scene.add_mark(name.clone())?, name));
        Ok(())
    }

    pub fn remove(&mut self, scene: &mut Scene, id: u32) -> Result<()> {
        if let Some((mark, _)) = self.0.remove(&id) {
            scene.remove_mark(mark)?;
        }
        Ok(())
    }

    pub fn clear(&mut self, scene: &mut Scene) -> Result<()> {
        for (mark, _) in std::mem::take(&mut self.0).into_values() {
            scene.remove_mark(mark)?;
        }
        Ok(())
    }

    /// Sizes each marker for its depth in `view`.
    pub fn follow(&self, scene: &mut Scene, view: &View) -> Result<()> {
        let camera = &view.camera;
        let [_, _, forward] = camera.axes();
        let height_at_one_yard = 2.0 * camera.half_view(view.size).y * SHARE_OF_HEIGHT;
        for (mark, name) in self.0.values() {
            let depth = (name.position - camera.eye.as_vec3()).dot(forward);
            let height = height_at_one_yard * depth.max(camera.near());
            scene.set_mark(*mark, Name { height, ..name.clone() })?;
        }
        Ok(())
    }
}
