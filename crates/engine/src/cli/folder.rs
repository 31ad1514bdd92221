//! Lets a level, a dump or a save find its files from any working directory.
//!
//! `quadrille run` has no game folder, so it uses the level's folder. Asset paths in the world are
//! relative to that, which keeps the checksum the same wherever the folder is.

use std::path::{Path, PathBuf};

use quadrille_content::recorded_files;
use quadrille_ecs::{Result, Save, World};
use quadrille_formats::asset_path;
use quadrille_formats::asset_path::AssetPath;
use quadrille_level::named_files;
use quadrille_runtime::Game;

/// The metadata key for the level's folder relative to the save's. It stays valid if both are moved
/// together.
const RELATIVE: &str = "quadrille:folder";
/// The metadata key for the absolute path of the level's folder. It stays valid if only the save is
/// moved.
const ABSOLUTE: &str = "quadrille:absolute_folder";

/// The folder that the paths in a file start from. For a pipe it is the working directory.
pub(super) fn folder_of(file: &Path) -> &Path {
    let is_stream = !file.is_file() && file.exists() || file.starts_with("/dev");
    (file.parent().filter(|_| !is_stream)).unwrap_or(Path::new(""))
}

/// One of the game's worlds as the text of a level, with asset paths that are correct for a level stored at
/// `file`.
pub(super) fn dump(game: &Game, world: &World, file: &Path) -> Result<String> {
    let (assets, folder) = (game.assets().clone(), folder_of(file).to_owned());
    let spelled = std::cell::RefCell::new(quadrille_ecs::Map::new());
    let spell = move |path| {
        let mut spelled = spelled.borrow_mut();
        String::clone(
            (spelled.entry(path)).or_insert_with(|| assets.path_relative_to(&folder, path)),
        )
    };
    asset_path::written_as(spell, || quadrille_level::dump(world))
}

/// The files that the world names, and the levels that it came from.
fn needed_files(game: &Game) -> Vec<AssetPath> {
    let levels = recorded_files(game.world()).map(AssetPath::new);
    Vec::from_iter(named_files(game.world()).into_keys().chain(levels))
}

/// Notes in a save that goes to `file` where the level's folder is, if anything needs it.
pub(super) fn note_folder(game: &Game, save: &mut Save, file: &Path) {
    let Some(folder) = game.assets().folder() else {
        return;
    };
    if needed_files(game).is_empty() {
        return;
    }
    let relative = game
        .assets()
        .path_relative_to(folder_of(file), AssetPath::NONE);
    let absolute = Path::new(".").join(folder).canonicalize();
    save.metadata_mut().insert(RELATIVE.into(), relative);
    let absolute = absolute.map(|folder| (ABSOLUTE.into(), folder.display().to_string()));
    save.metadata_mut().extend(absolute);
}

/// After a load or a replay from `file`, sets the asset folder to the candidate that has the most
/// of the world's files. The first wins a tie.
pub(super) fn find_folder(game: &Game, file: &Path, save: Option<&Save>) {
    let Some(given) = game.assets().folder() else {
        return;
    };
    let noted = |key| save?.metadata().get(key);
    let folders = [
        Some(given),
        noted(RELATIVE).map(|folder| folder_of(file).join(folder)),
        noted(ABSOLUTE).map(PathBuf::from),
        Some(PathBuf::new()),
    ];
    let named = needed_files(game);
    let missing = |folder: &PathBuf| {
        let files = named.iter().map(|path| folder.join(path.as_str()));
        files.filter(|file| !file.exists()).count()
    };
    // If the save names the level's folder, skip the save's own folder, where a file of the same
    // name may be a different one.
    let skipped =
        usize::from(noted(RELATIVE).is_some() && folders[0].as_deref() == Some(folder_of(file)));
    let folders = folders.into_iter().skip(skipped).flatten();
    (game.assets()).set_folder(folders.min_by_key(missing).unwrap_or_default());
}
