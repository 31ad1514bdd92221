//! A small game that uses every kind of state, in a folder of its own, for the tests of saves,
//! histories and replays.

use std::path::{Path, PathBuf};

use quadrille_ecs::prelude::*;
use quadrille_save::SaveFolder;
use quadrille_testing::prelude::*;

/// Keeps levels, slots and the profile in one folder.
pub struct Disk(pub PathBuf);

impl Platform for Disk {
    fn locate(&self, path: &Path) -> PathBuf {
        self.0.join(path)
    }

    fn save_folder(&self, _: &str) -> Result<SaveFolder> {
        Ok(SaveFolder::at(self.0.join("data")))
    }
}

#[component]
pub struct Fuse(pub u32);

#[event]
struct Bang(u32);

#[resource]
#[derive(Default)]
pub struct Tally {
    pub starts: u32,
    pub bangs: u32,
    pub failures: u32,
}

fn begin(mut tally: ResMut<Tally>) {
    tally.starts += 1;
}

fn hear(bangs: EventReader<Bang>, mut tally: ResMut<Tally>) {
    tally.bangs = (bangs.iter()).fold(tally.bangs, |sum, bang| sum.wrapping_add(bang.0));
}

fn fire(input: Res<Input>, mut commands: Commands, mut rng: Rng, mut shots: Local<u32>) {
    if input.held(Key::Space) || rng.chance(0.3) {
        *shots = shots.wrapping_add(1);
        let velocity = Velocity(Rotation(*shots as f32).direction() * 50.0);
        let place = Position(input.pointer().unwrap_or_default());
        commands.spawn((place, velocity, Fuse(rng.range(1..20))));
    }
}

fn burn(
    mut fuses: Query<(Entity, &mut Fuse)>,
    mut bangs: EventWriter<Bang>,
    mut commands: Commands,
) {
    for (entity, fuse) in &mut fuses {
        fuse.0 = fuse.0.saturating_sub(1);
        if fuse.0 == 0 {
            bangs.send(Bang(1));
            commands.despawn(entity);
        }
    }
}

/// F5 saves, F9 loads, T lists, L loads a level, and P raises a setting that adds to the tally.
fn menu(
    input: Res<Input>,
    mut saves: ResMut<Saves>,
    mut scenes: ResMut<Scenes>,
    mut profile: ResMut<Profile>,
    mut tally: ResMut<Tally>,
) -> Result {
    let has_failed = |outcome: &&SaveOutcome| matches!(outcome, SaveOutcome::Failed { .. });
    tally.failures =
        (tally.failures).wrapping_add(saves.outcomes().iter().filter(has_failed).count() as u32);
    if input.pressed(Key::F5) {
        saves.save("quick");
    }
    if input.pressed(Key::F9) {
        saves.load("quick");
    }
    if input.pressed(Key::T) {
        saves.list();
    }
    if input.pressed(Key::L) {
        scenes.load("extra.json");
    }
    if input.pressed(Key::P) {
        let bonus = profile.get("bonus")?.unwrap_or(0u32).wrapping_add(1);
        profile.set("bonus", &bonus)?;
        tally.bangs = tally.bangs.wrapping_add(bonus);
    }
    Ok(())
}

/// The arena with no side world.
pub fn lone_arena(folder: &Path) -> Game {
    let mut game = quadrille_testing::game("Arena");
    game.set_platform(Disk(folder.to_owned()));
    game.world_mut().insert_resource(Tally::default());
    game.add_systems(Start, begin).unwrap();
    game.add_systems(Tick, (hear, fire, burn, menu)).unwrap();
    game
}

pub fn arena(folder: &Path) -> Game {
    let (mut game, mut cellar) = (lone_arena(folder), quadrille_testing::game(""));
    cellar.add_systems(Tick, (fire, burn)).unwrap();
    let report = |main: &mut World, cellar: &mut World| {
        main.resource_mut::<Tally>()?.bangs ^= cellar.len() as u32;
        Ok(())
    };
    game.add_side("cellar", cellar, report).unwrap();
    game
}

/// Runs a tick in which the key is tapped.
pub fn tap(game: &mut Game, key: Key) {
    game.controls().press(key);
    game.controls().release(key);
    game.tick().unwrap();
}

/// Uses everything that a tick can take from outside, and returns the checksum at each tick count.
pub fn play_everything(game: &mut Game, folder: &Path) -> Vec<u64> {
    std::fs::write(folder.join("extra.json"), r#"{ "fuse": 30 }"#).unwrap();
    let mut checksums = vec![game.checksum().unwrap()];
    let keys = [
        Key::F9,
        Key::Space,
        Key::P,
        Key::F5,
        Key::L,
        Key::P,
        Key::T,
        Key::F9,
        Key::L,
        Key::P,
    ];
    for (key, x) in keys.into_iter().zip(0u8..) {
        game.controls().point_at(Some(glam::vec2(x.into(), 5.0)));
        tap(game, key);
        checksums.push(game.checksum().unwrap());
        for _ in 0..3 {
            game.tick().unwrap();
            checksums.push(game.checksum().unwrap());
        }
    }
    checksums
}

/// The bytes of a replay file of format 1 before its body.
pub const SEAL: usize = 28;

/// A replay file of format 1 with this body, and the right length and hash.
pub fn sealed(body: &[u8]) -> Vec<u8> {
    let seal = [body.len() as u64, xxhash_rust::xxh3::xxh3_64(body)].map(u64::to_le_bytes);
    [b"\x89QPLAY\r\n\x01\0\0\0", seal.as_flattened(), body].concat()
}

/// The bodies of the pieces of a replay file of format 2, whatever their hashes.
pub fn pieces_of(bytes: &[u8]) -> Vec<Vec<u8>> {
    let (mut rest, mut bodies) = (bytes.get(12..).unwrap_or_default(), Vec::new());
    while let Some((seal, after)) = rest.split_first_chunk::<16>() {
        let length = u32::from_le_bytes(*seal.first_chunk().unwrap()) as usize;
        let body;
        (body, rest) = after.split_at(length.min(after.len()));
        bodies.push(body.to_vec());
    }
    bodies
}

/// A replay file of format 2 with these bodies, and the right lengths and hashes.
pub fn of_pieces(bodies: &[Vec<u8>]) -> Vec<u8> {
    use xxhash_rust::xxh3::{xxh3_64, xxh3_64_with_seed};
    let (mut bytes, mut hash) = (b"\x89QPLAY\r\n\x02\0\0\0".to_vec(), 0);
    for body in bodies {
        let length = (body.len() as u32).to_le_bytes();
        hash = xxh3_64_with_seed(body, hash);
        bytes.extend([length, (xxh3_64(&length) as u32).to_le_bytes()].as_flattened());
        bytes.extend(hash.to_le_bytes());
        bytes.extend(body);
    }
    bytes
}

/// Plays whatever can be read of the bytes, through any mismatch, and tells whether they could be.
pub fn survives(game: &mut Game, bytes: &[u8]) -> bool {
    let Ok(replay) = Replay::from_bytes("mutant", bytes) else {
        return false;
    };
    let again = Replay::from_bytes("copy", &replay.to_bytes().unwrap()).unwrap();
    assert_eq!(again.ticks(), replay.ticks());
    if game.play(replay).is_ok() {
        while !game.is_over() {
            _ = game.tick();
        }
    }
    true
}
