//! The commands that make edits. Each runs inside one transaction.

use quadrille_ecs::{Entity, Error, Result};
use quadrille_files::editing::{Datum, Typed};
use quadrille_files::spelling::quoted;

use super::reading::absent;
use super::words::{Selection, Words, entities};
use crate::edit::Act;
use crate::{Edit, Target};

/// Returns the paths of the entities that were made.
pub(super) fn run(command: &str, act: &mut Act, mut words: Words) -> Result<Vec<String>> {
    let mut made = Vec::new();
    match command {
        "set" => set(act, words)?,
        "add" => add(act, words)?,
        "remove" => remove(act, words)?,
        "spawn" => made.push(spawn(act, words)?),
        "clone" => {
            let (originals, name) = (words.entities(act.world())?, words.next()?);
            words.end()?;
            for original in originals {
                let copy = act.apply(Edit::Clone(original))?;
                if let Some(copy) = copy.filter(|_| name.is_some()) {
                    act.apply(Edit::Rename(copy, name.clone()))?;
                }
                made.extend(copy);
            }
        }
        "rename" => {
            let (entities, name) = (words.entities(act.world())?, words.next()?);
            words.end()?;
            for entity in entities {
                act.apply(Edit::Rename(entity, name.clone()))?;
            }
        }
        "move" => {
            let (entities, parent) = (words.entities(act.world())?, words.expect("a parent")?);
            words.end()?;
            let parent = parent_at(act, &parent)?;
            for entity in entities {
                act.apply(Edit::Reparent(entity, parent))?;
            }
        }
        _ => {
            let mut doomed = words.entities(act.world())?;
            while !words.rest().is_empty() {
                doomed.extend(words.entities(act.world())?);
            }
            for entity in doomed {
                // It may have gone with its parent.
                if act.world().contains(entity) {
                    act.apply(Edit::Despawn(entity))?;
                }
            }
        }
    }
    Ok(made
        .into_iter()
        .map(|it| act.world().tree().path(it))
        .collect())
}

fn is_held(act: &Act, target: Target) -> bool {
    match target {
        Target::Component(entity, kind) => act.world().has_any(entity, kind),
        Target::Resource(_) => target.value(act.world()).is_some(),
    }
}

fn set(act: &mut Act, mut words: Words) -> Result {
    let Selection {
        mut targets,
        field,
        is_glob,
    } = words.selection(act.world())?;
    if words.rest().is_empty() {
        return Err(words.misuse("the line ends before the value"));
    }
    let first = targets[0];
    targets.retain(|&target| !is_glob || is_held(act, target));
    if targets.is_empty() {
        return Err(absent(act.world(), first, is_glob));
    }
    for target in targets {
        act.apply(Edit::SetText(
            target,
            field.clone(),
            words.rest().to_owned(),
        ))?;
    }
    Ok(())
}

fn add(act: &mut Act, mut words: Words) -> Result {
    let Selection {
        targets,
        field,
        is_glob,
    } = words.selection(act.world())?;
    if !field.is_empty() {
        return Err(words.misuse("a field cannot be added, but `set` gives it a value"));
    }
    for target in targets {
        let is_there = is_held(act, target);
        if words.rest().is_empty() {
            if !is_there {
                act.apply(Edit::Add(target))?;
            }
        } else if !(is_there && is_glob) {
            act.apply(Edit::SetText(
                target,
                String::new(),
                words.rest().to_owned(),
            ))?;
        }
    }
    Ok(())
}

fn remove(act: &mut Act, mut words: Words) -> Result {
    let path = words.expect("a path")?;
    let (entities, mut kinds) = (entities(act.world(), &path)?, Vec::new());
    while kinds.is_empty() || !words.rest().is_empty() {
        kinds.push(Datum::component_named(
            act.world(),
            &words.expect("a component")?,
        )?);
    }
    for entity in entities {
        let mut kinds = kinds.clone();
        kinds.retain(|&it| !super::words::is_glob(&path) || act.world().has_any(entity, it));
        if !kinds.is_empty() {
            act.remove(entity, &kinds)?;
        }
    }
    Ok(())
}

fn parent_at(act: &Act, path: &str) -> Result<Option<Entity>> {
    if path.trim_matches('/').is_empty() {
        return Ok(None);
    }
    match entities(act.world(), path)?[..] {
        [only] => Ok(Some(only)),
        _ => Err(Error::new(format!("{} is several entities", quoted(path)))),
    }
}

fn spawn(act: &mut Act, mut words: Words) -> Result<Entity> {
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
    let (parent, mut values) = (parent_at(act, parent)?, Vec::new());
    let name = Some(name.to_owned()).filter(|name| !name.is_empty());
    let top = spawn_object(act, parent, (name, prefab), object, &mut values)?;
    // Only now, as a value may refer to any of the new entities.
    for (target, text) in values {
        act.apply(Edit::SetText(target, String::new(), text))?;
    }
    Ok(top)
}

/// Spawns the entity that `object` describes, with its children, and lists their values.
fn spawn_object(
    act: &mut Act,
    parent: Option<Entity>,
    (mut name, mut prefab): (Option<String>, Option<String>),
    object: &str,
    values: &mut Vec<(Target, String)>,
) -> Result<Entity> {
    let expected =
        |what: &str, text: &str| Error::new(format!("expected {what}, found {}", quoted(text)));
    let entries = Typed::parse(object)?.entries();
    let (mut components, mut children) = (Vec::new(), Vec::new());
    for (key, text) in entries.ok_or_else(|| expected("an object of components", object))? {
        let value = Typed::parse(&text)?;
        let word = |what| {
            let only = value
                .items()
                .filter(|it| it.len() == 1)
                .map(|it| Typed::parse(&it[0]));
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
            _ => components.push((Datum::component_named(act.world(), &key)?, text)),
        }
    }
    let entity = act.apply(Edit::Spawn { parent, prefab })?;
    let entity = entity.expect("a spawn makes an entity");
    if name.is_some() {
        act.apply(Edit::Rename(entity, name))?;
    }
    values.extend(
        components
            .into_iter()
            .map(|(kind, text)| (Target::Component(entity, kind), text)),
    );
    for child in children {
        spawn_object(act, Some(entity), (None, None), &child, values)?;
    }
    Ok(entity)
}
