//! Tiled's maps and worlds, in XML or JSON.

mod cells;
mod geometry;
mod layers;
mod objects;
mod pictures;
mod properties;
mod shapes;
mod tileset;
mod world;

use glam::{Vec2, vec2};
use quadrille_app::{Anchor, FitBounds, Size, TileOrder};
use quadrille_ecs::Result;

use crate::document::Node;
use crate::maps::{check_levels, stem};
use crate::reading::Reading;
use crate::scenery::background;
use crate::thing::{Datum, Thing, move_to_origin};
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

pub fn single(root: Node, reading: &Reading) -> Result<Vec<Thing>> {
    check_levels(root, &reading.import.levels, &[stem(root.file())])?;
    Ok(vec![map(root, reading)?.0])
}

pub fn world(root: Node, reading: &Reading) -> Result<Vec<Thing>> {
    let known = "maps patterns type onlyShowAdjacentMaps";
    reading.warnings.unknown(root, "a world", &[known]);
    let (mut maps, mut names, wanted) = (Vec::new(), Vec::new(), &reading.import.levels);
    for world::Member { node, file, at } in world::members(root, reading)? {
        names.push(stem(file));
        if wanted.is_empty() || wanted.contains(&stem(file)) {
            let (mut map, origin) = reading.open(file, Some(node), |root| map(root, reading))?;
            map.position = vec2(at.x, -at.y) - origin;
            set_apart(&mut map, maps.len());
            maps.push(map);
        }
    }
    check_levels(root, wanted, &names)?;
    move_to_origin(&mut maps);
    Ok(maps)
}

/// Each map numbers its objects from 1, so in a world the ids also say which map.
fn set_apart(thing: &mut Thing, map: usize) {
    fn mark(value: &mut Datum, map: usize) {
        match value {
            Datum::Reference(id) => *id = format!("{map}:{id}"),
            Datum::List(items) => items.iter_mut().for_each(|item| mark(item, map)),
            Datum::Fields(fields) => fields.iter_mut().for_each(|(_, item)| mark(item, map)),
            Datum::Plain(_) | Datum::File(_) => {}
        }
    }
    thing.id = thing.id.take().map(|id| format!("{map}:{id}"));
    (thing.properties.iter_mut()).for_each(|property| mark(&mut property.value, map));
    (thing.children.iter_mut()).for_each(|child| set_apart(child, map));
}

/// The map, and where in it Tiled's origin is.
fn map(root: Node, reading: &Reading) -> Result<(Thing, Vec2)> {
    if root.child("maps").or(root.child("patterns")).is_some() {
        return Err(root.error("a world cannot hold another world"));
    }
    reading.count_thing(root)?;
    reading.warnings.unknown(root, "a map", MAP);
    let patches = cells::of_map(root, reading)?;
    let geometry = Geometry::new(root, &patches)?;
    let templates = Templates::default();
    let tilesets = Tilesets::read(root, &templates, reading)?;
    let parallax = vec2(
        root.or("parallaxoriginx", 0.0)?,
        root.or("parallaxoriginy", 0.0)?,
    );
    let mut layers = Layers {
        reading,
        blank: (geometry.blank(tilesets.joined(root, geometry.cell_size())?)?)
            .with_order(root.choice("renderorder", ORDERS)?),
        geometry: &geometry,
        tilesets: &tilesets,
        templates: &templates,
        patches,
        parallax_origin: geometry.place(parallax),
        offsets: (Vec2::ZERO, Vec2::ZERO),
    };

    let mut map = Thing::new(root, stem(root.file()));
    map.class = root.text("class")?;
    map.properties = properties::read(root, reading)?;
    if let Some(properties) = tilesets.properties() {
        map.note("tilesets", properties);
    }
    map.children = layers.read_all(root, Vec2::ZERO, 1)?;
    // The rectangle holds every layer, wherever its offset has taken it.
    let (low, high) = (layers.offsets.0.floor(), layers.offsets.1.ceil());
    let size = geometry.size + high - low;
    map.give(Size(size));
    map.give(FitBounds);
    if low != Vec2::ZERO {
        map.give(Anchor(-low / size.max(Vec2::ONE)));
    }
    if let Some(color) = properties::color(root, "backgroundcolor")? {
        background(&mut map, size, color);
    }
    Ok((map, geometry.place(Vec2::ZERO)))
}

/// What a tileset or a template holds, for `quadrille check`. It also returns the images.
pub fn check_part(
    root: Node,
    reading: &Reading,
) -> Result<(String, Vec<quadrille_app::AssetPath>)> {
    let templates = Templates::default();
    if root.child("object").is_some() {
        let object = templates.read(root, reading, 0)?;
        let images = object.tile.iter().flat_map(|(set, _)| set.images());
        return Ok(("a Tiled template".to_owned(), images.collect()));
    }
    let tileset = tileset::Tileset::read(root, &templates, reading, 0)?;
    Ok(("a Tiled tileset".to_owned(), tileset.images().collect()))
}
