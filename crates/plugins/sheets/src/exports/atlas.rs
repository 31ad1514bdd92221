//! Reads the regions of a sprite sheet, from JSON (hash or array form), Starling's XML or
//! TexturePacker's XML.

use quadrille_draw::{Atlas, AtlasRegion};
use quadrille_ecs::Result;
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::json::JsonKind;

use crate::document::{DocNode, Warnings};

const MAX_REGIONS: usize = 100_000;

pub fn is_atlas(root: DocNode) -> bool {
    match root.tag() {
        Some(tag) => tag == "TextureAtlas",
        None => {
            let has = |key| root.child(key).is_some();
            (has("frames") || has("textures")) && has("meta")
        }
    }
}

/// `name` is what messages call the file. An atlas that names no image has the PNG of that name.
pub fn read_atlas(root: DocNode, name: &str, warnings: &Warnings) -> Result<Atlas> {
    let (regions, image) = match root.tag() {
        Some("TextureAtlas") => (from_xml(root, warnings)?, root.text("imagePath")?),
        Some(_) => return Err(root.error("expected an atlas, which starts with `TextureAtlas`")),
        None => from_json(root, warnings)?,
    };
    let file = file_name(name);
    let image = match image.as_bytes() {
        [] => format!("{}.png", file.rsplit_once('.').map_or(file, |it| it.0)),
        // Older versions of Aseprite write where the image was on the artist's machine.
        [b'/' | b'\\', ..] | [_, b':', b'/' | b'\\', ..] => file_name(&image).to_owned(),
        _ => image,
    };
    Ok(Atlas::new(regions).with_image_name(image))
}

fn file_name(path: &str) -> &str {
    path.rsplit(['/', '\\']).next().unwrap_or_default()
}

/// The object that has the frames. Phaser's format keeps it in a list.
fn page(root: DocNode) -> Result<DocNode> {
    match root.list("textures")?[..] {
        [] => Ok(root),
        [only] => Ok(only),
        [_, second, ..] => Err(second.error(
            "an atlas of more than one image is not supported\n  help: export a file for each",
        )),
    }
}

/// Each frame of a JSON sheet with its name, in the file's order.
pub fn frames(root: DocNode) -> Result<Vec<(String, DocNode)>> {
    let all = page(root)?.need_child("frames")?;
    let frames = match all.json_kind() {
        Some(JsonKind::Object) => Ok(Vec::from_iter(
            (all.entries().into_iter()).map(|(name, frame)| (name.into_owned(), frame)),
        )),
        _ => (all.items()?.map(|it| Ok((it.text("filename")?, it)))).collect::<Result<_>>(),
    }?;
    check_count(all, frames.len()).map(|()| frames)
}

fn check_count(node: DocNode, count: usize) -> Result {
    match count {
        0 => Err(node.error("the atlas has no frames")),
        1..=MAX_REGIONS => Ok(()),
        _ => Err(node.error(format!(
            "the atlas has more than the limit of {MAX_REGIONS} frames"
        ))),
    }
}

fn numbers<const N: usize>(node: DocNode, keys: [&str; N]) -> Result<[u16; N]> {
    let mut numbers = [0; N];
    for (number, key) in numbers.iter_mut().zip(keys) {
        *number = node.need(key)?;
    }
    Ok(numbers)
}

fn from_json(root: DocNode, warnings: &Warnings) -> Result<(Vec<AtlasRegion>, String)> {
    let (mut image, mut is_scaled) = (page(root)?.text("image")?, false);
    if let Some(meta) = root.child("meta") {
        image = meta.or("image", image)?;
        is_scaled = meta.or("scale", 1.0f32)? != 1.0;
        if is_scaled {
            warnings.unsupported(meta, "a `scale` other than 1");
        }
        for key in ["slices", "related_multi_packs"] {
            if let Some(&first) = meta.list(key)?.first() {
                warnings.unsupported(first, format!("`{key}`"));
            }
        }
    }
    let region = |(name, frame): (String, DocNode)| {
        let known =
            "filename frame rotated trimmed spriteSourceSize sourceSize duration anchor pivot";
        warnings.unknown(frame, "a frame", &[known]);
        if let Some(pivot) = frame.child("anchor").or(frame.child("pivot")) {
            check_pivot(pivot, ["x", "y"], warnings)?;
        }
        // JSON has the size of the picture the right way up.
        let mut rect = numbers(frame.need_child("frame")?, ["x", "y", "w", "h"])?;
        if let Some(kept) = frame.child("spriteSourceSize").filter(|_| !is_scaled) {
            rect = without_padding(rect, [kept.or("w", rect[2])?, kept.or("h", rect[3])?]);
        }
        let [x, y, width, height] = rect;
        let rotated = frame.or("rotated", false)?;
        let rect = if rotated {
            [x, y, height, width]
        } else {
            [x, y, width, height]
        };
        let pair = |key, keys| frame.child(key).map(|node| numbers(node, keys)).transpose();
        let offset = pair("spriteSourceSize", ["x", "y"])?.unwrap_or_default();
        Ok(new_region(
            &name,
            rect,
            rotated,
            offset,
            pair("sourceSize", ["w", "h"])?,
        ))
    };
    let regions = frames(root)?.into_iter().map(region);
    Ok((regions.collect::<Result<_>>()?, image))
}

