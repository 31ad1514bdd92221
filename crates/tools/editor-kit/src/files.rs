//! Lists the game's files that the editor can put to use, and tells their kinds.

use std::collections::HashMap;
use std::fs::{self, File};
use std::io::Read;
use std::time::SystemTime;

use quadrille_assets::Assets;
use quadrille_formats::asset_path::AssetPath;

/// A folder with more is listed only this far, shallowest first.
const MOST_PATHS: usize = 20_000;

/// How much of a JSON or XML file is read to tell its kind.
const HEAD: u64 = 4096;

/// What a file holds.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum FileKind {
    /// A picture.
    Image,
    /// An atlas, or an Aseprite file.
    Sheet,
    /// A sound.
    Sound,
    /// A font.
    Font,
    /// A shader.
    Shader,
    /// A Tiled or LDtk map.
    Map,
    /// A level.
    Level,
    /// An ink story.
    Story,
    /// A theme for widgets.
    Theme,
}

impl FileKind {
    /// Its name, as an `asset` hint has it.
    pub fn name(self) -> String {
        format!("{self:?}").to_lowercase()
    }

    /// Whether a field with this `asset` hint takes it. One with no hint, or an unknown one, takes any.
    pub fn suits(self, hint: Option<&str>) -> bool {
        match (hint, self) {
            (Some("image"), Self::Sheet) | (Some("level"), Self::Map) => true,
            (
                Some(
                    hint @ ("image" | "sheet" | "sound" | "font" | "shader" | "map" | "level"
                    | "story" | "theme"),
                ),
                _,
            ) => hint == self.name(),
            _ => true,
        }
    }

    fn of_extension(extension: &str) -> Option<Self> {
        Some(match extension {
            "png" | "jpg" | "jpeg" | "bmp" | "gif" => Self::Image,
            "ase" | "aseprite" => Self::Sheet,
            "wav" | "ogg" | "mp3" | "flac" => Self::Sound,
            "ttf" | "otf" | "fnt" => Self::Font,
            "wgsl" => Self::Shader,
            "tmx" | "tmj" | "world" | "ldtk" => Self::Map,
            "ink" => Self::Story,
            "theme" => Self::Theme,
            _ => return None,
        })
    }

    fn of_head(head: &str) -> Option<Self> {
        let has = |word: &str| head.contains(word);
        match () {
            _ if has("<TextureAtlas") || has("\"frames\"") && has("\"frame\"") => Some(Self::Sheet),
            _ if has("\"tilewidth\"") || has("\"tileheight\"") || has("\"jsonVersion\"") => {
                Some(Self::Map)
            }
            _ if has("\"quadrille_save\"")
                || has("json-schema.org")
                || head.trim_start().starts_with('<') =>
            {
                None
            }
            _ => Some(Self::Level),
        }
    }
}

/// One of the game's files. It is also what is dragged from the asset browser.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct GameFile {
    /// From the game's folder.
    pub path: AssetPath,
    /// What it holds.
    pub kind: FileKind,
    /// When it was last written.
    pub modified: Option<SystemTime>,
}

/// The folder that has all of the game's files: that of the embedded ones, or else the game's own.
pub fn top_folder(assets: &Assets) -> AssetPath {
    let mut folders = assets
        .disk()
        .embedded_paths()
        .into_iter()
        .map(AssetPath::folder);
    let first = folders.next().unwrap_or_default();
    folders.fold(first, |mut top, other| {
        while !(top.is_empty() || top == other || other.as_str().starts_with(&format!("{top}/"))) {
            top = top.folder();
        }
        top
    })
}

/// The files below the [top folder](top_folder), by path. One that is as in `known` is not read again.
pub(crate) fn list(assets: &Assets, known: &[GameFile]) -> Vec<GameFile> {
    let known =
        HashMap::<_, _>::from_iter(known.iter().map(|it| ((it.path, it.modified), it.kind)));
    let (mut paths, mut files, mut next) = (vec![top_folder(assets)], Vec::new(), 0);
    while let Some(&path) = paths.get(next).filter(|_| next < MOST_PATHS) {
        next += 1;
        let on_disk = std::path::Path::new(".").join(assets.locate(path));
        if let Ok(entries) = fs::read_dir(&on_disk) {
            let names = entries
                .flatten()
                .filter_map(|it| it.file_name().into_string().ok());
            let names = names.filter(|it| {
                !it.starts_with('.') && !["target", "dist", "node_modules"].contains(&&**it)
            });
            let gap = if path.is_empty() { "" } else { "/" };
            paths.extend(
                names
                    .take(MOST_PATHS.saturating_sub(paths.len()))
                    .map(|name| AssetPath::new(&format!("{path}{gap}{name}"))),
            );
            continue;
        }
        let Some(data) = fs::metadata(&on_disk).ok().filter(fs::Metadata::is_file) else {
            continue;
        };
        let (extension, modified) = (path.extension().to_lowercase(), data.modified().ok());
        let by_contents = || {
            let mut head = Vec::new();
            ["json", "jsonc", "xml"]
                .contains(&&*extension)
                .then_some(())?;
            File::open(&on_disk)
                .ok()?
                .take(HEAD)
                .read_to_end(&mut head)
                .ok()?;
            FileKind::of_head(&String::from_utf8_lossy(&head))
        };
        let kind = FileKind::of_extension(&extension).or(known.get(&(path, modified)).copied());
        files.extend(kind.or_else(by_contents).map(|kind| GameFile {
            path,
            kind,
            modified,
        }));
    }
    files.sort_by_key(|it| it.path.as_str());
    files
}
