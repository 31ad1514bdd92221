//! Joins drawing to a game.

use std::sync::{Arc, Mutex, PoisonError};

use glam::Vec2;
use quadrille_assets::Assets;
use quadrille_camera::interpolation::{forget_teleports, remember_poses};
use quadrille_camera::{Camera, ScreenLayout, Viewpoint, move_cameras, track};
use quadrille_draw_list::DrawList;
use quadrille_ecs::prelude::*;
use quadrille_effects::{DrawTo, EffectsPlugin};
use quadrille_formats::asset_path::AssetPath;
use quadrille_math as math;
use quadrille_runtime::{Drawer, Game, Phase, Plugin};
use quadrille_space::Pose;

use crate::draw::{
    Background, Canvas, DrawListBuilder, Drawn, Icons, Painter, Pen, ShadowOutline, Sprite, Text,
    TextMeasure, Typesetter, record_trails, reveal,
};

/// Every desktop's graphics device can draw a picture this wide.
const LONGEST_FITTED_SIDE: f32 = 8192.0;

/// Draws the world's entities, moves its cameras, and lets `Draw` systems draw.
pub struct DrawPlugin;

impl Plugin for DrawPlugin {
    const NAME: &str = "quadrille:draw";

    fn build(self, game: &mut Game) -> Result {
        game.add_plugin(EffectsPlugin)?;
        game.require_resource::<Background>();
        game.transients_mut().insert_resource(Canvas::default());
        game.transients_mut().resource_or_default::<Drawing>();
        if !game.has_drawer() {
            game.set_drawer(EntityDrawer);
        }
        game.add_check(|game| {
            let world = game.world();
            let icons = world
                .find_resource::<Icons>()
                .into_iter()
                .flat_map(|it| it.0.values());
            let sprites = Vec::from_iter(
                world
                    .query_ref::<&Sprite, ()>()
                    .iter()
                    .chain(icons)
                    .copied(),
            );
            let fonts = Vec::from_iter(world.query_ref::<&Text, ()>().iter().map(|it| it.font));
            game.request_drawn_files(&sprites, &fonts);
            with_builder(world, |it| it.request_effects(world, game.assets()));
            Ok(())
        });
        game.add_problem_source(|game| with_builder(game.world(), |builder| builder.problems()));
        game.transients_mut().resource_or_default::<TextMeasure>();
        game.keep_from_ticks::<TextMeasure>();
        game.share_with_local::<Canvas>();
        game.share_with_local::<TextMeasure>();
        game.share_with_local::<LocalScreen>();
        game.add_local_hook(|game| {
            let (window_size, cameras) = (
                game.local_setup().window_size,
                LocalCameras::of(game.local_world()),
            );
            game.transients_mut().insert_resource(cameras);
            describe_screen(game.transients_mut(), window_size);
            Ok(())
        });
        game.add_systems(
            Phase::ANIMATION.in_local_world(),
            track.named("quadrille:track"),
        )?;
        for world in [std::convert::identity, Phase::in_local_world] {
            let animate = (
                record_trails.named("quadrille:record_trails"),
                reveal.named("quadrille:reveal"),
            );
            game.add_systems(world(Phase::ANIMATION), animate)?;
            game.add_systems(
                world(Phase::CAMERAS),
                move_cameras.named("quadrille:move_cameras"),
            )?;
        }
        Ok(())
    }
}

/// For local systems: where screen space lies in the window.
#[resource(name = "quadrille:local_screen", transient)]
#[derive(Clone, Copy, Default)]
pub struct LocalScreen(pub ScreenLayout);

/// Where the local world's cameras are, which sounds are heard from.
#[resource(name = "quadrille:local_cameras", transient)]
pub struct LocalCameras(pub Vec<Vec2>);

impl LocalCameras {
    fn of(local: &World) -> Self {
        let cameras = local.query_ref::<Entity, (With<Camera>, Without<DrawTo>)>();
        Self(
            cameras
                .iter()
                .filter_map(|it| Some(Pose::of(local, it)?.position()))
                .collect(),
        )
    }
}

/// Brings up to date what local systems know of the screen and its fonts.
fn describe_screen(world: &mut World, window_size: Vec2) {
    let layout = with_builder(world, |it| it.view_state.screen_layout(world, window_size));
    *world.resource_or_default() = LocalScreen(layout);
    TextMeasure::refresh(world);
}

