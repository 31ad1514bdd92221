//! What the values of a type look like: its fields, variants, doc comments, version and hints.
//!
//! [`#[component]`](macro@crate::component) and its kin give a type a [`Schema`], which follows
//! serde's attributes. Editors and loaders read it to work with types that they have never seen.
//!
//! ```
//! use quadrille_ecs::prelude::*;
//! use quadrille_ecs::schema::{Form, HasSchema};
//!
//! #[component]
//! struct Lamp {
//!     /// How bright it is.
//!     #[schema(range = 0.0..=1.0)]
//!     #[serde(alias = "power")]
//!     brightness: f32,
//! }
//!
//! let brightness = Lamp::schema().field("power").unwrap().schema();
//! assert!(matches!(brightness.form, Form::Float));
//! assert_eq!(brightness.doc, "How bright it is.");
//! assert_eq!(brightness.hints.range, Some((0.0, 1.0)));
//! ```
//!
//! A type that has no schema, such as one from another crate, is [`Form::Opaque`]. So is a type
//! with `manual_serde`, until it implements [`HasSchema`] by hand.

mod foreign;
mod initial;
pub(crate) mod probe;

use crate::value::Value;

/// A type that can describe its values.
///
/// The attributes implement it. Implement it yourself beside a hand-written `Deserialize`:
///
/// ```
/// use quadrille_ecs::schema::{Form, HasSchema, Schema};
///
/// /// In a level it is a number of seconds, or a string such as `"1:30"`.
/// struct Delay(f32);
///
/// impl HasSchema for Delay {
///     fn schema() -> Schema {
///         Schema::new(Form::OneOf(&[f32::schema, String::schema]))
///     }
/// }
/// ```
pub trait HasSchema {
    /// The description of what its `Deserialize` reads.
    fn schema() -> Schema;
}

/// The schema of a part. It is a function, so that a type can hold itself.
pub type SchemaFn = fn() -> Schema;

/// The description of a type's values, as [`to_value`](crate::value::to_value) gives them. A
/// newtype has the form of what it holds.
#[derive(Clone, Copy, Debug)]
pub struct Schema {
    /// What kind of value it is.
    pub form: Form,
    /// A declared type's name in Rust, with its modules, and otherwise empty. Code that walks a
    /// schema stops when it meets a name that it is already inside.
    pub name: &'static str,
    /// The first paragraph of its doc comment.
    pub doc: &'static str,
    /// Its version in saves.
    pub version: u32,
    /// How to present it.
    pub hints: Hints,
    /// For a type that refuses some values of its form, whether it takes this one.
    pub accepts: Option<fn(&Value) -> bool>,
}

