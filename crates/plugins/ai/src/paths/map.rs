//! The public pathfinding API, `NavMap` and `FlowField`, which converts between the world's
//! coordinates and the nodes of a graph.

use std::sync::Arc;

use glam::{IVec2, Mat2, Vec2};
use quadrille_ecs::{Error, Result};
use quadrille_space::Pose;
use quadrille_space::grid::axes;
use quadrille_tiles::{Blocking, TileMap};

use super::gait::{Gait, Move, Waypoint};
use super::nav_data::NavData;
use super::platform_graph;
use super::platform_graph::{LinkKind, STEP, WalkerParams};
use super::search::{Graph, UNREACHED};
use super::terrain::{CELL_LENGTH, DEFAULT_COST, Terrain};

/// The layers of a tile map, ready for finding ways through. Systems get one from
/// [`Paths`](crate::Paths). A clone is cheap.
#[derive(Clone)]
pub struct NavMap {
    pub(super) nav_data: Arc<NavData>,
    pub(super) pose: Option<Pose>,
}

impl NavMap {
    /// Layers that lie at the origin of the world.
    ///
    /// # Errors
    ///
    /// If there are none, their grids differ, or they span more than 4,194,304 cells.
    pub fn new(layers: &[&TileMap]) -> Result<Self> {
        let refused = |cause| Error::new(format!("cannot find paths in this map: {cause}"));
        if layers.is_empty() || layers.iter().any(|layer| layer.grid() != layers[0].grid()) {
            return Err(refused(
                "it needs one layer or more, all with the same grid".into(),
            ));
        }
        let nav_data = NavData::new(layers, Arc::default());
        let nav_data = Arc::new(nav_data.map_err(|error| refused(error.to_string()))?);
        Ok(Self {
            nav_data,
            pose: None,
        })
    }

    /// A cheapest way, by A*: a waypoint for each cell after the one that `from` is in, up to the
    /// one that `to` is in. For a walker, both points first fall to the floor below them.
    pub fn path(&self, from: Vec2, to: Vec2, gait: Gait) -> Option<Vec<Waypoint>> {
        let gait_graph = self.gait_graph(gait);
        let steps = (gait_graph.graph).path(
            self.terrain(),
            gait_graph.node(from)?,
            gait_graph.goal(to)?,
        )?;
        Some(Vec::from_iter(
            steps.into_iter().map(|step| gait_graph.waypoint(step)),
        ))
    }

    /// The cheapest ways from everywhere to one point, for a crowd. Recent fields are kept, so this
    /// is cheap until `to` moves to another cell or the map changes.
    pub fn flow_field(&self, to: Vec2, gait: Gait) -> FlowField {
        let gait_graph = self.gait_graph(gait);
        let costs = |goal| {
            (
                goal,
                self.nav_data
                    .costs(gait_graph.walker, &gait_graph.graph, goal),
            )
        };
        let goal = gait_graph.goal(to).map(costs);
        FlowField { gait_graph, goal }
    }

    pub(crate) fn flow_lookup(&self, to: Vec2, gait: Gait) -> FlowLookup {
        let gait_graph = self.gait_graph(gait);
        let (goal, costs) = (gait_graph.goal(to), None);
        FlowLookup {
            gait_graph,
            goal,
            costs,
        }
    }

    fn gait_graph(&self, gait: Gait) -> GaitGraph {
        let walker = gait.walker_params(self.cell_size());
        let graph = self.nav_data.graph(walker);
        let map = self.clone();
        GaitGraph { map, walker, graph }
    }

    pub(super) fn terrain(&self) -> &Terrain {
        &self.nav_data.terrain
    }

    /// The size of a cell in the world.
    pub(crate) fn cell_size(&self) -> Vec2 {
        let scale = self.pose.map_or(Vec2::ONE, |pose| pose.scale().abs());
        self.terrain().grid.cell_size() * scale
    }

    pub(super) fn local(&self, point: Vec2) -> Option<Vec2> {
        let local = self.pose.map_or(point, |pose| pose.to_local(point));
        local.is_finite().then_some(local)
    }

    pub(super) fn world(&self, local: Vec2) -> Vec2 {
        self.pose.map_or(local, |pose| pose.to_world(local))
    }

    pub(super) fn local_vector(&self, vector: Vec2) -> Vec2 {
        self.axes().inverse() * vector
    }

    pub(super) fn world_vector(&self, local: Vec2) -> Vec2 {
        self.axes() * local
    }

    fn axes(&self) -> Mat2 {
        self.pose.map_or(Mat2::IDENTITY, axes)
    }

    /// How many cells a point is outside the map.
    pub(super) fn cells_outside(&self, point: Vec2) -> Option<u32> {
        let terrain = self.terrain();
        let coords = terrain.coords_at(self.local(point).filter(|_| terrain.cell_count() > 0)?);
        let inside = coords.clamp(IVec2::ZERO, terrain.size - 1);
        Some(coords.x.abs_diff(inside.x).max(coords.y.abs_diff(inside.y)))
    }

    /// The point itself if it is on the map, and else the middle of the cell at the edge.
    pub(crate) fn clamp(&self, point: Vec2) -> Vec2 {
        let terrain = self.terrain();
        match self.local(point).map(|local| terrain.coords_at(local)) {
            Some(coords) if !terrain.contains(coords) && terrain.cell_count() > 0 => {
                let inside = coords.clamp(IVec2::ZERO, terrain.size - 1);
                self.world(terrain.grid.center(inside + terrain.low))
            }
            _ => point,
        }
    }
}