/// Has a lock so that the builder can change while it reads the world that holds it.
#[resource(name = "quadrille:drawing", transient)]
#[derive(Default)]
struct Drawing(Mutex<DrawListBuilder>);

/// Lends the world's builder, or a new one if the game does not draw.
fn with_builder<T>(world: &World, body: impl FnOnce(&mut DrawListBuilder) -> T) -> T {
    match world.find_resource::<Drawing>() {
        Some(drawing) => body(&mut drawing.0.lock().unwrap_or_else(PoisonError::into_inner)),
        None => body(&mut DrawListBuilder::default()),
    }
}

fn builder_mut(game: &mut Game) -> &mut DrawListBuilder {
    let drawing = game.transients_mut().resource_or_default::<Drawing>();
    drawing.0.get_mut().unwrap_or_else(PoisonError::into_inner)
}

struct EntityDrawer;

impl Drawer for EntityDrawer {
    /// What a system draws in any other phase would be lost.
    fn check_schedule(&self, phase: &str, schedule: &Schedule) -> Result {
        schedule.user_of::<Canvas>().map_or(Ok(()), |key| {
            Err(Error::new(format!(
                "system `{key}` takes `Draw`, but is in `{phase}`\n  \
                 help: add it with `.systems(Draw, …)`"
            )))
        })
    }

    fn remember(&self, world: &mut World) -> Result {
        with_builder(world, |builder| builder.view_state.remember_zooms(world));
        remember_poses(world)
    }

    fn end_tick(&self, world: &mut World) {
        forget_teleports(world);
    }

    fn begin(
        &self,
        world: &mut World,
        local: &World,
        view: Vec2,
        tick_fraction: f32,
        list: DrawList,
    ) -> Result {
        describe_screen(world, view);
        let assets = world.resource::<Assets>()?;
        *world.resource_mut()? = with_builder(world, |builder| {
            builder.view_state.refit(view);
            builder.begin([world, local], assets, tick_fraction, view, list)
        });
        Ok(())
    }

    fn finish(&self, world: &mut World) -> Result<DrawList> {
        let canvas = std::mem::take(world.resource_mut()?);
        Ok(with_builder(world, |builder| builder.finish(world, canvas)))
    }

    fn fit_picture(&self, world: &World) -> Option<Vec2> {
        let (center, size) = level_rectangle(world)?;
        let zoom = math::min(LONGEST_FITTED_SIDE / size.max_element(), 1.0);
        if zoom < 1.0 {
            let Vec2 { x, y } = size;
            tracing::warn!("the level is {x}×{y}, so its picture is scaled by {zoom}");
        }
        with_builder(world, |builder| {
            builder.view_state.fitted = None;
            builder.view_state.viewpoint = Some(Viewpoint::new(center, zoom));
        });
        Some((size * zoom).round().max(Vec2::ONE))
    }

    fn locate_pointer(
        &self,
        worlds @ [world, _]: [&World; 2],
        view: Vec2,
        point: Vec2,
    ) -> [Vec2; 3] {
        with_builder(world, |DrawListBuilder { view_state, .. }| {
            let layout = view_state.screen_layout(world, view);
            let in_world = view_state.world_point(worlds, view, point);
            [layout.size, layout.to_screen(point), in_world]
        })
    }
}

/// The middle and the size of the level, whose edges are on whole units.
fn level_rectangle(world: &World) -> Option<(Vec2, Vec2)> {
    let assets = world.find_resource::<Assets>()?;
    let measure = || with_builder(world, |builder| builder.level_bounds(world, assets));
    let (low, high) = assets.with_blocking_loads(measure)?;
    // An error of rounding must not add a row of pixels.
    let (low, high) = ((low + 1e-3).floor(), (high - 1e-3).ceil());
    let (center, size) = (low * 0.5 + high * 0.5, high - low);
    (size.is_finite() && size.min_element() > 0.0).then_some((center, size))
}

/// What plug-ins, hosts and tools can ask of a [`Game`]'s drawing.
pub trait GameDrawing {
    /// Has `paint` draw each holder of `T`, once for each camera, at the entity's place in the order.
    fn add_painter<T: Component>(&mut self, paint: fn(&T, &mut Pen));

