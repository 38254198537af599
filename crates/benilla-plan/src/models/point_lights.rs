//! Chooses the point lights that reach each instance.

use benilla_frame::codes::NONE;
use benilla_frame::layout::{Chosen, chosen};
use benilla_math::model::Receiver;
use benilla_scene::InstanceLight;
use benilla_scene::low_level::{LocalRevision, PlacedInstance, ShownLights};

/// No point lights.
pub(super) const NO_LIGHTS: Chosen = [NONE; 3];

/// Remembers the choice for each slot, until the instance or the lights near it change.
#[derive(Debug, Default)]
pub(super) struct PointLightCache {
    by_slot: Vec<CachedChoice>,
}

#[derive(Clone, Copy, Debug, Default)]
struct CachedChoice {
    instance_revision: u64,
    light_revision: LocalRevision,
    lights: Chosen,
}

impl PointLightCache {
    /// The lights of the instance in `slot`, which are those of its `root`.
    #[inline]
    pub fn choose(&mut self, table: ShownLights, slot: usize, root: &PlacedInstance) -> Chosen {
        if self.by_slot.len() <= slot {
            self.by_slot.resize(slot + 1, CachedChoice::default());
        }
        let cached = &mut self.by_slot[slot];
        let light_revision = table.model_revision(root.instance.position());
        if cached.instance_revision != root.revision || cached.light_revision != light_revision {
            cached.instance_revision = root.revision;
            cached.light_revision = light_revision;
            cached.lights = match root.instance.light {
                // The lights of its room already reach an indoor doodad, as directional ones.
                InstanceLight::Indoors { receiver: Receiver::Doodad, .. } => NO_LIGHTS,
                _ => chosen(&table.for_model(root.instance.position())),
            };
        }
        cached.lights
    }
}
