//! Builds frames, and hands out the ids of resources.

use std::ops::Range;

use crate::frame::{
    Attachment, Clear, Dispatch, Draw, Frame, FrameNumber, HostUse, Pass, Readback, RenderPass,
};
use crate::resource::{Binding, BufferId, Change, GroupId, ImageDesc, ImageId, Layout, Region};
use crate::samples::Samples;
use crate::size::Size;
use crate::unique::unique;

/// Staging memory kept from one frame to the next; more is returned after a burst of uploads.
const KEPT_BYTES: usize = 4 << 20;

/// Builds a sequence of frames, reusing its memory from one to the next.
///
/// ```
/// use benilla_frame::{Readback, Recorder};
///
/// // SAFETY: the buffer is live, and the write lies within it.
/// let mut recorder = unsafe { Recorder::unchecked() };
/// let buffer = recorder.buffer(16);
/// recorder.write_buffer(buffer, 4, &[1_u32, 2]);
/// recorder.read(Readback::Buffer(buffer));
/// assert_eq!(recorder.finish().changes().len(), 2);
/// ```
#[derive(Debug)]
pub struct Recorder {
    frame: Frame,
    /// Whether `frame` has been handed out, so that the next thing recorded begins another.
    finished: bool,
    buffers: IdPool,
    images: IdPool,
    groups: IdPool,
    /// The shape of each image, by the index of its id.
    descs: Vec<ImageDesc>,
}

/// Hands out small numbers, and reuses those that come back.
#[derive(Debug, Default)]
struct IdPool {
    next: u32,
    free: Vec<u32>,
}

impl IdPool {
    fn take(&mut self) -> u32 {
        if let Some(id) = self.free.pop() {
            return id;
        }
        self.next += 1;
        self.next - 1
    }
}

impl Recorder {
    /// A recorder at the start of a new sequence of frames.
    ///
    /// # Safety
    ///
    /// Backends trust a frame. Every frame made with this recorder must keep the rules that the
    /// types of this crate state: live ids, ranges within bounds, and bindings that suit their
    /// layouts.
    #[allow(unsafe_code)]
    pub unsafe fn unchecked() -> Self {
        let frame = Frame {
            sequence: FrameNumber { recorder: unique(), number: 0 },
            changes: Vec::new(),
            bytes: Vec::new(),
            passes: Vec::new(),
            draws: Vec::new(),
            host: HostUse::default(),
        };
        Self {
            frame,
            finished: false,
            buffers: IdPool::default(),
            images: IdPool::default(),
            groups: IdPool::default(),
            descs: Vec::new(),
        }
    }

    /// Ends the frame recorded since the last call, and returns it.
    ///
    /// The next thing recorded begins a new frame.
    pub fn finish(&mut self) -> &Frame {
        self.open();
        self.finished = true;
        &self.frame
    }

    /// The frame being recorded, which is a new one if the last was finished.
    fn open(&mut self) -> &mut Frame {
        let frame = &mut self.frame;
        if std::mem::take(&mut self.finished) {
            frame.sequence.number += 1;
            frame.changes.clear();
            let used = frame.bytes.len();
            frame.bytes.clear();
            if frame.bytes.capacity() > KEPT_BYTES.max(4 * used) {
                frame.bytes.shrink_to(KEPT_BYTES.max(2 * used));
            }
            frame.passes.clear();
            frame.draws.clear();
            frame.host = HostUse::default();
        }
        frame
    }

    /// The number of bytes that the writes of this frame hold so far.
    pub fn written(&mut self) -> usize {
        self.open().bytes.len()
    }

    fn change(&mut self, change: Change) {
        self.open().changes.push(change);
    }

    fn stage(&mut self, data: &[u8]) -> Range<usize> {
        let bytes = &mut self.open().bytes;
        let start = bytes.len().next_multiple_of(16);
        bytes.resize(start, 0);
        bytes.extend_from_slice(data);
        start..bytes.len()
    }

    /// Makes a buffer of `size` zeros.
    pub fn buffer(&mut self, size: u64) -> BufferId {
        let id = BufferId(self.buffers.take());
        self.grow_buffer(id, size);
        id
    }

