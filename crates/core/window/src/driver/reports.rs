//! The calls by which a host tells a game what has happened to its window.

use std::time::Duration;

use glam::Vec2;
use quadrille_ecs::Result;
use quadrille_runtime::Game;
use quadrille_settings::write_settings;

use super::{WindowDriver, asks_before_closing, window};
use crate::clipboard::Clipboard;
use crate::cursor::{CursorGrab, MouseCursor};
use crate::gamepads::PadEvent;
use crate::settings::{is_usable, settings};

/// This many requests within [`INSISTING_TIME`] close the window, whatever the game says.
const INSISTING_REQUESTS: usize = 3;
const INSISTING_TIME: Duration = Duration::from_secs(10);

impl WindowDriver {
    /// The window has the focus, or has not. Call it as the window opens too. Losing the focus
    /// writes the settings, as a hidden tab may be ended without notice.
    pub fn report_focus(&mut self, game: &mut Game, has_focus: bool) {
        let had_focus = self.has_focus.replace(has_focus) == Some(true);
        self.has_had_focus |= has_focus;
        let is_news = had_focus != has_focus && !self.is_tool_open;
        window(game).inbox.report(|news| {
            news.is_unfocused = !has_focus;
            news.gained_focus |= is_news && has_focus;
            news.lost_focus |= is_news && !has_focus;
        });
        if !has_focus {
            write_settings(game);
        }
    }

    /// The player has tried to close the window. Returns whether it should close now. If not, the
    /// game has been told, and ends when it sees fit.
    pub fn report_close_request(&mut self, game: &mut Game) -> bool {
        if self.is_tool_open || !asks_before_closing(game) {
            return true;
        }
        let now = game.platform().now();
        (self.close_requests).retain(|&then| now.saturating_sub(then) < INSISTING_TIME);
        self.close_requests.push(now);
        (window(game).inbox).report(|news| news.close_requested = true);
        self.close_requests.len() >= INSISTING_REQUESTS
    }

    /// The window has this size in logical pixels, for whatever reason. Nothing is kept.
    pub fn report_size(&mut self, game: &mut Game, size: Vec2) {
        if size.is_finite() {
            window(game).inbox.report(|news| news.size = Some(size));
        }
    }

    /// A window that the player can resize has changed its size, which is kept for the next run.
    /// Before the window has first had the focus, it is the system that has placed it, and that is not.
    pub fn report_resize(&mut self, game: &mut Game, size: Vec2, is_maximized: bool) {
        self.report_size(game, size);
        let (size, own_size) = (size.round().as_uvec2(), game.window_size().as_uvec2());
        let is_players = self.has_had_focus && !self.is_tool_open && !self.applied.fullscreen;
        let window = window(game);
        if is_players && is_usable(size) && !window.wants_resize {
            window.is_maximized = is_maximized;
            if !is_maximized {
                window.chosen_size = Some(size).filter(|&size| size != own_size);
            }
        }
    }

    /// The window has entered fullscreen or left it, as when the player presses Escape in a browser.
    /// The game's `WindowSettings` follow.
    pub fn report_fullscreen(&mut self, game: &mut Game, fullscreen: bool) {
        if std::mem::replace(&mut self.applied.fullscreen, fullscreen) != fullscreen {
            settings(game.transients_mut()).fullscreen = fullscreen;
        }
    }

    /// The mouse has moved by this much, with y up. It counts only while the cursor is locked.
    pub fn report_mouse_motion(&mut self, game: &mut Game, by: Vec2) {
        if self.applied.grab == CursorGrab::Locked && by.is_finite() {
            let cursor = game.transients_mut().resource_or_default::<MouseCursor>();
            cursor.inbox.report(|motion| *motion += by);
        }
    }

    /// The clipboard's text has arrived, or the reason why it will not.
    pub fn report_paste(&mut self, game: &mut Game, text: Result<String>) {
        (game.transients_mut().resource_or_default::<Clipboard>()).deliver(text);
    }

    /// Something has happened on a gamepad. `id` is any number that tells it from the others.
    pub fn report_pad(&mut self, game: &mut Game, id: usize, event: PadEvent) {
        let dead_zone = game.bindings().dead_zone();
        self.slots.handle(id, event, dead_zone, game.controls());
    }
}
