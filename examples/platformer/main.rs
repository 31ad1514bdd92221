//! A platformer on a Tiled map. A and D run, Space jumps, S drops through a plank and Escape pauses.
//! The arrows, gamepads and touch screens work too.
//!
//! The map's objects become the prefabs of `assets/prefabs.json`. `--level FILE` plays another map.

mod caves;
mod checkpoints;
mod course;
mod effects;
mod harm;
mod hero;
mod hud;
mod looks;
mod menus;
mod pick_ups;
mod sounds;
#[cfg(test)]
mod tests;

use quadrille::local::LocalFrame;
use quadrille::{asset, prelude::*};

const MEADOW: &str = asset!("platformer/assets/meadow.tmx");

fn is_running(time: Res<Time>) -> bool {
    !time.is_paused()
}

fn touch_controls() -> TouchControls {
    let pause = TouchControl::button(menus::PAUSE, "II").at(Side::TopRight);
    TouchControls::new([
        TouchControl::stick(hero::LEFT, hero::RIGHT, hero::DROP, None),
        TouchControl::button(hero::JUMP, "Jump").with_size(96.0),
        // Below the clock.
        pause.with_size(44.0).with_offset(0.0, -28.0),
    ])
}

/// The game, with no map yet.
fn app() -> App {
    let set_up = (
        course::greet_hero,
        course::start_lifts,
        checkpoints::mark_start,
    );
    let moves = (hero::run, hero::jump, hero::drop_through, hero::land);
    let finds = (pick_ups::collect, checkpoints::raise_flags, course::finish);
    let harm = (
        harm::meet_enemies,
        harm::meet_hazards,
        harm::wound,
        harm::recover,
        checkpoints::fall,
        checkpoints::come_back,
    );
    let looks = (
        looks::grow_bored,
        looks::choose_clip,
        looks::face_ahead,
        caves::dim_daylight,
    );
    App::new("Platformer")
        .window_size(960, 540)
        .actions([
            hero::LEFT,
            hero::RIGHT,
            hero::JUMP,
            hero::DROP,
            menus::PAUSE,
        ])
        .resource(touch_controls())
        .embed(quadrille::embed!("platformer/assets"))
        .preload(sounds::ALL)
        .setup(|game| game.spawn_level(asset!("platformer/assets/prefabs.json")))
        .systems(Tick, set_up)
        .systems(
            Tick,
            (course::keep_time, moves, finds, harm, looks).run_if(is_running),
        )
        .systems(
            Tick,
            (
                hud::replace_saved_widgets,
                menus::pause,
                menus::choose,
                menus::stop_time,
            ),
        )
        .systems(LocalFrame, hud::update)
}

fn main() -> quadrille::Result {
    app().level(MEADOW).run_cli()
}
