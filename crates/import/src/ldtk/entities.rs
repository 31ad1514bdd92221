//! LDtk's entities, and the fields of those and of levels.

use glam::{Vec2, vec2};
use quadrille_app::{Region, Repeat, Size, Sprite};
use quadrille_ecs::Result;
use quadrille_ecs::value::Value;
use quadrille_files::json::Kind;
use quadrille_files::spelling::quoted;

use super::Hex;
use super::layers::Grid;
use super::project::Project;
use crate::document::Node;
use crate::fields::plain;
use crate::scenery::{attach, has_a_look, marker, rectangle};
use crate::thing::{Datum, Property, Thing};

pub fn read(node: Node, grid: Grid, project: &Project) -> Result<Thing> {
    let (reading, definition) = (project.reading, project.entity(node)?);
    reading.count_thing(node)?;
    let mut thing = Thing::new(node, node.need::<String>("__identifier")?);
    thing.class.clone_from(&thing.name);
    thing.id = node.get("iid")?;
    thing.position = grid.place(node.array::<f32, 2>("px")?.into());
    let [x, y] = node.array::<f32, 2>("__pivot")?;
    let size = vec2(node.need("width")?, node.need("height")?);
    (thing.size, thing.pivot) = (Some(size), vec2(x, 1.0 - y));
    if !node.list("__tags")?.is_empty() {
        thing.note("tags", plain(node.need_child("__tags")?)?);
    }
    thing.properties.extend(fields(node, project, Some(grid))?);
    if thing
        .flag("solid")
        .unwrap_or_else(|| reading.is_solid(&thing.class))
    {
        thing.collider = Some(r#""fill""#.to_owned());
    }
    if let Some(sprite) = project.sprite(node.child("__tile"))? {
        picture(&mut thing, sprite, size, definition, project)?;
    } else if let (true, Some(Hex(color))) = (reading.import.markers, node.get("__smartColor")?) {
        marker(&mut thing, rectangle(size), true, color);
    }
    Ok(thing)
}

/// Gives an entity its tile, unless its prefab has a picture.
fn picture(
    thing: &mut Thing,
    mut sprite: Sprite,
    room: Vec2,
    definition: Node,
    project: &Project,
) -> Result {
    let natural = match sprite.region {
        Region::Rect([_, _, width, height]) => vec2(width.into(), height.into()).max(Vec2::ONE),
        _ => room,
    };
    let mut size = room;
    match &*definition.or("tileRenderMode", "Stretch".to_owned())? {
        "Stretch" => {}
        "Repeat" => sprite.repeat = Repeat::Fill,
        "FitInside" => size = natural * (room / natural).min_element(),
        "FullSizeUncropped" => size = natural,
        "NineSlice" => {
            let [top, right, bottom, left] = definition.array("nineSliceBorders")?;
            (sprite.slice, sprite.repeat) = ([left, top, right, bottom], Repeat::Fill);
        }
        other => {
            let what = format!("the render mode {}, which is stretched,", quoted(other));
            project.reading.warnings.unsupported(definition, what);
        }
    }
    let corner = (room - size) * thing.pivot;
    thing.finish(move |world, entity| match has_a_look(world, entity) {
        true => Ok(()),
        false if size == room => world.insert(entity, sprite),
        false => attach(world, entity, corner, (sprite, Size(size))),
    });
    Ok(())
}

/// A field with no value is left out, so that it does not undo what a prefab says.
pub fn fields(owner: Node, project: &Project, grid: Option<Grid>) -> Result<Vec<Property>> {
    let mut properties = Vec::new();
    for field in owner.list("fieldInstances")? {
        let kind = field.text("__type")?;
        let kind = kind.trim_start_matches("Array<").trim_end_matches('>');
        if let Some(node) = field.child("__value") {
            properties.push(Property {
                place: field.place(),
                name: field.need("__identifier")?,
                value: value(node, kind, project, grid)?,
            });
        }
    }
    Ok(properties)
}

fn value(node: Node, kind: &str, project: &Project, grid: Option<Grid>) -> Result<Datum> {
    let nothing = Datum::Plain(Value::Null);
    let numbers = |all: &[f32]| Datum::List(all.iter().map(|&n| Datum::number(n.into())).collect());
    Ok(match (node.json_kind(), kind, grid) {
        (Some(Kind::Null), ..) => nothing,
        (Some(Kind::Array), ..) => {
            let items = node.items()?.map(|item| value(item, kind, project, grid));
            Datum::List(items.collect::<Result<_>>()?)
        }
        (_, "EntityRef", _) => Datum::Reference(node.need("entityIid")?),
        (_, "Color", _) => Datum::Color(node.value()?),
        (_, "FilePath", _) => project.file(&node.contents()).map_or(nothing, Datum::File),
        (_, "Point", Some(grid)) => {
            let cell = vec2(node.need("cx")?, node.need("cy")?);
            numbers(&grid.place((cell + 0.5) * grid.side).to_array())
        }
        (_, "Tile", _) => match project.sprite(Some(node))?.map(|it| (it.image, it.region)) {
            Some((image, Region::Rect(region))) => Datum::Fields(vec![
                ("image".to_owned(), Datum::File(image)),
                ("region".to_owned(), numbers(&region.map(f32::from))),
            ]),
            _ => nothing,
        },
        _ => plain(node)?,
    })
}
