//! Builds a type's shape by visiting each of its nested fields and finding a value that it accepts.

use glam::Vec2;
use quadrille_draw_list::Color;
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::{Value, to_value};
use quadrille_level::StoredType;
use quadrille_space::{Scale, Size};

use super::probe::name_after;
use super::walker::{PathSegment, Request, TraceResult, request_at, try_value};
use super::{ShapeKind, StructField, TypeShape, Variant, dead_entity};

/// Past these, what is left of a type is [`ShapeKind::Any`].
const MAX_DEPTH: usize = 24;
const MAX_PLACES: usize = 10_000;
/// A longer array is treated as a list, because reaching each item means deserializing all before
/// it.
const MAX_TUPLE: usize = 16;

/// The `expecting` texts of the engine's own hand-written `Deserialize` impls.
const COLOR: &str = "a colour";
pub(super) const ASSET: &str = "the path of a file";

pub(super) fn shape_of(stored_type: StoredType) -> TypeShape {
    let mut tracer = Tracer {
        stored_type,
        path: Vec::new(),
        enclosing: Vec::new(),
        places: 0,
    };
    let mut shape = tracer.shape();
    // The type fills in its defaults.
    let initial = visible_initial(stored_type).or(shape.initial);
    shape.initial = initial.and_then(|initial| stored_type.normalize(&initial).ok());
    shape
}

/// Initial values for the built-ins that would make their entity invisible at zero.
fn visible_initial(stored_type: StoredType) -> Option<Value> {
    let side = match stored_type.component()? {
        kind if kind == ComponentType::of::<Size>() => 32.0,
        kind if kind == ComponentType::of::<Scale>() => 1.0,
        _ => return None,
    };
    to_value(&Vec2::splat(side)).ok()
}

pub(super) struct Tracer {
    stored_type: StoredType,
    path: Vec<PathSegment>,
    /// Identifies the types that enclose the current path, to detect recursion.
    enclosing: Vec<String>,
    places: usize,
}

pub(super) fn text(text: &str) -> Value {
    Value::String(text.to_owned().into())
}

impl Tracer {
    pub fn try_value(&self, value: &Value) -> Result<(), String> {
        try_value(self.stored_type, &self.path, value)
    }

    pub fn inside(&mut self, segment: PathSegment) -> TypeShape {
        self.path.push(segment);
        let shape = self.shape();
        self.path.pop();
        shape
    }

    fn shape(&mut self) -> TypeShape {
        let result = request_at(self.stored_type, &self.path);
        let mut marks = Vec::from_iter(result.newtypes.iter().map(|name| name.to_string()));
        match result.request {
            Some(Request::Struct(name, parts) | Request::Enum(name, parts)) if !name.is_empty() => {
                marks.push(format!("{name}{parts:?}"));
            }
            Some(Request::Any) => marks.push(result.expecting.clone()),
            _ => {}
        }
        self.places += 1;
        let is_too_far = marks.iter().any(|mark| self.enclosing.contains(mark))
            || self.path.len() > MAX_DEPTH
            || self.places > MAX_PLACES;
        let mut shape = match &result.request {
            Some(Request::Enum(_, names)) if is_too_far => {
                self.with_first_accepted(ShapeKind::Any, names.iter().map(|name| text(name)))
            }
            Some(request) if !is_too_far => {
                let outer = self.enclosing.len();
                self.enclosing.extend(marks);
                let form = self.form(request, &result);
                self.enclosing.truncate(outer);
                self.shape_with_initial(form)
            }
            _ => self.shape_with_initial(ShapeKind::Any),
        };
        for _ in 0..result.options {
            let (inner, form) = (shape.initial.clone(), ShapeKind::Option(Box::new(shape)));
            shape = self.with_first_accepted(form, [Value::Null].into_iter().chain(inner));
        }
        shape
    }

