//! The model: a map of rows, the rule for slots, and what each reader saw last.

use quadrille_ecs::Entity;
use std::collections::{BTreeMap, BTreeSet};

const PAGE: u32 = 256;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Row {
    pub subject: Option<u32>,
    pub team: Option<u32>,
    pub dense: Option<u32>,
    pub mark: bool,
}

/// Which of the subject, `Team` and `Dense` count towards a page's kind.
pub type Kind = [bool; 3];

#[derive(Clone, Default)]
pub struct Model {
    pub rows: BTreeMap<Entity, Row>,
    pub dead: Vec<Entity>,
    /// The last subject of each entity that lost one.
    pub last_values: BTreeMap<Entity, u32>,
    pub readers: BTreeMap<usize, Reader>,
    /// Each page's kind and free slots.
    pages: Vec<(Kind, BTreeSet<u32>)>,
    owners_so_far: BTreeMap<u32, u64>,
}

#[derive(Clone)]
pub struct Reader {
    pub seen: BTreeMap<Entity, Row>,
    pub written: BTreeSet<Entity>,
}

impl Model {
    pub fn spawn(&mut self, kind: Kind, row: Row) -> Entity {
        let is_empty = |free: &BTreeSet<u32>| free.len() == PAGE as usize;
        let pages = || self.pages.iter();
        let open =
            pages().position(|(of, free)| *of == kind && !free.is_empty() && !is_empty(free));
        let empty = pages().position(|(_, free)| is_empty(free));
        let page = open.or(empty).unwrap_or_else(|| {
            let first = self.pages.len() as u32 * PAGE;
            self.pages.push((kind, (first..first + PAGE).collect()));
            self.pages.len() - 1
        });
        self.pages[page].0 = kind;
        let slot = self.pages[page].1.pop_first().unwrap();
        let generation = self.owners_so_far.entry(slot).or_default();
        *generation += 1;
        let entity = Entity::from_bits(*generation << 32 | u64::from(slot)).unwrap();
        self.rows.insert(entity, row);
        self.set_subject(entity, row.subject);
        entity
    }

    pub fn despawn(&mut self, entity: Entity) {
        self.set_subject(entity, None);
        self.rows.remove(&entity);
        self.dead.push(entity);
        let slot = crate::observe::slot(entity);
        self.pages[(slot / PAGE) as usize].1.insert(slot);
    }

    pub fn row(&mut self, entity: Entity) -> &mut Row {
        self.rows.get_mut(&entity).unwrap()
    }

    pub fn set_subject(&mut self, entity: Entity, subject: Option<u32>) {
        match (
            std::mem::replace(&mut self.row(entity).subject, subject),
            subject,
        ) {
            (_, Some(_)) => {
                for reader in self.readers.values_mut() {
                    reader.written.insert(entity);
                }
            }
            (Some(last), None) => _ = self.last_values.insert(entity, last),
            (None, None) => {}
        }
    }

    /// The entities whose rows pass, in slot order.
    pub fn matching(&self, passes: impl Fn(&Row) -> bool) -> Vec<Entity> {
        let rows = self.rows.iter().filter(|(_, row)| passes(row));
        rows.map(|(&entity, _)| entity).collect()
    }
}

/// The entities whose rows pass in `these`, and are missing or do not pass in `those`.
pub fn only_in(
    these: &BTreeMap<Entity, Row>,
    those: &BTreeMap<Entity, Row>,
    passes: fn(&Row) -> bool,
) -> Vec<Entity> {
    let rows = these.iter();
    rows.filter(|(entity, row)| passes(row) && !those.get(entity).is_some_and(passes))
        .map(|(&entity, _)| entity)
        .collect()
}

pub fn holds_subject(row: &Row) -> bool {
    row.subject.is_some()
}