    /// Enlarges a buffer, keeping its contents. Groups that name it must be made again.
    pub fn grow_buffer(&mut self, id: BufferId, size: u64) {
        self.change(Change::Buffer { id, size });
    }

    /// Writes `data` at byte `offset`. Writing nothing records nothing.
    pub fn write_buffer<T: bytemuck::NoUninit>(&mut self, id: BufferId, offset: u64, data: &[T]) {
        if !data.is_empty() {
            let bytes = self.stage(bytemuck::cast_slice(data));
            self.change(Change::WriteBuffer { id, offset, bytes });
        }
    }

    /// Destroys a buffer. No pass of this frame may use it.
    pub fn drop_buffer(&mut self, id: BufferId) {
        self.buffers.free.push(id.0);
        self.change(Change::DropBuffer(id));
    }

    /// Makes an image.
    pub fn image(&mut self, desc: ImageDesc) -> ImageId {
        let id = ImageId(self.images.take());
        if id.index() == self.descs.len() {
            self.descs.push(desc);
        }
        self.descs[id.index()] = desc;
        self.change(Change::Image { id, desc });
        id
    }

    /// Writes a region of an image.
    pub fn write_image(&mut self, id: ImageId, region: Region, data: &[u8]) {
        let bytes = self.stage(data);
        let format = self.descs[id.index()].format;
        self.change(Change::WriteImage { id, format, region, bytes });
    }

    /// Destroys an image. No pass of this frame may use it.
    pub fn drop_image(&mut self, id: ImageId) {
        self.images.free.push(id.0);
        self.change(Change::DropImage(id));
    }

    /// Makes a group.
    pub fn group(&mut self, layout: Layout, bindings: &[Binding]) -> GroupId {
        let id = GroupId(self.groups.take());
        self.change(Change::Group { id, layout, bindings: bindings.to_vec() });
        id
    }

    /// Destroys a group. No pass of this frame may use it.
    pub fn drop_group(&mut self, id: GroupId) {
        self.groups.free.push(id.0);
        self.change(Change::DropGroup(id));
    }

    /// Adds a pass that draws into `color`, and tests against `depth` if there is one.
    pub fn render(
        &mut self,
        label: &'static str,
        color: Attachment,
        depth: Option<ImageId>,
        size: Size,
        clear: Option<Clear>,
        draws: impl IntoIterator<Item = Draw>,
    ) {
        let samples = match color {
            Attachment::Image(id) => self.descs[id.index()].usage.samples(),
            Attachment::Host => Samples::One,
        };
        let frame = self.open();
        if color == Attachment::Host {
            frame.host.target = Some(size);
        }
        let first = frame.draws.len();
        frame.draws.extend(draws);
        let draws = first..frame.draws.len();
        let pass = RenderPass { label, color, depth, size, samples, resolve: None, clear, draws };
        frame.passes.push(Pass::Render(pass));
    }

    /// Has the render pass that was just added, which is multisampled, resolve its colours into
    /// `target`: an image of the same size and format, with [`Usage::Target`](crate::Usage::Target).
    ///
    /// # Panics
    ///
    /// If the last pass of the frame is not a render pass.
    pub fn resolve_into(&mut self, target: ImageId) {
        let Some(Pass::Render(pass)) = self.open().passes.last_mut() else {
            panic!("only a render pass can be resolved");
        };
        pass.resolve = Some(target);
    }

    /// Adds a compute pass.
    pub fn dispatch(&mut self, dispatch: Dispatch) {
        self.open().passes.push(Pass::Compute(dispatch));
    }

    /// Adds the place where a host may draw.
    pub fn host_draws(&mut self, color: ImageId, depth: ImageId) {
        self.open().passes.push(Pass::Host { color, depth });
    }

    /// Declares that this frame reads a [`Binding::HostImage`] of `size`.
    pub fn use_host_image(&mut self, size: Size) {
        self.open().host.image = Some(size);
    }

    /// Adds a readback.
    pub fn read(&mut self, source: Readback) {
        self.open().passes.push(Pass::Read(source));
    }
}