    /// Has `add` give the outline with which a holder of `T` casts shadows, where it or an ancestor has
    /// `CastsShadow`. If that returns `false`, the entity's other components decide.
    fn add_shadow_caster<T: Component>(
        &mut self,
        add: fn(&T, &World, Entity, &mut ShadowOutline) -> bool,
    );

    /// Sets what lays out text. With none, no text is drawn.
    fn set_typesetter(&mut self, typesetter: impl Typesetter + 'static);

    /// Sets the physical pixels to a logical one, which is 1 until a window says otherwise. Pictures
    /// are then that many times as wide and high, and as much sharper.
    fn set_display_scale(&mut self, scale: f32);

    /// As [`Game::fit_picture`], but by zooming, at whatever size the window has.
    fn fit_to_window(&mut self) -> Result;

    /// Looks from here in place of the world's cameras, or with `None` through those again.
    fn set_viewpoint(&mut self, viewpoint: Option<Viewpoint>);

    /// What was last [set](Self::set_viewpoint).
    fn viewpoint(&self) -> Option<Viewpoint>;

    /// Where the world's first camera looks, in a window of this logical size.
    fn main_viewpoint(&self, view: Vec2) -> Viewpoint;

    /// The entities that draw something in the world, from back to front.
    fn drawn(&self) -> Vec<Drawn>;

    /// Forgets the mistakes that drawing has found. The next picture finds those that remain.
    fn forget_drawing_problems(&mut self);

    /// Asks for the files of these sprites and for these fonts, as a [check](Game::add_check) does
    /// for what may come to be drawn. Any faults then show in [`Game::problems`].
    fn request_drawn_files(&self, sprites: &[Sprite], fonts: &[AssetPath]);
}

impl GameDrawing for Game {
    fn add_painter<T: Component>(&mut self, paint: fn(&T, &mut Pen)) {
        builder_mut(self).painters.push(Painter::of(paint));
    }

    fn add_shadow_caster<T: Component>(
        &mut self,
        add: fn(&T, &World, Entity, &mut ShadowOutline) -> bool,
    ) {
        (builder_mut(self).shadow_casters).push(Box::new(move |world, entity, outline| {
            world
                .get(entity)
                .is_some_and(|value| add(value, world, entity, outline))
        }));
    }

    fn set_typesetter(&mut self, typesetter: impl Typesetter + 'static) {
        let typesetter: Arc<Mutex<dyn Typesetter>> = Arc::new(Mutex::new(typesetter));
        builder_mut(self).resources.text.typesetter = Some(Arc::clone(&typesetter));
        self.transients_mut()
            .resource_or_default::<TextMeasure>()
            .context
            .typesetter = Some(typesetter);
    }

    fn forget_drawing_problems(&mut self) {
        builder_mut(self).forget_problems();
    }

    fn set_display_scale(&mut self, scale: f32) {
        let scale = if scale.is_normal() { scale.abs() } else { 1.0 };
        builder_mut(self).view_state.display_scale = scale;
    }

    fn fit_to_window(&mut self) -> Result {
        self.start()?;
        if let Some((center, size)) = level_rectangle(self.world()) {
            let (window, viewpoint) = (self.window_size(), Viewpoint::new(center, 1.0));
            let view_state = &mut builder_mut(self).view_state;
            (view_state.viewpoint, view_state.fitted) = (Some(viewpoint), Some((viewpoint, size)));
            view_state.refit(window);
        }
        Ok(())
    }

    fn set_viewpoint(&mut self, viewpoint: Option<Viewpoint>) {
        builder_mut(self).view_state.viewpoint = viewpoint;
    }

    fn viewpoint(&self) -> Option<Viewpoint> {
        with_builder(self.world(), |builder| builder.view_state.viewpoint)
    }

    fn main_viewpoint(&self, view: Vec2) -> Viewpoint {
        let world = self.world();
        with_builder(world, |it| {
            it.view_state
                .main_viewpoint([world, self.local_world()], view)
        })
    }

    fn drawn(&self) -> Vec<Drawn> {
        with_builder(self.world(), |it| it.drawn(self.world(), self.assets()))
    }

    fn request_drawn_files(&self, sprites: &[Sprite], fonts: &[AssetPath]) {
        let (world, assets) = (self.world(), self.assets());
        with_builder(world, |it| it.request(world, assets, sprites, fonts));
    }
}
