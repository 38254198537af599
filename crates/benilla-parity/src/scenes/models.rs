//! The laws of models: light, tint, blend modes, fading and bones.

use anyhow::Result;
use benilla::glam::{Affine3A, Quat, Vec2, Vec3, vec2, vec3};
use benilla::math::color::Rgb8;
use benilla::math::fog::Fog;
use benilla::math::light::{PointLight, Sun};
use benilla::math::model::{BlendMode, Directional, Receiver, StageOperation};
use benilla::math::tint::Tint;
use benilla::{
    Bone, Coordinates, Instance, InstanceLight, Material, ModelDesc, Motion, Scene, Size, Texture,
    Track, Vertex,
};

use super::props::*;
use super::{Harness, Sampling::Magnified};

const TEXEL: [u8; 4] = [200, 150, 100, 255];

fn lit_card(n: usize) -> Result<Instance> {
    place(card(3.0, Texture::solid(TEXEL), Material::default()), slot(n))
}

fn tinted(scene: &mut Scene, instance: Instance, hex: u32) -> Result<Instance> {
    let rig = scene.add_rig()?;
    scene.set_tint(rig, Tint::new(Rgb8::from_hex(hex)))?;
    Ok(Instance { rig: Some(rig), ..instance })
}

pub fn light(harness: &mut Harness) -> Result<()> {
    let mut scene = Scene::new();
    let lamp = Directional { direction: Vec3::Z, color: vec3(0.2, 0.0, 0.0) };
    let color = Rgb8::new(90, 86, 141);
    let receiver = Receiver::Doodad;
    let room = InstanceLight::Indoors { color, receiver, daylight: 0, lamps: [lamp].into() };
    let [shade, sun, unit] = [0.5, 1.0, 2.5].map(InstanceLight::Outdoors);
    for (n, light) in [sun, shade, unit, room].into_iter().enumerate() {
        scene.add_instance(Instance { light, ..lit_card(n)? })?;
    }
    // A tiny card edge-on to the sun, with a torch 5 yards along its normal and out of others' range.
    let mut speck = card(0.2, Texture::solid(TEXEL), Material::default());
    speck.vertices.iter_mut().for_each(|vertex| vertex.normal = Vec3::Y);
    scene.add_instance(place(speck.clone(), slot(8))?)?;
    let torch = PointLight::new(slot(8) + Vec3::Y * 5.0, vec3(1.4, 0.87, 0.4));
    scene.add_light(PointLight { range: 6.0, ..torch })?;
    let lamp = PointLight::new(slot(3) + Vec3::Z * 5.0, Vec3::ONE);
    scene.add_light(PointLight { range: 6.0, ..lamp })?;
    speck.vertices.iter_mut().for_each(|vertex| vertex.normal = Vec3::ZERO);
    scene.add_instance(place(speck, slot(10))?)?;

    // In the room g(0.9) = 0.869118. With no normal, g = (4/17)(1 + 5/64) = 0.253676.
    let indoors = (vec3(61.0 + 51.0, 59.0, 96.0) + vec3(90.0, 86.0, 141.0) * 0.869_118) / 255.0;
    let without_normal = LOW_SUN.ambient + LOW_SUN.diffuse * 0.253_676;
    harness
        .compare(&scene, &overhead(LOW_SUN), Magnified)?
        .expect("a doodad in the sun", slot(0), [129.41, 98.05, 61.69])
        .expect("a doodad in shadow", slot(1), [94.71, 75.28, 50.85])
        .expect("a unit in the sun", slot(2), [200.0, 150.0, 94.23])
        .expect("a doodad in a room takes its lamp once", slot(3), rgb(TEXEL) * indoors)
        .expect("a zero normal", slot(10), rgb(TEXEL) * without_normal)
        .within(2.0)
        .expect("a point light", slot(8), [140.0, 92.47, 53.82]);
    Ok(())
}

