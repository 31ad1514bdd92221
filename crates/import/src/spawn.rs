//! Makes entities of things.

use glam::Vec2;
use quadrille_app::{Anchor, Position, Properties, Rotation, Size};
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Error, Map, Result, Set, World};
use quadrille_files::{Level, Vocabulary};

use crate::draft::{self, Draft, Leftover, Retries};
use crate::reading::Reading;
use crate::thing::Thing;
use crate::{colliders, foreign};

/// Spawns the maps as children of `parent`, and returns them. After an error, none of them is left.
pub fn spawn(
    world: &mut World,
    parent: Entity,
    mut maps: Vec<Thing>,
    reading: &Reading,
) -> Result<Vec<Entity>> {
    name_apart(&mut maps);
    let vocabulary = Vocabulary::of(world);
    foreign::mark(&mut maps, world, parent, &vocabulary, reading)?;
    let (top, leftovers) = spawn_draft(world, &maps, &vocabulary, reading)?;
    let mut leftovers = leftovers.into_iter();
    let mut adopted = Vec::new();
    let outcome = maps.into_iter().try_for_each(|map| {
        let entity = child(world, top, &map)?;
        (world.set_parent(entity, parent)).map_err(|cause| map.place.error(cause))?;
        adopted.push(entity);
        complete(world, entity, map, &mut leftovers)
    });
    if outcome.is_err() {
        world.despawn_batch(&adopted)?;
    }
    world.despawn(top)?;
    outcome.map(|()| adopted)
}

fn spawn_draft(
    world: &mut World,
    maps: &[Thing],
    vocabulary: &Vocabulary,
    reading: &Reading,
) -> Result<(Entity, Vec<Leftover>)> {
    let file = reading.import.file;
    let (mut retries, mut first_errors) = (Retries::default(), Map::new());
    loop {
        let draft = Draft::new(maps, vocabulary, &reading.warnings, &retries)?;
        let level = Level::parse(draft::NAME, &draft.text);
        let error =
            match level.and_then(|level| level.in_folder(file.folder()).spawn_unnoted(world)) {
                Ok(spawned) => return Ok((spawned[0], draft.leftovers)),
                Err(error) => error,
            };
        let Some((line, cause)) = draft.trace(&error) else {
            let (name, cause) = (reading.files.name(file), error.to_string());
            return Err(Error::new(format!(
                "{name}: {}",
                draft::without_top(&cause)
            )));
        };
        let (component, of_class) = (line.component, (line.class.clone(), line.component));
        if line.has_another_form {
            first_errors.insert(of_class.clone(), line.place.error(&cause));
            retries.as_stored.insert(of_class);
        } else if line.is_default {
            let cause = cause.lines().next().unwrap_or_default();
            let note = "this default of the class is kept in `properties`";
            (reading.warnings).add(&line.place, format!("{cause}\n  note: {note}"));
            retries.without_defaults.insert(of_class);
        } else if line.may_be_demoted {
            // A value that fits its component may still clash with the rest of the entity.
            let cause = cause.lines().next().unwrap_or_default();
            let note = "such properties are kept as `properties`, except on prefabs";
            (reading.warnings).add(&line.place, format!("{cause}\n  note: {note}"));
            retries.demoted.insert(component);
        } else {
            // What is wrong with an enum's name says more than what is wrong with its number.
            let first = first_errors.remove(&of_class);
            return Err(first.unwrap_or_else(|| line.place.error(&cause)));
        }
    }
}

fn child(world: &World, parent: Entity, thing: &Thing) -> Result<Entity> {
    let found = world.tree().lookup_from(parent, &thing.name);
    found.ok_or_else(|| thing.place.error("it was not spawned"))
}

fn complete(
    world: &mut World,
    entity: Entity,
    thing: Thing,
    leftovers: &mut impl Iterator<Item = Leftover>,
) -> Result {
    let Leftover { properties, set } = leftovers.next().unwrap_or_default();
    if let Some(size) = thing.size.filter(|_| !set.contains(&"quadrille:size")) {
        world.insert(entity, Size(size))?;
    }
    if thing.rotation != 0.0 && !set.contains(&"quadrille:rotation") {
        world.insert(entity, Rotation(thing.rotation))?;
    }
    if !set.contains(&"quadrille:position") {
        // Whatever its anchor, it covers the rectangle that was drawn in the editor.
        let anchor = world.get::<Anchor>(entity).map_or(Vec2::ZERO, |it| it.0);
        let shift = (anchor - thing.pivot) * thing.size.unwrap_or_default();
        let shift = Rotation(thing.rotation).direction().rotate(shift);
        world.insert(entity, Position(thing.position + shift))?;
    }
    if properties.names().next().is_some() {
        let mut all = world.get::<Properties>(entity).cloned().unwrap_or_default();
        for name in properties.names() {
            all.set(name, &properties.get::<Value>(name)?.unwrap_or(Value::Null))?;
        }
        world.insert(entity, all)?;
    }
    for finish in thing.finishes {
        finish(world, entity).map_err(|cause| thing.place.error(cause))?;
    }
    if let Some(size) = thing.size.filter(|_| !set.contains(&"quadrille:collider")) {
        let outcome = colliders::give(world, entity, thing.shapes, size);
        outcome.map_err(|cause| thing.place.error(cause))?;
    }
    thing.children.into_iter().try_for_each(|thing| {
        let entity = child(world, entity, &thing)?;
        complete(world, entity, thing, leftovers)
    })
}

/// Makes names that entities may have, and numbers those that repeat among siblings.
pub fn name_apart(things: &mut [Thing]) {
    let (mut taken, mut counts) = (Set::new(), Map::new());
    for thing in things {
        let mut name = (thing.name).replace(|c: char| c.is_control() || "/*?".contains(c), "_");
        if matches!(&*name, "" | "." | "..") || name.starts_with('#') {
            name.insert(0, '_');
        }
        thing.name.clone_from(&name);
        while !taken.insert(thing.name.clone()) {
            let count = counts.entry(name.clone()).or_insert(1);
            *count += 1;
            thing.name = format!("{name} {count}");
        }
        name_apart(&mut thing.children);
    }
}
