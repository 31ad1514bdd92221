//! A game with every sort of state. The fixtures are saves of it, so its names must not change.

use quadrille_ecs::prelude::*;

#[component]
pub struct Life(pub f32);

#[component(storage = packed, index)]
pub struct Clan(pub u8);

#[component]
pub struct Hungry;

#[component]
pub struct Grudges(pub Vec<Option<Entity>>);

#[relation(many)]
pub struct Likes(pub u8);

#[event]
pub struct Bite(pub Entity, pub f32);

#[state]
pub enum Season {
    Summer,
    Winter,
}

/// A hash of all that the reactive systems saw, in order.
#[resource]
#[derive(Default)]
pub struct Chronicle(pub u64);

impl Chronicle {
    fn note(&mut self, entity: Entity, what: u32) {
        self.0 = (self.0 ^ entity.to_bits() ^ u64::from(what) << 16).wrapping_mul(0x100_0000_01b3);
    }
}

fn births(mut commands: Commands, mut rng: Rng, mut born: Local<u32>) {
    for _ in 0..rng.range(0..4) {
        *born = born.wrapping_add(1);
        let (life, clan, name) = (
            Life(1.0 + rng.f32()),
            Clan(rng.range(0..3)),
            format!("v{}", *born),
        );
        let villager = match *born % 3 {
            0 => commands.spawn((life, During(Season::Summer))),
            _ => commands.spawn((life, clan, Grudges(Vec::new()))),
        };
        commands.run(move |world: &mut World| drop(world.set_name(villager, &name)));
    }
}

fn meetings(
    all: Query<Entity, With<Life>>,
    mut commands: Commands,
    mut rng: Rng,
    mut bites: EventWriter<Bite>,
) {
    let all = Vec::from_iter(all.iter());
    for _ in 0..all.len().min(3) {
        let [a, b] = [(); 2].map(|()| all[rng.range(0..all.len())]);
        match rng.range(0..5) {
            0 => commands.run(move |world: &mut World| drop(world.set_parent(a, b))),
            1 => commands.run(move |world: &mut World| drop(world.link(a, Likes(7), b))),
            2 => commands.run(move |world: &mut World| {
                drop(world.insert(a, (Hungry, Grudges(vec![Some(b), None]))))
            }),
            3 => commands.run(move |world: &mut World| _ = world.remove::<Hungry>(a)),
            _ => bites.send(Bite(a, 1.0 + rng.f32())),
        }
    }
}

fn wounds(bites: EventReader<Bite>, mut lives: Query<&mut Life>, mut commands: Commands) {
    for &Bite(whom, depth) in &bites {
        if let Some(life) = lives.get_mut(whom) {
            life.0 -= depth;
            if life.0 < 0.0 {
                commands.despawn(whom);
            }
        }
    }
}

fn chronicle(
    mut log: ResMut<Chronicle>,
    changed: Query<Entity, Changed<Life>>,
    (entered, left): (Entered<With<Hungry>>, Left<With<Clan>>),
    removed: Removed<Life>,
    liked: Query<(Entity, &Sources<Likes>)>,
) {
    changed.iter().for_each(|entity| log.note(entity, 1));
    entered.iter().for_each(|entity| log.note(entity, 2));
    left.iter().for_each(|entity| log.note(entity, 3));
    removed
        .iter()
        .for_each(|(entity, life)| log.note(entity, life.0.to_bits()));
    liked.iter().for_each(|(entity, fans)| {
        fans.iter()
            .for_each(|fan| log.note(fan, entity.to_bits() as u32))
    });
}

fn seasons(mut seasons: ResMut<States<Season>>, mut day: Local<u32>) {
    *day = day.wrapping_add(1);
    match *day % 20 {
        17 => seasons.set(Season::Winter),
        19 => seasons.set(Season::Summer),
        _ => {}
    }
}

/// So that changes and events are still waiting when the world is saved.
fn now_and_then(mut day: Local<u32>) -> bool {
    *day = day.wrapping_add(1);
    day.is_multiple_of(7)
}

pub struct Village {
    pub world: World,
    pub schedule: Schedule,
}

impl Village {
    pub fn new(seed: u64) -> Village {
        let (mut world, mut schedule) = (World::new(), Schedule::named("tick"));
        world.set_seed(seed);
        world.set_threads(1);
        world.insert_resource(Chronicle::default());
        schedule.add_state(Season::Summer).unwrap();
        let reactions = (chronicle.run_if(now_and_then), wounds.run_if(now_and_then));
        schedule
            .add((births, meetings, reactions, seasons))
            .unwrap();
        Village { world, schedule }
    }

    /// Runs so many ticks, and gives the checksum.
    pub fn run(&mut self, ticks: usize) -> u64 {
        (0..ticks).for_each(|_| self.schedule.run(&mut self.world).unwrap());
        self.world.checksum()
    }
}

/// Loads any save into a village and works it. Tells whether it loaded.
pub fn survives(save: &quadrille_ecs::Save) -> bool {
    let Village {
        mut world,
        mut schedule,
    } = Village::new(0);
    let before = world.checksum();
    if world.load(save).is_err() {
        assert_eq!(world.checksum(), before);
        return false;
    }
    // A missing resource is an error for a system, and that is as it should be.
    (0..8).for_each(|_| drop(schedule.run(&mut world)));
    let mut again = World::new();
    again.load(&world.save().unwrap()).unwrap();
    assert_eq!(again.checksum(), world.checksum());
    for entity in Vec::from_iter(world.entities()) {
        _ = (world.tree().path(entity), world.despawn(entity));
    }
    assert_eq!(world.len(), 0);
    true
}
