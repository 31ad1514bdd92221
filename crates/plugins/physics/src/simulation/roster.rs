//! A map from entities to values, sorted in the order of a query, so that the two can be merged in
//! one pass.

use quadrille_ecs::Entity;
use serde::{Deserialize, Serialize};

#[derive(Clone, Serialize, Deserialize)]
pub struct Roster<T>(Vec<(Entity, T)>);

impl<T> Default for Roster<T> {
    fn default() -> Self {
        Self(Vec::new())
    }
}

impl<T> Roster<T> {
    fn find(&self, entity: Entity) -> Option<usize> {
        self.0.binary_search_by_key(&entity, |entry| entry.0).ok()
    }

    pub fn get(&self, entity: Entity) -> Option<&T> {
        self.find(entity).map(|index| &self.0[index].1)
    }

    pub fn get_mut(&mut self, entity: Entity) -> Option<&mut T> {
        self.find(entity).map(|index| &mut self.0[index].1)
    }

    pub fn entities(&self) -> impl Iterator<Item = Entity> {
        self.0.iter().map(|entry| entry.0)
    }

    pub fn iter_mut(&mut self) -> impl Iterator<Item = (Entity, &mut T)> {
        self.0.iter_mut().map(|entry| (entry.0, &mut entry.1))
    }

    pub fn cursor(&mut self) -> RosterCursor<'_, T> {
        RosterCursor {
            entries: &mut self.0,
            next: 0,
            gone: Vec::new(),
            added: Vec::new(),
        }
    }
}

/// One pass over a roster in slot order. Entities that it does not `seek` are removed by `finish`.
pub struct RosterCursor<'a, T> {
    entries: &'a mut Vec<(Entity, T)>,
    next: usize,
    gone: Vec<usize>,
    added: Vec<(Entity, T)>,
}

impl<T> RosterCursor<'_, T> {
    #[inline]
    pub fn seek(&mut self, entity: Entity) -> Option<&mut T> {
        while self.entries.get(self.next)?.0 < entity {
            self.gone.push(self.next);
            self.next += 1;
        }
        let entry = Some(&mut self.entries[self.next]).filter(|entry| entry.0 == entity)?;
        self.next += 1;
        Some(&mut entry.1)
    }

    /// Drops the entity that was sought last, if it was found.
    pub fn reject(&mut self, entity: Entity) {
        let last = self.next.checked_sub(1);
        (self.gone).extend(last.filter(|&last| self.entries[last].0 == entity));
    }

    pub fn add(&mut self, entity: Entity, value: T) {
        self.added.push((entity, value));
    }

    /// Applies the additions and removals, and returns the entries that were removed.
    pub fn finish(mut self) -> Vec<(Entity, T)> {
        self.gone.extend(self.next..self.entries.len());
        let mut left = Vec::new();
        if let Some(&first) = self.gone.first() {
            let (mut places, mut gone) = (first.., self.gone.iter().copied().peekable());
            let is_gone = |_: &mut _| {
                places
                    .next()
                    .is_some_and(|it| gone.next_if_eq(&it).is_some())
            };
            left.extend(self.entries.extract_if(first.., is_gone));
        }
        if !self.added.is_empty() {
            self.entries.append(&mut self.added);
            // Two sorted runs, which this merges in linear time.
            self.entries.sort_by_key(|entry| entry.0);
        }
        left
    }
}
