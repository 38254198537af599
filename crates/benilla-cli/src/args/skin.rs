//! The option `--skin`.

use std::path::Path;

use anyhow::{Result, bail};
use benilla::{
    InstanceId, Model, Scene, TextureSlot,
    data::{Assets, Error, Files, Name, Report, Skin, Source, Warning},
};

use crate::console;

/// Gives an instance the skin that `wanted` names, and updates the `report` of its loading.
///
/// `model` is the name of the instance's M2 in `files`. `wanted` is the number or the name of one of
/// its skins, or else textures' files with commas between them.
pub fn put_on_skin(
    scene: &mut Scene,
    id: InstanceId,
    model: &Name,
    files: &Files,
    wanted: &str,
    report: &mut Report,
) -> Result<()> {
    let mut assets = Assets::new(files);
    let skins = assets.skins(model);
    let numbered = wanted.parse().ok().and_then(|number: usize| skins.get(number));
    let skin = match numbered.or_else(|| skins.iter().find(|it| it.name == Name::from(wanted))) {
        Some(skin) => skin.clone(),
        None => {
            let mut files = files.clone();
            let mut textures = Vec::new();
            for text in wanted.split(',') {
                let Some(texture) = find_texture(&mut files, model, text)? else {
                    bail!(
                        "{model} has no skin {text}, and no texture has that name; {}",
                        list_skins(&skins)
                    );
                };
                textures.push(texture);
            }
            let slots = skin_slots(&scene.instance(id)?.model);
            if slots.len() < textures.len() {
                let slots = console::count(slots.len(), "texture");
                bail!(
                    "{model} has {slots} that --skin can replace, and {} were given",
                    textures.len()
                );
            }
            assets = Assets::new(&files);
            Skin::new(slots.into_iter().zip(textures))
        }
    };
    let appearance = assets.with_skin(scene.instance(id)?.appearance.clone(), &skin);
    let is_whole = fills_every_slot(&scene.instance(id)?.model, &skin);
    scene.edit_instance(id, |instance| instance.appearance = appearance)?;

    if is_whole {
        report.warnings.retain(|warning| !matches!(warning, Warning::MissingSkin(_)));
    }
    let Report { warnings, errors } = assets.report();
    for warning in warnings {
        if !report.warnings.contains(&warning) {
            report.warnings.push(warning);
        }
    }
    report.errors.extend(errors);
    Ok(())
}

fn fills_every_slot(model: &Model, skin: &Skin) -> bool {
    skin_slots(model).iter().all(|slot| skin.textures.contains_key(&slot.texture_type()))
}

/// The model's replaceable slots, in the order of their texture types.
fn skin_slots(model: &Model) -> Vec<TextureSlot> {
    let mut slots: Vec<_> = model.desc().batches.iter().flat_map(|batch| batch.slots()).collect();
    slots.sort_unstable();
    slots.dedup();
    slots
}

/// The name of a texture on disk, beside the model or in the game. One on disk is added to `files`.
fn find_texture(files: &mut Files, model: &Name, text: &str) -> Result<Option<Name>, Error> {
    if Path::new(text).is_file() {
        *files = files.clone().with(text, Source::from_disk(text)?.bytes());
        return Ok(Some(text.into()));
    }
    for stem in [model.sibling(&text.into()), text.into()] {
        for name in ["", ".blp", ".tga"].map(|ending| [stem.bytes(), ending.as_bytes()].concat()) {
            if files.contains(&name[..])? {
                return Ok(Some(name[..].into()));
            }
        }
    }
    Ok(None)
}

fn list_skins(skins: &[Skin]) -> String {
    if skins.is_empty() {
        return "no skins are known for it".into();
    }
    let names: Vec<_> = skins.iter().zip(0..).map(|(it, n)| format!("{n} {}", it.name)).collect();
    format!("it has {}", names.join(", "))
}
