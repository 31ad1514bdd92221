//! A reference to a component, a resource or a field of one, which can be read from the world or
//! from a past snapshot. Plots and "Who changed this?" use it.

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::{Value, to_value};
use quadrille_ecs::{Entity, Snapshot, World};
use quadrille_edit::{EditTarget, short_name, value_text};
use quadrille_level::fields::{FieldPath, FieldStep};

/// One step of the path from a value to a part of it.
#[derive(Clone, PartialEq)]
pub enum ValueStep {
    /// Into a list or a tuple.
    Item(usize),
    /// Into a vector, whose items have letters.
    Axis(usize),
    /// Into a struct, a map or a variant.
    Entry(Value),
    /// Into an explicit `Value::Some`.
    Inner,
}

/// A value in the world, or a part of one.
#[derive(Clone, PartialEq)]
pub struct FieldRef {
    /// The component or the resource.
    pub target: EditTarget,
    /// The way to the part.
    pub path: Vec<ValueStep>,
}

impl FieldRef {
    /// All of a component or a resource.
    pub fn whole(target: EditTarget) -> Self {
        Self {
            target,
            path: Vec::new(),
        }
    }

    /// Its value now.
    pub fn read(&self, world: &World) -> Option<Value> {
        self.part_of(self.target.value(world)?)
    }

    /// Its value in a snapshot.
    pub fn read_past(&self, snapshot: &Snapshot) -> Option<Value> {
        let whole = match self.target {
            EditTarget::Component(entity, ty) => snapshot.value_of(entity, ty),
            EditTarget::Resource(ty) => snapshot.resource_value(ty),
        };
        self.part_of(to_value(&whole?).ok()?)
    }

    fn part_of(&self, whole: Value) -> Option<Value> {
        self.path
            .iter()
            .try_fold(whole, |value, step| match (value, step) {
                (Value::Seq(items), &(ValueStep::Item(at) | ValueStep::Axis(at))) => {
                    items.into_iter().nth(at)
                }
                (Value::Map(entries), ValueStep::Entry(key)) => {
                    Some(entries.into_iter().find(|entry| entry.0 == *key)?.1)
                }
                (Value::Some(inner), ValueStep::Inner) => Some(*inner),
                _ => None,
            })
    }

    /// The same path, as edits take it.
    pub fn steps(&self) -> FieldPath {
        let step = |step: &ValueStep| match step {
            ValueStep::Item(at) | ValueStep::Axis(at) => Some(FieldStep::Index(*at)),
            ValueStep::Entry(key) => Some(FieldStep::Key(key.clone())),
            ValueStep::Inner => None,
        };
        self.path.iter().map_while(step).collect()
    }

    /// The path in console syntax, such as `shield.cur`. It is empty for a whole value.
    pub fn field_path(&self, world: &World) -> String {
        let steps = self.path.iter().filter_map(|step| match step {
            ValueStep::Item(at) => Some(at.to_string()),
            ValueStep::Axis(at) => Some(axis_name(*at).to_owned()),
            ValueStep::Entry(Value::String(key)) => Some(key.to_string()),
            ValueStep::Entry(key) => Some(value_text(world, key)),
            ValueStep::Inner => None,
        });
        Vec::from_iter(steps).join(".")
    }

    /// A name such as `health.current`.
    pub fn name(&self, world: &World) -> String {
        let ty = type_name(self.target);
        match self.field_path(world) {
            path if path.is_empty() => ty.to_owned(),
            path => format!("{ty}.{path}"),
        }
    }

    /// A name such as `/ship health.current`.
    pub fn full_name(&self, world: &World) -> String {
        match self.target {
            EditTarget::Component(entity, _) => {
                format!("{} {}", world.tree().path(entity), self.name(world))
            }
            EditTarget::Resource(_) => self.name(world),
        }
    }
}

/// The short name of its type.
pub fn type_name(target: EditTarget) -> &'static str {
    short_name(target.type_name())
}

/// Whether a type is a subsystem's working state, which is large and says nothing to a person.
pub fn is_internal(name: &str) -> bool {
    name.starts_with("quadrille:_")
}

/// The components to show for an entity.
pub fn components_of(world: &World, entity: Entity) -> Vec<ComponentType> {
    let types = world.values_of(entity).into_iter().map(|(ty, _)| ty);
    types.filter(|ty| !is_internal(ty.name())).collect()
}

/// The letter of a vector's item.
pub fn axis_name(axis: usize) -> &'static str {
    ["x", "y", "z", "w"].get(axis).unwrap_or(&"?")
}

/// The value, if it is a number of any kind.
pub fn number(value: &Value) -> Option<f64> {
    match *value {
        Value::Unsigned(number) => Some(number as f64),
        Value::Negative(number) => Some(number as f64),
        Value::Float(number) => Some(number),
        _ => None,
    }
}
