//! The console commands that edit the world. Each runs inside one transaction.

use quadrille_ecs::{Entity, Error, Result};
use quadrille_formats::spelling::quoted;
use quadrille_level::{ParsedValue, StoredType};

use super::query_commands::missing_error;
use super::words::{CommandWords, Selection, entities};
use crate::edit::{Edit, Transaction};
use crate::target::EditTarget;

/// Returns the paths of the entities that were made.
pub(super) fn run(
    command: &str,
    transaction: &mut Transaction,
    mut words: CommandWords,
) -> Result<Vec<String>> {
    let mut made = Vec::new();
    match command {
        "set" => set(transaction, words)?,
        "add" => add(transaction, words)?,
        "remove" => remove(transaction, words)?,
        "spawn" => made.push(spawn(transaction, words)?),
        "clone" => {
            let (originals, name) = (words.entities(transaction.world())?, words.next()?);
            words.end()?;
            for original in originals {
                let copy = transaction.apply(Edit::Clone(original))?;
                if let Some(copy) = copy.filter(|_| name.is_some()) {
                    transaction.apply(Edit::Rename(copy, name.clone()))?;
                }
                made.extend(copy);
            }
        }
        "rename" => {
            let (entities, name) = (words.entities(transaction.world())?, words.next()?);
            words.end()?;
            for entity in entities {
                transaction.apply(Edit::Rename(entity, name.clone()))?;
            }
        }
        "move" => {
            let (entities, parent) = (
                words.entities(transaction.world())?,
                words.expect("a parent")?,
            );
            words.end()?;
            let parent = parent_at(transaction, &parent)?;
            for entity in entities {
                transaction.apply(Edit::Reparent(entity, parent))?;
            }
        }
        _ => {
            let mut doomed = words.entities(transaction.world())?;
            while !words.rest().is_empty() {
                doomed.extend(words.entities(transaction.world())?);
            }
            for entity in doomed {
                // It may have been despawned with its parent.
                if transaction.world().contains(entity) {
                    transaction.apply(Edit::Despawn(entity))?;
                }
            }
        }
    }
    Ok(made
        .into_iter()
        .map(|it| transaction.world().tree().path(it))
        .collect())
}

fn is_held(transaction: &Transaction, target: EditTarget) -> bool {
    match target {
        EditTarget::Component(entity, kind) => transaction.world().has_any(entity, kind),
        EditTarget::Resource(_) => target.value(transaction.world()).is_some(),
    }
}

fn set(transaction: &mut Transaction, mut words: CommandWords) -> Result {
    let Selection {
        mut targets,
        field,
        is_glob,
    } = words.selection(transaction.world())?;
    if words.rest().is_empty() {
        return Err(words.usage_error("the line ends before the value"));
    }
    let first = targets[0];
    targets.retain(|&target| !is_glob || is_held(transaction, target));
    if targets.is_empty() {
        return Err(missing_error(transaction.world(), first, is_glob));
    }
    for target in targets {
        transaction.apply(Edit::SetText(
            target,
            field.clone(),
            words.rest().to_owned(),
        ))?;
    }
    Ok(())
}

fn add(transaction: &mut Transaction, mut words: CommandWords) -> Result {
    let Selection {
        targets,
        field,
        is_glob,
    } = words.selection(transaction.world())?;
    if !field.is_empty() {
        return Err(words.usage_error("a field cannot be added, but `set` gives it a value"));
    }
    for target in targets {
        let is_there = is_held(transaction, target);
        if words.rest().is_empty() {
            if !is_there {
                transaction.apply(Edit::Add(target))?;
            }
        } else if !(is_there && is_glob) {
            transaction.apply(Edit::SetText(
                target,
                String::new(),
                words.rest().to_owned(),
            ))?;
        }
    }
    Ok(())
}

