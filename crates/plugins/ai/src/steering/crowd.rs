//! Separation: adds to each member of a crowd a wish to get away from the others.
//!
//! The world is cut into a *strip* for each thread. A strip picks out its own members and those near
//! them, sorts them and works out the pushes, all in buffers of its own. Threads that shared one
//! sorted list would spend their time passing it between their caches. Where the cuts lie changes
//! no result.

use std::f32::consts::TAU;

use fearless_simd::Level;
use glam::Vec2;
use quadrille_ecs::{Entity, Query};
use quadrille_space::Rotation;

use super::behaviours::Separation;
use super::pushes::{LANDMARK_WORK, Pushes};
use super::wishes::Agents;

/// A strip is worth a thread only with at least this many members.
const FEWEST_IN_A_STRIP: usize = 1024;

/// Scratch buffers, and where the work lay in the last tick.
#[derive(Default)]
pub struct Crowd {
    pub members: Members,
    pub strips: Vec<Strip>,
}

/// In slot order.
#[derive(Default)]
pub struct Members {
    centres: Vec<Vec2>,
    traits: Vec<Traits>,
}

#[derive(Clone, Copy, Default)]
struct Traits {
    slot: u32,
    /// It is neither negative nor NaN.
    radius: f32,
    weight: f32,
}

/// Aligned so that no two threads write to one cache line.
#[derive(Default)]
#[repr(align(128))]
pub struct Strip {
    bounds: Bounds,
    /// The numbers of those that are near, with their centres and radii.
    picked: Vec<u32>,
    centres: Vec<Vec2>,
    radii: Vec<f32>,
    pushes: Pushes,
    /// What to add to the wish in each slot.
    wishes: Vec<(u32, Vec2)>,
}

#[derive(Clone, Copy, Default)]
struct Bounds {
    /// Whether the numbers here are values of x, and not of y.
    is_along_x: bool,
    /// A strip's own members are from the first of these up to the second.
    own: [f32; 2],
    /// The same for those that may push them.
    near: [f32; 2],
    /// The last strip also has what no comparison places, such as a NaN.
    is_last: bool,
}

impl Bounds {
    #[inline(always)]
    fn is_own(self, point: Vec2) -> bool {
        let place = if self.is_along_x { point.x } else { point.y };
        let (is_before, is_before_end) = (place < self.own[0], place < self.own[1]);
        !is_before & (is_before_end | self.is_last)
    }

    #[inline(always)]
    fn is_near(self, point: Vec2) -> bool {
        let place = if self.is_along_x { point.x } else { point.y };
        !((place < self.near[0]) | (place > self.near[1]))
    }
}

impl Crowd {
    /// Lists the members, and cuts the world into strips for at most this many threads.
    pub fn gather(
        &mut self,
        query: &mut Query<(Entity, &Separation)>,
        agents: &mut Agents,
        threads: usize,
    ) {
        let (count, Members { centres, traits }) = (query.count(), &mut self.members);
        centres.clear();
        traits.resize(count, Traits::default());
        let mut widest = 0;
        query.for_each_slice(|(entities, separations)| {
            let first = entities.iter().next();
            let slots = first.map_or(0, Entity::slot) as u32..;
            let known = traits[centres.len()..].iter_mut().zip(separations);
            let bits = |it: Traits| (it.slot, it.radius.to_bits(), it.weight.to_bits());
            // The bits of positive floats rise as they do.
            widest = known
                .zip(slots)
                .fold(widest, |widest, ((known, it), slot)| {
                    let (radius, weight) =
                        (if it.radius > 0.0 { it.radius } else { 0.0 }, it.weight);
                    let now = Traits {
                        slot,
                        radius,
                        weight,
                    };
                    // What is not written stays in the other threads' caches.
                    if bits(*known) != bits(now) {
                        *known = now;
                    }
                    widest.max(radius.to_bits())
                });
            centres.extend(
                agents
                    .run_of(first, separations.len())
                    .iter()
                    .map(|it| it.centre),
            );
        });
        let strips = (count / FEWEST_IN_A_STRIP).clamp(1, threads).min(count);
        // The margin covers the rounding of a distance.
        self.cut(strips, f32::from_bits(widest) * 1.001 + 1e-6);
    }

