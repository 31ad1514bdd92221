//! The players' ships: one for each player who is there, and spares until the game is over.

use std::f32::consts::FRAC_PI_2;

use quadrille::prelude::*;

use crate::damage::{Armor, Destroyed, Shield, Wreck};
use crate::effects::{self, sound};
use crate::files;
use crate::flight::PlayerSteering;
use crate::power_ups::make_ghost;
use crate::space;
use crate::waves::Waves;
use crate::weapons::Gun;

pub const COLORS: [Color; 2] = [Color::rgb(84, 200, 255), Color::rgb(140, 230, 90)];
pub const HULL: Collider = Collider::Circle(17.0);
pub const MOST_SPARES: u32 = 3;

/// A player's own ship. In a level, `"pilot": 0` is enough to make one.
#[component(requires(Position, Rotation, Shield, Armor, Gun))]
pub struct Pilot(pub usize);

/// A player who has lost their ship, and waits to learn if there is another.
#[component]
pub struct Adrift {
    player: usize,
    wait: Timer,
}

#[resource]
pub struct Crew {
    /// How many players have had a first ship.
    pub players: usize,
    /// The players share these.
    pub spares: u32,
    pub is_lost: bool,
}

impl Default for Crew {
    fn default() -> Self {
        Self {
            players: 0,
            spares: 2,
            is_lost: false,
        }
    }
}

type Crewed = Or<(With<Pilot>, With<Waves>)>;
type Bare = (
    With<Shield>,
    With<Armor>,
    With<Position>,
    Without<Sprite>,
    Without<Size>,
    Without<Parent>,
);

/// In a level with no pilot and no waves, the first thing that is only a shield and armour is the ship.
pub fn board_a_bare_ship(
    bare: Query<Entity, Bare>,
    crewed: Query<Entity, Crewed>,
    mut commands: Commands,
) {
    if let Some(ship) = bare.iter().next().filter(|_| crewed.is_empty()) {
        commands.insert(ship, Pilot(0));
    }
}

pub fn livery(player: usize) -> Sprite {
    effects::image(files::SHIPS)
        .with_grid(128, 128)
        .with_region(player as u32 % 2)
}

fn new_ship(player: usize, players: usize) -> impl Bundle {
    let across = 90.0 * (player as f32 - (players as f32 - 1.0) / 2.0);
    (
        Pilot(player),
        Position(space::SIZE / 2.0 + across * Vec2::X),
        Rotation(FRAC_PI_2),
    )
}

/// The number of players is all that the game knows of where they are, at this keyboard or far away.
pub fn launch(
    input: Res<Input>,
    (sectors, pilots): (Query<&Waves>, Query<&Pilot>),
    mut crew: ResMut<Crew>,
    mut commands: Commands,
) {
    let players = input.players().len();
    while crew.players < players && !sectors.is_empty() {
        if !pilots.iter().any(|pilot| pilot.0 == crew.players) {
            commands.spawn(new_ship(crew.players, players));
        }
        crew.players += 1;
    }
}

pub fn fit_out(pilots: Query<(Entity, &Pilot), Without<PlayerSteering>>, mut commands: Commands) {
    for (ship, pilot) in &pilots {
        equip(ship, pilot.0, &mut commands);
    }
}

fn equip(ship: Entity, player: usize, commands: &mut Commands) {
    let wreck = Wreck {
        size: 130.0,
        color: COLORS[player % 2],
        ..Wreck::default()
    };
    commands.insert(
        ship,
        (
            livery(player),
            Size::new(54.0, 54.0),
            Anchor::CENTER,
            Layer(5),
        ),
    );
    commands.insert(ship, (Body::Dynamic, HULL, Friction(0.0), Bounce(0.6)));
    commands.insert(ship, (PlayerSteering(player), wreck, Persistent));
    let flame = commands.spawn(effects::flame());
    commands.set_parent(flame, ship);
}

pub fn mourn(destroyed: EventReader<Destroyed>, pilots: Query<&Pilot>, mut commands: Commands) {
    for &Pilot(player) in destroyed.iter().filter_map(|it| pilots.get(it.entity)) {
        let wait = Timer::once(2.0);
        commands.spawn((Adrift { player, wait }, Persistent));
    }
}

/// A player who has left a match must not use up the others' spares.
pub fn dismiss(
    pilots: Query<(Entity, &Pilot)>,
    adrift: Query<(Entity, &Adrift)>,
    input: Res<Input>,
    mut commands: Commands,
) {
    let flying = pilots.iter().map(|(ship, pilot)| (ship, pilot.0));
    let waiting = adrift.iter().map(|(entity, it)| (entity, it.player));
    for (entity, player) in flying.chain(waiting) {
        if input.player(player).has_left() {
            commands.despawn(entity);
        }
    }
}

/// With no spare, a player waits on, as the others may yet earn one.
pub fn relaunch(
    mut adrift: Query<(Entity, &mut Adrift)>,
    time: Res<Time>,
    mut crew: ResMut<Crew>,
    mut commands: Commands,
) {
    for (entity, Adrift { player, wait }) in &mut adrift {
        wait.tick(time.delta());
        if wait.is_finished() && crew.spares > 0 {
            crew.spares -= 1;
            commands.despawn(entity);
            let ship = commands.spawn(new_ship(*player, crew.players.max(1)));
            equip(ship, *player, &mut commands);
            make_ghost(ship, 3.0, &mut commands);
        }
    }
}

pub fn end_game(
    (adrift, pilots): (Query<&Adrift>, Query<&Pilot>),
    mut crew: ResMut<Crew>,
    mut sounds: EventWriter<PlaySound>,
    mut commands: Commands,
) {
    let have_waited = !adrift.is_empty() && adrift.iter().all(|it| it.wait.is_finished());
    if have_waited && pilots.is_empty() && crew.spares == 0 && !crew.is_lost {
        crew.is_lost = true;
        commands.spawn_prefab("lost", ());
        sounds.send(sound(files::GAME_OVER));
    }
}
