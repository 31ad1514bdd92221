//! Reading the tree: paths, look-ups and globs.

use super::hierarchy::Siblings;
use super::{Children, Name, Parent};
use crate::entity::Entity;
use crate::world::World;
use std::collections::BTreeSet;
use std::iter::successors;
use wildmatch::WildMatch;

/// Reads names, parents and children, in a system or from [`World::tree`]. It conflicts with
/// nothing.
///
/// A path such as `/level/ship/gun` goes from a root down. An entity with no name stands in a path
/// as `#` and its id.
///
/// ```
/// # use quadrille_ecs::prelude::*;
/// let mut world = World::new();
/// let (ship, gun) = (world.spawn(()), world.spawn(()));
/// world.set_name(ship, "ship")?;
/// world.set_parent(gun, ship)?;
/// world.set_name(gun, "gun")?;
/// assert_eq!(world.tree().lookup("/ship/gun"), Some(gun));
/// assert_eq!(world.tree().glob("/**/g*"), [gun]);
/// # Ok::<(), Error>(())
/// ```
#[derive(Clone, Copy)]
pub struct Tree<'w>(&'w World);

/// An entity, or with `None` the top of the tree, whose children are the roots.
type Place = Option<Entity>;

impl World {
    /// The names, parents and children.
    #[inline]
    pub fn tree(&self) -> Tree<'_> {
        Tree(self)
    }
}

impl<'w> Tree<'w> {
    /// The entity's name.
    pub fn name(self, entity: Entity) -> Option<&'w str> {
        self.0.get(entity).map(Name::as_str)
    }

    /// The entity's parent.
    #[inline]
    pub fn parent(self, entity: Entity) -> Option<Entity> {
        self.0.get(entity).map(Parent::entity)
    }

    /// As [`World::spawn_number`].
    pub fn spawn_number(self, entity: Entity) -> Option<u64> {
        self.0.spawn_number(entity)
    }

    /// The entity's parent, its parent, and so on up to a root.
    #[inline]
    pub fn ancestors(self, entity: Entity) -> impl Iterator<Item = Entity> + 'w {
        successors(self.parent(entity), move |&up| self.parent(up))
    }

    /// The entity's children, in the order they became so.
    #[inline]
    pub fn children(self, entity: Entity) -> impl Iterator<Item = Entity> + 'w {
        successors(self.first_child(entity), move |&child| {
            self.next_sibling(child)
        })
    }

    /// All that is below the entity, each parent before its children.
    pub fn descendants(self, entity: Entity) -> impl Iterator<Item = Entity> + 'w {
        successors(self.first_child(entity), move |&last| {
            self.first_child(last).or_else(|| {
                let up = successors(Some(last), |&up| self.parent(up));
                up.take_while(|&up| up != entity)
                    .find_map(|up| self.next_sibling(up))
            })
        })
    }

    /// The entity's path.
    pub fn path(self, entity: Entity) -> String {
        let upward = Vec::from_iter([entity].into_iter().chain(self.ancestors(entity)));
        let step = |&entity: &Entity| match self.name(entity) {
            Some(name) => format!("/{name}"),
            None => format!("/#{entity}"),
        };
        upward.iter().rev().map(step).collect()
    }

    /// The entity at a path.
    pub fn lookup(self, path: &str) -> Option<Entity> {
        self.follow(None, path)
    }

    /// The entity at a path that starts from `start`, such as `../gun`, unless it starts with `/`.
    pub fn lookup_from(self, start: Entity, path: &str) -> Option<Entity> {
        match path.starts_with('/') {
            true => self.follow(None, path),
            false => self
                .follow(Some(start), path)
                .filter(|_| self.0.contains(start)),
        }
    }

    /// The entities whose paths match, in slot order. In a name, `*` is any text and `?` any one
    /// character. A lone `*` also matches entities with no name, and `**` is any number of steps.
    pub fn glob(self, pattern: &str) -> Vec<Entity> {
        let mut places = BTreeSet::from([None]);
        for step in pattern.split('/').filter(|step| !step.is_empty()) {
            let below = places.iter().flat_map(|&place| self.below(place));
            places = match step {
                "**" => self.with_all_below(&places),
                "*" => below.map(Some).collect(),
                _ if step.contains(['*', '?']) => {
                    let wanted = WildMatch::new(step);
                    let fits =
                        |&child: &Entity| self.name(child).is_some_and(|name| wanted.matches(name));
                    below.filter(fits).map(Some).collect()
                }
                _ => places
                    .iter()
                    .filter_map(|&place| self.step(place, step))
                    .collect(),
            };
        }
        places.into_iter().flatten().collect()
    }

    /// The id, with the path where that says more, for messages.
    pub(crate) fn label(self, entity: Entity) -> String {
        if self.name(entity).is_none() && self.parent(entity).is_none() {
            return entity.to_string();
        }
        // A message stays readable, and cheap, however deep the tree is.
        match self.ancestors(entity).nth(32) {
            Some(_) => format!("{entity} (…/{})", self.name(entity).unwrap_or("#")),
            None => format!("{entity} ({})", self.path(entity)),
        }
    }

    #[inline]
    fn first_child(self, entity: Entity) -> Option<Entity> {
        Some(self.0.get::<Children>(entity)?.first)
    }

    #[inline]
    fn next_sibling(self, living: Entity) -> Option<Entity> {
        self.0.columns.get::<Siblings>(living.slot)?.next
    }

    fn follow(self, start: Place, path: &str) -> Option<Entity> {
        path.split('/')
            .try_fold(start, |place, step| self.step(place, step))?
    }

    fn step(self, place: Place, step: &str) -> Option<Place> {
        match (step, step.strip_prefix('#')) {
            ("" | ".", _) => Some(place),
            ("..", _) => Some(self.parent(place?)),
            (_, Some(id)) => {
                let entity = id.parse().ok()?;
                (self.0.contains(entity) && self.parent(entity) == place).then_some(Some(entity))
            }
            (name, None) => self.0.names.find(place, name).map(Some),
        }
    }

    fn below(self, place: Place) -> Vec<Entity> {
        match place {
            Some(parent) => self.children(parent).collect(),
            None => self
                .0
                .entities()
                .filter(|&root| self.parent(root).is_none())
                .collect(),
        }
    }

    fn with_all_below(self, places: &BTreeSet<Place>) -> BTreeSet<Place> {
        let mut found = places.clone();
        let mut waiting = Vec::from_iter(places.iter().copied());
        while let Some(place) = waiting.pop() {
            waiting.extend(
                self.below(place)
                    .into_iter()
                    .map(Some)
                    .filter(|&child| found.insert(child)),
            );
        }
        found
    }
}
