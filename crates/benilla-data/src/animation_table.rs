//! `AnimationData.dbc`: the names, fallbacks and weapon flags of animations.

use std::collections::BTreeMap;

use benilla_math::animation::{AnimationId, Fallback};
use benilla_scene::Model;

use crate::{
    Files, Result,
    formats::{
        columns::animation,
        dbc::{Dbc, DbcRow},
    },
    limits,
};

/// The `AnimationData` table of a game or a mod, laid over what [`AnimationId`] knows by itself.
///
/// The default has no rows, and so answers as the unmodified game would.
///
/// ```
/// use benilla_data::{AnimationTable, Files};
///
/// # let folder = tempfile::tempdir()?;
/// let table = AnimationTable::open(&Files::open(folder.path())?)?;
/// let dance = table.id("emotedance").unwrap();
/// assert_eq!(table.name(dance), Some("EmoteDance"));
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
#[derive(Clone, Debug, Default)]
pub struct AnimationTable {
    rows: BTreeMap<AnimationId, AnimationRow>,
}

#[derive(Clone, Debug)]
struct AnimationRow {
    /// `None` if the row's name is damaged or empty.
    name: Option<String>,
    weapon_flags: u32,
    fallback: AnimationId,
}

impl AnimationRow {
    fn read(row: DbcRow) -> Self {
        let name = row.name(animation::NAME).ok().map(|name| name.to_string());
        let is_word = |name: &String| {
            !name.is_empty()
                && name.bytes().all(|byte| byte.is_ascii_alphanumeric() || byte == b'_')
        };
        Self {
            name: name.filter(is_word),
            weapon_flags: row.u32(animation::WEAPON_FLAGS),
            fallback: AnimationId(row.u32(animation::FALLBACK).try_into().unwrap_or(0)),
        }
    }
}

impl AnimationTable {
    /// Reads the table, if `files` has one.
    ///
    /// # Errors
    ///
    /// Fails if the table cannot be read, is damaged, is of another version, or has more than
    /// [`limits::ANIMATION_ROWS`] rows.
    pub fn open(files: &Files) -> Result<Self> {
        let Some(table) = Dbc::open(files, "AnimationData")? else { return Ok(Self::default()) };
        let table = table.with_columns(animation::COUNT)?;
        table.limit_rows("animations", limits::ANIMATION_ROWS)?;
        let mut rows = BTreeMap::new();
        for row in table.rows() {
            if let Ok(id) = u16::try_from(row.id()) {
                rows.entry(AnimationId(id)).or_insert_with(|| AnimationRow::read(row));
            }
        }
        Ok(Self { rows })
    }

    /// The animation with this name, in any case of letters.
    pub fn id(&self, name: &str) -> Option<AnimationId> {
        let is_named = |row: &AnimationRow| {
            row.name.as_ref().is_some_and(|known| known.eq_ignore_ascii_case(name))
        };
        let listed = self.rows.iter().find(|(_, row)| is_named(row));
        listed.map(|(&id, _)| id).or_else(|| AnimationId::from_name(name))
    }

    /// An animation's name, if it has one.
    pub fn name(&self, id: AnimationId) -> Option<&str> {
        self.rows.get(&id).and_then(|row| row.name.as_deref()).or(id.name())
    }

    /// An animation's [weapon flags](AnimationId::weapon_flags).
    pub fn weapon_flags(&self, id: AnimationId) -> u32 {
        self.rows.get(&id).map_or(id.weapon_flags(), |row| row.weapon_flags)
    }

    /// The animation that is tried next for a model that lacks this one.
    pub fn fallback(&self, id: AnimationId) -> AnimationId {
        self.rows.get(&id).map_or(id.fallback(), |row| row.fallback)
    }

    /// As [`Model::resolve`], with the table's fallbacks where the model's own run out.
    pub fn resolve(&self, model: &Model, id: AnimationId) -> Fallback {
        model.resolve_with(id, |id| self.fallback(id))
    }
}
