//! Skips a cull while nothing that it depends on has changed.

use benilla_frame::Size;
use benilla_scene::Camera;

use crate::context::FrameContext;

#[derive(Debug, PartialEq)]
struct CullInputs<T> {
    camera: Camera,
    size: Size,
    visibility_revision: u64,
    further: T,
}

/// Remembers the camera, the size, the visibility and the further inputs `T` of a painter's last
/// cull.
///
/// A painter that keeps places in the heaps or groups with its cull must mark those as seen before
/// each eviction, since a skipped cull marks nothing.
#[derive(Debug)]
pub(crate) struct ViewCache<T>(Option<CullInputs<T>>);

impl<T> Default for ViewCache<T> {
    fn default() -> Self {
        Self(None)
    }
}

impl<T: PartialEq> ViewCache<T> {
    /// Whether the inputs differ from those of the last call. If so, the caller must cull again.
    pub fn is_stale(&mut self, context: &FrameContext, further: T) -> bool {
        let now = Some(CullInputs {
            camera: context.view.camera,
            size: context.view.size,
            visibility_revision: context.visibility.revision(),
            further,
        });
        let is_stale = self.0 != now;
        self.0 = now;
        is_stale
    }

    /// Makes the next frame cull again.
    pub fn forget(&mut self) {
        self.0 = None;
    }
}
