//! Brings the clips of sheets into the world, as their timing is part of the simulation.

use quadrille_ecs::prelude::*;
use quadrille_files::content::Merge;

use super::clip::Source;
use super::{Clip, Clips};
use crate::{AssetPath, Files, Game};

/// Every sheet that has been named. It is made with the first.
#[resource(name = "quadrille:clip_sheets")]
#[derive(Default)]
#[serde(transparent)]
pub(super) struct Sheets(pub Map<AssetPath, Map<String, Clip>>);

impl Sheets {
    pub fn of(world: &World) -> Option<&Self> {
        world.find_resource()
    }
}

type Read = fn(&str, &[u8]) -> Result<Vec<(String, Clip)>>;

#[resource(name = "quadrille:clip_reader", transient)]
struct Reader(Read);

impl Game {
    /// Sets what finds the clips in a sheet, given its name and its bytes.
    #[doc(hidden)]
    pub fn set_clip_reader(&mut self, read: Read) {
        self.world.insert_resource(Reader(read));
    }
}

pub(super) fn import(world: &mut World, files: &Files) -> Result {
    let mut named = Vec::new();
    world.query::<&Clips>().for_each(|clips| match clips.0 {
        Source::Sheet(path) if !named.contains(&path) => named.push(path),
        _ => {}
    });
    if let Some(sheets) = Sheets::of(world) {
        named.retain(|path| !sheets.0.contains_key(path));
    }
    for path in named {
        let name = files.name(path);
        let Ok(&Reader(read)) = world.resource() else {
            return Err(Error::new("this game has no reader of sheets").context(name));
        };
        let clips = Map::from_iter(read(&name, &files.read(path)?)?);
        let mut sheets = world.remove_resource::<Sheets>().unwrap_or_default();
        sheets.0.insert(path, clips);
        world.insert_resource(sheets);
    }
    Ok(())
}

impl Clips {
    /// `None` for a sheet that has not been read yet.
    pub(super) fn known<'a>(&'a self, sheets: Option<&'a Sheets>) -> Option<&'a Map<String, Clip>> {
        match &self.0 {
            Source::Listed(clips) => Some(clips),
            Source::Sheet(path) => sheets?.0.get(path),
        }
    }
}

/// Reads each sheet again. Play never changes their clips, so there is nothing to merge.
pub(super) fn update(world: &mut World, files: &Files, merge: &mut Merge) -> Result {
    let (Some(sheets), Ok(&Reader(read))) = (Sheets::of(world), world.resource()) else {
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
