//! The navigation data of a tile map, and the caches that keep its graphs and flow fields for later
//! ticks.

use std::sync::Arc;
use std::sync::atomic::{AtomicU64, Ordering};

use quadrille_ecs::{Map, Result};
use quadrille_tiles::TileMap;

use super::grid_graph::GridGraph;
use super::lru_cache::LruCache;
use super::platform_graph::{LinkKind, PlatformGraph, WalkerParams};
use super::search::Graph;
use super::terrain::Terrain;

/// The memory budget for the graphs in use, and separately for the flow fields, over all maps.
const MAX_BYTES: usize = 256 << 20;
const MAX_PARTIAL_FIELD_BYTES: usize = 64 << 20;

/// A terrain's number, and the bits of the walker's parameters if the graph is for one.
type GraphKey = (u64, Option<[u32; 4]>);
/// A graph, and the node of a goal.
type GoalKey = (GraphKey, usize);
/// The node that a move leads to and how, and the cost from there to the goal.
pub type PathStep = ((usize, LinkKind), u64);

/// The cached graphs and flow fields. All the maps of a world share one.
pub struct SearchCache {
    /// Counts the terrains, to give each a unique number.
    terrains: AtomicU64,
    graphs: LruCache<GraphKey, Graph>,
    /// Each node's cost to a goal.
    fields: LruCache<GoalKey, Vec<u64>>,
    /// For a goal whose flow field does not fit in the cache, only the steps of the paths that are
    /// being followed.
    partial_fields: LruCache<GoalKey, Map<usize, Option<PathStep>>>,
}

impl Default for SearchCache {
    fn default() -> Self {
        Self {
            terrains: AtomicU64::new(0),
            graphs: LruCache::new(MAX_BYTES),
            fields: LruCache::new(MAX_BYTES),
            partial_fields: LruCache::new(MAX_PARTIAL_FIELD_BYTES),
        }
    }
}

impl SearchCache {
    pub fn begin_tick(&self) {
        self.graphs.begin_tick();
        self.fields.begin_tick();
        self.partial_fields.begin_tick();
    }
}

/// One map's terrain, with access to the cached searches through it.
pub struct NavData {
    pub terrain: Terrain,
    number: u64,
    searches: Arc<SearchCache>,
}

impl NavData {
    pub fn new(layers: &[&TileMap], searches: Arc<SearchCache>) -> Result<Self> {
        let terrain = Terrain::new(layers)?;
        tracing::trace!(cells = terrain.cell_count(), "read a map for paths");
        Ok(Self {
            terrain,
            number: searches.terrains.fetch_add(1, Ordering::Relaxed),
            searches,
        })
    }

    pub fn graph(&self, walker: Option<WalkerParams>) -> Arc<Graph> {
        self.searches.graphs.get(self.key(walker), || match walker {
            None => (Graph::Grid(GridGraph::new(&self.terrain)), 1024),
            Some(walker) => {
                let platforms = PlatformGraph::new(&self.terrain, walker);
                tracing::trace!(floors = platforms.floors.len(), "planned a walker's moves");
                let size = platforms.bytes();
                (Graph::Platform(platforms), size)
            }
        })
    }

    /// The flow field for a goal: the cost to it from each node of `graph`, which is `walker`'s.
    pub fn costs(&self, walker: Option<WalkerParams>, graph: &Graph, goal: usize) -> Arc<Vec<u64>> {
        self.searches.fields.get((self.key(walker), goal), || {
            let costs = graph.costs_to(&self.terrain, goal);
            tracing::trace!(nodes = costs.len(), "searched a map");
            let size = size_of_val(&costs[..]);
            (costs, size)
        })
    }

    /// The first step of a cheapest path from a node that is not the goal. If the goal's flow field
    /// is cached it is left in `costs`, so that the next call need not look it up.
    pub fn step(
        &self,
        (walker, graph): (Option<WalkerParams>, &Graph),
        (node, goal): (usize, usize),
        costs: &mut Option<Arc<Vec<u64>>>,
    ) -> Option<PathStep> {
        let SearchCache {
            fields,
            partial_fields,
            ..
        } = &*self.searches;
        let downhill = |costs: &[u64], node| {
            let next = graph.downhill(&self.terrain, costs, (node, goal))?;
            Some((next, costs[next.0]))
        };
        if let Some(costs) = costs {
            return downhill(costs, node);
        }
        let key = (self.key(walker), goal);
        let partial = partial_fields.find(&key);
        if let Some(&step) = partial.as_ref().and_then(|partial| partial.get(&node)) {
            return step;
        }
        let field = self.costs(walker, graph, goal);
        if fields.has_room_for(&key) {
            *costs = Some(Arc::clone(&field));
        } else {
            let mut partial = partial.map_or_else(Map::new, Arc::unwrap_or_clone);
            let mut at = Some(node);
            while let Some(node) = at.filter(|node| *node != goal && !partial.contains_key(node)) {
                let step = downhill(&field, node);
                partial.insert(node, step);
                at = step.map(|((next, _), _)| next);
            }
            let size = 2 * partial.len() * size_of::<(usize, PathStep)>();
            partial_fields.put(key, (partial, size));
        }
        downhill(&field, node)
    }

    fn key(&self, walker: Option<WalkerParams>) -> GraphKey {
        let numbers = |walker: WalkerParams| {
            [
                walker.speed,
                walker.jump_height,
                walker.gravity,
                walker.height,
            ]
        };
        (
            self.number,
            walker.map(|walker| numbers(walker).map(f32::to_bits)),
        )
    }
}
