//! The mesh and the batches of a WMO's group.

use benilla_math::{
    color::Rgb8,
    portal,
    wmo::{BlendMode, Gloss, Surface},
};
use benilla_scene::limits::is_position;
use benilla_scene::{Group, GroupBatch, GroupVertex, LiquidKind, Reflection, Texture, Wrap};
use glam::Vec3;

use super::{
    doorways::light_doorways,
    liquid::{SharedCells, pool},
    portals::group_of_kind,
    root::GroupFogs,
};
use crate::{
    Name, Result, Source,
    convert::{
        numbers::{checked_position, finite_or_zero},
        texture::UNNAMED_TEXTURE,
    },
    formats::{
        records::Bgra,
        span::{Flaws, RunningLimit},
        wmo::{
            WmoGroup, WmoRoot,
            records::{WmoGroupHeader, WmoHeader, WmoMaterial},
        },
    },
};

/// Indices have 16 bits, so no later vertex can be drawn.
const MAX_VERTICES: usize = 1 << 16;

/// Parses a group's file, and checks each vertex that a batch draws. Others may hold anything.
pub(crate) fn parse_group(source: &Source) -> Result<WmoGroup<'_>> {
    let file = WmoGroup::parse(source)?;
    let indices = file.indices();
    let positions = file.positions();
    let mut needed = 0;
    for batch in &file.batches {
        let drawn = indices.part("a batch", batch.indices.start as usize, batch.indices.len())?;
        for index in drawn.iter().map(usize::from) {
            let Some(position) = positions.get(index) else {
                let count = positions.len();
                return Err(indices.span.damaged(format!("it names vertex {index} of {count}")));
            };
            checked_position(position, positions.span)?;
            needed = needed.max(index + 1);
        }
    }
    file.require_uncut_vertices(needed)?;
    Ok(file)
}

/// How many vertices, indices and points of liquid converting a group keeps or visits.
pub(crate) fn mesh_elements(file: &WmoGroup) -> usize {
    let vertices = file.positions().len().min(MAX_VERTICES);
    let indices = file.indices().len().max(file.drawn_index_count());
    vertices + indices + file.max_liquid_vertices() + file.doodad_references().len()
}

/// Converts the groups of one building, with the materials, portals and fogs of its root.
pub(crate) struct GroupConverter<'a> {
    root: &'a WmoRoot<'a>,
    /// Limits the pairs of a vertex and a corner of a doorway.
    pairs: &'a RunningLimit,
    shared_cells: SharedCells,
}

impl<'a> GroupConverter<'a> {
    pub fn new(root: &'a WmoRoot<'a>, pairs: &'a RunningLimit) -> Self {
        Self { root, pairs, shared_cells: SharedCells::default() }
    }

    /// Converts group `number`, without its portals. `file` must come from [`parse_group`].
    ///
    /// A liquid, a fog or a texture's name that cannot be read is noted in `flaws`, and left out.
    pub fn group(
        &mut self,
        number: usize,
        file: &WmoGroup,
        flaws: &Flaws,
        load: impl Fn(&Name) -> Texture,
    ) -> Result<Group> {
        let batches = self.batches(file, flaws, load)?;
        let vertices = vertices(file);
        // Only an index that no batch draws can be out of range.
        let indices = match (vertices.len() as u32).checked_sub(1) {
            Some(last) => file.indices().iter().map(|index| last.min(index.into())).collect(),
            None => Vec::new(),
        };
        let kind = group_of_kind(self.root, number, file.header.flags);
        let fogs = if kind.is_exterior() {
            GroupFogs::default()
        } else {
            flaws.note(GroupFogs::read(self.root, file.header.fogs)).unwrap_or_default()
        };
        let mut group = Group {
            vertices,
            indices,
            batches,
            solid: marked_triangles(file, portal::is_solid),
            stops_camera: marked_triangles(file, portal::stops_camera),
            shows_skybox: file.header.has(WmoGroupHeader::SHOWS_SKYBOX),
            pool: flaws.note(pool(file, self.root, &mut self.shared_cells)).flatten(),
            flooded: self.flooding_liquid(file),
            fogs: fogs.base.into_iter().collect(),
            blended_fogs: fogs.blended,
            ..kind
        };
        light_doorways(&mut group, file, self.root, self.pairs)?;
        Ok(group)
    }

