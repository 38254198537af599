//! The figure on foot, and the walker that moves it.

use std::time::Duration;

use benilla::{
    Controls, Error, Scene, Walker, data::demo::Figure, glam::DVec3, math::movement::MoveFlags,
};

/// The state of the player.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Life {
    /// The figure moves, in the world of the living.
    Alive,
    /// The figure lies, and can neither move nor turn.
    Dead,
    /// The figure moves, and the world looks as it does to the dead.
    Ghost,
}

pub struct Player {
    figure: Figure,
    pub walker: Walker,
}

impl Player {
    pub fn new(figure: Figure, scene: &Scene) -> Result<Self, Error> {
        let transform = scene.instance(figure.instance)?.transform;
        let facing = transform.x_axis.truncate().to_angle();
        Ok(Self { figure, walker: Walker::new(transform.translation.as_dvec3(), facing) })
    }

    /// Puts the figure somewhere. The scene checks the place before the walker takes it.
    pub fn place(&mut self, scene: &mut Scene, feet: DVec3, facing: f32) -> Result<(), Error> {
        self.figure.place(scene, feet.as_vec3(), facing)?;
        self.walker.place(feet);
        self.walker.facing = facing;
        Ok(())
    }

    /// Sets the figure's health and look. A ghost has a health of 1, so the movement rules let it move.
    pub fn set_life(&mut self, scene: &mut Scene, life: Life) -> Result<(), Error> {
        self.walker.mover.health = match life {
            Life::Alive => 100,
            Life::Dead => 0,
            Life::Ghost => 1,
        };
        self.figure.set_ghost(scene, life == Life::Ghost)
    }

    /// Lets `elapsed` pass, and returns the angle that the keys turned the figure through. It walks
    /// slowly while they have [`MoveFlags::WALK`].
    pub fn advance(
        &mut self,
        scene: &mut Scene,
        controls: Controls,
        elapsed: Duration,
    ) -> Result<f32, Error> {
        let walker = &mut self.walker;
        if controls.keys.any(MoveFlags::WALK) != walker.mover.flags.any(MoveFlags::WALK) {
            walker.mover.toggle_walk();
        }
        let facing = walker.facing;
        scene.walk(walker, controls, elapsed)?;
        self.figure.follow_walker(scene, walker)?;
        Ok(walker.facing - facing)
    }
}
