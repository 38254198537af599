//! The constants that WGSL needs: benilla-math's, and the codes of benilla-frame.

use benilla_math::color::Rgb8;
use benilla_math::glam::{Vec2, Vec3};

/// The modules that the constants come from.
mod sources {
    pub use benilla_frame::codes;
    pub use benilla_math::*;
}

/// A value that WGSL can spell.
trait Literal {
    fn literal(self) -> String;
}

macro_rules! literals {
    ($($type:ty: |$value:ident| $text:expr,)*) => {
        $(impl Literal for $type {
            fn literal(self) -> String {
                let $value = self;
                $text
            }
        })*
    };
}

literals! {
    f32: |v| format!("{v:?}f"),
    f64: |v| (v as f32).literal(),
    i32: |v| format!("{v}i"),
    u8: |v| format!("{v}u"),
    u32: |v| format!("{v}u"),
    usize: |v| format!("{v}u"),
    Vec2: |v| format!("vec2f({:?}, {:?})", v.x, v.y),
    Vec3: |v| format!("vec3f({:?}, {:?}, {:?})", v.x, v.y, v.z),
    Rgb8: |v| format!("vec3u({}, {}, {})", v.r, v.g, v.b),
}

impl<T: Literal, const N: usize> Literal for [T; N] {
    fn literal(self) -> String {
        format!("array({})", self.map(T::literal).join(", "))
    }
}

/// `module { NAME, OTHER = value }` declares `MODULE_NAME` and `MODULE_OTHER`. A name that already
/// starts with its module's is kept.
macro_rules! constants {
    ($($module:ident { $($name:ident $(= $value:expr)?),* $(,)? })*) => {
        vec![$({
            use self::sources::$module::*;
            let module = stringify!($module);
            (module, [$(declare(module, stringify!($name), constants!(@ $name $($value)?))),*].concat())
        }),*]
    };
    (@ $name:ident) => { $name };
    (@ $name:ident $value:expr) => { $value };
}

fn declare(module: &str, name: &str, value: impl Literal) -> String {
    let prefix = module.to_uppercase() + "_";
    format!("const {prefix}{} = {};\n", name.trim_start_matches(&prefix), value.literal())
}

/// The declarations that go in front of the WGSL file of each module's name.
pub fn by_module() -> Vec<(&'static str, String)> {
    constants! {
        blend { KEY_THRESHOLD, ALPHA_TEST_SLACK }
        clutter {
            MIP_BIAS, SHADOW_LIGHT, ALPHA_THRESHOLD, FADE_START, FADE_FIRST_BYTE, FADE_MAX_BYTE,
            FADE_SLOPE,
        }
        codes {
            NONE, PAGE_MAPS, FIRST_UNLIT_BIT, EYE_PLANE_CLEARANCE, HORIZON_SCALE = benilla_math::horizon::SCALE,
            WIRE_BIAS, WIRE_NUDGE, SHORTEST_LINE, WINDOW_FLAG, UNFOGGED_FLAG,
            WORLD = Space::World as u32,
            HORIZON = Space::Horizon as u32,
            SCENE_FOG = FogKind::Scene as u32,
            NO_FOG = FogKind::Off as u32,
            OCEAN = LiquidLook::Ocean as u32,
            OPAQUE_LIQUID = LiquidLook::Opaque as u32,
            EXTERIOR_WATER = LiquidLook::Exterior as u32,
            INTERIOR_WATER = LiquidLook::Interior as u32,
            RING = DecalLook::Ring as u32,
            SHADOW = DecalLook::Shadow as u32,
            HEAD = ParticleShape::Head as u32,
            TAIL = ParticleShape::Tail as u32,
            DROP = ParticleShape::Drop as u32,
            SECOND_UV = Coordinates::Second as u32,
            SPHERE_MAP = Coordinates::Sphere as u32,
        }
        color { SRGB_KNEE, SRGB_SLOPE, SRGB_OFFSET, SRGB_EXPONENT }
        decal { SHADOW_FADE_SLOPE, RING_FADE_SLOPE }
        fog { MIN_DEPTH = MIN_FOG_DEPTH }
        glow {
            DEATH_LUMA, DEATH_TINT, GAUSS_KERNEL,
            ONE = fixed::ONE,
            POSITION_BITS = fixed::POSITION_BITS,
            WEIGHT_BITS = fixed::WEIGHT_BITS,
            LUMA_SCALE = fixed::LUMA_SCALE,
            BLUR_TILE = fixed::BLUR_TILE,
            COMBINE_WIDTH = fixed::COMBINE_WIDTH,
        }
        grid { CHUNK_SIZE, CELL_SIZE, CELLS_PER_CHUNK }
        light {
            ATTENUATION_LINEAR, ATTENUATION_QUADRATIC, MIN_DISTANCE, MIN_LENGTH_SQUARED, SHININESS,
            FLAT_RADIUS, REACH_MARGIN, HASH_CELL_SIZE,
        }
        model {
            LOBE, ZERO_NORMAL_LOBE, NEUTRAL_GREY, OPAQUE_ALPHA,
            OPAQUE = BlendMode::Opaque as u32,
            KEY = BlendMode::Key as u32,
            ALPHA = BlendMode::Alpha as u32,
            ADD = BlendMode::Add as u32,
            ALPHA_ADD = BlendMode::AlphaAdd as u32,
            MULTIPLY = BlendMode::Multiply as u32,
            MULTIPLY_2X = BlendMode::Multiply2x as u32,
            STAGE_MODULATE_COLOR = StageOperation::ModulateColor as u32,
            STAGE_MODULATE = StageOperation::Modulate as u32,
            STAGE_DECAL = StageOperation::Decal as u32,
            STAGE_ADD = StageOperation::Add as u32,
            STAGE_MODULATE_2X = StageOperation::Modulate2x as u32,
            STAGE_FADE = StageOperation::Fade as u32,
        }
        order {
            FARTHEST_VIEW_Z, KEY_STEPS,
            BIASES = Rung::ALL.map(Rung::bias),
            SORTED_BY_DEPTH = Rung::ALL.map(|rung| u32::from(rung.sorts_by_depth()) << rung as u32).iter().sum::<u32>(),
        }
        particle { SHORTEST_TAIL, TURN = std::f32::consts::TAU }
        terrain { VERTICES, ROW_STRIDE, MAP_SIZE, TILING, SHADOW_LIGHT, NEUTRAL_COLOR }
        tint { TINT_MARK }
        water { RAMP_ROWS, WATER_SHININESS, RIPPLE_FLOOR, ABYSS_TENTHS }
        weather { END_ON }
        wmo {
            WINDOW_LIFT, BAKED_BOOST, WMO_SHININESS,
            KEY = BlendMode::Key as u32,
            EXTERIOR = Surface::Exterior as u32,
            UNLIT = Surface::Unlit as u32,
            TRANSITION = Surface::Transition as u32,
            BAKED = Surface::Baked as u32,
            INTERIOR = Surface::Interior as u32,
            SPECULAR = Gloss::Specular as u32,
            ENVIRONMENT = Gloss::Environment as u32,
            ENVIRONMENT_METAL = Gloss::EnvironmentMetal as u32,
        }
    }
}
