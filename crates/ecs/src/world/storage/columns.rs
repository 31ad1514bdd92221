//! All the columns of a world, found by type.
//!
//! Columns sit in `UnsafeCell`s because a running schedule shares them all, and each system reaches
//! only what it has claimed. The safe methods here are sound under one rule, which the scheduler
//! keeps: *code that runs beside other systems calls them only for columns it has claimed.*
#![allow(unsafe_code)]

use super::compact::Compaction;
use super::memory::prefetch;
use super::page_columns::PageColumns;
use super::page_copy::PageContents;
use super::settle::Settling;
use super::{ColumnEditor, RawColumn};
use crate::bits::{IndexSet, RowMask, SetBits, locate, slot_at};
use crate::entity::{Entity, EntityTable};
use crate::error::Result;
use crate::panics::Panics;
use crate::type_table::TypeTable;
use crate::value::rows::RowTarget;
use crate::world::LinkHooks;
use crate::world::constraints::ConstraintGraph;
use crate::world::declare::Readable;
use crate::world::reflect::{AnyValue, ComponentType, Declaration, name_clash};
use std::any::{Any, TypeId};
use std::cell::UnsafeCell;
use std::marker::PhantomData;
use std::sync::atomic::Ordering::Relaxed;

/// The most pages that [`Columns::clear_rows`] takes: one for each bit of a `u32`.
pub const PAGES_AT_ONCE: usize = 32;

/// A column's place in the world that gave it out.
#[derive(Clone, Copy, PartialEq, Eq)]
pub struct ColumnId(u32);

impl ColumnId {
    /// A column that is always empty. Reads of a type that is not registered go to it.
    const NOTHING: ColumnId = ColumnId(0);

    #[inline(always)]
    pub fn index(self) -> usize {
        self.0 as usize
    }
}

/// The id of the column of `T`. It is used only with the world that gave it out: bundles and
/// `Column` borrow that world, and a schedule binds again when the world is another.
pub struct TypedId<T>(ColumnId, PhantomData<fn(T) -> T>);

impl<T> TypedId<T> {
    #[inline(always)]
    pub fn erase(self) -> ColumnId {
        self.0
    }
}

impl<T> Clone for TypedId<T> {
    #[inline(always)]
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for TypedId<T> {}

struct Nothing;

impl Readable for Nothing {
    const DECLARATION: Declaration<Self> = Declaration::transient(|| "");
}

pub struct Columns {
    pub(super) columns: Vec<UnsafeCell<RawColumn>>,
    ids: TypeTable,
    /// Apart from the columns, so that it can be read while they are edited.
    types: Vec<ComponentType>,
    pub(super) page_columns: PageColumns,
    pub constraints: ConstraintGraph,
    /// The columns that link entities to each other: names, parents, children and relations.
    linking: IndexSet,
    /// The same, in the order of their names, which unlike their ids is the same in every world.
    linking_by_name: Vec<ColumnId>,
    pub(super) settling: Settling,
    pub(super) compaction: Compaction,
    /// How often dirty flags were cleared. While it stays the same, a dirty page stays dirty.
    dirty_epoch: u64,
}

// SAFETY: each `RawColumn` is `Send + Sync`. Only a `ColumnEditor` makes a `&mut RawColumn` from
// `&Columns`, and the caller of its `new` promises that nothing else touches that column.
unsafe impl Sync for Columns {}

impl Default for Columns {
    fn default() -> Self {
        let mut columns = Self {
            columns: Vec::new(),
            ids: TypeTable::default(),
            types: Vec::new(),
            page_columns: PageColumns::default(),
            constraints: ConstraintGraph::default(),
            linking: IndexSet::EMPTY,
            linking_by_name: Vec::new(),
            settling: Settling::default(),
            compaction: Compaction::default(),
            dirty_epoch: 0,
        };
        columns.push(ComponentType::of::<Nothing>());
        columns
    }
}

impl Columns {
    #[inline(always)]
    pub fn find(&self, ty: TypeId) -> Option<ColumnId> {
        self.ids.get(ty).map(ColumnId)
    }

    #[inline(always)]
    pub fn register<T: Readable>(&mut self) -> Result<TypedId<T>> {
        let id = match self.find(TypeId::of::<T>()) {
            Some(id) => id,
            None => self.add(ComponentType::of::<T>())?,
        };
        Ok(TypedId(id, PhantomData))
    }

    pub fn register_type(&mut self, ty: ComponentType) -> Result<ColumnId> {
        self.find(ty.data().id).map_or_else(|| self.add(ty), Ok)
    }

