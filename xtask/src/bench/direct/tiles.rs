//! The baseline's copy of the terrain: a merged mesh and two arrays of maps for each tile.

use anyhow::{Result, ensure};
use benilla::glam::{Vec2, Vec3};
use benilla::math::light;
use benilla::math::terrain::{self, MAP_SIZE, VERTICES};
use benilla::{Bounds, MAP_TEXELS, Scene, Size, Texture, Tile, Weights};
use bytemuck::{Pod, Zeroable, cast_slice};
use wgpu::{BindingResource, BufferUsages, TextureFormat};

use super::gpu::BaselineDevice;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct MergedVertex {
    position: Vec3,
    normal: Vec3,
    uv: Vec2,
    anchor: Vec3,
    reach: f32,
    textures: [u8; 4],
    chunk: u32,
}

pub const VERTEX_LAYOUT: wgpu::VertexBufferLayout = wgpu::VertexBufferLayout {
    array_stride: size_of::<MergedVertex>() as u64,
    step_mode: wgpu::VertexStepMode::Vertex,
    attributes: &wgpu::vertex_attr_array![0 => Float32x3, 1 => Float32x3, 2 => Float32x2, 3 => Float32x4, 4 => Uint8x4, 5 => Uint32],
};

pub struct MergedTile {
    pub bounds: Bounds,
    pub vertices: wgpu::Buffer,
    /// Of 16 bits, which a tile's 37,120 vertices allow.
    pub indices: wgpu::Buffer,
    pub count: u32,
    pub maps: wgpu::BindGroup,
    pub bytes: usize,
}

/// The textures of all tiles, in one array.
#[derive(Default)]
pub struct TextureArray(Vec<Texture>);

impl TextureArray {
    fn place(&mut self, texture: &Texture) -> u8 {
        self.0.iter().position(|known| known == texture).unwrap_or_else(|| {
            self.0.push(texture.clone());
            self.0.len() - 1
        }) as u8
    }

    pub fn upload(&self, gpu: &BaselineDevice) -> Result<wgpu::TextureView> {
        let shape = |texture: &Texture| (texture.size(), texture.levels().len() as u32);
        let alike = self.0.windows(2).all(|pair| shape(&pair[0]) == shape(&pair[1]));
        ensure!(
            alike && (1..=256).contains(&self.0.len()),
            "the baseline needs 1 to 256 terrain textures of one size"
        );
        let texels: Vec<u8> = self.0.iter().flat_map(|texture| texture.levels().concat()).collect();
        let (size, levels) = shape(&self.0[0]);
        Ok(gpu.array(size, (self.0.len() as u32, levels), TextureFormat::Rgba8Unorm, &texels))
    }
}

fn weight(weights: &Weights, texel: usize) -> u8 {
    match weights {
        Weights::Full => u8::MAX,
        Weights::Nibbles(bytes) => terrain::nibble_weights(bytes[texel / 2])[texel % 2],
        Weights::Bytes(bytes) => bytes[texel],
    }
}

impl MergedTile {
    pub fn new(
        gpu: &BaselineDevice,
        pipeline: &wgpu::RenderPipeline,
        scene: &Scene,
        tile: &Tile,
        texture_array: &mut TextureArray,
    ) -> Self {
        let mut vertices = Vec::new();
        let mut indices = Vec::<u16>::new();
        let mut weights = Vec::<[u8; 4]>::new();
        let mut shadows = Vec::<u8>::new();
        let chunks = tile.id().chunks().filter_map(|at| Some((at, scene.chunk(at)?)));
        for ((at, chunk), number) in chunks.zip(0..) {
            let span = Bounds::of(chunk.heights.map(Vec3::splat));
            let anchor = at.anchor(span.min.z, span.max.z);
            let reach = light::reach(span.max.z - span.min.z);
            let textures = [0, 1, 2, 3]
                .map(|i| chunk.layers.get(i).map_or(0, |it| texture_array.place(&it.texture)));
            indices.extend(
                terrain::triangles(chunk.holes).flatten().map(|i| i + vertices.len() as u16),
            );
            vertices.extend((0..VERTICES).map(|i| {
                let uv = terrain::vertex_uv(i as u32);
                let position = at.point(uv).as_vec2().extend(chunk.heights[i]);
                MergedVertex {
                    position,
                    normal: terrain::normal(chunk.normals[i]),
                    uv,
                    anchor,
                    reach,
                    textures,
                    chunk: number,
                }
            }));
            let mut cover: [_; MAP_TEXELS] = std::array::from_fn(|texel| {
                [1, 2, 3, 4].map(|i| chunk.layers.get(i).map_or(0, |it| weight(&it.weights, texel)))
            });
            let mut lit: [_; MAP_TEXELS] = std::array::from_fn(|texel| {
                let dark = |bits| terrain::is_shadowed(bits, texel / MAP_SIZE, texel % MAP_SIZE);
                if chunk.shadow.as_deref().is_some_and(dark) { 0 } else { u8::MAX }
            });
            if !chunk.whole_maps {
                terrain::fix_edges(&mut cover);
                terrain::fix_edges(&mut lit);
            }
            weights.extend(cover);
            shadows.extend(lit);
        }
        let size = Size::new(MAP_SIZE as u32, MAP_SIZE as u32);
        let shape = ((shadows.len() / MAP_TEXELS) as u32, 1);
        let maps = [
            gpu.array(size, shape, TextureFormat::Rgba8Unorm, weights.as_flattened()),
            gpu.array(size, shape, TextureFormat::R8Unorm, &shadows),
        ];
        Self {
            bounds: tile.bounds(),
            vertices: gpu.buffer(cast_slice(&vertices), BufferUsages::VERTEX),
            indices: gpu.buffer(cast_slice(&indices), BufferUsages::INDEX),
            count: indices.len() as u32,
            maps: gpu.group(pipeline, 1, &maps.each_ref().map(BindingResource::TextureView)),
            bytes: size_of_val(&*vertices)
                + size_of_val(&*indices)
                + size_of_val(&*weights)
                + shadows.len(),
        }
    }
}
