//! `frame_rules` fused by hand: dense arrays with no holes, in blocks that are each taken through
//! all ten rules while they are in the cache. It uses AVX2 where the processor has it.

use crate::threads::{in_parallel, start_pool};
use bench_suite::swarm::{Plan, Swarm, actor, rules};
use bench_suite::{Digest, Entry, enter};
use std::sync::Mutex;

/// Up to `N` actors, which either all have armor or all lack it.
#[repr(C, align(64))]
struct Block<const N: usize> {
    pos: [[f32; 2]; N],
    vel: [[f32; 2]; N],
    goal: [[f32; 2]; N],
    health: [f32; N],
    mana: [f32; N],
    cooldown: [f32; N],
    lifetime: [f32; N],
    armor: [f32; N],
    armored: bool,
    /// The rows past these repeat the last actor. They are run too, and never counted.
    len: usize,
}

impl<const N: usize> Block<N> {
    fn new(serials: &[usize], armored: bool) -> Self {
        let actors: [_; N] = std::array::from_fn(|row| actor(serials[row.min(serials.len() - 1)]));
        Self {
            pos: actors.map(|actor| actor.0),
            vel: actors.map(|actor| actor.1),
            goal: actors.map(|actor| actor.2),
            health: actors.map(|actor| actor.3),
            mana: actors.map(|actor| actor.4),
            cooldown: actors.map(|actor| actor.5),
            lifetime: actors.map(|actor| actor.6),
            armor: actors.map(|actor| actor.7),
            armored,
            len: serials.len(),
        }
    }
}

/// Gives the rule a copy, so that the compiler cannot turn its choices into conditional stores.
#[inline(always)]
fn pass<W: Copy, R, const N: usize>(
    written: &mut [W; N],
    read: &[R; N],
    rule: impl Fn(&mut W, &R),
) {
    for row in 0..N {
        let mut value = written[row];
        rule(&mut value, &read[row]);
        written[row] = value;
    }
}

#[multiversion::multiversion(targets("x86_64+avx2"))]
fn step<const N: usize>(block: &mut Block<N>) {
    for row in 0..N {
        rules::seek(&mut block.vel[row], &block.pos[row], &block.goal[row]);
    }
    if block.armored {
        pass(&mut block.vel, &block.armor, rules::slow);
    }
    pass(&mut block.pos, &block.vel, rules::travel);
    pass(&mut block.cooldown, &block.mana, rules::recharge);
    pass(&mut block.mana, &block.cooldown, rules::spend);
    pass(&mut block.goal, &block.cooldown, rules::wander);
    pass(&mut block.health, &block.vel, rules::strain);
    if block.armored {
        pass(&mut block.health, &block.armor, rules::mend);
    }
    pass(&mut block.lifetime, &block.health, rules::grow_old);
    pass(&mut block.health, &block.lifetime, rules::renew);
}

/// The blocks, dealt out to one share for each thread.
#[derive(Default)]
pub struct Fused<const N: usize>(Vec<Mutex<Vec<Block<N>>>>);

impl<const N: usize> Swarm for Fused<N> {
    type Actors = Self;

    fn build(Self(shares): &mut Self, plan: &Plan, threads: usize) {
        if threads > 1 {
            start_pool(threads);
        }
        // Whether each actor has armor, or `None` if it is dead.
        let mut fates = vec![Some(true); plan.count];
        plan.unarmored
            .iter()
            .for_each(|&serial| fates[serial] = Some(false));
        plan.dead.iter().for_each(|&serial| fates[serial] = None);
        shares.resize_with(threads, Mutex::default);
        let mut turns = (0..threads).cycle();
        for armored in [true, false] {
            let serials =
                Vec::from_iter((0..plan.count).filter(|&serial| fates[serial] == Some(armored)));
            for (serials, turn) in serials.chunks(N).zip(&mut turns) {
                shares[turn]
                    .get_mut()
                    .unwrap()
                    .push(Block::new(serials, armored));
            }
        }
    }

    fn step(Self(shares): &mut Self) {
        let run = |share: usize| shares[share].lock().unwrap().iter_mut().for_each(step);
        match shares.len() {
            1 => run(0),
            threads => in_parallel(threads, &run),
        }
    }

    fn digest_swarm(Self(shares): &mut Self) -> [u64; 8] {
        let mut sums = [0_u64; 8];
        for block in shares.iter_mut().flat_map(|share| share.get_mut().unwrap()) {
            for row in 0..block.len {
                let digests = [
                    block.pos[row].digest(),
                    block.vel[row].digest(),
                    block.goal[row].digest(),
                    block.health[row].digest(),
                    block.mana[row].digest(),
                    block.cooldown[row].digest(),
                    block.lifetime[row].digest(),
                    if block.armored {
                        block.armor[row].digest()
                    } else {
                        0
                    },
                ];
                sums = std::array::from_fn(|column| sums[column].wrapping_add(digests[column]));
            }
        }
        sums
    }
}

pub fn enter(entries: &mut Vec<Entry>) {
    enter!(entries, "fused", "blocks of 2,048", Fused<2048>, Fused::default => frame_rules frame_rules_1m);
    enter!(entries, "fused", "blocks of 2,048", Fused<2048>, Fused::default => threads: frame_rules frame_rules_1m);
    enter!(entries, "fused", "blocks of 512", Fused<512>, Fused::default => frame_rules frame_rules_1m);
    enter!(entries, "fused", "blocks of 512", Fused<512>, Fused::default => threads: frame_rules frame_rules_1m);
}
