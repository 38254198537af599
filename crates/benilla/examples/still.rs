//! Draws a scene to `still.png`, with no window.

use benilla::glam::{DVec2, vec3};
use benilla::math::grid::ChunkId;
use benilla::{Camera, Chunk, Layer, Renderer, Scene, Size, Texture, View, Weights};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let at = ChunkId::containing(DVec2::new(16.0, 16.0)).ok_or("off the map")?;
    let mut chunk = Chunk::from_surface(at, |point| (point.x / 4.0).sin() as f32);
    chunk.layers.push(Layer::new(Texture::solid([60, 140, 40, 0]), Weights::Full));
    let mut scene = Scene::new();
    scene.set_chunk(at, chunk)?;

    let camera = Camera::look_at(vec3(-5.0, 16.0, 10.0), vec3(16.0, 16.0, 0.0));
    let mut renderer = Renderer::new(benilla::WgpuBackend::new()?);
    let picture = renderer.render(&scene, &View::new(camera, Size::new(640, 360)))?;
    image::save_buffer("still.png", picture.rgba(), 640, 360, image::ColorType::Rgba8)?;

    let [red, green, blue, _] = image::open("still.png")?.into_rgba8().get_pixel(320, 180).0;
    assert!(green > red && red > blue, "the middle of the picture is grass");
    Ok(())
}
