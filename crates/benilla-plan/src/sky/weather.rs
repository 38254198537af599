//! Draws raindrops, splashes, snowflakes and sand as particles, and mist as sprites.

use benilla_frame::GroupId;
use benilla_frame::codes::{ParticleShape, Space};
use benilla_frame::layout::{ParticleRecord, SpriteVertex, StreakRecord};
use benilla_math::color::{Rgb8, to_byte};
use benilla_math::fog::Fog;
use benilla_math::model::BlendMode;
use benilla_math::order::{DrawKind, Offset, Rung, SortKey};
use benilla_math::particle::Atlas;
use benilla_math::weather::{DROP_FOG, DROP_WIDTH, Kind, SPLASH_FRAMES, SPLASH_SIDE, mist};
use benilla_scene::low_level::{MistPuff, SkySnapshot, Speck, ViewCone};
use benilla_scene::sky::SkyTexture;

use crate::builder::{FrameBuilder, SpriteStyle};
use crate::context::FrameContext;
use crate::particles::ParticleStyle;
use crate::sky::materials::SkyMaterials;
use crate::sky::mesh::{SkyMaterial, WHOLE_TEXTURE, billboard};

const WHITE: [u8; 4] = [u8::MAX; 4];

/// The draws of the weather, in their order.
#[derive(Clone, Copy, Debug)]
enum WeatherLayer {
    Drops,
    Splashes,
    Flakes,
    Grains,
    Mist,
    SandMist,
}

impl WeatherLayer {
    fn key(self) -> SortKey {
        let mut key = SortKey::new(Rung::World, 0.0, Offset::NONE, self as u32);
        key.kind = DrawKind::Weather;
        key
    }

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
    pub context: &'a FrameContext<'a>,
    pub builder: &'a mut FrameBuilder<'frame>,
    pub materials: &'a mut SkyMaterials,
    pub snapshot: &'a SkySnapshot<'a>,
}

impl WeatherPainter<'_, '_> {
    pub fn paint(&mut self) {
        let SkySnapshot { cone, precipitation, .. } = self.snapshot;
        let drops = precipitation.drops.iter().map(|drop| StreakRecord {
            head: ParticleRecord::new(drop.head.into(), DROP_WIDTH / 2.0, WHITE),
            tail: drop.tail.into(),
            tail_cell: 0,
        });
        self.paint_rain(WeatherLayer::Drops, Atlas::WHOLE, drops);
        let splashes = precipitation.splashes.iter().map(|splash| StreakRecord {
            head: ParticleRecord::new(splash.position, SPLASH_SIDE / 2.0, WHITE),
            tail: cone.up * SPLASH_SIDE,
            tail_cell: splash.frame,
        });
        self.paint_rain(WeatherLayer::Splashes, Atlas::new(SPLASH_FRAMES, SPLASH_FRAMES), splashes);

        let fog_color = Rgb8::from_vec3(self.context.fog().color);
        self.paint_specks(WeatherLayer::Flakes, &precipitation.flakes, Rgb8::WHITE);
        self.paint_specks(WeatherLayer::Grains, &precipitation.grains, fog_color);
        for (layer, is_sand) in [(WeatherLayer::Mist, false), (WeatherLayer::SandMist, true)] {
            let puffs =
                precipitation.mist.iter().filter(|puff| (puff.kind == Kind::Sand) == is_sand);
            self.paint_mist(layer, puffs, fog_color);
        }
    }

    fn paint_rain(
        &mut self,
        layer: WeatherLayer,
        atlas: Atlas,
        records: impl ExactSizeIterator<Item = StreakRecord>,
    ) {
        if records.len() == 0 {
            return;
        }
        let plain = ParticleStyle::new(self.context, self.group(layer), BlendMode::Multiply2x);
        let [start, end] = DROP_FOG;
        let style = ParticleStyle { atlas, fog: Fog { start, end, ..Fog::NONE }, ..plain };
        let count = self.builder.streaks(layer.key(), &style, ParticleShape::Drop, records);
        self.builder.stats.particles += count;
    }

    fn paint_specks(&mut self, layer: WeatherLayer, specks: &[Speck], color: Rgb8) {
        if specks.is_empty() {
            return;
        }
        let style = ParticleStyle::new(self.context, self.group(layer), BlendMode::Alpha);
        let record = |speck: &Speck| {
            ParticleRecord::new(speck.position, speck.side / 2.0, color.with_alpha(speck.alpha))
        };
        let count = self.builder.heads(layer.key(), &style, specks.iter().map(record));
        self.builder.stats.particles += count;
    }

    /// Puffs are few, and each corner has an alpha of its own, which a particle's cannot.
    fn paint_mist<'a>(
        &mut self,
        layer: WeatherLayer,
        puffs: impl Iterator<Item = &'a MistPuff> + Clone,
        color: Rgb8,
    ) {
        let count = puffs.clone().count();
        if count == 0 {
            return;
        }
        let style = SpriteStyle::new(self.group(layer), BlendMode::Alpha, Space::World);
        let cone = &self.snapshot.cone;
        self.builder.sprites(
            layer.key(),
            style,
            puffs.flat_map(|puff| mist_square(cone, puff, color)),
        );
        self.builder.stats.particles += count;
    }

    fn group(&mut self, layer: WeatherLayer) -> GroupId {
        let sky = &self.context.scene.sky;
        self.materials.group(self.builder, sky, self.snapshot.clouds, layer.material())
    }
}

/// A square whose corners fade as they near the eye.
fn mist_square(cone: &ViewCone, puff: &MistPuff, color: Rgb8) -> [SpriteVertex; 6] {
    billboard(cone, puff.center, mist::SIDE, WHOLE_TEXTURE, WHITE).map(|corner| {
        let alpha = mist::corner_alpha(corner.position.length(), puff.fade);
        SpriteVertex { color: color.with_alpha(to_byte(alpha)), ..corner }
    })
}
