//! A merchant whom the player can talk to and trade with. `assets/pedlar.ink` has what he says, and `assets/market.json` his stall.

use crate::errands::Errands;
use crate::items::{Inventory, Item};
use crate::looks::color_of;
use quadrille::local::{LocalPrefab, OrderReader, Simulation};
use quadrille::story::{Conversation, Said, StoryVariables};
use quadrille::{asset, prelude::*};

#[component]
pub struct Pedlar;

/// The order that starts a conversation.
#[event]
pub struct Hail;

/// The orders of the stall.
#[event]
#[serde(rename_all = "snake_case")]
pub enum Trade {
    Buy(Item),
    Sell(Item),
    Done,
}

/// He buys for half of it.
fn price(item: Item) -> u32 {
    match item {
        Item::Coin => 1,
        Item::Bread => 2,
        Item::Fang | Item::Potion => 4,
        Item::Pelt => 10,
        Item::Gem | Item::Sword => 24,
    }
}

/// The pedlar, with his conversation or his open stall if he has either.
type Dealings<'a> = (
    Entity,
    &'a Pedlar,
    Option<&'a Conversation>,
    Option<&'a LocalPrefab>,
);

pub fn talk(
    (hails, lines): (OrderReader<Hail>, EventReader<Said>),
    (pedlars, bags): (Query<Dealings>, Query<&Inventory, With<Errands>>),
    (mut variables, mut time): (ResMut<StoryVariables>, ResMut<Time>),
    mut commands: Commands,
) {
    for (pedlar, _, conversation, stall) in &pedlars {
        let wants_trade = lines
            .iter()
            .any(|line| line.tags.iter().any(|tag| tag == "trade"));
        let is_busy = conversation.is_some() || stall.is_some() || wants_trade;
        time.set_paused(is_busy);
        if wants_trade {
            commands.insert(pedlar, LocalPrefab("stall".into()));
        } else if let Some((player, _)) = hails.iter().next().filter(|_| !is_busy) {
            variables.set(
                "coins",
                bags.iter().map(|bag| bag.count(Item::Coin)).sum::<u32>(),
            );
            commands.insert(
                pedlar,
                Conversation::new(asset!("village/assets/pedlar.ink"))
                    .with_player(player)
                    .rich(),
            );
        }
    }
}

type OpenStall = (With<Pedlar>, With<LocalPrefab>);

pub fn trade(
    orders: OrderReader<Trade>,
    mut stalls: Query<(Entity, &mut Inventory), OpenStall>,
    mut bags: Query<&mut Inventory, (With<Errands>, Without<Pedlar>)>,
    mut variables: ResMut<StoryVariables>,
    mut commands: Commands,
) {
    let Some(((pedlar, stock), bag)) = stalls.iter_mut().next().zip(bags.iter_mut().next()) else {
        return;
    };
    for (_, order) in orders.iter() {
        let has_traded = match order {
            Trade::Buy(Item::Coin) | Trade::Sell(Item::Coin) => false,
            Trade::Buy(item) => stock.sell(item, price(item), bag),
            Trade::Sell(item) => bag.sell(item, price(item) / 2, stock),
            Trade::Done => return commands.remove::<LocalPrefab>(pedlar),
        };
        let trades = variables.number("trades").unwrap_or(0.0);
        variables.set("trades", trades + f64::from(has_traded));
    }
}

/// A cell of one of the stall's grids.
#[data]
struct Ware {
    item: Item,
    count: u32,
    price: u32,
    color: Color,
}

/// What the stall shows. It is in the local world.
#[resource]
pub struct Shelves {
    wares: Vec<Ware>,
    his_coins: u32,
    bag: Vec<Ware>,
    coins: u32,
}

pub fn stock_shelves(simulation: Res<Simulation>, mut commands: Commands) {
    let (stocks, bags) = (
        simulation.query_ref::<&Inventory, With<Pedlar>>(),
        simulation.query_ref::<&Inventory, With<Errands>>(),
    );
    let wares = |inventory: &Inventory, part: u32| {
        let goods = inventory.0.iter().filter(|it| *it.0 != Item::Coin);
        goods
            .map(|(&item, &count)| Ware {
                item,
                count,
                price: price(item) / part,
                color: color_of(item),
            })
            .collect()
    };
    if let Some((stock, bag)) = stocks.iter().next().zip(bags.iter().next()) {
        let [his_coins, coins] = [stock, bag].map(|it| it.count(Item::Coin));
        commands.insert_resource(Shelves {
            wares: wares(stock, 1),
            his_coins,
            bag: wares(bag, 2),
            coins,
        });
    }
}
