//! The `WindowHost` trait: all that a window system has to do for a game.

use std::time::Duration;

use glam::{UVec2, Vec2};

use crate::cursor::CursorGrab;
use crate::images::WindowImage;

/// A window system, as [`WindowDriver::update`](crate::WindowDriver::update) sees it. Each method is
/// called only when there is something to change, and must not block. A host that needs a gesture
/// from the player first, as a browser does for fullscreen, remembers the last call until it has one.
pub trait WindowHost {
    /// Shows this title, as plain text.
    fn set_title(&mut self, title: &str);

    /// Shows this icon, or the system's.
    fn set_icon(&mut self, icon: Option<WindowImage>);

    /// Shows this cursor over the window.
    fn set_cursor(&mut self, look: CursorLook);

    /// Holds the cursor, or lets it go. Returns `false` to be asked again in the next frame.
    fn set_grab(&mut self, grab: CursorGrab) -> bool;

    /// Covers the monitor, or stops.
    fn set_fullscreen(&mut self, fullscreen: bool);

    /// Resizes the window, in logical pixels. A host that cannot leaves this out.
    fn set_size(&mut self, _size: Vec2) {}

    /// Says whether the game wants the player asked before it closes. It is for a host that can
    /// only ask its own question, and so never [reports](crate::WindowDriver::report_close_request) one.
    fn set_close_prompt(&mut self, _asks: bool) {}

    /// Turns the input method on, with the caret's top left and size in logical pixels from the window's top left, or off.
    fn set_caret(&mut self, _caret: Option<[Vec2; 2]>) {}

    /// Puts text on the clipboard.
    fn copy(&mut self, text: String);

    /// Starts to read the clipboard, for [`report_paste`](crate::WindowDriver::report_paste).
    fn request_paste(&mut self);

    /// Runs the motors of the gamepad that was [reported](crate::WindowDriver::report_pad) with this
    /// id, in place of whatever they were doing.
    fn vibrate(&mut self, pad: usize, vibration: Vibration);
}

/// What the cursor looks like.
#[derive(Clone, Debug, PartialEq)]
pub enum CursorLook {
    /// The system's arrow.
    System,
    /// Nothing.
    Hidden,
    /// An image of up to 128 pixels a side.
    Image {
        /// Its pixels.
        image: WindowImage,
        /// The one of them that points, from the top left.
        hotspot: UVec2,
    },
}

/// What a gamepad's two motors are to do.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Vibration {
    /// The heavy motor's strength, from 0 to 1.
    pub strong: f32,
    /// The light motor's.
    pub weak: f32,
    /// They stop by themselves after this long, which is five seconds at most.
    pub duration: Duration,
}
