//! A game in which every press leaves a mark: players spawn shots, which send events and die.

use std::fmt::Write;

use quadrille_ecs::prelude::*;
use quadrille_input::{Action, Input, InputScript, Key};
use quadrille_runtime::{Game, Tick, Time};
use quadrille_space::{Position, Velocity};

use crate::rig::{Rig, roll};

pub const FIRE: Action = Action::new("fire", &[Key::Space]);

#[event]
pub struct Say(pub String);

#[event]
pub struct Expired(pub u64);

#[component]
pub struct Shot(u64);

#[resource]
#[derive(Default)]
pub struct Tally {
    mix: u64,
    /// Each player who has left, with the first tick that saw it.
    pub left: Map<usize, u64>,
}

fn fire(
    input: Res<Input>,
    time: Res<Time>,
    mut tally: ResMut<Tally>,
    mut rng: Rng,
    mut commands: Commands,
) {
    for (number, player) in input.players().iter().enumerate() {
        if player.pressed(FIRE) {
            let velocity = Velocity::new(rng.range(-50.0..50.0), number as f32);
            commands.spawn((Shot(time.tick() + 5), Position::default(), velocity));
        }
        let said = player
            .messages()
            .map(|Say(words)| words.len() as u64)
            .sum::<u64>();
        tally.mix = tally.mix.wrapping_mul(31) ^ u64::from(player.held(FIRE)) ^ said << 1;
        for touch in player.touches() {
            tally.mix = tally.mix.wrapping_mul(31) ^ touch.position.x as u64 ^ touch.phase as u64;
        }
        if player.has_left() {
            tally.left.entry(number).or_insert(time.tick());
        }
    }
}

fn expire(
    shots: Query<(Entity, &Shot)>,
    time: Res<Time>,
    mut expired: EventWriter<Expired>,
    mut commands: Commands,
) {
    for (shot, &Shot(end)) in shots.iter().filter(|it| it.1.0 == time.tick()) {
        expired.send(Expired(end));
        commands.despawn(shot);
    }
}

fn count(expired: EventReader<Expired>, mut tally: ResMut<Tally>) {
    tally.mix ^= expired.iter().map(|it| it.0).sum::<u64>();
}

/// Every player is busy from the first tick on.
pub fn script(players: usize, ticks: u64) -> String {
    let (mut text, mut luck) = (String::new(), 7);
    for player in 0..players {
        let mut tick = 0;
        while tick < ticks {
            let (release, words) = (tick + 1 + roll(&mut luck, 9), "a".repeat(tick as usize % 7));
            _ = writeln!(text, "{tick} player {player} press fire");
            _ = writeln!(text, "{release} player {player} release fire");
            _ = writeln!(text, "{release} player {player} send say \"{words}\"");
            tick = release + 1 + roll(&mut luck, 9);
        }
    }
    text
}

pub fn duel_by(rig: &Rig, script: &str, ticks: u64) -> Game {
    let mut game = rig.game();
    game.world_mut().insert_resource(Tally::default());
    game.add_actions([FIRE]).unwrap();
    game.add_systems(Tick, (count, fire, expire)).unwrap();
    game.set_script(InputScript::parse_with("script", script, &[FIRE]).unwrap());
    game.exit_after(ticks);
    game
}

pub fn duel(rig: &Rig, players: usize, ticks: u64) -> Game {
    duel_by(rig, &script(players, ticks.min(3000)), ticks)
}

/// A match in which all have joined, and nobody has had a frame.
pub fn duel_among(mut rig: Rig, players: usize, ticks: u64) -> Rig {
    for _ in 0..players {
        rig.add(duel(&rig, players, ticks), rig.player_of(players));
    }
    rig
}

/// The checksum at which a game ends with all its players at one machine.
pub fn offline(mut game: Game, players: usize) -> u64 {
    game.bindings().set_players(players);
    game.run_ticks(u64::MAX).unwrap();
    game.checksum().unwrap()
}

/// The players whom a machine's game has seen leave.
pub fn left(rig: &Rig, machine: usize) -> Vec<usize> {
    let tally = rig.machines[machine].game.world().resource::<Tally>();
    tally.unwrap().left.keys().copied().collect()
}
