use bincode::Options;
use quadrille_ecs::prelude::*;
use quadrille_net::{Match, NetworkEvent, Udp};
use quadrille_runtime::{Game, Tick, Time};
use quadrille_save::read_save;
use quadrille_space::Position;
use xxhash_rust::xxh3::xxh3_64;

use crate::duel::{duel, duel_among};
use crate::rig::Rig;

#[test]
fn each_mismatch_is_refused_by_name_on_both_sides() {
    type Change = fn(&mut Game);
    let changes: [(&str, Change); 5] = [
        ("the game's fingerprint differs", |game| {
            game.set_version("2")
        }),
        ("the game's fingerprint differs", |game| {
            game.add_systems(Tick, || ()).unwrap()
        }),
        ("the seed differs", |game| game.world_mut().set_seed(5)),
        ("the tick rate differs", |game| {
            game.world_mut()
                .resource_mut::<Time>()
                .unwrap()
                .set_rate(30.0)
                .unwrap();
        }),
        ("the level differs", |game| {
            _ = game.world_mut().spawn(Position::default())
        }),
    ];
    for (cause, change) in changes {
        let mut rig = Rig::new(30, 20);
        rig.add(duel(&rig, 2, 10), rig.player_of(2));
        let mut other = duel(&rig, 2, 10);
        change(&mut other);
        rig.add(other, rig.player_of(2));
        assert!(rig.finish() <= 3);
        for machine in &rig.machines {
            assert!(machine.error().contains(cause), "{}", machine.error());
            assert_eq!(machine.game.tick_count(), 0);
        }
    }
}

/// The first release had the same hello, with the bare version number in it, and other statuses.
#[test]
fn peer_with_the_first_releases_packets_is_refused_by_version() {
    let mut rig = duel_among(Rig::new(30, 0), 2, 10);
    rig.wires.lock().unwrap().tamper = Some(Box::new(|from, _, packet| {
        if from == 0 {
            return vec![packet];
        }
        if packet[2] != 0 {
            return Vec::new();
        }
        // The version follows the mark, the kind and two numbers, and begins with its length.
        let (_, _, _, version): (u8, u64, u64, String) = (bincode::options())
            .allow_trailing_bytes()
            .deserialize(&packet[2..])
            .unwrap();
        let start = (packet.windows(version.len())).position(|it| it == version.as_bytes());
        let (start, mut old) = (start.unwrap(), packet[..packet.len() - 4].to_vec());
        old.splice(start - 1..start + version.len(), *b"\x050.1.0");
        old.extend((xxh3_64(&old) as u32).to_le_bytes());
        vec![old]
    }));
    rig.finish();
    let error = rig.machines[0].error();
    assert!(
        error.contains("the version of the engine differs"),
        "{error}"
    );
    assert!(error.ends_with("and \"0.1.0\" there"), "{error}");
}

#[test]
fn seats_that_do_not_fit_are_refused() {
    type Part = fn(&Rig) -> Match;
    let parts: [(&str, Part); 3] = [
        ("both are player 0", |rig| Match::player(0, rig.port([0]))),
        ("the number of players differs", |rig| rig.player_of(3)),
        ("as a spectator", |rig| Match::spectator(rig.port([0]))),
    ];
    for (cause, part) in parts {
        let mut rig = Rig::new(10, 0);
        rig.add(rig.game(), rig.player_of(2));
        rig.add(rig.game(), part(&rig));
        rig.finish();
        assert!(
            rig.machines
                .iter()
                .all(|machine| machine.error().contains(cause)),
            "{cause}"
        );
    }
}

#[test]
fn settings_and_addresses_that_cannot_work_are_refused_at_once() {
    let rig = Rig::default();
    for (part, cause) in [
        (rig.player_of(1), "2 to 4 players"),
        (rig.player_of(5), "2 to 4 players"),
        (rig.player_of(2).with_spectators(7), "2 to 4 players"),
        (Match::player(2, rig.port([1])), "no player 2"),
        (Match::spectator(rig.port([1, 2])), "one peer"),
        (rig.player_of(2).with_input_delay(13), "at most 12"),
        (rig.player_of(2).with_prediction(41), "at most 40"),
    ] {
        let mut game = rig.game();
        assert!(
            part.join(&mut game)
                .unwrap_err()
                .to_string()
                .contains(cause),
            "{cause}"
        );
        assert!(!game.is_in_match());
    }
    for (peers, cause) in [
        (&["127.0.0.1"][..], "127.0.0.1"),
        (&["127.0.0.1:0"], "own address and port"),
        (&["[::1]:7000"], "IPv6"),
        (&["127.0.0.1:7000", "127.0.0.1:7000"], "twice"),
    ] {
        assert!(
            Udp::bind("127.0.0.1:0", peers)
                .unwrap_err()
                .to_string()
                .contains(cause),
            "{cause}"
        );
    }
}

#[test]
fn game_in_a_match_cannot_be_moved_by_hand() {
    let mut rig = duel_among(Rig::default(), 2, 10);
    let game = &mut rig.machines[0].game;
    let (snapshot, save) = (game.snapshot().unwrap(), game.save().unwrap());
    let deeds = [
        game.restore(&snapshot),
        game.load(&save),
        game.tick_with(Default::default()),
    ];
    assert!(deeds.iter().all(|deed| {
        deed.as_ref()
            .unwrap_err()
            .to_string()
            .contains("network match")
    }));
}

#[resource]
struct Gold(u32);

#[test]
fn desync_leaves_a_save_of_the_same_tick_on_every_machine() {
    let mut rig = Rig::new(60, 10);
    for number in 0..3 {
        let mut game = duel(&rig, 3, 600);
        game.world_mut().insert_resource(Gold(0));
        let cheat = move |time: Res<Time>, mut gold: ResMut<Gold>| {
            gold.0 += u32::from(number == 1 && time.tick() == 33);
        };
        game.add_systems(Tick, cheat).unwrap();
        rig.add(game, rig.player_of(3));
    }
    assert!(rig.finish() < 8);
    let saves = Vec::from_iter(rig.machines.iter().map(|machine| {
        assert!(
            machine.error().contains("desync: at tick 40"),
            "{}",
            machine.error()
        );
        assert!(machine.events.contains(&NetworkEvent::Desynced(40)));
        let path = machine
            .error()
            .split("saved as ")
            .nth(1)
            .unwrap()
            .lines()
            .next();
        read_save(path.unwrap()).unwrap()
    }));
    assert!(saves[0].diff(&saves[2]).unwrap().is_empty());
    let differences = saves[0].diff(&saves[1]).unwrap();
    assert!(matches!(&differences[..], [only] if only.to_string().contains("gold")));
}
