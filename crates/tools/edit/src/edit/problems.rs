//! Lists what is wrong with the level that edit mode shows, and mends the entries that were set aside.

use quadrille_ecs::{Entity, Result, World};
use quadrille_revise::{SetAside, mended};
use quadrille_runtime::Game;

use super::Editing;

/// A check stops at its first fault, so each further one costs another run.
const MOST_CHECKS: usize = 20;

/// Something that would stop the level from being played.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct LevelProblem {
    /// The error.
    pub message: String,
    /// The entities that it is about.
    pub entities: Vec<Entity>,
    /// The text that the scene is shown without, if any.
    pub entry: Option<SetAside>,
}

/// The entity whose path a message has.
fn entity_in(world: &World, message: &str) -> Option<Entity> {
    let mut quoted = message.split('`').skip(1).step_by(2);
    quoted.find_map(|path| {
        world
            .tree()
            .lookup(Some(path).filter(|it| it.starts_with('/'))?)
    })
}

/// Problems.
impl Editing {
    /// In edit mode, what could not be read of the level and its maps, and what the game's checks refuse.
    /// That runs those checks, and leaves the world as it was.
    pub fn problems(&self, game: &mut Game) -> Vec<LevelProblem> {
        if !game.is_held() {
            return Vec::new();
        }
        let mut problems = Vec::from_iter(self.levels.faults().iter().map(|fault| LevelProblem {
            message: fault.message.clone(),
            entities: fault.entities.clone(),
            entry: Some(fault.clone()),
        }));
        let mut add = |message: String, entity: Option<Entity>| {
            problems.push(LevelProblem {
                message,
                entities: Vec::from_iter(entity),
                entry: None,
            });
        };
        self.levels
            .unread
            .iter()
            .for_each(|it| add(it.clone(), None));
        let before = game.transients_mut().snapshot();
        for _ in 0..MOST_CHECKS {
            let Err(message) = game.check().map_err(|it| it.to_string()) else {
                break;
            };
            let entity = entity_in(game.world(), &message);
            add(message, entity);
            if entity.is_none_or(|it| game.transients_mut().despawn(it).is_err()) {
                break;
            }
        }
        game.transients_mut().restore(&before);
        problems
    }

    /// Gives an entry that was set aside another key and perhaps another value, or with no key removes it.
    /// The whole level is then read again.
    pub fn mend(
        &mut self,
        game: &mut Game,
        entry: &SetAside,
        key: Option<&str>,
        value: Option<&str>,
    ) -> Result {
        let label = format!(
            "{} {}",
            if key.is_some() { "mend" } else { "remove" },
            entry.key
        );
        self.rewrite(game, &label, true, |files, game, _| {
            let file = files.shown(game.world());
            files.texts[file] = mended(&files.texts[file], entry.mark, key, value)?;
            Ok(())
        })
    }
}