    /// Adds the type and every type that its constraints name. On an error, it adds none.
    #[cold]
    fn add(&mut self, ty: ComponentType) -> Result<ColumnId> {
        let mut new = crate::world::constraints::with_all_named(ty);
        new.retain(|ty| self.find(ty.data().id).is_none());
        for (place, &ty) in new.iter().enumerate() {
            let known = self.types.iter().chain(&new[..place]);
            name_clash("component", ty.data(), known.map(|ty| ty.data()))?;
            crate::world::constraints::check_consistent(ty)?;
        }
        let first = ColumnId(self.columns.len() as u32);
        for &ty in &new {
            self.push(ty);
        }
        let all = self
            .types
            .iter()
            .zip(0..)
            .map(|(&ty, id)| (ty, ColumnId(id)));
        self.constraints.extend(&Vec::from_iter(all));
        Ok(first)
    }

    fn push(&mut self, ty: ComponentType) {
        let id = ColumnId(self.columns.len() as u32);
        self.columns.push(UnsafeCell::new(RawColumn::new(id, ty)));
        self.types.push(ty);
        self.ids.insert(ty.data().id, id.0);
        self.page_columns.fit_column(self.columns.len());
        if ty.is_managed() {
            self.linking.insert(id.index());
            self.linking_by_name.push(id);
            self.linking_by_name
                .sort_by_key(|id| self.types[id.index()].name());
        }
    }

    /// The registered types, in the order of their ids.
    pub fn types(&self) -> &[ComponentType] {
        &self.types[1..]
    }

    pub fn ids(&self) -> impl Iterator<Item = ColumnId> + use<> {
        (1..self.columns.len() as u32).map(ColumnId)
    }

    #[inline]
    pub fn type_of(&self, id: ColumnId) -> ComponentType {
        self.types[id.index()]
    }

    pub fn fit_pages(&mut self, pages: usize) {
        self.page_columns.fit_pages(pages);
    }

    #[inline(always)]
    pub(super) fn cells(&self) -> &[UnsafeCell<RawColumn>] {
        &self.columns
    }

    #[inline(always)]
    pub fn column(&self, id: ColumnId) -> &RawColumn {
        // SAFETY: only a `ColumnEditor` borrows a column mutably through `&self`. The scheduler
        // never runs a system that has claimed a column beside one that edits it.
        unsafe { &*self.columns[id.index()].get() }
    }

    pub fn column_mut(&mut self, id: ColumnId) -> &mut RawColumn {
        self.columns[id.index()].get_mut()
    }

    pub fn clear_dirty(&mut self, id: ColumnId, pages: &[usize]) {
        self.dirty_epoch += 1;
        self.column_mut(id).clear_dirty(pages);
    }

    #[inline(always)]
    pub fn dirty_epoch(&self) -> u64 {
        self.dirty_epoch
    }

    /// The column of `T`, or an empty one.
    #[inline(always)]
    pub fn of<T: Readable>(&self) -> &RawColumn {
        self.column(self.find(TypeId::of::<T>()).unwrap_or(ColumnId::NOTHING))
    }

    #[inline(always)]
    pub fn get<T: Readable>(&self, slot: u32) -> Option<&T> {
        // SAFETY: `of` gives `T`'s column, or one with no holders. The scheduler never runs a
        // system that reads these values beside one that writes them.
        unsafe { self.of::<T>().get(slot) }
    }

    #[inline(always)]
    pub fn get_mut<T: Readable>(&mut self, slot: u32) -> Option<&mut T> {
        // SAFETY: `of` gives `T`'s column, or one with no holders, and `&mut self` rules out other
        // borrows.
        unsafe { self.of::<T>().get_mut(slot) }
    }

    pub fn get_any(&self, id: ColumnId, slot: u32) -> Option<&dyn Any> {
        let column = self.column(id);
        // SAFETY: `ops` belongs to this column's type. The scheduler never runs a system that reads
        // these values beside one that writes them.
        unsafe { (column.ty().0.ops.get)(column, slot) }
    }

    /// The values of a page of a saved type, as a `Vec`.
    pub fn copy_page(&self, id: ColumnId, number: usize) -> AnyValue {
        (self.copy_page_to(id, number, None)).expect("the values had nowhere else to go")
    }

    /// [`copy_page`](Self::copy_page), or `None` if the values have gone straight to `target`.
    pub fn copy_page_to(&self, id: ColumnId, number: usize, target: RowTarget) -> Option<AnyValue> {
        let column = self.column(id);
        // SAFETY: `ops` belongs to this column's type. Only a snapshot or a save calls this, which
        // take `&mut World`, so nothing is writing the values.
        unsafe { (column.ty().0.ops.copy_page)(column, number, target) }
    }

    pub fn overwrite_page(
        &mut self,
        id: ColumnId,
        number: usize,
        contents: Option<PageContents>,
        entities: &EntityTable,
    ) {
        let column = self.columns[id.index()].get_mut();
        // SAFETY: `ops` belongs to this column's type, so the column holds the type that
        // `overwrite_page` was made for.
        unsafe {
            (column.ty().0.ops.overwrite_page)(
                column,
                number,
                contents,
                entities,
                &self.page_columns,
            )
        }
    }