    fn batches(
        &self,
        file: &WmoGroup,
        flaws: &Flaws,
        load: impl Fn(&Name) -> Texture,
    ) -> Result<Vec<GroupBatch>> {
        let WmoGroupHeader { flags, batch_counts, .. } = file.header;
        let materials = self.root.materials();
        let has_colors = !file.colors().is_empty();
        let mut batches = Vec::with_capacity(file.batches.len());
        for (number, batch) in file.batches.iter().enumerate() {
            if batch.indices.is_empty() {
                continue;
            }
            let material = materials.require(batch.material)?;
            let name = flaws.note(self.root.texture_name(&material)).flatten();
            let unlit = material.has(WmoMaterial::UNLIT);
            let surface = Surface::of_batch(flags, batch_counts, number, unlit);
            let wrap = |clamp| if material.has(clamp) { Wrap::Clamp } else { Wrap::Repeat };
            let glows = material.has(WmoMaterial::GLOWS_AT_NIGHT);
            batches.push(GroupBatch {
                indices: batch.indices.clone(),
                texture: load(&name.unwrap_or_else(|| UNNAMED_TEXTURE.into())),
                wrap: [wrap(WmoMaterial::CLAMP_U), wrap(WmoMaterial::CLAMP_V)],
                surface: if has_colors { surface } else { surface.without_colors() },
                blend: BlendMode::from_index(material.blend_mode).unwrap_or(BlendMode::Alpha),
                unfogged: material.has(WmoMaterial::UNFOGGED),
                two_sided: material.has(WmoMaterial::TWO_SIDED),
                window: material.has(WmoMaterial::WINDOW),
                night_glow: if glows { material.emissive_color.rgb() } else { Rgb8::BLACK },
                reflection: flaws.note(self.reflection(&material, surface, &load)).flatten(),
            });
        }
        Ok(batches)
    }

    /// What a batch reflects. `surface` is the kind that its place in the group gives it.
    fn reflection(
        &self,
        material: &WmoMaterial,
        surface: Surface,
        load: impl Fn(&Name) -> Texture,
    ) -> Result<Option<Reflection>> {
        let with_map = match Gloss::of_batch(surface, material.shader) {
            None => return Ok(None),
            Some(Gloss::Specular) => return Ok(Some(Reflection::Specular)),
            Some(Gloss::Environment) => Reflection::Environment,
            Some(Gloss::EnvironmentMetal) => Reflection::EnvironmentMetal,
        };
        let name = self.root.second_texture_name(material)?;
        Ok(name.map(|name| with_map(load(&name))))
    }

    /// The liquid that fills the whole group, if one does.
    fn flooding_liquid(&self, file: &WmoGroup) -> Option<LiquidKind> {
        if self.root.header.flags & WmoHeader::LATER_LIQUIDS != 0 {
            return None;
        }
        LiquidKind::of_wmo_cell(u8::try_from(file.header.liquid).ok()?)
    }
}

/// Whether each triangle's MOPY flags pass `test`. One with a corner that is junk does not, and nor
/// does one that MOPY leaves out. With no MOPY at all, the list is empty.
fn marked_triangles(file: &WmoGroup, test: fn(u8) -> bool) -> Vec<bool> {
    let faces = file.faces();
    let indices = file.indices();
    let positions = file.positions();
    if faces.is_empty() || positions.is_empty() {
        return Vec::new();
    }
    let is_placed = |place: usize| {
        let position = indices.get(place).and_then(|index| positions.get(index.into()));
        position.is_some_and(is_position)
    };
    let is_marked = |triangle: usize| {
        faces.get(triangle).is_some_and(|face| test(face.flags))
            && (3 * triangle..3 * triangle + 3).all(is_placed)
    };
    (0..indices.len() / 3).map(is_marked).collect()
}

fn vertices(file: &WmoGroup) -> Vec<GroupVertex> {
    let mut normals = file.normals().iter();
    let mut uvs = file.uvs().iter();
    let mut colors = file.colors().iter();
    // A vertex with no colour takes the last one before it, or else white.
    let mut color = [u8::MAX; 4];
    let positions = file.positions().iter().take(MAX_VERTICES);
    let mut vertices = Vec::with_capacity(positions.len());
    for position in positions {
        color = colors.next().map_or(color, Bgra::rgba);
        vertices.push(GroupVertex {
            position: if is_position(position) { position } else { Vec3::ZERO },
            normal: normals.next().unwrap_or_default().map(finite_or_zero),
            uv: uvs.next().unwrap_or_default().map(finite_or_zero),
            color,
        });
    }
    vertices
}
