//! The `WindowDriver`, which stands between a host and a game. This file carries the game's wishes to
//! the host, and `reports.rs` the host's news to the game.

mod reports;

use std::time::Duration;

use glam::{UVec2, Vec2};
use quadrille_ecs::Result;
use quadrille_runtime::Game;
use quadrille_settings::{keep_settings, restore_settings, write_settings};

use crate::clipboard::Clipboard;
use crate::cursor::{CursorGrab, MouseCursor};
use crate::gamepads::PadSlots;
use crate::host::{CursorLook, WindowHost};
use crate::images::{ShownImage, WindowImage};
use crate::plugin::WindowPlugin;
use crate::rumble::{Motors, MotorsPlugin};
use crate::settings::{SettingsRecord, settings};
use crate::window::{GameWindow, MAX_SIZE, plain_title};

const LONGEST_ICON_SIDE: u32 = 256;
/// Browsers ignore a larger cursor.
const LONGEST_CURSOR_SIDE: u32 = 128;

/// What a host keeps for the game that it shows. It calls [`update`](Self::update) after each frame,
/// a `report_…` method for each thing that happens to the window, and [`finish`](Self::finish) at
/// the end. The crate's first page has an example.
#[derive(Default)]
pub struct WindowDriver {
    applied: Applied,
    /// `None` until the host reports it.
    has_focus: Option<bool>,
    has_had_focus: bool,
    is_tool_open: bool,
    /// When the player has lately tried to close the window.
    close_requests: Vec<Duration>,
    slots: PadSlots,
    motors: Motors,
}

/// What the host was last told.
#[derive(Default)]
struct Applied {
    title: Option<String>,
    icon: ShownImage,
    cursor: ShownImage,
    hotspot: UVec2,
    is_cursor_hidden: bool,
    grab: CursorGrab,
    fullscreen: bool,
    close_prompt: bool,
    caret: Option<[Vec2; 2]>,
}

/// How a host should create its window, so that it does not jump as it opens.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct WindowOpening {
    /// The text in the title bar.
    pub title: String,
    /// In logical pixels.
    pub size: Vec2,
    /// Whether it covers its monitor.
    pub fullscreen: bool,
    /// Whether it is maximised.
    pub maximized: bool,
}

impl WindowDriver {
    /// Starts the game, adds the [`WindowPlugin`] if it lacks that, and restores the settings that the
    /// player has changed: the window's, and others such as volumes.
    pub fn new(game: &mut Game) -> Result<Self> {
        game.add_plugin(WindowPlugin)?;
        game.add_plugin(MotorsPlugin)?;
        let world = game.transients_mut();
        world.resource_or_default::<SettingsRecord>().has_host = true;
        world.resource_or_default::<Clipboard>().has_host = true;
        restore_settings(game)?;
        Ok(Self::default())
    }

    /// How the window should open. A size that the player chose on a larger monitor is cut to
    /// `screen`, which is in logical pixels.
    pub fn opening(&self, game: &mut Game, screen: Option<Vec2>) -> WindowOpening {
        let (own_size, title) = (game.window_size(), plain_title(game.title()));
        let fullscreen = settings(game.transients_mut()).fullscreen;
        let window = window(game);
        window.wants_resize = false;
        let screen = screen.filter(|screen| screen.min_element() >= 1.0);
        let chosen = (window.chosen_size).map(|it| it.as_vec2().min(screen.unwrap_or(Vec2::MAX)));
        WindowOpening {
            title: window.title.clone().unwrap_or(title),
            size: chosen.unwrap_or(own_size).min(MAX_SIZE.as_vec2()),
            fullscreen,
            maximized: window.is_maximized,
        }
    }

