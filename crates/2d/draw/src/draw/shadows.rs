//! Gives lights their cones, and the edges that cast their shadows. `lights.wgsl` has the layout.
//!
//! Only the edges on a caster's far side count, so the caster itself is lit.

use std::f32::consts::{PI, TAU};
use std::ops::Range;

use glam::{Affine2, Vec2};
use quadrille_draw_list::{Quad, transformed_bounds};
use quadrille_ecs::prelude::*;
use quadrille_effects::{CastsShadow, Cone, SoftShadows};
use quadrille_math as math;
use quadrille_space::{Anchor, Rotation, Size};

use super::painters::ShadowCaster;
use super::style::share;
use super::tree_walk::rectangle;
use super::{Canvas, Shape};
use crate::layers::{DrawState, Parallax};

/// A pixel tests only the edges in its sector of the light.
const SECTORS: usize = 16;
/// For one camera. The lights after these cast no shadows.
const MOST_LIGHTS: usize = 256;
/// For one light. The nearest are kept.
const MOST_EDGES: usize = 1024;
const POINTS_IN_A_CIRCLE: usize = 32;

/// What the walk of the entities has found.
#[derive(Default)]
pub(super) struct Shadows {
    /// Whether the world has any cone or caster.
    pub is_needed: bool,
    /// Each light in view: its pass, its place in that, and its entity.
    pub lights: Vec<(usize, usize, Entity)>,
    pub casters: Vec<(Entity, Affine2, DrawState)>,
}

/// Takes the outline with which an entity stops light. Its points are in the entity's own space.
#[derive(Default)]
pub struct ShadowOutline {
    pose: Affine2,
    /// The corners of the part of the world that lights reach.
    lit: (Vec2, Vec2),
    /// In the world, each with the solid on its left.
    edges: Vec<[Vec2; 2]>,
    runs: Vec<EdgeRun>,
}

/// Edges that a light can pass over together, if it does not reach their bounds.
struct EdgeRun {
    edges: Range<usize>,
    low: Vec2,
    high: Vec2,
    is_polygon: bool,
}