/// A map with the graph for one gait.
#[derive(Clone)]
struct GaitGraph {
    map: NavMap,
    walker: Option<WalkerParams>,
    graph: Arc<Graph>,
}

impl GaitGraph {
    fn node(&self, point: Vec2) -> Option<usize> {
        let terrain = self.map.terrain();
        match &*self.graph {
            Graph::Grid(_) => {
                let coords = terrain.coords_at(self.map.local(point)?);
                terrain.contains(coords).then(|| terrain.index(coords))
            }
            Graph::Platform(platforms) => platforms.below(terrain, self.in_cells(point)?),
        }
    }

    fn in_cells(&self, point: Vec2) -> Option<Vec2> {
        let terrain = self.map.terrain();
        Some(self.map.local(point)? / terrain.grid.cell_size() - terrain.low.as_vec2())
    }

    fn goal(&self, point: Vec2) -> Option<usize> {
        let (terrain, node) = (self.map.terrain(), self.node(point)?);
        let cell = terrain.get(self.graph.coords(terrain, node))?;
        (self.walker.is_some() || cell.blocking != Blocking::Solid).then_some(node)
    }

    fn waypoint(&self, (node, kind): (usize, LinkKind)) -> Waypoint {
        let terrain = self.map.terrain();
        let coords = self.graph.coords(terrain, node);
        let (mut local, mut by) = (terrain.grid.center(coords + terrain.low), Move::Go);
        if let Some(walker) = self.walker {
            let floor = platform_graph::floor(terrain, coords, 0) + terrain.low.y as f32;
            local.y = floor * terrain.grid.cell_size().y;
            by = match kind {
                LinkKind::Walk => Move::Go,
                LinkKind::Drop => Move::Drop,
                LinkKind::Jump(rise) => {
                    Move::Jump((2.0 * walker.gravity * rise).sqrt() * self.map.cell_size().y)
                }
            };
        }
        let point = self.map.world(local);
        Waypoint { point, by }
    }
}

/// The cheapest ways from every cell of a [`NavMap`] to one goal. A clone is cheap.
#[derive(Clone)]
pub struct FlowField {
    gait_graph: GaitGraph,
    /// The goal's node, and the cost to it from each node.
    goal: Option<(usize, Arc<Vec<u64>>)>,
}

impl FlowField {
    /// Where to go next from a point. It is `None` in the goal's cell, and where there is no way.
    pub fn next(&self, from: Vec2) -> Option<Waypoint> {
        let (GaitGraph { map, graph, .. }, (goal, costs)) = (&self.gait_graph, self.goal.as_ref()?);
        let node = self.gait_graph.node(from).filter(|node| node != goal)?;
        let step = graph.downhill(map.terrain(), costs, (node, *goal))?;
        Some(self.gait_graph.waypoint(step))
    }

    /// The length in cells of the way from a point, each part times the cost of its tile, if there
    /// is a way. A jump counts for more than its length.
    pub fn cost(&self, from: Vec2) -> Option<f32> {
        let cost = self.goal.as_ref()?.1[self.gait_graph.node(from)?];
        (cost != UNREACHED).then(|| in_cells(cost))
    }
}

fn in_cells(cost: u64) -> f32 {
    cost as f32 / (CELL_LENGTH * f32::from(DEFAULT_COST))
}

/// Gives the same steps as a [`FlowField`], but also works when the cache has no room for the
/// goal's whole field.
pub(crate) struct FlowLookup {
    gait_graph: GaitGraph,
    goal: Option<usize>,
    costs: Option<Arc<Vec<u64>>>,
}

/// What to do next to get from some point to a goal.
pub(crate) enum NextStep {
    /// With the cost from that waypoint to the goal, in cells.
    MoveTo(Waypoint, f32),
    /// The point is in the goal's cell.
    Arrived,
    Unreachable,
}

impl FlowLookup {
    pub fn next_step(&mut self, from: Vec2) -> NextStep {
        let GaitGraph { map, walker, graph } = &self.gait_graph;
        match self.gait_graph.node(from).zip(self.goal) {
            Some((node, goal)) if node == goal => NextStep::Arrived,
            Some(ends) => (map.nav_data.step((*walker, graph), ends, &mut self.costs))
                .map_or(NextStep::Unreachable, |(step, cost)| {
                    NextStep::MoveTo(self.gait_graph.waypoint(step), in_cells(cost))
                }),
            None => NextStep::Unreachable,
        }
    }

    /// The middle of the floor that holds up a walker with its feet at this point, if one does.
    pub fn floor_under(&self, feet: Vec2, half_width: f32) -> Option<Vec2> {
        let (gait_graph, terrain) = (&self.gait_graph, self.gait_graph.map.terrain());
        // At the edge of a ledge, only its side is over the floor.
        [0.0, -half_width, half_width]
            .into_iter()
            .find_map(|aside| {
                let foot = feet + Vec2::X * aside;
                let node = gait_graph.node(foot)?;
                let coords = gait_graph.graph.coords(terrain, node);
                // On a slope, a box rests on its corner.
                let slope = (platform_graph::floor(terrain, coords, 1)
                    - platform_graph::floor(terrain, coords, -1))
                .abs();
                let highest = platform_graph::top(terrain, coords) + STEP + slope / 2.0;
                (gait_graph.in_cells(foot)?.y <= highest)
                    .then(|| gait_graph.waypoint((node, LinkKind::Walk)).point)
            })
    }
}