/// Aseprite's inner padding is part of a frame's rectangle, all round the picture of this size.
fn without_padding(rect: [u16; 4], [width, height]: [u16; 2]) -> [u16; 4] {
    let [x, y, outer_width, outer_height] = rect;
    match outer_width.checked_sub(width) {
        Some(both) if both % 2 == 0 && outer_height.checked_sub(height) == Some(both) => {
            let [x, y] = [x, y].map(|start| start.saturating_add(both / 2));
            [x, y, width, height]
        }
        _ => rect,
    }
}

fn from_xml(root: DocNode, warnings: &Warnings) -> Result<Vec<AtlasRegion>> {
    let known = "imagePath width height SubTexture sprite";
    warnings.unknown(root, "an atlas", &[known]);
    let all = root.all(&["SubTexture", "sprite"], "")?;
    check_count(root, all.len())?;
    let region = |node: DocNode| {
        let size = |keys: [&str; 2]| Result::<_>::Ok(node.get(keys[0])?.zip(node.get(keys[1])?));
        let (name, rect, rotated, offset, size) = if node.tag() == Some("sprite") {
            warnings.unknown(node, "a frame", &["n x y w h r oX oY oW oH pX pY"]);
            check_pivot(node, ["pX", "pY"], warnings)?;
            let rect = numbers(node, ["x", "y", "w", "h"])?;
            let offset = [node.or("oX", 0)?, node.or("oY", 0)?];
            (
                "n",
                rect,
                node.text("r")? == "y",
                offset,
                size(["oW", "oH"])?,
            )
        } else {
            let known = "name x y width height rotated frameX frameY frameWidth frameHeight";
            warnings.unknown(node, "a frame", &[known]);
            let rect = numbers(node, ["x", "y", "width", "height"])?;
            // These say where the whole picture is from its trimmed part.
            let back = |key| {
                let offset = u16::try_from(-node.or(key, 0i32)?);
                offset.map_err(|_| node.error(format!("`{key}` must be from -65,535 to 0")))
            };
            let (offset, size) = (
                [back("frameX")?, back("frameY")?],
                size(["frameWidth", "frameHeight"])?,
            );
            ("name", rect, node.or("rotated", false)?, offset, size)
        };
        let name: String = node.need(name)?;
        Ok(new_region(
            &name,
            rect,
            rotated,
            offset,
            size.map(Into::into),
        ))
    };
    all.into_iter().map(region).collect()
}

fn check_pivot(node: DocNode, [x, y]: [&str; 2], warnings: &Warnings) -> Result {
    if [node.or(x, 0.5f32)?, node.or(y, 0.5)?] != [0.5; 2] {
        let cause = "a frame's pivot is not supported\n  help: give the entity an `anchor`";
        warnings.add(&node.place(), cause);
    }
    Ok(())
}

fn new_region(
    name: &str,
    rect: [u16; 4],
    rotated: bool,
    offset: [u16; 2],
    size: Option<[u16; 2]>,
) -> AtlasRegion {
    let mut region = AtlasRegion::new(name, AssetPath::default(), rect);
    let upright = if rotated {
        [rect[3], rect[2]]
    } else {
        [rect[2], rect[3]]
    };
    (region.rotated, region.offset, region.size) = (rotated, offset, size.unwrap_or(upright));
    region
}