pub fn tint(harness: &mut Harness) -> Result<()> {
    let mut scene = Scene::new();
    let unlit = Material { unlit: true, ..Material::default() };
    let unlit = place(card(3.0, Texture::solid(TEXEL), unlit), slot(5))?;
    let instances = [
        Instance { rig: Some(scene.add_rig()?), ..lit_card(0)? },
        tinted(&mut scene, lit_card(1)?, 0x00_0000)?,
        tinted(&mut scene, lit_card(2)?, 0x8C_B9FD)?,
        tinted(&mut scene, Instance { highlighted: true, ..lit_card(3)? }, 0x8C_B9FD)?,
        tinted(&mut scene, lit_card(4)?, 0x80_8080)?,
        tinted(&mut scene, Instance { highlighted: true, ..unlit }, 0x8C_B9FD)?,
    ];
    for instance in instances {
        scene.add_instance(instance)?;
    }
    let blue = vec3(140.0, 185.0, 253.0) / 255.0;
    let highlight = rgb(TEXEL) * 64.0 / 255.0;
    harness
        .compare(&scene, &overhead(LOW_SUN), Magnified)?
        .expect("no tint changes nothing", slot(0), [129.41, 98.05, 61.69])
        .expect("black tint differs from none", slot(1), Vec3::ZERO)
        .expect("a tint scales the light", slot(2), [71.05, 71.14, 61.21])
        .expect("it spares the highlight", slot(3), vec3(71.05, 71.14, 61.21) + highlight)
        .expect("an unlit batch takes tint but no highlight", slot(5), rgb(TEXEL) * blue);
    harness
        .compare(&scene, &overhead(Sun { ambient: Vec3::splat(1.6), ..WHITE_LIGHT }), Magnified)?
        .expect("light 1.6 × tint 0.5 gives 0.8", slot(4), rgb(TEXEL) * 1.6 * 128.0 / 255.0);
    Ok(())
}

pub fn reused_slot(harness: &mut Harness) -> Result<()> {
    let mut scene = Scene::new();
    let view = overhead(WHITE_LIGHT);
    let first = scene.add_rig()?;
    scene.set_tint(first, Tint::new(Rgb8::new(255, 0, 0)))?;
    let owner = scene.add_instance(Instance { rig: Some(first), ..lit_card(0)? })?;
    harness.compare(&scene, &view, Magnified)?.expect(
        "a tint comes at once",
        slot(0),
        [200.0, 0.0, 0.0],
    );

    scene.remove_instance(owner)?;
    scene.remove_rig(first)?;
    let second = scene.add_rig()?;
    anyhow::ensure!(second.slot() == first.slot(), "the slot was not used again");
    scene.add_instance(Instance { rig: Some(second), ..lit_card(0)? })?;
    harness.compare(&scene, &view, Magnified)?.expect(
        "a reused slot is untinted",
        slot(0),
        rgb(TEXEL),
    );
    Ok(())
}

pub fn blend_modes(harness: &mut Harness) -> Result<()> {
    let mut scene = scene_of(ground([60, 120, 180, 0]))?;
    let texel = |alpha| Texture::solid([150, 100, 50, alpha]);
    for (n, blend) in BlendMode::ALL.into_iter().enumerate() {
        let material = Material { blend, ..Material::default() };
        let alpha = if blend == BlendMode::Key { 224 } else { 102 };
        scene.add_instance(place(card(3.0, texel(alpha), material), slot(n))?)?;
    }
    let key = Material { blend: BlendMode::Key, ..Material::default() };
    scene.add_instance(place(card(3.0, texel(223), key), slot(7))?)?;
    let unfogged = Material { unfogged: true, ..Material::default() };
    scene.add_instance(place(card(3.0, texel(255), unfogged), slot(8))?)?;
    let flipped = Affine3A::from_rotation_translation(Quat::from_rotation_x(3.1), slot(9));
    scene.add_instance(Instance { transform: flipped, ..lit_card(9)? })?;
    let through = Material { no_depth_test: true, ..translucent(BlendMode::Alpha) };
    let buried = slot(10) - Vec3::Z * 2.0;
    scene.add_instance(place(card(3.0, texel(255), through), buried)?)?;

    // A yard of depth hides 1/80: the cards keep 0.75 of their colour.
    let mut view = overhead(WHITE_LIGHT);
    view.overrides.fog = Some(Fog { color: Vec3::X, start: 0.0, end: 80.0 });
    let t = vec3(150.0, 100.0, 50.0);
    let fog = Vec3::X * 255.0;
    let behind = vec3(60.0, 120.0, 180.0).lerp(fog, 21.0 / 80.0);
    let fogged = |to: Vec3| t.lerp(to, 0.25);
    harness
        .compare(&scene, &view, Magnified)?
        .expect("opaque ignores alpha", slot(0), fogged(fog))
        .expect("a key keeps 224", slot(1), fogged(fog))
        .expect("a key drops 223", slot(7), behind)
        .expect("an unfogged batch", slot(8), t)
        .expect("a back face is culled", slot(9), behind)
        .expect("a batch with no depth test", buried, t.lerp(fog, 22.0 / 80.0))
        .within(2.0)
        .expect("alpha", slot(2), behind.lerp(fogged(fog), 0.4))
        .expect("add fogs to black", slot(3), behind + fogged(Vec3::ZERO))
        .expect("alpha add", slot(4), behind + fogged(Vec3::ZERO) * 0.4)
        .expect("multiply fogs to white", slot(5), behind * fogged(Vec3::splat(255.0)) / 255.0)
        .expect("multiply 2× fogs to grey", slot(6), behind * fogged(Vec3::splat(128.0)) / 127.5);
    Ok(())
}