impl ShadowOutline {
    /// The corners of a rectangle outside which no light falls, so that nothing there need be added.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        transformed_bounds(&self.pose.inverse(), self.lit.0, self.lit.1)
    }

    /// Adds one edge of something solid, which lies on its left.
    pub fn edge(&mut self, from: Vec2, to: Vec2) {
        self.add_run([[from, to]].into_iter(), false);
    }

    fn add_run(&mut self, edges: impl Iterator<Item = [Vec2; 2]>, is_polygon: bool) {
        let (start, is_mirrored) = (self.edges.len(), self.pose.matrix2.determinant() < 0.0);
        let (mut low, mut high) = (Vec2::MAX, Vec2::MIN);
        for edge in edges {
            let [from, to] = edge.map(|point| self.pose.transform_point2(point));
            (low, high) = (low.min(from).min(to), high.max(from).max(to));
            self.edges
                .push(if is_mirrored { [to, from] } else { [from, to] });
        }
        if !self.is_lit(low, high) {
            return self.edges.truncate(start);
        }
        let edges = start..self.edges.len();
        self.runs.push(EdgeRun {
            edges,
            low,
            high,
            is_polygon,
        });
    }

    fn is_lit(&self, low: Vec2, high: Vec2) -> bool {
        low.cmple(self.lit.1).all() && high.cmpge(self.lit.0).all()
    }

    /// Adds a line with no thickness.
    pub fn line(&mut self, points: &[Vec2]) {
        for pair in points.windows(2) {
            self.edge(pair[0], pair[1]);
            self.edge(pair[1], pair[0]);
        }
    }

    /// Adds a solid polygon, whose points go round either way. A light inside it shines out.
    pub fn polygon(&mut self, points: &[Vec2]) {
        let sides = || points.iter().zip(points.iter().cycle().skip(1));
        let area: f32 = sides()
            .map(|(&from, &to)| (from - points[0]).perp_dot(to - from))
            .sum();
        let turned = |(&from, &to)| if area < 0.0 { [to, from] } else { [from, to] };
        self.add_run(sides().map(turned), true);
    }

    /// Adds a rectangle of this size, whose corners are quarters of an ellipse with these radii.
    pub fn rounded(&mut self, middle: Vec2, size: Vec2, radii: Vec2) {
        let (half, count) = (size.abs() * 0.5, POINTS_IN_A_CIRCLE / 4);
        let (low, high) = transformed_bounds(&self.pose, middle - half, middle + half);
        if !self.is_lit(low, high) {
            return;
        }
        let radii = radii.max(Vec2::ZERO).min(half);
        let mut points = Vec::new();
        for (quarter, side) in [
            Vec2::ONE,
            Vec2::new(-1.0, 1.0),
            Vec2::NEG_ONE,
            Vec2::new(1.0, -1.0),
        ]
        .into_iter()
        .enumerate()
        {
            let steps = if radii == Vec2::ZERO { 0 } else { count };
            for step in 0..=steps {
                let angle = (quarter * count + step) as f32 * TAU / POINTS_IN_A_CIRCLE as f32;
                points.push(middle + side * (half - radii) + Rotation(angle).direction() * radii);
            }
        }
        self.polygon(&points);
    }

    fn add_drawn_shape(&mut self, world: &World, entity: Entity) {
        let rectangle = rectangle(world.get::<Size>(entity), world.get::<Anchor>(entity));
        let (corner, size) = rectangle.unwrap_or_default();
        let middle = corner + size * 0.5;
        match world.get::<Shape>(entity).unwrap_or(&Shape::Rectangle) {
            Shape::Line(points) => self.line(points),
            Shape::Polygon(points) => self.polygon(points),
            &Shape::Circle(radius) => self.rounded(middle, Vec2::splat(radius * 2.0), Vec2::MAX),
            _ if rectangle.is_none() => {}
            Shape::Rectangle => self.rounded(middle, size, Vec2::ZERO),
            Shape::Ellipse => self.rounded(middle, size, Vec2::MAX),
            &Shape::Rounded(radius) => {
                let radius = math::min(radius, size.abs().min_element() * 0.5);
                self.rounded(middle, size, Vec2::splat(radius));
            }
        }
    }

    /// The edges that shade a light of this reach, from its middle, with their distances.
    fn around(&self, middle: Vec2, reach: f32) -> Vec<(f32, [Vec2; 2])> {
        let crosses = |&&[from, to]: &&[Vec2; 2]| {
            (from.y > middle.y) != (to.y > middle.y)
                && ((to - from).perp_dot(middle - from) > 0.0) == (to.y > from.y)
        };
        let mut found = Vec::new();
        for run in &self.runs {
            let (edges, nearest) = (
                &self.edges[run.edges.clone()],
                middle.max(run.low).min(run.high),
            );
            let holds_light = || run.is_polygon && edges.iter().filter(crosses).count() % 2 == 1;
            if nearest.distance_squared(middle) >= reach * reach || holds_light() {
                continue;
            }
            for edge in edges {
                let [from, to] = edge.map(|point| point - middle);
                let along = to - from;
                let distance =
                    (from + along * share(-from.dot(along) / along.length_squared())).length();
                if distance < reach && from.perp_dot(along) > 0.0 {
                    found.push((distance, [from, to]));
                }
            }
        }
        found
    }
}

/// A light's middle, and how far it reaches.
fn disc(light: &Quad) -> (Vec2, f32) {
    let [corner, across, up] = [light.corner, light.across, light.up].map(Vec2::from);
    let reach = math::max(across.length(), up.length()) * 0.5;
    (corner + (across + up) * 0.5, reach)
}

