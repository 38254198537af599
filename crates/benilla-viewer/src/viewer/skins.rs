//! Steps through the skins of a model.

use benilla::{
    Appearance, InstanceId,
    data::{Assets, Skin, Unit},
    math::unit::Looks,
};

use super::lists::{Choices, index_in_ring};
use crate::{Error, LoadedScene};

pub struct SkinList {
    instance: InstanceId,
    /// What the instance looked like at first. Each skin is put over that.
    appearance: Appearance,
    assets: Assets,
    choices: Vec<SkinChoice>,
    /// The index in `choices` of the skin that shows.
    index: usize,
    /// Until a skin has been put on, the model may be wearing textures that are none of them.
    has_chosen: bool,
}

enum SkinChoice {
    /// The textures of a creature or an item.
    Textures(Skin),
    /// The skin colour of a character.
    Color(u32),
}

impl SkinList {
    /// The skins of a unit or a lone model, if that is what has been loaded.
    pub fn new(loaded: &LoadedScene) -> Result<Option<Self>, Error> {
        let instance = loaded.skinned_model();
        let (Some(instance), Some((files, name))) = (instance, &loaded.model_file) else {
            return Ok(None);
        };
        let assets = Assets::new(files);
        let mut choices = Vec::new();
        let index;
        if let Some(character) = loaded.unit.as_ref().and_then(Unit::character) {
            // Without its tables a character just has no skins to step through.
            let looks = assets.unit_tables().look_choices(character.race, character.sex);
            let colors = looks.unwrap_or_default().skin_colors;
            index = colors.iter().position(|&color| color == character.looks.skin_color);
            choices.extend(colors.into_iter().map(SkinChoice::Color));
        } else {
            let skins = assets.skins(name);
            let worn = loaded.unit.as_ref().map(|it| Skin::new(it.outfit().textures.clone()));
            index = worn.and_then(|worn| skins.iter().position(|it| it.textures == worn.textures));
            choices.extend(skins.into_iter().map(SkinChoice::Textures));
        }
        let appearance = loaded.scene.instance(instance)?.appearance.clone();
        let index = index.unwrap_or(0);
        Ok(Some(Self { instance, appearance, assets, choices, index, has_chosen: false }))
    }

    pub fn index_after(&self, steps: isize) -> Option<usize> {
        index_in_ring(self.index, steps, self.choices.len())
    }

    /// Puts on the skin at this index in the list.
    pub fn put_on(&mut self, loaded: &mut LoadedScene, index: usize) -> Result<(), Error> {
        self.index = index;
        self.has_chosen = true;
        match self.choices[index] {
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
        loaded.add_report(self.assets.report());
        self.assets.trim();
        Ok(())
    }

    pub fn choices(&self) -> Choices {
        let name = |choice: &SkinChoice| match choice {
            SkinChoice::Textures(skin) => skin.name.to_string(),
            SkinChoice::Color(color) => format!("skin colour {color}"),
        };
        Choices {
            names: self.choices.iter().map(name).collect(),
            current: self.has_chosen.then_some(self.index),
        }
    }
}
