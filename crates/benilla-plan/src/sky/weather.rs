//! The triangles of raindrops, splashes, snowflakes, sand and mist.
//!
//! There are tens of thousands of vertices, so they go straight into the frame's stream.

use benilla_frame::Program;
use benilla_frame::codes::Space;
use benilla_frame::layout::{SpriteRecord, SpriteVertex};
use benilla_math::color::{Rgb8, to_byte};
use benilla_math::fog::Fog;
use benilla_math::model::BlendMode;
use benilla_math::order::{DrawKind, Offset, Rung, SortKey};
use benilla_math::weather::{DROP_FOG, DROP_WIDTH, Kind, SPLASH_FRAMES, SPLASH_SIDE, mist};
use benilla_scene::low_level::{MistPuff, Raindrop, SkySnapshot, Speck, Splash, ViewCone};
use benilla_scene::sky::{Sky, SkyTexture};
use glam::{Vec2, Vec3, vec2};

use crate::builder::{FrameBuilder, SpriteStyle};
use crate::sky::materials::SkyMaterials;
use crate::sky::mesh::{SkyMaterial, WHOLE_TEXTURE, billboard};

const WHITE: [u8; 4] = [u8::MAX; 4];

/// The draws of the weather, in their order.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum WeatherLayer {
    Drops,
    Splashes,
    Flakes,
    Grains,
    Mist,
    SandMist,
}

impl WeatherLayer {
    fn material(self) -> SkyMaterial {
        SkyMaterial::Texture(match self {
            Self::Drops => SkyTexture::RainDrop,
            Self::Splashes => SkyTexture::Splash,
            Self::Flakes => SkyTexture::Snowflake,
            Self::Grains => return SkyMaterial::Plain,
            Self::Mist => SkyTexture::Mist,
            Self::SandMist => SkyTexture::SandMist,
        })
    }
}

/// Queues one draw for each kind of particle that there is.
pub struct WeatherPainter<'a, 'frame> {
    pub builder: &'a mut FrameBuilder<'frame>,
    pub materials: &'a mut SkyMaterials,
    pub sky: &'a Sky,
    pub snapshot: &'a SkySnapshot<'a>,
    /// The colour of sand and mist.
    pub fog_color: Rgb8,
}

impl WeatherPainter<'_, '_> {
    pub fn paint(&mut self) {
        let SkySnapshot { cone, precipitation, .. } = self.snapshot;
        let drops = precipitation.drops.iter().map(drop_triangle);
        self.paint_kind(WeatherLayer::Drops, drops);
        let splashes = precipitation.splashes.iter().map(|splash| splash_triangle(cone, splash));
        self.paint_kind(WeatherLayer::Splashes, splashes);
        let flakes =
            precipitation.flakes.iter().map(|flake| speck_square(cone, flake, Rgb8::WHITE));
        self.paint_kind(WeatherLayer::Flakes, flakes);
        let color = self.fog_color;
        let grains = precipitation.grains.iter().map(|grain| speck_square(cone, grain, color));
        self.paint_kind(WeatherLayer::Grains, grains);
        for (layer, is_sand) in [(WeatherLayer::Mist, false), (WeatherLayer::SandMist, true)] {
            let puffs =
                precipitation.mist.iter().filter(|puff| (puff.kind == Kind::Sand) == is_sand);
            self.paint_kind(layer, puffs.map(|puff| mist_square(cone, puff, color)));
        }
    }

    fn paint_kind<const VERTICES: usize>(
        &mut self,
        layer: WeatherLayer,
        particles: impl Iterator<Item = [SpriteVertex; VERTICES]>,
    ) {
        let stream = &mut self.builder.stream;
        let first = stream.align::<SpriteVertex>();
        for vertices in particles {
            stream.bytes.extend_from_slice(bytemuck::cast_slice(&vertices));
        }
        let elements = first..stream.align::<SpriteVertex>();
        self.builder.stats.particles += elements.len() / VERTICES;
        if elements.is_empty() {
            return;
        }

        let material = layer.material();
        let group = self.materials.group(self.builder, self.sky, self.snapshot.clouds, material);
        let style = if layer > WeatherLayer::Splashes {
            SpriteStyle::new(group, BlendMode::Alpha, Space::World)
        } else {
            let blend = BlendMode::Multiply2x;
            let [start, end] = DROP_FOG;
            let fog = Fog { color: blend.fog_color(Vec3::ZERO), start, end };
            SpriteStyle { fog, ..SpriteStyle::new(group, blend, Space::World) }
        };
        let mut key = SortKey::new(Rung::World, 0.0, Offset::NONE, layer as u32);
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

/// A triangle that stands where the drop landed, and shows the splash's frame.
#[inline]
fn splash_triangle(cone: &ViewCone, splash: &Splash) -> [SpriteVertex; 3] {
    let cell = vec2((splash.frame % SPLASH_FRAMES) as f32, (splash.frame / SPLASH_FRAMES) as f32);
    [Vec2::Y, Vec2::ONE, vec2(0.5, 0.0)].map(|uv| {
        let offset = (cone.right * (uv.x - 0.5) + cone.up * (1.0 - uv.y)) * SPLASH_SIDE;
        SpriteVertex::new(splash.position + offset, (cell + uv) / SPLASH_FRAMES as f32, WHITE)
    })
}

#[inline]
fn speck_square(cone: &ViewCone, speck: &Speck, color: Rgb8) -> [SpriteVertex; 6] {
    billboard(cone, speck.position, speck.side, WHOLE_TEXTURE, color.with_alpha(speck.alpha))
}

/// A square whose corners fade as they near the eye.
fn mist_square(cone: &ViewCone, puff: &MistPuff, color: Rgb8) -> [SpriteVertex; 6] {
    billboard(cone, puff.center, mist::SIDE, WHOLE_TEXTURE, WHITE).map(|corner| {
        let alpha = mist::corner_alpha(corner.position.length(), puff.fade);
        SpriteVertex { color: color.with_alpha(to_byte(alpha)), ..corner }
    })
}
