//! A sector's waves, and the way on to the next sector.

use std::f32::consts::TAU;

use quadrille::prelude::*;
use quadrille::text::Words;

use crate::crew::{Crew, MOST_SPARES, Pilot};
use crate::effects::sound;
use crate::enemies::Hunter;
use crate::files;
use crate::hud::News;
use crate::score::Score;
use crate::space::{MARGIN, SIZE};

const PAUSE_SECONDS: f32 = 2.5;
const ARRIVAL_SECONDS: f32 = 0.8;
/// How long rocks alone can hold up the next wave.
const PATIENCE_SECONDS: f32 = 14.0;
/// More enemies wait for room, and more rocks never come.
const MOST_ENEMIES: usize = 14;
const MOST_ROCKS: usize = 16;
/// Waves grow by half for each round of the sectors, up to this many rounds.
const MOST_ROUNDS: u32 = 6;
const SECTORS_IN_A_ROUND: u32 = 3;

#[component]
pub struct Rock;

#[component]
#[derive(Default)]
#[serde(default, deny_unknown_fields)]
pub struct Waves {
    pub name: Words,
    /// Each is a number of each prefab.
    pub list: Vec<Map<String, u8>>,
    /// The level that follows. With none, the waves begin again.
    next: Option<AssetPath>,
    pub sent: usize,
    /// Those of this wave that have not come in.
    waiting: Vec<String>,
    /// The seconds since the last of them did, and for which the arena has been clear.
    since_arrival: f32,
    since_clear: f32,
}

pub fn send(
    mut sectors: Query<&mut Waves>,
    (hunters, rocks): (Query<&Hunter>, Query<&Rock>),
    (mut score, mut crew, mut scenes): (ResMut<Score>, ResMut<Crew>, ResMut<Scenes>),
    (time, mut rng): (Res<Time>, Rng),
    (mut sounds, mut banners): (EventWriter<PlaySound>, EventWriter<News>),
) {
    let Some(waves) = sectors
        .iter_mut()
        .next()
        .filter(|it| !it.list.is_empty() && !crew.is_lost)
    else {
        return;
    };
    let are_rocks_done = rocks.count() <= 2 || waves.since_arrival > PATIENCE_SECONDS;
    if !waves.waiting.is_empty() || !hunters.is_empty() || !are_rocks_done {
        waves.since_clear = 0.0;
        return;
    }
    if waves.since_clear == 0.0 {
        let news = match waves.sent {
            0 => waves.name.clone(),
            sent if sent < waves.list.len() => Words::key("wave").with_arg("wave", sent + 1),
            _ => Words::key("sector-clear"),
        };
        banners.send(News::Banner(news));
        sounds.send(sound(files::WAVE));
    }
    waves.since_clear += time.delta();
    if waves.since_clear < PAUSE_SECONDS {
        return;
    }
    waves.since_clear = 0.0;
    if let Some(wave) = waves.list.get(waves.sent) {
        let halves = 2 + (score.sectors / SECTORS_IN_A_ROUND).min(MOST_ROUNDS) as usize;
        let halves = halves + crew.players.saturating_sub(1);
        for (prefab, &count) in wave {
            (waves.waiting).extend(vec![prefab.clone(); usize::from(count) * halves / 2]);
        }
        rng.shuffle(&mut waves.waiting);
        waves.sent += 1;
    } else {
        score.sectors += 1;
        crew.spares = (crew.spares + 1).min(MOST_SPARES);
        waves.sent = 0;
        if let Some(next) = waves.next {
            scenes.switch(next.as_str());
        }
    }
}

/// Brings the wave in one at a time, at an edge that is far from the players.
pub fn let_in(
    mut sectors: Query<&mut Waves>,
    (hunters, rocks, pilots): (Query<&Hunter>, Query<&Rock>, Query<&Position, With<Pilot>>),
    (time, mut rng): (Res<Time>, Rng),
    mut commands: Commands,
) {
    for waves in &mut sectors {
        waves.since_arrival += time.delta();
        if waves.since_arrival < ARRIVAL_SECONDS || hunters.count() >= MOST_ENEMIES {
            continue;
        }
        let Some(prefab) = waves.waiting.pop() else {
            continue;
        };
        if prefab == "asteroid" && rocks.count() >= MOST_ROCKS {
            continue;
        }
        waves.since_arrival = 0.0;
        let room = |at: &Vec2| {
            pilots
                .iter()
                .map(|it| it.0.distance(*at))
                .fold(f32::MAX, math::min)
        };
        let mut places = [(); 3].map(|()| {
            let way = Rotation(rng.range(0.0..TAU)).direction();
            SIZE / 2.0 + way / way.abs().max_element() * (SIZE / 2.0 + MARGIN - 1.0)
        });
        places.sort_by(|a, b| room(b).total_cmp(&room(a)));
        let heading = Rotation((SIZE / 2.0 - places[0]).to_angle() + rng.range(-0.4..0.4));
        let velocity = Velocity(heading.direction() * rng.range(55.0..95.0));
        commands.spawn_prefab(&prefab, (Position(places[0]), heading, velocity));
    }
}
