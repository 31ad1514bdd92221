//! Tiled's maps and worlds, in XML or JSON.

mod cells;
mod classes;
mod geometry;
mod layers;
mod objects;
mod pictures;
mod project;
mod properties;
mod shapes;
mod tileset;
mod world;

use glam::{Vec2, vec2};
use quadrille_app::{Anchor, FitBounds, Size, TileOrder};
use quadrille_ecs::{Result, Set};

use crate::document::Node;
use crate::maps::{check_levels, stem};
use crate::reading::Reading;
use crate::scenery::background;
use crate::thing::{Datum, Thing, move_to_origin};
use geometry::Geometry;
use layers::Layers;
pub use project::Project;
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
    thing.id = thing.id.take().map(|id| format!("{map}:{id}"));
    for property in &mut thing.properties {
        property.value.visit(&mut |part| {
            if let Datum::Reference(id) = part {
                *id = format!("{map}:{id}");
            }
        });
    }
    (thing.children.iter_mut()).for_each(|child| set_apart(child, map));
}

/// A number that was only guessed to refer to an object stays a number if no object has that id.
fn drop_wrong_guesses(map: &mut Thing) {
    fn gather(thing: &Thing, ids: &mut Set<String>) {
        ids.extend(thing.id.clone());
        thing.children.iter().for_each(|child| gather(child, ids));
    }
    fn mend(thing: &mut Thing, ids: &Set<String>) {
        for property in &mut thing.properties {
            property.value.visit(&mut |part| {
                if let Datum::Decoded(meaning, stored) = part
                    && matches!(&**meaning, Datum::Reference(id) if !ids.contains(id))
                {
                    *part = Datum::Plain(stored.clone());
                }
            });
        }
        (thing.children.iter_mut()).for_each(|child| mend(child, ids));
    }
    let mut ids = Set::new();
    gather(map, &mut ids);
    mend(map, &ids);
}

/// The map, and where in it Tiled's origin is.
fn map(root: Node, reading: &Reading) -> Result<(Thing, Vec2)> {
    if root.child("maps").or(root.child("patterns")).is_some() {
        return Err(root.error("a world cannot hold another world"));
    }
    reading.count_thing(root)?;
    reading.warnings.unknown(root, "a map", MAP);
    if reading.tiled_project.get().is_none() {
        let project = Project::of_map(root, reading)?;
        reading.tiled_project.get_or_init(|| project);
    }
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
    map.properties = properties::with_defaults(root, reading)?;
    if let Some(properties) = tilesets.properties() {
        map.note("tilesets", properties);
    }
    map.children = layers.read_all(root, Vec2::ZERO, 1)?;
    drop_wrong_guesses(&mut map);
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
