//! The functions of benilla-math, each timed over many different inputs.

use std::collections::BTreeMap;
use std::hint::black_box;
use std::time::Instant;

use benilla_math::animation::{self, BoneFlags, BonePose, CameraAxes, Playhead, Span, Track};
use benilla_math::color::{self, Rgb8};
use benilla_math::daylight;
use benilla_math::daylight::{Record, TimeOfDay};
use benilla_math::decal::{self, DecalBox};
use benilla_math::fog::Fog;
use benilla_math::glow::{self, fixed};
use benilla_math::grid::{self, ChunkId};
use benilla_math::light::{self, PointLight, Sun};
use benilla_math::model::{self, BlendMode, Lighting, Receiver, Rows};
use benilla_math::order::{self, Offset, Rung, SortKey};
use benilla_math::placement::Origin;
use benilla_math::random::Rng;
use benilla_math::tint::{self, Tint};
use benilla_math::water::{self, Ramp};
use benilla_math::wmo::{self, Surface};
use benilla_math::{blend, sky, terrain, weather};
use benilla_scene::sky::built_in;
use glam::{Affine3A, Quat, UVec2, UVec3, Vec3, Vec4};

/// Few enough to stay in the cache, and too many for the branch predictor to learn.
const CASES: usize = 1024;
const ROUNDS: usize = 50;

/// One call's inputs, each of the size that a frame gives it.
struct Case {
    t: f32,
    index: u32,
    bytes: [u8; 4],
    rgb: Rgb8,
    color: Vec3,
    texel: Vec4,
    channels: UVec3,
    normal: Vec3,
    at: Vec3,
    turn: Quat,
    time: TimeOfDay,
    lights: [PointLight; 6],
}

impl Case {
    fn new(rng: &mut Rng) -> Self {
        let bytes = (rng.bits() as u32).to_le_bytes();
        let texel = color::from_bytes(bytes);
        let mut vector = |extent: f32| Vec3::from([(); 3].map(|()| rng.range(-extent, extent)));
        let at = vector(800.0);
        Self {
            lights: [(); 6].map(|()| PointLight::new(at + vector(60.0), texel.truncate())),
            normal: vector(1.0).normalize(),
            turn: Quat::from_scaled_axis(vector(2.0)),
            t: rng.unit(),
            index: rng.bits() as u32 % 64,
            time: TimeOfDay::from_fraction(rng.unit().into()),
            rgb: Rgb8::from_vec3(texel.truncate()),
            color: texel.truncate(),
            channels: fixed::byte_channels(bytes).truncate(),
            bytes,
            texel,
            at,
        }
    }
}

