//! The twin of each WGSL program, in a file named like it.

mod backdrop;
mod building;
mod clutter;
mod glow;
mod ground;
mod ground_grid;
mod line;
mod liquid;
mod model;
mod outline;
mod particle;
mod quad;
mod silhouette;
mod sprite;
mod terrain;
mod wire;
mod wireframe;
mod world;

use benilla_frame::{BackendError, Draw, Layers, Program};

use crate::raster::{self, Drawable, Snapping};
use crate::resources::{AlignedBytes, BindGroup, ResourceStore};
use backdrop::BackdropShader;
use building::{BuildingShader, GlossyBuildingShader};
use clutter::ClutterShader;
use ground_grid::GroundGridShader;
use line::LineShader;
use liquid::LiquidShader;
use model::ModelShader;
use outline::OutlineShader;
use particle::ParticleShader;
use silhouette::SilhouetteShader;
use sprite::SpriteShader;
use terrain::TerrainShader;
use wireframe::WireframeShader;
use world::WorldInputs;

/// Pairs a draw with the CPU twin of its program.
pub fn bind<'a>(
    resources: &'a ResourceStore,
    draw: &Draw,
    snapping: Snapping,
) -> Result<Box<dyn Drawable + 'a>, BackendError> {
    let world = || WorldInputs::new(resources.group(draw.groups[0]));
    let images = || resources.group(draw.groups[1]);
    let draw = raster::DrawCall {
        pipeline: draw.pipeline,
        snapping,
        depth_range: draw.depth_range,
        indexed: draw.indexed.map(|(buffer, base)| (resources.buffer(buffer), base)),
        elements: draw.elements.clone(),
        instances: draw.instances.clone(),
    };
    Ok(match draw.pipeline.program {
        Program::Terrain(layers)
        | Program::TerrainAnisotropic(layers)
        | Program::TerrainMultisampled { layers, .. } => match layers {
            Layers::One => draw.with_shader(TerrainShader::<1>::new(world(), images())),
            Layers::Two => draw.with_shader(TerrainShader::<2>::new(world(), images())),
            Layers::Three => draw.with_shader(TerrainShader::<3>::new(world(), images())),
            Layers::Four => draw.with_shader(TerrainShader::<4>::new(world(), images())),
        },
        Program::TerrainGeneral | Program::TerrainGeneralMultisampled => {
            draw.with_shader(TerrainShader::<4, true>::new(world(), images()))
        }
        Program::Silhouette => draw.with_shader(SilhouetteShader(world())),
        Program::Backdrop => draw.with_shader(BackdropShader(world())),
        Program::Model => draw.with_shader(ModelShader::new(world(), images(), false)),
        Program::ModelKeyed => draw.with_shader(ModelShader::new(world(), images(), true)),
        Program::Building => draw.with_shader(BuildingShader::new(world(), images(), false)),
        Program::BuildingKeyed => draw.with_shader(BuildingShader::new(world(), images(), true)),
        Program::GlossyBuilding(gloss) => {
            draw.with_shader(GlossyBuildingShader::new(world(), images(), gloss, false))
        }
        Program::GlossyBuildingKeyed(gloss) => {
            draw.with_shader(GlossyBuildingShader::new(world(), images(), gloss, true))
        }
        Program::Clutter => draw.with_shader(ClutterShader::new(world(), images())),
        Program::Liquid => draw.with_shader(LiquidShader::new(world(), images())),
        program @ (Program::Sky | Program::Sprite | Program::Glyph | Program::Decal) => {
            draw.with_shader(SpriteShader::new(world(), images(), program))
        }
        Program::Particle => draw.with_shader(ParticleShader::new(world(), images())),
        Program::Wireframe => draw.with_shader(WireframeShader(world())),
        Program::GroundGrid => draw.with_shader(GroundGridShader(world())),
        Program::Line => draw.with_shader(LineShader(world())),
        Program::Outline => draw.with_shader(OutlineShader::new(world(), images())),
        other => return Err(BackendError::UnknownProgram(other.name())),
    })
}

/// Runs a compute program over its whole grid. `output` is the group's writable buffer or image.
pub fn compute(
    program: Program,
    group: BindGroup,
    output: &mut AlignedBytes,
) -> Result<(), BackendError> {
    match program {
        Program::GlowBlur { .. } => glow::blur(group, output),
        Program::GlowCombine => glow::combine(group, output),
        _ => return Err(BackendError::UnknownProgram(program.name())),
    }
    Ok(())
}
