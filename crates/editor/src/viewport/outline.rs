//! Where entities are in the scene: their outlines, and which of them are under the pointer.

use egui::{Painter, Pos2, Shape, Stroke, vec2};
use glam::Vec2;
use quadrille_app::{Anchor, Color, Game, OnScreen, Pose, Position, Size, Sprite, Text};
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::{Entity, World};

use super::lens::Lens;

/// How near a marker or an edge counts as on it, in logical pixels.
pub const REACH: f32 = 7.0;

/// Across, in logical pixels.
const SMALLEST_BACKDROP: f32 = 200.0;

/// More than this many would hide the scene.
const MOST_MARKERS: usize = 500;

/// An entity's rectangle, in its own space. That of one with no extent is a point.
#[derive(Clone, Copy)]
pub struct Outline {
    pub pose: Pose,
    pub low: Vec2,
    pub high: Vec2,
}

impl Outline {
    /// By its `Size`, or else by the corners of what it draws.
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
    pub fn point(&self, share: Vec2) -> Vec2 {
        self.pose
            .to_world(self.low + (self.high - self.low) * share)
    }

    fn corners(&self, lens: &Lens) -> [Pos2; 4] {
        [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|share| lens.to_screen(self.point(share)))
    }

    /// Whether the pointer is on it, or near it if it is too small to hit.
    pub fn is_under(&self, lens: &Lens, pointer: Pos2) -> bool {
        let point = self.pose.to_local(lens.to_world(pointer));
        let is_inside = point.cmpge(self.low.min(self.high)).all()
            && point.cmple(self.low.max(self.high)).all();
        is_inside
            || lens
                .to_screen(self.point(Vec2::splat(0.5)))
                .distance(pointer)
                <= REACH
    }

    pub fn paint(&self, painter: &Painter, lens: &Lens, stroke: Stroke) {
        let corners = self.corners(lens);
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

/// The entities that are somewhere and look like nothing, such as spawn points and triggers.
pub fn unseen(world: &World) -> Vec<(Entity, Outline)> {
    let looks = [
        ComponentType::of::<Color>(),
        ComponentType::of::<Sprite>(),
        ComponentType::of::<quadrille_app::Shape>(),
        ComponentType::of::<Text>(),
    ];
    let unseen = world.matching(&[ComponentType::of::<Position>()], &looks);
    let outlined = |entity| Some((entity, Outline::of(world, entity, None)?));
    unseen
        .iter_from(0)
        .take(MOST_MARKERS)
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

/// The entities under the pointer, from front to back, and then those that are not seen. It walks the world.
pub fn pick(game: &mut Game, lens: &Lens, pointer: Pos2) -> Vec<Entity> {
    let drawn = game.drawn().into_iter().rev();
    let drawn = drawn.map(|it| {
        (
            it.entity,
            Outline {
                pose: it.pose,
                low: it.low,
                high: it.high,
            },
        )
    });
    let all = drawn.chain(unseen(game.world()));
    let mut hits = Vec::from_iter(all.filter(|(_, outline)| outline.is_under(lens, pointer)));
    // A marker is painted over a backdrop, so it must be reached there, but not before a small thing that it sits on.
    let first_backdrop = hits.iter().position(|(_, outline)| {
        let [low, _, high, _] = outline.corners(lens);
        low.distance(high) > SMALLEST_BACKDROP
    });
    let behind = first_backdrop.unwrap_or(hits.len());
    hits[behind..].sort_by_key(|(_, outline)| !outline.is_point());
    let mut seen = std::collections::BTreeSet::new();
    hits.into_iter()
        .map(|(entity, _)| entity)
        .filter(|&entity| seen.insert(entity))
        .collect()
}
