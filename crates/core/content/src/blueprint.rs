//! The entities and resources that a level, map or prefab spawns, as plain values outside any
//! world, so that two versions can be compared.

use std::collections::HashMap;

use quadrille_ecs::value::{Value, to_value};
use quadrille_ecs::{Entity, Result, World};
use quadrille_level::{ExpandedLevel, RefTarget, StoredType};

/// An entity reference in one of its values is an encoded [`RefTarget`]: an index into `entities`
/// or into `external_paths`.
#[derive(Clone, Default)]
pub(crate) struct Blueprint {
    /// Each parent comes before its children.
    pub entities: Vec<BlueprintEntity>,
    pub resources: Values,
    /// The paths of the entities that it refers to, and that other content makes.
    pub external_paths: Vec<String>,
}

pub(crate) type Values = Vec<(StoredType, Value)>;

#[derive(Clone)]
pub(crate) struct BlueprintEntity {
    pub parent: Option<usize>,
    pub name: Option<String>,
    /// What sort of thing it is written as, such as the prefab that it names. It may be empty.
    pub class: String,
    pub components: Values,
}

pub(crate) fn value_of(values: &Values, stored_type: StoredType) -> Option<&Value> {
    let found = values.iter().find(|(other, _)| *other == stored_type);
    found.map(|(_, value)| value)
}

/// The entity's components as they are in the world.
pub(crate) fn components_of(world: &World, entity: Entity) -> Result<Values> {
    let values = world.values_of(entity).into_iter();
    values
        .map(|(kind, value)| Ok((StoredType::Component(kind), to_value(&value)?)))
        .collect()
}

impl Blueprint {
    /// Copies these entities, each given with its class and after its parent, and these resources.
    pub fn capture(world: &World, members: &[(Entity, String)], resources: Values) -> Result<Self> {
        let tree = world.tree();
        let places = HashMap::<Entity, usize>::from_iter(members.iter().map(|it| it.0).zip(0..));
        let (mut external_paths, mut numbers) = (Vec::new(), HashMap::new());
        let mut ref_target = |entity: Entity| match places.get(&entity) {
            Some(&place) => RefTarget::Inside(place).entity(),
            None if world.contains(entity) => {
                let number = numbers.entry(entity).or_insert_with(|| {
                    external_paths.push(tree.path(entity));
                    external_paths.len() - 1
                });
                RefTarget::Outside(*number).entity()
            }
            // `#dead1` and `#dead2` stay apart, as they may be keys of one map.
            None if RefTarget::of(entity) == RefTarget::Dead => entity,
            None => RefTarget::Dead.entity(),
        };
        let mut with_ref_targets = |mut values: Values| {
            for (_, value) in &mut values {
                value.for_each_entity(&mut |entity| *entity = ref_target(*entity));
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
                components: with_ref_targets(components_of(world, *entity)?),
            });
        }
        Ok(Blueprint {
            resources: with_ref_targets(resources),
            entities,
            external_paths,
        })
    }

    /// A level's tree with no values, which is all that can be known of one that does not spawn.
    pub fn tree_of(expanded: &ExpandedLevel) -> Self {
        let entity = |place| BlueprintEntity {
            parent: expanded.parent(place),
            name: expanded.name(place),
            class: expanded.class(place),
            components: Vec::new(),
        };
        Blueprint {
            entities: (0..expanded.entity_count()).map(entity).collect(),
            ..Blueprint::default()
        }
    }

    /// The children of each entity, and under `None` those at the top.
    pub fn children_by_parent(&self) -> HashMap<Option<usize>, Vec<usize>> {
        let mut children_by_parent = HashMap::<_, Vec<_>>::new();
        for (place, entity) in self.entities.iter().enumerate() {
            children_by_parent
                .entry(entity.parent)
                .or_default()
                .push(place);
        }
        children_by_parent
    }

    /// Replaces each entity reference in its values for which `replace` returns an entity.
    pub fn renumber(&mut self, mut replace: impl FnMut(RefTarget) -> Option<Entity>) {
        let components = self.entities.iter_mut().flat_map(|it| &mut it.components);
        for (_, value) in components.chain(&mut self.resources) {
            value.for_each_entity(&mut |entity| {
                *entity = replace(RefTarget::of(*entity)).unwrap_or(*entity);
            });
        }
    }
}
