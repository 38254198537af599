//! Drives a unit from frame to frame: its gait, its actions, and what they do to its weapons.

use std::{sync::Arc, time::Duration};

use benilla_math::{
    animation::{AnimationId, BodyPart},
    movement::{MoveFlags, Mover},
    unit::{SheathState, ease_ground_normal},
};
use benilla_scene::{Instance, Playback, Scene, Wader};
use glam::{Vec2, Vec3};

use super::{Unit, place::Stance};
use crate::{AnimationTable, Error, Result};

/// What a unit remembers from one frame to the next.
#[derive(Debug)]
pub(super) struct UnitMotion {
    animations: Arc<AnimationTable>,
    /// The mover that the unit last followed.
    mover: Mover,
    /// What the whole body played when its weapon flags were last applied.
    body_animation: Option<AnimationId>,
    /// The scene's time when the unit was last placed or updated.
    pub placed_at: Duration,
}

impl UnitMotion {
    pub fn new(animations: Arc<AnimationTable>) -> Self {
        let mover = Mover::default();
        Self { animations, mover, body_animation: None, placed_at: Duration::ZERO }
    }
}

/// Movement and animation. Each call takes effect at the scene's time.
impl Unit {
    /// Moves the unit to where it is in this frame, and lets `mover` choose its gait.
    ///
    /// Call it once a frame, after [`Scene::set_time`]. The unit eases into the slope of the
    /// ground, makes ripples in water, and finishes [reaching](Self::reach_for_weapons) for its
    /// weapons. A mount plays the gait for its rider, whatever `mover.mounted` says.
    ///
    /// # Errors
    ///
    /// [`Error::Unit`] if the position, the heading or the mover's speed is not finite or is out of
    /// range.
    pub fn update(
        &mut self,
        scene: &mut Scene,
        feet: Vec3,
        facing: f32,
        mover: &Mover,
    ) -> Result<()> {
        let seconds = scene.time().saturating_sub(self.motion.placed_at).as_secs_f32();
        let heading = (feet - self.stance.feet).truncate().normalize_or_zero();
        let normal =
            ease_ground_normal(self.stance.normal, self.ground_normal(scene, feet), seconds);
        self.take_stance(scene, Stance { feet, facing, normal, ..self.stance })?;
        self.motion.placed_at = scene.time();

        self.follow(scene, *mover)?;
        self.wade(scene, heading * mover.speed(), mover.flags.any(MoveFlags::TURN))?;
        if self.items.finish_reaching(scene.time()) {
            self.hang_items(scene)?;
        }
        Ok(())
    }

    /// Plays an attack, a cast, an emote or a wound, as [`Scene::play_animation`] does, and returns
    /// its length if it ends. The animation's weapon flags stow or draw the weapons at once.
    ///
    /// # Errors
    ///
    /// [`Error::Unit`] if the unit is not in the scene.
    pub fn play(
        &mut self,
        scene: &mut Scene,
        animation: impl Into<AnimationId>,
    ) -> Result<Option<Duration>> {
        let animation = animation.into();
        let length = scene.play_animation(self.body, animation).map_err(Error::Unit)?;
        let playing = |part| scene.playing_animation(self.body, part).map_err(Error::Unit);
        let whole = playing(BodyPart::Whole)?;
        let upper = playing(BodyPart::Upper)?;
        self.motion.body_animation = whole;
        // A dead unit starts nothing.
        if [whole, upper].contains(&Some(animation)) {
            self.apply_weapon_flags(scene, animation)?;
        }
        Ok(length)
    }

    /// Starts a jump of the unit, or of its mount. It lasts while the mover is falling.
    ///
    /// # Errors
    ///
    /// [`Error::Unit`] if the unit is not in the scene.
    pub fn start_jump(&mut self, scene: &mut Scene) -> Result<()> {
        scene.start_jump(self.root()).map_err(Error::Unit)
    }

    /// Draws or stows the weapons as the player's toggle does.
    ///
    /// Each arm reaches for its weapon, which moves in the first [update](Self::update) after the
    /// hand has got there. A model with no such animation moves its weapons at once.
    ///
    /// # Errors
    ///
    /// [`Error::Unit`] if the scene refuses an item's instance.
    pub fn reach_for_weapons(&mut self, scene: &mut Scene, state: SheathState) -> Result<()> {
        if self.mount.is_none() {
            self.items
                .reach(scene, self.body, &self.wearer.equipment, state)
                .map_err(Error::Unit)?;
        }
        self.hang_items(scene)
    }

    /// Plays one of the model's sequences by itself, as a model viewer does. On a mounted unit it is
    /// the mount's. Its weapon flags apply, hands stay closed on their weapons, and the next update
    /// brings back the gait.
    ///
    /// # Errors
    ///
    /// [`Error::Unit`] if the model has no such sequence.
    pub fn set_playback(&mut self, scene: &mut Scene, playback: Playback) -> Result<()> {
        let restart = |root: &mut Instance| {
            root.playback = playback;
            root.animator = None;
        };
        scene.edit_instance(self.root(), restart).map_err(Error::Unit)?;
        self.notice_body_animation(scene)?;
        self.hang_items(scene)
    }

    /// Puts the rider in the saddle or on its feet, after its mount has changed.
    pub(super) fn resume_gait(&mut self, scene: &mut Scene) -> Result<()> {
        self.follow(scene, self.motion.mover)
    }

    fn follow(&mut self, scene: &mut Scene, mover: Mover) -> Result<()> {
        let on_foot = Mover { mounted: false, ..mover };
        scene.follow_mover(self.root(), &on_foot).map_err(Error::Unit)?;
        if self.mount.is_some() {
            scene
                .follow_mover(self.body, &Mover { mounted: true, ..mover })
                .map_err(Error::Unit)?;
        }
        self.motion.mover = mover;
        self.notice_body_animation(scene)
    }

    /// Applies the weapon flags of what the whole body plays, if that has only just started.
    fn notice_body_animation(&mut self, scene: &mut Scene) -> Result<()> {
        let playing = scene.playing_animation(self.body, BodyPart::Whole).map_err(Error::Unit)?;
        let before = std::mem::replace(&mut self.motion.body_animation, playing);
        match playing {
            Some(started) if playing != before => self.apply_weapon_flags(scene, started),
            _ => Ok(()),
        }
    }

    fn apply_weapon_flags(&mut self, scene: &mut Scene, started: AnimationId) -> Result<()> {
        let flags = self.motion.animations.weapon_flags(started);
        let state = self.sheath().after_animation(started, flags);
        if state == self.sheath() { Ok(()) } else { self.set_sheath(scene, state) }
    }

    /// Tells the water how the unit moves. Whether it is the player is left as the host has set it.
    fn wade(&self, scene: &mut Scene, velocity: Vec2, is_turning: bool) -> Result<()> {
        let is_player = scene.wader(self.root()).is_some_and(|wader| wader.is_player);
        let height = self.outfit.collision_height * self.stance.scale;
        let wader = Wader { height, velocity, is_turning, is_player };
        scene.set_wader(self.root(), wader).map_err(Error::Unit)
    }
}
