//! The baseline: terrain and glow drawn the obvious way, straight on wgpu.
//!
//! Each tile in view is one draw of a merged mesh with 56-byte vertices, nearest first. Each vertex
//! searches the whole light table; each pixel samples four layers and two maps, and discards past
//! the far clip. The target is RGBA16F, and glow is four fragment passes.

mod gpu;
mod tiles;

use std::collections::VecDeque;
use std::time::Duration;

use anyhow::{Context, Result};
use benilla::glam::{Mat4, Vec3};
use benilla::low_level::layout::{FogRecord, LightRecord, SunRecord};
use benilla::low_level::replay::FRAMES_IN_FLIGHT;
use benilla::math::color::from_byte;
use benilla::math::glow::{BOX_TAPS, GAUSS_TAPS, blur_size};
use benilla::{Glow, PassTime, Picture, Scene, Size, View};
use bytemuck::{Pod, Zeroable, bytes_of, cast_slice};
use wgpu::{BindingResource, BufferUsages, TextureFormat};

use gpu::BaselineDevice;
use tiles::{MergedTile, TextureArray, VERTEX_LAYOUT};

const PASSES: [&str; 5] = ["world", "downsample", "across", "down", "combine"];
const FLOATS: TextureFormat = TextureFormat::Rgba16Float;

#[derive(Clone, Copy, Pod, Zeroable)]
#[repr(C)]
struct Globals {
    view_projection: Mat4,
    eye: Vec3,
    far_clip: f32,
    forward: Vec3,
    lights: u32,
    sun: SunRecord,
    fog: FogRecord,
}

struct BaselinePass {
    pipeline: wgpu::RenderPipeline,
    group: wgpu::BindGroup,
    target: wgpu::TextureView,
}

pub struct Direct {
    gpu: BaselineDevice,
    tiles: Vec<MergedTile>,
    /// One for each of [`PASSES`].
    passes: Vec<BaselinePass>,
    depth: wgpu::TextureView,
    globals: wgpu::Buffer,
    lights: wgpu::Buffer,
    light_count: u32,
    queries: Option<wgpu::QuerySet>,
    in_flight: VecDeque<wgpu::SubmissionIndex>,
}

fn glow_passes(
    gpu: &BaselineDevice,
    frame: &wgpu::TextureView,
    size: Size,
    glow: Glow,
) -> Vec<BaselinePass> {
    let list = |values: &[f32]| {
        format!("vec{}f({})", values.len(), format!("{values:?}").trim_matches(['[', ']']))
    };
    let weight = from_byte(glow.weight);
    let taps = list(&BOX_TAPS);
    let offsets = list(&GAUSS_TAPS.map(|tap| tap.0));
    let shares = list(&GAUSS_TAPS.map(|tap| tap.1));
    let module = gpu.module(&format!(
        "const WEIGHT = {weight:?}; const BOX = {taps}; const OFFSETS = {offsets}; const SHARES = {shares};\n{}",
        include_str!("glow.wgsl")
    ));
    let [width, height] = blur_size([size.width, size.height].into()).to_array();
    let clamped = gpu.sampler(wgpu::AddressMode::ClampToEdge);
    let mut source = frame.clone();
    let pass = |&entry: &&str| {
        let last = entry == "combine";
        let (size, format) = if last {
            (size, TextureFormat::Rgba8Unorm)
        } else {
            (Size::new(width, height), FLOATS)
        };
        let pipeline = gpu.pipeline((&module, entry), None, format);
        let target = gpu.target(size, format);
        let resources = [
            BindingResource::TextureView(&source),
            BindingResource::Sampler(&clamped),
            BindingResource::TextureView(frame),
        ];
        let group = gpu.group(&pipeline, 0, &resources[..2 + usize::from(last)]);
        source = target.clone();
        BaselinePass { pipeline, group, target }
    };
    PASSES[1..].iter().map(pass).collect()
}

impl Direct {
    const MOST_LIGHTS: usize = 4096;

