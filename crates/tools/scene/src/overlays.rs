//! What the scene shows that the game does not draw: invisible entities, colliders, links and problems.
//!
//! Colliders are drawn from their components, so they are right before the first tick and after an edit.

use std::collections::BTreeSet;
use std::f32::consts::{FRAC_PI_2, PI, TAU};

use egui::{Align2, Color32, Painter, Shape, Stroke, vec2};
use glam::Vec2;
use quadrille_ecs::value::{Value, from_value};
use quadrille_ecs::{Entity, World};
use quadrille_edit::EditTarget;
use quadrille_editor_kit::cached::Cached;
use quadrille_editor_kit::links::{EntityLink, links};
use quadrille_editor_kit::state::EditorState;
use quadrille_editor_kit::theme;
use quadrille_level::StoredType;
use quadrille_runtime::Game;
use quadrille_space::{Pose, Size};
use quadrille_tiles::{Blocking, TileMap};

use crate::camera::SceneCamera;
use crate::knobs::arc;
use crate::outline::{self, middle_of};

/// No more colliders than this are read, and no more cells of each map.
const MOST_COLLIDERS: usize = 20_000;
const MOST_ARROWS: usize = 200;

#[derive(Default)]
pub struct Overlays {
    pub shows_colliders: bool,
    colliders: Cached<Vec<ColliderOutline>>,
    links: Cached<Vec<EntityLink>>,
}

struct ColliderOutline {
    entity: Entity,
    color: Color32,
    /// A line in the entity's own space, or `None` for its tiles.
    points: Option<Vec<Vec2>>,
}

impl Overlays {
    pub fn paint(
        &mut self,
        painter: &Painter,
        game: &Game,
        state: &EditorState,
        camera: &SceneCamera,
    ) {
        let world = game.world();
        for (_, outline) in outline::invisible(world) {
            outline.paint(
                painter,
                camera,
                Stroke::new(3.0, theme::SUNKEN.gamma_multiply(0.4)),
            );
            outline.paint(painter, camera, Stroke::new(1.0, theme::BLUE));
        }
        if self.shows_colliders {
            let colliders = self.colliders.get(state.revision, || colliders(world));
            colliders
                .iter()
                .for_each(|it| _ = it.paint(painter, world, camera));
        }
        let place = |entity| {
            Some(camera.to_screen(Pose::of(world, entity)?.to_world(middle_of(world, entity))))
        };
        if state.selected_entity().is_some() {
            let (links, selected) = (
                self.links.get(state.revision, || links(world)),
                BTreeSet::from_iter(state.all_selected()),
            );
            let own = links
                .iter()
                .filter(|it| selected.contains(&it.from) || selected.contains(&it.to));
            for (from, to) in own
                .filter_map(|it| place(it.from).zip(place(it.to)))
                .take(MOST_ARROWS)
            {
                let back = (from - to).normalized() * 9.0;
                painter.line_segment([from, to], (1.0, theme::VIOLET));
                painter.add(Shape::line(
                    vec![
                        to + back + back.rot90() / 2.0,
                        to,
                        to + back - back.rot90() / 2.0,
                    ],
                    (1.5, theme::VIOLET),
                ));
            }
        }
        for at in state
            .problems
            .iter()
            .flat_map(|it| &it.entities)
            .filter_map(|&it| place(it))
        {
            painter.circle(at + vec2(0.0, -14.0), 7.0, theme::RED, (1.0, theme::SUNKEN));
            painter.text(
                at + vec2(0.0, -14.0),
                Align2::CENTER_CENTER,
                "!",
                theme::body(),
                theme::SUNKEN,
            );
        }
    }
}

/// The world's colliders, and how many there are.
fn colliders(world: &World) -> (Vec<ColliderOutline>, usize) {
    let named = |name| StoredType::component_named(world, name).ok();
    let Some(kind) = named("quadrille:collider") else {
        return (Vec::new(), 0);
    };
    let colors = [
        (named("quadrille:sensor"), theme::AMBER),
        (named("quadrille:one_way"), theme::BLUE),
    ];
    let outline = |entity: Entity| {
        let value = EditTarget::Component(entity, kind).value(world)?;
        let color = colors
            .iter()
            .find(|it| it.0.is_some_and(|kind| world.has_any(entity, kind)))
            .map_or(theme::GREEN, |it| it.1);
        let points = if value.as_str() == Some("tiles") {
            None
        } else {
            Some(perimeter(world, entity, &value)?)
        };
        Some(ColliderOutline {
            entity,
            color,
            points,
        })
    };
    let all = Vec::from_iter(
        world
            .matching(&[kind], &[])
            .iter_from(0)
            .take(MOST_COLLIDERS)
            .filter_map(outline),
    );
    let count = all.len();
    (all, count)
}

fn perimeter(world: &World, entity: Entity, collider: &Value) -> Option<Vec<Vec2>> {
    let (name, data) = match collider {
        Value::Map(entries) => entries
            .first()
            .and_then(|it| Some((it.0.as_str()?, Some(&it.1))))?,
        _ => (collider.as_str()?, None),
    };
    let half = || {
        data.map_or(world.get::<Size>(entity).map(|it| it.0), |it| {
            from_value(it).ok()
        })
        .map(|it| it.abs() / 2.0)
    };
    let (mut points, middle) = match name {
        "chain" => return from_value(data?).ok(),
        "polygon" => (from_value::<Vec<Vec2>>(data?).ok()?, Vec2::ZERO),
        "circle" => (
            arc(from_value(data?).ok()?, 0.0, TAU).collect(),
            middle_of(world, entity),
        ),
        "fill" | "box" => (
            half().map(|it| vec![it, it.with_x(-it.x), -it, it.with_y(-it.y)])?,
            middle_of(world, entity),
        ),
        _ => {
            let (radius, half) = half().map(|it| (it.min_element(), it))?;
            let from = if half.y > half.x { 0.0 } else { -FRAC_PI_2 };
            let end = Vec::from_iter(arc(radius, from, from + PI).map(|it| it + half - radius));
            (
                end.iter()
                    .copied()
                    .chain(end.iter().map(|&it| -it))
                    .collect(),
                middle_of(world, entity),
            )
        }
    };
    points.push(*points.first()?);
    Some(points.into_iter().map(|it| it + middle).collect())
}

impl ColliderOutline {
    fn paint(&self, painter: &Painter, world: &World, camera: &SceneCamera) -> Option<()> {
        let pose = Pose::of(world, self.entity)?;
        let line = |points: &[Vec2], color: Color32| {
            painter.add(Shape::line(
                points
                    .iter()
                    .map(|&it| camera.to_screen(pose.to_world(it)))
                    .collect(),
                (1.0, color),
            ));
        };
        if let Some(points) = &self.points {
            line(points, self.color);
            return Some(());
        }
        let map = world.get::<TileMap>(self.entity)?;
        let (low, high) = camera.visible_cells(pose, map.grid());
        for (cell, _) in map.within(low, high).take(MOST_COLLIDERS) {
            let is_buried = map
                .grid()
                .neighbors(cell)
                .all(|it| map.blocking(it) == Blocking::Solid);
            for mut points in if is_buried {
                Vec::new()
            } else {
                map.obstacles(cell)
            } {
                points.push(points[0]);
                line(
                    &points,
                    if map.blocking(cell) == Blocking::OneWay {
                        theme::BLUE
                    } else {
                        self.color
                    },
                );
            }
        }
        Some(())
    }
}
