//! Methods of `Game` for making pictures. It runs the `Draw` systems, and a [`Drawer`] does the rest.

use std::time::Duration;

use glam::Vec2;
use quadrille_draw_list::DrawList;
use quadrille_ecs::{Error, Result, Schedule, World};

use super::Game;
use crate::phase::LocalDraw;
use crate::time::Time;

/// Turns a world into a [`DrawList`]. It may change only transient data. The engine's drawing is one,
/// which plug-ins extend with painters.
pub trait Drawer: Send + 'static {
    /// Refuses systems that draw in this other phase than `Draw`.
    fn check_schedule(&self, phase: &str, schedule: &Schedule) -> Result;

    /// Notes where things are before a tick that will be shown, to interpolate from.
    fn remember(&self, world: &mut World) -> Result;

    /// Is called after the systems of every tick.
    fn end_tick(&self, world: &mut World);

    /// Starts a picture of `view` logical pixels in the memory of `list`, before the `Draw` systems,
    /// with the entities of the simulation and of the local world.
    /// `tick_fraction` is 0 just before the last tick and 1 just after it.
    fn begin(
        &self,
        world: &mut World,
        local: &World,
        view: Vec2,
        tick_fraction: f32,
        list: DrawList,
    ) -> Result;

    /// Completes the picture, after the `Draw` systems.
    fn finish(&self, world: &mut World) -> Result<DrawList>;

    /// Makes pictures show the whole level, and gives their size. `None` if it draws nothing.
    fn fit_picture(&self, world: &World) -> Option<Vec2>;

    /// For a point in a window of the size `view`: the size of screen space, and the point in that
    /// and in the world. The second of the worlds is the local one.
    fn locate_pointer(&self, worlds: [&World; 2], view: Vec2, point: Vec2) -> [Vec2; 3];
}

/// Drawing.
impl Game {
    /// Fills `list` with the world as it looks now, between the last two ticks. `view` is the size
    /// of the picture in logical pixels.
    pub fn draw(&mut self, view: Vec2, list: &mut DrawList) -> Result {
        self.start()?;
        let tick_fraction = self.tick_fraction()?;
        self.local.world.window_size = view;
        let drawer = self.plugins.drawer.as_deref().ok_or_else(cannot_draw)?;
        let local = &self.local.world.world;
        drawer.begin(
            &mut self.world,
            local,
            view,
            tick_fraction,
            std::mem::take(list),
        )?;
        let outcome = self.present(|game| {
            game.schedules
                .draw
                .run(&mut game.world)
                .and(game.run_local(LocalDraw))
        });
        let (drawer, world) = self.drawer()?;
        *list = drawer.finish(world)?;
        outcome
    }

    /// The picture of the last tick exactly, at the size of the window. `Frame` runs first, with no
    /// time passing, and every file that is asked for is waited for.
    pub fn draw_still(&mut self) -> Result<DrawList> {
        self.files.assets.clone().with_blocking_loads(|| {
            self.start()?;
            self.clock.interpolating = false;
            self.run_frame_systems(Duration::ZERO)?;
            let mut list = DrawList::default();
            self.draw(self.settings.window_size, &mut list)
                .map(|()| list)
        })
    }

    /// Makes pictures show all that the level draws now, at one pixel a unit or as near as 8,192
    /// pixels a side allow, with no cameras or screen space. It sets the [window's size](Self::window_size).
    /// If the level draws nothing, it changes nothing.
    pub fn fit_picture(&mut self) -> Result {
        self.start()?;
        let (drawer, world) = self.drawer()?;
        self.settings.window_size = drawer
            .fit_picture(world)
            .unwrap_or(self.settings.window_size);
        Ok(())
    }

    /// How far through the last tick a picture is.
    pub(super) fn tick_fraction(&self) -> Result<f32> {
        Ok(match self.clock.interpolating {
            true => self
                .clock
                .pacing
                .progress(self.world.resource::<Time>()?.period()),
            false => 1.0,
        })
    }

    fn drawer(&mut self) -> Result<(&dyn Drawer, &mut World)> {
        Ok((
            self.plugins.drawer.as_deref().ok_or_else(cannot_draw)?,
            &mut self.world,
        ))
    }
}

fn cannot_draw() -> Error {
    Error::new("this game cannot draw\n  help: add `DrawPlugin` to it")
}
