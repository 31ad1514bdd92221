//! What a merge is told: which side wins, and how to treat particular components.

use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::value::Value;
use quadrille_ecs::{Entity, Result, World};

/// Which side wins where both the content and play have changed a thing.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Prefer {
    /// The content, as in hot reload: the designer wants to see the edit. Any fault is an error.
    Content,
    /// Play, as in a load. Content with a fault is left out, with a warning.
    Play,
}

/// Merges the parts that a value holds in bulk, such as a tile map's cells. It gets the old, the
/// new and the played value, and gives each back with those parts merged, or `None` if it cannot.
pub type BulkMerge = fn([&Value; 3], Prefer) -> Option<[Value; 3]>;

/// What a merge must know of particular components. Plug-ins add to those in
/// [`Release::rules`](crate::Release::rules).
#[derive(Clone, Default)]
#[non_exhaustive]
pub struct MergeRules {
    /// The component with which a top-level entity outlives a switch of levels.
    pub persistent: Option<ComponentType>,
    /// Marks a new top-level entity as a part of the scene of this name.
    pub join_scene: Option<fn(&mut World, Entity, &str) -> Result>,
    /// The engine's components in which a change counts as the player's progress. Its others change
    /// by themselves, or only say how a thing looks. A change to any other component counts,
    /// unless it is `derived`.
    pub progress: Vec<ComponentType>,
    /// The components that are not progress, such as those that an importer fills from a file. An
    /// entity that a patch deletes goes even if play has given it one of these.
    pub derived: Vec<ComponentType>,
    /// The components that are merged in bulk.
    pub bulk: Vec<(ComponentType, BulkMerge)>,
}

impl MergeRules {
    pub(crate) fn is_progress(&self, kind: ComponentType) -> bool {
        match kind.name().starts_with("quadrille:") {
            true => self.progress.contains(&kind),
            false => !self.derived.contains(&kind),
        }
    }

    pub(crate) fn merge_bulk(
        &self,
        kind: ComponentType,
        values: [&Value; 3],
        prefer: Prefer,
    ) -> Option<[Value; 3]> {
        self.bulk.iter().find(|it| it.0 == kind)?.1(values, prefer)
    }
}
