//! The methods of a scene that shape and paint the ground across the borders of chunks.

use std::collections::BTreeSet;

use benilla_math::grid::{CELL_SIZE, ChunkId};
use benilla_math::terrain::{VERTICES, vertex_uv};
use glam::{DVec2, Vec2};

use crate::brush::Brush;
use crate::chunk::Chunk;
use crate::error::Error;
use crate::scene::Scene;
use crate::texture::Texture;
use crate::tile::neighbour;

/// A vertex's normal depends on the heights within this many yards of it. That is one cell, and a
/// little for rounding.
const NORMAL_REACH: f32 = CELL_SIZE as f32 + 0.01;

fn vertex_point(id: ChunkId, vertex: usize) -> DVec2 {
    id.point(vertex_uv(vertex as u32))
}

/// Editing the ground.
impl Scene {
    /// Moves each vertex under a brush towards `target(point, height)`, as far as the brush is strong
    /// there, and works out the normals around it again.
    ///
    /// It returns the chunks that it changed, as they were. [`Self::set_chunks`] undoes it with those.
    ///
    /// ```
    /// use benilla_math::grid::ChunkId;
    /// use benilla_scene::{Brush, Chunk, Scene};
    ///
    /// let id = ChunkId::new(512, 512).unwrap();
    /// let middle = id.center().as_vec2();
    /// let mut scene = Scene::new();
    /// scene.set_chunk(id, Chunk::flat(0.0))?;
    ///
    /// let before = scene.sculpt(&Brush::new(middle, 10.0), |_, height| height + 3.0)?;
    /// assert!(scene.ground_height(middle) > Some(2.99));
    /// scene.set_chunks(before)?;
    /// assert_eq!(scene.chunk(id), Some(&Chunk::flat(0.0)));
    /// # Ok::<(), benilla_scene::Error>(())
    /// ```
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the brush or a new height is out of bounds. Nothing changes then.
    pub fn sculpt(
        &mut self,
        brush: &Brush,
        target: impl Fn(Vec2, f32) -> f32,
    ) -> Result<Vec<(ChunkId, Chunk)>, Error> {
        let mut before = self.edit_under(brush, NORMAL_REACH, |id, chunk| {
            for (vertex, height) in chunk.heights.iter_mut().enumerate() {
                let point = vertex_point(id, vertex);
                let strength = brush.strength_at(point);
                if strength > 0.0 {
                    *height += (target(point.as_vec2(), *height) - *height) * strength;
                }
            }
            Ok(())
        })?;
        for &(id, _) in &before {
            self.smooth_vertices(id, |vertex| {
                brush.distance(vertex_point(id, vertex)) < brush.radius + NORMAL_REACH
            });
        }
        before.retain(|(id, old)| self.chunk(*id) != Some(old));
        Ok(before)
    }

    /// Paints a texture on the ground, as strongly as the brush is at each texel.
    ///
    /// A chunk that lacks the texture gets a layer of it. Weights keep their four bits, unless the
    /// chunk has some of eight. It returns the chunks that it changed, as they were.
    ///
    /// # Errors
    ///
    /// [`Error::Invalid`] if the brush is out of bounds, and [`Error::Limit`] if a chunk under it
    /// has four other textures in use. Nothing changes then.
    pub fn paint(
        &mut self,
        brush: &Brush,
        texture: &Texture,
    ) -> Result<Vec<(ChunkId, Chunk)>, Error> {
        let mut before =
            self.edit_under(brush, 0.0, |id, chunk| brush.paint(id, chunk, texture))?;
        before.retain(|(id, old)| self.chunk(*id) != Some(old));
        Ok(before)
    }

    /// Adds or replaces several chunks, and returns those that they replace. So a list that undoes
    /// an edit gives the list that does it again.
    ///
    /// # Errors
    ///
    /// Those of [`Self::set_chunk`], for any of the chunks. Nothing changes then.
    pub fn set_chunks(
        &mut self,
        chunks: Vec<(ChunkId, Chunk)>,
    ) -> Result<Vec<(ChunkId, Chunk)>, Error> {
        chunks.iter().try_for_each(|(_, chunk)| chunk.check())?;
        let old = |&(id, _): &(ChunkId, Chunk)| Some((id, self.chunk(id)?.clone()));
        let before = chunks.iter().filter_map(old).collect();
        for (id, chunk) in chunks {
            self.set_chunk(id, chunk)?;
        }
        Ok(before)
    }

    /// Works out the normals of some chunks from their heights, after an edit of your own.
    ///
    /// The chunks around them get new normals too, at the vertices that they share with those and
    /// within a cell of them. No border then shows in the light. Chunks that the scene lacks are
    /// ignored.
    pub fn recompute_normals(&mut self, chunks: impl IntoIterator<Item = ChunkId>) {
        let edited: BTreeSet<_> =
            chunks.into_iter().filter(|&id| self.chunk(id).is_some()).collect();
        let affected: BTreeSet<_> = edited.iter().flat_map(|&id| with_neighbours(id)).collect();
        for id in affected {
            let near: Vec<_> = with_neighbours(id).filter(|it| edited.contains(it)).collect();
            self.smooth_vertices(id, |vertex| {
                near.iter().any(|&other| is_within_reach(other, vertex_point(id, vertex)))
            });
        }
    }

    /// Edits the chunks within `margin` yards of a brush, all or none, and returns them as they were.
    fn edit_under(
        &mut self,
        brush: &Brush,
        margin: f32,
        edit: impl Fn(ChunkId, &mut Chunk) -> Result<(), Error>,
    ) -> Result<Vec<(ChunkId, Chunk)>, Error> {
        brush.check()?;
        let mut edited = Vec::new();
        for id in brush.chunks(margin) {
            if let Some(mut chunk) = self.chunk(id).cloned() {
                edit(id, &mut chunk)?;
                edited.push((id, chunk));
            }
        }
        self.set_chunks(edited)
    }

    /// Gives the chosen vertices of a chunk the normals that the ground's heights make.
    fn smooth_vertices(&mut self, id: ChunkId, is_chosen: impl Fn(usize) -> bool) {
        let Some(mut chunk) = self.chunk(id).cloned() else { return };
        let normals = self.terrain.smooth_normals(id);
        for vertex in (0..VERTICES).filter(|&vertex| is_chosen(vertex)) {
            chunk.normals[vertex] = normals[vertex];
        }
        self.set_chunk(id, chunk).expect("a chunk that was valid is so with any normals");
    }
}

/// A chunk, and the up to eight around it.
fn with_neighbours(id: ChunkId) -> impl Iterator<Item = ChunkId> {
    (-1..=1).flat_map(move |south| (-1..=1).filter_map(move |east| neighbour(id, south, east)))
}

/// Whether the normal at a world (x, y) depends on a height of the chunk.
fn is_within_reach(id: ChunkId, point: DVec2) -> bool {
    let nearest = id.point(id.uv(point).clamp(Vec2::ZERO, Vec2::ONE));
    nearest.distance(point) < f64::from(NORMAL_REACH)
}
