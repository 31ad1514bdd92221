//! Decides what the world is viewed through, which is its cameras or a tool's own viewpoint, and
//! builds a `ViewTransform` for each. None of this is part of the simulation.

use glam::Vec2;
use quadrille_draw_list::ViewTransform;
use quadrille_ecs::prelude::*;
use quadrille_effects::{DrawTo, FollowAll};
use quadrille_math as math;
use quadrille_runtime::Time;
use quadrille_space::Rotation;

use crate::camera::Camera;
use crate::following::{Pace, goal, middle};
use crate::interpolation::interpolated_placement;
use crate::screen::{Resolution, ScreenLayout};
use crate::views::{self, Viewpoint};

/// One view to draw.
#[derive(Clone, Copy)]
pub struct Lens<'a> {
    /// Its camera, if it has one, in the world that has that.
    pub camera: Option<(&'a World, Entity)>,
    /// From the world to its pixels.
    pub view: ViewTransform,
}

/// Of the simulation and the local world, the one whose cameras the window shows, and how far through a tick those are.
fn viewer([simulation, local]: [&World; 2], tick_fraction: f32) -> (&World, f32) {
    match local.query_ref::<&Camera, Without<DrawTo>>().is_empty() {
        true => (simulation, tick_fraction),
        false => (local, 1.0),
    }
}

/// The view settings that a game keeps outside its world.
pub struct ViewState {
    /// What takes the place of the cameras, if anything.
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
    /// Is called before a tick that will be shown.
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

    /// Where screen space lies in a window of this logical size.
    pub fn screen_layout(&self, world: &World, view: Vec2) -> ScreenLayout {
        ScreenLayout::new(
            Resolution::of(world).filter(|_| self.viewpoint.is_none()),
            view,
            self.display_scale,
        )
    }

    /// The views to draw, each with its camera: the window's from back to front, of which there is always one,
    /// and then those of images. `tick_fraction` is 0 before the last tick and 1 after it.
    pub fn lenses<'a>(
        &self,
        worlds: [&'a World; 2],
        layout: &ScreenLayout,
        tick_fraction: f32,
    ) -> Vec<Lens<'a>> {
        let (world, fraction) = viewer(worlds, tick_fraction);
        let views = match self.viewpoint {
            Some(viewpoint) => vec![(None, views::of_viewpoint(viewpoint, layout))],
            None => self.window_cameras(world, layout, fraction, true),
        };
        let lens = |(camera, view): (Option<Entity>, _)| Lens {
            camera: camera.map(|it| (world, it)),
            view,
        };
        let mut lenses = Vec::from_iter(views.into_iter().map(lens));
        for (world, fraction) in worlds.into_iter().zip([tick_fraction, 1.0]) {
            for (entity, camera) in in_order::<With<DrawTo>>(world) {
                let size = world.get::<DrawTo>(entity).map_or([0; 2], |it| it.size);
                let layout = ScreenLayout::new(None, size.map(f32::from).into(), 1.0);
                let view = self.view_of(world, (entity, camera), &layout, fraction, true);
                lenses.push(Lens {
                    camera: Some((world, entity)),
                    view,
                });
            }
        }
        lenses
    }

    /// The point of the world under a point of the window, through the topmost camera there, or
    /// else the nearest. Shaking is left out, so that it does not spoil a player's aim.
    pub fn world_point(&self, worlds: [&World; 2], view: Vec2, point: Vec2) -> Vec2 {
        let (layout, world) = (self.screen_layout(worlds[0], view), viewer(worlds, 1.0).0);
        let pixel = point * self.display_scale;
        if let Some(viewpoint) = self.viewpoint {
            return views::of_viewpoint(viewpoint, &layout).to_world(pixel);
        } else if world.query_ref::<&Camera, Without<DrawTo>>().is_empty() {
            return layout.to_screen(point);
        }
        let distance = |view_transform: &ViewTransform| {
            pixel
                .max(view_transform.low)
                .min(view_transform.high)
                .distance_squared(pixel)
        };
        let lenses = self.window_cameras(world, &layout, 1.0, false);
        let lenses = lenses.into_iter().rev().map(|lens| lens.1);
        let seeing = lenses.filter(|view_transform| view_transform.visible().0.is_finite());
        let nearest = seeing.min_by(|first, second| distance(first).total_cmp(&distance(second)));
        nearest.map_or(layout.to_screen(point), |view_transform| {
            view_transform.to_world(pixel)
        })
    }

    /// Where the first camera looks.
    pub fn main_viewpoint(&self, worlds: [&World; 2], view: Vec2) -> Viewpoint {
        let layout = ScreenLayout::new(Resolution::of(worlds[0]), view, self.display_scale);
        let view_transform = self.window_cameras(viewer(worlds, 1.0).0, &layout, 1.0, false)[0].1;
        Viewpoint::new(
            view_transform.to_world((view_transform.low + view_transform.high) * 0.5),
            view_transform.scale / self.display_scale,
        )
    }

    fn window_cameras(
        &self,
        world: &World,
        layout: &ScreenLayout,
        tick_fraction: f32,
        shakes: bool,
    ) -> Vec<(Option<Entity>, ViewTransform)> {
        let cameras = in_order::<Without<DrawTo>>(world);
        if cameras.is_empty() {
            return vec![(None, views::of_screen(layout))];
        }
        let lens = |it: (Entity, Camera)| {
            (
                Some(it.0),
                self.view_of(world, it, layout, tick_fraction, shakes),
            )
        };
        cameras.into_iter().map(lens).collect()
    }

    fn view_of(
        &self,
        world: &World,
        (entity, mut camera): (Entity, Camera),
        layout: &ScreenLayout,
        tick_fraction: f32,
        shakes: bool,
    ) -> ViewTransform {
        let back = 1.0 - tick_fraction;
        let delta = world.resource::<Time>().map_or(0.0, Time::delta);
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
            .then(|| goal(world, entity, &camera))
            .flatten()
            .unwrap_or(position);
        if let Some(all) = world.get::<FollowAll>(entity) {
            // The zoom depends on the window's size, so it is found here and is no part of the world.
            let back = Rotation(-angle).direction();
            let reach = (camera.follow.iter().chain(&all.targets)).filter_map(|&target| {
                let [now, shown] =
                    [1.0, tick_fraction].map(|it| interpolated_placement(world, target, it).0);
                Some(
                    back.rotate(middle(world, target, Vec2::ZERO)? + shown - now - center)
                        .abs()
                        + all.margin,
                )
            });
            let half = layout.size * Vec2::new(camera.viewport[2], camera.viewport[3]) * 0.5;
            let fitting = (half / reach.fold(Vec2::splat(1e-6), Vec2::max)).min_element();
            camera.zoom = math::min(camera.zoom, math::max(fitting, all.min_zoom));
        }
        let shake = shake_noise(camera.shake_seconds + back * delta) * camera.shake;
        let shakes = shakes && camera.shake_seconds > 0.0 && shake.is_finite();
        let shake = if shakes { shake } else { Vec2::ZERO };
        views::of_camera(&camera, center, angle, layout).moved(shake)
    }
}

/// The cameras that pass a filter, in the order that they draw.
fn in_order<F: quadrille_ecs::MembershipFilter>(world: &World) -> Vec<(Entity, Camera)> {
    let query = world.query_ref::<(Entity, &Camera), F>();
    let mut cameras = Vec::from_iter(query.iter().map(|(entity, camera)| (entity, *camera)));
    cameras.sort_by_key(|&(entity, camera)| (camera.order, world.spawn_number(entity)));
    cameras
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
