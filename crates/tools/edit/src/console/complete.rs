//! Completes the last word of a line: a command, a path, a type, a field, a variant or a prefab.

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::schema::{Form, Schema, Tagging};
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Name, Parent, World};
use quadrille_level::fields::{FieldStep, part};
use quadrille_level::type_names::split_namespace;
use quadrille_level::{StoredType, prefab_names};

use super::words::{CommandWords, is_path, matches, unquoted};
use super::{command, command_names};
use crate::target::{EditTarget, ITEM_NAMES, find_field, key_text};

const MAX_WORDS: usize = 200;

/// What the last word of a line could become.
#[derive(Clone, Debug, Default, PartialEq)]
#[non_exhaustive]
pub struct Completions {
    /// The byte at which that word starts.
    pub start: usize,
    /// What could replace it, in order; 200 at most.
    pub words: Vec<String>,
}

/// Completes the word that `line` ends with, which may be empty.
pub fn complete(world: &World, line: &str) -> Completions {
    let space = unquoted(line)
        .0
        .into_iter()
        .rfind(|it| it.1.is_whitespace());
    let start = space.map_or(0, |(at, space)| at + space.len_utf8());
    let word = line[start..].trim_matches('"');
    let mut words = match command(world, &line[..start]) {
        Ok(Some((name, earlier))) => arguments(world, name, earlier, word),
        Ok(None) => command_names(world).map(str::to_owned).collect(),
        Err(_) => Vec::new(),
    };
    let typed = word.to_lowercase();
    let is_begun = |word: &str| word.to_lowercase().starts_with(&typed);
    // `wi` completes to a plug-in's `weather:wind` too.
    let is_type_begun = |word: &str| {
        let not = if word.starts_with('!') { "!" } else { "" };
        !is_path(word)
            && split_namespace(word).is_some_and(|it| is_begun(&format!("{not}{}", it.1)))
    };
    words.retain(|it| is_begun(it) || is_type_begun(it));
    words.sort_unstable();
    words.dedup();
    words.truncate(MAX_WORDS);
    for word in words.iter_mut().filter(|it| it.contains([' ', '"'])) {
        *word = serde_json::Value::from(&**word).to_string();
    }
    Completions { start, words }
}

fn arguments(world: &World, command: &str, mut earlier: CommandWords, word: &str) -> Vec<String> {
    let (all, mut given) = (earlier.clone(), Vec::new());
    while let Ok(Some(word)) = earlier.next() {
        given.push(word);
    }
    let components = || StoredType::components(world).into_iter();
    let holder = given
        .first()
        .and_then(|path| matches(world, path).first().copied());
    let held = |is_held: bool| {
        let kinds =
            components().filter(|it| holder.is_some_and(|of| world.has_any(of, it.1) == is_held));
        Vec::from_iter(kinds.filter_map(|it| Some((it.0, EditTarget::Component(holder?, it.1)))))
    };
    let names =
        |targets: Vec<(&str, EditTarget)>| Vec::from_iter(targets.iter().map(|it| it.0.to_owned()));
    let resources = StoredType::resources(world).into_iter();
    let resources = Vec::from_iter(resources.map(|it| (it.0, EditTarget::Resource(it.1))));
    let is_of_entity = given
        .first()
        .is_some_and(|it| !matches!(all.resource(world, it), Ok(Some(_))));
    match (command, given.len()) {
        ("help", 0) => command_names(world).map(str::to_owned).collect(),
        ("find", _) if !is_path(word) => {
            let not = if word.starts_with('!') { "!" } else { "" };
            components().map(|it| format!("{not}{}", it.0)).collect()
        }
        ("spawn", 0 | 1) if !is_path(word) => prefab_names(world),
        ("get" | "set" | "add", 0) if !is_path(word) => {
            [fields(world, resources, word), paths(world, word)].concat()
        }
        ("get" | "set", 1) if is_of_entity => fields(world, held(true), word),
        ("add", 1) if is_of_entity => names(held(false)),
        ("remove", 1..) => names(held(true)),
        ("set" | "add", count) if count == 1 + usize::from(is_of_entity) => {
            values(world, all, word).unwrap_or_default()
        }
        ("help" | "undo" | "redo" | "save", _) => Vec::new(),
        (_, 0) | ("move", 1) | ("find" | "despawn", _) => paths(world, word),
        _ => Vec::new(),
    }
}

