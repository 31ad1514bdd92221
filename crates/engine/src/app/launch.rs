//! What `run` and `run_cli` do around the game itself.

use quadrille_ecs::Result;

use super::App;
use crate::{host, logging};

impl App {
    /// Starts the log and calls `play`, unless `quadrille ship` has asked for a description.
    pub(crate) fn launch(self, play: impl FnOnce(App) -> Result) -> Result {
        logging::install();
        #[cfg(not(target_family = "wasm"))]
        {
            use crate::check::description;
            if let Some(file) = description::destination() {
                let name = self.level_name(None);
                return description::write(&name, self.load()?, &file);
            }
            if logging::file::is_wanted() {
                let folder = match &self.game {
                    Ok(game) => game.save_folder(),
                    Err(_) => quadrille_save::SaveFolder::of_game(&self.title),
                };
                return logging::file::keep(&self.title.clone(), folder.ok(), || play(self));
            }
        }
        host::report(play(self))
    }
}
