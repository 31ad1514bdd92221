use std::fmt::Write;
use std::sync::atomic::{AtomicU64, Ordering};

use quadrille_ecs::prelude::*;
use quadrille_input::Input;
use quadrille_level::Level;
use quadrille_net::{Match, NetworkEvent, sync_test};
use quadrille_runtime::Tick;
use quadrille_space::Velocity;

use crate::duel::{FIRE, Tally, duel, duel_among, duel_by, offline, script};
use crate::rig::{Rig, roll};

#[test]
fn two_to_four_players_on_a_bad_network_end_as_one_machine_does() {
    for players in 2..=4 {
        let mut rig = duel_among(Rig::new(100, 5), players, 203);
        rig.finish();
        assert_eq!(
            rig.checksum_of(0..players),
            offline(duel(&rig, players, 203), players)
        );
        for machine in &rig.machines {
            assert_eq!(machine.game.tick_count(), 203);
            assert!(machine.network().rolled_back_ticks() > 20);
            assert_eq!(machine.events[0], NetworkEvent::Began);
        }
    }
}

#[test]
fn any_mix_of_delay_and_prediction_gives_the_same_game() {
    let mixes = [
        [(0, 0), (0, 0)],
        [(0, 1), (0, 40)],
        [(12, 40), (1, 0)],
        [(12, 40), (12, 40)],
    ];
    for settings in mixes {
        let mut rig = Rig::new(if settings[1].1 == 40 { 600 } else { 20 }, 15);
        for (delay, prediction) in settings {
            let part = rig
                .player_of(2)
                .with_input_delay(delay)
                .with_prediction(prediction);
            rig.add(duel(&rig, 2, 150), part);
        }
        rig.finish();
        assert_eq!(
            rig.checksum_of(0..2),
            offline(duel(&rig, 2, 150), 2),
            "{settings:?}"
        );
        for (machine, (_, prediction)) in rig.machines.iter().zip(settings) {
            assert!(prediction > 0 || machine.network().rolled_back_ticks() == 0);
        }
    }
}

#[test]
fn both_end_cleanly_however_the_last_packets_are_lost() {
    for seed in 0..30 {
        let rig = Rig::new(30, 40);
        rig.wires.lock().unwrap().luck = seed;
        let mut rig = duel_among(rig, 2, seed);
        assert!(rig.finish() < 12);
        assert_eq!(rig.checksum_of(0..2), offline(duel(&rig, 2, seed), 2));
    }
}

#[test]
fn script_of_one_player_is_that_of_the_machine_that_plays_it() {
    let (mut rig, whole) = (Rig::new(20, 0), script(2, 60));
    for player in ["player 0 ", "player 1 "] {
        let own = whole.lines().filter(|line| line.contains(player));
        let own = Vec::from_iter(own).join("\n").replace(player, "");
        rig.add(duel_by(&rig, &own, 60), rig.player_of(2));
    }
    rig.finish();
    assert_eq!(rig.checksum_of(0..2), offline(duel(&rig, 2, 60), 2));
}

#[test]
fn fingers_reach_the_other_machine() {
    let (mut text, mut luck) = (script(2, 60), 1);
    for tick in 0..60 {
        let (finger, x) = (roll(&mut luck, 4), roll(&mut luck, 800));
        _ = match roll(&mut luck, 3) {
            0 => writeln!(text, "{tick} lift {finger}"),
            _ => writeln!(text, "{tick} touch {finger} {x} 50"),
        };
    }
    let mut rig = Rig::new(100, 5);
    for _ in 0..2 {
        rig.add(duel_by(&rig, &text, 60), rig.player_of(2));
    }
    rig.finish();
    assert_eq!(rig.checksum_of(0..2), offline(duel_by(&rig, &text, 60), 2));
    assert_ne!(rig.checksum_of(0..2), offline(duel(&rig, 2, 60), 2));
}

