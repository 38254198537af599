//! Notes which programs have been drawn.

use std::cell::RefCell;
use std::collections::BTreeSet;
use std::rc::Rc;

use benilla::low_level::{Frame, Program};
use benilla::{Adapter, Backend, BackendError, PassTime};

/// The programs of the frames that were seen so far. Clones share one list.
#[derive(Clone, Default)]
pub struct DrawnPrograms(Rc<RefCell<BTreeSet<Program>>>);

impl DrawnPrograms {
    /// Adds the programs that a frame runs.
    pub fn note(&self, frame: &Frame) -> Result<(), BackendError> {
        let pipelines = frame.missing_pipelines(|_| Ok(()), |_| false)?;
        self.0.borrow_mut().extend(pipelines.iter().map(|pipeline| pipeline.program()));
        Ok(())
    }

    /// The names of the built-in programs that no frame has run.
    pub fn undrawn(&self) -> Vec<&'static str> {
        let drawn = self.0.borrow();
        Program::ALL.iter().filter(|it| !drawn.contains(it)).map(|it| it.name()).collect()
    }

    /// The same backend, whose frames are noted here.
    pub fn watch(&self, backend: Box<dyn Backend>) -> Box<dyn Backend> {
        Box::new(WatchedBackend { backend, programs: self.clone() })
    }
}

struct WatchedBackend {
    backend: Box<dyn Backend>,
    programs: DrawnPrograms,
}

impl Backend for WatchedBackend {
    fn adapter(&self) -> &Adapter {
        self.backend.adapter()
    }

    fn submit(&mut self, frame: &Frame) -> Result<(), BackendError> {
        self.programs.note(frame)?;
        self.backend.submit(frame)
    }

    fn read(&mut self) -> Result<Vec<u8>, BackendError> {
        self.backend.read()
    }

    fn wait(&mut self) -> Result<(), BackendError> {
        self.backend.wait()
    }

    fn timings(&mut self) -> Result<Vec<PassTime>, BackendError> {
        self.backend.timings()
    }

    fn messages(&mut self) -> Vec<String> {
        self.backend.messages()
    }
}
