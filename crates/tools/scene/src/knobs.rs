//! Handles for the points and the lengths inside an entity's components: colliders, polygons, paths, joints
//! and lights. The components are reached by name, since a build may lack their subsystems.

use std::f32::consts::TAU;

use egui::{Painter, Pos2, Shape};
use glam::{Affine2, Vec2};
use quadrille_draw::Light;
use quadrille_ecs::value::{Value, from_value, to_value};
use quadrille_ecs::{Entity, World};
use quadrille_edit::{Edit, EditTarget, TypeOwner, short_name};
use quadrille_editor_kit::field_ref::{components_of, number};
use quadrille_editor_kit::theme;
use quadrille_space::Pose;

use crate::camera::SceneCamera;
use crate::handles::rounded;
use crate::outline::{HIT_RADIUS, middle_of};

/// A figure that is smaller than this on the screen has no knobs, which would hide the entity.
const LEAST_SIZE: f32 = 30.0;
/// A longer list of points has no knobs.
const MOST_POINTS: usize = 1024;

const WITH_KNOBS: [&str; 9] = [
    "collider", "shape", "outline", "mesh", "light", "cone", "joint", "tween", "camera",
];

/// What a knob's place says.
#[derive(Clone, Copy, PartialEq)]
enum Measure {
    Point,
    /// An item of a list of points, which can be removed while the list is longer than `least`.
    Corner {
        index: usize,
        least: usize,
    },
    /// The middle of an edge, where a drag adds a corner.
    NewCorner(usize),
    Radius,
    /// A width and a height about the middle.
    Extent,
    /// An angle that is spread about the x axis.
    Spread,
}

#[derive(Clone)]
pub struct Knob {
    target: EditTarget,
    /// The keys that lead to its value.
    field: Vec<String>,
    /// The space that the value is measured in.
    space: Pose,
    measure: Measure,
    /// Where it is in the world.
    at: Vec2,
}

impl Knob {
    fn changed(
        &self,
        world: &World,
        change: impl FnOnce(&mut Value) -> Option<()>,
    ) -> Option<Edit> {
        let old = self.target.value(world)?;
        let mut new = old.clone();
        change(
            self.field
                .iter()
                .try_fold(&mut new, |it, key| it.field_mut(key))?,
        )?;
        (new != old).then_some(Edit::Set(self.target, new))
    }

    /// The edit that brings it to a point of the world.
    pub fn moved_to(&mut self, world: &World, point: Vec2, precision: f32) -> Option<Edit> {
        let (local, measure) = (
            Some(self.space.to_local(point)).filter(|it| it.is_finite())?,
            self.measure,
        );
        let length = |size: Vec2| rounded(size, precision).max(Vec2::splat(precision));
        let new = match measure {
            Measure::Radius => to_value(&length(Vec2::splat(local.length())).x),
            Measure::Extent => to_value(&length(local.abs() * 2.0)),
            Measure::Spread => to_value(&((local.to_angle().abs() * 200.0).round() / 100.0)),
            _ => to_value(&rounded(local, precision)),
        };
        if let Measure::NewCorner(index) = measure {
            self.measure = Measure::Corner { index, least: 0 };
        }
        self.changed(world, |value| {
            match (measure, value) {
                (Measure::Corner { index, .. }, Value::Seq(points)) => {
                    *points.get_mut(index)? = new.ok()?
                }
                (Measure::NewCorner(index), Value::Seq(points)) => {
                    points.insert(index.min(points.len()), new.ok()?)
                }
                (_, value) => *value = new.ok()?,
            }
            Some(())
        })
    }

    /// The edit that removes it, if it is a corner that can be spared.
    pub fn removal(&self, world: &World) -> Option<Edit> {
        self.changed(world, |value| match (self.measure, value) {
            (Measure::Corner { index, least }, Value::Seq(points)) => {
                (points.len() > least.max(index)).then(|| _ = points.remove(index))
            }
            _ => None,
        })
    }
}

/// The knobs of one entity, and the lines that show what they shape.
#[derive(Default)]
pub struct Knobs {
    knobs: Vec<Knob>,
    lines: Vec<Vec<Vec2>>,
}

