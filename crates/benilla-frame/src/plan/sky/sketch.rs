//! The sky, the weather and the glares, as triangles.
//!
//! A frame follows from the seed and the scene's time alone, but for what eases in: that takes its
//! course only while the time moves forward from frame to frame, so a still shows it settled.

use benilla_math::{
    color::from_byte,
    daylight::Record,
    random::Rng,
    sky::{clouds::Lighting, replaces_sky, star_alpha},
};

use super::{
    bodies, clouds, fall, glare, gradient,
    sheet::{self, Sheet},
};
use crate::{Scene, View};

/// What the planner has found out about a frame, whose camera is in perspective.
#[derive(Clone, Copy)]
pub struct Setting<'a> {
    pub scene: &'a Scene,
    pub view: &'a View,
    pub record: &'a Record,
    /// The seconds since the last frame, or none for a still.
    pub elapsed: Option<f32>,
    /// How many yards of liquid are over the eye, if it is in one.
    pub depth_under_liquid: Option<f32>,
    /// Whether the eye is in a room.
    pub indoors: bool,
    /// From 0, where there is no skybox, to 1.
    pub skybox_weight: f32,
}

/// What is left for the planner to do, besides drawing the sheet.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Remainder {
    /// How much the sun [dazzles](Record::dazzled).
    pub look_factor: f32,
    /// The alpha at which to draw the scene's model of the stars, if it shows.
    pub stars: Option<f32>,
}

/// Keeps what one frame's sky can use of the last one's.
#[derive(Debug)]
pub struct Sketch {
    pub sheet: Sheet,
    pub clouds: clouds::Clouds,
    seed: u64,
    stars: bodies::Stars,
    gradient: gradient::Gradient,
    precipitation: fall::Precipitation,
    glares: glare::Glares,
}

impl Sketch {
    pub fn new(seed: u64) -> Self {
        Self {
            sheet: Sheet::default(),
            clouds: clouds::Clouds::new(seed),
            seed,
            stars: bodies::Stars::new(Rng::new(seed).at(0)),
            gradient: Default::default(),
            precipitation: Default::default(),
            glares: Default::default(),
        }
    }

    /// Fills the sheet, in ladder order.
    pub fn draw(&mut self, setting: &Setting) -> Remainder {
        let Setting { scene, view, record, .. } = *setting;
        if view.seed != self.seed {
            *self = Self::new(view.seed);
        }
        let (sheet, eye) = (&mut self.sheet, &sheet::Eye::new(&view.camera, view.size));
        let (dry, replaced) =
            (setting.depth_under_liquid.is_none(), replaces_sky(setting.skybox_weight));
        let mut stars = None;
        sheet.clear();
        if !replaced {
            let lighting = Lighting::new(record, view.time, view.weather.storm_weight());
            self.clouds.update(scene.time().as_secs_f64(), lighting);
        }
        if dry && !replaced {
            stars = star_alpha(view.time).map(from_byte);
            if let Some(alpha) = stars.take_if(|_| scene.sky.stars.is_none()) {
                self.stars.paint(sheet, eye, alpha);
            }
            bodies::discs(sheet, eye, setting);
            self.gradient.paint(sheet, eye, record, view.time);
            self.clouds.paint(sheet, eye);
        }
        if let Some(fall) = view.weather.fall(scene.sky.quality).filter(|_| dry) {
            self.precipitation.paint(sheet, eye, setting, fall);
        }
        Remainder { look_factor: self.glares.paint(sheet, eye, setting, &self.clouds), stars }
    }
}
