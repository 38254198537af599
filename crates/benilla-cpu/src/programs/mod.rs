//! The twin of each WGSL program, in a file named like it.

mod backdrop;
mod building;
mod glow;
mod ground;
mod liquid;
mod model;
mod silhouette;
mod sprite;
mod terrain;
mod world;

use benilla_frame::BackendError;
use benilla_frame::{Draw, Layers, Program};

use crate::raster::{self, Drawable, Snapping};
use crate::resources::{Group, Memory, Resources};
use backdrop::Backdrop;
use building::Building;
use liquid::Liquid;
use model::Model;
use silhouette::Silhouette;
use sprite::Sprite;
use terrain::Terrain;
use world::World;

/// A draw with its program's twin.
pub fn bind<'a>(
    resources: &'a Resources,
    draw: &Draw,
    snapping: Snapping,
) -> Result<Box<dyn Drawable + 'a>, BackendError> {
    let world = || World::new(resources.group(draw.groups[0]));
    let images = || resources.group(draw.groups[1]);
    let draw = raster::Draw {
        pipeline: draw.pipeline,
        snapping,
        depth_range: draw.depth_range,
        indexed: draw.indexed.map(|(buffer, base)| (resources.buffer(buffer), base)),
        elements: draw.elements.clone(),
        instances: draw.instances.clone(),
    };
    Ok(match draw.pipeline.program {
        Program::Terrain(layers) | Program::TerrainAnisotropic(layers) => match layers {
            Layers::One => draw.with(Terrain::<1>::new(world(), images())),
            Layers::Two => draw.with(Terrain::<2>::new(world(), images())),
            Layers::Three => draw.with(Terrain::<3>::new(world(), images())),
            Layers::Four => draw.with(Terrain::<4>::new(world(), images())),
        },
        Program::TerrainGeneral => draw.with(Terrain::<4, true>::new(world(), images())),
        Program::Silhouette => draw.with(Silhouette(world())),
        Program::Backdrop => draw.with(Backdrop(world())),
        Program::Model => draw.with(Model::new(world(), images(), false)),
        Program::ModelKeyed => draw.with(Model::new(world(), images(), true)),
        Program::Building => draw.with(Building::new(world(), images(), false)),
        Program::BuildingKeyed => draw.with(Building::new(world(), images(), true)),
        Program::Liquid => draw.with(Liquid::new(world(), images())),
        program @ (Program::Sky | Program::Sprite | Program::Decal) => {
            draw.with(Sprite::new(world(), images(), program))
        }
        other => return Err(BackendError::UnknownProgram(other.name())),
    })
}

/// Runs a compute program over its whole grid. `output` is the group's writable buffer or image.
pub fn compute(program: Program, group: Group, output: &mut Memory) -> Result<(), BackendError> {
    match program {
        Program::GlowBlur { .. } => glow::blur(group, output),
        Program::GlowCombine => glow::combine(group, output),
        _ => return Err(BackendError::UnknownProgram(program.name())),
    }
    Ok(())
}
