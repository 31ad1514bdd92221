//! An in-memory model of a level after its edits: each entity's name and parent, and each value
//! that may differ from the text.

use std::collections::{HashMap, HashSet};

use quadrille_ecs::Result;
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::Value;
use quadrille_formats::json::JsonKind;
use quadrille_formats::spelling::quoted;
use quadrille_level::{ExpandedLevel, ExternalPaths, StoredType};
use quadrille_tiles::TileMap;

use crate::revision::LevelEntityRef;

/// `None` means that the value must be absent. An entity reference is a `RefTarget` with an item's
/// index.
pub(crate) type Values = Vec<(StoredType, Option<Value>)>;

/// One entity of the model.
#[derive(Clone)]
pub(crate) struct Item {
    /// The index in the original level of the entity whose text and values it starts from.
    pub source: usize,
    pub member: Option<LevelEntityRef>,
    pub parent: Option<usize>,
    pub name: Option<String>,
    /// Set if it is no longer where its source is written: a counter that orders it among its new
    /// siblings.
    pub moved: Option<usize>,
    pub is_gone: bool,
    pub values: Values,
}

pub(crate) struct Model<'a, 't> {
    pub base: &'a ExpandedLevel<'t>,
    pub external_paths: &'a ExternalPaths,
    pub items: Vec<Item>,
    pub resources: Values,
    pub typed_texts: Vec<(Value, String)>,
    pub warnings: Vec<String>,
    /// The living children of each item, and with `None` those at the top.
    pub children_by_parent: HashMap<Option<usize>, Vec<usize>>,
    /// The living items, each parent before its children.
    pub order: Vec<usize>,
    pub members: HashMap<LevelEntityRef, usize>,
    /// The first item of each spawn that is still to come, the next one last.
    pub spawns: Vec<usize>,
    pub moves: usize,
    pub dead: usize,
    /// The tile maps that strokes are being made in. They become values again when that ends.
    pub painted: HashMap<usize, TileMap>,
}

impl<'a, 't> Model<'a, 't> {
    pub fn new(base: &'a ExpandedLevel<'t>, external_paths: &'a ExternalPaths) -> Self {
        let tops = (0..base.entity_count()).filter(|&index| base.parent(index).is_none());
        let mut spawns = Vec::from_iter(tops.skip(base.sections.entities().count()));
        let written = spawns.first().copied().unwrap_or(base.entity_count());
        spawns.reverse();
        let items = Vec::from_iter((0..base.entity_count()).map(|source| Item {
            source,
            member: (source < written).then_some(LevelEntityRef::Written(source as u32)),
            parent: base.parent(source),
            name: base.name(source),
            moved: None,
            is_gone: source >= written && base.parent(source).is_none(),
            values: Vec::new(),
        }));
        Model {
            base,
            external_paths,
            members: (0..written)
                .map(|it| (LevelEntityRef::Written(it as u32), it))
                .collect(),
            items,
            resources: Vec::new(),
            typed_texts: Vec::new(),
            warnings: Vec::new(),
            children_by_parent: HashMap::new(),
            order: Vec::new(),
            spawns,
            moves: 0,
            dead: 0,
            painted: HashMap::new(),
        }
    }

    /// Resolves every entity reference up front, as a path may lead elsewhere once entities have
    /// moved.
    pub fn pin_references(&mut self) -> Result {
        let base = self.base;
        for holder in (0..base.entity_count()).map(Some).chain([None]) {
            for (stored_type, layers) in base.data(holder) {
                let mut nodes = layers.iter().flat_map(|layer| layer.subtree());
                if nodes.any(|node| node.kind() == JsonKind::String) {
                    let reader = base.reader(holder, self.external_paths);
                    let (mut value, mut refers) = (reader.read(stored_type, layers)?, false);
                    value.for_each_entity(&mut |_| refers = true);
                    if refers {
                        self.set(holder, stored_type, Some(value));
                    }
                }
            }
        }
        Ok(())
    }

