//! What a frame drew and uploaded.

/// What the last frame drew and uploaded.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Draw calls of the world.
    pub draws: usize,
    /// Their triangles, counting every instance.
    pub triangles: usize,
    /// Terrain chunks in view.
    pub chunks: usize,
    /// Model instances in view.
    pub instances: usize,
    /// What was uploaded.
    pub uploaded: Uploaded,
    /// Bytes that the vertices and maps of terrain chunks take on the device.
    pub terrain_bytes: usize,
}

/// Bytes uploaded, by what they were.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Uploaded {
    /// Vertices and indices.
    pub meshes: usize,
    /// The weights and shadows of chunks.
    pub maps: usize,
    /// Textures.
    pub textures: usize,
    /// The light block: sun, fog and point lights.
    pub lights: usize,
    /// The tint table.
    pub tints: usize,
    /// The camera, and the records of what is in view.
    pub view: usize,
    /// All of those, and anything else.
    pub total: usize,
}
