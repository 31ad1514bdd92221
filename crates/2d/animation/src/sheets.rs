//! Loads the clips of sprite sheet files (Aseprite) into a resource. They are kept in the world,
//! and not in `Assets`, because their timing affects the simulation.

use quadrille_content::Merge;
use quadrille_draw::Region;
use quadrille_ecs::prelude::*;
use quadrille_formats::asset_path::AssetPath;
use quadrille_runtime::{Files, Game};

use crate::clip::Clip;
use crate::clips::{Clips, Source};

/// The clips of every sheet that a `Clips` has named. The resource is inserted when the first sheet
/// is read.
#[resource(name = "quadrille:clip_sheets")]
#[derive(Default)]
#[serde(transparent)]
pub(crate) struct Sheets(pub Map<AssetPath, Map<String, Clip>>);

/// Parses a sheet's clips, given the file's name and bytes.
pub type ClipReader = fn(&str, &[u8]) -> Result<Vec<(String, Clip)>>;

#[resource(name = "quadrille:clip_reader", transient)]
struct Reader(ClipReader);

/// Sets how a game reads the sheet that a [`Clips`] names.
pub fn set_clip_reader(game: &mut Game, read: ClipReader) {
    game.transients_mut().insert_resource(Reader(read));
}

/// Reads each sheet that a `Clips` names and that is not loaded yet.
pub(crate) fn import(world: &mut World, files: &Files) -> Result {
    let mut named = Vec::new();
    world.query::<&Clips>().for_each(|clips| match clips.0 {
        Source::Sheet(path) if !named.contains(&path) => named.push(path),
        _ => {}
    });
    if let Some(sheets) = world.find_resource::<Sheets>() {
        named.retain(|path| !sheets.0.contains_key(path));
    }
    for path in named {
        let name = files.name(path);
        let Ok(&Reader(read)) = world.resource() else {
            return Err(Error::new("this game has no reader of sheets").context(name));
        };
        let clips = Map::from_iter(read(&name, &files.read(path)?)?);
        world.resource_or_default::<Sheets>().0.insert(path, clips);
    }
    Ok(())
}

impl Clips {
    /// Each clip's name, with the frame that it shows after looping for this many seconds.
    pub fn preview<'a>(&'a self, world: &'a World, seconds: f64) -> Vec<(&'a str, Region)> {
        let clips = self.resolve(world.find_resource()).into_iter().flatten();
        let frame = |clip: &Clip| clip.frame_at(seconds % clip.length(false), false);
        Vec::from_iter(clips.filter_map(|(name, clip)| Some((name.as_str(), frame(clip)?))))
    }

    /// The clips by name, or `None` if they are in a sheet that has not been read yet.
    pub(crate) fn resolve<'a>(
        &'a self,
        sheets: Option<&'a Sheets>,
    ) -> Option<&'a Map<String, Clip>> {
        match &self.0 {
            Source::Listed(clips) => Some(clips),
            Source::Sheet(path) => sheets?.0.get(path),
        }
    }
}

/// Reads each sheet again. A running game never changes a sheet's clips, so they
/// are replaced and not merged.
pub(crate) fn update(world: &mut World, files: &Files, merge: &mut Merge) -> Result {
    let (Some(sheets), Ok(&Reader(read))) = (world.find_resource::<Sheets>(), world.resource())
    else {
        return Ok(());
    };
    let mut changed = Vec::new();
    for (&path, old) in &sheets.0 {
        let clips = (files.read(path)).and_then(|bytes| read(&files.name(path), &bytes));
        let clips = merge.tolerate(clips)?.map(Map::from_iter);
        changed.extend(
            clips
                .filter(|clips| clips != old)
                .map(|clips| (path, clips)),
        );
    }
    merge.count(changed.len());
    for (path, clips) in changed {
        world.resource_mut::<Sheets>()?.0.insert(path, clips);
    }
    Ok(())
}
