//! Converts the objects of a Tiled layer to entity descriptions.

use glam::{Vec2, vec2};
use quadrille_draw_list::Color;
use quadrille_ecs::Result;
use quadrille_sheets::document::DocNode;

use super::classes::Classes;
use super::geometry::Geometry;
use super::shapes::{Object, ObjectShape};
use super::tile_objects;
use crate::colliders::can_be_filled;
use crate::components::Outline;
use crate::context::ImportContext;
use crate::entity_desc::EntityDesc;
use crate::visuals::{marker, rectangle};

/// The side of the marker of an object that has no size.
const POINT_MARKER_SIZE: f32 = 20.0;

/// What all the objects of a layer share.
pub struct LayerOptions<'a> {
    pub context: &'a ImportContext<'a>,
    pub geometry: &'a Geometry,
    pub is_solid: bool,
    pub marker: Option<Color>,
}

pub fn to_desc(node: DocNode, mut object: Object, options: &LayerOptions) -> Result<EntityDesc> {
    let geometry = options.geometry;
    if let Some((tileset, tile)) = &object.tile {
        let kind = tileset.tiles.kind(*tile);
        if object.class.is_empty() {
            object.class = kind.map(|kind| kind.name.clone()).unwrap_or_default();
        }
        let inherited = tileset.tile_properties.get(&tile.id());
        (object.properties).splice(..0, inherited.into_iter().flatten().cloned());
    }
    let defaults = Classes::at(node, options.context).defaults(&object.class)?;
    object.properties.splice(..0, defaults);
    let name = match (&*object.name, &*object.class) {
        ("", "") => format!("object {}", object.id),
        ("", class) => format!("{class} {}", object.id),
        (name, _) => name.to_owned(),
    };
    let mut desc = EntityDesc::new(node, name);
    desc.id = Some(object.id.to_string());
    desc.class = std::mem::take(&mut object.class);
    desc.properties = std::mem::take(&mut object.properties);
    desc.position = geometry.place_object(object.position);
    desc.rotation = 0.0 - object.degrees.to_radians();
    let opacity = object.opacity.unwrap_or(1.0);
    desc.set_appearance(!object.is_hidden, Color::WHITE, opacity);

    let collider = match (&object.tile, &object.shape) {
        (Some((tileset, tile)), _) => {
            let usual = vec2(if geometry.is_isometric() { 0.5 } else { 0.0 }, 0.0);
            desc.pivot = tileset.alignment.unwrap_or(usual);
            tile_objects::show_tile(&mut desc, tileset, *tile, object.size, geometry)?;
            Some(r#""fill""#.to_owned())
        }
        (None, ObjectShape::Text(text, color)) => {
            (desc.size, desc.pivot) = (Some(object.size), Vec2::Y);
            desc.insert_if_missing(text.clone());
            desc.insert_if_missing(*color);
            Some(r#""fill""#.to_owned())
        }
        (None, _) => shape(&mut desc, &object, options),
    };
    if desc.flag("solid").unwrap_or(options.is_solid) {
        desc.collider = collider;
        if let (Some((tileset, tile)), Some(size)) = (&object.tile, desc.size) {
            desc.shapes = tile_objects::shapes(tileset, *tile, size, geometry);
            if !desc.shapes.iter().all(|shape| can_be_filled(shape)) {
                let cause = "a shape of the object's tile crosses itself or has too many points, \
                             so the object collides by its rectangle";
                options.context.warnings.add(&node.place(), cause);
                desc.shapes.clear();
            }
        }
    }
    Ok(desc)
}

/// Gives it a size or an outline, and returns the collider that would fit.
fn shape(desc: &mut EntityDesc, object: &Object, options: &LayerOptions) -> Option<String> {
    let (points, closed) = object.outline();
    let mut points = Vec::from_iter(points.into_iter().map(|it| options.geometry.step(it)));
    if points.is_empty() {
        if let Some(color) = options.marker {
            let square = rectangle(Vec2::splat(POINT_MARKER_SIZE)).into_iter();
            let square =
                square.map(|corner| options.geometry.step(corner - POINT_MARKER_SIZE / 2.0));
            marker(desc, square.collect(), true, color);
        }
        return None;
    }
    let is_free = matches!(
        object.shape,
        ObjectShape::Polygon(_) | ObjectShape::Polyline(_)
    );
    let is_boxed = !is_free && !options.geometry.is_projected();
    let size = object.size;
    if is_boxed {
        (desc.size, desc.pivot) = (Some(size), Vec2::Y);
        points.iter_mut().for_each(|point| point.y += size.y);
    } else {
        desc.insert_if_missing(Outline::new(points.clone(), closed));
    }
    if let Some(color) = options.marker {
        marker(desc, points.clone(), closed, color);
    }
    let list = Vec::from_iter(points.iter().map(Vec2::to_string)).join(",");
    match object.shape {
        _ if is_boxed && size.min_element() <= 0.0 => None,
        ObjectShape::Rectangle if is_boxed => Some(r#""fill""#.to_owned()),
        ObjectShape::Ellipse if is_boxed && size.x == size.y => {
            Some(format!(r#"{{"circle":{}}}"#, size.x / 2.0))
        }
        ObjectShape::Capsule if is_boxed => Some(format!(r#"{{"capsule":{size}}}"#)),
        _ if closed && points.len() > 2 => Some(format!(r#"{{"polygon":[{list}]}}"#)),
        _ => (points.len() > 1).then(|| format!(r#"{{"chain":[{list}]}}"#)),
    }
}
