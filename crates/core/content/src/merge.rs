//! Resolves conflicts between changed content and gameplay: which value wins, and whether an entity
//! that the content no longer has is despawned.

use std::collections::{BTreeMap, HashSet};

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::{Value, to_value};
use quadrille_ecs::{Entity, Result, World};
use quadrille_level::StoredType;
use quadrille_level::fields::{copy_fields, differences};

use crate::blueprint::{components_of, value_of};
use crate::release::Release;
use crate::rules::{MergeRules, Prefer};
use crate::three_way::{is_same, merge_preferring_play};

/// One merge of any amount of content into a world. It ends with [`finish`](Self::finish).
pub struct Merge {
    pub(crate) prefer: Prefer,
    pub(crate) rules: MergeRules,
    pub(crate) changes: usize,
    /// The entities that the content no longer has, and the names that they have given up.
    leaving: BTreeMap<Entity, Option<String>>,
    /// Entities that the content no longer has but that are kept, with their names.
    staying: Vec<(Entity, Option<String>)>,
    /// The components that have been given another value, or taken away.
    changed: HashSet<(Entity, ComponentType)>,
    /// Unique components to insert once it is known whether their current owners are despawned.
    waiting: Vec<(Entity, StoredType, Value)>,
}

impl Merge {
    /// A merge into this world that has changed nothing yet.
    pub fn new(world: &World, prefer: Prefer) -> Self {
        Merge {
            rules: (world.find_resource::<Release>().map(|it| it.rules.clone()))
                .unwrap_or_default(),
            changes: 0,
            leaving: BTreeMap::new(),
            staying: Vec::new(),
            changed: HashSet::new(),
            waiting: Vec::new(),
            prefer,
        }
    }

    /// Which side wins.
    pub fn prefers(&self) -> Prefer {
        self.prefer
    }

    /// Counts changes that were made by other means.
    pub fn count(&mut self, changes: usize) {
        self.changes += changes;
    }

    /// Passes on an error if the content is preferred. Otherwise it is logged, and gives `None`.
    pub fn tolerate<T>(&self, outcome: Result<T>) -> Result<Option<T>> {
        match outcome {
            Err(error) if self.prefer == Prefer::Play => {
                tracing::warn!("{error}\n  note: this part of the game stays as it was played");
                Ok(None)
            }
            outcome => outcome.map(Some),
        }
    }

    /// Whether the content has dropped this entity, and nothing yet says that it must stay.
    pub fn is_leaving(&self, entity: Entity) -> bool {
        self.leaving.contains_key(&entity)
    }

    /// Whether this merge has changed a component or taken it away.
    pub(crate) fn has_changed(&self, entity: Entity, kind: ComponentType) -> bool {
        self.changed.contains(&(entity, kind))
    }

    /// Marks an entity as removed from the content, and frees its name for another.
    pub(crate) fn drop_entity(
        &mut self,
        world: &mut World,
        entity: Entity,
        is_changed_by_play: bool,
    ) {
        let name = world.tree().name(entity).map(str::to_owned);
        world.remove_name(entity);
        match is_changed_by_play && self.prefer == Prefer::Play {
            true => self.staying.push((entity, name)),
            false => drop(self.leaving.insert(entity, name)),
        }
    }

    /// Takes away the components that the content no longer gives an entity. Each comes with the
    /// value that it gave.
    pub(crate) fn drop_components(
        &mut self,
        world: &mut World,
        entity: Entity,
        dropped: &[(StoredType, Value)],
    ) {
        let may_go = |(stored_type, old): &&(StoredType, Value)| {
            let played = stored_type.get(world, Some(entity));
            self.prefer == Prefer::Content || played.is_some_and(|it| is_same(old, &it))
        };
        let going = dropped.iter().filter(may_go);
        let going = Vec::from_iter(going.filter_map(|(stored_type, _)| stored_type.component()));
        self.changed
            .extend(going.iter().map(|&kind| (entity, kind)));
        if world.remove_any(entity, &going).is_err() {
            // One of them is required by a component that stays, and stays with it.
            for &kind in going.iter().chain(going.iter().rev()) {
                _ = world.remove_any(entity, &[kind]);
            }
        }
    }

