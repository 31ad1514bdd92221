//! What ships beside the program, whatever the target.

use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

use super::description::GameDescription;
use super::folder::{files_below, is_hidden};
use super::game::GameProgram;
use super::icon::Icon;
use crate::error::{Result, cannot};

pub struct Contents {
    /// The program's name.
    pub name: String,
    pub title: String,
    pub version: String,
    /// What tells the game from all others, to macOS and in a browser's storage.
    pub identifier: String,
    pub icon: Icon,
    /// The game's folder, where the paths below start.
    pub folder: PathBuf,
    pub embedded: BTreeSet<String>,
    /// The files that are not inside the program.
    pub loose: BTreeSet<String>,
}

impl Contents {
    pub fn of(game: &GameProgram, description: GameDescription) -> Result<Self> {
        let (folder, settings) = (game.folder(), game.settings()?);
        let paths = |is_embedded| {
            let files = (description.files.iter()).filter(|it| it.embedded == is_embedded);
            BTreeSet::from_iter(files.map(|file| file.path.clone()))
        };
        let (embedded, mut loose) = (paths(true), paths(false));
        // Code may work out a file's name as it runs, which no check can see.
        let usual = || Vec::from_iter(folder.join("assets").is_dir().then(|| "assets".into()));
        for path in settings.include.unwrap_or_else(usual) {
            let files = included(&folder, &path)
                .map_err(|cause| format!("{}: `include`: {cause}", game.package.manifest_path))?;
            loose.extend(files.into_iter().filter(|it| !embedded.contains(it)));
        }
        loose.iter().try_for_each(|path| check_is_inside(path))?;
        let or = |text: String, other: String| if text.is_empty() { other } else { text };
        let title = or(description.title, game.name.clone());
        let plain = (game.name).replace(|letter: char| !letter.is_ascii_alphanumeric(), "-");
        Ok(Self {
            name: game.name.clone(),
            version: or(description.version, game.package.version.to_string()),
            identifier: (settings.identifier).unwrap_or_else(|| format!("game.quadrille.{plain}")),
            icon: match description.icon {
                Some(path) => Icon::read(&folder.join(path))?,
                None => Icon::made_from(&title),
            },
            title,
            folder,
            embedded,
            loose,
        })
    }

    /// The first three numbers of the version, for systems that take nothing else.
    pub fn version_numbers(&self) -> [u16; 3] {
        let start = (self.version).trim_start_matches(|it: char| !it.is_ascii_digit());
        let mut runs = start.split(|it: char| !it.is_ascii_digit() && it != '.');
        let mut numbers = runs.next().unwrap_or_default().split('.');
        [(); 3].map(|()| numbers.next().and_then(|it| it.parse().ok()).unwrap_or(0))
    }
}

/// The file at `path`, or each file below it.
fn included(folder: &Path, path: &str) -> Result<Vec<String>> {
    let path = path.replace('\\', "/");
    let path = path.trim_start_matches("./").trim_end_matches('/');
    check_is_inside(path)?;
    let place = folder.join(path);
    if !place.metadata().map_err(cannot("read", &place))?.is_dir() {
        return Ok(vec![path.into()]);
    }
    let files = files_below(&place, &|it| !is_hidden(it))?;
    Ok(Vec::from_iter(
        files.iter().map(|it| format!("{path}/{it}")),
    ))
}

fn check_is_inside(path: &str) -> Result {
    let is_name = |part| !["", ".", ".."].contains(&part);
    match path.split('/').all(is_name) && !Path::new(path).is_absolute() {
        true => Ok(()),
        false => Err(format!(
            "cannot ship {path:?}, which is not inside the game's folder\n  \
             help: move it into the package, or build it in with `embed!`"
        )
        .into()),
    }
}
