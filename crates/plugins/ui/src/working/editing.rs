//! Edits a text field's value: the caret, the selection, the clipboard and an input method's unfinished text.

use std::ops::Range;

use quadrille_draw::{Cluster, Text, TextMeasure};
use quadrille_ecs::Entity;
use quadrille_input::{Key, PlayerInput, Typed};
use quadrille_window::Clipboard;
use unicode_segmentation::UnicodeSegmentation;

use quadrille_widgets::widgets::TextField;

const DOT: char = '•';

/// The text field that the keyboard types into.
pub(crate) struct FieldEditing {
    pub field: Entity,
    pub player: usize,
    /// Bytes of the value. The selection is what lies between them.
    caret: usize,
    anchor: usize,
    composing: String,
    pub awaits_paste: bool,
    /// Whether the value has changed since the field last sent it.
    pub is_unsent: bool,
    /// How far the text has been moved along to keep the caret in view, before the zoom.
    pub shift: f32,
    /// The seconds since the caret last moved.
    pub rest: f32,
}

/// A text field's text as it is drawn.
pub(crate) struct ShownText {
    pub string: String,
    /// Bytes of that string.
    pub caret: usize,
    pub selection: Range<usize>,
    pub composing: Range<usize>,
}

pub(crate) fn shown_text(field: &TextField, editing: Option<&FieldEditing>) -> ShownText {
    let hidden = |text: &str| match field.secret {
        true => text.graphemes(true).map(|_| DOT).collect(),
        false => text.to_owned(),
    };
    let (value, composing) = (
        &field.value,
        editing.map_or(String::new(), |it| hidden(&it.composing)),
    );
    let at = |byte: usize| hidden(&value[..value.floor_char_boundary(byte)]).len();
    let (caret, anchor) = editing.map_or((0, 0), |it| (at(it.caret), at(it.anchor)));
    let mut string = hidden(value);
    string.insert_str(caret, &composing);
    let end = caret + composing.len();
    ShownText {
        string,
        caret: end,
        selection: caret.min(anchor)..caret.max(anchor),
        composing: caret..end,
    }
}

impl ShownText {
    /// The x of the caret before a byte.
    pub fn x_of(&self, byte: usize, clusters: &[Cluster]) -> f32 {
        let before = clusters
            .iter()
            .filter(|it| it.range.start < byte)
            .max_by_key(|it| it.range.start);
        match before {
            // A ligature is shared out evenly.
            Some(Cluster {
                range,
                ends: [start, end],
                ..
            }) => {
                start + (end - start) * ((byte - range.start) as f32 / range.len() as f32).min(1.0)
            }
            None => clusters
                .iter()
                .min_by_key(|it| it.range.start)
                .map_or(0.0, |it| it.ends[0]),
        }
    }
}

impl FieldEditing {
    /// With the caret at the end.
    pub fn new(field: Entity, player: usize, value: &str) -> Self {
        let (caret, anchor) = (value.len(), value.len());
        Self {
            field,
            player,
            caret,
            anchor,
            composing: String::new(),
            awaits_paste: false,
            is_unsent: false,
            shift: 0.0,
            rest: 0.0,
        }
    }

    pub fn is_composing(&self) -> bool {
        !self.composing.is_empty()
    }

    /// The game may have changed the value since the caret was put there.
    fn selection(&self, value: &str) -> Range<usize> {
        let [caret, anchor] = [self.caret, self.anchor].map(|it| value.floor_char_boundary(it));
        caret.min(anchor)..caret.max(anchor)
    }

    fn move_to(&mut self, byte: usize, extends: bool) {
        (self.caret, self.anchor, self.rest) =
            (byte, if extends { self.anchor } else { byte }, 0.0);
    }

