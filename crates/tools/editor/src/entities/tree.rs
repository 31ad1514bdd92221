//! Flattens the entity tree into numbered lines for a virtual list. Roots are counted a storage
//! page at a time and never collected, so only expanded branches cost anything.

use std::collections::{BTreeMap, BTreeSet};

use quadrille_ecs::reflect::{ComponentType, Matches};
use quadrille_ecs::{Entity, Name, Parent, World};

use quadrille_editor_kit::cached::Cached;

#[derive(Clone, Copy)]
pub struct TreeLine {
    pub entity: Entity,
    pub depth: u32,
    pub is_open: bool,
}

/// The lines under each open root.
type Branches = BTreeMap<Entity, Vec<TreeLine>>;

#[derive(Default)]
pub struct EntityTree {
    open: BTreeSet<Entity>,
    branches: Cached<Branches>,
}

impl EntityTree {
    pub fn toggle(&mut self, entity: Entity) {
        if !self.open.remove(&entity) {
            self.open.insert(entity);
        }
        self.branches.invalidate();
    }

    pub fn open_down_to(&mut self, world: &World, entity: Entity) {
        let before = self.open.len();
        self.open.extend(world.tree().ancestors(entity));
        if self.open.len() > before {
            self.branches.invalidate();
        }
    }

    pub fn lines<'a>(&'a mut self, world: &'a World, revision: u64) -> Lines<'a> {
        let branches = self.branches.get(revision, || {
            let is_root =
                |&&entity: &&Entity| world.contains(entity) && !world.has::<Parent>(entity);
            let roots = self.open.iter().filter(is_root);
            let branches =
                Branches::from_iter(roots.map(|&root| (root, branch(world, &self.open, root))));
            let weight = branches.values().map(Vec::len).sum();
            (branches, weight)
        });
        let (name, parent) = (ComponentType::of::<Name>(), ComponentType::of::<Parent>());
        let (named, unnamed) = (
            world.matching(&[name], &[parent]),
            world.matching(&[], &[name, parent]),
        );
        let mut lines = Lines {
            named,
            unnamed,
            branches: Vec::new(),
        };
        let ranked = branches
            .iter()
            .filter_map(|(&root, below)| Some((lines.rank_of(root)?, &below[..])));
        lines.branches = ranked.collect();
        lines.branches.sort_by_key(|branch| branch.0);
        lines
    }
}

fn branch(world: &World, open: &BTreeSet<Entity>, root: Entity) -> Vec<TreeLine> {
    let (mut lines, mut path) = (Vec::new(), vec![world.tree().children(root)]);
    while let Some(siblings) = path.last_mut() {
        let Some(entity) = siblings.next() else {
            path.pop();
            continue;
        };
        let is_open = open.contains(&entity);
        lines.push(TreeLine {
            entity,
            depth: path.len() as u32,
            is_open,
        });
        path.extend(is_open.then(|| world.tree().children(entity)));
    }
    lines
}

/// The roots that have a name, and then the others, each followed by its branch if it is open.
pub struct Lines<'a> {
    named: Matches<'a>,
    unnamed: Matches<'a>,
    /// The expanded branches, sorted by the index of their root among the roots.
    branches: Vec<(usize, &'a [TreeLine])>,
}

impl Lines<'_> {
    pub fn len(&self) -> usize {
        let below: usize = self.branches.iter().map(|branch| branch.1.len()).sum();
        self.named.len() + self.unnamed.len() + below
    }

    pub fn get(&self, mut index: usize) -> Option<TreeLine> {
        let mut is_open = false;
        for &(rank, below) in &self.branches {
            if index <= rank {
                is_open = index == rank;
                break;
            }
            if let Some(&line) = below.get(index - rank - 1) {
                return Some(line);
            }
            index -= below.len();
        }
        let entity = match index.checked_sub(self.named.len()) {
            None => self.named.iter_from(index).next(),
            Some(rank) => self.unnamed.iter_from(rank).next(),
        }?;
        Some(TreeLine {
            entity,
            depth: 0,
            is_open,
        })
    }

    pub fn index_of(&self, world: &World, entity: Entity) -> Option<usize> {
        let root = world.tree().ancestors(entity).last().unwrap_or(entity);
        let rank = self.rank_of(root)?;
        let earlier = self.branches.iter().filter(|branch| branch.0 < rank);
        let index = rank + earlier.map(|branch| branch.1.len()).sum::<usize>();
        if root == entity {
            return Some(index);
        }
        let (_, below) = self.branches.iter().find(|branch| branch.0 == rank)?;
        Some(index + 1 + below.iter().position(|line| line.entity == entity)?)
    }

    fn rank_of(&self, root: Entity) -> Option<usize> {
        (self.named.rank_of(root)).or_else(|| Some(self.named.len() + self.unnamed.rank_of(root)?))
    }
}
