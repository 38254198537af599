//! Vertex lighting against Mesa's fixed-function OpenGL, which shares nothing with this crate.

use std::collections::HashMap;

use benilla_math::glam::Vec3;
use benilla_math::light::{self, PointLight, SHININESS, Sun};
use benilla_math::tint;

use crate::assert_near;

#[test]
fn vertices_are_lit_as_opengl_lights_them() {
    let mut lines = include_str!("../data/gl_lighting.csv").lines();
    let header: Vec<_> = lines.next().unwrap().split(',').collect();
    let mut untinted = 0;
    for line in lines {
        let values = line.split(',').map(|value| value.parse::<f32>().unwrap());
        let row: HashMap<_, _> = header.iter().copied().zip(values).collect();
        let three = |name: &str, axes: [char; 3]| {
            Vec3::from(axes.map(|axis| row[&*format!("{name}_{axis}")]))
        };
        let xyz = |name: &str| three(name, ['x', 'y', 'z']);
        let rgb = |name: &str| three(name, ['r', 'g', 'b']);

        let sun = Sun {
            direction: -light::unit(xyz("sun_travel")),
            ambient: rgb("ambient"),
            diffuse: rgb("sun_diffuse"),
            specular: rgb("sun_specular"),
        };
        let lights = ["l0", "l1", "l2"].map(|name| PointLight::new(xyz(name), rgb(name)));
        let position = xyz("pos");
        let normal = xyz("normal");
        let points = light::point_lights(&lights[..row["lights"] as usize], position, normal);

        let primary = tint::lit(rgb("tint"), sun.light(normal) + points, rgb("emission"));
        assert_near(primary, rgb("primary"), 1e-4);
        let sheen = sun.sheen(normal, light::unit(xyz("eye") - position), SHININESS);
        assert_near(sheen, rgb("specular"), 1e-4);
        if rgb("tint") == Vec3::ONE && rgb("emission") == Vec3::ZERO {
            assert_near(sun.primary(normal, points), rgb("primary"), 1e-4);
            untinted += 1;
        }
    }
    assert!(untinted > 0);
}
