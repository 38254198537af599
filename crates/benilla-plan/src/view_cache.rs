//! Skips culling while nothing that it depends on has moved.

use benilla_frame::Size;
use benilla_scene::Camera;

use crate::context::FrameContext;

/// The view, and the further inputs `T`, for which something was last worked out.
#[derive(Debug)]
pub(crate) struct ViewCache<T>(Option<(Camera, Size, T)>);

impl<T> Default for ViewCache<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: PartialEq> ViewCache<T> {
    /// Whether the work must be done again. It takes it that it then is.
    pub fn is_stale(&mut self, context: &FrameContext, inputs: T) -> bool {
        let now = Some((context.view.camera, context.view.size, inputs));
        let stale = self.0 != now;
        self.0 = now;
        stale
    }

    pub fn forget(&mut self) {
        self.0 = None;
    }
}