/// The points of an arc about the origin.
pub fn arc(radius: f32, from: f32, to: f32) -> impl Iterator<Item = Vec2> {
    (0..=32).map(move |step| Vec2::from_angle(from + (to - from) * step as f32 / 32.0) * radius)
}

fn centred(world: &World, entity: Entity) -> Option<Pose> {
    Some(Pose::of(world, entity)?.then(Affine2::from_translation(middle_of(world, entity)).into()))
}

impl Knobs {
    pub fn of(world: &World, entity: Entity, camera: &SceneCamera) -> Self {
        let mut all = Self::default();
        for kind in components_of(world, entity) {
            let is_the_engines = TypeOwner::of(kind.name()) == TypeOwner::Engine;
            let (name, target) = (
                if is_the_engines {
                    short_name(kind.name())
                } else {
                    ""
                },
                EditTarget::Component(entity, kind),
            );
            if let Some(value) = (!is_the_engines || WITH_KNOBS.contains(&name))
                .then(|| target.value(world))
                .flatten()
            {
                KnobBuilder {
                    all: &mut all,
                    target,
                    value: &value,
                    zoom: camera.zoom,
                }
                .component(world, entity, name);
            }
        }
        all
    }

    pub fn under(&self, camera: &SceneCamera, pointer: Pos2) -> Option<Knob> {
        let distance = |it: &Knob| camera.to_screen(it.at).distance(pointer);
        let near = self.knobs.iter().filter(|it| distance(it) < HIT_RADIUS);
        near.min_by(|a, b| distance(a).total_cmp(&distance(b)))
            .cloned()
    }

    pub fn paint(&self, painter: &Painter, camera: &SceneCamera) {
        for line in &self.lines {
            painter.add(Shape::line(
                line.iter().map(|&it| camera.to_screen(it)).collect(),
                (1.0, theme::GREEN),
            ));
        }
        for knob in &self.knobs {
            match knob.measure {
                Measure::NewCorner(_) => painter.circle(
                    camera.to_screen(knob.at),
                    3.0,
                    theme::SUNKEN,
                    (1.0, theme::GREEN),
                ),
                _ => painter.circle(
                    camera.to_screen(knob.at),
                    4.0,
                    theme::GREEN,
                    (1.0, theme::SUNKEN),
                ),
            };
        }
    }
}

/// Adds the knobs of one component.
struct KnobBuilder<'a> {
    all: &'a mut Knobs,
    target: EditTarget,
    value: &'a Value,
    zoom: f32,
}

