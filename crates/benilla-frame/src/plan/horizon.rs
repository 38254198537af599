//! Draws the horizon's patches with the pattern of a chunk.

use std::ops::Range;

use benilla_math::grid::{HALF_EXTENT, TILE_SIZE, TileId};
use benilla_math::horizon::TILES;
use benilla_math::terrain::{Holes, VERTICES};

use super::memo::Memo;
use super::painter::Painter;
use super::queue::{Item, solid};
use super::shot::Shot;
use super::store::Pattern;
use crate::frame::Program;
use crate::layout::{ChunkRecord, Space, TerrainVertex};

#[derive(Debug, Default)]
pub(super) struct Horizon {
    seen: Vec<ChunkRecord>,
    /// The revision of the terrain.
    memo: Memo<u64>,
}

impl Horizon {
    pub fn paint(&mut self, shot: &Shot, painter: &mut Painter) {
        let Some(depths) = shot.horizon.clone() else { return };
        if self.memo.is_stale(shot, shot.scene.terrain.revision) {
            self.cull(shot, painter, depths);
        }
        let Painter { recorder, store, stream, queue, frame, .. } = painter;
        if !self.seen.is_empty() {
            queue.far(Item {
                pipeline: solid(Program::Silhouette),
                material: None,
                space: Space::Horizon,
                indexed: Some(0),
                elements: store.pattern(recorder, Pattern::Ground(Holes::NONE), *frame),
                instances: stream.extend(self.seen.iter().copied()),
            });
        }
    }

    fn cull(&mut self, shot: &Shot, painter: &mut Painter, depths: Range<f32>) {
        self.seen.clear();
        let frustum = shot.view.camera.frustum(shot.view.size, depths.start, depths.end);
        let eye = ((HALF_EXTENT - shot.view.camera.eye.truncate()) / TILE_SIZE).floor().as_ivec2();
        let around =
            |center: i32| (center - TILES as i32..=center + TILES as i32).map(|at| at as u32);
        let tiles =
            around(eye.x).flat_map(|row| around(eye.y).filter_map(move |c| TileId::new(c, row)));
        for patches in tiles.filter_map(|tile| shot.scene.horizon.get(&tile)) {
            for (patch, at) in
                patches.iter().zip(0..).filter(|(patch, _)| frustum.sees(patch.bounds))
            {
                let mesh = painter.store.mesh(&mut painter.recorder, (patches, 0), || {
                    let vertex = |&z: &i16| TerrainVertex { height: z.into(), normal: [0; 4] };
                    (patches.iter().flat_map(|patch| &patch.heights).map(vertex).collect(), [])
                });
                self.seen.push(ChunkRecord {
                    corner: shot.corner(patch.first) * 2,
                    vertices: mesh.vertices + at * VERTICES as u32,
                    space: Space::Horizon as u32,
                    ..ChunkRecord::default()
                });
            }
        }
    }
}
