//! Decides what the world is viewed through, which is its cameras or a tool's own viewpoint, and
//! builds a `ViewTransform` for each. None of this is part of the simulation.

use glam::Vec2;
use quadrille_draw_list::ViewTransform;
use quadrille_ecs::prelude::*;
use quadrille_math as math;
use quadrille_runtime::Time;

use super::following::{Pace, goal};
use super::{Camera, Resolution, ScreenLayout, views};
use crate::interpolation::interpolated_placement;

/// A view of the world in place of its cameras', with no screen space, parallax or letterbox.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Viewpoint {
    /// The point of the world in the middle of the window.
    pub center: Vec2,
    /// Logical pixels to a unit.
    pub zoom: f32,
}

impl Viewpoint {
    /// Looks at `center`.
    pub fn new(center: Vec2, zoom: f32) -> Self {
        Self { center, zoom }
    }
}

/// The view settings that a game keeps outside its world.
pub(crate) struct ViewState {
    pub viewpoint: Option<Viewpoint>,
    /// A viewpoint that was zoomed to fit a level, and that level's size. It is fitted again
    /// whenever the view is resized.
    pub fitted: Option<(Viewpoint, Vec2)>,
    /// Physical pixels to a logical one.
    pub display_scale: f32,
    /// Each camera's zoom before the last tick.
    zooms: Vec<(Entity, f32)>,
}

impl Default for ViewState {
    fn default() -> Self {
        Self {
            viewpoint: None,
            fitted: None,
            display_scale: 1.0,
            zooms: Vec::new(),
        }
    }
}

impl ViewState {
    pub fn remember_zooms(&mut self, world: &World) {
        let cameras = world.query_ref::<(Entity, &Camera), ()>();
        self.zooms.clear();
        self.zooms
            .extend(cameras.iter().map(|(entity, camera)| (entity, camera.zoom)));
    }

    /// Zooms the fitted viewpoint so that the level fits a view of this size. Does nothing if
    /// another viewpoint has been set since.
    pub fn refit(&mut self, view: Vec2) {
        if let Some((fitted, size)) = &mut self.fitted
            && self.viewpoint == Some(*fitted)
        {
            fitted.zoom = (view / *size).min_element();
            self.viewpoint = Some(*fitted);
        }
    }

    pub fn screen_layout(&self, world: &World, view: Vec2) -> ScreenLayout {
        ScreenLayout::new(
            Resolution::of(world).filter(|_| self.viewpoint.is_none()),
            view,
            self.display_scale,
        )
    }

    /// The lenses to draw through, from back to front. There is always at least one.
    /// `tick_fraction` is 0 before the last tick and 1 after it.
    pub fn lenses(
        &self,
        world: &World,
        layout: &ScreenLayout,
        tick_fraction: f32,
    ) -> Vec<ViewTransform> {
        match self.viewpoint {
            Some(viewpoint) => vec![views::of_viewpoint(viewpoint, layout)],
            None => self.cameras(world, layout, tick_fraction, true),
        }
    }

    /// The point of the world under a point of the window, through the topmost camera there, or
    /// else the nearest. Shaking is left out, so that it does not spoil a player's aim.
    pub fn world_point(&self, world: &World, view: Vec2, point: Vec2) -> Vec2 {
        let layout = self.screen_layout(world, view);
        let pixel = point * self.display_scale;
        if let Some(viewpoint) = self.viewpoint {
            return views::of_viewpoint(viewpoint, &layout).to_world(pixel);
        } else if world.query_ref::<&Camera, ()>().is_empty() {
            return layout.to_screen(point);
        }
        let distance = |view_transform: &ViewTransform| {
            pixel
                .max(view_transform.low)
                .min(view_transform.high)
                .distance_squared(pixel)
        };
        let lenses = self.cameras(world, &layout, 1.0, false).into_iter().rev();
        let seeing = lenses.filter(|view_transform| view_transform.visible().0.is_finite());
        let nearest = seeing.min_by(|first, second| distance(first).total_cmp(&distance(second)));
        nearest.map_or(layout.to_screen(point), |view_transform| {
            view_transform.to_world(pixel)
        })
    }

    /// Where the first camera looks.
    pub fn main_viewpoint(&self, world: &World, view: Vec2) -> Viewpoint {
        let layout = ScreenLayout::new(Resolution::of(world), view, self.display_scale);
        let view_transform = self.cameras(world, &layout, 1.0, false)[0];
        Viewpoint::new(
            view_transform.to_world((view_transform.low + view_transform.high) * 0.5),
            view_transform.scale / self.display_scale,
        )
    }

    fn cameras(
        &self,
        world: &World,
        layout: &ScreenLayout,
        tick_fraction: f32,
        shakes: bool,
    ) -> Vec<ViewTransform> {
        let query = world.query_ref::<(Entity, &Camera), ()>();
        let mut cameras = Vec::from_iter(query.iter().map(|(entity, camera)| (entity, *camera)));
        if cameras.is_empty() {
            return vec![views::of_screen(layout)];
        }
        cameras.sort_by_key(|&(entity, camera)| (camera.order, world.spawn_number(entity)));
        let back = 1.0 - tick_fraction;
        let delta = world.resource::<Time>().map_or(0.0, Time::delta);
        let view_transform = |(entity, mut camera): (Entity, Camera)| {
            if let Some((_, before)) = self
                .zooms
                .iter()
                .find(|zoom| zoom.0 == entity && back > 0.0)
            {
                camera.zoom -= (camera.zoom - before) * back;
            }
            let (mut position, angle) = interpolated_placement(world, entity, tick_fraction);
            let target = camera
                .follow
                .filter(|&it| layout.has_grid && world.contains(it));
            if let Some((target, pace)) = target.zip(world.get::<Pace>(entity)) {
                position += pace.lead(interpolated_placement(world, target, tick_fraction).0);
            }
            let center = camera
                .snap
                .then(|| goal(world, &camera))
                .flatten()
                .unwrap_or(position);
            let shake = shake_noise(camera.shake_seconds + back * delta) * camera.shake;
            let shakes = shakes && camera.shake_seconds > 0.0 && shake.is_finite();
            let shake = if shakes { shake } else { Vec2::ZERO };
            views::of_camera(&camera, center, angle, layout).moved(shake)
        };
        cameras.into_iter().map(view_transform).collect()
    }
}

/// The offset for camera shake. It varies between -1 and 1 on each axis, about a dozen times a
/// second.
fn shake_noise(seconds: f32) -> Vec2 {
    let wave = |rate: f32, phase: f32| math::sin(seconds * rate + phase);
    Vec2::new(
        wave(83.0, 0.0) + wave(131.0, 1.0),
        wave(97.0, 2.0) + wave(149.0, 4.0),
    ) * 0.5
}
