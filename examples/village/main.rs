//! A hero runs errands in a village, by himself, and the game ends when he is home again. T stops the day
//! for a talk with the pedlar, who trades.
//!
//! Villagers are made of roles: merchant, quest giver, monster. Each role has its own components and
//! systems, and knows nothing of the others. So a monster that keeps a shop needs no code of its
//! own: `cast` only puts the two bundles in a tuple.

mod cast;
mod combat;
mod errands;
mod items;
mod looks;
mod loot;
mod pedlar;
mod quests;
#[cfg(test)]
mod tests;
mod trade;

use quadrille::local::LocalFrame;
use quadrille::story::StoryVariables;
use quadrille::{asset, prelude::*};

fn is_running(time: Res<Time>) -> bool {
    !time.is_paused()
}

fn app() -> App {
    App::new("Village")
        .resource(Background(Color::rgb(44, 74, 48)))
        .resource(StoryVariables::default())
        .embed(quadrille::embed!("village/assets"))
        .level(asset!("village/assets/market.json"))
        .systems(Start, cast::populate)
        .systems(Tick, (exit_on_escape, loot::roll_tables))
        .systems(Tick, (pedlar::talk, pedlar::trade))
        .systems(Tick, (errands::walk, errands::meet).run_if(is_running))
        .systems(Tick, (quests::offer, quests::reward, trade::sell))
        .systems(
            Tick,
            (combat::provoke, combat::strike, combat::hurt, combat::die).run_if(is_running),
        )
        .systems(
            Tick,
            (loot::pick_up, loot::drop_items, errands::notice_loot),
        )
        .systems(Tick, looks::turn_gray)
        .systems(Draw, (looks::health_bars, looks::badges, looks::belongings))
        .systems(LocalFrame, pedlar::stock_shelves)
        .exit_when(errands::all_done)
}

fn main() -> quadrille::Result {
    app().run_cli()
}
