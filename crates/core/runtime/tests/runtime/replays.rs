//! Recording a game, playing it again, and replays that are bad.

use std::panic::{AssertUnwindSafe, catch_unwind};

use quadrille_ecs::prelude::*;
use quadrille_testing::prelude::*;
use rand_pcg::Pcg32;
use rand_pcg::rand_core::Rng as _;
use tempfile::tempdir;

use crate::arena::*;

/// The run of `recorded`. It pins the format, the checksums and how a tick is run.
const FIXTURE: &[u8] = include_bytes!("../fixtures/arena-1.replay");

fn recorded() -> (Vec<u8>, Vec<u64>) {
    let folder = tempdir().unwrap();
    let mut game = arena(folder.path());
    game.record().unwrap();
    let checksums = play_everything(&mut game, folder.path());
    (game.recording().unwrap().to_bytes().unwrap(), checksums)
}

fn play(game: &mut Game, bytes: &[u8]) -> Result {
    game.play(Replay::from_bytes("run.replay", bytes)?)?;
    game.run_ticks(u64::MAX)
}

#[track_caller]
fn assert_fails(outcome: Result, message: &str) {
    let error = outcome.unwrap_err().to_string();
    assert!(error.contains(message), "{error}");
}

#[test]
fn a_replay_repeats_loads_levels_and_profile_reads_with_none_of_the_files() -> Result {
    let ((bytes, checksums), folder) = (recorded(), tempdir()?);
    let mut game = arena(folder.path());
    game.play(Replay::from_bytes("", &bytes)?)?;
    for &checksum in &checksums[1..] {
        assert!(!game.is_over());
        tap(&mut game, Key::F5);
        assert_eq!(game.checksum()?, checksum);
    }
    assert!(game.is_over());
    assert_eq!(folder.path().read_dir()?.count(), 0);
    Ok(())
}

#[test]
fn the_committed_replay_of_format_1_plays_and_so_does_its_copy_in_the_newest() -> Result {
    let mut game = arena(tempdir()?.path());
    play(&mut game, FIXTURE)?;
    assert_eq!(
        (
            game.tick_count(),
            game.world().resource::<Tally>()?.failures
        ),
        (40, 1)
    );
    let copy = Replay::from_bytes("", FIXTURE)?.to_bytes()?;
    assert_eq!(Replay::from_bytes("", &copy)?.to_bytes()?, copy);
    let mut again = arena(tempdir()?.path());
    play(&mut again, &copy)?;
    assert_eq!(again.checksum()?, game.checksum()?);
    Ok(())
}

/// It starts from a save with values in bulk. Every later release must play it, so never write it again.
#[test]
fn the_committed_replay_of_format_3_plays() -> Result {
    let path = concat!(env!("CARGO_MANIFEST_DIR"), "/tests/fixtures/arena-3.replay");
    let mut game = arena(tempdir()?.path());
    play(&mut game, &std::fs::read(path)?)?;
    assert_eq!((game.tick_count(), game.world().len()), (20, 173));
    Ok(())
}

/// One system, which does `deed` in one tick.
fn game_that(deed: fn(&mut Position), at: u64) -> Game {
    let mut game = quadrille_testing::game("");
    game.world_mut()
        .spawn((Position::default(), Velocity::new(1.0, 0.0)));
    let system = move |mut all: Query<&mut Position>, time: Res<Time>| {
        if time.tick() == at {
            all.for_each(deed);
        }
    };
    game.add_systems(Tick, system.named("deed")).unwrap();
    game
}

fn replay_of(mut game: Game, ticks: u64) -> Result<Vec<u8>> {
    game.record()?;
    game.run_ticks(ticks)?;
    game.recording()?.to_bytes()
}

#[test]
fn the_first_tick_that_differs_is_named() -> Result {
    let bytes = replay_of(game_that(|_| {}, 0), 50)?;
    for tick in [0, 17, 49] {
        let mut game = game_that(|position| position.0.y = 1.0, tick);
        assert_fails(
            play(&mut game, &bytes),
            &format!("from the replay at tick {tick}:"),
        );
    }
    Ok(())
}

#[test]
fn a_large_world_is_checked_less_often_and_always_at_the_end() -> Result {
    let mut large = game_that(|_| {}, 0);
    _ = large
        .world_mut()
        .spawn_batch((0..100_000).map(|_| ()))
        .count();
    let bytes = replay_of(large, 5)?;
    for (tick, message) in [(2, "at one of ticks 2 to 3:"), (4, "at tick 4:")] {
        assert_fails(
            play(&mut game_that(|position| position.0.y = 1.0, tick), &bytes),
            message,
        );
    }
    Ok(())
}