#[test]
fn long_messages_in_every_tick_are_cut_into_packets_that_fit() {
    let (mut text, mut luck) = (String::new(), 1);
    for (tick, player) in (0..60).flat_map(|tick| [(tick, 0), (tick, 1)]) {
        let words = String::from_iter((0..200).map(|_| (b'a' + roll(&mut luck, 26) as u8) as char));
        _ = writeln!(text, "{tick} player {player} send say \"{words}\"");
    }
    let mut rig = Rig::new(300, 5);
    for _ in 0..2 {
        rig.add(
            duel_by(&rig, &text, 60),
            rig.player_of(2).with_prediction(40),
        );
    }
    rig.finish();
    assert_eq!(rig.checksum_of(0..2), offline(duel_by(&rig, &text, 60), 2));
    assert!((900..1300).contains(&rig.wires.lock().unwrap().longest_packet));
}

#[test]
fn bodies_in_mid_collision_roll_back() {
    fn kick(input: Res<Input>, mut balls: Query<&mut Velocity, With<quadrille_physics::Body>>) {
        for (velocity, player) in balls.iter_mut().zip(input.players()) {
            velocity.0.x += if player.held(FIRE) { 30.0 } else { -20.0 };
        }
    }
    let balls = |rig: &Rig| {
        let mut game = duel(rig, 2, 90);
        game.add_plugin(quadrille_physics::PhysicsPlugin).unwrap();
        game.add_systems(Tick, kick).unwrap();
        let level = r#"{"resources": {"gravity": [0, -980]},
            "prefabs": {"ball": {"body": "dynamic", "collider": {"circle": 10}}},
            "entities": [{"is": "ball", "position": [0, 10]}, {"is": "ball", "position": [21, 10]},
                {"is": "ball", "position": [10, 30]},
                {"position": [-900, -20], "size": [1800, 20], "collider": "fill"}]}"#;
        Level::parse("balls.json", level)
            .unwrap()
            .spawn(game.world_mut())
            .unwrap();
        game
    };
    let mut rig = Rig::new(80, 5);
    for _ in 0..2 {
        rig.add(balls(&rig), rig.player_of(2));
    }
    rig.finish();
    assert_eq!(rig.checksum_of(0..2), offline(balls(&rig), 2));
}

#[test]
fn spectators_see_the_same_game_and_one_that_freezes_holds_nobody_up() {
    let mut rig = Rig::new(50, 5);
    rig.add(
        duel(&rig, 2, 900),
        Match::player(0, rig.port([1, 2, 3])).with_spectators(2),
    );
    rig.add(duel(&rig, 2, 900), rig.player_of(2));
    for _ in 0..2 {
        rig.add(duel_by(&rig, "", 900), Match::spectator(rig.port([0])));
    }
    rig.run(2.0);
    rig.machines[3].is_frozen = true;
    assert!(rig.finish() < 17);
    assert_eq!(rig.checksum_of(0..3), offline(duel(&rig, 2, 900), 2));
}

#[test]
fn each_machine_records_the_confirmed_ticks_and_no_others() {
    let mut rig = duel_among(Rig::new(100, 5), 2, 100);
    rig.run(2.5);
    let early = rig.machines[0].game.recording().unwrap();
    assert_eq!(
        early.ticks().end,
        rig.machines[0].network().confirmed_tick()
    );
    assert!((1..rig.machines[0].game.tick_count()).contains(&early.ticks().end));
    rig.finish();
    let replay = |replay| {
        let mut game = duel_by(&Rig::default(), "", u64::MAX);
        game.play(replay).unwrap();
        game.run_ticks(u64::MAX).unwrap();
        game.checksum().unwrap()
    };
    replay(early);
    for machine in 0..2 {
        let recording = rig.machines[machine].game.recording().unwrap();
        assert_eq!(replay(recording), rig.checksum_of(0..2));
    }
}

#[test]
fn sync_test_passes_a_sound_game_and_fails_one_that_keeps_state_outside_the_world() {
    let rig = Rig::default();
    let mut game = duel(&rig, 2, 50);
    game.bindings().set_players(2);
    assert_eq!(sync_test(&mut game, 90).unwrap(), 50);
    assert_eq!(game.checksum().unwrap(), offline(duel(&rig, 2, 50), 2));

    static RUNS: AtomicU64 = AtomicU64::new(0);
    let mut game = duel(&rig, 1, 50);
    let leak =
        |mut tally: ResMut<Tally>| _ = tally.left.insert(9, RUNS.fetch_add(1, Ordering::Relaxed));
    game.add_systems(Tick, leak).unwrap();
    let error = sync_test(&mut game, 50).unwrap_err().to_string();
    assert!(error.contains("another world at tick"), "{error}");
}
