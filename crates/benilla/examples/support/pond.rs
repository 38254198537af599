//! What both host examples draw: benilla's pond, and a post of the host's that stands in it.

use benilla::glam::{DVec2, Vec3, Vec4, vec3};
use benilla::math::grid::ChunkId;
use benilla::{
    Camera, Chunk, Layer, Liquid, LiquidKind, Picture, Scene, Size, Texture, View, Weights,
};

/// Green ground at height 0, under three yards of water.
pub fn scene() -> Result<Scene, Box<dyn std::error::Error>> {
    let mut chunk = Chunk::flat(0.0);
    chunk.layers.push(Layer::new(Texture::solid([0, 160, 0, 0]), Weights::Full));
    chunk.liquids.push(Liquid::level(LiquidKind::River, 3.0, 10));
    let mut scene = Scene::new();
    scene.set_chunk(ChunkId::containing(DVec2::splat(16.0)).ok_or("off the map")?, chunk)?;
    Ok(scene)
}

/// The pond from its south side.
pub fn view(size: Size) -> View {
    let mut view = View::new(Camera::look_at(vec3(2.0, 16.0, 9.0), vec3(16.0, 16.0, 0.0)), size);
    view.show.glow = false;
    view
}

/// A point of the post in clip space. A real host hands the matrix to its vertex shader.
fn clip(view: &View, west: f32, height: f32) -> Vec4 {
    let from_eye: Vec3 = (vec3(16.0, 16.0 + west, height).as_dvec3() - view.camera.eye).as_vec3();
    view.camera.view_projection(view.size) * from_eye.extend(1.0)
}

/// A shader for the post: a red strip of four vertices, from under the ground to above the water.
pub fn post_wgsl(view: &View) -> String {
    let corners = [(-2.0, -5.0), (2.0, -5.0), (-2.0, 7.0), (2.0, 7.0)].map(|(west, height)| {
        let [x, y, z, w] = clip(view, west, height).to_array();
        format!("vec4f({x:?}, {y:?}, {z:?}, {w:?})")
    });
    format!(
        "@vertex fn vertex(@builtin(vertex_index) at: u32) -> @builtin(position) vec4f {{
            return array({})[at];
        }}
        @fragment fn fragment() -> @location(0) vec4f {{ return vec4(1.0, 0.0, 0.0, 1.0); }}",
        corners.join(", ")
    )
}

/// Panics unless the post took its place in the world's depth, and under its water.
pub fn check(picture: &Picture, view: &View) {
    let [above, sunk, buried] = [5.0, 1.5, -3.0].map(|height| {
        let point = clip(view, 0.0, height);
        let row = (0.5 - 0.5 * point.y / point.w) * view.size.height as f32;
        picture.pixel(view.size.width / 2, row as u32).expect("the post is in view")
    });
    println!("the post: {above:?} in the air, {sunk:?} in the water, {buried:?} in the ground");
    assert_eq!(above, [255, 0, 0, 255]);
    assert!(sunk != above && sunk[0] > buried[0].saturating_add(20), "the water tints it");
    assert!(buried[1] > buried[0], "the ground hides it");
}