/// The named children of the entity that `word` leads to before its last slash.
fn paths(world: &World, word: &str) -> Vec<String> {
    let (folder, tree) = (word.rsplit_once('/').map_or("", |it| it.0), world.tree());
    let children: Vec<Entity> = match tree.lookup(folder) {
        Some(parent) => tree.children(parent).collect(),
        None if folder.is_empty() => {
            let [name, parent] = [ComponentType::of::<Name>(), ComponentType::of::<Parent>()];
            world.matching(&[name], &[parent]).iter_from(0).collect()
        }
        None => Vec::new(),
    };
    let named = children.into_iter().filter_map(|child| tree.name(child));
    named.map(|name| format!("{folder}/{name}")).collect()
}

/// The names of these, or once `word` has a dot, the fields of the one that it names.
fn fields(world: &World, targets: Vec<(&str, EditTarget)>, word: &str) -> Vec<String> {
    let Some((before, _)) = word.rsplit_once('.') else {
        return targets.iter().map(|it| it.0.to_owned()).collect();
    };
    let (name, written) = super::words::split_field(before);
    let inner = || {
        let is_named = |it: &EditTarget| it.stored_type().is_named(world, name);
        let target = targets.iter().map(|it| it.1).find(is_named)?;
        let value = target.value(world)?;
        let field = find_field(world, &value, written).ok()?;
        let schema = schema_at(target.schema(), &value, &field).unwrap_or(Schema::opaque());
        let items =
            |names: [&str; 4], count| names.iter().take(count).map(|it| it.to_string()).collect();
        Some(match (schema.form, part(&value, &field)?) {
            (Form::Struct { .. }, _) if schema.has_only_fields() => schema
                .fields()
                .iter()
                .map(|it| it.name.to_owned())
                .collect(),
            (Form::Vector(_, length), _) => items(ITEM_NAMES[0], length),
            (Form::Color, _) => items(ITEM_NAMES[1], 4),
            (_, Value::Map(entries)) => entries.iter().map(|it| key_text(world, &it.0)).collect(),
            (_, Value::Seq(list)) => (0..list.len().min(MAX_WORDS))
                .map(|it| it.to_string())
                .collect(),
            _ => Vec::new(),
        })
    };
    let inner: Vec<String> = inner().unwrap_or_default();
    inner
        .into_iter()
        .map(|name| format!("{before}.{name}"))
        .collect()
}

/// The values to suggest for the field that the earlier words select.
fn values(world: &World, mut earlier: CommandWords, word: &str) -> Option<Vec<String>> {
    let selection = earlier.selection(world).ok()?;
    let target = selection.targets[0];
    let value = target.value(world).unwrap_or(Value::Null);
    let field = find_field(world, &value, &selection.field).ok()?;
    Some(match schema_at(target.schema(), &value, &field)?.form {
        Form::Bool | Form::Unit => vec!["true".into(), "false".into()],
        Form::Entity => paths(world, word),
        Form::Color => csscolorparser::NAMED_COLORS
            .keys()
            .map(|it| it.to_string())
            .collect(),
        Form::Enum(variants, Tagging::External) => {
            let bare = variants.iter().filter(|it| it.data.is_none());
            bare.map(|it| it.name.to_owned()).collect()
        }
        _ => Vec::new(),
    })
}

fn schema_at(schema: Schema, value: &Value, field: &[FieldStep]) -> Option<Schema> {
    let mut schema = schema.for_value(value);
    // Not a loop, since a type may be an option of itself.
    for _ in 0..2 {
        if let Form::Option(inner) = schema.form {
            schema = inner().for_value(value);
        }
    }
    let Some((step, rest)) = field.split_first() else {
        return Some(schema);
    };
    let inner = match (schema.form, step) {
        (Form::Map(_, inner), _) => inner(),
        (Form::Enum(_, Tagging::External), FieldStep::Key(key)) => {
            schema.variant(key.as_str()?)?.data?()
        }
        (Form::Enum(_, Tagging::Internal(tag)), FieldStep::Key(key)) => {
            let data = schema.variant(value.field(tag)?.as_str()?)?.data?;
            data().field(key.as_str()?)?.schema()
        }
        (_, FieldStep::Key(key)) => schema.field(key.as_str()?)?.schema(),
        (_, &FieldStep::Index(index)) => schema.item_at(index)?,
    };
    let value = part(value, &field[..1]).unwrap_or(&Value::Null);
    schema_at(inner, value, rest)
}
