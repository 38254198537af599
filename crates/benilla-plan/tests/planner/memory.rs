//! The device's memory is paged, filled in pieces, and kept within a budget.

use benilla_frame::{Format, Limits};
use benilla_math::grid::{CHUNK_SIZE, ChunkId, TileId};
use benilla_plan::{MemoryBudget, Picture, STAGING_BYTES};
use benilla_scene::{
    BlockAlpha, BlockFormat, Camera, Chunk, Error, HorizonTile, Instance, Liquid, LiquidKind,
    Model, Scene, Size, Texture, View,
};
use glam::{Affine3A, Vec3, vec3};

use crate::compression::noise;
use crate::meter::{WEB, metered};
use crate::props::*;

const CHUNK: f32 = CHUNK_SIZE as f32;
/// The continent is this many chunks from north to south.
const LENGTH: u32 = 192;
/// Pages so small that what is in view takes several of each heap.
const SMALL_PAGES: Limits = Limits { buffer_bytes: 32 << 10, ..WEB };

fn fresh_picture(scene: &Scene, view: &View) -> Picture {
    metered(WEB).render(scene, view).unwrap()
}

/// A gem whose mesh is padded to this many vertices and indices. It draws its last ones.
fn padded_gem(seed: u8, elements: usize) -> Model {
    let mut desc = gem_desc(seed);
    let first_vertex = elements - desc.vertices.len();
    desc.vertices.splice(0..0, vec![desc.vertices[0]; first_vertex]);
    desc.indices.iter_mut().for_each(|index| *index += first_vertex as u32);
    let first_index = (elements - desc.indices.len()) / 3 * 3;
    desc.indices.splice(0..0, vec![0; first_index]);
    desc.batches[0].indices = first_index as u32..desc.indices.len() as u32;
    Model::new(desc).unwrap()
}

fn large_at(position: Vec3) -> Affine3A {
    Affine3A::from_translation(position) * Affine3A::from_scale(Vec3::splat(9.0))
}

/// The point this many chunks south of [`CENTER`].
fn south(chunks: u32) -> Vec3 {
    CENTER - Vec3::X * CHUNK * chunks as f32
}

/// A strip of land in which no two rows share a texture or a mesh.
fn continent() -> Scene {
    let mut scene = Scene::new();
    for row in 0..LENGTH {
        for column in 0..6 {
            let at = ChunkId::new(33 * 16 - 3 + column, 49 * 16 + row).unwrap();
            let mut chunk = painted(at, (row + column) as u8);
            let size = Size::new(32, 32);
            chunk.layers[0].texture = noise(size, BlockFormat::Bc1, BlockAlpha::Zero, row + column);
            let mut river = Liquid::level(LiquidKind::River, 1.0, 90);
            river.wet[row as usize % 64] = false;
            chunk.liquids.push(river);
            scene.set_chunk(at, chunk).unwrap();
        }
        let place = |west| large_at(south(row) + vec3(0.0, west, 10.0));
        scene.add_instance(Instance::new(padded_gem(row as u8, 600), place(20.0))).unwrap();
        scene.add_building(hut(), place(-20.0)).unwrap();
    }
    for row in 49..64 {
        let height = 100 + 10 * row as i16;
        let horizon = HorizonTile { corners: [height; 289], centers: [height + 50; 256] };
        scene.set_horizon(TileId::new(33, row).unwrap(), Some(&horizon));
    }
    scene
}

fn looking_south(row: u32) -> View {
    let eye = south(row) + Vec3::Z * 40.0;
    plain(Camera { far_clip: 200.0, ..Camera::look_at(eye, eye + vec3(-10.0, 0.0, -2.0)) })
}

