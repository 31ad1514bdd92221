//! Copy and paste. What is copied is a level's text, so it can go to another level, another game or a text
//! editor.

use std::collections::{HashMap, HashSet};

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::{Value, to_value};
use quadrille_ecs::{Entity, Error, Result, World};
use quadrille_formats::json::JsonNode;
use quadrille_import::{Imported, MapPlace};
use quadrille_level::{Level, Prefabs, collect_missing_paths, sections_of, spawn_with_classes};
use quadrille_revise::{LevelEntityRef, Revision, ValueEdit, revise};
use quadrille_runtime::{Game, InScene};
use quadrille_space::{Pose, Position};

use super::Editing;
use super::transaction::Transaction;
use crate::prefab::{Class, PlainCopy, class_of, has_references, prefabs_in};
use crate::target::{EditTarget, values_of};

/// How to make some entities again, as copies of their prefabs where they can be.
#[derive(Default)]
pub(super) struct Recipe {
    /// Each entity to spawn, with the children that its prefab gives it, and that prefab. Parents come first.
    pub spawns: Vec<(Vec<Entity>, Option<String>)>,
    /// What they have besides, or with `None` lack.
    pub values: Vec<(EditTarget, Option<Value>)>,
}

impl Recipe {
    pub fn of(world: &World, tops: &[Entity], class: &dyn Fn(Entity) -> Option<Class>) -> Recipe {
        let (mut recipe, mut waiting) = (
            Recipe::default(),
            Vec::from_iter(tops.iter().rev().copied()),
        );
        let mut copies = HashMap::new();
        while let Some(top) = waiting.pop() {
            let prefab = class(top).and_then(|it| <[String; 1]>::try_from(prefabs_in(&it)).ok());
            let linked = prefab.and_then(|[prefab]| {
                let copy = copies
                    .entry(prefab.clone())
                    .or_insert_with(|| PlainCopy::of(&class_of(&prefab), world));
                Some((given_by(copy.as_ref()?, world, top)?, prefab))
            });
            let (parts, prefab) =
                linked.map_or((vec![(top, Vec::new())], None), |it| (it.0, Some(it.1)));
            let made = Vec::from_iter(parts.iter().map(|it| it.0));
            for (entity, given) in parts.into_iter().rev() {
                recipe.values.extend(own_values(world, entity, &given));
                // An import makes its own children.
                let is_imported =
                    |it| MapPlace::of(world, it).is_some_and(|it| it.holder == entity);
                let others = world
                    .tree()
                    .children(entity)
                    .filter(|&it| !made.contains(&it) && !is_imported(it));
                waiting.extend(Vec::from_iter(others).into_iter().rev());
            }
            recipe.spawns.push((made, prefab));
        }
        recipe
    }
}

type Values = Vec<(ComponentType, Value)>;

/// The entities that a prefab would give `top`, with their values there. `None` if it has changed them in
/// a way that overrides cannot say.
fn given_by(copy: &PlainCopy, world: &World, top: Entity) -> Option<Vec<(Entity, Values)>> {
    let all = [top].into_iter().chain(world.tree().descendants(top));
    let pairs = Vec::from_iter(all.filter_map(|it| Some((it, copy.counterpart(world, top, it)?))));
    let parts = Vec::from_iter(
        pairs
            .iter()
            .map(|&(entity, own)| (entity, copy.values_for(own, world, entity))),
    );
    let can_override = |(entity, given): &(Entity, Values)| {
        *entity == top
            || world.tree().name(*entity).is_some()
            || own_values(world, *entity, given).is_empty()
    };
    (pairs.iter().map(|it| &it.1).eq(&copy.entities) && parts.iter().all(can_override))
        .then_some(parts)
}

fn own_values(world: &World, entity: Entity, given: &Values) -> Vec<(EditTarget, Option<Value>)> {
    let is_derived = |kind: ComponentType| {
        kind.name().starts_with("quadrille:_")
            || [
                ComponentType::of::<Imported>(),
                ComponentType::of::<InScene>(),
            ]
            .contains(&kind)
    };
    let held = values_of(world, entity);
    let lacked = given
        .iter()
        .filter(|it| !world.has_any(entity, it.0))
        .map(|it| (it.0, None));
    let own = held
        .into_iter()
        .filter(|it| !is_derived(it.0) && (has_references(&it.1) || !given.contains(it)));
    let all = lacked.chain(own.map(|(kind, value)| (kind, Some(value))));
    all.map(|(kind, value)| (EditTarget::Component(entity, kind), value))
        .collect()
}

