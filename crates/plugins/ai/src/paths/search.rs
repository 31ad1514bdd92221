//! The searches: A* for one path and Dijkstra for a flow field, over either kind of graph. Costs
//! are integers, so sums are exact.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

use super::grid_graph::GridGraph;
use super::platform_graph::{LinkKind, PlatformGraph};
use super::terrain::Terrain;

pub const UNREACHED: u64 = u64::MAX;

pub enum Graph {
    Grid(GridGraph),
    Platform(PlatformGraph),
}

impl Graph {
    pub fn coords(&self, terrain: &Terrain, node: usize) -> IVec2 {
        match self {
            Self::Grid(_) => terrain.coords(node),
            Self::Platform(platforms) => terrain.coords(platforms.floors[node]),
        }
    }

    #[inline]
    fn moves(
        &self,
        terrain: &Terrain,
        (node, goal): (usize, usize),
        backward: bool,
        mut visit: impl FnMut(usize, u64, LinkKind),
    ) {
        match self {
            Self::Grid(grid) => grid.moves(terrain, (node, goal), backward, |next, cost| {
                visit(next, cost, LinkKind::Walk);
            }),
            Self::Platform(platforms) => {
                let links = if backward {
                    &platforms.arriving
                } else {
                    &platforms.leaving
                };
                (links[node].iter()).for_each(|link| visit(link.node, link.cost, link.kind));
            }
        }
    }

    /// The nodes after `start` on a cheapest way, each with how it is reached.
    pub fn path(
        &self,
        terrain: &Terrain,
        start: usize,
        goal: usize,
    ) -> Option<Vec<(usize, LinkKind)>> {
        let moves = |node| {
            let mut moves = Vec::with_capacity(8);
            self.moves(terrain, (node, goal), false, |next, cost, kind| {
                moves.push((next, cost, kind));
            });
            moves
        };
        let end = self.coords(terrain, goal);
        let (nodes, _) = pathfinding::prelude::astar(
            &start,
            |&node| moves(node).into_iter().map(|(next, cost, _)| (next, cost)),
            |&node| {
                terrain.distance(self.coords(terrain, node), end) as u64
                    * u64::from(terrain.least_cost)
            },
            |&node| node == goal,
        )?;
        let steps = nodes.windows(2).filter_map(|pair| {
            let ways = moves(pair[0]).into_iter().filter(|way| way.0 == pair[1]);
            ways.min_by_key(|way| way.1).map(|way| (way.0, way.2))
        });
        Some(steps.collect())
    }

    /// The cost from each node to the goal. `pathfinding`'s Dijkstra would keep them in a hash map.
    pub fn costs_to(&self, terrain: &Terrain, goal: usize) -> Vec<u64> {
        let count = match self {
            Self::Grid(_) => terrain.cell_count(),
            Self::Platform(platforms) => platforms.floors.len(),
        };
        let mut costs = vec![UNREACHED; count];
        costs[goal] = 0;
        let mut frontier = BinaryHeap::from([(Reverse(0), goal)]);
        while let Some((Reverse(cost), node)) = frontier.pop() {
            if cost > costs[node] {
                continue;
            }
            self.moves(terrain, (node, goal), true, |before, step, _| {
                let total = step.saturating_add(cost);
                if total < costs[before] {
                    costs[before] = total;
                    frontier.push((Reverse(total), before));
                }
            });
        }
        costs
    }

    /// Follows a flow field: the first move of a cheapest path from a node that is not the goal.
    pub fn downhill(
        &self,
        terrain: &Terrain,
        costs: &[u64],
        (node, goal): (usize, usize),
    ) -> Option<(usize, LinkKind)> {
        let (mut least, mut best) = (UNREACHED, None);
        self.moves(terrain, (node, goal), false, |next, step, kind| {
            let total = step.saturating_add(costs[next]);
            if total < least {
                (least, best) = (total, Some((next, kind)));
            }
        });
        best
    }
}
