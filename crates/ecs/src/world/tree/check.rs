//! Checks that the names and families in a loaded snapshot are ones that a world could have made.

use super::hierarchy::Siblings;
use super::{Children, Name, Parent};
use crate::entity::Entity;
use crate::error::{Error, Result};
use crate::world::reflect::ComponentType;
use crate::world::snapshot::Snapshot;
use std::collections::HashSet;

/// The components that make up the tree.
pub const TYPES: [ComponentType; 4] = [
    ComponentType::of::<Name>(),
    ComponentType::of::<Parent>(),
    ComponentType::of::<Children>(),
    ComponentType::of::<Siblings>(),
];

impl Snapshot {
    pub(crate) fn check_tree(&self) -> Result {
        let parent_of = |entity| self.get::<Parent>(entity).map(Parent::entity);
        let mut names = HashSet::new();
        for (entity, name) in self.holders::<Name>() {
            Name::check(name.as_str())
                .map_err(|error| error.context(format_args!("entity {entity}")))?;
            if !names.insert((parent_of(entity), name.as_str())) {
                return Err(Error::new(format!(
                    "entity {entity} has the name of a sibling, {:?}",
                    name.as_str()
                )));
            }
        }

        // A child is reached once at most, as it names its parent and the sibling before it.
        let roots = self.holders::<Children>().map(|(entity, _)| entity);
        let mut waiting = Vec::from_iter(roots.filter(|&entity| parent_of(entity).is_none()));
        let mut reached = crate::bits::SlotSet::default();
        while let Some(parent) = waiting.pop() {
            let Some(list) = self.get::<Children>(parent) else {
                continue;
            };
            let (mut previous, mut next) = (None, Some(list.first));
            while let Some(child) = next {
                let links = self.get::<Siblings>(child);
                let fits = |links: &&Siblings| {
                    links.previous == previous && parent_of(child) == Some(parent)
                };
                next = links
                    .filter(fits)
                    .ok_or_else(|| broken_list(parent, child))?
                    .next;
                previous = Some(child);
                reached.insert(child.slot);
                waiting.push(child);
            }
            if previous != Some(list.last) {
                return Err(broken_list(parent, list.last));
            }
        }
        let children = self.holders::<Parent>().map(|(entity, _)| entity);
        let mut children = children.chain(self.holders::<Siblings>().map(|(entity, _)| entity));
        match children.find(|child| !reached.has(child.slot)) {
            Some(child) => Err(Error::new(format!(
                "entity {child} is not among its parent's children, or is its own ancestor"
            ))),
            None => Ok(()),
        }
    }
}

fn broken_list(parent: Entity, child: Entity) -> Error {
    Error::new(format!(
        "the list of the children of entity {parent} is broken at {child}"
    ))
}
