//! Turns the simulation's sky, weather and glares into triangles, and queues them in their order.

mod bodies;
mod clouds;
mod gradient;
mod materials;
mod mesh;
#[cfg(test)]
mod tests;
mod weather;

use benilla_frame::Program;
use benilla_frame::codes::Space;
use benilla_frame::layout::{SpriteRecord, SpriteVertex};
use benilla_math::color::from_byte;
use benilla_math::order::{Offset, Rung, SortKey};
use benilla_math::sky::star_alpha;
use benilla_scene::low_level::{SkySnapshot, Snapshot};

use crate::builder::{FrameBuilder, SpriteStyle};
use crate::context::FrameContext;
use crate::models::ModelPainter;
use crate::sky::clouds::CloudDome;
use crate::sky::gradient::GradientDome;
use crate::sky::materials::SkyMaterials;
use crate::sky::mesh::SkyMesh;
use crate::sky::weather::WeatherPainter;

/// Past this slope at a corner of the picture, a driver's rounding could leave gaps in the gradient.
const WIDEST_COVERED_VIEW: f32 = 10.0;

/// Paints what lies behind the world, the weather and the glares. It keeps only caches.
#[derive(Debug, Default)]
pub(crate) struct SkyPainter {
    mesh: SkyMesh,
    /// The domes are made when they first show.
    gradient: Option<GradientDome>,
    clouds: Option<CloudDome>,
    materials: SkyMaterials,
}

impl SkyPainter {
    /// The bytes that the clouds' image takes on the device.
    pub fn cloud_bytes(&self) -> usize {
        self.materials.cloud_bytes()
    }

    pub fn paint(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        models: &mut ModelPainter,
    ) {
        let Snapshot { scene, view, sky: Some(sky), .. } = context.snapshot else { return };
        self.build_mesh(context.snapshot, sky);
        self.paint_mesh(context, builder, sky);
        WeatherPainter { context, builder, materials: &mut self.materials, snapshot: sky }.paint();

        if let Some(stars) = &scene.sky.stars
            && let Some(alpha) = star_alpha(view.time)
            && shows_ordinary_sky(context.snapshot, sky)
        {
            models.paint_sky(context, builder, stars, Rung::Stars, from_byte(alpha));
        }
        if let Some(skybox) = sky.skybox.filter(|_| context.submerged.is_none()) {
            let alpha = if sky.is_replaced { 1.0 } else { skybox.weight };
            models.paint_sky(context, builder, skybox.value, Rung::Skybox, alpha);
        }
        if view.camera.half_view(view.size).length() < WIDEST_COVERED_VIEW {
            builder.queue.cover_with(Rung::Gradient);
        }
    }

    /// Fills the mesh with all that is neither a model nor weather, in drawing order.
    fn build_mesh(&mut self, snapshot: &Snapshot, sky: &SkySnapshot) {
        let Snapshot { scene, view, .. } = snapshot;
        // A look at the sun dims the world, but not the sky.
        let record = &snapshot.surroundings.record;
        let mesh = &mut self.mesh;
        mesh.clear();
        if shows_ordinary_sky(snapshot, sky) {
            if let Some(alpha) = star_alpha(view.time).filter(|_| scene.sky.stars.is_none()) {
                bodies::add_stars(mesh, &sky.cone, sky.stars, from_byte(alpha));
            }
            bodies::add_discs(mesh, &sky.cone, view, record);
            self.gradient.get_or_insert_default().add_to(mesh, &sky.cone, record, view.time);
            self.clouds.get_or_insert_default().add_to(mesh, &sky.cone, sky.clouds);
        }
        for glare in &sky.glares {
            bodies::add_glare(mesh, &sky.cone, glare, record);
        }
    }

    fn paint_mesh(
        &mut self,
        context: &FrameContext,
        builder: &mut FrameBuilder,
        sky: &SkySnapshot,
    ) {
        let first = builder.stream.align::<SpriteVertex>();
        builder.stream.bytes.extend_from_slice(bytemuck::cast_slice(&self.mesh.vertices));
        for (batch, place) in self.mesh.batches.iter().zip(0..) {
            let group =
                self.materials.group(builder, &context.scene.sky, sky.clouds, batch.material);
            let style = SpriteStyle::new(group, batch.blend, Space::Sky);
            let key = SortKey::new(batch.rung, 0.0, Offset::NONE, place);
            let elements = first + batch.vertices.start as u32..first + batch.vertices.end as u32;
            builder.triangles(key, style, Program::Sky, SpriteRecord::default(), elements);
        }
    }
}

/// Whether the stars, the discs, the gradient and the clouds show.
fn shows_ordinary_sky(snapshot: &Snapshot, sky: &SkySnapshot) -> bool {
    snapshot.surroundings.submerged.is_none()
        && snapshot.visibility.sees_outside()
        && !sky.is_replaced
}
