//! Tiled's maps and worlds, in XML or JSON.

mod cells;
mod classes;
mod geometry;
mod layers;
mod objects;
mod properties;
mod shapes;
mod tile_objects;
mod tileset;
mod world;

use glam::{Vec2, vec2};
use quadrille_draw::FitBounds;
use quadrille_ecs::{Result, Set};
use quadrille_formats::asset_path::AssetPath;
use quadrille_sheets::document::DocNode;
use quadrille_space::{Anchor, Size};
use quadrille_tiles::TileOrder;

use crate::context::{ImportContext, check_levels};
use crate::entity_desc::{EntityDesc, PropertyValue, move_to_origin};
use crate::tiled_project::TiledProject;
use crate::visuals::background;
use geometry::Geometry;
use layers::Layers;
use shapes::Templates;
use tileset::Tilesets;

const MAP: &[&str] = &[
    "orientation renderorder width height tilewidth tileheight hexsidelength staggeraxis",
    "staggerindex skewx skewy parallaxoriginx parallaxoriginy backgroundcolor infinite class type",
    "properties propertytypes tileset tilesets layers layer objectgroup imagelayer group",
    // These matter only to the editor.
    "version tiledversion compressionlevel nextlayerid nextobjectid editorsettings",
    "xmlns xsi schemaLocation",
];

const ORDERS: &[(&str, TileOrder)] = &[
    ("right-down", TileOrder::RightDown),
    ("right-up", TileOrder::RightUp),
    ("left-down", TileOrder::LeftDown),
    ("left-up", TileOrder::LeftUp),
];

pub fn single(root: DocNode, context: &ImportContext) -> Result<Vec<EntityDesc>> {
    check_levels(root, &context.import.levels, &[stem(root.file())])?;
    Ok(vec![map(root, context)?.0])
}

pub fn world(root: DocNode, context: &ImportContext) -> Result<Vec<EntityDesc>> {
    let known = "maps patterns type onlyShowAdjacentMaps";
    context.warnings.unknown(root, "a world", &[known]);
    let (mut maps, mut names, wanted) = (Vec::new(), Vec::new(), &context.import.levels);
    for world::WorldEntry { node, file, at } in world::members(root, context)? {
        names.push(stem(file));
        if wanted.is_empty() || wanted.contains(&stem(file)) {
            let (mut map, origin) = context.open(file, Some(node), |root| map(root, context))?;
            map.position = vec2(at.x, -at.y) - origin;
            prefix_ids(&mut map, maps.len());
            maps.push(map);
        }
    }
    check_levels(root, wanted, &names)?;
    move_to_origin(&mut maps);
    Ok(maps)
}

/// Prefixes object ids with the map's index, since each map of a world numbers its objects from 1.
fn prefix_ids(desc: &mut EntityDesc, map: usize) {
    desc.id = desc.id.take().map(|id| format!("{map}:{id}"));
    for property in &mut desc.properties {
        property.value.visit(&mut |part| {
            if let PropertyValue::Reference(id) = part {
                *id = format!("{map}:{id}");
            }
        });
    }
    (desc.children.iter_mut()).for_each(|child| prefix_ids(child, map));
}

/// A number that was only guessed to refer to an object stays a number if no object has that id.
fn drop_wrong_guesses(map: &mut EntityDesc) {
    fn gather(desc: &EntityDesc, ids: &mut Set<String>) {
        ids.extend(desc.id.clone());
        desc.children.iter().for_each(|child| gather(child, ids));
    }
    fn mend(desc: &mut EntityDesc, ids: &Set<String>) {
        for property in &mut desc.properties {
            property.value.visit(&mut |part| {
                if let PropertyValue::Decoded(meaning, stored) = part
                    && matches!(&**meaning, PropertyValue::Reference(id) if !ids.contains(id))
                {
                    *part = PropertyValue::Plain(stored.clone());
                }
            });
        }
        (desc.children.iter_mut()).for_each(|child| mend(child, ids));
    }
    let mut ids = Set::new();
    gather(map, &mut ids);
    mend(map, &ids);
}

/// The map, and where in it Tiled's origin is.
fn map(root: DocNode, context: &ImportContext) -> Result<(EntityDesc, Vec2)> {
    if root.child("maps").or(root.child("patterns")).is_some() {
        return Err(root.error("a world cannot hold another world"));
    }
    context.count_item(root)?;
    context.warnings.unknown(root, "a map", MAP);
    if context.tiled_project.get().is_none() {
        let project = match context.files.find_above(root.file(), "tiled-project") {
            Some(file) => context.open(file, Some(root), TiledProject::read)?,
            None => TiledProject::default(),
        };
        context.tiled_project.get_or_init(|| project);
    }
    let blocks = cells::of_map(root, context)?;
    let geometry = Geometry::new(root, &blocks)?;
    let templates = Templates::default();
    let tilesets = Tilesets::read(root, &templates, context)?;
    let parallax = vec2(
        root.or("parallaxoriginx", 0.0)?,
        root.or("parallaxoriginy", 0.0)?,
    );
    let mut layers = Layers {
        context,
        blank: (geometry.blank(tilesets.joined(root, geometry.cell_size())?)?)
            .with_order(root.choice("renderorder", ORDERS)?),
        geometry: &geometry,
        tilesets: &tilesets,
        templates: &templates,
        blocks,
        parallax_origin: geometry.place(parallax),
        offsets: (Vec2::ZERO, Vec2::ZERO),
    };

    let mut map = EntityDesc::new(root, stem(root.file()));
    map.class = root.text("class")?;
    map.properties = properties::with_defaults(root, context)?;
    if let Some(properties) = tilesets.properties() {
        map.add_property("tilesets", properties);
    }
    map.children = layers.read_all(root, Vec2::ZERO, 1)?;
    drop_wrong_guesses(&mut map);
    // The rectangle holds every layer, wherever its offset has taken it.
    let (low, high) = (layers.offsets.0.floor(), layers.offsets.1.ceil());
    let size = geometry.size + high - low;
    map.insert_if_missing(Size(size));
    map.insert_if_missing(FitBounds);
    if low != Vec2::ZERO {
        map.insert_if_missing(Anchor(-low / size.max(Vec2::ONE)));
    }
    if let Some(color) = properties::color(root, "backgroundcolor")? {
        background(&mut map, size, color);
    }
    Ok((map, geometry.place(Vec2::ZERO)))
}

/// What a tileset or a template holds, for `quadrille check`. It also returns the images.
pub fn check_part(root: DocNode, context: &ImportContext) -> Result<(String, Vec<AssetPath>)> {
    let templates = Templates::default();
    if root.child("object").is_some() {
        let object = templates.read(root, context, 0)?;
        let images = object.tile.iter().flat_map(|(set, _)| set.tiles.images());
        return Ok(("a Tiled template".to_owned(), images.collect()));
    }
    let tileset = tileset::TiledTileset::read(root, &templates, context, 0)?;
    Ok((
        "a Tiled tileset".to_owned(),
        tileset.tiles.images().collect(),
    ))
}

/// A file's name, without its folder and its extension.
fn stem(file: AssetPath) -> String {
    let name = file.file_name();
    name.rsplit_once('.')
        .map_or(name, |parts| parts.0)
        .to_owned()
}
