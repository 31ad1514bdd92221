use bevy_ecs::prelude::*;

const SIDE: f32 = 100.0;

#[derive(Component)]
struct Square(f32);

fn grow(mut squares: Query<&mut Square>) {
    squares.iter_mut().for_each(|mut square| square.0 += 1.0);
}

fn main() {
    let (mut world, mut schedule) = (World::new(), Schedule::default());
    world.spawn(Square(SIDE));
    schedule.add_systems(grow);
    schedule.run(&mut world);
}
