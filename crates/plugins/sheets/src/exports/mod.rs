//! Sprite sheets that Aseprite and TexturePacker export: their regions, and their animations.

mod atlas;
mod clips;
mod tags;

pub use atlas::{is_atlas, read_atlas};
pub use clips::{Tag, read_clips};

/// Such as `1 frame` or `2 frames`.
pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}
