//! A level's entities as its edits leave them: their names, their places, and each value that may
//! differ from what the text gives.

use std::collections::{HashMap, HashSet};

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Result};

use super::{Member, Revision, Writing};
use crate::fields::graft;
use crate::json::Kind;
use crate::level::datum::Datum;
use crate::level::outline::{Outline, Outsiders, Standin};
use crate::spelling::quoted;

/// `None` is a value that must not be there. A reference is a stand-in for an item.
pub(super) type Values = Vec<(Datum, Option<Value>)>;

#[derive(Clone)]
pub(super) struct Item {
    /// The entity of the outline whose text and values it starts from.
    pub source: usize,
    pub member: Option<Member>,
    pub parent: Option<usize>,
    pub name: Option<String>,
    /// If it is not where its source is written: when it was added to its siblings.
    pub moved: Option<usize>,
    pub is_gone: bool,
    pub values: Values,
}

pub(super) struct Model<'a, 't> {
    pub base: &'a Outline<'t>,
    pub outsiders: &'a Outsiders,
    pub items: Vec<Item>,
    pub resources: Values,
    pub spellings: Vec<(Value, String)>,
    pub warnings: Vec<String>,
    /// The living children of each item, and with `None` those at the top.
    pub families: HashMap<Option<usize>, Vec<usize>>,
    /// The living items, each parent before its children.
    pub order: Vec<usize>,
    members: HashMap<Member, usize>,
    /// The first item of each spawn that is still to come, the next one last.
    spawns: Vec<usize>,
    moves: usize,
    dead: usize,
}

impl<'a, 't> Model<'a, 't> {
    pub fn after(
        base: &'a Outline<'t>,
        outsiders: &'a Outsiders,
        revisions: &[&Revision],
    ) -> Result<Self> {
        let tops = (0..base.len()).filter(|&index| base.parent(index).is_none());
        let mut spawns = Vec::from_iter(tops.skip(base.sections.entities().count()));
        let written = spawns.first().copied().unwrap_or(base.len());
        spawns.reverse();
        let items = Vec::from_iter((0..base.len()).map(|source| Item {
            source,
            member: (source < written).then_some(Member::Written(source as u32)),
            parent: base.parent(source),
            name: base.name(source),
            moved: None,
            is_gone: source >= written && base.parent(source).is_none(),
            values: Vec::new(),
        }));
        let mut model = Model {
            base,
            outsiders,
            members: (0..written)
                .map(|it| (Member::Written(it as u32), it))
                .collect(),
            items,
            resources: Vec::new(),
            spellings: Vec::new(),
            warnings: Vec::new(),
            families: HashMap::new(),
            order: Vec::new(),
            spawns,
            moves: 0,
            dead: 0,
        };
        if revisions.iter().any(|it| !matches!(it, Revision::Write(_))) {
            model.pin_references()?;
        }
        let lost = revisions
            .iter()
            .filter(|it| model.play(it).is_none())
            .count();
        if lost > 0 {
            let warning =
                format!("{lost} of the edits are of entities that the level no longer has");
            model.warnings.push(warning);
        }
        model.settle();
        Ok(model)
    }

    /// Notes where each reference leads, as a path may lead elsewhere once entities have moved.
    fn pin_references(&mut self) -> Result {
        let base = self.base;
        for holder in (0..base.len()).map(Some).chain([None]) {
            for (datum, layers) in base.data(holder) {
                let mut nodes = layers.iter().flat_map(|layer| layer.subtree());
                if nodes.any(|node| node.kind() == Kind::String) {
                    let reader = base.reader(holder, self.outsiders);
                    let (mut value, mut refers) = (reader.read(datum, layers)?, false);
                    value.for_each_entity(&mut |_| refers = true);
                    if refers {
                        self.set(holder, datum, Some(value));
                    }
                }
            }
        }
        Ok(())
    }

    /// Notes all the values of an item that will not have its source's text.
    pub fn spell_out(&mut self, item: usize) -> Result {
        let (base, source) = (self.base, Some(self.items[item].source));
        let mut all = Values::new();
        for (datum, layers) in base.data(source) {
            if !self.items[item].values.iter().any(|it| it.0 == datum) {
                let value = base.reader(source, self.outsiders).read(datum, layers)?;
                all.push((datum, Some(value)));
            }
        }
        self.items[item].values.splice(0..0, all);
        Ok(())
    }