impl Canvas {
    pub(super) fn shape_lights(
        &mut self,
        world: &World,
        kinds: &[ShadowCaster],
        mut found: Shadows,
    ) {
        found.lights.sort_by_key(|light| light.0);
        for lights in found.lights.chunk_by(|first, second| first.0 == second.0) {
            let pass = &mut self.list.passes[lights[0].0];
            let mut outline = ShadowOutline::default();
            let discs = lights.iter().map(|light| disc(&pass.lights[light.1]));
            outline.lit = discs.fold((Vec2::MAX, Vec2::MIN), |(low, high), (middle, reach)| {
                (low.min(middle - reach), high.max(middle + reach))
            });
            for &(entity, pose, draw_state) in &found.casters {
                if draw_state.is_on_screen || draw_state.visible_to & pass.shows == 0 {
                    continue;
                }
                let Parallax { factor, origin } = draw_state.parallax;
                let shift = pass.view_transform.parallax_shift(factor, origin);
                outline.pose = Affine2::from_translation(shift) * pose;
                let is_known = kinds.iter().any(|add| add(world, entity, &mut outline));
                if !is_known && world.has::<CastsShadow>(entity) {
                    outline.add_drawn_shape(world, entity);
                }
            }
            let materials = &mut self.resources.materials;
            if lights.len() > MOST_LIGHTS && !outline.edges.is_empty() {
                materials.report(format!(
                    "only {MOST_LIGHTS} of the lights in view cast shadows"
                ));
            }
            for (number, &(_, index, entity)) in lights.iter().enumerate() {
                let (middle, reach) = disc(&pass.lights[index]);
                let source = world.get::<SoftShadows>(entity);
                let source = source.map_or(0.0, |source| share(source.0 / reach) * reach);
                let mut edges = match number < MOST_LIGHTS {
                    true => outline.around(middle, reach),
                    false => Vec::new(),
                };
                if edges.len() > MOST_EDGES {
                    edges.select_nth_unstable_by(MOST_EDGES, |a, b| a.0.total_cmp(&b.0));
                    edges.truncate(MOST_EDGES);
                    materials.report(format!(
                        "only {MOST_EDGES} of the edges round a light cast shadows"
                    ));
                }
                // A source that reached through a wall would light its other side.
                let source = edges.iter().map(|edge| edge.0).fold(source, math::min);
                let cone = world.get::<Cone>(entity);
                if cone.is_some() || !edges.is_empty() {
                    pass.has_shaped_lights = true;
                    pass.lights[index].set_light_words(materials.words.len() as u32);
                    write_light(&mut materials.words, cone, source, &edges);
                }
            }
        }
    }
}

fn write_light(words: &mut Vec<u32>, cone: Option<&Cone>, source: f32, edges: &[(f32, [Vec2; 2])]) {
    // No cosine is below -1, so this lets everything through.
    let [inner, outer] = cone.map_or([-1.0, -2.0], |cone| {
        let half = share(cone.angle / TAU) * PI;
        let outer = math::cos(half);
        [
            math::max(math::cos(half * (1.0 - share(cone.softness))), outer + 1e-4),
            outer,
        ]
    });
    words.extend([inner, outer, source].map(f32::to_bits));
    let mut sectors = [const { Vec::new() }; SECTORS];
    for &(distance, [from, to]) in edges {
        // A wide source shows an edge from further round.
        let slack = match source < distance {
            true => math::asin(source / distance) + 0.01,
            false => PI,
        };
        let start = math::atan2(from.y, from.x);
        let end = start + math::atan2(from.perp_dot(to), from.dot(to));
        let sector = |angle: f32| (angle / TAU * SECTORS as f32).floor() as i32;
        let reached = sector(math::min(start, end) - slack)..=sector(math::max(start, end) + slack);
        for sector in reached.take(SECTORS) {
            let numbers = [from.x, from.y, to.x, to.y].map(f32::to_bits);
            sectors[sector.rem_euclid(SECTORS as i32) as usize].extend(numbers);
        }
    }
    let mut place = words.len() + SECTORS + 1;
    for sector in &sectors {
        words.push(place as u32);
        place += sector.len();
    }
    words.push(place as u32);
    words.extend(sectors.into_iter().flatten());
}
