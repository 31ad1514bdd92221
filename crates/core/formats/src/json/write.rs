//! Appends the pieces of strict JSON to a string.

use std::fmt::Write;

/// An array's brackets, for [`push_list`].
pub const ARRAY: [char; 2] = ['[', ']'];
/// An object's brackets, for [`push_list`].
pub const OBJECT: [char; 2] = ['{', '}'];

/// Appends an object's key and its colon.
pub fn push_key(out: &mut String, key: &str) {
    push_string(out, key);
    out.push_str(": ");
}

/// A string, quoted and escaped.
pub fn json_string(text: &str) -> String {
    serde_json::to_string(text).expect("every string has a JSON form")
}

/// Appends a [`json_string`].
pub fn push_string(out: &mut String, text: &str) {
    out.push_str(&json_string(text));
}

/// Appends the shortest number that reads back as `value`, or a string where JSON has no number.
pub fn push_float(out: &mut String, value: f64) {
    match value {
        f64::INFINITY => out.push_str("\"Infinity\""),
        f64::NEG_INFINITY => out.push_str("\"-Infinity\""),
        _ if value.is_nan() => out.push_str("\"NaN\""),
        _ => write!(out, "{value:?}").expect("a string takes any text"),
    }
}

/// The float that [`push_float`] writes as this string.
pub fn non_finite(text: &str) -> Option<f64> {
    match text {
        "Infinity" => Some(f64::INFINITY),
        "-Infinity" => Some(f64::NEG_INFINITY),
        "NaN" => Some(f64::NAN),
        _ => None,
    }
}

/// Appends items between `brackets`: on one line, or each on its own at `indent` levels.
pub fn push_list<T, E>(
    out: &mut String,
    brackets: [char; 2],
    indent: Option<usize>,
    items: impl IntoIterator<Item = T>,
    mut push: impl FnMut(&mut String, T) -> Result<(), E>,
) -> Result<(), E> {
    let new_line = |out: &mut String, levels: usize| {
        out.push('\n');
        out.extend(std::iter::repeat_n("  ", levels));
    };
    out.push(brackets[0]);
    let mut any = false;
    for item in items {
        if any {
            out.push_str(if indent.is_some() { "," } else { ", " });
        }
        if let Some(levels) = indent {
            new_line(out, levels);
        }
        push(out, item)?;
        any = true;
    }
    if let Some(levels) = indent.filter(|_| any) {
        new_line(out, levels - 1);
    }
    out.push(brackets[1]);
    Ok(())
}
