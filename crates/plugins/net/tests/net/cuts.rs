//! Whole matches in which some players cannot hear each other.

use std::collections::HashSet;
use std::time::Duration;

use quadrille_net::{Match, NetworkEvent, PlayerState};

use crate::duel::{duel, duel_by, left, offline};
use crate::patterns::{Pattern, expected_groups, patterns};
use crate::rig::{Rig, roll};

const TIMEOUT: Duration = Duration::from_millis(600);
const FOR_GOOD: f64 = 1e6;

/// A match that has confirmed its first ticks.
fn under_way(mut rig: Rig, players: usize, ticks: u64, part: impl Fn(&Rig) -> Match) -> Rig {
    for _ in 0..players {
        rig.add(duel(&rig, players, ticks), part(&rig));
    }
    rig.run_until(|rig| (0..players).all(|it| rig.machines[it].network().confirmed_tick() > 0));
    rig
}

fn hasty(rig: Rig, players: usize, ticks: u64) -> Rig {
    under_way(rig, players, ticks, |rig| {
        rig.player_of(players).with_timeout(TIMEOUT)
    })
}

/// Each group plays to the end as one, with just the others gone. Those others say why they ended.
fn finish_as(rig: &mut Rig, players: usize, groups: &[Vec<usize>], case: &str) {
    rig.finish();
    let outcomes = Vec::from_iter(rig.machines.iter().map(|it| it.outcome.clone()));
    for player in 0..players {
        let case = format!("player {player}, {case}: {outcomes:#?}");
        match groups.iter().find(|group| group.contains(&player)) {
            Some(group) => {
                assert_eq!(outcomes[player], Some(Ok(())), "{case}");
                let others = Vec::from_iter((0..players).filter(|it| !group.contains(it)));
                assert_eq!(left(rig, player), others, "{case}");
            }
            None => {
                let causes = ["nothing has come", "dropped this", "without this machine"];
                let is_clear = |error: &str| causes.iter().any(|cause| error.contains(cause));
                let error = outcomes[player].clone().unwrap().expect_err(&case);
                assert!(is_clear(&error), "{case}");
            }
        }
    }
    for group in groups {
        rig.checksum_of(group.iter().copied());
    }
}

/// The cuts begin at different moments, but before any has timed out.
fn play_through(players: usize, pattern: &Pattern, mut luck: u64) {
    // Few frames and no delay keep each of these many matches short.
    let mut rig = Rig::seeded(0, 5, luck);
    rig.rate = Some(15.0);
    let mut rig = hasty(rig, players, 36);
    for &(from, to) in pattern {
        rig.cut(from, to, roll(&mut luck, 200) as f64 / 1000.0..FOR_GOOD);
    }
    let groups = expected_groups(players, pattern);
    finish_as(&mut rig, players, &groups, &format!("{pattern:?}"));
}

#[test]
fn best_groups_go_on_after_every_pattern_of_cuts_among_three() {
    for (seed, pattern) in (0..).zip(patterns(3)) {
        play_through(3, &pattern, seed);
    }
}

#[test]
fn best_groups_go_on_after_every_shape_of_cuts_among_four() {
    let orders = (0..256).map(|digits| [0, 2, 4, 6].map(|shift| digits >> shift & 3));
    let orders = Vec::from_iter(orders.filter(|order| (0..4).all(|it| order.contains(&it))));
    let (mut seen, mut shapes) = (HashSet::new(), 0);
    for mut pattern in patterns(4) {
        pattern.sort();
        if seen.contains(&pattern) {
            continue;
        }
        let renumbered = Vec::from_iter(orders.iter().map(|order| {
            let mut cuts = Vec::from_iter(pattern.iter().map(|&(a, b)| (order[a], order[b])));
            cuts.sort();
            cuts
        }));
        // Another numbering each time, as ties go by number.
        play_through(4, &renumbered[shapes % orders.len()], shapes as u64);
        seen.extend(renumbered);
        shapes += 1;
    }
    assert_eq!(shapes, 218);
}

#[test]
#[ignore = "takes minutes"]
fn best_groups_go_on_after_every_pattern_of_cuts_among_four() {
    for (seed, pattern) in (0..).zip(patterns(4)) {
        play_through(4, &pattern, seed);
    }
}

