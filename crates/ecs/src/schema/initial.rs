//! Makes the value that a tool starts a new component, item or variant with.

use std::panic::{AssertUnwindSafe, catch_unwind};

use super::{Form, Schema, Tagging, Variant};
use crate::entity::Entity;
use crate::value::Value;

impl Schema {
    /// A value to start with: the `initial` hint, or else zeros, empty collections and first
    /// variants. Fields that have defaults are left out. Its references lead to `link`, or without
    /// that to a dead entity. It is `None` if nothing is known to fit.
    pub fn initial(&self, link: Option<Entity>) -> Option<Value> {
        Builder::new(link).value(self)
    }

    /// As [`initial`](Self::initial), for one variant of this enum.
    pub fn initial_variant(&self, variant: &Variant, link: Option<Entity>) -> Option<Value> {
        Builder::new(link).variant(self, variant)
    }
}

struct Builder {
    link: Option<Entity>,
    /// What each number starts as.
    number: f64,
    /// The names of the types that the value being made is inside.
    enclosing: Vec<&'static str>,
}

fn text(text: &'static str) -> Value {
    Value::String(text.into())
}

impl Builder {
    fn new(link: Option<Entity>) -> Self {
        Builder {
            link,
            number: 0.0,
            enclosing: Vec::new(),
        }
    }

    fn value(&mut self, schema: &Schema) -> Option<Value> {
        if let Some(initial) = schema.hints.initial {
            return initial();
        }
        let is_recursive = !schema.name.is_empty() && self.enclosing.contains(&schema.name);
        let is_accepted = |value: &Value| {
            let accepts = AssertUnwindSafe(|| schema.accepts.is_none_or(|accepts| accepts(value)));
            catch_unwind(accepts).unwrap_or(false)
        };
        self.enclosing.push(schema.name);
        let mut value = self.of_form(schema, is_recursive).filter(is_accepted);
        // A type that checks its values often refuses zeros.
        if value.is_none() && schema.accepts.is_some() {
            let number = std::mem::replace(&mut self.number, 1.0);
            value = self.of_form(schema, is_recursive).filter(is_accepted);
            self.number = number;
        }
        self.enclosing.pop();
        value
    }

    fn of_form(&mut self, schema: &Schema, is_recursive: bool) -> Option<Value> {
        let number = schema.hints.clamp(self.number);
        let mut items = |length| {
            let items = (0..length).map(|index| self.value(&schema.item_at(index)?));
            items.collect::<Option<_>>().map(Value::Seq)
        };
        Some(match schema.form {
            Form::Opaque => return None,
            Form::Unit | Form::Option(_) => Value::Null,
            Form::Bool => Value::Bool(false),
            Form::Integer { min, .. } => Value::signed((number as i128).max(min)),
            Form::Float => Value::Float(number),
            Form::Text | Form::Asset => text(if self.number == 0.0 { "" } else { "a" }),
            Form::Char => text("a"),
            Form::Color => Value::Seq(vec![Value::Unsigned(255); 4]),
            // No world uses the last slot.
            Form::Entity => Value::Entity(self.link.or(Entity::from_bits((1 << 33) - 1))?),
            Form::List(_) => Value::Seq(Vec::new()),
            Form::Map(..) => Value::Map(Vec::new()),
            // A type inside itself ends with a variant that holds nothing.
            Form::Enum(variants, _) => (variants.iter())
                .filter(|variant| !is_recursive || variant.data.is_none())
                .find_map(|variant| self.variant(schema, variant))?,
            _ if is_recursive => return None,
            Form::Vector(_, length) | Form::Array(_, length) => items(length)?,
            Form::Tuple(fields) => items(fields.len())?,
            Form::OneOf(all) => all.iter().find_map(|&it| self.value(&schema.item(it)))?,
            Form::Struct { fields, .. } => {
                let mut entries = Vec::new();
                for field in fields {
                    if field.has_default && field.hints.initial.is_none() {
                        continue;
                    }
                    match self.value(&field.schema()) {
                        Some(Value::Map(inner)) if field.is_flattened => entries.extend(inner),
                        Some(_) if field.is_flattened => {}
                        Some(value) => entries.push((text(field.name), value)),
                        None if field.is_required() => return None,
                        None => {}
                    }
                }
                Value::Map(entries)
            }
        })
    }

    fn variant(&mut self, of: &Schema, variant: &Variant) -> Option<Value> {
        let Form::Enum(_, tagging) = of.form else {
            return None;
        };
        let data = match variant.data {
            Some(data) => Some(self.value(&data())?),
            None => None,
        };
        let name = text(variant.name);
        Some(match (tagging, data) {
            (Tagging::External, None) => name,
            (Tagging::External, Some(data)) => Value::Map(vec![(name, data)]),
            (Tagging::Internal(tag), Some(Value::Map(fields))) => {
                Value::Map([vec![(text(tag), name)], fields].concat())
            }
            (Tagging::Adjacent(tag, content), Some(data)) => {
                Value::Map(vec![(text(tag), name), (text(content), data)])
            }
            (Tagging::Internal(tag) | Tagging::Adjacent(tag, _), _) => {
                Value::Map(vec![(text(tag), name)])
            }
            (Tagging::Untagged, data) => data.unwrap_or(Value::Null),
        })
    }
}
