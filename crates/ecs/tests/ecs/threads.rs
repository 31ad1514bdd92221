//! That threads really run side by side, and that nothing hangs when one panics.

use crate::observe::{Game, Log, panic_of};
use quadrille_ecs::prelude::*;
use std::sync::{Arc, Condvar, Mutex};
use std::time::Duration;

#[component]
struct Fuse(u32);

#[component]
struct Wet;

#[component]
struct Lit;

#[event]
struct Bang(u32);

pub const HEAVY: Duration = Duration::from_secs(1);

/// Holds each caller until all have come, which they can only do on threads of their own.
#[derive(Clone)]
pub struct Meeting(Arc<(Mutex<usize>, Condvar)>);

impl Meeting {
    pub fn of(callers: usize) -> Self {
        Self(Arc::new((Mutex::new(callers), Condvar::new())))
    }

    pub fn attend(&self) {
        let (missing, arrival) = &*self.0;
        let mut missing = missing.lock().unwrap();
        *missing = missing.saturating_sub(1);
        arrival.notify_all();
        // The limit only turns a hang into a failure.
        let wait =
            arrival.wait_timeout_while(missing, Duration::from_secs(60), |missing| *missing > 0);
        assert!(!wait.unwrap().1.timed_out(), "the others never came");
    }

    pub fn is_over(&self) -> bool {
        *self.0.0.lock().unwrap() == 0
    }
}

fn with_threads(threads: usize) -> World {
    let mut world = World::new();
    world.set_threads(threads);
    world.spawn_batch((0..1000).map(Fuse));
    world
}

#[test]
fn systems_that_cannot_tell_the_difference_overlap() {
    let meeting = Meeting::of(5);
    let [a, b, c, d, e] = [(); 5].map(|()| meeting.clone());
    let systems = (
        move |_: Query<&mut Fuse, With<Wet>>, _: EventWriter<Bang>| a.attend(),
        move |_: Query<&mut Fuse, Without<Wet>>, _: EventWriter<Bang>| b.attend(),
        move |_: Query<Entity, With<Fuse>>, _: Tree| c.attend(),
        move |_: Column<Lit>| d.attend(),
        move |_: Commands| e.attend(),
    );
    with_threads(5).run(systems.cost(HEAVY)).unwrap();
    assert!(meeting.is_over());
}

#[test]
fn par_for_each_overlaps() {
    let meeting = Meeting::of(3);
    with_threads(3)
        .query::<&Fuse>()
        .par_for_each(|_| meeting.attend());
    assert!(meeting.is_over());
}

#[test]
fn cheap_systems_and_a_world_of_one_thread_stay_on_the_callers() {
    let caller = std::thread::current().id();
    let stay = move || assert_eq!(std::thread::current().id(), caller);
    with_threads(4).run((stay, stay, stay)).unwrap();
    let mut world = with_threads(1);
    world.run((stay, stay, stay).cost(HEAVY)).unwrap();
    world.query::<&Fuse>().par_for_each(|_| stay());
}

#[test]
fn thread_count_stays_within_its_limits() {
    assert_eq!(
        [0, 3, usize::MAX].map(|asked| with_threads(asked).threads()),
        [1, 3, 256]
    );
}

#[test]
fn events_and_commands_of_par_for_each_come_out_in_slot_order() {
    fn burn(mut fuses: Query<&Fuse>, mut commands: Commands, mut bangs: EventWriter<Bang>) {
        fuses.par_for_each_with((&mut commands, &mut bangs), |fuse, (commands, bangs)| {
            commands.spawn(Fuse(fuse.0 + 1000));
            bangs.send(Bang(fuse.0));
        });
    }
    fn listen(bangs: EventReader<Bang>) {
        assert!(bangs.iter().map(|bang| bang.0).eq(0..1000));
    }
    for threads in [1, 2, 8] {
        let mut world = with_threads(threads);
        world.run((burn, listen)).unwrap();
        assert!(
            world
                .query::<&Fuse>()
                .into_iter()
                .map(|fuse| fuse.0)
                .eq(0..2000)
        );
    }
}

#[test]
fn panic_reported_is_the_one_that_one_thread_would_meet() {
    let meeting = Meeting::of(2);
    let crash = |meeting: Meeting| {
        move || {
            meeting.attend();
            assert!(!meeting.is_over(), "together");
        }
    };
    let systems = (
        crash(meeting.clone()).named("first"),
        crash(meeting).named("second"),
    );
    let mut world = with_threads(2);
    assert_eq!(
        panic_of(|| world.run(systems.cost(HEAVY))),
        "system `first` panicked: together"
    );
}

#[test]
fn panic_inside_par_for_each_has_the_systems_name_and_leaves_the_pool_working() {
    fn blow(mut fuses: Query<&Fuse>) {
        fuses.par_for_each(|fuse| assert!(fuse.0 != 900, "too short"));
    }
    let mut world = with_threads(4);
    let systems = (blow, |_: Query<&Fuse>| {}).cost(HEAVY);
    assert_eq!(
        panic_of(|| world.run(systems)),
        "system `blow` panicked: too short"
    );
    let meeting = Meeting::of(4);
    world.query::<&Fuse>().par_for_each(|_| meeting.attend());
}

#[test]
fn world_and_schedule_move_to_another_thread() {
    let mut game = Game::new(|mut log: ResMut<Log>| log.note("moved"));
    assert_eq!(
        std::thread::spawn(move || game.tick()).join().unwrap(),
        "moved"
    );
}
