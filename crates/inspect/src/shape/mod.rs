//! Reflection through serde: finds the structure of a type's values by tracing its `Deserialize`.

mod probe;
mod trace;
mod walker;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use quadrille_ecs::Entity;
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::Value;
use quadrille_files::editing::Datum;

/// The structure of a type's values, and an initial value that the type accepts.
///
/// It describes the tree that [`to_value`](quadrille_ecs::value::to_value) gives, in which
/// newtypes and `Some` leave no trace.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Shape {
    /// What kind of value it is.
    pub form: Form,
    /// A value to begin with, if one was found. Its entity references are dead.
    pub initial: Option<Value>,
}

/// The kinds of value.
#[derive(Clone, Debug, PartialEq)]
pub enum Form {
    /// Unknown, because the type is untagged, flattened or recursive.
    Any,
    /// A tag, or `()`.
    Unit,
    /// `true` or `false`.
    Bool,
    /// A whole number.
    Integer {
        /// The least.
        min: i128,
        /// The greatest.
        max: u128,
    },
    /// An `f32` or an `f64`.
    Float,
    /// A string.
    Text,
    /// A string of one character.
    Char,
    /// A sequence of red, green, blue and opacity.
    Color,
    /// A string that is the path of a file.
    Asset,
    /// A reference to an entity.
    Entity,
    /// A sequence of `x`, `y`, and perhaps `z` and `w`.
    Vector(Vec<Shape>),
    /// `Null`, or this.
    Option(Box<Shape>),
    /// A sequence of any length.
    List(Box<Shape>),
    /// A sequence of just these.
    Tuple(Vec<Shape>),
    /// Keys and values.
    Map(Box<Shape>, Box<Shape>),
    /// A map of these names.
    Struct(Vec<StructField>),
    /// A variant's name, or a map of that to its data.
    Enum(Vec<Variant>),
    /// The forms that a hand-written `Deserialize` takes.
    OneOf(Vec<Shape>),
}

/// A field of a struct.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct StructField {
    /// Its name in levels.
    pub name: String,
    /// Other names that it is read by.
    pub aliases: Vec<String>,
    /// Its value.
    pub shape: Shape,
    /// Whether it has no default.
    pub required: bool,
    /// Whether a level may write its value in place of the struct.
    pub is_main: bool,
}

/// A variant of an enum.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct Variant {
    /// Its name in levels.
    pub name: String,
    /// What it holds, if anything.
    pub data: Option<Shape>,
}

/// The initial value of an entity reference: an id in the last slot, which no world uses.
fn dead_entity() -> Entity {
    Entity::from_bits(1 << 32 | u64::from(u32::MAX)).expect("its generation is not zero")
}

fn with_entity(mut value: Value, entity: Option<Entity>) -> Value {
    value.for_each_entity(&mut |link| *link = entity.unwrap_or(*link));
    value
}

impl Shape {
    /// The shape of a component.
    pub fn of_component(kind: ComponentType) -> Arc<Shape> {
        Shape::of(Datum::Component(kind))
    }

    pub(crate) fn of(datum: Datum) -> Arc<Shape> {
        static KNOWN: LazyLock<Mutex<HashMap<Datum, Arc<Shape>>>> = LazyLock::new(Mutex::default);
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(
            known
                .entry(datum)
                .or_insert_with(|| trace::shape_of(datum).into()),
        )
    }

    /// [`initial`](Self::initial), with its entity references set to `entity`.
    pub fn initial_for(&self, entity: Option<Entity>) -> Option<Value> {
        Some(with_entity(self.initial.clone()?, entity))
    }

    /// For a [`Form::OneOf`], the alternative that `value` matches. Otherwise this shape.
    pub fn resolve_one_of(&self, value: &Value) -> &Shape {
        let Form::OneOf(shapes) = &self.form else {
            return self;
        };
        let fits = |shape: &&Shape| match (&shape.form, value) {
            (Form::Enum(variants), _) => variants.iter().any(|variant| match variant.data {
                Some(_) => value.field(&variant.name).is_some(),
                None => value.as_str() == Some(&variant.name),
            }),
            (Form::Unit, Value::Null)
            | (Form::Bool, Value::Bool(_))
            | (Form::Integer { .. } | Form::Float, Value::Unsigned(_) | Value::Negative(_))
            | (Form::Float, Value::Float(_))
            | (Form::Text | Form::Asset, Value::String(_))
            | (Form::List(_), Value::Seq(_))
            | (Form::Struct(_) | Form::Map(..), Value::Map(_)) => true,
            _ => false,
        };
        shapes.iter().find(fits).unwrap_or(self)
    }

    /// Whether a value of this shape may refer to an entity.
    pub(crate) fn may_hold_entity(&self) -> bool {
        match &self.form {
            Form::Any | Form::Entity => true,
            Form::Option(inner) | Form::List(inner) => inner.may_hold_entity(),
            Form::Tuple(shapes) | Form::OneOf(shapes) => shapes.iter().any(Shape::may_hold_entity),
            Form::Map(key, value) => key.may_hold_entity() || value.may_hold_entity(),
            Form::Struct(fields) => fields.iter().any(|field| field.shape.may_hold_entity()),
            Form::Enum(variants) => variants
                .iter()
                .flat_map(|it| &it.data)
                .any(Shape::may_hold_entity),
            _ => false,
        }
    }
}

impl Variant {
    /// A value of the enum that is this variant, with its entity references set to `entity`.
    pub fn initial_for(&self, entity: Option<Entity>) -> Option<Value> {
        let name = Value::String(self.name.clone().into());
        match &self.data {
            Some(data) => Some(Value::Map(vec![(name, data.initial_for(entity)?)])),
            None => Some(name),
        }
    }
}
