//! The toolbar, its keyboard shortcuts, and the status bar.

use egui::{
    Align, Button, ComboBox, Key, KeyboardShortcut, Label, Layout, Modifiers, RichText, Ui,
};
use quadrille_edit::{Edit, read_only_reason};
use quadrille_runtime::Game;

use crate::state::{EditorState, Request, Selection};
use crate::theme::{self, symbol_button};
use crate::time::PlaybackControl;

const SPEEDS: [f64; 7] = [0.05, 0.1, 0.25, 0.5, 1.0, 2.0, 4.0];

const fn command(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND, key)
}

const fn shifted(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::COMMAND.plus(Modifiers::SHIFT), key)
}

const fn plain(key: Key) -> KeyboardShortcut {
    KeyboardShortcut::new(Modifiers::NONE, key)
}

/// The keys that have a shortcut with Ctrl.
pub const COMMAND_KEYS: [Key; 7] = [
    Key::S,
    Key::Z,
    Key::Y,
    Key::D,
    Key::P,
    Key::Comma,
    Key::Period,
];

pub fn read_shortcuts(ui: &Ui, state: &mut EditorState) {
    let take = |shortcut| ui.input_mut(|input| input.consume_shortcut(&shortcut));
    // A shortcut also matches with Shift held, so those with Shift come first.
    for (shortcut, request) in [
        (shifted(Key::S), Request::SaveAs),
        (command(Key::S), Request::Save),
    ] {
        if take(shortcut) {
            // A text box commits what was typed when it loses the focus.
            ui.memory_mut(|memory| memory.stop_text_input());
            state.request(request);
        }
    }
    if ui.text_edit_focused() || ui.any_popup_open() {
        return;
    }
    let mut shortcuts = vec![
        (shifted(Key::Z), Request::Redo),
        (command(Key::Y), Request::Redo),
        (command(Key::Z), Request::Undo),
        (command(Key::P), Request::PlayOrPause),
        (command(Key::Comma), Request::StepBack),
        (command(Key::Period), Request::StepForward),
        (plain(Key::Comma), Request::StepBack),
        (plain(Key::Period), Request::StepForward),
    ];
    if ui.memory(|memory| memory.focused().is_none()) {
        shortcuts.push((plain(Key::Space), Request::PlayOrPause));
    }
    if let Selection::Entity(entity) = state.selection {
        shortcuts.extend([
            (command(Key::D), Request::Edit(Edit::Clone(entity))),
            (plain(Key::Delete), Request::Edit(Edit::Despawn(entity))),
            (plain(Key::F), Request::LookAt(entity)),
        ]);
    }
    let pressed = shortcuts
        .into_iter()
        .filter(|(shortcut, _)| take(*shortcut));
    state.requests.extend(pressed.map(|(_, request)| request));
}

pub fn show(ui: &mut Ui, game: &Game, state: &mut EditorState, playback: &mut PlaybackControl) {
    ui.horizontal(|ui| {
        let middle = ui.max_rect().center().x;
        ui.menu_button("File", |ui| file_menu(ui, state));
        ui.add_enabled_ui(read_only_reason(game).is_none(), |ui| {
            undo_buttons(ui, state)
        });
        ui.add_space((middle - 130.0 - ui.cursor().left()).max(0.0));
        ui.add_enabled_ui(!game.is_in_match(), |ui| {
            transport(ui, game, state, playback)
        });
        ui.with_layout(Layout::right_to_left(Align::Center), |ui| {
            let is_unsaved = state.editing.is_unsaved();
            let save = ui.add(Button::new("Save").selected(is_unsaved));
            if save
                .on_hover_text(ui.format_shortcut(&command(Key::S)))
                .clicked()
            {
                state.request(Request::Save);
            }
            if is_unsaved {
                ui.colored_label(theme::AMBER, "● unsaved");
            }
            if let Some(path) = state.editing.level_path(game) {
                let name = RichText::new(path.file_name().unwrap_or_default().to_string_lossy());
                ui.add(Label::new(name.weak()).truncate())
                    .on_hover_text(path.display().to_string());
            }
        });
    });
}