    fn form(&mut self, request: &Request, result: &TraceResult) -> ShapeKind {
        let expecting = &*result.expecting;
        match *request {
            _ if expecting.contains("tagged enum") => ShapeKind::Any,
            Request::Any if expecting.starts_with(COLOR) => ShapeKind::Color,
            Request::Text if expecting == ASSET => ShapeKind::Asset,
            Request::Any => self.probe(expecting),
            Request::Bytes => ShapeKind::Any,
            Request::Unit | Request::NoData => ShapeKind::Unit,
            Request::Bool => ShapeKind::Bool,
            Request::Integer(min, max) => ShapeKind::Integer { min, max },
            Request::Float => ShapeKind::Float,
            Request::Text => ShapeKind::Text,
            Request::Char => ShapeKind::Char,
            Request::Entity => ShapeKind::Entity,
            Request::List => self.list(),
            Request::Tuple(name, length) => self.tuple(name, length),
            // A struct that does not list its fields, such as one with a flattened field.
            Request::Map if expecting.starts_with("struct ") => {
                self.probe_map().unwrap_or(ShapeKind::Any)
            }
            Request::Map => self.map(),
            Request::Struct(name, fields) => self.fields(name, fields),
            Request::Enum(_, variants) => self.variants(variants),
        }
    }

    pub fn list(&mut self) -> ShapeKind {
        ShapeKind::List(Box::new(self.inside(PathSegment::Item(Vec::new()))))
    }

    pub fn map(&mut self) -> ShapeKind {
        let key = self.inside(PathSegment::Key);
        let value = match key.initial.clone() {
            Some(key) => self.inside(PathSegment::ValueOf(key)),
            None => TypeShape::unknown(),
        };
        ShapeKind::Map(Box::new(key), Box::new(value))
    }

    fn tuple(&mut self, name: &str, length: usize) -> ShapeKind {
        if length > MAX_TUPLE {
            return self.list();
        }
        let mut items = Vec::<TypeShape>::new();
        for _ in 0..length {
            let earlier = items
                .iter()
                .map(|item| item.initial.clone())
                .collect::<Option<_>>();
            items.push(
                earlier.map_or_else(TypeShape::unknown, |it| self.inside(PathSegment::Item(it))),
            );
        }
        let name = name.strip_suffix('A').unwrap_or(name);
        match name.ends_with(&format!("Vec{length}")) || length == 4 && name.ends_with("Quat") {
            true => ShapeKind::Vector(items),
            false => ShapeKind::Tuple(items),
        }
    }

    /// In a level, a struct that is called `Sprite=image` may be written as its `image`.
    pub fn fields(&mut self, of: &str, names: &[impl AsRef<str>]) -> ShapeKind {
        let main = of.split_once('=').map(|(_, main)| main);
        let mut fields = Vec::new();
        let mut aliases = Vec::new();
        for name in names.iter().map(AsRef::as_ref) {
            let shape = self.inside(PathSegment::Named(name.to_owned()));
            // A "duplicate field" error uses the field's real name, which reveals aliases.
            let twice = shape
                .initial
                .clone()
                .map(|it| Value::Map(vec![(text(name), it); 2]));
            let error = twice.and_then(|twice| self.try_value(&twice).err());
            match error
                .as_deref()
                .and_then(|it| name_after(it, "duplicate field"))
            {
                Some(own) if own != name => aliases.push((own.to_owned(), name.to_owned())),
                _ => fields.push(StructField {
                    name: name.to_owned(),
                    aliases: Vec::new(),
                    shape,
                    required: false,
                    is_main: main == Some(name),
                }),
            }
        }
        for (own, alias) in aliases {
            if let Some(field) = fields.iter_mut().find(|field| field.name == own) {
                field.aliases.push(alias);
            }
        }
        while let Some(given) = struct_initial(&fields, |field| field.required)
            && let Err(error) = self.try_value(&given)
            && let Some(name) = name_after(&error, "missing field")
            && let Some(field) = fields.iter_mut().find(|it| it.name == name && !it.required)
        {
            field.required = true;
        }
        ShapeKind::Struct(fields)
    }

