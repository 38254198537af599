//! The laws of a model's own lights and cameras.

use anyhow::Result;
use benilla::glam::{Affine3A, Quat, Vec3, vec3};
use benilla::math::light::Sun;
use benilla::math::model::BlendMode;
use benilla::{
    AttachmentId, AttachmentPoint, Batch, Bone, DirectionalLight, Instance, Material, Model,
    ModelCamera, ModelDesc, Scene, Texture, Track, Vertex,
};

use super::props::*;
use super::{Harness, Sampling::Magnified};

const GREY: [u8; 4] = [200, 200, 200, 255];

fn grey_card() -> ModelDesc {
    card(2.0, Texture::solid(GREY), Material::default())
}

/// An ambient light of 0.1, and a red one of 0.4.
fn red_light() -> DirectionalLight {
    DirectionalLight {
        ambient_intensity: Track::constant(0.1),
        color: Track::constant(Vec3::X),
        intensity: Track::constant(0.4),
        ..DirectionalLight::default()
    }
}

pub fn own_lights(harness: &mut Harness) -> Result<()> {
    let lit = |lights: &[DirectionalLight]| ModelDesc {
        directional_lights: lights.into(),
        ..grey_card()
    };
    let mut scene = Scene::new();
    let mut owner = lit(&[red_light()]);
    let point = AttachmentPoint {
        id: AttachmentId(0),
        bone: None,
        position: slot(1) - slot(0),
        ..AttachmentPoint::default()
    };
    owner.attachment_points.push(point.clone());
    let owner = scene.add_instance(place(owner, slot(0))?)?;
    scene.add_instance(Instance::attached(Model::new(grey_card())?, owner, point.id))?;
    scene.add_instance(place(grey_card(), slot(2))?)?;
    let green = DirectionalLight { color: Track::constant(Vec3::Y), ..red_light() };
    scene.add_instance(place(lit(&[red_light(), green]), slot(3))?)?;
    let off = DirectionalLight { visible: Track::constant(0.0), ..red_light() };
    scene.add_instance(place(lit(&[off]), slot(4))?)?;

    // This turn takes +z to (0.6465, −0.5760, 0.5002).
    let mut turned = lit(&[DirectionalLight { bone: Some(1), ..red_light() }]);
    turned.bones = vec![Bone::default(); 2];
    let turn = Quat::from_xyzw(0.17155, 0.46952, -0.31927, 0.80510);
    turned.bones[1].motion.rotation = Track::constant(turn);
    scene.add_instance(place(turned, slot(5))?)?;

    let sun = vec3(0.2, 0.2, 0.2);
    let view = overhead(Sun { ambient: sun, ..WHITE_LIGHT });
    harness
        .compare(&scene, &view, Magnified)?
        .expect("a model's light adds to the sun's", slot(0), [140.0, 60.0, 60.0])
        .expect("it reaches an attachment", slot(1), [140.0, 60.0, 60.0])
        .expect("and no other model", slot(2), [40.0, 40.0, 40.0])
        .expect("lights add up", slot(3), [160.0, 160.0, 80.0])
        .expect("a light can be off", slot(4), [40.0, 40.0, 40.0])
        .expect("it comes from its bone's z axis", slot(5), [94.72, 60.0, 60.0]);
    Ok(())
}

pub fn login_scene(harness: &mut Harness) -> Result<()> {
    let mut desc = card(6.0, Texture::solid(GREY), Material::default());
    desc.directional_lights.push(red_light());
    desc.cameras.push(ModelCamera::look_at(vec3(-1.0, 0.0, 30.0), Vec3::ZERO));
    // Two half-clear panes that write depth. The file, and their planes, put the nearer first.
    for (rgba, center, plane) in
        [([0, 200, 0, 128], vec3(3.0, 0.0, 2.0), 0), ([0, 0, 200, 128], vec3(3.0, 0.0, 1.0), 1)]
    {
        let first_vertex = desc.vertices.len() as u32;
        let first_index = desc.indices.len() as u32;
        desc.vertices.extend(corners(center, 1.5).map(|(at, uv)| Vertex::new(at, Vec3::Z, uv)));
        desc.indices.extend(SQUARE.map(|index| first_vertex + index));
        let mut batch = Batch::new(first_index..first_index + 6, Texture::solid(rgba));
        batch.material = Material { no_depth_write: false, ..translucent(BlendMode::Alpha) };
        batch.sorting.center = center;
        batch.sorting.priority_plane = plane;
        desc.batches.push(batch);
    }
    let mut scene = Scene::new();
    let id = scene.add_instance(Instance::new(Model::new(desc)?, Affine3A::IDENTITY))?;
    harness
        .compare(&scene, &scene.model_view(id, 0, SIZE)?, Magnified)?
        .expect("a login scene has only its own light", Vec3::NEG_X * 3.0, [100.0, 20.0, 20.0])
        .expect("and is black behind", Vec3::Y * 9.0, Vec3::ZERO)
        .expect(
            "batches go by their centres, with no twins",
            vec3(3.0, 0.0, 2.0),
            [24.8, 105.35, 54.96],
        );
    Ok(())
}
