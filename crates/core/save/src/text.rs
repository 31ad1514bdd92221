//! The text format of saves and profiles: a tree of values as strict JSON, whose first key gives
//! the kind of file and its format version.
//!
//! What JSON cannot say is an object with one key that starts with `$`. A map that could be taken
//! for one of those, or whose keys are not all strings, is written as `$map`.

use std::fmt::Write;

use quadrille_ecs::value::{MAX_DEPTH, Value};
use quadrille_ecs::{Error, Result};
use quadrille_formats::json::{
    ARRAY, Fault, JsonKind, JsonNode, JsonTree, OBJECT, non_finite, push_float, push_key,
    push_list, push_string,
};
use quadrille_formats::text::decode_any_size;

use crate::limits::other_version;

const FORMS: [&str; 5] = ["$bytes", "$entity", "$float", "$map", "$some"];
/// A `$map` takes three levels for one, and the file has a few of its own around a value.
const MAX_JSON_DEPTH: usize = 3 * MAX_DEPTH + 8;
/// A value of more parts than this is spread over lines.
const PARTS_ON_A_LINE: usize = 24;

/// `what` is `save` or `profile`, and `tree` is a struct.
pub(crate) fn write(what: &str, format: u32, tree: Value) -> Result<String> {
    let mark = (
        Value::String(format!("quadrille_{what}").into()),
        Value::Unsigned(format.into()),
    );
    let Value::Map(mut entries) = tree else {
        return Err(Error::new(format!("a {what} is a struct")));
    };
    entries.insert(0, mark);
    let mut out = String::new();
    push_object(&mut out, &entries, Some(1), 1)?;
    Ok(out + "\n")
}

/// What is left of `budget` after the parts of `value`, if they fit.
fn fit(budget: usize, value: &Value) -> Option<usize> {
    let budget = budget.checked_sub(1)?;
    match value {
        Value::Seq(items) => items.iter().try_fold(budget, fit),
        Value::Map(entries) => entries
            .iter()
            .try_fold(budget, |left, (key, value)| fit(fit(left, key)?, value)),
        _ => Some(budget),
    }
}

fn push_form(out: &mut String, form: &str, push: impl FnOnce(&mut String) -> Result) -> Result {
    out.push('{');
    push_key(out, form);
    push(out)?;
    Ok(out.write_char('}')?)
}

fn push_object(
    out: &mut String,
    entries: &[(Value, Value)],
    lines: Option<usize>,
    indent: usize,
) -> Result {
    push_list(out, OBJECT, lines, entries, |out, (key, value)| {
        push_key(out, key.as_str().unwrap_or_default());
        push_value(out, value, indent + 1)
    })
}

fn push_value(out: &mut String, value: &Value, indent: usize) -> Result {
    let lines = fit(PARTS_ON_A_LINE, value).is_none().then_some(indent);
    let push = |out: &mut String, inner| push_value(out, inner, indent + 1);
    match value {
        Value::Null => out.push_str("null"),
        Value::Bool(value) => write!(out, "{value}")?,
        Value::Unsigned(number) => write!(out, "{number}")?,
        Value::Negative(number) => write!(out, "{number}")?,
        Value::Float(number) if number.is_finite() => push_float(out, *number),
        Value::String(text) => push_string(out, text),
        Value::Seq(items) => push_list(out, ARRAY, lines, items, push)?,
        Value::Map(entries) if is_plain(entries) => push_object(out, entries, lines, indent)?,
        Value::Map(entries) => push_form(out, "$map", |out| {
            push_list(out, ARRAY, lines, entries, |out, (key, value)| {
                push_list(out, ARRAY, None, [key, value], push)
            })
        })?,
        Value::Some(inner) => push_form(out, "$some", |out| push(out, inner))?,
        Value::Entity(entity) => push_form(out, "$entity", |out| Ok(write!(out, "\"{entity}\"")?))?,
        Value::Float(number) => push_form(out, "$float", |out| {
            push_float(out, *number);
            Ok(())
        })?,
        Value::Bytes(bytes) => push_form(out, "$bytes", |out| {
            push_list(out, ARRAY, None, bytes, |out, byte| {
                Ok(write!(out, "{byte}")?)
            })
        })?,
        _ => return Err(Error::new(format!("JSON cannot hold {value:?}"))),
    }
    Ok(())
}

