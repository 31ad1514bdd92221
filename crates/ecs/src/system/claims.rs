//! Claims: what a system's parameters read and write. The scheduler runs two systems at once only
//! if their claims do not conflict, and refuses a system whose own claims do.

use crate::error::{Error, Result};
use crate::world::reflect::{ComponentType, DataType};

#[derive(Clone, Copy)]
pub enum ClaimTarget {
    /// A component's values.
    Values(ComponentType),
    /// Which entities hold a component.
    Members(ComponentType),
    Resource(&'static DataType),
    Events(&'static DataType),
    /// The free slots, and the right to change the world once the system ends.
    Commands,
    World,
}

impl ClaimTarget {
    fn data(self) -> Option<&'static DataType> {
        match self {
            ClaimTarget::Values(ty) | ClaimTarget::Members(ty) => Some(ty.data()),
            ClaimTarget::Resource(ty) | ClaimTarget::Events(ty) => Some(ty),
            ClaimTarget::Commands | ClaimTarget::World => None,
        }
    }

    fn is(self, other: ClaimTarget) -> bool {
        let id = |target: ClaimTarget| target.data().map(|ty| ty.id);
        std::mem::discriminant(&self) == std::mem::discriminant(&other) && id(self) == id(other)
    }
}

#[derive(Clone, Copy, PartialEq, Eq)]
pub enum AccessMode {
    Read,
    Write,
    /// Writes to a buffer of its own, which is merged in system order.
    Append,
}

/// What all the entities that a claim covers hold, and lack.
#[derive(Clone, Default)]
struct ClaimScope {
    with: Vec<ComponentType>,
    without: Vec<ComponentType>,
}

impl ClaimScope {
    /// Whether no entity can be in both. A scope that contradicts itself covers no entity, and so
    /// is apart even from itself.
    fn is_apart_from(&self, other: &ClaimScope) -> bool {
        self.with.iter().any(|ty| other.without.contains(ty))
            || self.without.iter().any(|ty| other.with.contains(ty))
    }
}

#[derive(Clone)]
pub struct Claim {
    target: ClaimTarget,
    mode: AccessMode,
    scope: ClaimScope,
    /// As the user wrote it: `&mut Position`.
    pub wording: String,
    parameter: usize,
    /// The `Either`s that this is inside, and on which side.
    sides: Vec<(usize, bool)>,
    /// Whether it is used only before and after the system's body, where the system's other
    /// parameters cannot be in its way.
    between_runs: bool,
    /// Whether it is inside a group, such as the engine's `Grid`, whose queries the system does not write.
    is_in_group: bool,
}

impl Claim {
    pub fn conflicts_with(&self, other: &Claim) -> bool {
        let compatible = self.mode == other.mode && self.mode != AccessMode::Write;
        self.target.is(other.target) && !compatible && !self.scope.is_apart_from(&other.scope)
    }

    /// Whether it lets a system insert values that a `later` query may loop over.
    pub fn unsettles(&self, later: &Claim) -> bool {
        matches!(
            (self.target, later.target),
            (ClaimTarget::Members(edited), ClaimTarget::Values(ty))
                if self.writes() && edited == ty && !ty.is_tag()
        )
    }

    pub fn is_between_runs(&self) -> bool {
        self.between_runs
    }

    /// Whether it changes what a save holds.
    pub fn changes_state(&self) -> bool {
        self.mode != AccessMode::Read && self.target.data().is_none_or(|ty| ty.codec.is_some())
    }

    /// Whether it is on a type that the game has declared, and so could make transient.
    pub fn is_on_own_type(&self) -> bool {
        (self.target.data()).is_some_and(|ty| !(ty.name)().starts_with("quadrille:"))
    }

    /// Whether it changes the world other than by sending events.
    pub fn writes(&self) -> bool {
        self.mode == AccessMode::Write
    }

    pub fn sends(&self) -> bool {
        self.mode == AccessMode::Append
    }