#[test]
fn over_a_continent_memory_stays_flat_and_pictures_are_those_of_a_fresh_renderer() {
    let mut scene = continent();
    let mut unlimited = metered(SMALL_PAGES);
    let mut renderer = metered(SMALL_PAGES);
    let cache_bytes = 1 << 20;
    renderer.set_memory_budget(MemoryBudget { cache_bytes, ..MemoryBudget::default() });
    let there = (0..LENGTH - 10).step_by(5);
    for row in there.clone().chain(there.rev().step_by(3)) {
        let view = looking_south(row);
        unlimited.draw(&scene, &view).unwrap();
        renderer.draw(&scene, &view).unwrap();
        // This upload causes an eviction in a frame that skips the culls of terrain and horizon.
        let mut visitor = gem_desc(1);
        visitor.batches[0].stage.texture = Texture::from_fn(Size::new(256, 256), |_, _| [200; 4]);
        let visitor = Instance::new(Model::new(visitor).unwrap(), large_at(south(row + 3)));
        let visitor = scene.add_instance(visitor).unwrap();
        renderer.draw(&scene, &view).unwrap();

        assert!(renderer.render(&scene, &view).unwrap() == fresh_picture(&scene, &view), "{row}");
        assert_eq!(renderer.stats().uploaded.total, 0, "something in view was evicted");
        assert!(renderer.stats().resident_bytes <= cache_bytes, "{:?}", renderer.stats());
        assert!(renderer.backend().buffer_bytes() <= cache_bytes);
        assert!(renderer.backend().images(|_| true) < 250);
        scene.remove_instance(visitor).unwrap();
    }
    assert!(unlimited.stats().resident_bytes > 8 * cache_bytes);
    assert!(unlimited.backend().buffer_bytes() > 4 * cache_bytes);
    assert!(unlimited.backend().images(|_| true) > 1000);
}

#[test]
fn with_no_cache_a_still_view_keeps_what_it_shows() {
    let scene = continent();
    let mut renderer = metered(SMALL_PAGES);
    renderer.draw(&scene, &looking_south(0)).unwrap();
    let view = looking_south(100);
    let wanted = fresh_picture(&scene, &view);
    renderer.draw(&scene, &view).unwrap();
    let both_views = renderer.stats().resident_bytes;
    renderer.set_memory_budget(MemoryBudget { cache_bytes: 0, ..MemoryBudget::default() });
    renderer.draw(&scene, &view).unwrap();
    assert!(renderer.stats().resident_bytes < both_views * 2 / 3);

    // Whatever was freed by mistake would now be overwritten.
    let mut scene = scene;
    for seed in 0..20 {
        let mut hidden = Instance::new(padded_gem(seed, 30), large_at(south(103)));
        hidden.transform.translation.z -= 30.0;
        scene.add_instance(hidden).unwrap();
    }
    assert!(renderer.render(&scene, &view).unwrap() == wanted);
}

#[test]
fn the_least_recently_seen_goes_first() {
    let scene = continent();
    let mut renderer = metered(WEB);
    for row in [0, 50, 0, 100] {
        renderer.draw(&scene, &looking_south(row)).unwrap();
    }
    let cache_bytes = renderer.stats().resident_bytes - 1;
    renderer.set_memory_budget(MemoryBudget { cache_bytes, ..MemoryBudget::default() });
    let uploads = [100, 0, 50].map(|row| {
        renderer.draw(&scene, &looking_south(row)).unwrap();
        renderer.stats().uploaded.maps > 0
    });
    assert_eq!(uploads, [false, false, true]);
}

#[test]
fn what_is_long_out_of_view_leaves_the_device_with_its_pages() {
    let mut scene = land(17, |at| painted(at, 77));
    scene.add_instance(Instance::new(padded_gem(1, 100_000), large_at(CENTER))).unwrap();
    let all = plain(Camera::top_down((CENTER + Vec3::Z * 1000.0).as_dvec3(), 1200.0));
    let away = View { size: Size::new(4, 4), ..plain(Camera::default()) };
    let mut renderer = metered(WEB);
    renderer.set_memory_budget(MemoryBudget { idle_frames: 300, ..MemoryBudget::default() });
    let wanted = renderer.render(&scene, &all).unwrap();
    let is_page = |format| format == Format::Rg8;
    for _ in 0..299 {
        renderer.draw(&scene, &away).unwrap();
    }
    assert_eq!(renderer.backend().images(is_page), 2);
    assert!(renderer.backend().buffer_bytes() > 5 << 20);
    for _ in 0..256 {
        renderer.draw(&scene, &away).unwrap();
    }
    assert_eq!(renderer.stats().resident_bytes, 0);
    assert_eq!(renderer.backend().images(is_page), 0);
    assert!(renderer.backend().buffer_bytes() < 2 << 20);
    assert!(renderer.render(&scene, &all).unwrap() == wanted);
}

