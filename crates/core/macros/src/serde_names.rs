//! Works out the names that serde reads fields and variants by.

use quote::ToTokens;
use syn::ext::IdentExt;
use syn::punctuated::Punctuated;
use syn::{Ident, LitStr, Meta, MetaNameValue, Token};

/// The strings that `option = "…"` or `option(deserialize = "…")` give.
pub fn values(options: &[Meta], option: &str) -> Vec<LitStr> {
    side_values(options, option, "deserialize")
}

/// The strings that `option = "…"` or `option(side = "…")` give.
pub fn side_values(options: &[Meta], option: &str, side: &str) -> Vec<LitStr> {
    let value = |meta: &Meta| {
        let pair = match meta {
            Meta::List(list) => list
                .parse_args_with(Punctuated::<MetaNameValue, Token![,]>::parse_terminated)
                .ok()?
                .into_iter()
                .find(|pair| pair.path.is_ident(side))?,
            _ => meta.require_name_value().ok()?.clone(),
        };
        syn::parse2(pair.value.to_token_stream()).ok()
    };
    let named = options.iter().filter(|meta| meta.path().is_ident(option));
    named.filter_map(value).collect()
}

pub fn value(options: &[Meta], option: &str) -> Option<String> {
    values(options, option).first().map(LitStr::value)
}

/// `rule` is the `rename_all` that applies. serde takes a field to be in snake_case.
pub fn of_field(ident: &Ident, options: &[Meta], rule: Option<&str>) -> String {
    let snake = ident.unraw().to_string();
    let capitalized = |word| with_first(word, char::to_ascii_uppercase);
    let pascal = String::from_iter(snake.split('_').map(capitalized));
    value(options, "rename").unwrap_or_else(|| by_rule(rule, &snake, &snake, &pascal))
}

/// `rule` is the `rename_all` that applies. serde takes a variant to be in PascalCase.
pub fn of_variant(ident: &Ident, options: &[Meta], rule: Option<&str>) -> String {
    let (pascal, mut snake) = (ident.unraw().to_string(), String::new());
    for (place, letter) in pascal.char_indices() {
        snake.extend((place > 0 && letter.is_uppercase()).then_some('_'));
        snake.push(letter.to_ascii_lowercase());
    }
    value(options, "rename").unwrap_or_else(|| match rule {
        Some("lowercase") => pascal.to_ascii_lowercase(),
        _ => by_rule(rule, &pascal, &snake, &pascal),
    })
}

fn by_rule(rule: Option<&str>, written: &str, snake: &str, pascal: &str) -> String {
    match rule.unwrap_or_default() {
        "UPPERCASE" => written.to_ascii_uppercase(),
        "PascalCase" => pascal.to_owned(),
        "camelCase" => with_first(pascal, char::to_ascii_lowercase),
        "snake_case" => snake.to_owned(),
        "SCREAMING_SNAKE_CASE" => snake.to_ascii_uppercase(),
        "kebab-case" => snake.replace('_', "-"),
        "SCREAMING-KEBAB-CASE" => snake.to_ascii_uppercase().replace('_', "-"),
        _ => written.to_owned(),
    }
}

fn with_first(word: &str, change: fn(&char) -> char) -> String {
    let mut letters = word.chars();
    let first = letters.next().map(|letter| change(&letter));
    first.into_iter().chain(letters).collect()
}
