//! The tools of an editor: pick, raise the ground, paint it, move a doodad, and undo.
//! A script stands in for the mouse, and the edited world goes to `editor.png`.

use benilla::data::demo::Demo;
use benilla::glam::{Affine3A, Vec3, vec2};
use benilla::math::grid::ChunkId;
use benilla::{
    Brush, Chunk, HitTarget, InstanceId, LineStyle, Lines, Renderer, Scene, Size, Texture, View,
    WgpuBackend,
};

/// A state of one part of the scene.
enum Edit {
    Ground(Vec<(ChunkId, Chunk)>),
    Doodad(InstanceId, Affine3A),
}

impl Edit {
    fn apply(self, scene: &mut Scene) -> Result<(), benilla::Error> {
        match self {
            Self::Ground(chunks) => scene.set_chunks(chunks).map(drop),
            Self::Doodad(id, transform) => scene.edit_instance(id, |it| it.transform = transform),
        }
    }
}

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Demo { mut scene, camera, .. } = Demo::new(0)?;
    let mut view = View::new(camera, Size::new(640, 360));
    let mut renderer = Renderer::new(WgpuBackend::new()?);
    let original = renderer.render(&scene, &view)?;
    let mut undo = Vec::new();

    // A brush works on the ground under the cursor, whatever stands there.
    let is_ground = |target| matches!(target, HitTarget::Terrain { .. });
    let ground = scene.pick_where(&view, vec2(520.0, 260.0), is_ground).ok_or("no ground")?.point;
    let brush = Brush::new(ground.truncate(), 4.5);
    undo.push(Edit::Ground(scene.sculpt(&brush, |_, height| height + 1.5)?));
    let clay = Texture::solid([190, 90, 60, 0]);
    undo.push(Edit::Ground(scene.paint(&Brush { hardness: 0.6, ..brush }, &clay)?));

    // A click selects a doodad, and a drag takes it to the top of the new hill.
    let clicked = scene.pick(&view, vec2(200.0, 303.0)).ok_or("nothing to click")?.target;
    let HitTarget::Instance(doodad) = clicked else { return Err("that is no doodad".into()) };
    view.overlays.selection.add(clicked);
    let top = ground.with_z(scene.ground_height(ground.truncate()).ok_or("no ground")?);
    undo.push(Edit::Doodad(doodad, scene.instance(doodad)?.transform));
    scene.edit_instance(doodad, |doodad| doodad.transform.translation = top.into())?;

    let cyan = LineStyle::new([0, 255, 255, 255], 2.0);
    let rim = scene.add_lines(Lines::circle(ground, Vec3::Z, brush.radius, cyan).on_top())?;
    view.overlays.chunk_grid = Some(LineStyle::CHUNK_GRID);
    let edited = renderer.render(&scene, &view)?;
    image::save_buffer("editor.png", edited.rgba(), 640, 360, image::ColorType::Rgba8)?;

    while let Some(edit) = undo.pop() {
        edit.apply(&mut scene)?;
    }
    scene.remove_lines(rim)?;
    view.overlays = Default::default();
    assert!(renderer.render(&scene, &view)? == original, "undoing restores every pixel");
    Ok(())
}