    /// Uploads the terrain of `scene` to the adapter of this name.
    pub fn new(adapter: &str, scene: &Scene, size: Size, glow: Glow) -> Result<Self> {
        let gpu = BaselineDevice::open(adapter)?;
        let module = gpu.module(include_str!("terrain.wgsl"));
        let pipeline = gpu.pipeline((&module, "fragment"), Some(VERTEX_LAYOUT), FLOATS);
        let mut texture_array = TextureArray::default();
        let tiles = scene
            .tiles()
            .map(|tile| MergedTile::new(&gpu, &pipeline, scene, tile, &mut texture_array))
            .collect();
        let globals = gpu
            .buffer(bytes_of(&Globals::zeroed()), BufferUsages::UNIFORM | BufferUsages::COPY_DST);
        let table = vec![LightRecord::zeroed(); Self::MOST_LIGHTS];
        let lights = gpu.buffer(cast_slice(&table), BufferUsages::STORAGE | BufferUsages::COPY_DST);
        let samplers = [wgpu::AddressMode::Repeat, wgpu::AddressMode::ClampToEdge]
            .map(|mode| gpu.sampler(mode));
        let group = gpu.group(
            &pipeline,
            0,
            &[
                globals.as_entire_binding(),
                lights.as_entire_binding(),
                BindingResource::TextureView(&texture_array.upload(&gpu)?),
                BindingResource::Sampler(&samplers[0]),
                BindingResource::Sampler(&samplers[1]),
            ],
        );
        let target = gpu.target(size, FLOATS);
        let mut passes = glow_passes(&gpu, &target, size, glow);
        passes.insert(0, BaselinePass { pipeline, group, target });
        let queries = gpu.device.features().contains(wgpu::Features::TIMESTAMP_QUERY).then(|| {
            let ty = wgpu::QueryType::Timestamp;
            let count = 2 * PASSES.len() as u32;
            gpu.device.create_query_set(&wgpu::QuerySetDescriptor { label: None, ty, count })
        });
        let depth = gpu.target(size, TextureFormat::Depth32Float);
        let in_flight = VecDeque::new();
        Ok(Self { gpu, tiles, passes, depth, globals, lights, light_count: 0, queries, in_flight })
    }

    pub fn set_lights(&mut self, scene: &Scene) {
        let table: Vec<LightRecord> =
            scene.lights().take(Self::MOST_LIGHTS).map(|&it| it.into()).collect();
        self.gpu.queue.write_buffer(&self.lights, 0, cast_slice(&table));
        self.light_count = table.len() as u32;
    }

    /// The bytes that its tiles take on the device, textures aside.
    pub fn terrain_bytes(&self) -> usize {
        self.tiles.iter().map(|tile| tile.bytes).sum()
    }

    /// Starts a frame. The view must override the sun and the fog.
    pub fn draw(&mut self, view: &View) -> Result<()> {
        self.submit(view, None)
    }

