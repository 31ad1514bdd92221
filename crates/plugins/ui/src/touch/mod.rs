//! On-screen sticks and buttons for a touch screen. Unlike widgets they belong to the machine: they
//! turn fingers into actions before a tick, as the bindings do with keys.

mod controls;
mod grips;
mod painting;
mod placing;

use quadrille_draw::{GameDrawing, Sprite};
use quadrille_ecs::{IntoSystems, Result};
use quadrille_formats::spelling::quoted;
use quadrille_input::Bindings;
use quadrille_runtime::{Flag, Game, Phase};

pub use controls::{TouchControl, TouchControls};

/// Adds what works, draws and checks a game's [`TouchControls`].
pub(crate) fn add_to(game: &mut Game) -> Result {
    game.transients_mut().resource_or_default::<grips::Grips>();
    game.controls().set_touch_handler(grips::follow_fingers);
    game.add_check(|game| {
        let images = declared(game).iter().filter_map(|control| control.image);
        game.request_drawn_files(&Vec::from_iter(images.map(Sprite::new)), &[]);
        Ok(())
    });
    game.add_problem_source(problems);
    let help = "Have the mouse stand in for a finger, and show the touch controls";
    game.add_flag(Flag::switch("mouse-as-touch", help, |game| {
        game.controls().set_mouse_as_touch(true);
        game.controls().set_using_touch(true);
        Ok(())
    }))?;
    let paint = painting::paint.named("quadrille:paint_touch_controls");
    game.add_systems(Phase::LATE_DRAW, paint)
}

fn declared(game: &Game) -> &[TouchControl] {
    let controls = game.world().find_resource::<TouchControls>();
    controls.map_or(&[], |controls| &controls.0)
}

fn problems(game: &Game) -> Vec<String> {
    let bindings = game.world().find_resource::<Bindings>();
    let known = bindings.map_or(&[][..], Bindings::actions);
    let mut problems = Vec::new();
    for (index, control) in declared(game).iter().enumerate() {
        if !control.has_place() {
            problems.push(format!(
                "touch control {index} is left out: it needs a finite offset, and a finite size above 0"
            ));
        }
        for action in control.actions().filter(|action| !known.contains(action)) {
            problems.push(format!(
                "touch control {index} has unknown action {}\n  help: declare it with `App::actions`",
                quoted(action.name())
            ));
        }
    }
    problems
}
