//! M2: models, in versions 256 and 257.

mod animation;
mod batch;
mod mesh;

pub(super) use animation::rotation;
use std::cell::OnceCell;

use benilla_scene::limits::is_position;
use benilla_scene::{Model, ModelDesc, Texture};
use glam::Vec3;

use super::span::{Budget, Fields, Span};
use crate::{Error, Feature, Name, Result, Source, limits};

const HEADER: usize = 324;

/// An index that names nothing.
const NO_INDEX: usize = 0xFFFF;

/// An array in the header: what it is called, and where its count and offset are.
#[derive(Clone, Copy)]
struct Array(&'static str, usize);

const GLOBAL_SEQUENCES: Array = Array("the global sequences", 0x14);
const SEQUENCES: Array = Array("the sequences", 0x1C);
const BONES: Array = Array("the bones", 0x34);
const VERTICES: Array = Array("the vertices", 0x44);
const VIEWS: Array = Array("the views", 0x4C);
const COLORS: Array = Array("the colours", 0x54);
const TEXTURES: Array = Array("the textures", 0x5C);
const TRANSPARENCIES: Array = Array("the transparencies", 0x64);
const UV_ANIMATIONS: Array = Array("the UV animations", 0x74);
const MATERIALS: Array = Array("the materials", 0x84);
const TEXTURE_LOOKUP: Array = Array("the texture lookup", 0x94);
const COORDINATE_LOOKUP: Array = Array("the coordinate lookup", 0x9C);
const TRANSPARENCY_LOOKUP: Array = Array("the transparency lookup", 0xA4);
const UV_ANIMATION_LOOKUP: Array = Array("the UV animation lookup", 0xAC);
const LIGHTS: Array = Array("the lights", 0x11C);
/// Only version 257 has this array.
const STAGE_OPERATIONS: Array = Array("the stage operations", 0x144);

/// Only their counts are read.
const RIBBONS: usize = 0x134;
const PARTICLES: usize = 0x13C;

pub(crate) struct M2<'a> {
    file: Span<'a>,
    header: &'a [u8; HEADER],
    read: Budget,
    /// The first fault in a part that the mesh can do without.
    pub skipped: OnceCell<Error>,
}

/// Where a model takes a texture from.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Paint {
    Named(Name),
    /// One of a creature's three skins, from 0.
    Skin(usize),
    /// A character's body or hair, or an item.
    Other,
}

