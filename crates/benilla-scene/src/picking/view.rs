//! What a view draws at a pixel.

use glam::Vec2;

use crate::geometry::hit::{Hit, HitRules, HitTarget};
use crate::geometry::posed::MeshTest;
use crate::scene::Scene;
use crate::view::View;
use crate::visibility::Visibility;

/// Pixels.
impl Scene {
    /// What `view` draws at `pixel`, which is counted as for [`Camera::ray`](crate::Camera::ray).
    ///
    /// It is [`HitRules::Drawn`], less whatever the view turns off, its portals hide, or distance
    /// has faded away. A triangle counts whole, even where its texture is clear. The sky, the
    /// horizon, clutter, particles and marks are never hit, and a view that cannot be drawn has no
    /// hits.
    ///
    /// ```
    /// use benilla_math::grid::ChunkId;
    /// use benilla_scene::{Camera, Chunk, HitTarget, Scene, Size, View};
    /// use glam::{vec2, vec3};
    ///
    /// let mut scene = Scene::new();
    /// scene.set_chunk(ChunkId::new(511, 511).unwrap(), Chunk::flat(0.0))?;
    /// let camera = Camera::look_at(vec3(-20.0, 15.0, 15.0), vec3(15.0, 15.0, 0.0));
    /// let hit = scene.pick(&View::new(camera, Size::new(640, 360)), vec2(320.0, 180.0)).unwrap();
    /// assert!(matches!(hit.target, HitTarget::Terrain { row: 4, column: 4, .. }));
    /// # Ok::<(), benilla_scene::Error>(())
    /// ```
    pub fn pick(&self, view: &View, pixel: Vec2) -> Option<Hit> {
        self.pick_where(view, pixel, |_| true)
    }

    /// As [`pick`](Self::pick), but looks through whatever `accept` refuses.
    pub fn pick_where(
        &self,
        view: &View,
        pixel: Vec2,
        accept: impl Fn(HitTarget) -> bool,
    ) -> Option<Hit> {
        view.check().ok()?;
        self.sky.daylight.check().ok()?;
        let ray = view.camera.ray(view.size, pixel)?;
        let mut visibility = Visibility::default();
        visibility.update(self, view, self.surroundings(view).inside());

        let counts =
            |target| self.is_shown(view, &visibility, target) == Some(true) && accept(target);
        let scenery = self.geometry().raycast_scenery(&ray, HitRules::Drawn, &counts);
        let poser = self.poser_facing(&view.camera);
        let posed = self.raycast_meshes(&ray.up_to(scenery), poser, MeshTest::Drawn, |id, _| {
            counts(HitTarget::Instance(id))
        });
        posed.or(scenery)
    }

    /// Whether a view draws a target, or `None` if the scene lacks it.
    fn is_shown(&self, view: &View, visibility: &Visibility, target: HitTarget) -> Option<bool> {
        let tables = self.tables();
        let show = view.show;
        Some(match target {
            HitTarget::Terrain { chunk, .. } => {
                let summary = self.tile(chunk.tile())?.summaries()[usize::from(chunk.number())];
                visibility.sees_outdoors(summary.ground)
            }
            HitTarget::Liquid { chunk, .. } => {
                let mut wet = self.tile(chunk.tile())?.wet_chunks().iter();
                let &(_, bounds) = wet.find(|(number, _)| *number == chunk.number())?;
                show.water && visibility.sees_outdoors(bounds)
            }
            HitTarget::Building { id, group } => {
                show.models && visibility.sees_group(id, tables.buildings.get(id).ok()?, group)
            }
            HitTarget::Pool { id, group, .. } => {
                let placed = tables.buildings.get(id).ok()?;
                show.models && show.water && visibility.sees_pool(id, placed, group)
            }
            HitTarget::Instance(id) => {
                let placed = tables.instances.slots.get(id).ok()?;
                let poser = self.poser(None);
                let place = || visibility.place_of(self, &poser.root(placed).instance);
                show.models
                    && poser.faded_alpha(placed, &view.camera) > 0.0
                    && visibility.sees_sphere(place(), poser.culling_sphere(placed))
            }
        })
    }
}