#[test]
fn player_who_goes_deaf_to_one_after_another_takes_nobody_with_it() {
    // The last gap puts the second cut just before the first times out.
    for (deaf, gap) in [(0, 0.05), (1, 0.05), (2, 0.05), (0, 5.0), (0, 9.8)] {
        let mut rig = under_way(Rig::new(20, 0), 3, 60, |rig| rig.player_of(3));
        let others = Vec::from_iter((0..3).filter(|&it| it != deaf));
        rig.cut(others[0], deaf, 0.0..FOR_GOOD);
        rig.cut(others[1], deaf, gap..FOR_GOOD);
        finish_as(&mut rig, 3, std::slice::from_ref(&others), "deaf");
        for other in others {
            let lost = NetworkEvent::Player(deaf, PlayerState::Lost);
            assert!(rig.machines[other].events.contains(&lost));
            let cause =
                format!("nothing has come from player {other} at machine-{other} for 10.0s");
            assert!(rig.machines[deaf].error().contains(&cause));
        }
    }
}

#[test]
fn player_who_is_left_out_says_why() {
    let mut rig = hasty(Rig::new(20, 0), 3, 60);
    rig.cut(2, 1, 0.0..FOR_GOOD);
    finish_as(&mut rig, 3, &[vec![0, 1]], "one way");
    let causes = "player 1 at machine-1 has dropped this machine, having heard nothing from it; \
        player 0 at machine-0 goes on without this machine, as not all can hear each other";
    assert!(rig.machines[2].error().ends_with(causes));
}

#[test]
fn second_cut_at_any_moment_of_the_agreement_leaves_two_who_go_on() {
    for step in 0..16 {
        let mut rig = hasty(Rig::seeded(20, 5, step), 4, 45);
        rig.cut(3, 0, 0.0..FOR_GOOD);
        rig.cut(1, 2, 0.5 + 0.025 * step as f64..FOR_GOOD);
        rig.finish();
        // Early on it is in time to keep player 3. Later, 0, 1 and 2 have already left 3 out.
        let best = match rig.machines[3].outcome == Some(Ok(())) {
            true if left(&rig, 3) == [0, 1] => vec![vec![0, 1], vec![2, 3]],
            true => vec![vec![0, 2], vec![1, 3]],
            false => vec![vec![0, 1]],
        };
        assert!(step > 0 || best == [[0, 1], [2, 3]]);
        assert!(step < 15 || best == [[0, 1]]);
        finish_as(&mut rig, 4, &best, &format!("step {step}"));
    }
}

#[test]
fn cuts_that_heal_within_the_timeout_change_nothing() {
    for (seed, pattern) in (0..).zip(patterns(3)).step_by(7) {
        let mut rig = hasty(Rig::seeded(10, 0, seed), 3, 45);
        for (from, to) in pattern {
            rig.cut(from, to, 0.0..0.4);
        }
        rig.finish();
        assert_eq!(rig.checksum_of(0..3), offline(duel(&rig, 3, 45), 3));
    }
}

#[test]
fn groups_that_have_parted_stay_apart_and_see_no_desync_when_the_cut_heals() {
    for step in 0..6 {
        let mut rig = hasty(Rig::seeded(10, 0, step), 4, 90);
        for (from, to) in [(0, 2), (0, 3), (1, 2), (1, 3)] {
            rig.cut(from, to, 0.0..0.75 + 0.1 * step as f64);
        }
        finish_as(&mut rig, 4, &[vec![0, 1], vec![2, 3]], "healed");
    }
}

#[test]
fn ticks_that_only_the_player_who_is_left_out_confirmed_are_no_desync() {
    // Player 2 hears everything, so it confirms ticks, with checksums, that the others cannot.
    for step in 0..10 {
        let mut rig = under_way(Rig::new(10, 0), 3, 60, |rig| {
            rig.player_of(3).with_timeout(TIMEOUT).with_solo_play(true)
        });
        rig.run(step as f64 / 60.0);
        rig.cut(2, 1, 0.0..FOR_GOOD);
        rig.cut(1, 0, 0.0..0.5);
        finish_as(&mut rig, 3, &[vec![0, 1], vec![2]], "solo");
    }
}

#[test]
fn player_who_leaves_during_a_cut_is_not_preferred_to_one_who_stays() {
    for step in 0..7 {
        let mut rig = hasty(Rig::seeded(10, 5, step), 4, 45);
        rig.cut(3, 1, 0.0..FOR_GOOD);
        rig.run(0.08 * step as f64);
        rig.leave(1);
        rig.finish();
        rig.checksum_of([0, 2, 3]);
        assert_eq!(left(&rig, 3), [1]);
    }
}

