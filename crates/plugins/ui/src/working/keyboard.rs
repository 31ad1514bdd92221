//! The keyboard on the screen, by which a gamepad or a finger types.

use quadrille_ecs::prelude::*;
use quadrille_input::Key;
use quadrille_language::Language;
use quadrille_markup::Args;
use unicode_segmentation::UnicodeSegmentation;

use super::applying::{close, put_over};
use super::editing::shown_text;
use quadrille_widgets::widgets::*;

const COLUMNS: u16 = 10;
/// Its message has the keys, so that a language can have its own.
const LETTERS: &str = "quadrille-keyboard-letters";

/// On the keyboard's dialog.
#[component(name = "quadrille:screen_keyboard", transient)]
#[derive(Clone, Copy)]
struct ScreenKeyboard {
    field: Entity,
    /// The label that shows what has been typed.
    echo: Entity,
}

#[component(name = "quadrille:key_cap", transient)]
#[derive(Clone, Copy)]
enum KeyCap {
    /// It types what it says.
    Letter,
    Space,
    Shift,
    Erase,
    Done,
}

pub(super) fn open(world: &mut World, field: Entity) -> Result {
    let letters = world
        .resource::<Language>()?
        .text(LETTERS, &Args::default());
    let layout = UiLayout::grid(COLUMNS)
        .with_gap(4.0)
        .with_size(Length::Units(520.0), Length::Auto);
    let dialog = world.spawn((
        Dialog::default(),
        layout,
        Dock::new(Side::Bottom),
        UiStyle("keyboard".into()),
    ));
    let wide = |span| {
        let mut layout = UiLayout::default();
        layout.span = span;
        layout
    };
    let echo = world.spawn((Label::default(), wide(COLUMNS)));
    world.set_parent(echo, dialog)?;
    let letters = letters
        .graphemes(true)
        .filter(|it| !it.trim().is_empty())
        .map(|it| (Button::new(it), KeyCap::Letter, 1));
    let commands = [
        (
            Button::key("quadrille-keyboard-shift").with_keys([Key::PadNorth]),
            KeyCap::Shift,
            2,
        ),
        (Button::key("quadrille-keyboard-space"), KeyCap::Space, 4),
        (
            Button::key("quadrille-keyboard-erase").with_keys([Key::PadWest, Key::Backspace]),
            KeyCap::Erase,
            2,
        ),
        (
            Button::key("quadrille-keyboard-done").with_keys([
                Key::PadStart,
                Key::PadEast,
                Key::Escape,
            ]),
            KeyCap::Done,
            2,
        ),
    ];
    for (button, cap, span) in letters.chain(commands) {
        let key = world.spawn((button, cap, wide(span)));
        world.set_parent(key, dialog)?;
    }
    world.insert(dialog, ScreenKeyboard { field, echo })?;
    show_value(world, ScreenKeyboard { field, echo });
    put_over(world, dialog, field)
}

fn show_value(world: &mut World, keyboard: ScreenKeyboard) {
    let shown = world
        .get(keyboard.field)
        .map(|field| shown_text(field, None).string)
        .unwrap_or_default();
    if let Some(label) = world.get_mut::<Label>(keyboard.echo) {
        label.text = shown + "_";
    }
}

/// Does what a key of it does, if the button is one. Returns the field, and whether the player is done with it.
pub(super) fn press(world: &mut World, button: Entity) -> Option<(Entity, bool)> {
    let (cap, dialog) = (*world.get::<KeyCap>(button)?, world.tree().parent(button)?);
    let (keyboard, letter) = (
        *world.get::<ScreenKeyboard>(dialog)?,
        world.get::<Button>(button)?.text.clone(),
    );
    match (cap, world.get_mut::<TextField>(keyboard.field)) {
        (KeyCap::Done, _) | (_, None) => close(world, dialog),
        (KeyCap::Letter, Some(field)) => field.value += &field.fitting(&letter),
        (KeyCap::Space, Some(field)) => field.value += &field.fitting(" "),
        (KeyCap::Erase, Some(field)) => field.value.truncate(
            field
                .value
                .grapheme_indices(true)
                .next_back()
                .map_or(0, |it| it.0),
        ),
        (KeyCap::Shift, _) => {
            for key in Vec::from_iter(world.tree().children(dialog)) {
                if let Some(Button { text, .. }) = world.get_mut(key) {
                    *text = if text.chars().any(char::is_lowercase) {
                        text.to_uppercase()
                    } else {
                        text.to_lowercase()
                    };
                }
            }
            return None;
        }
    }
    show_value(world, keyboard);
    Some((keyboard.field, matches!(cap, KeyCap::Done)))
}
