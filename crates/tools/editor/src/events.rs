//! The Events tab: the events that each tick has sent since the tab was first opened.

use std::collections::VecDeque;

use egui::{Id, TextEdit, Ui, vec2};
use quadrille_ecs::LoggedEvent;
use quadrille_edit::{short_name, value_text};
use quadrille_editor_kit::library::has_words;
use quadrille_editor_kit::request::EditorRequest;
use quadrille_editor_kit::rows::{self, VirtualList};
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;
use quadrille_runtime::Game;

const MOST_EVENTS: usize = 10_000;

#[derive(Default)]
pub struct EventsPanel {
    is_on: bool,
    /// Each with the tick count after its tick, the oldest first.
    events: VecDeque<(u64, LoggedEvent)>,
    sampled: u64,
    search: String,
    list: VirtualList,
}

impl EventsPanel {
    pub fn sample(&mut self, game: &mut Game) {
        let (now, new) = (
            game.tick_count(),
            game.transients_mut().take_logged_events(self.is_on),
        );
        let then = std::mem::replace(&mut self.sampled, now);
        if now > then {
            // Any later ones belong to a future that has been discarded.
            self.events
                .truncate(self.events.partition_point(|it| it.0 <= then));
            self.events.extend(new.into_iter().map(|it| {
                (
                    (now + 1).saturating_sub(it.runs_ago).clamp(then + 1, now),
                    it,
                )
            }));
            self.events
                .drain(..self.events.len().saturating_sub(MOST_EVENTS));
        }
    }

    /// Leaves out what a seek has sent again.
    pub fn skip(&mut self, game: &mut Game) {
        self.sampled = game.tick_count();
        self.sample(game);
    }

    pub fn clear(&mut self) {
        self.events.clear();
    }

    pub fn stop(&mut self, game: &mut Game) {
        *self = Self::default();
        self.skip(game);
    }

    pub fn show(&mut self, ui: &mut Ui, game: &Game, state: &mut EditorState) {
        self.is_on = true;
        let is_shown = |it: &&(u64, LoggedEvent)| {
            it.0 <= game.tick_count() && has_words(it.1.name, &self.search)
        };
        let shown = Vec::from_iter(self.events.iter().rev().filter(is_shown));
        ui.horizontal(|ui| {
            ui.add(
                TextEdit::singleline(&mut self.search)
                    .hint_text("Search")
                    .desired_width(200.0),
            )
            .accessible_name("Search events");
            ui.weak(if shown.is_empty() {
                "Events are listed from now on, as the game plays."
            } else {
                "The latest first. A click goes to its tick."
            });
        });
        let visible = self.list.show(ui, shown.len());
        for index in visible.rows.clone() {
            let ((tick, event), rect) = (shown[index], visible.rect_of(index));
            let value = event
                .value
                .as_ref()
                .map(|it| theme::truncated(&value_text(game.world(), it)));
            let text = format!(
                "tick {tick:<7} {} {}",
                short_name(event.name),
                value.unwrap_or_default()
            );
            if rows::selectable(
                &visible.ui,
                rect,
                Id::unique(("event", index)),
                &text,
                false,
            )
            .clicked()
            {
                state.request(EditorRequest::Seek(*tick));
            }
            rows::paint_monospace(
                &visible.ui,
                rect.shrink2(vec2(4.0, 0.0)),
                &text,
                theme::TEXT,
            );
        }
    }
}