#[test]
fn a_large_first_frame_passes_through_in_pieces_and_is_complete() {
    let wide = noise(Size::new(4096, 1024), BlockFormat::Bc3, BlockAlpha::Stored, 1);
    let mut scene = land(1, |at| {
        let mut chunk: Chunk = painted(at, 77);
        chunk.layers[0].texture = wide.clone();
        chunk
    });
    for seed in 0..4 {
        let place = large_at(CENTER + vec3(0.0, f32::from(seed) * 16.0 - 24.0, 0.0));
        scene.add_instance(Instance::new(padded_gem(seed, 400_000), place)).unwrap();
    }
    let mut view = plain(Camera::look_at(CENTER + vec3(5.0, 0.0, 50.0), CENTER));
    // The texture's first level is magnified, so each of its strips shows.
    view.tiling = 1.0 / 64.0;

    let mut pictures = Vec::new();
    for block_compression in [false, true] {
        let mut renderer = metered(Limits { block_compression, ..WEB });
        pictures.push(renderer.render(&scene, &view).unwrap());
        let staged = &renderer.backend().staged;
        assert!(staged.len() > 10 && staged.iter().all(|&bytes| bytes <= STAGING_BYTES));
        assert_eq!(renderer.stats().uploaded.total, staged.iter().sum::<usize>());
        assert!(renderer.backend().largest_copy < 32 << 20);
    }
    assert!(pictures[0] == pictures[1]);

    let mut light = land(1, |at| scene.chunk(at).unwrap().clone());
    for seed in 0..4 {
        let place = large_at(CENTER + vec3(0.0, f32::from(seed) * 16.0 - 24.0, 0.0));
        light.add_instance(Instance::new(gem(seed), place)).unwrap();
    }
    assert!(pictures[0] == fresh_picture(&light, &view));
}

#[test]
fn a_view_past_the_limit_is_refused_before_its_memory_is_taken() {
    let scene = continent();
    let mut renderer = metered(WEB);
    renderer.draw(&scene, &looking_south(100)).unwrap();
    let one_view = renderer.stats().resident_bytes;

    // What another view has left on the device is no reason to refuse this one.
    let limit_bytes = one_view * 5 / 4;
    renderer.set_memory_budget(MemoryBudget { limit_bytes, ..MemoryBudget::default() });
    let view = looking_south(50);
    assert!(renderer.render(&scene, &view).unwrap() == fresh_picture(&scene, &view));
    assert!(renderer.stats().resident_bytes <= limit_bytes);

    let frames = renderer.backend().staged.len();
    let limit_bytes = one_view / 2;
    renderer.set_memory_budget(MemoryBudget { limit_bytes, ..MemoryBudget::default() });
    let refusal = renderer.draw(&scene, &looking_south(0));
    assert!(matches!(refusal, Err(Error::Limit { limit, .. }) if limit == limit_bytes));
    assert_eq!(renderer.backend().staged.len(), frames);
}

#[test]
fn a_mesh_larger_than_the_devices_buffers_is_refused() {
    let mut scene = Scene::new();
    scene.add_instance(Instance::new(padded_gem(1, 1000), large_at(CENTER))).unwrap();
    let refusal = metered(SMALL_PAGES).draw(&scene, &from_above()).unwrap_err();
    assert!(refusal.to_string().contains("bytes in a mesh: 48000"), "{refusal}");
}
