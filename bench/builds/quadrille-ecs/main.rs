use quadrille_ecs::prelude::*;

const SIDE: f32 = 100.0;

#[component]
struct Square(f32);

fn grow(mut squares: Query<&mut Square>) {
    squares.for_each(|square| square.0 += 1.0);
}

fn main() -> Result {
    let (mut world, mut schedule) = (World::new(), Schedule::new());
    world.spawn(Square(SIDE));
    schedule.add(grow)?;
    schedule.run(&mut world)
}
