//! The hearts, the coins and the clock. They are in the local world, and read the game.

use quadrille::local::{LocalPrefab, Simulation};
use quadrille::prelude::*;
use quadrille::ui::UiImage;

use crate::checkpoints::Falls;
use crate::course::Stopwatch;
use crate::harm::Hearts;
use crate::pick_ups::{PickUp, Purse};

/// The cells of `things.png`.
const FULL_HEART: u32 = 4;
const EMPTY_HEART: u32 = 5;

/// A label that has `{coins}`, `{clock}` or `{falls}` in it.
#[component]
pub struct Readout;

/// An image that is full while the hero has this many hearts.
#[component]
pub struct HeartIcon(u8);

pub fn update(
    mut labels: Query<&mut Label, With<Readout>>,
    mut icons: Query<(&HeartIcon, &mut UiImage)>,
    simulation: Res<Simulation>,
) {
    let heroes = simulation.query_ref::<(&Purse, &Stopwatch, &Falls, &Hearts), ()>();
    let Some((purse, stopwatch, falls, hearts)) = heroes.iter().next() else {
        return;
    };
    let left = simulation
        .query_ref::<&PickUp, ()>()
        .iter()
        .filter(|it| **it == PickUp::Coin)
        .count();
    let seconds = stopwatch.0 as u32;
    for label in &mut labels {
        label
            .args
            .set("coins", format!("{} of {}", purse.0, purse.0 + left));
        label
            .args
            .set("clock", format!("{}:{:02}", seconds / 60, seconds % 60));
        label.args.set("falls", falls.0);
    }
    for (icon, image) in &mut icons {
        image.0.region = Region::Index(if hearts.0 >= icon.0 {
            FULL_HEART
        } else {
            EMPTY_HEART
        });
    }
}

/// A save from the game's first release has its HUD and its menu in the simulation. They make way for today's.
pub fn replace_saved_widgets(
    (readouts, menus): (Query<Entity, With<Readout>>, Query<Entity, With<Menu>>),
    (locals, tree): (Query<(Entity, &LocalPrefab)>, Tree),
    mut commands: Commands,
) {
    let top = |entity| tree.ancestors(entity).last().unwrap_or(entity);
    let old = Set::from_iter(readouts.iter().chain(menus.iter()).map(top));
    if old.is_empty() {
        return;
    }
    old.iter().for_each(|&entity| commands.despawn(entity));
    if !locals
        .iter()
        .any(|(entity, prefab)| prefab.0 == "hud" && !old.contains(&entity))
    {
        commands.spawn(LocalPrefab("hud".into()));
    }
    if !menus.is_empty() {
        commands.spawn_prefab("paused", ());
    }
}
