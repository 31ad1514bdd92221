//! Recognises map files, so that a map can be played as a level and `quadrille check` can check
//! tilesets and templates.

use quadrille_ecs::{Error, Result};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::text::decode_text;
use quadrille_level::Level;
use quadrille_runtime::Files;
use quadrille_sheets::document::{DocNode, parse};
use quadrille_sheets::{check_image, is_sheet};

use crate::components::Import;
use crate::context::ImportContext;
use crate::tiled;

#[derive(PartialEq)]
enum Format {
    Map,
    /// A tileset or a template.
    MapPart,
}

/// Detects the format by the extension, or else by the contents.
fn format_of(path: AssetPath, bytes: &[u8]) -> Option<Format> {
    match &*path.extension().to_ascii_lowercase() {
        "tmx" | "tmj" | "world" | "ldtk" | "ldtkl" => return Some(Format::Map),
        "tsx" | "tsj" | "tx" | "tj" => return Some(Format::MapPart),
        _ if is_sheet(path, bytes) => return None,
        _ => {}
    }
    let text = decode_text("", bytes).ok()?;
    let is_xml = text.trim_start().starts_with('<');
    // A large level of the engine's own is not parsed twice.
    let marks = ["tilewidth", "template", "fileName", "jsonVersion"];
    if !is_xml
        && !marks
            .iter()
            .any(|mark| text.contains(&format!("\"{mark}\"")))
    {
        return None;
    }
    let of_root = |root: DocNode| {
        let has = |key| root.child(key).is_some();
        Ok(match &*root.kind().unwrap_or_default() {
            "map" | "world" => Some(Format::Map),
            "tileset" | "template" => Some(Format::MapPart),
            _ if has("jsonVersion") || has("tilesets") && has("layers") => Some(Format::Map),
            _ => (has("tilewidth") && has("tileheight")).then_some(Format::MapPart),
        })
    };
    // Only an importer can say what is wrong with broken XML.
    parse(path, "", text, of_root).unwrap_or(is_xml.then_some(Format::Map))
}

/// A level that only imports the map.
pub fn level(path: AssetPath, bytes: &[u8], files: &Files, markers: bool) -> Option<Result<Level>> {
    let name = files.name(path);
    if format_of(path, bytes)? == Format::MapPart {
        let cause = "this is a tileset or a template, not a level or a map";
        return Some(Err(Error::new(cause).context(name)));
    }
    let import = serde_json::json!({ "file": path.file_name(), "markers": markers });
    Some(Level::parse(
        &name,
        format!(r#"{{"quadrille:import": {import}}}"#),
    ))
}

/// Reads a tileset or a template, and the images that it names.
pub fn check(path: AssetPath, bytes: &[u8], files: &Files) -> Option<Result<String>> {
    let import = Import::new(path);
    let context = ImportContext::new(files, &import);
    (format_of(path, bytes)? == Format::MapPart).then(|| {
        context.open(path, None, |root| {
            let (contents, images) = tiled::check_part(root, &context)?;
            (images.into_iter()).try_for_each(|image| check_image(root, image, files).map(drop))?;
            Ok(contents)
        })
    })
}
