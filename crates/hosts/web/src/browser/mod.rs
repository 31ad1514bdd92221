//! The Rust half of the host. Each `extern` block names the script in `page` that is its other half.

mod files;
mod headless;
#[cfg(feature = "window")]
mod host;
#[cfg(feature = "window")]
mod input;
mod page;
mod run;
#[cfg(feature = "window")]
mod saves;
#[cfg(feature = "window")]
mod screen;
#[cfg(feature = "window")]
mod window;

use wasm_bindgen::prelude::*;

pub use files::keep_saves_in_memory;
pub use headless::run_headless;
#[cfg(feature = "window")]
pub use host::run_in_page;
pub use page::{ConsoleWriter, print, query, show_outcome};
pub use run::OnEnd;

/// The page calls this before `main`.
#[wasm_bindgen]
pub fn prepare() {
    std::panic::set_hook(Box::new(page::show_panic));
    files::mount();
}
