//! Flags, and the way back to the last one.

use quadrille::prelude::*;

use crate::effects::Effects;
use crate::harm::{Hearts, MOST_HEARTS};
use crate::hero::{Hero, Legs};
use crate::sounds;

#[component]
pub struct Checkpoint;

/// Where the hero comes back, in the space of the layer that has the hero and the flags.
#[component]
pub struct Haven(pub Vec2);

/// How often the hero has come back.
#[component]
pub struct Falls(pub u32);

/// Out of play, until it comes back.
#[component]
pub struct Fallen(Timer);

impl Default for Fallen {
    fn default() -> Self {
        Self(Timer::once(0.8))
    }
}

type Homeless = (With<Hero>, Without<Haven>);

pub fn mark_start(hero: Entity, position: &Position, commands: &mut CommandQueue, _: Homeless) {
    commands.insert(hero, Haven(position.0));
}

pub fn raise_flags(
    contacts: EventReader<ContactBegan>,
    mut flags: Query<(&Position, &mut Animation), With<Checkpoint>>,
    mut heroes: Query<&mut Haven>,
    mut effects: Effects,
) {
    for (flag, hero) in contacts.iter().flat_map(ContactBegan::pairs) {
        if let Some((position, animation)) = flags.get_mut(flag)
            && let Some(haven) = heroes.get_mut(hero).filter(|it| it.0 != position.0)
        {
            haven.0 = position.0;
            animation.play("flying");
            effects.burst(
                position.0 + 26.0 * Vec2::Y,
                Color::YELLOW,
                sounds::CHECKPOINT,
            );
        }
    }
}

pub fn fall(fallen: Entered<With<Fallen>>, mut commands: Commands) {
    for hero in &fallen {
        commands.insert(hero, (Hidden, Velocity::default()));
    }
}

pub fn come_back(
    hero: Entity,
    fallen: &mut Fallen,
    falls: &mut Falls,
    haven: &Haven,
    time: Res<Time>,
    commands: &mut CommandQueue,
) {
    if fallen.0.tick(time.delta()) > 0 {
        falls.0 += 1;
        commands.remove::<Fallen>(hero);
        commands.remove::<Hidden>(hero);
        commands.insert(hero, (Position(haven.0), Velocity::default(), Teleported));
        commands.insert(hero, (Hearts(MOST_HEARTS), Legs::default()));
    }
}
