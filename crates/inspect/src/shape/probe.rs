//! Finds out what a type that asks for "anything" takes, by offering it each kind of value and
//! reading its refusals. serde words those the same for every type.

use quadrille_ecs::value::Value;

use super::trace::{Tracer, text};
use super::{Form, Shape, nobody};

/// No field or variant is called this.
const NONSENSE: &str = "\u{1}";
/// How many fields are guessed at for a type that names them only as it misses them.
const MAX_GUESSED: usize = 32;

/// The first name in backquotes after `phrase`, if the refusal starts so and is of the value itself.
pub(super) fn name_after<'r>(refusal: &'r str, phrase: &str) -> Option<&'r str> {
    let rest = refusal.strip_prefix(phrase)?.strip_prefix(" `")?;
    rest.strip_suffix('`').filter(|name| !name.contains('`'))
}

/// The names that a refusal of nonsense lists in its place.
fn choices(refusal: &str, phrase: &str) -> Option<Vec<String>> {
    let rest = refusal.strip_prefix(&format!("{phrase} `{NONSENSE}`"))?;
    let names = rest.split(" in `").next()?.split('`').skip(1).step_by(2);
    Some(names.map(str::to_owned).collect())
}

impl Tracer {
    /// Whether the type takes values of this one's kind, if not this very one.
    fn takes_kind(&self, value: Value) -> bool {
        let verdict = self.offer(&value);
        !verdict.is_err_and(|it| it.starts_with("invalid type") && !it.contains(" in `"))
    }

    pub fn probe(&mut self, expecting: &str) -> Form {
        let (null, flag) = (Value::Null, Value::Bool(true));
        let (takes_null, takes_bool) = (self.takes_kind(null), self.takes_kind(flag));
        // serde's buffer takes everything, and the type behind it refuses in its own words.
        if expecting == "any value" || takes_null && takes_bool {
            return Form::Any;
        }
        let mut forms = Vec::new();
        forms.extend(takes_null.then_some(Form::Unit));
        forms.extend(takes_bool.then_some(Form::Bool));
        if self.takes_kind(Value::Float(0.5)) {
            forms.push(Form::Float);
        } else if self.takes_kind(Value::Unsigned(1)) {
            let min = if self.takes_kind(Value::Negative(-1)) {
                i64::MIN
            } else {
                0
            };
            let (min, max) = (min.into(), u64::MAX.into());
            forms.push(Form::Integer { min, max });
        }
        let takes_map = self.takes_kind(Value::Map(Vec::new()));
        let as_map = takes_map.then(|| self.probe_map()).flatten();
        let refusal = self.offer(&text(NONSENSE)).err();
        match refusal.and_then(|refusal| choices(&refusal, "unknown variant")) {
            Some(_) if matches!(as_map, Some(Form::Enum(_))) => {}
            Some(names) => forms.push(self.variants(&names)),
            None if self.takes_kind(text("a")) => forms.push(Form::Text),
            None => {}
        }
        if self.takes_kind(Value::Seq(Vec::new())) {
            // The items of a sequence that cannot be empty may each be of another kind.
            forms.push(match self.offer(&Value::Seq(Vec::new())) {
                Ok(()) => self.list(),
                Err(_) => Form::List(Box::new(Shape::unknown())),
            });
        }
        let any_map = || Form::Map(Box::new(Shape::unknown()), Box::new(Shape::unknown()));
        forms.extend(as_map.or(takes_map.then(any_map)));
        match forms.len() {
            0 | 1 => forms.pop().unwrap_or(Form::Any),
            _ => Form::OneOf(forms.into_iter().map(|form| self.started(form)).collect()),
        }
    }

    /// The struct or the enum that a map is read as, if the type names its choices.
    pub fn probe_map(&mut self) -> Option<Form> {
        let nonsense = Value::Map(vec![(text(NONSENSE), Value::Null)]);
        let refusal = self.offer(&nonsense).err()?;
        match choices(&refusal, "unknown field").filter(|names| !names.is_empty()) {
            Some(names) => Some(self.fields("", &names)),
            None => Some(self.variants(&choices(&refusal, "unknown variant")?)),
        }
    }

    /// A value that a type of no known form takes: a plain one, or a map of the fields that it
    /// misses, each with the first plain value that gets it further.
    pub fn grope(&self) -> Option<Value> {
        let plain = [
            Value::Null,
            Value::Unsigned(0),
            Value::Bool(false),
            text(""),
            Value::Seq(Vec::new()),
            Value::Seq(vec![Value::Float(0.0); 2]),
            Value::Map(Vec::new()),
            Value::Entity(nobody()),
        ];
        if let Some(found) = plain.iter().find(|it| self.offer(it).is_ok()) {
            return Some(found.clone());
        }
        let mut value = Value::Map(Vec::new());
        for _ in 0..MAX_GUESSED {
            let Err(refusal) = self.offer(&value) else {
                return Some(value);
            };
            let name = name_after(&refusal, "missing field")?;
            let with = |guess: &Value| {
                let mut value = value.clone();
                value.set_field(name, guess.clone());
                value
            };
            let refusal = self.offer(&with(&text(NONSENSE))).err();
            let variants = refusal.and_then(|refusal| choices(&refusal, "unknown variant"));
            let variants = Vec::from_iter(variants.iter().flatten().map(|name| text(name)));
            let gets_further = |value: &Value| match self.offer(value) {
                Err(refusal) => name_after(&refusal, "missing field").is_some_and(|it| it != name),
                Ok(()) => true,
            };
            value = variants.iter().chain(&plain).map(with).find(gets_further)?;
        }
        None
    }
}
