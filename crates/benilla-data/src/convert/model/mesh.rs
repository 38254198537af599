//! An M2's vertices, and the view that draws them.

use benilla_scene::limits::is_position;
use benilla_scene::{Batch, Texture, Vertex};

use super::batch::BatchConverter;
use crate::{
    Result,
    convert::numbers::finite_or_zero,
    formats::{
        m2::{
            M2File, M2Texture,
            records::{M2Batch, M2Submesh, M2Vertex, M2View},
        },
        span::{Records, RunningLimit},
    },
    limits,
};

/// A vertex names its bones in a byte, so no view can use more.
const MAX_PALETTE_SIZE: u32 = 256;

/// The vertices of a model, with the indices and batches of the view that is drawn.
#[derive(Default)]
pub(super) struct ViewMesh {
    pub vertices: Vec<Vertex>,
    pub indices: Vec<u32>,
    pub batches: Vec<Batch>,
}

impl ViewMesh {
    /// Reads the view with the most bones that fit the palette, and the later one on a tie.
    pub fn read(m2: &M2File, load: impl FnMut(&M2Texture) -> Texture) -> Result<Self> {
        let vertices = m2.vertices().all()?.iter().map(vertex).collect();
        let mut mesh = Self { vertices, ..Self::default() };
        let fitting_bones =
            |view: &M2View| (view.palette_size <= MAX_PALETTE_SIZE).then_some(view.palette_size);
        if let Some(view) = m2.views().all()?.iter().max_by_key(fitting_bones) {
            mesh.read_view(m2, &view, load)?;
        }
        mesh.hide_stray_vertices(m2)?;
        Ok(mesh)
    }

    /// Fills in the indices and batches. An index that no batch draws is left as 0.
    fn read_view(
        &mut self,
        m2: &M2File,
        view: &M2View,
        load: impl FnMut(&M2Texture) -> Texture,
    ) -> Result<()> {
        let vertex_list = m2.array::<u16>("a view's vertex list", view.vertex_list)?;
        let indices = m2.array::<u16>("a view's indices", view.indices)?;
        let submeshes = m2.array::<M2Submesh>("a view's submeshes", view.submeshes)?;
        let batches = m2.array::<M2Batch>("a view's batches", view.batches)?;
        m2.file.limit("batches", batches.len(), limits::BATCHES)?;

        if !self.vertices.is_empty() {
            self.indices = vec![0; indices.len()];
        }
        let mut converter = BatchConverter::new(m2, load)?;
        let drawn = RunningLimit::new("indices in its batches", limits::DRAWN_INDICES);
        for batch in batches.iter() {
            let submesh = submeshes.require(batch.submesh.into());
            let Some(submesh) = m2.flaws.note(submesh) else { continue };
            let count = usize::from(submesh.index_count) / 3 * 3;
            let first = if count == 0 { 0 } else { usize::from(submesh.first_index) };
            let entries = indices.part("a submesh's indices", first, count)?;
            drawn.spend(m2.file.file, count)?;
            for (position, entry) in (first..).zip(entries.iter()) {
                let vertex = self.listed_vertex(&vertex_list, entry)?;
                self.indices[position] = vertex;
            }
            let range = first as u32..(first + count) as u32;
            self.batches.push(converter.batch(&batch, &submesh, range)?);
        }
        Ok(())
    }

    /// The index of the vertex that an entry of a view's vertex list names.
    fn listed_vertex(&self, list: &Records<u16>, entry: u16) -> Result<u32> {
        let vertex = list.require(entry.into())?;
        let count = self.vertices.len();
        if usize::from(vertex) >= count {
            return Err(list.span.damaged(format_args!("it names vertex {vertex} of {count}")));
        }
        Ok(vertex.into())
    }

    /// Collapses each triangle that has a corner at no position, such as NaN. The stray vertex
    /// moves onto a valid one, so that it does not stretch the model's bounds.
    fn hide_stray_vertices(&mut self, m2: &M2File) -> Result<()> {
        let Self { vertices, indices, batches } = self;
        let is_stray = |vertex: &Vertex| !is_position(vertex.position);
        let Some(first) = vertices.iter().position(is_stray) else { return Ok(()) };
        let flaw = m2.vertices().all()?.span.damaged(format_args!(
            "vertex {first} is at {:?}, which is out of range",
            vertices[first].position
        ));
        let Some(&valid) = vertices.iter().find(|vertex| !is_stray(vertex)) else {
            return Err(flaw);
        };
        m2.flaws.add(flaw);
        for batch in batches {
            let corners = &mut indices[batch.indices.start as usize..batch.indices.end as usize];
            for triangle in corners.as_chunks_mut::<3>().0 {
                if triangle.iter().any(|&index| is_stray(&vertices[index as usize])) {
                    *triangle = [triangle[0]; 3];
                }
            }
        }
        for vertex in vertices.iter_mut().filter(|vertex| is_stray(vertex)) {
            *vertex = valid;
        }
        Ok(())
    }
}

fn vertex(record: M2Vertex) -> Vertex {
    Vertex {
        position: record.position,
        weights: record.weights,
        bones: record.bones,
        normal: record.normal.map(finite_or_zero),
        uv: record.uv.map(|uv| uv.map(finite_or_zero)),
    }
}
