//! Sends the order that a widget's `Sends` describes.

use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Result, World};
use quadrille_formats::spelling::quoted;
use quadrille_input::{Controls, Input};
use quadrille_local::{Owner, Simulation};

use crate::fields::{BoundPath, row_of};
use quadrille_widgets::widgets::{ListRow, Sends};

/// What a widget has just been made to do.
#[derive(Clone)]
pub(super) struct Deed {
    pub widget: Entity,
    pub player: usize,
    /// What `$value` stands for.
    pub value: Value,
    pub dragged: Option<Entity>,
}

/// Returns whether any part of an order is filled in as it is sent, or an error for one that never can be.
pub(crate) fn check_placeholders(value: &Value, types: &World) -> Result<bool> {
    let any = |inner: &mut dyn Iterator<Item = &Value>| {
        inner
            .map(|it| check_placeholders(it, types))
            .try_fold(false, |any, it| Ok(any | it?))
    };
    match value {
        Value::String(text) if text.starts_with('$') => {
            let name = text[1..].trim_start_matches("dragged.");
            let is_plain = ["value", "name", "index", "owner", "dragged"].contains(&name)
                || name.starts_with(['$', '/']) && !name.contains(' ');
            (!is_plain)
                .then(|| BoundPath::parse(name, types))
                .transpose()
                .map_err(|it| it.context(quoted(text)))?;
            Ok(true)
        }
        Value::Seq(items) => any(&mut items.iter()),
        Value::Map(entries) => any(&mut entries.iter().map(|it| &it.1)),
        _ => Ok(false),
    }
}

/// What is filled in is not looked at again, so nothing that a player types is taken for a placeholder.
fn filled(value: &Value, world: &World, deed: &Deed) -> Result<Value> {
    Ok(match value {
        Value::String(text) if text.starts_with("$$") => Value::String(text[1..].to_owned().into()),
        Value::String(text) if text.starts_with('$') => placeholder(&text[1..], world, deed)?
            .ok_or_else(|| format!("{} stands for nothing here", quoted(text)))?,
        Value::Seq(items) => Value::Seq(
            items
                .iter()
                .map(|it| filled(it, world, deed))
                .collect::<Result<_>>()?,
        ),
        Value::Map(entries) => {
            let entries = entries
                .iter()
                .map(|(key, value)| Ok((key.clone(), filled(value, world, deed)?)));
            Value::Map(entries.collect::<Result<_>>()?)
        }
        other => other.clone(),
    })
}

fn placeholder(name: &str, world: &World, deed: &Deed) -> Result<Option<Value>> {
    let (from, name) = match (name.strip_prefix("dragged"), deed.dragged) {
        (Some(""), Some(dragged)) => (dragged, "index"),
        (Some(rest), Some(dragged)) if rest.starts_with('.') => (dragged, &rest[1..]),
        _ => (deed.widget, name),
    };
    let simulation = world.find_resource::<Simulation>().map_or(world, |it| it);
    Ok(match name {
        "value" => Some(deed.value.clone()),
        "name" => world
            .tree()
            .name(from)
            .map(|it| Value::String(it.to_owned().into())),
        "index" => row_of(world, from)
            .and_then(|it| world.get::<ListRow>(it))
            .map(|it| Value::Unsigned(it.0 as u128)),
        "owner" => {
            let mut lineage = [from].into_iter().chain(world.tree().ancestors(from));
            lineage
                .find_map(|it| world.get::<Owner>(it))
                .map(|it| Value::Entity(it.0))
        }
        path if path.starts_with('/') && !path.contains(' ') => {
            simulation.tree().lookup(path).map(Value::Entity)
        }
        path => BoundPath::parse(path, simulation)?.read(world, from),
    })
}

pub(super) fn send(world: &mut World, deed: &Deed) -> Result {
    let Some(sends) = world.get::<Sends>(deed.widget) else {
        return Ok(());
    };
    let (name, value) = sends.parts()?;
    let (name, value) = (name.to_owned(), filled(value, world, deed)?);
    match world.has_resource::<Simulation>() {
        true => world
            .resource_mut::<Controls>()?
            .send_named(deed.player, &name, &value),
        // The click is in every machine's input already.
        false => world
            .resource_mut::<Input>()?
            .add_order(deed.player, &name, &value),
    }
}