pub fn fading(harness: &mut Harness) -> Result<()> {
    let mut scene = scene_of(ground([0, 0, 200, 0]))?;
    // Both sides of the ball are drawn, and its triangles come in no order of depth.
    let solid = Material { unlit: true, two_sided: true, ..Material::default() };
    let body = place(ball(Texture::solid([200, 0, 0, 255]), solid), Vec3::ZERO)?;
    let turn = Quat::from_rotation_y(1.3);
    let transform =
        Affine3A::from_scale_rotation_translation(Vec3::splat(6.0), turn, spot(0.0, 0.0, 7.0));
    scene.add_instance(Instance { alpha: 0.5, transform, ..body })?;
    harness.compare(&scene, &overhead(WHITE_LIGHT), Magnified)?.within(2.0).everywhere(
        "a fading body shows only its front",
        |ray| {
            (ray.level(7.0).distance(Vec2::splat(-CHUNK_YARDS / 2.0)) < 5.5)
                .then_some(vec3(100.0, 0.0, 100.0))
        },
    );

    // With a radius of 2, at 112 yards its alpha is 0.6 and its key threshold 134.
    let mut scene = Scene::new();
    let key = Material { blend: BlendMode::Key, ..solid };
    let places = [(vec3(112.0, 0.0, 0.0), 225), (Vec2::from_angle(0.04).extend(0.0) * 112.0, 221)];
    for (at, alpha) in places {
        let model = ModelDesc {
            sphere: Some((Vec3::ZERO, 2.0)),
            ..ball(Texture::solid([0, 250, 0, alpha]), key)
        };
        scene.add_instance(Instance { fades: true, ..place(model, at)? })?;
    }
    let camera = benilla::Camera::look_at(Vec3::Z * 30.0, places[0].0).with_fov(5.0);
    let faded = rgb(BACKGROUND).lerp(Vec3::Y * 250.0, 0.6 * 225.0 / 255.0);
    harness
        .compare(&scene, &plain(camera, SIZE, WHITE_LIGHT), Magnified)?
        .expect("a fading key keeps its outline", places[1].0, rgb(BACKGROUND))
        .within(2.0)
        .expect("a doodad fades with distance", places[0].0, faded);
    Ok(())
}

pub fn skinning(harness: &mut Harness) -> Result<()> {
    // Bone 1 moves 16 yards east in a second. The card's east edge follows it by half.
    let mut model = card(2.0, Texture::solid(TEXEL), Material::default());
    let translation = Track::linear([(0, Vec3::ZERO), (1000, Vec3::NEG_Y * 16.0)]);
    let translation = Track { global_length: Some(1000), ..translation };
    let moving = Bone { motion: Motion { translation, ..Motion::default() }, ..Bone::default() };
    model.bones = vec![Bone::default(), moving];
    for vertex in model.vertices.iter_mut().filter(|vertex| vertex.position.y < 0.0) {
        *vertex = Vertex { bones: [0, 1, 0, 1], weights: [127, 128, 0, 255], ..*vertex };
    }
    let mut scene = Scene::new();
    scene.set_time(std::time::Duration::from_millis(500));
    scene.add_instance(place(model.clone(), slot(0))?)?;

    // A host's own pose tips another card 60° to face the sun.
    let rig = scene.add_rig()?;
    scene.set_pose(rig, &[Affine3A::from_rotation_y(60_f32.to_radians()); 2])?;
    scene.add_instance(Instance { rig: Some(rig), ..place(model, slot(6))? })?;

    let lit = vec3(129.41, 98.05, 61.69);
    harness
        .compare(&scene, &overhead(LOW_SUN), Magnified)?
        .expect("a vertex follows its bones by their weights", slot(0) - Vec3::Y * 5.8, lit)
        .expect("and stops at the first zero weight", slot(0) - Vec3::Y * 6.3, rgb(BACKGROUND))
        .expect("the normal turns with the bone", slot(6), [200.0, 150.0, 90.0]);
    Ok(())
}

