//! Tells code that has the whole world where some components have changed.

use crate::bits::{RowMask, SlotSet};
use crate::entity::Entity;
use crate::world::World;
use crate::world::reflect::ComponentType;
use crate::world::system_state::StateKey;

/// Stands for a system in the readers' keys. A system's path has a slash, so it clashes with none.
const OWNER: &str = "world";

impl World {
    /// The [slots](Entity::slot), ascending, in which one of `types` was inserted, fetched as `&mut`
    /// or removed since the last call by this `reader`. It is for keeping a copy of some components
    /// in step, and takes time in proportion to the changes.
    ///
    /// Only entities that now hold one of `among` count, except for a change to one of those types
    /// itself. `None` means that anything may have changed: the call has begun to watch a type.
    ///
    /// Unlike [`Changed`](crate::Changed), a reader is no part of snapshots, saves or checksums. To
    /// it, a restore is a write to each value that was put back.
    ///
    /// ```
    /// # use quadrille_ecs::{prelude::*, reflect::ComponentType};
    /// #[component] struct Height(f32);
    /// #[component] struct Solid;
    ///
    /// let (height, solid) = (ComponentType::of::<Height>(), ComponentType::of::<Solid>());
    /// let changes = |world: &mut World| world.changed_slots("walls", &[height, solid], &[solid]);
    /// let mut world = World::new();
    /// let wall = world.spawn((Height(1.0), Solid));
    /// world.spawn(Height(1.0));
    /// assert_eq!(changes(&mut world), None);
    ///
    /// let before = world.snapshot();
    /// world.query::<&mut Height>().for_each(|height| height.0 += 1.0);
    /// assert_eq!(changes(&mut world), Some(vec![wall.slot()]));
    /// assert_eq!(changes(&mut world), Some(vec![]));
    ///
    /// world.despawn(wall)?;
    /// assert_eq!(changes(&mut world), Some(vec![wall.slot()]));
    /// assert_eq!(world.entity_in(wall.slot()), None);
    ///
    /// world.restore(&before);
    /// assert_eq!(changes(&mut world), Some(vec![wall.slot()]));
    /// assert_eq!(world.entity_in(wall.slot()), Some(wall));
    /// # Ok::<(), Error>(())
    /// ```
    pub fn changed_slots(
        &mut self,
        reader: &str,
        types: &[ComponentType],
        among: &[ComponentType],
    ) -> Option<Vec<usize>> {
        let is_own = |key: &StateKey| *key.system == *OWNER && *key.part == *reader;
        let (mut slots, mut unwatched) = (SlotSet::default(), Vec::new());
        let find = |ty: &ComponentType| self.columns.find(ty.data().id);
        let mut counted = Vec::new();
        let mut counted_in = |page| {
            if counted.is_empty() {
                counted.extend(
                    among
                        .iter()
                        .filter_map(find)
                        .map(|id| self.columns.column(id)),
                );
            }
            (counted.iter()).fold(RowMask::NONE, |all, column| all | column.page(page).holders)
        };
        // A type that is not registered has never been held.
        for (ty, id) in types.iter().filter_map(|ty| Some((ty, find(ty)?))) {
            let mut readers = (self.columns.column(id).watch()).map(|it| it.caught_up_readers());
            let mut all = readers.iter_mut().flat_map(|readers| &mut readers.changes);
            let Some((_, changes)) = all.find(|(key, _)| is_own(key)) else {
                unwatched.push(id);
                continue;
            };
            for page in changes.pages().iter() {
                let counted = match among.contains(ty) {
                    true => !RowMask::NONE,
                    false => counted_in(page),
                };
                slots.add_rows(page, *changes.mask(page) & counted);
            }
            changes.clear();
        }
        for &id in &unwatched {
            let column = self.columns.column_mut(id);
            let place = column.watch_changes(StateKey {
                system: OWNER.into(),
                part: reader.into(),
                saved: false,
            });
            (column.started_watch()).take_changes(place, &mut SlotSet::default());
        }
        (unwatched.is_empty()).then(|| slots.iter().map(|slot| slot as usize).collect())
    }

    /// The living entity that has this [slot](Entity::slot).
    #[inline]
    pub fn entity_in(&self, slot: usize) -> Option<Entity> {
        let slot = u32::try_from(slot).ok()?;
        (self.entities.alive().has(slot)).then(|| self.entities.handle(slot))
    }
}