    fn submit(&mut self, view: &View, queries: Option<&wgpu::QuerySet>) -> Result<()> {
        if self.in_flight.len() >= FRAMES_IN_FLIGHT {
            self.gpu.wait(self.in_flight.pop_front())?;
        }
        let (sun, fog) = view
            .overrides
            .sun
            .zip(view.overrides.fog)
            .context("the view has no light of its own")?;
        let camera = &view.camera;
        let eye = view.camera.eye.as_vec3();
        let globals = Globals {
            view_projection: camera.view_projection(view.size),
            eye,
            far_clip: camera.far_clip,
            forward: camera.axes()[2],
            lights: self.light_count,
            sun: sun.into(),
            fog: fog.into(),
        };
        self.gpu.queue.write_buffer(&self.globals, 0, bytes_of(&globals));
        let mut tiles: Vec<_> =
            self.tiles.iter().filter(|tile| camera.sees(view.size, tile.bounds)).collect();
        tiles.sort_by_key(|tile| tile.bounds.center().distance(eye) as u32);

        let mut encoder = self.gpu.device.create_command_encoder(&Default::default());
        let [r, g, b] = fog.color.as_dvec3().to_array();
        let passes = if view.show.glow { &self.passes[..] } else { &self.passes[..1] };
        for (pass, at) in passes.iter().zip(0..) {
            let ops = wgpu::Operations {
                load: wgpu::LoadOp::Clear(wgpu::Color { r, g, b, a: 1.0 }),
                store: wgpu::StoreOp::Store,
            };
            let mut out = encoder.begin_render_pass(&wgpu::RenderPassDescriptor {
                color_attachments: &[Some(wgpu::RenderPassColorAttachment {
                    view: &pass.target,
                    depth_slice: None,
                    resolve_target: None,
                    ops,
                })],
                depth_stencil_attachment: (at == 0).then_some(
                    wgpu::RenderPassDepthStencilAttachment {
                        view: &self.depth,
                        depth_ops: Some(wgpu::Operations {
                            load: wgpu::LoadOp::Clear(0.0),
                            store: wgpu::StoreOp::Discard,
                        }),
                        stencil_ops: None,
                    },
                ),
                timestamp_writes: queries.map(|query_set| wgpu::RenderPassTimestampWrites {
                    query_set,
                    beginning_of_pass_write_index: Some(2 * at),
                    end_of_pass_write_index: Some(2 * at + 1),
                }),
                ..Default::default()
            });
            out.set_pipeline(&pass.pipeline);
            out.set_bind_group(0, &pass.group, &[]);
            if at > 0 {
                out.draw(0..3, 0..1);
                continue;
            }
            for tile in &tiles {
                out.set_bind_group(1, &tile.maps, &[]);
                out.set_vertex_buffer(0, tile.vertices.slice(..));
                out.set_index_buffer(tile.indices.slice(..), wgpu::IndexFormat::Uint16);
                out.draw_indexed(0..tile.count, 0, 0..1);
            }
        }
        self.in_flight
            .push_back(self.gpu.queue.submit([encoder.finish()]).context("the device was lost")?);
        Ok(())
    }

    pub fn wait(&mut self) -> Result<()> {
        self.in_flight.clear();
        self.gpu.wait(None)
    }

    /// Draws a frame, and returns the times of its passes.
    pub fn passes(&mut self, view: &View) -> Result<Vec<PassTime>> {
        // With no glow some queries would go unwritten, and a wait for those never ends.
        let Some(queries) = &self.queries.clone().filter(|_| view.show.glow) else {
            return Ok(Vec::new());
        };
        self.submit(view, Some(queries))?;
        self.wait()?;
        let size = (queries.count() * wgpu::QUERY_SIZE) as usize;
        let resolved =
            self.gpu.buffer(&vec![0; size], BufferUsages::QUERY_RESOLVE | BufferUsages::COPY_SRC);
        let bytes = self.gpu.download(size, |encoder, buffer| {
            encoder.resolve_query_set(queries, 0..queries.count(), &resolved, 0);
            encoder.copy_buffer_to_buffer(&resolved, 0, buffer, 0, size as u64);
        })?;
        let period = f64::from(self.gpu.queue.get_timestamp_period());
        let time = |(label, pair)| {
            let [start, end]: [u64; 2] = bytemuck::pod_read_unaligned(pair);
            PassTime {
                label,
                time: Duration::from_nanos((end.saturating_sub(start) as f64 * period) as u64),
            }
        };
        Ok(PASSES.into_iter().zip(bytes.chunks(16)).map(time).collect())
    }

    pub fn render(&mut self, view: &View) -> Result<Picture> {
        self.draw(view)?;
        let texture = self.passes[PASSES.len() - 1].target.texture();
        let row = 4 * view.size.width;
        let pitch = row.next_multiple_of(wgpu::COPY_BYTES_PER_ROW_ALIGNMENT);
        let padded =
            self.gpu.download((pitch * view.size.height) as usize, |encoder, buffer| {
                let layout = wgpu::TexelCopyBufferLayout {
                    bytes_per_row: Some(pitch),
                    ..Default::default()
                };
                encoder.copy_texture_to_buffer(
                    texture.as_image_copy(),
                    wgpu::TexelCopyBufferInfo { buffer, layout },
                    texture.size(),
                );
            })?;
        let rows = padded.chunks(pitch as usize).flat_map(|padded| &padded[..row as usize]);
        Ok(Picture::new(view.size, rows.copied().collect())?)
    }
}
