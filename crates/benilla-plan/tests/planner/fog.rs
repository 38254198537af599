//! Turning the fog off.

use benilla_cpu::CpuBackend;
use benilla_math::fog::Fog;
use benilla_plan::Renderer;
use benilla_scene::Camera;
use glam::{Vec3, vec3};

use crate::props::{CENTER, land, painted, plain};

#[test]
fn a_view_that_shows_no_fog_has_none() {
    let scene = land(2, |at| painted(at, 7));
    let mut view = plain(Camera::look_at(CENTER + vec3(-5.0, 0.0, 30.0), CENTER));
    view.overrides.fog = Some(Fog { color: Vec3::X, start: 0.0, end: 1.0 });
    let mut renderer = Renderer::new(CpuBackend::new());
    for shows_fog in [false, true] {
        view.show.fog = shows_fog;
        let [red, green, blue, _] = renderer.render(&scene, &view).unwrap().pixel(48, 32).unwrap();
        assert_eq!([red, green, blue] == [255, 0, 0], shows_fog);
    }
}
