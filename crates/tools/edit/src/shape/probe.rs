//! Finds out what a type that calls `deserialize_any` accepts, by trying each kind of value on it
//! and parsing the errors. serde words those the same for every type.

use quadrille_ecs::value::Value;

use super::trace::{Tracer, text};
use super::{ShapeKind, TypeShape, dead_entity};

/// No field or variant is called this.
const NONSENSE: &str = "\u{1}";
/// The most fields to guess for a type that reveals them only through "missing field" errors.
const MAX_GUESSED: usize = 32;

/// The name in backquotes after `phrase`, if the error starts with that and is about the value
/// itself, not a part of it.
pub(super) fn name_after<'r>(error: &'r str, phrase: &str) -> Option<&'r str> {
    let rest = error.strip_prefix(phrase)?.strip_prefix(" `")?;
    rest.strip_suffix('`').filter(|name| !name.contains('`'))
}

/// The valid names that are listed in the error for `NONSENSE`.
fn choices(error: &str, phrase: &str) -> Option<Vec<String>> {
    let rest = error.strip_prefix(&format!("{phrase} `{NONSENSE}`"))?;
    let names = rest.split(" in `").next()?.split('`').skip(1).step_by(2);
    Some(names.map(str::to_owned).collect())
}

impl Tracer {
    /// Whether the type accepts values of this kind, even if it rejects this particular one.
    fn takes_kind(&self, value: Value) -> bool {
        let verdict = self.try_value(&value);
        !verdict.is_err_and(|it| it.starts_with("invalid type") && !it.contains(" in `"))
    }

    pub fn probe(&mut self, expecting: &str) -> ShapeKind {
        let (null, flag) = (Value::Null, Value::Bool(true));
        let (takes_null, takes_bool) = (self.takes_kind(null), self.takes_kind(flag));
        // serde's buffer accepts everything, and the type behind it words its own errors.
        if expecting == "any value" || takes_null && takes_bool {
            return ShapeKind::Any;
        }
        let mut forms = Vec::new();
        forms.extend(takes_null.then_some(ShapeKind::Unit));
        forms.extend(takes_bool.then_some(ShapeKind::Bool));
        if self.takes_kind(Value::Float(0.5)) {
            forms.push(ShapeKind::Float);
        } else if self.takes_kind(Value::Unsigned(1)) {
            let min = if self.takes_kind(Value::Negative(-1)) {
                i64::MIN
            } else {
                0
            };
            let (min, max) = (min.into(), u64::MAX.into());
            forms.push(ShapeKind::Integer { min, max });
        }
        let takes_map = self.takes_kind(Value::Map(Vec::new()));
        let as_map = takes_map.then(|| self.probe_map()).flatten();
        let error = self.try_value(&text(NONSENSE)).err();
        match error.and_then(|error| choices(&error, "unknown variant")) {
            Some(_) if matches!(as_map, Some(ShapeKind::Enum(_))) => {}
            Some(names) => forms.push(self.variants(&names)),
            None if self.takes_kind(text("a")) => forms.push(ShapeKind::Text),
            None => {}
        }
        if self.takes_kind(Value::Seq(Vec::new())) {
            // The items of a sequence that cannot be empty may each be of another kind.
            forms.push(match self.try_value(&Value::Seq(Vec::new())) {
                Ok(()) => self.list(),
                Err(_) => ShapeKind::List(Box::new(TypeShape::unknown())),
            });
        }
        let any_map = || {
            ShapeKind::Map(
                Box::new(TypeShape::unknown()),
                Box::new(TypeShape::unknown()),
            )
        };
        forms.extend(as_map.or(takes_map.then(any_map)));
        match forms.len() {
            0 | 1 => forms.pop().unwrap_or(ShapeKind::Any),
            _ => ShapeKind::OneOf(
                forms
                    .into_iter()
                    .map(|form| self.shape_with_initial(form))
                    .collect(),
            ),
        }
    }

    /// The struct or the enum that a map is read as, if the type names its choices.
    pub fn probe_map(&mut self) -> Option<ShapeKind> {
        let nonsense = Value::Map(vec![(text(NONSENSE), Value::Null)]);
        let error = self.try_value(&nonsense).err()?;
        match choices(&error, "unknown field").filter(|names| !names.is_empty()) {
            Some(names) => Some(self.fields("", &names)),
            None => Some(self.variants(&choices(&error, "unknown variant")?)),
        }
    }

    /// Guesses a value for a type of unknown form. It tries simple values, and then builds a map
    /// from the "missing field" errors, giving each field the first simple value that gets past it.
    pub fn guess_value(&self) -> Option<Value> {
        let plain = [
            Value::Null,
            Value::Unsigned(0),
            Value::Bool(false),
            text(""),
            Value::Seq(Vec::new()),
            Value::Seq(vec![Value::Float(0.0); 2]),
            Value::Map(Vec::new()),
            Value::Entity(dead_entity()),
        ];
        if let Some(found) = plain.iter().find(|it| self.try_value(it).is_ok()) {
            return Some(found.clone());
        }
        let mut value = Value::Map(Vec::new());
        for _ in 0..MAX_GUESSED {
            let Err(error) = self.try_value(&value) else {
                return Some(value);
            };
            let name = name_after(&error, "missing field")?;
            let with = |guess: &Value| {
                let mut value = value.clone();
                value.set_field(name, guess.clone());
                value
            };
            let error = self.try_value(&with(&text(NONSENSE))).err();
            let variants = error.and_then(|error| choices(&error, "unknown variant"));
            let variants = Vec::from_iter(variants.iter().flatten().map(|name| text(name)));
            let gets_further = |value: &Value| match self.try_value(value) {
                Err(error) => name_after(&error, "missing field").is_some_and(|it| it != name),
                Ok(()) => true,
            };
            value = variants.iter().chain(&plain).map(with).find(gets_further)?;
        }
        None
    }
}