    /// Merges one changed value into a component, or into a resource if `holder` is `None`. `old`
    /// is `None` if the content did not have it before.
    pub(crate) fn change_value(
        &mut self,
        world: &mut World,
        (stored_type, holder): (StoredType, Option<Entity>),
        old: Option<&Value>,
        new: &Value,
    ) -> Result {
        let is_relation = stored_type
            .component()
            .is_some_and(ComponentType::is_relation);
        // An entity with no links has no value at all.
        let no_links = is_relation.then_some(Value::Seq(Vec::new()));
        let played = stored_type.get(world, holder).or(no_links.clone());
        let outcome = match (old.or(no_links.as_ref()), played) {
            (None, None) => self.add(world, (stored_type, holder), new),
            // Play has taken it away.
            (Some(_), None) => Ok(()),
            (Some(old), Some(played)) if !is_relation => {
                let merged = self.merged(stored_type, [old, new, &played]);
                match merged == played {
                    true => Ok(()),
                    false => {
                        self.changed.extend(holder.zip(stored_type.component()));
                        stored_type.put(world, holder, &merged)
                    }
                }
            }
            (old, Some(played)) => match self.prefer {
                Prefer::Play if !old.is_some_and(|old| is_same(old, &played)) => Ok(()),
                _ => stored_type.put(world, holder, new),
            },
        };
        let place = |entity| format!(" on `{}`", world.tree().path(entity));
        let subject = || {
            format!(
                "`{}`{}",
                stored_type.name(),
                holder.map_or(String::new(), place)
            )
        };
        let outcome = outcome.map_err(|error| error.context(subject()));
        self.tolerate(outcome).map(drop)
    }

    fn merged(&self, stored_type: StoredType, values: [&Value; 3]) -> Value {
        let kind = stored_type.component();
        let aligned = kind.and_then(|kind| self.rules.merge_bulk(kind, values, self.prefer));
        let [old, new, played] = aligned.as_ref().map_or(values, <[Value; 3]>::each_ref);
        match self.prefer {
            Prefer::Content => copy_fields(played, new, &differences(old, new), stored_type),
            Prefer::Play => merge_preferring_play(old, new, played, stored_type),
        }
    }

    /// Adds a component or resource, unless play is preferred and a constraint such as `unique` or
    /// `excludes` would remove an existing component to make room.
    fn add(
        &mut self,
        world: &mut World,
        place: (StoredType, Option<Entity>),
        value: &Value,
    ) -> Result {
        let (stored_type, holder) = place;
        let (Some(kind), Some(entity), Prefer::Play) =
            (stored_type.component(), holder, self.prefer)
        else {
            return stored_type.put(world, holder, value);
        };
        let needed = [kind].into_iter().chain(kind.requirements());
        let rivals = needed.filter(|it| it.is_unique());
        let rivals = rivals.filter_map(|unique| world.matching(&[unique], &[]).iter_from(0).next());
        let rivals = Vec::from_iter(rivals.filter(|&it| it != entity));
        if !rivals.is_empty() {
            if rivals.iter().all(|&it| self.is_leaving(it)) {
                self.waiting.push((entity, stored_type, value.clone()));
            }
            return Ok(());
        }
        let before = components_of(world, entity)?;
        stored_type.put(world, holder, value)?;
        let held = Vec::from_iter(world.values_of(entity).iter().map(|it| it.0));
        let is_lost = |stored_type: StoredType| {
            stored_type
                .component()
                .is_some_and(|it| !held.contains(&it))
        };
        let lost = Vec::from_iter(
            before
                .iter()
                .filter(|(stored_type, _)| is_lost(*stored_type)),
        );
        if lost.is_empty() {
            return Ok(());
        }
        let is_new =
            |&kind: &ComponentType| value_of(&before, StoredType::Component(kind)).is_none();
        world.remove_any(entity, &Vec::from_iter(held.iter().copied().filter(is_new)))?;
        (lost.into_iter())
            .try_for_each(|(stored_type, value)| stored_type.put(world, holder, value))
    }

