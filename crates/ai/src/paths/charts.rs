//! What has been worked out from tile maps, and is kept for later ticks.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use quadrille_app::TileMap;
use quadrille_ecs::{Map, Result};

use super::ledges::{Ledges, Legs, Stride};
use super::open::Open;
use super::recent::Recent;
use super::search::Graph;
use super::terrain::Terrain;

/// The most that the graphs in use take, and the most that the flow fields do, over all maps.
const MOST_BYTES: usize = 256 << 20;
const MOST_TRAIL_BYTES: usize = 64 << 20;

/// A terrain's number, and the bits of the legs that walk it.
type GraphKey = (u64, Option<[u32; 4]>);
/// A graph, and the node of a goal.
type GoalKey = (GraphKey, usize);
/// The node that a move leads to and how, and the cost from there to the goal.
pub type Step = ((usize, Stride), u64);

/// One is shared by all the maps of a world.
pub struct Searches {
    terrains: AtomicU64,
    graphs: Recent<GraphKey, Graph>,
    /// Each node's cost to a goal.
    fields: Recent<GoalKey, Vec<u64>>,
    /// For a goal whose field found no room, the steps of only those ways that are being followed.
    trails: Recent<GoalKey, Map<usize, Option<Step>>>,
}

impl Default for Searches {
    fn default() -> Self {
        Self {
            terrains: AtomicU64::new(0),
            graphs: Recent::new(MOST_BYTES),
            fields: Recent::new(MOST_BYTES),
            trails: Recent::new(MOST_TRAIL_BYTES),
        }
    }
}

impl Searches {
    pub fn begin_tick(&self) {
        self.graphs.begin_tick();
        self.fields.begin_tick();
        self.trails.begin_tick();
    }
}

/// A terrain, and the searches through it.
pub struct Charts {
    pub terrain: Terrain,
    number: u64,
    searches: Arc<Searches>,
}

impl Charts {
    pub fn new(layers: &[&TileMap], searches: Arc<Searches>) -> Result<Self> {
        let terrain = Terrain::new(layers)?;
        tracing::trace!(cells = terrain.cell_count(), "read a map for paths");
        Ok(Self {
            terrain,
            number: searches.terrains.fetch_add(1, Ordering::Relaxed),
            searches,
        })
    }

    pub fn graph(&self, legs: Option<Legs>) -> Arc<Graph> {
        self.searches.graphs.get(self.key(legs), || match legs {
            None => (Graph::Open(Open::new(&self.terrain)), 1024),
            Some(legs) => {
                let ledges = Ledges::new(&self.terrain, legs);
                tracing::trace!(floors = ledges.floors.len(), "planned a walker's moves");
                let size = ledges.bytes();
                (Graph::Ledges(ledges), size)
            }
        })
    }

    /// Each node's cost to a goal, in the graph for these legs.
    pub fn costs(&self, legs: Option<Legs>, graph: &Graph, goal: usize) -> Arc<Vec<u64>> {
        self.searches.fields.get((self.key(legs), goal), || {
            let costs = graph.costs_to(&self.terrain, goal);
            tracing::trace!(nodes = costs.len(), "searched a map");
            let size = size_of_val(&costs[..]);
            (costs, size)
        })
    }

    /// The first step of a cheapest way from a node that is not the goal. `costs` is filled in if
    /// the goal's field was needed, and spares looking that up for the next node.
    pub fn step(
        &self,
        (legs, graph): (Option<Legs>, &Graph),
        (node, goal): (usize, usize),
        costs: &mut Option<Arc<Vec<u64>>>,
    ) -> Option<Step> {
        let Searches { fields, trails, .. } = &*self.searches;
        let downhill = |costs: &[u64], node| {
            let next = graph.downhill(&self.terrain, costs, (node, goal))?;
            Some((next, costs[next.0]))
        };
        if let Some(costs) = costs {
            return downhill(costs, node);
        }
        let key = (self.key(legs), goal);
        let trail = trails.find(&key);
        if let Some(&step) = trail.as_ref().and_then(|trail| trail.get(&node)) {
            return step;
        }
        let field = self.costs(legs, graph, goal);
        if fields.has_room_for(&key) {
            *costs = Some(Arc::clone(&field));
        } else {
            let mut trail = trail.map_or_else(Map::new, Arc::unwrap_or_clone);
            let mut at = Some(node);
            while let Some(node) = at.filter(|node| *node != goal && !trail.contains_key(node)) {
                let step = downhill(&field, node);
                trail.insert(node, step);
                at = step.map(|((next, _), _)| next);
            }
            let size = 2 * trail.len() * size_of::<(usize, Step)>();
            trails.put(key, (trail, size));
        }
        downhill(&field, node)
    }

    fn key(&self, legs: Option<Legs>) -> GraphKey {
        let numbers = |legs: Legs| [legs.speed, legs.jump_height, legs.gravity, legs.height];
        (
            self.number,
            legs.map(|legs| numbers(legs).map(f32::to_bits)),
        )
    }
}
