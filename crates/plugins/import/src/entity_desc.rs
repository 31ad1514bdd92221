//! Describes an entity read from a map, before the game's prefabs and components are applied to it.

use glam::Vec2;
use quadrille_draw::{Hidden, Parallax, Tint};
use quadrille_draw_list::Color;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Component, Entity, Result, World};
use quadrille_formats::asset_path::AssetPath;
use quadrille_sheets::document::{DocNode, DocPlace};
use quadrille_space::Pose;

/// A step that runs on an entity after its prefab and properties have been applied.
pub type DeferredStep = Box<dyn FnOnce(&mut World, Entity) -> Result>;

/// A map, a layer or an object.
pub struct EntityDesc {
    pub place: DocPlace,
    pub name: String,
    /// The id by which other entities' properties refer to it.
    pub id: Option<String>,
    pub class: String,
    /// Where the `pivot` is.
    pub position: Vec2,
    pub rotation: f32,
    pub size: Option<Vec2>,
    /// A point of the rectangle, in fractions of the size.
    pub pivot: Vec2,
    /// A later one replaces an earlier one of the same name.
    pub properties: Vec<Property>,
    /// The components that its properties are named for, but are not meant to set.
    pub foreign: Vec<&'static str>,
    /// Its collider as a level writes it, for a game that has physics.
    pub collider: Option<String>,
    /// Polygons that take the place of that collider, from the bottom-left corner of its rectangle.
    pub shapes: Vec<Vec<Vec2>>,
    pub deferred: Vec<DeferredStep>,
    pub children: Vec<EntityDesc>,
}

#[derive(Clone)]
pub struct Property {
    pub place: DocPlace,
    pub name: String,
    pub value: PropertyValue,
}

#[derive(Clone)]
pub enum PropertyValue {
    Plain(Value),
    /// `#rrggbb` or `#rrggbbaa`.
    Color(String),
    File(AssetPath),
    /// A reference to the entity with this id.
    Reference(String),
    List(Vec<PropertyValue>),
    Fields(Vec<(String, PropertyValue)>),
    /// The empty default of a class's member. It is kept in `Properties`, and sets no component.
    /// A zero or a `false` does fill a field that a component cannot do without.
    Blank(Value),
    /// What a stored value means, such as an enum's name, and the value as it is stored. A
    /// component that refuses the first is given the second.
    Decoded(Box<PropertyValue>, Value),
}

impl PropertyValue {
    pub fn text(text: impl Into<String>) -> Self {
        Self::Plain(Value::String(text.into().into()))
    }

    pub fn number(number: f64) -> Self {
        Self::Plain(match number.fract() == 0.0 && number.abs() < 9e15 {
            true if number >= 0.0 => Value::Unsigned(number as u128),
            true => Value::Negative(number as i128),
            false => Value::Float(number),
        })
    }

    /// Converts to a plain value. `file` formats file paths, and `path` formats references.
    pub fn to_value_with(
        &self,
        file: fn(AssetPath) -> String,
        path: &dyn Fn(&str) -> Value,
    ) -> Value {
        let field = |(name, value): &(String, PropertyValue)| {
            (
                Value::String(name.clone().into()),
                value.to_value_with(file, path),
            )
        };
        match self {
            Self::Plain(value) | Self::Blank(value) => value.clone(),
            Self::Color(text) => Value::String(text.clone().into()),
            Self::Decoded(meaning, _) => meaning.to_value_with(file, path),
            Self::File(name) => Value::String(file(*name).into()),
            Self::Reference(id) => path(id),
            Self::List(items) => {
                Value::Seq(items.iter().map(|x| x.to_value_with(file, path)).collect())
            }
            Self::Fields(fields) => Value::Map(fields.iter().map(field).collect()),
        }
    }

    /// Visits the value, and then each value inside what the visit left.
    pub fn visit(&mut self, visit: &mut impl FnMut(&mut PropertyValue)) {
        visit(self);
        match self {
            Self::List(items) => items.iter_mut().for_each(|item| item.visit(visit)),
            Self::Fields(fields) => fields.iter_mut().for_each(|(_, item)| item.visit(visit)),
            Self::Decoded(meaning, _) => meaning.visit(visit),
            _ => {}
        }
    }
}

impl EntityDesc {
    pub fn new(node: DocNode, name: impl Into<String>) -> Self {
        Self {
            place: node.place(),
            name: name.into(),
            id: None,
            class: String::new(),
            position: Vec2::ZERO,
            rotation: 0.0,
            size: None,
            pivot: Vec2::ZERO,
            properties: Vec::new(),
            foreign: Vec::new(),
            collider: None,
            shapes: Vec::new(),
            deferred: Vec::new(),
            children: Vec::new(),
        }
    }

    pub fn defer(&mut self, step: impl FnOnce(&mut World, Entity) -> Result + 'static) {
        self.deferred.push(Box::new(step));
    }

    /// Gives it a component, unless its prefab or a property does.
    pub fn insert_if_missing<T: Component>(&mut self, component: T) {
        self.defer(|world, entity| insert_if_missing(world, entity, component));
    }

    pub fn add_property(&mut self, name: &str, value: PropertyValue) {
        self.properties.push(Property {
            place: self.place.clone(),
            name: name.to_owned(),
            value,
        });
    }

    /// The value of a boolean property.
    pub fn flag(&self, name: &str) -> Option<bool> {
        match self.properties.iter().rfind(|it| it.name == name)?.value {
            PropertyValue::Plain(Value::Bool(flag)) => Some(flag),
            _ => None,
        }
    }

    pub fn set_appearance(&mut self, is_visible: bool, tint: Color, opacity: f32) {
        if !is_visible {
            self.insert_if_missing(Hidden);
        }
        let tint = faded(tint, opacity);
        if tint != Color::WHITE {
            self.insert_if_missing(Tint(tint));
        }
    }

    /// Gives it parallax. It is in place when the camera is at `origin`, a point relative to its
    /// ancestor `depth` levels up.
    pub fn set_parallax(&mut self, factor: Vec2, origin: Vec2, depth: usize) {
        if factor != Vec2::ONE {
            self.defer(move |world, entity| {
                let map = world.tree().ancestors(entity).nth(depth - 1);
                let pose = map.and_then(|map| Pose::of(world, map));
                let origin = pose.map_or(origin, |pose| pose.to_world(origin));
                let parallax = Parallax::new(factor.x, factor.y).with_origin(origin);
                insert_if_missing(world, entity, parallax)
            });
        }
    }
}

fn insert_if_missing<T: Component>(world: &mut World, entity: Entity, component: T) -> Result {
    match world.has::<T>(entity) {
        true => Ok(()),
        false => world.insert(entity, component),
    }
}

pub fn faded(color: Color, opacity: f32) -> Color {
    let a = (f32::from(color.a) * opacity.clamp(0.0, 1.0)).round() as u8;
    color.with_alpha(a)
}

/// Moves maps, each with the bottom-left corner of its rectangle, so that the least x and y are 0.
pub fn move_to_origin(maps: &mut [EntityDesc]) {
    let corners = maps.iter().map(|map| map.position);
    let low = corners.reduce(Vec2::min).unwrap_or_default();
    maps.iter_mut().for_each(|map| map.position -= low);
}
