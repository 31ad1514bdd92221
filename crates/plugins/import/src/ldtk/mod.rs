//! LDtk's projects. Each level becomes a map, laid out as in the project's world.

mod entities;
mod layers;
mod project;
mod stacking;

use glam::{Vec2, vec2};
use quadrille_draw::{FitBounds, Region, Repeat, Sprite};
use quadrille_draw_list::Color;
use quadrille_ecs::Result;
use quadrille_formats::asset_path::AssetPath;
use quadrille_sheets::document::{DocNode, Scalar};
use quadrille_space::Size;

use crate::context::{ImportContext, check_levels};
use crate::entity_desc::{EntityDesc, move_to_origin};
use crate::visuals::background;
use project::LdtkProject;

/// What LDtk leaves between the levels of a linear world.
const GAP: f32 = 32.0;

/// A level, before it has its background colour.
struct LdtkLevel {
    depth: i32,
    map: EntityDesc,
    size: Vec2,
    color: Option<Color>,
}

pub fn project(
    root: DocNode,
    wanted: &[String],
    context: &ImportContext,
) -> Result<Vec<EntityDesc>> {
    let project = LdtkProject::read(root, context)?;
    let mut worlds = root.list("worlds")?;
    if worlds.is_empty() {
        worlds.push(root);
    }
    if let (Some(&second), true) = (worlds.get(1), wanted.is_empty()) {
        let cause = "only the first world is imported\n  help: name another's levels in `levels`";
        context.warnings.add(&second.place(), cause);
        worlds.truncate(1);
    }
    let (mut maps, mut names) = (Vec::new(), Vec::new());
    for world in worlds {
        let layout = world.text("worldLayout")?;
        let mut next = Vec2::ZERO;
        for entry in world.list("levels")? {
            let (name, size) = (entry.need::<String>("identifier")?, size_of(entry)?);
            let top_left = match &*layout {
                "LinearHorizontal" => next * Vec2::X,
                "LinearVertical" => next * Vec2::Y,
                _ => vec2(entry.or("worldX", 0.0)?, entry.or("worldY", 0.0)?),
            };
            next += size + GAP;
            if wanted.is_empty() || wanted.contains(&name) {
                let (mut map, color) = match entry.path("externalRelPath")? {
                    Some(file) => context.open(file, Some(entry), |root| level(root, &project))?,
                    None => level(entry, &project)?,
                };
                map.position = vec2(top_left.x, -top_left.y - size.y);
                maps.push(LdtkLevel {
                    depth: entry.or("worldDepth", 0)?,
                    map,
                    size,
                    color,
                });
            }
            names.push(name);
        }
    }
    check_levels(root, wanted, &names)?;
    let mut maps = stacked(maps);
    move_to_origin(&mut maps);
    Ok(maps)
}

/// The levels from the lowest depth up. A background is under all else, even what the game puts
/// behind the map, unless it has to cover the levels of a lower depth.
fn stacked(mut levels: Vec<LdtkLevel>) -> Vec<EntityDesc> {
    levels.sort_by_key(|level| level.depth);
    // The corners of the rectangle around all the levels so far, and around those of lower depths.
    let (mut so_far, mut lower) = ((Vec2::MAX, Vec2::MIN), (Vec2::MAX, Vec2::MIN));
    let (mut maps, mut depth) = (Vec::new(), None);
    for mut level in levels {
        if depth.replace(level.depth) != Some(level.depth) {
            lower = so_far;
        }
        let (low, high) = (level.map.position, level.map.position + level.size);
        so_far = (so_far.0.min(low), so_far.1.max(high));
        match level.color {
            Some(color) if low.cmplt(lower.1).all() && high.cmpgt(lower.0).all() => {
                level.map.insert_if_missing(color);
            }
            Some(color) => background(&mut level.map, level.size, color),
            None => {}
        }
        maps.push(level.map);
    }
    maps
}

/// A level in a file of its own, whose project has the name of its folder.
pub fn lone_level(root: DocNode, context: &ImportContext) -> Result<Vec<EntityDesc>> {
    let folder = root.file().folder();
    let shown = std::path::PathBuf::from(context.files.name(root.file()));
    // In the game's own folder, only the disk knows what the folder is called.
    let name = match folder.is_empty() {
        true => std::path::absolute(shown).ok().and_then(|file| {
            let name = file.parent()?.file_name()?;
            Some(name.to_string_lossy().into_owned())
        }),
        false => Some(folder.file_name().to_owned()),
    };
    let file: AssetPath = root
        .file()
        .sibling(&format!("../{}.ldtk", name.unwrap_or_default()));
    let wanted = [root.need("identifier")?];
    context.open(file, Some(root), |root| project(root, &wanted, context))
}

fn size_of(level: DocNode) -> Result<Vec2> {
    Ok(vec2(level.need("pxWid")?, level.need("pxHei")?))
}

/// The map, and its background colour.
fn level(node: DocNode, project: &LdtkProject) -> Result<(EntityDesc, Option<Color>)> {
    project.context.count_item(node)?;
    let size = size_of(node)?;
    let mut map = EntityDesc::new(node, node.need::<String>("identifier")?);
    map.properties = entities::fields(node, project, None)?;
    map.insert_if_missing(Size(size));
    map.insert_if_missing(FitBounds);
    map.children.extend(backdrop(node, size, project)?);
    // LDtk lists the top layer first.
    for layer in node.list("layerInstances")?.into_iter().rev() {
        map.children.push(layers::read(layer, size, project)?);
    }
    Ok((map, node.get("__bgColor")?.map(|Hex(color)| color)))
}

/// A level's background image.
fn backdrop(level: DocNode, size: Vec2, project: &LdtkProject) -> Result<Option<EntityDesc>> {
    let (Some(file), Some(at)) = (project.path(level, "bgRelPath")?, level.child("__bgPos")) else {
        return Ok(None);
    };
    let mut image = EntityDesc::new(at, "background");
    if level.text("bgPos")? == "Repeat" {
        image.size = Some(size);
        image.insert_if_missing(Sprite::new(file).with_repeat(Repeat::Fill));
        return Ok(Some(image));
    }
    let crop: [f32; 4] = at.array("cropRect")?;
    let [left, top] = at.array::<f32, 2>("topLeftPx")?;
    (image.position, image.pivot) = (vec2(left, size.y - top), Vec2::Y);
    image.size = Some(vec2(crop[2], crop[3]) * Vec2::from(at.array::<f32, 2>("scale")?));
    image.insert_if_missing(
        Sprite::new(file).with_region(Region::Rect(crop.map(|side| side as u16))),
    );
    Ok(Some(image))
}

/// `#rrggbb`
pub struct Hex(Color);

impl Scalar for Hex {
    const WHAT: &str = "a colour";

    fn of(text: &str) -> Option<Self> {
        text.parse().ok().map(Self)
    }
}