/// The kinds of value.
#[derive(Clone, Copy, Debug)]
#[non_exhaustive]
pub enum Form {
    /// Nothing is known of it.
    Opaque,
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
    /// A sequence of red, green, blue and opacity, each from 0 to 255.
    Color,
    /// A string that is the path of a file.
    Asset,
    /// A reference to an entity.
    Entity,
    /// A sequence of this many numbers: `x`, `y`, and perhaps `z` and `w`.
    Vector(SchemaFn, usize),
    /// `Null`, or this.
    Option(SchemaFn),
    /// A sequence of any length.
    List(SchemaFn),
    /// A sequence of this length.
    Array(SchemaFn, usize),
    /// A sequence of just these. Their names are empty.
    Tuple(&'static [Field]),
    /// Keys and values.
    Map(SchemaFn, SchemaFn),
    /// A map of names to values.
    Struct {
        /// The fields as they are declared. [`Schema::fields`] opens the flattened ones.
        fields: &'static [Field],
        /// The field whose value a level may write in place of the struct, by
        /// `#[serde(rename = "Light=radius")]`.
        main: Option<&'static str>,
        /// Whether it writes keys besides these, as with `skip_deserializing`.
        has_other_keys: bool,
    },
    /// One of these variants.
    Enum(&'static [Variant], Tagging),
    /// The forms that a hand-written `Deserialize` takes, each for another kind of value.
    OneOf(&'static [SchemaFn]),
}

/// Where an enum's value has the name of its variant.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Tagging {
    /// `"name"`, or `{"name": data}`.
    External,
    /// Under this key, among the variant's fields.
    Internal(&'static str),
    /// Under the first key, with the data under the second.
    Adjacent(&'static str, &'static str),
    /// Nowhere: serde takes the first variant that fits.
    Untagged,
}

/// A field of a struct or of a tuple.
#[derive(Clone, Copy, Debug)]
pub struct Field {
    /// Its name in files.
    pub name: &'static str,
    /// Other names that it is read by.
    pub aliases: &'static [&'static str],
    /// The first paragraph of its doc comment.
    pub doc: &'static str,
    /// The schema of its type. [`schema`](Self::schema) adds the field's own doc and hints.
    pub ty: SchemaFn,
    /// How to present it.
    pub hints: Hints,
    /// Whether serde gives it a value if it is left out.
    pub has_default: bool,
    /// Whether its own fields are written in its place.
    pub is_flattened: bool,
}

/// A variant of an enum.
#[derive(Clone, Copy, Debug)]
pub struct Variant {
    /// Its name in files.
    pub name: &'static str,
    /// Other names that it is read by.
    pub aliases: &'static [&'static str],
    /// The first paragraph of its doc comment.
    pub doc: &'static str,
    /// What it holds, if anything.
    pub data: Option<SchemaFn>,
}

/// What `#[schema(…)]` says of a type or a field. Hints are for tools: loading ignores them.
#[derive(Clone, Copy, Debug)]
pub struct Hints {
    /// The least and the greatest number that makes sense. An open end is infinite.
    pub range: Option<(f64, f64)>,
    /// Whether the number is an angle in radians.
    pub is_angle: bool,
    /// The kind of file that the path names, such as `image`, `sound` or `font`.
    pub asset: Option<&'static str>,
    /// What the items of an array are called, such as the sides of a border.
    pub items: &'static [&'static str],
    /// That a number is a bit for each layer, with the name of that set of layers.
    pub layers: Option<&'static str>,
    /// Makes the value that a new one starts with.
    pub initial: Option<fn() -> Option<Value>>,
}

impl Hints {
    /// No hints.
    pub const NONE: Hints = Hints {
        range: None,
        is_angle: false,
        asset: None,
        items: &[],
        layers: None,
        initial: None,
    };

    /// The nearest number in the range.
    pub fn clamp(&self, number: f64) -> f64 {
        (self.range).map_or(number, |(least, most)| number.max(least).min(most))
    }
}

impl Field {
    /// A field that must be given, with no aliases, doc or hints.
    pub const fn new(name: &'static str, ty: SchemaFn) -> Self {
        Field {
            name,
            aliases: &[],
            doc: "",
            ty,
            hints: Hints::NONE,
            has_default: false,
            is_flattened: false,
        }
    }

    /// The schema of its type, with the field's doc and hints in place of the type's.
    pub fn schema(&self) -> Schema {
        (self.ty)().described(self.doc, self.hints)
    }

    /// Whether leaving it out is known to be an error.
    pub fn is_required(&self) -> bool {
        !self.has_default && !matches!((self.ty)().form, Form::Option(_) | Form::Opaque)
    }
}

impl Schema {
    /// A schema with no name, doc or hints.
    pub const fn new(form: Form) -> Self {
        Schema {
            form,
            name: "",
            doc: "",
            version: 1,
            hints: Hints::NONE,
            accepts: None,
        }
    }

    /// The schema of a type of which nothing is known.
    pub const fn opaque() -> Self {
        Schema::new(Form::Opaque)
    }

    /// This schema with another doc, unless that is empty, and with these hints over its own.
    #[must_use]
    pub fn described(self, doc: &'static str, hints: Hints) -> Self {
        Schema {
            doc: if doc.is_empty() { self.doc } else { doc },
            hints: Hints {
                range: hints.range.or(self.hints.range),
                is_angle: hints.is_angle || self.hints.is_angle,
                asset: hints.asset.or(self.hints.asset),
                items: match hints.items {
                    [] => self.hints.items,
                    items => items,
                },
                layers: hints.layers.or(self.hints.layers),
                initial: hints.initial.or(self.hints.initial),
            },
            ..self
        }
    }

