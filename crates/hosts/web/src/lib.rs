//! Runs a game in a browser, on one thread. The scripts in this crate's `page` folder own the
//! event loop and the devices: they fetch the game and its files, call its `main`, and then call
//! the game that `main` handed them once a frame.
//!
//! Only the reading of the page's address is built for other platforms.
//!
//! ```
//! use quadrille_web::{FlagValue, flags_from_address};
//!
//! let query = [("headless", ""), ("ticks", "600"), ("utm_source", "mail")];
//! let flags = flags_from_address(query, |name| match name {
//!     "headless" => Some(FlagValue::None),
//!     "ticks" => Some(FlagValue::Text),
//!     _ => None,
//! })?;
//! assert_eq!(flags.arguments, ["--headless", "--ticks=600"]);
//! assert_eq!(flags.ignored, ["utm_source"]);
//! # Ok::<(), quadrille_ecs::Error>(())
//! ```

mod address;
#[cfg(target_family = "wasm")]
mod browser;

pub use address::{AddressFlags, FlagValue, flags_from_address};
#[cfg(all(target_family = "wasm", feature = "window"))]
pub use browser::run_in_page;
#[cfg(target_family = "wasm")]
pub use browser::{
    ConsoleWriter, OnEnd, keep_saves_in_memory, print, query, run_headless, show_outcome,
};
