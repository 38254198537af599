//! The methods of a scene for units that make ripples.

use crate::error::Error;
use crate::instance::InstanceId;
use crate::scene::Scene;
use crate::wader::Wader;

/// Ripples and wakes.
impl Scene {
    /// Has an instance make ripples and a wake from now on, or changes how it does.
    ///
    /// # Errors
    ///
    /// [`Error::Stale`] if the instance is not in this scene. [`Error::Invalid`] if the height is
    /// negative, or if it or the velocity is not finite.
    pub fn set_wader(&mut self, id: InstanceId, wader: Wader) -> Result<(), Error> {
        self.instance(id)?;
        wader.check()?;
        self.waders.insert(id, wader);
        Ok(())
    }

    /// How an instance makes ripples, if it is in this scene and does.
    pub fn wader(&self, id: InstanceId) -> Option<Wader> {
        self.waders.get(&id).copied()
    }

    /// Stops an instance making ripples, and returns its wader if it had one. The ripples that it
    /// has made fade as usual. Removing the instance does the same.
    pub fn remove_wader(&mut self, id: InstanceId) -> Option<Wader> {
        self.waders.remove(&id)
    }

    /// Every wader, in no particular order.
    pub(crate) fn waders(&self) -> impl Iterator<Item = (InstanceId, &Wader)> {
        self.waders.iter().map(|(&id, wader)| (id, wader))
    }
}
