//! The programs that a frame can name, and what each binds.

use benilla_math::wmo::Gloss;

use crate::resource::{Layout, Slot};
use crate::samples::Samples;

/// What a host's target does with the values written to it.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Encoding {
    /// A UNORM target stores the frame's gamma values as they are.
    Gamma,
    /// An sRGB or float target takes linear values, so the frame is decoded as its last step.
    Linear,
}

/// How many texture layers a terrain program samples.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Layers {
    /// The base layer alone.
    One = 1,
    /// The base layer and one more.
    Two,
    /// The base layer and two more.
    Three,
    /// The base layer and three more.
    Four,
}

/// A shader program: a WGSL module, and its twin in the CPU backend.
///
/// The module's entry points are `vertex` and `fragment`, or `compute`.
///
/// ```
/// use benilla_frame::Program;
///
/// assert_eq!(Program::Model.name(), "model");
/// assert_eq!(Program::Model.layouts(), [Program::WORLD, Program::MATERIAL]);
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub enum Program {
    /// Terrain chunks.
    Terrain(Layers),
    /// Terrain chunks under anisotropic filtering, for which the driver chooses mip levels.
    TerrainAnisotropic(Layers),
    /// Terrain chunks of four layers, which may scroll, be unlit, have 8-bit weights or be of
    /// any size.
    TerrainGeneral,
    /// [`Terrain`](Self::Terrain) or its anisotropic form, in a multisampled pass.
    TerrainMultisampled {
        /// How many layers it samples.
        layers: Layers,
        /// Whether the driver chooses mip levels.
        anisotropic: bool,
    },
    /// [`TerrainGeneral`](Self::TerrainGeneral) in a multisampled pass.
    TerrainGeneralMultisampled,
    /// Ground in flat fog colour: chunks past the end of the fog, and the horizon.
    Silhouette,
    /// The colour behind everything: one triangle over the whole target, at depth 0.
    Backdrop,
    /// Model batches of the opaque mode with one texture.
    Model,
    /// All other model batches, with the alpha test.
    ModelKeyed,
    /// Building batches that keep every fragment.
    Building,
    /// Building batches with an alpha test.
    BuildingKeyed,
    /// Building batches with a highlight, or an environment map as their second image, that keep
    /// every fragment.
    GlossyBuilding(Gloss),
    /// The same with an alpha test.
    GlossyBuildingKeyed(Gloss),
    /// Tufts of ground clutter.
    Clutter,
    /// Liquid surfaces.
    Liquid,
    /// Sprites that are their texel times their colour, with no fog or alpha test.
    Sky,
    /// Unlit triangles made anew for each frame: mist, effects and ribbons.
    Sprite,
    /// The glyphs of names, each made from one record and shaded as a sprite.
    Glyph,
    /// Ground triangles redrawn under a projected texture.
    Decal,
    /// Particles, each made from one record.
    Particle,
    /// The edges of the triangles of models and buildings.
    Wireframe,
    /// Lines on the ground: the edges of its triangles, or the borders of its chunks or tiles.
    GroundGrid,
    /// Lines of a width in pixels, each made from one record.
    Line,
    /// The pixels around those that a mask covers.
    Outline,
    /// The glow's downsample and blur.
    GlowBlur {
        /// The frame is exactly four times the blur's size, which saves three reads in four.
        aligned: bool,
    },
    /// Glow or death, into a storage image.
    GlowCombine,
    /// Glow or death, into a host's target.
    GlowPresent(Encoding),
    /// The frame as it is, into a host's target.
    Present(Encoding),
    /// A module that the backend's owner added under this name, such as a parity probe.
    Foreign {
        /// The name of the module among the backend's programs.
        name: &'static str,
        /// The layout of each group that the module binds.
        layouts: &'static [Layout],
    },
}

impl Program {
    /// Group 0 of every program that draws the world: see [`layout`](crate::layout).
    pub const WORLD: Layout = {
        use Slot::*;
        &[Uniform, Uniform, Storage, Storage, Storage, Storage, Storage, Storage, Storage]
    };
    /// Group 1 of terrain: four layers, the page of maps, the layers' sampler and the page's.
    pub const TERRAIN: Layout = {
        use Slot::*;
        &[Image, Image, Image, Image, Image, Sampler, Sampler]
    };
    /// Group 1 of buildings: the arrays of the textures and of the environment maps, each followed
    /// by its sampler.
    pub const BUILDING: Layout =
        &[Slot::ImageArray, Slot::Sampler, Slot::ImageArray, Slot::Sampler];
    /// Group 1 of the other textured programs: two images, each followed by its sampler.
    pub const MATERIAL: Layout = &[Slot::Image, Slot::Sampler, Slot::Image, Slot::Sampler];
    /// Group 1 of the outline: an image of the frame's size, whose alpha is coverage.
    pub const MASK: Layout = &[Slot::LoadedImage];

