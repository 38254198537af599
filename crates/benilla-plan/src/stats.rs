//! What a frame drew and uploaded.

/// What the last frame drew and uploaded, from [`Renderer::stats`](crate::Renderer::stats).
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Stats {
    /// Draw calls of the world.
    pub draws: usize,
    /// Triangles of the world, counting every instance.
    pub triangles: usize,
    /// Terrain chunks in view.
    pub chunks: usize,
    /// Groups of buildings that were drawn.
    pub groups: usize,
    /// Groups that the portals leave before the frustum, of the buildings in view: the rooms in
    /// sight, and every exterior group.
    pub portal_groups: usize,
    /// Model instances in view.
    pub instances: usize,
    /// Tufts of ground clutter that were drawn: all those of each chunk that is near and in view.
    pub tufts: usize,
    /// Particles drawn: those of emitters and of the weather, and the quads of effects.
    pub particles: usize,
    /// Ribbons drawn.
    pub ribbons: usize,
    /// The bytes uploaded for the frame.
    pub uploaded: Uploaded,
    /// Bytes that the vertices and maps of terrain chunks take on the device.
    pub terrain_bytes: usize,
    /// Bytes that textures take on the device, with their mips. The maps of chunks are not among them.
    pub texture_bytes: usize,
    /// Bytes of all the textures, meshes and terrain on the device, which is what a
    /// [`MemoryBudget`](crate::MemoryBudget) counts.
    pub resident_bytes: u64,
}

/// Bytes uploaded, by what they were.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Uploaded {
    /// Vertices and indices.
    pub meshes: usize,
    /// The weights and shadows of chunks.
    pub maps: usize,
    /// Textures, as blocks or as texels, whichever the device took.
    pub textures: usize,
    /// The light block: sun, fog and point lights.
    pub lights: usize,
    /// The tint table.
    pub tints: usize,
    /// The camera, and the records of what is in view.
    pub view: usize,
    /// Everything uploaded, which includes padding and the parameters of passes.
    pub total: usize,
}
