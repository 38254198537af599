//! The textures that the device holds, and the groups that bind them.

use benilla_frame::{Binding, GroupId, ImageId, Limits, Program, Recorder, Sampler, Usage, Wrap};
use benilla_math::terrain::MAX_LAYERS;
use benilla_scene::low_level::WeakShared;
use benilla_scene::{Building, Texture};
use rustc_hash::FxHashMap;

use crate::budget::LastUse;
use crate::texture_upload::{ImageShape, TextureUpload, is_matte, upload_image};
use crate::uploader::Uploader;

/// Names an image.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum ImageKey {
    /// A texture as it is.
    Texture(u64),
    /// The texture of a matte terrain layer, whose alpha is never read.
    MatteLayer(u64),
    /// One of a building's arrays of textures.
    Array { building: u64, index: u32 },
}

impl ImageKey {
    fn of_stage(texture: &Texture) -> Self {
        Self::Texture(texture.data().id())
    }

    fn of_layer(texture: &Texture) -> Self {
        if is_matte(texture) {
            Self::MatteLayer(texture.data().id())
        } else {
            Self::of_stage(texture)
        }
    }
}

/// Names a group by its images and how they are sampled.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
enum MaterialKey {
    Stages { images: [ImageKey; 2], wraps: [[Wrap; 2]; 2], anisotropy: u8 },
    Layers { images: [ImageKey; MAX_LAYERS], page: ImageId, anisotropy: u8 },
}

impl MaterialKey {
    fn images(&self) -> &[ImageKey] {
        match self {
            Self::Stages { images, .. } => images,
            Self::Layers { images, .. } => images,
        }
    }
}

#[derive(Debug)]
struct ResidentImage {
    owner: WeakShared,
    id: ImageId,
    bytes: usize,
    /// Frames mark only groups. [`TextureCache::mark_images`] brings this up to date.
    last_seen: u64,
}

#[derive(Debug)]
pub(crate) struct TextureCache {
    images: FxHashMap<ImageKey, ResidentImage>,
    materials: FxHashMap<MaterialKey, GroupId>,
    /// The last frame that saw each group, by the index of its id.
    last_seen: Vec<u64>,
    limits: Limits,
    /// The bytes of all the images.
    pub bytes: usize,
}

impl TextureCache {
    pub fn new(limits: Limits) -> Self {
        Self {
            images: FxHashMap::default(),
            materials: FxHashMap::default(),
            last_seen: Vec::new(),
            limits,
            bytes: 0,
        }
    }

    /// The [`Program::MATERIAL`] group of two textures, for use in this frame.
    pub fn stages(
        &mut self,
        uploader: &mut Uploader,
        textures: [&Texture; 2],
        wraps: [[Wrap; 2]; 2],
        anisotropy: u8,
    ) -> GroupId {
        let images = textures.map(ImageKey::of_stage);
        let key = MaterialKey::Stages { images, wraps, anisotropy };
        if let Some(&group) = self.materials.get(&key) {
            self.mark_seen(group, uploader.frame);
            return group;
        }
        let [first, second] =
            [0, 1].map(|stage| self.image(uploader, images[stage], textures[stage]));
        let samplers = wraps.map(|wrap| Binding::Sampler(Sampler { wrap, anisotropy }));
        let group = uploader.group(Program::MATERIAL, &[first, samplers[0], second, samplers[1]]);
        self.add_material(key, group, uploader.frame)
    }

    /// The shape of a texture's image, unless it is a terrain layer.
    pub fn shape(&self, texture: &Texture) -> ImageShape {
        TextureUpload::new(texture, false, self.limits).shape()
    }

