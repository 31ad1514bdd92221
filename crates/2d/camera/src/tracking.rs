//! Keeps local entities where simulated ones are seen.

use glam::Vec2;
use quadrille_ecs::prelude::*;
use quadrille_local::{Owner, Simulation};
use quadrille_space::Position;

use crate::interpolation::interpolated_placement;

/// On a local entity: keeps its `Position` where a simulated one is drawn. A widget that has this is docked to that point.
///
/// In a level it is `[0, 20]`, or `{"path": "/hero", "offset": [0, 20]}`.
#[component(name = "quadrille:tracks", requires(Position))]
#[derive(Default, PartialEq)]
#[serde(rename = "Tracks=offset", default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Tracks {
    /// From the simulated entity's position, along the world's axes.
    pub offset: Vec2,
    /// The simulated entity, from the top or from this one's `Owner`. If it is empty, the owner itself.
    pub path: String,
}

impl Tracks {
    /// Stays this far from its owner.
    pub fn owner(offset: Vec2) -> Self {
        Self {
            offset,
            path: String::new(),
        }
    }

    /// Stays on whatever has this path.
    pub fn path(path: impl Into<String>) -> Self {
        Self {
            offset: Vec2::ZERO,
            path: path.into(),
        }
    }
}

/// The local world's system for [`Tracks`]. An entity whose target is missing stays where it is.
pub fn track(
    mut trackers: Query<(Entity, &Tracks, &mut Position)>,
    (owners, tree): (Query<&Owner>, Tree),
    simulation: Res<Simulation>,
) {
    for (entity, tracks, position) in &mut trackers {
        let owner = [entity]
            .into_iter()
            .chain(tree.ancestors(entity))
            .find_map(|it| owners.get(it));
        let target = match owner {
            Some(owner) if tracks.path.is_empty() => {
                Some(owner.0).filter(|&it| simulation.contains(it))
            }
            Some(owner) => simulation.tree().lookup_from(owner.0, &tracks.path),
            None => simulation.tree().lookup(&tracks.path),
        };
        if let Some(target) = target {
            position.0 = interpolated_placement(&simulation, target, simulation.tick_fraction()).0
                + tracks.offset;
        }
    }
}
