//! Steps through the skins of a model. It knows nothing of windows or keys.

use anyhow::Result;
use benilla::{
    Appearance, InstanceId,
    data::{Assets, Skin, Unit},
    math::unit::Looks,
};

use crate::args::LoadedScene;

pub struct SkinList {
    instance: InstanceId,
    /// What the instance looked like at first. Each skin is put over that.
    appearance: Appearance,
    assets: Assets,
    choices: Vec<SkinChoice>,
    /// The place in `choices` of the skin that shows.
    place: usize,
    /// Until a skin has been put on, the model may be wearing textures that are none of them.
    has_stepped: bool,
}

enum SkinChoice {
    /// Those of a creature or an item.
    Textures(Skin),
    /// The skin colour of a character.
    Color(u32),
}

impl SkinList {
    /// The skins of a unit or a lone model, if that is what has been loaded.
    pub fn new(loaded: &LoadedScene) -> Result<Option<Self>> {
        let instance = loaded.unit.as_ref().map(Unit::body).or(loaded.lone_model());
        let (Some(instance), Some((files, name))) = (instance, &loaded.model_file) else {
            return Ok(None);
        };
        let assets = Assets::new(files);
        let mut choices = Vec::new();
        let place;
        if let Some(character) = loaded.unit.as_ref().and_then(Unit::character) {
            // Without its tables a character just has no skins to step through.
            let looks = assets.unit_tables().look_choices(character.race, character.sex);
            let colors = looks.unwrap_or_default().skin_colors;
            place = colors.iter().position(|&color| color == character.looks.skin_color);
            choices.extend(colors.into_iter().map(SkinChoice::Color));
        } else {
            let skins = assets.skins(name);
            let worn = loaded.unit.as_ref().map(|it| Skin::new(it.outfit().textures.clone()));
            place = worn.and_then(|worn| skins.iter().position(|it| it.textures == worn.textures));
            choices.extend(skins.into_iter().map(SkinChoice::Textures));
        }
        let appearance = loaded.scene.instance(instance)?.appearance.clone();
        let place = place.unwrap_or(0);
        Ok(Some(Self { instance, appearance, assets, choices, place, has_stepped: false }))
    }

    /// Puts on the skin that is `steps` later in the list, which is a ring.
    pub fn step(&mut self, loaded: &mut LoadedScene, steps: isize) -> Result<()> {
        let place = (self.place as isize + steps).checked_rem_euclid(self.choices.len() as isize);
        let Some(place) = place else { return Ok(()) };
        self.place = place as usize;
        self.has_stepped = true;
        match self.choices[self.place] {
            SkinChoice::Textures(ref skin) => {
                let appearance = self.assets.with_skin(self.appearance.clone(), skin);
                loaded.scene.edit_instance(self.instance, |it| it.appearance = appearance)?;
            }
            SkinChoice::Color(skin_color) => {
                if let Some(unit) = &mut loaded.unit
                    && let Some(character) = unit.character()
                {
                    let looks = Looks { skin_color, ..character.looks };
                    unit.set_looks(&mut loaded.scene, &self.assets, looks)?;
                }
            }
        }
        let report = self.assets.report();
        loaded.report.warnings.extend(report.warnings);
        loaded.report.errors.extend(report.errors);
        self.assets.trim();
        Ok(())
    }

    /// Such as `WolfSkinBlack (2 of 5)`, unless the model has no skins.
    pub fn status(&self) -> Option<String> {
        let name = match self.choices.get(self.place)? {
            _ if !self.has_stepped => {
                return Some(crate::console::count(self.choices.len(), "skin"));
            }
            SkinChoice::Textures(skin) => skin.name.to_string(),
            SkinChoice::Color(color) => format!("skin colour {color}"),
        };
        Some(format!("{name} ({} of {})", self.place + 1, self.choices.len()))
    }
}
