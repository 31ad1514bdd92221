//! Thread-local context for serializing and deserializing an [`AssetPath`]: the folder that paths
//! are relative to, how they are written, and which ones were seen.
//!
//! serde passes no context to a type, and buffers some values where the deserializer cannot see
//! them. A thread-local reaches a path however it is nested.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::thread::LocalKey;

use super::AssetPath;

type PathFormatter = Rc<dyn Fn(AssetPath) -> String>;

thread_local! {
    static FOLDER: Cell<AssetPath> = const { Cell::new(AssetPath::NONE) };
    static FORMATTER: Cell<Option<PathFormatter>> = const { Cell::new(None) };
    static READ: Cell<Option<Vec<String>>> = const { Cell::new(None) };
}

/// Runs `body` with `value` in the cell. The old value comes back after a panic too.
fn with<V: Default, T>(key: &'static LocalKey<Cell<V>>, value: V, body: impl FnOnce() -> T) -> T {
    struct Restore<V: Default + 'static>(&'static LocalKey<Cell<V>>, V);
    impl<V: Default> Drop for Restore<V> {
        fn drop(&mut self) {
            self.0.set(std::mem::take(&mut self.1));
        }
    }
    let _restore = Restore(key, key.replace(value));
    body()
}

/// Runs `read`, in which paths are deserialized as a file in `folder` means them.
pub fn read_in<T>(folder: AssetPath, read: impl FnOnce() -> T) -> T {
    with(&FOLDER, folder, read)
}

/// The folder of the enclosing [`read_in`], or else the game's own.
pub fn reading_folder() -> AssetPath {
    FOLDER.get()
}

/// Runs `write`, in which each path is serialized as the string that `format_path` returns.
pub fn written_as<T>(
    format_path: impl Fn(AssetPath) -> String + 'static,
    write: impl FnOnce() -> T,
) -> T {
    with(&FORMATTER, Some(Rc::new(format_path)), write)
}

/// The text that the enclosing [`written_as`] gives `path`. `None` if there is no such call, or the
/// path names no file.
pub fn text_to_write(path: AssetPath) -> Option<String> {
    let format_path = FORMATTER.take()?;
    FORMATTER.set(Some(Rc::clone(&format_path)));
    (!path.is_empty() && path.camera_name().is_none()).then(|| format_path(path))
}

/// The paths that `write` serializes, in order.
pub fn written_by(write: impl FnOnce()) -> Vec<AssetPath> {
    let seen = Rc::new(RefCell::new(Vec::new()));
    let list = Rc::clone(&seen);
    let note = move |path| {
        list.borrow_mut().push(path);
        String::new()
    };
    written_as(note, write);
    seen.take()
}

/// Runs `read`, and also returns the strings that it deserialized as the paths of files, as they were written.
pub fn read_by<T>(read: impl FnOnce() -> T) -> (T, Vec<String>) {
    with(&READ, Some(Vec::new()), || {
        (read(), READ.take().unwrap_or_default())
    })
}

pub(super) fn note_read(text: &str) {
    if let Some(mut read) = READ.take() {
        read.push(text.to_owned());
        READ.set(Some(read));
    }
}
