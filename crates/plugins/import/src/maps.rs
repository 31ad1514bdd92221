//! Imports the maps that entities ask for, and imports them again after a load or a change.

use std::cell::Cell;

use quadrille_content::{
    Merge, Origins, Prefer, is_request_changed_by_play, record_map, update_map,
};
use quadrille_ecs::prelude::*;
use quadrille_ecs::reflect::ComponentType;
use quadrille_formats::spelling::quoted;
use quadrille_runtime::Files;
use quadrille_sheets::document::DocNode;
use tracing::subscriber::{NoSubscriber, with_default};

use crate::components::{Import, Imported};
use crate::context::ImportContext;
use crate::entity_desc::EntityDesc;
use crate::{ldtk, spawn, tiled};

/// A map may hold a prefab that imports a map, and so on.
const MAX_ROUNDS: usize = 8;
const MAX_IMPORTS: usize = 10_000;

/// Carries out each [`Import`] that is waiting.
pub fn import_all(world: &mut World, files: &Files) -> Result {
    let mut nested = 0;
    for round in 0.. {
        let waiting =
            Vec::from_iter(world.query_filtered::<Entity, (With<Import>, Without<Imported>)>());
        nested += if round > 0 { waiting.len() } else { 0 };
        if waiting.is_empty() {
            break;
        }
        for entity in waiting {
            let import = world.get::<Import>(entity).cloned().unwrap_or_default();
            // One that fails is not tried again in every tick.
            world.insert(entity, Imported::default())?;
            if round == MAX_ROUNDS || nested > MAX_IMPORTS {
                return Err(Error::new(format!(
                    "{}: imports within imports go more than {MAX_ROUNDS} deep, or number more \
                     than {MAX_IMPORTS}\n  help: does the map import itself?",
                    files.name(import.file)
                )));
            }
            let context = ImportContext::new(files, &import);
            let is_edited = world.has_resource::<Origins>();
            let (maps, mut imported) =
                spawn::spawn(world, entity, read(&context)?, &context, is_edited)?;
            record_map(world, (entity, ComponentType::of::<Import>()), &maps)?;
            imported
                .warnings
                .splice(..0, context.warnings.into_messages());
            world.insert(entity, imported)?;
        }
    }
    Ok(())
}

/// Imports each map again, and merges what has changed in it into the entities that it made.
pub fn update_all(world: &mut World, files: &Files, merge: &mut Merge) -> Result {
    let mut holders = Vec::from_iter(world.query_filtered::<Entity, With<Imported>>());
    // A map may drop an object that holds another.
    holders.sort_by_cached_key(|&holder| world.tree().ancestors(holder).count());
    let is_load = merge.prefers() == Prefer::Play;
    for holder in holders {
        let request = (holder, ComponentType::of::<Import>());
        if is_load && is_request_changed_by_play(world, merge, request) {
            continue;
        }
        let import = world.get::<Import>(holder).cloned();
        let import = import.filter(|_| !merge.is_leaving(holder));
        let (is_edited, sources) = (world.has_resource::<Origins>(), Cell::new(None));
        update_map(world, merge, request, &|world, holder| {
            let Some(import) = &import else {
                return Ok(Vec::new());
            };
            let context = ImportContext::new(files, import);
            let mut spawn = || {
                let (maps, imported) =
                    spawn::spawn(world, holder, read(&context)?, &context, is_edited)?;
                sources.set(Some(imported.sources));
                Ok(maps)
            };
            // A load would repeat the warnings of the first import.
            match is_load {
                true => with_default(NoSubscriber::new(), spawn),
                false => spawn(),
            }
        })?;
        if let Some((imported, sources)) = world.get_mut::<Imported>(holder).zip(sources.take()) {
            imported.sources = sources;
        }
        if !world.has::<Import>(holder) {
            world.remove::<Imported>(holder);
        }
    }
    Ok(())
}

fn read(context: &ImportContext) -> Result<Vec<EntityDesc>> {
    context.open(context.import.file, None, |root| {
        let maps = read_root(root, context)?;
        if let Some(name) = context.unused_solid_name() {
            let cause = format!(
                "no layer or tile is called {}, as `solid` has it",
                quoted(name)
            );
            context.warnings.add(&root.place(), cause);
        }
        Ok(maps)
    })
}

fn read_root(root: DocNode, context: &ImportContext) -> Result<Vec<EntityDesc>> {
    let has = |key| root.child(key).is_some();
    match &*root.kind()? {
        "map" => tiled::single(root, context),
        "world" => tiled::world(root, context),
        "" if has("tilesets") && has("layers") => tiled::single(root, context),
        "" if has("maps") || has("patterns") => tiled::world(root, context),
        "" if has("defs") => ldtk::project(root, &context.import.levels, context),
        "" if has("layerInstances") => ldtk::lone_level(root, context),
        "" => Err(root.error("this is not a Tiled map or world, or an LDtk project")),
        other => Err(root.error(format!("expected a map, found a {}", quoted(other)))),
    }
}
