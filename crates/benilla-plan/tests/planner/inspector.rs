//! A backend that draws nothing, and reads the records that a frame's draws would.

use benilla_frame::codes::NONE;
use benilla_frame::layout::{
    BuildingRecord, CameraRecord, Chosen, ChunkRecord, Environment, InstanceRecord, ItemRecord,
    LightRecord, ParticleRecord, SpriteVertex, TerrainVertex, TuftRecord,
};
use benilla_frame::{
    Adapter, AdapterKind, Backend, BackendError, Binding, BufferId, Change, Draw, Frame, GroupId,
    Limits, Pass, PassTime, Program,
};
use benilla_math::grid::{CELL_SIZE, CHUNK_SIZE, ChunkId};
use benilla_math::light::PointLight;
use benilla_plan::Renderer;
use bytemuck::Pod;
use glam::{Vec3, Vec4};
use rustc_hash::FxHashMap;

pub struct Inspector {
    adapter: Adapter,
    /// Whether it looks at frames at all.
    pub awake: bool,
    buffers: FxHashMap<BufferId, Vec<u8>>,
    groups: FxHashMap<GroupId, Vec<Binding>>,
    draws: Vec<Draw>,
    /// Buffers, images and groups made, less those dropped.
    pub resources: isize,
}

/// One batch of one instance, as a draw reads it.
pub struct DrawnItem {
    pub draw: Draw,
    pub instance: InstanceRecord,
    /// The instance's origin in the world.
    pub origin: Vec3,
    pub alpha: f32,
}

pub fn renderer() -> Renderer<Inspector> {
    with_limits(crate::meter::WEB)
}

pub fn with_limits(limits: Limits) -> Renderer<Inspector> {
    let name = String::new();
    let driver = String::new();
    let kind = AdapterKind::Other;
    let adapter = Adapter { backend: "inspector", name, driver, kind, limits, validated: false };
    let (buffers, groups, draws) = Default::default();
    Renderer::new(Inspector { adapter, awake: true, buffers, groups, draws, resources: 0 })
}

impl Inspector {
    fn read_at<T: Pod>(&self, binding: usize, offset: usize) -> T {
        let (Binding::Storage(id) | Binding::Uniform(id, _)) =
            self.groups[&self.draws[0].groups[0]][binding]
        else {
            panic!("binding {binding} is not a buffer")
        };
        bytemuck::pod_read_unaligned(&self.buffers[&id][offset..][..size_of::<T>()])
    }

    fn record<T: Pod>(&self, binding: usize, place: u32) -> T {
        self.read_at(binding, place as usize * size_of::<T>())
    }

    fn records<T: Pod>(&self, wanted: fn(Program) -> bool) -> impl Iterator<Item = T> {
        let draws = self.draws.iter().filter(move |draw| wanted(draw.pipeline.program));
        draws.flat_map(|draw| draw.instances.clone()).map(|place| self.record(5, place))
    }

    fn position(&self, transform: [Vec4; 3]) -> Vec3 {
        Vec3::from_array(transform.map(|row| row.w)) + self.record::<CameraRecord>(0, 0).origin
    }

    /// The chunks drawn.
    pub fn chunks(&self) -> Vec<(ChunkId, ChunkRecord)> {
        let ground = |program| matches!(program, Program::Terrain(_) | Program::Silhouette);
        let located = self.records(ground).map(|chunk: ChunkRecord| {
            let camera: CameraRecord = self.record(0, 0);
            let grid = camera.origin.truncate().as_dvec2() + camera.grid.as_dvec2();
            let south_east = glam::dvec2(chunk.corner.y.into(), chunk.corner.x.into());
            let center = grid - south_east * (CELL_SIZE / 2.0) - CHUNK_SIZE / 2.0;
            (ChunkId::containing(center).unwrap(), chunk)
        });
        located.collect()
    }

    pub fn height(&self, chunk: &ChunkRecord, vertex: u32) -> f32 {
        self.record::<TerrainVertex>(4, chunk.vertices + vertex).height
    }

    /// The origins of the instances drawn, with their lights.
    pub fn instances(&self) -> Vec<(Vec3, Chosen)> {
        let items = self.records::<ItemRecord>(|program| program == Program::Model);
        let instances = items.map(|item| self.record::<InstanceRecord>(6, item.instance));
        instances.map(|it| (self.position(it.transform), it.lights)).collect()
    }

