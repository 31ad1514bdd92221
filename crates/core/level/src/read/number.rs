//! Turns a number's text into the type that is asked for, refusing what does not fit.

use std::borrow::Cow;
use std::fmt::Display;
use std::str::FromStr;

use quadrille_formats::json::{Fault, JsonKind, JsonNode, non_finite};

/// A number, or with `quoted` a string too, since an object's keys are always strings.
fn digits<'t>(node: JsonNode<'t>, quoted: bool) -> Option<Cow<'t, str>> {
    let text = node.text();
    let is_number = match node.kind() {
        JsonKind::String => {
            quoted && text.parse::<f64>().is_ok() && text.ends_with(|c: char| c.is_ascii_digit())
        }
        kind => kind == JsonKind::Number,
    };
    is_number.then_some(text)
}

/// Rewrites a whole number such as `5.0` or `1e3` as plain digits, without rounding it.
fn whole(text: &str) -> Option<String> {
    // More digits than any integer type holds.
    const TOO_MANY: i64 = 40;
    let (mantissa, exponent) = text.split_once(['e', 'E']).unwrap_or((text, "0"));
    let (integer, fraction) = mantissa.split_once('.').unwrap_or((mantissa, ""));
    let all = format!("{integer}{fraction}");
    let kept = all.trim_end_matches('0');
    if matches!(kept, "" | "-") {
        return Some("0".into());
    }
    let shift = i64::from(exponent.parse::<i32>().ok()?) + integer.len() as i64 - kept.len() as i64;
    Some(format!(
        "{kept}{}",
        "0".repeat(usize::try_from(shift.min(TOO_MANY)).ok()?)
    ))
}

pub(super) fn integer<T: FromStr + Display>(
    node: JsonNode,
    quoted: bool,
    [min, max]: [T; 2],
) -> Result<T, Fault> {
    let not_whole = || node.expected("a whole number");
    let text = digits(node, quoted).ok_or_else(not_whole)?;
    text.parse().or_else(|_| {
        let number = whole(&text).ok_or_else(not_whole)?.parse();
        number.map_err(|_| node.expected(&format!("a whole number from {min} to {max}")))
    })
}

pub(super) fn float<T: FromStr + Into<f64> + Copy>(
    node: JsonNode,
    quoted: bool,
) -> Result<T, Fault> {
    let not_a_number = || node.expected("a number");
    let Some(text) = digits(node, quoted) else {
        let text = Some(node.text()).filter(|text| non_finite(text).is_some());
        return text
            .and_then(|text| text.parse().ok())
            .ok_or_else(not_a_number);
    };
    let number: T = text.parse().map_err(|_| not_a_number())?;
    if number.into().is_infinite() {
        let kind = std::any::type_name::<T>();
        return Err(node.fault(format!("`{}` is too large for an {kind}", node.shown())));
    }
    Ok(number)
}
