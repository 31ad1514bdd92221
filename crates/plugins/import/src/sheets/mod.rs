//! Sprite sheets that Aseprite and TexturePacker export: their regions, and their animations.

mod atlas;
mod clips;
mod tags;

pub use atlas::{is_atlas, read_atlas};
pub use clips::{Tag, read_clips};

use quadrille_ecs::Result;
use quadrille_formats::asset_path::AssetPath;

use crate::document;
use crate::document::{DocNode, Source};

/// Parses a sheet's text, for callers that have the file's display name but no path.
pub fn parse<T>(name: &str, text: String, read: impl FnOnce(DocNode) -> Result<T>) -> Result<T> {
    let (path, name) = (AssetPath::default(), name.to_owned());
    document::parse(Source { path, name, text }, read)
}