#[test]
fn goodbye_that_one_player_cannot_hear_is_passed_on() {
    let mut rig = under_way(Rig::new(20, 0), 3, 60, |rig| rig.player_of(3));
    rig.cut(0, 2, 0.0..FOR_GOOD);
    rig.leave(0);
    assert!(rig.finish() < 5);
    rig.checksum_of(1..3);
    let goodbye = NetworkEvent::Player(0, PlayerState::Left);
    assert!(rig.machines[2].events.contains(&goodbye));
}

#[test]
fn last_goodbye_ends_the_match_well_though_a_player_was_lost_earlier() {
    let mut rig = Rig::new(10, 0);
    for _ in 0..3 {
        rig.add(rig.game(), rig.player_of(3).with_timeout(TIMEOUT));
    }
    rig.run(0.5);
    rig.machines[2].is_frozen = true;
    rig.run(1.5);
    rig.leave(1);
    rig.finish();
    assert_eq!(rig.machines[0].outcome, Some(Ok(())));
}

#[test]
fn one_short_timeout_does_not_cost_its_owner_the_match() {
    for (hasty, is_only_deaf) in [(1, false), (2, false), (1, true), (2, true)] {
        let mut rig = under_way(Rig::new(10, 0), 3, 45, |rig| match rig.machines.len() {
            own if own == hasty => rig.player_of(3).with_timeout(TIMEOUT),
            _ => rig.player_of(3),
        });
        for other in 1..3 {
            rig.cut(other, 0, 0.0..FOR_GOOD);
            if !is_only_deaf {
                rig.cut(0, other, 0.0..FOR_GOOD);
            }
        }
        finish_as(&mut rig, 3, &[vec![1, 2]], "timeouts");
    }
}

#[test]
fn spectator_shares_the_fate_of_its_host() {
    let mut rig = Rig::new(10, 5);
    for (player, peers) in [[1, 2, 3].as_slice(), &[0, 2], &[0, 1, 4]]
        .into_iter()
        .enumerate()
    {
        let part = Match::player(player, rig.port(peers.iter().copied()));
        let part = part.with_spectators(peers.len() - 2).with_timeout(TIMEOUT);
        rig.add(duel(&rig, 3, 90), part);
    }
    for host in [0, 2] {
        rig.add(duel_by(&rig, "", 90), Match::spectator(rig.port([host])));
    }
    rig.run(0.8);
    rig.cut(0, 2, 0.0..FOR_GOOD);
    finish_as(&mut rig, 3, &[vec![0, 1]], "spectators");
    rig.checksum_of([0, 1, 3]);
    assert!(
        rig.machines[4]
            .error()
            .contains("player 2 at machine-2 has")
    );
}

/// Whatever happens, each machine ends, and those that end well in each other's company have one
/// game, which is the one that they recorded tick by tick.
#[test]
fn cuts_and_goodbyes_at_random_never_split_a_game_or_take_back_a_tick() {
    let rounds = std::env::var("QUADRILLE_MUTATIONS")
        .map_or(40, |count| count.parse::<u64>().unwrap() / 100);
    for seed in 0..rounds {
        let (mut luck, players) = (seed, 3 + seed as usize % 2);
        let mut rig = under_way(Rig::seeded(15, 10, seed), players, 70, |rig| {
            let part = rig.player_of(players).with_timeout(TIMEOUT);
            part.with_solo_play(true)
        });
        for _ in 0..=roll(&mut luck, 6) {
            let [from, to] = [(); 2].map(|()| roll(&mut luck, players as u64) as usize);
            let [start, length] = [(); 2].map(|()| roll(&mut luck, 1500) as f64 / 1000.0);
            let end = start + if length < 0.2 { FOR_GOOD } else { length };
            rig.cut(from, to, start..end);
        }
        rig.run(roll(&mut luck, 1500) as f64 / 1000.0);
        let leaver = roll(&mut luck, 2 * players as u64) as usize;
        if leaver < players {
            rig.leave(leaver);
        }
        rig.finish();
        let stayers = Vec::from_iter((0..players).filter(|&it| it != leaver));
        for &player in &stayers {
            let machine = &mut rig.machines[player];
            assert_eq!(machine.outcome, Some(Ok(())), "seed {seed}");
            let mut again = duel_by(&Rig::default(), "", u64::MAX);
            again.play(machine.game.recording().unwrap()).unwrap();
            again.run_ticks(u64::MAX).unwrap();
            assert_eq!(again.tick_count(), 70);
            assert_eq!(again.checksum().unwrap(), rig.checksum_of([player]));
            for &other in &stayers {
                if !left(&rig, player).contains(&other) && !left(&rig, other).contains(&player) {
                    rig.checksum_of([player, other]);
                }
            }
        }
    }
}