pub fn stages(harness: &mut Harness) -> Result<()> {
    // Red grows with u and green with v, by 4 bytes a texel.
    let ramp = Texture::from_fn(Size::new(64, 64), |x, y| [4 * x as u8, 4 * y as u8, 200, 255]);
    let ramp = one_level(&ramp)?;
    let texel = |uv: Vec2| (uv * 256.0 - 2.0).extend(200.0);
    let base = || card(3.0, ramp.clone(), Material { unlit: true, ..Material::default() });
    let mut models = [base(), base(), base(), base()];
    models[0].vertices.iter_mut().for_each(|vertex| vertex.uv = [vec2(0.25, 0.75), vec2(0.6, 0.3)]);
    models[1].vertices = models[0].vertices.clone();
    models[2].vertices = models[0].vertices.clone();
    models[0].batches[0].stage.coordinates = Coordinates::Second;
    models[1].batches[0].stage.motion.translation = Track::constant(vec3(0.25, -0.5, 0.0));
    let second =
        benilla::Stage { coordinates: Coordinates::Second, ..benilla::Stage::new(ramp.clone()) };
    models[2].batches[0].second = Some(second);
    // From straight above, a normal 15° to the north reflects to 30°, which is up the picture.
    let normal = Quat::from_rotation_y(15_f32.to_radians()) * Vec3::Z;
    models[3].vertices.iter_mut().for_each(|vertex| vertex.normal = normal);
    models[3].batches[0].stage.coordinates = Coordinates::Sphere;

    let mut scene = Scene::new();
    for (n, model) in models.into_iter().enumerate() {
        scene.add_instance(place(model, slot(n))?)?;
    }
    harness
        .compare(&scene, &map_view(1, WHITE_LIGHT), Magnified)?
        .within(2.0)
        .expect("the second uv set", slot(0), texel(vec2(0.6, 0.3)))
        .expect("a moving texture", slot(1), texel(vec2(0.5, 0.25)))
        .expect(
            "two textures multiply",
            slot(2),
            texel(vec2(0.25, 0.75)) * texel(vec2(0.6, 0.3)) / 255.0,
        )
        .expect("the sphere map", slot(3), texel(vec2(0.5, 0.75)));
    Ok(())
}

pub fn stage_operations(harness: &mut Harness) -> Result<()> {
    use StageOperation::{Add, Decal, Fade, Modulate, Modulate2x, ModulateColor};

    // Each card starts from a grey of 0.8, and its second texel has an alpha of 0.4.
    let first = Texture::solid([200, 150, 100, 255]);
    let second = Texture::solid([51, 102, 204, 102]);
    let two_stages = |blend, operations: [Option<StageOperation>; 2]| {
        let mut model = card(3.0, first.clone(), translucent(blend));
        let batch = &mut model.batches[0];
        batch.color = Track::constant(Vec3::splat(0.8));
        batch.stage.operation = operations[0];
        batch.second = Some(benilla::Stage {
            operation: operations[1],
            ..benilla::Stage::new(second.clone())
        });
        model
    };
    let mut scene = scene_of(ground([100, 100, 100, 0]))?;
    let cases = [
        (BlendMode::Alpha, [Modulate, ModulateColor]),
        (BlendMode::Alpha, [Modulate, Modulate]),
        (BlendMode::Alpha, [Modulate, Decal]),
        (BlendMode::Alpha, [Modulate, Add]),
        (BlendMode::Alpha, [Modulate, Modulate2x]),
        (BlendMode::Alpha, [Modulate, Fade]),
        (BlendMode::Opaque, [Add, Modulate]),
    ];
    for (n, (blend, operations)) in cases.into_iter().enumerate() {
        scene.add_instance(place(two_stages(blend, operations.map(Some)), slot(n))?)?;
    }
    let multiplying = place(two_stages(BlendMode::Multiply, [None; 2]), slot(7))?;
    scene.add_instance(Instance { alpha: 0.5, ..multiplying })?;
    let mut added = card(3.0, second.clone(), Material { unlit: true, ..Material::default() });
    added.batches[0].color = Track::constant(Vec3::splat(0.2));
    added.batches[0].stage.operation = Some(Add);
    scene.add_instance(place(added, slot(8))?)?;

    let behind = Vec3::splat(100.0);
    harness
        .compare(&scene, &overhead(WHITE_LIGHT), Magnified)?
        .within(2.0)
        .expect("operation 0 keeps alpha", slot(0), [32.0, 48.0, 64.0])
        .expect("operation 1", slot(1), behind.lerp(vec3(32.0, 48.0, 64.0), 0.4))
        .expect("operation 2", slot(2), [116.4, 112.8, 129.6])
        .expect("operation 3", slot(3), [211.0, 222.0, 255.0])
        .expect("operation 4", slot(4), behind.lerp(vec3(64.0, 96.0, 128.0), 0.8))
        .expect("operation 5", slot(5), [51.0, 102.0, 204.0])
        .expect("the colour is clamped between stages", slot(6), [51.0, 102.0, 204.0])
        .expect("a multiplying batch fades to each texel in turn", slot(7), [54.6, 59.7, 74.8])
        .expect("an opaque batch of one texture", slot(8), [102.0, 153.0, 255.0]);
    Ok(())
}

