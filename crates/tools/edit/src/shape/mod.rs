//! Reflection through serde: finds the structure of a type's values by tracing its `Deserialize`.

mod probe;
mod trace;
mod walker;

use std::collections::HashMap;
use std::sync::{Arc, LazyLock, Mutex, PoisonError};

use quadrille_ecs::Entity;
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::Value;
use quadrille_level::StoredType;

/// The structure of a type's values, and an initial value that the type accepts.
///
/// It describes the tree that [`to_value`](quadrille_ecs::value::to_value) gives, in which
/// newtypes and `Some` leave no trace.
#[derive(Clone, Debug, PartialEq)]
#[non_exhaustive]
pub struct TypeShape {
    /// What kind of value it is.
    pub form: ShapeKind,
    /// A value to begin with, if one was found. Its entity references are dead.
    pub initial: Option<Value>,
}

/// The kinds of value.
#[derive(Clone, Debug, PartialEq)]
pub enum ShapeKind {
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
    Vector(Vec<TypeShape>),
    /// `Null`, or this.
    Option(Box<TypeShape>),
    /// A sequence of any length.
    List(Box<TypeShape>),
    /// A sequence of just these.
    Tuple(Vec<TypeShape>),
    /// Keys and values.
    Map(Box<TypeShape>, Box<TypeShape>),
    /// A map of these names.
    Struct(Vec<StructField>),
    /// A variant's name, or a map of that to its data.
    Enum(Vec<Variant>),
    /// The forms that a hand-written `Deserialize` takes.
    OneOf(Vec<TypeShape>),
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
    pub shape: TypeShape,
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
    pub data: Option<TypeShape>,
}

/// The initial value of an entity reference: an id in the last slot, which no world uses.
fn dead_entity() -> Entity {
    Entity::from_bits(1 << 32 | u64::from(u32::MAX)).expect("its generation is not zero")
}

fn with_entity(mut value: Value, entity: Option<Entity>) -> Value {
    value.for_each_entity(&mut |link| *link = entity.unwrap_or(*link));
    value
}

impl TypeShape {
    /// The shape of a component.
    pub fn of_component(kind: ComponentType) -> Arc<TypeShape> {
        TypeShape::of(StoredType::Component(kind))
    }

    pub(crate) fn of(stored_type: StoredType) -> Arc<TypeShape> {
        static KNOWN: LazyLock<Mutex<HashMap<StoredType, Arc<TypeShape>>>> =
            LazyLock::new(Mutex::default);
        let mut known = KNOWN.lock().unwrap_or_else(PoisonError::into_inner);
        Arc::clone(
            known
                .entry(stored_type)
                .or_insert_with(|| trace::shape_of(stored_type).into()),
        )
    }

    /// [`initial`](Self::initial), with its entity references set to `entity`.
    pub fn initial_for(&self, entity: Option<Entity>) -> Option<Value> {
        Some(with_entity(self.initial.clone()?, entity))
    }

    /// For a [`ShapeKind::OneOf`], the alternative that `value` matches. Otherwise this shape.
    pub fn resolve_one_of(&self, value: &Value) -> &TypeShape {
        let ShapeKind::OneOf(shapes) = &self.form else {
            return self;
        };
        let fits = |shape: &&TypeShape| match (&shape.form, value) {
            (ShapeKind::Enum(variants), _) => variants.iter().any(|variant| match variant.data {
                Some(_) => value.field(&variant.name).is_some(),
                None => value.as_str() == Some(&variant.name),
            }),
            (ShapeKind::Unit, Value::Null)
            | (ShapeKind::Bool, Value::Bool(_))
            | (
                ShapeKind::Integer { .. } | ShapeKind::Float,
                Value::Unsigned(_) | Value::Negative(_),
            )
            | (ShapeKind::Float, Value::Float(_))
            | (ShapeKind::Text | ShapeKind::Asset, Value::String(_))
            | (ShapeKind::List(_), Value::Seq(_))
            | (ShapeKind::Struct(_) | ShapeKind::Map(..), Value::Map(_)) => true,
            _ => false,
        };
        shapes.iter().find(fits).unwrap_or(self)
    }

    /// Whether a value of this shape may refer to an entity.
    pub(crate) fn may_hold_entity(&self) -> bool {
        match &self.form {
            ShapeKind::Any | ShapeKind::Entity => true,
            ShapeKind::Option(inner) | ShapeKind::List(inner) => inner.may_hold_entity(),
            ShapeKind::Tuple(shapes) | ShapeKind::OneOf(shapes) => {
                shapes.iter().any(TypeShape::may_hold_entity)
            }
            ShapeKind::Map(key, value) => key.may_hold_entity() || value.may_hold_entity(),
            ShapeKind::Struct(fields) => fields.iter().any(|field| field.shape.may_hold_entity()),
            ShapeKind::Enum(variants) => variants
                .iter()
                .flat_map(|it| &it.data)
                .any(TypeShape::may_hold_entity),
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
