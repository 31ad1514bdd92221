//! Matches a system's saved state to its current parameters, as `state_keys` does for the systems
//! of a schedule. A *part* is one piece of that state: a `Local`, an `Rng` or a reader's position.

use super::pairing::Pairing;
use super::state_keys::{DeclaredSystem, KeyAssigner, check_size, distinct_keys};
use crate::error::{Error, Result};
use crate::world::snapshot::LocalState;
use crate::world::system_state::{SystemRecord, unnumbered};
use std::collections::{BTreeMap, BTreeSet};

impl<'a> KeyAssigner<'a> {
    fn saved_local(&self, path: &str, part: &str) -> Option<&'a LocalState> {
        *self.state.get(path)?.get(part)?
    }

    /// Whether each saved local of `old` could be one of `new`'s.
    pub fn locals_fit(&self, within: &str, old: &SystemRecord, new: &DeclaredSystem) -> bool {
        let path = format!("{within}/{}", old.key);
        old.parts.iter().all(|(part, _)| {
            let types = new.record.parts.iter().zip(&new.locals);
            let mut types = types.filter(|(own, _)| unnumbered(&own.0) == unnumbered(part));
            (self.saved_local(&path, part))
                .is_none_or(|local| types.any(|(_, ty)| ty.is_some_and(|ty| local.may_fit(ty))))
        })
    }

    /// The key of each part of `new`, which is the system `old`.
    pub fn parts(
        &self,
        path: &str,
        old: &SystemRecord,
        new: &DeclaredSystem,
    ) -> Result<Vec<String>> {
        let partners = match old.is_same_as(&new.record) {
            true => (0..old.parts.len()).map(Some).collect(),
            false => self.pair_parts(path, old, new)?,
        };
        let held = self.state.get(path).into_iter().flat_map(BTreeMap::keys);
        let reserved = held.copied().chain(old.parts.iter().map(|part| &*part.0));
        let wanted = (new.record.parts.iter().zip(partners))
            .map(|(part, partner)| (&*part.0, partner.map(|place| &*old.parts[place].0)));
        Ok(distinct_keys(wanted.collect(), reserved.collect()))
    }

    fn pair_parts(
        &self,
        path: &str,
        old: &SystemRecord,
        new: &DeclaredSystem,
    ) -> Result<Vec<Option<usize>>> {
        let [olds, news] = [old, &new.record].map(|record| self.slots(record));
        let old_keys = BTreeSet::from_iter(old.parts.iter().map(|part| &*part.0));
        let similarity = |was: usize, is: usize| {
            let has_same_type = olds[was].ty == news[is].ty;
            let (was, is) = match (olds[was].part, news[is].part) {
                (Some(was), Some(is)) => (&old.parts[was].0, is),
                (None, None) => return u32::from(has_same_type),
                _ => return 0,
            };
            let (key, kind) = (&new.record.parts[is].0, unnumbered(was));
            if unnumbered(key) != kind {
                return 0;
            }
            let fits = (self.saved_local(path, was).zip(new.locals[is]))
                .is_none_or(|(local, ty)| local.may_fit(ty));
            // If the save does not describe the system, and it has all its parts of this kind, it
            // is taken as unchanged.
            let mut others = new
                .record
                .parts
                .iter()
                .filter(|it| unnumbered(&it.0) == kind);
            let is_unchanged =
                !old.is_described() && was == key && others.all(|it| old_keys.contains(&*it.0));
            1 + u32::from(is_unchanged) + 2 * u32::from(fits) + 4 * u32::from(has_same_type)
        };
        let size = check_size(olds.len(), news.len())?;
        let pairing = Pairing::new(size, similarity, |_| old.is_described());
        for (place, slot) in olds.iter().enumerate() {
            if let (Some(part), Some(&other)) = (slot.part, pairing.closest_new(place).first()) {
                let ty = &new.record.parameters[news[other].parameter];
                return Err(undecided_part(path, &old.parts[part].0, ty));
            }
        }
        let parts = news
            .iter()
            .zip(pairing.old_of)
            .filter(|it| it.0.part.is_some());
        Ok(parts.map(|(_, partner)| olds[partner?].part).collect())
    }

    /// The parts in order, among the parameters that have none.
    fn slots(&self, record: &SystemRecord) -> Vec<ParameterSlot> {
        let stateful = BTreeSet::from_iter(record.parts.iter().map(|part| part.1));
        let stateless = (0..record.parameters.len()).filter(|place| !stateful.contains(place));
        let parts = (record.parts.iter().enumerate()).map(|(place, part)| (part.1, Some(place)));
        let mut slots = Vec::from_iter(parts.chain(stateless.map(|place| (place, None))));
        slots.sort_unstable();
        let slot = |(parameter, part): (usize, Option<usize>)| ParameterSlot {
            ty: (record.parameters.get(parameter)).map(|ty| self.splitter.words(ty)),
            parameter,
            part,
        };
        slots.into_iter().map(slot).collect()
    }
}

struct ParameterSlot {
    parameter: usize,
    /// The words of the parameter's type, if that is known.
    ty: Option<Vec<String>>,
    part: Option<usize>,
}

fn undecided_part(path: &str, part: &str, ty: &str) -> Error {
    let part = part.escape_debug();
    Error::new(format!(
        "cannot tell whether the saved `{part}` of system `{path}` belongs to its `{ty}`, as it had or has another like it"
    ))
    .help("keep the parameters that it had, and give a new `Local` a type of its own, or anything new a system of its own")
}
