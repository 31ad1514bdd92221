//! Which schedule owns which name in a world, and so the state kept under it.

use std::sync::{Arc, Weak};

/// A schedule's identity. The world holds it weakly, and so knows when the schedule is gone.
pub type ScheduleToken = Arc<()>;

#[derive(Default)]
pub struct ScheduleNames(Vec<(String, Weak<()>)>);

impl ScheduleNames {
    /// The name under which `owner` keeps state in this world: `wanted`, numbered if a schedule
    /// that still exists has that. So a schedule that is built again takes over from the old one.
    pub fn claim(&mut self, wanted: &str, owner: &ScheduleToken) -> String {
        let owner = Arc::downgrade(owner);
        self.0.retain(|(_, holder)| holder.strong_count() > 0);
        if let Some((name, _)) = self.0.iter().find(|(_, holder)| holder.ptr_eq(&owner)) {
            return name.clone();
        }
        let name = numbered(wanted, |name| self.0.iter().any(|taken| taken.0 == name));
        self.0.push((name.clone(), owner));
        name
    }
}

/// The first of `name`, `name#2`, `name#3`… that is not taken.
pub fn numbered(name: &str, is_taken: impl Fn(&str) -> bool) -> String {
    let later = (2..).map(|number| format!("{name}#{number}"));
    let mut candidates = [name.to_owned()].into_iter().chain(later);
    candidates
        .find(|name| !is_taken(name))
        .expect("the numbers do not run out")
}
