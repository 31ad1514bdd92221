//! Applies the difference between two texts of a level to a world that has been played since.

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Error, Result, World};

use super::Level;
use super::datum::Datum;
use super::matching::match_up;
use super::origins::{Origin, Origins};
use super::outline::{Outline, Outsiders, Standin};
use super::prefabs::Prefabs;
use crate::AssetPath;
use crate::fields::{Field, differences, graft};
use crate::json::Node;
use crate::spelling::shown;

/// Returns how many things changed.
pub(super) fn reload(level: &Level, world: &mut World) -> Result<usize> {
    let is_stale = |it: &Origin| it.level().name() == level.name() && !it.level().is_like(level);
    if !Origins::of(world).iter().any(is_stale) {
        return Ok(0);
    }
    let (before, mut origins) = (world.snapshot(), Origins::of(world).to_vec());
    let (stale, others): (Vec<_>, Vec<_>) = origins.iter_mut().partition(|it| is_stale(it));
    let count = apply_all(level, stale, others, world).inspect_err(|_| world.restore(&before))?;
    Origins::change(world, |all| *all = origins);
    Ok(count)
}

/// The `others` keep their texts, but may have copies of the level's prefabs.
fn apply_all(
    level: &Level,
    stale: Vec<&mut Origin>,
    others: Vec<&mut Origin>,
    world: &mut World,
) -> Result<usize> {
    let (before, mut count) = (Prefabs::of(world), 0);
    for origin in stale {
        let (changes, prefabs) = apply(origin, level, world)?;
        count += changes;
        if prefabs != Prefabs::of(world) {
            world.insert_resource(prefabs);
            count += 1;
        }
    }
    if before != Prefabs::of(world) {
        for origin in others {
            let is_in_world = (origin.entities().iter().flatten()).any(|&it| world.contains(it));
            // One with no entities can still be edited, but must not hold up the reload.
            match apply(origin, &origin.level().clone(), world) {
                Ok((changes, _)) => count += changes,
                Err(error) if is_in_world => return Err(error),
                Err(_) => {}
            }
        }
    }
    Ok(count)
}

/// One value that the texts differ in.
struct Change<'t> {
    holder: Option<usize>,
    datum: Datum,
    /// With where it is written, and the fields that differ if the old text had it too.
    new: Option<(Value, Node<'t>, Option<Vec<Field>>)>,
}

/// Returns how many things changed, and the world's prefabs with the level's.
fn apply(noted: &mut Origin, level: &Level, world: &mut World) -> Result<(usize, Prefabs)> {
    let (origin, stored) = (noted.clone(), Prefabs::of(world));
    let mut old = Outline::of(origin.level(), world, origin.prefabs(), &[])?;
    let new = Outline::of(level, world, &stored, &[])?;
    let matches = match_up(&old, &new);
    old.numbers = (new.len()..).take(old.len()).collect();
    for (index, &matched) in matches.iter().enumerate() {
        matched.inspect(|&matched| old.numbers[matched] = index);
    }
    let outsiders = Outsiders::default();
    let mut changes = compare((&old, Some(None)), (&new, None), &outsiders)?;
    for (index, matched) in matches.iter().enumerate() {
        let more = compare((&old, matched.map(Some)), (&new, Some(index)), &outsiders);
        changes.extend(more?);
    }
    let with_files = || stored.with(new.sections.prefabs(), &new.templates.files);
    let prefabs = AssetPath::read_in(level.folder(), with_files)?;

    let mut tree = Reshaping {
        entities: matches.iter().map(|&it| origin.entities()[it?]).collect(),
        world,
        count: 0,
    };
    let gone = (0..old.len()).filter(|&index| old.numbers[index] >= new.len());
    let gone = Vec::from_iter(gone.filter_map(|index| origin.entities()[index]));
    gone.iter()
        .for_each(|&entity| tree.world.remove_name(entity));
    tree.spawn(&new, &matches)?;
    tree.rename(&old, &new, &matches)?;
    tree.reorder(&new, &matches)?;
    let Reshaping {
        entities,
        mut count,
        ..
    } = tree;

    // What goes makes way for what comes.
    changes.sort_by_key(|change| (change.holder, change.new.is_some()));
    for group in changes.chunk_by(|a, b| a.holder == b.holder) {
        let made = write(group, &entities, &outsiders, world)?;
        // A new entity has been counted as one.
        if group[0].holder.is_none_or(|index| matches[index].is_some()) {
            count += made;
        }
    }
    // Only now, as an entity that has been given another link must not die with its old target.
    count += gone.iter().filter(|&&it| world.despawn(it).is_ok()).count();
    *noted = origin.with(level.clone(), prefabs.clone(), entities);
    noted.is_reloaded = true;
    Ok((count, prefabs))
}