    /// Despawns what the content has dropped, and returns how many things changed in all. That comes
    /// last, as an entity that has been given another link must not die with its old target.
    pub fn finish(mut self, world: &mut World) -> usize {
        if self.prefer == Prefer::Play && !self.leaving.is_empty() {
            self.keep_what_is_in_use(world);
        }
        for (entity, name) in std::mem::take(&mut self.staying) {
            // It stays without its name if new content has taken that.
            _ = name.map(|name| world.set_name(entity, &name));
        }
        let leaving = std::mem::take(&mut self.leaving).into_keys();
        let despawned = leaving.filter(|&it| world.despawn(it).is_ok()).count();
        for (entity, stored_type, value) in std::mem::take(&mut self.waiting) {
            if world.contains(entity) {
                let added = self.add(world, (stored_type, Some(entity)), &value);
                _ = self.tolerate(added);
            }
        }
        self.changes + despawned
    }

    /// Cancels the despawn of each entity that a surviving one links or refers to, such as a sword
    /// in the hero's inventory. An entity that is kept for that reason, or because gameplay changed
    /// it, keeps its whole subtree. Its ancestors are kept too, but not their other children.
    fn keep_what_is_in_use(&mut self, world: &mut World) {
        let mut subtrees_to_keep = Vec::from_iter(self.staying.iter().map(|it| it.0));
        subtrees_to_keep.extend(entities_held_by_systems(world));
        let world = &*world;
        let note = |used: &mut Vec<Entity>, value| {
            if let Ok(mut value) = to_value(&value) {
                value.for_each_entity(&mut |entity| used.push(*entity));
            }
        };
        // The engine's own resources are caches, such as the list of all bodies.
        let resources = world.resource_values().into_iter();
        for (_, value) in resources.filter(|(kind, _)| !kind.name().starts_with("quadrille:")) {
            note(&mut subtrees_to_keep, value);
        }
        let mut users = Vec::from_iter(world.entities().filter(|&it| !self.is_leaving(it)));
        let mut dropped = HashSet::<Entity>::from_iter(self.leaving.keys().copied());
        dropped.extend(self.staying.iter().map(|it| it.0));
        loop {
            while let Some(entity) = subtrees_to_keep.pop() {
                if dropped.remove(&entity) {
                    users.extend(self.keep(entity));
                    subtrees_to_keep.extend(world.tree().children(entity));
                }
            }
            let Some(user) = users.pop() else {
                return;
            };
            users.extend(world.tree().parent(user).and_then(|it| self.keep(it)));
            for (kind, value) in world.values_of(user) {
                if self.rules.is_progress(kind) {
                    note(&mut subtrees_to_keep, value);
                }
            }
        }
    }

    /// Cancels an entity's despawn. Returns the entity if one was pending.
    fn keep(&mut self, entity: Entity) -> Option<Entity> {
        self.staying.push((entity, self.leaving.remove(&entity)?));
        Some(entity)
    }
}

/// The entities that the game's own systems hold in a `Local`, or that its unread events name.
fn entities_held_by_systems(world: &mut World) -> Vec<Entity> {
    let mut entities = Vec::new();
    let Ok(mut saved) = world.save().and_then(|save| save.to_value()) else {
        return entities;
    };
    for section in ["locals", "events"] {
        if let Some(Value::Map(entries)) = saved.field_mut(section) {
            entries.retain(|(name, _)| name.as_str().is_some_and(|it| !it.contains("quadrille:")));
            for (_, value) in entries {
                value.for_each_entity(&mut |entity| entities.push(*entity));
            }
        }
    }
    entities
}
