//! Points, which quick kills multiply, and the best that this machine has seen.

use quadrille::local::Simulation;
use quadrille::prelude::*;

use crate::damage::Destroyed;

const CHAIN_SECONDS: f32 = 2.5;
const BEST: &str = "best_score";

/// The points for destroying it.
#[component]
pub struct Bounty(u32);

#[resource]
#[derive(Default)]
#[serde(default, deny_unknown_fields)]
pub struct Score {
    pub points: u64,
    /// How many have been cleared.
    pub sectors: u32,
    /// Kills, each soon after the last.
    chain: u32,
    since_kill: f32,
}

impl Score {
    pub fn multiplier(&self) -> u32 {
        (1 + self.chain / 4).min(5)
    }
}

pub fn award(
    destroyed: EventReader<Destroyed>,
    bounties: Query<&Bounty>,
    mut score: ResMut<Score>,
    mut commands: Commands,
) {
    for kill in destroyed.iter().filter(|it| it.is_by_player) {
        let Some(bounty) = bounties.get(kill.entity) else {
            continue;
        };
        let points = u64::from(bounty.0) * u64::from(score.multiplier());
        score.points = score.points.saturating_add(points);
        (score.chain, score.since_kill) = (score.chain.saturating_add(1), 0.0);
        let text = Text::new(points.to_string())
            .with_size(17.0)
            .with_align(Align::Center, VAlign::Middle);
        commands.spawn_prefab("points", (Position(kill.at), text));
    }
}

pub fn cool(mut score: ResMut<Score>, time: Res<Time>) {
    if score.chain > 0 {
        score.since_kill += time.delta();
        if score.since_kill > CHAIN_SECONDS {
            score.chain = 0;
        }
    }
}

pub fn best(profile: &Profile) -> Option<u64> {
    profile.get(BEST).ok()?
}

/// In the local world, as the best score is this machine's and no part of the game. It waits for a menu, so
/// that the disk is not written for every kill.
pub fn keep_best(
    simulation: Res<Simulation>,
    menus: Query<&Menu>,
    mut profile: ResMut<Profile>,
) -> Result {
    let points = simulation.resource::<Score>()?.points;
    match profile.get::<u64>(BEST) {
        Ok(best) if !menus.is_empty() && points > best.unwrap_or(0) => profile.set(BEST, &points),
        _ => Ok(()),
    }
}
