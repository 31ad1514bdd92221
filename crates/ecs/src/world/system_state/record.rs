//! What a world remembers of each system whose state it keeps, so that a changed program can tell
//! whose that state is. It goes into snapshots and saves, and not into checksums.

use serde::{Deserialize, Serialize};
use std::any::TypeId;
use std::collections::BTreeMap;
use std::sync::Arc;

/// By the schedule's name, in the order in which the systems were added.
pub type Records = BTreeMap<String, Arc<Vec<SystemRecord>>>;

/// A system, or a run condition. Files hold these fields by name, so none may be renamed.
#[derive(Clone, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct SystemRecord {
    /// What its state is kept under. That is its `name`, unless the schedule has changed since the
    /// world began.
    pub key: String,
    /// Its key in its schedule: `walk`, `closure#2`, or `if1` for a condition.
    pub name: String,
    /// Whether that was given by `named`.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    pub named: bool,
    /// The function's path. Empty for state that came with no record, as in format 1.
    pub function: String,
    /// When it runs, if it is an enter or exit system.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub triggers: Vec<String>,
    /// The types of its parameters, with tuples and groups spread out.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parameters: Vec<String>,
    /// The key of each part of its state, and the place of the parameter that has it.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub parts: Vec<(String, usize)>,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub conditions: Vec<SystemRecord>,
    /// The very node, and its function, if the record was made in this process and never saved.
    #[serde(skip)]
    pub origin: Option<(u64, TypeId)>,
}

/// `closure#2` as `closure`, and `local#2` as `local`.
pub fn unnumbered(key: &str) -> &str {
    key.split('#').next().unwrap_or_default()
}

impl SystemRecord {
    pub fn is_described(&self) -> bool {
        !self.function.is_empty()
    }

    /// Whether nothing tells the two apart but where their state is kept.
    pub fn is_same_as(&self, other: &SystemRecord) -> bool {
        fn kind_and_place((key, place): &(String, usize)) -> (&str, usize) {
            (unnumbered(key), *place)
        }
        (&self.name, self.named, &self.function) == (&other.name, other.named, &other.function)
            && (&self.triggers, &self.parameters) == (&other.triggers, &other.parameters)
            && (self.parts.iter().map(kind_and_place)).eq(other.parts.iter().map(kind_and_place))
            && are_same(&self.conditions, &other.conditions)
    }

    /// The kind of each part of its state and of its conditions': `local`, `rng`, `events:damage`.
    pub fn part_kinds(&self) -> Vec<String> {
        let own = self.parts.iter().map(|part| unnumbered(&part.0).to_owned());
        let conditions = self.conditions.iter().flat_map(SystemRecord::part_kinds);
        let mut part_kinds = Vec::from_iter(own.chain(conditions.map(|kind| format!("if/{kind}"))));
        part_kinds.sort_unstable();
        part_kinds
    }

    /// Calls `visit` with the system's path and the part's key, as in a `StateKey`, for each part of
    /// its state. `within` is its schedule, or the path of the system whose condition it is.
    pub fn for_each_part(&self, within: &str, visit: &mut impl FnMut(&str, &str)) {
        let path = format!("{within}/{}", self.key);
        self.parts.iter().for_each(|part| visit(&path, &part.0));
        (self.conditions.iter()).for_each(|condition| condition.for_each_part(&path, visit));
    }
}

pub fn are_same(a: &[SystemRecord], b: &[SystemRecord]) -> bool {
    a.len() == b.len() && a.iter().zip(b).all(|(a, b)| a.is_same_as(b))
}

/// `walk` for `tick/walk` and for `tick/walk/if1`, if the schedule is `tick`.
pub fn system_key<'p>(schedule: &str, path: &'p str) -> Option<&'p str> {
    let within = path.strip_prefix(schedule)?.strip_prefix('/')?;
    within.split('/').next()
}
