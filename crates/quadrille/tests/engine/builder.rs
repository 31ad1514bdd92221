//! Describing a game with `App`.

use std::path::Path;

use quadrille::Platform;
use quadrille::prelude::*;

#[component]
struct Lives(u32);

#[resource]
struct Total(u32);

/// Has one file, in memory.
struct Cartridge;

impl Platform for Cartridge {
    fn read(&self, path: &Path) -> Result<Vec<u8>> {
        match path.to_str() {
            Some("one.json") => {
                Ok(br#"{"resources": {"total": 100}, "entities": [{"lives": 3}]}"#.into())
            }
            _ => Err(Error::new("no such file")),
        }
    }

    fn threads(&self) -> usize {
        1
    }
}

#[test]
fn start_sees_the_level_and_the_entities_given_in_code() -> Result {
    let count = |mut lives: Query<&Lives>, mut total: ResMut<Total>| {
        lives.for_each(|lives| total.0 += lives.0)
    };
    let app = App::new("")
        .level("one.json")
        .platform(Cartridge)
        .resource(Total(0))
        .spawn(Lives(20));
    let game = app.systems(Start, count).start()?;
    assert_eq!(game.world().resource::<Total>()?.0, 123);
    assert_eq!(game.world().threads(), 1);
    Ok(())
}

#[test]
fn threads_that_are_asked_for_outlast_a_later_platform() -> Result {
    let game = App::new("").threads(3).platform(Cartridge).start()?;
    assert_eq!(game.world().threads(), 3);
    Ok(())
}

#[test]
fn the_first_mistake_in_the_chain_is_the_one_reported() {
    let app = App::new("")
        .tick_rate(0.0)
        .systems(Frame, |_: Commands| {})
        .level("missing.json");
    assert!(app.start().unwrap_err().to_string().contains("tick rate"));
}

#[test]
fn a_runner_takes_the_place_of_the_window() {
    let outcome = App::new("").tick_rate(4.0).runner(|game| {
        game.run_ticks(6)?;
        Err(Error::new(game.world().resource::<Time>()?.elapsed()))
    });
    assert_eq!(outcome.run().unwrap_err().to_string(), "1.5");
}

#[test]
fn the_seed_decides_the_random_numbers() {
    let roll = |seed| {
        let roll = |mut rng: Rng, mut total: ResMut<Total>| total.0 = rng.f32().to_bits();
        let game = App::new("")
            .seed(seed)
            .resource(Total(0))
            .systems(Start, roll)
            .start()
            .unwrap();
        game.world().resource::<Total>().unwrap().0
    };
    assert_eq!(roll(1), roll(1));
    assert_ne!(roll(1), roll(2));
}

#[test]
fn a_side_world_ticks_with_the_main_one_and_trades_with_it() -> Result {
    fn heal(mut lives: Query<&mut Lives>, input: Res<Input>) {
        lives.for_each(|lives| lives.0 += u32::from(input.held(Key::H)));
    }
    let report = |main: &mut World, ward: &mut World| {
        main.insert_resource(Total(ward.query::<&Lives>().single()?.0));
        Ok(())
    };
    let ward = App::new("").level("one.json").systems(Tick, heal);
    let mut game = App::new("")
        .side("ward", ward, report)
        .platform(Cartridge)
        .tick_rate(4.0)
        .start()?;
    game.controls().press(Key::H);
    game.run_ticks(2)?;
    assert_eq!(game.world().resource::<Total>()?.0, 5);
    assert!(game.world().is_empty());
    assert_eq!(
        game.side("ward")
            .unwrap()
            .world()
            .resource::<Time>()?
            .elapsed(),
        0.5
    );

    game.side_mut("ward").unwrap().world_mut().clear();
    assert!(
        game.tick()
            .unwrap_err()
            .to_string()
            .starts_with("in side world `ward`: ")
    );
    Ok(())
}

#[cfg(feature = "net")]
#[test]
fn a_game_given_a_match_is_in_it_whether_it_is_run_or_stepped() -> Result {
    use quadrille::net::{Match, Udp};

    let mute = std::net::UdpSocket::bind("127.0.0.1:0")?;
    let peers = [mute.local_addr()?.to_string()];
    let app = || -> Result<App> {
        Ok(App::new("").network(Match::player(0, Udp::bind("127.0.0.1:0", &peers)?)))
    };
    assert!(app()?.start()?.is_in_match());
    let runner = |game: &mut Game| match game.is_in_match() {
        true => Ok(()),
        false => Err("the game plays alone".into()),
    };
    app()?.runner(runner).run()
}

#[test]
fn an_undeclared_action_is_named_once_and_changes_no_checksum() -> Result {
    const JUMP: Action = Action::new("jump", &[Key::Space]);
    const DUCK: Action = Action::new("duck", &[Key::Down]);
    let play = |names: [&'static str; 3]| {
        let app = |name| {
            let ask = move |input: Res<Input>| assert!(!input.held(name) && !input.held(JUMP));
            App::new("").threads(1).systems(Tick, ask.named("ask"))
        };
        let side = app(names[1]);
        let app = app(names[0]).side("side", side, |_, _| Ok(()));
        let folder = tempfile::tempdir()?;
        let machine = crate::Machine(folder.path().into());
        let mut game = app.platform(machine).actions([JUMP]).start()?;
        game.run_ticks(3)?;
        game.bindings().keys(0, names[2]);
        game.checksum()
    };
    let (right, silence) = crate::logged(|| play([JUMP.name(); 3]));
    let (wrong, log) = crate::logged(|| play(["jmup", DUCK.name(), "fly"]));
    assert_eq!((right?, &*silence), (wrong?, ""));
    for warning in [
        "unknown action `jmup` is never down\n  help: did you mean `jump`?",
        "unknown action `duck` is never down\n  help: declare it with `App::actions`, which has `jump`",
        "unknown action `fly`",
    ] {
        assert_eq!(log.matches(warning).count(), 1, "{log}");
    }
    Ok(())
}