    /// Whether the system needs the whole world, while it runs or just after.
    pub fn is_barrier(&self) -> bool {
        matches!(self.target, ClaimTarget::Commands | ClaimTarget::World)
    }

    pub fn is_on_resource(&self, ty: &'static DataType) -> bool {
        self.target.is(ClaimTarget::Resource(ty))
    }

    pub fn membership_of(&self) -> Option<ComponentType> {
        match self.target {
            ClaimTarget::Members(ty) => Some(ty),
            _ => None,
        }
    }
}

/// Collects the claims of one system.
pub struct Claims<'a> {
    pub(crate) list: Vec<Claim>,
    /// The component types that declare constraints.
    pub(crate) constrained: &'a [ComponentType],
    parameter: usize,
    sides: Vec<(usize, bool)>,
    eithers: usize,
    is_rule: bool,
}

impl<'a> Claims<'a> {
    pub(crate) fn new(constrained: &'a [ComponentType]) -> Self {
        Self {
            list: Vec::new(),
            constrained,
            parameter: 0,
            sides: Vec::new(),
            eithers: 0,
            is_rule: false,
        }
    }

    pub(crate) fn next_parameter(&mut self) {
        self.parameter += 1;
    }

    pub(crate) fn add(
        &mut self,
        target: ClaimTarget,
        mode: AccessMode,
        wording: String,
    ) -> &mut Claim {
        self.list.push_mut(Claim {
            target,
            mode,
            scope: ClaimScope::default(),
            wording,
            parameter: self.parameter,
            sides: self.sides.clone(),
            between_runs: matches!(target, ClaimTarget::Events(_)),
            is_in_group: false,
        })
    }

    /// Adds the claims of the members of a group.
    pub(crate) fn group(&mut self, declare: fn(&mut Claims)) {
        let first = self.list.len();
        declare(self);
        (self.list[first..].iter_mut()).for_each(|claim| claim.is_in_group = true);
    }

    pub(crate) fn query(&mut self, declare: fn(&mut QueryClaims)) {
        let mut query = QueryClaims::default();
        declare(&mut query);
        for (target, mode, wording, parameter) in query.uses {
            let claim = self.add(target, mode, wording);
            claim.parameter += parameter;
            if matches!(target, ClaimTarget::Values(_)) {
                claim.scope = query.scope.clone();
            }
        }
        for ty in query.watched {
            // Handing out a column's changes touches all its rows, so no filter narrows this.
            self.between_runs(|claims| {
                claims.add(
                    ClaimTarget::Values(ty),
                    AccessMode::Read,
                    format!("Changed<{ty:?}>"),
                );
            });
        }
    }

    /// Adds the claims of the query that a rule's parameters make together.
    pub(crate) fn rule(&mut self, declare: fn(&mut QueryClaims)) {
        self.is_rule = true;
        self.query(declare);
    }

    /// Declares what is used only before or after the system's body.
    pub(crate) fn between_runs(&mut self, declare: impl FnOnce(&mut Self)) {
        let first = self.list.len();
        declare(self);
        self.list[first..]
            .iter_mut()
            .for_each(|claim| claim.between_runs = true);
    }

    pub(crate) fn either(&mut self, first: fn(&mut Claims), second: fn(&mut Claims)) {
        self.eithers += 1;
        let either = self.eithers;
        for (side, declare) in [(false, first), (true, second)] {
            self.sides.push((either, side));
            declare(self);
            self.sides.pop();
        }
    }

    /// Whether a system can insert values through one side of an `Either`, and then use the other.
    pub(crate) fn edit_between_uses(&self) -> bool {
        let edits = |claim: &Claim| claim.writes() && claim.membership_of().is_some();
        (self.list.iter()).any(|claim| edits(claim) && !claim.sides.is_empty())
    }

