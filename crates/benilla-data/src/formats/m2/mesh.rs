//! An M2's vertices, and the view that draws them.

use benilla_scene::limits::is_position;
use benilla_scene::{Batch, Texture, Vertex};

use super::batch::Textures;
use super::{M2, Paint, VERTICES, VIEWS};
use crate::{
    Result,
    formats::span::{Budget, Fields},
    limits,
};

/// A vertex names its bones in a byte, so no view can use more.
const PALETTE: usize = 256;

#[derive(Default)]
pub(super) struct Mesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub batches: Vec<Batch>,
}

impl M2<'_> {
    pub(super) fn mesh(&self, load: impl Fn(&Paint) -> Texture) -> Result<Mesh> {
        let mut mesh = Mesh { vertices: self.vertices()?, ..Mesh::default() };
        let views = self.records::<44>(VIEWS)?.iter();
        let fitting_bones = |view: &&[u8; 44]| Some(view.long(40)).filter(|&n| n <= PALETTE);
        if let Some(view) = views.max_by_key(fitting_bones) {
            self.read_view(view, &mut mesh, load)?;
        }
        self.hide_stray_vertices(&mut mesh)?;
        Ok(mesh)
    }

    fn vertices(&self) -> Result<Vec<Vertex>> {
        let read = |record: &[u8; 48]| Vertex {
            position: record.at(0),
            weights: record.at(12),
            bones: record.at(16),
            normal: record.finite(20).into(),
            uv: [32, 40].map(|offset| record.finite(offset).into()),
        };
        Ok(self.records(VERTICES)?.iter().map(read).collect())
    }

    /// Fills in the indices and batches of `mesh`. An index that no batch draws is left as 0.
    fn read_view(
        &self,
        view: &[u8; 44],
        mesh: &mut Mesh,
        load: impl Fn(&Paint) -> Texture,
    ) -> Result<()> {
        let list = self.array("a view's vertex list", view.at(0), 2)?;
        let corners = self.array("a view's indices", view.at(8), 2)?;
        let submeshes = self.array("a view's submeshes", view.at(24), 32)?;
        let records = self.array("a view's batches", view.at(32), 24)?.records::<24>();
        self.file.limit("batches", records.len(), limits::BATCHES)?;

        let vertices = mesh.vertices.len();
        let vertex_of = |entry: u16| match list.nth::<2>(entry.into())?.short(0) {
            vertex if vertex < vertices => Ok(vertex as u32),
            vertex => Err(list.damaged(format_args!("it names vertex {vertex} of {vertices}"))),
        };
        if vertices > 0 {
            mesh.indices = vec![0; corners.records::<2>().len()];
        }
        let mut textures = Textures::new(self, load)?;
        let drawn = Budget::new("indices in its batches", limits::DRAWN_INDICES);
        for record in records {
            let submesh = self.or_skip(submeshes.nth::<32>(record.short(4)).map(Some));
            let Some(submesh) = submesh else { continue };
            let count = submesh.short(10) / 3 * 3;
            let first = if count == 0 { 0 } else { submesh.short(8) };
            let entries = corners.part("a submesh's indices", 2 * first, 2 * count)?;
            drawn.spend(self.file.file, count)?;
            for (place, entry) in (first..).zip(entries.values()) {
                let vertex = vertex_of(entry)?;
                mesh.indices[place] = vertex;
            }
            let indices = first as u32..(first + count) as u32;
            mesh.batches.push(self.batch(record, submesh, indices, &mut textures)?);
        }
        Ok(())
    }

    /// Collapses each triangle that has a corner at no position, such as NaN. The stray vertex
    /// moves onto a sound one, so that it does not stretch the model's bounds.
    fn hide_stray_vertices(&self, mesh: &mut Mesh) -> Result<()> {
        let Mesh { vertices, indices, batches } = mesh;
        let is_stray = |vertex: &Vertex| !is_position(vertex.position);
        let Some(first) = vertices.iter().position(is_stray) else { return Ok(()) };
        let flaw = self.table(VERTICES, 48)?.damaged(format_args!(
            "vertex {first} is at {:?}, which is out of range",
            vertices[first].position
        ));
        let Some(&sound) = vertices.iter().find(|vertex| !is_stray(vertex)) else {
            return Err(flaw);
        };
        self.skip(flaw);
        for batch in batches {
            let corners = &mut indices[batch.indices.start as usize..batch.indices.end as usize];
            for triangle in corners.as_chunks_mut::<3>().0 {
                if triangle.iter().any(|&index| is_stray(&vertices[index as usize])) {
                    *triangle = [triangle[0]; 3];
                }
            }
        }
        for vertex in vertices.iter_mut().filter(|vertex| is_stray(vertex)) {
            *vertex = sound;
        }
        Ok(())
    }
}
