//! What is drawn in place of a texture that is missing or damaged.
//!
//! Each name gets a muted colour, so that the parts of a model and the layers of the ground can
//! still be told apart. A batch that blends gets a texture that suits its blend mode.

use std::sync::OnceLock;

use benilla_math::{color::to_byte, model, particle::Atlas, wmo};
use benilla_scene::{
    Batch, Bounds, Emitter, Group, Model, Motion, Reflection, Ribbon, RibbonLayer, Size, Stage,
    Texture, Track,
};
use glam::{Vec2, Vec3, vec3};
use twox_hash::XxHash3_64;

use crate::{Name, convert::texture::white};

const COLORS: usize = 64;
/// Texels along the side of a stand-in that fades toward its edges.
const SIDE: u32 = 32;

/// The stand-ins of every colour.
#[derive(Debug)]
pub(super) struct StandIns(Vec<StandIn>);

/// The stand-ins of one colour.
#[derive(Debug)]
struct StandIn {
    color: Vec3,
    opaque: Texture,
    /// The colour with alpha 0, for terrain.
    matte: Texture,
    /// A texture for each [`BlendStyle`], made when it is first needed.
    blended: [OnceLock<Texture>; 4],
    /// The same for particles, whose many overlapping edges must not show.
    particles: [OnceLock<Texture>; 4],
}

/// A way of blending in which an opaque texture would hide or flood what is behind it.
#[derive(Clone, Copy)]
enum BlendStyle {
    Translucent,
    Glow,
    Multiply,
    Multiply2x,
}

impl BlendStyle {
    fn of_model(mode: model::BlendMode) -> Option<Self> {
        match mode {
            model::BlendMode::Opaque | model::BlendMode::Key => None,
            model::BlendMode::Alpha => Some(Self::Translucent),
            model::BlendMode::Add | model::BlendMode::AlphaAdd => Some(Self::Glow),
            model::BlendMode::Multiply => Some(Self::Multiply),
            model::BlendMode::Multiply2x => Some(Self::Multiply2x),
        }
    }
}

impl StandIns {
    pub fn new() -> Self {
        Self((0..COLORS).map(StandIn::new).collect())
    }

    /// The opaque stand-in of a name.
    pub fn opaque(&self, name: &Name) -> Texture {
        self.for_name(name).opaque.clone()
    }

    /// The stand-in of a terrain layer, which has no sheen.
    pub fn matte(&self, name: &Name) -> Texture {
        self.for_name(name).matte.clone()
    }

    fn for_name(&self, name: &Name) -> &StandIn {
        let stem: Vec<u8> = name.with_ending("").folded().collect();
        &self.0[(XxHash3_64::oneshot(&stem) % COLORS as u64) as usize]
    }

    fn find(&self, texture: &Texture) -> Option<&StandIn> {
        self.0.iter().find(|stand_in| stand_in.opaque == *texture)
    }

    /// Exchanges each opaque stand-in of a model for one that suits its batch, emitter or ribbon.
    pub fn fit_to_model(&self, model: Model) -> Result<Model, benilla_scene::Error> {
        let is_stand_in = |stage: &Stage| self.find(&stage.texture).is_some();
        let has_stand_in =
            |batch: &Batch| is_stand_in(&batch.stage) || batch.second.iter().any(is_stand_in);
        let trails_stand_in =
            |ribbon: &Ribbon| ribbon.layers.iter().any(|layer| self.find(&layer.texture).is_some());
        let emits_stand_in = |emitter: &Emitter| self.find(&emitter.texture).is_some();
        if !model.desc().batches.iter().any(has_stand_in)
            && !model.desc().emitters.iter().any(emits_stand_in)
            && !model.desc().ribbons.iter().any(trails_stand_in)
        {
            return Ok(model);
        }
        let mut desc = model.desc().clone();
        for batch in &mut desc.batches {
            // A second texture that multiplies the first would only darken it. White leaves it.
            let multiplies_frame = batch.material.blend >= model::BlendMode::Multiply;
            if let Some(second) = &mut batch.second
                && is_stand_in(second)
                && second.operation.is_none()
                && !multiplies_frame
            {
                second.texture = white();
            }
            let Some(style) = BlendStyle::of_model(batch.material.blend) else { continue };
            if is_stand_in(&batch.stage) {
                self.exchange(&mut batch.stage.texture, style);
                // An appearance may put a real texture in a slot, which needs the model's own uvs.
                if batch.stage.slot.is_some() {
                    continue;
                }
                let indices =
                    &desc.indices[batch.indices.start as usize..batch.indices.end as usize];
                let uvs = indices.iter().map(|&index| desc.vertices[index as usize].uv[0]);
                stretch_over(&mut batch.stage, uvs);
            }
        }
        for emitter in &mut desc.emitters {
            self.fit_to_emitter(emitter);
        }
        for ribbon in &mut desc.ribbons {
            self.fit_to_ribbon(ribbon);
        }
        Model::new(desc)
    }

