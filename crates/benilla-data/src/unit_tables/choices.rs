//! The races and the looks that the tables offer.

use std::collections::BTreeSet;

use benilla_math::unit::{CharacterSection, Looks, Race, Sex};

use super::{Person, UnitTables, model_path};
use crate::{
    Error, Name, Result,
    formats::columns::{
        character_section, creature_display, creature_model, facial_hair, hair_geoset, race,
    },
};

/// The values that the tables have for each of the [`Looks`] of one race and sex.
///
/// Some are only for NPCs, and not every pair of a face and a skin colour has a texture.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct LookChoices {
    /// The values of [`Looks::skin_color`].
    pub skin_colors: BTreeSet<u32>,
    /// The values of [`Looks::face`].
    pub faces: BTreeSet<u32>,
    /// The values of [`Looks::hair_style`].
    pub hair_styles: BTreeSet<u32>,
    /// The values of [`Looks::hair_color`].
    pub hair_colors: BTreeSet<u32>,
    /// The values of [`Looks::facial_hair`].
    pub facial_hair: BTreeSet<u32>,
}

impl UnitTables {
    /// The race with this name or id, such as `night elf`, `Undead`, `Scourge` or `8`. Only the
    /// letters and digits of a name count, in any case.
    ///
    /// # Errors
    ///
    /// [`Error::UnknownChoice`] if `ChrRaces` has no such race. It also fails if that table cannot
    /// be read.
    pub fn race(&self, name: &str) -> Result<Race> {
        let letters = |text: &str| text.to_lowercase().replace(|c: char| !c.is_alphanumeric(), "");
        let wanted = letters(name);
        let mut known = Vec::new();
        for row in self.races.rows(&[])? {
            let text = |column| row.name(column).unwrap_or_default().to_string();
            let own = text(race::NAME);
            let title = text(race::ENGLISH_TITLE);
            let spellings = [letters(&own), letters(&title), row.id().to_string()];
            if !wanted.is_empty() && spellings.contains(&wanted) {
                return Ok(Race(row.id()));
            }
            known.push(own);
        }
        let wanted = format!("race {}", Name::from(name));
        Err(Error::UnknownChoice { wanted, available: known.join(", ") })
    }

    /// What a character of one race and sex can look like. A table that is missing offers nothing.
    ///
    /// # Errors
    ///
    /// Fails if a table of looks is damaged or has another version's layout.
    pub fn look_choices(&self, race: Race, sex: Sex) -> Result<LookChoices> {
        let key = [race.0, sex as u32];
        let mut choices = LookChoices::default();
        for row in self.sections.rows_if_there(&key)? {
            let [_, _, kind, variation, color] = row.u32_array(character_section::KEY.start);
            match CharacterSection::ALL.get(kind as usize) {
                Some(CharacterSection::Skin) => _ = choices.skin_colors.insert(color),
                Some(CharacterSection::Face) => _ = choices.faces.insert(variation),
                Some(CharacterSection::FacialHair) => _ = choices.facial_hair.insert(variation),
                Some(CharacterSection::Hair) => {
                    choices.hair_styles.insert(variation);
                    choices.hair_colors.insert(color);
                }
                Some(CharacterSection::Underwear) | None => {}
            }
        }
        for row in self.hair_geosets.rows_if_there(&key)? {
            let [_, _, style] = row.u32_array(hair_geoset::KEY.start);
            choices.hair_styles.insert(style);
        }
        for row in self.facial_hair.rows_if_there(&key)? {
            let [_, _, style] = row.u32_array(facial_hair::KEY.start);
            choices.facial_hair.insert(style);
        }
        Ok(choices)
    }

    /// Fails if the tables lack one of a character's looks. The first of each is always allowed.
    pub(crate) fn check_looks(&self, person: &Person) -> Result<()> {
        let Person { race, sex, looks } = *person;
        if looks == Looks::default() {
            return Ok(());
        }
        let choices = self.look_choices(race, sex)?;
        for (what, value, values) in [
            ("skin colour", looks.skin_color, choices.skin_colors),
            ("face", looks.face, choices.faces),
            ("hair style", looks.hair_style, choices.hair_styles),
            ("hair colour", looks.hair_color, choices.hair_colors),
            ("facial hair", looks.facial_hair, choices.facial_hair),
        ] {
            if value != 0 && !values.contains(&value) {
                let race = self.races.require(race.0)?.name(race::NAME)?;
                let sex = if sex == Sex::Male { "male" } else { "female" };
                let wanted = format!("{what} {value} for a {sex} {race}");
                return Err(Error::UnknownChoice { wanted, available: list_values(&values) });
            }
        }
        Ok(())
    }

    /// The race and sex whose players have a model of this name, and their display.
    pub(crate) fn owner_of_model(&self, model: &Name) -> Option<(Person, u32)> {
        let is_model_of = |display| -> Result<bool> {
            let id = self.displays.require(display)?.u32(creature_display::MODEL);
            Ok(model_path(self.models.require(id)?, creature_model::PATH)?.base() == model.base())
        };
        for row in self.races.rows(&[]).ok()? {
            for sex in [Sex::Male, Sex::Female] {
                let display = row.u32(race::DISPLAYS + sex as usize);
                if is_model_of(display).unwrap_or(false) {
                    let person = Person { race: Race(row.id()), sex, looks: Looks::default() };
                    return Some((person, display));
                }
            }
        }
        None
    }
}

/// Some numbers in words: `0 to 5` if they have no gap.
fn list_values(values: &BTreeSet<u32>) -> String {
    match (values.first(), values.last()) {
        (Some(first), Some(last))
            if first < last && (last - first) as usize == values.len() - 1 =>
        {
            format!("{first} to {last}")
        }
        (Some(_), _) => values.iter().map(u32::to_string).collect::<Vec<_>>().join(", "),
        (None, _) => "only 0".to_owned(),
    }
}
