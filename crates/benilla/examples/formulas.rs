//! Lights and fogs one vertex with the formulas alone. A tool that needs no more than this can
//! depend on `benilla-math`.

use benilla::glam::{Vec3, vec3};
use benilla::math::color::Rgb8;
use benilla::math::fog::Fog;
use benilla::math::light::{self, PointLight, Sun};

fn main() {
    let dusk = Sun {
        direction: Vec3::X,
        ambient: Vec3::splat(0.2),
        diffuse: Vec3::ONE,
        specular: Vec3::ZERO,
    };
    let torch = PointLight::new(vec3(0.0, 0.0, 10.0), vec3(2.0, 1.0, 0.0));
    let fog = Fog { color: vec3(0.0, 0.1, 0.6), start: 100.0, end: 500.0 };

    let lit = dusk.primary(Vec3::Z, light::point_lights(&[torch], Vec3::ZERO, Vec3::Z));
    let seen = Rgb8::from_vec3(fog.apply(lit, 300.0));
    println!("level ground under a torch, 300 yards off: {seen:?}");

    // The sun only grazes it, a tenth of the torch arrives, and the fog is half way.
    assert_eq!(seen, Rgb8::new(51, 51, 102));
}
