//! Follows a type's schema down the JSON that is read as that type.
//!
//! serde hides the types inside a `flatten` or a `tag`, and does not say which names of a struct
//! are aliases. The schema tells the reader both.

use quadrille_ecs::schema::{Form, HasSchema, Schema, SchemaFn, Tagging};
use quadrille_ecs::value::Value;
use quadrille_formats::json::JsonKind;

use super::reader::{MAX_WRAPPERS, Reader, Result};

impl Reader<'_, '_> {
    /// The schema of what is written here: inside any options, and in the form that it takes.
    pub fn written_schema(&self) -> Schema {
        let mut schema = (self.schema)();
        for _ in 0..MAX_WRAPPERS {
            match schema.form {
                Form::Option(inner) => schema = inner(),
                _ => break,
            }
        }
        schema.for_value(&match self.node.kind() {
            JsonKind::String => Value::String("".into()),
            JsonKind::Array => Value::Seq(Vec::new()),
            JsonKind::Object => Value::Map(Vec::new()),
            _ => return schema,
        })
    }

    /// What the schema says of the items or entries of this array or object.
    pub fn parts(&self) -> Parts {
        let schema = self.written_schema();
        let (tag, content) = match schema.form {
            Form::Enum(_, Tagging::Internal(tag)) => (tag, None),
            Form::Enum(_, Tagging::Adjacent(tag, content)) => (tag, Some(content)),
            _ => return Parts::of(schema),
        };
        let name = (self.node.kind() == JsonKind::Object).then(|| self.node.get(tag));
        let Some(variant) = name.flatten().and_then(|name| schema.variant(&name.text())) else {
            return Parts::of(Schema::opaque());
        };
        let no_fields = Schema::new(Form::Struct {
            fields: &[],
            main: None,
            has_other_keys: false,
        });
        let beside_tag = variant.data.filter(|_| content.is_none());
        Parts {
            schema: beside_tag.map_or(no_fields, |data| data()),
            tag: Some(tag),
            content: content.map(|key| (key, variant.data.unwrap_or(<()>::schema))),
        }
    }

    /// Refuses a key that serde would drop in silence. If the schema cannot tell, notes that the
    /// value needs [guesswork](super::buffered).
    pub fn check_buffered_keys(&self, parts: &Parts) -> Result<()> {
        let objects = self.below.iter().filter(|_| parts.tag.is_none());
        let objects = objects.filter(|layer| layer.kind() == JsonKind::Object);
        for layer in objects.chain([&self.node]) {
            let mut keys = layer.entries().map(|(key, _)| key);
            let Some(key) = keys.find(|key| parts.value(&key.text()).is_none()) else {
                continue;
            };
            // A lower layer may be replaced and not merged, and a prefab may never be used.
            if *layer == self.node && !self.attempt.partial && parts.schema.has_only_fields() {
                let fields = parts.schema.fields().into_iter().map(|field| field.name);
                let known = fields.chain(parts.tag).chain(parts.content.map(|it| it.0));
                return self.check(Err(key.unknown("field", known)));
            }
            self.attempt.buffered.set(true);
        }
        Ok(())
    }
}

/// The schemas of the items of an array, or of the keys and values of an object.
#[derive(Clone, Copy)]
pub(super) struct Parts {
    /// For a tagged enum, that of the fields beside the tag.
    schema: Schema,
    /// The key of a tagged enum's variant.
    tag: Option<&'static str>,
    /// The key of an adjacently tagged enum's data, and the schema of that.
    content: Option<(&'static str, SchemaFn)>,
}

impl Parts {
    fn of(schema: Schema) -> Self {
        Parts {
            schema,
            tag: None,
            content: None,
        }
    }

    /// Whether the type is known to read an object by its keys.
    pub fn is_object(&self) -> bool {
        self.tag.is_some()
            || matches!(
                self.schema.form,
                Form::Struct { .. } | Form::Map(..) | Form::Enum(_, Tagging::External)
            )
    }

    pub fn item(&self, index: usize) -> SchemaFn {
        match self.schema.form {
            Form::List(item) | Form::Array(item, _) | Form::Vector(item, _) => item,
            Form::Tuple(items) if index < items.len() => items[index].ty,
            _ => Schema::opaque,
        }
    }

    pub fn key(&self, key: &str) -> SchemaFn {
        match self.schema.form {
            Form::Map(schema, _) if self.tag != Some(key) => schema,
            _ if self.value(key).is_some() => String::schema,
            _ => Schema::opaque,
        }
    }

    /// The schema of the value under `key`, if the key is known.
    pub fn value(&self, key: &str) -> Option<SchemaFn> {
        match (self.schema.form, self.content) {
            _ if self.tag == Some(key) => Some(String::schema),
            (_, Some((content, data))) if content == key => Some(data),
            (Form::Map(_, value), _) => Some(value),
            (Form::Enum(_, Tagging::External), _) => {
                Some(self.schema.variant(key)?.data.unwrap_or(<()>::schema))
            }
            _ => Some(self.schema.field(key)?.ty),
        }
    }

    /// The name of the field that `key` is the name or an alias of.
    pub fn field_name(&self, key: &str) -> Option<&'static str> {
        Some(self.schema.field(key)?.name)
    }
}
