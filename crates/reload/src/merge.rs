//! Carries the difference between two copies of some entities' descendants into a third, which has
//! been played. They are matched by name. What the game has despawned or removed stays so.

use quadrille_app::TileMap;
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::{Value, to_value};
use quadrille_ecs::{Entity, Map, Result, World};
use quadrille_files::editing::{Datum, differences, graft};

/// What tells a child from its siblings.
#[derive(Clone, PartialEq, Eq, PartialOrd, Ord)]
enum Key {
    Name(String),
    /// Its place among those with no name.
    Place(usize),
}

fn children(world: &World, parent: Option<Entity>) -> Vec<(Key, Entity)> {
    let (tree, mut places) = (world.tree(), 0..);
    let keyed = |child| match tree.name(child) {
        Some(name) => (Key::Name(name.to_owned()), child),
        None => (Key::Place(places.next().unwrap_or_default()), child),
    };
    Vec::from_iter(
        parent
            .into_iter()
            .flat_map(|it| tree.children(it))
            .map(keyed),
    )
}

/// One entity in the three worlds.
#[derive(Clone, Copy)]
struct Match {
    old: Option<Entity>,
    new: Entity,
    live: Option<Entity>,
}

struct Merge<'w> {
    old: &'w World,
    new: &'w World,
    live: &'w mut World,
    /// An entity that is in neither map is outside the subtrees, and has one id in all three worlds.
    old_to_new: Map<Entity, Entity>,
    new_to_live: Map<Entity, Entity>,
    changes: usize,
}

/// The `roots` have the same ids in all three worlds. Returns how many things changed.
pub fn merge(old: &World, new: &World, live: &mut World, roots: &[Entity]) -> Result<usize> {
    let gone = roots.iter().flat_map(|&root| old.tree().descendants(root));
    let mut merge = Merge {
        old_to_new: gone.map(|entity| (entity, nobody())).collect(),
        new_to_live: Map::new(),
        changes: 0,
        old,
        new,
        live,
    };
    let mut matches = Vec::from_iter(roots.iter().map(|&root| Match {
        old: old.contains(root).then_some(root),
        new: root,
        live: Some(root),
    }));
    let mut next = 0;
    while let Some(&parent) = matches.get(next) {
        matches.extend(merge.reshape(parent)?);
        next += 1;
    }
    for &one in &matches[roots.len()..] {
        merge.update(one)?;
    }
    Ok(merge.changes)
}

/// A handle to the last slot, which no world uses.
fn nobody() -> Entity {
    Entity::from_bits(u64::MAX).expect("the generation is not 0")
}

impl Merge<'_> {
    /// Spawns, despawns and orders the children, and matches them.
    fn reshape(&mut self, parent: Match) -> Result<Vec<Match>> {
        let (olds, news) = (
            children(self.old, parent.old),
            children(self.new, Some(parent.new)),
        );
        let is_reordered = !olds.iter().map(|it| &it.0).eq(news.iter().map(|it| &it.0));
        let mut olds = Map::from_iter(olds);
        let living = parent.live.filter(|&entity| self.live.contains(entity));
        let lives = Map::from_iter(children(self.live, living));
        let mut matches = Vec::new();
        for (key, new) in news {
            let old = olds.remove(&key);
            // An unnamed one that the old copy lacks is the game's own.
            let is_same = old.is_some() || matches!(key, Key::Name(_));
            let mut live = lives.get(&key).copied().filter(|_| is_same);
            if let (None, None, Some(parent)) = (old, live, living) {
                live = Some(self.spawn(new, parent)?);
            }
            if let Some(child) = live.filter(|_| is_reordered) {
                self.live.set_parent(child, living)?;
            }
            self.old_to_new.extend(old.map(|old| (old, new)));
            self.new_to_live.insert(new, live.unwrap_or_else(nobody));
            matches.push(Match { old, new, live });
        }
        for &child in olds.keys().filter_map(|key| lives.get(key)) {
            _ = self.live.despawn(child);
        }
        self.changes += usize::from(is_reordered && parent.old.is_some());
        Ok(matches)
    }

    fn spawn(&mut self, model: Entity, parent: Entity) -> Result<Entity> {
        let kinds = Vec::from_iter(self.new.values_of(model).iter().map(|it| it.0));
        (kinds.iter()).try_for_each(|&kind| self.live.register_any(kind))?;
        let reserved = self.live.reserve(&kinds);
        let entity = self.live.spawn_reserved(reserved, Vec::new());
        self.live.set_parent(entity, parent)?;
        if let Some(name) = self.new.tree().name(model) {
            self.live.set_name(entity, name)?;
        }
        Ok(entity)
    }

    fn update(&mut self, one: Match) -> Result {
        let Some(entity) = one.live.filter(|&entity| self.live.contains(entity)) else {
            return Ok(());
        };
        let mut olds = values(self.old, one.old, &self.old_to_new)?;
        let news = values(self.new, Some(one.new), &Map::new())?;
        for (kind, _) in olds.extract_if(.., |old| news.iter().all(|new| new.0 != old.0)) {
            // One that another component requires stays with it.
            self.changes += usize::from(self.live.remove_any(entity, &[kind]).is_ok());
        }
        for (kind, mut value) in news {
            let old = olds.iter().find(|old| old.0 == kind);
            let fields = old.map(|(_, old)| differences(old, &value));
            if fields.as_ref().is_some_and(Vec::is_empty) {
                continue;
            }
            self.changes += usize::from(one.old.is_some());
            if kind == ComponentType::of::<TileMap>() && self.update_tiles(one, entity)? {
                continue;
            }
            remap(&mut value, &self.new_to_live);
            let datum = Datum::Component(kind);
            match (fields, datum.get(self.live, Some(entity))) {
                _ if kind.is_relation() => datum.drop_dead_links(self.live, &mut value),
                (Some(fields), Some(current)) => {
                    value = graft(&current, &value, &fields, |mixed| {
                        datum.normalize(mixed).ok()
                    });
                }
                (Some(_), None) => continue,
                (None, _) => {}
            }
            datum.put(self.live, Some(entity), &value)?;
        }
        Ok(())
    }

    /// Cell by cell, as a value holds a whole chunk as one piece. `false` if a world has no such map.
    fn update_tiles(&mut self, one: Match, entity: Entity) -> Result<bool> {
        let old = one.old.and_then(|old| self.old.get::<TileMap>(old));
        let (new, played) = (
            self.new.get::<TileMap>(one.new),
            self.live.get::<TileMap>(entity),
        );
        let (Some(old), Some(new), Some(played)) = (old, new, played) else {
            return Ok(false);
        };
        let mut merged = new.clone();
        for cell in played
            .differences(old)
            .filter(|&cell| old.get(cell) == new.get(cell))
        {
            merged.set(cell, played.get(cell));
        }
        self.live.insert(entity, merged).map(|()| true)
    }
}

fn values(
    world: &World,
    entity: Option<Entity>,
    ids: &Map<Entity, Entity>,
) -> Result<Vec<(ComponentType, Value)>> {
    let values = entity
        .into_iter()
        .flat_map(|entity| world.values_of(entity));
    let as_tree = |(kind, value)| {
        let mut value = to_value(&value)?;
        remap(&mut value, ids);
        Ok((kind, value))
    };
    values.map(as_tree).collect()
}

fn remap(value: &mut Value, ids: &Map<Entity, Entity>) {
    value.for_each_entity(&mut |entity| *entity = ids.get(entity).copied().unwrap_or(*entity));
}
