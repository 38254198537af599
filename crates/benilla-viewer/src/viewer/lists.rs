//! Choosing among a model's animations and skins.

use super::{Playlist, SkinList, Viewer};
use crate::Error;

/// The animations or the skins of a model, for a menu.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Choices {
    /// The name of each. The variations of an animation have the same name.
    pub names: Vec<String>,
    /// The index of the one that shows. A model may start in textures that are none of its skins,
    /// so a skin counts only once it has been chosen.
    pub current: Option<usize>,
}

impl Choices {
    /// Such as `Run (3 of 18)` or `5 skins`, unless the list is empty.
    pub(super) fn summary(&self, noun: &str) -> Option<String> {
        let count = self.names.len();
        match self.current {
            _ if count == 0 => None,
            Some(index) => Some(format!("{} ({} of {count})", self.names[index], index + 1)),
            None => Some(format!("{count} {noun}{}", if count == 1 { "" } else { "s" })),
        }
    }

    fn require(&self, what: &'static str, index: usize) -> Result<(), Error> {
        let count = self.names.len();
        if index < count { Ok(()) } else { Err(Error::NoSuchChoice { what, index, count }) }
    }
}

impl Viewer {
    /// The animations of a lone model or a unit. Other content has none.
    pub fn animations(&self) -> Choices {
        self.playlist.as_ref().map(Playlist::choices).unwrap_or_default()
    }

    /// The skins of a lone model or a unit. Other content has none.
    pub fn skins(&self) -> Choices {
        self.skins.as_ref().map(SkinList::choices).unwrap_or_default()
    }

    /// Starts one of the [`animations`](Self::animations).
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchChoice`] if the list is shorter.
    pub fn set_animation(&mut self, index: usize) -> Result<(), Error> {
        self.animations().require("animation", index)?;
        let Some(playlist) = &mut self.playlist else { return Ok(()) };
        playlist.play(&mut self.loaded, index)
    }

    /// Puts on one of the [`skins`](Self::skins).
    ///
    /// # Errors
    ///
    /// [`Error::NoSuchChoice`] if the list is shorter.
    pub fn set_skin(&mut self, index: usize) -> Result<(), Error> {
        self.skins().require("skin", index)?;
        let Some(skins) = &mut self.skins else { return Ok(()) };
        skins.put_on(&mut self.loaded, index)
    }

    pub(super) fn step_animation(&mut self, steps: isize) -> Result<(), Error> {
        let index = self.playlist.as_ref().and_then(|list| list.index_after(steps));
        index.map_or(Ok(()), |index| self.set_animation(index))
    }

    pub(super) fn step_skin(&mut self, steps: isize) -> Result<(), Error> {
        let index = self.skins.as_ref().and_then(|list| list.index_after(steps));
        index.map_or(Ok(()), |index| self.set_skin(index))
    }
}

/// The index `steps` after `index` in a ring of `length`, unless the ring is empty.
pub fn index_in_ring(index: usize, steps: isize, length: usize) -> Option<usize> {
    let index = (index as isize + steps).checked_rem_euclid(length as isize)?;
    Some(index as usize)
}
