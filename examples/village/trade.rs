//! The merchant's role.

use crate::errands::Meeting;
use crate::items::{Inventory, Item};
use quadrille::prelude::*;

/// Sells an item out of the entity's own inventory.
#[component(requires(Inventory))]
pub struct Shop {
    pub item: Item,
    pub price: u32,
}

/// Buys one of each of these, wherever it is for sale.
#[component(requires(Inventory))]
pub struct ShoppingList(pub Set<Item>);

pub fn sell(
    meetings: EventReader<Meeting>,
    shops: Query<&Shop>,
    mut lists: Query<&mut ShoppingList>,
    mut inventories: Query<&mut Inventory>,
) -> Result {
    for &Meeting { visitor, host } in &meetings {
        if let (Some(shop), Some(list)) = (shops.get(host), lists.get_mut(visitor)) {
            let [stock, bag] = inventories.get_many_mut([host, visitor])?;
            if list.0.contains(&shop.item) && stock.sell(shop.item, shop.price, bag) {
                list.0.remove(&shop.item);
            }
        }
    }
    Ok(())
}
