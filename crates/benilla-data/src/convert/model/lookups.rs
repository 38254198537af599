//! The tables with which an M2 finds its animations and its key bones.

use benilla_math::animation::{AnimationId, Fallback, PlayMode};

use crate::{
    Result,
    convert::numbers::index_below,
    formats::m2::{M2File, M2Table, records::M2Fallback},
};

/// No id can reach an entry past this many.
const ANIMATION_IDS: usize = 1 << u16::BITS;
/// No role can reach an entry past this many.
const ROLES: usize = 1 << u8::BITS;

pub(super) fn first_sequences(m2: &M2File, sequence_count: usize) -> Result<Vec<Option<usize>>> {
    indices(m2.sequence_lookup(), ANIMATION_IDS, sequence_count)
}

pub(super) fn key_bones(m2: &M2File, bone_count: usize) -> Result<Vec<Option<usize>>> {
    indices(m2.key_bone_lookup(), ROLES, bone_count)
}

pub(super) fn fallbacks(m2: &M2File) -> Result<Vec<Fallback>> {
    let fallback = |record: M2Fallback| Fallback {
        id: AnimationId(record.animation_id),
        mode: PlayMode::from_code(record.mode),
    };
    Ok(m2.animation_fallbacks().all()?.iter().take(ANIMATION_IDS).map(fallback).collect())
}

/// The first `most` entries of a lookup into an array of `count` items.
fn indices(lookup: M2Table<u16>, most: usize, count: usize) -> Result<Vec<Option<usize>>> {
    Ok(lookup.all()?.iter().take(most).map(|entry| index_below(entry, count)).collect())
}
