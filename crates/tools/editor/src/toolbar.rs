//! The toolbar, its keyboard shortcuts, and the status bar.

use std::path::PathBuf;

use egui::{
    Align, Button, ComboBox, Event, Key, KeyboardShortcut, Label, Layout, Modifiers, RichText, Ui,
};
use glam::Vec2;
use quadrille_edit::read_only_reason;
use quadrille_runtime::Game;

use crate::time::PlaybackControl;
use quadrille_editor_kit::request::EditorRequest;
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme::{self, symbol_button};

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
pub const COMMAND_KEYS: [Key; 9] = [
    Key::N,
    Key::O,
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
        (shifted(Key::S), EditorRequest::SaveAs),
        (command(Key::S), EditorRequest::Save),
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
        (shifted(Key::Z), EditorRequest::Redo),
        (command(Key::Y), EditorRequest::Redo),
        (command(Key::Z), EditorRequest::Undo),
        (shifted(Key::P), EditorRequest::Stop),
        (command(Key::P), EditorRequest::PlayOrPause),
        (command(Key::N), EditorRequest::Open(None)),
        (command(Key::O), EditorRequest::ChooseLevel),
        (command(Key::A), EditorRequest::SelectAll),
        (command(Key::Comma), EditorRequest::StepBack),
        (command(Key::Period), EditorRequest::StepForward),
        (plain(Key::Comma), EditorRequest::StepBack),
        (plain(Key::Period), EditorRequest::StepForward),
    ];
    let is_free = ui.memory(|memory| memory.focused().is_none());
    shortcuts.extend(is_free.then_some((plain(Key::Space), EditorRequest::PlayOrPause)));
    if let Some(entity) = state.selected_entity() {
        shortcuts.extend([
            (command(Key::D), EditorRequest::Clone),
            (plain(Key::Delete), EditorRequest::Despawn),
            (plain(Key::F), EditorRequest::LookAt(entity)),
        ]);
        let arrows = [
            (Key::ArrowLeft, Vec2::NEG_X),
            (Key::ArrowRight, Vec2::X),
            (Key::ArrowDown, Vec2::NEG_Y),
            (Key::ArrowUp, Vec2::Y),
        ];
        for (key, way) in arrows.into_iter().filter(|_| is_free) {
            shortcuts.push((
                KeyboardShortcut::new(Modifiers::SHIFT, key),
                EditorRequest::Nudge(way, true),
            ));
            shortcuts.push((plain(key), EditorRequest::Nudge(way, false)));
        }
    }
    // A copy belongs to text that is selected in a label, if there is any.
    let can_copy = state.selected_entity().is_some()
        && !ui
            .plugin::<egui::text_selection::LabelSelectionState>()
            .lock()
            .has_selection();
    for event in ui.input(|input| input.events.clone()) {
        match event {
            Event::Copy if can_copy => state.request(EditorRequest::Copy),
            Event::Cut if can_copy => state.request(EditorRequest::Cut),
            Event::Paste(text) => state.request(EditorRequest::Paste(text)),
            _ => {}
        }
    }
    let pressed = shortcuts
        .into_iter()
        .filter(|(shortcut, _)| take(*shortcut));
    state.requests.extend(pressed.map(|(_, request)| request));
}

pub fn show(
    ui: &mut Ui,
    game: &Game,
    state: &mut EditorState,
    playback: &mut PlaybackControl,
    recent: &[PathBuf],
) {
    ui.horizontal(|ui| {
        let middle = ui.max_rect().center().x;
        ui.menu_button("File", |ui| file_menu(ui, state, recent));
        ui.add_enabled_ui(read_only_reason(game).is_none(), |ui| {
            undo_buttons(ui, state)
        });
        ui.add_space((middle - 160.0 - ui.cursor().left()).max(0.0));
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
                state.request(EditorRequest::Save);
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

fn file_menu(ui: &mut Ui, state: &mut EditorState, recent: &[PathBuf]) {
    let is_unsaved = state.editing.is_unsaved();
    for (name, shortcut, is_enabled, request) in [
        (
            "New level",
            Some(command(Key::N)),
            true,
            EditorRequest::Open(None),
        ),
        (
            "Open level…",
            Some(command(Key::O)),
            true,
            EditorRequest::ChooseLevel,
        ),
        (
            "Save level",
            Some(command(Key::S)),
            true,
            EditorRequest::Save,
        ),
        (
            "Save level as…",
            Some(shifted(Key::S)),
            true,
            EditorRequest::SaveAs,
        ),
        ("Revert to saved…", None, is_unsaved, EditorRequest::Revert),
        (
            "Close editor",
            Some(plain(Key::F1)),
            true,
            EditorRequest::Close,
        ),
        ("Quit game", None, true, EditorRequest::Quit),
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
    if !recent.is_empty() {
        ui.separator();
        ui.weak("Recent levels");
    }
    for path in recent {
        let button = ui.button(path.file_name().unwrap_or_default().to_string_lossy());
        if button.on_hover_text(path.display().to_string()).clicked() {
            state.request(EditorRequest::Open(Some(path.clone())));
        }
    }
}

fn undo_buttons(ui: &mut Ui, state: &mut EditorState) {
    for (name, label, request) in [
        ("Undo", state.editing.undo_label(), EditorRequest::Undo),
        ("Redo", state.editing.redo_label(), EditorRequest::Redo),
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
        state.request(EditorRequest::StepBack);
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
        state.request(EditorRequest::PlayOrPause);
    }
    if ui
        .add_enabled_ui(!game.is_held(), |ui| {
            symbol_button(ui, "▶▮", "Step forward")
        })
        .inner
        .clicked()
    {
        state.request(EditorRequest::StepForward);
    }
    let stop = ui
        .add_enabled(
            !game.is_held() && read_only_reason(game).is_none(),
            Button::new("■  Stop"),
        )
        .accessible_name("Stop");
    if stop
        .on_hover_text(format!(
            "Goes to edit mode, and keeps all edits ({})",
            ui.format_shortcut(&shifted(Key::P))
        ))
        .clicked()
    {
        state.request(EditorRequest::Stop);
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
        None if game.is_held() => _ = ui.weak("Edit mode: the scene is the level's file"),
        None => _ = ui.weak("F1 goes back to the game"),
    };
    sides.show(ui, message, |ui| {
        ui.weak(match game.world().len() {
            1 => "1 entity".to_owned(),
            count => format!("{} entities", theme::with_commas(count)),
        });
        if game.assets().reload_log().is_paused() {
            let why = "Changes to levels and maps on the disk are taken in once the problems are mended, the prefab is closed and all is saved";
            ui.colored_label(theme::AMBER, "Hot reload waits").on_hover_text(why);
        }
        read_only_reason(game).map(|why| ui.colored_label(theme::AMBER, why));
    });
}
