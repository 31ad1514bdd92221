//! What a path means while this thread reads or writes a level.
//!
//! serde hands a type no context, and buffers some values out of the reader's sight. A scope on
//! the thread reaches a path wherever it sits.

use std::cell::{Cell, RefCell};
use std::rc::Rc;
use std::thread::LocalKey;

use super::AssetPath;

type Spell = Rc<dyn Fn(AssetPath) -> String>;

thread_local! {
    static FOLDER: Cell<AssetPath> = const { Cell::new(AssetPath::NONE) };
    static SPELL: Cell<Option<Spell>> = const { Cell::new(None) };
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

pub(crate) fn in_folder<T>(folder: AssetPath, read: impl FnOnce() -> T) -> T {
    with(&FOLDER, folder, read)
}

pub(crate) fn folder() -> AssetPath {
    FOLDER.get()
}

pub(crate) fn spelled<T>(
    spell: impl Fn(AssetPath) -> String + 'static,
    write: impl FnOnce() -> T,
) -> T {
    with(&SPELL, Some(Rc::new(spell)), write)
}

/// How to write `path`, if not as it is.
pub(crate) fn spelling(path: AssetPath) -> Option<String> {
    let spell = SPELL.take()?;
    SPELL.set(Some(Rc::clone(&spell)));
    (!path.is_empty()).then(|| spell(path))
}

/// The paths that `write` serializes, in order.
pub(crate) fn written_by(write: impl FnOnce()) -> Vec<AssetPath> {
    let seen = Rc::new(RefCell::new(Vec::new()));
    let list = Rc::clone(&seen);
    let note = move |path| {
        list.borrow_mut().push(path);
        String::new()
    };
    spelled(note, write);
    seen.take()
}

/// What `read` gives, and the strings that it takes for paths, as they are written.
pub(crate) fn read_by<T>(read: impl FnOnce() -> T) -> (T, Vec<String>) {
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