    #[inline(always)]
    pub fn edit(&mut self) -> ColumnEditor<'_> {
        // SAFETY: the editor borrows `self` mutably, so nothing else touches any column while it
        // lives.
        unsafe { ColumnEditor::new(self) }
    }

    /// The columns in which a living entity's slot has a value.
    pub fn held_by(&self, slot: u32) -> impl Iterator<Item = ColumnId> {
        let words = self.page_columns.of_page(locate(slot).0).iter().zip(0..);
        words
            .flat_map(|(bits, word)| {
                SetBits(bits.load(Relaxed)).map(move |bit| word * 64 + bit as u32)
            })
            .map(ColumnId)
            .filter(move |&id| self.column(id).has(slot))
    }

    /// The hooks of each linking component that the slot's entity holds.
    pub fn link_hooks_of(&self, slot: u32) -> impl Iterator<Item = LinkHooks> {
        let held = self
            .linking_by_name
            .iter()
            .filter(move |&&id| self.column(id).has(slot));
        held.filter_map(|&id| self.type_of(id).0.link_hooks)
    }

    /// Whether any entity in the slot's page has a name, a parent, a child or a relation.
    #[inline(always)]
    pub fn may_be_linked(&self, slot: u32) -> bool {
        (0..self.linking.word_count()).any(|word| {
            let in_page = &self.page_columns.of_page(locate(slot).0)[word];
            in_page.load(Relaxed) & self.linking.word(word) != 0
        })
    }

    /// Drops all the values of some living entities, given by page. It goes column by column, as a
    /// column's pages lie side by side.
    #[inline]
    pub fn clear_rows(
        &mut self,
        pages: &[(usize, RowMask)],
        entities: &EntityTable,
        panics: &mut Panics,
    ) {
        assert!(pages.len() <= PAGES_AT_ONCE);
        for &(number, _) in pages {
            self.page_columns.unsettle_alone(number);
        }
        let page_columns = &self.page_columns;
        for (word, columns) in self.columns.chunks_mut(64).enumerate() {
            // Among hundreds of columns each page is a cache miss, so all are prefetched first.
            let (mut places, mut present) = ([0_u32; 64], 0);
            for (place, &(number, _)) in pages.iter().enumerate() {
                let in_page = page_columns.of_page(number)[word].load(Relaxed);
                present |= in_page;
                for bit in SetBits(in_page) {
                    places[bit] |= 1 << place;
                    prefetch(columns[bit].get_mut().page(number));
                }
            }
            for bit in SetBits(present) {
                let column = columns[bit].get_mut();
                for (number, rows) in SetBits(places[bit].into()).map(|place| pages[place]) {
                    let rows = column.page(number).holders & rows;
                    if rows.is_empty() {
                        continue;
                    } else if column.is_plain() {
                        column.forget_rows(number, rows, page_columns);
                        continue;
                    }
                    rows.rows().for_each(|row| {
                        let entity = entities.handle(slot_at(number, row));
                        panics.catch(|| column.discard(entity, page_columns));
                    });
                }
            }
        }
    }

    /// [`clear_rows`](Self::clear_rows) for one entity.
    #[inline(always)]
    pub fn clear_slot(&mut self, entity: Entity, panics: &mut Panics) {
        let number = locate(entity.slot).0;
        self.page_columns.unsettle_alone(number);
        for (word, bits) in self.page_columns.of_page(number).iter().enumerate() {
            let columns = &mut self.columns[word * 64..];
            let others = forget_plain(columns, bits.load(Relaxed), entity.slot);
            if others != 0 {
                discard_all(columns, others, entity, &self.page_columns, panics);
            }
        }
    }
}

/// Removes the slot's value from each of the chosen columns where that only takes a bit, and returns
/// the others. It calls nothing, so all that it needs stays in registers.
#[inline(never)]
fn forget_plain(columns: &mut [UnsafeCell<RawColumn>], chosen: u64, slot: u32) -> u64 {
    let (number, row) = locate(slot);
    let is_left = |&bit: &usize| {
        !(columns.get_mut(bit)).is_some_and(|column| column.get_mut().forget_row(number, row))
    };
    (SetBits(chosen).filter(is_left)).fold(0, |left, bit| left | 1 << bit)
}

/// Drops the entity's value in each of the chosen columns that has one.
#[inline(never)]
fn discard_all(
    columns: &mut [UnsafeCell<RawColumn>],
    chosen: u64,
    entity: Entity,
    page_columns: &PageColumns,
    panics: &mut Panics,
) {
    for bit in SetBits(chosen) {
        let column = columns[bit].get_mut();
        if column.has(entity.slot) {
            panics.catch(|| column.discard(entity, page_columns));
        }
    }
}

impl Drop for Columns {
    fn drop(&mut self) {
        let mut panics = Panics::default();
        for column in &mut self.columns {
            column
                .get_mut()
                .drop_values(&self.page_columns, &mut panics);
        }
        panics.resume();
    }
}
