//! Computes the outlines of entities in the Scene view, and picks the ones under the pointer.

use std::collections::{BTreeSet, HashMap};

use egui::{Painter, Pos2, Rect, Shape, Stroke, vec2};
use glam::Vec2;
use quadrille_draw::{Drawn, GameDrawing, OnScreen, Sprite, Text};
use quadrille_draw_list::Color;
use quadrille_ecs::reflect::ComponentType;
use quadrille_ecs::{Entity, World};
use quadrille_editor_kit::state::EditorState;
use quadrille_runtime::Game;
use quadrille_space::{Anchor, Pose, Position, Size};
use quadrille_tiles::TileMap;

use crate::camera::SceneCamera;

/// How near a marker or an edge counts as on it, in logical pixels.
pub const HIT_RADIUS: f32 = 7.0;

/// Anything with a longer diagonal than this, in logical pixels, counts as a backdrop for picking.
const MIN_BACKDROP_SIZE: f32 = 200.0;

/// More than this many would hide the scene.
const MAX_MARKERS: usize = 500;

/// In a larger world, what a selected entity draws is measured only as it is selected.
const MAX_ENTITIES_TO_REMEASURE: usize = 5000;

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

    fn of_drawn(drawn: &Drawn) -> (Entity, Self) {
        (
            drawn.entity,
            Self {
                pose: drawn.pose,
                low: drawn.low,
                high: drawn.high,
            },
        )
    }

    /// The lowest and the highest corner of the upright rectangle of the world that holds it.
    pub fn bounds(&self) -> (Vec2, Vec2) {
        let [a, b, c, d] = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|it| self.point(it));
        (a.min(b).min(c).min(d), a.max(b).max(c).max(d))
    }

    /// Its diagonal on the screen, in logical pixels.
    pub fn screen_size(&self, camera: &SceneCamera) -> f32 {
        let [low, _, high, _] = self.corners(camera);
        low.distance(high)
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
        ComponentType::of::<TileMap>(),
    ];
    let invisible = world.matching(&[ComponentType::of::<Position>()], &looks);
    let outlined = |entity| Some((entity, EntityOutline::of(world, entity, None)?));
    invisible
        .iter_from(0)
        .take(MAX_MARKERS)
        .filter_map(outlined)
        .collect()
}

/// The middle of an entity's `Size` in its own space, which colliders, lights and joints start from.
pub fn middle_of(world: &World, entity: Entity) -> Vec2 {
    let anchor = world.get::<Anchor>(entity).map_or(Vec2::ZERO, |it| it.0);
    world
        .get::<Size>(entity)
        .map_or(Vec2::ZERO, |size| size.0 * (0.5 - anchor))
}

/// Remembers the corners of what entities draw, since finding those walks the world.
#[derive(Default)]
pub struct Outlines {
    /// The editor's revision, the game's tick and the assets' revision.
    moment: (u64, u64, u64),
    corners: HashMap<Entity, Option<(Vec2, Vec2)>>,
}

impl Outlines {
    pub fn of(&mut self, game: &Game, entity: Entity, revision: u64) -> Option<EntityOutline> {
        self.of_all(game, &[entity], revision).pop().map(|it| it.1)
    }

    pub fn of_all(
        &mut self,
        game: &Game,
        entities: &[Entity],
        revision: u64,
    ) -> Vec<(Entity, EntityOutline)> {
        let (world, moment) = (
            game.world(),
            (revision, game.tick_count(), game.assets().revision()),
        );
        if std::mem::replace(&mut self.moment, moment) != moment
            && world.len() <= MAX_ENTITIES_TO_REMEASURE
        {
            self.corners.clear();
        }
        let is_unknown = |it: &Entity| {
            world.contains(*it) && !world.has::<Size>(*it) && !self.corners.contains_key(it)
        };
        if entities.iter().any(is_unknown) {
            self.corners = entities.iter().map(|&it| (it, None)).collect();
            for drawn in game.drawn() {
                self.corners
                    .entry(drawn.entity)
                    .and_modify(|it| *it = it.or(Some((drawn.low, drawn.high))));
            }
        }
        let outline = |&it: &Entity| {
            Some((
                it,
                EntityOutline::of(world, it, self.corners.get(&it).copied().flatten())?,
            ))
        };
        entities.iter().filter_map(outline).collect()
    }
}

/// The corners of the rectangle that holds all that is drawn.
pub fn extent(game: &Game) -> Option<(Vec2, Vec2)> {
    let drawn = game.assets().with_blocking_loads(|| game.drawn());
    let bounds = drawn
        .iter()
        .map(|it| EntityOutline::of_drawn(it).1.bounds());
    bounds.reduce(|all, it| (all.0.min(it.0), all.1.max(it.1)))
}

/// The entities whose outline `is_hit` accepts and that are not locked, from front to back, and then the
/// invisible ones. It walks the world.
fn hits(
    game: &Game,
    state: &EditorState,
    is_hit: impl Fn(Entity, &EntityOutline) -> bool,
) -> Vec<(Entity, EntityOutline)> {
    let (drawn, mut seen) = (game.drawn(), BTreeSet::new());
    let all = drawn
        .iter()
        .rev()
        .map(EntityOutline::of_drawn)
        .chain(invisible(game.world()));
    all.filter(|(it, outline)| {
        is_hit(*it, outline) && !state.is_locked(game.world(), *it) && seen.insert(*it)
    })
    .collect()
}

/// The entities under the pointer, the one to take first. A tile map is there only where it has a tile.
pub fn pick(game: &Game, state: &EditorState, camera: &SceneCamera, pointer: Pos2) -> Vec<Entity> {
    let mut hits = hits(game, state, |entity, outline| {
        match game.world().get::<TileMap>(entity) {
            Some(map) => map
                .get(
                    map.grid()
                        .cell_at(outline.pose.to_local(camera.to_world(pointer))),
                )
                .is_some(),
            None => outline.is_under(camera, pointer),
        }
    });
    // A point marker is painted on top, so pick it before a backdrop, but not before a small entity
    // that it sits on.
    let first_backdrop = hits
        .iter()
        .position(|it| it.1.screen_size(camera) > MIN_BACKDROP_SIZE);
    let behind = first_backdrop.unwrap_or(hits.len());
    hits[behind..].sort_by_key(|(_, outline)| !outline.is_point());
    hits.into_iter().map(|it| it.0).collect()
}

/// The entities that lie wholly in a rectangle of the screen, less tile maps and those below another.
pub fn within(game: &Game, state: &EditorState, camera: &SceneCamera, rect: Rect) -> Vec<Entity> {
    let world = game.world();
    let is_inside = |entity, outline: &EntityOutline| {
        outline.corners(camera).iter().all(|&it| rect.contains(it)) && !world.has::<TileMap>(entity)
    };
    let all = BTreeSet::from_iter(hits(game, state, is_inside).into_iter().map(|it| it.0));
    all.iter()
        .copied()
        .filter(|&it| !world.tree().ancestors(it).any(|up| all.contains(&up)))
        .collect()
}
