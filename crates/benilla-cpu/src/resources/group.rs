//! The typed views through which a program reads a group.

use std::sync::OnceLock;

use benilla_frame::{Binding, Sampler};
use bytemuck::Pod;

use super::ResourceStore;
use super::image::StoredImage;
use crate::texture::SampledImage;

/// A group's resources, by binding number. Frames are valid by construction, so asking for a
/// binding as the wrong kind is a fault in the program, and panics.
#[derive(Clone, Copy)]
pub struct BindGroup<'a> {
    pub(super) resources: &'a ResourceStore,
    pub(super) bindings: &'a [Binding],
}

impl<'a> BindGroup<'a> {
    /// The record at the start of a buffer.
    pub fn uniform<T: Pod>(self, binding: usize) -> &'a T {
        &self.storage(binding)[0]
    }

    /// A buffer, as an array.
    pub fn storage<T: Pod>(self, binding: usize) -> &'a [T] {
        match self.bindings[binding] {
            Binding::Uniform(id, _) | Binding::Storage(id) => self.resources.buffer(id),
            other => panic!("binding {binding} is {other:?}, not a buffer"),
        }
    }

    /// The image at a binding.
    pub fn image(self, binding: usize) -> &'a StoredImage {
        match self.bindings[binding] {
            Binding::Image(id) | Binding::StorageImage(id) => self.resources.image(id),
            other => panic!("binding {binding} is {other:?}, not an image"),
        }
    }

    /// An image, with the sampler at another binding.
    pub fn texture(self, image: usize, sampler: usize) -> SampledImage<'a> {
        self.layer(self.image(image), 0, self.sampler(sampler))
    }

    /// An array of images, with the sampler at another binding.
    pub fn texture_array(self, image: usize, sampler: usize) -> SampledArray<'a> {
        let image = self.image(image);
        let layers = (0..image.desc.usage.layers()).map(|_| OnceLock::new()).collect();
        SampledArray { group: self, image, sampler: self.sampler(sampler), layers }
    }

    fn sampler(self, binding: usize) -> Sampler {
        match self.bindings[binding] {
            Binding::Sampler(sampler) => sampler,
            other => panic!("binding {binding} is {other:?}, not a sampler"),
        }
    }

    fn layer(self, image: &'a StoredImage, layer: usize, sampler: Sampler) -> SampledImage<'a> {
        let budget = &self.resources.decode_budget;
        let levels = (0..image.desc.levels).map(|level| image.texels(layer, level, budget));
        let mut sampled = SampledImage::new(image.desc.size, levels, sampler);
        if self.resources.halves_footprints {
            sampled.footprint_scale = 0.5;
        }
        sampled
    }
}

/// An array of images with its sampler. A draw samples few of the layers, so each is prepared on
/// first use.
pub struct SampledArray<'a> {
    group: BindGroup<'a>,
    image: &'a StoredImage,
    sampler: Sampler,
    layers: Vec<OnceLock<SampledImage<'a>>>,
}

impl<'a> SampledArray<'a> {
    /// One layer, with the sampler.
    #[inline]
    pub fn layer(&self, layer: u8) -> &SampledImage<'a> {
        let layer = usize::from(layer);
        self.layers[layer].get_or_init(|| self.group.layer(self.image, layer, self.sampler))
    }
}
