//! The triangles of raindrops, splashes and snowflakes.
//!
//! There are tens of thousands of vertices, so they go straight into the frame's stream.

use benilla_frame::Program;
use benilla_frame::codes::Space;
use benilla_frame::layout::{SpriteRecord, SpriteVertex};
use benilla_math::color::Rgb8;
use benilla_math::fog::Fog;
use benilla_math::model::BlendMode;
use benilla_math::order::{DrawKind, Offset, Rung, SortKey};
use benilla_math::weather::{DROP_FOG, DROP_WIDTH, LANDING_SECONDS, SPLASH_FRAMES};
use benilla_scene::low_level::{Raindrop, SkySnapshot, Snowflake, Splash, ViewCone};
use benilla_scene::sky::{Sky, SkyTexture};
use glam::{Vec2, Vec3, vec2};

use crate::builder::{FrameBuilder, SpriteStyle};
use crate::sky::materials::SkyMaterials;
use crate::sky::mesh::{SkyMaterial, WHOLE_TEXTURE, billboard};

/// The width of a splash, in yards.
const SPLASH_SIDE: f32 = 0.35;
const WHITE: [u8; 4] = [u8::MAX; 4];

/// Queues one draw for each kind of particle that there is.
pub struct WeatherPainter<'a, 'frame> {
    pub builder: &'a mut FrameBuilder<'frame>,
    pub materials: &'a mut SkyMaterials,
    pub sky: &'a Sky,
    pub snapshot: &'a SkySnapshot<'a>,
}

impl WeatherPainter<'_, '_> {
    pub fn paint(&mut self) {
        let SkySnapshot { cone, precipitation, .. } = self.snapshot;
        let drops = precipitation.drops.iter().map(drop_triangle);
        self.paint_kind(SkyTexture::RainDrop, drops);
        let splashes = precipitation.splashes.iter().map(|splash| splash_square(cone, splash));
        self.paint_kind(SkyTexture::Splash, splashes);
        let flakes = precipitation.flakes.iter().map(|flake| flake_square(cone, flake));
        self.paint_kind(SkyTexture::Snowflake, flakes);
        self.builder.stats.particles += precipitation.drops.len() + precipitation.flakes.len();
    }

    fn paint_kind<const VERTICES: usize>(
        &mut self,
        texture: SkyTexture,
        particles: impl Iterator<Item = [SpriteVertex; VERTICES]>,
    ) {
        let stream = &mut self.builder.stream;
        let first = stream.align::<SpriteVertex>();
        for vertices in particles {
            stream.bytes.extend_from_slice(bytemuck::cast_slice(&vertices));
        }
        let elements = first..stream.align::<SpriteVertex>();
        if elements.is_empty() {
            return;
        }

        let material = SkyMaterial::Texture(texture);
        let group = self.materials.group(self.builder, self.sky, self.snapshot.clouds, material);
        let style = if texture == SkyTexture::Snowflake {
            SpriteStyle::new(group, BlendMode::Alpha, Space::World)
        } else {
            let blend = BlendMode::Multiply2x;
            let [start, end] = DROP_FOG;
            let fog = Fog { color: blend.fog_color(Vec3::ZERO), start, end };
            SpriteStyle { fog, ..SpriteStyle::new(group, blend, Space::World) }
        };
        // The order of the textures puts the drops before their splashes.
        let mut key = SortKey::new(Rung::World, 0.0, Offset::NONE, texture as u32);
        key.kind = DrawKind::Weather;
        self.builder.triangles(key, style, Program::Sprite, SpriteRecord::default(), elements);
    }
}

/// A thin triangle that faces the eye, and narrows from the drop's head to its tail.
#[inline]
pub fn drop_triangle(drop: &Raindrop) -> [SpriteVertex; 3] {
    let across = drop.tail.cross(drop.head);
    // The small term keeps a drop that comes straight at the eye finite.
    let across = across * (DROP_WIDTH / 2.0 / (across.length_squared() + 1e-12).sqrt());
    [
        SpriteVertex::new((drop.head - across).into(), Vec2::Y, WHITE),
        SpriteVertex::new((drop.head + across).into(), Vec2::ONE, WHITE),
        SpriteVertex::new((drop.head + drop.tail).into(), vec2(0.5, 0.0), WHITE),
    ]
}

/// A square that stands where the drop landed, and shows the frame for the splash's age.
#[inline]
fn splash_square(cone: &ViewCone, splash: &Splash) -> [SpriteVertex; 6] {
    let frame = (splash.age / LANDING_SECONDS * SPLASH_FRAMES.pow(2) as f32) as u32;
    let cell = vec2((frame % SPLASH_FRAMES) as f32, (frame / SPLASH_FRAMES) as f32);
    let uv = WHOLE_TEXTURE.map(|corner| (cell + corner) / SPLASH_FRAMES as f32);
    billboard(cone, splash.position + cone.up * (SPLASH_SIDE / 2.0), SPLASH_SIDE, uv, WHITE)
}

#[inline]
fn flake_square(cone: &ViewCone, flake: &Snowflake) -> [SpriteVertex; 6] {
    billboard(cone, flake.position, flake.side, WHOLE_TEXTURE, Rgb8::WHITE.with_alpha(flake.alpha))
}
