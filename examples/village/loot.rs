//! Items that come from nowhere, fall to the ground, and are picked up.

use crate::combat::Dead;
use crate::errands::Meeting;
use crate::items::{Inventory, Item};
use crate::looks;
use quadrille::prelude::*;
use std::f32::consts::TAU;

/// How far from their owner items land.
const SCATTER: f32 = 70.0;

/// Items, each with its chance. It is rolled into the inventory, and then removes itself.
#[component(requires(Inventory))]
pub struct LootTable(pub Vec<(Item, f32)>);

/// Drops its inventory when it is dead.
#[component(requires(Inventory))]
pub struct Lootable;

/// A stack of items on the ground.
#[component]
pub struct Dropped {
    pub item: Item,
    pub count: u32,
}

pub fn roll_tables(
    mut owners: Query<(Entity, &LootTable, &mut Inventory)>,
    mut commands: Commands,
    mut rng: Rng,
) {
    for (owner, table, inventory) in &mut owners {
        for &(item, chance) in &table.0 {
            if rng.chance(chance) {
                inventory.add(item, 1);
            }
        }
        commands.remove::<LootTable>(owner);
    }
}

/// `Entered` reports an entity once, whether it was lootable and died, or was dead and became
/// lootable.
pub fn drop_items(
    fallen: Entered<(With<Dead>, With<Lootable>)>,
    mut owners: Query<(&mut Inventory, &Position)>,
    mut commands: Commands,
    mut rng: Rng,
) {
    for owner in &fallen {
        let Some((inventory, position)) = owners.get_mut(owner) else {
            continue;
        };
        for (item, count) in std::mem::take(&mut inventory.0) {
            let offset = Rotation(rng.range(0.0..TAU)).direction() * SCATTER;
            commands.spawn((
                Dropped { item, count },
                Position(position.0 + offset),
                looks::stack(item),
            ));
        }
    }
}

pub fn pick_up(
    meetings: EventReader<Meeting>,
    mut stacks: Column<Dropped>,
    mut bags: Query<&mut Inventory>,
    mut commands: Commands,
) {
    for &Meeting { visitor, host } in &meetings {
        // `Column` removes at once, so of two who arrive together only the first gets the stack.
        if let Some(bag) = bags.get_mut(visitor)
            && let Some(Dropped { item, count }) = stacks.remove(host)
        {
            bag.add(item, count);
            commands.despawn(host);
        }
    }
}
