use std::time::Duration;

use quadrille_net::{Match, NetworkEvent, PlayerState};

use crate::duel::{duel, duel_among, duel_by, left};
use crate::rig::Rig;

fn saw(rig: &Rig, machine: usize, player: usize, state: PlayerState) -> bool {
    rig.machines[machine]
        .events
        .contains(&NetworkEvent::Player(player, state))
}

#[test]
fn peer_that_never_comes_is_named() {
    let mut rig = Rig::default();
    rig.add(
        duel(&rig, 2, 10),
        rig.player_of(2).with_timeout(Duration::from_secs(1)),
    );
    assert!(rig.finish() <= 4);
    assert!(
        rig.machines[0]
            .error()
            .contains("no answer from the peer at machine-1 in 3.0s")
    );
}

#[test]
fn silence_is_reported_and_forgiven_if_it_ends() {
    let mut rig = duel_among(Rig::new(20, 0), 2, 200);
    rig.run(1.0);
    rig.machines[1].is_frozen = true;
    rig.run(5.0);
    assert_eq!(
        rig.machines[0].network().state(1),
        Some(PlayerState::Silent)
    );
    rig.machines[1].is_frozen = false;
    rig.finish();
    rig.checksum_of(0..2);
    let states = [PlayerState::Silent, PlayerState::Playing];
    assert_eq!(
        rig.machines[0].events[1..],
        states.map(|state| NetworkEvent::Player(1, state))
    );
}

#[test]
fn peer_that_runs_at_half_speed_is_called_slow() {
    let mut rig = duel_among(Rig::new(5, 0), 2, 900);
    rig.run(1.0);
    for _ in 0..8 {
        rig.machines[1].is_frozen = true;
        rig.run(0.7);
        rig.machines[1].is_frozen = false;
        rig.run(0.1);
    }
    assert!(saw(&rig, 0, 1, PlayerState::Slow) && !saw(&rig, 1, 0, PlayerState::Slow));
    rig.run(3.0);
    assert_eq!(
        rig.machines[0].network().state(1),
        Some(PlayerState::Playing)
    );
}

#[test]
fn losing_the_only_other_player_ends_the_game_at_a_confirmed_tick() {
    let mut rig = duel_among(Rig::new(20, 0), 2, 900);
    rig.run(1.0);
    rig.machines[1].is_frozen = true;
    assert!(rig.finish() <= 11);
    let machine = &rig.machines[0];
    assert!(
        machine
            .error()
            .contains("nothing has come from player 1 at machine-1 for 10.0s")
    );
    assert!(saw(&rig, 0, 1, PlayerState::Lost));
    assert_eq!(
        machine.game.tick_count(),
        machine.network().confirmed_tick()
    );
}

#[test]
fn peer_that_answers_and_never_plays_does_not_hang_the_match() {
    let mut rig = duel_among(Rig::new(20, 0), 2, 900);
    rig.run(1.0);
    // The third byte is the kind of packet, and 3 is GGRS's.
    let only_status =
        |from, _, packet: Vec<u8>| Vec::from_iter((from == 0 || packet[2] != 3).then_some(packet));
    rig.wires.lock().unwrap().tamper = Some(Box::new(only_status));
    assert!(rig.finish() <= 23);
    assert!(
        rig.machines[0].error().contains("waiting for player 1"),
        "{}",
        rig.machines[0].error()
    );
}

#[test]
fn goodbye_ends_the_match_well_unless_more_ticks_were_asked_for() {
    for (wanted, goes_on) in [(90, false), (90, true)] {
        let mut rig = Rig::new(40, 10);
        rig.add(
            duel(&rig, 2, wanted),
            rig.player_of(2).with_solo_play(goes_on),
        );
        rig.add(duel(&rig, 2, 45), rig.player_of(2));
        assert!(rig.finish() <= 6);
        assert!(saw(&rig, 0, 1, PlayerState::Left) && rig.machines[1].outcome == Some(Ok(())));
        match goes_on {
            true => assert_eq!(
                (rig.machines[0].game.tick_count(), left(&rig, 0)),
                (90, vec![1])
            ),
            false => assert!(
                rig.machines[0]
                    .error()
                    .contains("short of tick 90: player 1")
            ),
        }
    }
}

#[test]
fn dropping_a_game_tells_the_others_at_once() {
    let mut rig = Rig::new(20, 0);
    for _ in 0..2 {
        rig.add(rig.game(), rig.player_of(2));
    }
    rig.run(1.0);
    rig.machines.pop();
    assert_eq!(rig.finish(), 1);
    assert_eq!(rig.machines[0].outcome, Some(Ok(())));

    let game = &mut rig.machines[0].game;
    game.leave_match().unwrap();
    assert!(!game.is_in_match() && !game.is_over());
    game.tick().unwrap();
}

#[test]
fn survivors_agree_though_they_heard_different_amounts_from_those_who_are_lost() {
    for seed in 0..4 {
        let mut rig = Rig::new(40, 10);
        rig.wires.lock().unwrap().luck = seed;
        rig.add(
            duel(&rig, 4, 200),
            Match::player(0, rig.port([1, 2, 3, 4])).with_spectators(1),
        );
        for _ in 1..4 {
            rig.add(
                duel(&rig, 4, 200),
                rig.player_of(4).with_timeout(Duration::from_secs(3)),
            );
        }
        rig.add(duel_by(&rig, "", 200), Match::spectator(rig.port([0])));
        rig.run(2.5);
        let cut = |from, to, packet| Vec::from_iter(((from, to) != (3, 0)).then_some(packet));
        rig.wires.lock().unwrap().tamper = Some(Box::new(cut));
        rig.run(0.3);
        rig.machines[3].is_frozen = true;
        assert!(
            rig.machines[0].network().confirmed_tick() < rig.machines[1].network().confirmed_tick()
        );
        // The second goes before, during or after the agreement on the first.
        rig.run(2.6 + 0.5 * seed as f64);
        rig.machines[2].is_frozen = true;
        rig.finish();
        rig.checksum_of([0, 1, 4]);
        assert_eq!((left(&rig, 0), left(&rig, 4)), (vec![2, 3], vec![2, 3]));
    }
}

#[test]
fn player_who_was_dropped_is_told_so() {
    let mut rig = duel_among(Rig::new(20, 0), 3, 600);
    rig.run(1.0);
    rig.machines[2].is_frozen = true;
    rig.run(12.0);
    rig.machines[2].is_frozen = false;
    rig.finish();
    rig.checksum_of(0..2);
    assert!(rig.machines[2].error().contains("has dropped this machine"));
}
