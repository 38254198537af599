//! Loads each texture once, and finds stand-ins for those that are missing.

use std::sync::Arc;

use benilla_scene::{LiquidKind, Texture};

use super::{cache::Cache, reader::ReportingReader, stand_in::StandIns};
use crate::{
    Name, Result, Warning,
    convert::texture::{self, AlphaChannel},
    formats::texture::TextureFile,
};

const ENDINGS: [&str; 2] = [".blp", ".tga"];

#[derive(Debug)]
pub(super) struct TextureLoader {
    reader: Arc<ReportingReader>,
    textures: Cache<Texture>,
    /// Textures with alpha 0, for terrain that has no sheen mask.
    matte: Cache<Texture>,
    pub stand_ins: StandIns,
}

impl TextureLoader {
    pub fn new(reader: Arc<ReportingReader>) -> Self {
        let stand_ins = StandIns::new();
        Self { reader, textures: Cache::default(), matte: Cache::default(), stand_ins }
    }

    /// A texture, with no warning if it is missing.
    pub fn find(&self, name: &Name) -> Option<Texture> {
        self.textures.get(name, || self.load(name, AlphaChannel::Keep))
    }

    /// A texture, or its stand-in.
    pub fn get(&self, name: &Name) -> Texture {
        self.find(name).unwrap_or_else(|| {
            self.warn_if_missing(name);
            self.stand_ins.opaque(name)
        })
    }

    /// A texture that the model or building `owner` names. Mods often keep it beside the owner.
    pub fn get_for(&self, owner: &Name, name: &Name) -> Texture {
        let beside_owner = || self.find(&owner.sibling(&name.base()));
        self.find(name).or_else(beside_owner).unwrap_or_else(|| self.get(name))
    }

    /// A layer of terrain: its `_s` twin, whose alpha is the sheen mask, or else itself with none.
    pub fn terrain_layer(&self, name: &Name) -> Texture {
        if let Some(with_sheen) = self.find(&name.with_ending("_s.blp")) {
            return with_sheen;
        }
        let matte = self.matte.get(name, || self.load(name, AlphaChannel::Zero));
        matte.unwrap_or_else(|| {
            self.warn_if_missing(name);
            self.stand_ins.matte(name)
        })
    }

    /// The frames of a liquid's texture that are there. The first missing one gets a warning.
    pub fn liquid_frames(&self, kind: LiquidKind) -> Vec<Texture> {
        let mut frames = Vec::new();
        let mut first_missing = None;
        for name in liquid_frame_files(kind) {
            match self.find(&name) {
                Some(frame) => frames.push(frame),
                None => first_missing = first_missing.or(Some(name)),
            }
        }
        if let Some(name) = first_missing {
            self.reader.warn(Warning::MissingFrame(name));
        }
        frames
    }

    /// Whether a file is there that a texture's name may mean. It may be damaged.
    pub fn exists(&self, name: &Name) -> bool {
        let exists = |ending| self.reader.files.contains(name.with_ending(ending)).unwrap_or(true);
        ENDINGS.into_iter().any(exists)
    }

    /// Lets the textures that could not be loaded be tried again.
    pub fn forget_failures(&self) {
        self.textures.forget_failures();
        self.matte.forget_failures();
    }

    /// Forgets the textures that depend on a file.
    pub fn forget_file(&self, name: &Name) {
        self.textures.forget_file(name);
        self.matte.forget_file(name);
    }

    /// Drops the textures that nothing else uses.
    pub fn trim(&self) {
        self.textures.trim(Texture::is_shared);
        self.matte.trim(Texture::is_shared);
    }

    fn load(&self, name: &Name, alpha: AlphaChannel) -> Option<Texture> {
        let texture = self.read(name, alpha);
        if texture.is_err() && self.is_empty_file(name) {
            self.reader.warn(Warning::EmptyTexture(name.clone()));
            return None;
        }
        self.reader.or_report(texture).flatten()
    }

    fn read(&self, name: &Name, alpha: AlphaChannel) -> Result<Option<Texture>> {
        let Some(file) = TextureFile::find(&self.reader.files, name)? else { return Ok(None) };
        let claim = self.reader.meter.claim(&name.to_string(), file.kept_bytes()?)?;
        let texture = texture::texture(&file, name, alpha)?.named(name.to_string());
        claim.keep_for(texture.data().watch());
        Ok(Some(texture))
    }

    /// Warns of a texture that has no file. A damaged one is named by its error instead.
    pub fn warn_if_missing(&self, name: &Name) {
        if !self.exists(name) {
            self.reader.warn(Warning::MissingTexture(name.clone()));
        }
    }

    /// Whether each file that a texture's name may mean has zero bytes, or is absent.
    fn is_empty_file(&self, name: &Name) -> bool {
        ENDINGS.into_iter().all(|ending| match self.reader.files.read(name.with_ending(ending)) {
            Ok(Some(source)) => source.bytes().is_empty(),
            Ok(None) => true,
            Err(_) => false,
        })
    }
}

/// The names of the frames of a liquid's texture.
pub(crate) fn liquid_frame_files(kind: LiquidKind) -> impl Iterator<Item = Name> {
    let stem = match kind {
        LiquidKind::River => r"river\lake_a",
        LiquidKind::Ocean => r"ocean\ocean_h",
        LiquidKind::Magma => r"lava\lava",
        LiquidKind::Slime => r"slime\slime",
    };
    let numbers = 1..=benilla_math::water::FRAMES;
    numbers.map(move |number| format!(r"XTextures\{stem}.{number}.blp").into())
}
