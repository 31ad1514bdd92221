//! Applies a level's overrides to the maps that it has just imported. One that no longer fits its map is
//! skipped with a warning, since a map's next export must not stop the game.

use glam::ivec2;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Error, Map, Result, World};
use quadrille_formats::asset_path;
use quadrille_formats::json::JsonTree;
use quadrille_formats::spelling::quoted;
use quadrille_level::syntax::{DEAD, MAX_DEPTH, PathResolver, ValueWriter, dead_reference};
use quadrille_level::{KnownNames, StoredType, find_outside, spawn_copy};
use quadrille_tiles::TileMap;

use crate::components::Import;
use crate::entity_desc::EntityDesc;
use crate::map_override::{MapOverride, MapSources, Source, join, split};

/// The most cells that the overrides of one import may set.
const MOST_CELLS: u64 = 1 << 26;

/// The ids and the prefabs of the things that are about to be spawned.
pub fn sources_of(maps: &[EntityDesc], names: &KnownNames) -> MapSources {
    let mut sources = MapSources::default();
    let mut waiting = Vec::from_iter(maps.iter().map(|map| (&map.name, map.name.clone(), map)));
    while let Some((map, path, desc)) = waiting.pop() {
        waiting.extend(
            desc.children
                .iter()
                .map(|it| (map, join(&path, &it.name), it)),
        );
        // An id that is given twice tells nothing.
        let id = desc
            .id
            .clone()
            .filter(|id| !sources.by_id.contains_key(&(map.clone(), id.clone())));
        sources.by_id.extend(
            id.iter()
                .map(|id| ((map.clone(), id.clone()), path.clone())),
        );
        let prefab = names.prefab(&desc.class).map(str::to_owned);
        sources.by_path.insert(path, Source { id, prefab });
    }
    sources
}

/// The entities of an import by their paths, which do not change as overrides rename and move them.
struct Things(Map<String, Entity>);

impl Things {
    fn add(&mut self, world: &World, path: String, top: Entity) {
        let (tree, mut waiting) = (world.tree(), vec![(path, top)]);
        while let Some((path, entity)) = waiting.pop() {
            let mut unnamed = (0..).map(|number| format!("#{number}"));
            for child in tree.children(entity) {
                let step = tree
                    .name(child)
                    .map(str::to_owned)
                    .or_else(|| unnamed.next());
                waiting.push((join(&path, &step.unwrap_or_default()), child));
            }
            self.0.insert(path, entity);
        }
    }

    fn get(&self, path: Option<&str>) -> Result<Entity> {
        let found = path.and_then(|path| self.0.get(path)).copied();
        found.ok_or_else(|| Error::new("the map no longer has it"))
    }
}

struct Resolver<'a>(&'a World, &'a Things);

impl PathResolver for Resolver<'_> {
    fn find(&self, path: &str) -> Option<u64> {
        match (path.strip_prefix("./"), path.strip_prefix("/#")) {
            (Some(path), _) => {
                (self.1.0.get(path).map(|it| it.to_bits())).or(dead_reference(&format!("{DEAD}1")))
            }
            (_, Some(id)) => id.parse().ok().map(Entity::to_bits),
            _ => dead_reference(path).or_else(|| find_outside(self.0, path).map(Entity::to_bits)),
        }
    }
}

