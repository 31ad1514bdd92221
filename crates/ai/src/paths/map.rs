//! Paths and flow fields in the world's coordinates.

use std::sync::Arc;

use glam::{IVec2, Mat2, Vec2};
use quadrille_app::{Blocking, Pose, TileMap};
use quadrille_ecs::{Error, Result};

use super::charts::Charts;
use super::gait::{Gait, Move, Waypoint};
use super::ledges::{self, Legs, STEP, Stride};
use super::search::{Graph, UNREACHED};
use super::terrain::{PLAIN_COST, SIDE, Terrain};
use crate::grid::shape::axes;

/// The layers of a tile map, ready for finding ways through. Systems get one from
/// [`Paths`](crate::Paths). A clone is cheap.
#[derive(Clone)]
pub struct NavMap {
    pub(super) charts: Arc<Charts>,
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
        let charts = Charts::new(layers, Arc::default());
        let charts = Arc::new(charts.map_err(|error| refused(error.to_string()))?);
        Ok(Self { charts, pose: None })
    }

    /// A cheapest way, by A*: a waypoint for each cell after the one that `from` is in, up to the
    /// one that `to` is in. For a walker, both points first fall to the floor below them.
    pub fn path(&self, from: Vec2, to: Vec2, gait: Gait) -> Option<Vec<Waypoint>> {
        let route = self.route(gait);
        let steps = (route.graph).path(self.terrain(), route.node(from)?, route.goal(to)?)?;
        Some(Vec::from_iter(
            steps.into_iter().map(|step| route.waypoint(step)),
        ))
    }

    /// The cheapest ways from everywhere to one point, for a crowd. Recent fields are kept, so this
    /// is cheap until `to` moves to another cell or the map changes.
    pub fn flow_field(&self, to: Vec2, gait: Gait) -> FlowField {
        let route = self.route(gait);
        let costs = |goal| (goal, self.charts.costs(route.legs, &route.graph, goal));
        let goal = route.goal(to).map(costs);
        FlowField { route, goal }
    }

    pub(crate) fn guide(&self, to: Vec2, gait: Gait) -> Guide {
        let route = self.route(gait);
        let (goal, costs) = (route.goal(to), None);
        Guide { route, goal, costs }
    }

    fn route(&self, gait: Gait) -> Route {
        let legs = gait.legs(self.cell_size());
        let graph = self.charts.graph(legs);
        let map = self.clone();
        Route { map, legs, graph }
    }

    pub(super) fn terrain(&self) -> &Terrain {
        &self.charts.terrain
    }

    /// In the world.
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
    pub(super) fn remoteness(&self, point: Vec2) -> Option<u32> {
        let terrain = self.terrain();
        let place = terrain.place_at(self.local(point).filter(|_| terrain.cell_count() > 0)?);
        let inside = place.clamp(IVec2::ZERO, terrain.size - 1);
        Some(place.x.abs_diff(inside.x).max(place.y.abs_diff(inside.y)))
    }

    /// The point itself if it is on the map, and else the middle of the cell at the edge.
    pub(crate) fn clamp(&self, point: Vec2) -> Vec2 {
        let terrain = self.terrain();
        match self.local(point).map(|local| terrain.place_at(local)) {
            Some(place) if !terrain.contains(place) && terrain.cell_count() > 0 => {
                let inside = place.clamp(IVec2::ZERO, terrain.size - 1);
                self.world(terrain.grid.center(inside + terrain.low))
            }
            _ => point,
        }
    }
}

/// A map as one gait sees it.
#[derive(Clone)]
struct Route {
    map: NavMap,
    legs: Option<Legs>,
    graph: Arc<Graph>,
}

impl Route {
    fn node(&self, point: Vec2) -> Option<usize> {
        let terrain = self.map.terrain();
        match &*self.graph {
            Graph::Open(_) => {
                let place = terrain.place_at(self.map.local(point)?);
                terrain.contains(place).then(|| terrain.index(place))
            }
            Graph::Ledges(ledges) => ledges.below(terrain, self.in_cells(point)?),
        }
    }