    /// Copies all of an item's values into the model, for an item that cannot reuse its source's
    /// text.
    pub fn make_values_explicit(&mut self, item: usize) -> Result {
        let (base, source) = (self.base, Some(self.items[item].source));
        let mut all = Values::new();
        for (stored_type, layers) in base.data(source) {
            if !self.items[item].values.iter().any(|it| it.0 == stored_type) {
                let value = base
                    .reader(source, self.external_paths)
                    .read(stored_type, layers)?;
                all.push((stored_type, Some(value)));
            }
        }
        self.items[item].values.splice(0..0, all);
        Ok(())
    }

    pub fn values(&self, holder: Option<usize>) -> &Values {
        holder.map_or(&self.resources, |item| &self.items[item].values)
    }

    pub fn set(&mut self, holder: Option<usize>, stored_type: StoredType, value: Option<Value>) {
        let values = match holder {
            Some(item) => &mut self.items[item].values,
            None => &mut self.resources,
        };
        values.retain(|it| it.0 != stored_type);
        values.push((stored_type, value));
    }

    pub fn get(&self, holder: Option<usize>, stored_type: StoredType) -> Option<Value> {
        if let Some((_, value)) = self.values(holder).iter().find(|it| it.0 == stored_type) {
            return value.clone();
        }
        let source = holder.map(|item| self.items[item].source);
        let layers = Some(self.base.layers(source, stored_type)).filter(|it| !it.is_empty())?;
        let reader = self.base.reader(source, self.external_paths);
        reader.read(stored_type, layers).ok()
    }

    pub fn kinds(&self, item: usize) -> Vec<ComponentType> {
        let Item { source, values, .. } = &self.items[item];
        let written = self.base.data(Some(*source)).into_iter().map(|it| it.0);
        let kept = written.filter(|stored_type| !values.iter().any(|it| it.0 == *stored_type));
        let edited = values.iter().filter(|it| it.1.is_some()).map(|it| it.0);
        kept.chain(edited)
            .filter_map(StoredType::component)
            .collect()
    }

    /// The item, then its parent, and so on.
    pub fn self_and_ancestors(&self, item: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(item), |&item| self.items[item].parent)
    }

    pub fn is_alive(&self, item: usize) -> bool {
        self.self_and_ancestors(item)
            .all(|item| !self.items[item].is_gone)
    }

    /// Puts the items in order, and renames siblings that have come to share a name.
    pub fn sort_items(&mut self) {
        for (index, item) in self.items.iter().enumerate().filter(|it| !it.1.is_gone) {
            self.children_by_parent
                .entry(item.parent)
                .or_default()
                .push(index);
        }
        let mut waiting = vec![None];
        while let Some(parent) = waiting.pop() {
            self.order.extend(parent);
            let Some(siblings) = self.children_by_parent.get_mut(&parent) else {
                continue;
            };
            siblings.sort_by_key(|&item| self.items[item].moved);
            waiting.extend(siblings.iter().rev().copied().map(Some));
            let mut siblings = siblings.clone();
            siblings
                .sort_by_key(|&it| self.items[it].name != self.base.name(self.items[it].source));
            self.rename_duplicates(&siblings);
        }
        self.warnings.dedup();
    }

    /// The game may have despawned an entity of the level, and so freed its name for an edit.
    fn rename_duplicates(&mut self, siblings: &[usize]) {
        let names = siblings
            .iter()
            .filter_map(|&item| self.items[item].name.clone());
        let (mut taken, mut seen) = (HashSet::<String>::from_iter(names), HashSet::new());
        for &item in siblings {
            let name = &mut self.items[item].name;
            let Some(name) = name.as_mut().filter(|name| !seen.insert(name.to_string())) else {
                continue;
            };
            let mut free = (2..).map(|number| format!("{name}_{number}"));
            let free = free.find(|it| taken.insert(it.clone())).unwrap_or_default();
            let (old, new) = (quoted(name), quoted(&free));
            self.warnings.push(format!(
                "the level has a {old} there already, so the other is {new}"
            ));
            *name = free;
        }
    }
}
