//! The roles, as bundles, and the villagers who are made of them.

use crate::combat::{Attack, Health, Hostile};
use crate::errands::{Errand, Errands};
use crate::items::{Inventory, Item};
use crate::loot::{LootTable, Lootable};
use crate::quests::Quest;
use crate::trade::{Shop, ShoppingList};
use quadrille::prelude::*;

fn npc() -> impl Bundle {
    (
        Health::full(10),
        Size::new(28.0, 28.0),
        Anchor::CENTER,
        Color::rgb(222, 196, 160),
    )
}

fn merchant(item: Item, price: u32) -> impl Bundle {
    (npc(), Shop { item, price })
}

fn quest_giver(wants: Item, coins: u32) -> impl Bundle {
    (npc(), Quest { wants, coins })
}

/// When a bundle has a type twice the later value wins, so this health and colour replace `npc`'s.
fn monster(damage: u32, loot: &[(Item, f32)]) -> impl Bundle {
    let looks = (Health::full(24), Color::rgb(150, 60, 170));
    (
        npc(),
        looks,
        Hostile,
        Attack(damage),
        Lootable,
        LootTable(loot.to_vec()),
    )
}

pub fn populate(mut commands: Commands) {
    use {Errand::*, Item::*};
    let owning = Inventory::of;

    let farmer = settle(&mut commands, "farmer", [120.0, 120.0], npc());

    let baker = (merchant(Bread, 2), owning(&[(Bread, 5)]));
    let baker = settle(&mut commands, "baker", [120.0, 460.0], baker);

    let elder = (quest_giver(Pelt, 20), owning(&[(Coin, 50)]));
    let elder = settle(&mut commands, "elder", [260.0, 300.0], elder);

    let wolf = monster(2, &[(Pelt, 1.0), (Fang, 0.5)]);
    let wolf = settle(&mut commands, "wolf", [400.0, 490.0], wolf);

    let smith = (
        merchant(Sword, 25),
        quest_giver(Bread, 10),
        owning(&[(Sword, 2), (Coin, 10)]),
    );
    let smith = settle(&mut commands, "smith", [400.0, 130.0], smith);

    let goblin = (
        merchant(Potion, 5),
        monster(1, &[(Gem, 1.0)]),
        owning(&[(Potion, 3)]),
    );
    let goblin = settle(&mut commands, "goblin", [660.0, 170.0], goblin);

    let troll = (
        quest_giver(Potion, 30),
        monster(4, &[(Fang, 1.0)]),
        owning(&[(Coin, 40)]),
    );
    let troll = settle(&mut commands, "troll", [650.0, 430.0], troll);

    let day = [
        Visit(elder),
        Visit(baker),
        Slay(wolf),
        Visit(elder),
        Visit(smith),
        Visit(troll),
        Visit(goblin),
        Visit(troll),
        Slay(troll),
        Slay(goblin),
        Visit(farmer),
    ];
    let plans = (
        Errands(day.into()),
        ShoppingList([Bread, Sword, Potion].into()),
    );
    let hero = (
        npc(),
        Health::full(60),
        Color::WHITE,
        Attack(6),
        plans,
        owning(&[(Coin, 5)]),
    );
    settle(&mut commands, "hero", [60.0, 220.0], hero);
}

fn settle(commands: &mut Commands, name: &str, [x, y]: [f32; 2], roles: impl Bundle) -> Entity {
    let villager = commands.spawn((roles, Position::new(x, y)));
    commands.set_name(villager, name);
    villager
}