fn file_menu(ui: &mut Ui, state: &mut EditorState) {
    let is_unsaved = state.editing.is_unsaved();
    for (name, shortcut, is_enabled, request) in [
        ("Save level", Some(command(Key::S)), true, Request::Save),
        (
            "Save level as…",
            Some(shifted(Key::S)),
            true,
            Request::SaveAs,
        ),
        ("Revert to saved…", None, is_unsaved, Request::Revert),
        ("Close editor", Some(plain(Key::F1)), true, Request::Close),
        ("Quit game", None, true, Request::Quit),
    ] {
        let keys = shortcut.map(|shortcut| ui.format_shortcut(&shortcut));
        let button = Button::new(name).shortcut_text(keys.unwrap_or_default());
        if ui
            .add_enabled(is_enabled, button)
            .accessible_name(name)
            .clicked()
        {
            state.request(request);
        }
    }
}

fn undo_buttons(ui: &mut Ui, state: &mut EditorState) {
    for (name, label, request) in [
        ("Undo", state.editing.undo_label(), Request::Undo),
        ("Redo", state.editing.redo_label(), Request::Redo),
    ] {
        let button = ui.add_enabled(
            label.is_some(),
            Button::new(name).frame_when_inactive(false),
        );
        if button.on_hover_text(label.unwrap_or_default()).clicked() {
            state.requests.push(request);
        }
    }
}

fn transport(ui: &mut Ui, game: &Game, state: &mut EditorState, playback: &mut PlaybackControl) {
    let can_go_back = (game.history()).is_some_and(|it| *it.ticks().start() < game.tick_count());
    if ui
        .add_enabled_ui(can_go_back, |ui| symbol_button(ui, "▮◀", "Step back"))
        .inner
        .clicked()
    {
        state.request(Request::StepBack);
    }
    let (symbol, name) = if playback.is_paused {
        ("▶", "Play")
    } else {
        ("▮▮", "Pause")
    };
    let button = Button::new(format!("{symbol}  {name}")).min_size(egui::vec2(84.0, 0.0));
    let button = ui
        .add(button.selected(!playback.is_paused))
        .accessible_name(name);
    let keys = format!("Space, or {}", ui.format_shortcut(&command(Key::P)));
    if button.on_hover_text(keys).clicked() {
        state.request(Request::PlayOrPause);
    }
    if symbol_button(ui, "▶▮", "Step forward").clicked() {
        state.request(Request::StepForward);
    }
    let speeds = ComboBox::from_id_salt("speed").width(60.0);
    let speeds = speeds
        .selected_text(format!("{}×", playback.speed))
        .show_ui(ui, |ui| {
            for speed in SPEEDS {
                ui.selectable_value(&mut playback.speed, speed, format!("{speed}×"));
            }
        });
    speeds
        .response
        .accessible_name("Speed")
        .on_hover_text("Speed");
}

pub fn status(ui: &mut Ui, game: &Game, state: &EditorState) {
    let sides = egui::Sides::new().shrink_left().truncate().height(14.0);
    let message = |ui: &mut Ui| match &state.message {
        Some(message) => {
            let color = if message.is_error {
                theme::RED
            } else {
                theme::TEXT
            };
            let lines = Vec::from_iter(message.text.lines().map(str::trim));
            ui.colored_label(color, lines.join("  ·  "));
        }
        None => _ = ui.weak("F1 goes back to the game"),
    };
    sides.show(ui, message, |ui| {
        ui.weak(match game.world().len() {
            1 => "1 entity".to_owned(),
            count => format!("{} entities", theme::with_commas(count)),
        });
        read_only_reason(game).map(|why| ui.colored_label(theme::AMBER, why));
    });
}
