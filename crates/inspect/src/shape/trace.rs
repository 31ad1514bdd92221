//! Builds a type's shape, by visiting each place in it and finding a value that it takes there.

use glam::Vec2;
use quadrille_app::{Color, Scale, Size};
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::{Value, to_value};
use quadrille_files::editing::Datum;

use super::probe::name_after;
use super::walker::{Finding, Hop, Request, ask, offer};
use super::{Field, Form, Shape, Variant, nobody};

/// Past these, what is left of a type is [`Form::Any`].
const MAX_DEPTH: usize = 24;
const MAX_PLACES: usize = 10_000;
/// A longer array is taken for a list, as each of its items costs a walk past the others.
const MAX_TUPLE: usize = 16;

/// What the engine's own hand-written types say that they expect.
const COLOR: &str = "a colour";
pub(super) const ASSET: &str = "the path of a file";

pub(super) fn shape_of(datum: Datum) -> Shape {
    let mut tracer = Tracer {
        datum,
        way: Vec::new(),
        enclosing: Vec::new(),
        places: 0,
    };
    let mut shape = tracer.shape();
    // The type fills in its defaults.
    let start = visible_start(datum).or(shape.start);
    shape.start = start.and_then(|start| datum.normalize(&start).ok());
    shape
}

/// For the built-ins that would hide their entity if they began at zero.
fn visible_start(datum: Datum) -> Option<Value> {
    let side = match datum.component()? {
        kind if kind == ComponentType::of::<Size>() => 32.0,
        kind if kind == ComponentType::of::<Scale>() => 1.0,
        _ => return None,
    };
    to_value(&Vec2::splat(side)).ok()
}

pub(super) struct Tracer {
    datum: Datum,
    way: Vec<Hop>,
    /// What marks the types that the place is inside.
    enclosing: Vec<String>,
    places: usize,
}

pub(super) fn text(text: &str) -> Value {
    Value::String(text.to_owned().into())
}

impl Tracer {
    pub fn offer(&self, value: &Value) -> Result<(), String> {
        offer(self.datum, &self.way, value)
    }

    pub fn inside(&mut self, hop: Hop) -> Shape {
        self.way.push(hop);
        let shape = self.shape();
        self.way.pop();
        shape
    }

    fn shape(&mut self) -> Shape {
        let finding = ask(self.datum, &self.way);
        let mut marks = Vec::from_iter(finding.newtypes.iter().map(|name| name.to_string()));
        match finding.request {
            Some(Request::Struct(name, parts) | Request::Enum(name, parts)) if !name.is_empty() => {
                marks.push(format!("{name}{parts:?}"));
            }
            Some(Request::Any) => marks.push(finding.expecting.clone()),
            _ => {}
        }
        self.places += 1;
        let is_too_far = marks.iter().any(|mark| self.enclosing.contains(mark))
            || self.way.len() > MAX_DEPTH
            || self.places > MAX_PLACES;
        let mut shape = match &finding.request {
            Some(Request::Enum(_, names)) if is_too_far => {
                self.with_start(Form::Any, names.iter().map(|name| text(name)))
            }
            Some(request) if !is_too_far => {
                let outer = self.enclosing.len();
                self.enclosing.extend(marks);
                let form = self.form(request, &finding);
                self.enclosing.truncate(outer);
                self.started(form)
            }
            _ => self.started(Form::Any),
        };
        for _ in 0..finding.options {
            let (inner, form) = (shape.start.clone(), Form::Option(Box::new(shape)));
            shape = self.with_start(form, [Value::Null].into_iter().chain(inner));
        }
        shape
    }

    fn form(&mut self, request: &Request, finding: &Finding) -> Form {
        let expecting = &*finding.expecting;
        match *request {
            _ if expecting.contains("tagged enum") => Form::Any,
            Request::Any if expecting.starts_with(COLOR) => Form::Color,
            Request::Text if expecting == ASSET => Form::Asset,
            Request::Any => self.probe(expecting),
            Request::Bytes => Form::Any,
            Request::Unit | Request::NoData => Form::Unit,
            Request::Bool => Form::Bool,
            Request::Integer(min, max) => Form::Integer { min, max },
            Request::Float => Form::Float,
            Request::Text => Form::Text,
            Request::Char => Form::Char,
            Request::Entity => Form::Entity,
            Request::List => self.list(),
            Request::Tuple(name, length) => self.tuple(name, length),
            // A struct that does not list its fields, such as one with a flattened field.
            Request::Map if expecting.starts_with("struct ") => {
                self.probe_map().unwrap_or(Form::Any)
            }
            Request::Map => self.map(),
            Request::Struct(name, fields) => self.fields(name, fields),
            Request::Enum(_, variants) => self.variants(variants),
        }
    }

    pub fn list(&mut self) -> Form {
        Form::List(Box::new(self.inside(Hop::Item(Vec::new()))))
    }

    pub fn map(&mut self) -> Form {
        let key = self.inside(Hop::Key);
        let value = match key.start.clone() {
            Some(key) => self.inside(Hop::ValueOf(key)),
            None => Shape::unknown(),
        };
        Form::Map(Box::new(key), Box::new(value))
    }