    /// The schema of an item of this option, list, vector or map. It takes over the hints, so a
    /// range on a `Vec<f32>` is that of each number.
    pub fn item(&self, item: SchemaFn) -> Schema {
        let hints = Hints {
            initial: None,
            ..self.hints
        };
        item().described("", hints)
    }

    /// The schema of the item at this place in a sequence.
    pub fn item_at(&self, index: usize) -> Option<Schema> {
        match self.form {
            Form::List(item) | Form::Array(item, _) | Form::Vector(item, _) => {
                Some(self.item(item))
            }
            Form::Tuple(items) => {
                let field = items.get(index)?;
                Some(self.item(field.ty).described(field.doc, field.hints))
            }
            _ => None,
        }
    }

    /// A struct's fields, with those of each flattened struct in its place.
    pub fn fields(&self) -> Vec<Field> {
        let opened = |field: &Field| match field.is_flattened {
            true => (field.ty)().fields(),
            false => vec![*field],
        };
        self.declared_fields().iter().flat_map(opened).collect()
    }

    /// The one of [`fields`](Self::fields) that has this name or alias.
    pub fn field(&self, name: &str) -> Option<&'static Field> {
        let fields = self.declared_fields().iter();
        let mut own = fields.clone().filter(|field| !field.is_flattened);
        let mut flattened = fields.filter(|field| field.is_flattened);
        own.find(|field| field.name == name || field.aliases.contains(&name))
            .or_else(|| flattened.find_map(|field| (field.ty)().field(name)))
    }

    /// Whether it is a struct whose only keys are its [`fields`](Self::fields). One with a
    /// flattened map, enum or opaque type is not.
    pub fn has_only_fields(&self) -> bool {
        let is_known = |field: &Field| !field.is_flattened || (field.ty)().has_only_fields();
        matches!(self.form, Form::Struct { fields, has_other_keys: false, .. } if fields.iter().all(is_known))
    }

    /// An enum's variant of this name or alias.
    pub fn variant(&self, name: &str) -> Option<&'static Variant> {
        let Form::Enum(variants, _) = self.form else {
            return None;
        };
        (variants.iter()).find(|variant| variant.name == name || variant.aliases.contains(&name))
    }

    /// For a [`Form::OneOf`], the alternative that `value` is written in. Otherwise this schema.
    pub fn for_value(&self, value: &Value) -> Schema {
        let Form::OneOf(alternatives) = self.form else {
            return *self;
        };
        let names_variant = |schema: &Schema| match value {
            Value::String(name) => schema.variant(name).is_some(),
            Value::Map(entries) => {
                matches!(&entries[..], [(Value::String(name), _)] if schema.variant(name).is_some())
            }
            _ => false,
        };
        let fits = |schema: &Schema| match value {
            _ if names_variant(schema) => true,
            Value::Null => matches!(schema.form, Form::Unit),
            Value::Bool(_) => matches!(schema.form, Form::Bool),
            Value::Unsigned(_) | Value::Negative(_) => {
                matches!(schema.form, Form::Integer { .. } | Form::Float)
            }
            Value::Float(_) => matches!(schema.form, Form::Float),
            Value::String(_) => matches!(schema.form, Form::Text | Form::Asset),
            Value::Seq(_) => schema.item_at(0).is_some(),
            Value::Map(_) => matches!(schema.form, Form::Struct { .. } | Form::Map(..)),
            _ => false,
        };
        let mut alternatives = alternatives.iter().map(|&it| self.item(it));
        alternatives.find(fits).unwrap_or(*self)
    }

    fn declared_fields(&self) -> &'static [Field] {
        match self.form {
            Form::Struct { fields, .. } => fields,
            _ => &[],
        }
    }
}
