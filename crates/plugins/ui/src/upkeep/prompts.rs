//! Works out what `[prompt=…]` shows: the key or the button of the device that each player is using.

use std::sync::Arc;

use quadrille_draw::{TextMeasure, Wording};
use quadrille_ecs::prelude::*;
use quadrille_input::{Bindings, Controls, Key};
use quadrille_language::Language;
use quadrille_markup::Args;

use crate::touch::TouchControls;

/// What works the widgets, on a keyboard and on a gamepad. An action of the same name takes its place.
const OF_WIDGETS: [(&str, [Key; 2]); 5] = [
    ("accept", [Key::Enter, Key::PadSouth]),
    ("back", [Key::Escape, Key::PadEast]),
    ("pick_up", [Key::X, Key::PadWest]),
    ("last_tab", [Key::Q, Key::PadLeftBumper]),
    ("next_tab", [Key::E, Key::PadRightBumper]),
];

/// The language's `quadrille-key-NAME`, or else `PadRightTrigger` as `Pad Right Trigger`, and `Digit1` as `1`.
pub(crate) fn key_label(key: Key, language: &Language) -> String {
    language
        .find(&format!("quadrille-key-{key}"), &Args::default())
        .unwrap_or_else(|| {
            let mut words = String::new();
            for letter in key.to_string().trim_start_matches("Digit").chars() {
                if letter.is_uppercase() && !words.is_empty() {
                    words.push(' ');
                }
                words.push(letter);
            }
            words
        })
}

pub(crate) fn follow_bindings(
    (bindings, controls, language): (Res<Bindings>, Res<Controls>, Res<Language>),
    touch: Option<Res<TouchControls>>,
    mut wording: ResMut<Wording>,
) {
    let prompts = prompts_of(&bindings, &controls, &language, touch.as_deref());
    if *wording.prompts != prompts {
        wording.prompts = Arc::new(prompts);
    }
}

fn prompts_of(
    bindings: &Bindings,
    controls: &Controls,
    language: &Language,
    touch: Option<&TouchControls>,
) -> Map<String, (String, String)> {
    let mut prompts = Map::new();
    for player in 0..bindings.players() {
        let on_pad = controls.is_using_gamepad(player);
        let look = |key: Key| (key.to_string(), key_label(key, language));
        let of_actions = bindings.actions().iter().map(|&action| {
            let keys = bindings.keys(player, action);
            let key = keys
                .iter()
                .find(|it| it.is_gamepad() == on_pad)
                .or(keys.first());
            let button = touch
                .filter(|_| player == 0 && controls.is_using_touch())
                .and_then(|it| it.label_of(action, language));
            let shown = button
                .map(|it| (String::new(), it))
                .or(key.map(|&key| look(key)));
            (
                action.name(),
                shown.unwrap_or_else(|| (String::new(), "?".to_owned())),
            )
        });
        for (name, shown) in OF_WIDGETS
            .map(|it| (it.0, look(it.1[usize::from(on_pad)])))
            .into_iter()
            .chain(of_actions)
        {
            prompts.extend((player == 0).then(|| (name.to_owned(), shown.clone())));
            prompts.insert(format!("{name}:{player}"), shown);
        }
    }
    prompts
}

/// Widgets may be measured before the first frame, and a headless run has none.
pub(crate) fn prepare_prompts(simulation: &mut World) -> Result {
    if simulation.resource::<Wording>()?.prompts.is_empty() {
        let prompts = prompts_of(
            simulation.resource()?,
            simulation.resource()?,
            simulation.resource()?,
            simulation.find_resource(),
        );
        simulation.resource_mut::<Wording>()?.prompts = Arc::new(prompts);
        TextMeasure::refresh(simulation);
    }
    Ok(())
}
