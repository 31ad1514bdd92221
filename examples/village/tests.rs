//! Plays the day with no window, and checks what comes of it.

use crate::combat::{Attack, Damage, Dead, Health};
use crate::errands::Errands;
use crate::items::{Inventory, Item, Item::*};
use crate::loot::{Dropped, LootTable, Lootable};
use crate::quests::{Quest, WorksFor};
use crate::trade::Shop;
use quadrille::prelude::*;

fn who(game: &Game, name: &str) -> Entity {
    game.world().tree().lookup(name).unwrap()
}

fn get<'a, T: Component>(game: &'a Game, name: &str) -> Option<&'a T> {
    game.world().get(who(game, name))
}

fn owned(game: &Game, name: &str, item: Item) -> u32 {
    get::<Inventory>(game, name).unwrap().count(item)
}

fn play_until(game: &mut Game, has_happened: impl Fn(&Game) -> bool) -> Result {
    while !has_happened(game) {
        assert!(
            game.world().resource::<Time>()?.tick() < 5_000,
            "it never happened"
        );
        game.tick()?;
    }
    Ok(())
}

/// All that is in inventories or on the ground.
fn all_items(game: &Game) -> Inventory {
    let mut all = Inventory::default();
    for inventory in game.world().query_ref::<&Inventory, ()>() {
        inventory
            .0
            .iter()
            .for_each(|(&item, &count)| all.add(item, count));
    }
    for stack in game.world().query_ref::<&Dropped, ()>() {
        all.add(stack.item, stack.count);
    }
    all
}

#[test]
fn hero_comes_home_with_what_he_bought_earned_and_looted() -> Result {
    let mut game = crate::app().start()?;
    game.tick()?;
    let (wolfs_fangs, at_dawn) = (owned(&game, "wolf", Fang), all_items(&game));
    play_until(&mut game, Game::is_over)?;

    // 5 to start with, 60 from three quests, 32 spent, 15 back from the goblin and the troll.
    let spoils = [
        (Coin, 48),
        (Sword, 1),
        (Potion, 3),
        (Fang, 1 + wolfs_fangs),
        (Gem, 1),
    ];
    assert_eq!(get(&game, "hero"), Some(&Inventory::of(&spoils)));
    assert_eq!(
        get(&game, "baker"),
        Some(&Inventory::of(&[(Coin, 2), (Bread, 4)]))
    );
    assert_eq!(
        get(&game, "elder"),
        Some(&Inventory::of(&[(Coin, 30), (Pelt, 1)]))
    );
    assert_eq!(
        get(&game, "smith"),
        Some(&Inventory::of(&[(Coin, 25), (Bread, 1), (Sword, 1)]))
    );
    assert_eq!(all_items(&game), at_dawn);

    let dead = game.world().query_ref::<&Name, With<Dead>>();
    assert_eq!(
        Set::from_iter(dead.iter().map(Name::as_str)),
        ["goblin", "troll", "wolf"].into()
    );
    assert_eq!(get::<Health>(&game, "farmer").unwrap().current, 10);
    Ok(())
}

#[test]
fn monster_with_a_quest_offers_it_fights_and_pays() -> Result {
    let mut game = crate::app().start()?;
    let (hero, troll) = (who(&game, "hero"), who(&game, "troll"));
    let is_employed = |game: &Game| {
        game.world()
            .relations::<WorksFor>()
            .get(hero, troll)
            .is_some()
    };
    play_until(&mut game, |game| owned(game, "hero", Sword) == 1)?;
    let health = get::<Health>(&game, "hero").unwrap().current;

    play_until(&mut game, is_employed)?;
    assert_eq!(get::<Health>(&game, "hero").unwrap().current, health - 4);
    assert_eq!(owned(&game, "troll", Coin), 40);

    play_until(&mut game, |game| !is_employed(game))?;
    assert_eq!(
        [Coin, Potion].map(|item| owned(&game, "troll", item)),
        [10, 1]
    );
    assert!(get::<Quest>(&game, "troll").is_none() && get::<Dead>(&game, "troll").is_none());
    Ok(())
}