#[test]
fn a_replay_of_another_game_or_version_is_refused_with_what_differs() -> Result {
    let folder = tempdir()?;
    let mut games = [(); 2].map(|()| arena(folder.path()));
    assert_eq!(games[0].fingerprint()?, games[1].fingerprint()?);
    games[0].set_version("2");
    games[1].add_systems(Tick, exit_on_escape)?;
    let messages = [
        "only this one has version `2`",
        "only this one has system `exit_on_escape`",
        "only that one has system `fire` of side world `cellar`",
    ];
    for (mut game, message) in games
        .into_iter()
        .chain([lone_arena(folder.path())])
        .zip(messages)
    {
        assert_fails(play(&mut game, FIXTURE), message);
        assert_ne!(game.fingerprint()?, arena(folder.path()).fingerprint()?);
    }
    Ok(())
}

fn panic_of(run: impl FnOnce() -> Result) -> String {
    *catch_unwind(AssertUnwindSafe(run))
        .unwrap_err()
        .downcast()
        .unwrap()
}

#[test]
fn the_last_seconds_of_a_long_run_reproduce_its_panic() -> Result {
    let doomed = || game_that(|position| panic!("at {}", position.0), 10_000);
    let mut game = doomed();
    game.record_recent()?;
    let message = panic_of(|| {
        (0u16..).try_for_each(|x| {
            game.controls().point_at(Some(glam::vec2(x.into(), 0.0)));
            game.tick()
        })
    });
    let replay = game.recording()?;
    assert_eq!(
        (replay.ticks(), replay.ends_in_panic()),
        (9000..10_001, true)
    );
    assert_eq!(
        panic_of(|| play(&mut doomed(), &replay.to_bytes()?)),
        message
    );
    // Once the fault is mended, the same replay plays to its end.
    play(&mut game_that(|_| {}, 0), &replay.to_bytes()?)
}

#[test]
fn a_panic_in_drawing_is_reproduced_with_no_window() -> Result {
    let doomed = || {
        let mut game = game_that(|_| {}, 0);
        let draw = |time: Res<Time>| assert_ne!(time.tick(), 7);
        game.add_systems(Draw, draw).unwrap();
        game
    };
    let mut game = doomed();
    game.record_recent()?;
    let message = panic_of(|| (0..).try_for_each(|_| game.tick().and(game.draw_still().map(drop))));
    assert_eq!(
        panic_of(|| play(&mut doomed(), &game.recording()?.to_bytes()?)),
        message
    );
    Ok(())
}

#[test]
fn a_cut_damaged_or_newer_replay_is_refused_with_the_cause() {
    let read = |bytes: &[u8]| Replay::from_bytes("run.replay", bytes).map(drop);
    for length in 0..FIXTURE.len() {
        assert_fails(
            read(&FIXTURE[..length]),
            "run.replay: the replay is cut short",
        );
    }
    for place in (0..40).chain((40..FIXTURE.len()).step_by(37)) {
        let mut bytes = FIXTURE.to_vec();
        bytes[place] ^= 4;
        let cause = match place {
            0..8 => "not a replay",
            8..12 => "this program reads formats 1 to 3",
            12..20 => " bytes",
            _ => "does not match its hash",
        };
        assert_fails(read(&bytes), cause);
    }
    assert_fails(read(&[FIXTURE, b"\n"].concat()), "damaged");
}

/// The hash would stop every mutation, so each is sealed anew. `QUADRILLE_MUTATIONS` asks for more.
#[test]
fn a_mutated_replay_is_refused_or_plays_and_never_panics() -> Result {
    let rounds = std::env::var("QUADRILLE_MUTATIONS").map_or(Ok(300), |text| text.parse())?;
    let (mut random, folder) = (Pcg32::new(2026, 1), tempdir()?);
    let mut below = |limit: usize| random.next_u32() as usize % limit;
    let (mut game, mut read) = (arena(folder.path()), 0);
    let pieces = pieces_of(&crate::recording::with_rewinds()?.0);
    for round in 0..rounds {
        let piece = (round % 2 == 1).then(|| below(pieces.len()));
        let mut body = piece
            .map_or(&FIXTURE[SEAL..], |piece| &pieces[piece])
            .to_vec();
        for _ in 0..=below(2) {
            let (at, from) = (below(body.len()), below(body.len()));
            let end = body.len().min(from + 1 + below(20));
            match below(8) {
                0 => drop(body.splice(at..at, body[from..end].to_vec())),
                1 => drop(body.drain(from..end)),
                2..5 => body[at] ^= 1 << below(8),
                _ => body[at] = below(256) as u8,
            }
        }
        let bytes = match piece {
            Some(piece) => of_pieces(&[&pieces[..piece], &[body], &pieces[piece + 1..]].concat()),
            None => sealed(&body),
        };
        read += usize::from(survives(&mut game, &bytes));
    }
    assert!(
        read > rounds / 20 && read < rounds * 19 / 20,
        "{read} were read"
    );
    assert_eq!(folder.path().read_dir()?.count(), 0);
    Ok(())
}
