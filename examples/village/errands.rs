//! Walking from errand to errand. On arrival a `Meeting` is sent, and what comes of it is up to
//! the roles of whoever is met.

use crate::combat::{Dead, Fights};
use crate::loot::Dropped;
use quadrille::prelude::*;
use std::collections::VecDeque;

const SPEED: f32 = 160.0;
/// How near a walker comes to whoever it meets.
const NEAR: f32 = 36.0;

#[data]
#[derive(Copy)]
pub enum Errand {
    Visit(Entity),
    Slay(Entity),
}

impl Errand {
    fn host(self) -> Entity {
        let (Errand::Visit(host) | Errand::Slay(host)) = self;
        host
    }
}

/// What is left to do, first things first.
#[component(requires(Velocity))]
pub struct Errands(pub VecDeque<Errand>);

#[event]
pub struct Meeting {
    pub visitor: Entity,
    pub host: Entity,
}

pub fn walk(mut walkers: Query<(&Errands, &Position, &mut Velocity)>, places: Query<&Position>) {
    walkers.for_each(|(errands, here, velocity)| {
        let there = errands
            .0
            .front()
            .and_then(|errand| places.get(errand.host()));
        let way = there.map_or(Vec2::ZERO, |there| there.0 - here.0);
        velocity.0 = if way.length() > NEAR {
            way.normalize() * SPEED
        } else {
            Vec2::ZERO
        };
    });
}

/// A visit ends with the meeting. A slaying starts a fight, and ends when the host is dead.
pub fn meet(
    mut walkers: Query<(Entity, &mut Errands, &Position)>,
    hosts: Query<&Position, Without<Dead>>,
    fights: Relations<Fights>,
    mut meetings: EventWriter<Meeting>,
    mut commands: Commands,
) {
    for (visitor, errands, here) in &mut walkers {
        let Some(&errand) = errands.0.front() else {
            continue;
        };
        let host = errand.host();
        match (errand, hosts.get(host)) {
            (_, None) => _ = errands.0.pop_front(),
            (_, Some(there)) if here.0.distance(there.0) > NEAR => {}
            (Errand::Visit(_), _) => {
                meetings.send(Meeting { visitor, host });
                errands.0.pop_front();
            }
            (Errand::Slay(_), _) if fights.target(visitor) == Some(host) => {}
            (Errand::Slay(_), _) => {
                meetings.send(Meeting { visitor, host });
                commands.link(visitor, Fights, host);
            }
        }
    }
}

pub fn notice_loot(dropped: Entered<With<Dropped>>, mut walkers: Query<&mut Errands>) {
    for stack in &dropped {
        walkers.for_each(|errands| errands.0.push_front(Errand::Visit(stack)));
    }
}

pub fn all_done(world: &World) -> bool {
    let walkers = world.query_ref::<&Errands, Without<Dead>>();
    walkers.iter().all(|errands| errands.0.is_empty())
}
