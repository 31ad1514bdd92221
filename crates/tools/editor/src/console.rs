//! The console panel: a command line with completion and history, under the output of earlier
//! commands.

use std::collections::VecDeque;

use egui::text::{CCursor, CCursorRange};
use egui::{Color32, CompletionPopup, CompletionQuery, Frame, Id, Key, Label, Panel, RichText};
use egui::{ScrollArea, Suggestion, TextEdit, Ui};
use quadrille_ecs::{Result, World};
use quadrille_edit::complete;
use quadrille_runtime::Game;

use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;

const MAX_LINES: usize = 2000;
const MAX_LINE_LENGTH: usize = 2000;
const MAX_SUGGESTIONS: usize = 50;

/// The commands that change nothing.
const READ_ONLY_COMMANDS: [&str; 4] = ["help", "ls", "find", "get"];

#[derive(Default)]
pub struct Console {
    line: String,
    log: VecDeque<(Color32, String)>,
    history: Vec<String>,
    /// How many lines back in `history` the arrow keys have gone.
    history_offset: usize,
    /// The line that `suggestions` are for. Completing can walk the world, so it is not done in each frame.
    completed: String,
    suggestions: Vec<Suggestion>,
    is_suggesting: bool,
    wants_focus: bool,
}

impl Console {
    pub fn focus(&mut self) {
        self.wants_focus = true;
    }

    pub fn show(&mut self, ui: &mut Ui, game: &mut Game, state: &mut EditorState) {
        let prompt = Panel::bottom("line")
            .resizable(false)
            .show_separator_line(false);
        prompt
            .frame(Frame::NONE)
            .show(ui, |ui| self.prompt(ui, game, state));
        if self.log.is_empty() {
            let examples = "ls /\nfind position !velocity\nset /ship position.x 50\nhelp";
            ui.weak("For example:");
            ui.label(RichText::new(examples).monospace().weak());
            return;
        }
        let height = ui.text_style_height(&egui::TextStyle::Monospace);
        ui.spacing_mut().item_spacing.y = 1.0;
        let area = ScrollArea::both().auto_shrink(false).stick_to_bottom(true);
        area.min_scrolled_height(0.0)
            .show_rows(ui, height, self.log.len(), |ui, rows| {
                for (color, text) in self.log.range(rows) {
                    let text = RichText::new(text).monospace().color(*color);
                    ui.add(Label::new(text).extend().selectable(true));
                }
            });
    }

    fn prompt(&mut self, ui: &mut Ui, game: &mut Game, state: &mut EditorState) {
        let id = Id::unique("console line");
        if ui.memory(|memory| memory.has_focus(id)) && !self.is_suggesting {
            self.recall(ui, id);
        }
        let field = TextEdit::singleline(&mut self.line)
            .code_editor()
            .prefix("> ");
        let field = field
            .desired_width(f32::INFINITY)
            .hint_text("a command; Tab completes");
        let popup = CompletionPopup::new(id).accept_keys([Key::Tab]);
        let output = popup.show(ui, field, |query| {
            if self.completed != query.text {
                query.text.clone_into(&mut self.completed);
                self.suggestions = suggest(game.world(), query);
            }
            self.suggestions.clone()
        });
        self.is_suggesting = output.is_open;
        let response = output
            .text_edit
            .response
            .response
            .accessible_name("Command");
        if response.lost_focus() && ui.input(|input| input.key_pressed(Key::Enter)) {
            self.run(game, state);
            self.wants_focus = true;
        }
        // The click that asked for the focus would take it away again.
        if self.wants_focus && !ui.input(|input| input.pointer.any_click()) {
            self.wants_focus = false;
            response.request_focus();
        }
    }

    fn recall(&mut self, ui: &Ui, id: Id) {
        let pressed = |key| ui.input_mut(|input| input.consume_key(egui::Modifiers::NONE, key));
        self.history_offset = match (pressed(Key::ArrowUp), pressed(Key::ArrowDown)) {
            (true, _) => (self.history_offset + 1).min(self.history.len()),
            (_, true) => self.history_offset.saturating_sub(1),
            _ => return,
        };
        let line = self.history.get(self.history.len() - self.history_offset);
        self.line = line.cloned().unwrap_or_default();
        // Keep the suggestions closed, or they would take the arrow keys.
        self.completed.clone_from(&self.line);
        self.suggestions.clear();
        let mut state = TextEdit::load_state(ui, id).unwrap_or_default();
        let end = CCursor::new(self.line.chars().count());
        state.cursor.set_char_range(Some(CCursorRange::one(end)));
        TextEdit::store_state(ui, id, state);
    }

    fn run(&mut self, game: &mut Game, state: &mut EditorState) {
        let line = std::mem::take(&mut self.line);
        let Some(command) = line.split_whitespace().next() else {
            return;
        };
        self.print(theme::BLUE, &format!("> {line}"));
        let outcome: Result<String> =
            match READ_ONLY_COMMANDS.contains(&&*command.to_ascii_lowercase()) {
                true => state.editing.run(game, &line),
                false => state
                    .writable_editing(game)
                    .and_then(|editing| editing.run(game, &line)),
            };
        match outcome {
            Ok(text) => self.print(theme::TEXT, &text),
            Err(error) => self.print(theme::RED, &error.to_string()),
        }
        self.history.retain(|history| *history != line);
        self.history.push(line);
        self.history_offset = 0;
    }

    fn print(&mut self, color: Color32, text: &str) {
        let mut lines = text
            .lines()
            .map(|line| String::from_iter(line.chars().take(MAX_LINE_LENGTH)));
        self.log
            .extend(lines.by_ref().take(MAX_LINES / 2).map(|line| (color, line)));
        match lines.count() {
            0 => {}
            more => self.log.push_back((
                theme::WEAK,
                format!("and {} more lines", theme::with_commas(more)),
            )),
        }
        self.log.drain(..self.log.len().saturating_sub(MAX_LINES));
    }
}

fn suggest(world: &World, query: &CompletionQuery) -> Vec<Suggestion> {
    let line = String::from_iter(query.text.chars().take(query.word_range.end.0));
    if line.trim().is_empty() {
        return Vec::new();
    }
    let completions = complete(world, &line);
    // The popup replaces everything after the last space, but a completion may start elsewhere.
    let word_start = line.len() - query.word.len();
    let suggestions = completions.words.iter().filter_map(|word| {
        let whole = format!("{}{word}", line.get(..completions.start)?);
        let insert = whole
            .get(word_start..)
            .filter(|insert| *insert != query.word)?;
        Some(Suggestion::new(insert).content(RichText::new(word).monospace()))
    });
    suggestions.take(MAX_SUGGESTIONS).collect()
}