    fn in_cells(&self, point: Vec2) -> Option<Vec2> {
        let terrain = self.map.terrain();
        Some(self.map.local(point)? / terrain.grid.cell_size() - terrain.low.as_vec2())
    }

    fn goal(&self, point: Vec2) -> Option<usize> {
        let (terrain, node) = (self.map.terrain(), self.node(point)?);
        let cell = terrain.get(self.graph.place(terrain, node))?;
        (self.legs.is_some() || cell.blocking != Blocking::Solid).then_some(node)
    }

    fn waypoint(&self, (node, stride): (usize, Stride)) -> Waypoint {
        let terrain = self.map.terrain();
        let place = self.graph.place(terrain, node);
        let (mut local, mut by) = (terrain.grid.center(place + terrain.low), Move::Go);
        if let Some(legs) = self.legs {
            let floor = ledges::floor(terrain, place, 0) + terrain.low.y as f32;
            local.y = floor * terrain.grid.cell_size().y;
            by = match stride {
                Stride::Walk => Move::Go,
                Stride::Drop => Move::Drop,
                Stride::Jump(rise) => {
                    Move::Jump((2.0 * legs.gravity * rise).sqrt() * self.map.cell_size().y)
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
    route: Route,
    /// Its node, and each node's cost.
    goal: Option<(usize, Arc<Vec<u64>>)>,
}

impl FlowField {
    /// Where to go next from a point. It is `None` in the goal's cell, and where there is no way.
    pub fn next(&self, from: Vec2) -> Option<Waypoint> {
        let (Route { map, graph, .. }, (goal, costs)) = (&self.route, self.goal.as_ref()?);
        let node = self.route.node(from).filter(|node| node != goal)?;
        let step = graph.downhill(map.terrain(), costs, (node, *goal))?;
        Some(self.route.waypoint(step))
    }

    /// The length in cells of the way from a point, each part times the cost of its tile, if there
    /// is a way. A jump counts for more than its length.
    pub fn cost(&self, from: Vec2) -> Option<f32> {
        let cost = self.goal.as_ref()?.1[self.route.node(from)?];
        (cost != UNREACHED).then(|| in_cells(cost))
    }
}

fn in_cells(cost: u64) -> f32 {
    cost as f32 / (SIDE * f32::from(PLAIN_COST))
}

/// Gives the steps of a [`FlowField`], but needs no room to keep one for every goal.
pub(crate) struct Guide {
    route: Route,
    goal: Option<usize>,
    costs: Option<Arc<Vec<u64>>>,
}

/// Where the way to a goal leads from some point.
pub(crate) enum Way {
    /// With the cost from that waypoint to the goal, in cells.
    Next(Waypoint, f32),
    /// The point is in the goal's cell.
    Arrived,
    Shut,
}

impl Guide {
    pub fn way(&mut self, from: Vec2) -> Way {
        let Route { map, legs, graph } = &self.route;
        match self.route.node(from).zip(self.goal) {
            Some((node, goal)) if node == goal => Way::Arrived,
            Some(ends) => (map.charts.step((*legs, graph), ends, &mut self.costs))
                .map_or(Way::Shut, |(step, cost)| {
                    Way::Next(self.route.waypoint(step), in_cells(cost))
                }),
            None => Way::Shut,
        }
    }

    /// The middle of the floor that holds up a walker with its feet at this point, if one does.
    pub fn footing(&self, feet: Vec2, half_width: f32) -> Option<Vec2> {
        let (route, terrain) = (&self.route, self.route.map.terrain());
        // At the edge of a ledge, only its side is over the floor.
        [0.0, -half_width, half_width]
            .into_iter()
            .find_map(|aside| {
                let foot = feet + Vec2::X * aside;
                let node = route.node(foot)?;
                let place = route.graph.place(terrain, node);
                // On a slope, a box rests on its corner.
                let slope =
                    (ledges::floor(terrain, place, 1) - ledges::floor(terrain, place, -1)).abs();
                let highest = ledges::top(terrain, place) + STEP + slope / 2.0;
                (route.in_cells(foot)?.y <= highest)
                    .then(|| route.waypoint((node, Stride::Walk)).point)
            })
    }
}
