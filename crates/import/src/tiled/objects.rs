//! Makes things of the objects in a layer.

use glam::{Vec2, vec2};
use quadrille_app::Color;
use quadrille_ecs::Result;

use super::classes::Classes;
use super::geometry::Geometry;
use super::pictures;
use super::shapes::{Figure, Object};
use crate::Outline;
use crate::colliders::can_be_filled;
use crate::document::Node;
use crate::reading::Reading;
use crate::scenery::{marker, rectangle};
use crate::thing::{Thing, give};

/// The side of the marker of an object that has no size.
const POINT: f32 = 20.0;

/// What all the objects of a layer share.
pub struct Setting<'a> {
    pub reading: &'a Reading<'a>,
    pub geometry: &'a Geometry,
    pub is_solid: bool,
    pub marker: Option<Color>,
}

pub fn thing(node: Node, mut object: Object, setting: &Setting) -> Result<Thing> {
    let geometry = setting.geometry;
    if let Some((tileset, tile)) = &object.tile {
        let kind = tileset.tiles.kind(*tile);
        if object.class.is_empty() {
            object.class = kind.map(|kind| kind.name.clone()).unwrap_or_default();
        }
        let inherited = tileset.tile_properties.get(&tile.id());
        (object.properties).splice(..0, inherited.into_iter().flatten().cloned());
    }
    let defaults = Classes::at(node, setting.reading).defaults(&object.class)?;
    object.properties.splice(..0, defaults);
    let name = match (&*object.name, &*object.class) {
        ("", "") => format!("object {}", object.id),
        ("", class) => format!("{class} {}", object.id),
        (name, _) => name.to_owned(),
    };
    let mut thing = Thing::new(node, name);
    thing.id = Some(object.id.to_string());
    thing.class = std::mem::take(&mut object.class);
    thing.properties = std::mem::take(&mut object.properties);
    thing.position = geometry.place_object(object.position);
    thing.rotation = 0.0 - object.degrees.to_radians();
    let opacity = object.opacity.unwrap_or(1.0);
    thing.show(!object.is_hidden, Color::WHITE, opacity);

    let collider = match (&object.tile, &object.figure) {
        (Some((tileset, tile)), _) => {
            let usual = vec2(if geometry.is_isometric() { 0.5 } else { 0.0 }, 0.0);
            thing.pivot = tileset.alignment.unwrap_or(usual);
            pictures::show_tile(&mut thing, tileset, *tile, object.size, geometry)?;
            Some(r#""fill""#.to_owned())
        }
        (None, Figure::Text(text, color)) => {
            (thing.size, thing.pivot) = (Some(object.size), Vec2::Y);
            thing.give(text.clone());
            thing.give(*color);
            Some(r#""fill""#.to_owned())
        }
        (None, _) => shape(&mut thing, &object, setting),
    };
    if thing.flag("solid").unwrap_or(setting.is_solid) {
        thing.collider = collider;
        if let (Some((tileset, tile)), Some(size)) = (&object.tile, thing.size) {
            thing.shapes = pictures::shapes(tileset, *tile, size, geometry);
            if !thing.shapes.iter().all(|shape| can_be_filled(shape)) {
                let cause = "a shape of the object's tile crosses itself or has too many points, \
                             so the object collides by its rectangle";
                setting.reading.warnings.add(&node.place(), cause);
                thing.shapes.clear();
            }
        }
    }
    Ok(thing)
}

/// Gives it a size or an outline, and returns the collider that would fit.
fn shape(thing: &mut Thing, object: &Object, setting: &Setting) -> Option<String> {
    let (points, closed) = object.outline();
    let mut points = Vec::from_iter(points.into_iter().map(|it| setting.geometry.step(it)));
    if points.is_empty() {
        if let Some(color) = setting.marker {
            let square = rectangle(Vec2::splat(POINT)).into_iter();
            let square = square.map(|corner| setting.geometry.step(corner - POINT / 2.0));
            marker(thing, square.collect(), true, color);
        }
        return None;
    }
    let is_free = matches!(object.figure, Figure::Polygon(_) | Figure::Polyline(_));
    let is_boxed = !is_free && !setting.geometry.is_projected();
    let size = object.size;
    if is_boxed {
        (thing.size, thing.pivot) = (Some(size), Vec2::Y);
        points.iter_mut().for_each(|point| point.y += size.y);
    } else {
        let points = points.clone();
        thing.finish(move |world, entity| give(world, entity, Outline::new(points, closed)));
    }
    if let Some(color) = setting.marker {
        marker(thing, points.clone(), closed, color);
    }
    let list = Vec::from_iter(points.iter().map(Vec2::to_string)).join(",");
    match object.figure {
        _ if is_boxed && size.min_element() <= 0.0 => None,
        Figure::Rectangle if is_boxed => Some(r#""fill""#.to_owned()),
        Figure::Ellipse if is_boxed && size.x == size.y => {
            Some(format!(r#"{{"circle":{}}}"#, size.x / 2.0))
        }
        Figure::Capsule if is_boxed => Some(format!(r#"{{"capsule":{size}}}"#)),
        _ if closed && points.len() > 2 => Some(format!(r#"{{"polygon":[{list}]}}"#)),
        _ => (points.len() > 1).then(|| format!(r#"{{"chain":[{list}]}}"#)),
    }
}
