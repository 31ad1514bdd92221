//! Local avoidance: makes navigating bodies queue where they would otherwise jam a door for good.
//!
//! They plan their moves in turn, the one with the shortest way left first. Each takes the velocity
//! nearest to its wish that keeps it clear of the walls and of those that have planned before it.
//! One that is in the way of a plan takes the next turn, so a whole row backs off for the body at
//! its front. In path finding for many agents this is called *priority inheritance*.
//!
//! Planning only one move ahead can still end in a deadlock. So a body that is held up now and then
//! shuffles in a random direction, as one shakes a blocked funnel.

use std::f32::consts::{FRAC_1_SQRT_2, TAU};

use glam::{Vec2, vec2};
use quadrille_ecs::{Entity, Map};
use quadrille_math as math;
use quadrille_space::{Rotation, SpatialGrid};

use super::free_navigator::FreeNavigator;
use super::navigation::FlowFields;
use super::wishes::Agents;

/// How often in a second each body draws a new random number for shuffling.
pub const SHUFFLES_PER_SECOND: f32 = 3.0;
/// The share of the held-up bodies that shuffle at any time.
const SHUFFLING: f32 = 0.25;
/// A body is held up if it moves at less than this fraction of its planned speed.
const HELD_UP: f32 = 0.4;
/// The gap that two bodies like to keep, as a share of their mean width.
const PREFERRED_GAP: f32 = 0.05;
/// The costs of a candidate velocity, in units of differing from the wish by the body's full speed.
/// In order: an overlap as deep as a body is wide, any overlap at all, and a change of velocity
/// by the full speed.
const DEPTH_COST: f32 = 8.0;
const OVERLAP_COST: f32 = 3.2;
const CHANGE_COST: f32 = 0.3;
/// A body closes a gap in no less than this many seconds.
const MIN_CLOSING_TIME: f32 = 0.1;

/// Half of the directions that a body tries. The rest are their opposites.
const DIRECTIONS: [Vec2; 4] = [
    Vec2::X,
    Vec2::Y,
    Vec2::splat(FRAC_1_SQRT_2),
    vec2(FRAC_1_SQRT_2, -FRAC_1_SQRT_2),
];

/// A body, and a velocity that it has or may take.
type Course<'a> = (&'a FreeNavigator, Vec2);

/// Changes the wishes of the bodies among `free_navigators`, which are in slot order. `noise` gives
/// a random number from -1 to 1.
pub fn give_way(
    free_navigators: &[FreeNavigator],
    fields: &FlowFields,
    agents: &mut Agents,
    noise: impl Fn(Entity) -> f32,
) {
    let bodies = free_navigators
        .iter()
        .filter(|it| it.layers.is_some() && it.speed > 0.0);
    let bodies = Vec::from_iter(bodies);
    if bodies.len() < 2 {
        return;
    }
    let neighbors = neighbors(&bodies);
    let mut turns = Vec::from_iter(0..bodies.len());
    turns.sort_by(|&a, &b| bodies[a].progress.left.total_cmp(&bodies[b].progress.left));
    let has_gathered = gathered(&bodies, &neighbors, &turns);
    // Bodies that have reached their goal plan last, so they let the others pass. Turns are taken
    // from the end of the list.
    turns.sort_by_key(|&it| has_gathered[it]);
    turns.reverse();

    let (mut plans, mut gives_way) = (vec![None; bodies.len()], vec![false; bodies.len()]);
    let mut leaders = Vec::new();
    while let Some(number) = turns.pop() {
        let (body, near) = (bodies[number], &neighbors[number]);
        if plans[number].is_some() || near.is_empty() {
            continue;
        }
        let is_at_its_goal = |other: usize| has_gathered[other] && bodies[other].goal == body.goal;
        leaders.clear();
        leaders.extend(near.iter().filter_map(|&other| {
            let velocity = match is_at_its_goal(other) && !gives_way[other] {
                false => plans[other],
                true => (!has_gathered[number]).then_some(bodies[other].velocity),
            };
            Some((bodies[other], velocity?))
        }));
        // Were it to wait behind the crowd at its goal, the queue could reach back into a door.
        let goes_round = !has_gathered[number] && near.iter().any(|&it| is_at_its_goal(it));

        let wish = &mut agents.of(body.entity).wish;
        let wanted = wish.clamp_length_max(1.0) * body.speed;
        let mut velocity = plan((body, wanted), &leaders, goes_round, fields);
        let turn = (noise(body.entity) + 1.0) / 2.0 / SHUFFLING;
        if !has_gathered[number]
            && turn < 1.0
            && body.velocity.length() < HELD_UP * velocity.length()
        {
            // The shuffle is slow enough that the body counts as held up until the next random
            // draw.
            let shuffle = Rotation(turn * TAU).direction() * 0.9 * HELD_UP * body.speed;
            velocity = plan((body, shuffle), &leaders, false, fields);
        }
        (plans[number], gives_way[number]) = (Some(velocity), velocity != wanted);
        let ease = |velocity, &other: &usize| without_pressing((body, velocity), bodies[other]);
        let eased = near.iter().fold(velocity, ease);
        if eased != wanted {
            *wish = eased / body.speed;
        }
        turns.extend(near.iter().filter(|&&other| {
            plans[other].is_none()
                && overlap_cost((bodies[other], Vec2::ZERO), (body, velocity)) > 0.0
        }));
    }
}

