//! The frame loop of a client: a player on foot, a crowd around it, and a camera that follows.
//! A script stands in for the keyboard, and the last frame goes to `client.png`.
//!
//! With the game's files, a `data::Unit` takes the place of each of the demo's figures.

use std::time::Duration;

use benilla::data::demo::{Demo, Figure};
use benilla::glam::{Vec2, Vec3};
use benilla::math::movement::MoveFlags;
use benilla::{Boom, Controls, Renderer, Size, View, Walker, WgpuBackend};

const FRAME: Duration = Duration::from_millis(20);

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let Demo { mut scene, figure, .. } = Demo::new(0)?;
    let start = Vec3::from(scene.instance(figure.instance)?.transform.translation);
    let mut player = Walker::new(start.as_dvec3(), 0.0);

    // The crowd drops in around the player, and each of them strolls off its own way.
    let mut crowd = Vec::new();
    for heading in (0..24u8).map(|index| f32::from(index) * 2.4) {
        let feet = start + (Vec2::from_angle(heading) * (3.0 + heading / 8.0)).extend(4.0);
        let mut walker = Walker::new(feet.as_dvec3(), heading);
        walker.mover.toggle_walk();
        crowd.push((Figure::add(&mut scene, feet, heading)?, walker));
    }

    let mut renderer = Renderer::new(WgpuBackend::new()?);
    let mut view = View { size: Size::new(640, 360), ..View::default() };
    for frame in 0..100 {
        scene.set_time(FRAME * frame);
        let keys = if frame < 60 { MoveFlags::NONE } else { MoveFlags::FORWARD };
        scene.walk(&mut player, Controls { keys, jump: frame == 80 }, FRAME)?;
        figure.follow_walker(&mut scene, &player)?;
        for (figure, walker) in &mut crowd {
            scene.walk(walker, Controls::holding(MoveFlags::FORWARD), FRAME)?;
            figure.follow_walker(&mut scene, walker)?;
        }
        Boom::behind(&player).aim(&scene, &player, &mut view);
    }
    let picture = renderer.render(&scene, &view)?;
    image::save_buffer("client.png", picture.rgba(), 640, 360, image::ColorType::Rgba8)?;

    assert!(player.is_falling(), "the player is at the top of its jump");
    assert!(crowd.iter().all(|(_, walker)| !walker.is_falling()), "the crowd has landed");
    Ok(())
}
