//! Methods of `Game` for drawing: building draw lists, fitting the view to a level, and mapping
//! between the window and the world.

use std::time::Duration;

use glam::Vec2;
use quadrille_ecs::{Component, Result};

use super::Game;
use crate::animation::missing_clips;
use crate::{AssetPath, DrawList, Drawn, Pen, ScreenLayout, Time, Typesetter, Viewpoint, math};

/// Every desktop's graphics device can draw a picture this wide.
const LONGEST_FITTED_SIDE: f32 = 8192.0;

/// Drawing.
impl Game {
    /// Fills `list` with the world as it looks now, between the last two ticks. `view` is the size
    /// of the picture in logical pixels.
    pub fn draw(&mut self, view: Vec2, list: &mut DrawList) -> Result {
        self.start()?;
        let period = self.world.resource::<Time>()?.period();
        let tick_fraction = if self.interpolating {
            self.pacing.progress(period)
        } else {
            1.0
        };
        self.list_builder.view_state.refit(view);
        let canvas = (self.list_builder).begin(
            &self.world,
            &self.assets,
            tick_fraction,
            view,
            std::mem::take(list),
        );
        *self.world.resource_mut()? = canvas;
        let outcome = self.present(|game| game.draw.run(&mut game.world));
        let canvas = std::mem::take(self.world.resource_mut()?);
        *list = self.list_builder.finish(&self.world, canvas);
        outcome
    }

    /// The picture of the last tick exactly, at the size of the window. `Frame` runs first, with no
    /// time passing, and every file that is asked for is waited for.
    pub fn draw_still(&mut self) -> Result<DrawList> {
        self.assets.clone().with_blocking_loads(|| {
            self.start()?;
            self.run_frame_systems(Duration::ZERO)?;
            self.interpolating = false;
            let mut list = DrawList::default();
            self.draw(self.window_size, &mut list).map(|()| list)
        })
    }

    /// Sets the physical pixels to a logical one, which is 1 until a window says otherwise. Pictures
    /// are then that many times as wide and high, and as much sharper.
    #[doc(hidden)]
    pub fn set_display_scale(&mut self, scale: f32) {
        self.list_builder.view_state.display_scale =
            if scale.is_normal() { scale.abs() } else { 1.0 };
    }

    /// Makes pictures show all that the level draws now, at one pixel a unit or as near as 8,192
    /// pixels a side allow, with no cameras or screen space. It sets the [window's size](Self::window_size).
    /// If the level draws nothing, it changes nothing.
    pub fn fit_picture(&mut self) -> Result {
        if let Some((center, size)) = self.level_rectangle()? {
            let zoom = math::min(LONGEST_FITTED_SIDE / size.max_element(), 1.0);
            if zoom < 1.0 {
                tracing::warn!(
                    "the level is {}×{}, so its picture is scaled by {zoom}",
                    size.x,
                    size.y
                );
            }
            self.list_builder.view_state.fitted = None;
            self.window_size = (size * zoom).round().max(Vec2::ONE);
            self.set_viewpoint(Some(Viewpoint::new(center, zoom)));
        }
        Ok(())
    }

    /// As [`fit_picture`](Self::fit_picture), but by zooming, at whatever size the window has.
    #[doc(hidden)]
    pub fn fit_to_window(&mut self) -> Result {
        if let Some((center, size)) = self.level_rectangle()? {
            let (view_state, viewpoint) = (
                &mut self.list_builder.view_state,
                Viewpoint::new(center, 1.0),
            );
            (view_state.viewpoint, view_state.fitted) = (Some(viewpoint), Some((viewpoint, size)));
            view_state.refit(self.window_size);
        }
        Ok(())
    }

    /// The middle and the size of the level, whose edges are on whole units.
    fn level_rectangle(&mut self) -> Result<Option<(Vec2, Vec2)>> {
        self.start()?;
        let bounds = (self.assets)
            .with_blocking_loads(|| self.list_builder.level_bounds(&self.world, &self.assets));
        // An error of rounding must not add a row of pixels.
        let whole = bounds.map(|(low, high)| ((low + 1e-3).floor(), (high - 1e-3).ceil()));
        let frame = whole.map(|(low, high)| (low * 0.5 + high * 0.5, high - low));
        Ok(frame.filter(|(_, size)| size.is_finite() && size.min_element() > 0.0))
    }

    /// Has `paint` draw each holder of `T`, once for each camera, at the entity's place in the order.
    #[doc(hidden)]
    pub fn add_painter<T: Component>(&mut self, paint: fn(&T, &mut Pen)) {
        self.list_builder.add_painter(paint);
    }

    #[doc(hidden)]
    pub fn set_typesetter(&mut self, typesetter: impl Typesetter + 'static) {
        self.list_builder.set_typesetter(typesetter);
    }

    /// Looks from here in place of the world's cameras, or with `None` through those again.
    #[doc(hidden)]
    pub fn set_viewpoint(&mut self, viewpoint: Option<Viewpoint>) {
        self.list_builder.view_state.viewpoint = viewpoint;
    }

    /// What was last [set](Self::set_viewpoint).
    #[doc(hidden)]
    pub fn viewpoint(&self) -> Option<Viewpoint> {
        self.list_builder.view_state.viewpoint
    }

    /// Where the world's first camera looks, in a window of this logical size.
    #[doc(hidden)]
    pub fn main_viewpoint(&self, view: Vec2) -> Viewpoint {
        self.list_builder
            .view_state
            .main_viewpoint(&self.world, view)
    }

    /// Where screen space lies in a window of this logical size.
    #[doc(hidden)]
    pub fn screen_layout(&self, view: Vec2) -> ScreenLayout {
        self.list_builder
            .view_state
            .screen_layout(&self.world, view)
    }

    /// The point of the world under a point of a window of this logical size.
    #[doc(hidden)]
    pub fn world_point(&self, view: Vec2, point: Vec2) -> Vec2 {
        self.list_builder
            .view_state
            .world_point(&self.world, view, point)
    }

    /// The entities that draw something in the world, from back to front.
    #[doc(hidden)]
    pub fn drawn(&mut self) -> Vec<Drawn> {
        self.list_builder.drawn(&self.world, &self.assets)
    }

    /// What is wrong with the regions of the sprites that have been drawn, and with the names of clips.
    #[doc(hidden)]
    pub fn sprite_problems(&self) -> Vec<String> {
        [self.list_builder.problems(), missing_clips(&self.world)].concat()
    }

    /// Requests the files of everything that may be drawn, including what is out of view, every
    /// frame of each clip, and `more_fonts`. Any faults then show in the assets' problems and in
    /// [`sprite_problems`](Self::sprite_problems).
    #[doc(hidden)]
    pub fn try_drawn_files(&mut self, more_fonts: &[AssetPath]) {
        (self.assets).with_blocking_loads(|| {
            self.list_builder
                .try_files(&self.world, &self.assets, more_fonts)
        });
    }
}
