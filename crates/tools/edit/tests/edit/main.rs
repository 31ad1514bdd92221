//! The console, undo, saving, reloading, shapes and the schema, through the public API.

mod console;
mod game;
mod namespaces;
mod random;
mod reloading;
mod saving;
mod schema;
mod scripts;
mod shapes;
mod undo;
