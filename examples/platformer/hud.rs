//! The hearts, the coins and the clock.

use quadrille::{asset, prelude::*};

use crate::checkpoints::Falls;
use crate::course::Stopwatch;
use crate::harm::{Hearts, MOST_HEARTS};
use crate::pick_ups::{PickUp, Purse};

/// The cells of `things.png`.
const COIN: u32 = 0;
const FULL_HEART: u32 = 4;
const EMPTY_HEART: u32 = 5;

/// What a label shows.
#[component]
#[serde(rename_all = "snake_case")]
pub enum Readout {
    Coins,
    Clock,
    Summary,
}

pub fn update(
    mut labels: Query<(&Readout, &mut Label)>,
    heroes: Query<(&Purse, &Stopwatch, &Falls)>,
    pick_ups: Query<&PickUp>,
) {
    let Some((purse, stopwatch, falls)) = heroes.iter().next() else {
        return;
    };
    let left = pick_ups.iter().filter(|it| **it == PickUp::Coin).count();
    let coins = format!("{} of {}", purse.0, purse.0 + left);
    let seconds = stopwatch.0 as u32;
    let clock = format!("{}:{:02}", seconds / 60, seconds % 60);
    for (readout, label) in &mut labels {
        label.text = match readout {
            Readout::Coins => coins.clone(),
            Readout::Clock => clock.clone(),
            Readout::Summary => format!("Coins: {coins}\nTime: {clock}\nFalls: {}", falls.0),
        };
    }
}

pub fn draw_icons(mut draw: Draw, heroes: Query<&Hearts>) {
    let Some(hearts) = heroes.iter().next() else {
        return;
    };
    let sheet = Sprite::new(asset!("platformer/assets/images/things.png")).with_grid(16, 16);
    let first = vec2(6.0, draw.view().y - 22.0);
    let mut icon = |cell: u32, offset: Vec2| {
        let (sprite, size) = (sheet.with_region(cell), Vec2::splat(16.0));
        (draw.on_screen()).sprite_in(&sprite, first + offset, size, Color::WHITE);
    };
    for heart in 0..MOST_HEARTS {
        let cell = if heart < hearts.0 {
            FULL_HEART
        } else {
            EMPTY_HEART
        };
        icon(cell, vec2(12.0 * f32::from(heart), 0.0));
    }
    icon(COIN, vec2(48.0, 0.0));
}