    pub fn values(&self, holder: Option<usize>) -> &Values {
        holder.map_or(&self.resources, |item| &self.items[item].values)
    }

    fn set(&mut self, holder: Option<usize>, datum: Datum, value: Option<Value>) {
        let values = match holder {
            Some(item) => &mut self.items[item].values,
            None => &mut self.resources,
        };
        values.retain(|it| it.0 != datum);
        values.push((datum, value));
    }

    fn get(&self, holder: Option<usize>, datum: Datum) -> Option<Value> {
        if let Some((_, value)) = self.values(holder).iter().find(|it| it.0 == datum) {
            return value.clone();
        }
        let source = holder.map(|item| self.items[item].source);
        let layers = Some(self.base.layers(source, datum)).filter(|it| !it.is_empty())?;
        let reader = self.base.reader(source, self.outsiders);
        reader.read(datum, layers).ok()
    }

    fn kinds(&self, item: usize) -> Vec<ComponentType> {
        let Item { source, values, .. } = &self.items[item];
        let written = self.base.data(Some(*source)).into_iter().map(|it| it.0);
        let kept = written.filter(|datum| !values.iter().any(|it| it.0 == *datum));
        let edited = values.iter().filter(|it| it.1.is_some()).map(|it| it.0);
        kept.chain(edited).filter_map(Datum::component).collect()
    }

    /// The item, then its parent, and so on.
    pub fn line(&self, item: usize) -> impl Iterator<Item = usize> {
        std::iter::successors(Some(item), |&item| self.items[item].parent)
    }

    pub fn is_alive(&self, item: usize) -> bool {
        self.line(item).all(|item| !self.items[item].is_gone)
    }

    fn find(&self, member: &Member) -> Option<usize> {
        self.members.get(member).copied()
    }

    /// `None` if the member is named and unknown.
    fn find_if_any(&self, member: &Option<Member>) -> Option<Option<usize>> {
        (member.as_ref()).map_or(Some(None), |member| self.find(member).map(Some))
    }

    /// `None` if the edit is of an entity that the level lacks.
    fn play(&mut self, revision: &Revision) -> Option<()> {
        match revision {
            Revision::Write(writing) => self.write(writing)?,
            Revision::Spawn { made, parent, .. } => {
                let first = self.spawns.pop()?;
                let end = self.spawns.last().copied().unwrap_or(self.base.len());
                let parent = self.find_if_any(parent)?;
                (first..end)
                    .zip(made)
                    .for_each(|(item, &made)| self.call(item, made));
                self.place(first, parent);
            }
            Revision::Clone { made, parent } => {
                let (top, parent) = (self.find(&made.first()?.0)?, self.find_if_any(parent)?);
                let copies = self.copy(top);
                for (original, made) in made {
                    if let Some(&copy) = self.find(original).and_then(|it| copies.get(&it)) {
                        self.call(copy, *made);
                    }
                }
                self.place(copies[&top], parent);
            }
            Revision::Rename(member, name) => {
                let item = self.find(member)?;
                self.items[item].name.clone_from(name);
            }
            Revision::Reparent(member, parent) => {
                let (item, parent) = (self.find(member)?, self.find_if_any(parent)?);
                // The game may have turned the two round since the level was spawned.
                if parent.is_some_and(|parent| self.line(parent).any(|up| up == item)) {
                    let warning =
                        "an entity was not moved, as in the level it is above its new parent";
                    self.warnings.push(warning.into());
                } else if self.is_alive(item) {
                    self.place(item, parent);
                }
            }
            Revision::Despawn(member) => {
                let item = self.find(member)?;
                self.items[item].is_gone = true;
            }
        }
        Some(())
    }

    fn call(&mut self, item: usize, made: u64) {
        self.items[item].member = Some(Member::Made(made));
        self.members.insert(Member::Made(made), item);
    }

    fn place(&mut self, item: usize, parent: Option<usize>) {
        self.moves += 1;
        let item = &mut self.items[item];
        (item.parent, item.moved, item.is_gone) = (parent, Some(self.moves), false);
    }

