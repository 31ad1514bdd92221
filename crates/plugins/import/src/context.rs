//! The state of one import: its files, options, size limits and warnings.

use std::cell::{Cell, OnceCell, RefCell};

use quadrille_ecs::{Result, Set};
use quadrille_formats::asset_path::AssetPath;
use quadrille_formats::spelling::{help, quoted};
use quadrille_runtime::Files;
use quadrille_sheets::document::{DocNode, Warnings, parse};
use quadrille_tiles::TileMap;

use crate::components::Import;
use crate::tiled_project::TiledProject;

const MAX_CELLS: u64 = 1 << 26;
const MAX_CHUNKS: u64 = 1 << 17;
const MAX_ITEMS: u64 = 1_000_000;
const MAX_DEFAULTS: u64 = 5_000_000;

pub struct ImportContext<'a> {
    pub files: &'a Files<'a>,
    pub import: &'a Import,
    pub warnings: Warnings,
    /// The project of the first Tiled map, which the other maps of a world share.
    pub tiled_project: OnceCell<TiledProject>,
    /// The names in the import's `solid` list that have matched something.
    solid_names: RefCell<Set<String>>,
    cells: Cell<u64>,
    chunks: Cell<u64>,
    items: Cell<u64>,
    defaults: Cell<u64>,
}

impl<'a> ImportContext<'a> {
    pub fn new(files: &'a Files<'a>, import: &'a Import) -> Self {
        Self {
            files,
            import,
            warnings: Warnings::default(),
            tiled_project: OnceCell::new(),
            solid_names: RefCell::default(),
            cells: Cell::new(0),
            chunks: Cell::new(0),
            items: Cell::new(0),
            defaults: Cell::new(0),
        }
    }

    /// Parses a file. If it cannot be read, the error also says which `referrer` names it.
    pub fn open<T>(
        &self,
        path: AssetPath,
        referrer: Option<DocNode>,
        read: impl FnOnce(DocNode) -> Result<T>,
    ) -> Result<T> {
        let text = self.files.read_text(path).map_err(|error| match referrer {
            Some(node) => node.error(error),
            None => error,
        })?;
        parse(path, &self.files.name(path), text, read)
    }

    /// Whether the import says that layers or tiles of this name are solid.
    pub fn is_solid(&self, name: &str) -> bool {
        let is_solid = self.import.solid.iter().any(|solid| solid == name);
        if is_solid {
            self.solid_names.borrow_mut().insert(name.to_owned());
        }
        is_solid
    }

    pub fn unused_solid_name(&self) -> Option<&String> {
        (self.import.solid.iter()).find(|name| !self.solid_names.borrow().contains(*name))
    }

    /// Counts cells before they are decoded.
    pub fn count_cells(&self, node: DocNode, cells: u64) -> Result {
        count(&self.cells, cells, MAX_CELLS, node, "cells")
    }

    /// Counts an object or a layer.
    pub fn count_item(&self, node: DocNode) -> Result {
        count(&self.items, 1, MAX_ITEMS, node, "objects and layers")
    }

    /// Counts values that classes add, which take no room in the map.
    pub fn count_defaults(&self, node: DocNode, values: u64) -> Result {
        count(&self.defaults, values, MAX_DEFAULTS, node, "default values")
    }

    /// Edits a tile map, and counts the chunks that this allocates against the limit. Scattered
    /// tiles take far more memory than their text.
    pub fn fill(
        &self,
        node: DocNode,
        map: &mut TileMap,
        edit: impl FnOnce(&mut TileMap),
    ) -> Result {
        let before = map.chunk_count();
        edit(map);
        let added = map.chunk_count().saturating_sub(before) as u64;
        count(&self.chunks, added, MAX_CHUNKS, node, "chunks of 32×32")
    }
}

fn count(total: &Cell<u64>, more: u64, limit: u64, node: DocNode, what: &str) -> Result {
    total.set(total.get().saturating_add(more));
    match total.get() <= limit {
        true => Ok(()),
        false => Err(node.error(format!(
            "the import has more than the limit of {limit} {what}"
        ))),
    }
}

/// Refuses a name among `wanted` that no level has.
pub fn check_levels(root: DocNode, wanted: &[String], known: &[String]) -> Result {
    let Some(name) = wanted.iter().find(|name| !known.contains(name)) else {
        return Ok(());
    };
    let some = Vec::from_iter(known.iter().take(24).map(|name| quoted(name))).join(", ");
    let known = known.iter().map(String::as_str);
    let help = help(name, known, &format!("there is {some}"));
    Err(root.error(format!("no level is called {}{help}", quoted(name))))
}
