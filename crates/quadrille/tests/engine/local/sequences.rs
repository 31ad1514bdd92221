//! Sequences.

use quadrille::story::*;

use super::*;

const SCENE: &str = r#"[
  { "name": "cat", "position": [0, 0], "sprite": { "image": "cat.png", "grid": [8, 8] }, "clips": { "sit": { "frames": [0] }, "walk": { "frames": [3] } } },
  { "name": "hero", "position": [100, 100], "sequence": [
    { "move": { "to": [160, 100], "seconds": 0.25 } },
    { "together": [
      { "say": { "text": "Here, cat", "seconds": 0.5 } },
      { "in_turn": [{ "wait": 0.25 }, { "play": { "clip": "walk", "who": "/cat" } }, { "move": { "who": "/cat", "by": [30, 0], "seconds": 0.5 } }] }] },
    { "send": { "buy": { "item": "milk", "count": 1 } } },
    { "talk": "purr.ink" },
    { "move": { "by": [0, 5], "seconds": 0 } } ] } ]"#;

fn scene() -> Player {
    fn note(
        events: EventReader<Buy>,
        ends: EventReader<SequenceEnded>,
        time: Res<Time>,
        mut ledger: ResMut<Ledger>,
    ) {
        ledger.0.extend(
            events
                .iter()
                .map(|it| format!("{} at {}", it.item, time.tick())),
        );
        ledger.0.extend(ends.iter().map(|_| "end".to_owned()));
    }
    Player::with(&[("level.json", SCENE), ("purr.ink", "Purr.")], |app| {
        app.systems(Tick, note)
    })
}

fn places(player: &Player) -> [Vec2; 2] {
    let world = player.game.world();
    ["/hero", "/cat"].map(|path| {
        world
            .get::<Position>(world.tree().lookup(path).unwrap())
            .unwrap()
            .0
            .round()
    })
}

#[test]
fn steps_run_in_turn_and_together_and_lose_no_time_between_them() -> Result {
    let mut player = scene();
    assert_eq!(places(&player), [vec2(108.0, 100.0), Vec2::ZERO]);
    player.wait(38);
    assert_eq!(
        (places(&player), player.texts()),
        (
            [vec2(160.0, 100.0), vec2(10.0, 0.0)],
            vec!["Here, cat".to_owned()]
        )
    );
    assert_eq!(
        player.game.world_mut().query::<&Sprite>().single()?.region,
        Region::Index(3)
    );
    player.wait(60);
    assert_eq!(
        (player.texts(), player.ledger()),
        (
            vec!["Purr.".to_owned(), "Next".into()],
            &["milk at 60".to_owned()][..]
        )
    );
    player.tap("Enter");
    player.wait(2);
    assert_eq!(
        (places(&player), player.ledger().len()),
        ([vec2(160.0, 105.0), vec2(30.0, 0.0)], 2)
    );
    Ok(())
}

#[test]
fn a_save_at_any_tick_goes_on_alike() -> Result {
    let mut player = scene();
    let mut saves = Vec::new();
    for _ in 0..10 {
        saves.push(player.game.save()?);
        player.wait(7);
    }
    let expected = player.game.checksum()?;
    for (place, save) in saves.iter().enumerate() {
        player.game.load(save)?;
        player.wait(70 - 7 * place as u64);
        assert_eq!(player.game.checksum()?, expected, "{place}");
    }
    Ok(())
}

#[test]
fn a_step_for_what_is_gone_is_skipped_and_an_empty_loop_ends_each_tick() -> Result {
    let mut player = Player::of("{}");
    let world = player.game.world_mut();
    let gone = world.spawn(Position::default());
    let holder = world.spawn(Sequence::new([
        SequenceStep::move_to(gone, Vec2::ONE, 9.0),
        SequenceStep::say(gone, "Hi"),
        SequenceStep::Wait(f32::NAN),
    ]));
    world.spawn(Sequence::new([]).repeating());
    world.despawn(gone)?;
    player.wait(1);
    assert!(!player.game.world().has::<Sequence>(holder));
    Ok(())
}

#[test]
fn a_check_finds_an_event_that_does_not_fit() {
    let mut player = Player::with(
        &[(
            "level.json",
            r#"{ "name": "a", "sequence": [{ "wait": 9 }, { "send": "by" }] }"#,
        )],
        |app| app,
    );
    assert_has(&player.problems(), &["`sequence` on `/a`", "`by`"]);
}
