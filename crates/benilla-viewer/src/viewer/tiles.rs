//! Keeping a map's tiles around the camera.

use benilla::{
    Scene, View,
    data::{Report, World},
    glam::Vec2,
};

use super::Viewer;
use crate::Content;

/// The most yards around the eye that tiles are kept for.
const MAX_STREAM_RADIUS: f32 = 2000.0;

impl Viewer {
    /// Brings a map's tiles in around the camera, and lets far ones go.
    ///
    /// It takes one [step](benilla::data::World::stream), and more while there is work and
    /// `has_time` says so. Where a thread reads the files, one step a frame is enough: pass
    /// `|| false`. In WebAssembly a step reads a file or two, and `has_time` compares the host's
    /// clock with a deadline.
    pub fn stream_tiles(&mut self, has_time: impl FnMut() -> bool) {
        let (around, radius) = self.stream_area();
        self.stream(has_time, |world, scene| world.stream(scene, around, radius));
    }

    /// Does as [`stream_tiles`](Self::stream_tiles), and asks only for the tiles in view. Where
    /// reading is slow, call it until the first picture is whole.
    pub fn stream_tiles_in_view(&mut self, has_time: impl FnMut() -> bool) {
        let (_, radius) = self.stream_area();
        let View { camera, size, .. } = self.view;
        self.stream(has_time, |world, scene| world.stream_view(scene, &camera, size, radius));
    }

    fn stream(
        &mut self,
        mut has_time: impl FnMut() -> bool,
        step: impl Fn(&mut World, &mut Scene) -> Report,
    ) {
        loop {
            self.loaded.load_tiles(&step);
            if !(self.is_streaming() && has_time()) {
                break;
            }
        }
    }

    /// Whether the last [`stream_tiles`](Self::stream_tiles) left work to do.
    pub fn is_streaming(&self) -> bool {
        matches!(&self.loaded.content, Content::Map(world) if world.is_streaming())
    }

    /// How many tiles around the camera are still to come.
    pub fn missing_tiles(&self) -> usize {
        let Content::Map(world) = &self.loaded.content else { return 0 };
        let (around, radius) = self.stream_area();
        world.missing_tiles(around, radius).count()
    }

    /// The middle and the radius of the circle that tiles are kept in.
    fn stream_area(&self) -> (Vec2, f32) {
        let camera = &self.view.camera;
        (camera.eye.as_vec3().truncate(), camera.far_clip.min(MAX_STREAM_RADIUS))
    }
}
