//! One restore and the snapshots of the ticks that are run again. The ticks are not timed.

use std::time::Duration;

use bench_engine::Round;
use bench_engine::scenes::rollback::{MOVING, STILL, TICKS, entity};
use bench_engine::scenes::{check_of, timed};
use quadrille::prelude::*;

#[component]
struct Health(f32);

pub fn rounds() -> Result<impl FnMut() -> Result<Round>> {
    let mut game = App::new("rollback").start()?;
    for (position, velocity) in (0..MOVING + STILL).map(entity) {
        let common = (Position(position.into()), Health(1.0));
        match velocity {
            Some(velocity) => game.world_mut().spawn((common, Velocity(velocity.into()))),
            None => game.world_mut().spawn(common),
        };
    }
    let mut kept = vec![game.snapshot()?];
    Ok(move || {
        let mut time = Duration::ZERO;
        // Each rollback goes to the tick after the one that the last went to.
        let confirmed = kept.len().min(2) - 1;
        timed(&mut time, || {
            kept.drain(..confirmed);
            kept.truncate(1);
            game.restore(&kept[0])
        })?;
        for _ in 0..TICKS {
            game.tick()?;
            kept.push(timed(&mut time, || game.snapshot())?);
        }
        let positions = game.world_mut().query::<&Position>();
        let check = check_of(positions.iter().map(|position| position.0.into()));
        Ok(Round { time, check })
    })
}
