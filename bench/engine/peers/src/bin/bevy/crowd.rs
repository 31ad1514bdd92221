//! The crowd on bevy_ecs, with a plain grid: a list of positions for each cell, refilled each tick.
//! The arithmetic is that of docs/ai.md, so the two games end in the same bits.

use std::time::Duration;

use bevy::ecs::schedule::SingleThreadedExecutor;
use bevy::prelude::*;
use bevy::tasks::{ComputeTaskPool, TaskPoolBuilder};
use engine_peers::scenes::crowd::*;
use engine_peers::scenes::{self, Round, check_of, timed};

const DELTA: f32 = 1.0 / 60.0;
const COLUMNS: usize = (FIELD / RADIUS) as usize + 2;

#[derive(Component)]
struct Position(Vec2);

#[derive(Component)]
struct Velocity(Vec2);

#[derive(Resource)]
struct Grid(Vec<Vec<Vec2>>);

/// The outermost cells stay empty, so every cell in use has eight neighbours.
fn cell_of(position: Vec2) -> usize {
    let along = |at: f32| ((at / RADIUS) as usize + 1).min(COLUMNS - 2);
    along(position.y) * COLUMNS + along(position.x)
}

fn fill_grid(enemies: Query<&Position>, mut grid: ResMut<Grid>) {
    let cells = &mut grid.0;
    cells.iter_mut().for_each(Vec::clear);
    (enemies.iter()).for_each(|position| cells[cell_of(position.0)].push(position.0));
}

/// In whole 65,536ths, by a sum that leaves them in a float's low bits.
fn rounded(push: f32) -> i32 {
    (push + 192.0).to_bits().wrapping_sub(192f32.to_bits()) as i32
}

fn steered(position: Vec2, velocity: Vec2, grid: &Grid) -> Vec2 {
    let (cell, mut push) = (cell_of(position), IVec2::ZERO);
    for middle in [cell - COLUMNS, cell, cell + COLUMNS] {
        for others in &grid.0[middle - 1..=middle + 1] {
            for &other in others {
                let offset = position - other;
                let square = offset.length_squared();
                if square > 0.0 && square < RADIUS * RADIUS {
                    let away = offset * (1.0 / square.sqrt() - 1.0 / RADIUS);
                    push += IVec2::new(rounded(away.x), rounded(away.y));
                }
            }
        }
    }
    let offset = Vec2::from(GOAL) - position;
    let wish = offset * (1.0 / offset.length()) + push.as_vec2() / 65536.0 * WEIGHT;
    let change = wish * (SPEED / wish.length().max(1.0)) - velocity;
    velocity + change * (ACCELERATION * DELTA / change.length()).min(1.0)
}

fn steer(mut enemies: Query<(&Position, &mut Velocity)>, grid: Res<Grid>) {
    // On a pool of one thread this is a plain loop.
    enemies.par_iter_mut().for_each(|(position, mut velocity)| {
        let velocity = velocity.bypass_change_detection();
        velocity.0 = steered(position.0, velocity.0, &grid);
    });
}

fn advance(mut enemies: Query<(&mut Position, &Velocity)>) {
    enemies.iter_mut().for_each(|(mut position, velocity)| {
        position.bypass_change_detection().0 += velocity.0 * DELTA;
    });
}

pub fn serve(threads: usize) {
    ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(threads).build());
    let (mut world, mut schedule) = (World::new(), Schedule::default());
    let enemy = |index| (Position(position(index).into()), Velocity(Vec2::ZERO));
    world.spawn_batch((0..COUNT).map(enemy));
    world.insert_resource(Grid(vec![Vec::new(); COLUMNS * COLUMNS]));
    schedule.set_executor(SingleThreadedExecutor::new());
    schedule.add_systems((fill_grid, steer, advance).chain());
    scenes::serve(|| {
        let mut time = Duration::ZERO;
        timed(&mut time, || {
            (0..TICKS).for_each(|_| schedule.run(&mut world))
        });
        let mut positions = world.query::<&Position>();
        let check = check_of(positions.iter(&world).map(|position| position.0.into()));
        let time = time / TICKS;
        Round { time, check }
    });
}