    /// Refuses parameters that cannot be held at once.
    pub(crate) fn check(&self, system: &str) -> Result {
        let held = || self.list.iter().filter(|claim| !claim.between_runs);
        for (place, first) in held().enumerate() {
            let take_turns = |second: &Claim| {
                (first.sides.iter()).any(|&(either, side)| second.sides.contains(&(either, !side)))
            };
            let mut later = held().skip(place + 1);
            if let Some(second) =
                later.find(|second| first.conflicts_with(second) && !take_turns(second))
            {
                return Err(conflict_error(system, first, second, self.is_rule));
            }
        }
        Ok(())
    }
}

fn conflict_error(system: &str, first: &Claim, second: &Claim, is_rule: bool) -> Error {
    let subject = first
        .target
        .data()
        .map_or("Commands".into(), DataType::label);
    let [one, other] = [first, second]
        .map(|claim| format!("`{}` in parameter {}", claim.wording, claim.parameter));
    let error = Error::new(format!(
        "system `{system}` takes `{subject}` twice: {one}, {other}"
    ));
    let is_column = |claim: &Claim| claim.wording.starts_with("Column<");
    let only_in =
        |a: &Claim, b: &Claim| (a.scope.with.iter().copied()).find(|ty| !b.scope.with.contains(ty));
    error.help(match first.target {
        _ if is_rule => "a rule has one entity's, so keep only the one that writes".into(),
        _ if is_column(first) || is_column(second) => {
            "use the `Column`'s own `get` and `has`, queue the change with `Commands`, or take turns with `Either<A, B>`".into()
        }
        ClaimTarget::Values(_) if first.is_in_group != second.is_in_group => {
            "take turns with `Either<A, B>`, or keep the two apart with filters".into()
        }
        ClaimTarget::Values(_) if first.parameter != second.parameter => {
            let apart = match (only_in(second, first), only_in(first, second)) {
                (Some(ty), _) => format!("add `Without<{ty:?}>` to the first, "),
                (_, Some(ty)) => format!("add `Without<{ty:?}>` to the second, "),
                _ => String::new(),
            };
            format!("{apart}use `for_each_with_others`, or take turns with `Either<A, B>`")
        }
        _ => "keep one of them, or take turns with `Either<A, B>`".into(),
    })
}

/// Collects the claims of one query.
#[derive(Default)]
pub struct QueryClaims {
    /// Each with its place among the parameters of a rule.
    uses: Vec<(ClaimTarget, AccessMode, String, usize)>,
    parameter: usize,
    watched: Vec<ComponentType>,
    scope: ClaimScope,
}

impl QueryClaims {
    pub(crate) fn next_parameter(&mut self) {
        self.parameter += 1;
    }

    pub(crate) fn read(&mut self, ty: ComponentType) {
        self.fetch(ty, AccessMode::Read, format!("&{ty:?}"));
    }

    pub(crate) fn write(&mut self, ty: ComponentType) {
        self.fetch(ty, AccessMode::Write, format!("&mut {ty:?}"));
    }

    pub(crate) fn with(&mut self, ty: ComponentType) {
        self.require(ty, format!("With<{ty:?}>"));
    }

    pub(crate) fn without(&mut self, ty: ComponentType) {
        self.uses.push((
            ClaimTarget::Members(ty),
            AccessMode::Read,
            format!("Without<{ty:?}>"),
            self.parameter,
        ));
        self.scope.without.push(ty);
    }

    pub(crate) fn changed(&mut self, ty: ComponentType) {
        self.require(ty, format!("Changed<{ty:?}>"));
        self.watched.push(ty);
    }

    /// Declares what matches may or may not hold.
    pub(crate) fn optional(&mut self, declare: fn(&mut Self)) {
        let scope = self.scope.clone();
        declare(self);
        self.scope = scope;
    }

    fn fetch(&mut self, ty: ComponentType, mode: AccessMode, wording: String) {
        self.uses.push((
            ClaimTarget::Values(ty),
            mode,
            wording.clone(),
            self.parameter,
        ));
        self.require(ty, wording);
    }

    fn require(&mut self, ty: ComponentType, wording: String) {
        self.uses.push((
            ClaimTarget::Members(ty),
            AccessMode::Read,
            wording,
            self.parameter,
        ));
        self.scope.with.push(ty);
    }
}
