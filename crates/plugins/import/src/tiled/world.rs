//! Which maps a Tiled world has: those that it lists, and those beside it that its patterns match.

use glam::{Vec2, vec2};
use quadrille_ecs::Result;
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::spelling::quoted;
use quadrille_sheets::document::{DocNode, Scalar};
use regex_lite::Regex;

use crate::context::ImportContext;

pub struct WorldEntry<'a> {
    /// The entry or the pattern that brings it in.
    pub node: DocNode<'a>,
    pub file: AssetPath,
    /// In Tiled's space, where y points down.
    pub at: Vec2,
}

pub fn members<'a>(world: DocNode<'a>, context: &ImportContext) -> Result<Vec<WorldEntry<'a>>> {
    let mut members = Vec::new();
    for node in world.list("maps")? {
        let file = node.path("fileName")?;
        let file = file.ok_or_else(|| node.missing("fileName"))?;
        let at = vec2(node.or("x", 0.0)?, node.or("y", 0.0)?);
        members.push(WorldEntry { node, file, at });
    }
    let patterns = world.list("patterns")?;
    if !patterns.is_empty() {
        let names = context.files.names_beside(world.file())?;
        for pattern in patterns {
            members.extend(matches(pattern, &names, context)?);
        }
    }
    Ok(members)
}

fn matches<'a>(
    node: DocNode<'a>,
    names: &[String],
    context: &ImportContext,
) -> Result<Vec<WorldEntry<'a>>> {
    let known = "regexp multiplierX multiplierY offsetX offsetY mapWidth mapHeight";
    context.warnings.unknown(node, "a pattern", &[known]);
    let text: String = node.need("regexp")?;
    let refuse = |cause: &str| node.error(format!("the pattern {} {cause}", quoted(&text)));
    let regex = Regex::new(&text).map_err(|error| refuse(&format!("cannot be read: {error}")))?;
    if regex.captures_len() != 3 {
        return Err(refuse("must have two groups, for x and y"));
    }
    let step = vec2(node.or("multiplierX", 1.0)?, node.or("multiplierY", 1.0)?);
    let offset = vec2(node.or("offsetX", 0.0)?, node.or("offsetY", 0.0)?);
    let mut members = Vec::new();
    for (name, groups) in (names.iter()).filter_map(|name| Some((name, regex.captures(name)?))) {
        let number = |group| i32::of(groups.get(group)?.as_str()).map(|it| it as f32);
        let at = (number(1).zip(number(2))).map(|(x, y)| vec2(x, y) * step + offset);
        let at = at.filter(|at| at.abs().max_element() <= 1e9);
        let no_place = || refuse(&format!("gives {} no place within ±1e9", quoted(name)));
        members.push(WorldEntry {
            node,
            file: node.file().sibling(name),
            at: at.ok_or_else(no_place)?,
        });
    }
    if members.is_empty() {
        let cause = format!("no file beside the world matches {}", quoted(&text));
        context.warnings.add(&node.place(), cause);
    }
    Ok(members)
}
