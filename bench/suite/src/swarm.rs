//! The entities and the rules of `frame_rules`: one kind of actor, and ten light passes over it.

use crate::game::Initial;
use crate::scene::{draw, rng};

type Vec2 = [f32; 2];

/// Which actors there are. Each is known by its serial number, which is its place in spawn order.
pub struct Plan {
    /// How many are spawned.
    pub count: usize,
    /// A random quarter, which then lose their armor.
    pub unarmored: Vec<usize>,
    /// A random tenth, which are then despawned.
    pub dead: Vec<usize>,
}

impl Plan {
    pub(crate) fn new(count: usize) -> Self {
        let (mut rng, mut serials) = (rng(), Vec::from_iter(0..count));
        Self {
            count,
            unarmored: draw(&mut rng, &mut serials, count / 4).to_vec(),
            dead: draw(&mut rng, &mut serials, count / 10).to_vec(),
        }
    }
}

/// An actor's first position, velocity, goal, health, mana, cooldown, lifetime and armor.
pub fn actor(serial: usize) -> (Vec2, Vec2, Vec2, f32, f32, f32, f32, f32) {
    let pair = |part: u32| Vec2::initial(serial as u32 * 8 + part);
    let one = |part: u32| f32::initial(serial as u32 * 8 + part);
    (
        pair(0),
        pair(1),
        pair(2),
        one(3),
        one(4),
        one(5),
        one(6),
        one(7),
    )
}

/// The swarm, for one mode. [`game!`](crate::game!) implements it for an ECS.
pub trait Swarm {
    /// What holds the actors.
    type Actors;

    /// Carries out the plan, and sets up the ten passes.
    fn build(actors: &mut Self::Actors, plan: &Plan, threads: usize);

    /// Runs the passes once.
    fn step(actors: &mut Self::Actors);

    /// The checksum of each component's column, in the order of [`actor`].
    fn digest_swarm(actors: &mut Self::Actors) -> [u64; 8];
}

/// The part of [`game!`](crate::game!) that implements [`Swarm`], with the game's components.
#[macro_export]
macro_rules! swarm {
    ($mode:ident, $world:ty) => {
        $crate::swarm!($mode, $world; Pos 0 Vel 1 Goal 2 Health 3 Mana 4 Cooldown 5 Lifetime 6 Armor 7);
    };
    ($mode:ident, $world:ty; $($part:ident $index:tt)*) => {
        impl $crate::swarm::Swarm for $mode {
            type Actors = $world;

            fn build(world: &mut $world, plan: &$crate::swarm::Plan, threads: usize) {
                $crate::library::Threads::set_threads(world, threads);
                $($crate::library::Register::<$part>::register(world);)*
                $crate::game!(@systems swarm world;
                    seek(Vel, Pos, Goal)
                    slow(Vel, Armor)
                    travel(Pos, Vel)
                    recharge(Cooldown, Mana)
                    spend(Mana, Cooldown)
                    wander(Goal, Cooldown)
                    strain(Health, Vel)
                    mend(Health, Armor)
                    grow_old(Lifetime, Health)
                    renew(Health, Lifetime)
                );
                let actors = (0..plan.count).map($crate::swarm::actor);
                let actors = actors.map(|actor| ($($part::from(actor.$index),)*));
                let mut entities = Vec::with_capacity(plan.count);
                $crate::library::Spawn::spawn_batch(world, actors, |entity| entities.push(entity));
                let pick = |serials: &[usize]| Vec::from_iter(serials.iter().map(|&serial| entities[serial]));
                $crate::library::Insert::<Armor>::remove(world, &pick(&plan.unarmored));
                $crate::library::Ecs::despawn(world, &pick(&plan.dead));
                $crate::library::Ecs::settle(world);
            }

            fn step(world: &mut $world) {
                $crate::library::Ecs::run(world);
            }

            fn digest_swarm(world: &mut $world) -> [u64; 8] {
                [$($crate::digest_column::<$part, _>(world),)*]
            }
        }
    };
}

/// What each pass does to one actor. Every rule writes its component whichever way it branches, so
/// that any library's loop over slices can be vectorised.
#[expect(
    missing_docs,
    reason = "each rule is a few lines, named for what it does"
)]
pub mod rules {
    use super::Vec2;
    use crate::scene::advance;

    #[inline]
    fn at_most(limit: f32, value: f32) -> f32 {
        if value < limit { value } else { limit }
    }

    #[inline]
    pub fn seek(vel: &mut Vec2, pos: &Vec2, goal: &Vec2) {
        advance(vel, &[goal[0] - pos[0], goal[1] - pos[1]]);
    }

    #[inline]
    pub fn slow(vel: &mut Vec2, armor: &f32) {
        let kept = 1.0 - armor * 0.0001;
        *vel = [vel[0] * kept, vel[1] * kept];
    }

    #[inline]
    pub fn travel(pos: &mut Vec2, vel: &Vec2) {
        advance(pos, vel);
    }

    #[inline]
    pub fn recharge(cooldown: &mut f32, mana: &f32) {
        let full = 20.0 + mana * 0.25;
        *cooldown = if *cooldown <= 0.0 {
            full
        } else {
            *cooldown - 1.0
        };
    }

    #[inline]
    pub fn spend(mana: &mut f32, cooldown: &f32) {
        let kept = if *cooldown <= 0.0 { 0.5 } else { 1.0 };
        *mana = at_most(100.0, *mana * kept + 0.5);
    }

    #[inline]
    pub fn wander(goal: &mut Vec2, cooldown: &f32) {
        let [x, y] = *goal;
        *goal = if *cooldown <= 0.0 {
            [y, 99.5 - x]
        } else {
            [x, y]
        };
    }

    #[inline]
    pub fn strain(health: &mut f32, vel: &Vec2) {
        *health -= (vel[0].abs() + vel[1].abs()) * 0.01;
    }

    #[inline]
    pub fn mend(health: &mut f32, armor: &f32) {
        *health = at_most(100.0, *health + armor * 0.005);
    }

    #[inline]
    pub fn grow_old(lifetime: &mut f32, health: &f32) {
        let left = *lifetime - if *health < 30.0 { 2.0 } else { 1.0 };
        *lifetime = if *lifetime <= 0.0 { 100.0 } else { left };
    }

    #[inline]
    pub fn renew(health: &mut f32, lifetime: &f32) {
        *health = if *lifetime <= 0.0 { 100.0 } else { *health };
    }
}
