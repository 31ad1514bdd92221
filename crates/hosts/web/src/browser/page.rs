//! The page's address, its console, and the message that it shows when the game has ended.

use std::io::{self, Write};
use std::panic::PanicHookInfo;

use quadrille_ecs::Result;
use wasm_bindgen::prelude::*;

#[wasm_bindgen(js_namespace = ["quadrille", "status"])]
extern "C" {
    /// Names and values by turns.
    #[wasm_bindgen(js_name = query)]
    fn flat_query() -> Vec<String>;
    #[wasm_bindgen(js_name = showEnd)]
    fn show_end();
    #[wasm_bindgen(js_name = showError)]
    fn show_error(message: &str);
}

#[wasm_bindgen(js_namespace = console)]
extern "C" {
    fn log(text: &str);
    fn info(text: &str);
    fn warn(text: &str);
    fn error(text: &str);
}

/// The names and values after the `?` of the page's address.
pub fn query() -> Vec<(String, String)> {
    let mut parts = flat_query().into_iter();
    Vec::from_iter(std::iter::from_fn(|| parts.next().zip(parts.next())))
}

/// Prints to the browser's console, which takes the place of standard output.
pub fn print(text: &str) {
    log(text.strip_suffix('\n').unwrap_or(text));
}

/// Tells the player that the game has ended, or why it failed.
pub fn show_outcome(outcome: &Result) {
    match outcome {
        Ok(()) => show_end(),
        Err(error) => show_error(&error.to_string()),
    }
}

/// A panic cannot unwind here. The module traps once this returns, and the page calls it no more.
pub(super) fn show_panic(panic: &PanicHookInfo) {
    show_error(&format!("the game {panic}"));
}

/// Writes lines of the log to the browser's console, at the level that each begins with.
#[derive(Clone, Copy, Debug, Default)]
pub struct ConsoleWriter;

impl Write for ConsoleWriter {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        match String::from_utf8_lossy(bytes).trim() {
            line if line.starts_with("ERROR") => error(line),
            line if line.starts_with("WARN") => warn(line),
            line => info(line),
        }
        Ok(bytes.len())
    }

    fn flush(&mut self) -> io::Result<()> {
        Ok(())
    }
}