impl KnobBuilder<'_> {
    /// `name` is empty for a component that is not the engine's.
    fn component(&mut self, world: &World, entity: Entity, name: &str) -> Option<()> {
        let (own, middle, whole) = (
            Pose::of(world, entity)?,
            centred(world, entity)?,
            Pose::from(Affine2::IDENTITY),
        );
        match name {
            "collider" | "shape" => {
                self.points(&["polygon"], own, true, 3);
                self.points(&["chain"], own, false, 2);
                self.points(&["line"], own, false, 2);
                self.radius("circle", middle);
                self.extent("box", middle)
                    .or_else(|| self.extent("capsule", middle))
            }
            "outline" => self.points(
                &["points"],
                own,
                self.value.field("closed") == Some(&Value::Bool(true)),
                2,
            ),
            "mesh" => self.points(&["points"], own, false, usize::MAX),
            "camera" => self.points(&["bounds"], whole, false, usize::MAX),
            "light" => self.radius("radius", middle),
            "cone" => {
                let radius = world.get::<Light>(entity)?.radius * 0.75;
                let half = number(self.value.field("angle")?)? as f32 / 2.0;
                self.line(
                    middle,
                    [Vec2::ZERO]
                        .into_iter()
                        .chain(arc(radius, -half, half))
                        .chain([Vec2::ZERO]),
                );
                self.knob(
                    &["angle"],
                    middle,
                    Measure::Spread,
                    Vec2::from_angle(half) * radius,
                )
            }
            "joint" => {
                let at = from_value::<Vec2>(self.value.field("at")?).ok()?;
                let other = from_value::<Option<Entity>>(self.value.field("to")?)
                    .ok()?
                    .map_or(Some(whole), |it| centred(world, it))?;
                self.knob(&["at"], middle, Measure::Point, at);
                let to_at = from_value::<Vec2>(self.value.field("to_at")?).ok()?;
                self.line(whole, [middle.to_world(at), other.to_world(to_at)]);
                self.knob(&["to_at"], other, Measure::Point, to_at)
            }
            "tween" => {
                let parent = world
                    .tree()
                    .parent(entity)
                    .and_then(|it| Pose::of(world, it))
                    .unwrap_or(whole);
                let to = from_value::<Vec2>(self.value.field("to")?.field("position")?).ok()?;
                self.line(whole, [own.position(), parent.to_world(to)]);
                self.knob(&["to", "position"], parent, Measure::Point, to)
            }
            // Any list of points is taken for a path.
            _ => {
                if let Value::Map(fields) = self.value {
                    fields
                        .iter()
                        .filter_map(|it| it.0.as_str())
                        .for_each(|key| _ = self.points(&[key], own, false, 1));
                }
                self.points(&[], own, false, 1)
            }
        }
    }

    fn knob(&mut self, field: &[&str], space: Pose, measure: Measure, local: Vec2) -> Option<()> {
        let (field, at) = (
            field.iter().map(|&it| it.to_owned()).collect(),
            space.to_world(local),
        );
        at.is_finite().then(|| {
            self.all.knobs.push(Knob {
                target: self.target,
                field,
                space,
                measure,
                at,
            })
        })
    }

    fn line(&mut self, space: Pose, points: impl IntoIterator<Item = Vec2>) {
        self.all
            .lines
            .push(points.into_iter().map(|it| space.to_world(it)).collect());
    }

    fn is_roomy(&self, space: Pose, from: Vec2, to: Vec2) -> bool {
        space.to_world(from).distance(space.to_world(to)) * self.zoom >= LEAST_SIZE
    }

    fn radius(&mut self, key: &str, space: Pose) -> Option<()> {
        let edge = Vec2::X * number(self.value.field(key)?)? as f32;
        self.line(space, arc(edge.x, 0.0, TAU));
        self.is_roomy(space, -edge, edge)
            .then(|| self.knob(&[key], space, Measure::Radius, edge))?
    }

    fn extent(&mut self, key: &str, space: Pose) -> Option<()> {
        let half = from_value::<Vec2>(self.value.field(key)?).ok()? / 2.0;
        self.line(
            space,
            [
                half,
                half.with_x(-half.x),
                -half,
                half.with_y(-half.y),
                half,
            ],
        );
        self.is_roomy(space, -half, half)
            .then(|| self.knob(&[key], space, Measure::Extent, half))?
    }

    /// With `least` at its greatest, no point can be added or removed.
    fn points(&mut self, field: &[&str], space: Pose, is_closed: bool, least: usize) -> Option<()> {
        let Value::Seq(items) = field.iter().try_fold(self.value, |it, key| it.field(key))? else {
            return None;
        };
        let point = |item: &Value| match item {
            Value::Seq(pair) if let [Value::Float(x), Value::Float(y)] = pair[..] => {
                Some(Vec2::new(x as f32, y as f32))
            }
            _ => None,
        };
        let points: Vec<Vec2> = (items.len() <= MOST_POINTS)
            .then(|| items.iter().map(point).collect::<Option<_>>())??;
        let first = *points.first()?;
        let line = Vec::from_iter(points.iter().copied().chain(is_closed.then_some(first)));
        let is_roomy =
            points.len() == 1 || points.iter().any(|&it| self.is_roomy(space, first, it));
        for (index, &at) in points.iter().enumerate().filter(|_| is_roomy) {
            self.knob(field, space, Measure::Corner { index, least }, at);
        }
        if least < usize::MAX {
            for (edge, index) in line.windows(2).zip(1..) {
                if self.is_roomy(space, edge[0], edge[1]) {
                    self.knob(
                        field,
                        space,
                        Measure::NewCorner(index),
                        edge[0].midpoint(edge[1]),
                    );
                }
            }
            self.line(space, line);
        }
        Some(())
    }
}
