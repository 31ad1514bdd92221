//! Each system's stream of random numbers.

use crate::observe::{Game, Log, panic_of};
use quadrille_ecs::prelude::*;

fn roll(mut rng: Rng, mut log: ResMut<Log>) {
    log.note(rng.u64());
}

fn with_rng(test: impl Fn(&mut Rng) + Send + 'static) {
    World::new()
        .run(move |mut rng: Rng| test(&mut rng))
        .unwrap();
}

/// Saves and replays depend on these numbers, so they never change.
#[test]
fn stream_is_pinned() {
    fn draw(mut rng: Rng, mut log: ResMut<Log>) {
        let mut cards = [1, 2, 3, 4, 5];
        log.note(rng.u64());
        log.note(rng.f32());
        log.note(rng.range(-100..=100));
        log.note(rng.range(1.0..2.0_f64));
        rng.shuffle(&mut cards);
        log.note(format!("{cards:?}"));
    }
    let mut game = Game::new(draw);
    game.world.set_seed(42);
    assert_eq!(
        (game.world.seed(), &*game.tick()),
        (
            42,
            "14745832183599382075 0.57319564 -6 1.575628588033287 [1, 3, 5, 4, 2]"
        )
    );
}

#[test]
fn stream_depends_on_the_seed_and_the_key_alone() {
    let alone = Game::new(roll).tick();
    let among_others = Game::new((roll.named("other"), roll)).tick();
    let (other, same) = among_others.split_once(' ').unwrap();
    assert!(same == alone && other != alone);

    let mut reseeded = Game::new(roll);
    reseeded.world.set_seed(1);
    assert_ne!(reseeded.tick(), alone);
}

#[test]
fn stream_goes_on_from_run_to_run() {
    let twice = |mut rng: Rng, mut log: ResMut<Log>| (0..2).for_each(|_| log.note(rng.u64()));
    let mut game = Game::new(roll);
    assert_eq!(
        [game.tick(), game.tick()].join(" "),
        Game::new(twice.named("roll")).tick()
    );
}

#[test]
fn two_rngs_of_one_system_differ() {
    World::new()
        .run(|mut a: Rng, mut b: Rng| assert_ne!(a.u64(), b.u64()))
        .unwrap();
}

#[test]
fn range_covers_its_numbers_evenly_and_no_others() {
    with_rng(|rng| {
        let mut counts = [0; 6];
        (0..6000).for_each(|_| counts[(rng.range(-3..=2) + 3_i32) as usize] += 1);
        assert!(
            counts.iter().all(|count| (880..1120).contains(count)),
            "{counts:?}"
        );
        assert!((0..1000).all(|_| (-1.0..1.0).contains(&rng.range(-1.0..1.0_f32))));
    });
}

#[test]
fn widest_ranges_do_not_overflow() {
    with_rng(|rng| {
        let mut negatives = [0; 3];
        for _ in 0..200 {
            let float = rng.range(f32::MIN..f32::MAX);
            assert!(float.is_finite());
            let halves = [
                rng.range(i64::MIN..=i64::MAX) < 0,
                rng.range(0..=u64::MAX) < 1 << 63,
                float < 0.0,
            ];
            negatives
                .iter_mut()
                .zip(halves)
                .for_each(|(count, low)| *count += u32::from(low));
        }
        assert!(
            negatives.iter().all(|count| (70..130).contains(count)),
            "{negatives:?}"
        );
    });
}

#[test]
#[expect(clippy::reversed_empty_ranges)]
fn empty_range_gives_its_start_and_an_open_one_panics() {
    with_rng(|rng| {
        assert_eq!(
            (rng.range(4..4), rng.range(9..=2), rng.range(1.5..1.5)),
            (4, 9, 1.5)
        );
        assert_eq!(
            panic_of(|| rng.range(1..)),
            "`Rng::range` needs a start and an end, as in `0..10`"
        );
    });
}

#[test]
fn chance_is_never_at_zero_and_always_at_one() {
    with_rng(|rng| {
        let hits = [0.0, 0.25, 1.0]
            .map(|probability| (0..1000).filter(|_| rng.chance(probability)).count());
        assert!(matches!(hits, [0, 200..300, 1000]), "{hits:?}");
    });
}

#[test]
fn pick_and_shuffle_reach_every_outcome() {
    with_rng(|rng| {
        assert_eq!(rng.pick::<u8>(&[]), None);
        rng.shuffle::<u8>(&mut []);
        let outcomes = std::collections::BTreeSet::from_iter((0..300).map(|_| {
            let mut cards = [1, 2, 3];
            rng.shuffle(&mut cards);
            (cards, rng.pick(&['a', 'b']))
        }));
        assert_eq!(outcomes.len(), 6 * 2);
    });
}