    /// Makes strips that would have had about equal work in the last tick.
    fn cut(&mut self, count: usize, reach: f32) {
        let along = |axis: usize| {
            let landmarks = self.strips.iter().flat_map(|it| &it.pushes.landmarks);
            let wanted = landmarks.filter(|it| count > 1 && it.is_finite());
            let mut places = Vec::from_iter(wanted.map(|it| it[axis]));
            places.sort_by(f32::total_cmp);
            places
        };
        // The cuts go across the length of the crowd, which a few strays do not decide.
        let spread = |it: &[f32]| it.get(it.len() / 4).map(|low| it[it.len() * 3 / 4] - low);
        let [x, y] = [0, 1].map(along);
        let is_along_x = spread(&x) > spread(&y);
        let places = if is_along_x { x } else { y };
        // The first strip's thread also follows the other behaviours, for about half a unit each.
        let extra = self.members.centres.len() / 2 / LANDMARK_WORK;
        let cut = |number: usize| {
            let place = (number * (places.len() + extra) / count).saturating_sub(extra);
            match number {
                0 => f32::NEG_INFINITY,
                _ => places.get(place).map_or(f32::INFINITY, |&it| it),
            }
        };
        self.strips.resize_with(count, Strip::default);
        for (number, strip) in self.strips.iter_mut().enumerate() {
            let (low, high) = (cut(number), cut(number + 1));
            strip.bounds = Bounds {
                is_along_x,
                own: [low, high],
                near: [(low - reach).next_down(), (high + reach).next_up()],
                is_last: number + 1 == count,
            };
        }
    }

    /// Adds what the strips have found to the wishes.
    pub fn add_to(&self, agents: &mut Agents) {
        for &(slot, wish) in self.strips.iter().flat_map(|strip| &strip.wishes) {
            agents.0[slot as usize].wish += wish;
        }
    }
}

impl Strip {
    pub fn separate(&mut self, members: &Members, level: Level) {
        let (bounds, traits) = (self.bounds, &members.traits[..]);
        let count = self.pick(&members.centres);
        let (picked, centres) = (&self.picked[..count], &self.centres[..count]);
        // Those of other strips get no radius, so that nothing pushes them here.
        self.radii.clear();
        (self.radii).extend(picked.iter().zip(centres).map(|(&number, &centre)| {
            match bounds.is_own(centre) {
                true => traits[number as usize].radius,
                false => 0.0,
            }
        }));
        let pushes = self.pushes.find(centres, &self.radii, level);
        self.wishes.resize(count, (0, Vec2::ZERO));
        let (wishes, mut kept) = (&mut self.wishes[..], 0);
        for ((&number, &centre), push) in picked.iter().zip(centres).zip(pushes) {
            let Traits {
                slot,
                radius,
                weight,
            } = traits[number as usize];
            let mut away = push.vector();
            if push.is_stacked() && radius > 0.0 {
                away += unstack_direction(slot);
            }
            wishes[kept] = (slot, away * weight);
            kept += usize::from(bounds.is_own(centre));
        }
        self.wishes.truncate(kept);
    }

    /// Lists the members that are near, and tells how many they are.
    fn pick(&mut self, all: &[Vec2]) -> usize {
        self.picked.resize(all.len(), 0);
        self.centres.clear();
        // One quick copy is the cheapest way to fetch what another thread has written.
        self.centres.extend_from_slice(all);
        let (centres, picked) = (&mut self.centres[..], &mut self.picked[..]);
        let (bounds, mut count) = (self.bounds, 0);
        for number in 0..centres.len() {
            // Each is written and only some are kept, as a branch would be a coin toss.
            let centre = centres[number];
            (centres[count], picked[count]) = (centre, number as u32);
            count += usize::from(bounds.is_near(centre));
        }
        count
    }
}

/// The direction in which an entity leaves others at the very same point. Steps of the golden angle
/// spread any run of slots evenly.
#[cold]
fn unstack_direction(slot: u32) -> Vec2 {
    let turns = slot.wrapping_mul(0x9e37_79b9) as f32 / 4_294_967_296.0;
    Rotation(turns * TAU).direction()
}
