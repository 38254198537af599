//! Choosing the moment and the side at which a subject shows.

use std::time::Duration;

use benilla::{
    Bounds, InstanceId, Model, Outline, Scene,
    glam::{Vec3, vec3},
};

/// The field of view when a file is framed. It is narrower than the game's, which distorts a
/// subject that fills the picture.
pub const FOV: f32 = 40.0;
/// A tile is seen from the south and above.
const TILE_DIRECTION: Vec3 = vec3(1.0, 0.0, -0.9);
/// Models face north, so this shows the front and the left side, with the horizon just out of view.
const MODEL_DIRECTION: Vec3 = vec3(-1.0, -0.7, -0.47);
const BUILDING_DIRECTION: Vec3 = vec3(-1.0, -0.7, -0.7);
/// For a subject that the usual direction does not show: from the left, the right, behind, above
/// and below.
const OTHER_DIRECTIONS: [Vec3; 5] = [
    vec3(-0.3, -1.0, -0.4),
    vec3(-0.3, 1.0, -0.4),
    vec3(1.0, 0.5, -0.45),
    vec3(-0.5, -0.2, -1.0),
    vec3(-0.5, -0.2, 1.0),
];
/// The usual direction is kept if it shows this share of the area that the best one shows.
const MIN_SHARE_OF_BEST_SIDE: f32 = 0.45;
/// The start of a sequence is kept if it shows this share of what its best moment shows.
const MIN_SHARE_OF_BEST_MOMENT: f32 = 0.25;
/// The most sequences that are searched for one in which a model shows.
const SEQUENCES_SEARCHED: usize = 32;

/// A time in one of a model's sequences.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Moment {
    /// An index into the model's sequences, or `None` for Stand.
    pub sequence: Option<usize>,
    /// How long the sequence has played.
    pub time: Duration,
}

impl Moment {
    /// A moment of `sequence` at which the model shows well, if it shows at all.
    pub fn in_sequence(model: &Model, sequence: Option<usize>) -> Option<Self> {
        let mut best = None;
        let mut best_area = 0.0;
        let mut area_at_start = 0.0;
        for time in Outline::sample_times(model, sequence) {
            let area = Outline::of_model(model, sequence, time, MODEL_DIRECTION).area();
            if time.is_zero() {
                area_at_start = area;
            }
            if area > best_area {
                best_area = area;
                best = Some(time);
            }
        }
        let mut time = best?;
        if area_at_start >= MIN_SHARE_OF_BEST_MOMENT * best_area {
            time = Duration::ZERO;
        }
        Some(Self { sequence, time })
    }

    /// A moment at which the model shows well: in Stand, or else in the first sequence with one.
    pub fn in_any_sequence(model: &Model) -> Option<Self> {
        let others = (0..model.desc().sequences.len().min(SEQUENCES_SEARCHED)).map(Some);
        [None].into_iter().chain(others).find_map(|sequence| Self::in_sequence(model, sequence))
    }

    /// A moment at which the model shows well, in the first variation of an animation with one.
    pub fn in_animation(model: &Model, id: u16) -> Option<Self> {
        let sequences = &model.desc().sequences;
        let variations = (0..sequences.len()).filter(|&index| sequences[index].id == id);
        variations.take(SEQUENCES_SEARCHED).find_map(|index| Self::in_sequence(model, Some(index)))
    }
}

/// How much of a lone model's motion must fit in the picture.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Fit {
    /// Only the model's pose at the scene's time.
    Pose,
    /// Every pose of its sequence, so that the camera stays put from one picture to the next.
    Sequence,
}

/// The points that must fit in the picture, and the direction to look in.
pub struct Framing {
    /// The points, in the world.
    pub points: Vec<Vec3>,
    /// The view axis.
    pub forward: Vec3,
}

impl Framing {
    /// Frames a lone model with its attachments, and without its hidden parts.
    ///
    /// # Errors
    ///
    /// If the instance is not in the scene.
    pub fn of_model(scene: &Scene, id: InstanceId, fit: Fit) -> Result<Self, benilla::Error> {
        let instance = scene.instance(id)?;
        let model = &instance.model;
        let sequence = instance.playback.sequence;
        let outline =
            |time, forward| Outline::of_instance(scene, id, time, forward).unwrap_or_default();

        let typical_time = match fit {
            Fit::Pose => scene.time(),
            Fit::Sequence => {
                Moment::in_sequence(model, sequence).map_or(scene.time(), |it| it.time)
            }
        };
        let forward = best_direction(MODEL_DIRECTION, |forward| {
            outline(typical_time, forward).area_facing(forward)
        });
        let times = match fit {
            Fit::Pose => vec![scene.time()],
            Fit::Sequence => Outline::sample_times(model, sequence),
        };
        let mut points = Vec::new();
        for time in times {
            points.extend(outline(time, forward).points());
        }
        Ok(Self { points, forward })
    }

    /// Frames the scene's one building, with its doodads.
    pub(crate) fn of_building(scene: &Scene) -> Self {
        let mut outline = match scene.buildings().next() {
            Some((_, building, transform)) => Outline::of_building(building, transform),
            None => Outline::default(),
        };
        for bounds in doodad_boxes(scene) {
            outline.add_box(bounds);
        }
        let forward = best_direction(BUILDING_DIRECTION, |forward| outline.area_facing(forward));
        Self { points: outline.points().to_vec(), forward }
    }

    /// Frames the scene's one tile, and as much of what stands on it as lies `within`.
    pub(crate) fn of_tile(scene: &Scene, within: Bounds) -> Self {
        let mut outline = scene.tiles().next().map(Outline::of_tile).unwrap_or_default();
        let buildings = scene.buildings().map(|(_, it, place)| it.bounds().transformed(&place));
        for Bounds { min, max } in doodad_boxes(scene).chain(buildings) {
            outline.add_box(Bounds { min: min.max(within.min), max: max.min(within.max) });
        }
        Self { points: outline.points().to_vec(), forward: TILE_DIRECTION }
    }
}

fn doodad_boxes(scene: &Scene) -> impl Iterator<Item = Bounds> {
    scene.instances().map(|(_, doodad)| doodad.model.bounds().transformed(&doodad.transform))
}

/// The usual direction, unless another has a much better `score`.
fn best_direction(usual: Vec3, score: impl Fn(Vec3) -> f32) -> Vec3 {
    let mut best = usual;
    let mut score_to_beat = score(usual) / MIN_SHARE_OF_BEST_SIDE;
    for direction in OTHER_DIRECTIONS {
        let score = score(direction);
        if score > score_to_beat {
            best = direction;
            // Of two sides that show about as much, the earlier is kept.
            score_to_beat = score * 1.1;
        }
    }
    best
}
