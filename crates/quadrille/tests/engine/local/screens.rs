//! The ready-made screens.

use super::*;

fn opening(screen: &str) -> Player {
    let level = format!(
        r#"{{ "prefabs": {{ "ui": {{ "dock": "center", "children": [
            {{ "button": {{ "keys": ["F1"] }}, "opens": "{screen}" }}, {{ "button": {{ "keys": ["F2"] }}, "opens": "load_screen" }}] }} }},
            "resources": {{ "slot_notes": {{ "place": "The cave" }} }}, "entities": [{{ "local": "ui" }}] }}"#
    );
    let mut player = Player::with(&[("level.json", &level)], |app| app);
    player.tap("F1");
    player
}

#[test]
fn the_settings_change_volumes_scale_display_and_keys() -> Result {
    let mut player = opening("settings_screen");
    player.tap("Left Left Down Down Enter Down Enter Down Enter Down Down Enter Enter J");
    let world = player.game.world();
    assert_eq!(
        (
            world.resource::<Mixer>()?.volume("music"),
            world.resource::<UiScale>()?.0
        ),
        (0.8, 1.25)
    );
    assert!(world.resource::<WindowSettings>()?.fullscreen);
    assert_eq!(
        player.game.bindings().keys(0, JUMP),
        [Key::J, Key::PadSouth]
    );
    player.tap("Down Enter Escape Escape Space");
    assert_eq!(
        (player.problems(), player.ledger()),
        (String::new(), &["jump".to_owned()][..])
    );
    Ok(())
}

#[test]
fn a_slot_is_saved_asks_before_it_is_replaced_and_is_loaded() -> Result {
    let mut player = opening("save_screen");
    player.tap("Down Enter");
    player.wait(2);
    assert_eq!(
        player.texts(),
        [
            "1   Empty",
            "2   The cave   0:00:00",
            "3   Empty",
            "Back",
            "Saved"
        ]
    );
    let saved = player.folder.read("saves/slot-2.save");

    player.tap("Escape Space F1 Down Enter Enter");
    assert_eq!(player.folder.read("saves/slot-2.save"), saved);
    player.tap("Escape F2 Enter");
    player.wait(2);
    assert_eq!((player.ledger().len(), player.texts().len()), (0, 0));

    player.tap("F1 Down Enter Down Enter");
    assert_ne!(player.folder.read("saves/slot-2.save"), saved);
    Ok(())
}

#[test]
fn a_damaged_slot_says_so_and_the_game_goes_on() {
    let mut player = opening("save_screen");
    player.tap("Enter Escape");
    player.folder.write("saves/slot-1.save", "junk");
    player.tap("F2 Enter");
    player.wait(2);
    assert_has(
        &player.texts().join("\n"),
        &["1   Damaged", "That did not work"],
    );
}

/// A game's own type may have any short name, and this program has none with one, so the files are read instead.
#[test]
fn the_engines_prefabs_name_components_in_full() -> Result {
    fn check(entity: &serde_json::Value) {
        for (key, value) in entity.as_object().unwrap() {
            assert!(
                key.starts_with("quadrille:") || ["is", "name", "children"].contains(&&**key),
                "{key}"
            );
            value
                .as_array()
                .filter(|_| key == "children")
                .into_iter()
                .flatten()
                .for_each(check);
        }
    }
    for text in [
        include_str!("../../../../plugins/screens/src/prefabs.json"),
        include_str!("../../../../plugins/story/src/prefabs.json"),
    ] {
        let level: serde_json::Value = serde_json::from_str(&text[text.find('{').unwrap()..])?;
        level["prefabs"]
            .as_object()
            .unwrap()
            .values()
            .for_each(check);
    }
    Ok(())
}
