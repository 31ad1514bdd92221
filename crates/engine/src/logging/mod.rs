//! Sends the log to standard error, and to a file where there is no console.

pub(crate) mod file;

use tracing::Level;
use tracing_subscriber::filter::Targets;
use tracing_subscriber::prelude::*;

/// Does nothing if the game has a subscriber of its own. `QUADRILLE_LOG` replaces the filter.
pub(crate) fn install() {
    let chosen = std::env::var("QUADRILLE_LOG")
        .ok()
        .and_then(|filter| filter.parse().ok());
    let filter = chosen.unwrap_or_else(|| {
        Targets::new()
            .with_default(Level::INFO)
            .with_target("winit", Level::ERROR)
    });
    #[cfg(target_family = "wasm")]
    let writer = quadrille_web::ConsoleWriter::default;
    #[cfg(not(target_family = "wasm"))]
    let writer = || file::Both;
    let lines = tracing_subscriber::fmt::layer()
        .with_writer(writer)
        .with_target(false)
        .without_time();
    let _ = tracing_subscriber::registry()
        .with(lines)
        .with(filter)
        .try_init();
}
