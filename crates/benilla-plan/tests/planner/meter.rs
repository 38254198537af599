//! The CPU backend under limits of a test's choice, with a count of the memory that frames take.

use benilla_cpu::CpuBackend;
use benilla_frame::{
    Adapter, Backend, BackendError, BufferId, Change, Format, Frame, ImageDesc, ImageId, Limits,
    PassTime, Samples,
};
use benilla_plan::Renderer;
use rustc_hash::FxHashMap;

/// WebGPU's default limits, with block compression.
pub const WEB: Limits = Limits {
    image_side: 8192,
    buffer_bytes: 128 << 20,
    block_compression: true,
    samples: Samples::Four,
};

pub struct Meter {
    cpu: CpuBackend,
    adapter: Adapter,
    buffers: FxHashMap<BufferId, u64>,
    images: FxHashMap<ImageId, ImageDesc>,
    /// The bytes that each frame so far has staged.
    pub staged: Vec<usize>,
    /// The size of the largest buffer that has been copied in order to grow.
    pub largest_copy: u64,
}

pub fn metered(limits: Limits) -> Renderer<Meter> {
    let cpu = CpuBackend::new();
    Renderer::new(Meter {
        adapter: Adapter { limits, ..cpu.adapter().clone() },
        cpu,
        buffers: FxHashMap::default(),
        images: FxHashMap::default(),
        staged: Vec::new(),
        largest_copy: 0,
    })
}

impl Meter {
    /// The bytes of every live buffer.
    pub fn buffer_bytes(&self) -> u64 {
        self.buffers.values().sum()
    }

    /// The number of live images whose format is `wanted`.
    pub fn images(&self, wanted: impl Fn(Format) -> bool) -> usize {
        self.images.values().filter(|desc| wanted(desc.format)).count()
    }
}

impl Backend for Meter {
    fn adapter(&self) -> &Adapter {
        &self.adapter
    }

    fn submit(&mut self, frame: &Frame) -> Result<(), BackendError> {
        frame.check_limits(self.adapter.limits)?;
        self.staged.push(frame.bytes().len());
        for change in frame.changes() {
            match *change {
                Change::Buffer { id, size } => {
                    let copied = self.buffers.insert(id, size).unwrap_or(0);
                    self.largest_copy = self.largest_copy.max(copied);
                }
                Change::DropBuffer(id) => assert!(self.buffers.remove(&id).is_some()),
                Change::Image { id, desc } => _ = self.images.insert(id, desc),
                Change::DropImage(id) => assert!(self.images.remove(&id).is_some()),
                _ => {}
            }
        }
        self.cpu.submit(frame)
    }

    fn read(&mut self) -> Result<Vec<u8>, BackendError> {
        self.cpu.read()
    }

    fn wait(&mut self) -> Result<(), BackendError> {
        self.cpu.wait()
    }

    fn timings(&mut self) -> Result<Vec<PassTime>, BackendError> {
        self.cpu.timings()
    }

    fn messages(&mut self) -> Vec<String> {
        self.cpu.messages()
    }
}