/// Nanoseconds for one call of each function: the best of several rounds.
pub fn time() -> BTreeMap<&'static str, f64> {
    let mut rng = Rng::new(1);
    let cases: Vec<_> = (0..CASES).map(|_| Case::new(&mut rng)).collect();
    let profile = built_in::profile(daylight::Slot::Clear);
    let record: Record = black_box(profile.sample(TimeOfDay::NOON));
    let sun: Sun = record.sun(TimeOfDay::NOON);
    let fog: Fog = record.fog(777.0);
    let ramp: Ramp = record.ocean_ramp();
    let (params, decal, bone, heights, door) = black_box((
        fixed::GlowParams::new(UVec2::new(1920, 1080), 165, 0, false),
        DecalBox::ring(Vec3::ZERO, 1.0, Vec3::ONE),
        Rows::IDENTITY,
        std::array::from_fn(|i| i as f32),
        [Vec3::ZERO, Vec3::Y, Vec3::ONE.with_x(0.0), Vec3::Z],
    ));
    let times: Vec<_> = (0..64).map(|key| key * 33).collect();
    let turns: Vec<_> = cases.iter().map(|case| case.turn).collect();
    let track = Track {
        interpolated: true,
        global_length: None,
        ranges: &[],
        times: &times,
        values: &turns,
    };
    let pose = |c: &Case, flags| {
        let pose = BonePose { flags, pivot: c.normal, rotation: c.turn, ..BonePose::default() };
        pose.transform(&black_box(Affine3A::IDENTITY), &CameraAxes::default())
    };

    let mut results = BTreeMap::new();
    let mut time = |name, round: &dyn Fn()| {
        let timed = |_| {
            let start = Instant::now();
            round();
            start.elapsed().as_nanos() as f64 / CASES as f64
        };
        results.insert(name, (0..ROUNDS).map(timed).fold(f64::INFINITY, f64::min));
    };
    macro_rules! time {
        (|$case:ident| $($name:literal: $call:expr,)*) => {$(
            time($name, &|| {
                for $case in black_box(&cases) {
                    black_box($call);
                }
            });
        )*};
    }
    time! { |c|
        "animation::BonePose::transform": pose(c, BoneFlags(0)),
        "animation::BonePose::transform, billboard": pose(c, BoneFlags::BILLBOARD_Z),
        "animation::Span::time": black_box(Span { start: 5, end: 50, looping: true }).time(c.index.into()),
        "animation::Track::sample": track.sample(Playhead { time: c.index * 31, ..Playhead::default() }),
        "animation::uv_transform": animation::uv_transform(c.color, c.turn, c.normal),
        "blend::passes_alpha_test": blend::passes_alpha_test(c.t, 224.0),
        "color::from_bytes": color::from_bytes(c.bytes),
        "color::srgb_decode": color::srgb_decode(c.t),
        "color::to_bytes": color::to_bytes(c.texel),
        "daylight::Profile::sample": profile.sample(c.time),
        "daylight::Record::toward_zone": record.toward_zone(&Record::default(), c.t),
        "daylight::night_fraction": daylight::night_fraction(c.time),
        "daylight::sun_direction": daylight::sun_direction(c.time),
        "decal::DecalBox::blob_shadow": DecalBox::blob_shadow(c.at, -c.color, c.color, 1.0, c.t),
        "decal::DecalBox::project": decal.project(c.normal),
        "decal::blob_shadow": decal::blob_shadow(c.texel, c.t, c.normal.z),
        "decal::ring": decal::ring(c.texel, c.texel, c.t),
        "fog::Fog::apply": fog.apply(c.color, c.at.x),
        "glow::death": glow::death(c.color, c.normal, c.t),
        "glow::fixed::GlowParams::combine": params.combine(c.channels.extend(0), c.channels),
        "glow::fixed::Tap::up": fixed::Tap::up(c.index, params.up.x),
        "glow::fixed::box4": fixed::box4(black_box([c.channels; 4]), c.index),
        "glow::fixed::channels": fixed::channels(c.texel),
        "glow::fixed::gauss4": fixed::gauss4(black_box([c.channels; 7])),
        "glow::fixed::lerp": fixed::lerp(c.channels, UVec3::ONE, c.index),
        "glow::glow": glow::glow(c.color, c.normal, c.t, c.texel.w),
        "grid::ChunkId::containing": ChunkId::containing(c.at.truncate().as_dvec2()),
        "grid::anchor": grid::anchor(c.at.truncate(), c.t, c.at.z),
        "light::Sun::primary": sun.primary(c.normal, c.color),
        "light::Sun::sheen": sun.sheen(c.normal, c.color, light::SHININESS),
        "light::attenuation": light::attenuation(c.t),
        "light::cell_span": light::cell_span(c.at.x, 40.0),
        "light::chunk_lights, of 6": light::chunk_lights(c.at, 40.0, &c.lights),
        "light::model_lights, of 6": light::model_lights(c.at, &c.lights),
        "light::point_lights, of 3": light::point_lights(&c.lights[..3], c.at, c.normal),
        "light::reach": light::reach(c.t),
        "light::unit": light::unit(c.at),
        "model::BlendMode::shade": black_box(BlendMode::Key).shade(c.texel, c.color, c.t),
        "model::Directional::from_room_light": model::Directional::from_room_light(c.at, c.normal, c.color, 5.0, 900.0),
        "model::Lighting::indoors": Lighting::indoors(c.rgb, Receiver::Unit),
        "model::Lighting::light": Lighting::outdoors(&sun, c.t).light(c.normal, Vec3::X),
        "model::Rows::normal": bone.normal(c.normal),
        "model::Rows::point": bone.point(c.at),
        "model::distance_fade": model::distance_fade(c.t * 8.0, c.at.x, 777.0),
        "model::material_color": model::material_color(Tint::new(c.rgb), c.color),
        "model::skin": model::skin(c.bytes, |_| black_box(bone)),
        "model::sphere_map": model::sphere_map(c.at, c.normal),
        "order::SortKey::new": SortKey::new(black_box(Rung::World), c.at.x, Offset::batch(c.index), c.index),
        "order::float_key": order::float_key(black_box(Rung::World), c.at.x, Offset::NONE),
        "placement::Origin::transform": Origin::MapCorner.transform(c.at, c.at, c.t),
        "sky::clouds::texel": sky::clouds::texel(c.normal),
        "sky::gradient::color": sky::gradient::color(&record, c.t, c.index as usize % 5, c.index as usize % 24),
        "sky::star_alpha": sky::star_alpha(c.time),
        "terrain::chain_weights": terrain::chain_weights(c.color),
        "terrain::height_at": terrain::height_at(&heights, c.color.truncate()),
        "terrain::layer_scroll": terrain::layer_scroll(0x40 | c.index, c.at.x.into()),
        "terrain::normal": terrain::normal(c.rgb.to_array().map(u8::cast_signed)),
        "terrain::shade": terrain::shade(c.texel, c.color, c.normal, c.t),
        "terrain::splat": terrain::splat(black_box([c.texel; 4]), c.color),
        "terrain::vertex_uv": terrain::vertex_uv(c.index),
        "tint::Tint::to_vec3": Tint::new(c.rgb).to_vec3(),
        "tint::lit": tint::lit(c.color, c.normal, c.color),
        "water::Ramp::sample": ramp.sample(c.t),
        "water::frame_number": water::frame_number(c.channels.x.into()),
        "water::shade": water::shade(c.texel, c.texel, c.color, c.normal),
        "weather::flake_pixels": weather::flake_pixels(c.t * 30.0),
        "wmo::Surface::shade": black_box(Surface::Transition).shade(c.color, c.normal, c.texel),
        "wmo::Surface::vertex": black_box(Surface::Interior).vertex(c.color, c.normal, c.color),
        "wmo::doorway_color": wmo::doorway_color(c.rgb.with_alpha(0), c.t * 8.0),
        "wmo::portal_distance": wmo::portal_distance(c.normal, &door, Vec4::X),
    }
    results
}
