//! M2: models, in versions 256 and 257.

mod animation;
mod mesh;

pub(super) use animation::rotation;
use std::cell::OnceCell;

use benilla_frame::{Model, ModelDesc, Texture, limits::is_position};
use glam::Vec3;

use super::span::{Budget, Fields, Span};
use crate::{Error, Feature, Name, Result, Source, limits};

const HEADER: usize = 324;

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

    fn table(&self, Array(place, field): Array, size: usize) -> Result<Span<'a>> {
        let [count, at] = self.header.at::<[u32; 2]>(field).map(|number| number as usize);
        self.file.part(place, at, count.saturating_mul(size))
    }

    fn records<const N: usize>(&self, array: Array) -> Result<&'a [[u8; N]]> {
        Ok(self.table(array, N)?.records())
    }

    /// Converters often leave lights and UV animations malformed, which need not cost the mesh.
    fn or_skip<T: Default>(&self, part: Result<T>) -> T {
        part.map_err(|error| self.skipped.set(error)).unwrap_or_default()
    }

    /// Every texture that it lists, with its flags.
    pub fn paints(&self) -> Result<Vec<(Paint, u32)>> {
        let records = self.records::<16>(TEXTURES)?;
        self.file.limit("textures", records.len(), limits::TEXTURES)?;
        let read = |record: &[u8; 16]| {
            let name = self.array("a texture's name", record.at(8), 1)?.name(0)?;
            let paint = match record.long(0) {
                0 => Paint::Named(name),
                kind @ 11..=13 => Paint::Skin(kind - 11),
                _ => Paint::Other,
            };
            Ok((paint, record.at(4)))
        };
        records.iter().map(read).collect()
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
        let (vertices, bones) = (self.vertices()?, self.bones()?);
        let (indices, batches) = self.triangles(vertices.len(), load)?;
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
            sphere: sane.then_some((center, radius)),
        };
        Model::new(desc).map_err(Error::refused(self.file.file))
    }
}
