//! Prints the engine's rows, or those that the arguments name.

mod crowd;
mod drawing;
mod rollback;
mod widgets;

use bench_engine::{Rounds, peer};
use quadrille::Result;

use drawing::Extra;

fn main() -> Result {
    let named = Vec::from_iter(std::env::args().skip(1).filter(|name| name != "--alone"));
    let is_wanted = |row: &str| named.is_empty() || named.iter().any(|name| name == row);
    println!(
        "| workload | Quadrille | the others, and their time over Quadrille's |\n|---|---|---|"
    );
    if is_wanted("sprites") {
        Rounds::default()
            .entry("Quadrille", drawing::sprites(Extra::Nothing)?)
            .program("Bevy", &mut peer("bevy", &["sprites"]))?
            .program("macroquad", &mut peer("macroquad", &[]))?
            .print("sprites")?;
    }
    if is_wanted("sprites_sorted") {
        Rounds::default()
            .entry("Quadrille", drawing::sprites(Extra::YSort)?)
            .program("Bevy", &mut peer("bevy", &["sprites_sorted"]))?
            .print("sprites_sorted")?;
    }
    if is_wanted("materials") {
        Rounds::default()
            .entry("Quadrille", drawing::sprites(Extra::Material)?)
            .entry("plain sprites", drawing::sprites(Extra::Nothing)?)
            .program("Bevy", &mut peer("bevy", &["materials"]))?
            .print("materials")?;
    }
    if is_wanted("tiles") {
        Rounds::default()
            .entry("2,000×2,000", drawing::tiles(2000, 2000)?)
            .entry("a screenful", drawing::tiles(100, 75)?)
            .print("tiles")?;
    }
    if is_wanted("labels") {
        Rounds::default()
            .entry("Quadrille", widgets::labels()?)
            .program("bevy_ui", &mut peer("bevy", &["labels"]))?
            .print("labels")?;
    }
    if is_wanted("list") {
        Rounds::default()
            .entry("10,000 rows", widgets::list(10_000)?)
            .entry("1,000 rows", widgets::list(1000)?)
            .print("list")?;
    }
    for (row, threads) in [("crowd", 1), ("crowd_2t", 2)] {
        if is_wanted(row) {
            Rounds::default()
                .entry("Quadrille", crowd::rounds(threads)?)
                .program("bevy_ecs", &mut peer("bevy", &[row]))?
                .print(row)?;
        }
    }
    if is_wanted("rollback") {
        Rounds::default()
            .entry("Quadrille", rollback::rounds()?)
            .program("bevy_ggrs", &mut peer("bevy", &["rollback"]))?
            .print("rollback")?;
    }
    Ok(())
}
