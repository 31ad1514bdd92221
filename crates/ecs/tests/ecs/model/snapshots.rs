//! A random game that is rewound, saved, moved to other worlds and watched at random moments must stay
//! the game that never stopped.

use super::games::{Burning, Cell, Heat, Spark, Wet, assert_holds, contents, random_game};
use proptest::collection::vec;
use proptest::prelude::{Just, Strategy, prop_oneof};
use quadrille_ecs::{Save, Snapshot, prelude::*};

const TICKS: usize = 7;

#[derive(Clone, Copy, Debug)]
enum Step {
    Tick,
    Frame,
    Snapshot,
    Save,
    /// One of the snapshots and saves so far, earlier or later than now.
    Restore(usize),
    /// The same, in a new world with new schedules.
    Emigrate(usize),
}

fn step() -> impl Strategy<Value = Step> {
    prop_oneof![
        9 => Just(Step::Tick),
        4 => Just(Step::Frame),
        3 => Just(Step::Snapshot),
        2 => Just(Step::Save),
        3 => (0..60_usize).prop_map(Step::Restore),
        2 => (0..60_usize).prop_map(Step::Emigrate),
    ]
}

enum Kept {
    Snapshot(Snapshot),
    Save(Vec<u8>),
}

/// What presentation knows, from changes alone.
#[resource(transient)]
#[derive(Default)]
struct View {
    heat: Map<Entity, u32>,
    wet: Set<Entity>,
    burning: Set<Entity>,
    sparks: Vec<(Entity, u32)>,
}

fn watch(
    heat: (Removed<Heat>, Query<(Entity, &Heat), Changed<Heat>>),
    wet: (Left<With<Wet>>, Entered<With<Wet>>),
    burning: (Removed<Burning>, Entered<With<Burning>>),
    sparks: EventReader<Spark>,
    mut view: ResMut<View>,
) {
    heat.0
        .iter()
        .for_each(|(entity, _)| assert!(view.heat.remove(&entity).is_some()));
    view.heat
        .extend(heat.1.iter().map(|(entity, heat)| (entity, heat.0)));
    wet.0
        .iter()
        .for_each(|entity| assert!(view.wet.remove(&entity)));
    wet.1
        .iter()
        .for_each(|entity| assert!(view.wet.insert(entity)));
    burning
        .0
        .iter()
        .for_each(|(entity, _)| assert!(view.burning.remove(&entity)));
    view.burning.extend(&burning.1);
    view.sparks
        .extend(sparks.iter().map(|spark| (spark.0, spark.1)));
}

fn check_view(
    view: Res<View>,
    heat: Query<(Entity, &Heat)>,
    wet: Query<Entity, With<Wet>>,
    burning: Query<Entity, With<Burning>>,
    cells: (Index<Cell>, Query<(Entity, &Cell)>),
) {
    assert_eq!(
        view.heat,
        heat.iter().map(|(entity, heat)| (entity, heat.0)).collect()
    );
    assert_eq!(view.wet, wet.iter().collect());
    assert_eq!(view.burning, burning.iter().collect());
    let in_cell = cells
        .1
        .iter()
        .filter_map(|(entity, cell)| (cell.0 == 2).then_some(entity));
    assert!(cells.0.find(&Cell(2)).eq(in_cell));
}

/// A presentation schedule that has seen the world as it is.
fn frame_for(world: &mut World) -> Schedule {
    let mut frame = Schedule::presentation("frame");
    frame.add((watch, check_view)).unwrap();
    world.insert_resource(View::default());
    frame.run(world).unwrap();
    frame
}

fn take_sparks(world: &mut World, frame: &mut Schedule) -> Vec<(Entity, u32)> {
    frame.run(world).unwrap();
    std::mem::take(&mut world.resource_mut::<View>().unwrap().sparks)
}

#[test]
fn interrupted_run_equals_the_one_that_never_stopped() {
    super::for_random(20, (random_game(), vec(step(), 0..30)), |(game, steps)| {
        let (mut world, mut schedule) = (game.world(1), game.schedule());
        let mut checksums = vec![world.checksum()];
        for _ in 0..TICKS {
            _ = schedule.run(&mut world);
            checksums.push(world.checksum());
        }

        // This world takes no snapshot at all.
        let (mut world, mut schedule) = (game.world(1), game.schedule());
        let mut frame = frame_for(&mut world);
        let sparks = [(); TICKS].map(|()| {
            _ = schedule.run(&mut world);
            take_sparks(&mut world, &mut frame)
        });
        let end = contents(&world);

        let (mut world, mut schedule) = (game.world(2), game.schedule());
        let mut frame = frame_for(&mut world);
        let (mut tick, mut history) = (0, vec![(0, Kept::Snapshot(world.snapshot()))]);
        // The ticks that have run in this world, and the events of those that a frame is due.
        let (mut shown, mut due) = (Set::new(), Vec::new());
        for step in steps
            .into_iter()
            .chain([Step::Tick; TICKS])
            .chain([Step::Frame])
        {
            match step {
                Step::Tick if tick == TICKS => {}
                Step::Tick => {
                    _ = schedule.run(&mut world);
                    if shown.insert(tick) {
                        due.extend(&sparks[tick]);
                    }
                    tick += 1;
                }
                Step::Frame => {
                    assert_eq!(
                        take_sparks(&mut world, &mut frame),
                        std::mem::take(&mut due)
                    );
                    assert_eq!(world.checksum(), checksums[tick], "at tick {tick}");
                }
                Step::Snapshot => history.push((tick, Kept::Snapshot(world.snapshot()))),
                Step::Save => history.push((tick, Kept::Save(world.save().unwrap().to_bytes()))),
                Step::Restore(choice) | Step::Emigrate(choice) => {
                    if let Step::Emigrate(_) = step {
                        (world, schedule) = (World::new(), game.schedule());
                        (frame, shown, due) = (frame_for(&mut world), Set::new(), Vec::new());
                    }
                    let (taken_at, kept) = &history[choice % history.len()];
                    match kept {
                        Kept::Snapshot(snapshot) => world.restore(snapshot),
                        Kept::Save(bytes) => {
                            assert_eq!(
                                world.load(&Save::from_bytes(bytes).unwrap()).unwrap(),
                                [""; 0]
                            );
                            shown.clear();
                        }
                    }
                    tick = *taken_at;
                }
            }
        }
        assert_holds(&world, &end);
        for (tick, kept) in history {
            if let Kept::Snapshot(snapshot) = kept {
                assert_eq!(snapshot.checksum(), checksums[tick], "at tick {tick}");
            }
        }
    });
}
