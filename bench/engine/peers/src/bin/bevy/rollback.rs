//! bevy_ggrs's `LoadWorld` and `SaveWorld`, with `Copy` snapshots and no checksums.

use std::time::Duration;

use bevy::prelude::*;
use bevy_ggrs::prelude::*;
use bevy_ggrs::{ConfirmedFrameCount, LoadWorld, RollbackFrameCount, SaveWorld, SnapshotPlugin};
use engine_peers::scenes::rollback::{MOVING, STILL, TICKS, entity};
use engine_peers::scenes::{self, Round, check_of, timed};

#[derive(Component, Clone, Copy)]
struct Position(Vec2);

#[derive(Component, Clone, Copy)]
struct Velocity(Vec2);

#[derive(Component, Clone, Copy)]
struct Health(#[expect(dead_code, reason = "it is only saved and restored")] f32);

pub fn serve() {
    let mut app = App::new();
    app.add_plugins((MinimalPlugins, SnapshotPlugin))
        .rollback_component_with_copy::<Position>()
        .rollback_component_with_copy::<Velocity>()
        .rollback_component_with_copy::<Health>();
    app.update();
    let world = app.world_mut();
    for (position, velocity) in (0..MOVING + STILL).map(entity) {
        let common = (Position(position.into()), Health(1.0), Rollback);
        match velocity {
            Some(velocity) => world.spawn((common, Velocity(velocity.into()))),
            None => world.spawn(common),
        };
    }
    world.flush();
    world.run_schedule(SaveWorld);
    let mut movers = world.query::<(&mut Position, &Velocity)>();
    let mut confirmed = 0;
    scenes::serve(|| {
        let mut time = Duration::ZERO;
        world.insert_resource(ConfirmedFrameCount(confirmed));
        world.insert_resource(RollbackFrameCount(confirmed));
        timed(&mut time, || world.run_schedule(LoadWorld));
        for _ in 0..TICKS {
            for (mut position, velocity) in movers.iter_mut(world) {
                position.0 += velocity.0 * (1.0 / 60.0);
            }
            world.resource_mut::<RollbackFrameCount>().0 += 1;
            timed(&mut time, || world.run_schedule(SaveWorld));
        }
        confirmed += 1;
        let mut positions = world.query::<&Position>();
        let check = check_of(positions.iter(world).map(|position| position.0.into()));
        Round { time, check }
    });
}