    /// Copies an item and all below it, and returns the copy of each.
    fn copy(&mut self, top: usize) -> HashMap<usize, usize> {
        let is_below = |&item: &usize| self.line(item).any(|up| up == top);
        let originals = Vec::from_iter((0..self.items.len()).filter(is_below));
        let copies = HashMap::from_iter(originals.iter().copied().zip(self.items.len()..));
        let copy_of = |item| copies.get(&item).copied().unwrap_or(item);
        for original in originals {
            let mut copy = self.items[original].clone();
            (copy.member, copy.parent) = (None, copy.parent.map(copy_of));
            for value in copy.values.iter_mut().filter_map(|it| it.1.as_mut()) {
                value.for_each_entity(&mut |entity| {
                    if let Standin::Inside(item) = Standin::of(*entity) {
                        *entity = Standin::Inside(copy_of(item)).entity();
                    }
                });
            }
            self.items.push(copy);
        }
        copies
    }

    fn write(&mut self, writing: &Writing) -> Option<()> {
        let (holder, datum) = (self.find_if_any(&writing.holder)?, writing.datum);
        let current = self.get(holder, datum);
        if let Some((item, kind)) = holder.zip(datum.component())
            && current.is_some() != writing.value.is_some()
        {
            self.clear_rivals(item, kind);
        }
        let Some(mut value) = writing.value.clone() else {
            self.set(holder, datum, None);
            return Some(());
        };
        let links = writing.links.iter();
        let links = Vec::from_iter(links.map(|(entity, to)| (*entity, self.standin(to))));
        value.for_each_entity(&mut |entity| {
            let link = links.iter().find(|link| link.0 == *entity);
            *entity = link.map_or(Standin::Dead.entity(), |link| link.1);
        });
        if let Some(current) = current {
            // Ids decide the order of links and keys, so places in the two values need not agree.
            let whole = [Vec::new()];
            let fields = match links.len() > 1 && !writing.fields.is_empty() {
                true => &whole[..],
                false => &writing.fields,
            };
            value = graft(&current, &value, fields, |it| datum.normalize(it).ok());
        }
        self.spellings.extend(writing.spelling.clone());
        self.set(holder, datum, Some(value));
        Some(())
    }

    /// A component that comes or goes takes with it what the rules would have removed as the level
    /// is loaded, so that the order of the keys does not matter and nothing hidden comes to light.
    fn clear_rivals(&mut self, item: usize, kind: ComponentType) {
        for rival in self.kinds(item).into_iter().filter(|it| it.rules_out(kind)) {
            self.set(Some(item), Datum::Component(rival), None);
        }
        for other in (0..self.items.len()).take_while(|_| kind.is_unique()) {
            if other != item && self.is_alive(other) && self.kinds(other).contains(&kind) {
                self.set(Some(other), Datum::Component(kind), None);
            }
        }
    }

    fn standin(&mut self, member: &Member) -> Entity {
        let standin = match (member, self.find(member)) {
            (_, Some(item)) => Standin::Inside(item),
            (Member::Outside(path), _) => self.outsiders.standin(path),
            _ => {
                if let Member::Foreign(path) = member {
                    let path = quoted(path);
                    let warning = format!(
                        "a reference to {path}, which is not in the level, is written as dead"
                    );
                    self.warnings.push(warning);
                }
                self.dead += 1;
                Standin::Dangling(self.dead)
            }
        };
        standin.entity()
    }

    /// Puts the items in order, and parts siblings that have come to share a name.
    fn settle(&mut self) {
        for (index, item) in self.items.iter().enumerate().filter(|it| !it.1.is_gone) {
            self.families.entry(item.parent).or_default().push(index);
        }
        let mut waiting = vec![None];
        while let Some(parent) = waiting.pop() {
            self.order.extend(parent);
            let Some(family) = self.families.get_mut(&parent) else {
                continue;
            };
            family.sort_by_key(|&item| self.items[item].moved);
            waiting.extend(family.iter().rev().copied().map(Some));
            let mut family = family.clone();
            family.sort_by_key(|&it| self.items[it].name != self.base.name(self.items[it].source));
            self.part_namesakes(&family);
        }
        self.warnings.dedup();
    }

    /// The game may have despawned an entity of the level, and so freed its name for an edit.
    fn part_namesakes(&mut self, family: &[usize]) {
        let names = family
            .iter()
            .filter_map(|&item| self.items[item].name.clone());
        let (mut taken, mut seen) = (HashSet::<String>::from_iter(names), HashSet::new());
        for &item in family {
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
