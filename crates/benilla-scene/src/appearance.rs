//! What one instance of a model looks like: which parts show, and with which textures.

use std::collections::BTreeMap;
use std::hash::BuildHasher;
use std::sync::Arc;

use benilla_math::unit::Geosets;
use rustc_hash::FxBuildHasher;

use crate::bounds::Bounds;
use crate::geometry::ranges::indices_in;
use crate::model::{Model, PartId, Stage, TextureSlot, sample_color};
use crate::texture::Texture;

/// Which parts of a model an instance shows, and the textures in the model's replaceable slots.
///
/// The default shows every part with the model's own textures. Cloning an appearance is cheap.
/// It belongs to no model: a part or a slot that a model lacks has no effect on it. Instances of
/// one model whose appearances are equal share their draws.
///
/// ```
/// use benilla_scene::{Appearance, PartId, Texture, TextureSlot};
///
/// let gloved = Appearance::default()
///     .with_parts([PartId(0), PartId(402)])
///     .with_texture(TextureSlot::BODY, Texture::solid([200, 150, 100, 255]));
/// assert!(gloved.shows(PartId(402)));
/// assert!(!gloved.shows(PartId(401)));
/// assert!(gloved.texture(TextureSlot::HAIR).is_none());
/// ```
#[derive(Clone, Debug, Default)]
pub struct Appearance(Option<Arc<AppearanceData>>);

#[derive(Clone, Debug, Default, PartialEq)]
struct AppearanceData {
    /// See [`Appearance::sort_key`].
    sort_key: u32,
    /// The parts that show, ascending. With `None` they all do.
    parts: Option<Vec<PartId>>,
    textures: BTreeMap<TextureSlot, Texture>,
}

impl Appearance {
    /// What a model looks like when nothing has been chosen for it.
    ///
    /// A character, which is a model with [`TextureSlot::BODY`], shows its [base set](Geosets::base)
    /// in place of every hair style and glove at once. Any other model shows all its parts.
    pub fn base(model: &Model) -> Self {
        if !model.has_slot(TextureSlot::BODY) {
            return Self::default();
        }
        Self::default().with_parts(Geosets::base().ids().iter().copied().map(PartId))
    }

    /// This appearance, showing these parts and no others.
    #[must_use]
    pub fn with_parts(self, parts: impl IntoIterator<Item = PartId>) -> Self {
        let mut parts: Vec<_> = parts.into_iter().collect();
        parts.sort_unstable();
        parts.dedup();
        self.edited(|data| data.parts = Some(parts))
    }

    /// This appearance, with `texture` on every stage that names `slot`.
    #[must_use]
    pub fn with_texture(self, slot: TextureSlot, texture: Texture) -> Self {
        self.edited(|data| _ = data.textures.insert(slot, texture))
    }

    /// Whether the appearance shows a part.
    #[inline]
    pub fn shows(&self, part: PartId) -> bool {
        let parts = self.0.as_ref().and_then(|data| data.parts.as_ref());
        parts.is_none_or(|parts| parts.binary_search(&part).is_ok())
    }

    /// The box around the parts of a model that the appearance shows, at rest.
    pub fn bounds_of(&self, model: &Model) -> Bounds {
        let desc = model.desc();
        if desc.batches.iter().all(|batch| self.shows(batch.part)) {
            return model.bounds();
        }
        let shown = desc.batches.iter().filter(|batch| self.shows(batch.part));
        let indices = shown.flat_map(|batch| indices_in(&desc.indices, &batch.indices));
        Bounds::of(indices.map(|&index| desc.vertices[index as usize].position))
    }

    /// The texture that the appearance puts in a slot, if any.
    pub fn texture(&self, slot: TextureSlot) -> Option<&Texture> {
        self.0.as_ref()?.textures.get(&slot)
    }

    /// The texture that a stage is drawn with: the one in its slot, or else the model's own.
    #[inline]
    pub fn texture_of<'a>(&'a self, stage: &'a Stage) -> &'a Texture {
        stage.slot.and_then(|slot| self.texture(slot)).unwrap_or(&stage.texture)
    }

    /// A number by which a sort brings equal appearances together. It is 0 for the default.
    #[inline]
    pub(crate) fn sort_key(&self) -> u32 {
        self.0.as_ref().map_or(0, |data| data.sort_key)
    }

    fn edited(self, edit: impl FnOnce(&mut AppearanceData)) -> Self {
        let mut data = self.0.map(Arc::unwrap_or_clone).unwrap_or_default();
        edit(&mut data);
        data.sort_key = data.hash_for_sorting();
        Self(Some(Arc::new(data)))
    }
}

impl AppearanceData {
    /// The high half comes from the contents, so that the order is the same in every run. The low
    /// half comes from the textures' identities, and separates textures that merely look alike.
    fn hash_for_sorting(&self) -> u32 {
        let mut colors = Vec::new();
        let mut identities = Vec::new();
        for (slot, texture) in &self.textures {
            colors.push((slot, sample_color(texture).as_uvec3()));
            identities.push(texture.data().id());
        }
        let contents = FxBuildHasher.hash_one((&self.parts, colors)) as u16;
        let identity = FxBuildHasher.hash_one(identities) as u16;
        u32::from(contents) << u16::BITS | u32::from(identity)
    }
}

impl PartialEq for Appearance {
    #[inline]
    fn eq(&self, other: &Self) -> bool {
        match (&self.0, &other.0) {
            (Some(own), Some(other)) => Arc::ptr_eq(own, other) || own == other,
            (own, other) => own.is_none() && other.is_none(),
        }
    }
}
