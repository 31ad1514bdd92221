//! Handles saves made by another game. Loading one and saving it again must keep it usable by that
//! game.

use quadrille_ecs::{Map, Save, Set};

use super::Game;
use super::saving::ABSENT;

impl Game {
    /// Whether the save may be another game's. It may also be this one's, from under an old title.
    pub(super) fn is_foreign(&self, save: &Save) -> bool {
        let title = save.metadata().get("game").map_or("", String::as_str);
        !save.metadata().is_empty() && title != self.settings.title
    }
}

/// Replaces this game's metadata with that which came with another game's save, except for the
/// tick.
pub(super) fn restore_metadata(save: &mut Save, mut theirs: Map<String, String>) {
    let ours = save.metadata_mut();
    if theirs.contains_key("game") {
        ours.remove("version");
    }
    theirs.remove("tick");
    if let Some((theirs, ours)) = theirs.get_mut(ABSENT).zip(ours.get(ABSENT)) {
        let names = Set::from_iter(theirs.split_whitespace().chain(ours.split_whitespace()));
        *theirs = Vec::from_iter(names).join(" ");
    }
    ours.append(&mut theirs);
}
