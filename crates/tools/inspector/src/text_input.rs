//! The inspector's text box, which shows a live value and accepts a new one. Typed text is kept
//! while the game changes the value, and takes effect on Enter or on leaving the box.

use egui::text::{CCursor, CCursorRange};
use egui::{
    CursorIcon, Id, Key, Rect, Response, Role, Sense, TextEdit, Ui, UiBuilder, WidgetInfo, vec2,
};
use quadrille_ecs::Result;

use quadrille_editor_kit::rows;
use quadrille_editor_kit::theme::{self, ROW};

/// Text that is being typed, and has not taken effect yet.
struct Draft {
    id: Id,
    text: String,
    original: String,
}

/// The state of all the inspector's text boxes.
#[derive(Default)]
pub struct TextInputs {
    pub is_locked: bool,
    /// There are two in the frame in which Tab moves from one box to the next.
    drafts: Vec<Draft>,
    /// The number that a drag started from, and how much a pixel adds.
    drag: (f64, f64),
    /// The line of the last change, and its error, if it failed.
    error: Option<(Id, String)>,
    /// Whether the last text that was given out is still being typed.
    is_unentered: bool,
}

pub struct InputResponse {
    pub response: Response,
    /// The new text. Unless [`TextInputs::take_unentered`] says otherwise, the user has just committed it.
    pub typed: Option<String>,
}

impl TextInputs {
    /// Stores the outcome's error for the line `line_id`, or clears the error on success.
    pub fn set_error<T>(&mut self, line_id: Id, outcome: Result<T>) {
        if !self.is_unentered {
            self.error = outcome.err().map(|error| (line_id, error.to_string()));
        }
    }

    /// Whether the text that a box has given since the last call is still being typed. What it leads to must
    /// then only be kept, in case the box goes before the text is entered.
    pub fn take_unentered(&mut self) -> bool {
        std::mem::take(&mut self.is_unentered)
    }

    pub fn show_error(&self, ui: &mut Ui, line_id: Id) {
        if let Some((_, why)) = self.error.as_ref().filter(|error| error.0 == line_id) {
            ui.colored_label(theme::RED, why);
        }
    }

    pub fn text(&mut self, ui: &mut Ui, name: &str, text: &str, width: f32) -> InputResponse {
        self.show(ui, name, text, text, width, Sense::click())
    }

    /// A box that shows a path's file name until it is clicked.
    pub fn path(&mut self, ui: &mut Ui, name: &str, path: &str, width: f32) -> InputResponse {
        self.show(
            ui,
            name,
            path.rsplit('/').next().unwrap_or(path),
            path,
            width,
            Sense::click(),
        )
    }

    /// A box for a number, which can also be dragged by `speed` per pixel. `exact` is the unrounded
    /// text to edit. Also returns the number that it has been dragged to.
    pub fn number(
        &mut self,
        ui: &mut Ui,
        name: &str,
        (number, exact): (f64, &str),
        speed: f64,
        width: f32,
    ) -> (InputResponse, Option<f64>) {
        let rounded = ((number * 1000.0).round() / 1000.0).to_string();
        let is_shorter = rounded.len() < exact.len() && (0.01..1e9).contains(&number.abs());
        let shown = if is_shorter { &rounded } else { exact };
        let entered = self.show(ui, name, shown, exact, width, Sense::click_and_drag());
        let response = &entered.response;
        if self.is_locked || response.has_focus() {
            return (entered, None);
        }
        response
            .clone()
            .on_hover_and_drag_cursor(CursorIcon::ResizeHorizontal);
        if response.drag_started() {
            self.drag = (number, speed);
        }
        let pixels = response.total_drag_delta().filter(|_| response.dragged());
        let (start, speed) = self.drag;
        // Dividing by a whole number gives 0.3 where multiplying gives 0.30000000000000004.
        let dragged =
            pixels.map(|by| ((start / speed + f64::from(by.x)).round()) / speed.recip().min(1e9));
        (
            entered,
            dragged.filter(|&new| new != number && new.is_finite()),
        )
    }

    fn show(
        &mut self,
        ui: &mut Ui,
        name: &str,
        shown: &str,
        exact: &str,
        width: f32,
        sense: Sense,
    ) -> InputResponse {
        let id = ui.make_persistent_id(name);
        ui.memory_mut(|memory| memory.interested_in_focus(id, ui.layer_id()));
        let has_focus = !self.is_locked && ui.memory(|memory| memory.has_focus(id));
        let draft = self
            .drafts
            .iter()
            .position(|draft| draft.id == id)
            .map(|at| self.drafts.swap_remove(at));
        if !has_focus {
            let (rect, _) = ui.allocate_exact_size(vec2(width.max(24.0), ROW), Sense::hover());
            let response = self.show_unfocused(ui, id, rect, name, shown, sense);
            return InputResponse {
                response,
                typed: draft.and_then(|draft| draft.finish(ui)),
            };
        }
        let mut draft = draft.unwrap_or_else(|| Draft::begin(ui, id, exact));
        let field = match draft.original.contains('\n') {
            true => TextEdit::multiline(&mut draft.text).desired_rows(2),
            false => TextEdit::singleline(&mut draft.text).margin(vec2(4.0, 2.0)),
        };
        let size = vec2(width.max(24.0), ROW);
        let room = UiBuilder::new().max_rect(Rect::from_min_size(ui.cursor().min, size));
        let field = field
            .id(id)
            .font(theme::monospace())
            .min_size(size)
            .desired_width(size.x);
        let response = ui
            .scope_builder(room, |ui| ui.add(field))
            .inner
            .accessible_name(name);
        if !ui.memory(|memory| memory.has_focus(id)) {
            return InputResponse {
                response,
                typed: draft.finish(ui),
            };
        }
        let typed = (draft.text != draft.original).then(|| draft.text.clone());
        self.is_unentered |= typed.is_some();
        self.drafts.push(draft);
        InputResponse { response, typed }
    }

    fn show_unfocused(
        &self,
        ui: &Ui,
        id: Id,
        rect: Rect,
        name: &str,
        shown: &str,
        sense: Sense,
    ) -> Response {
        let response = ui.interact(rect, id, sense);
        response.widget_info(|| WidgetInfo {
            current_text_value: Some(theme::truncated(shown)),
            ..WidgetInfo::labeled(Role::TextInput, !self.is_locked, name)
        });
        let is_lit = !self.is_locked && (response.hovered() || response.dragged());
        ui.painter()
            .rect_filled(rect, 3, if is_lit { theme::LINE } else { theme::RAISED });
        rows::paint_monospace(ui, rect.shrink2(vec2(4.0, 0.0)), shown, theme::TEXT);
        if response.clicked() && !self.is_locked {
            response.request_focus();
        }
        response
    }
}

impl Draft {
    /// Starts with all of the text selected, so that typing replaces it.
    fn begin(ui: &Ui, id: Id, text: &str) -> Self {
        let mut state = egui::text_edit::TextEditState::default();
        let all = CCursorRange::two(CCursor::new(0), CCursor::new(text.chars().count()));
        state.cursor.set_char_range(Some(all));
        state.store(ui, id);
        Self {
            id,
            text: text.to_owned(),
            original: text.to_owned(),
        }
    }

    fn finish(self, ui: &Ui) -> Option<String> {
        let is_dropped = ui.input(|input| input.key_pressed(Key::Escape));
        (!is_dropped && self.text != self.original).then_some(self.text)
    }
}
