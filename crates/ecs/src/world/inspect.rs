//! Inspects a world for the editor: filtered lists of entities, values of any type, and memory use.
//! It works page by page, so that it is fast enough for every frame of a large world.

use super::World;
use crate::bits::{RowMask, locate, slot_at};
use crate::entity::Entity;
use crate::world::reflect::{ComponentType, ValueRef};

/// The entities that passed a filter, in slot order, with access by rank.
pub struct Matches<'w> {
    world: &'w World,
    pages: Vec<MatchedPage>,
    len: usize,
}

struct MatchedPage {
    number: usize,
    rows: RowMask,
    /// How many matches the earlier pages have.
    before: usize,
}

impl Matches<'_> {
    /// How many there are.
    pub fn len(&self) -> usize {
        self.len
    }

    /// Whether there are none.
    pub fn is_empty(&self) -> bool {
        self.len == 0
    }

    /// All but the first `rank`.
    pub fn iter_from(&self, rank: usize) -> impl Iterator<Item = Entity> {
        let later = self.pages.partition_point(|page| page.before <= rank);
        let pages = &self.pages[later.saturating_sub(1)..];
        let slots = pages
            .iter()
            .flat_map(|page| page.rows.rows().map(|row| slot_at(page.number, row)));
        slots
            .skip(rank - pages.first().map_or(0, |page| page.before))
            .map(|slot| self.world.entities.handle(slot))
    }

    /// How many come before the entity, if it is one of them.
    pub fn rank_of(&self, entity: Entity) -> Option<usize> {
        let (number, row) = locate(entity.slot);
        let place = self.pages.binary_search_by_key(&number, |page| page.number);
        let page = &self.pages[place.ok()?];
        (page.rows.has(row) && self.world.contains(entity))
            .then(|| page.before + page.rows.rank(row))
    }
}

/// What one component type takes up.
#[derive(Clone, Copy, Debug)]
pub struct ColumnUsage {
    /// The type.
    pub ty: ComponentType,
    /// How many entities hold it.
    pub holders: usize,
    /// The memory set aside for it, less what its values own, such as a `Vec`'s items.
    pub bytes: usize,
}

impl World {
    /// The entities that have all of `with` and none of `without`. It takes time for each page
    /// of entities, not for each entity.
    pub fn matching(&self, with: &[ComponentType], without: &[ComponentType]) -> Matches<'_> {
        let column =
            |ty: &ComponentType| Some(self.columns.column(self.columns.find(ty.data().id)?));
        let without = Vec::from_iter(without.iter().filter_map(column));
        let (alive, mut pages, mut len) = (self.entities.alive(), Vec::new(), 0);
        // Nothing holds a type that the world has not met.
        if let Some(with) = with.iter().map(column).collect::<Option<Vec<_>>>() {
            for number in with.first().map_or(alive.pages(), |it| it.summary()).iter() {
                let mut rows = *alive.mask(number);
                for column in &with {
                    rows = rows & column.page(number).holders;
                }
                for column in &without {
                    rows = rows & !column.page(number).holders;
                }
                if !rows.is_empty() {
                    let before = len;
                    len += rows.count();
                    pages.push(MatchedPage {
                        number,
                        rows,
                        before,
                    });
                }
            }
        }
        Matches {
            world: self,
            pages,
            len,
        }
    }

    /// [`has`](Self::has), for any type.
    pub fn has_any(&self, entity: Entity, ty: ComponentType) -> bool {
        let column = self.columns.find(ty.data().id);
        self.contains(entity) && column.is_some_and(|id| self.columns.column(id).has(entity.slot))
    }

    /// [`get`](Self::get), for any type that is not transient.
    pub fn value_of(&self, entity: Entity, ty: ComponentType) -> Option<ValueRef<'_>> {
        let id = self
            .columns
            .find(ty.data().id)
            .filter(|_| self.contains(entity))?;
        ValueRef::new(ty.data(), self.columns.get_any(id, entity.slot)?)
    }

    /// The memory of each component type that the world has met, names and parents included.
    pub fn column_usage(&self) -> Vec<ColumnUsage> {
        let columns = self.columns.ids().map(|id| self.columns.column(id));
        Vec::from_iter(columns.map(|column| ColumnUsage {
            ty: column.ty(),
            holders: column.holder_count(),
            bytes: column.bytes(),
        }))
    }
}