fn remove(transaction: &mut Transaction, mut words: CommandWords) -> Result {
    let path = words.expect("a path")?;
    let (entities, mut kinds) = (entities(transaction.world(), &path)?, Vec::new());
    while kinds.is_empty() || !words.rest().is_empty() {
        kinds.push(StoredType::component_named(
            transaction.world(),
            &words.expect("a component")?,
        )?);
    }
    for entity in entities {
        let mut kinds = kinds.clone();
        kinds
            .retain(|&it| !super::words::is_glob(&path) || transaction.world().has_any(entity, it));
        if !kinds.is_empty() {
            transaction.remove(entity, &kinds)?;
        }
    }
    Ok(())
}

fn parent_at(transaction: &Transaction, path: &str) -> Result<Option<Entity>> {
    if path.trim_matches('/').is_empty() {
        return Ok(None);
    }
    match entities(transaction.world(), path)?[..] {
        [only] => Ok(Some(only)),
        _ => Err(Error::new(format!("{} is several entities", quoted(path)))),
    }
}

fn spawn(transaction: &mut Transaction, mut words: CommandWords) -> Result<Entity> {
    let path = match words.rest().trim_start_matches('"').starts_with('/') {
        true => words.expect("a path")?,
        false => String::new(),
    };
    let (parent, name) = path.rsplit_once('/').unwrap_or_default();
    let prefab = match words.rest().starts_with('{') {
        true => None,
        false => words.next()?,
    };
    let object = if words.rest().is_empty() {
        "{}"
    } else {
        words.rest()
    };
    let (parent, mut values) = (parent_at(transaction, parent)?, Vec::new());
    let name = Some(name.to_owned()).filter(|name| !name.is_empty());
    let top = spawn_object(transaction, parent, (name, prefab), object, &mut values)?;
    // Values are set last, as one may refer to any of the new entities.
    for (target, text) in values {
        transaction.apply(Edit::SetText(target, String::new(), text))?;
    }
    Ok(top)
}

/// Spawns the entity that `object` describes, with its children, and lists their values.
fn spawn_object(
    transaction: &mut Transaction,
    parent: Option<Entity>,
    (mut name, mut prefab): (Option<String>, Option<String>),
    object: &str,
    values: &mut Vec<(EditTarget, String)>,
) -> Result<Entity> {
    let expected =
        |what: &str, text: &str| Error::new(format!("expected {what}, found {}", quoted(text)));
    let entries = ParsedValue::parse(object)?.entries();
    let (mut components, mut children) = (Vec::new(), Vec::new());
    for (key, text) in entries.ok_or_else(|| expected("an object of components", object))? {
        let value = ParsedValue::parse(&text)?;
        let word = |what| {
            let only = value
                .items()
                .filter(|it| it.len() == 1)
                .map(|it| ParsedValue::parse(&it[0]));
            let word = value.as_text().or(only.and_then(|it| it.ok()?.as_text()));
            word.ok_or_else(|| expected(what, &text)).map(Some)
        };
        match &*key.to_lowercase() {
            "name" if name.is_none() => name = word("a name")?,
            "is" if prefab.is_none() => prefab = word("the name of one prefab")?,
            "name" | "is" => return Err(Error::new(format!("{} is given twice", quoted(&key)))),
            "children" => {
                children = value
                    .items()
                    .ok_or_else(|| expected("an array of children", &text))?
            }
            _ => components.push((
                StoredType::component_named(transaction.world(), &key)?,
                text,
            )),
        }
    }
    let entity = transaction.apply(Edit::Spawn { parent, prefab })?;
    let entity = entity.expect("a spawn makes an entity");
    if name.is_some() {
        transaction.apply(Edit::Rename(entity, name))?;
    }
    values.extend(
        components
            .into_iter()
            .map(|(kind, text)| (EditTarget::Component(entity, kind), text)),
    );
    for child in children {
        spawn_object(transaction, Some(entity), (None, None), &child, values)?;
    }
    Ok(entity)
}
