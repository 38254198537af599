//! The triangles of the sun, the moons, their glares, and the generated stars.

use benilla_frame::layout::SpriteVertex;
use benilla_math::color::{Rgb8, to_byte};
use benilla_math::daylight::Record;
use benilla_math::model::BlendMode;
use benilla_math::order::Rung;
use benilla_math::sky::{Body, Disc, DiscEdge};
use benilla_scene::View;
use benilla_scene::low_level::{GlareSprite, Star, ViewCone, disc_in_view};
use benilla_scene::sky::SkyTexture;
use glam::Vec2;

use crate::sky::mesh::{SkyMaterial, SkyMesh, WHOLE_TEXTURE, billboard};

/// A star is never drawn smaller than this, or it would come and go between pixels.
const LEAST_STAR_PIXELS: f32 = 2.5;

pub fn add_stars(mesh: &mut SkyMesh, cone: &ViewCone, stars: &[Star], alpha: f32) {
    for star in stars {
        let size = star.size.max(LEAST_STAR_PIXELS * cone.pixel_size);
        if let Some(depth) = cone.visible_depth(star.direction.into(), size) {
            let color = star.color.with_alpha(to_byte(alpha * star.brightness));
            let corners = billboard(cone, star.direction, size * depth, WHOLE_TEXTURE, color);
            mesh.vertices.extend_from_slice(&corners);
        }
    }
    mesh.end_batch(Rung::Stars, SkyMaterial::Star, BlendMode::Alpha);
}

/// Adds the sun and both moons.
pub fn add_discs(mesh: &mut SkyMesh, cone: &ViewCone, view: &View, record: &Record) {
    for (body, rung, texture) in [
        (Body::Sun, Rung::Sun, SkyTexture::Sun),
        (Body::WhiteMoon, Rung::WhiteMoon, SkyTexture::WhiteMoon),
        (Body::SecondMoon, Rung::SecondMoon, SkyTexture::SecondMoon),
    ] {
        let Some(alpha) = body.alpha(view.weather.storm_weight()) else { continue };
        let disc = disc_in_view(view, body);
        if cone.sees(disc.center().into(), disc.size) {
            add_disc(mesh, cone, &disc, body.tint(record.specular), alpha);
            mesh.end_batch(rung, SkyMaterial::Texture(texture), BlendMode::Alpha);
        }
    }
}

/// A disc is a stack of quads, so that its alpha can fall towards the horizon.
fn add_disc(mesh: &mut SkyMesh, cone: &ViewCone, disc: &Disc, tint: Rgb8, alpha: u8) {
    let vertex = |edge: DiscEdge, u: f32| {
        let offset = cone.right * (u - 0.5) + cone.up * (0.5 - edge.v);
        let position = disc.center() + offset * disc.size;
        SpriteVertex::new(position, Vec2::new(u, edge.v), tint.with_alpha(edge.alpha))
    };
    for (upper, lower) in disc.edges(alpha).zip(disc.edges(alpha).skip(1)) {
        if upper.alpha.max(lower.alpha) > 0 {
            mesh.vertices.extend([vertex(upper, 0.0), vertex(lower, 0.0), vertex(upper, 1.0)]);
            mesh.vertices.extend([vertex(upper, 1.0), vertex(lower, 0.0), vertex(lower, 1.0)]);
        }
    }
}

pub fn add_glare(mesh: &mut SkyMesh, cone: &ViewCone, glare: &GlareSprite, record: &Record) {
    if glare.alpha > 0 && cone.sees(glare.center.into(), glare.side) {
        let color = record.specular.with_alpha(glare.alpha);
        mesh.vertices.extend(billboard(cone, glare.center, glare.side, WHOLE_TEXTURE, color));
        mesh.end_batch(Rung::Glare, SkyMaterial::Texture(glare.texture), BlendMode::AlphaAdd);
    }
}