    fn fit_to_ribbon(&self, ribbon: &mut Ribbon) {
        // A real texture, in another layer or later in a slot, needs the ribbon's own cells.
        let is_stand_in =
            |layer: &RibbonLayer| layer.slot.is_none() && self.find(&layer.texture).is_some();
        if ribbon.layers.iter().all(is_stand_in) {
            ribbon.columns = 1;
            ribbon.rows = 1;
        }
        for layer in &mut ribbon.layers {
            if let Some(style) = BlendStyle::of_model(layer.material.blend) {
                self.exchange(&mut layer.texture, style);
            }
        }
    }

    fn fit_to_emitter(&self, emitter: &mut Emitter) {
        let Some(stand_in) = self.find(&emitter.texture) else { return };
        let Some(style) = BlendStyle::of_model(emitter.blend) else { return };
        let make = || stand_in.spot(style, 0.0);
        emitter.texture = stand_in.particles[style as usize].get_or_init(make).clone();
        // An appearance may put a real texture in a slot, which needs the emitter's own cells.
        if emitter.slot.is_none() {
            emitter.atlas = Atlas::WHOLE;
        }
    }

    /// Exchanges each opaque stand-in of a building's group for one that suits its batch.
    pub fn fit_to_group(&self, group: &mut Group) {
        for batch in &mut group.batches {
            // A stand-in is neither a mask nor a thing to reflect: it would wash the batch out.
            let map = batch.reflection.as_ref().and_then(Reflection::environment_map);
            if self.find(&batch.texture).is_some()
                || map.is_some_and(|map| self.find(map).is_some())
            {
                batch.reflection = None;
            }
            let style = match batch.blend {
                wmo::BlendMode::Opaque | wmo::BlendMode::Key => continue,
                wmo::BlendMode::Alpha => BlendStyle::Translucent,
                wmo::BlendMode::AlphaAdd | wmo::BlendMode::MultiplyAdd => BlendStyle::Glow,
                wmo::BlendMode::Multiply => BlendStyle::Multiply,
                wmo::BlendMode::Multiply2x => BlendStyle::Multiply2x,
            };
            self.exchange(&mut batch.texture, style);
        }
    }

    fn exchange(&self, texture: &mut Texture, style: BlendStyle) {
        if let Some(stand_in) = self.find(texture) {
            let make = || stand_in.spot(style, 1.0);
            *texture = stand_in.blended[style as usize].get_or_init(make).clone();
        }
    }
}

impl StandIn {
    /// Colours go once around the hues, and are light and dark in turn.
    fn new(number: usize) -> Self {
        let hue = std::f32::consts::TAU * number as f32 / COLORS as f32;
        let phases = vec3(0.0, 1.0, 2.0) * std::f32::consts::TAU / 3.0;
        let grey = if number.is_multiple_of(2) { 0.62 } else { 0.48 };
        let color = (hue - phases).map(f32::cos) * 0.09 + grey;
        Self {
            color,
            opaque: Texture::solid(rgba(color, 1.0)),
            matte: Texture::solid(rgba(color, 0.0)),
            blended: Default::default(),
            particles: Default::default(),
        }
    }

    /// A round spot that fades toward the edges, as most textures of effects do.
    ///
    /// With an `edge` of 0 it fades to nothing. With 1 a little is left at the edges, so that a
    /// mesh shows whatever its texture coordinates are.
    fn spot(&self, style: BlendStyle, edge: f32) -> Texture {
        Texture::from_fn(Size::new(SIDE, SIDE), |x, y| {
            let from_center = (Vec2::new(x as f32, y as f32) + 0.5) * 2.0 / SIDE as f32 - 1.0;
            let spot = (1.0 - from_center.length_squared()).max(0.0).powi(2);
            let strength = spot.max(0.04 * edge);
            match style {
                BlendStyle::Translucent => rgba(self.color, 0.1 * edge + 0.7 * spot),
                BlendStyle::Glow => rgba(self.color * strength, 1.0),
                BlendStyle::Multiply => rgba(Vec3::ONE.lerp(self.color, strength), 1.0),
                BlendStyle::Multiply2x => rgba(Vec3::splat(0.5).lerp(self.color, strength), 1.0),
            }
        })
    }
}

/// Stretches a stage's texture once over the rectangle around `uvs`. A quad that shows one cell of
/// an atlas then gets the whole spot.
fn stretch_over(stage: &mut Stage, uvs: impl Iterator<Item = Vec2>) {
    let bounds = Bounds::of(uvs.map(|uv| uv.extend(0.0)));
    let size = (bounds.half_size() * 2.0).max(Vec3::splat(1e-3));
    stage.motion = Motion {
        translation: Track::constant(vec3(0.5, 0.5, 0.0) - bounds.center()),
        rotation: Track::default(),
        scale: Track::constant(size.recip().with_z(1.0)),
    };
}

fn rgba(color: Vec3, alpha: f32) -> [u8; 4] {
    color.extend(alpha).to_array().map(to_byte)
}