    pub fn variants(&mut self, names: &[impl AsRef<str>]) -> ShapeKind {
        let variant = |name: &str| {
            let holds_nothing = self.try_value(&text(name)).is_ok();
            let data = (!holds_nothing).then(|| self.inside(PathSegment::Named(name.to_owned())));
            Variant {
                name: name.to_owned(),
                data: data.filter(|data| data.form != ShapeKind::Unit),
            }
        };
        ShapeKind::Enum(names.iter().map(AsRef::as_ref).map(variant).collect())
    }

    pub fn with_first_accepted(
        &self,
        form: ShapeKind,
        guesses: impl IntoIterator<Item = Value>,
    ) -> TypeShape {
        let initial = guesses.into_iter().find(|it| self.try_value(it).is_ok());
        TypeShape { form, initial }
    }

    /// A shape of this form, whose initial value is the simplest one that the type accepts.
    pub fn shape_with_initial(&self, form: ShapeKind) -> TypeShape {
        let guesses = match &form {
            ShapeKind::Any => Vec::from_iter(self.guess_value()),
            ShapeKind::Unit => vec![Value::Null],
            ShapeKind::Bool => vec![Value::Bool(false), Value::Bool(true)],
            ShapeKind::Integer { .. } => [0, 1, 2, 100].map(Value::Unsigned).into(),
            ShapeKind::Float => [0.0, 1.0, 0.5, 100.0].map(Value::Float).into(),
            ShapeKind::Text | ShapeKind::Asset | ShapeKind::Char => ["", "a", "0"].map(text).into(),
            ShapeKind::Color => Vec::from_iter(to_value(&Color::WHITE)),
            ShapeKind::Entity => vec![Value::Entity(dead_entity())],
            ShapeKind::Option(_) => vec![Value::Null],
            ShapeKind::Vector(items) | ShapeKind::Tuple(items) => {
                let initials = items
                    .iter()
                    .map(|item| item.initial.clone())
                    .collect::<Option<_>>();
                Vec::from_iter(initials.map(Value::Seq))
            }
            ShapeKind::List(item) => {
                let of_length = |length| Some(Value::Seq(vec![item.initial.clone()?; length]));
                let longer = (1..=4).chain(MAX_TUPLE + 1..=32).filter_map(of_length);
                Vec::from_iter([Value::Seq(Vec::new())].into_iter().chain(longer))
            }
            ShapeKind::Map(..) => vec![Value::Map(Vec::new())],
            ShapeKind::Struct(fields) => {
                let with = |name: &str| struct_initial(fields, |it| it.required || it.name == name);
                let one_more = fields.iter().filter_map(|field| with(&field.name));
                let all = struct_initial(fields, |_| true);
                Vec::from_iter(with("").into_iter().chain(one_more).chain(all))
            }
            ShapeKind::Enum(variants) => variants
                .iter()
                .filter_map(|it| it.initial_for(None))
                .collect(),
            ShapeKind::OneOf(shapes) => shapes
                .iter()
                .rev()
                .filter_map(|it| it.initial.clone())
                .collect(),
        };
        // A type that validates its parts together often rejects all zeros.
        let ones = Vec::from_iter(guesses.iter().cloned().map(with_ones));
        self.with_first_accepted(form, guesses.into_iter().chain(ones))
    }
}

impl TypeShape {
    pub(super) fn unknown() -> TypeShape {
        TypeShape {
            form: ShapeKind::Any,
            initial: None,
        }
    }
}

fn struct_initial(
    fields: &[StructField],
    is_given: impl Fn(&StructField) -> bool,
) -> Option<Value> {
    let given = fields.iter().filter(|field| is_given(field));
    let entries = given.map(|field| Some((text(&field.name), field.shape.initial.clone()?)));
    entries.collect::<Option<_>>().map(Value::Map)
}

fn with_ones(value: Value) -> Value {
    match value {
        Value::Unsigned(0) => Value::Unsigned(1),
        Value::Float(0.0) => Value::Float(1.0),
        Value::Seq(items) => Value::Seq(items.into_iter().map(with_ones).collect()),
        Value::Map(entries) => Value::Map(
            entries
                .into_iter()
                .map(|it| (it.0, with_ones(it.1)))
                .collect(),
        ),
        other => other,
    }
}
