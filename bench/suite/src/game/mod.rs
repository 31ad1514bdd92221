//! The cast and the systems of `frame_game`: 12 kinds of actor, and 30 passes over them.

pub mod rules;

use crate::Mode;
use crate::components::Handle;
use std::ops::Range;

/// How many actors in a hundred are of each kind, in the order of [`Game::spawn_actors`].
pub(crate) const KIND_SHARES: [usize; 12] = [20, 18, 14, 10, 8, 7, 6, 5, 5, 3, 2, 2];

/// The game, for one mode. [`game!`](crate::game!) implements it.
pub trait Game: Mode {
    /// Registers the components and adds the 30 passes.
    fn set_up(world: &mut Self::World, threads: usize);

    /// Spawns an actor of one kind for each serial number.
    fn spawn_actors(
        world: &mut Self::World,
        kind: usize,
        serials: Range<usize>,
        spawned: &mut Vec<Handle<Self>>,
    );

    /// The checksum of every component of the game.
    fn digest_game(world: &mut Self::World) -> u64;
}

/// A component's first value, scattered by a serial number so that branches are hard to predict.
pub trait Initial {
    /// Each number in the value is below 100.
    fn initial(seed: u32) -> Self;
}

impl Initial for u32 {
    #[inline]
    fn initial(seed: u32) -> Self {
        let mixed = seed.wrapping_mul(0x9e37_79b9);
        ((mixed ^ (mixed >> 15)).wrapping_mul(0x85eb_ca6b) >> 16) % 100
    }
}

impl Initial for f32 {
    #[inline]
    fn initial(seed: u32) -> Self {
        u32::initial(seed) as f32
    }
}

impl<const N: usize> Initial for [f32; N] {
    #[inline]
    fn initial(seed: u32) -> Self {
        std::array::from_fn(|index| f32::initial(seed ^ ((index as u32) << 28)))
    }
}

