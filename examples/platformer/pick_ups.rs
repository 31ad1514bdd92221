//! Coins and hearts, which are sensors.

use quadrille::prelude::*;

use crate::effects::Effects;
use crate::harm::{Hearts, MOST_HEARTS};
use crate::sounds;

#[component]
#[derive(PartialEq)]
#[serde(rename_all = "snake_case")]
pub enum PickUp {
    Coin,
    /// It stays for a hero who needs none.
    Heart,
}

/// The coins that it has collected.
#[component]
pub struct Purse(pub usize);

pub fn collect(
    contacts: EventReader<ContactBegan>,
    pick_ups: Query<(&PickUp, &Position)>,
    mut heroes: Query<(&mut Purse, &mut Hearts)>,
    (mut effects, mut commands): (Effects, Commands),
) {
    for (entity, hero) in contacts.iter().flat_map(ContactBegan::pairs) {
        let Some(((pick_up, at), (purse, hearts))) = pick_ups.get(entity).zip(heroes.get_mut(hero))
        else {
            continue;
        };
        let middle = at.0 + 8.0 * Vec2::Y;
        match pick_up {
            PickUp::Coin => {
                purse.0 += 1;
                effects.burst(middle, Color::rgb(255, 219, 77), sounds::COIN);
            }
            PickUp::Heart if hearts.0 < MOST_HEARTS => {
                hearts.0 += 1;
                effects.burst(middle, Color::rgb(255, 179, 168), sounds::HEART);
            }
            PickUp::Heart => continue,
        }
        commands.despawn(entity);
    }
}
