//! What shows in the window. Above each villager is its health, and beside it a badge for each
//! role: gold for a shop, cyan for a quest, red for hostility. The hero's items are at the bottom.

use crate::combat::{Dead, Health, Hostile};
use crate::errands::Errands;
use crate::items::{Inventory, Item};
use crate::quests::Quest;
use crate::trade::Shop;
use quadrille::prelude::*;

pub fn color_of(item: Item) -> Color {
    match item {
        Item::Coin => Color::YELLOW,
        Item::Bread => Color::ORANGE,
        Item::Sword => Color::rgb(170, 190, 210),
        Item::Potion => Color::MAGENTA,
        Item::Pelt => Color::rgb(140, 90, 50),
        Item::Fang => Color::WHITE,
        Item::Gem => Color::CYAN,
    }
}

pub fn stack(item: Item) -> impl Bundle {
    (Size::new(10.0, 10.0), Anchor::CENTER, color_of(item))
}

pub fn turn_gray(fallen: Entered<With<Dead>>, mut colors: Column<Color>) -> Result {
    fallen
        .iter()
        .try_for_each(|entity| colors.insert(entity, Color::GRAY))
}

pub fn health_bars(mut draw: Draw, living: Query<(&Position, &Health), Without<Dead>>) {
    for (position, health) in &living {
        let (corner, size) = (position.0 + vec2(-14.0, 18.0), vec2(28.0, 4.0));
        let share = health.current as f32 / health.max as f32;
        draw.rect(corner, size, Color::BLACK);
        draw.rect(corner, size * vec2(share, 1.0), Color::LIME);
    }
}

type Roles<'a> = (Option<&'a Shop>, Option<&'a Quest>, Option<&'a Hostile>);

pub fn badges(mut draw: Draw, living: Query<(&Position, Roles), Without<Dead>>) {
    for (position, (shop, quest, hostile)) in &living {
        let colors = [
            shop.map(|_| Color::YELLOW),
            quest.map(|_| Color::CYAN),
            hostile.map(|_| Color::RED),
        ];
        for (row, color) in colors.into_iter().flatten().enumerate() {
            draw.rect(
                position.0 + vec2(17.0, 6.0 - 10.0 * row as f32),
                Vec2::splat(8.0),
                color,
            );
        }
    }
}

pub fn belongings(mut draw: Draw, heroes: Query<&Inventory, With<Errands>>) {
    let stacks = heroes.iter().flat_map(|inventory| &inventory.0);
    let items = stacks.flat_map(|(&item, &count)| (0..count).map(move |_| item));
    for (place, item) in items.enumerate() {
        draw.rect(
            vec2(10.0 + 10.0 * place as f32, 10.0),
            vec2(8.0, 14.0),
            color_of(item),
        );
    }
}