/// The clipboard.
impl Editing {
    /// These entities and their descendants, as the children of a level's one entity. Their positions are in
    /// the world, and the paths of files are from the game's folder.
    pub fn copy_text(&self, game: &Game, entities: &[Entity]) -> Result<String> {
        let (world, tree) = (game.world(), game.world().tree());
        let chosen = HashSet::<Entity>::from_iter(entities.iter().copied());
        let is_top =
            |&it: &Entity| world.contains(it) && !tree.ancestors(it).any(|up| chosen.contains(&up));
        let tops = Vec::from_iter(entities.iter().copied().filter(is_top));
        let mut recipe = Recipe::of(world, &tops, &|it| self.class_of(game, it));
        for &top in &tops {
            if let Some(pose) = tree
                .parent(top)
                .and(world.get::<Position>(top))
                .and(Pose::of(world, top))
            {
                let target = EditTarget::Component(top, ComponentType::of::<Position>());
                recipe
                    .values
                    .push((target, Some(to_value(&Position(pose.position()))?)));
            }
        }
        let copied = HashSet::<Entity>::from_iter(recipe.spawns.iter().flat_map(|it| it.0.clone()));
        let member = |entity: Entity| match tree.path(entity) {
            _ if copied.contains(&entity) => LevelEntityRef::Made(entity.to_bits()),
            path if world.contains(entity) && !path.contains("/#") => LevelEntityRef::Outside(path),
            _ => LevelEntityRef::Dead,
        };
        let mut revisions = Vec::new();
        for (made, prefab) in recipe.spawns {
            let parent = tree.parent(made[0]).filter(|it| copied.contains(it));
            let parent = Some(parent.map_or(LevelEntityRef::Written(0), member));
            let rename = Revision::Rename(member(made[0]), tree.name(made[0]).map(str::to_owned));
            let made = made.into_iter().map(Entity::to_bits).collect();
            revisions.extend([
                Revision::Spawn {
                    made,
                    prefab,
                    parent,
                },
                rename,
            ]);
        }
        for (target, mut value) in recipe.values {
            let mut links = Vec::new();
            value
                .iter_mut()
                .for_each(|it| it.for_each_entity(&mut |it| links.push((*it, member(*it)))));
            revisions.push(Revision::Write(ValueEdit {
                holder: target.holder().map(member),
                stored_type: target.stored_type(),
                value,
                fields: vec![Vec::new()],
                links,
                spelling: None,
            }));
        }
        let empty = Level::parse("the copy", "{ \"children\": [\n] }\n")?;
        let revised = revise(
            &empty,
            &Prefabs::of(world),
            &Vec::from_iter(&revisions),
            world,
        )?;
        Ok(revised.level.text().to_owned())
    }

    /// Spawns the entities of a level's text under `parent`, and returns the top ones. A name that is taken
    /// gets a number, and a reference to what the world lacks is dead.
    pub fn paste(
        &mut self,
        game: &mut Game,
        text: &str,
        parent: Option<Entity>,
    ) -> Result<Vec<Entity>> {
        let level = Level::parse("the clipboard", text)?;
        let entities = Vec::from_iter(sections_of(&level).entities());
        let is_group = |it: JsonNode| it.only_entry().is_some_and(|it| it.0.text() == "children");
        let level = match entities[..] {
            [] => return Err(Error::new("the clipboard has no entities")),
            [only] if is_group(only) => level.with_text(only.source())?,
            _ => level.with_text(format!(
                "{{ \"children\": [{}] }}",
                Vec::from_iter(entities.iter().map(|it| it.source())).join(",\n")
            ))?,
        };
        self.transact(game, |transaction| transaction.paste(&level, parent))
    }
}

impl Transaction<'_, '_> {
    fn paste(&mut self, group: &Level, parent: Option<Entity>) -> Result<Vec<Entity>> {
        self.set_label(|_| "paste".into());
        let (parent, mut captured) = (self.parent_or_root(parent), self.capture_components(None));
        let spawned = collect_missing_paths(self.game.world_mut(), |world| {
            spawn_with_classes(group, world)
        })
        .0?;
        let (group, classes) = (spawned[0].0, HashMap::from_iter(spawned));
        let tops = Vec::from_iter(self.world().tree().children(group));
        for &top in &tops {
            let world = self.game.world_mut();
            let name = world.tree().name(top).map(str::to_owned);
            world.remove_name(top);
            world.set_parent(top, parent)?;
            self.register_new(top, name)?;
        }
        self.game.world_mut().despawn(group)?;
        self.record_values(&tops, &classes)?;
        for &top in &tops {
            self.record_spawn(top, std::mem::take(&mut captured))?;
        }
        Ok(tops)
    }
}
