//! Detects other tools' file formats, so that a map can be played as a level and `quadrille check`
//! can check the rest.

use quadrille_draw_list::Image;
use quadrille_ecs::{Error, Result};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::text::decode_text;
use quadrille_level::Level;
use quadrille_runtime::Files;

use crate::context::{ImportContext, Warnings};
use crate::document::DocNode;
use crate::maps::Import;
use crate::{aseprite, sheets, tiled};

#[derive(Clone, Copy, PartialEq)]
enum Format {
    Map,
    /// A tileset or a template.
    MapPart,
    Atlas,
    Aseprite,
}

/// Detects the format by the extension, or else by the contents.
fn format_of(path: AssetPath, bytes: &[u8]) -> Option<Format> {
    match &*path.extension().to_ascii_lowercase() {
        "tmx" | "tmj" | "world" | "ldtk" | "ldtkl" => return Some(Format::Map),
        "tsx" | "tsj" | "tx" | "tj" => return Some(Format::MapPart),
        _ if aseprite::is_aseprite(path.as_str()) => return Some(Format::Aseprite),
        _ => {}
    }
    let text = decode_text("", bytes).ok()?;
    let is_xml = text.trim_start().starts_with('<');
    // A large level of the engine's own is not parsed twice.
    let marks = ["tilewidth", "template", "fileName", "jsonVersion", "meta"];
    if !is_xml
        && !marks
            .iter()
            .any(|mark| text.contains(&format!("\"{mark}\"")))
    {
        return None;
    }
    let is_atlas = text.contains("<TextureAtlas");
    let of_root = |root: DocNode| {
        let has = |key| root.child(key).is_some();
        Ok(match &*root.kind().unwrap_or_default() {
            _ if sheets::is_atlas(root) => Some(Format::Atlas),
            "map" | "world" => Some(Format::Map),
            "tileset" | "template" => Some(Format::MapPart),
            _ if has("jsonVersion") || has("tilesets") && has("layers") => Some(Format::Map),
            _ => (has("tilewidth") && has("tileheight")).then_some(Format::MapPart),
        })
    };
    // Only an importer can say what is wrong with broken XML.
    let broken = is_xml.then_some(if is_atlas { Format::Atlas } else { Format::Map });
    sheets::parse("", text, of_root).unwrap_or(broken)
}

/// A level that only imports the map.
pub fn level(path: AssetPath, bytes: &[u8], files: &Files, markers: bool) -> Option<Result<Level>> {
    let name = files.name(path);
    let refuse = |what| {
        Some(Err(Error::new(format!(
            "{name}: this is {what}, not a level or a map"
        ))))
    };
    match format_of(path, bytes)? {
        Format::Map => {}
        Format::MapPart => return refuse("a tileset or a template"),
        Format::Atlas => return refuse("an atlas"),
        Format::Aseprite => return refuse("a sprite"),
    }
    let import = serde_json::json!({ "file": path.file_name(), "markers": markers });
    Some(Level::parse(
        &name,
        format!(r#"{{"quadrille:import": {import}}}"#),
    ))
}

/// Reads a file that is no level, and the images that it names.
pub fn check(path: AssetPath, bytes: &[u8], files: &Files) -> Option<Result<String>> {
    let import = Import::new(path);
    let context = ImportContext::new(files, &import);
    let outcome = match format_of(path, bytes)? {
        Format::Map => return None,
        Format::MapPart => context.open(path, None, |root| {
            let (contents, images) = tiled::check_part(root, &context)?;
            (images.into_iter()).try_for_each(|image| open_image(root, image, files).map(drop))?;
            Ok(contents)
        }),
        Format::Aseprite => aseprite::describe(&files.name(path), bytes),
        Format::Atlas => context.open(path, None, |root| {
            check_atlas(root, files, &context.warnings)
        }),
    };
    Some(outcome)
}

fn check_atlas(root: DocNode, files: &Files, warnings: &Warnings) -> Result<String> {
    let atlas = sheets::read_atlas(root, &files.name(root.file()), warnings)?;
    let clips = sheets::read_clips(root, warnings)?.len();
    let image = root.file().sibling(atlas.image_name());
    if let Some([width, height]) = open_image(root, image, files)? {
        for region in atlas.regions() {
            let [x, y, across, down] = region.rect.map(u32::from);
            if x + across > width.into() || y + down > height.into() {
                let (name, image) = (region.name.as_str(), files.name(image));
                let cause = format!("`{name}` lies outside {image}, which is {width}×{height}");
                return Err(root.error(cause));
            }
        }
    }
    let frames = counted(atlas.regions().len(), "frame");
    Ok(format!(
        "an atlas of {frames} and {}",
        counted(clips, "clip")
    ))
}

pub fn counted(count: usize, noun: &str) -> String {
    format!("{count} {noun}{}", if count == 1 { "" } else { "s" })
}

/// The size of an image, in a build that decodes images. In any other it only has to be there.
fn open_image(user: DocNode, image: AssetPath, files: &Files) -> Result<Option<[u16; 2]>> {
    let size = files.read(image).and_then(|bytes| {
        let checked = files.check(image, &files.name(image), &bytes).transpose()?;
        if aseprite::is_aseprite(image.as_str()) {
            return aseprite::size(&files.name(image), &bytes).map(Some);
        }
        let loaded = checked.map(|_| files.assets().wait::<Image>(image));
        Ok(loaded.transpose()?.map(|image| image.size()))
    });
    size.map_err(|cause| user.error(cause))
}
