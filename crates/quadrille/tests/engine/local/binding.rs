//! Widgets that show fields by path.

use super::*;

#[resource]
struct Shop {
    owner: String,
    coins: u32,
    wares: Vec<Ware>,
}

#[data]
struct Ware {
    item: String,
    price: u32,
}

#[test]
fn labels_and_rows_follow_a_resource_and_a_row_orders_its_own_item() -> Result {
    let level = r#"{
      "resources": { "shop": { "owner": "[b]Ann", "coins": 0, "wares": [{ "item": "bread", "price": 2 }, { "item": "gem", "price": 9 }] } },
      "prefabs": {
        "row": { "button": "{item} for {price}", "bind": { "item": "row.item", "price": "row.price" },
                 "sends": { "buy": { "item": "$row.item", "count": "$index" } } },
        "ui": { "dialog": {}, "children": [
          { "label": { "text": "[i]{name}[/i] has {count}", "rich": true }, "bind": { "name": "shop.owner", "count": "shop.wares.length" } },
          { "label": {}, "bind": { "value": "shop.coins", "shown": "shop.coins" } },
          { "list": { "row": "row" }, "bind": "shop.wares" }] } },
      "entities": [{ "local": "ui" }] }"#;
    let mut player = Player::with(&[("level.json", level)], |app| app);
    assert_eq!(player.texts(), ["[b]Ann has 2", "bread for 2", "gem for 9"]);
    player.tap("Down Enter");
    assert_eq!(player.ledger(), ["0: 1 gem"]);
    let shop = player.game.world_mut().resource_mut::<Shop>()?;
    shop.coins = 7;
    shop.wares.remove(0);
    player.wait(2);
    assert_eq!(player.texts(), ["[b]Ann has 1", "7", "gem for 9"]);
    assert_eq!(player.problems(), "");
    Ok(())
}

#[test]
fn a_widget_in_the_simulation_binds_and_orders_too() -> Result {
    let level = r#"{ "name": "b", "button": { "text": "{value}", "keys": ["B"] }, "bind": "time.tick", "sends": { "buy": { "item": "it", "count": 3 } } }"#;
    let mut player = Player::with(&[("level.json", level)], |app| app);
    player.tap("B");
    assert_eq!(player.ledger(), ["0: 3 it"]);
    let button = player.game.world_mut().query::<&Button>().single()?.clone();
    assert_eq!(button.args.fill(&button.text), "3");
    Ok(())
}
