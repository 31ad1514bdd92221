//! The quest giver's role.

use crate::errands::Meeting;
use crate::items::{Inventory, Item};
use quadrille::prelude::*;

/// Asks for an item, and pays for it out of the entity's own inventory. It goes once it is done.
#[component(requires(Inventory))]
pub struct Quest {
    pub wants: Item,
    pub coins: u32,
}

/// From an adventurer to each giver whose quest it has taken on.
#[relation(many)]
pub struct WorksFor;

pub fn offer(
    meetings: EventReader<Meeting>,
    givers: Query<(), With<Quest>>,
    mut commands: Commands,
) {
    for meeting in meetings
        .iter()
        .filter(|meeting| givers.contains(meeting.host))
    {
        commands.link(meeting.visitor, WorksFor, meeting.host);
    }
}

pub fn reward(
    meetings: EventReader<Meeting>,
    quests: Query<&Quest>,
    jobs: Relations<WorksFor>,
    mut inventories: Query<&mut Inventory>,
    mut commands: Commands,
) -> Result {
    for &Meeting { visitor, host } in &meetings {
        if let (Some(quest), Some(WorksFor)) = (quests.get(host), jobs.get(visitor, host)) {
            let [bag, chest] = inventories.get_many_mut([visitor, host])?;
            if bag.sell(quest.wants, quest.coins, chest) {
                commands.remove::<Quest>(host);
                commands.unlink::<WorksFor>(visitor, host);
            }
        }
    }
    Ok(())
}