/// Returns a warning for each override that could not be applied in full.
pub fn apply(
    world: &mut World,
    holder: Entity,
    maps: &[Entity],
    import: &Import,
    sources: &MapSources,
) -> Result<Vec<String>> {
    let runs = import.overrides.iter().flat_map(|it| &it.cells);
    if runs.map(|run| u64::from(run.2)).sum::<u64>() > MOST_CELLS {
        return Err(Error::new(format!(
            "the overrides set more than the limit of {MOST_CELLS} cells"
        )));
    }
    let (mut things, mut warnings) = (Things(Map::new()), Vec::new());
    for &map in maps {
        things.add(
            world,
            world.tree().name(map).unwrap_or_default().to_owned(),
            map,
        );
    }
    let mut warn = |change: &MapOverride, error: Error| {
        warnings.push(format!(
            "the override of {} is skipped: {error}",
            quoted(&change.path)
        ));
    };
    let mut found = Vec::new();
    for change in &import.overrides {
        let entity = match change.new {
            true => add(world, &mut things, change),
            false => things.get(sources.path_of(change)),
        };
        match entity {
            Ok(entity) => found.push((change, entity)),
            Err(_) if change.removed => {}
            Err(error) => warn(change, error),
        }
    }
    for &(change, entity) in &found {
        let set = |(name, value): (&String, &Value)| set(world, &things, entity, name, value).err();
        let mut errors = asset_path::read_in(import.file.folder(), || {
            Vec::from_iter(change.set.iter().filter_map(set))
        });
        errors.extend(paint(world, entity, change).err());
        errors.into_iter().for_each(|error| warn(change, error));
    }
    // All let go first, as two may swap names or places.
    let mut moving = Vec::new();
    for &(change, entity) in &found {
        if change.new || change.removed || change.name.is_some() || change.parent.is_some() {
            let tree = world.tree();
            let own = tree
                .name(entity)
                .or(change.new.then(|| split(&change.path).1));
            moving.push((change, entity, tree.parent(entity), own.map(str::to_owned)));
            world.remove_name(entity);
            if change.parent.is_some() {
                world.set_parent(entity, holder)?;
            }
        }
    }
    for (change, entity, parent, name) in moving {
        if let Some(path) = &change.parent
            && let Err(error) = things
                .get(Some(path))
                .and_then(|it| world.set_parent(entity, it))
        {
            warn(
                change,
                error.context(format!("its parent {}", quoted(path))),
            );
            world.set_parent(entity, parent)?;
        }
        let name = change.name.clone().or(name).filter(|_| !change.removed);
        if let Some(Err(error)) = name.map(|name| world.set_name(entity, &name)) {
            warn(change, error);
        }
    }
    for &(_, entity) in found.iter().filter(|it| it.0.removed) {
        // It may have gone with its parent.
        _ = world.despawn(entity);
    }
    Ok(warnings)
}

fn add(world: &mut World, things: &mut Things, change: &MapOverride) -> Result<Entity> {
    let parent = split(&change.path).0;
    let parent = things
        .get(Some(parent))
        .map_err(|it| it.context(format!("its parent {}", quoted(parent))))?;
    let entity = match &change.is {
        Some(prefab) => spawn_copy(world, prefab, false)?.0,
        None => world.spawn(()),
    };
    world.set_parent(entity, parent)?;
    things.add(world, change.path.clone(), entity);
    Ok(entity)
}

fn set(world: &mut World, things: &Things, entity: Entity, name: &str, value: &Value) -> Result {
    let kind = StoredType::component_named(world, name)?;
    let stored_type = StoredType::Component(kind);
    if *value == Value::Null || kind.is_tag() && *value == Value::Bool(false) {
        return world.remove_any(entity, &[kind]);
    }
    let parse = |value: &Value| {
        let text = ValueWriter::exact(&mut |entity| format!("/#{entity}")).text(value)?;
        JsonTree::parse(String::new(), text, MAX_DEPTH)
    };
    let in_game = |path| format!("{}{path}", asset_path::GAME_PREFIX);
    let below = asset_path::written_as(in_game, || stored_type.get(world, Some(entity)));
    let (below, own) = (below.as_ref().map(parse).transpose()?, parse(value)?);
    let layers = Vec::from_iter(
        below
            .iter()
            .map(JsonTree::root)
            .chain([stored_type.layer(own.root())]),
    );
    let read = stored_type.read(&layers, &Resolver(world, things));
    let mut value = read.map_err(|fault| Error::new(fault.message))?;
    stored_type.drop_dead_links(world, &mut value);
    asset_path::read_in(asset_path::AssetPath::NONE, || {
        stored_type.put(world, Some(entity), &value)
    })
}

fn paint(world: &mut World, entity: Entity, change: &MapOverride) -> Result {
    for &(x, y, count, tile) in &change.cells {
        let map = world.get_mut::<TileMap>(entity).ok_or("it has no tiles")?;
        (0..count).for_each(|step| _ = map.set(ivec2(x.wrapping_add(step.into()), y), tile));
    }
    Ok(())
}
