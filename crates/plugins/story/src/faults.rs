//! Finds mistakes in a compiled story that ink's compiler lets through.

use bladeink::story::Story;
use quadrille_ecs::Set;
use quadrille_formats::spelling::{hint, quoted};
use serde_json::Value as Json;

use crate::ink::visit;

/// The knots, stitches and functions, as a story's top has them.
pub(crate) fn knots(code: &Json) -> impl Iterator<Item = &str> + Clone {
    let named = code["root"]
        .as_array()
        .and_then(|it| it.last()?.as_object());
    let names = Vec::from_iter(named.into_iter().flatten().map(|it| it.0.as_str()));
    names
        .into_iter()
        .filter(|it| !it.starts_with('#') && *it != "global decl")
}

/// A name that is wrong, and what is wrong with it.
pub(crate) fn first_fault(code: &Json) -> Option<(String, String)> {
    let (mut declared, mut used, mut called) = (Set::<String>::new(), Vec::new(), Vec::new());
    for (list, items) in code["listDefs"].as_object().into_iter().flatten() {
        let items = Vec::from_iter(items.as_object().into_iter().flatten());
        // ink would write two such items in the order of a hash map.
        if Set::from_iter(items.iter().map(|it| it.1.as_i64())).len() < items.len() {
            return Some((
                list.clone(),
                format!("two items of `LIST {list}` have the same value"),
            ));
        }
        declared.extend(
            items
                .iter()
                .flat_map(|it| [it.0.clone(), format!("{list}.{}", it.0)]),
        );
    }
    visit(&code["root"], &mut |it| {
        match it["re"] == true {
            true => used.extend(it["VAR="].as_str()),
            false => declared.extend(
                ["VAR=", "temp="]
                    .map(|key| it[key].as_str().map(str::to_owned))
                    .into_iter()
                    .flatten(),
            ),
        }
        used.extend(it["VAR?"].as_str());
        called.extend(
            it["f()"]
                .as_str()
                .filter(|name| it["var"] != true && !name.contains('.')),
        );
    });
    let unknown = |what: &str, name: &str, known: &mut dyn Iterator<Item = &str>| {
        (
            name.to_owned(),
            format!(
                "unknown {what} {}{}",
                quoted(name),
                hint(name, Vec::from_iter(known))
            ),
        )
    };
    let variable = used.into_iter().find(|it| !declared.contains(*it));
    let function = called
        .into_iter()
        .find(|name| knots(code).all(|it| it != *name));
    (variable.map(|it| unknown("variable", it, &mut declared.iter().map(String::as_str))))
        .or(function.map(|it| unknown("function", it, &mut knots(code))))
        .or_else(|| {
            Some((
                String::new(),
                Story::new_with_seed(&code.to_string(), 0)
                    .err()?
                    .to_string(),
            ))
        })
}

/// The number of the first line that has this name as a word.
pub(crate) fn line_of(name: &str, text: &str) -> Option<usize> {
    let has_it = |line: &str| {
        line.split(|it: char| !it.is_alphanumeric() && !"_.".contains(it))
            .any(|it| it == name)
    };
    text.lines()
        .position(has_it)
        .filter(|_| !name.is_empty())
        .map(|it| it + 1)
}
