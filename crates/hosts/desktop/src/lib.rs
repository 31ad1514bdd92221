//! Runs a Quadrille game in a desktop window: the main thread reads input and simulates, while a
//! second thread renders the previous frame.
//!
//! Games use this through the `window` feature of the `quadrille` crate.
//!
//! This crate's own items are for the engine, and may change in any release.

mod devices;
mod event_loop;
#[cfg(feature = "gamepad")]
mod gamepads;
mod open_window;
mod overlay;
mod presenter;
mod recovery;
mod throttle;
mod view;
mod watchdog;

pub use event_loop::{OnExit, has_display, run, run_with_overlay};
pub use overlay::{Overlay, OverlayFrame, Paint};
