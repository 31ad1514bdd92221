//! What ties the local world to the simulation, and what keeps them apart.

use quadrille::language::Language;
use quadrille::{InputScript, Replay};

use super::*;

const SHOP: &str = r#"{ "menu": "Shop", "children": [
    { "name": "bread", "button": "Bread", "sends": { "buy": { "item": "$name", "count": 2 } } },
    { "name": "close", "button": { "text": "Close", "keys": ["Escape"] }, "closes": true } ] }"#;

#[test]
fn a_click_reaches_the_game_as_an_order_and_its_key_does_not() {
    let mut player = Player::of(SHOP);
    assert_eq!(player.tap("Space"), ["bread by 0"]);
    assert_eq!(player.ledger(), ["0: 2 bread"]);
    player.tap("Escape Space");
    assert_eq!(player.ledger(), ["0: 2 bread", "jump"]);
    assert_eq!(player.find("bread"), None);
}

#[test]
fn nothing_local_is_in_a_checksum() -> Result {
    let [mut busy, mut idle] = [(); 2].map(|()| Player::of(SHOP));
    busy.tap("Down Up Down Enter");
    busy.game
        .local_world_mut()
        .spawn((Position::default(), Label::new("Mine")));
    idle.wait(8);
    assert_eq!(busy.game.checksum()?, idle.game.checksum()?);
    Ok(())
}

#[test]
fn a_script_works_the_menu_and_the_replay_needs_only_the_order() -> Result {
    let folder = folder_of(&[("level.json", &showing(SHOP))]);
    let mut game = app_in(&folder).start()?;
    game.record()?;
    game.set_script(InputScript::parse(
        "keys.txt",
        "2 press Enter\n3 release Enter\n5 press Escape",
    )?);
    game.run_ticks(8)?;
    let bytes = game.recording()?.to_bytes()?;

    // The menu would take these keys, if a replay had them.
    let mut again = app_in(&folder).start()?;
    again.play(Replay::from_bytes("run.replay", &bytes)?)?;
    again.run_ticks(8)?;
    assert_eq!(again.world().resource::<Ledger>()?.0, ["0: 2 bread"]);
    assert_eq!(again.checksum()?, game.checksum()?);
    assert_eq!(again.local_world().query_ref::<&Menu, ()>().count(), 1);
    Ok(())
}

#[test]
fn a_copy_comes_and_goes_with_its_owner_through_a_rewind_and_a_load() -> Result {
    let mut player = Player::of(SHOP);
    let (snapshot, save) = (player.game.snapshot()?, player.game.save()?);
    let owner = player.game.world().tree().lookup("/owner").unwrap();
    let menus = |player: &mut Player| {
        player.wait(1);
        player.game.local_world().query_ref::<&Menu, ()>().count()
    };
    player.game.world_mut().despawn(owner)?;
    assert_eq!(menus(&mut player), 0);
    player.game.restore(&snapshot)?;
    assert_eq!(menus(&mut player), 1);
    player.game.load(&save)?;
    assert_eq!(menus(&mut player), 1);
    Ok(())
}

#[test]
fn a_health_bar_follows_its_owner_and_shows_its_field() -> Result {
    let level = r#"{
      "prefabs": { "bar": { "bar": {}, "dock": { "size": [40, 6] }, "tracks": [0, 20], "bind": { "value": ". velocity.x", "max": ". position.y" } } },
      "entities": [{ "position": [100, 300], "velocity": [60, 0], "local": "bar" }] }"#;
    let mut player = Player::with(&[("level.json", level)], |app| app);
    player.wait(28);
    assert_eq!(player.middle("bar").round(), vec2(130.0, 320.0));
    assert_eq!(player.get::<Bar>("bar"), &Bar::new(60.0, 300.0));
    Ok(())
}

#[test]
fn the_local_clock_runs_while_the_game_is_paused() -> Result {
    let mut player = Player::of(
        r#"{ "position": [0, 0], "tween": { "to": { "position": [60, 0] }, "seconds": 0.5 } }"#,
    );
    player
        .game
        .world_mut()
        .resource_mut::<Time>()?
        .set_paused(true);
    player.wait(40);
    assert_eq!(player.get::<Position>("ui").0.x, 60.0);
    Ok(())
}

#[test]
fn an_event_of_the_simulation_is_heard_once() {
    fn shout(time: Res<Time>, mut events: EventWriter<Buy>) {
        events.send(Buy {
            item: "tick".into(),
            count: time.tick() as u32,
        });
    }
    fn listen(events: SimEvents<Buy>, mut heard: ResMut<Heard>) {
        heard.0.extend(events.iter().map(|it| it.count.to_string()));
    }
    let mut player = Player::with(&[("level.json", "[]")], |app| {
        app.systems(Tick, shout).systems(LocalFrame, listen)
    });
    player.wait(2);
    assert_eq!(player.heard(), ["0", "1", "2", "3"]);
}

