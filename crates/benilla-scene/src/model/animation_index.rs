//! The index of a model's animations, key bones and events.

use std::sync::OnceLock;

use benilla_math::animation::{AnimationId, BodyPart, KeyBone, Variation, choose_variation};
use rustc_hash::FxHashMap;

use super::desc::{ModelDesc, ModelEvent};
use crate::animation::{Sequence, VariationRolls};

/// The roles of key bones that are told apart. The game's models have 27.
const ROLES: usize = 31;

/// The bones that some key bones carry. It has a bit for each role, and one for the model's root.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct BoneSet(u32);

impl BoneSet {
    pub const NONE: Self = Self(0);
    pub const ALL: Self = Self(1 << ROLES);

    #[inline]
    pub fn meets(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }
}

/// What is worked out once of a model's animations.
#[derive(Debug)]
pub(crate) struct AnimationIndex {
    /// The variations of Stand, or else of the first sequence.
    pub stand: VariationRolls,
    /// The first sequence of each animation id.
    pub first_sequences: FxHashMap<u16, usize>,
    variations: Vec<Variation>,
    /// For each sequence, the variations that begin at it. They are rolled when first played.
    rolls: Vec<OnceLock<VariationRolls>>,
    key_bones: Vec<Option<usize>>,
    /// For each bone, the key bones at or above it. It is empty if the model has none.
    carriers: Vec<BoneSet>,
    /// The times of all events, ascending.
    pub event_keys: Vec<EventKey>,
}

/// One time of one event.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) struct EventKey {
    pub time: u32,
    pub event: u32,
    /// The time's place among those of its event.
    pub key: u32,
}

impl AnimationIndex {
    /// Indexes a model that has been checked.
    pub fn new(desc: &ModelDesc) -> Self {
        let first_sequences = first_sequences(desc);
        let variations: Vec<_> = desc.sequences.iter().map(|sequence| sequence.variation).collect();
        let stand = first_sequences.get(&AnimationId::STAND.0).copied().unwrap_or(0);
        let key_bones: Vec<_> = desc.key_bones.iter().copied().take(ROLES).collect();
        Self {
            stand: VariationRolls::new(&desc.sequences, &variations, stand),
            rolls: variations.iter().map(|_| OnceLock::new()).collect(),
            carriers: carriers(desc, &key_bones),
            event_keys: event_keys(&desc.events),
            first_sequences,
            variations,
            key_bones,
        }
    }

    pub fn first_sequence(&self, id: u16) -> Option<usize> {
        self.first_sequences.get(&id).copied()
    }

    pub fn choose_variation(&self, first: usize, roll: u16) -> usize {
        choose_variation(&self.variations, first, roll)
    }

    /// The variations that begin at `first` among the model's `sequences`.
    #[inline]
    pub fn rolls(&self, sequences: &[Sequence], first: usize) -> &VariationRolls {
        match self.rolls.get(first).filter(|_| first != self.stand.first) {
            Some(rolls) => {
                rolls.get_or_init(|| VariationRolls::new(sequences, &self.variations, first))
            }
            None => &self.stand,
        }
    }

    #[inline]
    pub fn key_bone(&self, role: KeyBone) -> Option<usize> {
        *self.key_bones.get(usize::from(role.0))?
    }

    /// The key bones at or above a bone, and the model's root.
    #[inline]
    pub fn carriers(&self, bone: usize) -> BoneSet {
        self.carriers.get(bone).copied().unwrap_or(BoneSet::ALL)
    }

    /// The bones of a part of the body.
    pub fn bones_of(&self, part: BodyPart) -> BoneSet {
        let has = |role| self.key_bone(role).is_some();
        let Some(roles) = part.roles(has) else { return BoneSet::ALL };
        BoneSet(roles.filter(|&role| has(KeyBone(role))).map(|role| 1 << role).sum())
    }

    /// The last of a set's key bones in the skeleton. It comes after those of any set that carries it.
    pub fn last_key_bone(&self, bones: BoneSet) -> Option<usize> {
        let roles = self.key_bones.iter().enumerate();
        roles.filter(|&(role, _)| bones.meets(BoneSet(1 << role))).filter_map(|(_, &it)| it).max()
    }
}

fn first_sequences(desc: &ModelDesc) -> FxHashMap<u16, usize> {
    let mut firsts = FxHashMap::default();
    for (index, sequence) in desc.sequences.iter().enumerate() {
        if desc.first_sequences.get(usize::from(sequence.id)) == Some(&Some(index)) {
            firsts.insert(sequence.id, index);
        } else {
            firsts.entry(sequence.id).or_insert(index);
        }
    }
    firsts
}

fn carriers(desc: &ModelDesc, key_bones: &[Option<usize>]) -> Vec<BoneSet> {
    if key_bones.iter().all(Option::is_none) {
        return Vec::new();
    }
    let mut carriers = vec![BoneSet::ALL; desc.bones.len()];
    for (role, bone) in key_bones.iter().enumerate() {
        if let Some(bone) = *bone {
            carriers[bone].0 |= 1 << role;
        }
    }
    for (index, bone) in desc.bones.iter().enumerate() {
        if let Some(parent) = bone.parent {
            carriers[index].0 |= carriers[parent].0;
        }
    }
    carriers
}

fn event_keys(events: &[ModelEvent]) -> Vec<EventKey> {
    let mut keys = Vec::new();
    for (ModelEvent { times, .. }, event) in events.iter().zip(0..) {
        keys.extend(times.iter().zip(0..).map(|(&time, key)| EventKey { time, event, key }));
    }
    keys.sort_unstable();
    keys
}