/// The old holder is `None` if the entity is new.
fn compare<'t>(
    (old, old_holder): (&Outline, Option<Option<usize>>),
    (new, holder): (&Outline<'t>, Option<usize>),
    outsiders: &Outsiders,
) -> Result<Vec<Change<'t>>> {
    let before = old_holder.map_or_else(Vec::new, |holder| old.data(holder));
    let (now, mut changes) = (new.data(holder), Vec::new());
    for &(datum, _) in &before {
        if !now.iter().any(|it| it.0 == datum) {
            changes.push(Change {
                holder,
                datum,
                new: None,
            });
        }
    }
    for (datum, layers) in now {
        let value = new.reader(holder, outsiders).read(datum, layers)?;
        let earlier = before
            .iter()
            .find(|it| it.0 == datum)
            .and_then(|(_, layers)| old.reader(old_holder?, outsiders).read(datum, layers).ok());
        let fields = earlier.map(|earlier| differences(&earlier, &value));
        if fields.as_ref().is_none_or(|fields| !fields.is_empty()) {
            let new = Some((value, layers[layers.len() - 1], fields));
            changes.push(Change { holder, datum, new });
        }
    }
    Ok(changes)
}

/// Makes the changes to one holder, and returns their number.
fn write(
    changes: &[Change],
    entities: &[Option<Entity>],
    outsiders: &Outsiders,
    world: &mut World,
) -> Result<usize> {
    let holder = changes[0].holder.and_then(|index| entities[index]);
    if changes[0].holder.is_some() && !holder.is_some_and(|entity| world.contains(entity)) {
        return Ok(0);
    }
    let going = changes.iter().filter(|change| change.new.is_none());
    let going = Vec::from_iter(going.filter_map(|change| change.datum.component()));
    if let Some(entity) = holder.filter(|&entity| world.remove_any(entity, &going).is_err()) {
        // One of them is required by a component that stays, and stays with it.
        for &kind in going.iter().chain(going.iter().rev()) {
            _ = world.remove_any(entity, &[kind]);
        }
    }
    for Change { datum, new, .. } in changes {
        let Some((value, at, fields)) = new else {
            continue;
        };
        let blame = |error: Error| Error::from(at.fault(error.to_string()));
        let value = in_world(value, *datum, entities, outsiders, world).map_err(blame)?;
        let is_relation = datum.component().is_some_and(ComponentType::is_relation);
        let value = match (fields, datum.get(world, holder)) {
            // Keys and the order of links go by ids, which a stand-in does not have.
            (Some(fields), Some(current)) if !is_relation && !has_entity_keys(&value) => {
                graft(&current, &value, fields, |mixed| {
                    datum.normalize(mixed).ok()
                })
            }
            // The game has taken it away since.
            (Some(_), None) if !is_relation => continue,
            _ => value,
        };
        datum.put(world, holder, &value).map_err(blame)?;
    }
    Ok(changes.len())
}

