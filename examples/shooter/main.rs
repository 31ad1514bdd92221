//! A space shooter for one player or two. W thrusts, S brakes, A and D turn, Space fires and Escape
//! pauses. A second player has the arrows and Enter, and gamepads and touch screens work too.
//!
//! What things are made of is in `assets/prefabs.json`, and what each sector holds in
//! `assets/levels`. `--level FILE` plays any level, with those prefabs at hand.

mod crew;
mod damage;
mod effects;
mod enemies;
mod files;
mod flight;
mod hud;
mod menus;
mod minimap;
mod power_ups;
mod score;
mod space;
#[cfg(test)]
mod tests;
mod waves;
mod weapons;

use quadrille::local::LocalFrame;
use quadrille::{asset, prelude::*};

const TITLE_LEVEL: &str = asset!("shooter/assets/levels/title.json");
const FIRST_LEVEL: &str = asset!("shooter/assets/levels/sector-1.json");

fn is_running(time: Res<Time>) -> bool {
    !time.is_paused()
}

/// They are moved in from the corners, which have the gauges and the spare ships.
fn touch_controls() -> TouchControls {
    let stick = TouchControl::stick(flight::LEFT, flight::RIGHT, flight::BRAKE, flight::THRUST);
    let fire = TouchControl::button(weapons::FIRE, "Fire").with_size(96.0);
    let pause = TouchControl::button(menus::PAUSE, "II").at(Side::TopRight);
    TouchControls::new([
        stick.with_offset(0.0, 24.0),
        fire.with_offset(0.0, 24.0),
        pause.with_size(44.0).with_offset(0.0, -12.0),
    ])
}

/// The game, with no level yet.
fn app() -> App {
    let arrivals = (
        waves::send,
        waves::let_in,
        crew::launch,
        crew::dismiss,
        crew::relaunch,
        crew::fit_out,
    );
    let moves = (
        enemies::wake,
        enemies::hunt,
        enemies::avoid_planets,
        flight::fly,
        space::pull,
        space::wrap.run_if(space::has_edges),
    );
    let shots = (
        weapons::fire_by_players,
        weapons::fire_by_enemies,
        weapons::strike,
    );
    let harm = (damage::recharge, damage::collide, damage::absorb);
    let deaths = (score::award, power_ups::drop, crew::mourn, damage::break_up);
    let power = (
        power_ups::offer_mortality,
        power_ups::collect,
        power_ups::reappear,
        power_ups::solidify,
        power_ups::set_free,
    );
    App::new("Shooter")
        .icon(asset!("shooter/assets/images/icon.png"))
        .window_size(space::SIZE.x as u32, space::SIZE.y as u32)
        .resource(Resolution::new(
            space::SIZE.x,
            space::SIZE.y,
            Scaling::Letterbox,
        ))
        .resource(crew::Crew::default())
        .resource(score::Score::default())
        .actions([
            flight::THRUST,
            flight::BRAKE,
            flight::LEFT,
            flight::RIGHT,
            weapons::FIRE,
            menus::PAUSE,
        ])
        .resource(touch_controls())
        .embed(quadrille::embed!("shooter/assets"))
        .locales("shooter/assets/locales", "en")
        .setup(|game| game.spawn_level(asset!("shooter/assets/prefabs.json")))
        .setup(|game| game.spawn_level(asset!("shooter/assets/menus.json")))
        .setup(menus::set_default_volumes)
        .systems(Start, crew::board_a_bare_ship)
        .systems(
            Tick,
            (arrivals, moves, shots, harm, deaths, power).run_if(is_running),
        )
        .systems(
            Tick,
            (
                score::cool.run_if(is_running),
                crew::end_game,
                effects::show_flames,
            ),
        )
        .systems(
            Tick,
            (
                hud::replace_saved_widgets,
                menus::choose,
                menus::mind_the_window,
                menus::report_saves,
                menus::stop_time,
            ),
        )
        .systems(
            Draw,
            (
                space::draw_sky,
                effects::draw_auras,
                hud::draw_hurts,
                minimap::draw_marks,
            ),
        )
        .systems(
            LocalFrame,
            (
                menus::pause,
                menus::quit,
                menus::show_news,
                score::keep_best,
            ),
        )
        .systems(
            LocalFrame,
            (
                hud::show_news,
                hud::add_gauges,
                hud::fill_gauges,
                hud::fill_labels,
            ),
        )
}

fn main() -> quadrille::Result {
    app().preload(files::PRELOADED).level(TITLE_LEVEL).run_cli()
}
