//! Refuses a save that breaks a constraint which the game has gained since. Applying the constraint
//! would remove components that the player's world had.

use crate::bits::{SlotSet, slot_at};
use crate::error::{Error, Result};
use crate::world::constraints::{requirements, rule_out_each_other};
use crate::world::reflect::ComponentType;
use crate::world::snapshot::Snapshot;
use crate::world::tree::Name;

/// An error names this many entities, and counts the rest.
const MOST_NAMED: usize = 5;

const WAY_OUT: &str = "leave the constraint off this type, and have a system remove what should go, \
    or move it to a new type that has the constraint";

impl Snapshot {
    pub(super) fn check_constraints(&self) -> Result {
        let types = Vec::from_iter(self.columns.iter().map(|column| column.0));
        let constrained = Vec::from_iter(
            types
                .iter()
                .copied()
                .filter(|ty| !ty.0.constraints.is_empty()),
        );
        for &ty in &constrained {
            for &other in types.iter().filter(|&&other| other != ty) {
                if rule_out_each_other(ty, other) {
                    self.check_apart(ty, other)?;
                }
            }
        }
        let needs = |ty: ComponentType| [ty].into_iter().chain(requirements(ty));
        for unique in constrained
            .iter()
            .flat_map(|&ty| needs(ty))
            .filter(|ty| ty.0.constraints.unique)
        {
            let needing = constrained
                .iter()
                .copied()
                .filter(|&ty| needs(ty).any(|it| it == unique));
            self.check_one_holder(unique, &Vec::from_iter(needing))?;
        }
        Ok(())
    }

    fn check_apart(&self, a: ComponentType, b: ComponentType) -> Result {
        let mut both = SlotSet::default();
        for (number, page) in self.column(a).into_iter().flat_map(|pages| pages.iter()) {
            if let Some(other) = self.column(b).and_then(|pages| pages.get(number)) {
                both.set_mask(number, page.holders & other.holders);
            }
        }
        let holders = Vec::from_iter(both.iter());
        if holders.is_empty() {
            return Ok(());
        }
        let (a, b, holders) = (a.name(), b.name(), self.list(&holders));
        Err(Error::new(format!(
            "`{a}` and `{b}` now rule each other out, by `excludes` or `group` on them or on what \
             they require, and the save has both on {holders}"
        ))
        .help(WAY_OUT))
    }

    /// `needing` are the saved types that are `unique` or require it.
    fn check_one_holder(&self, unique: ComponentType, needing: &[ComponentType]) -> Result {
        let pages = needing.iter().filter_map(|&ty| self.column(ty));
        let pages = pages.flat_map(|pages| pages.iter());
        let slots = pages
            .flat_map(|(number, page)| page.holders.rows().map(move |row| slot_at(number, row)));
        let mut holders = Vec::from_iter(slots);
        holders.sort_unstable();
        holders.dedup();
        if holders.len() < 2 {
            return Ok(());
        }
        let others = needing.iter().filter(|&&ty| ty != unique);
        let others =
            String::from_iter(others.map(|ty| format!(", or `{}` which requires it,", ty.name())));
        let (name, holders) = (unique.name(), self.list(&holders));
        Err(Error::new(format!(
            "`{name}` is now `unique`, and the save has it{others} on {holders}"
        ))
        .help(WAY_OUT))
    }

    fn list(&self, slots: &[u32]) -> String {
        let entities = slots
            .iter()
            .take(MOST_NAMED)
            .filter_map(|&slot| self.owner(slot));
        let labels = entities.map(|entity| match self.get::<Name>(entity) {
            Some(name) => format!("{entity} ({})", name.as_str().escape_debug()),
            None => entity.to_string(),
        });
        let labels = Vec::from_iter(labels).join(", ");
        match slots.len() {
            1 => format!("entity {labels}"),
            ..=MOST_NAMED => format!("entities {labels}"),
            count => format!("entities {labels} and {} more", count - MOST_NAMED),
        }
    }
}
