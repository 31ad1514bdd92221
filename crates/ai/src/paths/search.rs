//! A* and flow fields, over the moves of either gait. Costs are whole numbers, so sums are exact.

use std::cmp::Reverse;
use std::collections::BinaryHeap;

use glam::IVec2;

use super::ledges::{Ledges, Stride};
use super::open::Open;
use super::terrain::Terrain;

pub const UNREACHED: u64 = u64::MAX;

pub enum Graph {
    Open(Open),
    Ledges(Ledges),
}

impl Graph {
    pub fn place(&self, terrain: &Terrain, node: usize) -> IVec2 {
        match self {
            Self::Open(_) => terrain.place(node),
            Self::Ledges(ledges) => terrain.place(ledges.floors[node]),
        }
    }

    #[inline]
    fn moves(
        &self,
        terrain: &Terrain,
        (node, goal): (usize, usize),
        backward: bool,
        mut visit: impl FnMut(usize, u64, Stride),
    ) {
        match self {
            Self::Open(open) => open.moves(terrain, (node, goal), backward, |next, cost| {
                visit(next, cost, Stride::Walk);
            }),
            Self::Ledges(ledges) => {
                let links = if backward {
                    &ledges.arriving
                } else {
                    &ledges.leaving
                };
                (links[node].iter()).for_each(|link| visit(link.node, link.cost, link.stride));
            }
        }
    }

    /// The nodes after `start` on a cheapest way, each with how it is reached.
    pub fn path(
        &self,
        terrain: &Terrain,
        start: usize,
        goal: usize,
    ) -> Option<Vec<(usize, Stride)>> {
        let moves = |node| {
            let mut moves = Vec::with_capacity(8);
            self.moves(terrain, (node, goal), false, |next, cost, stride| {
                moves.push((next, cost, stride));
            });
            moves
        };
        let end = self.place(terrain, goal);
        let (nodes, _) = pathfinding::prelude::astar(
            &start,
            |&node| moves(node).into_iter().map(|(next, cost, _)| (next, cost)),
            |&node| {
                terrain.span(self.place(terrain, node), end) as u64 * u64::from(terrain.least_cost)
            },
            |&node| node == goal,
        )?;
        let strides = nodes.windows(2).filter_map(|pair| {
            let ways = moves(pair[0]).into_iter().filter(|way| way.0 == pair[1]);
            ways.min_by_key(|way| way.1).map(|way| (way.0, way.2))
        });
        Some(strides.collect())
    }

    /// The cost from each node to the goal. `pathfinding`'s Dijkstra would keep them in a hash map.
    pub fn costs_to(&self, terrain: &Terrain, goal: usize) -> Vec<u64> {
        let count = match self {
            Self::Open(_) => terrain.cell_count(),
            Self::Ledges(ledges) => ledges.floors.len(),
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

    /// The first move of a cheapest way from a node that is not the goal.
    pub fn downhill(
        &self,
        terrain: &Terrain,
        costs: &[u64],
        (node, goal): (usize, usize),
    ) -> Option<(usize, Stride)> {
        let (mut least, mut best) = (UNREACHED, None);
        self.moves(terrain, (node, goal), false, |next, step, stride| {
            let total = step.saturating_add(costs[next]);
            if total < least {
                (least, best) = (total, Some((next, stride)));
            }
        });
        best
    }
}