/// Declares the game's components, and implements [`Game`] and [`Swarm`](crate::swarm::Swarm) for a mode.
#[macro_export]
macro_rules! game {
    ($mode:ident, $world:ty) => {
        $crate::game! {
            @expand $mode, $world;
            data: Goal([f32; 2]) Speed(f32) Cooldown(f32) Ammo(u32) Mana(f32) Armor(f32) Poison(f32)
                Lifetime(f32) Sprite(u32) Mood(u32) Gold(u32) Tint([f32; 4]);
            tags: Flying Hostile Burning;
            kinds:
                0 [Pos Vel Lifetime Tint] []                                // spark
                1 [Pos Vel Lifetime Sprite] [Flying]                        // arrow
                2 [Pos Vel Health Goal Speed Mood Sprite] [Hostile]         // goblin
                3 [Pos Vel Health Goal Speed Mood Gold Sprite] []           // villager
                4 [Pos Gold Lifetime Sprite] []                             // coin
                5 [Pos Vel Health Goal Speed Cooldown Ammo] [Hostile]       // archer
                6 [Pos Vel Health Goal Speed Poison] [Flying Hostile]       // bat
                7 [Pos Vel Health Goal Speed Armor Mood Cooldown] []        // knight
                8 [Pos Health Tint Sprite] [Burning]                        // tree
                9 [Pos Vel Health Goal Speed Mana Cooldown Poison] []       // mage
                10 [Pos Health Cooldown Ammo Armor Gold] []                 // tower
                11 [Pos Vel Health Mana Armor Cooldown] [Flying Burning];   // dragon
            systems:
                choose_mood(Mood, Health)
                pick_goal(Goal, Pos, Mood)
                patrol(Goal, Pos) without Hostile
                hunt(Goal, Pos) with Hostile
                tire(Speed, Health)
                weigh_down(Speed, Armor)
                steer(Vel, Pos, Goal)
                limit_speed(Vel, Speed)
                fall(Vel, Pos) without Flying
                glide(Vel, Pos) with Flying
                fly(Pos, Vel)
                bounce(Vel, Pos)
                cool_down(Cooldown, Health)
                shoot(Ammo, Cooldown)
                cast(Mana, Cooldown)
                meditate(Mana, Vel)
                sicken(Poison, Pos)
                suffer(Health, Poison)
                burn(Health, Pos) with Burning
                take_hits(Health, Pos, Armor)
                heal(Health, Mana)
                revive(Health, Pos)
                wear(Armor, Cooldown)
                age(Lifetime, Pos)
                fade(Tint, Lifetime)
                flash(Tint, Health)
                animate(Sprite, Vel)
                blink(Sprite, Lifetime)
                trade(Gold, Mood, Pos)
                pay_upkeep(Gold, Ammo)
        }
    };
    (
        @expand $mode:ident, $world:ty;
        data: $($data:ident($raw:ty))*;
        tags: $($tag:ident)*;
        kinds: $($kind:literal [$($part:ident)*] [$($flag:ident)*])*;
        systems: $($systems:tt)*
    ) => {
        $($crate::declare!(cold $data($raw));)*
        $($crate::declare!(tag $tag);)*
        $crate::swarm!($mode, $world);

        impl $crate::game::Game for $mode {
            fn set_up(world: &mut $world, threads: usize) {
                $crate::library::Threads::set_threads(world, threads);
                $($crate::library::Register::<$data>::register(world);)*
                $($crate::library::Register::<$tag>::register(world);)*
                $crate::game!(@systems game world; $($systems)*);
            }

            fn spawn_actors(
                world: &mut $world,
                kind: usize,
                serials: std::ops::Range<usize>,
                spawned: &mut Vec<<$world as $crate::library::Ecs>::Entity>,
            ) {
                match kind {
                    $($kind => {
                        let actors = serials.map(|serial| {
                            let mut seed = serial as u32 * 16;
                            let mut next = || {
                                seed += 1;
                                seed
                            };
                            ($($part::from(<<$part as std::ops::Deref>::Target as $crate::game::Initial>::initial(next())),)* $($flag,)*)
                        });
                        $crate::library::Spawn::spawn_batch(world, actors, |entity| spawned.push(entity));
                    })*
                    _ => unreachable!("there are 12 kinds"),
                }
            }

            fn digest_game(world: &mut $world) -> u64 {
                $crate::Digest::digest(&[
                    $crate::digest_column::<Pos, _>(world),
                    $crate::digest_column::<Vel, _>(world),
                    $crate::digest_column::<Health, _>(world),
                    $($crate::digest_column::<$data, _>(world),)*
                ])
            }
        }
    };
    (@systems $module:ident $world:ident;) => {};
    (@systems $module:ident $world:ident; $rule:ident($w:ty, $a:ty, $b:ty) $($rest:tt)*) => {
        $crate::library::Rule3::<$w, $a, $b>::rule3($world, stringify!($rule), |w, a, b| $crate::$module::rules::$rule(w, a, b));
        $crate::game!(@systems $module $world; $($rest)*);
    };
    (@systems $module:ident $world:ident; $rule:ident($w:ty, $r:ty) with $tag:ident $($rest:tt)*) => {
        $crate::library::FilteredRule::<$w, $r, $tag>::rule_with($world, stringify!($rule), |w, r| $crate::$module::rules::$rule(w, r));
        $crate::game!(@systems $module $world; $($rest)*);
    };
    (@systems $module:ident $world:ident; $rule:ident($w:ty, $r:ty) without $tag:ident $($rest:tt)*) => {
        $crate::library::FilteredRule::<$w, $r, $tag>::rule_without($world, stringify!($rule), |w, r| $crate::$module::rules::$rule(w, r));
        $crate::game!(@systems $module $world; $($rest)*);
    };
    (@systems $module:ident $world:ident; $rule:ident($w:ty, $r:ty) $($rest:tt)*) => {
        $crate::library::Rule::<$w, $r>::rule($world, stringify!($rule), |w, r| $crate::$module::rules::$rule(w, r));
        $crate::game!(@systems $module $world; $($rest)*);
    };
}
