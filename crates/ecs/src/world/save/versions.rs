//! Which version each type had in the program that wrote a save.
//!
//! A type can sit anywhere inside another, so the save lists all the types that have a version,
//! whether or not the world held one.

use super::SavedState;
use crate::error::{Error, Result};
use crate::value::history::TypeVersion;
use crate::value::migration::SavedVersions;
use crate::world::reflect::{declared_lineages, declared_types};
use serde::{Deserialize, Serialize};
use std::collections::BTreeMap;
use std::sync::{Arc, LazyLock};

#[derive(Clone, Default, PartialEq, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Versions {
    /// By the type's name, or by its Rust path where two share a name. The others are version 1.
    #[serde(with = "pairs")]
    listed: BTreeMap<String, u32>,
    /// Whether nothing is known of the others, as in format 1.
    #[serde(default, skip_serializing_if = "std::ops::Not::not")]
    partial: bool,
}

/// One with an old name is listed at version 1 too, as a new type may have taken that name.
fn listed_lineages() -> impl Iterator<Item = &'static TypeVersion> {
    declared_lineages().filter(|lineage| lineage.version != 1 || !lineage.renamed_from.is_empty())
}

fn namesake(of: &TypeVersion) -> Option<&'static TypeVersion> {
    listed_lineages().find(|other| other.name == of.name && other.path != of.path)
}

fn is_declared(name: &str) -> bool {
    declared_types().any(|ty| (ty.name)() == name)
}

impl Versions {
    /// Those of this program.
    pub fn current() -> &'static Arc<Versions> {
        static CURRENT: LazyLock<Arc<Versions>> = LazyLock::new(|| {
            let entry = |lineage: &TypeVersion| {
                let key = namesake(lineage).map_or(lineage.name, |_| lineage.path);
                (key.to_owned(), lineage.version)
            };
            Arc::new(Versions {
                listed: listed_lineages().map(entry).collect(),
                partial: false,
            })
        });
        &CURRENT
    }

    /// These, and those of `other` for the types that are not among them.
    pub fn joined(&self, other: Option<&Versions>) -> Versions {
        let is_ours = |name: &str| {
            is_declared(name)
                || declared_lineages().any(|it| it.name == name || it.renamed_from.contains(&name))
        };
        let others = other.into_iter().flat_map(|other| other.listed.clone());
        let others = others.filter(|(name, _)| !is_ours(name));
        Versions {
            listed: others.chain(self.listed.clone()).collect(),
            partial: self.partial,
        }
    }

    /// Whether every type is known to have had the version that it has now.
    pub fn are_current(&self) -> bool {
        let is_current = |lineage: &TypeVersion| match self.of(lineage) {
            Ok(Some(version)) => version == lineage.version,
            Ok(None) => lineage.version == 1,
            Err(_) => false,
        };
        *self == **Self::current() || listed_lineages().all(is_current)
    }

    pub fn have_older(&self) -> bool {
        listed_lineages()
            .any(|lineage| matches!(self.of(lineage), Ok(Some(from)) if from < lineage.version))
    }
}

impl SavedVersions for Versions {
    fn of(&self, lineage: &TypeVersion) -> Result<Option<u32>> {
        if let Some(&version) = self.listed.get(lineage.path) {
            return Ok(Some(version));
        }
        if let Some(&version) = self.listed.get(lineage.name) {
            let Some(other) = namesake(lineage).filter(|_| !self.partial) else {
                return Ok(Some(version));
            };
            let (name, first, second) = (lineage.name, lineage.path, other.path);
            let message = format!("the save's `{name}` may be `{first}` or `{second}`");
            return Err(Error::new(message).help("rename the newer with `name = \"…\"`"));
        }
        let old_names = lineage.renamed_from.iter();
        let mut old_names = old_names.filter(|old| !(self.partial && is_declared(old)));
        let renamed = old_names.find_map(|old| self.listed.get(*old).copied());
        // `#[data]` took no version while saves were of format 1.
        Ok(renamed.or((lineage.is_data || !self.partial).then_some(1)))
    }
}

impl SavedState {
    /// Format 1 shows the versions of only those types that the world held directly.
    pub(super) fn type_versions(&self) -> Arc<Versions> {
        if let Some(types) = &self.types {
            return Arc::new(types.clone());
        }
        let mut listed = BTreeMap::new();
        for (_, name, values) in self.typed_values() {
            let name = name.split('<').next().unwrap_or_default();
            for name in [Some(name), name.strip_prefix("during_")]
                .into_iter()
                .flatten()
            {
                // Of two namesakes the higher counts, so that no value is migrated twice.
                let version = listed.entry(name.to_owned()).or_default();
                *version = values.version.max(*version);
            }
        }
        let partial = true;
        Arc::new(Versions { listed, partial })
    }
}

mod pairs {
    use serde::{Deserialize, Deserializer, Serializer};
    use std::collections::BTreeMap;

    pub fn serialize<S: Serializer>(map: &BTreeMap<String, u32>, to: S) -> Result<S::Ok, S::Error> {
        to.collect_seq(map)
    }

    pub fn deserialize<'de, D: Deserializer<'de>>(
        input: D,
    ) -> Result<BTreeMap<String, u32>, D::Error> {
        Vec::deserialize(input).map(BTreeMap::from_iter)
    }
}