fn has_entity_keys(value: &Value) -> bool {
    match value {
        Value::Seq(items) => items.iter().any(has_entity_keys),
        Value::Map(entries) => (entries.iter())
            .any(|(key, value)| matches!(key, Value::Entity(_)) || has_entity_keys(value)),
        _ => false,
    }
}

/// The value with entities in place of its stand-ins, and with no link to a dead one.
fn in_world(
    value: &Value,
    datum: Datum,
    entities: &[Option<Entity>],
    outsiders: &Outsiders,
    world: &World,
) -> Result<Value> {
    let (mut value, mut missing) = (value.clone(), None);
    value.for_each_entity(&mut |entity| match Standin::of(*entity) {
        Standin::Inside(index) => *entity = entities[index].unwrap_or(Standin::Dead.entity()),
        Standin::Outside(number) => match world.tree().lookup(&outsiders.path(number)) {
            Some(found) => *entity = found,
            None => missing = Some(outsiders.path(number)),
        },
        Standin::Dangling(_) | Standin::Dead => {}
    });
    datum.drop_dead_links(world, &mut value);
    match missing {
        Some(path) => Err(Error::new(format!("no entity at `{}`", shown(&path)))),
        None => Ok(value),
    }
}

/// Brings the world's tree into line with the new text.
struct Reshaping<'w> {
    world: &'w mut World,
    /// For each place in the new text.
    entities: Vec<Option<Entity>>,
    count: usize,
}

impl Reshaping<'_> {
    fn living(&self, index: usize) -> Option<Entity> {
        self.entities[index].filter(|&entity| self.world.contains(entity))
    }

    /// Spawns the new entities empty, but for those whose parent the game has despawned.
    fn spawn(&mut self, new: &Outline, matches: &[Option<usize>]) -> Result {
        for index in (0..new.len()).filter(|&index| matches[index].is_none()) {
            let parent = new.parent(index).map(|parent| self.living(parent));
            if parent == Some(None) {
                continue;
            }
            let data = new.data(Some(index)).into_iter();
            let kinds = Vec::from_iter(data.filter_map(|(datum, _)| datum.component()));
            let reserved = self.world.reserve(&kinds);
            let entity = self.world.spawn_reserved(reserved, Vec::new());
            self.world.set_parent(entity, parent.flatten())?;
            self.entities[index] = Some(entity);
            self.count += 1;
        }
        Ok(())
    }

    fn rename(&mut self, old: &Outline, new: &Outline, matches: &[Option<usize>]) -> Result {
        let differs =
            |&index: &usize| matches[index].and_then(|it| old.name(it)) != new.name(index);
        let renamed = (0..new.len()).filter(differs);
        let renamed = Vec::from_iter(renamed.filter_map(|it| Some((it, self.living(it)?))));
        for &(index, entity) in &renamed {
            self.world.remove_name(entity);
            self.count += usize::from(matches[index].is_some());
        }
        for (index, entity) in renamed {
            if let Some(name) = new.plan.entities[index].name {
                let named = self.world.set_name(entity, &name.text());
                named.map_err(|error| name.fault(error.to_string()))?;
            }
        }
        Ok(())
    }

    /// Puts children in the order written, where that is new.
    fn reorder(&mut self, new: &Outline, matches: &[Option<usize>]) -> Result {
        let mut families = Vec::from_iter(new.families());
        families.sort_unstable();
        for (parent, children) in families {
            let Some(parent) = parent.and_then(|parent| self.living(parent)) else {
                continue;
            };
            // The new ones have just been added at the end.
            if children.is_sorted_by_key(|&child| matches[child].unwrap_or(usize::MAX)) {
                continue;
            }
            self.count += usize::from(!children.iter().filter_map(|&it| matches[it]).is_sorted());
            for child in children {
                let is_there = |&child: &Entity| self.world.tree().parent(child) == Some(parent);
                if let Some(child) = self.living(child).filter(is_there) {
                    self.world.set_parent(child, parent)?;
                }
            }
        }
        Ok(())
    }
}