/// Whether a map can be an object. A multimap cannot, as an object's keys must differ.
fn is_plain(entries: &[(Value, Value)]) -> bool {
    let keys = entries
        .iter()
        .map(|(key, _)| key.as_str().filter(|key| !key.starts_with('$')));
    keys.collect::<Option<Vec<_>>>().is_some_and(|mut keys| {
        keys.sort_unstable();
        keys.windows(2).all(|pair| pair[0] != pair[1])
    })
}

/// Reads any format from 1 to `newest`.
pub(crate) fn read(what: &str, newest: u32, name: &str, bytes: &[u8]) -> Result<Value> {
    let tree = JsonTree::parse(
        name.to_owned(),
        decode_any_size(name, bytes)?,
        MAX_JSON_DEPTH,
    )?;
    let (root, mark) = (tree.root(), format!("quadrille_{what}"));
    let Some(version) = root.get(&mark).filter(|_| root.kind() == JsonKind::Object) else {
        return Err(root
            .fault(format!("the file is not a {what}: it has no `{mark}`"))
            .into());
    };
    version.require(JsonKind::Number, "the number of a format")?;
    if !(1..=newest).any(|format| version.raw().parse() == Ok(f64::from(format))) {
        return Err(version.fault(other_version(version.shown(), newest)).into());
    }
    root.check_all_keys()?;
    Ok(map_of(
        root.entries()
            .filter(|&(_, value)| value != version)
            .map(Ok),
    )?)
}

fn value_of(node: JsonNode) -> Result<Value, Fault> {
    Ok(match (node.kind(), node.only_entry()) {
        (JsonKind::Null, _) => Value::Null,
        (JsonKind::Bool(value), _) => Value::Bool(value),
        (JsonKind::Number, _) => {
            number_of(node.raw()).ok_or_else(|| node.expected("a smaller number"))?
        }
        (JsonKind::String, _) => Value::String(node.text().into_owned().into()),
        (JsonKind::Array, _) => Value::Seq(node.items().map(value_of).collect::<Result<_, _>>()?),
        (JsonKind::Object, Some((form, inner))) if form.text().starts_with('$') => {
            form_of(form, inner)?
        }
        (JsonKind::Object, _) => map_of(node.entries().map(Ok))?,
    })
}

fn map_of<'t>(
    entries: impl Iterator<Item = Result<(JsonNode<'t>, JsonNode<'t>), Fault<'t>>>,
) -> Result<Value, Fault<'t>> {
    let entries =
        entries.map(|entry| entry.and_then(|(key, value)| Ok((value_of(key)?, value_of(value)?))));
    entries.collect::<Result<_, _>>().map(Value::Map)
}

fn number_of(text: &str) -> Option<Value> {
    if text.contains(['.', 'e', 'E']) || text == "-0" {
        return text
            .parse()
            .ok()
            .filter(|number: &f64| number.is_finite())
            .map(Value::Float);
    }
    text.parse()
        .map(Value::Unsigned)
        .or_else(|_| text.parse().map(Value::Negative))
        .ok()
}

fn form_of<'t>(form: JsonNode<'t>, inner: JsonNode<'t>) -> Result<Value, Fault<'t>> {
    let items = || {
        inner
            .require(JsonKind::Array, "an array")
            .map(JsonNode::items)
    };
    match &*form.text() {
        "$map" => map_of(items()?.map(JsonNode::pair)),
        "$some" => Ok(Value::Some(Box::new(value_of(inner)?))),
        "$float" => non_finite(&inner.text())
            .map(Value::Float)
            .ok_or_else(|| inner.expected("\"Infinity\", \"-Infinity\" or \"NaN\"")),
        "$entity" => inner
            .text()
            .parse()
            .ok()
            .map(Value::Entity)
            .ok_or_else(|| inner.expected("an entity, such as \"12v1\"")),
        "$bytes" => {
            let bytes =
                items()?.map(|byte| byte.raw().parse().map_err(|_| byte.expected("a byte")));
            bytes.collect::<Result<_, _>>().map(Value::Bytes)
        }
        _ => Err(form.unknown("form", FORMS)),
    }
}
