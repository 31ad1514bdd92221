//! Desync detection: compares checksums, and writes a save of the first tick at which they differ.

use std::path::{Path, PathBuf};

use quadrille_ecs::{Error, Result};
use quadrille_runtime::Game;
use quadrille_save::{SaveForm, encode_save};

use super::MatchSession;
use crate::network::NetworkEvent;

impl MatchSession {
    pub(super) fn compare_checksums(&mut self, game: &Game) {
        let players = self.links.iter_mut().filter(|link| !link.is_spectator);
        let differences =
            players.filter_map(|link| Some((link.check(&self.history)?, link.to_string())));
        let Some((tick, other)) = differences.min().filter(|_| self.outcome.is_ok()) else {
            return;
        };
        let count = self.first_count + tick;
        let evidence = match self.write_save(game, tick) {
            Ok(path) => format!(
                "this machine's is saved as {}\n  help: `quadrille diff` on that file and the \
                 other machine's shows what differs, and `--check-determinism` looks for the cause",
                path.display()
            ),
            Err(error) => format!("this machine's cannot be saved: {error}"),
        };
        self.events.push(NetworkEvent::Desynced(count));
        let cause = format!("desync: at tick {count}, {other} has another world; {evidence}");
        // The others need this machine's ticks and checksums to write their own saves.
        self.end(Err(Error::new(cause)), self.settings.timeout);
    }

    /// In the game's save folder or, failing that, in a temporary one.
    fn write_save(&self, game: &Game, tick: u64) -> Result<PathBuf> {
        let snapshot = self.history.snapshot(tick);
        let save = snapshot
            .ok_or_else(|| Error::new("that tick is too long ago"))?
            .to_save()?;
        let bytes = encode_save(&save, SaveForm::Binary)?;
        let name = match self.settings.player {
            Some(player) => format!("player-{player}.desync"),
            None => "spectator.desync".into(),
        };
        let write = |folder: &Path| {
            quadrille_formats::file_system::make_folder(folder)?;
            let path = folder.join(&name);
            game.platform().write(&path, &bytes).map(|()| path)
        };
        let in_own_folder = game.save_folder().and_then(|folder| write(folder.path()));
        if cfg!(target_family = "wasm") {
            return in_own_folder;
        }
        in_own_folder.or_else(|_| write(&tempfile::tempdir()?.keep()))
    }
}
