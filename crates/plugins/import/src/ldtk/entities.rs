//! LDtk's entities, and the fields of those and of levels.

use glam::{Vec2, vec2};
use quadrille_draw::{Region, Repeat, Sprite};
use quadrille_ecs::Result;
use quadrille_ecs::value::Value;
use quadrille_formats::json::JsonKind;
use quadrille_formats::spelling::quoted;
use quadrille_sheets::document::DocNode;
use quadrille_space::Size;

use super::Hex;
use super::layers::LayerGrid;
use super::project::LdtkProject;
use crate::entity_desc::{EntityDesc, Property, PropertyValue};
use crate::fields::from_json;
use crate::visuals::{attach, has_visual, marker, rectangle};

pub fn read(node: DocNode, grid: LayerGrid, project: &LdtkProject) -> Result<EntityDesc> {
    let (context, definition) = (project.context, project.entity(node)?);
    context.count_item(node)?;
    let mut desc = EntityDesc::new(node, node.need::<String>("__identifier")?);
    desc.class.clone_from(&desc.name);
    desc.id = node.get("iid")?;
    desc.position = grid.place(node.array::<f32, 2>("px")?.into());
    let [x, y] = node.array::<f32, 2>("__pivot")?;
    let size = vec2(node.need("width")?, node.need("height")?);
    (desc.size, desc.pivot) = (Some(size), vec2(x, 1.0 - y));
    if !node.list("__tags")?.is_empty() {
        desc.add_property("tags", from_json(node.need_child("__tags")?)?);
    }
    desc.properties.extend(fields(node, project, Some(grid))?);
    if desc
        .flag("solid")
        .unwrap_or_else(|| context.is_solid(&desc.class))
    {
        desc.collider = Some(r#""fill""#.to_owned());
    }
    if let Some(sprite) = project.sprite(node.child("__tile"))? {
        picture(&mut desc, sprite, size, definition, project)?;
    } else if let (true, Some(Hex(color))) = (context.import.markers, node.get("__smartColor")?) {
        marker(&mut desc, rectangle(size), true, color);
    }
    Ok(desc)
}

/// Gives an entity its tile, unless its prefab has a picture.
fn picture(
    desc: &mut EntityDesc,
    mut sprite: Sprite,
    room: Vec2,
    definition: DocNode,
    project: &LdtkProject,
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
            project.context.warnings.unsupported(definition, what);
        }
    }
    let corner = (room - size) * desc.pivot;
    desc.defer(move |world, entity| match has_visual(world, entity) {
        true => Ok(()),
        false if size == room => world.insert(entity, sprite),
        false => attach(world, entity, corner, (sprite, Size(size))),
    });
    Ok(())
}

/// A field with no value is left out, so that it does not undo what a prefab says.
pub fn fields(
    owner: DocNode,
    project: &LdtkProject,
    grid: Option<LayerGrid>,
) -> Result<Vec<Property>> {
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

fn value(
    node: DocNode,
    kind: &str,
    project: &LdtkProject,
    grid: Option<LayerGrid>,
) -> Result<PropertyValue> {
    let nothing = PropertyValue::Plain(Value::Null);
    let numbers = |all: &[f32]| {
        PropertyValue::List(
            all.iter()
                .map(|&n| PropertyValue::number(n.into()))
                .collect(),
        )
    };
    Ok(match (node.json_kind(), kind, grid) {
        (Some(JsonKind::Null), ..) => nothing,
        (Some(JsonKind::Array), ..) => {
            let items = node.items()?.map(|item| value(item, kind, project, grid));
            PropertyValue::List(items.collect::<Result<_>>()?)
        }
        (_, "EntityRef", _) => PropertyValue::Reference(node.need("entityIid")?),
        (_, "Color", _) => PropertyValue::Color(node.value()?),
        (_, "FilePath", _) => project
            .file(&node.contents())
            .map_or(nothing, PropertyValue::File),
        (_, "Point", Some(grid)) => {
            let cell = vec2(node.need("cx")?, node.need("cy")?);
            numbers(&grid.place((cell + 0.5) * grid.side).to_array())
        }
        (_, "Tile", _) => match project.sprite(Some(node))?.map(|it| (it.image, it.region)) {
            Some((image, Region::Rect(region))) => PropertyValue::Fields(vec![
                ("image".to_owned(), PropertyValue::File(image)),
                ("region".to_owned(), numbers(&region.map(f32::from))),
            ]),
            _ => nothing,
        },
        _ => from_json(node)?,
    })
}
