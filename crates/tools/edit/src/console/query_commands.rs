//! The read-only console commands: `ls`, `find` and `get`.

use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Error, Parent, Result, World};
use quadrille_level::fields::part;
use quadrille_level::type_names::short_name;
use quadrille_level::{StoredType, value_text};

use super::EntityFilter;
use super::words::{CommandWords, entities, is_glob, matches};
use crate::target::{EditTarget, find_field, no_field};

pub(super) fn list(world: &World, mut words: CommandWords) -> Result<Vec<String>> {
    let (path, tree) = (words.next()?.unwrap_or("/".into()), world.tree());
    words.end()?;
    let listed = match &*path {
        "/" => Vec::from_iter(world.entities().filter(|&it| !world.has::<Parent>(it))),
        _ if is_glob(&path) => matches(world, &path),
        _ => {
            let entity = entities(world, &path)?[0];
            let children = Vec::from_iter(tree.children(entity));
            if children.is_empty() {
                vec![entity]
            } else {
                children
            }
        }
    };
    let line = |entity: Entity| {
        let slash = tree.children(entity).next().map_or("", |_| "/");
        let names = world.values_of(entity).into_iter();
        let mut names = Vec::from_iter(names.map(|(kind, _)| short_name(kind.name())));
        names.sort_unstable();
        format!("{}{slash}  {}", tree.path(entity), names.join(" "))
            .trim_end()
            .to_owned()
    };
    Ok(listed.into_iter().map(line).collect())
}

pub(super) fn find(world: &World, words: CommandWords) -> Result<Vec<String>> {
    let found = EntityFilter::parse(world, words.rest())?.entities(world);
    Ok(found.into_iter().map(|it| world.tree().path(it)).collect())
}

fn text(world: &World, target: EditTarget, value: &Value) -> String {
    match target.stored_type().is_tag() {
        true => "true".into(),
        false => value_text(world, value),
    }
}

/// A `name: value` line for each of the targets that exists.
fn named_values(world: &World, targets: impl Iterator<Item = EditTarget>) -> Vec<String> {
    let line = |target: EditTarget| {
        let name = short_name(target.type_name());
        Some(format!(
            "{name}: {}",
            text(world, target, &target.value(world)?)
        ))
    };
    let mut lines = Vec::from_iter(targets.filter_map(line));
    lines.sort_unstable();
    lines
}

pub(super) fn get(world: &World, mut words: CommandWords) -> Result<Vec<String>> {
    let mut ahead = words.clone();
    let Some(first) = ahead.next()? else {
        let kinds = StoredType::resources(world).into_iter();
        return Ok(named_values(
            world,
            kinds.map(|it| EditTarget::Resource(it.1)),
        ));
    };
    if ahead.rest().is_empty() && ahead.resource(world, &first)?.is_none() {
        let mut lines = Vec::new();
        for entity in entities(world, &first)? {
            let kinds = world.values_of(entity).into_iter();
            let values = named_values(world, kinds.map(|it| EditTarget::Component(entity, it.0)));
            lines.push(world.tree().path(entity));
            lines.extend(values.into_iter().map(|line| format!("  {line}")));
        }
        return Ok(lines);
    }
    let selection = words.selection(world)?;
    words.end()?;
    let mut lines = Vec::new();
    for &target in &selection.targets {
        let Some(value) = target.value(world) else {
            continue;
        };
        let shown = show(world, target, &value, &selection.field);
        let shown = shown.map_err(|error| error.context(target.describe(world)))?;
        lines.push(match target.holder().filter(|_| selection.is_glob) {
            Some(entity) => format!("{}: {shown}", world.tree().path(entity)),
            None => shown,
        });
    }
    match lines.is_empty() {
        true => Err(missing_error(
            world,
            selection.targets[0],
            selection.is_glob,
        )),
        false => Ok(lines),
    }
}

pub(super) fn missing_error(world: &World, target: EditTarget, is_glob: bool) -> Error {
    let name = short_name(target.type_name());
    Error::new(match target.holder() {
        _ if is_glob => format!("none of those has `{name}`"),
        Some(entity) => format!("`{}` has no `{name}`", world.tree().path(entity)),
        None => format!("the world has no `{name}`"),
    })
}

fn show(world: &World, target: EditTarget, value: &Value, written: &str) -> Result<String> {
    let field = find_field(world, value, written)?;
    if let Some(found) = part(value, &field) {
        return Ok(text(world, target, found));
    }
    let names = written.split(['.', '[', ']']).filter(|it| !it.is_empty());
    let reached = names
        .enumerate()
        .filter_map(|(depth, name)| Some((part(value, &field[..depth])?, name)));
    let (inner, name) = reached.last().unwrap_or((value, written));
    Err(no_field(world, inner, name))
}
