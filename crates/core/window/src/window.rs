//! The `GameWindow` resource: the window's title, icon and size, its focus, and requests to close it.

use glam::{UVec2, Vec2};
use quadrille_ecs::resource;
use quadrille_formats::asset_path::AssetPath;
use serde::{Deserialize, Serialize};

use crate::inbox::{Inbox, News};

const MAX_TITLE_CHARS: usize = 256;
/// A smaller window is hard to find and to take hold of.
pub(crate) const MIN_SIZE: UVec2 = UVec2::splat(64);
/// X11 counts pixels in 16 bits, and the display scale multiplies these.
pub(crate) const MAX_SIZE: UVec2 = UVec2::splat(8192);

/// The window that the game is shown in. It is no part of a save, and any system may use it.
///
/// Exactly one tick and one frame see each thing that happens to it. What a tick reads is recorded,
/// so replays and rewinds stay exact. To the ticks of a network match, as to a headless game, there
/// is no window: it has the focus, and nothing happens to it.
///
/// ```
/// use quadrille_ecs::prelude::*;
/// use quadrille_runtime::{Exit, Saves};
/// use quadrille_window::GameWindow;
///
/// fn save_on_close(mut window: ResMut<GameWindow>, mut saves: ResMut<Saves>, mut exit: ResMut<Exit>) {
///     window.ask_before_closing(true);
///     if window.close_requested() {
///         saves.save("auto");
///         exit.request();
///     }
/// }
/// ```
#[resource(name = "quadrille:window", transient)]
#[derive(Debug, Default)]
pub struct GameWindow {
    pub(crate) title: Option<String>,
    pub(crate) icon: Option<AssetPath>,
    pub(crate) asks_before_closing: bool,
    /// The size when it is neither fullscreen nor maximised, if that has been chosen.
    pub(crate) chosen_size: Option<UVec2>,
    /// Whether the game has asked for the chosen size, and the host has not been told yet.
    pub(crate) wants_resize: bool,
    pub(crate) is_maximized: bool,
    pub(crate) inbox: Inbox<WindowNews>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub(crate) struct WindowNews {
    pub size: Option<Vec2>,
    pub is_unfocused: bool,
    pub lost_focus: bool,
    pub gained_focus: bool,
    pub close_requested: bool,
}

impl News for WindowNews {
    const KEY: &'static str = "quadrille:window/news";

    fn lasting(&self) -> Self {
        Self {
            size: self.size,
            is_unfocused: self.is_unfocused,
            ..Self::default()
        }
    }
}

impl GameWindow {
    /// Sets the text in the title bar: its first 256 characters, without control characters. The
    /// game's own title, which names its save folder, stays as it is.
    pub fn set_title(&mut self, title: impl AsRef<str>) {
        self.title = Some(plain_title(title.as_ref()));
    }

    /// Sets the icon to an image file, which is shown once it has loaded. One of over 256 pixels a
    /// side is shrunk.
    pub fn set_icon(&mut self, path: impl Into<AssetPath>) {
        self.icon = Some(path.into());
    }

    /// The image file that is the icon, if one has been set.
    pub fn icon(&self) -> Option<AssetPath> {
        self.icon.filter(|path| !path.is_empty())
    }

    /// Asks for a size in logical pixels, from 64 to 8,192 a side. The system may give another, and
    /// in a browser the size is the page's. A tick of a replay or of a match cannot resize the window.
    pub fn set_size(&mut self, width: u32, height: u32) {
        let size = Some(UVec2::new(width, height).clamp(MIN_SIZE, MAX_SIZE));
        if self.inbox.is_local() && (self.chosen_size != size || self.is_maximized) {
            (self.chosen_size, self.wants_resize, self.is_maximized) = (size, true, false);
        }
    }

    /// The present size in logical pixels, or `None` if there is no window.
    pub fn size(&self) -> Option<Vec2> {
        self.inbox.read().size
    }

    /// Whether the keyboard's keys come to this window.
    pub fn has_focus(&self) -> bool {
        !self.inbox.read().is_unfocused
    }

    /// Whether the player has just turned to another window or tab.
    pub fn lost_focus(&self) -> bool {
        self.inbox.read().lost_focus
    }

    /// Whether the player has just turned to this window.
    pub fn gained_focus(&self) -> bool {
        self.inbox.read().gained_focus
    }

    /// Sets whether the close button leaves it to the game to end, by `Exit::request`, once it has
    /// seen [`close_requested`](Self::close_requested).
    ///
    /// The window still closes at once in a replay or a match, and at the third request in ten
    /// seconds. A browser shows its own question instead, and the game hears nothing.
    pub fn ask_before_closing(&mut self, asks: bool) {
        self.asks_before_closing = asks;
    }

    /// Whether the player has just tried to close a window that [asks](Self::ask_before_closing) first.
    pub fn close_requested(&self) -> bool {
        self.inbox.read().close_requested
    }
}

pub(crate) fn plain_title(title: &str) -> String {
    let letters = title.chars().filter(|letter| !letter.is_control());
    letters.take(MAX_TITLE_CHARS).collect()
}
