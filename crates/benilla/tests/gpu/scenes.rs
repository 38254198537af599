//! Small scenes for the tests.

use benilla::data::demo::Figure;
use benilla::glam::{DVec2, Vec3, vec3};
use benilla::math::grid::ChunkId;
use benilla::math::light::PointLight;
use benilla::*;

pub fn home() -> ChunkId {
    ChunkId::containing(DVec2::splat(16.0)).unwrap()
}

/// Rolling ground with two layers.
pub fn ground(at: ChunkId, textures: &[Texture; 2]) -> Chunk {
    let mut chunk = Chunk::from_surface(at, |point| (point.x / 5.0).sin() as f32);
    let stripes = Weights::nibbles(|column, _| (column % 16) as u8);
    let [base, top] = textures.clone();
    chunk.layers = vec![Layer::new(base, Weights::Full), Layer::new(top, stripes)];
    chunk
}

pub fn textures(shade: u8) -> [Texture; 2] {
    let checks = |x, y| [shade, 40 * (x ^ y) as u8 % 200, 30, 0];
    [Texture::from_fn(Size::new(4, 4), checks), Texture::solid([200, 180, shade, 255])]
}

/// One chunk, with water, a torch and a figure.
pub fn glade() -> (Scene, Figure) {
    let mut scene = Scene::new();
    let mut chunk = ground(home(), &textures(90));
    chunk.liquids.push(Liquid::level(LiquidKind::River, -0.5, 30));
    scene.set_chunk(home(), chunk).unwrap();
    scene.add_light(PointLight::new(vec3(10.0, 16.0, 3.0), Vec3::X * 3.0)).unwrap();
    let figure = Figure::add(&mut scene, vec3(8.0, 16.0, 1.0), 0.0).unwrap();
    (scene, figure)
}

pub fn view(width: u32, height: u32) -> View {
    let camera = Camera::look_at(vec3(2.0, 16.0, 5.0), vec3(16.0, 16.0, 0.0));
    View::new(camera, Size::new(width, height))
}
