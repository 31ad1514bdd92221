//! Computes the outlines of entities in the Scene view, and picks the ones under the pointer.

use egui::{Painter, Pos2, Shape, Stroke, vec2};
use glam::Vec2;
use quadrille_draw::{GameDrawing, OnScreen, Sprite, Text};
use quadrille_draw_list::Color;
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::{Entity, World};
use quadrille_runtime::Game;
use quadrille_space::{Anchor, Pose, Position, Size};

use super::camera::SceneCamera;

/// How near a marker or an edge counts as on it, in logical pixels.
pub const HIT_RADIUS: f32 = 7.0;

/// Anything with a longer diagonal than this, in logical pixels, counts as a backdrop for picking.
const MIN_BACKDROP_SIZE: f32 = 200.0;

/// More than this many would hide the scene.
const MAX_MARKERS: usize = 500;

/// An entity's rectangle, in its own space. It is a point if the entity has no extent.
#[derive(Clone, Copy)]
pub struct EntityOutline {
    pub pose: Pose,
    pub low: Vec2,
    pub high: Vec2,
}

impl EntityOutline {
    /// Uses the entity's `Size`, or else `drawn`, the corners of what it draws.
    pub fn of(world: &World, entity: Entity, drawn: Option<(Vec2, Vec2)>) -> Option<Self> {
        if is_on_screen(world, entity) {
            return None;
        }
        let anchor = world
            .get::<Anchor>(entity)
            .map_or(Vec2::ZERO, |anchor| anchor.0);
        let sized = world
            .get::<Size>(entity)
            .map(|size| (-anchor * size.0, (1.0 - anchor) * size.0));
        let (low, high) = sized
            .or(drawn)
            .or(world.has::<Position>(entity).then(Default::default))?;
        let outline = Self {
            pose: Pose::of(world, entity)?,
            low,
            high,
        };
        (outline.point(Vec2::ZERO) + outline.point(Vec2::ONE))
            .is_finite()
            .then_some(outline)
    }

    pub fn is_point(&self) -> bool {
        self.low == self.high
    }

    /// The point of the world at these fractions of the rectangle.
    pub fn point(&self, fraction: Vec2) -> Vec2 {
        self.pose
            .to_world(self.low + (self.high - self.low) * fraction)
    }

    fn corners(&self, camera: &SceneCamera) -> [Pos2; 4] {
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y]
            .map(|fraction| camera.to_screen(self.point(fraction)))
    }

    /// Whether the pointer is on it, or near it if it is too small to hit.
    pub fn is_under(&self, camera: &SceneCamera, pointer: Pos2) -> bool {
        let point = self.pose.to_local(camera.to_world(pointer));
        let is_inside = point.cmpge(self.low.min(self.high)).all()
            && point.cmple(self.low.max(self.high)).all();
        is_inside
            || camera
                .to_screen(self.point(Vec2::splat(0.5)))
                .distance(pointer)
                <= HIT_RADIUS
    }

    pub fn paint(&self, painter: &Painter, camera: &SceneCamera, stroke: Stroke) {
        let corners = self.corners(camera);
        let diamond = [
            vec2(5.0, 0.0),
            vec2(0.0, 5.0),
            vec2(-5.0, 0.0),
            vec2(0.0, -5.0),
        ]
        .map(|to| corners[0] + to);
        painter.add(Shape::closed_line(
            if self.is_point() { diamond } else { corners }.into(),
            stroke,
        ));
    }
}

/// Screen space is not part of the scene.
fn is_on_screen(world: &World, entity: Entity) -> bool {
    world
        .tree()
        .ancestors(entity)
        .chain([entity])
        .any(|it| world.has::<OnScreen>(it))
}

/// The entities that have a position and draw nothing, such as spawn points and triggers.
pub fn invisible(world: &World) -> Vec<(Entity, EntityOutline)> {
    let looks = [
        ComponentType::of::<Color>(),
        ComponentType::of::<Sprite>(),
        ComponentType::of::<quadrille_draw::Shape>(),
        ComponentType::of::<Text>(),
    ];
    let invisible = world.matching(&[ComponentType::of::<Position>()], &looks);
    let outlined = |entity| Some((entity, EntityOutline::of(world, entity, None)?));
    invisible
        .iter_from(0)
        .take(MAX_MARKERS)
        .filter_map(outlined)
        .collect()
}

/// The corners of what an entity draws. It walks the world.
pub fn drawn_corners(game: &mut Game, entity: Entity) -> Option<(Vec2, Vec2)> {
    let drawn = game
        .drawn()
        .into_iter()
        .find(|drawn| drawn.entity == entity)?;
    Some((drawn.low, drawn.high))
}

/// The entities under the pointer, from front to back, and then the invisible ones. It walks the
/// world.
pub fn pick(game: &mut Game, camera: &SceneCamera, pointer: Pos2) -> Vec<Entity> {
    let drawn = game.drawn().into_iter().rev();
    let drawn = drawn.map(|it| {
        (
            it.entity,
            EntityOutline {
                pose: it.pose,
                low: it.low,
                high: it.high,
            },
        )
    });
    let all = drawn.chain(invisible(game.world()));
    let mut hits = Vec::from_iter(all.filter(|(_, outline)| outline.is_under(camera, pointer)));
    // A point marker is painted on top, so pick it before a backdrop, but not before a small entity
    // that it sits on.
    let first_backdrop = hits.iter().position(|(_, outline)| {
        let [low, _, high, _] = outline.corners(camera);
        low.distance(high) > MIN_BACKDROP_SIZE
    });
    let behind = first_backdrop.unwrap_or(hits.len());
    hits[behind..].sort_by_key(|(_, outline)| !outline.is_point());
    let mut seen = std::collections::BTreeSet::new();
    hits.into_iter()
        .map(|(entity, _)| entity)
        .filter(|&entity| seen.insert(entity))
        .collect()
}
