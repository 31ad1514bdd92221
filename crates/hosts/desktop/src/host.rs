//! Carries out a game's wishes on a winit window.

use glam::Vec2;
use quadrille_window::{CursorGrab, CursorLook, Vibration, WindowHost, WindowImage};
use winit::dpi::{LogicalPosition, LogicalSize};
use winit::error::ExternalError;
use winit::event_loop::ActiveEventLoop;
use winit::window::{Cursor, CursorGrabMode, CustomCursor, Fullscreen, Icon, Window};

use crate::clipboard::SystemClipboard;

pub(crate) struct DesktopHost<'a> {
    pub window: &'a Window,
    pub event_loop: &'a ActiveEventLoop,
    pub clipboard: &'a mut SystemClipboard,
    pub has_caret: &'a mut bool,
    #[cfg(feature = "gamepad")]
    pub gamepads: &'a mut crate::gamepads::Gamepads,
}

impl WindowHost for DesktopHost<'_> {
    fn set_title(&mut self, title: &str) {
        self.window.set_title(title);
    }

    fn set_icon(&mut self, icon: Option<WindowImage>) {
        let icon = icon.and_then(|WindowImage { size, rgba }| {
            Icon::from_rgba(rgba, size.x, size.y)
                .inspect_err(|cause| tracing::warn!("cannot show the window's icon: {cause}"))
                .ok()
        });
        #[cfg(windows)]
        winit::platform::windows::WindowExtWindows::set_taskbar_icon(self.window, icon.clone());
        self.window.set_window_icon(icon);
    }

    fn set_cursor(&mut self, look: CursorLook) {
        self.window.set_cursor_visible(look != CursorLook::Hidden);
        match look {
            CursorLook::Hidden => {}
            CursorLook::System => self.window.set_cursor(Cursor::default()),
            CursorLook::Image { image, hotspot } => {
                let [width, height] = image.size.to_array().map(|it| it as u16);
                let [x, y] = hotspot.to_array().map(|it| it as u16);
                match CustomCursor::from_rgba(image.rgba, width, height, x, y) {
                    Ok(it) => (self.window).set_cursor(self.event_loop.create_custom_cursor(it)),
                    Err(cause) => tracing::warn!("cannot show the cursor's image: {cause}"),
                }
            }
        }
    }

    fn set_grab(&mut self, grab: CursorGrab) -> bool {
        // X11 cannot lock the cursor, and macOS cannot confine it.
        let modes: &[_] = match grab {
            CursorGrab::Free => &[CursorGrabMode::None],
            CursorGrab::Confined => &[CursorGrabMode::Confined, CursorGrabMode::None],
            CursorGrab::Locked => &[CursorGrabMode::Locked, CursorGrabMode::Confined],
        };
        let mut outcomes = modes.iter().map(|&mode| self.window.set_cursor_grab(mode));
        // Any other failure passes, as when the window manager holds the cursor for a moment.
        let supported = outcomes.find(|it| !matches!(it, Err(ExternalError::NotSupported(_))));
        supported.is_none_or(|outcome| outcome.is_ok())
    }

    fn set_fullscreen(&mut self, fullscreen: bool) {
        (self.window).set_fullscreen(fullscreen.then_some(Fullscreen::Borderless(None)));
    }

    fn set_size(&mut self, size: Vec2) {
        self.window.set_maximized(false);
        _ = (self.window).request_inner_size(LogicalSize::new(size.x, size.y));
    }

    fn set_caret(&mut self, caret: Option<[Vec2; 2]>) {
        // Allowing it again would end what is being composed.
        if std::mem::replace(self.has_caret, caret.is_some()) != caret.is_some() {
            self.window.set_ime_allowed(caret.is_some());
        }
        if let Some([at, size]) = caret {
            (self.window).set_ime_cursor_area(
                LogicalPosition::new(at.x, at.y),
                LogicalSize::new(size.x, size.y),
            );
        }
    }

    fn copy(&mut self, text: String) {
        self.clipboard.copy(text);
    }

    fn request_paste(&mut self) {
        self.clipboard.request_paste();
    }

    #[cfg(feature = "gamepad")]
    fn vibrate(&mut self, pad: usize, vibration: Vibration) {
        self.gamepads.vibrate(pad, vibration);
    }

    /// No pad is ever reported.
    #[cfg(not(feature = "gamepad"))]
    fn vibrate(&mut self, _: usize, _: Vibration) {}
}