    fn tuple(&mut self, name: &str, length: usize) -> Form {
        if length > MAX_TUPLE {
            return self.list();
        }
        let mut items = Vec::<Shape>::new();
        for _ in 0..length {
            let earlier = items
                .iter()
                .map(|item| item.start.clone())
                .collect::<Option<_>>();
            items.push(earlier.map_or_else(Shape::unknown, |it| self.inside(Hop::Item(it))));
        }
        let name = name.strip_suffix('A').unwrap_or(name);
        match name.ends_with(&format!("Vec{length}")) || length == 4 && name.ends_with("Quat") {
            true => Form::Vector(items),
            false => Form::Tuple(items),
        }
    }

    /// In a level, a struct that is called `Sprite=image` may be written as its `image`.
    pub fn fields(&mut self, of: &str, names: &[impl AsRef<str>]) -> Form {
        let main = of.split_once('=').map(|(_, main)| main);
        let mut fields = Vec::new();
        let mut aliases = Vec::new();
        for name in names.iter().map(AsRef::as_ref) {
            let shape = self.inside(Hop::Named(name.to_owned()));
            // Given twice, a field is refused by its own name.
            let twice = shape
                .start
                .clone()
                .map(|it| Value::Map(vec![(text(name), it); 2]));
            let refusal = twice.and_then(|twice| self.offer(&twice).err());
            match refusal
                .as_deref()
                .and_then(|it| name_after(it, "duplicate field"))
            {
                Some(own) if own != name => aliases.push((own.to_owned(), name.to_owned())),
                _ => fields.push(Field {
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
        while let Some(given) = struct_start(&fields, |field| field.required)
            && let Err(refusal) = self.offer(&given)
            && let Some(name) = name_after(&refusal, "missing field")
            && let Some(field) = fields.iter_mut().find(|it| it.name == name && !it.required)
        {
            field.required = true;
        }
        Form::Struct(fields)
    }

    pub fn variants(&mut self, names: &[impl AsRef<str>]) -> Form {
        let variant = |name: &str| {
            let holds_nothing = self.offer(&text(name)).is_ok();
            let data = (!holds_nothing).then(|| self.inside(Hop::Named(name.to_owned())));
            Variant {
                name: name.to_owned(),
                data: data.filter(|data| data.form != Form::Unit),
            }
        };
        Form::Enum(names.iter().map(AsRef::as_ref).map(variant).collect())
    }

    pub fn with_start(&self, form: Form, guesses: impl IntoIterator<Item = Value>) -> Shape {
        let start = guesses.into_iter().find(|it| self.offer(it).is_ok());
        Shape { form, start }
    }

    /// The form with the plainest value of it that the type takes.
    pub fn started(&self, form: Form) -> Shape {
        let guesses = match &form {
            Form::Any => Vec::from_iter(self.grope()),
            Form::Unit => vec![Value::Null],
            Form::Bool => vec![Value::Bool(false), Value::Bool(true)],
            Form::Integer { .. } => [0, 1, 2, 100].map(Value::Unsigned).into(),
            Form::Float => [0.0, 1.0, 0.5, 100.0].map(Value::Float).into(),
            Form::Text | Form::Asset | Form::Char => ["", "a", "0"].map(text).into(),
            Form::Color => Vec::from_iter(to_value(&Color::WHITE)),
            Form::Entity => vec![Value::Entity(nobody())],
            Form::Option(_) => vec![Value::Null],
            Form::Vector(items) | Form::Tuple(items) => {
                let starts = items
                    .iter()
                    .map(|item| item.start.clone())
                    .collect::<Option<_>>();
                Vec::from_iter(starts.map(Value::Seq))
            }
            Form::List(item) => {
                let of_length = |length| Some(Value::Seq(vec![item.start.clone()?; length]));
                let longer = (1..=4).chain(MAX_TUPLE + 1..=32).filter_map(of_length);
                Vec::from_iter([Value::Seq(Vec::new())].into_iter().chain(longer))
            }
            Form::Map(..) => vec![Value::Map(Vec::new())],
            Form::Struct(fields) => {
                let with = |name: &str| struct_start(fields, |it| it.required || it.name == name);
                let one_more = fields.iter().filter_map(|field| with(&field.name));
                let all = struct_start(fields, |_| true);
                Vec::from_iter(with("").into_iter().chain(one_more).chain(all))
            }
            Form::Enum(variants) => variants
                .iter()
                .filter_map(|it| it.start_for(None))
                .collect(),
            Form::OneOf(shapes) => shapes
                .iter()
                .rev()
                .filter_map(|it| it.start.clone())
                .collect(),
        };
        // A type that checks its parts together mostly refuses zeros.
        let ones = Vec::from_iter(guesses.iter().cloned().map(with_ones));
        self.with_start(form, guesses.into_iter().chain(ones))
    }
}

impl Shape {
    pub(super) fn unknown() -> Shape {
        Shape {
            form: Form::Any,
            start: None,
        }
    }
}

fn struct_start(fields: &[Field], is_given: impl Fn(&Field) -> bool) -> Option<Value> {
    let given = fields.iter().filter(|field| is_given(field));
    let entries = given.map(|field| Some((text(&field.name), field.shape.start.clone()?)));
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