impl<'a> M2<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        const SUPPORTED: &str = "M2 versions 256 and 257";
        let file = Span::new(source);
        match file.bytes.first_chunk() {
            Some(b"MD21") => return Err(file.unsupported("a chunked M2 (MD21)", SUPPORTED)),
            Some(b"MDLX") => return Err(file.unsupported("an MDX model", SUPPORTED)),
            _ => file.expect_magic(b"MD20")?,
        }
        let version: u32 = file.record::<4>("the version", 4)?.at(0);
        if !matches!(version, 256 | 257) {
            return Err(file.unsupported(format_args!("M2 version {version}"), SUPPORTED));
        }
        let read = Budget::new("bytes in arrays", file.bytes.len() + limits::ARRAY_OVERLAP);
        Ok(Self { file, header: file.record("the header", 0)?, read, skipped: OnceCell::new() })
    }

    pub fn version(&self) -> u32 {
        self.header.at(4)
    }

    /// The array that a count and an offset describe, of items `size` bytes long.
    fn array(&self, place: &'static str, [count, at]: [u32; 2], size: usize) -> Result<Span<'a>> {
        let array = self.file.part(place, at as usize, (count as usize).saturating_mul(size))?;
        self.read.spend(self.file.file, array.bytes.len())?;
        Ok(array)
    }

    /// The count and the offset of an array in the header.
    fn extent(&self, Array(_, field): Array) -> Result<[usize; 2]> {
        let words = self.file.record::<8>("the header", field)?;
        Ok([words.long(0), words.long(4)])
    }

    fn table(&self, array: Array, size: usize) -> Result<Span<'a>> {
        let [count, at] = self.extent(array)?;
        self.file.part(array.0, at, count.saturating_mul(size))
    }

    /// One record of an array, or `None` if `index` is out of range. The rest of the array need
    /// not be sound.
    fn entry<const N: usize>(&self, array: Array, index: usize) -> Result<Option<&'a [u8; N]>> {
        let [count, at] = self.extent(array)?;
        if index >= count || index == NO_INDEX {
            return Ok(None);
        }
        self.file.record(array.0, at.saturating_add(index * N)).map(Some)
    }

    fn records<const N: usize>(&self, array: Array) -> Result<&'a [[u8; N]]> {
        Ok(self.table(array, N)?.records())
    }

    /// Notes a flaw in a part that the model can do without.
    fn skip(&self, flaw: Error) {
        self.skipped.get_or_init(|| flaw);
    }

    /// The part, or its neutral value if it is flawed.
    fn or_skip<T: Default>(&self, part: Result<T>) -> T {
        part.map_err(|flaw| self.skip(flaw)).unwrap_or_default()
    }

    /// Every texture that it lists and that can be read, with its flags.
    pub fn paints(&self) -> Result<Vec<(Paint, u32)>> {
        let indices = 0..self.texture_count()?;
        Ok(indices.filter_map(|index| self.or_skip(self.paint(index))).collect())
    }

    fn texture_count(&self) -> Result<usize> {
        let [count, _] = self.extent(TEXTURES)?;
        self.file.limit("textures", count, limits::TEXTURES)
    }

    /// The texture with this number and its flags, if there is one.
    fn paint(&self, index: usize) -> Result<Option<(Paint, u32)>> {
        let Some(record) = self.entry::<16>(TEXTURES, index)? else { return Ok(None) };
        let paint = match record.long(0) {
            0 => Paint::Named(self.texture_name(record.long(8), record.long(12))?),
            kind @ 11..=13 => Paint::Skin(kind - 11),
            _ => Paint::Other,
        };
        Ok(Some((paint, record.at(4))))
    }

    /// A name runs to its NUL, since mods often lengthen one and leave its count as it was.
    fn texture_name(&self, count: usize, offset: usize) -> Result<Name> {
        const PLACE: &str = "a texture's name";
        if count < 2 {
            return Ok(Name::from(&b""[..]));
        }
        let text = self.file.skip(offset).named(PLACE, limits::NAME_BYTES + 1);
        if !text.bytes.contains(&0) {
            // The file may have been cut short inside the name.
            self.file.part(PLACE, offset, count)?;
        }
        text.name(0)
    }

    pub fn not_drawn(&self) -> Vec<Feature> {
        let directional =
            self.or_skip(self.records(LIGHTS)).iter().any(|light| !animation::is_point(light));
        let features = [
            (self.header.long(PARTICLES) > 0).then_some(Feature::Particles),
            (self.header.long(RIBBONS) > 0).then_some(Feature::Ribbons),
            directional.then_some(Feature::DirectionalLights),
        ];
        features.into_iter().flatten().collect()
    }

    /// The whole model. `load` is asked once for each texture that a batch uses.
    pub fn model(&self, load: impl Fn(&Paint) -> Texture) -> Result<Model> {
        let mesh::Mesh { vertices, indices, batches } = self.mesh(load)?;
        let bones = self.bones()?;
        let ([min, max], radius) = (self.header.at::<[Vec3; 2]>(0xB4), self.header.at::<f32>(0xCC));
        let center = min.midpoint(max);
        // Mods often leave these unset.
        let sane = is_position(center) && is_position(Vec3::splat(radius)) && radius > 0.0;
        let desc = ModelDesc {
            vertices,
            indices,
            batches,
            lights: self.or_skip(self.lights(bones.len())),
            bones,
            sequences: self.sequences()?,
            attachment_points: Vec::new(),
            sphere: sane.then_some((center, radius)),
        };
        Model::new(desc).map_err(Error::refused(self.file.file))
    }
}
