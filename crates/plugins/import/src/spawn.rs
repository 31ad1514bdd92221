//! Spawns an entity for each map, layer and object of an import.

use glam::Vec2;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Error, Map, Result, Set, World};
use quadrille_level::{KnownNames, Level, spawn_unrecorded};
use quadrille_space::{Anchor, Position, Rotation, Size};
use quadrille_tiles::Properties;

use crate::components::Imported;
use crate::context::ImportContext;
use crate::entity_desc::EntityDesc;
use crate::generated_level::{GeneratedLevel, Leftover, Retries};
use crate::{colliders, foreign, generated_level, overriding};

/// Spawns the maps as children of `parent`, with the import's overrides, and returns them. After an
/// error, none of them is left. The sources are given only if they are wanted, or needed.
pub fn spawn(
    world: &mut World,
    parent: Entity,
    mut maps: Vec<EntityDesc>,
    context: &ImportContext,
    wants_sources: bool,
) -> Result<(Vec<Entity>, Imported)> {
    make_names_unique(&mut maps);
    let import = context.import;
    let is_needed = wants_sources || !import.overrides.is_empty();
    let sources = is_needed.then(|| overriding::sources_of(&maps, &KnownNames::of(world)));
    let sources = sources.unwrap_or_default();
    let (mut maps, mut warnings) = (spawn_as_drawn(world, parent, maps, context)?, Vec::new());
    if !import.overrides.is_empty() {
        let name = context.files.name(import.file);
        let applied = overriding::apply(world, parent, &maps, import, &sources);
        maps.retain(|&map| world.contains(map));
        let applied = applied.inspect_err(|_| _ = world.despawn_batch(&maps));
        for warning in applied.map_err(|error| error.context(&name))? {
            tracing::warn!("{name}: {warning}");
            warnings.push(format!("{name}: {warning}"));
        }
    }
    let sources = sources.into();
    Ok((maps, Imported { warnings, sources }))
}

fn spawn_as_drawn(
    world: &mut World,
    parent: Entity,
    mut maps: Vec<EntityDesc>,
    context: &ImportContext,
) -> Result<Vec<Entity>> {
    let known_names = KnownNames::of(world);
    foreign::mark(&mut maps, world, parent, &known_names, context)?;
    let (top, leftovers) = spawn_generated_level(world, &maps, &known_names, context)?;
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

/// Generates a level for the maps and spawns it. If a property is rejected and has a fallback,
/// tries again with that.
fn spawn_generated_level(
    world: &mut World,
    maps: &[EntityDesc],
    known_names: &KnownNames,
    context: &ImportContext,
) -> Result<(Entity, Vec<Leftover>)> {
    let file = context.import.file;
    let (mut retries, mut first_errors) = (Retries::default(), Map::new());
    loop {
        let generated = GeneratedLevel::new(maps, known_names, &context.warnings, &retries)?;
        let level = Level::parse(generated_level::NAME, &generated.text);
        let error = match level
            .and_then(|level| spawn_unrecorded(&level.in_folder(file.folder()), world))
        {
            Ok(spawned) => return Ok((spawned[0], generated.leftovers)),
            Err(error) => error,
        };
        let Some((line, cause)) = generated.trace(&error) else {
            let (name, cause) = (context.files.name(file), error.to_string());
            return Err(Error::new(format!(
                "{name}: {}",
                generated_level::without_top(&cause)
            )));
        };
        let (component, of_class) = (line.component, (line.class.clone(), line.component));
        if line.has_another_form {
            first_errors.insert(of_class.clone(), line.place.error(&cause));
            retries.as_stored.insert(of_class);
        } else if line.is_default {
            let cause = cause.lines().next().unwrap_or_default();
            let note = "this default of the class is kept in `properties`";
            (context.warnings).add(&line.place, format!("{cause}\n  note: {note}"));
            retries.without_defaults.insert(of_class);
        } else if line.may_be_demoted {
            // A value that fits its component may still clash with the rest of the entity.
            let cause = cause.lines().next().unwrap_or_default();
            let note = "such properties are kept as `properties`, except on prefabs";
            (context.warnings).add(&line.place, format!("{cause}\n  note: {note}"));
            retries.demoted.insert(component);
        } else {
            // What is wrong with an enum's name says more than what is wrong with its number.
            let first = first_errors.remove(&of_class);
            return Err(first.unwrap_or_else(|| line.place.error(&cause)));
        }
    }
}

fn child(world: &World, parent: Entity, desc: &EntityDesc) -> Result<Entity> {
    let found = world.tree().lookup_from(parent, &desc.name);
    found.ok_or_else(|| desc.place.error("it was not spawned"))
}

/// Adds what the generated level left out to an entity and its descendants: transforms, properties,
/// visuals and colliders.
fn complete(
    world: &mut World,
    entity: Entity,
    desc: EntityDesc,
    leftovers: &mut impl Iterator<Item = Leftover>,
) -> Result {
    let Leftover { properties, set } = leftovers.next().unwrap_or_default();
    if let Some(size) = desc.size.filter(|_| !set.contains(&"quadrille:size")) {
        world.insert(entity, Size(size))?;
    }
    if desc.rotation != 0.0 && !set.contains(&"quadrille:rotation") {
        world.insert(entity, Rotation(desc.rotation))?;
    }
    if !set.contains(&"quadrille:position") {
        // Whatever its anchor, it covers the rectangle that was drawn in the editor.
        let anchor = world.get::<Anchor>(entity).map_or(Vec2::ZERO, |it| it.0);
        let shift = (anchor - desc.pivot) * desc.size.unwrap_or_default();
        let shift = Rotation(desc.rotation).direction().rotate(shift);
        world.insert(entity, Position(desc.position + shift))?;
    }
    if properties.names().next().is_some() {
        let mut all = world.get::<Properties>(entity).cloned().unwrap_or_default();
        for name in properties.names() {
            all.set(name, &properties.get::<Value>(name)?.unwrap_or(Value::Null))?;
        }
        world.insert(entity, all)?;
    }
    for step in desc.deferred {
        step(world, entity).map_err(|cause| desc.place.error(cause))?;
    }
    if let Some(size) = desc.size.filter(|_| !set.contains(&"quadrille:collider")) {
        let outcome = colliders::add_polygons(world, entity, desc.shapes, size);
        outcome.map_err(|cause| desc.place.error(cause))?;
    }
    desc.children.into_iter().try_for_each(|desc| {
        let entity = child(world, entity, &desc)?;
        complete(world, entity, desc, leftovers)
    })
}

/// Makes each name a valid entity name, and numbers those that repeat among siblings.
pub fn make_names_unique(descs: &mut [EntityDesc]) {
    let (mut taken, mut counts) = (Set::new(), Map::new());
    for desc in descs {
        let mut name = (desc.name).replace(|c: char| c.is_control() || "/*?".contains(c), "_");
        if matches!(&*name, "" | "." | "..") || name.starts_with('#') {
            name.insert(0, '_');
        }
        desc.name.clone_from(&name);
        while !taken.insert(desc.name.clone()) {
            let count = counts.entry(name.clone()).or_insert(1);
            *count += 1;
            desc.name = format!("{name} {count}");
        }
        make_names_unique(&mut desc.children);
    }
}
