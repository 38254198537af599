//! M2: models, in versions 256 and 257.

mod emitter;
pub(crate) mod records;
mod ribbon;
mod table;

use std::mem::offset_of;

use bytemuck::Pod;
pub(crate) use emitter::M2Emitter;
use glam::Vec3;
use records::{
    M2Array, M2Attachment, M2Bone, M2Camera, M2Color, M2Event, M2Fallback, M2Header, M2Light,
    M2Material, M2Motion, M2Sequence, M2TextureRecord, M2Track, M2Vertex, M2View,
};
pub(crate) use ribbon::M2Ribbon;
pub(crate) use table::{M2Table, NO_INDEX};

use super::span::{FileSpan, Flaws, Records, RunningLimit};
use crate::{Name, Result, Source, limits};

/// An M2 file. Its arrays are checked as they are read.
pub(crate) struct M2File<'a> {
    pub file: FileSpan<'a>,
    pub header: M2Header,
    /// The first fault in a part that the mesh can do without.
    pub flaws: Flaws,
    /// The arrays of records may overlap, so the bytes read from them are limited.
    array_bytes: RunningLimit,
}

/// A texture that an M2 lists.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct M2Texture {
    /// The texture type: 0 for a named file, 1 for a character's body, 2 for an item or a cloak,
    /// 6 for hair, 8 for fur, and 11 to 13 for a creature's skins.
    pub kind: u32,
    pub origin: TextureOrigin,
    /// Whether it repeats along u and along v. If not, it is clamped.
    pub repeats: [bool; 2],
}

/// Where a model takes a texture from.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
pub(crate) enum TextureOrigin {
    /// A file that the model names. The name may be empty.
    Named(Name),
    /// One of a creature's three skins, from 0.
    CreatureSkin(usize),
    /// A character's body or hair, or an item's texture.
    CharacterOrItem,
}

impl<'a> M2File<'a> {
    pub fn parse(source: &'a Source) -> Result<Self> {
        const SUPPORTED: &str = "M2 versions 256 and 257";
        let file = FileSpan::new(source);
        match file.bytes.first_chunk() {
            Some(b"MD21") => return Err(file.unsupported("a chunked M2 (MD21)", SUPPORTED)),
            Some(b"MDLX") => return Err(file.unsupported("an MDX model", SUPPORTED)),
            _ => file.expect_magic(b"MD20")?,
        }
        let version: u32 = file.read("the version", offset_of!(M2Header, version))?;
        if !matches!(version, 256 | 257) {
            return Err(file.unsupported(format_args!("M2 version {version}"), SUPPORTED));
        }
        Ok(Self {
            file,
            header: file.read("the header", 0)?,
            flaws: Flaws::default(),
            array_bytes: RunningLimit::new(
                "bytes in arrays",
                file.bytes.len() + limits::ARRAY_OVERLAP,
            ),
        })
    }

    /// Reads an array that a record points to. An error calls it `name`.
    pub fn array<T: Pod>(&self, name: &'static str, array: M2Array) -> Result<Records<'a, T>> {
        let records = M2Table::new(self.file, name, array).all()?;
        self.array_bytes.spend(self.file.file, records.span.bytes.len())?;
        Ok(records)
    }

    /// The length of each global sequence, in milliseconds.
    pub fn global_sequences(&self) -> M2Table<'a, u32> {
        M2Table::new(self.file, "the global sequences", self.header.global_sequences)
    }

