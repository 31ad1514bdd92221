//! Things to own, and the inventories that hold them.

use quadrille::prelude::*;

#[data]
#[derive(Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum Item {
    Coin,
    Bread,
    Sword,
    Potion,
    Pelt,
    Fang,
    Gem,
}

/// How many of each item an entity owns. No count is 0.
#[component]
#[derive(Default, PartialEq)]
pub struct Inventory(pub Map<Item, u32>);

impl Inventory {
    pub fn of(stacks: &[(Item, u32)]) -> Self {
        Self(stacks.iter().copied().collect())
    }

    pub fn count(&self, item: Item) -> u32 {
        self.0.get(&item).copied().unwrap_or(0)
    }

    pub fn add(&mut self, item: Item, count: u32) {
        self.set(item, self.count(item) + count);
    }

    /// Gives one `item` to `buyer` for `price` coins, if both can keep their side of it.
    pub fn sell(&mut self, item: Item, price: u32, buyer: &mut Inventory) -> bool {
        let is_possible = self.count(item) > 0 && buyer.count(Item::Coin) >= price;
        if is_possible {
            self.give(item, 1, buyer);
            buyer.give(Item::Coin, price, self);
        }
        is_possible
    }

    fn give(&mut self, item: Item, count: u32, other: &mut Inventory) {
        self.set(item, self.count(item) - count);
        other.add(item, count);
    }

    fn set(&mut self, item: Item, count: u32) {
        match count {
            0 => self.0.remove(&item),
            _ => self.0.insert(item, count),
        };
    }
}
