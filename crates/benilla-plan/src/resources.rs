//! What the device holds of the data that scenes share.

use benilla_frame::{Limits, Recorder};

use crate::mesh_cache::MeshCache;
use crate::texture_cache::TextureCache;

#[derive(Debug)]
pub(crate) struct DeviceResources {
    pub meshes: MeshCache,
    pub textures: TextureCache,
}

impl DeviceResources {
    pub fn new(recorder: &mut Recorder, limits: Limits) -> Self {
        Self {
            meshes: MeshCache::new(recorder, limits.buffer_bytes),
            textures: TextureCache::new(limits),
        }
    }

    /// The bytes of all meshes and textures.
    pub fn bytes(&self) -> usize {
        self.meshes.bytes() + self.textures.bytes
    }
}
