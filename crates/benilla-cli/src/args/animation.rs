//! The option `--animation`.

use anyhow::{Result, ensure};
use benilla::{
    Model,
    data::AnimationTable,
    math::animation::{AnimationId, Fallback, PlayMode},
};
use benilla_viewer::{Error, Moment};

use crate::console;

/// What a model plays for a name or an id: that animation, or with a note the game's fallback.
///
/// `open_table` is called only if the model has no animation that the text names by itself.
pub fn find_animation(
    model: &Model,
    text: &str,
    open_table: impl FnOnce() -> Result<AnimationTable, Error>,
) -> Result<Fallback> {
    let has = |id: AnimationId| model.sequence(id.0).is_some();
    let parse = |table: &AnimationTable| text.parse().ok().map(AnimationId).or(table.id(text));
    if let Some(id) = parse(&AnimationTable::default()).filter(|&id| has(id)) {
        return Ok(Fallback { id, mode: PlayMode::Forwards });
    }

    let table = open_table()?;
    let name = |id| table.name(id).map_or_else(|| id.to_string(), str::to_owned);
    let names: Vec<_> = model.animations().into_iter().map(name).collect();
    let names = if names.is_empty() { "none".to_owned() } else { names.join(", ") };
    let Some(wanted) = parse(&table) else {
        let problem =
            format!("--animation: no animation is called {text:?}; the model has {names}");
        return Err(console::usage(problem));
    };
    let played = table.resolve(model, wanted);
    if played.id != wanted || !has(wanted) {
        let lack = format!("the model has no animation {}", name(wanted));
        // Stand is where every chain of fallbacks ends, and shows nothing of what was asked for.
        ensure!(played.id != AnimationId::STAND, "{lack}; it has {names}");
        console::note(format!("{lack}, so it plays {}", name(played.id)));
    }
    Ok(played)
}

/// The options that ask for a moment of a model.
pub fn moment_as_options(moment: Moment, model: &Model) -> String {
    let seconds = format!("--seconds {}", moment.time.as_secs_f64());
    match moment.sequence {
        Some(index) => format!("--animation {} {seconds}", model.desc().sequences[index].id),
        None => seconds,
    }
}
