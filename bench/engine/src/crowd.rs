//! A whole tick of enemies that chase a point and keep apart.

use std::time::Duration;

use bench_engine::Round;
use bench_engine::scenes::crowd::*;
use bench_engine::scenes::{check_of, timed};
use quadrille::prelude::*;

pub fn rounds(threads: usize) -> Result<impl FnMut() -> Result<Round>> {
    let mut game = App::new("crowd").threads(threads).start()?;
    for index in 0..COUNT {
        game.world_mut().spawn((
            Position(position(index).into()),
            Velocity::default(),
            Steering::new(SPEED, ACCELERATION),
            Seek::point(GOAL.into()),
            Separation::new(RADIUS).with_weight(WEIGHT),
        ));
    }
    Ok(move || {
        let mut time = Duration::ZERO;
        timed(&mut time, || game.run_ticks(TICKS.into()))?;
        let positions = game.world_mut().query::<&Position>();
        let check = check_of(positions.iter().map(|position| position.0.into()));
        let time = time / TICKS;
        Ok(Round { time, check })
    })
}
