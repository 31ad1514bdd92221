//! The monster's role, and the fights that it starts.

use crate::errands::Meeting;
use crate::quests::Quest;
use crate::trade::Shop;
use quadrille::prelude::*;

const REACH: f32 = 48.0;
const SECONDS_BETWEEN_BLOWS: f32 = 0.5;

#[component]
pub struct Health {
    pub current: u32,
    pub max: u32,
}

impl Health {
    pub fn full(max: u32) -> Self {
        Self { current: max, max }
    }
}

/// The damage of one blow.
#[component(requires(Cooldown))]
pub struct Attack(pub u32);

/// The seconds until the next blow.
#[component]
#[derive(Default)]
pub struct Cooldown(f32);

/// Fights whoever comes to see it.
#[component]
pub struct Hostile;

/// The constraint takes these away, so no system has to check whether a shopkeeper is alive.
#[component(excludes(Attack, Shop, Quest))]
pub struct Dead;

#[relation]
pub struct Fights;

/// All the blows that land on one target in a tick arrive as one.
#[event(key = target, merge = |sum, blow| sum.amount += blow.amount)]
pub struct Damage {
    pub target: Entity,
    pub amount: u32,
}

pub fn provoke(
    meetings: EventReader<Meeting>,
    hostile: Query<(), With<Hostile>>,
    mut commands: Commands,
) {
    for meeting in meetings
        .iter()
        .filter(|meeting| hostile.contains(meeting.host))
    {
        commands.link(meeting.host, Fights, meeting.visitor);
    }
}

pub fn strike(
    mut fighters: Query<(&Attack, &mut Cooldown, &Position, &Targets<Fights>)>,
    living: Query<&Position, Without<Dead>>,
    time: Res<Time>,
    mut damage: EventWriter<Damage>,
) {
    fighters.for_each(|(&Attack(amount), cooldown, here, foes)| {
        cooldown.0 = math::max(cooldown.0 - time.delta(), 0.0);
        for (target, _) in foes.iter() {
            let is_near = living
                .get(target)
                .is_some_and(|there| here.0.distance(there.0) < REACH);
            if is_near && cooldown.0 == 0.0 {
                damage.send(Damage { target, amount });
                cooldown.0 = SECONDS_BETWEEN_BLOWS;
            }
        }
    });
}

pub fn hurt(damage: EventReader<Damage>, mut healths: Query<&mut Health>) {
    for blow in &damage {
        if let Some(health) = healths.get_mut(blow.target) {
            health.current = health.current.saturating_sub(blow.amount);
        }
    }
}

pub fn die(hurt: Query<(Entity, &Health), Changed<Health>>, mut dead: Column<Dead>) -> Result {
    let mut fallen = hurt.iter().filter(|(_, health)| health.current == 0);
    fallen.try_for_each(|(entity, _)| dead.insert(entity, Dead))
}
