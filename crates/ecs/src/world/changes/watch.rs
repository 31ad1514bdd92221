//! Change tracking for one column: records its inserts, writes and removals for the systems that
//! react to them.

use super::removed::RemovalLog;
use crate::bits::{IndexSet, RowMask, RowSelection, SlotSet, WORDS, locate};
use crate::entity::Entity;
use crate::lock::Lock;
use crate::world::storage::RawColumn;
use crate::world::system_state::StateKey;
use smallvec::SmallVec;
use std::any::Any;
use std::sync::MutexGuard;
use std::sync::atomic::Ordering::Relaxed;
use std::sync::atomic::{AtomicBool, AtomicU64};

const GROUP: usize = 16;

#[derive(Default)]
pub struct Watch {
    pending: PendingChanges,
    /// Whether there is a change reader.
    tracks_writes: bool,
    readers: Lock<Readers>,
    /// The index of values, once one is asked for.
    pub(crate) index: Lock<Option<Box<dyn Any + Send>>>,
}

#[derive(Default)]
pub struct Readers {
    /// For each `Changed`, the slots inserted, written or removed since it ran.
    pub changes: Vec<(StateKey, SlotSet)>,
    /// For each `Entered` and `Left`, the pages whose holders changed since it ran.
    pub touches: Vec<(StateKey, IndexSet)>,
    pub removals: Vec<(StateKey, RemovalLog)>,
}

/// The changes that no reader has been given yet. Writers on several threads share its words.
#[derive(Default)]
struct PendingChanges {
    masks: Vec<[AtomicU64; WORDS]>,
    /// Whether each group of pages has any. A plain store sets one, where a bit would need a lock.
    groups: Vec<AtomicBool>,
}

#[inline]
fn add_bits(word: &AtomicU64, bits: u64) {
    // Most marks repeat, and a load is far cheaper than a locked write.
    if word.load(Relaxed) & bits != bits {
        word.fetch_or(bits, Relaxed);
    }
}

/// Takes a word that no writer is using.
#[inline]
fn take_bits(word: &AtomicU64) -> u64 {
    let bits = word.load(Relaxed);
    word.store(0, Relaxed);
    bits
}

/// The place of `key`'s entry, which `create` makes if there is none.
pub fn find_or_add<T>(
    entries: &mut Vec<(StateKey, T)>,
    key: StateKey,
    create: impl FnOnce() -> T,
) -> usize {
    entries
        .iter()
        .position(|entry| entry.0 == key)
        .unwrap_or_else(|| {
            entries.push((key, create()));
            entries.len() - 1
        })
}

/// Tells whether it dropped any.
pub fn drop_entries<T>(
    entries: &mut Vec<(StateKey, T)>,
    is_gone: &dyn Fn(&StateKey) -> bool,
) -> bool {
    entries.extract_if(.., |entry| is_gone(&entry.0)).count() > 0
}

impl Watch {
    pub fn fit_pages(&mut self, pages: usize) {
        self.pending.masks.resize_with(pages, Default::default);
        self.pending
            .groups
            .resize_with(pages.div_ceil(GROUP), Default::default);
    }

    #[inline(always)]
    pub fn tracks_writes(&self) -> bool {
        self.tracks_writes
    }

    pub fn readers(&self) -> MutexGuard<'_, Readers> {
        self.readers.lock()
    }

    #[inline(always)]
    pub fn written(&self, page: usize, rows: impl RowSelection) {
        if self.tracks_writes {
            rows.each_word(|word, bits| self.word_written(page, word, bits));
        }
    }

    /// It takes a word and not a mask, which would have to be in memory even with nobody watching.
    #[inline(never)]
    fn word_written(&self, page: usize, word: usize, bits: u64) {
        add_bits(&self.pending.masks[page][word], bits);
        self.pending.groups[page / GROUP].store(true, Relaxed);
    }

    #[inline(never)]
    pub fn inserted(&mut self, entity: Entity) {
        for (_, log) in &mut self.holders_changed(entity).removals {
            log.inserted(entity);
        }
    }

    #[inline(never)]
    pub fn removed(&mut self, entity: Entity, value: &dyn Any) {
        for (_, log) in &mut self.holders_changed(entity).removals {
            log.removed(entity, value);
        }
    }

    #[inline]
    fn holders_changed(&mut self, entity: Entity) -> &mut Readers {
        let (page, row) = locate(entity.slot);
        self.written(page, row);
        let readers = self.readers.get_mut();
        for (_, pages) in &mut readers.touches {
            pages.insert(page);
        }
        readers
    }

    /// The readers, each with all its changes.
    pub fn caught_up_readers(&self) -> MutexGuard<'_, Readers> {
        let mut readers = self.readers.lock();
        self.distribute(&mut readers, None);
        readers
    }

    /// Moves a reader's changes into `changes`.
    pub fn take_changes(&self, reader: usize, changes: &mut SlotSet) {
        let mut readers = self.caught_up_readers();
        changes.clear();
        std::mem::swap(changes, &mut readers.changes[reader].1);
    }

    /// Gives the writes that the reader's system just made to every other system's readers, so that
    /// a system does not see its own.
    pub fn skip_own_writes(&self, reader: usize) {
        if self
            .pending
            .groups
            .iter()
            .any(|has_any| has_any.load(Relaxed))
        {
            let mut readers = self.readers.lock();
            let system = readers.changes[reader].0.system.clone();
            self.distribute(&mut readers, Some(&system));
        }
    }

    /// Moves the pending changes to every change reader but those of the system `except`. No writer
    /// may be running, which a reader's claim makes sure of.
    fn distribute(&self, readers: &mut Readers, except: Option<&str>) {
        let receivers = readers
            .changes
            .iter_mut()
            .filter(|reader| except != Some(&*reader.0.system));
        let mut receivers = SmallVec::<[_; 8]>::from_iter(receivers.map(|reader| &mut reader.1));
        let receivers = receivers.as_mut_slice();
        let groups = self
            .pending
            .groups
            .iter()
            .zip(self.pending.masks.chunks(GROUP));
        for (group, (has_any, masks)) in groups.enumerate().filter(|group| group.1.0.load(Relaxed))
        {
            has_any.store(false, Relaxed);
            for (page, words) in (group * GROUP..).zip(masks) {
                let rows = RowMask(words.each_ref().map(take_bits));
                receivers
                    .iter_mut()
                    .for_each(|changes| changes.add_rows(page, rows));
            }
        }
    }
}

impl RawColumn {
    /// The number of this key's change reader. To a new one, every holder has changed.
    pub fn watch_changes(&mut self, key: StateKey) -> usize {
        let watch = self.start_watch();
        watch.tracks_writes = true;
        let mut readers = self.started_watch().readers();
        find_or_add(&mut readers.changes, key, || {
            let mut holders = SlotSet::default();
            self.summary()
                .iter()
                .for_each(|page| holders.set_mask(page, self.page(page).holders));
            holders
        })
    }
}
