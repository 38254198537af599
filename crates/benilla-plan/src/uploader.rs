//! Sends uploads to the backend in pieces, and refuses those that would pass a limit.

use std::ops::{Deref, DerefMut};

use benilla_frame::{Backend, BufferId, ImageId, Recorder, Region};
use benilla_scene::{Error, check};

use crate::stats::Uploaded;

/// The most bytes of a scene that a [`Renderer`](crate::Renderer) hands its backend at once.
///
/// A frame with more to upload is preceded by frames of uploads alone, unless it is recorded into a
/// host's own commands.
pub const STAGING_BYTES: usize = 8 << 20;

/// What an [`Error::Limit`] counts when it reports the limit of the memory budget.
pub(crate) const RESIDENT_BYTES: &str =
    "bytes of textures, meshes, terrain and samples on the device";

/// The recorder of a frame that is being planned.
///
/// Its failures are kept for [`check`](Self::check), so that painters need not handle them. After
/// one, nothing more is written or submitted, and the frame must be dropped.
pub(crate) struct Uploader<'a> {
    recorder: &'a mut Recorder,
    /// Takes frames of uploads alone. With `None`, every upload stays in the frame that draws.
    backend: Option<&'a mut dyn Backend>,
    /// The number of the frame being planned, from 1. Frames of uploads alone do not count.
    pub frame: u64,
    /// `total` counts only what has been submitted already.
    pub uploaded: Uploaded,
    /// The bytes that the device held when the frame began, and those admitted since.
    resident_bytes: u64,
    limit_bytes: u64,
    failure: Option<Error>,
}

impl<'a> Uploader<'a> {
    pub fn new(
        recorder: &'a mut Recorder,
        backend: Option<&'a mut dyn Backend>,
        frame: u64,
        resident_bytes: u64,
        limit_bytes: u64,
    ) -> Self {
        let uploaded = Uploaded::default();
        Self { recorder, backend, frame, uploaded, resident_bytes, limit_bytes, failure: None }
    }

    /// Fails the frame if `asked` is past `limit`, and says whether the frame is still good.
    pub fn check_limit(&mut self, what: &'static str, asked: u64, limit: u64) -> bool {
        if self.failure.is_none() {
            self.failure = check::limit(what, asked, limit).err();
        }
        self.failure.is_none()
    }

    /// Asks for `bytes` more of the device's memory, and says whether they may be taken.
    pub fn admit(&mut self, bytes: usize) -> bool {
        self.resident_bytes += bytes as u64;
        self.check_limit(RESIDENT_BYTES, self.resident_bytes, self.limit_bytes)
    }

    #[inline]
    pub fn has_failed(&self) -> bool {
        self.failure.is_some()
    }

    /// Reports the first limit that was passed, or the backend's failure.
    pub fn check(&self) -> Result<(), Error> {
        self.failure.clone().map_or(Ok(()), Err)
    }

    /// Writes any number of bytes to a buffer.
    pub fn upload_to_buffer(&mut self, id: BufferId, mut offset: u64, bytes: &[u8]) {
        for piece in bytes.chunks(STAGING_BYTES) {
            if self.make_room(piece.len()) {
                self.recorder.write_buffer(id, offset, piece);
            }
            offset += piece.len() as u64;
        }
    }

    /// Writes at most [`STAGING_BYTES`] to an image.
    pub fn upload_to_image(&mut self, id: ImageId, region: Region, bytes: &[u8]) {
        if self.make_room(bytes.len()) {
            self.recorder.write_image(id, region, bytes);
        }
    }

    /// Submits the writes so far if `bytes` more would not fit, and says whether to write those.
    fn make_room(&mut self, bytes: usize) -> bool {
        let written = self.recorder.written();
        if let Some(backend) = &mut self.backend
            && self.failure.is_none()
            && written.next_multiple_of(16) + bytes > STAGING_BYTES
        {
            self.uploaded.total += written;
            self.failure = backend.submit(self.recorder.finish()).err().map(Error::from);
        }
        self.failure.is_none()
    }
}

impl Deref for Uploader<'_> {
    type Target = Recorder;

    fn deref(&self) -> &Recorder {
        self.recorder
    }
}

impl DerefMut for Uploader<'_> {
    fn deref_mut(&mut self) -> &mut Recorder {
        self.recorder
    }
}