    /// The translation of the first bone of a palette.
    pub fn first_bone(&self, palette: u32) -> Vec3 {
        Vec3::from([0, 1, 2].map(|row| self.record::<glam::Vec4>(6, palette + row).w))
    }

    /// Every batch of an instance that is drawn, in the order of drawing.
    pub fn model_items(&self) -> Vec<DrawnItem> {
        let mut items = Vec::new();
        for draw in &self.draws {
            if !matches!(draw.pipeline.program, Program::Model | Program::ModelKeyed) {
                continue;
            }
            for index in draw.instances.clone() {
                let item: ItemRecord = self.record(5, index);
                let instance: InstanceRecord = self.record(6, item.instance);
                let origin = self.position(instance.transform);
                items.push(DrawnItem { draw: draw.clone(), instance, origin, alpha: item.alpha });
            }
        }
        items
    }

    /// The tufts drawn, in the order of drawing.
    pub fn tufts(&self) -> Vec<TuftRecord> {
        let draws = self.draws.iter().filter(|draw| draw.pipeline.program == Program::Clutter);
        draws.flat_map(|draw| draw.instances.clone()).map(|place| self.record(4, place)).collect()
    }

    /// The particles drawn, in the order of drawing. None may have a tail.
    pub fn particles(&self) -> Vec<ParticleRecord> {
        let draws = self.draws.iter().filter(|draw| draw.pipeline.program == Program::Particle);
        let places = draws.flat_map(|draw| draw.elements.start / 6..draw.elements.end / 6);
        places.map(|place| self.record(6, place)).collect()
    }

    /// The vertices of the sprites or decals drawn, in their order. Positions count from the eye.
    pub fn sprite_vertices(&self, program: Program) -> Vec<SpriteVertex> {
        let draws = self.draws.iter().filter(|draw| draw.pipeline.program == program);
        draws.flat_map(|draw| draw.elements.clone()).map(|place| self.record(6, place)).collect()
    }

    /// The origins of the buildings drawn.
    pub fn buildings(&self) -> Vec<Vec3> {
        let batches = self.records::<BuildingRecord>(|program| program == Program::Building);
        batches.map(|it| self.position(it.transform)).collect()
    }

    /// The chosen lights, as the device holds them.
    pub fn lights(&self, chosen: Chosen) -> Vec<PointLight> {
        let offset =
            |index: u32| size_of::<Environment>() + index as usize * size_of::<LightRecord>();
        let held = chosen.into_iter().take_while(|&index| index != NONE);
        held.map(|index| self.read_at::<LightRecord>(2, offset(index)).into()).collect()
    }
}

impl Backend for Inspector {
    fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    fn submit(&mut self, frame: &Frame) -> Result<(), BackendError> {
        if !self.awake {
            return Ok(());
        }
        for change in frame.changes() {
            match change {
                Change::Buffer { id, size } => {
                    self.resources += isize::from(!self.buffers.contains_key(id));
                    self.buffers.entry(*id).or_default().resize(*size as usize, 0);
                }
                Change::WriteBuffer { id, offset, bytes } => {
                    let buffer = &mut self.buffers.get_mut(id).unwrap()[*offset as usize..];
                    buffer[..bytes.len()].copy_from_slice(&frame.bytes()[bytes.clone()]);
                }
                Change::Group { id, bindings, .. } => {
                    self.resources += 1;
                    self.groups.insert(*id, bindings.clone());
                }
                Change::Image { .. } => self.resources += 1,
                Change::DropBuffer(id) => {
                    self.resources -= isize::from(self.buffers.remove(id).is_some())
                }
                Change::DropImage(_) | Change::DropGroup(_) => self.resources -= 1,
                Change::WriteImage { .. } => {}
            }
        }
        // A frame of uploads alone has no pass.
        if let Some(Pass::Render(world)) = frame.passes().first() {
            self.draws = frame.draws(world).to_vec();
        }
        Ok(())
    }

    fn read(&mut self) -> Result<Vec<u8>, BackendError> {
        Err(BackendError::NothingToRead)
    }

    fn wait(&mut self) -> Result<(), BackendError> {
        Ok(())
    }

    fn timings(&mut self) -> Result<Vec<PassTime>, BackendError> {
        Ok(Vec::new())
    }

    fn messages(&mut self) -> Vec<String> {
        Vec::new()
    }
}