pub fn translucent_order(harness: &mut Harness) -> Result<()> {
    const RED: [u8; 4] = [200, 0, 0, 255];
    const BLUE: [u8; 4] = [0, 0, 200, 255];
    let mut scene = scene_of(ground([0; 4]))?;
    let solid = Material { unlit: true, ..Material::default() };
    for (color, height) in [(RED, 2.0), (BLUE, 0.0)] {
        let doodad = place(card(3.0, Texture::solid(color), solid), slot(5) + Vec3::Z * height)?;
        scene.add_instance(Instance { alpha: 0.5, ..doodad })?;
    }

    // Each of these models lists red first and blue second, and writes no depth.
    let red_then_blue = || {
        let mut model = card(3.0, Texture::solid(RED), translucent(BlendMode::Alpha));
        let mut blue = model.batches[0].clone();
        blue.stage.texture = Texture::solid(BLUE);
        model.batches.push(blue);
        model
    };
    let mut models: [_; 4] = std::array::from_fn(|_| red_then_blue());
    models[1].batches[1].sorting.priority_plane = -1;
    models[2].batches[1].sorting.center = Vec3::NEG_Z;
    let lowered = Motion { translation: Track::constant(Vec3::NEG_Z), ..Motion::default() };
    models[3].bones = vec![Bone::default(), Bone { motion: lowered, ..Bone::default() }];
    models[3].batches[1].sorting.center_bone = 1;
    for (n, model) in models.into_iter().enumerate() {
        scene.add_instance(place(model, slot(n))?)?;
    }

    // The blue card's origin is off to the side: nearer along the view axis, but farther away.
    let mut aside = card(3.0, Texture::solid(BLUE), translucent(BlendMode::Alpha));
    let shift = vec3(-20.0, 0.0, 1.0);
    aside.vertices.iter_mut().for_each(|vertex| vertex.position -= shift);
    scene.add_instance(place(aside, slot(9) + shift)?)?;
    scene.add_instance(place(
        card(3.0, Texture::solid(RED), translucent(BlendMode::Alpha)),
        slot(9),
    )?)?;

    harness
        .compare(&scene, &overhead(WHITE_LIGHT), Magnified)?
        .within(2.0)
        .expect("a half-clear doodad shows one just behind it", slot(5), [100.0, 0.0, 50.0])
        .expect("equal batches go in file order", slot(0), rgb(BLUE))
        .expect("the lower priority plane goes first", slot(1), rgb(RED))
        .expect("the farther centre goes first", slot(2), rgb(RED))
        .expect("a centre moves with its bone", slot(3), rgb(RED))
        .expect("models go by distance, not by depth", slot(9), rgb(RED));
    Ok(())
}

pub fn projected(harness: &mut Harness) -> Result<()> {
    let mut model = card(3.0, Texture::solid(TEXEL), translucent(BlendMode::Alpha));
    model.batches[0].projected = true;
    let view = overhead(WHITE_LIGHT);

    let mut scene = Scene::new();
    scene.add_instance(place(model.clone(), slot(0))?)?;
    harness.compare(&scene, &view, Magnified)?.expect(
        "with no ground it is flat",
        slot(0),
        rgb(TEXEL),
    );

    let raised = slot(5).with_z(5.0);
    let high = spot(0.0, -8.0, 8.0);
    let mut scene = scene_of(ground([0; 4]))?;
    scene.add_instance(place(model.clone(), raised)?)?;
    scene.add_instance(place(model, high)?)?;
    harness
        .compare(&scene, &view, Magnified)?
        .expect("it is drawn on the ground", raised.with_z(0.0), rgb(TEXEL))
        .expect("and not in the air", raised + Vec3::Y * 2.8, Vec3::ZERO)
        .expect("high above the ground it draws nothing", high, Vec3::ZERO);
    Ok(())
}
