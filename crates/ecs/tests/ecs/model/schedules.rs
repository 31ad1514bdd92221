//! Random schedules must give, on any number of threads, what their systems give one by one.

use super::games::{assert_holds, contents, random_game};
use quadrille_ecs::Result;

const RUNS: usize = 4;

fn error_text(outcome: Result) -> Option<String> {
    outcome.err().map(|error| error.to_string())
}

#[test]
fn any_number_of_threads_gives_the_one_by_one_result() {
    super::for_random(24, random_game(), |game| {
        let (mut world, mut schedule) = (game.world(1), game.schedule());
        let errors = [(); RUNS]
            .map(|()| error_text(schedule.run_stepwise(&mut world, &mut |_| {}, |_, _| {})));
        let expected = contents(&world);

        for threads in [1, 2, 8] {
            let (mut other, mut schedule) = (game.world(threads), game.schedule());
            assert_eq!(
                [(); RUNS].map(|()| error_text(schedule.run(&mut other))),
                errors
            );
            assert_holds(&other, &expected);
            assert_eq!(other.checksum(), world.checksum(), "on {threads} threads");
        }
    });
}

#[test]
fn order_obeys_before_and_after_and_is_otherwise_the_written_one() {
    super::for_random(24, random_game(), |game| {
        let graph = game.schedule().graph().unwrap();
        let order: Vec<usize> = graph.lines().filter_map(|line| line.parse().ok()).collect();
        let turn = |place: usize| order.iter().position(|&other| other == place).unwrap();
        let asked = Vec::from_iter((0..order.len()).filter_map(|place| game.constraint(place)));
        assert!(
            asked
                .iter()
                .all(|&[first, second]| turn(first) < turn(second))
        );
        let unmoved = (0..order.len()).filter(|place| !asked.as_flattened().contains(place));
        assert!(unmoved.map(turn).is_sorted());
    });
}
