//! Joins the game's [`WindowDriver`] to the desktop: reports what happens to the window and its
//! devices, and has the driver carry out the game's wishes.

use glam::Vec2;
use quadrille_ecs::Result;
use quadrille_runtime::Game;
use quadrille_window::{WindowDriver, WindowOpening};
use winit::event_loop::ActiveEventLoop;
use winit::raw_window_handle::{HasWindowHandle, RawWindowHandle};
use winit::window::Window;

use crate::clipboard::SystemClipboard;
use crate::host::DesktopHost;
use crate::open_window::OpenWindow;

pub(crate) struct Bridge {
    pub driver: WindowDriver,
    clipboard: SystemClipboard,
    #[cfg(feature = "gamepad")]
    gamepads: crate::gamepads::Gamepads,
    /// The window's logical size, as last reported.
    size: Vec2,
    /// Whether it covered its monitor, as last reported.
    is_fullscreen: bool,
    /// On X11, the mouse's last motion, until its copy has come.
    motion_to_skip: Option<Vec2>,
    /// Whether the input method is on.
    has_caret: bool,
}

impl Bridge {
    /// Starts the game, and restores the player's settings.
    pub(crate) fn new(game: &mut Game) -> Result<Self> {
        Ok(Self {
            driver: WindowDriver::new(game)?,
            clipboard: SystemClipboard::default(),
            #[cfg(feature = "gamepad")]
            gamepads: crate::gamepads::Gamepads::new(),
            size: Vec2::ZERO,
            is_fullscreen: false,
            motion_to_skip: None,
            has_caret: false,
        })
    }

    /// The system chooses the monitor, so a kept size is only cut to fit the largest.
    pub(crate) fn opening(&self, game: &mut Game, event_loop: &ActiveEventLoop) -> WindowOpening {
        let screens = event_loop.available_monitors().map(|monitor| {
            let size = monitor.size().to_logical(monitor.scale_factor());
            Vec2::new(size.width, size.height)
        });
        self.driver.opening(game, screens.reduce(Vec2::max))
    }

    /// Tells the game what has happened since the last call. It comes before a frame.
    pub(crate) fn report(&mut self, game: &mut Game, open: &OpenWindow) {
        let (window, size) = (open.window(), open.size());
        let is_fullscreen = window.fullscreen().is_some();
        if std::mem::replace(&mut self.is_fullscreen, is_fullscreen) != is_fullscreen {
            self.driver.report_fullscreen(game, is_fullscreen);
        }
        // Some systems give a minimised window a size of 0×0.
        if size.min_element() > 0.0 && std::mem::replace(&mut self.size, size) != size {
            self.driver.report_resize(game, size, window.is_maximized());
        }
        if let Some(text) = self.clipboard.take_pasted() {
            self.driver.report_paste(game, text);
        }
        #[cfg(feature = "gamepad")]
        self.gamepads
            .poll(|id, event| self.driver.report_pad(game, id, event));
    }

    /// Tells the game of the mouse's raw motion. While the cursor is held, which is the only time that
    /// it counts, an X server sends each motion twice: for the grab, and for the root window.
    pub(crate) fn report_motion(&mut self, game: &mut Game, window: &Window, by: Vec2) {
        if self.motion_to_skip.take() == Some(by) {
            return;
        }
        let handle = window.window_handle().map(|handle| handle.as_raw());
        self.motion_to_skip = matches!(handle, Ok(RawWindowHandle::Xlib(_))).then_some(by);
        self.driver.report_mouse_motion(game, by);
    }

    /// Does what the game has asked for since the last call. It comes after a frame.
    pub(crate) fn apply(&mut self, game: &mut Game, window: &Window, event_loop: &ActiveEventLoop) {
        let mut host = DesktopHost {
            window,
            event_loop,
            clipboard: &mut self.clipboard,
            has_caret: &mut self.has_caret,
            #[cfg(feature = "gamepad")]
            gamepads: &mut self.gamepads,
        };
        self.driver.update(game, &mut host);
    }

    /// Writes the settings and lets go of the clipboard, as the process may end without dropping this.
    pub(crate) fn finish(&mut self, game: &mut Game) {
        self.driver.finish(game);
        self.clipboard.close();
    }
}
