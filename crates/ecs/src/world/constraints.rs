//! `requires`, `excludes`, `group` and `unique`: what inserting or removing one component does to
//! others.
//!
//! A constraint never fails an insert. What the new component conflicts with goes, and with it
//! whatever required that. Only removing a required component by hand is refused.

use crate::bits::IndexSet;
use crate::entity::{Entity, EntityTable};
use crate::error::{Error, Result};
use crate::world::declare::Component;
use crate::world::reflect::{AnyValue, ComponentType};
use crate::world::storage::{ColumnEditor, ColumnId};

/// The constraints that one type declares. Types are named through functions, as they may name each
/// other.
#[derive(Clone, Copy)]
#[doc(hidden)]
pub struct Constraints {
    pub requires: &'static [Requirement],
    pub excludes: &'static [fn() -> ComponentType],
    pub groups: &'static [&'static str],
    pub unique: bool,
}

impl Constraints {
    pub const NONE: Constraints = Constraints {
        requires: &[],
        excludes: &[],
        groups: &[],
        unique: false,
    };

    pub(crate) fn is_empty(&self) -> bool {
        self.requires.is_empty()
            && self.excludes.is_empty()
            && self.groups.is_empty()
            && !self.unique
    }
}

#[doc(hidden)]
pub struct Requirement {
    ty: fn() -> ComponentType,
    default: fn() -> AnyValue,
}

impl Requirement {
    pub const fn of<T: Component + Default>() -> Self {
        Self {
            ty: ComponentType::of::<T>,
            default: || Box::new(T::default()),
        }
    }
}

/// What `excludes(T)` names. The bound keeps constraints off the types that the world alone writes.
pub fn exclusion<T: Component>() -> ComponentType {
    ComponentType::of::<T>()
}

fn required(ty: ComponentType) -> impl Iterator<Item = ComponentType> {
    ty.0.constraints
        .requires
        .iter()
        .map(|required| (required.ty)())
}

fn excluded(ty: ComponentType) -> impl Iterator<Item = ComponentType> {
    ty.0.constraints.excludes.iter().map(|excluded| excluded())
}

/// Whether no entity can hold both.
fn conflict(a: ComponentType, b: ComponentType) -> bool {
    let share_a_group =
        (a.0.constraints.groups.iter()).any(|group| b.0.constraints.groups.contains(group));
    (share_a_group && a != b) || excluded(a).any(|ty| ty == b) || excluded(b).any(|ty| ty == a)
}

/// Whether they conflict, or anything that they require does.
pub fn rule_out_each_other(a: ComponentType, b: ComponentType) -> bool {
    let (own, others) = (
        transitive_closure([a], required),
        transitive_closure([b], required),
    );
    (own.iter()).any(|&a| others.iter().any(|&b| conflict(a, b)))
}

/// `start`, then all that `next` leads to, each once.
fn transitive_closure<I: IntoIterator<Item = ComponentType>>(
    start: impl IntoIterator<Item = ComponentType>,
    next: impl Fn(ComponentType) -> I,
) -> Vec<ComponentType> {
    let mut found = Vec::new();
    let mut waiting = Vec::from_iter(start);
    while let Some(ty) = waiting.pop() {
        if !found.contains(&ty) {
            found.push(ty);
            waiting.extend(next(ty));
        }
    }
    found
}

/// The types that `ty` requires, and those that they do.
pub fn requirements(ty: ComponentType) -> Vec<ComponentType> {
    transitive_closure(required(ty), required)
}

/// `ty`, then the types that its constraints name, and those that theirs do.
pub fn with_all_named(ty: ComponentType) -> Vec<ComponentType> {
    transitive_closure([ty], |ty| required(ty).chain(excluded(ty)))
}

/// Refuses a type that no entity could hold.
pub fn check_consistent(ty: ComponentType) -> Result {
    let needed = transitive_closure([ty], required);
    for &a in &needed {
        if let Some(b) = needed.iter().find(|&&b| conflict(a, b)) {
            let message = format!(
                "no entity can hold `{ty:?}`: it needs both `{a:?}` and `{b:?}`, which exclude each other"
            );
            return Err(
                Error::new(message).help("take one out of `requires`, `excludes` or `group`")
            );
        }
    }
    if let Some(unique) = needed.iter().find(|needed| needed.0.constraints.unique)
        && !ty.0.constraints.unique
    {
        let message = format!("`{ty:?}` requires `{unique:?}`, which only one entity can hold");
        return Err(Error::new(message).help(format!("make `{ty:?}` `unique` too")));
    }
    Ok(())
}

/// Those of `constrained`, the types that declare constraints, that require `ty`.
pub fn dependents(
    ty: ComponentType,
    constrained: &[ComponentType],
) -> impl Iterator<Item = ComponentType> {
    (constrained.iter().copied())
        .filter(move |&other| required(other).any(|required| required == ty))
}

