//! The round brush with which an editor shapes and paints the ground.

use benilla_math::grid::{CHUNK_SIZE, CHUNKS_PER_MAP, ChunkId, HALF_EXTENT};
use benilla_math::terrain::{MAP_SIZE, MAX_LAYERS};
use glam::{DVec2, Vec2};

use crate::chunk::{Chunk, Layer, MAP_TEXELS, Weights};
use crate::error::Error;
use crate::texture::Texture;
use crate::{check, limits};

/// A round brush on the ground, for [`Scene::sculpt`](crate::Scene::sculpt) and
/// [`Scene::paint`](crate::Scene::paint).
///
/// ```
/// use benilla_scene::Brush;
/// use glam::{Vec2, dvec2};
///
/// let brush = Brush::new(Vec2::ZERO, 10.0);
/// assert_eq!([0.0, 5.0, 10.0].map(|x| brush.strength_at(dvec2(x, 0.0))), [1.0, 0.5, 0.0]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Brush {
    /// The world (x, y) of the brush's middle.
    pub center: Vec2,
    /// The distance in yards at which the brush ends.
    pub radius: f32,
    /// The share of the radius, from 0 to 1, in which the brush has its full strength.
    pub hardness: f32,
    /// The strength in the middle, from 0 to 1.
    pub strength: f32,
}

impl Brush {
    /// A brush of full strength in its middle, which fades all the way to its rim.
    pub fn new(center: Vec2, radius: f32) -> Self {
        Self { center, radius, hardness: 0.0, strength: 1.0 }
    }

    /// The strength at a world (x, y). It falls to 0 at the rim along a smoothstep.
    pub fn strength_at(&self, point: DVec2) -> f32 {
        let to_rim = 1.0 - self.distance(point) / self.radius;
        if to_rim <= 0.0 {
            return 0.0;
        }
        let t = (to_rim / (1.0 - self.hardness)).min(1.0);
        self.strength * t * t * (3.0 - 2.0 * t)
    }

    pub(crate) fn distance(&self, point: DVec2) -> f32 {
        point.distance(self.center.as_dvec2()) as f32
    }

    pub(crate) fn check(&self) -> Result<(), Error> {
        let require = |holds, why| check::require(holds, "brush", why);
        require(limits::is_position(self.center.extend(0.0)), "its centre is not a position")?;
        require(self.radius > 0.0 && self.radius.is_finite(), "its radius is not a length")?;
        require((0.0..=1.0).contains(&self.hardness), "its hardness is not from 0 to 1")?;
        require((0.0..=1.0).contains(&self.strength), "its strength is not from 0 to 1")
    }

    /// The map's chunks under the square around the brush, widened by `margin` yards.
    pub(crate) fn chunks(&self, margin: f32) -> impl Iterator<Item = ChunkId> + use<> {
        let reach = f64::from(self.radius + margin);
        let span = |coordinate: f32| {
            let index =
                |at: f64| (((HALF_EXTENT - at) / CHUNK_SIZE) as u32).min(CHUNKS_PER_MAP - 1);
            index(f64::from(coordinate) + reach)..=index(f64::from(coordinate) - reach)
        };
        let columns = span(self.center.y);
        span(self.center.x).flat_map(move |row| {
            columns.clone().filter_map(move |column| ChunkId::new(column, row))
        })
    }

    /// Paints `texture` on the chunk at `id`.
    pub(crate) fn paint(
        &self,
        id: ChunkId,
        chunk: &mut Chunk,
        texture: &Texture,
    ) -> Result<(), Error> {
        let has_bytes = chunk.layers.iter().any(|it| matches!(it.weights, Weights::Bytes(_)));
        let last_texel = if has_bytes || chunk.whole_maps { MAP_SIZE - 1 } else { MAP_SIZE - 2 };
        let strengths = self.texel_strengths(id, last_texel);
        let stroke = blended(&[0; MAP_TEXELS], &strengths, u8::MAX, has_bytes);
        if stroke.is_all(0) {
            return Ok(());
        }
        let painted = layer_of(chunk, texture)?;
        // The layer gains where the brush is, and those over it give way. The base has no weights.
        for (index, layer) in chunk.layers.iter_mut().enumerate().skip(painted.max(1)) {
            let target = if index == painted { u8::MAX } else { 0 };
            if !layer.weights.is_all(target) {
                layer.weights = blended(&bytes_of(&layer.weights), &strengths, target, has_bytes);
            }
        }
        Ok(())
    }

    /// The strength at each texel of a chunk's maps.
    ///
    /// The first texel and the last that is drawn are taken to lie on the chunk's borders. They then
    /// get the same strength as the neighbours' do, and a stroke has no seams.
    fn texel_strengths(&self, id: ChunkId, last_texel: usize) -> [f32; MAP_TEXELS] {
        let coordinate = |texel: usize| texel.min(last_texel) as f32 / last_texel as f32;
        std::array::from_fn(|at| {
            let uv = Vec2::new(coordinate(at % MAP_SIZE), coordinate(at / MAP_SIZE));
            self.strength_at(id.point(uv))
        })
    }
}

/// The index of the chunk's layer of `texture`. If there is none, it adds one that covers nothing.
fn layer_of(chunk: &mut Chunk, texture: &Texture) -> Result<usize, Error> {
    let layers = &mut chunk.layers;
    if let Some(index) = layers.iter().rposition(|layer| layer.texture == *texture) {
        return Ok(index);
    }
    if layers.is_empty() {
        layers.push(Layer::new(Texture::solid([255, 255, 255, 0]), Weights::Full));
    }
    if layers.len() == MAX_LAYERS
        && let Some(unused) = (1..MAX_LAYERS).find(|&index| layers[index].weights.is_all(0))
    {
        layers.remove(unused);
    }
    check::limit("layers in a chunk", layers.len() as u64 + 1, MAX_LAYERS as u64)?;
    layers.push(Layer::new(texture.clone(), Weights::nibbles(|_, _| 0)));
    Ok(layers.len() - 1)
}

/// Each texel's weight, in 255ths.
fn bytes_of(weights: &Weights) -> [u8; MAP_TEXELS] {
    match weights {
        Weights::Full => [u8::MAX; MAP_TEXELS],
        Weights::Bytes(bytes) => **bytes,
        Weights::Nibbles(bytes) => {
            std::array::from_fn(|at| benilla_math::terrain::nibble_weights(bytes[at / 2])[at % 2])
        }
    }
}

/// Weights that have each moved towards `target` by their strength, stored in bytes or in nibbles.
fn blended(
    weights: &[u8; MAP_TEXELS],
    strengths: &[f32; MAP_TEXELS],
    target: u8,
    in_bytes: bool,
) -> Weights {
    let weight = |at: usize| {
        let old = f32::from(weights[at]);
        old + (f32::from(target) - old) * strengths[at]
    };
    if in_bytes {
        Weights::Bytes(Box::new(std::array::from_fn(|at| weight(at).round() as u8)))
    } else {
        Weights::nibbles(|column, row| (weight(row * MAP_SIZE + column) / 17.0).round() as u8)
    }
}