    /// Tells the host of each of the game's wishes that has changed since the last call, and keeps
    /// the player's settings.
    pub fn update(&mut self, game: &mut Game, host: &mut dyn WindowHost) {
        self.update_window(game, host);
        self.update_cursor(game, host);
        let caret = game.controls().caret().filter(|_| !self.is_tool_open);
        if has_changed(&mut self.applied.caret, caret) {
            host.set_caret(caret);
        }
        let clipboard = game.transients_mut().resource_or_default::<Clipboard>();
        clipboard.has_host = true;
        if let Some(text) = clipboard.to_copy.take() {
            host.copy(text);
        }
        if std::mem::take(&mut clipboard.wants_paste) {
            host.request_paste();
        }
        self.motors.update(game, &self.slots, host);
        keep_settings(game);
    }

    /// Says whether a tool such as the editor has the window. Meanwhile the cursor is the system's
    /// and free, the game is not asked about closing or told that it lost the focus, and no size is kept.
    pub fn set_tool_open(&mut self, is_open: bool) {
        self.is_tool_open = is_open;
    }

    /// Writes the settings that have not been yet. Call it when the game ends, or may be ended
    /// without notice. The driver can still be used afterwards.
    pub fn finish(&mut self, game: &mut Game) {
        write_settings(game);
    }

    fn update_window(&mut self, game: &mut Game, host: &mut dyn WindowHost) {
        let (applied, assets) = (&mut self.applied, game.assets().clone());
        let title = (window(game).title.clone()).unwrap_or_else(|| plain_title(game.title()));
        if applied.title.as_ref() != Some(&title) {
            host.set_title(applied.title.insert(title));
        }
        if applied.icon.follow(&assets, window(game).icon) {
            let icon = applied.icon.0.as_ref();
            host.set_icon(icon.map(|icon| WindowImage::fitting(icon, LONGEST_ICON_SIDE).0));
        }
        let asks = asks_before_closing(game);
        if has_changed(&mut applied.close_prompt, asks) {
            host.set_close_prompt(asks);
        }
        let fullscreen = settings(game.transients_mut()).fullscreen;
        if has_changed(&mut applied.fullscreen, fullscreen) {
            host.set_fullscreen(fullscreen);
        }
        let window = window(game);
        if !(fullscreen || self.is_tool_open)
            && std::mem::take(&mut window.wants_resize)
            && let Some(size) = window.chosen_size
        {
            host.set_size(size.as_vec2());
        }
    }

    fn update_cursor(&mut self, game: &mut Game, host: &mut dyn WindowHost) {
        let (applied, assets) = (&mut self.applied, game.assets().clone());
        let cursor = match self.is_tool_open {
            true => &MouseCursor::default(),
            false => &*game.transients_mut().resource_or_default(),
        };
        let grab = match self.has_focus {
            Some(false) => CursorGrab::Free,
            _ => cursor.grab,
        };
        if applied.grab != grab && host.set_grab(grab) {
            applied.grab = grab;
        }
        let is_hidden = cursor.hidden || applied.grab == CursorGrab::Locked;
        let has_new_image = applied.cursor.follow(&assets, cursor.image)
            | has_changed(&mut applied.hotspot, cursor.hotspot);
        if has_changed(&mut applied.is_cursor_hidden, is_hidden) || has_new_image && !is_hidden {
            host.set_cursor(match &applied.cursor.0 {
                _ if is_hidden => CursorLook::Hidden,
                None => CursorLook::System,
                Some(image) => {
                    let (image, factor) = WindowImage::fitting(image, LONGEST_CURSOR_SIDE);
                    let hotspot = (cursor.hotspot / factor).min(image.size - 1);
                    CursorLook::Image { image, hotspot }
                }
            });
        }
    }
}

fn window(game: &mut Game) -> &mut GameWindow {
    game.transients_mut().resource_or_default()
}

/// The ticks of a replay or a match would never hear the request.
fn asks_before_closing(game: &mut Game) -> bool {
    window(game).asks_before_closing && !game.is_replaying() && !game.is_in_match()
}

/// Stores `new`, and returns whether it differs from what was there.
fn has_changed<T: Copy + PartialEq>(applied: &mut T, new: T) -> bool {
    std::mem::replace(applied, new) != new
}
