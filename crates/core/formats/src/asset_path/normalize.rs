//! Joins, normalizes and makes relative paths as plain text. It never touches the disk, so the
//! result is the same on every system.

use std::borrow::Cow;

/// Marks a path as relative to the game's folder, whichever file it is written in.
pub const GAME_PREFIX: &str = "game://";

/// Marks the name of an image that a camera draws, which is no file and is in no folder.
pub(super) const CAMERA_PREFIX: &str = "camera://";

const SLASHES: [char; 2] = ['/', '\\'];

/// What makes a path absolute (`/`, a share's `//` or a drive's `C:/`), and the rest of it.
fn split_root(path: &str) -> (&str, &str) {
    path.split_at(match path.as_bytes() {
        [b'/' | b'\\', b'/' | b'\\', ..] => 2,
        [b'/' | b'\\', ..] => 1,
        [drive, b':', b'/' | b'\\', ..] if drive.is_ascii_alphabetic() => 3,
        _ => 0,
    })
}

/// Resolves `path` against `folder`, which must be normalized already.
pub(super) fn join<'a>(folder: &str, path: &'a str) -> Cow<'a, str> {
    if path.starts_with(CAMERA_PREFIX) {
        return path.into();
    }
    let (folder, path) = match path.strip_prefix(GAME_PREFIX) {
        Some(path) => ("", path),
        None if split_root(path).0.is_empty() => (folder, path),
        None => ("", path),
    };
    let is_plain = |part| !matches!(part, "" | "." | "..");
    if folder.is_empty() && !path.contains('\\') && path.split('/').all(is_plain) {
        return path.into();
    }
    let ((outer, folder), (inner, path)) = (split_root(folder), split_root(path));
    let root = [outer, inner].concat().replace('\\', "/");
    let mut parts = Vec::new();
    for part in folder.split('/').chain(path.split(SLASHES)) {
        match (part, parts.last()) {
            ("" | ".", _) => {}
            ("..", None) if !root.is_empty() => {}
            ("..", Some(&last)) if last != ".." => drop(parts.pop()),
            _ => parts.push(part),
        }
    }
    (root + &parts.join("/")).into()
}

/// What to write in `folder` so that it is read as `path`.
pub(super) fn relative(path: &str, folder: &str) -> String {
    if path.starts_with(CAMERA_PREFIX) {
        return path.to_owned();
    }
    let ((path_root, rest), (folder_root, folder)) = (split_root(path), split_root(folder));
    let parts = |text| str::split(text, '/').filter(|part| !part.is_empty());
    let shared = parts(rest).zip(parts(folder)).take_while(|(a, b)| a == b);
    let shared = shared.count();
    let ups = Vec::from_iter(parts(folder).skip(shared));
    if path.is_empty() || !path_root.is_empty() && path_root != folder_root {
        return path.to_owned();
    }
    // The way back down from above the game's folder needs names that only this machine knows.
    if path_root != folder_root || ups.contains(&"..") {
        return format!("{GAME_PREFIX}{path}");
    }
    let steps = Vec::from_iter(ups.iter().map(|_| "..").chain(parts(rest).skip(shared)));
    match steps.is_empty() {
        true => ".".to_owned(),
        false => steps.join("/"),
    }
}