    pub fn sequences(&self) -> M2Table<'a, M2Sequence> {
        M2Table::new(self.file, "the sequences", self.header.sequences)
    }

    /// The index of the first sequence with each animation id.
    pub fn sequence_lookup(&self) -> M2Table<'a, u16> {
        M2Table::new(self.file, "the sequence lookup", self.header.sequence_lookup)
    }

    /// What plays for each wanted animation id.
    pub fn animation_fallbacks(&self) -> M2Table<'a, M2Fallback> {
        M2Table::new(self.file, "the animation fallbacks", self.header.animation_fallbacks)
    }

    /// The index of the bone with each role.
    pub fn key_bone_lookup(&self) -> M2Table<'a, u16> {
        M2Table::new(self.file, "the key bone lookup", self.header.key_bone_lookup)
    }

    pub fn events(&self) -> M2Table<'a, M2Event> {
        M2Table::new(self.file, "the events", self.header.events)
    }

    pub fn bones(&self) -> M2Table<'a, M2Bone> {
        M2Table::new(self.file, "the bones", self.header.bones)
    }

    pub fn vertices(&self) -> M2Table<'a, M2Vertex> {
        M2Table::new(self.file, "the vertices", self.header.vertices)
    }

    /// Three for each triangle of the collision mesh.
    pub fn collision_indices(&self) -> M2Table<'a, u16> {
        M2Table::new(self.file, "the collision indices", self.header.collision_indices)
    }

    pub fn collision_positions(&self) -> M2Table<'a, Vec3> {
        M2Table::new(self.file, "the collision vertices", self.header.collision_vertices)
    }

    pub fn views(&self) -> M2Table<'a, M2View> {
        M2Table::new(self.file, "the views", self.header.views)
    }

    pub fn colors(&self) -> M2Table<'a, M2Color> {
        M2Table::new(self.file, "the colours", self.header.colors)
    }

    /// Tracks of `i16` keys, out of 32767.
    pub fn transparencies(&self) -> M2Table<'a, M2Track> {
        M2Table::new(self.file, "the transparencies", self.header.transparencies)
    }

    pub fn uv_animations(&self) -> M2Table<'a, M2Motion> {
        M2Table::new(self.file, "the UV animations", self.header.uv_animations)
    }

    pub fn materials(&self) -> M2Table<'a, M2Material> {
        M2Table::new(self.file, "the materials", self.header.materials)
    }

    pub fn lights(&self) -> M2Table<'a, M2Light> {
        M2Table::new(self.file, "the lights", self.header.lights)
    }

    pub fn cameras(&self) -> M2Table<'a, M2Camera> {
        M2Table::new(self.file, "the cameras", self.header.cameras)
    }

    /// The index of the portrait's camera, and then of the character pane's.
    pub fn camera_lookup(&self) -> M2Table<'a, u16> {
        M2Table::new(self.file, "the camera lookup", self.header.camera_lookup)
    }

    pub fn emitters(&self) -> M2Table<'a, M2Emitter> {
        M2Table::new(self.file, "the particle emitters", self.header.particles)
    }

    pub fn ribbons(&self) -> M2Table<'a, M2Ribbon> {
        M2Table::new(self.file, "the ribbons", self.header.ribbons)
    }

    pub fn attachments(&self) -> M2Table<'a, M2Attachment> {
        M2Table::new(self.file, "the attachments", self.header.attachments)
    }

    /// The index of the attachment with each id.
    pub fn attachment_lookup(&self) -> M2Table<'a, u16> {
        M2Table::new(self.file, "the attachment lookup", self.header.attachment_lookup)
    }

    pub fn texture_lookup(&self) -> M2Table<'a, u16> {
        M2Table::new(self.file, "the texture lookup", self.header.texture_lookup)
    }

    pub fn coordinate_lookup(&self) -> M2Table<'a, u16> {
        M2Table::new(self.file, "the coordinate lookup", self.header.coordinate_lookup)
    }

    pub fn transparency_lookup(&self) -> M2Table<'a, u16> {
        M2Table::new(self.file, "the transparency lookup", self.header.transparency_lookup)
    }

    pub fn uv_animation_lookup(&self) -> M2Table<'a, u16> {
        M2Table::new(self.file, "the UV animation lookup", self.header.uv_animation_lookup)
    }

    /// The operation of each texture stage, which only version 257 has.
    pub fn stage_operations(&self) -> Result<Option<M2Table<'a, u16>>> {
        if self.header.version == 256 {
            return Ok(None);
        }
        let array = self.file.read("the header", size_of::<M2Header>())?;
        Ok(Some(M2Table::new(self.file, "the stage operations", array)))
    }

    pub fn texture_count(&self) -> Result<usize> {
        self.file.limit("textures", self.header.textures.count as usize, limits::TEXTURES)
    }

    /// Every texture that can be read. One that cannot is noted in [`Self::flaws`].
    pub fn textures(&self) -> Result<Vec<M2Texture>> {
        let indices = 0..self.texture_count()?;
        Ok(indices.filter_map(|index| self.flaws.note(self.texture(index))?).collect())
    }

    /// The texture with this index, if there is one.
    pub fn texture(&self, index: usize) -> Result<Option<M2Texture>> {
        let table = M2Table::new(self.file, "the textures", self.header.textures);
        let Some(M2TextureRecord { kind, flags, name }) = table.get(index)? else {
            return Ok(None);
        };
        let origin = match kind {
            0 => TextureOrigin::Named(self.name("a texture's name", name)?),
            11..=13 => TextureOrigin::CreatureSkin(kind as usize - 11),
            _ => TextureOrigin::CharacterOrItem,
        };
        Ok(Some(M2Texture { kind, origin, repeats: [flags & 0x1 != 0, flags & 0x2 != 0] }))
    }

    /// Reads the name of another file. An error calls it `place`.
    ///
    /// A name runs to its NUL, since mods often lengthen one and leave its count as it was.
    pub fn name(&self, place: &'static str, name: M2Array) -> Result<Name> {
        if name.count < 2 {
            return Ok(Name::default());
        }
        let text = self.file.skip(name.offset as usize).named(place, limits::NAME_BYTES + 1);
        if !text.bytes.contains(&0) {
            // The file may have been cut short inside the name.
            self.file.part(place, name.offset as usize, name.count as usize)?;
        }
        text.name(0)
    }
}
