//! The entities and resources that a piece of content makes, as plain values in no world.

use std::collections::HashMap;

use quadrille_ecs::value::{Value, to_value};
use quadrille_ecs::{Entity, Result, World};

use crate::level::datum::Datum;
use crate::level::outline::{Outline, Standin};

/// A reference in one of its values is a [`Standin`]: the place of one of its own entities, or of a
/// path in `outsiders`.
#[derive(Clone, Default)]
pub(super) struct Blueprint {
    /// Each parent comes before its children.
    pub entities: Vec<BlueprintEntity>,
    pub resources: Values,
    /// The paths of the entities that it refers to, and that other content makes.
    pub outsiders: Vec<String>,
}

pub(super) type Values = Vec<(Datum, Value)>;

#[derive(Clone)]
pub(super) struct BlueprintEntity {
    pub parent: Option<usize>,
    pub name: Option<String>,
    /// What sort of thing it is written as, such as the prefab that it names. It may be empty.
    pub class: String,
    pub components: Values,
}

pub(super) fn value_of(values: &Values, datum: Datum) -> Option<&Value> {
    let found = values.iter().find(|(other, _)| *other == datum);
    found.map(|(_, value)| value)
}

/// The entity's components as they are in the world.
pub(super) fn components_of(world: &World, entity: Entity) -> Result<Values> {
    let values = world.values_of(entity).into_iter();
    values
        .map(|(kind, value)| Ok((Datum::Component(kind), to_value(&value)?)))
        .collect()
}

impl Blueprint {
    /// Copies these entities, each given with its class and after its parent, and these resources.
    pub fn capture(world: &World, members: &[(Entity, String)], resources: Values) -> Result<Self> {
        let tree = world.tree();
        let places = HashMap::<Entity, usize>::from_iter(members.iter().map(|it| it.0).zip(0..));
        let (mut outsiders, mut numbers) = (Vec::new(), HashMap::new());
        let mut standin = |entity: Entity| match places.get(&entity) {
            Some(&place) => Standin::Inside(place).entity(),
            None if world.contains(entity) => {
                let number = numbers.entry(entity).or_insert_with(|| {
                    outsiders.push(tree.path(entity));
                    outsiders.len() - 1
                });
                Standin::Outside(*number).entity()
            }
            // `#dead1` and `#dead2` stay apart, as they may be keys of one map.
            None if Standin::of(entity) == Standin::Dead => entity,
            None => Standin::Dead.entity(),
        };
        let mut with_standins = |mut values: Values| {
            for (_, value) in &mut values {
                value.for_each_entity(&mut |entity| *entity = standin(*entity));
            }
            values
        };
        let mut entities = Vec::with_capacity(members.len());
        for (place, (entity, class)) in members.iter().enumerate() {
            let parent = tree.parent(*entity).and_then(|it| places.get(&it));
            entities.push(BlueprintEntity {
                parent: parent.copied().filter(|&parent| parent < place),
                name: tree.name(*entity).map(str::to_owned),
                class: class.clone(),
                components: with_standins(components_of(world, *entity)?),
            });
        }
        Ok(Blueprint {
            resources: with_standins(resources),
            entities,
            outsiders,
        })
    }

    /// A level's tree with no values, which is all that can be known of one that does not spawn.
    pub fn tree_of(outline: &Outline) -> Self {
        let entity = |place| BlueprintEntity {
            parent: outline.parent(place),
            name: outline.name(place),
            class: outline.plan.class(place),
            components: Vec::new(),
        };
        Blueprint {
            entities: (0..outline.len()).map(entity).collect(),
            ..Blueprint::default()
        }
    }

    /// The children of each entity, and under `None` those at the top.
    pub fn families(&self) -> HashMap<Option<usize>, Vec<usize>> {
        let mut families = HashMap::<_, Vec<_>>::new();
        for (place, entity) in self.entities.iter().enumerate() {
            families.entry(entity.parent).or_default().push(place);
        }
        families
    }

    /// Replaces the stand-ins in all its values.
    pub fn renumber(&mut self, mut replace: impl FnMut(Standin) -> Option<Entity>) {
        let components = self.entities.iter_mut().flat_map(|it| &mut it.components);
        for (_, value) in components.chain(&mut self.resources) {
            value.for_each_entity(&mut |entity| {
                *entity = replace(Standin::of(*entity)).unwrap_or(*entity);
            });
        }
    }
}
