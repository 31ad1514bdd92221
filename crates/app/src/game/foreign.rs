//! Saves that another game made. Loading one and saving again must leave it whole for that game.

use quadrille_ecs::{Map, Save, Set};

use super::Game;
use super::saving::ABSENT;

impl Game {
    /// Whether the save may be another game's. It may also be this one's, from under an old title.
    pub(super) fn is_foreign(&self, save: &Save) -> bool {
        let title = save.metadata().get("game").map_or("", String::as_str);
        !save.metadata().is_empty() && title != self.title
    }
}

/// Puts the metadata that came with another game's save in place of this game's, but for the tick.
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
