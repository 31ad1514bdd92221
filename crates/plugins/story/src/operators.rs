//! Makes ink's operators safe, and the same on every machine, by having a compiled story call these functions.
//!
//! Left alone, its arithmetic panics or wraps as the build has it, `POW` is the system's, and the order of a hash map chooses
//! among a list's items of equal value.

use bladeink::ink_list::InkList;
use bladeink::story::Story;
use bladeink::story::error::StoryError;
use bladeink::story::external_functions::ExternalFunctionError;
use bladeink::value_type::ValueType;
use serde_json::{Value as Json, json};

const PREFIX: &str = "quadrille ";
/// These are checked, and then left to ink.
const CHECKED: [&str; 6] = ["+", "-", "*", "/", "%", "rnd"];
/// These are replaced.
const REPLACED: [&str; 4] = ["POW", "lrnd", "LIST_MIN", "LIST_MAX"];
const LONGEST_TEXT: usize = 64 << 10;

/// Paths count the items of an array, so each operator is replaced by one item, which may be a container of several.
pub(crate) fn rewrite(code: &mut Json) {
    match code {
        Json::Array(items) => {
            items
                .iter_mut()
                .for_each(|item| match item.as_str().and_then(stand_in) {
                    Some(new) => *item = new,
                    None => rewrite(item),
                })
        }
        // Its other keys have names as their values.
        Json::Object(entries) => entries.values_mut().for_each(rewrite),
        _ => {}
    }
}

fn stand_in(operator: &str) -> Option<Json> {
    let call = |count: u32| json!({ "x()": format!("{PREFIX}{operator}"), "exArgs": count });
    Some(match operator {
        "POW" => call(2),
        "LIST_MIN" | "LIST_MAX" => call(1),
        "lrnd" => json!([0, 999_999_999, "rnd", call(2), null]),
        _ if CHECKED.contains(&operator) => {
            let [a, b] = ["a", "b"].map(|it| format!("{PREFIX}{it}"));
            let [get_a, get_b] = [&a, &b].map(|it| json!({ "VAR?": it }));
            json!([{ "temp=": b }, { "temp=": a }, get_a, get_b, call(2), "pop", get_a, get_b, operator, null])
        }
        _ => return None,
    })
}

pub(crate) fn bind(story: &mut Story) -> Result<(), StoryError> {
    CHECKED
        .into_iter()
        .chain(REPLACED)
        .try_for_each(|operator| {
            let run = move |_: &str, args: &[ValueType]| {
                run(operator, args)
                    .map(Some)
                    .map_err(ExternalFunctionError::new)
            };
            story.bind_external_function(&format!("{PREFIX}{operator}"), run, true)
        })
}

fn run(operator: &str, args: &[ValueType]) -> Result<ValueType, String> {
    match (operator, args) {
        ("LIST_MIN", [ValueType::List(list)]) => Ok(item_of(list, |_| 0)),
        ("LIST_MAX", [ValueType::List(list)]) => Ok(item_of(list, |count| count - 1)),
        ("lrnd", [ValueType::List(list), ValueType::Int(luck)]) => {
            Ok(item_of(list, |count| *luck as usize % count))
        }
        ("POW", [base, exponent]) => match [base, exponent].map(ValueType::coerce_to_float) {
            [Ok(base), Ok(exponent)] => finite(quadrille_math::powf(base, exponent), operator),
            _ => Err("`POW` takes two numbers".into()),
        },
        (_, [a, b]) if CHECKED.contains(&operator) => check(operator, a, b),
        _ => Err("a function of lists has been given something else".into()),
    }
}

fn item_of(list: &InkList, choose: impl Fn(usize) -> usize) -> ValueType {
    let mut items = Vec::from_iter(&list.items);
    items.sort_by_key(|(item, value)| (**value, item.get_full_name()));
    let chosen = (!items.is_empty()).then(|| items[choose(items.len())]);
    ValueType::List(chosen.map_or_else(InkList::new, |(item, value)| {
        InkList::from_single_element((item.clone(), *value))
    }))
}

fn finite(number: f32, operator: &str) -> Result<ValueType, String> {
    match number.is_finite() {
        true => Ok(ValueType::Float(number)),
        false => Err(format!(
            "`{operator}` gives no number, or one that is too large"
        )),
    }
}

/// What it returns counts for nothing.
fn check(operator: &str, a: &ValueType, b: &ValueType) -> Result<ValueType, String> {
    let whole = |it: &ValueType| match it {
        ValueType::Int(number) => Some(*number),
        ValueType::Bool(is_true) => Some((*is_true).into()),
        _ => None,
    };
    let length = |it: &ValueType| {
        if let ValueType::String(text) = it {
            text.string.len()
        } else {
            0
        }
    };
    match (
        whole(a).zip(whole(b)),
        [a, b].map(ValueType::coerce_to_float),
    ) {
        _ if length(a) + length(b) > LONGEST_TEXT => {
            Err(format!("a text may have {LONGEST_TEXT} bytes"))
        }
        (Some((a, b)), _) => {
            let result = match operator {
                "+" => a.checked_add(b),
                "-" => a.checked_sub(b),
                "*" => a.checked_mul(b),
                "rnd" => b.checked_sub(a).and_then(|it| it.checked_add(1)),
                _ if b == 0 => return Err(format!("{a} is divided by 0")),
                _ => a.checked_div(b),
            };
            result
                .map(ValueType::Int)
                .ok_or_else(|| format!("{a} and {b} give a number that is too large"))
        }
        (None, [Ok(a), Ok(b)]) => {
            let results = [
                ("+", a + b),
                ("-", a - b),
                ("*", a * b),
                ("/", a / b),
                ("%", a % b),
            ];
            finite(
                results
                    .into_iter()
                    .find(|it| it.0 == operator)
                    .map_or(0.0, |it| it.1),
                operator,
            )
        }
        _ => Ok(ValueType::Int(0)),
    }
}