    /// The [`Program::BUILDING`] group of two of a building's arrays, for use in this frame. If the
    /// device lacks an array, `textures_of` gives its layers.
    pub fn arrays<'a>(
        &mut self,
        uploader: &mut Uploader,
        building: &Building,
        indices: [u32; 2],
        wrap: [Wrap; 2],
        anisotropy: u8,
        textures_of: impl Fn(u32) -> Vec<&'a Texture>,
    ) -> GroupId {
        let images = indices.map(|index| ImageKey::Array { building: building.data().id(), index });
        let wraps = [wrap, [Wrap::Repeat; 2]];
        let key = MaterialKey::Stages { images, wraps, anisotropy };
        if let Some(&group) = self.materials.get(&key) {
            self.mark_seen(group, uploader.frame);
            return group;
        }
        let [first, second] = [0, 1].map(|stage| {
            let image = self.images.entry(images[stage]).or_insert_with(|| {
                let upload = |texture| TextureUpload::new(texture, false, self.limits);
                let layers: Vec<_> = textures_of(indices[stage]).into_iter().map(upload).collect();
                let usage = Usage::SampledArray { layers: layers.len() as u32 };
                let (id, bytes) = upload_image(uploader, &layers, usage);
                self.bytes += bytes;
                ResidentImage {
                    owner: building.data().watch(),
                    id,
                    bytes,
                    last_seen: uploader.frame,
                }
            });
            Binding::Image(image.id)
        });
        let samplers = wraps.map(|wrap| Binding::Sampler(Sampler { wrap, anisotropy }));
        let group = uploader.group(Program::BUILDING, &[first, samplers[0], second, samplers[1]]);
        self.add_material(key, group, uploader.frame)
    }

    /// The [`Program::TERRAIN`] group of four layers and a page of maps.
    ///
    /// The caller may keep it while the textures live, if it calls [`mark_seen`](Self::mark_seen)
    /// before each eviction.
    pub fn layers(
        &mut self,
        uploader: &mut Uploader,
        textures: [&Texture; MAX_LAYERS],
        page: ImageId,
        anisotropy: u8,
    ) -> GroupId {
        let images = textures.map(ImageKey::of_layer);
        let key = MaterialKey::Layers { images, page, anisotropy };
        if let Some(&group) = self.materials.get(&key) {
            return group;
        }
        let [a, b, c, d] =
            [0, 1, 2, 3].map(|layer| self.image(uploader, images[layer], textures[layer]));
        let repeating = Binding::Sampler(Sampler { wrap: [Wrap::Repeat; 2], anisotropy });
        let clamped = Binding::Sampler(Sampler { wrap: [Wrap::Clamp; 2], anisotropy: 1 });
        let bindings = [a, b, c, d, Binding::Image(page), repeating, clamped];
        let group = uploader.group(Program::TERRAIN, &bindings);
        self.add_material(key, group, uploader.frame)
    }

    fn image(&mut self, uploader: &mut Uploader, key: ImageKey, texture: &Texture) -> Binding {
        let image = self.images.entry(key).or_insert_with(|| {
            let ignores_alpha = matches!(key, ImageKey::MatteLayer(_));
            let upload = TextureUpload::new(texture, ignores_alpha, self.limits);
            let (id, bytes) = upload_image(uploader, &[upload], Usage::Sampled);
            self.bytes += bytes;
            ResidentImage { owner: texture.data().watch(), id, bytes, last_seen: uploader.frame }
        });
        Binding::Image(image.id)
    }

    fn add_material(&mut self, key: MaterialKey, group: GroupId, frame: u64) -> GroupId {
        if self.last_seen.len() <= group.index() {
            self.last_seen.resize(group.index() + 1, 0);
        }
        self.mark_seen(group, frame);
        self.materials.insert(key, group);
        group
    }

    /// Notes that `frame` saw one of this cache's groups.
    #[inline]
    pub fn mark_seen(&mut self, group: GroupId, frame: u64) {
        let last_seen = &mut self.last_seen[group.index()];
        *last_seen = frame.max(*last_seen);
    }

    /// Marks each image as seen when its groups last were. Eviction needs this done first.
    pub fn mark_images(&mut self) {
        for (material, group) in &self.materials {
            for key in material.images() {
                if let Some(image) = self.images.get_mut(key) {
                    image.last_seen = image.last_seen.max(self.last_seen[group.index()]);
                }
            }
        }
    }

    /// Adds each image to `uses`.
    pub fn list_uses(&self, uses: &mut Vec<LastUse>) {
        for image in self.images.values() {
            uses.push(LastUse { frame: image.last_seen, bytes: image.bytes });
        }
    }

    /// Frees the images of textures and buildings that are gone, with their groups.
    pub fn free_orphans(&mut self, recorder: &mut Recorder) {
        self.free_images(recorder, |image| !image.owner.is_alive());
    }

    /// Frees the groups and images that were last seen before frame `earliest`.
    pub fn evict(&mut self, recorder: &mut Recorder, earliest: u64) {
        let is_old = |_: &_, group: &mut GroupId| self.last_seen[group.index()] < earliest;
        for (_, group) in self.materials.extract_if(is_old) {
            recorder.drop_group(group);
        }
        self.free_images(recorder, |image| image.last_seen < earliest);
    }

    /// Frees the groups that bind a page of maps which is about to be dropped.
    pub fn forget_page(&mut self, recorder: &mut Recorder, dropped: ImageId) {
        let binds_page = |material: &MaterialKey, _: &mut _| match material {
            MaterialKey::Layers { page, .. } => *page == dropped,
            MaterialKey::Stages { .. } => false,
        };
        for (_, group) in self.materials.extract_if(binds_page) {
            recorder.drop_group(group);
        }
    }

    fn free_images(
        &mut self,
        recorder: &mut Recorder,
        is_unwanted: impl Fn(&ResidentImage) -> bool,
    ) {
        let unwanted: Vec<_> = self.images.extract_if(|_, image| is_unwanted(image)).collect();
        if unwanted.is_empty() {
            return;
        }
        let lacks_an_image = |material: &MaterialKey, _: &mut _| {
            material.images().iter().any(|key| !self.images.contains_key(key))
        };
        for (_, group) in self.materials.extract_if(lacks_an_image) {
            recorder.drop_group(group);
        }
        for (_, image) in unwanted {
            self.bytes -= image.bytes;
            recorder.drop_image(image.id);
        }
    }
}
