//! The demo world, as the command draws it.

use anyhow::Result;
use benilla::data::demo::Demo;
use benilla::glam::DVec3;
use benilla::math::daylight::TimeOfDay;
use benilla::{Camera, Size, View};

use super::{Harness, Sampling::Mipped};

pub fn world(harness: &mut Harness) -> Result<()> {
    let Demo { scene, camera, .. } = Demo::new(0)?;
    let noon = View::new(camera, Size::new(640, 360));
    let views = [
        View { time: TimeOfDay::from_fraction(0.0), ..noon.clone() },
        View { ghost: true, ..noon.clone() },
        View::new(Camera::top_down(camera.eye + DVec3::Z * 500.0, 200.0), Size::new(384, 384)),
    ];
    for view in [noon].iter().chain(&views) {
        harness.compare(&scene, view, Mipped)?.shows_detail();
    }
    Ok(())
}
