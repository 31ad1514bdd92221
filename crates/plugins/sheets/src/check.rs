//! Recognises sprite sheets among other files, and checks them for `quadrille check`.

use quadrille_draw_list::Image;
use quadrille_ecs::{Error, Result};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::text::decode_text;
use quadrille_level::Level;
use quadrille_runtime::{Files, Importer};

use crate::aseprite::{self, is_aseprite};
use crate::document::{DocNode, Warnings, parse};
use crate::exports::{counted, is_atlas, read_atlas, read_clips};

/// Whether a file is one of Aseprite's own, by its extension, or an atlas, by its contents.
pub fn is_sheet(path: AssetPath, bytes: &[u8]) -> bool {
    let has_atlas = |text: String| {
        let is_xml = text.trim_start().starts_with('<');
        // A large level is not parsed twice. Broken XML counts, so that its fault is reported.
        text.contains(if is_xml { "<TextureAtlas" } else { "\"meta\"" })
            && parse(path, "", text, |root| Ok(is_atlas(root))).unwrap_or(is_xml)
    };
    is_aseprite(path.as_str()) || decode_text("", bytes).is_ok_and(has_atlas)
}

pub struct SheetCheck;

impl Importer for SheetCheck {
    fn level(&self, path: AssetPath, bytes: &[u8], files: &Files) -> Option<Result<Level>> {
        is_sheet(path, bytes).then(|| {
            let what = if is_aseprite(path.as_str()) {
                "a sprite"
            } else {
                "an atlas"
            };
            Err(Error::new(format!("this is {what}, not a level or a map"))
                .context(files.name(path)))
        })
    }

    fn check(&self, path: AssetPath, bytes: &[u8], files: &Files) -> Option<Result<String>> {
        is_sheet(path, bytes).then(|| {
            let name = files.name(path);
            if is_aseprite(path.as_str()) {
                return aseprite::describe(&name, bytes);
            }
            parse(path, &name, files.read_text(path)?, |root| {
                check_atlas(root, files)
            })
        })
    }
}

fn check_atlas(root: DocNode, files: &Files) -> Result<String> {
    let warnings = &Warnings::default();
    let atlas = read_atlas(root, &files.name(root.file()), warnings)?;
    let clips = read_clips(root, warnings)?.len();
    let image = root.file().sibling(atlas.image_name());
    if let Some([width, height]) = check_image(root, image, files)? {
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

/// Checks an image that `user` names, and returns its size. In a build that decodes no images it
/// only has to be there, and has no size.
pub fn check_image(user: DocNode, image: AssetPath, files: &Files) -> Result<Option<[u16; 2]>> {
    let size = files.read(image).and_then(|bytes| {
        let checked = files.check(image, &files.name(image), &bytes).transpose()?;
        if is_aseprite(image.as_str()) {
            return aseprite::size(&files.name(image), &bytes).map(Some);
        }
        let loaded = checked.map(|_| files.assets().wait::<Image>(image));
        Ok(loaded.transpose()?.map(|image| image.size()))
    });
    size.map_err(|cause| user.error(cause))
}
