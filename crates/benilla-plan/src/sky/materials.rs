//! The textures of the sky and the weather, as the backend holds them.

use benilla_frame::{
    Binding, Format, GroupId, ImageDesc, ImageId, Program, Recorder, Region, Sampler, Size, Usage,
    Wrap,
};
use benilla_math::sky::clouds::{SIZE, STRIPS};
use benilla_scene::low_level::CloudField;
use benilla_scene::sky::{Sky, SkyTexture};
use benilla_scene::{Texture, art};
use rustc_hash::FxHashMap;

use crate::builder::FrameBuilder;
use crate::sky::mesh::SkyMaterial;

/// Gives each [`SkyMaterial`] its group, and makes what that needs when it is first drawn.
#[derive(Debug, Default)]
pub struct SkyMaterials {
    white: Option<Texture>,
    star: Option<Texture>,
    stand_ins: FxHashMap<SkyTexture, Texture>,
    clouds: Option<CloudImage>,
}

impl SkyMaterials {
    /// The material's group, for use in this frame.
    pub fn group(
        &mut self,
        builder: &mut FrameBuilder,
        sky: &Sky,
        clouds: &CloudField,
        material: SkyMaterial,
    ) -> GroupId {
        let texture = match material {
            SkyMaterial::Plain => self.white.get_or_insert_with(|| Texture::solid([u8::MAX; 4])),
            SkyMaterial::Star => self.star.get_or_insert_with(art::star),
            SkyMaterial::Texture(which) => match sky.textures.get(&which) {
                Some(own) => own,
                None => &*self.stand_ins.entry(which).or_insert_with(|| art::sky_texture(which)),
            },
            SkyMaterial::Clouds => {
                let image =
                    self.clouds.get_or_insert_with(|| CloudImage::new(&mut builder.uploader));
                image.upload_changes(builder, clouds);
                return image.group;
            }
        };
        builder.material(texture, [Wrap::Clamp; 2], 1)
    }

    /// The bytes of the clouds' image, which is the one texture that is not in the cache.
    pub fn cloud_bytes(&self) -> usize {
        if self.clouds.is_some() { SIZE * SIZE * Format::Rgba8.bytes() } else { 0 }
    }
}

/// The backend's copy of a [`CloudField`].
#[derive(Debug)]
struct CloudImage {
    image: ImageId,
    group: GroupId,
    /// The revision of each strip that the image holds.
    revisions: [Option<u64>; STRIPS],
}

impl CloudImage {
    fn new(recorder: &mut Recorder) -> Self {
        let size = Size::new(SIZE as u32, SIZE as u32);
        let desc = ImageDesc { size, levels: 1, format: Format::Rgba8, usage: Usage::Sampled };
        let image = recorder.image(desc);
        let texture = Binding::Image(image);
        let sampler = Binding::Sampler(Sampler { wrap: [Wrap::Clamp; 2], anisotropy: 1 });
        let group = recorder.group(Program::MATERIAL, &[texture, sampler, texture, sampler]);
        Self { image, group, revisions: [None; STRIPS] }
    }

    fn upload_changes(&mut self, builder: &mut FrameBuilder, field: &CloudField) {
        for (strip, revision) in field.strips().into_iter().zip(&mut self.revisions) {
            if *revision == Some(strip.revision) {
                continue;
            }
            *revision = Some(strip.revision);
            let size = Size::new(SIZE as u32, strip.rows.len() as u32);
            let region = Region { level: 0, origin: [0, strip.first_row as u32], size };
            let rgba: &[u8] = bytemuck::cast_slice(strip.rows);
            builder.uploader.upload_to_image(self.image, region, rgba);
            builder.uploader.uploaded.textures += rgba.len();
        }
    }
}
