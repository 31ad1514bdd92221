//! The game as the page sees it: an object with a method for each frame and each kind of event.

use glam::{UVec2, Vec2};
use quadrille_draw::GameDrawing;
use quadrille_ecs::Result;
use quadrille_runtime::Game;
use quadrille_window::WindowDriver;
use wasm_bindgen::prelude::*;

use super::run::{OnEnd, Run};
use super::screen::Screen;
use super::window::PageWindow;

#[wasm_bindgen(js_namespace = ["quadrille", "loop"])]
extern "C" {
    #[wasm_bindgen(js_name = runInPage)]
    fn hand_over(host: Host);
}

/// Hands `game` to the page, which plays it until it is over, and returns at once.
pub fn run_in_page(game: Game, on_end: OnEnd) {
    let mut run = Run::new(game, on_end);
    match WindowDriver::new(&mut run.game) {
        Ok(driver) => hand_over(Host {
            run,
            driver,
            screen: Screen::default(),
            view: Vec2::ONE,
        }),
        Err(error) => run.end_if_due(Err(error)),
    }
}

/// `page/host.d.ts` declares its methods for the page's scripts.
#[wasm_bindgen]
pub(super) struct Host {
    pub(super) run: Run,
    pub(super) driver: WindowDriver,
    screen: Screen,
    /// The canvas's size in logical pixels.
    view: Vec2,
}

#[wasm_bindgen]
impl Host {
    /// Runs and draws a frame, on a canvas of this many physical pixels, of which `scale` make a
    /// logical one. Returns whether there was a device to draw with.
    pub fn frame(&mut self, width: u32, height: u32, scale: f32) -> bool {
        let outcome = self.run_frame(UVec2::new(width, height), scale);
        let has_drawn = matches!(outcome, Ok(true));
        self.end_frame(outcome.map(drop));
        has_drawn
    }

    /// Runs a frame that nobody sees.
    #[wasm_bindgen(js_name = hiddenFrame)]
    pub fn hidden_frame(&mut self) {
        let game = &mut self.run.game;
        let before = game.tick_count();
        let mut outcome = game.frame();
        // A tab that is closing gets only this frame, so it needs a tick in which to save.
        if outcome.is_ok() && game.tick_count() == before && !game.is_in_match() && !game.is_over()
        {
            outcome = game.tick();
        }
        self.end_frame(outcome);
        // A hidden tab may be ended without notice.
        self.keep_settings();
    }

    /// Whether other players depend on this game's ticks, so that it must not pause.
    #[wasm_bindgen(js_name = isInMatch)]
    pub fn is_in_match(&self) -> bool {
        self.run.game.is_in_match()
    }
}

impl Host {
    pub(super) fn game(&mut self) -> &mut Game {
        &mut self.run.game
    }

    pub(super) fn view(&self) -> Vec2 {
        self.view
    }

    fn end_frame(&mut self, outcome: Result) {
        self.driver.update(&mut self.run.game, &mut PageWindow);
        if outcome.is_err() || self.run.game.is_over() {
            self.keep_settings();
        }
        self.run.end_if_due(outcome);
    }

    fn run_frame(&mut self, pixels: UVec2, scale: f32) -> Result<bool> {
        let game = &mut self.run.game;
        let can_draw = self.screen.is_ready(game)? && pixels.min_element() > 0;
        // A player who can see nothing must not lose the game meanwhile.
        if can_draw || game.is_in_match() {
            self.view = pixels.as_vec2() / scale;
            self.driver.report_size(game, self.view);
            game.set_display_scale(scale);
            game.frame()?;
        }
        if can_draw {
            self.screen.draw(game, self.view, pixels.to_array())?;
        }
        Ok(can_draw)
    }
}
