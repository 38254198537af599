//! Composes each body texture of a character once.

use std::{borrow::Cow, sync::Arc};

use benilla_math::unit::{BODY_SIDE, BodyRegion, paint_texel};
use benilla_scene::{Size, Texture};
use image::{ImageBuffer, Rgba, imageops};

use super::{cache::Cache, reader::ReportingReader, textures::TextureLoader};
use crate::{BodyLayer, Error, Name, Result, Warning};

/// The side of the last mip level. In a smaller one, some regions would have no texel.
const SMALLEST_SIDE: u32 = 8;
/// Mods have larger skins than the game. The body follows them up to this side.
const LARGEST_SIDE: u32 = 2048;
/// What an error calls a composed texture.
const COMPOSED: &str = "a character's body texture";

#[derive(Debug)]
pub(super) struct BodyComposer {
    reader: Arc<ReportingReader>,
    textures: Arc<TextureLoader>,
    bodies: Cache<Texture, Vec<BodyLayer>>,
}

impl BodyComposer {
    pub fn new(reader: Arc<ReportingReader>, textures: Arc<TextureLoader>) -> Self {
        Self { reader, textures, bodies: Cache::default() }
    }

    /// The texture that these layers make, unless none of them is there.
    pub fn find(&self, layers: &[BodyLayer]) -> Option<Texture> {
        self.bodies.get(&layers.to_vec(), || self.reader.or_report(self.compose(layers))?)
    }

    /// Lets the bodies that could not be composed be tried again.
    pub fn forget_failures(&self) {
        self.bodies.forget_failures();
    }

    /// Forgets the bodies that depend on a file.
    pub fn forget_file(&self, name: &Name) {
        self.bodies.forget_file(name);
    }

    /// Drops the bodies that nothing else uses.
    pub fn trim(&self) {
        self.bodies.trim(Texture::is_shared);
    }

    fn compose(&self, layers: &[BodyLayer]) -> Result<Option<Texture>> {
        let load = |layer: &BodyLayer| Some((layer.region, self.layer_texture(layer)?));
        let mut overlays: Vec<_> = layers.iter().filter_map(load).collect();
        let skin = match overlays.first() {
            None => return Ok(None),
            Some((BodyRegion::Whole, _)) => overlays.remove(0).1,
            Some(_) => self.textures.stand_ins.opaque(&layers[0].file),
        };

        let first_side = skin.size().width.next_power_of_two().clamp(BODY_SIDE, LARGEST_SIDE);
        let sides = (0..=(first_side / SMALLEST_SIDE).ilog2()).map(|level| first_side >> level);
        let bytes = sides.clone().map(|side| 4 * Size::new(side, side).area()).sum();
        let claim = self.reader.meter.claim(COMPOSED, bytes)?;
        let levels = sides.map(|side| compose_level(side, &skin, &overlays)).collect();
        let body = Texture::with_levels(Size::new(first_side, first_side), levels)
            .map_err(Error::refused(COMPOSED))?;
        claim.keep_for(body.data().watch());
        Ok(Some(body))
    }

    /// A layer's file, or else its fallback. If neither is there, that gets a warning.
    fn layer_texture(&self, layer: &BodyLayer) -> Option<Texture> {
        let files = || std::iter::once(&layer.file).chain(&layer.fallback);
        let texture = files().find_map(|file| self.textures.find(file));
        if texture.is_none() && !files().any(|file| self.textures.exists(file)) {
            self.reader.warn(Warning::MissingBodyLayer(layer.file.clone()));
        }
        texture
    }
}

/// The RGBA bytes of the mip level whose sides are `side` long.
fn compose_level(side: u32, skin: &Texture, overlays: &[(BodyRegion, Texture)]) -> Vec<u8> {
    let mut level = texels_at_size(skin, Size::new(side, side)).into_owned();
    for (region, overlay) in overlays {
        let rect = region.rect(side);
        let overlay = texels_at_size(overlay, Size::new(rect.width, rect.height));
        let overlay_rows = overlay.as_chunks::<4>().0.chunks(rect.width as usize);
        let rows = level.as_chunks_mut::<4>().0.chunks_mut(side as usize).skip(rect.y as usize);
        for (row, overlay_row) in rows.zip(overlay_rows) {
            for (texel, &above) in row[rect.x as usize..].iter_mut().zip(overlay_row) {
                *texel = paint_texel(*texel, above);
            }
        }
    }
    level
}

/// A texture's own mip level of this size. If it has none, the nearest larger one is resized.
fn texels_at_size(texture: &Texture, size: Size) -> Cow<'_, [u8]> {
    let is_large_enough = |&level: &u32| {
        let own = texture.size().level(level);
        own.width >= size.width && own.height >= size.height
    };
    let level = (0..texture.level_count()).rfind(is_large_enough).unwrap_or(0);
    let own = texture.size().level(level);
    let texels = texture.rgba_rows(level, 0..own.height);
    if own == size {
        return texels;
    }
    let image = ImageBuffer::<Rgba<u8>, _>::from_raw(own.width, own.height, texels)
        .expect("a level fills its size");
    imageops::resize(&image, size.width, size.height, imageops::Triangle).into_raw().into()
}