    /// Every built-in program.
    pub const ALL: &[Self] = &[
        Self::Terrain(Layers::One),
        Self::Terrain(Layers::Two),
        Self::Terrain(Layers::Three),
        Self::Terrain(Layers::Four),
        Self::TerrainAnisotropic(Layers::One),
        Self::TerrainAnisotropic(Layers::Two),
        Self::TerrainAnisotropic(Layers::Three),
        Self::TerrainAnisotropic(Layers::Four),
        Self::TerrainGeneral,
        Self::TerrainMultisampled { layers: Layers::One, anisotropic: false },
        Self::TerrainMultisampled { layers: Layers::Two, anisotropic: false },
        Self::TerrainMultisampled { layers: Layers::Three, anisotropic: false },
        Self::TerrainMultisampled { layers: Layers::Four, anisotropic: false },
        Self::TerrainMultisampled { layers: Layers::One, anisotropic: true },
        Self::TerrainMultisampled { layers: Layers::Two, anisotropic: true },
        Self::TerrainMultisampled { layers: Layers::Three, anisotropic: true },
        Self::TerrainMultisampled { layers: Layers::Four, anisotropic: true },
        Self::TerrainGeneralMultisampled,
        Self::Silhouette,
        Self::Backdrop,
        Self::Model,
        Self::ModelKeyed,
        Self::Building,
        Self::BuildingKeyed,
        Self::GlossyBuilding(Gloss::Specular),
        Self::GlossyBuilding(Gloss::Environment),
        Self::GlossyBuilding(Gloss::EnvironmentMetal),
        Self::GlossyBuildingKeyed(Gloss::Specular),
        Self::GlossyBuildingKeyed(Gloss::Environment),
        Self::GlossyBuildingKeyed(Gloss::EnvironmentMetal),
        Self::Clutter,
        Self::Liquid,
        Self::Sky,
        Self::Sprite,
        Self::Glyph,
        Self::Decal,
        Self::Particle,
        Self::Wireframe,
        Self::GroundGrid,
        Self::Line,
        Self::Outline,
        Self::GlowBlur { aligned: false },
        Self::GlowBlur { aligned: true },
        Self::GlowCombine,
        Self::GlowPresent(Encoding::Gamma),
        Self::GlowPresent(Encoding::Linear),
        Self::Present(Encoding::Gamma),
        Self::Present(Encoding::Linear),
    ];

    /// The program to run in this one's place in a pass of these samples.
    ///
    /// Only terrain has two forms. With one sample it saves a varying, by reading a pixel's depth
    /// from its position.
    #[must_use]
    pub const fn for_samples(self, samples: Samples) -> Self {
        match (self, samples) {
            (Self::Terrain(layers), Samples::Four) => {
                Self::TerrainMultisampled { layers, anisotropic: false }
            }
            (Self::TerrainAnisotropic(layers), Samples::Four) => {
                Self::TerrainMultisampled { layers, anisotropic: true }
            }
            (Self::TerrainGeneral, Samples::Four) => Self::TerrainGeneralMultisampled,
            _ => self,
        }
    }