#[test]
fn a_local_camera_takes_the_place_of_the_games() -> Result {
    let level = r#"{ "prefabs": { "eye": { "camera": {}, "tracks": [0, 0] } },
      "entities": [{ "position": [5000, 0], "size": [10, 10], "color": "red", "local": "eye" }] }"#;
    let mut player = Player::with(&[("level.json", level)], |app| app);
    assert_eq!(
        quadrille::Picture::of(&mut player.game)?.pixel(405, 305),
        Some(Color::RED)
    );
    Ok(())
}

#[test]
fn orders_past_the_limits_are_refused_or_wait() -> Result {
    let mut player = Player::of("{}");
    let order = |length| Buy {
        item: "x".repeat(length),
        count: 1,
    };
    assert_has(
        &player
            .game
            .controls()
            .send(order(300))
            .unwrap_err()
            .to_string(),
        &["256"],
    );
    (0..3).try_for_each(|_| player.game.controls().send(order(100)))?;
    player.wait(1);
    assert_eq!(player.ledger().len(), 2);
    player.wait(1);
    assert_eq!(player.ledger().len(), 3);
    Ok(())
}

#[test]
fn a_tick_may_not_take_what_differs_between_machines() {
    let error = App::new("")
        .systems(Tick, |_: Res<Language>| {})
        .start()
        .err()
        .unwrap();
    assert_has(
        &error.to_string(),
        &["Language", "differs between machines", "LocalFrame"],
    );
}

#[test]
fn two_players_at_one_machine_each_have_a_focus() -> Result {
    let mut player = Player::of(
        r#"{ "dialog": {}, "layout": "row", "children": [{ "name": "a", "button": "A" },
            { "name": "b", "button": "B", "sends": { "buy": { "item": "b", "count": 1 } } }] }"#,
    );
    player
        .game
        .world_mut()
        .resource_mut::<Bindings>()?
        .set_players(2);
    player.game.set_script(InputScript::parse(
        "pads.txt",
        "3 player 1 press PadRight\n4 player 1 release PadRight\n5 player 1 press PadSouth",
    )?);
    player.wait(8);
    assert_eq!([player.focused(0), player.focused(1)], ["a", "b"]);
    assert_eq!(
        (player.heard(), player.ledger()),
        (vec!["b by 1".to_owned()], &["1: 1 b".to_owned()][..])
    );
    Ok(())
}

#[test]
fn a_check_names_what_is_wrong_in_a_prefab() {
    let mut player = Player::of(
        r#"{ "panel": true, "style": "fancy", "children": [{ "button": "A", "sends": { "buy": { "item": 3 } } },
            { "button": "B", "opens": "setings_screen" }, { "label": {}, "bind": "time.tik" },
            { "button": "C", "shortcut": "jumb", "sends": { "buy": { "itme": "$name", "count": 1 } } }, { "button": "D", "sends": { "buy": { "item": "$nmae" } } },
            { "bar": 1, "bind": { "mx": "time.tick" } }] }"#,
    );
    assert_has(
        &player.problems(),
        &[
            "prefab `ui`",
            "unknown style `fancy`",
            "bad value for `buy`",
            "settings_screen",
            "`tik`",
            "`jumb`",
            "missing field `item`",
            "`$nmae`",
            "`mx`",
        ],
    );
}

#[test]
fn the_key_that_opens_a_menu_is_not_given_to_it() {
    fn open(input: Res<Input>, mut commands: Commands) {
        if input.pressed(Key::Enter) {
            commands.spawn(LocalPrefab("ui".into()));
        }
    }
    let mut player = Player::with(&[("level.json", &showing(SHOP))], |app| {
        app.systems(Tick, open)
    });
    assert_eq!(player.tap("Escape Enter Escape Enter"), ["close by 0"; 2]);
    assert!(player.find("bread").is_some());
}

#[test]
fn a_shared_keyboard_works_one_focus_unless_a_widget_is_one_players() -> Result {
    for (only, expected) in [("", "b by 0"), (r#""for_player": 1,"#, "b by 1")] {
        let mut player = Player::of(&format!(
            r#"{{ {only} "dialog": {{}}, "children": [{{ "button": "A" }}, {{ "name": "b", "button": "B" }}] }}"#
        ));
        let bindings = player.game.bindings();
        bindings.set_players(2);
        bindings.bind(
            1,
            JUMP,
            if only.is_empty() {
                &[Key::Down]
            } else {
                &[Key::Down, Key::Enter]
            },
        )?;
        assert_eq!(player.tap("Down Enter"), [expected]);
    }
    Ok(())
}

#[test]
fn a_list_whose_rows_are_that_list_stops_with_a_problem() {
    let mut player = Player::of(r#"{ "list": { "count": 10, "row": "ui" } }"#);
    player.wait(6);
    assert!(player.game.local_world().len() < 200);
    assert_has(&player.problems(), &["2 deep"]);
}