/// Every type that inserting `ty` may insert or remove, when the types with constraints are `constrained`.
pub fn affected_types(ty: ComponentType, constrained: &[ComponentType]) -> Vec<ComponentType> {
    let inserted = transitive_closure([ty], required);
    let evicted = inserted.iter().flat_map(|&new| {
        let others = constrained
            .iter()
            .copied()
            .filter(move |&other| conflict(new, other));
        others
            .chain(excluded(new))
            .chain(new.0.constraints.unique.then_some(new))
    });
    let mut reached = transitive_closure(evicted, |gone| dependents(gone, constrained));
    reached.retain(|ty| !inserted.contains(ty));
    [inserted, reached].concat()
}

/// The constraints between the columns of one world.
#[derive(Default)]
pub struct ConstraintGraph {
    nodes: Vec<Node>,
    /// The registered types that declare a constraint.
    constrained: Vec<ComponentType>,
    /// The columns that any constraint concerns.
    active: IndexSet,
}

#[derive(Default)]
struct Node {
    unique: bool,
    requires: Vec<(ColumnId, fn() -> AnyValue)>,
    required_by: Vec<ColumnId>,
    conflicts: Vec<ColumnId>,
}

impl ConstraintGraph {
    /// Adds the columns of `all` that are new.
    pub fn extend(&mut self, all: &[(ComponentType, ColumnId)]) {
        let known = self.nodes.len();
        self.nodes.resize_with(all.len(), Node::default);
        for (place, &(ty, id)) in all.iter().enumerate().skip(known) {
            // A type that older constraints name was registered with them, so only new constraints
            // add edges.
            if ty.0.constraints.is_empty() {
                continue;
            }
            self.constrained.push(ty);
            self.node(id).unique = ty.0.constraints.unique;
            for &(_, other) in all.iter().filter(|other| rule_out_each_other(ty, other.0)) {
                for (from, to) in [(id, other), (other, id)] {
                    if !self.node(from).conflicts.contains(&to) {
                        self.node(from).conflicts.push(to);
                    }
                }
            }
            for requirement in ty.0.constraints.requires {
                let other = all.iter().find(|other| other.0 == (requirement.ty)());
                let (_, other) = *other.expect("a type is registered with those it requires");
                self.nodes[place]
                    .requires
                    .push((other, requirement.default));
                self.node(other).required_by.push(id);
            }
        }
    }

    fn node(&mut self, id: ColumnId) -> &mut Node {
        self.active.insert(id.index());
        &mut self.nodes[id.index()]
    }

    pub fn constrained_types(&self) -> &[ComponentType] {
        &self.constrained
    }

    #[inline(always)]
    pub fn has_constraints(&self, id: ColumnId) -> bool {
        self.active.has(id.index())
    }
}

impl ColumnEditor<'_> {
    /// Removes the components that conflict with giving `entity` a value in column `id`, and a
    /// `unique` one from its last holder.
    pub fn remove_conflicts(&mut self, id: ColumnId, entity: Entity, entities: &EntityTable) {
        let node = &self.constraints().nodes[id.index()];
        for &other in &node.conflicts {
            self.evict(other, entity);
        }
        if node.unique {
            let holder = self.columns().column(id).slots().next();
            if let Some(holder) = holder.filter(|&slot| slot != entity.slot) {
                self.evict(id, entities.handle(holder));
            }
        }
    }

    fn evict(&mut self, id: ColumnId, entity: Entity) {
        if self.holds(id, entity) {
            self.discard(id, entity);
            for &dependent in &self.constraints().nodes[id.index()].required_by {
                self.evict(dependent, entity);
            }
        }
    }

    /// Gives `entity` the defaults that its value in column `id` requires and it lacks.
    pub fn add_required(&mut self, id: ColumnId, entity: Entity, entities: &EntityTable) {
        for &(required, default) in &self.constraints().nodes[id.index()].requires {
            if self.holds(id, entity) && !self.holds(required, entity) {
                self.remove_conflicts(required, entity, entities);
                self.put_any(required, entity, default());
                self.add_required(required, entity, entities);
            }
        }
    }

    /// A component of `entity` that needs its value in column `id`. Components that require each
    /// other can never be removed one by one.
    pub fn dependent(&self, id: ColumnId, entity: Entity) -> Option<ComponentType> {
        let mut dependents = self.constraints().nodes[id.index()].required_by.iter();
        let held = dependents.find(|&&dependent| self.holds(dependent, entity))?;
        Some(self.columns().type_of(*held))
    }

    fn holds(&self, id: ColumnId, entity: Entity) -> bool {
        self.columns().column(id).has(entity.slot)
    }
}