    /// Puts the caret at an x of the text, whose look `style` has.
    pub fn point(
        &mut self,
        field: &TextField,
        x: f32,
        extends: bool,
        style: Text,
        measure: &TextMeasure,
    ) {
        self.composing.clear();
        let shown = shown_text(field, None);
        let clusters = measure.clusters(
            &Text::new(&*shown.string)
                .with_size(style.size)
                .with_font(style.font),
        );
        let edges = |text: &'_ str| {
            Vec::from_iter(
                text.grapheme_indices(true)
                    .map(|it| it.0)
                    .chain([text.len()]),
            )
        };
        let distance = |byte: usize| (shown.x_of(byte, &clusters) - x).abs();
        let places = edges(&field.value)
            .into_iter()
            .zip(edges(&shown.string))
            .rev();
        let nearest = places.min_by(|a, b| distance(a.1).total_cmp(&distance(b.1)));
        self.move_to(nearest.map_or(0, |it| it.0), extends);
    }

    /// Replaces the selection.
    pub fn insert(&mut self, field: &mut TextField, text: &str) {
        let selection = self.selection(&field.value);
        field.value.replace_range(selection.clone(), "");
        let text = field.fitting(text);
        field.value.insert_str(selection.start, &text);
        self.move_to(selection.start + text.len(), false);
    }

    pub fn type_in(
        &mut self,
        field: &mut TextField,
        typed: &Typed,
        input: &PlayerInput,
        clipboard: Option<&mut Clipboard>,
    ) {
        match typed {
            Typed::Text(text) if text.chars().all(char::is_control) => {}
            Typed::Text(text) => {
                self.composing.clear();
                self.insert(field, text);
            }
            Typed::Composing(text) => {
                if !text.is_empty() {
                    self.insert(field, "");
                }
                self.composing = text
                    .chars()
                    .filter(|it| !it.is_control())
                    .take(256)
                    .collect();
            }
            Typed::SelectAll => (self.anchor, self.caret) = (0, field.value.len()),
            Typed::Copy | Typed::Cut => {
                let selected = &field.value[self.selection(&field.value)];
                let is_copied = !field.secret
                    && !selected.is_empty()
                    && clipboard.is_some_and(|it| it.copy(selected).is_ok());
                if is_copied && *typed == Typed::Cut {
                    self.insert(field, "");
                }
            }
            Typed::Paste => {
                self.awaits_paste = clipboard.is_some();
                clipboard.into_iter().for_each(Clipboard::request_paste);
            }
            Typed::Repeat(key) => self.press(field, *key, input),
            _ => {}
        }
    }

    /// Does what a key that moves the caret or deletes does.
    pub fn press(&mut self, field: &mut TextField, key: Key, input: &PlayerInput) {
        let is_held = |keys: &[Key]| keys.iter().any(|&key| input.held(key));
        let extends = is_held(&[Key::ShiftLeft, Key::ShiftRight]);
        let by_word = is_held(&[
            Key::ControlLeft,
            Key::ControlRight,
            Key::AltLeft,
            Key::AltRight,
        ]) && !field.secret;
        let (value, selection) = (&field.value, self.selection(&field.value));
        let caret = value.floor_char_boundary(self.caret);
        let [before, after] = match by_word {
            true => [
                value[..caret]
                    .unicode_word_indices()
                    .next_back()
                    .map(|it| it.0),
                value[caret..]
                    .unicode_word_indices()
                    .next()
                    .map(|it| caret + it.0 + it.1.len()),
            ],
            false => [
                value[..caret]
                    .grapheme_indices(true)
                    .next_back()
                    .map(|it| it.0),
                value[caret..]
                    .graphemes(true)
                    .next()
                    .map(|it| caret + it.len()),
            ],
        };
        let (before, after) = (before.unwrap_or(0), after.unwrap_or(value.len()));
        match key {
            _ if self.is_composing() => {}
            Key::Left if !extends && !selection.is_empty() => self.move_to(selection.start, false),
            Key::Right if !extends && !selection.is_empty() => self.move_to(selection.end, false),
            Key::Left => self.move_to(before, extends),
            Key::Right => self.move_to(after, extends),
            Key::Home => self.move_to(0, extends),
            Key::End => self.move_to(value.len(), extends),
            Key::Backspace | Key::Delete => {
                if selection.is_empty() {
                    self.move_to(if key == Key::Delete { after } else { before }, true);
                }
                self.insert(field, "");
            }
            _ => {}
        }
    }
}
