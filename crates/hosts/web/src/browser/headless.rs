//! Runs ticks with no picture and no waiting, in slices so that the page stays responsive.

use std::time::Duration;

use quadrille_ecs::Result;
use quadrille_runtime::Game;
use wasm_bindgen::prelude::*;

use super::run::{OnEnd, Run};

const SLICE: Duration = Duration::from_millis(50);

#[wasm_bindgen(js_namespace = ["quadrille", "loop"])]
extern "C" {
    #[wasm_bindgen(js_name = runHeadless)]
    fn hand_over(run: HeadlessRun);
}

/// Hands `game` to the page, which ticks it until it is over, and returns at once.
pub fn run_headless(game: Game, on_end: OnEnd) {
    hand_over(HeadlessRun(Run::new(game, on_end)));
}

#[wasm_bindgen]
struct HeadlessRun(Run);

#[wasm_bindgen]
impl HeadlessRun {
    pub fn step(&mut self) {
        let outcome = run_slice(&mut self.0.game);
        self.0.end_if_due(outcome);
    }
}

fn run_slice(game: &mut Game) -> Result {
    game.start()?;
    let end = game.platform().now() + SLICE;
    // The count ends the slice on a platform whose clock stands still.
    for _ in 0..10_000 {
        if game.is_over() || game.platform().now() >= end {
            break;
        }
        game.tick()?;
    }
    Ok(())
}