#[test]
fn monster_merchant_trades_and_fights_until_it_is_dead() -> Result {
    let mut game = crate::app().start()?;
    play_until(&mut game, |game| get::<Quest>(game, "smith").is_none())?;
    play_until(&mut game, |game| owned(game, "hero", Potion) == 1)?;
    assert_eq!(
        [Coin, Potion].map(|item| owned(&game, "goblin", item)),
        [5, 2]
    );
    let fights = game.world().relations::<crate::combat::Fights>();
    assert_eq!(
        fights.target(who(&game, "goblin")),
        Some(who(&game, "hero"))
    );

    play_until(&mut game, |game| get::<Dead>(game, "goblin").is_some())?;
    assert!(get::<Shop>(&game, "goblin").is_none() && get::<Attack>(&game, "goblin").is_none());
    Ok(())
}

#[test]
fn loot_table_fills_an_inventory_and_removes_itself() -> Result {
    let mut fangs = Set::new();
    for seed in 0..12 {
        let mut game = crate::app().seed(seed).start()?;
        assert_eq!(owned(&game, "wolf", Pelt), 0);
        game.run_ticks(3)?;
        assert!(get::<LootTable>(&game, "wolf").is_none());
        assert_eq!(owned(&game, "wolf", Pelt), 1);
        fangs.insert(owned(&game, "wolf", Fang));
    }
    assert_eq!(fangs, [0, 1].into());
    Ok(())
}

#[test]
fn items_drop_once_whether_death_or_lootable_comes_last() -> Result {
    let mut game = crate::app().start()?;
    let [hero, baker, goblin] = ["hero", "baker", "goblin"].map(|name| who(&game, name));
    game.world_mut().remove::<Errands>(hero);
    let stacks_after = |game: &mut Game, change: &dyn Fn(&mut World)| {
        change(game.world_mut());
        (0..3).for_each(|_| game.tick().unwrap());
        game.world().query_ref::<&Dropped, ()>().count()
    };
    let smite = |target| move |world: &mut World| world.send(Damage { target, amount: 99 });

    assert_eq!(stacks_after(&mut game, &smite(baker)), 0);
    assert_eq!(
        stacks_after(&mut game, &|world| world.insert(baker, Lootable).unwrap()),
        1
    );
    assert_eq!(stacks_after(&mut game, &smite(goblin)), 3);

    // Another blow sets `Dead` again, which is no news, so what the body has gained stays on it.
    game.world_mut()
        .insert(goblin, Inventory::of(&[(Gem, 1)]))?;
    assert_eq!(stacks_after(&mut game, &smite(goblin)), 3);
    Ok(())
}

#[test]
fn day_is_the_same_on_any_number_of_threads() -> Result {
    let mut checksums = Set::new();
    for threads in [1, 2, 8] {
        let mut game = crate::app().threads(threads).start()?;
        play_until(&mut game, Game::is_over)?;
        checksums.insert(game.world_mut().checksum());
    }
    assert_eq!(checksums.len(), 1);
    Ok(())
}

fn tap(game: &mut Game, keys: &[Key]) -> Result {
    keys.iter().try_for_each(|&key| {
        game.controls().press(key);
        game.controls().release(key);
        game.run_ticks(4)
    })
}

#[test]
fn the_pedlar_talks_and_trades_by_keys_while_the_day_waits() -> Result {
    use Key::*;
    let mut game = crate::app().start()?;
    game.tick()?;
    tap(&mut game, &[T, Enter])?;
    let (at_dawn, place) = (all_items(&game), get::<Position>(&game, "hero").copied());
    // "Show me your wares", and past his answer to the stall.
    tap(&mut game, &[Enter, Enter, Enter])?;
    // A click buys bread. The potion is carried to the bag, and then costs too much.
    tap(&mut game, &[Enter, Right, X, Right, Right, X])?;
    assert_eq!(
        get(&game, "hero"),
        Some(&Inventory::of(&[(Coin, 3), (Bread, 1)]))
    );
    // The bread is carried back.
    tap(&mut game, &[X, Left, X])?;
    assert_eq!(get(&game, "hero"), Some(&Inventory::of(&[(Coin, 4)])));
    assert_eq!(
        (all_items(&game), get(&game, "hero").copied()),
        (at_dawn, place)
    );
    tap(&mut game, &[Escape, T])?;
    let line = &get::<quadrille::story::Conversation>(&game, "pedlar")
        .unwrap()
        .line;
    assert_eq!(
        (&*line.speaker.text, &*line.text.text),
        ("Pedlar", "Back again?")
    );
    Ok(())
}