    /// The name of the program's module in `benilla-shaders`.
    pub const fn name(self) -> &'static str {
        self.name_and_layouts().0
    }

    /// The layout of each of the program's groups, of which there are one or two.
    pub const fn layouts(self) -> &'static [Layout] {
        self.name_and_layouts().1
    }

    const fn name_and_layouts(self) -> (&'static str, &'static [Layout]) {
        const TERRAIN: &[Layout] = &[Program::WORLD, Program::TERRAIN];
        const BUILDING: &[Layout] = &[Program::WORLD, Program::BUILDING];
        const TEXTURED: &[Layout] = &[Program::WORLD, Program::MATERIAL];
        const BLUR: &[Layout] = &[&[Slot::Uniform, Slot::LoadedImage, Slot::StorageMut]];
        const COMBINE: &[Layout] =
            &[&[Slot::Uniform, Slot::LoadedImage, Slot::Storage, Slot::StorageImage]];
        const GLOW_PRESENT: &[Layout] = &[&[Slot::Uniform, Slot::LoadedImage, Slot::Storage]];
        const PRESENT: &[Layout] = &[&[Slot::LoadedImage]];
        match self {
            Self::Terrain(Layers::One) => ("terrain_1", TERRAIN),
            Self::Terrain(Layers::Two) => ("terrain_2", TERRAIN),
            Self::Terrain(Layers::Three) => ("terrain_3", TERRAIN),
            Self::Terrain(Layers::Four) => ("terrain_4", TERRAIN),
            Self::TerrainAnisotropic(Layers::One) => ("terrain_1_anisotropic", TERRAIN),
            Self::TerrainAnisotropic(Layers::Two) => ("terrain_2_anisotropic", TERRAIN),
            Self::TerrainAnisotropic(Layers::Three) => ("terrain_3_anisotropic", TERRAIN),
            Self::TerrainAnisotropic(Layers::Four) => ("terrain_4_anisotropic", TERRAIN),
            Self::TerrainGeneral => ("terrain_general", TERRAIN),
            Self::TerrainMultisampled { layers, anisotropic } => {
                let name = match (layers, anisotropic) {
                    (Layers::One, false) => "terrain_1_multisampled",
                    (Layers::Two, false) => "terrain_2_multisampled",
                    (Layers::Three, false) => "terrain_3_multisampled",
                    (Layers::Four, false) => "terrain_4_multisampled",
                    (Layers::One, true) => "terrain_1_anisotropic_multisampled",
                    (Layers::Two, true) => "terrain_2_anisotropic_multisampled",
                    (Layers::Three, true) => "terrain_3_anisotropic_multisampled",
                    (Layers::Four, true) => "terrain_4_anisotropic_multisampled",
                };
                (name, TERRAIN)
            }
            Self::TerrainGeneralMultisampled => ("terrain_general_multisampled", TERRAIN),
            Self::Silhouette => ("silhouette", &[Self::WORLD]),
            Self::Backdrop => ("backdrop", &[Self::WORLD]),
            Self::Model => ("model", TEXTURED),
            Self::ModelKeyed => ("model_keyed", TEXTURED),
            Self::Building => ("building", BUILDING),
            Self::BuildingKeyed => ("building_keyed", BUILDING),
            Self::GlossyBuilding(Gloss::Specular) => ("building_specular", BUILDING),
            Self::GlossyBuilding(Gloss::Environment) => ("building_environment", BUILDING),
            Self::GlossyBuilding(Gloss::EnvironmentMetal) => ("building_metal", BUILDING),
            Self::GlossyBuildingKeyed(Gloss::Specular) => ("building_specular_keyed", BUILDING),
            Self::GlossyBuildingKeyed(Gloss::Environment) => {
                ("building_environment_keyed", BUILDING)
            }
            Self::GlossyBuildingKeyed(Gloss::EnvironmentMetal) => {
                ("building_metal_keyed", BUILDING)
            }
            Self::Clutter => ("clutter", TEXTURED),
            Self::Liquid => ("liquid", TEXTURED),
            Self::Sky => ("sky", TEXTURED),
            Self::Sprite => ("sprite", TEXTURED),
            Self::Glyph => ("glyph", TEXTURED),
            Self::Decal => ("decal", TEXTURED),
            Self::Particle => ("particle", TEXTURED),
            Self::Wireframe => ("wireframe", &[Self::WORLD]),
            Self::GroundGrid => ("ground_grid", &[Self::WORLD]),
            Self::Line => ("line", &[Self::WORLD]),
            Self::Outline => ("outline", &[Self::WORLD, Self::MASK]),
            Self::GlowBlur { aligned: false } => ("glow_blur", BLUR),
            Self::GlowBlur { aligned: true } => ("glow_blur_aligned", BLUR),
            Self::GlowCombine => ("glow_combine", COMBINE),
            Self::GlowPresent(Encoding::Gamma) => ("glow_present", GLOW_PRESENT),
            Self::GlowPresent(Encoding::Linear) => ("glow_present_linear", GLOW_PRESENT),
            Self::Present(Encoding::Gamma) => ("present", PRESENT),
            Self::Present(Encoding::Linear) => ("present_linear", PRESENT),
            Self::Foreign { name, layouts } => (name, layouts),
        }
    }
}