/// For each body, those that it could soon touch.
fn neighbors(bodies: &[&FreeNavigator]) -> Vec<Vec<usize>> {
    let grown = |it: &&FreeNavigator| (it.entity, it.shape.grown(it.shape.reach()));
    let grid = SpatialGrid::of_shapes(bodies.iter().map(grown).collect());
    let mut neighbors = vec![Vec::new(); bodies.len()];
    for (a, b) in grid.pairs() {
        let [a, b] = [a, b].map(|entity| bodies.partition_point(|it| it.entity < entity));
        let layers = bodies[a].layers.zip(bodies[b].layers);
        if layers.is_some_and(|(a, b)| a[0] & b[1] != 0 && b[0] & a[1] != 0) {
            neighbors[a].push(b);
            neighbors[b].push(a);
        }
    }
    neighbors
}

/// Which bodies are at their goal, or as near as the crowd that is there lets them be. `order` has
/// the nearest first.
fn gathered(bodies: &[&FreeNavigator], neighbors: &[Vec<usize>], order: &[usize]) -> Vec<bool> {
    let (mut has_gathered, mut areas) = (vec![false; bodies.len()], Map::<_, f32>::new());
    for &number in order {
        let body = bodies[number];
        let area = areas
            .entry(body.goal.to_array().map(f32::to_bits))
            .or_default();
        let width = 2.0 * body.shape.reach();
        let joins = |&it: &usize| has_gathered[it] && bodies[it].goal == body.goal;
        has_gathered[number] = body.progress.has_arrived
            || body.progress.left <= area.sqrt() + width && neighbors[number].iter().any(joins);
        *area += f32::from(has_gathered[number]) * width * width;
    }
    has_gathered
}

/// The seconds in which a body goes half its width, which is as far as it looks ahead for others.
fn horizon(body: &FreeNavigator) -> f32 {
    body.shape.reach() / body.speed
}

/// The best velocity for a body that wants this one. If it `goes_round`, it would rather not stop.
fn plan(
    (body, mut wanted): Course,
    leaders: &[Course],
    goes_round: bool,
    fields: &FlowFields,
) -> Vec2 {
    let total_overlap_cost = |velocity| -> f32 {
        leaders
            .iter()
            .map(|&it| overlap_cost((body, velocity), it))
            .sum()
    };
    if total_overlap_cost(wanted) == 0.0 {
        return wanted;
    }
    let is_oncoming = |&&(other, theirs): &&Course| {
        other.goal != body.goal
            && theirs.dot(wanted) < 0.0
            && overlap_cost((body, wanted), (other, theirs)) > 0.0
    };
    if let Some((other, theirs)) = leaders.iter().find(is_oncoming) {
        let side = theirs.perp().normalize_or_zero() * body.speed;
        let is_on_that_side = side.dot(body.shape.centre - other.shape.centre) >= 0.0;
        wanted = if is_on_that_side { side } else { -side };
    }
    let cost = |velocity: Vec2| {
        let slowness = f32::from(goes_round) * (body.speed - velocity.length());
        let change = CHANGE_COST * velocity.distance(body.velocity);
        (velocity.distance(wanted) + slowness + change) / body.speed + total_overlap_cost(velocity)
    };
    let along = |way: Vec2| [1.0, -1.0, 0.5, -0.5].map(|share| way * share * body.speed);
    let choices =
        (DIRECTIONS.into_iter().flat_map(along)).chain([wanted, wanted / 2.0, Vec2::ZERO]);
    let mut choices = Vec::from_iter(choices.map(|it| (cost(it), it)));
    choices.sort_by(|a, b| a.0.total_cmp(&b.0));
    // Walls are slow to test, so that is done only for the choices that could still be the best.
    let (mut best, seconds) = ((f32::INFINITY, wanted), 2.0 * horizon(body));
    let (map, place) = (
        body.map.map(|it| fields.map(it)),
        (body.shape.centre, body.shape.half_size()),
    );
    for (least, velocity) in choices {
        if least >= best.0 {
            break;
        }
        let slid = map.and_then(|map| map.slide(place, velocity * seconds, body.goal));
        let choice = slid.map_or((least, velocity), |by| (cost(by / seconds), by / seconds));
        if choice.0 < best.0 {
            best = choice;
        }
    }
    best.1
}

/// Removes the part of a velocity that would press on another body, since friction would hold the
/// two together.
fn without_pressing((body, velocity): Course, other: &FreeNavigator) -> Vec2 {
    let away = body.shape.away_from(&other.shape);
    let gap = body.shape.gap(&other.shape) as f32 - PREFERRED_GAP * body.shape.reach();
    let least = math::min(other.velocity.dot(away), 0.0) - math::max(gap, 0.0) / MIN_CLOSING_TIME;
    match least - velocity.dot(away) {
        lack if lack > 0.0 => velocity + away * lack,
        _ => velocity,
    }
}

/// The cost of how far two moves would soon overlap: 0 if they leave room.
fn overlap_cost((own, velocity): Course, (other, theirs): Course) -> f32 {
    let width = own.shape.reach() + other.shape.reach();
    let moved = own
        .shape
        .moved((velocity - theirs) * math::min(horizon(own), horizon(other)));
    let depth = PREFERRED_GAP - moved.gap(&other.shape) as f32 / width;
    if depth <= 0.0 {
        return 0.0;
    }
    // A step aside does not lessen the depth at first, so the distance between the centres counts
    // too.
    let nearness = math::max(2.0 - moved.centre.distance(other.shape.centre) / width, 0.0);
    DEPTH_COST * depth * (1.0 + nearness) + f32::from(depth > PREFERRED_GAP) * OVERLAP_COST
}
